//! Cuts the floor into areas at its narrowest places. Any partition would be sound.

use crate::engine::board::{Cell, CellGraph, CellMap};

/// Areas that hold each cell once, and none of which has more than `most` live cells.
pub(super) fn areas(graph: &CellGraph, is_live: &CellMap<bool>, most: usize) -> Vec<Vec<Cell>> {
    let (mut done, mut pending) = (Vec::new(), vec![graph.cells.clone()]);
    while let Some(area) = pending.pop() {
        let live = area.iter().filter(|&&cell| is_live[cell]).count();
        if live <= most {
            done.push(area);
            continue;
        }
        let cuts = area.iter().map(|&seed| best_cut(graph, (&area, seed), is_live));
        let (_, part) = cuts.min_by_key(|cut| cut.0).expect("the area has a cell");
        pending.push(area.into_iter().filter(|cell| !part.contains(cell)).collect());
        pending.push(part);
    }
    done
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
