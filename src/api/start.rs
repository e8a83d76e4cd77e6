//! The solution that work on a level starts from.

use super::error::{Error, ErrorCode};
use crate::engine::solver::Allowance;
use crate::format::matching::playable;
use crate::game::matching::without_empty_jump;
use crate::game::referee::verify_steps;
use crate::{
    Level, Metric, Moves, Options, Rules, Ruling, SavedGame, SolutionError, to_forward, to_reverse,
};

/// The copies of a solution between its replay and its printing, at a byte a step.
const COPIES: usize = 7;
/// So many steps replay within a moment, and in little memory.
const QUICK_STEPS: usize = 1 << 19;

/// The solutions that work on a level starts from.
#[derive(Clone, Debug)]
pub enum Start {
    /// No solution.
    Scratch,
    /// The level's stored solutions, if it has any.
    AnyStored,
    /// The level's stored solutions. Without one, the level is invalid.
    Stored,
    /// These moves, which must solve the level.
    Given(Moves),
}

impl Start {
    /// Whether a level without a solution is an error.
    pub fn needs_solution(&self) -> bool {
        matches!(self, Self::Stored | Self::Given(_))
    }

    /// The memory that working from [`Start::solutions`] takes, beside that of the searches.
    pub fn bytes(&self, games: &[SavedGame]) -> usize {
        let longest = || games.iter().map(SavedGame::expanded_length).max();
        match self {
            Self::Scratch => 0,
            Self::AnyStored | Self::Stored => COPIES * longest().unwrap_or(0),
            Self::Given(moves) => Self::bytes_of(moves),
        }
    }

    /// The memory that it takes to replay, store and print some moves.
    pub(crate) fn bytes_of(moves: &Moves) -> usize {
        COPIES * moves.as_str().len()
    }

    /// Whether some saved games are short enough to be replayed for a mere remark.
    pub fn is_quick(games: &[SavedGame]) -> bool {
        games.iter().map(SavedGame::expanded_length).sum::<usize>() <= QUICK_STEPS
    }

    /// The best of some saved games that solve a level, under the rules and the metric of a run.
    pub fn best_stored(level: &Level, games: &[SavedGame], options: &Options) -> Option<Moves> {
        let solutions = Self::AnyStored.solutions(level, games, options).ok()?;
        solutions.into_iter().min_by_key(|moves| options.metric.rank(moves.cost()))
    }

    /// The solutions that replay under the run's rules, in the file's order, with a capital for each
    /// push. If they are long, only the best is kept, and the run may end before all are replayed,
    /// perhaps with none.
    ///
    /// # Errors
    /// If a solution is needed, and none replays.
    pub fn solutions(
        &self,
        level: &Level,
        games: &[SavedGame],
        options: &Options,
    ) -> Result<Vec<Moves>, Error> {
        let allowance = Allowance::new(options);
        let mut replayer =
            Replayer { level, rules: options.rules, allowance, steps: 0, is_stopped: false };
        let solutions = match self {
            Self::Scratch => return Ok(Vec::new()),
            Self::AnyStored | Self::Stored => replayer.all(games, options.metric),
            Self::Given(moves) => {
                // A statement of its own frees the copy before the replay makes another.
                let own = SavedGame::new(moves).rules();
                replayer
                    .replay(moves, own)
                    .map_err(|error| error.at("the solution does not replay"))
                    .map(|moves| vec![moves])
            }
        };
        if self.needs_solution() && !replayer.is_stopped {
            solutions
        } else {
            Ok(solutions.unwrap_or_default())
        }
    }
}

fn illegal(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::IllegalMoves, cause)
}

/// Replays moves under the rules of a run, until that must stop.
struct Replayer<'a> {
    level: &'a Level,
    rules: Rules,
    allowance: Allowance,
    /// The steps read or played since the last look at the allowance.
    steps: usize,
    is_stopped: bool,
}

impl Replayer<'_> {
    #[inline]
    fn goes_on(&mut self, steps: usize) -> bool {
        self.steps += steps;
        if self.steps > QUICK_STEPS {
            (self.steps, self.is_stopped) = (0, self.allowance.is_stopped());
        }
        !self.is_stopped
    }

    /// The solutions among some games, or else what is wrong with the first.
    fn all(&mut self, games: &[SavedGame], metric: Metric) -> Result<Vec<Moves>, Error> {
        let solution = |(game, number): (&SavedGame, usize)| {
            self.goes_on(game.expanded_length()).then(|| {
                let moves = playable(game).map_err(illegal);
                let moves = moves.and_then(|(moves, own)| self.replay(&moves, own));
                moves.map_err(|error| error.at(format!("saved game {number} does not replay")))
            })
        };
        let (mut solutions, mut steps, mut fault) = (Vec::new(), 0, None);
        for result in games.iter().zip(1..).map_while(solution) {
            let Ok(moves) = result.map_err(|error| _ = fault.get_or_insert(error)) else {
                continue;
            };
            steps += moves.as_str().len();
            solutions.push(moves);
            if steps > QUICK_STEPS && solutions.len() > 1 {
                solutions =
                    Vec::from_iter(solutions.into_iter().min_by_key(|it| metric.rank(it.cost())));
            }
        }
        if solutions.is_empty() {
            let none = || Error::new(ErrorCode::NoSolution, "no solution is stored with the level");
            return Err(fault.unwrap_or_else(none));
        }
        Ok(solutions)
    }

    /// Moves that are `own` to some rules as a solution under those of the run, turned round if
    /// need be.
    fn replay(&mut self, moves: &Moves, own: Rules) -> Result<Moves, Error> {
        let (level, rules) = (self.level, self.rules);
        let turned = match (own, rules) {
            (Rules::Pull, Rules::Push) => Some(to_forward(level, moves).map_err(illegal)?),
            (Rules::Pull, Rules::Pull) => Some(
                to_forward(level, moves).and_then(|it| to_reverse(level, &it)).map_err(illegal)?,
            ),
            (Rules::Push, Rules::Pull) => to_reverse(level, moves).ok(),
            (_, Rules::PullWithoutJump) => Some(without_empty_jump(moves)),
            _ => None,
        };
        let moves = turned.as_ref().unwrap_or(moves);
        let verdict = verify_steps(level, moves.steps().take_while(|_| self.goes_on(1)), rules);
        match verdict.ruling() {
            Ruling::Illegal(step) => Err(illegal(step)),
            Ruling::Solves if !self.is_stopped => Ok(verdict.into_moves()),
            _ => Err(SolutionError::Incomplete.into()),
        }
    }
}
