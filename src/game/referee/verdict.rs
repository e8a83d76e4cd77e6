//! Replays a solution, rules on it, and takes its six measures.

use std::fmt;

use super::IllegalStep;
use super::state::{Arrangement, Change};
use crate::game::level::{Cost, Level, Moves, Rules, Step};

/// Whether a sequence of steps solves a level.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ruling {
    /// Every step is legal, and the level is solved after the last.
    Solves,
    /// Every step is legal, but the level is not solved after the last.
    Incomplete,
    /// This step cannot be played.
    Illegal(IllegalStep),
}

/// The six measures of a solution. They print in their customary order, as in `41/13/6/3/5/20`.
///
/// A jump, or a change of pusher, ends a line and a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Measures {
    cost: Cost,
    box_lines: u32,
    box_changes: u32,
    pushing_sessions: u32,
    player_lines: u32,
}

impl Measures {
    /// The moves and the pushes.
    pub fn cost(self) -> Cost {
        self.cost
    }

    /// The runs of pushes in one direction.
    pub fn box_lines(self) -> u32 {
        self.box_lines
    }

    /// The pushes of another box than the one pushed before, the first push included.
    pub fn box_changes(self) -> u32 {
        self.box_changes
    }

    /// The runs of pushes.
    pub fn pushing_sessions(self) -> u32 {
        self.pushing_sessions
    }

    /// The runs of steps in one direction.
    pub fn player_lines(self) -> u32 {
        self.player_lines
    }
}

impl fmt::Display for Measures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cost, box_lines, box_changes, pushing_sessions, player_lines } = self;
        write!(f, "{cost}/{box_lines}/{box_changes}/{pushing_sessions}/{player_lines}")
    }
}

/// What a replay showed. Its moves and measures cover the steps before any illegal one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    ruling: Ruling,
    moves: Moves,
    measures: Measures,
    solved_after: Option<usize>,
}

impl Verdict {
    /// Solves, incomplete or illegal.
    pub fn ruling(&self) -> &Ruling {
        &self.ruling
    }

    /// Whether the ruling is [`Ruling::Solves`].
    pub fn solves(&self) -> bool {
        self.ruling == Ruling::Solves
    }

    /// The steps as played: a capital for each push or pull, and for nothing else.
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// [`Verdict::moves`], without a copy.
    pub fn into_moves(self) -> Moves {
        self.moves
    }

    /// The moves and the pushes.
    pub fn cost(&self) -> Cost {
        self.measures.cost
    }

    /// All six measures.
    pub fn measures(&self) -> Measures {
        self.measures
    }

    /// After how many steps the level was first solved. A stored solution may run on from there.
    pub fn solved_after(&self) -> Option<usize> {
        self.solved_after
    }
}

/// Replays moves from the start of a level.
///
/// Forward play ignores the case of the letters. In reverse play a capital is a pull, and a level
/// with spare goals is illegal from the first step.
///
/// ```
/// use sokosolve::{Direction, Moves, Rules, Step, verify};
///
/// let level = "#######\n#@ $ .#\n#######".parse()?;
/// let moves: Moves = std::iter::repeat_n(Step::Walk(Direction::Right), 3).collect();
/// let verdict = verify(&level, &moves, Rules::Push);
/// assert!(verdict.solves());
/// assert_eq!(verdict.moves().as_str(), "rRR");
/// assert_eq!(verdict.measures().to_string(), "3/2/1/1/1/1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(level: &Level, moves: &Moves, rules: Rules) -> Verdict {
    verify_steps(level, moves.steps(), rules)
}

/// As [`verify`], for steps that their source may cut short.
pub(crate) fn verify_steps(
    level: &Level,
    steps: impl Iterator<Item = Step>,
    rules: Rules,
) -> Verdict {
    let mut moves = Moves::new();
    let verdict = verdict_of(level, steps, rules, |step| moves.push(step));
    Verdict { moves, ..verdict }
}

/// The ruling and the cost that [`verify`] gives forward moves, without its copy of them.
pub(crate) fn rule_on(level: &Level, moves: &Moves) -> (Ruling, Cost) {
    let verdict = verdict_of(level, moves.steps(), Rules::Push, drop);
    (verdict.ruling, verdict.measures.cost)
}

/// A verdict without moves. `record` gets each step as it was played.
fn verdict_of(
    level: &Level,
    steps: impl Iterator<Item = Step>,
    rules: Rules,
    record: impl FnMut(Step),
) -> Verdict {
    let mut verdict = Verdict {
        ruling: Ruling::Incomplete,
        moves: Moves::new(),
        measures: Measures::default(),
        solved_after: None,
    };
    verdict.ruling =
        replay(level, steps, rules, &mut verdict, record).unwrap_or_else(Ruling::Illegal);
    verdict
}

fn replay(
    level: &Level,
    mut steps: impl Iterator<Item = Step>,
    rules: Rules,
    verdict: &mut Verdict,
    mut record: impl FnMut(Step),
) -> Result<Ruling, IllegalStep> {
    let mut first_step = || steps.next().unwrap_or(Step::Jump(Vec::new()));
    let mut state =
        Arrangement::new(level, rules).map_err(|error| IllegalStep::new(0, first_step(), error))?;
    let measures = &mut verdict.measures;
    // The direction of the step before, and whether it shifted a box.
    let mut previous = None;
    let mut last_box = None;
    for (index, step) in steps.enumerate() {
        let change = match state.judge(&step) {
            Ok(change) => change,
            Err(error) => return Err(IllegalStep::new(index, step, error)),
        };
        state.make(change);
        measures.cost = state.cost;
        match change {
            Change::Walk(direction) | Change::Shift(direction) => {
                measures.player_lines += u32::from(previous.is_none_or(|(d, _)| d != direction));
                if let Change::Shift(_) = change {
                    let id = state.shifted_box(direction);
                    measures.box_lines += u32::from(previous != Some((direction, true)));
                    measures.box_changes += u32::from(std::mem::replace(&mut last_box, id) != id);
                    measures.pushing_sessions += u32::from(!matches!(previous, Some((_, true))));
                }
                previous = Some((direction, matches!(change, Change::Shift(..))));
                record(change.to_step(state.tiling));
            }
            Change::Jump { from, to } | Change::Select { from, to } => {
                previous = previous.filter(|_| from == to);
                record(step);
            }
        }
        if verdict.solved_after.is_none() && state.is_solved() {
            verdict.solved_after = Some(index + 1);
        }
    }
    Ok(if state.is_solved() { Ruling::Solves } else { Ruling::Incomplete })
}
