//! The solution that work on a level starts from.

use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::cli::input::Item;
use crate::engine::budget::Stop;
use crate::format::matching::playable;
use crate::game::matching::without_empty_jump;
use crate::game::referee::verify_steps;
use crate::{
    Level, Metric, Moves, Options, Rules, Ruling, SavedGame, SolutionError, to_forward, to_reverse,
    verify,
};

/// The copies of a solution between its replay and its printing, at a byte a step.
const COPIES: usize = 7;
/// So many steps replay within a moment, and in little memory.
const QUICK_STEPS: usize = 1 << 19;

pub(crate) enum Start {
    /// No solution.
    Scratch,
    /// The level's stored solutions, if it has any.
    AnyStored,
    /// The level's stored solutions. Without one, the level is invalid.
    Stored,
    Given(Moves),
}

impl Start {
    /// Whether the command is `optimize`.
    pub fn needs_solution(&self) -> bool {
        matches!(self, Self::Stored | Self::Given(_))
    }

    /// The memory that working from [`Start::solution`] takes, beside that of the searches.
    pub fn bytes(&self, item: &Item) -> usize {
        let longest = || item.saved_games.iter().map(SavedGame::expanded_length).max();
        COPIES
            * match self {
                Self::Scratch => 0,
                Self::AnyStored | Self::Stored => longest().unwrap_or(0),
                Self::Given(moves) => moves.as_str().len(),
            }
    }

    /// The best of [`Start::solutions`].
    pub fn solution(&self, item: &Item, options: &Options) -> Result<Option<Moves>> {
        let solutions = self.solutions(item, options)?;
        Ok(solutions.into_iter().min_by_key(|moves| options.metric.rank(moves.cost())))
    }

    /// The solutions that replay under the run's rules, in the file's order, with a capital for each
    /// push. If they are long, only the best is kept, and the run may end before all are replayed,
    /// perhaps with none.
    pub fn solutions(&self, item: &Item, options: &Options) -> Result<Vec<Moves>> {
        let Ok(level) = &item.level else { return Ok(Vec::new()) };
        let deadline = options.time_limit.map(|limit| Instant::now() + limit);
        let stop = Stop { cancel: options.cancel.clone(), deadline };
        let mut replayer =
            Replayer { level, rules: options.rules, stop, steps: 0, is_stopped: false };
        let solutions = match self {
            Self::Scratch => return Ok(Vec::new()),
            Self::AnyStored | Self::Stored => replayer.all(&item.saved_games, options.metric),
            Self::Given(moves) => replayer
                .replay(moves.clone(), SavedGame::new(moves).rules())
                .context("the solution does not replay")
                .map(|moves| vec![moves]),
        };
        if self.needs_solution() && !replayer.is_stopped {
            solutions
        } else {
            Ok(solutions.unwrap_or_default())
        }
    }
}

/// Replays moves under the rules of a run, until that must stop.
struct Replayer<'a> {
    level: &'a Level,
    rules: Rules,
    stop: Stop,
    /// The steps read or played since it last looked whether to stop.
    steps: usize,
    is_stopped: bool,
}

impl Replayer<'_> {
    #[inline]
    fn goes_on(&mut self, steps: usize) -> bool {
        self.steps += steps;
        if self.steps > QUICK_STEPS {
            (self.steps, self.is_stopped) = (0, self.stop.is_due());
        }
        !self.is_stopped
    }

    /// The solutions among some games, or else what is wrong with the first.
    fn all(&mut self, games: &[SavedGame], metric: Metric) -> Result<Vec<Moves>> {
        let solution = |(game, number): (&SavedGame, usize)| {
            self.goes_on(game.expanded_length()).then(|| {
                let moves = playable(game).map_err(Into::into);
                let moves = moves.and_then(|(moves, own)| self.replay(moves, own));
                moves.with_context(|| format!("saved game {number} does not replay"))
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
            return Err(
                fault.context("no solution is stored with the level; give one with --solution")?
            );
        }
        Ok(solutions)
    }

    /// Moves that are `own` to some rules as a solution under those of the run, turned round if
    /// need be.
    fn replay(&mut self, moves: Moves, own: Rules) -> Result<Moves> {
        let (level, rules) = (self.level, self.rules);
        let moves = match (own, rules) {
            (Rules::Pull, Rules::Push) => to_forward(level, &moves)?,
            (Rules::Pull, Rules::Pull) => to_reverse(level, &to_forward(level, &moves)?)?,
            (Rules::Push, Rules::Pull) => to_reverse(level, &moves).unwrap_or(moves),
            (_, Rules::PullWithoutJump) => without_empty_jump(&moves),
            _ => moves,
        };
        let verdict = verify_steps(level, moves.steps().take_while(|_| self.goes_on(1)), rules);
        match verdict.ruling() {
            Ruling::Illegal(step) => bail!(SolutionError::Illegal(step.clone())),
            Ruling::Solves if !self.is_stopped => Ok(verdict.moves().clone()),
            _ => bail!(SolutionError::Incomplete),
        }
    }
}

/// Whether the level's saved games are short enough to be replayed for a mere remark.
pub(super) fn is_quick_to_replay(item: &Item) -> bool {
    item.saved_games.iter().map(SavedGame::expanded_length).sum::<usize>() <= QUICK_STEPS
}

/// Whether the level's only game looks like moves that were pasted under its board: they are legal,
/// they stop short, and they are not called a solution.
pub(super) fn has_pasted_moves(item: &Item) -> bool {
    let (Ok(level), [game]) = (&item.level, &item.saved_games[..]) else { return false };
    let stops_short =
        |moves| matches!(verify(level, &moves, Rules::Push).ruling(), Ruling::Incomplete);
    is_quick_to_replay(item)
        && !game.title().is_some_and(|title| title.to_lowercase().contains("solution"))
        && game.moves().is_ok_and(stops_short)
}
