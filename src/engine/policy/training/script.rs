//! A solution as macro moves, and the short cuts that can be taken in it.

use crate::engine::board::{Cell, Cells, MacroMove, Maze, State};
use crate::game::level::{Moves, Step};

/// How many moves ahead to look for a place that a box could be given at once.
const LOOK_AHEAD: usize = 64;

/// A macro move of a solution.
#[derive(Clone, Copy)]
pub(super) struct PlayedMove<const W: usize> {
    pub from: Cell,
    pub to: Cell,
    /// The player's cells before its first push and after its last.
    stand: Cell,
    end: Cell,
    /// The cells that the box and the player pass over.
    touched: Cells<W>,
}

impl<const W: usize> PlayedMove<W> {
    pub fn apply(&self, state: State<W>) -> State<W> {
        State { boxes: state.boxes.without(self.from).with(self.to), player: self.end }
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, stand: self.end, end: self.stand, ..self }
    }
}

/// The macro moves of a solution that begins in `state`. The maze must include the dead ends.
pub(super) fn macro_moves<const W: usize>(
    maze: &Maze<W>,
    mut state: State<W>,
    solution: &Moves,
) -> Vec<PlayedMove<W>> {
    let (mut played, mut walked) = (Vec::<PlayedMove<W>>::new(), Cells::NONE);
    for step in solution.steps() {
        let (Step::Walk(direction) | Step::Push(direction)) = step else { continue };
        let (stand, from) = (state.player, maze.next(state.player, direction));
        state.player = from;
        walked.insert(from);
        if !state.boxes.contains(from) {
            continue;
        }
        let to = maze.next(from, direction);
        let touched = Cells::from_iter([stand, from, to]);
        let push = PlayedMove { from, to, stand, end: from, touched };
        state = push.apply(state);
        match played.last_mut().filter(|last| last.to == from && last.from != to) {
            Some(last) => {
                (last.to, last.end, last.touched) = (to, from, last.touched | walked | touched)
            }
            None => played.push(push),
        }
        walked = Cells::NONE;
    }
    played
}

/// If `step` takes a box at once to where some of the coming moves would, and the others can still
/// be made, gives the places of the moves that it replaces.
pub(super) fn replaced_by<const W: usize>(
    maze: &Maze<W>,
    (boxes, step): (Cells<W>, MacroMove),
    coming: &[PlayedMove<W>],
) -> Option<Vec<usize>> {
    let (mut cell, mut replaced) = (step.from, Vec::new());
    for (at, played) in coming.iter().enumerate().take(LOOK_AHEAD) {
        if played.from == cell {
            cell = played.to;
            replaced.push(at);
        } else if played.touched.contains(step.to) {
            return None;
        }
        if cell == step.to {
            break;
        }
    }
    let last = *replaced.last().filter(|_| cell == step.to)?;
    let mut state = State { boxes: boxes.without(step.from).with(step.to), player: step.player };
    for (_, played) in coming[..last].iter().enumerate().filter(|(at, _)| !replaced.contains(at)) {
        state = maze.region(&state).contains(played.stand).then(|| played.apply(state))?;
    }
    maze.region(&state).contains(coming[last].end).then_some(replaced)
}
