//! Cuts the floor into areas at its narrowest places. Any partition would be sound.

use std::cmp::Reverse;

use super::abstraction::Abstraction;
use super::game::ConcreteGame;
use crate::engine::board::{Cell, CellGraph, CellMap};
use crate::engine::budget::Meter;

/// The abstractions of areas that hold each cell once. None has more than `most_states`, unless it has
/// only one live cell. `None` if even such an area has no abstraction.
///
/// Few cells can have many states: the boxes are also counted in each part of the floor that the area cuts off.
pub(super) fn areas(
    game: &ConcreteGame,
    most_states: u64,
    meter: &mut Meter,
) -> Option<Vec<Abstraction>> {
    let (graph, is_live) = (&game.graph, &game.is_live);
    let (mut done, mut pending) = (Vec::new(), vec![graph.cells.clone()]);
    while let Some(area) = pending.pop() {
        let is_least = area.iter().filter(|&&cell| is_live[cell]).count() <= 1;
        match Abstraction::new(game, &area, meter) {
            Some(whole) if is_least || whole.most_states <= most_states => done.push(whole),
            None if is_least => return None,
            _ => {
                meter.spend(20 * area.len().pow(2) as u64);
                let cuts = area.iter().map(|&seed| best_cut(graph, (&area, seed), is_live));
                let (_, part) = cuts.min_by_key(|cut| cut.0)?;
                pending.push(area.into_iter().filter(|cell| !part.contains(cell)).collect());
                pending.push(part);
            }
        }
    }
    join_neighbours(game, &mut done, most_states, meter);
    Some(done)
}

/// Joins two areas for as long as some fit together: those with the longest border first, and then the smallest.
fn join_neighbours(
    game: &ConcreteGame,
    areas: &mut Vec<Abstraction>,
    most_states: u64,
    meter: &mut Meter,
) {
    let mut too_large = Vec::new();
    loop {
        let mut unions = Vec::new();
        for (second, one) in areas.iter().enumerate() {
            for (first, other) in areas[..second].iter().enumerate() {
                let around = one.area.iter().flat_map(|&cell| game.graph.around(cell));
                let border = around.filter(|&&cell| other.holds(cell)).count();
                if border > 0 {
                    let mut cells = [&one.area[..], &other.area].concat();
                    cells.sort_unstable();
                    unions.push((border, cells, [first, second]));
                }
            }
        }
        meter.spend(10 * (areas.len() * game.graph.cells.len()) as u64);
        unions.retain(|(_, cells, _)| !too_large.contains(cells));
        unions.sort_by_key(|(border, cells, _)| (Reverse(*border), cells.len()));
        let fitting = unions.into_iter().find_map(|(_, cells, pair)| {
            let union =
                Abstraction::new(game, &cells, meter).filter(|it| it.most_states <= most_states);
            too_large.extend(union.is_none().then_some(cells));
            Some((union?, pair))
        });
        let Some((union, [first, second])) = fitting else { return };
        areas[first] = union;
        areas.swap_remove(second);
    }
}

/// Grows a part of the area from a seed, always by the cell with the most neighbours in it.
/// Returns the stage that cuts the fewest edges for each pair of live cells that it parts, and that ratio.
fn best_cut(
    graph: &CellGraph,
    (area, seed): (&[Cell], Cell),
    is_live: &CellMap<bool>,
) -> (usize, Vec<Cell>) {
    let total = area.iter().filter(|&&cell| is_live[cell]).count();
    let (mut is_outside, mut links) = (graph.map(false), graph.map(0_usize));
    area.iter().for_each(|&cell| is_outside[cell] = true);
    let (mut part, mut frontier, mut live, mut edges) = (Vec::new(), vec![seed], 0, 0);
    let mut best = (usize::MAX, 0);
    while let Some(at) = (0..frontier.len()).rev().max_by_key(|&at| links[frontier[at]]) {
        let cell = frontier.remove(at);
        (is_outside[cell], edges) = (false, edges - links[cell]);
        part.push(cell);
        live += usize::from(is_live[cell]);
        for &next in graph.around(cell).iter().filter(|&&next| is_outside[next]) {
            if links[next] == 0 {
                frontier.push(next);
            }
            links[next] += 1;
            edges += 1;
        }
        if 0 < live && live < total {
            best = best.min(((edges << 20) / (live * (total - live)), part.len()));
        }
    }
    part.truncate(best.1);
    (best.0, part)
}
