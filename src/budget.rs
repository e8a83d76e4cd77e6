//! What a run may spend: a memory ledger, meters of work, and the flag that ends it early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// A flag that interrupts every run that holds a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag. Runs stop soon after, and keep what they know.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A cap on search memory, shared by every run that holds a clone of it.
#[derive(Clone, Debug)]
pub struct MemoryLimit(Arc<Ledger>);

#[derive(Debug)]
struct Ledger {
    cap: usize,
    used: AtomicUsize,
}

impl MemoryLimit {
    /// A cap of this many bytes.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Ledger { cap: bytes, used: AtomicUsize::new(0) }))
    }

    /// The cap, in bytes.
    pub fn bytes(&self) -> usize {
        self.0.cap
    }

    /// The bytes that runs hold now.
    pub fn used(&self) -> usize {
        self.0.used.load(Relaxed)
    }
}

/// The ledger refused a charge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfMemory;

/// Bytes held against a [`MemoryLimit`], and given back on drop. Charge before allocating.
#[derive(Debug)]
pub(crate) struct Charge {
    limit: MemoryLimit,
    bytes: usize,
}

impl Charge {
    pub fn new(limit: &MemoryLimit) -> Self {
        Self { limit: limit.clone(), bytes: 0 }
    }

    pub fn add(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        let ledger = &self.limit.0;
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= ledger.cap);
        ledger.used.fetch_update(Relaxed, Relaxed, fits).map_err(|_| OutOfMemory)?;
        self.bytes += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.limit.0.used.fetch_sub(bytes, Relaxed);
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}

/// Counts one slice of work, and says when it is over.
///
/// Work is counted in ticks, which estimate nanoseconds from what was done rather than from the
/// clock. So a search takes the same course on every machine, whatever its time limit.
#[derive(Debug)]
pub(crate) struct Meter {
    pub ticks: u64,
    pub nodes: u64,
    /// A task that is not paying its way raises this, and gets so many times less work.
    pub slowdown: u64,
    max_ticks: u64,
    max_nodes: u64,
}

impl Meter {
    pub fn new(max_ticks: u64, max_nodes: u64) -> Self {
        Self { ticks: 0, nodes: 0, slowdown: 1, max_ticks, max_nodes }
    }

    /// For a proof that another has overtaken.
    pub fn fall_behind(&mut self) {
        self.slowdown = 5;
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.ticks < self.max_ticks && self.nodes < self.max_nodes
    }

    #[inline]
    pub fn spend(&mut self, ticks: u64) {
        self.ticks += ticks;
    }
}

/// How much a search for gains still deserves, by how long it has gone without one.
pub(crate) struct BackOff {
    pub ticks: u64,
    ticks_at_last_gain: u64,
    /// The work that may always be spent in vain.
    grace: u64,
}

impl BackOff {
    pub fn new(grace: u64) -> Self {
        Self { ticks: 0, ticks_at_last_gain: 0, grace }
    }

    pub fn record(&mut self, ticks: u64, has_gained: bool) {
        self.ticks += ticks;
        if has_gained {
            self.ticks_at_last_gain = self.ticks;
        }
    }

    /// It doubles each time that the work which led to the last gain is spent again in vain.
    pub fn slowdown(&self) -> u64 {
        let in_vain = self.ticks - self.ticks_at_last_gain;
        1 << (in_vain / (self.ticks_at_last_gain + self.grace)).min(63)
    }
}
