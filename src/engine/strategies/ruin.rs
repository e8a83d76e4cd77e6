//! Takes the moves in one part of the board out of a path, so that a search can make them anew.
//!
//! On a large level most of a failed path is sound, and cutting off its end loses the good with the
//! bad. This is the ruin step of ruin and recreate (Schrimpf and others, 2000).

use crate::engine::board::{Cell, Cells, MacroSearch, PushSet, State};
use crate::engine::budget::Meter;
use crate::engine::problem::Problem;

/// The path without the macro moves that begin or end in the `zone`.
///
/// A move elsewhere is lost if it needs one of those. When more than `most_lost` have been, the path
/// is kept whole up to that point, since an early move often opens the way for all the others.
pub(super) fn ruin<const W: usize>(
    problem: &Problem<W>,
    path: &[State<W>],
    zone: Cells<W>,
    most_lost: u32,
    meter: &mut Meter,
) -> Vec<State<W>> {
    let (mut kept, mut lost) = (Vec::from_iter(path.first().copied()), 0);
    let mut search = MacroSearch::default();
    for at in 1..path.len() {
        let (before, after, state) = (path[at - 1], path[at], kept[kept.len() - 1]);
        if (before.boxes ^ after.boxes).meets(zone) {
            continue;
        }
        let next = if state == before {
            Some(after)
        } else {
            let cells = [before.boxes - after.boxes, after.boxes - before.boxes];
            make_move(problem, &mut search, state, cells.map(|it| it.lowest()), after, meter)
        };
        lost += u32::from(next.is_none());
        kept.extend(next);
        if lost > most_lost {
            (kept, lost) = (path[..=at].to_vec(), 0);
        }
    }
    kept
}

/// The position after a macro move, if it can be made. Of the sides on which the player can end,
/// it takes the one with most of the region that the player has in the `model`.
fn make_move<const W: usize>(
    problem: &Problem<W>,
    search: &mut MacroSearch<W>,
    state: State<W>,
    [from, to]: [Cell; 2],
    model: State<W>,
    meter: &mut Meter,
) -> Option<State<W>> {
    let (maze, mut first) = (&*problem.maze, PushSet::NONE);
    let region = maze.region(&state);
    problem.pushes(state.boxes, region, &mut first);
    meter.spend(20 * maze.flood_ticks());
    if !first.boxes.contains(from) {
        return None;
    }
    problem.explore_box(from, (state.boxes, region), &first, search, meter);
    let wanted = maze.region(&model);
    let arrivals = (0..search.found.len()).filter(|&at| search.found[at].to == to);
    let at = arrivals.max_by_key(|&at| (search.region_after(at) & wanted).len())?;
    Some(State { boxes: state.boxes.without(from).with(to), player: search.found[at].player })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::level::Position;
    use crate::testing::problem;

    /// Ruins the path of these macro moves around one cell, and gives the moves that are left.
    fn moves_left(
        rows: &[&str],
        moves: &[[(u16, u16); 2]],
        (zone, most_lost): ((u16, u16), u32),
    ) -> Vec<[(u16, u16); 2]> {
        let (problem, meter) =
            (problem::<2>(&rows.join("\n").parse().unwrap()), &mut Meter::unlimited());
        let cell = |(x, y)| problem.maze.cell(Position::new(x, y));
        let mut path = vec![State { boxes: problem.origin, player: problem.player.unwrap() }];
        for cells in moves {
            let (search, last) = (&mut MacroSearch::default(), path[path.len() - 1]);
            path.push(make_move(&problem, search, last, cells.map(cell), last, meter).unwrap());
        }
        let kept = ruin(&problem, &path, Cells::of(cell(zone)), most_lost, meter);
        let pair = |cells: Cells<2>| problem.maze.position(cells.lowest());
        let step = |it: &[State<2>]| [it[0].boxes - it[1].boxes, it[1].boxes - it[0].boxes];
        kept.windows(2).map(|it| step(it).map(pair).map(|at| (at.x(), at.y()))).collect()
    }

    #[test]
    fn moves_elsewhere_are_kept() {
        let rows = ["#########", "#. $@$ .#", "#########"];
        let (left, right) = ([(3, 1), (1, 1)], [(5, 1), (7, 1)]);
        assert_eq!(moves_left(&rows, &[left, right], ((3, 1), 0)), [right]);
        assert_eq!(moves_left(&rows, &[left, right], ((7, 1), 0)), [left]);
    }

    #[test]
    fn a_move_that_too_many_others_need_is_kept() {
        let rows = ["######", "#@$ .#", "### ##", "###$##", "###.##", "######"];
        let moves = [[(2, 1), (4, 1)], [(3, 3), (3, 4)]];
        assert!(moves_left(&rows, &moves, ((2, 1), 1)).is_empty());
        assert_eq!(moves_left(&rows, &moves, ((2, 1), 0)), moves);
    }
}
