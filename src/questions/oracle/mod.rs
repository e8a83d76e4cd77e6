//! Answers questions about any position of a level, and keeps what they teach.

mod answers;
mod hint;
mod knowledge;
mod lost;
mod memo;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

pub use answers::{Distance, Reason, StepDistances, Viability};
use hint::{LastSolution, up_to_first_push};
use knowledge::Knowledge;
pub use lost::Loss;

use crate::engine::solver::{Allowance, Options, Outcome};
use crate::game::level::{Level, Moves, Position, Rules};
use crate::game::referee::Game;
use crate::questions::explain::explain;
use crate::questions::survey::Survey;

/// Answers questions about any position of a level: whether it is dead and why, what to do next, and
/// how far it is from the goal. It keeps the level's analysis and what earlier questions taught it,
/// so later ones are much cheaper.
///
/// ```
/// use sokosolve::{Direction, Distance, Game, Level, Metric, Options, Oracle, Viability};
///
/// let level: Level = "#######\n#     #\n#@$  .#\n#     #\n#######".parse()?;
/// let mut oracle = Oracle::new(&level, &Options::new().metric(Metric::Moves));
/// let mut game = Game::new(&level);
///
/// let distances = oracle.distances(&game);
/// assert_eq!(distances.here(), Distance::Exact(3));
/// assert_eq!(distances.after(Direction::Up), Some(Distance::Exact(4)));
/// assert_eq!(Vec::from_iter(distances.optimal()), [Direction::Right]);
///
/// game.play(&"urD".parse()?)?;
/// assert_eq!(oracle.viability(&game), Viability::Dead);
/// assert_eq!(oracle.reason(&game).unwrap().to_string(), "the box at 2,3 is on a dead square");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// - A position is a [`Game`]. It need not have started from the oracle's level: the boxes and the
///   player may stand anywhere. Other walls or goals, or another number of boxes, start it afresh.
/// - Questions are about pushing. Of a reverse game they concern [`Game::to_level`].
/// - A position with every box on a goal is won, even before any push.
/// - The limits of the options apply to each question. What is kept counts against their memory.
/// - On levels with labels or several pushers it answers every question, but keeps only its
///   last solution.
pub struct Oracle {
    level: Level,
    options: Options,
    /// Whether a game that starts solved needs a push to be won, as it does for a `Solver`.
    requires_push: bool,
    knowledge: Option<Knowledge>,
    last_solution: Option<LastSolution>,
}

impl Oracle {
    /// An oracle for a level. All work is left to the questions.
    pub fn new(level: &Level, options: &Options) -> Self {
        let options = Options { rules: Rules::Push, prepare: true, ..options.clone() };
        Self {
            level: level.clone(),
            options,
            requires_push: false,
            knowledge: None,
            last_solution: None,
        }
    }

    /// Changes the metric, the algorithm and the limits of later questions. Nothing is forgotten,
    /// and the memory limit stays the one that the oracle began with.
    pub fn set_options(&mut self, options: &Options) {
        let memory = self.options.memory.clone();
        self.options = Options { rules: Rules::Push, prepare: true, memory, ..options.clone() };
    }

    /// The cells of the level from which a lone box reaches no goal.
    pub fn dead_squares(&self) -> Vec<Position> {
        Survey::new(&self.level).dead_squares
    }

    /// The boxes that can never move again, except onto a dead square. They may be on goals.
    pub fn frozen_boxes(&self, game: &Game) -> Vec<Position> {
        Survey::new(&game.to_level()).frozen_boxes
    }

    /// The quick check: whether the deadlock tests, or earlier questions, prove a position dead.
    /// `false` proves nothing.
    pub fn is_plainly_dead(&mut self, game: &Game) -> bool {
        self.is_plainly_solvable(game) == Some(false)
    }

    /// Whether a position can be solved. It searches until the first solution, or a limit.
    pub fn viability(&mut self, game: &Game) -> Viability {
        Viability::of(self.is_solvable(game, &Allowance::new(&self.options)))
    }

    /// The simplest reason found why a position is dead, or `None` unless it is proven dead.
    /// The hunt for a smallest set of culprits gets three seconds at most.
    pub fn reason(&mut self, game: &Game) -> Option<Reason> {
        let allowance = Allowance::new(&self.options);
        (!self.is_solvable(game, &allowance)?).then(|| self.blame(game, &allowance))
    }

    /// When a forward game was lost, or `None` unless its position is proven dead. With no time
    /// limit, looking for the move gets ten seconds.
    pub fn losing_move(&mut self, game: &Game) -> Option<Loss> {
        let allowance = Allowance::new(&self.options);
        let is_lost = game.rules() == Rules::Push && !self.is_solvable(game, &allowance)?;
        is_lost.then(|| self.find_loss(game, &allowance))
    }

    /// Solves from a position, as a [`Solver`](crate::Solver) does, but from the best solution and
    /// the best bound that are known for it.
    pub fn solve(&mut self, game: &Game) -> Outcome {
        self.solve_within(game, &self.options.clone(), &Allowance::new(&self.options))
    }

    /// The steps of [`Oracle::solve`] up to and including the next push; none if the position is won.
    /// `None` if no solution was found. For a quick hint, set [`Options::first_solution`].
    ///
    /// Hints that are followed do not lead in circles, as each starts from the solution of the last.
    pub fn hint(&mut self, game: &Game) -> Option<Moves> {
        self.solve(game).solution().map(up_to_first_push)
    }

    /// The optimal number of pushes from a position, or of moves if the metric counts those first.
    pub fn distance(&mut self, game: &Game) -> Distance {
        let (position, allowance) = self.begin(game);
        self.measure(&position, &allowance)
    }

    /// As [`Oracle::distance`], for a position and after each step of its active pusher.
    pub fn distances(&mut self, game: &Game) -> StepDistances {
        let (position, allowance) = self.begin(game);
        let here = self.measure(&position, &allowance);
        let mut trial = game.restarted();
        let mut steps = Vec::new();
        for &direction in position.tiling().directions() {
            if trial.step(direction).is_err() {
                continue;
            }
            let cost = self.options.metric.rank(trial.cost()).0;
            let after = match here {
                _ if here == Distance::Dead || cost == 0 => here,
                _ => self.measure(&trial.to_level(), &allowance),
            };
            steps.push((direction, cost, after));
            trial.undo();
        }
        StepDistances { here, steps }
    }
}

// For the api.
impl Oracle {
    /// Says whether a level that starts solved needs a push. Distances ignore it.
    pub(crate) fn requiring_push(self, requires_push: bool) -> Self {
        Self { requires_push, ..self }
    }

    /// Whether a position can be solved, if that shows without a search.
    pub(crate) fn is_plainly_solvable(&mut self, game: &Game) -> Option<bool> {
        let (position, allowance) = self.begin(game);
        self.is_won(game, &position)
            .then_some(true)
            .or_else(|| self.settle_without_search(&position, &allowance))
    }

    pub(crate) fn has_knowledge(&self) -> bool {
        self.knowledge.is_some() || self.last_solution.is_some()
    }

    /// Whether the oracle's knowledge holds for a position: the walls, goals and counts are the same.
    pub(crate) fn is_about(&self, position: &Level) -> bool {
        let outline =
            |it: &Level| (it.tiling(), it.boxes().len(), it.players().len(), it.has_labels());
        self.level.goals() == position.goals()
            && outline(&self.level) == outline(position)
            && self.level.area().eq(position.area())
    }

    /// As [`Oracle::reason`], for a position that is proven dead.
    pub(crate) fn blame(&self, game: &Game, allowance: &Allowance) -> Reason {
        Reason(explain(&game.to_level(), &allowance.limit(&self.options)))
    }
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle").field("options", &self.options).finish_non_exhaustive()
    }
}
