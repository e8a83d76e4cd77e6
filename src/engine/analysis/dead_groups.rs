//! The tables of dead pairs and dead triples. `deadlock::groups` builds them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::engine::board::{Cell, CellGraph, CellMap, Cells};
use crate::engine::budget::{Charge, Halt, MemoryLimit};
use crate::engine::store::Arena;

/// The cells of two or three boxes, in rising order. A pair has [`Cell::WALL`] for its first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Group(pub [Cell; 3]);

impl Group {
    #[inline]
    pub fn sorted([a, b, c]: [Cell; 3]) -> Self {
        let (low, high) = (a.min(b), a.max(b));
        Self([low.min(c), c.clamp(low, high), high.max(c)])
    }
}

/// The dead groups of one size that contain no smaller dead group.
pub(crate) struct DeadGroups<const W: usize> {
    /// Numbers the live cells from 1, leaving 0 to the wall.
    pub numbers: CellMap<u16>,
    stride: usize,
    /// The cells that share some dead group with a cell.
    partners: Arena<Cells<W>>,
    /// For triples, the cells that complete a dead group with two cells.
    thirds: Arena<Cells<W>>,
    /// Where the player must be for a group to be dead.
    regions: FxHashMap<Group, Cells<W>>,
    charge: Charge,
}

impl<const W: usize> DeadGroups<W> {
    pub fn new(
        graph: &CellGraph,
        live: &[Cell],
        size: usize,
        memory: &MemoryLimit,
    ) -> Result<Self, Halt> {
        let (mut numbers, stride) = (graph.map(0), live.len() + 1);
        live.iter().zip(1..).for_each(|(&cell, number)| numbers[cell] = number);
        Ok(Self {
            numbers,
            stride,
            partners: Arena::with_len(memory, graph.size())?,
            thirds: Arena::with_len(memory, if size == 3 { stride * stride } else { 0 })?,
            regions: FxHashMap::default(),
            charge: Charge::new(memory),
        })
    }

    /// Records that a group is dead if the player is in `region`.
    pub fn insert(&mut self, group: Group, region: Cells<W>) -> Result<(), Halt> {
        self.charge.add(2 * size_of::<(Group, Cells<W>)>())?;
        self.regions.insert(group, region);
        let [a, b, c] = group.0;
        for [x, y, z] in [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
            if y != Cell::WALL {
                self.partners[x.index()].insert(y);
            }
            if a != Cell::WALL {
                let index = self.third_index(x, y);
                self.thirds[index].insert(z);
            }
        }
        Ok(())
    }

    /// The player cells from which a group is dead.
    #[inline]
    pub fn region(&self, cells: [Cell; 3]) -> &Cells<W> {
        self.regions.get(&Group::sorted(cells)).unwrap_or(&Cells::NONE)
    }

    fn third_index(&self, a: Cell, b: Cell) -> usize {
        usize::from(self.numbers[a]) * self.stride + usize::from(self.numbers[b])
    }
}

/// Each table appears when it has been built.
#[derive(Default)]
pub(crate) struct DeadGroupTables<const W: usize> {
    pub pairs: OnceLock<DeadGroups<W>>,
    pub triples: OnceLock<DeadGroups<W>>,
}

impl<const W: usize> DeadGroupTables<W> {
    /// Whether the box on `moved` is part of a dead group.
    #[inline]
    pub fn is_dead(&self, boxes: Cells<W>, moved: Cell, player: Cell) -> bool {
        let Some(pairs) = self.pairs.get() else { return false };
        for other in pairs.partners[moved.index()] & boxes {
            if pairs.region([Cell::WALL, moved, other]).contains(player) {
                return true;
            }
        }
        let Some(triples) = self.triples.get() else { return false };
        let mut partners = triples.partners[moved.index()] & boxes;
        for second in partners {
            partners.remove(second);
            for third in triples.thirds[triples.third_index(moved, second)] & partners {
                if triples.region([moved, second, third]).contains(player) {
                    return true;
                }
            }
        }
        false
    }
}
