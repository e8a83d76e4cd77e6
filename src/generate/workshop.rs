//! What the making of one level has to hand: its criteria, its limits, and the two provers.

use std::ops::ControlFlow;

use super::backward::{BYTES_PER_NODE, BackwardSearch, Reached};
use super::order::Plot;
use super::random::Random;
use super::range::Range;
use super::room::{Draft, Room};
use crate::engine::budget::Charge;
use crate::engine::solver::Allowance;
use crate::{Cost, Moves, Options, Proven, Solver, Status, StopReason};

/// The nodes of the largest backward search.
pub(super) const MOST_NODES: u64 = 1 << 20;
/// Setting up a backward search takes as long as this many of its nodes.
const SETUP_NODES: u64 = 500;
/// The solver's work that takes as long as one node of the backward search.
const WORK_PER_NODE: u64 = 20;

/// What a level should be like, as far as a search can see that.
#[derive(Clone, Copy)]
pub(super) struct Criteria {
    pub moves: Range,
    pub pushes: Range,
    /// Whether the boxes and the player must all start off the goals.
    pub has_clear_goals: bool,
    /// If not, evolution is faster, but its drafts are optimal only in pushes.
    pub counts_moves: bool,
    pub aim: Aim,
}

/// Which of the levels that are within the ranges is the best.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// The one with the most [interest](super::evolve).
    Interesting,
    /// The one whose interest is nearest to this.
    Interest(u32),
    /// The one with the highest first count.
    Longest,
}

impl Criteria {
    /// About how many moves a solution is too long or too short by.
    #[inline]
    pub fn miss(&self, cost: Cost) -> u64 {
        u64::from(self.moves.distance(cost.moves))
            + 3 * u64::from(self.pushes.distance(cost.pushes))
    }
}

/// No search can run within the memory limit.
pub(super) struct OutOfMemory;

/// What came of a search for the optimum of one level.
pub(super) enum Optimum {
    Found(Moves),
    /// The level has no solution, or none within the cost that was asked about.
    Beyond,
    Unknown,
}

pub(super) struct Workshop<'a> {
    pub plot: &'a Plot,
    pub options: &'a Options,
    pub criteria: Criteria,
    pub random: Random,
    pub allowance: Allowance,
    /// The nodes spent so far.
    pub nodes: u64,
    pub search: BackwardSearch,
    /// The memory of `search`, which is that of its largest run.
    pub charge: Charge,
}

impl Workshop<'_> {
    pub fn spend(&mut self, nodes: u64) {
        self.nodes += nodes;
        self.allowance.spend(nodes, 0);
    }

    /// As [`BackwardSearch::run`], and counts the work. Returns whether the budget ended it.
    pub fn search(
        &mut self,
        room: &Room,
        counts_moves: bool,
        budget: u64,
        visit: impl FnMut(&BackwardSearch, Reached) -> ControlFlow<()>,
    ) -> Result<bool, OutOfMemory> {
        let bytes = self.charge.bytes().max(budget as usize * BYTES_PER_NODE);
        self.charge.resize(bytes).map_err(|_| OutOfMemory)?;
        let (nodes, is_cut_short) =
            self.search.run(room, self.options.metric, counts_moves, budget, visit);
        self.spend(nodes + SETUP_NODES);
        Ok(is_cut_short)
    }

    /// Looks for a solution of a draft's start that is as good as the draft's own, which was
    /// optimal on more floor. The backward search gets `budget` nodes before the solver takes over.
    pub fn match_optimum(&mut self, draft: &Draft, budget: u64) -> Result<Optimum, OutOfMemory> {
        let (room, metric) = (&draft.room, self.options.metric);
        let bound = metric.aim(draft.solution.cost());
        if BackwardSearch::takes(room) {
            let bit = |&at| room.number(at).map_or(0, |cell| 1_u64 << cell);
            let (boxes, player) = (draft.boxes.iter().map(bit).sum::<u64>(), bit(&draft.player));
            let mut found = None;
            let is_cut_short = self.search(room, true, budget, |search, node| {
                if metric.aim(node.cost) > bound {
                    return ControlFlow::Break(());
                }
                if node.cells & player != 0 && search.placings[node.placing as usize].boxes == boxes
                {
                    found = Some(search.draft(room, node.placing, player.ilog2() as usize));
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            })?;
            if !is_cut_short {
                return Ok(found.map_or(Optimum::Beyond, |draft| Optimum::Found(draft.solution)));
            }
        }
        Ok(match self.solve(draft, 1_000_000_000)? {
            Optimum::Found(moves) if metric.aim(moves.cost()) > bound => Optimum::Beyond,
            optimum => optimum,
        })
    }

    /// Has the solver prove the optimum of a draft's start, with at most so much work.
    pub fn solve(&mut self, draft: &Draft, work: u64) -> Result<Optimum, OutOfMemory> {
        let limits = self.allowance.limit(self.options).threads(1);
        let options = Options { node_limit: None, listener: None, ..limits.work_limit(work) };
        let outcome = Solver::new(&self.plot.site.level(draft), &options).run();
        self.spend(outcome.progress.work() / WORK_PER_NODE + 20 * SETUP_NODES);
        let whole = if options.metric.has_tie_break() { Proven::Both } else { Proven::Primary };
        match outcome.solution() {
            Some(moves) if outcome.proven() >= whole => Ok(Optimum::Found(moves.clone())),
            _ if outcome.status() == Status::Unsolvable => Ok(Optimum::Beyond),
            _ if outcome.stop_reason() == Some(StopReason::MemoryLimit) => Err(OutOfMemory),
            _ => Ok(Optimum::Unknown),
        }
    }
}
