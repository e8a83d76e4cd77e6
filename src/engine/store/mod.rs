//! Containers that charge the memory ledger. They know nothing about Sokoban.

mod arena;
mod cache;
mod keys;
mod queue;

pub(crate) use arena::{Arena, prefetch};
pub(crate) use cache::{Cache, SharedCache};
pub(crate) use keys::{KeyId, KeyStore, hash_key};
pub(crate) use queue::BucketQueue;
