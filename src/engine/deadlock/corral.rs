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

use crate::engine::analysis::Analysis;
use crate::engine::board::{Cells, PushSet, Way};
use crate::engine::budget::Meter;

/// The boxes of the qualifying corral that has the fewest `pushes`, if there is one. If they have
/// none, the position is dead.
pub(crate) fn pi_corral<const W: usize>(
    analysis: &Analysis<W>,
    (boxes, region): (Cells<W>, Cells<W>),
    required: Cells<W>,
    pushes: &PushSet<W>,
    meter: &mut Meter,
) -> Option<Cells<W>> {
    let maze = &*analysis.maze;
    let corrals = maze.floor - boxes - region;
    if analysis.way != Way::Push || corrals.is_empty() {
        return None;
    }
    // No corral qualifies with a box that the player can push within the region.
    let mut spoilt = analysis.any_movable(boxes, region, region);
    let beside = maze.spread(spoilt) & corrals;
    meter.spend(maze.flood_ticks());
    if !beside.is_empty() {
        spoilt |= maze.flood(beside, corrals);
    }
    let mut best: Option<(usize, Cells<W>)> = None;
    for corral in maze.regions(corrals - spoilt) {
        meter.poll().ok()?;
        let Some(area) = close_up(analysis, [boxes, region, spoilt], corral, meter) else {
            spoilt |= corral;
            continue;
        };
        let fence = area & boxes;
        if fence.is_within(analysis.targets) && !required.meets(area - boxes) {
            continue;
        }
        let count =
            maze.directions.iter().map(|&direction| (pushes[direction] & fence).len()).sum();
        if best.is_none_or(|(least, _)| count < least) {
            best = Some((count, fence));
        }
        if count <= 1 {
            break;
        }
    }
    best.map(|(_, fence)| fence)
}

/// Grows a corral by whatever box or corral stands in the way of conditions 1 and 2, until they
/// hold. `None` if it takes in a `spoilt` box or corral.
fn close_up<const W: usize>(
    analysis: &Analysis<W>,
    [boxes, region, spoilt]: [Cells<W>; 3],
    corral: Cells<W>,
    meter: &mut Meter,
) -> Option<Cells<W>> {
    let maze = &*analysis.maze;
    let mut area = maze.spread(corral);
    loop {
        meter.spend(maze.flood_ticks());
        meter.poll().ok()?;
        let (fence, outside) = (area & boxes, maze.floor - area);
        let out_of_reach = outside - region;
        let mut hindrances = Cells::NONE;
        maze.each_direction(
            #[inline(always)]
            |direction| {
                let back = direction.opposite();
                let first = analysis.movable(fence, direction, outside, maze.floor - fence);
                let ready = maze.beside(first, back, region);
                hindrances |= maze.beside(out_of_reach, direction, first)
                    | maze.beside(out_of_reach, back, ready);
            },
        );
        if hindrances.meets(spoilt) {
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
