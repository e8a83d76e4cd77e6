//! A* over excess, which leaves what it has proven in the table.
//!
//! If nothing is open below `f`, a closed position that was reached at `g` has an excess of at
//! least `f - g`, and its successors' bounds bear that out. So a search may stop at any time.
//!
//! Searches come in three tiers, and each takes its estimates from short searches of the next. A
//! search of the relaxed game also takes them from its [`PatternGuide`].

use super::guide::{PartSearch, PatternGuide};
use super::outbox::Outbox;
use super::table::{Argument, DEAD, Table, less};
use super::visits::{NO_PARENT, Visit, VisitId, VisitStage, Visits};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::budget_for_retry;
use crate::engine::expand::Edges;
use crate::engine::parameters;
use crate::engine::store::{BucketQueue, KeyId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    /// The real game. A position's estimate is the bound of its core.
    Exact,
    /// The relaxed game, in which a position gives way to its core. Its estimate is the sum of the
    /// bounds of its clusters, or what the search's guide gives if that is more.
    Relaxed,
    /// The relaxed game with no estimates.
    Cluster,
}

pub(crate) struct ExcessSearch {
    tier: Tier,
    next_tier: Option<Box<ExcessSearch>>,
    /// The ticks that the next tier may still spend.
    credit: i64,
    /// What `f` counts beyond pushes, in a search from the start.
    surplus: u32,
    pub(super) expanded: u64,
    /// The `f` that is wanted. Nothing at or above it is opened.
    pub(super) limit: u32,
    /// The least `f` of what has been dropped: for the limit, or as the end of a solution.
    dropped: u32,
    /// Where the best solution of the relaxed game that this search has found ends, or joins a known one.
    pub(super) solution: Option<Visit>,
    pub(super) visits: Visits,
    open: BucketQueue,
    pub(super) steps: Edges,
    /// It numbers no box and has no pattern until the search's owner gives it those.
    pub(super) guide: PatternGuide<Self>,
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
            solution: None,
            visits: Visits::new(memory),
            open: BucketQueue::new(memory),
            steps: Edges::new(memory),
            guide: PatternGuide::new(memory),
            outbox: None,
        }
    }

    pub(super) fn relaxed(memory: &MemoryLimit) -> Self {
        Self::new(Tier::Relaxed, memory)
    }

    /// A search of the real game from the start, for this bound on pushes.
    pub fn exact(table: &mut Table, wanted: u32, memory: &MemoryLimit) -> Result<Self, Halt> {
        let mut search = Self::new(Tier::Exact, memory);
        search.begin_level(table, wanted).map(|()| search)
    }

    /// Begins a search from the start, whose numbered boxes the guide has, for this bound on pushes.
    pub(super) fn begin_level(&mut self, table: &mut Table, wanted: u32) -> Result<(), Halt> {
        self.surplus = table.game.surplus();
        self.want_at_most(wanted);
        table.game.openings(&mut self.steps)?;
        self.take_steps(table, NO_PARENT, 0)
    }

    /// Begins a search for this much excess, from positions whose numbered boxes the guide has.
    pub(super) fn begin(
        &mut self,
        table: &mut Table,
        from: &[KeyId],
        wanted: u32,
    ) -> Result<(), Halt> {
        (self.limit, self.dropped) = (wanted, DEAD);
        from.iter().try_for_each(|&id| self.reach(table, id, NO_PARENT, 0))
    }

    /// Records what is proven, and forgets the rest. Returns the excess that each first position has.
    pub(super) fn end(&mut self, table: &mut Table, meter: &mut Meter) -> u32 {
        let excess = self.lowest();
        self.record(table, meter);
        self.visits.clear();
        self.open.clear();
        self.guide.clear();
        excess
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

    /// Whether nothing is open below the limit.
    pub(super) fn is_over(&self) -> bool {
        self.lowest() >= self.limit
    }

    /// The positions that this search and those of its guide have expanded.
    pub(super) fn nodes(&self) -> u64 {
        self.expanded + self.guide.nodes()
    }

    pub fn bytes(&self) -> usize {
        let own = self.visits.bytes() + self.open.bytes() + self.guide.bytes();
        own + self.next_tier.as_ref().map_or(0, |search| search.bytes())
    }

    /// Takes the next open position, unless the search is over. After an error it is of no use.
    pub fn step(&mut self, table: &mut Table, meter: &mut Meter) -> Result<bool, Halt> {
        let nodes = self.nodes();
        let has_taken = self.take_next(table, meter);
        meter.nodes += self.nodes() - nodes;
        has_taken
    }

    /// As [`ExcessSearch::step`], for a search within another, which counts the nodes or leaves them out.
    pub(super) fn take_next(&mut self, table: &mut Table, meter: &mut Meter) -> Result<bool, Halt> {
        let f = self.lowest();
        let Some(number) = (f < self.limit).then(|| self.open.pop()).flatten() else {
            return Ok(false);
        };
        self.take(table, number, f, meter)?;
        meter.poll().map(|()| true)
    }

    fn take(
        &mut self,
        table: &mut Table,
        number: VisitId,
        f: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Visit { position: id, g, stage, .. } = self.visits[number];
        let is_due = |table: &mut Table| g.saturating_add(table.entry(id).bound) <= f;
        meter.spend(50);
        if stage == VisitStage::Closed {
            return Ok(());
        }
        // The guide is asked only whether the position can wait, and asked again at each turn.
        if is_due(table) {
            self.guide.enter(table, &self.visits, number, meter);
            self.guide.estimate(table, id, f - g + 1, meter)?;
        }
        if stage == VisitStage::New && is_due(table) {
            self.estimate(table, id, less(self.limit, g), meter)?;
            self.visits[number].stage = VisitStage::Estimated;
        }
        if !is_due(table) {
            return self.enqueue(table, number);
        }
        let core = match self.tier {
            Tier::Exact => Some(id),
            _ => table.core(id, meter)?.filter(|_| !table.entry(id).is_final),
        };
        let Some(core) = core else {
            self.end_relaxed(table, number, f);
            return Ok(());
        };
        (self.visits[number].cells, self.visits[number].stage) =
            (self.guide.keep()?, VisitStage::Closed);
        if core == id {
            self.expand(table, number, meter)
        } else {
            self.reach(table, core, number, g)
        }
    }

    fn expand(
        &mut self,
        table: &mut Table,
        number: VisitId,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Visit { position: id, g, .. } = self.visits[number];
        if self.tier == Tier::Exact
            && let Some(excess) = table.game.final_excess(table.keys.key(id))
        {
            self.end_at(g + excess);
        }
        self.expanded += 1;
        let ticks = meter.ticks;
        table.game.successors(table.keys.key(id), &mut self.steps, meter)?;
        meter.spend(80 * self.steps.steps.len() as u64);
        self.credit += ((meter.ticks - ticks) * parameters::relaxed_estimate_share()) as i64;
        self.guide.credit += ((meter.ticks - ticks) * parameters::guide_share()) as i64;
        self.take_steps(table, number, g)
    }

    fn take_steps(&mut self, table: &mut Table, parent: VisitId, g: u32) -> Result<(), Halt> {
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

    /// A position without a parent has its numbered boxes where the guide has them now.
    pub(super) fn reach(
        &mut self,
        table: &mut Table,
        id: KeyId,
        parent: VisitId,
        g: u32,
    ) -> Result<(), Halt> {
        let number = self.visits.of(id)?;
        let visit = &mut self.visits[number];
        if visit.g <= g {
            return Ok(());
        }
        if visit.g == DEAD {
            visit.value = table.game.value(table.keys.key(id));
        }
        if visit.stage == VisitStage::Closed {
            visit.stage = VisitStage::Estimated;
        }
        (visit.g, visit.parent) = (g, parent);
        match &mut self.outbox {
            _ if parent == NO_PARENT => visit.cells = self.guide.keep()?,
            Some(outbox) if outbox.is_foreign(table.keys.key(id)) => {
                outbox.foreign.push(number);
                return Ok(());
            }
            _ => {}
        }
        self.enqueue(table, number)
    }

    /// Makes a visit's position the guide's present one, and returns the visit.
    pub(super) fn enter(&mut self, table: &Table, number: VisitId, meter: &mut Meter) -> Visit {
        self.guide.enter(table, &self.visits, number, meter);
        self.visits[number]
    }

    fn enqueue(&mut self, table: &mut Table, number: VisitId) -> Result<(), Halt> {
        let Visit { position, g, value, .. } = self.visits[number];
        let f = g.saturating_add(table.entry(position).bound);
        if f >= self.limit {
            self.dropped = self.dropped.min(f);
            return Ok(());
        }
        self.open.push(u64::from(f) << 32 | u64::from(value), number)
    }

    /// Notes a solution, above which nothing can be proven.
    fn end_at(&mut self, f: u32) {
        (self.limit, self.dropped) = (self.limit.min(f), self.dropped.min(f));
    }

    /// Notes a best solution of the relaxed game, so that no position on it is searched again.
    fn end_relaxed(&mut self, table: &mut Table, mut number: VisitId, f: u32) {
        self.end_at(f);
        self.solution = Some(self.visits[number]);
        // A shard may be ahead of the others, so its solution need not be a best one.
        while number != NO_PARENT && self.outbox.is_none() {
            table.entry(self.visits[number].position).is_final = true;
            number = self.visits[number].parent;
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
        self.begin(table, &[id], limit)?;
        let end = self.expanded + nodes;
        while self.expanded < end && self.take_next(table, meter)? {}
        self.end(table, meter);
        Ok(())
    }

    /// Puts the bounds of the closed positions in the table. They rest on each other, so this is
    /// never stopped halfway.
    pub fn record(&self, table: &mut Table, meter: &mut Meter) {
        let f = self.lowest();
        for &Visit { position: id, g, stage, .. } in self.visits.all() {
            if stage == VisitStage::Closed {
                let is_expanded = self.tier == Tier::Exact || table.is_core(id);
                table.raise(
                    id,
                    less(f, g),
                    if is_expanded { Argument::Pushes } else { Argument::Core },
                );
            }
        }
        meter.spend(10 * self.visits.all().len() as u64);
    }
}

impl PartSearch for ExcessSearch {
    fn for_parts(memory: &MemoryLimit) -> Self {
        Self::relaxed(memory)
    }

    fn guide(&mut self) -> &mut PatternGuide<Self> {
        &mut self.guide
    }

    fn raise(
        &mut self,
        table: &mut Table,
        part: KeyId,
        wanted: u32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.begin(table, &[part], wanted)?;
        // Searches within searches could outlast a slice many times over.
        let last_node = self.expanded + parameters::part_nodes();
        while self.expanded < last_node && meter.is_running() && self.take_next(table, meter)? {}
        self.end(table, meter);
        Ok(())
    }

    fn bytes(&self) -> usize {
        Self::bytes(self)
    }

    fn nodes(&self) -> u64 {
        Self::nodes(self)
    }
}
