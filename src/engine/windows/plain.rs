//! A greedy search of a small level over single pushes.
//!
//! Its nodes cost far less than the learned search's. So it soon exhausts a cramped room, in which
//! the right moves often look wrong to the ranker.

use crate::engine::board::Cell;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::{Expander, Successors};
use crate::engine::store::{Arena, BucketQueue, KeyId, KeyStore, hash_key};

const NO_PARENT: KeyId = KeyId::MAX;

/// Whether the player may end where a key says.
type EndTest = Box<dyn Fn(&[u64]) -> bool + Send>;

pub(super) enum PlainOutcome {
    Running,
    /// The keys along a solution.
    Solved(Vec<u64>),
    Exhausted,
}

pub(super) struct PlainSearch {
    expander: Box<dyn Expander>,
    may_end: EndTest,
    keys: KeyStore,
    /// For each key, its parent's number and the player's cell.
    nodes: Arena<(KeyId, Cell)>,
    queue: BucketQueue,
    successors: Successors,
}

impl PlainSearch {
    pub fn new(
        mut expander: Box<dyn Expander>,
        may_end: EndTest,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (mut keys, mut nodes) =
            (KeyStore::new(memory, expander.key_words())?, Arena::new(memory));
        let (mut queue, mut successors) = (BucketQueue::new(memory), Successors::new(memory));
        expander.roots(&mut successors, meter)?;
        if let Some(root) = successors.steps.first() {
            keys.insert(&successors.keys, hash_key(&successors.keys))?;
            queue.push(0, nodes.push((NO_PARENT, root.player))?)?;
        }
        Ok(Self { expander, may_end, keys, nodes, queue, successors })
    }

    /// Expands one position.
    pub fn turn(&mut self, meter: &mut Meter) -> Result<PlainOutcome, Halt> {
        let Self { expander, may_end, keys, nodes, queue, successors } = self;
        let Some(parent) = queue.pop() else { return Ok(PlainOutcome::Exhausted) };
        expander.enter(keys.key(parent), nodes[parent as usize].1, meter)?;
        if expander.inspect(true, meter).is_none() {
            return Ok(PlainOutcome::Running);
        }
        successors.clear();
        expander.expand(keys.key(parent), successors, meter)?;
        meter.nodes += 1;
        for (step, key) in
            successors.steps.iter().zip(successors.keys.chunks_exact(expander.key_words()))
        {
            meter.spend(50);
            let (id, true) = keys.insert(key, hash_key(key))? else { continue };
            nodes.push((parent, step.player))?;
            if step.is_solved && may_end(key) {
                let parent_of =
                    |&id: &KeyId| Some(nodes[id as usize].0).filter(|&it| it != NO_PARENT);
                let ids = Vec::from_iter(std::iter::successors(Some(id), parent_of));
                return Ok(PlainOutcome::Solved(
                    ids.iter().rev().flat_map(|&id| keys.key(id)).copied().collect(),
                ));
            } else if let Some(bound) = expander.bound(step, meter) {
                queue.push(bound.into(), id)?;
            }
        }
        Ok(PlainOutcome::Running)
    }
}
