//! Large neighbourhood search (Shaw, 1998): builds much of a solution anew, and then optimizes it.
//!
//! Vicinity search cannot leave a solution's overall plan, and a newly built solution is too wasteful
//! to compete with an optimized one. So each new solution gets an improver of its own, for as long as
//! that gains, before it is judged. Then it is spliced with the best, to which it may give a part.

use super::builder::{Attempt, Builder};
use super::elites::{Elite, Elites};
use super::improver::Improver;
use super::patience::Patience;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::search::{Flow, Gains, Incumbent, Rank, Standing, Statistics, Task};
use crate::game::level::{Cost, Moves};

/// Longer solutions are left to the optimizer. The elites are not charged, and take a few megabytes at most.
const MOST_MOVES: u32 = 200_000;

enum Stage {
    Choosing,
    Building,
    Polishing(Box<Polish>),
    Splicing(Box<Polish>),
}

struct Polish {
    improver: Improver,
    is_novel: bool,
    patience: Patience,
}

pub(super) struct NeighbourhoodSearch {
    /// The builder that rebuilds a parent and the one that starts afresh, each with the ticks that
    /// its attempts and their polishing have taken.
    builders: [(Box<dyn Builder>, u64); 2],
    starts_afresh: bool,
    elites: Elites,
    stage: Stage,
    seed: u64,
    gains: Gains,
    memory: MemoryLimit,
}

/// The counts to lower. The tie-break matters only once the first count is proven.
fn aim(incumbent: &Incumbent) -> impl Fn(Cost) -> Rank + use<> {
    let metric = incumbent.metric;
    let is_proven = incumbent.best_cost().is_some_and(|it| metric.aim(it).0 <= incumbent.bound().0);
    move |cost| if is_proven { metric.aim(cost) } else { (metric.aim(cost).0, 0) }
}

impl NeighbourhoodSearch {
    pub fn new(builders: [Box<dyn Builder>; 2], seed: u64, memory: &MemoryLimit) -> Self {
        Self {
            builders: builders.map(|builder| (builder, 0)),
            starts_afresh: false,
            elites: Elites::default(),
            stage: Stage::Choosing,
            seed: seed << 32,
            gains: Gains::default(),
            memory: memory.clone(),
        }
    }

    pub(super) fn elites(&self) -> impl Iterator<Item = &Elite> {
        self.elites.iter()
    }

    /// Chooses the builder and the parent of the next attempt.
    fn choose(&mut self, (moves, cost): (Moves, Cost), incumbent: &Incumbent) {
        let [rebuilt, fresh] = self.builders.each_ref().map(|builder| builder.1);
        let pushes = u64::from(cost.pushes.max(1));
        let gap_percent = pushes.saturating_sub(incumbent.bound().0.into()) * 100 / pushes;
        self.starts_afresh = if incumbent.metric.moves_first() {
            fresh * 100 <= (rebuilt + fresh) * parameters::push_search_percent()
        } else {
            let percent = (2 * gap_percent).min(parameters::most_fresh_start_percent());
            (fresh + parameters::fresh_start_delay()) * 100 < (rebuilt + fresh) * percent
        };
        let aim = aim(incumbent);
        self.elites.choose(Elite::new(moves, cost, aim(cost)), aim);
    }

    fn build(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Stage, Halt> {
        let (parent, builder) =
            (self.elites.parent(), &mut self.builders[usize::from(self.starts_afresh)].0);
        let (moves, is_novel) =
            match builder.advance(&parent.moves, parent.cost, meter, incumbent)? {
                Attempt::Running => return Ok(Stage::Building),
                Attempt::Failed => {
                    self.elites.record_failure();
                    return Ok(Stage::Choosing);
                }
                Attempt::Variant(moves) => (moves, false),
                Attempt::Novel(moves) => (moves, true),
            };
        self.seed += 1;
        let mut improver = Improver::new(incumbent, &self.memory, self.seed, &Default::default());
        if moves.as_str().len() > MOST_MOVES as usize {
            return Ok(Stage::Choosing);
        }
        improver.adopt(&moves, incumbent, meter)?;
        let polish = Polish { improver, is_novel, patience: Patience::default() };
        Ok(Stage::Polishing(Box::new(polish)))
    }

    fn polish(
        &mut self,
        mut polish: Box<Polish>,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Stage, Halt> {
        let (aim, parent) = (aim(incumbent), self.elites.parent());
        let goes_on = polish.improver.advance(meter, incumbent)?;
        let Some((moves, cost)) = polish.improver.solution() else {
            return Ok(if goes_on { Stage::Polishing(polish) } else { Stage::Choosing });
        };
        let least = u64::from(parent.cost.pushes) * parameters::polish_ticks_per_push();
        if goes_on && polish.patience.lasts(meter.ticks, least, aim(cost), parent.rank) {
            return Ok(Stage::Polishing(polish));
        }
        let elite = Elite::new(moves.clone(), cost, aim(cost));
        match polish.is_novel {
            true => self.elites.offer_novel(elite),
            false => self.elites.offer_variant(elite),
        }
        polish.improver.absorb_best(meter, incumbent)?;
        Ok(Stage::Splicing(polish))
    }
}

impl Task for NeighbourhoodSearch {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        let (aim, before) = (aim(incumbent), incumbent.best_cost());
        self.stage = match std::mem::replace(&mut self.stage, Stage::Choosing) {
            Stage::Choosing => {
                let best = incumbent.best().filter(|(_, cost)| cost.moves <= MOST_MOVES);
                let Some(best) = best.filter(|_| !incumbent.is_settled()) else {
                    return Ok(Flow::Done);
                };
                self.choose(best, incumbent);
                Stage::Building
            }
            Stage::Building => self.build(meter, incumbent)?,
            Stage::Polishing(polish) => self.polish(polish, meter, incumbent)?,
            Stage::Splicing(mut polish) => match polish.improver.play_out(meter, incumbent) {
                true => Stage::Choosing,
                false => Stage::Splicing(polish),
            },
        };
        self.builders[usize::from(self.starts_afresh)].1 += meter.ticks;
        self.gains.record(meter.ticks, incumbent.best_cost().map(&aim) != before.map(&aim));
        Ok(Flow::Running)
    }

    fn standing(&self, _: &Incumbent) -> Standing {
        Standing::Improving(self.gains)
    }

    fn statistics(&self) -> Statistics {
        match &self.stage {
            Stage::Polishing(polish) | Stage::Splicing(polish) => polish.improver.statistics(),
            _ => self.builders[usize::from(self.starts_afresh)].0.statistics(),
        }
    }
}
