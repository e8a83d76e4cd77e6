//! First solutions over again, each from a search that knows nothing of the earlier ones.

use fastrand::Rng;

use super::builder::{Attempt, Builder};
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::search::{Incumbent, Perimeter, Statistics, Task};
use crate::engine::strategies::{Rounds, SearchContext, Strategy, first_round_ticks};
use crate::game::level::{Cost, Moves};

pub(super) struct FreshStarts<const W: usize> {
    context: SearchContext<W>,
    random: Rng,
    /// The search, the incumbent that it reports to, and its ticks so far.
    attempt: Option<(Rounds<W>, Incumbent, u64)>,
    most_ticks: u64,
}

impl<const W: usize> FreshStarts<W> {
    pub fn new(context: SearchContext<W>, seed: u64) -> Self {
        let most_ticks = first_round_ticks(&context.problems[0]) * parameters::fresh_start_rounds();
        Self { context, random: Rng::with_seed(seed), attempt: None, most_ticks }
    }
}

impl<const W: usize> Builder for FreshStarts<W> {
    fn advance(
        &mut self,
        _: &Moves,
        _: Cost,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt> {
        let (mut search, own, ticks) = match self.attempt.take() {
            Some(attempt) => attempt,
            None => {
                let perimeter = Some(Perimeter::new(&self.context.problems[0])?);
                // Packing is left out, because the rebuilds follow plans from the start too.
                let search = Rounds::new(
                    self.context.clone(),
                    perimeter,
                    Strategy::Relay,
                    self.random.u64(..),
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
