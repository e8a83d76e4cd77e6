//! Predicts how often people fail a level, from two features.
//!
//! The weights are fitted to the play counts that Chu, Zheng and Fan (CogSci 2025) took from
//! Sokoban Online. The test in `fit.rs` fits them again, and cross-validates them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::effort::{Effort, in_parallel};
use super::random_play;
use crate::game::referee::box_steps;
use crate::questions::survey::Survey;
use crate::{Level, MemoryLimit, Metric, Options, Outcome, Progress, Proven, Rules, Solver};

/// The log-odds of failing are the sum of [`Difficulty::terms`] with these weights.
pub(super) const WEIGHTS: [f64; 3] = [-2.056, 0.403, 0.142];

/// The search gets a fixed memory and fixed work, so that it takes the same course everywhere.
const MEMORY: usize = 256 << 20;
const WORK_TO_SOLVE: u64 = 10_000_000_000;
const WORK_TO_IMPROVE: u64 = 200_000_000;

/// How hard people are likely to find a level. It is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difficulty {
    /// Random play wins once in two to the power of this many games.
    pub random_play_bits: f64,
    /// The pushes beyond those that the boxes would need if none were in another's way.
    pub extra_pushes: u32,
}

impl Difficulty {
    pub(super) fn terms(self) -> [f64; 3] {
        [1.0, self.random_play_bits.ln_1p(), f64::from(self.extra_pushes).ln_1p()]
    }

    /// The percentage of games that people are expected to give up.
    pub fn score(self) -> f64 {
        let log_odds: f64 = self.terms().iter().zip(WEIGHTS).map(|(term, it)| term * it).sum();
        100.0 / (1.0 + (-log_odds).exp())
    }
}

/// Solves a level, on one of so many `parts` of what is left of the limits, and rates it.
/// There is no rating if a limit interferes, since it would depend on the machine.
pub(super) fn rate(
    level: &Level,
    effort: &Effort<'_>,
    parts: u32,
) -> (Outcome, Option<Difficulty>) {
    effort.report("rating".to_owned());
    let left = effort.options_left();
    let memory = MemoryLimit::new(MEMORY.min(left.memory.bytes()));
    let options = Options {
        time_limit: left.time_limit.map(|time| time / parts),
        node_limit: left.node_limit.map(|nodes| nodes / u64::from(parts)),
        work_limit: left.work_limit.map(|work| work / u64::from(parts)),
        ..left.rules(Rules::Push).metric(Metric::Pushes).threads(1).memory(memory.clone())
    };
    let (mut end, mut has_done_its_work) = (None, false);
    let is_enough = |progress: &Progress| {
        end = end.or(progress.best().map(|_| progress.work() + WORK_TO_IMPROVE));
        has_done_its_work = progress.work() >= end.unwrap_or(WORK_TO_SOLVE);
        has_done_its_work
    };
    let outcome = effort.run(Solver::new(level, &options), is_enough);
    let is_whole = has_done_its_work || outcome.proven() > Proven::None;
    let difficulty = outcome.solution().filter(|_| is_whole).and_then(|moves| {
        let (survey, pushes) = (Survey::new(level), Vec::from_iter(box_steps(level, moves)));
        Some(Difficulty {
            random_play_bits: random_play::bits(level, &survey, &pushes, &memory, effort)?,
            extra_pushes: moves.cost().pushes().saturating_sub(survey.lower_bound?),
        })
    });
    effort.report(String::new());
    (outcome, difficulty)
}

/// Rates levels side by side, each within the options' limits. `watch` is told how many are done.
///
/// A level has no rating if it is unsolvable, or if a limit interferes.
pub fn difficulties(
    levels: &[Level],
    options: &Options,
    watch: impl Fn(usize) + Sync,
) -> Vec<Option<Difficulty>> {
    let (threads, done) =
        (options.threads.min(options.memory.bytes() / MEMORY), AtomicUsize::new(0));
    let watcher = |_, _: &str| watch(done.load(Relaxed));
    in_parallel(levels, threads, |level| {
        let (_, difficulty) = rate(level, &Effort::new(options, &watcher), 1);
        done.fetch_add(1, Relaxed);
        difficulty
    })
}
