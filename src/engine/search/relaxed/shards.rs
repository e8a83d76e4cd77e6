//! One relaxed search on several threads, by hash-distributed A* (Kishimoto, Fukunaga and Botea).
//!
//! Each *shard* has a table of its own, and expands the positions that hash to it. It posts the others
//! to their owners, with the bounds that it knows for them. It reports its lowest open `f`
//! in the same step as it posts, and unread mail counts as open. So every solution passes a position
//! that some report covers, and the lowest report is a bound.
//!
//! No shard expands a position beyond that bound. Each shard also searches for patterns, with random choices of its own, and posts those to all.

use std::sync::Arc;

use parking_lot::Mutex;

use super::guided::GuidedSearch;
use super::outbox::Outbox;
use super::packing::Pattern;
use super::table::{Argument, DEAD, Table};
use super::trail::Trail;
use super::visits::{NO_PARENT, Visit};
use crate::engine::board::{Cell, CellMap};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};

struct Inbox {
    /// Keys, each followed by a word with its bound above its `g`.
    mail: Vec<u64>,
    /// The cells of the numbered boxes, for each key.
    cells: Vec<Cell>,
    patterns: Vec<Arc<Pattern>>,
    /// The lowest `f` of its shard and its mail. It is 0 until the shard reports.
    lowest: u32,
    charge: Charge,
}

impl Inbox {
    fn post(&mut self, table: &mut Table, visit: Visit, cells: &[Cell]) -> Result<(), Halt> {
        let Visit { position: id, g, .. } = visit;
        let bound = table.entry(id).bound;
        self.mail.extend(table.keys.key(id));
        self.mail.push(u64::from(bound) << 32 | u64::from(g));
        self.cells.extend(cells);
        self.lowest = self.lowest.min(g.saturating_add(bound));
        self.charge.resize(8 * self.mail.capacity() + 2 * self.cells.capacity())
    }
}

struct Exchange {
    inboxes: Vec<Inbox>,
    /// The lowest limit of any shard.
    limit: u32,
    /// Whether a shard has gone, so that the bound can rise no further.
    is_broken: bool,
    pushes_made: Option<CellMap<u8>>,
    /// A solution that has yet to be followed back to a start. No shard ends before that.
    trail: Option<Trail>,
}

/// One shard's access to the others.
pub(crate) struct Shard {
    exchange: Arc<Mutex<Exchange>>,
    pub index: usize,
    count: usize,
}

impl Drop for Shard {
    fn drop(&mut self) {
        self.exchange.lock().is_broken = true;
    }
}

impl Shard {
    /// The parts of a search on so many threads. On one, it is not sharded.
    pub fn all(count: usize, memory: &MemoryLimit) -> Vec<Option<Arc<Self>>> {
        if count <= 1 {
            return vec![None];
        }
        let inbox = |_| {
            let (mail, cells, patterns) = Default::default();
            Inbox { mail, cells, patterns, lowest: 0, charge: Charge::new(memory) }
        };
        let inboxes = (0..count).map(inbox).collect();
        let exchange =
            Exchange { inboxes, limit: DEAD, is_broken: false, pushes_made: None, trail: None };
        let exchange = Arc::new(Mutex::new(exchange));
        let shard = |index| Some(Arc::new(Self { exchange: exchange.clone(), index, count }));
        (0..count).map(shard).collect()
    }

    pub(super) fn outbox(&self) -> Outbox {
        Outbox { index: self.index, count: self.count, foreign: Vec::new() }
    }

    /// Does this shard's part in following the best solution back, and returns it once it is whole.
    /// This comes before the exchange in which the other shards learn of that solution.
    pub(super) fn relay(
        &self,
        search: &mut GuidedSearch,
        table: &mut Table,
        meter: &mut Meter,
    ) -> Result<Option<Trail>, Halt> {
        let own = Trail::take(search, table, meter)?;
        let Exchange { trail: shared, limit, .. } = &mut *self.exchange.lock();
        let own = own.filter(|_| search.whole.limit < *limit);
        let Some(mut trail) = own.or(shared.take()) else { return Ok(None) };
        if trail.extend(search, table)? {
            return Ok(Some(trail));
        }
        *shared = Some(trail);
        Ok(None)
    }

    /// Posts, reads the mail and reports. Afterwards the table has the pushes that any shard has made.
    /// Returns the lowest `f` of all shards, and whether their search is over.
    pub(super) fn exchange(
        &self,
        GuidedSearch { whole: search, patterns, .. }: &mut GuidedSearch,
        table: &mut Table,
        meter: &mut Meter,
    ) -> Result<(u32, bool), Halt> {
        let exchange = &mut *self.exchange.lock();
        let all = exchange.pushes_made.get_or_insert_with(|| table.pushes_made.clone());
        for &cell in &table.game.graph().cells {
            all[cell] |= table.pushes_made[cell];
        }
        table.pushes_made.clone_from(all);
        let foreign = search.outbox.as_mut().map(|outbox| std::mem::take(&mut outbox.foreign));
        for number in foreign.unwrap_or_default() {
            let visit = search.enter(table, number, meter);
            let owner = self.outbox().owner(table.keys.key(visit.position));
            exchange.inboxes[owner].post(table, visit, &search.guide.cells)?;
        }
        for other in (0..self.count).filter(|&other| other != self.index) {
            exchange.inboxes[other].patterns.extend_from_slice(&patterns.news);
        }
        let (inbox, words) = (&mut exchange.inboxes[self.index], table.game.codec().words());
        for pattern in inbox.patterns.drain(..) {
            patterns.learn(&pattern, meter);
        }
        let boxes = search.guide.cells.len();
        for (at, letter) in inbox.mail.chunks_exact(words + 1).enumerate() {
            let (id, g) = (table.insert(&letter[..words])?, letter[words] as u32);
            table.raise(id, (letter[words] >> 32) as u32, Argument::Pushes);
            search.guide.cells.copy_from_slice(&inbox.cells[at * boxes..][..boxes]);
            search.reach(table, id, NO_PARENT, g)?;
            meter.spend(100);
        }
        patterns.news.clear();
        inbox.mail.clear();
        inbox.cells.clear();
        inbox.lowest = search.lowest();
        exchange.limit = exchange.limit.min(search.limit);
        search.limit = exchange.limit;
        meter.spend(500);
        let lowest = exchange.inboxes.iter().fold(DEAD, |lowest, it| lowest.min(it.lowest));
        Ok((lowest, lowest >= exchange.limit && exchange.trail.is_none() || exchange.is_broken))
    }
}
