//! What a running search reports: its progress for the library, and its steps for debug output.

use std::fmt;
use std::sync::Arc;

use crate::game::level::{Cost, Position};

/// A position met by a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Snapshot {
    pub boxes: Vec<Position>,
    pub players: Vec<Position>,
}

/// Something that a search did.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// A member of the run began, ended or found something.
    Stage(String),
    /// A position was expanded, after `cost` in the first count, with `estimate` more to go.
    Expanded { position: Snapshot, cost: u32, estimate: u32 },
    /// The name and value of each feature of a position that a feature-space search has expanded.
    Features(Snapshot, Vec<(&'static str, u64)>),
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

/// A change in what a run knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProgressEvent {
    /// A solution of this cost has been found, and is the best so far.
    Solution(Cost),
    /// This bound on the metric's first count has been proven.
    LowerBound(u32),
}

/// Receives progress events, on the search's threads.
#[derive(Clone)]
pub(crate) struct ProgressListener(pub Arc<dyn Fn(ProgressEvent) + Send + Sync>);

impl fmt::Debug for ProgressListener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProgressListener").finish_non_exhaustive()
    }
}
