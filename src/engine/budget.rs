//! What a run may spend: a memory ledger, meters of work, and the flag that ends it early.

use std::cmp::Ordering;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::clock::Instant;

/// A flag that interrupts every run that holds a clone of it.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Flag>);

#[derive(Default)]
struct Flag {
    is_raised: AtomicBool,
    probe: Option<Box<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl Cancel {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag. Runs stop soon after, and keep what they know.
    pub fn cancel(&self) {
        self.0.is_raised.store(true, Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        let Flag { is_raised, probe } = &*self.0;
        if !is_raised.load(Relaxed) && probe.as_ref().is_some_and(|probe| probe()) {
            self.cancel();
        }
        is_raised.load(Relaxed)
    }

    /// A flag that raises itself once a function says so. Whoever looks at the flag calls that.
    #[cfg(feature = "python")]
    pub(crate) fn with_probe(
        probe: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self(Arc::new(Flag { probe: Some(Box::new(probe)), ..Flag::default() }))
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cancel").field(&self.0.is_raised).finish()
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

/// Why a piece of work could not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The ledger refused a charge.
    Memory,
    /// A count outgrew the field that holds it.
    Overflow,
    /// The run was cancelled, or its time is up.
    Stopped,
}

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

    pub fn add(&mut self, bytes: usize) -> Result<(), Halt> {
        let ledger = &self.limit.0;
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= ledger.cap);
        ledger.used.fetch_update(Relaxed, Relaxed, fits).map_err(|_| Halt::Memory)?;
        self.bytes += bytes;
        Ok(())
    }

    /// For bytes that are allocated already. If they pass the cap, every other charge fails until
    /// this one is dropped.
    pub fn forced(limit: &MemoryLimit, bytes: usize) -> Self {
        limit.0.used.fetch_add(bytes, Relaxed);
        Self { limit: limit.clone(), bytes }
    }

    /// Holds exactly this many bytes from now on.
    #[inline]
    pub fn resize(&mut self, bytes: usize) -> Result<(), Halt> {
        match bytes.cmp(&self.bytes) {
            Ordering::Equal => {}
            Ordering::Less => self.release(self.bytes - bytes),
            Ordering::Greater => self.add(bytes - self.bytes)?,
        }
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

/// What ends a run for good, even in the middle of a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    pub cancel: Cancel,
    pub deadline: Option<Instant>,
}

impl Stop {
    pub fn is_due(&self) -> bool {
        self.cancel.is_cancelled() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

/// Counts one slice of work, and says when it is over.
///
/// Work is counted in ticks, which estimate nanoseconds from what was done rather than from the
/// clock. So within one memory limit, a search takes the same course on every machine, whatever
/// its time limit.
///
/// A task returns between two steps once [`Meter::is_running`] is false. Within a step, every loop
/// whose length grows with the board calls [`Meter::poll`].
#[derive(Debug)]
pub(crate) struct Meter {
    pub ticks: u64,
    pub nodes: u64,
    max_ticks: u64,
    max_nodes: u64,
    stop: Stop,
    next_poll: u64,
}

impl Meter {
    /// Reading the clock this often costs nothing that can be measured.
    const TICKS_BETWEEN_POLLS: u64 = 500_000;

    pub fn new(max_ticks: u64, max_nodes: u64, stop: Stop) -> Self {
        let next_poll = Self::TICKS_BETWEEN_POLLS;
        Self { ticks: 0, nodes: 0, max_ticks, max_nodes, stop, next_poll }
    }

    /// A meter that is never spent.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX, u64::MAX, Stop::default())
    }

    /// Does some work for which the slice ends after at most so many more ticks.
    pub fn within<T>(&mut self, ticks: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let max_ticks = self.max_ticks;
        self.max_ticks = max_ticks.min(self.ticks.saturating_add(ticks));
        let result = work(self);
        // A run that must stop has ended the slice for good.
        self.max_ticks = if self.max_ticks == 0 { 0 } else { max_ticks };
        result
    }

    /// A meter for work that does not count towards this slice, but stops with the run.
    pub fn aside(&self) -> Self {
        Self::new(u64::MAX, u64::MAX, self.stop.clone())
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.ticks < self.max_ticks && self.nodes < self.max_nodes
    }

    #[inline]
    pub fn spend(&mut self, ticks: u64) {
        self.ticks += ticks;
    }

    /// Fails if the run must stop. Once it has failed, it always does.
    #[inline]
    pub fn poll(&mut self) -> Result<(), Halt> {
        if self.ticks < self.next_poll { Ok(()) } else { self.read_clock() }
    }

    #[cold]
    fn read_clock(&mut self) -> Result<(), Halt> {
        if self.stop.is_due() {
            self.max_ticks = 0;
            return Err(Halt::Stopped);
        }
        self.next_poll = self.ticks + Self::TICKS_BETWEEN_POLLS;
        Ok(())
    }
}
