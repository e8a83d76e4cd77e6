//! Starting points for a search on moves, from a search on pushes.
//!
//! A solution with few pushes has a good overall plan, and optimizing it for moves mostly gives fewer
//! than optimizing any other. Pushes are also far cheaper to optimize.

use rustc_hash::FxHashSet;

use super::builder::{Attempt, Builder};
use super::neighbourhoods::NeighbourhoodSearch;
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;
use crate::engine::search::{Incumbent, Statistics, Task};
use crate::game::level::{Cost, Metric, Moves};

/// Only so many of the search's best solutions are worth optimizing for moves.
const HANDED_ELITES: usize = 3;

pub(super) struct FewerPushes {
    search: NeighbourhoodSearch,
    /// A lower bound on pushes, which tells the search how much there is to gain.
    bound: u32,
    /// The incumbent that the search reports to.
    own: Option<Incumbent>,
    /// The moves and pushes of the solutions that have been handed over.
    handed_over: FxHashSet<(u32, u32)>,
    /// The search's ticks in all, and when this attempt began.
    ticks: u64,
    began: u64,
}

impl FewerPushes {
    pub fn new(search: NeighbourhoodSearch, bound: u32) -> Self {
        Self { search, bound, own: None, handed_over: FxHashSet::default(), ticks: 0, began: 0 }
    }
}

impl Builder for FewerPushes {
    fn advance(
        &mut self,
        parent: &Moves,
        cost: Cost,
        meter: &mut Meter,
        incumbent: &Incumbent,
    ) -> Result<Attempt, Halt> {
        let own = self.own.get_or_insert_with(|| {
            let own = Incumbent::new(incumbent.level.clone(), incumbent.rules, Metric::Pushes);
            // Other solutions with the fewest pushes are welcome too, so it must never be settled.
            own.prove(Metric::Pushes, (self.bound.saturating_sub(1), 0));
            own
        });
        if self.ticks == self.began {
            own.keep(parent.clone(), cost);
        }
        self.search.step(meter, own)?;
        self.ticks += meter.ticks;
        let least = u64::from(cost.pushes) * parameters::push_search_ticks_per_push();
        if self.ticks - self.began < least + self.began / 4 {
            return Ok(Attempt::Running);
        }
        self.began = self.ticks;
        let elites = self.search.elites().map(|elite| (elite.moves.clone(), elite.cost));
        let mut solutions = own.best().into_iter().chain(elites.take(HANDED_ELITES));
        let new = solutions.find(|(_, cost)| self.handed_over.insert((cost.moves, cost.pushes)));
        Ok(new.map_or(Attempt::Failed, |(moves, _)| Attempt::Novel(moves)))
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }
}
