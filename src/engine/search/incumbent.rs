//! What a run knows: its best solution, and what has been proven. Every claim passes through here.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::engine::trace::{Event, Observer, ProgressEvent, ProgressListener};
use crate::game::level::{Cost, Level, Metric, Moves, Rules};
use crate::game::referee::{Ranking, verify};

/// A metric's first count and its tie-break, which is 0 if it has none. Lower is better.
pub(crate) type Rank = (u32, u32);

/// The rank of no solution at all.
pub(super) const NO_SOLUTION: Rank = (u32::MAX, 0);

#[derive(Default)]
struct Known {
    best: Option<(Moves, Cost)>,
    best_rank: Option<[u32; 5]>,
    /// No solution ranks below this.
    bound: Rank,
    is_unsolvable: bool,
}

pub(crate) struct Incumbent {
    pub level: Level,
    pub rules: Rules,
    pub metric: Metric,
    /// The order of solutions. Only the optimizer looks beyond the metric's part of it.
    pub ranking: Ranking,
    /// Solutions that the run was given beside its first, the best first.
    pub others: Vec<Moves>,
    pub observer: Option<Observer>,
    pub listener: Option<ProgressListener>,
    solutions_found: AtomicU32,
    known: Mutex<Known>,
}

impl Metric {
    /// The counts that must be optimal.
    #[inline]
    pub(crate) fn aim(self, cost: Cost) -> Rank {
        let (first, second) = self.rank(cost);
        (first, if self.has_tie_break() { second } else { 0 })
    }
}

impl Incumbent {
    pub fn new(level: Level, rules: Rules, metric: Metric) -> Self {
        let (observer, listener, solutions_found, known) = Default::default();
        let (ranking, others) = (metric.into(), Vec::new());
        Self { level, rules, metric, ranking, others, observer, listener, solutions_found, known }
    }

    /// Has the referee replay some moves, and keeps them if they are the best solution yet.
    /// Returns their cost if they solve the level.
    pub fn try_offer(&self, moves: Moves) -> Option<Cost> {
        let verdict = verify(&self.level, &moves, self.rules);
        if !verdict.solves() || *verdict.moves() != moves {
            return None;
        }
        self.keep(moves, verdict.cost());
        Some(verdict.cost())
    }

    /// Keeps a solution that the referee has replayed, if it is the best yet.
    pub fn keep(&self, moves: Moves, cost: Cost) {
        let rank = self.ranking.rank(match self.ranking.is_plain() {
            true => [cost.moves, cost.pushes, 0, 0, 0],
            false => verify(&self.level, &moves, self.rules).measures().into(),
        });
        let mut known = self.known.lock();
        if known.best_rank.is_none_or(|best| rank < best) {
            (known.best, known.best_rank) = (Some((moves, cost)), Some(rank));
            self.solutions_found.fetch_add(1, Relaxed);
            drop(known);
            self.report(ProgressEvent::Solution(cost));
        }
    }

    /// How often the best solution has changed. Reading this takes no lock.
    #[inline]
    pub fn solutions_found(&self) -> u32 {
        self.solutions_found.load(Relaxed)
    }

    fn report(&self, event: ProgressEvent) {
        self.listener.iter().for_each(|listener| (listener.0)(event));
    }

    /// As [`Incumbent::try_offer`], for moves that must be a solution.
    ///
    /// # Panics
    /// If they are not, which is a fault in the search that must not pass for an answer.
    pub fn offer(&self, moves: Option<Moves>) -> Cost {
        moves.and_then(|moves| self.try_offer(moves)).expect("a search's solution did not replay")
    }

    /// Records a proof that no solution ranks below `bound` in some metric.
    pub fn prove(&self, metric: Metric, bound: Rank) {
        let bound = match (metric.moves_first(), self.metric.moves_first()) {
            (true, false) => return,
            // Every push is a move.
            (false, true) => (bound.0, 0),
            _ if self.metric.has_tie_break() => bound,
            _ => (bound.0, 0),
        };
        let mut known = self.known.lock();
        let before = known.bound;
        known.bound = before.max(bound);
        drop(known);
        if bound.0 > before.0 {
            self.report(ProgressEvent::LowerBound(bound.0));
        }
    }

    pub fn prove_unsolvable(&self) {
        self.known.lock().is_unsolvable = true;
    }

    pub fn best(&self) -> Option<(Moves, Cost)> {
        self.known.lock().best.clone()
    }

    pub fn best_cost(&self) -> Option<Cost> {
        self.known.lock().best.as_ref().map(|(_, cost)| *cost)
    }

    /// The best solution's place in the ranking.
    pub fn best_rank(&self) -> Option<[u32; 5]> {
        self.known.lock().best_rank
    }

    /// No solution ranks below this in the run's metric.
    pub fn bound(&self) -> Rank {
        self.known.lock().bound
    }

    pub fn is_unsolvable(&self) -> bool {
        self.known.lock().is_unsolvable
    }

    /// Whether it is settled, and the ranking has no further ties to break.
    pub fn is_final(&self) -> bool {
        self.ranking.is_plain() && self.is_settled()
    }

    /// Whether there is nothing left to find or prove in the metric.
    pub fn is_settled(&self) -> bool {
        let known = self.known.lock();
        known
            .best
            .as_ref()
            .map_or(known.is_unsolvable, |(_, cost)| self.metric.aim(*cost) <= known.bound)
    }

    pub fn announce(&self, stage: impl FnOnce() -> String) {
        if let Some(observer) = &self.observer {
            (observer.notify)(Event::Stage(stage()));
        }
    }

    /// Shows a position to an observer who wants to see each one.
    #[inline]
    pub fn show(&self, event: impl FnOnce() -> Event) {
        if let Some(observer) = self.observer.as_ref().filter(|observer| observer.positions) {
            (observer.notify)(event());
        }
    }
}
