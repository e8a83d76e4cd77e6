//! What a running search reports: its progress for the library, and its steps for debug output.

use std::fmt;
use std::sync::Arc;

use crate::game::level::{Cost, Position};

/// A position met by a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The cells of the boxes.
    pub boxes: Vec<Position>,
    /// The cells of the pushers.
    pub players: Vec<Position>,
}

/// Something that a search did. It is meant for display: texts and names may change in any release.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A member of the run began, ended or found something.
    Stage(String),
    /// A position was expanded.
    Expanded {
        /// The position.
        position: Snapshot,
        /// The cost of reaching the position, in the metric's first count.
        cost: u32,
        /// The estimate of the cost that remains.
        estimate: u32,
    },
    /// The name and value of each feature of a position that a feature-space search has expanded.
    Features(Snapshot, Vec<(&'static str, u64)>),
    /// A position was stored for the first time.
    Created(Snapshot),
    /// A position was cut off.
    Deadlock {
        /// The position.
        position: Snapshot,
        /// The name of the rule that cut it off.
        rule: &'static str,
    },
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
