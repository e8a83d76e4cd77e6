//! Makes levels to order, each with a solution that is proven optimal.
//!
//! A room is carved at random (`site`). One backward search gives the exact cost of all its starts
//! (`backward`), and the room evolves until its best start meets the order (`evolve`). A room with
//! too many positions for that is scrambled, and left to the solver (`scramble`). `maker` finishes
//! and tests one level, and this file puts the levels in order and tells them apart.
//!
//! A level depends only on the order, its own number and the levels before it: work is counted in
//! nodes, and choices are made with whole numbers.
//!
//! ```
//! use sokosolve::Options;
//! use sokosolve::generate::{Generator, Order};
//!
//! let (size, pushes) = (Some("7x7".parse()?), Some("6-9".parse()?));
//! let order = Order { count: 3, seed: Some(1), size, pushes, ..Order::default() };
//! for made in Generator::new(order, &Options::new())? {
//!     assert!((6..=9).contains(&made.solution.cost().pushes()));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This part knows nothing of file formats, paths or options of the command line.

mod backward;
mod evolve;
mod level_set;
mod maker;
mod obstacle;
mod order;
mod random;
mod range;
mod room;
mod scramble;
mod site;
#[cfg(test)]
mod tests;
mod tighten;
mod workshop;

use std::collections::VecDeque;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use crate::Options;
use crate::engine::budget::Charge;
use crate::questions::review::in_parallel;
pub use level_set::LevelSet;
pub use maker::Generated;
use maker::{LevelJob, usual_interest};
pub use obstacle::Obstacle;
use order::Plot;
pub use order::{Order, Refusal};
pub use range::{Range, Size};
use workshop::Aim;

/// The order is given up once so many levels in a row could not be made. With several
/// levels to vary it takes a few more, since another level's walls may do better.
const MOST_FAILURES: u32 = 3;
/// There is a thread for each so much memory, so that none takes what another needs.
const THREAD_BYTES: usize = 256 << 20;
/// Levels are made side by side in batches of about so many nodes for each thread.
const BATCH_NODES: u64 = 10_000_000;

/// Makes the levels of an order, one after another. No two are the same under any symmetry.
///
/// The options give the metric, the threads, the memory, the flag that ends the run, and the time
/// and the nodes for each level. One thread starts no other. A [listener](Options::on_progress)
/// is told the cost of each level that passes every test.
pub struct Generator {
    order: Order,
    seed: u64,
    options: Options,
    plots: Vec<Plot>,
    /// The levels that must not be made again, and their memory.
    known: LevelSet,
    charge: Charge,
    /// The difficulties, in tenths, that a ramp spans, once they are known.
    span: Option<Range>,
    /// The levels that have been made or given up, and how many to try together next.
    tried: u32,
    batch: u32,
    failures: u32,
    obstacle: Option<Obstacle>,
    /// Made, and not yet handed out. A ramp holds back the levels of its current step.
    ready: VecDeque<Generated>,
}

impl Generator {
    /// Checks an order. All work is left to [`Iterator::next`].
    ///
    /// # Errors
    /// If the order plainly cannot be met.
    pub fn new(mut order: Order, options: &Options) -> Result<Self, Refusal> {
        let plots = order.plots()?;
        order.tight |= order.is_unspecified();
        let mut known = std::mem::take(&mut order.unlike);
        std::mem::take(&mut order.from).iter().for_each(|level| known.insert(level));
        let options = Options {
            metric: options.metric,
            time_limit: options.time_limit,
            node_limit: options.node_limit,
            memory: options.memory.clone(),
            cancel: options.cancel.clone(),
            listener: options.listener.clone(),
            threads: options.threads.min(options.memory.bytes() / THREAD_BYTES).max(1),
            ..Options::new()
        };
        let seed = order.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
        Ok(Self {
            charge: Charge::new(&options.memory),
            order,
            seed,
            options,
            plots,
            known,
            span: None,
            tried: 0,
            batch: 0,
            failures: 0,
            obstacle: None,
            ready: VecDeque::new(),
        })
    }

    /// The order's seed, or the one that was drawn. WebAssembly has no randomness of its own, so
    /// there the host should draw it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The obstacle of the latest level that was given up, if any was.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    /// The ordered difficulties in tenths. One number stands for all that round to it.
    fn band(&self) -> Option<Range> {
        self.order.difficulty.map(|Range { least, most }| match least == most {
            true => Range { least: 10 * least - 5, most: 10 * most + 4 },
            false => Range { least: 10 * least, most: most.saturating_mul(10) },
        })
    }

    fn job(&self, number: u64, band: Option<Range>) -> LevelJob<'_> {
        let aim = match band {
            _ if self.order.hardest => Aim::Longest,
            Some(Range { least, most }) => {
                Aim::Interest(usual_interest(least.midpoint(most.min(least.max(200) + 200))))
            }
            None => Aim::Interesting,
        };
        let plot = &self.plots[(number % self.plots.len() as u64) as usize];
        LevelJob {
            order: &self.order,
            options: &self.options,
            plot,
            seed: self.seed,
            number,
            band,
            aim,
        }
    }

    /// The span of a ramp. An end that the order leaves open is found by making a few levels.
    fn measure_span(&self) -> Range {
        let band = self.band().unwrap_or(Range::ANY);
        let probe = |aim| {
            let make =
                |&number: &u64| LevelJob { aim, ..self.job(!number, Some(band)) }.make(&|_| true);
            let made = in_parallel(&[0, 1, 2], self.options.threads, make).into_iter().flatten();
            let mut tenths = Vec::from_iter(made.filter_map(|made| made.difficulty_tenths));
            tenths.sort_unstable();
            tenths.get(tenths.len() / 2).copied()
        };
        let least = match band.least {
            0..120 => probe(Aim::Interest(usual_interest(200))).unwrap_or(120),
            least => least,
        };
        let most = if band.most >= 1000 { probe(Aim::Interesting) } else { Some(band.most) };
        Range { least, most: most.unwrap_or(0).max(least + 10).min(band.most) }
    }

    /// The difficulty of the level with this number. The steps of a ramp are at least one point wide.
    fn band_of(&self, number: u32) -> Option<Range> {
        let Some(span) = self.span else { return self.band() };
        let (width, count) = (u64::from(span.most - span.least + 1), u64::from(self.order.count));
        let steps = count.min(width / 10).max(1);
        let step = u64::from(number) * steps / count;
        let start = |step: u64| span.least + (width * step / steps) as u32;
        Some(Range { least: start(step), most: start(step + 1) - 1 })
    }

    /// Makes some levels side by side, and takes them in order. One that repeats an earlier level
    /// is made again, this time with all the earlier levels known.
    fn make_batch(&mut self) {
        if self.order.ramp && self.span.is_none() {
            self.span = Some(self.measure_span());
        }
        let threads = self.options.threads as u32;
        let size = threads * if threads == 1 { 1 } else { self.batch.max(1) };
        let numbers = Vec::from_iter((self.tried..self.order.count).take(size as usize));
        let job = |number: u32| self.job(number.into(), self.band_of(number));
        let make =
            |&number: &u32| job(number).make(&|_| true).map(|it| (LevelSet::key(&it.level), it));
        let results = in_parallel(&numbers, self.options.threads, make);
        let nodes = results.iter().map(|it| it.as_ref().map_or(BATCH_NODES, |(_, it)| it.nodes));
        let fitting = BATCH_NODES * numbers.len() as u64 / nodes.sum::<u64>().max(1);
        self.batch = (fitting as u32).min(2 * self.batch + 1).min(256);
        for (number, result) in numbers.into_iter().zip(results) {
            // A step of a ramp may have been skipped, or the order given up.
            if number == self.tried {
                self.take(result);
            }
        }
    }

    fn take(&mut self, result: Result<(u64, Generated), Obstacle>) {
        let band = self.band_of(self.tried);
        let result = result.and_then(|(first, made)| {
            if !self.known.0.contains(&first) {
                return Ok((first, made));
            }
            let again = self.job(self.tried.into(), band).make(&|it| !self.known.contains(it));
            again.map(|made| (LevelSet::key(&made.level), made))
        });
        let has_memory = self.charge.resize(self.known.bytes()).is_ok();
        self.tried += 1;
        match if has_memory { result } else { Err(Obstacle::Memory) } {
            Ok((key, made)) => {
                self.known.0.insert(key);
                let is_before = |it: &Generated| it.difficulty_tenths <= made.difficulty_tenths;
                let place = if self.order.ramp {
                    self.ready.partition_point(is_before)
                } else {
                    self.ready.len()
                };
                self.ready.insert(place, made);
                self.failures = 0;
            }
            Err(_) if self.options.cancel.is_cancelled() => {}
            // A step of a ramp is too easy to be made, but a later one may not be.
            Err(obstacle @ Obstacle::Difficulty(nearest))
                if self.order.ramp && band.is_some_and(|band| nearest > band.most) =>
            {
                self.obstacle = Some(obstacle);
                while self.tried < self.order.count && self.band_of(self.tried) == band {
                    self.tried += 1;
                }
            }
            Err(obstacle) => {
                (self.obstacle, self.failures) = (Some(obstacle), self.failures + 1);
                if self.failures >= MOST_FAILURES + self.plots.len().min(6) as u32 - 1 {
                    self.tried = self.order.count;
                }
            }
        }
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator").field("order", &self.order).finish_non_exhaustive()
    }
}

impl Iterator for Generator {
    type Item = Generated;

    fn next(&mut self) -> Option<Generated> {
        while self.tried < self.order.count && !self.options.cancel.is_cancelled() {
            let step = self.span.and(self.band_of(self.tried)).map(|band| band.least);
            if self.ready.front().is_some_and(|it| step.is_none() || it.difficulty_tenths < step) {
                break;
            }
            self.make_batch();
        }
        self.ready.pop_front()
    }
}
