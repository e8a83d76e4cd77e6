//! The excess that boxes cost by being in each other's way: linear conflicts and penalty patterns.
//!
//! The boxes of a position fall into clusters that touch or fence the same corral. Each cluster is
//! played alone, cheapest excess first, and a box leaves the board as soon as it has a free run to a
//! target. That is a relaxation, so the least excess at which the board is cleared, or at which the
//! search stops, is a lower bound on the cluster's excess in any solution. Clusters share no box,
//! so their bounds add up (see [`Duals`]). It holds on every tiling, for pushing and pulling, and
//! preserves every optimum. The idea is from Junghanns and Schaeffer (2001). Answers are cached under their full keys.

use super::clusters::Clusters;
use super::duals::Duals;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cells, MacroSearch, PushSet, State};
use crate::engine::budget::Meter;
use crate::engine::deadlock::{SubSearch, budget_for_retry, is_fatal, pushes_of_subset};
use crate::engine::parameters;
use crate::engine::store::SharedCache;

const DEAD: u16 = u16::MAX;

/// What is known of a cluster.
#[derive(Clone, Copy)]
struct Penalty {
    excess: u16,
    /// How often it has been asked for, or 0 if the excess is final.
    hits: u16,
}

/// Prices, and the penalties that have been found under them. All searches from one start share it.
pub(crate) struct PenaltyTable<const W: usize> {
    pub duals: Duals<W>,
    known: SharedCache<State<W>, Penalty>,
}

impl<const W: usize> PenaltyTable<W> {
    pub fn new(analysis: &Analysis<W>, duals: Duals<W>) -> Self {
        Self { duals, known: SharedCache::new(&analysis.memory, 512 << 20, |_| 0) }
    }
}

/// One search's means of finding penalties.
pub(crate) struct PenaltySearch<const W: usize> {
    /// The ticks that may still be spent on searches.
    pub credit: i64,
    pub macros: MacroSearch<W>,
    pushes: PushSet<W>,
    search: SubSearch<State<W>>,
}

impl<const W: usize> PenaltySearch<W> {
    pub fn new(analysis: &Analysis<W>) -> Self {
        let search = SubSearch::new(&analysis.memory);
        Self { credit: 0, macros: MacroSearch::default(), pushes: PushSet::NONE, search }
    }

    /// A bound on the excess of a position, or `None` if it is dead.
    pub fn excess(
        &mut self,
        (analysis, table): (&Analysis<W>, &PenaltyTable<W>),
        (boxes, region): (Cells<W>, Cells<W>),
        meter: &mut Meter,
    ) -> Option<u32> {
        let maze = &*analysis.maze;
        let (mut clusters, mut total) = (Clusters::new(maze, boxes - analysis.targets, region), 0);
        while let Some(cluster) = clusters.next(meter) {
            let penalty = self.penalty((analysis, table), cluster, meter);
            total += u32::from(Some(penalty).filter(|&excess| excess != DEAD)?);
        }
        Some(total)
    }

    fn penalty(
        &mut self,
        (analysis, table): (&Analysis<W>, &PenaltyTable<W>),
        cluster: State<W>,
        meter: &mut Meter,
    ) -> u16 {
        let (first, last) = (parameters::first_penalty_nodes(), parameters::last_penalty_nodes());
        let (known, hits, budget) = match table.known.lock(&cluster).get_mut(&cluster) {
            Some(Penalty { excess, hits }) if *hits == 0 || self.credit < 0 => return *excess,
            Some(Penalty { excess, hits }) => match budget_for_retry(hits, first, last) {
                Some(budget) => (*excess, *hits, budget),
                None => return *excess,
            },
            None if self.credit < 0 => return 0,
            None => (0, 1, first),
        };
        let ticks = meter.ticks;
        self.search.begin(cluster);
        let (excess, is_final) = self.run((analysis, table), budget, meter);
        self.search.end();
        self.credit -= (meter.ticks - ticks) as i64;
        let excess = excess.max(known);
        table.known.insert(cluster, Penalty { excess, hits: if is_final { 0 } else { hits } });
        excess
    }

    /// The bound on a cluster's excess, and whether more search could not raise it.
    fn run(
        &mut self,
        (analysis, table): (&Analysis<W>, &PenaltyTable<W>),
        mut budget: u64,
        meter: &mut Meter,
    ) -> (u16, bool) {
        let (maze, duals) = (&*analysis.maze, &table.duals);
        let clip = |excess: u32| excess.min(u32::from(DEAD) - 1) as u16;
        // The least excess of a path that runs into a cluster whose excess is final.
        let mut best = u32::MAX;
        while let Some((state, excess)) = self.search.pop().filter(|&(_, excess)| excess < best) {
            if budget == 0 || self.search.is_full() || meter.poll().is_err() {
                return (clip(excess), false);
            }
            budget -= 1;
            let (boxes, region) =
                duals.clear(analysis, (state.boxes, maze.region(&state)), &mut self.macros, meter);
            if boxes.without(boxes.lowest()).is_empty() {
                return (clip(excess), true);
            }
            let mut reach = |state: State<W>, excess: u32| {
                if self.search.improves(state, excess) {
                    match table.known.lock(&state).get(&state) {
                        Some(Penalty { excess: DEAD, .. }) => {}
                        Some(Penalty { excess: more, hits: 0 }) => {
                            best = best.min(excess + u32::from(*more))
                        }
                        _ => self.search.push(state, excess, duals.sum(&state)),
                    }
                }
            };
            meter.spend(5 * maze.flood_ticks());
            if boxes != state.boxes {
                reach(State { boxes, player: region.lowest() }, excess);
                continue;
            }
            pushes_of_subset(analysis, (boxes, region), &mut self.pushes, meter);
            for push in self.pushes.iter(maze, analysis.way) {
                let boxes = boxes.without(push.from).with(push.to);
                meter.spend(2 * maze.flood_ticks());
                if !is_fatal(analysis, boxes, push) {
                    let player = maze.reach(push.end, maze.floor - boxes).lowest();
                    reach(State { boxes, player }, excess + duals.excess(push));
                }
            }
        }
        (if best == u32::MAX { DEAD } else { clip(best) }, true)
    }
}
