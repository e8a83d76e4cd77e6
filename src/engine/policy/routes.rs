//! The assignment of boxes to the target position, and the cells that their routes cross.

use std::sync::Arc;

use super::tiles::{Content, Tiles};
use crate::engine::board::{Cell, CellGraph, CellMap, Distances, Stance, Way};
use crate::engine::bound::Assignment;
use crate::engine::budget::Meter;

/// What the assignment says of a box in some stance.
#[derive(Clone, Copy)]
pub(super) struct Assigned {
    /// The distances to its own target, and to any target less that target's price.
    pub distance: i32,
    pub value: i32,
    /// That of the route to its own target.
    pub delay: u8,
}

pub(super) const NO_ROUTE: u8 = 9;

/// A box's shortest way to its target on the empty board.
#[derive(Clone, Default)]
struct Route {
    start: Option<(Cell, Stance)>,
    /// The cells that the box and the player need. The last is the target.
    cells: Vec<Cell>,
    /// Twice the number of other boxes on it, and one more if its target should wait for another.
    delay: u8,
}

pub(super) struct Routes {
    assignment: Assignment,
    /// The cost of the assignment, if there is one.
    pub total: Option<u32>,
    /// How many of the boxes' shortest routes to their targets need each cell.
    pub traffic: CellMap<u16>,
    /// For each cell, the least [`Route::delay`] of the routes that need it, or [`NO_ROUTE`].
    pub least_delay: CellMap<u8>,
    /// That to each target.
    routes: Vec<Route>,
    /// Each stance's value, and the number of the position for which that was found.
    values: Vec<(i32, u32)>,
    position: u32,
}

impl Routes {
    pub fn new(graph: &CellGraph, distances: Arc<Distances>) -> Self {
        Self {
            total: None,
            traffic: graph.map(0),
            routes: vec![Route::default(); distances.columns()],
            least_delay: graph.map(NO_ROUTE),
            values: vec![(0, 0); distances.stance_count()],
            position: 0,
            assignment: Assignment::new(distances),
        }
    }

    /// Assigns the boxes of another position. Only the routes that change are traced again.
    pub fn update(
        &mut self,
        (graph, way): (&CellGraph, Way),
        (boxes, player): (&[Cell], Cell),
        meter: &mut Meter,
    ) {
        self.position = self.position.wrapping_add(1);
        self.total = self.assignment.solve(boxes.iter().copied(), player, meter);
        let distances = &*self.assignment.distances;
        for &(mut cell) in boxes {
            let mut stance = distances.stance(cell, player);
            let Some(column) = self.column_of(stance) else { return };
            let Route { start, cells: route, .. } = &mut self.routes[column];
            if start.replace((cell, stance)) == Some((cell, stance)) {
                continue;
            }
            route.drain(..).for_each(|cell| self.traffic[cell] -= 1);
            for left in (0..distances.row(stance)[column]).rev() {
                let Some(push) = graph.pushes_from(way, cell).find(|push| {
                    distances.row(distances.stance(push.to, push.end))[column] == left
                        && distances.stance(cell, push.stand) == stance
                }) else {
                    break;
                };
                for needed in [push.other_cell(), push.to] {
                    if !route.iter().rev().take(2).any(|&cell| cell == needed) {
                        route.push(needed);
                        self.traffic[needed] += 1;
                    }
                }
                (cell, stance) = (push.to, distances.stance(push.to, push.end));
            }
            meter.spend(25 * route.len() as u64);
        }
    }

    /// Finds the delay of each route, and reports the boxes that alone stand in the way of one.
    pub fn find_delays(
        &mut self,
        tiles: &Tiles,
        is_premature: &dyn Fn(Cell) -> bool,
        blockers: &mut Vec<Cell>,
        meter: &mut Meter,
    ) {
        self.least_delay.fill(NO_ROUTE);
        blockers.clear();
        for Route { start, cells, delay } in &mut self.routes {
            let (Some((start, _)), Some(&target)) = (*start, cells.last()) else {
                *delay = NO_ROUTE;
                continue;
            };
            let is_blocked = |&&cell: &&Cell| {
                matches!(tiles.contents[cell], Content::MisplacedBox | Content::PlacedBox)
                    & (cell != start)
            };
            let boxes = cells.iter().filter(is_blocked).count();
            *delay = (2 * boxes + usize::from(is_premature(target))).min(8) as u8;
            if *delay == 2 {
                blockers.extend(cells.iter().find(is_blocked));
            }
            for &cell in &*cells {
                self.least_delay[cell] = self.least_delay[cell].min(*delay);
            }
            meter.spend(3 * cells.len() as u64);
        }
    }

    /// The target of a box of the position.
    #[inline]
    pub fn column_of(&self, stance: Stance) -> Option<usize> {
        self.total
            .filter(|_| !self.routes.is_empty())
            .and_then(|_| self.assignment.column_of(stance))
    }

    #[inline]
    pub fn stance(&self, cell: Cell, player: Cell) -> Stance {
        self.assignment.distances.stance(cell, player)
    }

    /// For a box whose target is `column`. Moving it changes the assignment's cost by at most the
    /// change in its distance, and by at least the change in its value.
    #[inline(always)]
    pub fn assess(&mut self, stance: Stance, column: Option<usize>) -> Assigned {
        let distances = &*self.assignment.distances;
        let Some(column) = column else {
            let nearest = distances.nearest(stance);
            return Assigned { distance: nearest, value: nearest, delay: NO_ROUTE };
        };
        let (row, (value, position)) = (distances.row(stance), &mut self.values[stance as usize]);
        if std::mem::replace(position, self.position) != self.position {
            *value = self.assignment.value(stance);
        }
        Assigned { distance: row[column], value: *value, delay: self.routes[column].delay }
    }
}
