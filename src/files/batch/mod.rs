//! Works through a stream of levels on several threads, and hands their results on in input order.
//!
//! | File | Job |
//! |---|---|
//! | `workers` | [`Batch`]: the threads, and what the caller sees of them |
//! | `slot` | [`Slot`]: one level's threads, its turn at the memory, and its row in the output |
//! | `job` | [`Job`]: recalls a level from the journal or searches it, and stores the result |

mod job;
mod queue;
mod slot;
mod state;
mod unsolved;
mod workers;

pub(crate) use job::{Job, SearchWatcher, Worked};
pub(crate) use slot::Slot;
pub(crate) use state::LevelProgress;
pub(crate) use workers::{Batch, BatchProgress, Counter};

#[cfg(test)]
mod tests;
