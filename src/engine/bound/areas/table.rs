//! The distances to the end of one abstraction, found by a search backwards.
//!
//! It takes a few layouts at a time, nearest first, and follows all the walks in each at once. A layout is
//! taken again whenever a push lowers one of its distances, so they are exact when none is left.

use super::abstraction::{Abstraction, BoxCounts, ConcreteGame, MOST_PLACES, Places, members};
use crate::engine::board::Cell;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::store::{Arena, BucketQueue, KeyId, KeyStore, hash_key, prefetch};

/// The distance of a state from which the end cannot be reached.
const DEAD: u16 = u16::MAX;
/// Greater distances are stored as this.
const FARTHEST: u16 = DEAD / 2;
/// So many layouts are taken together, so that their cache misses overlap.
const BATCH_LAYOUTS: usize = 32;

pub(super) struct AreaTable {
    pub abstraction: Abstraction,
    layouts: KeyStore,
    /// For each layout and each place of the player.
    distances: Arena<u16>,
    /// For each layout, the places whose distances a push has lowered since it was last taken.
    lowered: Arena<Places>,
    /// The layouts that have such places.
    open: BucketQueue,
    /// The states that are one push before those of the present batch, with their hashes and distances.
    earlier: Vec<(BoxCounts, u64, usize, u16)>,
}

impl AreaTable {
    /// A table that holds only the ends of the game.
    pub fn new(
        game: &ConcreteGame,
        abstraction: Abstraction,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        let stance = |&cell: &Cell| game.distances.stance(cell, game.finish.unwrap_or(cell));
        let counts = game.targets.iter().map(|cell| abstraction.unit(stance(cell))).sum();
        let ends = game.finish.map_or(Places::MAX, |cell| 1 << abstraction.place(cell));
        let mut table = Self {
            layouts: KeyStore::new(memory, 1)?,
            distances: Arena::new(memory),
            lowered: Arena::new(memory),
            open: BucketQueue::new(memory),
            earlier: Vec::new(),
            abstraction,
        };
        let layout = table.layout(counts, hash_key(&[counts]))?;
        for place in members(ends & table.abstraction.free(counts)) {
            table.reach(layout, place, 0)?;
        }
        Ok(table)
    }

    pub fn bytes(&self) -> usize {
        self.layouts.bytes() + self.distances.bytes() + self.lowered.bytes() + self.open.bytes()
    }

    #[inline]
    fn index(&self, layout: KeyId, place: usize) -> usize {
        layout as usize * self.abstraction.places.len() + place
    }

    #[inline]
    fn layout(&mut self, counts: BoxCounts, hash: u64) -> Result<KeyId, Halt> {
        let (layout, is_new) = self.layouts.insert(&[counts], hash)?;
        if is_new {
            self.distances.extend(&[DEAD; MOST_PLACES][..self.abstraction.places.len()])?;
            self.lowered.push(0)?;
        }
        Ok(layout)
    }

    #[inline]
    fn reach(&mut self, layout: KeyId, place: usize, distance: u16) -> Result<(), Halt> {
        let index = self.index(layout, place);
        if distance < self.distances[index] {
            self.distances[index] = distance;
            if self.lowered[layout as usize] == 0 {
                self.open.push(distance.into(), layout)?;
            }
            self.lowered[layout as usize] |= 1 << place;
        }
        Ok(())
    }

    /// Searches until the meter has counted so many ticks. `true` if the table is complete.
    pub fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<bool, Halt> {
        while meter.ticks < until {
            let (mut batch, mut count) = ([0; BATCH_LAYOUTS], 0);
            while count < BATCH_LAYOUTS
                && let Some(layout) = self.open.pop()
            {
                (batch[count], count) = (layout, count + 1);
            }
            if count == 0 {
                return Ok(true);
            }
            for &layout in &batch[..count] {
                prefetch(&self.layouts.key(layout)[0]);
                prefetch(&self.lowered[layout as usize]);
                prefetch(&self.distances[self.index(layout, 0)]);
                prefetch(&self.distances[self.index(layout + 1, 0) - 1]);
            }
            self.earlier.clear();
            for &layout in &batch[..count] {
                let lowered = self.follow_walks(layout);
                self.undo_pushes(layout, lowered);
                meter.spend(100 + 17 * u64::from(lowered.count_ones()));
            }
            self.reach_earlier_states()?;
            meter.spend(40 * self.earlier.len() as u64);
        }
        Ok(false)
    }

    /// Returns all the places whose distances have been lowered, by a push or now by a walk.
    #[inline]
    fn follow_walks(&mut self, layout: KeyId) -> Places {
        let free = self.abstraction.free(self.layouts.key(layout)[0]);
        let start = self.index(layout, 0);
        let distances = &mut self.distances[start..];
        let mut ring = std::mem::take(&mut self.lowered[layout as usize]);
        let mut lowered = ring;
        while ring != 0 {
            for end in members(std::mem::take(&mut ring)) {
                let place = &self.abstraction.places[end];
                let distance = FARTHEST.min(distances[end] + u16::from(place.step_cost));
                for origin in members(place.neighbours & free) {
                    ring |= Places::from(distance < distances[origin]) << origin;
                    distances[origin] = distance.min(distances[origin]);
                }
            }
            lowered |= ring;
        }
        lowered
    }

    /// Lists the states from which a push leads to a layout, with the player on one of the `ends`.
    #[inline]
    fn undo_pushes(&mut self, layout: KeyId, ends: Places) {
        let counts = self.layouts.key(layout)[0];
        for end in members(ends) {
            let distance = self.distances[self.index(layout, end)];
            for push in &self.abstraction.places[end].pushes {
                if let Some(before) = self.abstraction.undo(push, counts) {
                    let (hash, distance) = (hash_key(&[before]), distance + u16::from(push.cost));
                    self.earlier.push((before, hash, push.origin, distance.min(FARTHEST)));
                }
            }
        }
    }

    /// Lowers the distances of the listed states. Each pass over the list loads what the next one reads.
    #[inline]
    fn reach_earlier_states(&mut self) -> Result<(), Halt> {
        for &(_, hash, ..) in &self.earlier {
            self.layouts.prefetch(hash);
        }
        for &(_, hash, place, _) in &self.earlier {
            if let Some(layout) = self.layouts.guess(hash) {
                prefetch(&self.distances[self.index(layout, place)]);
                prefetch(&self.lowered[layout as usize]);
            }
        }
        for at in 0..self.earlier.len() {
            let (before, hash, place, distance) = self.earlier[at];
            let layout = self.layout(before, hash)?;
            self.reach(layout, place, distance)?;
        }
        Ok(())
    }

    /// The number of a layout in a complete table, or `None` if the layout is dead.
    #[inline]
    pub fn find(&self, counts: BoxCounts) -> Option<KeyId> {
        self.layouts.find(&[counts], hash_key(&[counts]))
    }

    /// What a complete table gives for a state, or `None` if the state is dead.
    #[inline]
    pub fn distance(&self, layout: KeyId, player: Cell) -> Option<u32> {
        let distance = self.distances[self.index(layout, self.abstraction.place(player))];
        (distance != DEAD).then_some(distance.into())
    }
}
