//! First solutions over again, each from a search that knows nothing of the earlier ones.

use std::sync::Arc;

use fastrand::Rng;

use super::restarts::{Restarts, first_round_ticks};
use super::strategy::Strategy::{self, Alternating, Relay, Repair};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::{Attempt, Builder, Incumbent, Perimeter, Statistics, Task};
use crate::game::level::{Cost, Moves};

/// Packing is left out, because [`super::Rebuilds`] follows plans from the start too.
const STRATEGIES: [Strategy; 4] = [Alternating, Alternating, Relay, Repair];

pub(crate) struct FreshStarts<const W: usize> {
    problems: [Arc<Problem<W>>; 2],
    settings: Settings,
    random: Rng,
    /// The search, the incumbent that it reports to, and its ticks so far.
    attempt: Option<(Restarts<W>, Incumbent, u64)>,
    most_ticks: u64,
}

impl<const W: usize> FreshStarts<W> {
    pub fn new(problems: [&Arc<Problem<W>>; 2], settings: &Settings, seed: u64) -> Self {
        Self {
            most_ticks: first_round_ticks(problems[0]) * parameters::fresh_start_rounds(),
            problems: problems.map(Arc::clone),
            settings: settings.clone(),
            random: Rng::with_seed(seed),
            attempt: None,
        }
    }
}

impl<const W: usize> Builder for FreshStarts<W> {
    fn advance(
        &mut self,
        _: (&Moves, Cost),
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt> {
        let (mut search, own, ticks) = match self.attempt.take() {
            Some(attempt) => attempt,
            None => {
                let strategy = STRATEGIES[self.random.u32(..STRATEGIES.len() as u32) as usize];
                let search = Restarts::new(
                    self.problems.each_ref(),
                    Some(Perimeter::new(&self.problems[0])?),
                    self.settings.clone(),
                    (strategy, self.random.u64(..)),
                );
                let own =
                    Incumbent::new(incumbent.level.clone(), incumbent.rules, incumbent.metric);
                (search.at_random(), own, 0)
            }
        };
        search.step(meter, &own)?;
        if let Some((moves, _)) = own.best() {
            return Ok(Attempt::Novel(moves));
        }
        if ticks + meter.ticks >= self.most_ticks {
            self.most_ticks = self.most_ticks.saturating_add(self.most_ticks / 3);
            return Ok(Attempt::Failed);
        }
        self.attempt = Some((search, own, ticks + meter.ticks));
        Ok(Attempt::Running)
    }

    fn statistics(&self) -> Statistics {
        self.attempt.as_ref().map(|(search, ..)| search.statistics()).unwrap_or_default()
    }
}
