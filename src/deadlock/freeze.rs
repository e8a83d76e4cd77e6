//! Boxes that can never move again.
//!
//! Both tests erase every box that could take a live step, until none is left that can. Of the
//! survivors, whichever moved first would have been erased, so none ever moves. They hold on every
//! tiling, for pushing and pulling, and preserve every optimum.

use crate::analysis::Analysis;
use crate::board::{Cell, Cells};
use crate::budget::Meter;

/// The boxes that hold each other in place, wherever the player is. This covers 2x2 blocks.
pub(crate) fn frozen<const W: usize>(analysis: &Analysis<W>, mut boxes: Cells<W>) -> Cells<W> {
    loop {
        let free = analysis.maze.floor - boxes;
        let movable = analysis.any_movable(boxes, free, free);
        if movable.is_empty() {
            return boxes;
        }
        boxes -= movable;
    }
}

/// Whether the box that has just arrived on `moved` leaves some box frozen off the targets.
#[inline]
pub(crate) fn freezes_off_target<const W: usize>(
    analysis: &Analysis<W>,
    boxes: Cells<W>,
    moved: Cell,
) -> bool {
    // No branch here could be predicted.
    let mut can_move = false;
    analysis.maze.each_direction(
        #[inline(always)]
        |direction| {
            let push = analysis.maze.push(analysis.way, moved, direction);
            let is_blocked = boxes.contains(push.to) | boxes.contains(push.other_cell());
            can_move |= analysis.live_pushes[direction].contains(moved) & !is_blocked;
        },
    );
    !can_move && is_stuck_off_target(analysis, boxes, moved)
}

#[inline(never)]
fn is_stuck_off_target<const W: usize>(
    analysis: &Analysis<W>,
    mut boxes: Cells<W>,
    moved: Cell,
) -> bool {
    while boxes.contains(moved) && !boxes.is_within(analysis.targets) {
        let free = analysis.maze.floor - boxes;
        let movable = analysis.any_movable(boxes, free, free);
        if movable.is_empty() {
            return true;
        }
        boxes -= movable;
    }
    false
}

/// All the cells on which anything can still happen: the player's region, grown by erasing each box
/// that the player could move. `None` if a box off its target, an empty required target or the
/// player's finish lies beyond. This is the corral freeze.
pub(crate) fn open_cells<const W: usize>(
    analysis: &Analysis<W>,
    mut boxes: Cells<W>,
    mut region: Cells<W>,
    meter: &mut Meter,
) -> Option<Cells<W>> {
    let maze = &*analysis.maze;
    let mut free = maze.floor - boxes;
    loop {
        let movable = analysis.any_movable(boxes, region, free);
        if movable.is_empty() {
            let is_alive =
                analysis.is_finished(boxes, region) && analysis.required.is_within(boxes | region);
            return is_alive.then_some(region);
        }
        boxes -= movable;
        meter.spend(maze.flood_ticks());
        if boxes.is_empty() || meter.poll().is_err() {
            return Some(maze.floor);
        }
        free |= movable;
        region |= movable;
        if region != free {
            region = maze.flood(region, free);
        }
    }
}
