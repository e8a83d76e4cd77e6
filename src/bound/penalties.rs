//! The excess that boxes cost by being in each other's way: linear conflicts and penalty patterns.
//!
//! The boxes of a position fall into clusters that touch or fence the same corral. Each cluster is
//! played alone, cheapest excess first, and a box leaves the board as soon as it has a free run to a
//! target. That is a relaxation, so the least excess at which the board is cleared, or at which the
//! search stops, is a lower bound on the cluster's excess in any solution. Clusters share no box,
//! so their bounds add up (see [`Duals`]). It holds on every tiling, for pushing and pulling, and
//! preserves every optimum. Answers are cached under their full keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Duals;
use crate::board::{Cells, Course, MacroSearch, Pushes, State};
use crate::budget::{Charge, MemoryLimit};
use crate::deadlock::{GroupTables, freezes_off_target, restrict_to_corral};

const DEAD: u16 = u16::MAX;
/// The positions that the first search of a cluster may expand.
const FIRST_BUDGET: u16 = 32;
const CACHE_BYTES: usize = 256 << 20;

/// What is known of a cluster.
#[derive(Clone, Copy)]
struct Penalty {
    excess: u16,
    /// How often it has been asked for, or 0 if the excess is final.
    hits: u16,
}

pub(crate) struct Penalties<const W: usize> {
    pub prices: Arc<Duals<W>>,
    penalties: FxHashMap<State<W>, Penalty>,
    charge: Charge,
    most_bytes: usize,
    /// The floods that may still be spent on searches.
    pub credit: i64,
    pub macros: MacroSearch<W>,
    pushes: Pushes<W>,
    seen: FxHashMap<State<W>, u32>,
    states: Vec<State<W>>,
    queue: BinaryHeap<(Reverse<(u32, u32)>, u32)>,
}

impl<const W: usize> Penalties<W> {
    /// The credit for each position, in a search that lives by this bound and in one that does not.
    pub const THOROUGH: i64 = 50;
    pub const THRIFTY: i64 = 10;

    pub fn new(prices: Arc<Duals<W>>, memory: &MemoryLimit) -> Self {
        let (penalties, macros, seen, states, queue) = Default::default();
        let (charge, most_bytes) = (Charge::new(memory), CACHE_BYTES.min(memory.bytes() / 16));
        Self {
            prices,
            penalties,
            charge,
            most_bytes,
            credit: 0,
            macros,
            pushes: [Cells::NONE; 8],
            seen,
            states,
            queue,
        }
    }

    /// A bound on the excess of a position, or `None` if it is dead.
    pub fn excess(
        &mut self,
        course: &Course<W>,
        groups: &GroupTables<W>,
        boxes: Cells<W>,
        region: Cells<W>,
    ) -> Option<u32> {
        let maze = &*course.maze;
        let mut left = boxes - course.targets;
        let corrals = maze.floor - left - maze.flood(region, maze.floor - left);
        let mut total = 0;
        while let Some(seed) = left.first() {
            let mut area = Cells::of(seed);
            loop {
                let near = maze.surround(area);
                let grown = near & left | area | maze.spread(area) & corrals;
                if grown == area {
                    break;
                }
                area = grown;
            }
            let cluster = area & left;
            left -= cluster;
            self.macros.floods += 1;
            if cluster.without(seed).is_empty() {
                continue;
            }
            let region = maze.flood(region, maze.floor - cluster);
            self.macros.floods += 2;
            total += u32::from(
                Some(self.penalty(course, groups, cluster, region))
                    .filter(|&excess| excess != DEAD)?,
            );
        }
        Some(total)
    }

    /// A cluster whose search was cut short is searched further as the demand for it doubles.
    fn penalty(
        &mut self,
        course: &Course<W>,
        groups: &GroupTables<W>,
        boxes: Cells<W>,
        region: Cells<W>,
    ) -> u16 {
        let state = State { boxes, player: region.lowest() };

        let (known, hits) = match self.penalties.get_mut(&state) {
            Some(Penalty { excess, hits }) if *hits == 0 || self.credit < 0 => return *excess,
            Some(Penalty { excess, hits }) => {
                *hits = hits.saturating_add(1);
                if *hits < FIRST_BUDGET || !hits.is_power_of_two() || *hits > 1 << 12 {
                    return *excess;
                }
                (*excess, *hits)
            }
            None if self.credit < 0 => return 0,
            None => (0, 1),
        };
        let floods = self.macros.floods;
        let (excess, is_final) =
            self.search(course, groups, boxes, region, FIRST_BUDGET.max(2 * hits));
        self.credit -= (self.macros.floods - floods) as i64;
        if self.penalties.len() == self.penalties.capacity() {
            let more = (self.penalties.len() + 4) * size_of::<(State<W>, Penalty)>() * 5 / 4;
            if self.charge.bytes() + more > self.most_bytes || self.charge.add(more).is_err() {
                self.penalties.clear();
            }
        }
        let excess = excess.max(known);
        self.penalties.insert(state, Penalty { excess, hits: if is_final { 0 } else { hits } });
        excess
    }

    /// The bound on a cluster's excess, and whether more search could not raise it.
    fn search(
        &mut self,
        course: &Course<W>,
        groups: &GroupTables<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        mut budget: u16,
    ) -> (u16, bool) {
        let (maze, prices) = (&*course.maze, &*self.prices);
        let clip = |excess: u32| excess.min(u32::from(DEAD) - 1) as u16;
        if self.seen.capacity() > 1 << 10 {
            self.seen = FxHashMap::default();
        }
        self.seen.clear();
        self.states.clear();
        self.queue.clear();
        self.states.push(State { boxes, player: region.lowest() });
        self.seen.insert(self.states[0], 0);
        self.queue.push((Reverse((0, 0)), 0));
        // The least excess of a line that runs into a cluster whose excess is final.
        let mut best = u32::MAX;
        while let Some((Reverse((excess, _)), at)) = self.queue.pop() {
            if excess >= best {
                break;
            }
            let state = self.states[at as usize];
            if self.seen[&state] < excess {
                continue;
            }
            if budget == 0 {
                return (clip(excess), false);
            }
            budget -= 1;
            let (boxes, region) =
                prices.clear(course, state.boxes, maze.region(&state), &mut self.macros);
            if boxes.without(boxes.lowest()).is_empty() {
                return (clip(excess), true);
            }
            let mut reach = |state: State<W>, excess: u32| {
                match self.seen.entry(state) {
                    Entry::Occupied(seen) if *seen.get() <= excess => return,
                    entry => entry.insert_entry(excess),
                };
                match self.penalties.get(&state) {
                    Some(Penalty { excess: DEAD, .. }) => {}
                    Some(Penalty { excess: more, hits: 0 }) => {
                        best = best.min(excess + u32::from(*more))
                    }
                    _ => {
                        self.queue.push((
                            Reverse((excess, prices.sum(course, &state))),
                            self.states.len() as u32,
                        ));
                        self.states.push(state);
                    }
                }
            };
            self.macros.floods += 6;
            if boxes != state.boxes {
                reach(State { boxes, player: region.lowest() }, excess);
                continue;
            }
            let movable = course.pushes(boxes, region, &mut self.pushes);
            for from in restrict_to_corral(course, boxes, region, Cells::NONE, &mut self.pushes)
                .unwrap_or(movable)
            {
                for &direction in
                    maze.directions.iter().filter(|&&d| self.pushes[d as usize].contains(from))
                {
                    let to = maze.next(from, direction);
                    let (stand, end) = course.way.player_cells(maze, from, direction);
                    let next = State { boxes: boxes.without(from).with(to), player: end };
                    self.macros.floods += 2;
                    if !freezes_off_target(course, next.boxes, to)
                        && !groups.is_dead(next.boxes, to, end)
                    {
                        let more =
                            1 + prices.value(course, to, end) - prices.value(course, from, stand);
                        reach(State { player: maze.region(&next).lowest(), ..next }, excess + more);
                    }
                }
            }
        }
        (if best == u32::MAX { DEAD } else { clip(best) }, true)
    }
}
