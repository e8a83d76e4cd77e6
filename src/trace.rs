//! A window on a running search, for debug output and the live view.

use std::fmt;
use std::sync::Arc;

use crate::level::Position;

/// A position met by a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Snapshot {
    pub boxes: Vec<Position>,
    pub players: Vec<Position>,
}

/// Something that a search did.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// A stage began or ended, or a bound or the best solution changed.
    Stage(String),
    /// A position was taken up, after `cost` in the first count, with `estimate` more to go.
    Expanded { position: Snapshot, cost: u32, estimate: u32 },
    /// A position was stored for the first time.
    Created(Snapshot),
    /// A position was cut off by the named rule.
    Deadlock { position: Snapshot, rule: &'static str },
}

/// Receives events, on the search's threads.
#[derive(Clone)]
pub(crate) struct Observer {
    /// Whether it wants an event for every position, which slows the search, or only stages.
    pub positions: bool,
    pub notify: Arc<dyn Fn(Event) + Send + Sync>,
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}
