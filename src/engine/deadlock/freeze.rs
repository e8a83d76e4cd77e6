//! Boxes that can never move again.
//!
//! Both tests erase every box that could take a live step, until none is left that can. Of the
//! survivors, whichever moved first would have been erased, so none ever moves. They hold on every
//! tiling, for pushing and pulling, and preserve every optimum.

use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, Cells, Way};
use crate::engine::budget::Meter;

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
    !can_move(analysis, &boxes, moved) && is_stuck_off_target(analysis, boxes, moved)
}

/// Whether no box is in the way of some live push of the one on `cell`.
#[inline(always)]
fn can_move<const W: usize>(analysis: &Analysis<W>, boxes: &Cells<W>, cell: Cell) -> bool {
    // No branch here could be predicted.
    let mut can_move = false;
    analysis.maze.each_direction(
        #[inline(always)]
        |direction| {
            let push = analysis.maze.push(analysis.way, cell, direction);
            let is_blocked = boxes.contains(push.to) | boxes.contains(push.other_cell());
            can_move |= analysis.live_pushes[direction].contains(cell) & !is_blocked;
        },
    );
    can_move
}

#[inline(never)]
fn is_stuck_off_target<const W: usize>(
    analysis: &Analysis<W>,
    mut boxes: Cells<W>,
    moved: Cell,
) -> bool {
    // Erasing boxes all over a large board is slow, and those near `moved` mostly decide.
    if const { W >= 4 } {
        let maze = &*analysis.maze;
        let is_clearable = |cell| !boxes.contains(cell) || can_move(analysis, &boxes, cell);
        let mut pushes = analysis.live_pushes.of_box(maze, analysis.way, moved);
        if pushes.any(|push| is_clearable(push.to) && is_clearable(push.other_cell())) {
            return false;
        }
        // A box can hinder a pull from two steps away.
        boxes &=
            maze.reach(moved, if analysis.way == Way::Push { boxes } else { maze.spread(boxes) });
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Random, TILINGS, problem};

    #[test]
    fn the_test_near_one_box_agrees_with_the_test_of_the_whole_board() {
        let (mut random, mut freezes) = (Random::new(8), [0; 2]);
        for round in 0..200 {
            let forward = problem::<4>(&random.level(TILINGS[round % 4], (7, 6), 12));
            let backward = forward.reversed(&mut Meter::unlimited());
            for problem in [Some(&forward), backward].into_iter().flatten() {
                let is_lost = |boxes| !frozen(problem, boxes).is_within(problem.targets);
                let others = problem.live.filter(|_| random.below(3) == 0);
                for cell in if is_lost(others) { Cells::NONE } else { problem.live - others } {
                    let boxes = others.with(cell);
                    assert_eq!(freezes_off_target(problem, boxes, cell), is_lost(boxes));
                    freezes[problem.way as usize] += usize::from(is_lost(boxes));
                }
            }
        }
        assert!(freezes.iter().all(|&count| count > 20), "only {freezes:?} boxes froze");
    }
}
