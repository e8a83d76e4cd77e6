//! The reflections and rotations under which a square board stays the same.

use super::cells::{Cell, CellMap, Cells};
use super::graph::{CellGraph, Push, Way};
use super::maze::{Maze, State};
use super::walks::Walker;
use crate::engine::budget::{Halt, Meter};
use crate::game::level::Tiling;
use crate::game::symmetry::Automorphism;

/// The identity, and then the other maps of cells that keep the floor and each of some sets.
pub(crate) fn symmetry_group(graph: &CellGraph, sets: &[Vec<Cell>]) -> Vec<CellMap<Cell>> {
    let mut identity = graph.map(Cell::WALL);
    graph.cells.iter().for_each(|&cell| identity[cell] = cell);
    if graph.tiling != Tiling::Square {
        return vec![identity];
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
    let others = Automorphism::all(graph.tiling, &floor).map(as_map);
    let others = others.filter(|map| sets.iter().all(|set| keeps(map, set)));
    std::iter::once(identity).chain(others).collect()
}

pub(crate) fn image<const W: usize>(map: &CellMap<Cell>, cells: Cells<W>) -> Cells<W> {
    cells.into_iter().map(|cell| map[cell]).collect()
}

/// Replaces each state of a path but the first by its image that the shortest walk and one push lead to.
pub(crate) fn align_images<const W: usize>(
    (maze, way): (&Maze<W>, Way),
    group: &[CellMap<Cell>],
    states: &mut [State<W>],
    meter: &mut Meter,
) -> Result<(), Halt> {
    for at in 1..states.len() {
        let (before, stored) = (states[at - 1], states[at]);
        let mut walker = Walker::new(maze, &Vec::from_iter(before.boxes));
        meter.spend(walker.measure(maze, &[before.player], &[]));
        meter.poll()?;
        let walk_before = |next: &State<W>| {
            let (from, to) = (before.boxes - next.boxes, next.boxes - before.boxes);
            let fits = |push: &Push| Cells::of(push.to) == to && push.end == next.player;
            walker.distance(maze.pushes_from(way, from.lowest()).find(fits)?.stand)
        };
        let images = group
            .iter()
            .map(|map| State { boxes: image(map, stored.boxes), player: map[stored.player] });
        states[at] =
            images.min_by_key(|next| walk_before(next).unwrap_or(u16::MAX)).unwrap_or(stored);
    }
    Ok(())
}
