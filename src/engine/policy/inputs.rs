//! The ranker's inputs. Each is a few small facts together, and selects one row of weights.
//!
//! They come in four groups, so that sums can be shared: for the position, for the box that moves,
//! for the cell where it ends, and for the move itself. Any change here needs new weights, and
//! a higher [`VERSION`].

use super::routes::Assigned;
use super::tiles::{CROSS_PATTERNS, LINE_PATTERNS, Patterns, RAY_PATTERNS, RING_PATTERNS};
use super::view::{Set, View, WalkOrigin};
use crate::engine::board::{Cell, UNREACHABLE};
use crate::engine::expand::Child;

/// Declares a function that gives a row for each list of facts, and the row after its last.
/// A fact is `value => count`, and larger values are clipped. Four `shared` facts use the same rows.
macro_rules! inputs {
    ($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $first:tt..$end:ident {
        $(let $pattern:pat = $definition:expr;)*
        $([$($value:expr => $count:expr),+];)+
        $(shared $shared:expr => $rows:ident;)?
    }) => {
        const $end: usize = $first $(+ 1 $(* $count)+)+ $(+ $rows)?;
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name($($argument: $type),*) -> [u16; [$(1 $(* $count)+),+ $(, $rows, $rows, $rows, $rows)?].len()] {
            $(let $pattern = $definition;)*
            let mut end = $first;
            [$({
                let (mut row, size) = (0, 1 $(* $count)+);
                $(row = row * $count + usize::from($value).min($count - 1);)+
                end += size;
                (end - size + row) as u16
            }),+ $(, end as u16 + $shared[0], end as u16 + $shared[1], end as u16 + $shared[2], end as u16 + $shared[3])?]
        }
    };
}

/// Weights state the version of the inputs on which they were trained.
pub(super) const VERSION: u32 = 1;
/// How many rows of weights the network for boxes needs, and that for moves.
pub(super) const ROWS: [usize; 2] = [BOX_END, MOVE_END];
pub(super) const BOX_INPUTS: usize = 14;

/// 0, 1, 2, 3, then two steps for each doubling: 4-5, 6-7, 8-11, 12-15 and so on.
#[inline]
fn scale(number: usize) -> usize {
    if number < 4 {
        return number;
    }
    let bits = number.ilog2() as usize;
    2 * bits + (number >> (bits - 1) & 1)
}

/// From 0 for a large fall, through 7 for none, to 14 for a large rise, and 15 if it is unbounded.
#[inline]
fn change(by: i32) -> usize {
    let size = scale(by.unsigned_abs() as usize).min(7);
    match by {
        ..0 => 7 - size,
        _ => 7 + size + usize::from(by > UNREACHABLE / 2),
    }
}

inputs! {
    fn of_position(view: &View) -> 0..POSITION_END {
        let last = view.last_move.map_or(4, |(from, to)| {
            2 * usize::from(view.has(Set::Target, from)) + usize::from(view.has(Set::Target, to))
        });
        [view.regions - 1 => 6, view.is_final => 2];
        [scale(view.misplaced) => 12, 4 * view.misplaced / view.boxes.len().max(1) => 4];
        [scale(view.starved) => 5, scale(view.stranded) => 5, view.routes.total.is_some() => 2];
        [last => 5, scale(view.gained) => 6];
        [view.density => 14];
        [view.freedom => 9, view.blockers.len() => 4];
    }
}

inputs! {
    /// `moves` is how many macro moves the box has.
    fn of_box(view: &View, cell: Cell, assigned: Assigned, moves: usize) -> POSITION_END..BOX_END {
        let Patterns { ring, cross, lines, rays } = view.tiles.around(cell);
        let has = |set| view.has(set, cell);
        let is_placed = has(Set::Target);
        [ring => RING_PATTERNS];
        [cross => CROSS_PATTERNS, is_placed => 2];
        [lines => LINE_PATTERNS, is_placed => 2];
        [view.distance::<6>(WalkOrigin::LastFrom, cell) => 7, view.distance::<6>(WalkOrigin::LastTo, cell) => 7, is_placed => 2];
        [has(Set::WasMovable) => 2, has(Set::ByCorral) => 2, has(Set::ByGained) => 2, has(Set::Origin) => 2,
            has(Set::Stranded) => 2, has(Set::Entrances) => 2, is_placed => 2];
        [view.distance::<5>(WalkOrigin::EmptyTargets, cell) => 6, view.distance::<5>(WalkOrigin::MisplacedBoxes, cell) => 6];
        [scale(view.routes.traffic[cell].into()) => 6, view.distance::<5>(WalkOrigin::Shortfall, cell) => 6, is_placed => 2];
        [scale(assigned.distance as usize) => 11, scale(moves) => 12];
        [assigned.delay => 10, view.routes.least_delay[cell] => 10];
        [view.distance::<5>(WalkOrigin::Blockers, cell) => 6, has(Set::ByUnfinishedCorral) => 2, is_placed => 2];
        shared rays => RAY_PATTERNS;
    }
}

inputs! {
    /// The box that moves is off the tiles.
    fn of_destination(view: &View, cell: Cell) -> BOX_END..DESTINATION_END {
        let Patterns { ring, cross, lines, rays } = view.tiles.around(cell);
        let has = |set| view.has(set, cell);
        let is_target = has(Set::Target);
        [ring => RING_PATTERNS];
        [cross => CROSS_PATTERNS, is_target => 2];
        [lines => LINE_PATTERNS, is_target => 2];
        [view.distance::<6>(WalkOrigin::LastFrom, cell) => 7, view.distance::<6>(WalkOrigin::LastTo, cell) => 7];
        [has(Set::Starved) => 2, has(Set::Outermost) => 2, has(Set::Innermost) => 2, has(Set::Premature) => 2,
            has(Set::Entrances) => 2, has(Set::Origin) => 2, is_target => 2];
        [scale(view.routes.traffic[cell].into()) => 7, view.distance::<5>(WalkOrigin::EmptyTargets, cell) => 6];
        [view.routes.least_delay[cell] => 10, view.distance::<5>(WalkOrigin::Blockers, cell) => 6];
        [view.distance::<5>(WalkOrigin::MisplacedBoxes, cell) => 6, view.distance::<5>(WalkOrigin::Shortfall, cell) => 6,
            has(Set::ByUnfinishedCorral) => 2];
        shared rays => RAY_PATTERNS;
    }
}

inputs! {
    fn of_move(view: &View, child: &Child, before: Assigned, after: Assigned) -> DESTINATION_END..MOVE_END {
        let step = child.step;
        let (pushes, rise) = (usize::from(step.pushes), after.value - before.value);
        let detour = i32::from(step.pushes) + after.distance - before.distance;
        let regions = (2 + usize::from(child.regions)).saturating_sub(view.regions.into());
        let links = (1 + usize::from(child.links)).saturating_sub(view.links.into());
        let [front, one_flank, other_flank] = view.tiles.ahead(step.to, child.direction);
        [scale(pushes) => 11, view.has(Set::Target, step.from) => 2, view.has(Set::Target, step.to) => 2, child.is_new => 2];
        [change(rise) => 16, scale((i32::from(step.pushes) + rise).max(0) as usize / 2) => 6];
        [scale(detour.max(0) as usize / 2) => 8, scale(after.distance as usize) => 10];
        [regions => 5, step.parts - 1 => 3, child.opens => 2, links => 3];
        [scale(child.shut_off.into()) => 14, child.can_return => 2];
        [scale(child.gained.into()) => 11, child.marks_gained => 4, child.marks_shut_off => 4];
        [front => 6, one_flank => 6, other_flank => 6];
    }
}
