//! Bidirectional A* for up to 128 live cells: pushes from the start and pulls from the end, until they meet.
//!
//! A *node* is a box layout with the player's cell just after a push or pull. Its *layer* is
//! twice its first count plus the [`Potential`] going forwards, and less the potential going backwards. No
//! step leads to a lower layer, so each side is Dijkstra's search (as in Sadhukhan's BAE*).
//!
//! Closing a node also tries the walks to the other side's nodes at that layout. Take an
//! optimal solution, its first forward node that is not closed and its last such backward one. If
//! the backward one came earlier, the later of two closings would have found the solution. Otherwise
//! the solution runs from the one to the other, and costs at least half the sum of their layers. So
//! **every solution not yet matched costs at least half the sum of the two lowest open layers.**
//! By the same token, a new node need not be kept if its layer and the other side's lowest open
//! one already rule out a better solution.
//!
//! That needs both sides to keep the same optimal solution. They do under the rules for blind alleys and tunnels, and
//! under the symmetries that keep both ends of the game (see [`layouts`]), but not under PI-corrals, which
//! prune nothing here. It holds on every tiling, for a level that has no spare goals and is not circular.

mod areas;
mod children;
mod dead_sets;
mod layouts;
mod open_list;
mod potential;
mod recent_work;
mod retrace;
mod set_search;
mod side;
mod table;

use std::sync::Arc;

use areas::Areas;
use children::Children;
use layouts::Layouts;
use open_list::OpenNode;
use potential::Potential;
use set_search::SetSchedule;
use side::Side;
use table::{NodeAddress, NodeTable, PathCost, Tag, hash};

use super::incumbent::{Incumbent, NO_SOLUTION, Rank};
use super::task::{Flow, Standing, Statistics, Task};
use crate::engine::board::{Cell, Cells, Maze, Push, State, WalkLengths, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::{Preserves, Rule};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::trace::Event;
use crate::game::level::Metric;

/// The search takes no floor whose sets of cells have more words.
pub(crate) const MOST_WORDS: usize = 4;

/// How many binary digits the number of box layouts has, if the search can take the problem on.
pub(crate) fn layout_bits<const W: usize>(problem: &Problem<W>) -> Option<u32> {
    let (cells, boxes) = (problem.live.len() as u128, problem.origin.len() as u128);
    (W <= MOST_WORDS
        && cells <= 128
        && problem.is_reversible()
        && problem.origin != problem.targets)
        .then(|| {
            let layouts = (0..boxes.min(cells - boxes))
                .fold(1, |count: u128, taken| count.saturating_mul(cells - taken) / (taken + 1));
            layouts.ilog2() + 1
        })
}

/// Bidirectional A*, whatever the widths of its sets. As a [`Task`] it proves a run's optimum.
pub(crate) trait ExactSearch: Task {
    /// Searches until the meter is spent. `true` if no path is left that ranks below `bound` and the best found.
    fn search_below(&mut self, bound: Rank, meter: &mut Meter) -> Result<bool, Halt>;

    /// The pushes of the best path that has been found.
    fn best_path(&mut self, meter: &mut Meter) -> Result<Option<Vec<Push>>, Halt>;
}

/// The search of a problem, unless it has no [`layout_bits`] or no [`Potential`].
pub(crate) fn search<const W: usize>(
    forward: &Arc<Problem<W>>,
    metric: Metric,
    settings: &Settings,
    meter: &mut Meter,
) -> Result<Option<Box<dyn ExactSearch>>, Halt> {
    let Some(backward) = layout_bits(forward).and_then(|_| forward.reversed(meter)) else {
        return Ok(None);
    };
    if const { W > MOST_WORDS } {
        Ok(None)
    } else if const { W == 1 } || forward.live.len() <= 64 {
        Bidirectional::<W, 1>::boxed([forward, backward], metric, settings, meter)
    } else {
        Bidirectional::<W, 2>::boxed([forward, backward], metric, settings, meter)
    }
}

/// The two nodes through which the best solution runs.
#[derive(Clone, Copy)]
struct Meeting<const K: usize> {
    layout: Cells<K>,
    halves: [(Tag, PathCost); 2],
}

/// A layout takes `K` words.
struct Bidirectional<const W: usize, const K: usize> {
    maze: Arc<Maze<W>>,
    metric: Metric,
    sides: [Side<W, K>; 2],
    /// The side whose layer is being worked through.
    turn: usize,
    table: NodeTable<K>,
    /// With more nodes than this, the slower deadlock tests are run too.
    thorough_from: u64,
    layouts: Layouts<K>,
    set_schedule: SetSchedule<W, K>,
    areas: Areas,
    /// The rank of the best solution known, and the meeting that gave it if it is yet to be offered.
    upper_bound: Rank,
    meeting: Option<Meeting<K>>,
    children: Children<K>,
    // Scratch for one expansion.
    walks: WalkLengths<W>,
    siblings: Vec<(NodeAddress, Tag, PathCost)>,
}

/// Neither count of a node may go beyond this, so that the sum of two costs cannot carry.
const MAX_COUNT: u32 = 30_000;

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    fn boxed(
        problems: [&Arc<Problem<W>>; 2],
        metric: Metric,
        settings: &Settings,
        meter: &mut Meter,
    ) -> Result<Option<Box<dyn ExactSearch>>, Halt> {
        let merges_images = settings.rules.has(Rule::Symmetry) && problems[0].finish.is_none();
        let layouts = Layouts::new(problems[0], merges_images);
        let symmetries = &layouts.symmetries;
        let Some(potential) = Potential::new(problems, symmetries, metric, settings, meter) else {
            return Ok(None);
        };
        let (maze, mut table) = (problems[0].maze.clone(), NodeTable::new(&problems[0].memory)?);
        // Whatever the metric, no rule may be used that keeps only some of the optimal solutions' walks.
        // The symmetries that a pruner knows keep only one end of the game.
        let rules = settings.rules.filter(|rule| match rule {
            Rule::Symmetry => false,
            Rule::Tunnel => metric != Metric::Pushes,
            _ => true,
        });
        let settings = Settings { count_walks: true, rules, ..settings.clone() };
        let tunnels = rules.has(Rule::Tunnel).then(|| problems[0].tunnels());
        let mut side =
            |problem| Side::new(problem, &potential, &layouts, &settings, tunnels, &mut table);
        let sides = [side(problems[0])?, side(problems[1])?];
        if sides.iter().any(|side| side.pruner.preserves() < Preserves::EveryOptimum) {
            return Ok(None);
        }
        let has_areas = rules.has(Rule::AreaTables) && potential.is_on_moves();
        let areas = Areas::new(has_areas, settings.is_eager);
        Ok(Some(Box::new(Self {
            set_schedule: SetSchedule::new(&sides[0], settings.is_eager),
            sides,
            thorough_from: if settings.is_eager {
                0
            } else {
                parameters::bidirectional_thorough_nodes()
            },
            turn: 0,
            areas,
            table,
            layouts,
            metric,
            upper_bound: NO_SOLUTION,
            meeting: None,
            walks: WalkLengths::NONE,
            siblings: Vec::new(),
            children: Children::new(problems[0].origin.len() * maze.directions.len()),
            maze,
        })))
    }

    #[inline]
    fn start(&self) -> State<W> {
        let forward = &*self.sides[0].pruner.problem;
        State { boxes: forward.origin, player: forward.player.unwrap_or_default() }
    }

    /// What a step and a push add to a path cost. By pushes alone, walks are free.
    #[inline]
    fn edge_costs(&self) -> (PathCost, PathCost) {
        match self.metric {
            Metric::Pushes => (0, 1 << 16),
            Metric::PushesMoves => (1, 1 << 16 | 1),
            _ => (1 << 16, 1 << 16 | 1),
        }
    }

    /// Finds the player's region, and the walks in it unless they are free.
    #[inline(always)]
    fn measure_walks(&mut self, state: &State<W>) -> Cells<W> {
        let maze = &*self.maze;
        if self.metric == Metric::Pushes {
            return maze.region(state);
        }
        self.walks.measure(maze, state)
    }

    /// No solution that is better than the incumbent ranks below this.
    fn bound(&self) -> Rank {
        match self.sides.each_ref().map(|side| &side.open) {
            [forward, backward] if forward.len > 0 && backward.len > 0 => {
                let layers = (forward.layer + backward.layer).max(0) as u32;
                (layers.div_ceil(self.layouts.layers_per_unit() as u32), 0)
            }
            _ => NO_SOLUTION,
        }
    }

    /// Closes a node, and expands it unless that has been done or is not needed.
    #[inline(always)]
    fn close_node(
        &mut self,
        node: OpenNode<K>,
        meter: &mut Meter,
        incumbent: Option<&Incumbent>,
    ) -> Result<(), Halt> {
        let OpenNode { layout, player, set_size, .. } = node;
        let tag = Tag::new([Way::Push, Way::Pull][self.turn], Cell(player.into()), None);
        let (mut own, siblings) = (None, &mut self.siblings);
        siblings.clear();
        self.table.each_node(layout, |place, other, g| {
            if !other.is_same_state(tag) {
                siblings.push((place, other, g));
            } else if !other.is_closed() {
                own = Some((place, other, g));
            }
        });
        meter.spend(45);
        let Some((place, tag, g)) = own else { return Ok(()) };
        if g >> 16 > MAX_COUNT || g & 0xffff > MAX_COUNT {
            return Err(Halt::Overflow);
        }
        let state = State { boxes: self.layouts.boxes(layout), player: tag.player() };
        let (region, (step, _)) = (self.measure_walks(&state), self.edge_costs());
        meter.spend(3 * self.maze.flood_ticks());

        let (mut is_known, mut is_dominated, mut is_dead) = (false, false, false);
        for &(place, other, other_g) in &self.siblings {
            if !region.contains(other.player()) {
                continue;
            }
            let walk = step * self.walks.to(other.player());
            if other.way() != tag.way() {
                let total = g + walk + other_g;
                let rank =
                    (total >> 16, if self.metric.has_tie_break() { total & 0xffff } else { 0 });
                if rank < self.upper_bound {
                    self.upper_bound = rank;
                    self.meeting = Some(Meeting { layout, halves: [(tag, g), (other, other_g)] });
                }
            } else if other.is_closed() {
                is_known = true;
                is_dead |= other.is_dead();
                is_dominated |= other_g + walk <= g;
            } else if g + walk < other_g {
                // Whatever that node could do, this one does for less.
                self.table.close(place, false);
            }
        }
        let side = &mut self.sides[self.turn];
        is_dead = is_dead
            || !is_dominated && side.dead_sets.occur_in((layout, region), set_size, meter)
            || !is_known
                && side.is_dead(&state, region, self.table.nodes > self.thorough_from, meter);
        self.table.close(place, is_dead);
        if is_dead || is_dominated {
            return Ok(());
        }
        if let Some(incumbent) = incumbent {
            incumbent.show(|| Event::Expanded {
                position: self.maze.snapshot(&state),
                cost: g >> 16,
                estimate: self.bound().0.saturating_sub(g >> 16),
            });
        }
        self.expand(layout, tag, g, &state, region, meter);
        meter.nodes += 1;
        Ok(())
    }

    /// Searches until the meter is spent, or nothing can beat the incumbent.
    #[inline(always)]
    fn advance(&mut self, meter: &mut Meter, incumbent: Option<&Incumbent>) -> Result<(), Halt> {
        while meter.is_running() && self.bound() < self.upper_bound {
            if self.set_schedule.is_due() {
                self.set_schedule.advance(&mut self.sides, &self.layouts, meter)?;
                continue;
            }
            let (upper_bound, ticks) = (self.upper_bound, meter.ticks);
            while !self.children.are_enough()
                && self.upper_bound == upper_bound
                && meter.is_running()
                && let Some(node) = self.sides[self.turn]
                    .open
                    .pop(|next| self.table.prefetch(next.iter().map(|it| hash(it.layout))))
            {
                self.close_node(node, meter, incumbent)?;
            }
            self.store_children()?;
            let (ticks, side) = (meter.ticks - ticks, &mut self.sides[self.turn]);
            side.recent_work.add(ticks);
            if !side.open.next_row() {
                side.open.next_layer()?;
                side.recent_work.begin_layer(side.open.layer);
                let [forward, backward] = self.sides.each_ref().map(|it| it.recent_work.ticks());
                self.turn = usize::from(backward < forward);
            }
            self.set_schedule.wait(ticks);
            self.build_areas(ticks, meter)?;
        }
        Ok(())
    }

    /// As [`Bidirectional::advance`], in the processor's own instructions and for paths below a rank.
    #[inline(never)]
    fn run(
        &mut self,
        bound: Rank,
        meter: &mut Meter,
        incumbent: Option<&Incumbent>,
    ) -> Result<(), Halt> {
        self.upper_bound = self.upper_bound.min(bound);
        self.maze.vectors.run(
            #[inline(always)]
            || self.advance(meter, incumbent),
        )
    }
}

impl<const W: usize, const K: usize> ExactSearch for Bidirectional<W, K> {
    fn search_below(&mut self, bound: Rank, meter: &mut Meter) -> Result<bool, Halt> {
        self.run(bound, meter, None)?;
        Ok(self.bound() >= self.upper_bound)
    }

    fn best_path(&mut self, meter: &mut Meter) -> Result<Option<Vec<Push>>, Halt> {
        let Some(meeting) = self.meeting else { return Ok(None) };
        let states = self.states_through(meeting, meter)?;
        self.sides[0].pruner.problem.pushes_along(&states, meter)
    }
}

impl<const W: usize, const K: usize> Task for Bidirectional<W, K> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        let best = incumbent.best_cost().map_or(NO_SOLUTION, |cost| self.metric.aim(cost));
        let result = self.run(best, meter, Some(incumbent));
        if let Some(meeting) = self.meeting.take() {
            let states = self.states_through(meeting, meter)?;
            incumbent.offer(self.sides[0].pruner.problem.moves_along(&states, meter)?);
        }
        // An expansion that memory cut short has lost nodes, so nothing new is proven.
        result?;
        match self.bound().min(self.upper_bound) {
            NO_SOLUTION => incumbent.prove_unsolvable(),
            bound => incumbent.prove(self.metric, bound),
        }
        Ok(if self.bound() >= self.upper_bound { Flow::Done } else { Flow::Running })
    }

    fn standing(&self, incumbent: &Incumbent) -> Standing {
        if self.bound().0 < incumbent.bound().0 { Standing::Overtaken } else { Standing::Leading }
    }

    fn statistics(&self) -> Statistics {
        let [forward, backward] = &self.sides;
        let bytes = self.table.bytes() + forward.open.bytes() + backward.open.bytes();
        let mut pruned = forward.pruner.log.counts;
        pruned += backward.pruner.log.counts;
        Statistics { stored: self.table.nodes, bytes: bytes as u64, pruned }
    }
}
