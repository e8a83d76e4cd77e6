//! One level's searches, from its analysis to the end of its schedule.

use std::sync::Arc;

use super::factory::{self, Factory};
use super::members;
use super::options::Options;
use super::schedule::{Pause, Schedule};
use crate::budget::Meter;
use crate::level::{Level, Rules};
use crate::search::Incumbent;

pub(super) struct Run {
    pub options: Options,
    pub incumbent: Incumbent,
    pub schedule: Schedule,
    /// The level's problem, if it comes with an analysis that other runs share.
    pub factory: Option<Arc<dyn Factory>>,
    is_prepared: bool,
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
        Self {
            options,
            incumbent,
            schedule: Schedule::default(),
            factory: None,
            is_prepared: false,
        }
    }

    /// Works until the end or a pause.
    pub fn advance(&mut self, pause: &Pause) {
        let Self { options, incumbent, .. } = self;
        if !self.is_prepared && !incumbent.is_settled() && !pause.stop.is_due() {
            self.is_prepared = true;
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
            self.schedule.fill(
                factory.map(|factory| members::choose(&factory, options, incumbent)),
                meter.ticks,
            );
        }
        self.schedule.run(options, incumbent, pause);
    }
}
