//! Which side of a lone box the player is on.
//!
//! A box in a doorway cuts the floor in parts, and the player cannot change parts without moving
//! it. One depth-first pass finds all such cells (Hopcroft and Tarjan). Each part but one is a
//! subtree, so it is known by a range of visiting times.

use super::cells::{Cell, CellMap};
use super::graph::CellGraph;

/// A box's cell together with the player's side of it, numbered densely.
pub(crate) type Stance = u32;

/// No tiling lets one cell cut off more subtrees.
const MAX_CUTS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Entry {
    first: Stance,
    /// When the cell was visited, from 1. Cells that the player can never reach keep 0.
    time: u16,
    cuts: u8,
}

pub(crate) struct Sides {
    entries: CellMap<Entry>,
    /// For each stance but a cell's first, the visiting times of the player's part.
    parts: Vec<(u16, u16)>,
}

impl Sides {
    /// Covers the open cells that are joined to `player`.
    pub fn new(floor: &CellGraph, open: &dyn Fn(Cell) -> bool, player: Cell) -> Self {
        struct Visit {
            cell: Cell,
            tried: usize,
            low: u16,
            cuts: [(u16, u16); MAX_CUTS],
        }
        let visit = |cell, low| Visit { cell, tried: 0, low, cuts: Default::default() };
        let mut entries = floor.map(Entry::default());
        // Stance 0 stands for every cell that is not covered.
        let mut parts = vec![(0, 0)];
        let mut clock = 1;
        entries[player].time = clock;
        let mut stack = vec![visit(player, clock)];
        while let Some(top) = stack.last_mut() {
            if let Some(&next) = floor.around(top.cell).get(top.tried) {
                top.tried += 1;
                if entries[next].time != 0 {
                    top.low = top.low.min(entries[next].time);
                } else if next != Cell::WALL && open(next) {
                    clock += 1;
                    entries[next].time = clock;
                    stack.push(visit(next, clock));
                }
                continue;
            }
            let (low, entry) = (top.low, &mut entries[top.cell]);
            entry.first = parts.len() as Stance;
            parts.push((0, 0));
            parts.extend(&top.cuts[..entry.cuts.into()]);
            let time = entry.time;
            stack.pop();
            let is_first_subtree = time == 2;
            if let Some(parent) = stack.last_mut() {
                parent.low = parent.low.min(low);
                let entry = &mut entries[parent.cell];
                if low >= entry.time && !is_first_subtree {
                    parent.cuts[usize::from(entry.cuts)] = (time, clock);
                    entry.cuts += 1;
                }
            }
        }
        Self { entries, parts }
    }

    /// One stance for each open cell.
    pub fn ignored(floor: &CellGraph, open: &dyn Fn(Cell) -> bool) -> Self {
        let mut entries = floor.map(Entry::default());
        for &cell in floor.cells.iter().filter(|&&cell| open(cell)) {
            entries[cell] = Entry { first: cell.0.into(), time: 1, cuts: 0 };
        }
        Self { entries, parts: vec![(0, 0); floor.size()] }
    }

    /// The number of stances.
    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub fn covers(&self, cell: Cell) -> bool {
        self.entries[cell].time != 0
    }

    #[inline(always)]
    pub fn stance(&self, cell: Cell, player: Cell) -> Stance {
        let Entry { first, cuts, .. } = self.entries[cell];
        if cuts == 0 {
            return first;
        }
        let time = self.entries[player].time;
        let holds = |&stance: &Stance| {
            let (from, to) = self.parts[stance as usize];
            (from..=to).contains(&time)
        };
        (first + 1..=first + Stance::from(cuts)).find(holds).unwrap_or(first)
    }

    pub fn stances(&self, cell: Cell) -> std::ops::RangeInclusive<Stance> {
        let Entry { first, cuts, .. } = self.entries[cell];
        first..=first + Stance::from(cuts)
    }
}
