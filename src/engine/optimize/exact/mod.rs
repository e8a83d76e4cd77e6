//! Exact windows: solves one stretch of a plan after another optimally.
//!
//! A *window* is some consecutive runs, which bidirectional A* tries to make for less. Windows overlap,
//! and are as long as their budget allows. That grows from one *pass* over the plan to the next.

#[cfg(test)]
mod tests;
mod window;

use self::window::ExactWindow;
use super::push_list::PushList;
use crate::engine::board::CellGraph;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::search::Statistics;
use crate::game::level::Metric;

/// The length of a window is kept in so many parts of a run.
const PARTS: usize = 64;
const FEWEST_RUNS: usize = 2;
/// A longer search would hold up the other ways to gain for seconds.
const MOST_BUDGET: u64 = 1 << 30;

pub(super) struct ExactWindows {
    metric: Metric,
    memory: MemoryLimit,
    /// The window that is being searched, and its ticks so far.
    window: Option<ExactWindow>,
    window_ticks: u64,
    /// The push at which that window or the next begins, and its length.
    start: usize,
    length: usize,
    /// The ticks that a window should take.
    budget: u64,
    passes: usize,
    /// The work in all.
    pub ticks: u64,
}

impl ExactWindows {
    pub fn new(metric: Metric, memory: &MemoryLimit) -> Self {
        Self {
            metric,
            memory: memory.clone(),
            window: None,
            window_ticks: 0,
            start: 0,
            length: 2 * FEWEST_RUNS * PARTS,
            budget: parameters::first_exact_ticks(),
            passes: 0,
            ticks: 0,
        }
    }

    pub fn is_within_window(&self) -> bool {
        self.window.is_some()
    }

    pub fn statistics(&self) -> Statistics {
        self.window.as_ref().map(ExactWindow::statistics).unwrap_or_default()
    }

    /// Works on one window of a plan of pushes, which must stay the same until that window is over. Gives
    /// a better plan, whose walks are yet to be measured, if the window ends with one.
    pub fn advance(
        &mut self,
        floor: &CellGraph,
        plan: &PushList,
        meter: &mut Meter,
    ) -> Result<Option<PushList>, Halt> {
        self.start = self.start.min(plan.pushes.len() - 1);
        let (before, runs) = (meter.ticks, self.length / PARTS);
        let end = plan.after_runs(floor, self.start, runs);
        let most = parameters::exact_overrun() * self.budget;
        let result = self.search(floor, plan, end, most, meter);
        self.window_ticks += meter.ticks - before;
        self.ticks += meter.ticks - before;
        let is_exhausted = match result {
            Ok(false) if self.window.is_some() && self.window_ticks < most => return Ok(None),
            Err(Halt::Memory) => {
                self.budget = parameters::first_exact_ticks().max(self.budget / 2);
                false
            }
            Err(Halt::Overflow) => false,
            result => result?,
        };
        let better =
            self.window.take().map(|window| window.better_plan(plan, meter)).transpose()?;

        let (ticks, is_last) = (std::mem::take(&mut self.window_ticks), end == plan.pushes.len());
        let percent = match ticks {
            _ if !is_exhausted => 75,
            _ if is_last => 100,
            ticks if ticks > 2 * self.budget => 88,
            ticks if ticks > self.budget => 95,
            ticks if ticks > self.budget / 4 => 108,
            _ => 125,
        };
        self.length = (self.length * percent / 100).max(FEWEST_RUNS * PARTS);
        if is_last && (is_exhausted || runs == FEWEST_RUNS) {
            let growth = self.budget / 100 * parameters::exact_growth_percent();
            (self.start, self.budget) = (0, MOST_BUDGET.min(self.budget + growth));
            self.passes += 1;
        } else {
            let stride = if is_exhausted { runs / 2 } else { runs / 8 };
            self.start = plan.after_runs(floor, self.start, stride.max(1));
        }
        Ok(better.flatten())
    }

    /// Searches the window that ends at `end`, for at most so many ticks in all. `true` if it is exhausted.
    fn search(
        &mut self,
        floor: &CellGraph,
        plan: &PushList,
        end: usize,
        most_ticks: u64,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        if self.window.is_none() {
            // The less room the boxes have, the longer the windows get.
            let (pushes, leeway) = (self.start..end, self.passes % 3);
            self.window =
                ExactWindow::new(floor, plan, pushes, leeway, self.metric, &self.memory, meter)?;
        }
        let Some(window) = &mut self.window else { return Ok(false) };
        window.search(most_ticks.saturating_sub(self.window_ticks), meter)
    }
}
