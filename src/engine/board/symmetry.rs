//! The reflections and rotations under which a square board stays the same.

use super::cells::{Cell, CellMap};
use super::graph::CellGraph;
use crate::game::level::Tiling;
use crate::game::symmetry::Automorphism;

/// The maps of cells that keep the floor and each of some sets, other than the identity.
pub(crate) fn symmetries(graph: &CellGraph, sets: &[Vec<Cell>]) -> Vec<CellMap<Cell>> {
    if graph.tiling != Tiling::Square {
        return Vec::new();
    }
    let mut floor = Vec::from_iter(graph.cells.iter().map(|&cell| graph.position(cell)));
    floor.sort_unstable();
    let as_map = |symmetry: Automorphism| {
        let mut map = graph.map(Cell::WALL);
        graph
            .cells
            .iter()
            .for_each(|&cell| map[cell] = graph.cell(symmetry.image(graph.position(cell))));
        map
    };
    let keeps = |map: &CellMap<Cell>, set: &[Cell]| {
        set.iter().all(|&at| set.binary_search(&map[at]).is_ok())
    };
    Automorphism::all(graph.tiling, &floor)
        .map(as_map)
        .filter(|map| sets.iter().all(|set| keeps(map, set)))
        .collect()
}
