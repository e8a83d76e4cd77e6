//! Turns a forward solution into a reverse one, and back.
//!
//! A pull is a push filmed backwards, so both ways are the same: note who stepped where, then play
//! the opposite steps in the opposite order. Pushers are interchangeable, and are found by position.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::history::History;
use super::state::{Arrangement, Change, jump_path};
use super::{IllegalStep, MoveError};
use crate::game::level::{Direction, Level, Moves, Position, Rules, Step};

/// Why a solution cannot be turned round.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ConversionError {
    /// The level has more goals than boxes, and so no reverse play.
    #[error("{}", MoveError::SpareGoals)]
    SpareGoals,
    /// A step cannot be played.
    #[error(transparent)]
    Illegal(IllegalStep),
    /// The steps leave a box off its goal.
    #[error("the moves do not solve the level")]
    Incomplete,
    /// No walk leads to this cell: a starting square, or the end of a jump between pulls.
    #[error("the player cannot walk to {0}")]
    NoWalk(Position),
}

/// Turns a forward solution into one for [`Rules::Pull`], of the same cost.
///
/// ```
/// use sokosolve::{Direction, Moves, Step, to_forward, to_reverse};
///
/// let level = "#######\n#@ $ .#\n#######".parse()?;
/// let moves: Moves = std::iter::repeat_n(Step::Walk(Direction::Right), 3).collect();
/// let reverse = to_reverse(&level, &moves)?;
/// assert_eq!(reverse.as_str(), "[rrr]LLl");
/// assert_eq!(to_forward(&level, &reverse)?.as_str(), "rRR");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the moves do not solve the level, or it has spare goals.
pub fn to_reverse(level: &Level, solution: &Moves) -> Result<Moves, ConversionError> {
    Arrangement::new(level, Rules::Pull).map_err(|_| ConversionError::SpareGoals)?;
    let (end, history) = follow(Arrangement::forward(level), solution)?;
    let (tiling, starts) = (level.tiling(), level.players());

    // A pusher stays where one ends. The others jump to the remaining ends, which are free.
    let leaving = starts.iter().filter(|&&at| end.cell(at).player.is_none());
    let landings = end.players.iter().filter(|at| starts.binary_search(at).is_err());
    let mut moves = Moves::new();
    let mut active = starts[0];
    if end.cell(active).player.is_some() {
        moves.push(Step::Jump(Vec::new()));
    }
    for (&from, &to) in leaving.zip(landings) {
        if from != active {
            moves.push(Step::Select(jump_path(tiling, active, from)));
        }
        moves.push(Step::Jump(jump_path(tiling, from, to)));
        active = to;
    }
    retrace(end, history, active, &mut moves);
    Ok(moves)
}

/// Turns reverse play that brings every box home into a forward solution.
///
/// If it stops short of the starting square, the walk there is added. A jump between pulls is
/// replaced by a walk. See [`to_reverse`] for an example.
///
/// # Errors
/// If the moves do not bring the boxes home, or one of those walks does not exist.
pub fn to_forward(level: &Level, reverse: &Moves) -> Result<Moves, ConversionError> {
    let mut start =
        Arrangement::new(level, Rules::Pull).map_err(|_| ConversionError::SpareGoals)?;
    start.late_jumps = true;
    let (mut state, mut history) = follow(start, reverse)?;
    let homes = level.players();
    for &home in homes {
        if state.cell(home).player.is_none() {
            fetch_player(&mut state, home, |at| homes.binary_search(&at).is_err(), &mut history)?;
        }
    }
    let mut moves = Moves::new();
    retrace(state, history, homes[0], &mut moves);
    Ok(moves)
}

/// Plays moves that must place every box, and returns where they end and the steps walked.
fn follow(
    mut state: Arrangement,
    moves: &Moves,
) -> Result<(Arrangement, History), ConversionError> {
    let mut history = History::default();
    for (index, step) in moves.steps().enumerate() {
        let illegal =
            |error| ConversionError::Illegal(IllegalStep::new(index, step.clone(), error));
        match state.judge(&step).map_err(illegal)? {
            Change::Jump { from, to } if state.cost.pushes > 0 => {
                fetch_player(&mut state, to, |at| at == from, &mut history)?;
                let select = Change::Select { from: state.player(), to };
                make(&mut state, select, &mut history);
            }
            change => make(&mut state, change, &mut history),
        }
    }
    if state.boxes_are_placed() { Ok((state, history)) } else { Err(ConversionError::Incomplete) }
}

fn make(state: &mut Arrangement, change: Change, history: &mut History) {
    state.make(change);
    match change {
        // Forwards, a walk before an opening jump would come after the level is solved.
        Change::Jump { .. } => *history = History::default(),
        _ => history.push(change, true),
    }
}

/// Walks pushers so that `target` gains one, and the nearest occupied cell that `can_spare` its
/// pusher loses it. Pushers that stand on the way each take the place of the one ahead.
fn fetch_player(
    state: &mut Arrangement,
    target: Position,
    can_spare: impl Fn(Position) -> bool,
    history: &mut History,
) -> Result<(), ConversionError> {
    let tiling = state.tiling;
    // For each cell reached, its step towards the target and the cell that this leads to.
    let mut onward = FxHashMap::from_iter([(target, None)]);
    let mut queue = VecDeque::from([target]);
    let mut at = loop {
        let at = queue.pop_front().ok_or(ConversionError::NoWalk(target))?;
        if state.cell(at).player.is_some() && can_spare(at) {
            break at;
        }
        for &direction in tiling.directions() {
            if let Some(next) = tiling.neighbour(at, direction)
                && state.cell(next).inside
                && state.cell(next).box_id.is_none()
                && let Entry::Vacant(entry) = onward.entry(next)
            {
                entry.insert(Some((direction.opposite(), at)));
                queue.push_back(next);
            }
        }
    };
    let mut legs: Vec<(Position, Vec<Direction>)> = Vec::new();
    while let Some((direction, next)) = onward[&at] {
        match legs.last_mut() {
            Some((_, leg)) if state.cell(at).player.is_none() => leg.push(direction),
            _ => legs.push((at, vec![direction])),
        }
        at = next;
    }
    for (start, leg) in legs.into_iter().rev() {
        make(state, Change::Select { from: state.player(), to: start }, history);
        leg.into_iter().for_each(|direction| make(state, Change::Walk(direction), history));
    }
    Ok(())
}

/// Writes backwards the steps that led to a position, starting with the pusher at `active`.
fn retrace(mut state: Arrangement, mut history: History, mut active: Position, moves: &mut Moves) {
    while let Some(change) = history.back() {
        let mover = state.player();
        state.unmake(change);
        let step = match change {
            Change::Walk(direction) => Step::Walk(direction.opposite()),
            Change::Shift(direction) => Step::Push(direction.opposite()),
            Change::Jump { .. } | Change::Select { .. } => continue,
        };
        if mover != active {
            moves.push(Step::Select(jump_path(state.tiling, active, mover)));
        }
        moves.push(step);
        active = state.player();
    }
}
