//! Rewrites a solution with fewer macro moves.
//!
//! A solution with few steps pushes each box a little whenever the player passes it. A search gains
//! nothing by that, so the ranker should not learn it.

use super::script::PlayedMove;
use crate::engine::board::{Cell, MacroSearch, PushSet, State};
use crate::engine::budget::Meter;
use crate::engine::problem::Problem;
use crate::game::level::Moves;

/// Two moves are joined only if they are this close in the solution.
const REACH: usize = 48;
const PASSES: usize = 3;

/// A macro move by any route. It leaves the player on the side of `end`, if it can.
#[derive(Clone, Copy)]
struct Transfer {
    from: Cell,
    to: Cell,
    end: Cell,
}

/// Joins pairs of moves into one, wherever the moves between them can still be made.
pub(super) fn shorten<const W: usize>(
    problem: &Problem<W>,
    start: State<W>,
    played: &[PlayedMove<W>],
) -> Option<Moves> {
    let mut states = vec![start];
    states.extend(played.iter().scan(start, |state, played| {
        *state = played.apply(*state);
        Some(*state)
    }));
    states.dedup_by_key(|state| state.boxes);
    let mut player = Player { problem, search: MacroSearch::default(), pushes: PushSet::NONE };
    for _ in 0..PASSES {
        let mut at = 0;
        while at + 2 < states.len() {
            match player.join_first(&states[at..states.len().min(at + REACH)]) {
                Some((moves, shorter)) => drop(states.splice(at + 1..=at + moves, shorter)),
                None => at += 1,
            }
        }
    }
    problem.moves_along(&states, &mut Meter::unlimited()).ok()?
}

struct Player<'a, const W: usize> {
    problem: &'a Problem<W>,
    search: MacroSearch<W>,
    pushes: PushSet<W>,
}

impl<const W: usize> Player<'_, W> {
    /// Joins the first move with the next that takes the same box on, or that fills the cell it left.
    /// Gives how many moves that replaces, and the states after those that replace them.
    fn join_first(&mut self, states: &[State<W>]) -> Option<(usize, Vec<State<W>>)> {
        let transfer = |pair: &[State<W>]| Transfer {
            from: (pair[0].boxes - pair[1].boxes).lowest(),
            to: (pair[1].boxes - pair[0].boxes).lowest(),
            end: pair[1].player,
        };
        let moves: Vec<_> = states.windows(2).map(transfer).collect();
        let first = moves[0];
        let onward = moves.iter().position(|it| it.from == first.to);
        let refill = moves.iter().position(|it| it.to == first.from);
        let joined = [
            onward.map(|at| (at, Transfer { from: first.from, ..moves[at] })),
            refill.map(|at| (at, Transfer { from: moves[at].from, ..first })),
        ];
        for (last, joined) in joined.into_iter().flatten() {
            for place in [last - 1, 0] {
                let mut shorter = moves[1..last].to_vec();
                if joined.from != joined.to {
                    shorter.insert(place, joined);
                }
                if let Some(path) = self.play_all(states[0], &shorter, &states[last + 1]) {
                    return Some((last + 1, path));
                }
            }
        }
        None
    }

    /// The states after each move, if all can be made and they lead to `end`.
    fn play_all(
        &mut self,
        mut state: State<W>,
        moves: &[Transfer],
        end: &State<W>,
    ) -> Option<Vec<State<W>>> {
        let mut path = Vec::new();
        for &transfer in moves {
            state = self.play(state, transfer)?;
            path.push(state);
        }
        self.problem.maze.region(&state).contains(end.player).then_some(path)
    }

    fn play(&mut self, state: State<W>, Transfer { from, to, end }: Transfer) -> Option<State<W>> {
        let (problem, maze, boxes) = (self.problem, &*self.problem.maze, state.boxes);
        if !boxes.contains(from) || boxes.contains(to) {
            return None;
        }
        let region = maze.region(&state);
        problem.pushes(boxes, region, &mut self.pushes);
        let (search, meter) = (&mut self.search, &mut Meter::unlimited());
        problem.explore_box(from, (boxes, region), &self.pushes, search, meter);
        let arrivals = (0..search.found.len()).filter(|&at| search.found[at].to == to);
        let at = arrivals.min_by_key(|&at| !search.region_after(at).contains(end))?;
        Some(State { boxes: boxes.without(from).with(to), player: search.found[at].player })
    }
}

#[cfg(test)]
mod tests {
    use super::super::script::macro_moves;
    use super::*;
    use crate::game::level::{Level, Rules};
    use crate::game::referee::verify;
    use crate::testing::problem;

    #[test]
    fn boxes_that_are_pushed_in_turns_get_one_move_each() {
        let level: Level = "#######\n#@$  .#\n# $  .#\n#######".parse().unwrap();
        let (problem, solution) = (problem::<1>(&level), "RldRuRldRuRldR".parse().unwrap());
        let start = problem.roots()[0];
        let played = macro_moves(&problem.maze, start, &solution);
        let shorter = shorten(&problem, start, &played).unwrap();
        assert!(verify(&level, &shorter, Rules::Push).solves());
        assert_eq!((played.len(), macro_moves(&problem.maze, start, &shorter).len()), (6, 2));
    }
}
