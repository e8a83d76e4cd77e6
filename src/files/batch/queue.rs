//! Puts results back in input order. Those that wait behind a slow level spill to disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::files::temporary;

/// The bytes that waiting results may take in memory.
const HELD_BYTES: usize = 1 << 20;
/// The bytes that a waiting result takes beside its text.
const OVERHEAD: usize = 64;

/// Takes texts in any order of rows, and gives them back from row 0 on.
#[derive(Default)]
pub(super) struct Queue {
    /// The row that is given back next.
    pub next: u64,
    held: BTreeMap<u64, String>,
    held_bytes: usize,
    spill: Option<Spill>,
}

impl Queue {
    pub fn push(&mut self, row: u64, text: String) -> io::Result<()> {
        if row == self.next || self.held_bytes + text.capacity() < HELD_BYTES {
            self.held_bytes += text.capacity() + OVERHEAD;
            self.held.insert(row, text);
            return Ok(());
        }
        let spill = match &mut self.spill {
            Some(spill) => spill,
            None => self.spill.insert(Spill::new(self.next)?),
        };
        spill.put(row, &text)
    }

    /// The next row's text, if it has come.
    pub fn pop(&mut self) -> io::Result<Option<String>> {
        let mut text = self.held.remove(&self.next);
        if let Some(text) = &text {
            self.held_bytes -= text.capacity() + OVERHEAD;
        } else if let Some(spill) = &mut self.spill {
            text = spill.take(self.next)?;
            self.spill.take_if(|spill| spill.waiting == 0);
        }
        self.next += u64::from(text.is_some());
        Ok(text)
    }
}

/// Texts in one nameless file, and a slot for each row in another, so that memory stays flat.
struct Spill {
    texts: File,
    /// For each row from `first_row`: where its text starts, plus one, and its length.
    /// The slot of a row that has not come is a hole, and reads as zeros.
    slots: File,
    first_row: u64,
    last_row: u64,
    waiting: u64,
}

impl Spill {
    fn new(first_row: u64) -> io::Result<Self> {
        let (texts, slots) = (temporary::file()?, temporary::file()?);
        Ok(Self { texts, slots, first_row, last_row: first_row, waiting: 0 })
    }

    fn seek_slot(&mut self, row: u64) -> io::Result<u64> {
        self.slots.seek(SeekFrom::Start((row - self.first_row) * size_of::<u128>() as u64))
    }

    fn put(&mut self, row: u64, text: &str) -> io::Result<()> {
        let start = self.texts.seek(SeekFrom::End(0))?;
        self.texts.write_all(text.as_bytes())?;
        self.seek_slot(row)?;
        self.slots.write_all(&(u128::from(start + 1) << 64 | text.len() as u128).to_le_bytes())?;
        self.last_row = self.last_row.max(row);
        self.waiting += 1;
        Ok(())
    }

    fn take(&mut self, row: u64) -> io::Result<Option<String>> {
        if self.waiting == 0 || row > self.last_row {
            return Ok(None);
        }
        let mut slot = [0; size_of::<u128>()];
        self.seek_slot(row)?;
        self.slots.read_exact(&mut slot)?;
        let slot = u128::from_le_bytes(slot);
        let Some(start) = ((slot >> 64) as u64).checked_sub(1) else { return Ok(None) };
        let mut text = vec![0; slot as u64 as usize];
        self.texts.seek(SeekFrom::Start(start))?;
        self.texts.read_exact(&mut text)?;
        self.waiting -= 1;
        String::from_utf8(text).map(Some).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_in_order_from_bounded_memory() {
        let text = |row: u64| format!("{row} ").repeat(row as usize % 400);
        let slow = [0, 2_500, 2_501, 4_999];
        let mut queue = Queue::default();
        let (mut out, mut spilled) = (Vec::new(), false);
        for row in (0..5_000).filter(|row| !slow.contains(row)).chain(slow).chain(5_000..5_010) {
            queue.push(row, text(row)).unwrap();
            spilled |= queue.spill.is_some();
            out.extend(std::iter::from_fn(|| queue.pop().unwrap()));
            assert!(queue.held_bytes <= HELD_BYTES + OVERHEAD);
        }
        assert!(spilled && queue.spill.is_none());
        assert!(out.into_iter().eq((0..5_010).map(text)));
    }
}
