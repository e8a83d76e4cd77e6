//! The few things that are done on the whole board with sets of cells, behind an interface of plain cells.

use fastrand::Rng;

use super::floor::{BoxMove, FloorPlan, WAYS};
use super::probe::probe;
use crate::engine::board::{Cell, Cells, MacroSearch, PushSet, State, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Pruner;
use crate::engine::parameters;
use crate::engine::strategies::SearchContext;
use crate::game::level::Moves;

/// A move that waits is tried this often, and then given up.
const MOST_TRIES: u8 = 8;

/// A position, as a list.
pub(super) struct BoxList {
    pub boxes: Vec<Cell>,
    pub player: Cell,
}

pub(super) trait WholeBoard: Send {
    fn floor(&self) -> FloorPlan;

    /// Where a way begins. The player is that of the level's start, whichever the way.
    fn root(&self, way: Way) -> BoxList;

    /// Whether the deadlock tests find the position dead, around the cells to which boxes have `moved`.
    fn is_dead(&mut self, way: Way, position: &BoxList, moved: &[Cell], meter: &mut Meter) -> bool;

    /// Plays those of the moves that can be played, and gives them. A move that cannot waits for
    /// those after it. `None` if more than `most_waiting` do at once, or if the run must stop.
    fn play(
        &self,
        way: Way,
        position: &BoxList,
        moves: &[BoxMove],
        most_waiting: usize,
        meter: &mut Meter,
    ) -> Option<Vec<BoxMove>>;

    /// As [`probe`].
    fn probe(
        &mut self,
        way: Way,
        position: &BoxList,
        centre: Cell,
        most_nodes: usize,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Option<Vec<BoxMove>>;

    /// The solution of two paths that meet. Each begins with the player on its cell of `players`.
    fn solution(
        &self,
        players: [Cell; 2],
        paths: [&[BoxMove]; 2],
        meter: &mut Meter,
    ) -> Result<Option<Moves>, Halt>;
}

pub(super) fn whole_board<const W: usize>(context: &SearchContext<W>) -> Box<dyn WholeBoard> {
    Box::new(context.problems.each_ref().map(|problem| Pruner::new(problem, &context.settings)))
}

impl BoxList {
    fn state<const W: usize>(&self) -> State<W> {
        State { boxes: self.boxes.iter().copied().collect(), player: self.player }
    }
}

impl<const W: usize> WholeBoard for [Pruner<W>; 2] {
    fn floor(&self) -> FloorPlan {
        FloorPlan::new(&self[0].problem.maze, self.root(Way::Push).player, &|way, push| {
            self[way as usize].problem.live_pushes[push.direction].contains(push.from)
        })
    }

    fn root(&self, way: Way) -> BoxList {
        let boxes = Vec::from_iter(self[way as usize].problem.origin);
        BoxList { boxes, player: self[0].problem.player.unwrap_or_default() }
    }

    fn is_dead(&mut self, way: Way, position: &BoxList, moved: &[Cell], meter: &mut Meter) -> bool {
        let (pruner, state) = (&mut self[way as usize], position.state());
        let moved = moved.iter().copied().collect::<Cells<W>>() & state.boxes;
        let region = pruner.problem.maze.region(&state);
        pruner.grant(parameters::macro_test_floods());
        moved.into_iter().any(|cell| pruner.is_fatal(&state, cell))
            || pruner.is_dead(&state, [region, moved], meter)
    }

    fn play(
        &self,
        way: Way,
        position: &BoxList,
        moves: &[BoxMove],
        most_waiting: usize,
        meter: &mut Meter,
    ) -> Option<Vec<BoxMove>> {
        let (problem, state) = (&*self[way as usize].problem, position.state());
        let (mut boxes, mut region) = (state.boxes, problem.maze.region(&state));
        let (mut pushes, mut search) = (PushSet::NONE, MacroSearch::default());
        problem.pushes(boxes, region, &mut pushes);
        let (mut played, mut waiting) = (Vec::new(), Vec::new());
        for &next in moves {
            let mut at = waiting.len();
            waiting.push((next, 0));
            while let Some((BoxMove { from, to, player }, tries)) = waiting.get_mut(at) {
                let (from, to, player) = (*from, *to, *player);
                at += 1;
                meter.spend(3);
                if !pushes.boxes.contains(from) || boxes.contains(to) || *tries == MOST_TRIES {
                    continue;
                }
                *tries += 1;
                search.destination = to;
                problem.explore_box(from, (boxes, region), &pushes, &mut search, meter);
                meter.spend(3 * problem.maze.flood_ticks() + 20 * search.found.len() as u64);
                meter.poll().ok()?;
                let arrivals = (0..search.found.len()).filter(|&it| search.found[it].to == to);
                let merit = |&it: &usize| {
                    (search.part_after(it).contains(player), search.part_after(it).len())
                };
                let Some(arrival) = arrivals.max_by_key(merit) else { continue };
                (boxes, region) = (boxes.without(from).with(to), search.region_after(arrival));
                let player = search.last_push(&problem.maze, way, arrival).1.end;
                played.push(BoxMove { from, to, player });
                problem.pushes(boxes, region, &mut pushes);
                waiting.remove(at - 1);
                at = 0;
            }
            if waiting.len() > most_waiting {
                return None;
            }
        }
        Some(played)
    }

    fn probe(
        &mut self,
        way: Way,
        position: &BoxList,
        centre: Cell,
        most_nodes: usize,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Option<Vec<BoxMove>> {
        probe(&mut self[way as usize], position.state(), centre, most_nodes, random, meter)
    }

    fn solution(
        &self,
        players: [Cell; 2],
        paths: [&[BoxMove]; 2],
        meter: &mut Meter,
    ) -> Result<Option<Moves>, Halt> {
        let [mut states, backward] = WAYS.map(|way| {
            let mut state =
                State { boxes: self[way as usize].problem.origin, player: players[way as usize] };
            let mut states = vec![state];
            for &BoxMove { from, to, player } in paths[way as usize] {
                state = State { boxes: state.boxes.without(from).with(to), player };
                states.push(state);
            }
            states
        });
        states.extend(backward.into_iter().rev());
        self[0].problem.moves_along(&states, meter)
    }
}
