//! PI-corral pruning: when the player must deal with a corral, deal with it first.
//!
//! Take an area that the player cannot enter, with the boxes that fence it, such that
//!
//! 1. every push that could be the first to move one of its boxes goes into the area,
//! 2. the player can make each of those pushes now, and
//! 3. it is unfinished: one of its boxes is off the goals, or a required goal in it is empty.
//!
//! Every solution makes one of those pushes in time, and all play before that stays outside. Making
//! it at once only frees a cell, so the same pushes still work. This preserves solvability and the
//! fewest pushes, but **not the fewest moves**. It holds on every tiling, for pushing only.

use crate::board::{Cells, Course, Pushes, Way};

/// Narrows `pushes` to those of the qualifying corral that has fewest, and returns the boxes that
/// they move: none if the position is dead. `None` if no corral qualifies.
pub(crate) fn restrict_to_corral<const W: usize>(
    course: &Course<W>,
    boxes: Cells<W>,
    region: Cells<W>,
    required: Cells<W>,
    pushes: &mut Pushes<W>,
) -> Option<Cells<W>> {
    let maze = &*course.maze;
    let corrals = maze.floor - boxes - region;
    if course.way != Way::Push || corrals.is_empty() {
        return None;
    }
    let mut best: Option<(usize, Cells<W>)> = None;
    for corral in maze.regions(corrals) {
        let Some(area) = close_up(course, boxes, region, corral) else { continue };
        let fence = area & boxes;
        if fence.is_within(course.targets) && !required.meets(area - boxes) {
            continue;
        }
        let mut count = 0;
        maze.each_direction(
            #[inline(always)]
            |direction| count += (pushes[direction as usize] & fence).len(),
        );
        if best.is_none_or(|(least, _)| count < least) {
            best = Some((count, fence));
        }
        if count <= 1 {
            break;
        }
    }
    let (_, fence) = best?;
    let mut movable = Cells::NONE;
    maze.each_direction(
        #[inline(always)]
        |direction| {
            pushes[direction as usize] &= fence;
            movable |= pushes[direction as usize];
        },
    );
    Some(movable)
}

/// Grows a corral by whatever box or corral stands in the way of conditions 1 and 2, until they
/// hold. `None` if one of its boxes can be pushed out into the player's region.
fn close_up<const W: usize>(
    course: &Course<W>,
    boxes: Cells<W>,
    region: Cells<W>,
    corral: Cells<W>,
) -> Option<Cells<W>> {
    let maze = &*course.maze;
    let mut area = maze.spread(corral);
    loop {
        let (fence, outside) = (area & boxes, maze.floor - area);
        let out_of_reach = outside - region;
        let (mut escapes, mut hindrances) = (Cells::NONE, Cells::NONE);
        maze.each_direction(
            #[inline(always)]
            |direction| {
                let back = direction.opposite();
                let first = course.movable(fence, direction, outside, maze.floor - fence);
                let ready = maze.beside(first, back, region);
                escapes |= maze.beside(ready, direction, region);
                hindrances |= maze.beside(out_of_reach, direction, first)
                    | maze.beside(out_of_reach, back, ready);
            },
        );
        if !escapes.is_empty() {
            return None;
        }
        if hindrances.is_empty() {
            return Some(area);
        }
        area |= hindrances;
        if !hindrances.is_within(boxes) {
            area |= maze.spread(maze.flood(hindrances - boxes, out_of_reach - boxes));
        }
    }
}
