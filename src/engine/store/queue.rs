//! A bucket queue: the lowest priority first, and among equals the newest.
//!
//! Priorities are sparse 64-bit numbers, but few are in use at once, so each has a linked bucket
//! and only the distinct priorities are kept in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Arena, prefetch};
use crate::engine::budget::{Halt, MemoryLimit};

const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    item: u32,
    next: u32,
}

pub(crate) struct BucketQueue {
    links: Arena<Link>,
    spare: u32,
    /// What followed the last item in its bucket.
    following: u32,
    buckets: FxHashMap<u64, u32>,
    priorities: BinaryHeap<Reverse<u64>>,
}

impl BucketQueue {
    pub fn new(memory: &MemoryLimit) -> Self {
        let (buckets, priorities) = Default::default();
        Self { links: Arena::new(memory), spare: END, following: END, buckets, priorities }
    }

    pub fn bytes(&self) -> usize {
        self.links.bytes()
    }

    #[inline]
    pub fn push(&mut self, priority: u64, item: u32) -> Result<(), Halt> {
        let link = match self.spare {
            END => self.links.push(Link { item, next: END })?,
            spare => {
                self.spare = self.links[spare as usize].next;
                spare
            }
        };
        let next = match self.buckets.entry(priority) {
            Entry::Occupied(mut head) => head.insert(link),
            Entry::Vacant(head) => {
                head.insert(link);
                self.priorities.push(Reverse(priority));
                END
            }
        };
        self.links[link as usize] = Link { item, next };
        Ok(())
    }

    pub fn clear(&mut self) {
        self.links.truncate(0);
        (self.spare, self.following) = (END, END);
        self.buckets.clear();
        self.priorities.clear();
    }

    /// The priority of the next item.
    #[inline]
    pub fn lowest(&self) -> Option<u64> {
        self.priorities.peek().map(|priority| priority.0)
    }

    /// A guess, just after a pop, at the next two items. It starts loading the third.
    #[inline]
    pub fn upcoming(&self) -> [Option<u32>; 2] {
        let after = |link: &Link| self.links.get(link.next as usize);
        let first = self.links.get(self.following as usize);
        let second = first.and_then(after);
        second.and_then(after).inspect(|third| prefetch(*third));
        [first, second].map(|link| link.map(|link| link.item))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let priority = self.lowest()?;
        let head = self.buckets.get_mut(&priority)?;
        let link = *head;
        let Link { item, next } = self.links[link as usize];
        (*head, self.following) = (next, next);
        if next == END {
            self.buckets.remove(&priority);
            self.priorities.pop();
        }
        self.links[link as usize].next = std::mem::replace(&mut self.spare, link);
        Some(item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lowest_first_and_newest_among_equals() {
        let mut queue = BucketQueue::new(&MemoryLimit::new(1 << 20));
        for (priority, item) in [(9, 1), (2, 2), (9, 3), (1 << 40, 4)] {
            queue.push(priority, item).unwrap();
        }
        assert_eq!(queue.pop(), Some(2));
        queue.push(2, 5).unwrap();
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), [5, 3, 1, 4]);
    }
}
