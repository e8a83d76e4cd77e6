//! A solution on its way into a file, and the rule by which it is stored.

use serde::{Deserialize, Serialize};

use crate::files::games::{fitted, solving_measures};
use crate::files::journal::{self, Entry};
use crate::files::proof::raised;
use crate::files::wording::counted;
use crate::format::matching::{OPTIMALITY, playable, saved_game};
use crate::game::referee::Ranking;
use crate::{Board, Cost, Level, Measures, Metric, Moves, Proven, Puzzle, Rules, SavedGame};

const SOLVER: (&str, &str) = ("Solver", concat!("sokosolve ", env!("CARGO_PKG_VERSION")));
/// A stored game is no rival of a solution, and so is not replayed, if it is longer than this many
/// steps and also this many times as long. Run lengths let a short text stand for a very long game.
const RIVAL_STEPS: usize = 1 << 16;
const RIVAL_FACTOR: usize = 4;

/// A level as it was worked on, which its file may have with other labels or on another grid.
#[derive(Serialize, Deserialize)]
pub struct FoundLevel {
    /// The level's place in the file that it was read from, from 1.
    pub(crate) number: usize,
    /// Its only saved game, if it has one, is the solution.
    pub(crate) puzzle: Puzzle,
    /// The order in which the solution must beat the stored ones. `None` for a player's own, which
    /// is worth keeping anyway.
    ranking: Option<Ranking>,
}

/// What a solution does to the saved games of a level.
pub(super) enum Fit {
    /// It does not solve that level.
    Unfit,
    /// The level has it, or a better one.
    Known,
    Add(SavedGame),
    /// The game at this index, which sokosolve stored and which costs the same, gets this note of proof.
    Raise(usize, String),
}

impl FoundLevel {
    fn new(board: &Board, number: usize, title: Option<&str>) -> Self {
        let mut puzzle = Puzzle::new(board);
        puzzle.set_title(title);
        Self { number, puzzle, ranking: None }
    }

    /// A level that a person has solved.
    pub fn played(level: &Level, number: usize, title: Option<&str>, moves: &Moves) -> Self {
        let mut found = Self::new(level.board(), number, title);
        found.puzzle.saved_games_mut().push(titled_game(moves, SavedGame::new(moves).rules()));
        found
    }

    /// A run's level, solved or not. `None` if it is no board.
    pub(crate) fn of_entry(entry: &Entry, metric: Metric) -> Option<Self> {
        let Entry { puzzle: instance, result, .. } = entry;
        let board = instance.board().filter(|board| board.height() > 0)?;
        let mut found = Self::new(&board, result.level, result.title.as_deref());
        let ranking = *found.ranking.insert(entry.search.ranking.unwrap_or(metric.into()));
        let Some(solution) = &result.solution else { return Some(found) };
        let moves = journal::whole(instance.after.as_ref(), solution);
        // A level that counts as solved without a push has no solution to store.
        if moves.cost().pushes() == 0 {
            return Some(found);
        }
        let mut game = solver_game(&moves, instance.rules);
        if !ranking.is_plain() {
            let measures = solving_measures(&game, &instance.level()?, instance.rules)?;
            game.notes_mut().set("Measures", &measures.to_string());
        }
        // What is proven from a later position says nothing about the whole.
        let claim = claim(result.metric, result.proven, result.lower_bound);
        claim
            .filter(|_| instance.after.is_none())
            .inspect(|claim| game.notes_mut().set(OPTIMALITY, claim));
        found.puzzle.saved_games_mut().push(game);
        Some(found)
    }

    pub(crate) fn has_solution(&self) -> bool {
        !self.puzzle.saved_games().is_empty()
    }

    /// What the solution does to a level as its file has it. Every solution is stored through here.
    pub(super) fn placement(&self, puzzle: &Puzzle) -> Fit {
        let Some(game) = self.puzzle.saved_games().first() else { return Fit::Known };
        let place = || {
            let level = puzzle.level().ok()?;
            let game = fitted(game, &self.puzzle.level().ok()?, &level)?;
            let rules = playable(&game).ok()?.1;
            let measures = solving_measures(&game, &level, rules)?;
            let longest = RIVAL_STEPS.max(RIVAL_FACTOR * game.expanded_length());
            let games = puzzle.saved_games().iter().enumerate();
            let mut rivals = games.filter(|(_, old)| old.expanded_length() <= longest);
            let Some(ranking) = self.ranking else {
                let is_known = rivals.any(|(_, old)| old.moves() == game.moves());
                return Some(if is_known { Fit::Known } else { Fit::Add(game) });
            };
            let solution = |(at, old)| Some((at, old, solving_measures(old, &level, rules)?));
            let rivals = Vec::from_iter(rivals.filter_map(solution));
            let rank = |measures: Measures| ranking.rank(measures.into());
            if rivals.iter().all(|&(_, _, old)| rank(measures) < rank(old)) {
                return Some(Fit::Add(game));
            }
            let mut equals = rivals.into_iter().filter(|rival| rival.2.cost() == measures.cost());
            let equal = equals.find(|rival| is_own(rival.1)).zip(game.notes().get(OPTIMALITY));
            Some(equal.map_or(Fit::Known, |((at, old, _), claim)| {
                let note = raised(old.notes().get(OPTIMALITY), claim);
                note.map_or(Fit::Known, |note| Fit::Raise(at, note))
            }))
        };
        place().unwrap_or(Fit::Unfit)
    }
}

impl Fit {
    /// Changes the level's games. Returns whether the solution fits.
    pub fn apply(self, puzzle: &mut Puzzle) -> bool {
        match self {
            Self::Unfit => return false,
            Self::Known => {}
            Self::Add(game) => puzzle.saved_games_mut().push(game),
            Self::Raise(at, note) => {
                puzzle.saved_games_mut()[at].notes_mut().set(OPTIMALITY, &note)
            }
        }
        true
    }
}

/// Gives a level a forward solution that sokosolve found for it, with the note of what is proven.
/// Moves that do not solve it, or do not beat its stored solutions, are left out.
pub fn add_solution(puzzle: &mut Puzzle, moves: &Moves, metric: Metric, proven: Proven) {
    let mut found = FoundLevel { number: 1, puzzle: puzzle.clone(), ranking: Some(metric.into()) };
    let mut game = solver_game(moves, Rules::Push);
    claim(metric, proven, None).inspect(|claim| game.notes_mut().set(OPTIMALITY, claim));
    *found.puzzle.saved_games_mut() = vec![game];
    found.placement(puzzle).apply(puzzle);
}

/// The title of a stored solution.
pub(crate) fn solution_title(cost: Cost, rules: Rules) -> String {
    let kind = if rules == Rules::Push { "Solution" } else { "Reverse Mode Solution" };
    format!("{kind} {cost}")
}

fn titled_game(moves: &Moves, rules: Rules) -> SavedGame {
    let mut game = saved_game(moves, rules);
    game.set_title(Some(&solution_title(moves.cost(), rules)));
    game
}

fn solver_game(moves: &Moves, rules: Rules) -> SavedGame {
    let mut game = titled_game(moves, rules);
    game.notes_mut().set(SOLVER.0, SOLVER.1);
    game
}

fn is_own(game: &SavedGame) -> bool {
    game.notes().get(SOLVER.0).is_some_and(|solver| solver.starts_with("sokosolve"))
}

/// What is proven, in the words of the note. `None` if nothing is.
fn claim(metric: Metric, proven: Proven, lower_bound: Option<u32>) -> Option<String> {
    let (unit, first, second) = if metric.moves_first() {
        ("move", "moves", "pushes")
    } else {
        ("push", "pushes", "moves")
    };
    Some(match proven {
        Proven::Both => format!("proven fewest {first}, then fewest {second}"),
        Proven::Primary => format!("proven fewest {first}"),
        Proven::None => {
            format!("proven bound {}", counted(lower_bound.filter(|&it| it > 0)?, unit, first))
        }
    })
}
