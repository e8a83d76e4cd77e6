//! One relaxed search on several threads, by hash-distributed A* (Kishimoto, Fukunaga and Botea).
//!
//! Each *shard* has a table of its own, and expands the positions that hash to it. It posts the others
//! to their owners, with the bounds that it knows for them. It reports its lowest open `f`
//! in the same step as it posts, and unread mail counts as open. So every solution passes a position
//! that some report covers, and the lowest report is a bound.

use std::sync::Arc;

use parking_lot::Mutex;

use super::outbox::Outbox;
use super::table::{Argument, DEAD, Table};
use super::tiers::ExcessSearch;
use crate::engine::board::CellMap;
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::store::KeyId;

struct Inbox {
    /// Keys, each followed by a word with its bound above its `g`.
    mail: Vec<u64>,
    /// The lowest `f` of its shard and its mail. It is 0 until the shard reports.
    lowest: u32,
    charge: Charge,
}

impl Inbox {
    fn post(&mut self, table: &mut Table, id: KeyId, g: u32) -> Result<(), Halt> {
        let bound = table.entry(id).bound;
        self.mail.extend(table.keys.key(id));
        self.mail.push(u64::from(bound) << 32 | u64::from(g));
        self.lowest = self.lowest.min(g.saturating_add(bound));
        self.charge.resize(8 * self.mail.capacity())
    }
}

struct Exchange {
    inboxes: Vec<Inbox>,
    /// The lowest limit of any shard.
    limit: u32,
    /// Whether a shard has gone, so that the bound can rise no further.
    is_broken: bool,
    pushes_made: Option<CellMap<u8>>,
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
        let inbox = |_| Inbox { mail: Vec::new(), lowest: 0, charge: Charge::new(memory) };
        let inboxes = (0..count).map(inbox).collect();
        let exchange = Exchange { inboxes, limit: DEAD, is_broken: false, pushes_made: None };
        let exchange = Arc::new(Mutex::new(exchange));
        let shard = |index| Some(Arc::new(Self { exchange: exchange.clone(), index, count }));
        (0..count).map(shard).collect()
    }

    pub(super) fn outbox(&self) -> Outbox {
        Outbox { index: self.index, count: self.count, foreign: Vec::new() }
    }

    /// Posts, reads the mail and reports. Afterwards the table has the pushes that any shard has made.
    /// Returns the lowest `f` of all shards, and whether their search is over.
    pub(super) fn exchange(
        &self,
        search: &mut ExcessSearch,
        table: &mut Table,
        meter: &mut Meter,
    ) -> Result<(u32, bool), Halt> {
        let exchange = &mut *self.exchange.lock();
        let all = exchange.pushes_made.get_or_insert_with(|| table.pushes_made.clone());
        for &cell in &table.game.graph().cells {
            all[cell] |= table.pushes_made[cell];
        }
        table.pushes_made.clone_from(all);
        if let Some(outbox) = &mut search.outbox {
            for (id, g) in std::mem::take(&mut outbox.foreign) {
                exchange.inboxes[outbox.owner(table.keys.key(id))].post(table, id, g)?;
            }
        }
        let (inbox, words) = (&mut exchange.inboxes[self.index], table.game.codec().words());
        for letter in inbox.mail.chunks_exact(words + 1) {
            let (id, g) = (table.insert(&letter[..words])?, letter[words] as u32);
            table.raise(id, (letter[words] >> 32) as u32, Argument::Pushes);
            search.receive(table, id, g)?;
            meter.spend(100);
        }
        inbox.mail.clear();
        inbox.lowest = search.lowest();
        exchange.limit = exchange.limit.min(search.limit);
        search.limit = exchange.limit;
        meter.spend(500);
        let lowest = exchange.inboxes.iter().fold(DEAD, |lowest, it| lowest.min(it.lowest));
        Ok((lowest, lowest >= exchange.limit || exchange.is_broken))
    }
}
