//! Says why a level cannot be solved.
//!
//! Every reason given is a proof. The plain ones are read off the [`Survey`]; the others come from
//! solving parts of the level.

mod culprits;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use culprits::Minimality;

use crate::engine::solver::Options;
use crate::game::level::{Level, Position, Rules};
use crate::game::referee::Game;
use crate::questions::survey::Survey;

/// Why there is no solution. It prints as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Explanation {
    /// These boxes stand where no goal can be reached.
    DeadSquares(Vec<Position>),
    /// These boxes hold each other in place, and one is off its goal.
    Frozen(Vec<Position>),
    /// These goals must be filled, and no box can get there.
    UnreachableGoals(Vec<Position>),
    /// These boxes cannot be solved even with the others taken away.
    Culprits(Vec<Position>, Minimality),
    /// Without any one of its boxes, the level could be solved.
    AllTogether,
    /// The level starts solved, and no play with a push in it ends so.
    NoWayBack,
    /// In reverse play with no jump, this pusher starts under a box.
    UnderBox(Position),
    /// A search has proven it, and no simpler reason was found.
    Unknown,
}

impl Explanation {
    /// The cells to blame.
    pub fn cells(&self) -> &[Position] {
        match self {
            Self::DeadSquares(cells)
            | Self::Frozen(cells)
            | Self::UnreachableGoals(cells)
            | Self::Culprits(cells, _) => cells,
            Self::UnderBox(at) => std::slice::from_ref(at),
            Self::AllTogether | Self::NoWayBack | Self::Unknown => &[],
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMED: usize = 8;
        let cells = self.cells();
        let mut at = Vec::from_iter(cells.iter().take(NAMED).map(Position::to_string)).join(" ");
        if cells.len() > NAMED {
            at += &format!(" and {} more", cells.len() - NAMED);
        }
        match (self, cells.len()) {
            (Self::DeadSquares(_), 1) => write!(f, "the box at {at} is on a dead square"),
            (Self::DeadSquares(_), _) => write!(f, "the boxes at {at} are on dead squares"),
            (Self::Frozen(_), 1) => write!(f, "the box at {at} is frozen off its goal"),
            (Self::Frozen(_), _) => {
                write!(f, "the boxes at {at} are frozen, not all on their goals")
            }
            (Self::UnreachableGoals(_), 1) => write!(f, "no box can reach the goal at {at}"),
            (Self::UnreachableGoals(_), _) => write!(f, "no box can reach the goals at {at}"),
            (Self::Culprits(..), 1) => {
                write!(f, "the box at {at} cannot reach its goal, even alone")
            }
            (Self::Culprits(_, minimality), _) => {
                let note = match minimality {
                    Minimality::Smallest => "no smaller set is",
                    Minimality::Irreducible => "each of them is needed for that",
                    Minimality::Sufficient => "a smaller set may be too",
                };
                write!(f, "the boxes at {at} are unsolvable even without the others; {note}")
            }
            (Self::AllTogether, _) => {
                f.write_str("the boxes fail only together: without any one, the rest can be solved")
            }
            (Self::NoWayBack, _) => {
                f.write_str("the level starts solved, and no push leads back to a solved position")
            }
            (Self::UnderBox(_), _) => {
                write!(f, "the player at {at} is under a box and may not jump")
            }
            (Self::Unknown, _) => f.write_str("a search has ruled out every way on"),
        }
    }
}

/// The simplest reason found for a level that is already proven unsolvable under these options.
pub(crate) fn explain(level: &Level, options: &Options) -> Explanation {
    // Pulling without a jump is another puzzle, about which pushing proves nothing.
    if options.rules == Rules::PullWithoutJump {
        let covered = level.players().iter().find(|at| level.goals().contains(at));
        return covered.map_or(Explanation::Unknown, |&at| Explanation::UnderBox(at));
    }
    plain_reason(level, &Survey::new(level)).unwrap_or_else(|| culprits::find(level, options))
}

/// A reason that takes no search.
pub(crate) fn plain_reason(level: &Level, survey: &Survey) -> Option<Explanation> {
    let some = |cells: Vec<Position>| (!cells.is_empty()).then_some(cells);
    let dead = level.boxes().iter().copied().filter(|&at| survey.nearest_goal(at).is_none());
    some(dead.collect())
        .map(Explanation::DeadSquares)
        .or_else(|| frozen_group(level, survey).map(Explanation::Frozen))
        .or_else(|| some(unreachable_goals(level, survey)).map(Explanation::UnreachableGoals))
}

/// The first frozen box that is off its goal, with the frozen boxes that it touches.
fn frozen_group(level: &Level, survey: &Survey) -> Option<Vec<Position>> {
    let frozen = &survey.frozen_boxes;
    let game = (!frozen.is_empty()).then(|| Game::new(level))?;
    let first = *frozen.iter().find(|&&at| !game.is_placed(at))?;
    level.groups(frozen).into_iter().find(|group| group.contains(&first))
}

fn unreachable_goals(level: &Level, survey: &Survey) -> Vec<Position> {
    if !survey.knows_each_goal() {
        return Vec::new();
    }
    let is_unreachable = |&goal: &usize| {
        let label = level.goal_labels()[goal];
        let boxes = level.boxes().iter().zip(level.box_labels()).filter(|&(_, &l)| l == label);
        // A spare goal may stay empty.
        boxes.clone().all(|(&at, _)| survey.to_goal(at, goal).is_none())
            && boxes.count() == level.goal_labels().iter().filter(|&&l| l == label).count()
    };
    (0..level.goals().len()).filter(is_unreachable).map(|goal| level.goals()[goal]).collect()
}
