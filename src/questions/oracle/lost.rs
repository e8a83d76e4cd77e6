//! Finds the move with which a game was lost.
//!
//! Only a push can lose, and a lost game stays lost, so the pushes are bisected. Quick searches
//! find the earliest position that is easily proven dead. Then all the time left goes to the
//! position before it, and if that is dead too, the bisection starts again.

use std::fmt;
use std::time::Duration;

use super::Oracle;
use crate::engine::solver::Allowance;
use crate::game::level::Step;
use crate::game::referee::Game;

const QUICK_NODES: u64 = 5_000;
/// The time allowed, unless the options name one.
const TIME: Duration = Duration::from_secs(10);

/// When a game was lost. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Loss {
    /// Before any move.
    FromTheStart,
    /// With a push, after which the position is proven dead.
    #[non_exhaustive]
    Move {
        /// Its place among the moves, from 1.
        number: u32,
        /// Its letter, a capital.
        letter: char,
        /// Whether the position before it is proven solvable. If not, an earlier move may have lost.
        exact: bool,
    },
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FromTheStart => f.write_str("The level was unsolvable before any move."),
            Self::Move { number, letter, exact: true } => {
                write!(f, "Lost with move {number} ({letter}): until then it could be solved.")
            }
            Self::Move { number, letter, exact: false } => write!(
                f,
                "Lost by move {number} ({letter}) at the latest: the position before it was not \
                 settled within the limit."
            ),
        }
    }
}

impl Oracle {
    /// As [`Oracle::losing_move`], for a forward game whose position is proven dead.
    pub(crate) fn find_loss(&mut self, game: &Game, allowance: &Allowance) -> Loss {
        let allowance = allowance.at_most(None, self.options.time_limit.is_none().then_some(TIME));
        let mut replay = Game::new(game.level());
        for step in game.moves().steps() {
            replay.apply(&step).expect("these moves have been played");
        }
        let mut is_solvable = |pushes: u32, nodes: u64| {
            allowance.trial(nodes, |allowance| {
                wind(&mut replay, pushes);
                self.is_solvable(&replay, allowance)
            })
        };

        // The game is proven dead after `dead` pushes, and solvable after any fewer than `alive`.
        let (mut alive, mut dead) = (0, game.cost().pushes());
        while alive < dead {
            let mut low = alive;
            while low < dead {
                let middle = low.midpoint(dead);
                match is_solvable(middle, QUICK_NODES) {
                    Some(false) => dead = middle,
                    Some(true) => (alive, low) = (middle + 1, middle + 1),
                    None => low = middle + 1,
                }
            }
            if alive < dead {
                match is_solvable(dead - 1, u64::MAX) {
                    Some(false) => dead -= 1,
                    Some(true) => alive = dead,
                    None => break,
                }
            }
        }
        wind(&mut replay, dead);
        match replay.last_action().steps().next() {
            Some(Step::Push(direction)) if dead > 0 => Loss::Move {
                number: replay.cost().moves(),
                letter: direction.letter().to_ascii_uppercase(),
                exact: alive == dead,
            },
            _ => Loss::FromTheStart,
        }
    }
}

/// Winds a game of single steps to just after this many pushes.
fn wind(game: &mut Game, pushes: u32) {
    while game.cost().pushes() >= pushes && game.undo() {}
    while game.cost().pushes() < pushes && game.redo() {}
}
