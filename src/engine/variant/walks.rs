//! The walks worth making before a push, when several pushers' moves are counted.
//!
//! Pushers are interchangeable, so one that is in another's way can take over its walk at no cost.
//! The walks between two pushes are thus shortest paths, from cells that are given up to cells that
//! were empty, with other pushers ignored. Call the cells that the box and its pusher enter
//! *gates*. A walk that meets no gate can wait until after the push, unless it brings the pusher
//! for it. So can what is left of a walk, once it is past the gates and on a cell of its own.
//!
//! It is therefore enough to bring one pusher to the box, and to let any of the others cross a gate
//! and stop at the first empty cell. This preserves every optimum, on every tiling, both ways.

use crate::engine::board::{Cell, CellGraph, CellMap, Push};

/// With more pushers, the ways to cross are too many to list, and single steps take their place.
pub(super) const MAX_CROSSING: usize = 4;

pub(super) struct Approach<'a> {
    pub floor: &'a CellGraph,
    pub pushers: &'a [Cell],
    /// How far each pusher is from each cell, with only boxes in the way.
    pub walks: &'a [CellMap<u16>],
    pub push: Push,
}

impl Approach<'_> {
    /// Visits each line-up for the push: every pusher's cell, and the moves that it takes.
    pub fn each(&self, visit: &mut dyn FnMut(&[Cell], u32)) {
        let stand = self.push.stand;
        let mut spots = self.pushers.to_vec();
        if spots.contains(&stand) {
            return self.cross(&mut spots, 0, visit);
        }
        for (mover, walks) in self.walks.iter().enumerate() {
            if walks[stand] != u16::MAX {
                spots[mover] = stand;
                self.cross(&mut spots, walks[stand].into(), visit);
                spots[mover] = self.pushers[mover];
            }
        }
    }

    fn is_gate(&self, cell: Cell) -> bool {
        cell == self.push.to || cell == self.push.end
    }

    fn cross(&self, spots: &mut [Cell], moves: u32, visit: &mut dyn FnMut(&[Cell], u32)) {
        let Push { stand, to, end, .. } = self.push;
        if spots.iter().all(|&cell| cell == stand || !self.is_gate(cell)) {
            visit(spots, moves);
        }
        if spots.len() > MAX_CROSSING {
            return;
        }
        for (pusher, (&home, walks)) in self.pushers.iter().zip(self.walks).enumerate() {
            if spots[pusher] != home || home == stand {
                continue;
            }
            let mut stops = Vec::new();
            for gate in [to, end].into_iter().filter(|&gate| walks[gate] != u16::MAX) {
                self.find_stops(gate, walks, spots, &mut stops);
            }
            for stop in stops {
                spots[pusher] = stop;
                self.cross(spots, moves + u32::from(walks[stop]), visit);
            }
            spots[pusher] = home;
        }
    }

    /// The first empty cells on the shortest walks that go on from a cell.
    fn find_stops(&self, from: Cell, walks: &CellMap<u16>, spots: &[Cell], stops: &mut Vec<Cell>) {
        for &next in self.floor.around(from).iter().filter(|&&at| walks[at] == walks[from] + 1) {
            if self.is_gate(next) || spots.contains(&next) {
                self.find_stops(next, walks, spots, stops);
            } else if !self.pushers.contains(&next) && !stops.contains(&next) {
                stops.push(next);
            }
        }
    }
}
