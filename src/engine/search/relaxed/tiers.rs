//! A* over excess, which leaves what it has proven in the table.
//!
//! If nothing is open below `f`, a closed position that was reached at `g` has an excess of at
//! least `f - g`, and its successors' bounds bear that out. So a search may stop at any time.
//!
//! Searches come in three tiers, and each takes its estimates from short searches of the next.

use super::outbox::Outbox;
use super::table::{Argument, DEAD, Table, less};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::budget_for_retry;
use crate::engine::expand::Edges;
use crate::engine::parameters;
use crate::engine::store::{Arena, BucketQueue, KeyId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tier {
    /// The real game. A position's estimate is the bound of its core.
    Exact,
    /// The relaxed game, in which a position gives way to its core. Its estimate is the sum of the
    /// bounds of its clusters.
    Relaxed,
    /// The relaxed game with no estimates.
    Cluster,
}

const NO_PARENT: KeyId = KeyId::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Estimated,
    Closed,
}

#[derive(Clone, Copy)]
struct Visit {
    g: u32,
    parent: KeyId,
    stage: Stage,
}

const UNVISITED: Visit = Visit { g: DEAD, parent: NO_PARENT, stage: Stage::New };

pub(crate) struct ExcessSearch {
    tier: Tier,
    next_tier: Option<Box<ExcessSearch>>,
    /// The ticks that the next tier may still spend.
    credit: i64,
    /// What `f` counts beyond pushes, in a search from the start.
    surplus: u32,
    expanded: u64,
    /// The `f` that is wanted. Nothing at or above it is opened.
    pub(super) limit: u32,
    /// The least `f` of what has been dropped: for the limit, or as the end of a solution.
    dropped: u32,
    /// By the table's numbers.
    visits: Arena<Visit>,
    visited: Arena<KeyId>,
    open: BucketQueue,
    steps: Edges,
    /// Only a shard of a search from the start has one.
    pub(super) outbox: Option<Outbox>,
}

impl ExcessSearch {
    fn new(tier: Tier, memory: &MemoryLimit) -> Self {
        let next_tier = match tier {
            Tier::Exact => Some(Tier::Relaxed),
            Tier::Relaxed => Some(Tier::Cluster),
            Tier::Cluster => None,
        };
        Self {
            tier,
            next_tier: next_tier.map(|tier| Box::new(Self::new(tier, memory))),
            credit: 0,
            surplus: 0,
            expanded: 0,
            limit: DEAD,
            dropped: DEAD,
            visits: Arena::new(memory),
            visited: Arena::new(memory),
            open: BucketQueue::new(memory),
            steps: Edges::new(memory),
            outbox: None,
        }
    }

    /// Begins a search from the start for this bound on pushes.
    pub fn of_level(
        tier: Tier,
        table: &mut Table,
        wanted: u32,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        let mut search = Self { surplus: table.game.surplus(), ..Self::new(tier, memory) };
        search.want_at_most(wanted);
        table.game.openings(&mut search.steps)?;
        search.take_steps(table, NO_PARENT, 0).map(|()| search)
    }

    pub fn want_at_most(&mut self, pushes: u32) {
        self.limit = self.limit.min(pushes.saturating_add(self.surplus));
    }

    /// The pushes that every solution needs. It may fall again while a layer is being searched.
    pub fn bound(&self) -> u32 {
        self.bound_at(self.lowest())
    }

    pub(super) fn bound_at(&self, f: u32) -> u32 {
        less(f, self.surplus)
    }

    pub(super) fn lowest(&self) -> u32 {
        self.open.lowest().map_or(DEAD, |priority| (priority >> 32) as u32).min(self.dropped)
    }

    pub fn bytes(&self) -> usize {
        let own = self.visits.bytes() + self.visited.bytes() + self.open.bytes();
        own + self.next_tier.as_ref().map_or(0, |search| search.bytes())
    }

    /// Takes the next open position, unless the search is over. After an error it is of no use.
    pub fn step(&mut self, table: &mut Table, meter: &mut Meter) -> Result<bool, Halt> {
        let expanded = self.expanded;
        let has_taken = self.take_next(table, meter);
        meter.nodes += self.expanded - expanded;
        has_taken
    }

    fn take_next(&mut self, table: &mut Table, meter: &mut Meter) -> Result<bool, Halt> {
        let f = self.lowest();
        let Some(id) = (f < self.limit).then(|| self.open.pop()).flatten() else {
            return Ok(false);
        };
        self.take(table, id, f, meter)?;
        meter.poll().map(|()| true)
    }

    fn take(
        &mut self,
        table: &mut Table,
        id: KeyId,
        f: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Visit { g, stage, .. } = self.visits[id as usize];
        meter.spend(50);
        match stage {
            Stage::Closed => return Ok(()),
            Stage::New => self.estimate(table, id, less(self.limit, g), meter)?,
            Stage::Estimated => {}
        }
        self.visits[id as usize].stage = Stage::Estimated;
        if g.saturating_add(table.entry(id).bound) > f {
            return self.enqueue(table, id, g);
        }
        if self.tier != Tier::Exact {
            match table.core(id, meter)?.filter(|_| !table.entry(id).is_final) {
                None => {
                    self.end_relaxed(table, id, f);
                    return Ok(());
                }
                Some(core) if core != id => {
                    self.visits[id as usize].stage = Stage::Closed;
                    return self.reach(table, core, id, g);
                }
                Some(_) => {}
            }
        }
        self.expand(table, id, g, meter)
    }

    fn expand(
        &mut self,
        table: &mut Table,
        id: KeyId,
        g: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if self.tier == Tier::Exact
            && let Some(excess) = table.game.final_excess(table.keys.key(id))
        {
            self.end_at(g + excess);
        }
        self.expanded += 1;
        self.visits[id as usize].stage = Stage::Closed;
        let ticks = meter.ticks;
        table.game.successors(table.keys.key(id), &mut self.steps, meter)?;
        meter.spend(80 * self.steps.steps.len() as u64);
        self.credit += ((meter.ticks - ticks) * parameters::relaxed_estimate_share()) as i64;
        self.take_steps(table, id, g)
    }

    fn take_steps(&mut self, table: &mut Table, parent: KeyId, g: u32) -> Result<(), Halt> {
        let words = table.game.codec().words();
        for at in 0..self.steps.steps.len() {
            let step = self.steps.steps[at];
            if step.is_fatal {
                continue;
            }
            if let Some(push) = step.push {
                table.pushes_made[push.from] |= 1 << push.direction as u8;
            }
            let g = g + step.excess;
            if g >= self.limit {
                self.dropped = self.dropped.min(g);
            } else {
                let id = table.insert(&self.steps.keys[at * words..][..words])?;
                self.reach(table, id, parent, g)?;
            }
        }
        Ok(())
    }

    fn reach(&mut self, table: &mut Table, id: KeyId, parent: KeyId, g: u32) -> Result<(), Halt> {
        while self.visits.len() <= id as usize {
            self.visits.push(UNVISITED)?;
        }
        let old = self.visits[id as usize];
        if old.g <= g {
            return Ok(());
        }
        if old.g == DEAD {
            self.visited.push(id)?;
        }
        let stage = if old.stage == Stage::New { Stage::New } else { Stage::Estimated };
        self.visits[id as usize] = Visit { g, parent, stage };
        match self
            .outbox
            .as_mut()
            .filter(|it| parent != NO_PARENT && it.is_foreign(table.keys.key(id)))
        {
            Some(outbox) => outbox.foreign.push((id, g)),
            None => self.enqueue(table, id, g)?,
        }
        Ok(())
    }

    /// Opens a position that another shard has reached.
    pub(super) fn receive(&mut self, table: &mut Table, id: KeyId, g: u32) -> Result<(), Halt> {
        self.reach(table, id, NO_PARENT, g)
    }

    fn enqueue(&mut self, table: &mut Table, id: KeyId, g: u32) -> Result<(), Halt> {
        let f = g.saturating_add(table.entry(id).bound);
        if f >= self.limit {
            self.dropped = self.dropped.min(f);
            return Ok(());
        }
        let value = table.game.value(table.keys.key(id));
        self.open.push(u64::from(f) << 32 | u64::from(value), id)
    }

    /// Notes a solution, above which nothing can be proven.
    fn end_at(&mut self, f: u32) {
        (self.limit, self.dropped) = (self.limit.min(f), self.dropped.min(f));
    }

    /// Notes a best solution of the relaxed game, so that no position on it is searched again.
    fn end_relaxed(&mut self, table: &mut Table, mut id: KeyId, f: u32) {
        self.end_at(f);
        // A shard may be ahead of the others, so its solution need not be a best one.
        while id != NO_PARENT && self.outbox.is_none() {
            table.entry(id).is_final = true;
            id = self.visits[id as usize].parent;
        }
    }

    /// Raises the bound of a position by searches of the next tier, if possible to `wanted`.
    fn estimate(
        &mut self,
        table: &mut Table,
        id: KeyId,
        wanted: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let ticks = meter.ticks;
        let (parts, reason, wanted) = match self.tier {
            Tier::Exact if self.credit >= 0 => {
                (Vec::from_iter(table.core(id, meter)?), Argument::Core, wanted)
            }
            Tier::Relaxed if table.core(id, meter)? == Some(id) && !table.entry(id).is_final => {
                (table.clusters(id, meter)?, Argument::Clusters, DEAD)
            }
            _ => return Ok(()),
        };
        // The relaxed game needs the core anyway.
        let ticks = if self.tier == Tier::Exact { ticks } else { meter.ticks };
        let mut sum = 0_u32;
        for part in parts {
            if let Some(search) = self.next_tier.as_mut().filter(|_| self.credit >= 0) {
                search.improve(table, part, wanted, meter)?;
            }
            sum = sum.saturating_add(table.entry(part).bound);
        }
        self.credit -= (meter.ticks - ticks) as i64;
        table.raise(id, sum, reason);
        Ok(())
    }

    /// A short search from one position, and a longer one each time that the demand doubles.
    fn improve(
        &mut self,
        table: &mut Table,
        id: KeyId,
        limit: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let first = match self.tier {
            Tier::Cluster => parameters::first_cluster_nodes(),
            _ => parameters::first_penalty_nodes(),
        };
        let entry = table.entry(id);
        if entry.is_final || entry.bound >= limit {
            return Ok(());
        }
        let is_first = entry.hits == 0;
        let retry = budget_for_retry(&mut entry.hits, first, parameters::last_penalty_nodes());
        let Some(nodes) = retry.or(is_first.then_some(first)) else { return Ok(()) };
        (self.limit, self.dropped) = (limit, DEAD);
        self.reach(table, id, NO_PARENT, 0)?;
        let end = self.expanded + nodes;
        while self.expanded < end && self.take_next(table, meter)? {}
        self.record(table, meter);
        self.visited.iter().for_each(|&id| self.visits[id as usize] = UNVISITED);
        self.visited.truncate(0);
        self.open.clear();
        Ok(())
    }

    /// Puts the bounds of the closed positions in the table. They rest on each other, so this is
    /// never stopped halfway.
    pub fn record(&self, table: &mut Table, meter: &mut Meter) {
        let f = self.lowest();
        for &id in self.visited.iter() {
            let Visit { g, stage, .. } = self.visits[id as usize];
            if stage == Stage::Closed {
                let is_expanded = self.tier == Tier::Exact || table.is_core(id);
                table.raise(
                    id,
                    less(f, g),
                    if is_expanded { Argument::Pushes } else { Argument::Core },
                );
            }
        }
        meter.spend(10 * self.visited.len() as u64);
    }
}
