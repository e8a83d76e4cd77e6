//! The relaxed proof: a bound on pushes from the tangles at both ends of a level, added up.
//!
//! A search of the [relaxed game](crate::engine::expand::RelaxedGame) from one end sees how the boxes get
//! away from it, and nothing of how they arrive at the other. A search from the other end sees just
//! that. Their bounds add up if no excess is counted twice, which is *cost partitioning*:
//!
//! 1. A solution's pushes are at least the bound of the prices plus the excess of each push.
//! 2. The first search notes every push that it makes, of some cell in some direction, on any of its
//!    tiers. Its proof reads the excess of no other push, so its bound holds for the prices and the
//!    noted pushes alone.
//! 3. The second search plays the other way. Undoing a push costs that push's excess if it is not
//!    noted, and nothing if it is. Every solution, played backwards, costs at least its bound.
//!
//! Each push of a solution is thus charged to one search at most. The relaxed game is sound for any
//! costs that depend only on the push and are not negative, as a PI-corral only reorders pushes.
//!
//! Each of the two searches takes turns with a search for [patterns], which then [guide] it. The
//! patterns are played in the same game and table, so their pushes are noted too.
//!
//! A first search that comes to an end has a solution of its relaxed game. Most such solutions can be
//! [made real](RelaxedGame::realise) with no more pushes, which ends the proof.

mod guide;
mod guided;
mod outbox;
mod packing;
mod patterns;
mod roster;
mod shards;
mod table;
#[cfg(test)]
mod tests;
mod tiers;
mod trail;
mod visits;

pub(crate) use guided::{GuidedSearch, PatternSettings};
pub(crate) use shards::Shard;
pub(crate) use table::{Argument, DEAD, Table, less};
pub(crate) use tiers::ExcessSearch;

use std::ops::ControlFlow;
use std::sync::Arc;

use self::trail::Trail;
use super::incumbent::Incumbent;
use super::task::{Flow, Standing, Statistics, Task};
use crate::engine::board::{CellMap, Push};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::{Realisation, RelaxedGame};
use crate::engine::parameters;
use crate::game::level::Metric;

/// The search from one end.
struct Side {
    table: Table,
    search: GuidedSearch,
    /// The highest bound that it has had.
    bound: u32,
    is_over: bool,
    /// A solution of its relaxed game, whole.
    solution: Option<Trail>,
    shard: Option<Arc<Shard>>,
}

impl Side {
    fn new(
        game: Box<dyn RelaxedGame>,
        shard: Option<Arc<Shard>>,
        settings: PatternSettings,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let mut table = Table::new(game, memory)?;
        let seed = settings.seed << 8 | shard.as_ref().map_or(0, |shard| shard.index as u64);
        let settings = PatternSettings { seed, ..settings };
        let mut search = GuidedSearch::new(&mut table, DEAD, settings, memory, meter)?;
        search.whole.outbox = shard.as_ref().map(|shard| shard.outbox());
        Ok(Self {
            bound: search.whole.bound(),
            table,
            search,
            is_over: false,
            solution: None,
            shard,
        })
    }

    /// Takes one position, or as a shard a few, in a search for no more than this bound.
    fn step(&mut self, wanted: u32, meter: &mut Meter) -> Result<(), Halt> {
        let Self { table, search, solution, .. } = self;
        search.whole.want_at_most(wanted);
        let lowest;
        (lowest, self.is_over) = match &self.shard {
            None => {
                let has_taken = search.step(table, meter)?;
                if let Some(mut trail) = Trail::take(search, table, meter)? {
                    *solution = trail.extend(search, table)?.then_some(trail);
                }
                (search.whole.lowest(), !has_taken)
            }
            Some(shard) => {
                search.work_as_shard(self.bound, table, meter)?;
                if let Some(trail) = shard.relay(search, table, meter)? {
                    *solution = Some(trail);
                }
                shard.exchange(search, table, meter)?
            }
        };
        let bound = search.whole.bound_at(lowest).max(search.patterns.bound(table));
        self.bound = self.bound.max(bound);
        Ok(())
    }
}

/// Charges all the excess of some pushes: a bit for each direction, by the box's cell.
fn in_full(pushes: &CellMap<u8>) -> impl Fn(Push) -> u32 {
    |push| if pushes[push.from] >> push.direction as u8 & 1 == 1 { u32::MAX } else { 0 }
}

pub(crate) struct RelaxedProof {
    first: Side,
    /// The pushes that the first search had made when its bound last rose, until a second search
    /// begins from them.
    charged: Option<CellMap<u8>>,
    /// The search from the other end, and the first's bound that it adds to.
    second: Option<(Side, u32)>,
    /// The search for a real solution along the first's.
    realisation: Option<Box<dyn Realisation>>,
    /// The first's work so far, and when the second began. The second's work, over all its runs.
    first_ticks: u64,
    ticks_at_restart: u64,
    second_ticks: u64,
    /// The bound that the last slice proved.
    last_bound: u32,
    settings: PatternSettings,
    memory: MemoryLimit,
}

impl RelaxedProof {
    /// The whole proof, or a shard of it. Only the first shard has a second search.
    pub fn new(
        game: Box<dyn RelaxedGame>,
        shard: Option<Arc<Shard>>,
        settings: PatternSettings,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        Ok(Self {
            first: Side::new(game, shard, settings, memory, meter)?,
            charged: None,
            second: None,
            realisation: None,
            first_ticks: 0,
            ticks_at_restart: 0,
            second_ticks: 0,
            last_bound: 0,
            settings,
            memory: memory.clone(),
        })
    }

    /// `base` and the second search's bound may be added only if that search charges nothing for any
    /// push on which `base` rests. It does not: `charged` is noted in the same step in which the
    /// first's bound rises, so whenever it is taken, it covers the first's present bound. A later rise
    /// rests on more pushes, and so leaves `base` alone. Only the first shard notes `charged`, and its
    /// bound rises only in an exchange, which brings it the other shards' pushes along with their
    /// patterns and mail.
    fn bound(&self) -> u32 {
        let sum = |(second, base): &(Side, u32)| base.saturating_add(second.bound);
        self.second.as_ref().map_or(0, sum).max(self.first.bound)
    }

    /// Does a little work on making the first search's solution real. `false` if there is none to do.
    fn realise(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<bool, Halt> {
        if let Some(trail) = self.first.solution.take() {
            self.realisation = self.first.table.game.realise(&trail.into_keys(), meter);
        }
        let Some(realisation) = &mut self.realisation else { return Ok(false) };
        if let ControlFlow::Break(moves) = realisation.step(meter)? {
            self.realisation = None;
            if moves.is_some() {
                incumbent.offer(moves);
            }
        }
        Ok(true)
    }

    /// Does a little work on one side or the other. `false` if none is left.
    fn advance(&mut self, wanted: u32, meter: &mut Meter) -> Result<bool, Halt> {
        let ticks = meter.ticks;
        let is_seconds_turn = self.first.is_over
            || self.second_ticks * parameters::first_relaxed_parts() < self.first_ticks;
        if is_seconds_turn && self.advance_second(wanted, meter)? {
            self.second_ticks += meter.ticks - ticks;
            return Ok(true);
        }
        if self.first.is_over {
            return Ok(false);
        }
        let before = self.first.bound;
        self.first.step(wanted, meter)?;
        self.first_ticks += meter.ticks - ticks;
        if self.first.bound > before && self.first.shard.as_ref().is_none_or(|it| it.index == 0) {
            self.charged = Some(self.first.table.pushes_made.clone());
        }
        Ok(true)
    }

    /// A rise of the first's bound restarts the second, but not before the first's work has doubled.
    fn advance_second(&mut self, wanted: u32, meter: &mut Meter) -> Result<bool, Halt> {
        let is_due = self.first.is_over || self.first_ticks >= 2 * self.ticks_at_restart;
        let running = self.second.as_mut().filter(|(second, _)| !second.is_over);
        if let Some(charged) = self.charged.take_if(|_| is_due || running.is_none()) {
            (self.second, self.ticks_at_restart) = (None, self.first_ticks);
            if let Some(game) = self.first.table.game.remainder(&in_full(&charged), meter) {
                let second = Side::new(game, None, self.settings, &self.memory, meter)?;
                self.second = Some((second, self.first.bound));
            }
            return meter.poll().map(|()| true);
        }
        let Some((second, base)) = running else { return Ok(false) };
        second.step(less(wanted, *base), meter).map(|()| true)
    }
}

impl Task for RelaxedProof {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        let wanted = incumbent.best_cost().map_or(DEAD, |cost| cost.pushes);
        let (mut bound, mut has_work) = (self.bound(), Ok(true));
        while has_work == Ok(true) && bound < wanted && meter.is_running() {
            has_work = match self.realise(meter, incumbent) {
                Ok(false) => self.advance(wanted, meter),
                other => other,
            };
            bound = bound.max(self.bound());
        }
        match bound {
            DEAD => incumbent.prove_unsolvable(),
            _ => incumbent.prove(Metric::Pushes, (bound, 0)),
        }
        self.last_bound = bound;
        Ok(if has_work? && bound < wanted { Flow::Running } else { Flow::Done })
    }

    fn standing(&self, incumbent: &Incumbent) -> Standing {
        Standing::Relaxed {
            ticks: self.first_ticks + self.second_ticks,
            is_overtaken: self.last_bound < incumbent.bound().0,
            is_first_over: self.first.is_over,
        }
    }

    fn statistics(&self) -> Statistics {
        let sides = std::iter::once(&self.first).chain(self.second.as_ref().map(|it| &it.0));
        sides.fold(Statistics::default(), |sum, Side { table, search, .. }| Statistics {
            stored: sum.stored + table.keys.len() as u64,
            bytes: sum.bytes + (table.bytes() + search.bytes()) as u64,
            ..sum
        })
    }
}
