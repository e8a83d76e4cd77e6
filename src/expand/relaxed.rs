//! A relaxed level, whose optimum is a lower bound on the real one's pushes.
//!
//! A box that has a free run to a target leaves the board at once, for its value (see
//! [`crate::bound::Duals`]), and no other push is tried. The real search must try every order in
//! which boxes can go to their goals; this one has only to untangle them. Costs include the
//! surcharges. It holds on every tiling, for pushing and pulling.
//!
//! Taking a box off never raises the cost that remains, and neither does a PI-corral of the boxes
//! that are left, so the two may alternate freely.

use std::sync::Arc;

use super::expander::{Expander, Guarantee, Relaxation, Successor, Successors};
use super::pruner::{Pruner, Settings};
use crate::board::{Cell, Cells, PushSet, State, UNREACHABLE};
use crate::bound::{PenaltySearch, PenaltyTable};
use crate::budget::{Halt, Meter};
use crate::deadlock::{Preserves, PruningCounts, pushes_of_subset};
use crate::parameters;
use crate::problem::Problem;
use crate::trace::Snapshot;

pub(crate) struct Relaxed<const W: usize> {
    problem: Arc<Problem<W>>,
    pruner: Pruner<W>,
    table: Arc<PenaltyTable<W>>,
    penalties: PenaltySearch<W>,
    state: State<W>,
    region: Cells<W>,
    /// The sum of the current boxes' values.
    sum: u32,
    pushes: PushSet<W>,
}

impl<const W: usize> Relaxed<W> {
    /// `None` if the problem has no prices.
    pub fn new(problem: &Arc<Problem<W>>, settings: &Settings, meter: &mut Meter) -> Option<Self> {
        Some(Self {
            table: problem.penalties(meter)?.clone(),
            pruner: Pruner::new(problem, settings),
            penalties: PenaltySearch::new(problem),
            state: State::default(),
            region: Cells::NONE,
            sum: 0,
            pushes: PushSet::NONE,
            problem: problem.clone(),
        })
    }
}

impl<const W: usize> Expander for Relaxed<W> {
    fn key_words(&self) -> usize {
        self.problem.codec.words()
    }

    fn guarantee(&self) -> Guarantee {
        let relaxation =
            Some(Relaxation { surplus: self.table.duals.surplus, parity: self.table.duals.parity });
        Guarantee { preserves: self.pruner.preserves().min(Preserves::FewestPushes), relaxation }
    }

    fn roots(&mut self, roots: &mut Successors, meter: &mut Meter) -> Result<(), Halt> {
        for root in self.problem.roots() {
            let player = self.problem.maze.region(&root).lowest();
            self.problem.codec.encode(&State { player, ..root }, &mut roots.keys);
            roots.steps.push(Successor::default());
            roots.check_limits(meter)?;
        }
        Ok(())
    }

    fn enter(&mut self, key: &[u64], _player: Cell, meter: &mut Meter) -> Result<(), Halt> {
        self.state = self.problem.codec.decode(key);
        self.region = self.problem.maze.region(&self.state);
        self.sum = self.table.duals.sum(&self.state);
        meter.spend(2 * self.problem.maze.flood_ticks());
        meter.poll()
    }

    fn inspect(&mut self, first: bool, meter: &mut Meter) -> Option<u32> {
        let sum = Some(self.sum).filter(|&sum| sum < UNREACHABLE as u32)?;
        self.penalties.credit +=
            (parameters::thorough_penalty_floods() * self.problem.maze.flood_ticks()) as i64;
        if !first {
            return Some(sum);
        }
        Some(
            sum + self.penalties.excess(
                (&self.problem, &self.table),
                (self.state.boxes, self.region),
                meter,
            )?,
        )
    }

    fn expand(
        &mut self,
        key: &[u64],
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (problem, maze, duals) = (&*self.problem, &*self.problem.maze, &self.table.duals);
        let (boxes, region) = duals.clear(
            problem,
            (self.state.boxes, self.region),
            &mut self.penalties.macros,
            meter,
        );
        if boxes != self.state.boxes {
            let state = State { boxes, player: region.lowest() };
            problem.codec.encode(&state, &mut successors.keys);
            let step = Successor::new([Cell::WALL; 3], 0, self.sum - duals.sum(&state));
            successors.steps.push(Successor { is_solved: boxes.is_empty(), ..step });
            return Ok(());
        }
        pushes_of_subset(problem, (boxes, region), &mut self.pushes, meter);
        meter.spend(5 * maze.flood_ticks());
        for push in self.pushes.iter(maze, problem.way) {
            let next = State { boxes: boxes.without(push.from).with(push.to), player: push.end };
            if !self.pruner.is_fatal(&next, push.to) {
                problem.codec.derive(
                    key,
                    push.from,
                    push.to,
                    maze.region(&next).lowest(),
                    &mut successors.keys,
                );
                successors.steps.push(Successor::new([push.from, push.to, push.end], 0, 1));
                meter.spend(2 * maze.flood_ticks());
                successors.check_limits(meter)?;
            }
        }
        Ok(())
    }

    fn bound(&mut self, step: &Successor, _meter: &mut Meter) -> Option<u32> {
        let duals = &self.table.duals;
        Some(match step.from {
            Cell::WALL => self.sum - step.cost.pushes,
            from => {
                self.sum - duals.value(from, self.state.player) + duals.value(step.to, step.end)
            }
        })
    }

    fn snapshot(&self, key: &[u64], _player: Cell) -> Snapshot {
        self.problem.maze.snapshot(&self.problem.codec.decode(key))
    }

    fn pruned(&self) -> PruningCounts {
        self.pruner.log.counts
    }
}
