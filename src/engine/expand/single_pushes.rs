//! Single pushes, or pulls, by one player among plain boxes, on any tiling.

use std::sync::Arc;

use super::expander::{Expander, Path, Successor, Successors};
use super::pruner::{Pruner, Settings};
use super::symmetry::SymmetryReduction;
use super::zero_space;
use crate::engine::board::{Cell, CellMap, Cells, PushSet, State};
use crate::engine::bound::AreaBound;
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::{Preserves, PruningCounts, Rule, RuleSet};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::trace::Snapshot;
use crate::game::level::Moves;

pub(crate) struct SinglePushes<const W: usize> {
    problem: Arc<Problem<W>>,
    pruner: Pruner<W>,
    count_walks: bool,
    symmetry: Option<SymmetryReduction<W>>,
    is_eager: bool,
    /// The positions to expand before the bound on moves is worth building.
    nodes_until_trips: u64,
    /// A bound on moves if walks count, and otherwise on pushes.
    areas: Option<AreaBound>,

    state: State<W>,
    region: Cells<W>,
    pushes: PushSet<W>,
    /// How far the player walks to each cell of `region` that is beside a box.
    walks: CellMap<u16>,
}

impl<const W: usize> SinglePushes<W> {
    pub fn new(problem: &Arc<Problem<W>>, settings: &Settings, meter: &mut Meter) -> Self {
        let (mut pruner, maze) = (Pruner::new(problem, settings), &*problem.maze);
        pruner.use_penalties(meter);
        let size = (maze.cells.len() * problem.targets.len()) as u64;
        let nodes_until_trips = match settings.count_walks && pruner.rules.has(Rule::ReturnTrips) {
            true if settings.is_eager => 1,
            true if size <= parameters::max_return_trip_size() => {
                let ticks = match pruner.rules.has(Rule::AreaTables) {
                    true => parameters::return_trip_delay_with_areas(),
                    false => parameters::return_trip_delay(),
                };
                (ticks * size).div_ceil(maze.flood_ticks())
            }
            _ => u64::MAX,
        };
        let has_areas = pruner.rules.has(Rule::AreaTables);
        let areas = match &pruner.penalties {
            Some((table, _)) if has_areas && !settings.count_walks => {
                AreaBound::on_pushes(problem, &table.duals, settings.is_eager)
            }
            _ => None,
        };
        Self {
            areas,
            count_walks: settings.count_walks,
            symmetry: pruner
                .rules
                .has(Rule::Symmetry)
                .then(|| SymmetryReduction::new(problem))
                .flatten(),
            is_eager: settings.is_eager,
            nodes_until_trips,
            state: State::default(),
            region: Cells::NONE,
            pushes: PushSet::NONE,
            walks: maze.map(0),
            problem: problem.clone(),
            pruner,
        }
    }

    /// Makes only the moves that suit a Zero-Space level, which need no deadlock test.
    pub fn use_zero_space_moves(&mut self) {
        self.pruner.rules = RuleSet::of(&[Rule::ZeroSpace]);
        (self.symmetry, self.pruner.penalties) = (None, None);
    }

    /// What the area tables say of the current position.
    #[inline]
    fn area_bound(&mut self, meter: &mut Meter) -> Option<u32> {
        let Some(areas) = &mut self.areas else { return Some(0) };
        areas.grant(parameters::area_floods() * self.problem.maze.flood_ticks(), meter);
        areas.enter(&self.state, meter)
    }
}

impl<const W: usize> Expander for SinglePushes<W> {
    fn key_words(&self) -> usize {
        self.problem.codec.words()
    }

    fn preserves(&self) -> Preserves {
        self.pruner.preserves()
    }

    fn roots(&mut self, roots: &mut Successors, meter: &mut Meter) -> Result<(), Halt> {
        let (problem, maze) = (&*self.problem, &*self.problem.maze);
        for root in problem.roots() {
            let region = maze.region(&root);
            // A backward search that counts walks may begin beside any box.
            let is_anywhere = self.count_walks && problem.player.is_none();
            for player in
                if is_anywhere { maze.spread(root.boxes) & region } else { Cells::of(root.player) }
            {
                problem.codec.encode(&State { player: region.lowest(), ..root }, &mut roots.keys);
                roots.steps.push(Successor { player, ..Successor::default() });
                meter.spend(maze.flood_ticks());
                roots.check_limits(meter)?;
            }
        }
        Ok(())
    }

    fn enter(&mut self, key: &[u64], player: Cell, meter: &mut Meter) -> Result<(), Halt> {
        let maze = &*self.problem.maze;
        self.state = State { player, ..self.problem.codec.decode(key) };
        self.region = if self.count_walks {
            maze.measure_walks(&self.state, maze.spread(self.state.boxes), &mut self.walks)
        } else {
            maze.region(&self.state)
        };
        meter.spend(if self.count_walks { maze.walk_ticks() } else { 3 * maze.flood_ticks() });
        meter.poll()
    }

    fn walk_to(&self, player: Cell) -> Option<u32> {
        let beside_box =
            self.problem.maze.around(player).iter().any(|&cell| self.state.boxes.contains(cell));
        (self.count_walks && beside_box).then(|| self.walks[player].into())
    }

    fn moves_left(&mut self, meter: &mut Meter) -> Option<u32> {
        if self.count_walks { self.area_bound(meter) } else { Some(0) }
    }

    fn inspect(&mut self, first: bool, meter: &mut Meter) -> Option<u32> {
        let tabled = if self.count_walks { 0 } else { self.area_bound(meter)? };
        let (problem, state) = (&*self.problem, &self.state);
        let moved = if first {
            problem.maze.spread(Cells::of(state.player)) & state.boxes
        } else {
            Cells::NONE
        };
        self.pruner.grant(parameters::single_push_test_floods());
        let assigned = self.pruner.inspect(state, [self.region, moved], meter)?;
        let tabled = self.pruner.higher(assigned, tabled);
        if !first {
            return Some(tabled);
        }
        Some(self.pruner.penalize((state, self.region), assigned, meter)?.max(tabled))
    }

    fn expand(
        &mut self,
        key: &[u64],
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if self.pruner.rules.has(Rule::ZeroSpace) {
            return zero_space::add_moves(&self.problem, (&self.state, key), successors, meter);
        }
        let (problem, maze) = (&*self.problem, &*self.problem.maze);
        let State { boxes, player } = self.state;
        if self.nodes_until_trips == 1 && self.pruner.rules.has(Rule::AreaTables) {
            let trips = problem.return_trips(meter);
            self.areas = trips.and_then(|it| AreaBound::on_moves(problem, it, self.is_eager));
        }
        self.nodes_until_trips = self.nodes_until_trips.saturating_sub(1);
        let trips = if self.nodes_until_trips == 0 { problem.return_trips(meter) } else { None };
        let trips = trips.map(|trips| (trips, trips.sum(&self.state)));
        if let Some(symmetry) = &mut self.symmetry {
            symmetry.enter(problem, boxes);
        }
        let must_go_on = self.pruner.rules.has(Rule::Tunnel)
            && problem.tunnels().has_led_to(problem, &self.state)
            && (boxes != problem.origin || problem.player != Some(player));
        let stands = if must_go_on { Cells::of(player) } else { self.region };
        self.pruner.pushes((boxes, stands), &mut self.pushes, meter);
        meter.spend(3 * maze.flood_ticks());
        for from in self.pushes.boxes {
            let others = boxes.without(from);
            let area = maze.region_after_lifting(from, self.region, maze.floor - others);
            let possible_cuts = maze.possible_cuts(area);
            for push in self.pushes.of_box(maze, problem.way, from) {
                let (to, end, boxes) = (push.to, push.end, others.with(push.to));
                if self.pruner.is_fatal(&State { boxes, player: end }, to) {
                    continue;
                }
                let areas = self.areas.as_mut().filter(|_| self.count_walks);
                let Some(tabled) = areas.map_or(Some(0), |it| it.after([from, to, end], meter))
                else {
                    continue;
                };
                let region = match possible_cuts.contains(to) {
                    true => maze.region_after_placing(to, end, area),
                    false => area.without(to),
                };
                let walk = if self.count_walks { self.walks[push.stand].into() } else { 0 };
                let mut step = Successor::new([from, to, end], walk, 1);
                step.is_solved = problem.is_finished(boxes, region);
                if let Some(finish) = problem.finish.filter(|_| step.is_solved && self.count_walks)
                {
                    step.final_walk = maze.walks(&[end], &Vec::from_iter(boxes))[finish];
                }
                if let Some((trips, sum)) = trips {
                    step.moves_left = trips.bound(
                        sum.saturating_add(trips.value(to, end) - trips.value(from, player)),
                        end,
                    );
                }
                step.moves_left = step.moves_left.max(tabled);
                match &self.symmetry {
                    Some(symmetry) => {
                        step.player = symmetry.add_key(problem, push, &mut successors.keys, meter)
                    }
                    None => {
                        problem.codec.derive(key, from, to, region.lowest(), &mut successors.keys)
                    }
                }
                successors.steps.push(step);
                meter.spend(maze.flood_ticks());
            }
            successors.check_limits(meter)?;
        }
        Ok(())
    }

    fn bound(&mut self, step: &Successor, meter: &mut Meter) -> Option<u32> {
        let areas = self.areas.as_mut().filter(|_| !self.count_walks);
        let tabled = areas.map_or(Some(0), |it| it.after([step.from, step.to, step.end], meter))?;
        let (assignment, player) = (&mut self.pruner.bound.assignment, self.state.player);
        let bound = assignment.after_move(
            (step.from, player),
            (step.to, step.end),
            step.cost.pushes,
            meter,
        );
        if bound.is_none() {
            let boxes = self.state.boxes.without(step.from).with(step.to);
            self.pruner.note(Rule::Matching, &State { boxes, player: step.end });
        }
        Some(self.pruner.higher(bound?, tabled))
    }

    fn moves_along(&self, path: &Path, meter: &mut Meter) -> Result<Option<Moves>, Halt> {
        let mut states = self.problem.codec.decode_all(&path.keys);
        states.iter_mut().zip(&path.players).for_each(|(state, &player)| state.player = player);
        if let Some(symmetry) = &self.symmetry {
            symmetry.restore(&self.problem, &mut states, meter)?;
        }
        self.problem.moves_along(&states, meter)
    }

    fn snapshot(&self, key: &[u64], player: Cell) -> Snapshot {
        self.problem.maze.snapshot(&State { player, ..self.problem.codec.decode(key) })
    }

    fn pruned(&self) -> PruningCounts {
        self.pruner.log.counts
    }
}
