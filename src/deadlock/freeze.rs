//! Boxes that can never move again.
//!
//! Both tests erase every box that could take a live step, until none is left that can. Of the
//! survivors, whichever moved first would have been erased, so none ever moves. They hold on every
//! tiling, for pushing and pulling, and preserve every optimum.

use crate::board::{Cell, Cells, Course};

/// The boxes that hold each other fast, wherever the player is. This covers 2x2 blocks.
pub(crate) fn frozen<const W: usize>(course: &Course<W>, mut boxes: Cells<W>) -> Cells<W> {
    loop {
        let free = course.maze.floor - boxes;
        let movable = course.any_movable(boxes, free, free);
        if movable.is_empty() {
            return boxes;
        }
        boxes -= movable;
    }
}

/// Whether the box that has just arrived on `moved` leaves some box frozen off the targets.
#[inline]
pub(crate) fn freezes_off_target<const W: usize>(
    course: &Course<W>,
    boxes: Cells<W>,
    moved: Cell,
) -> bool {
    let maze = &*course.maze;
    let can_move = maze.directions.iter().any(|&direction| {
        let (stand, end) = course.way.player_cells(maze, moved, direction);
        course.live_pushes[direction as usize].contains(moved)
            && !boxes.contains(maze.next(moved, direction))
            && !boxes.contains(if end == moved { stand } else { end })
    });
    !can_move && is_stuck_off_target(course, boxes, moved)
}

fn is_stuck_off_target<const W: usize>(
    course: &Course<W>,
    mut boxes: Cells<W>,
    moved: Cell,
) -> bool {
    while boxes.contains(moved) && !boxes.is_within(course.targets) {
        let free = course.maze.floor - boxes;
        let movable = course.any_movable(boxes, free, free);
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
pub(crate) fn confinement<const W: usize>(
    course: &Course<W>,
    mut boxes: Cells<W>,
    mut region: Cells<W>,
) -> Option<Cells<W>> {
    let maze = &*course.maze;
    let mut free = maze.floor - boxes;
    loop {
        let movable = course.any_movable(boxes, region, free);
        if movable.is_empty() {
            let is_alive =
                course.is_finished(boxes, region) && course.required.is_within(boxes | region);
            return is_alive.then_some(region);
        }
        boxes -= movable;
        if boxes.is_empty() {
            return Some(maze.floor);
        }
        free |= movable;
        region |= movable;
        if region != free {
            region = maze.flood(region, free);
        }
    }
}
