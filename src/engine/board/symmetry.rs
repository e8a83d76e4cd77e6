//! The reflections and rotations under which a square board stays the same.

use super::cells::{Cell, CellMap};
use super::graph::CellGraph;
use crate::game::level::{Position, Tiling};

/// The maps of cells that keep the floor and each of some sets, other than the identity.
pub(crate) fn symmetries(graph: &CellGraph, sets: &[Vec<Cell>]) -> Vec<CellMap<Cell>> {
    let span = |coordinate: fn(Position) -> u16| {
        let all = graph.cells.iter().map(|&cell| coordinate(graph.position(cell)));
        all.fold((u16::MAX, 0), |(low, high), value| (low.min(value), high.max(value)))
    };
    let ((left, right), (top, bottom)) = (span(Position::x), span(Position::y));
    let symmetry = |kind: u8| {
        let turn = |cell| {
            let at = graph.position(cell);
            let x = if kind & 1 == 0 { at.x() - left } else { right - at.x() };
            let y = if kind & 2 == 0 { at.y() - top } else { bottom - at.y() };
            let (x, y) = if kind & 4 == 0 { (x, y) } else { (y, x) };
            graph.cell(Position::new(left + x, top + y))
        };
        let keeps = |set: &Vec<Cell>| set.iter().all(|&at| set.binary_search(&turn(at)).is_ok());
        (sets.iter().all(keeps) && keeps(&graph.cells)).then(|| {
            let mut map = graph.map(Cell::WALL);
            graph.cells.iter().for_each(|&cell| map[cell] = turn(cell));
            map
        })
    };
    (1..8).filter(|_| graph.tiling == Tiling::Square).filter_map(symmetry).collect()
}
