//! Fills the table of one area, by a search backwards from the goal.
//!
//! It takes a few layouts at a time, nearest first, and follows all the walks in each at once. A layout is
//! taken again whenever a push lowers one of its distances, so they are exact when none is left. If the game has a
//! start, the same search then runs from there in the reversed abstraction, through the layouts that it has found.

use super::abstraction::{AbstractEnd, Abstraction, BoxCounts, MOST_PLACES, Places, members};
use super::game::ConcreteGame;
use super::index::{LayoutId, LayoutIndex};
use super::table::{AreaTable, DEAD};
use crate::engine::board::Vectors;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::store::{Arena, BucketQueue, prefetch};

/// Greater distances are stored as this.
const FARTHEST: i16 = DEAD / 2;
/// So many layouts are taken together, so that their cache misses overlap.
const BATCH_LAYOUTS: usize = 32;

#[derive(Clone, Copy)]
struct Layout {
    counts: BoxCounts,
    /// The places whose distances a push has lowered since the layout was last taken.
    lowered: Places,
}

/// A state that is one push before a state of the present batch.
#[derive(Clone, Copy)]
struct Earlier {
    counts: BoxCounts,
    layout: LayoutId,
    distance: i16,
    place: u8,
}

pub(super) struct TableSearch {
    /// Its entries are the distances of the present search.
    pub table: AreaTable,
    layouts: Arena<Layout>,
    /// The layouts that have lowered places.
    open: BucketQueue,
    earlier: Vec<Earlier>,
    /// The states at the start, while the search from there is yet to come.
    starts: Option<Vec<AbstractEnd>>,
    /// The distances to the goal, during that search.
    to_goal: Option<Arena<i16>>,
    memory: MemoryLimit,
}

impl TableSearch {
    pub fn new(
        game: &ConcreteGame,
        mut abstraction: Abstraction,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        abstraction.list_moves(game);
        let ends = abstraction.ends(game, &game.goal);
        let mut search = Self {
            starts: game.start.as_ref().map(|start| abstraction.ends(game, start)),
            table: AreaTable {
                abstraction,
                index: LayoutIndex::new(memory)?,
                entries: Arena::new(memory),
            },
            layouts: Arena::new(memory),
            open: BucketQueue::new(memory),
            earlier: Vec::new(),
            to_goal: None,
            memory: memory.clone(),
        };
        search.begin_at(&ends)?;
        Ok(search)
    }

    pub fn bytes(&self) -> usize {
        let to_goal = self.to_goal.as_ref().map_or(0, Arena::bytes);
        self.table.bytes() + self.layouts.bytes() + self.open.bytes() + to_goal
    }

    fn begin_at(&mut self, ends: &[AbstractEnd]) -> Result<(), Halt> {
        for &(counts, place, cost) in ends {
            self.earlier.push(Earlier {
                counts,
                layout: 0,
                distance: cost.into(),
                place: place as u8,
            });
        }
        self.reach_earlier_states()
    }

    #[inline(always)]
    fn row(&self, layout: LayoutId) -> usize {
        layout as usize * self.table.abstraction.places.len()
    }

    /// Searches until the meter has counted so many ticks. `true` if the table is complete.
    pub fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<bool, Halt> {
        let is_exhausted = Vectors::detect().run(
            #[inline(always)]
            || self.search(until, meter),
        )?;
        if !is_exhausted {
            return Ok(false);
        }
        let AreaTable { abstraction, entries, .. } = &mut self.table;
        if let Some(starts) = self.starts.take() {
            meter.spend(entries.len() as u64 / 2);
            let unreached = Arena::filled(&self.memory, entries.len(), || DEAD)?;
            self.to_goal = Some(std::mem::replace(entries, unreached));
            abstraction.reverse();
            return self.begin_at(&starts).map(|()| false);
        }
        if let Some(to_goal) = self.to_goal.take() {
            for (entry, &ahead) in entries.iter_mut().zip(to_goal.iter()) {
                *entry = if ahead.max(*entry) == DEAD { DEAD } else { ahead - *entry };
            }
        }
        Ok(true)
    }

    /// `true` if no layout is left.
    #[inline(always)]
    fn search(&mut self, until: u64, meter: &mut Meter) -> Result<bool, Halt> {
        while meter.ticks < until {
            let (mut batch, mut count) = ([0; BATCH_LAYOUTS], 0);
            while count < BATCH_LAYOUTS
                && let Some(layout) = self.open.pop()
            {
                prefetch(&self.layouts[layout as usize]);
                prefetch(&self.table.entries[self.row(layout)]);
                prefetch(&self.table.entries[self.row(layout + 1) - 1]);
                (batch[count], count) = (layout, count + 1);
            }
            if count == 0 {
                return Ok(true);
            }
            for &layout in &batch[..count] {
                let lowered = self.follow_walks(layout);
                self.undo_pushes(layout, lowered);
                meter.spend(80 + 10 * u64::from(lowered.count_ones()));
            }
            meter.spend(25 * self.earlier.len() as u64);
            self.reach_earlier_states()?;
        }
        Ok(false)
    }

    /// Returns all the places whose distances have been lowered, by a push or now by a walk.
    /// Whether a step lowers a distance cannot be predicted, so that makes no branch.
    #[inline(always)]
    fn follow_walks(&mut self, layout: LayoutId) -> Places {
        let (row, Layout { counts, lowered }) =
            (self.row(layout), &mut self.layouts[layout as usize]);
        let AreaTable { abstraction, entries, .. } = &mut self.table;
        let (free, distances) = (abstraction.free(*counts), &mut entries[row..]);
        let mut ring = std::mem::take(lowered);
        let mut lowered = ring;
        while ring != 0 {
            for end in members(std::mem::take(&mut ring)) {
                let later = distances[end];
                for steps in &abstraction.places[end].steps {
                    for step in steps {
                        let (origin, distance) =
                            (usize::from(step.origin), FARTHEST.min(later + i16::from(step.cost)));
                        let is_lower = (distance < distances[origin]) & (free >> origin & 1 == 1);
                        ring |= Places::from(is_lower) << origin;
                        distances[origin] =
                            std::hint::select_unpredictable(is_lower, distance, distances[origin]);
                    }
                }
            }
            lowered |= ring;
        }
        lowered
    }

    /// Lists the states from which a push leads to a layout, with the player on one of the `ends`.
    #[inline(always)]
    fn undo_pushes(&mut self, layout: LayoutId, ends: Places) {
        let (row, counts) = (self.row(layout), self.layouts[layout as usize].counts);
        let AreaTable { abstraction, entries, index } = &self.table;
        for push in abstraction.pushes_to(counts, ends) {
            if let Some(counts) = abstraction.undo(push, counts) {
                index.prefetch(counts);
                let distance =
                    FARTHEST.min(entries[row + usize::from(push.end)] + i16::from(push.cost));
                self.earlier.push(Earlier { counts, layout, distance, place: push.origin });
            }
        }
    }

    /// Lowers the distances of the listed states. The first pass over the list loads what the second reads.
    #[inline(always)]
    fn reach_earlier_states(&mut self) -> Result<(), Halt> {
        let (AreaTable { abstraction, entries, index }, mut kept) = (&mut self.table, 0);
        let width = abstraction.places.len();
        for at in 0..self.earlier.len() {
            let state = self.earlier[at];
            let layout = match self.to_goal {
                None => Some(index.insert(state.counts)?),
                Some(_) => index.find(state.counts),
            };
            let Some(layout) = layout else { continue };
            if layout as usize == self.layouts.len() {
                entries.extend(&[DEAD; MOST_PLACES][..width])?;
                self.layouts.push(Layout { counts: state.counts, lowered: 0 })?;
            }
            prefetch(&entries[layout as usize * width + usize::from(state.place)]);
            prefetch(&self.layouts[layout as usize]);
            (self.earlier[kept], kept) = (Earlier { layout, ..state }, kept + 1);
        }
        for &Earlier { layout, distance, place, .. } in &self.earlier[..kept] {
            let known = &mut entries[layout as usize * width + usize::from(place)];
            if distance < *known {
                *known = distance;
                let lowered = &mut self.layouts[layout as usize].lowered;
                if *lowered == 0 {
                    self.open.push(distance as u64, layout)?;
                }
                *lowered |= 1 << place;
            }
        }
        self.earlier.clear();
        Ok(())
    }
}
