//! One level's searches, from its analysis to the end of its schedule.

use std::sync::Arc;

use super::factory::{self, Factory};
use super::options::Options;
use super::schedule::{Pause, Schedule};
use super::shares;
use crate::engine::budget::Meter;
use crate::engine::search::Incumbent;
use crate::game::level::{Level, Rules};

pub(super) struct Run {
    pub options: Options,
    pub incumbent: Incumbent,
    pub schedule: Schedule,
    /// The level's problem, once it is analysed, or if it comes with an analysis that other runs share.
    pub factory: Option<Arc<dyn Factory>>,
    /// The threads for which the members were chosen, once they are.
    chosen_for: Option<usize>,
}

impl Run {
    pub fn new(level: Level, options: Options) -> Self {
        // Pulling with a jump solves what pushing solves, at the same cost.
        let rules = if options.rules == Rules::Pull { Rules::Push } else { options.rules };
        let mut incumbent = Incumbent::new(level, rules, options.metric);
        incumbent.ranking = options.ranking();
        (incumbent.observer, incumbent.listener) =
            (options.observer.clone(), options.listener.clone());
        if options.rules != Rules::Push
            && incumbent.level.goals().len() > incumbent.level.boxes().len()
        {
            incumbent.prove_unsolvable();
        }
        Self { options, incumbent, schedule: Schedule::default(), factory: None, chosen_for: None }
    }

    /// Works until the end or a pause.
    pub fn advance(&mut self, pause: &Pause) {
        let Self { options, incumbent, .. } = self;
        if self.chosen_for.is_none() && !incumbent.is_settled() && !pause.stop.is_due() {
            self.chosen_for = Some(options.threads);
            let mut meter = Meter::new(u64::MAX, u64::MAX, pause.stop.clone());
            let analyse = || {
                factory::analyse(
                    &incumbent.level,
                    (incumbent.rules, options.prepare),
                    &options.memory,
                    &mut meter,
                )
            };
            let factory = self.factory.take().map_or_else(analyse, Ok);
            self.factory = factory.as_ref().ok().cloned();
            self.schedule.fill(
                factory.map(|factory| shares::choose(&factory, options, incumbent)),
                meter.ticks,
            );
        } else if let (Some(factory), Some(threads)) = (&self.factory, self.chosen_for)
            && options.threads > threads
        {
            self.chosen_for = Some(options.threads);
            self.schedule.refill(|| shares::choose(factory, options, incumbent));
        }
        self.schedule.run(options, incumbent, pause);
    }
}
