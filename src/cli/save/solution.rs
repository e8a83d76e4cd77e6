//! A solution on its way into a file, and the rule by which it is stored.

use serde::{Deserialize, Serialize};

use crate::cli::journal::{self, Instance};
use crate::cli::print::text::first_count;
use crate::cli::record::Record;
use crate::format::matching::{playable, saved_game};
use crate::game::referee::Ranking;
use crate::{Cost, Level, Measures, Metric, Moves, Proven, Puzzle, Rules, SavedGame, verify};

const SOLVER: (&str, &str) = ("Solver", concat!("sokosolve ", env!("CARGO_PKG_VERSION")));

/// A level that a run has worked on.
#[derive(Serialize, Deserialize)]
pub(super) struct LevelResult {
    /// The level's place in the file that it was read from.
    pub number: usize,
    pub title: Option<String>,
    pub problem: Instance,
    /// From the level's very start.
    pub solution: Option<Moves>,
    /// What is proven about the solution.
    pub claim: Option<String>,
    /// The order in which it must beat the stored ones, if that goes beyond the metric.
    ranking: Option<Ranking>,
}

impl LevelResult {
    pub fn of(entry: &journal::Entry) -> Self {
        let journal::Entry { puzzle, result, .. } = entry;
        // What is proven after `--after` says nothing about the whole.
        let is_proven = puzzle.after.is_none();
        Self {
            number: result.level,
            title: result.title.clone(),
            problem: puzzle.clone(),
            solution: result.solution.as_ref().map(|it| journal::whole(puzzle.after.as_ref(), it)),
            claim: claim(result).filter(|_| is_proven),
            ranking: entry.search.ranking,
        }
    }

    pub fn ranking(&self, metric: Metric) -> Ranking {
        self.ranking.unwrap_or(metric.into())
    }

    /// The level alone, without its solution.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let mut puzzle = Puzzle::new(&self.problem.board().filter(|board| board.height() > 0)?);
        puzzle.set_title(self.title.as_deref());
        Some(puzzle)
    }

    /// Stores the solution with a copy of its level, which may have labels that the run ignored.
    pub fn store_in(&self, puzzle: &mut Puzzle, metric: Metric) {
        let games = self.games_for(puzzle, metric);
        games.into_iter().for_each(|games| *puzzle.saved_games_mut() = games);
    }

    /// The saved games that [`LevelResult::store_in`] would leave, if they differ.
    pub fn games_for(&self, puzzle: &Puzzle, metric: Metric) -> Option<Vec<SavedGame>> {
        let (moves, level) = (self.solution.as_ref()?, self.problem.level()?);
        let has_same_labels = puzzle.level().is_ok_and(|it| it.has_labels() == level.has_labels());
        let claim = self.claim.as_deref().filter(|_| has_same_labels);
        with_solution(
            puzzle.saved_games(),
            &level,
            moves,
            self.problem.rules,
            claim,
            self.ranking(metric),
        )
    }
}

/// What a saved game costs, if it solves the level under these rules.
pub(crate) fn solving_cost(game: &SavedGame, level: &Level, rules: Rules) -> Option<Cost> {
    solving_measures(game, level, rules).map(Measures::cost)
}

fn solving_measures(game: &SavedGame, level: &Level, rules: Rules) -> Option<Measures> {
    let (moves, _) = playable(game).ok().filter(|(_, own)| *own == rules)?;
    let verdict = verify(level, &moves, rules);
    verdict.solves().then(|| verdict.measures())
}

/// The title of a stored solution.
pub(crate) fn solution_title(cost: Cost, rules: Rules) -> String {
    let kind = if rules == Rules::Push { "Solution" } else { "Reverse Mode Solution" };
    format!("{kind} {cost}")
}

/// A journal's level with its solution, if it has one that replays.
pub(crate) fn solved_level(entry: &journal::Entry) -> Option<Puzzle> {
    let result = LevelResult::of(entry);
    let mut puzzle = result.puzzle()?;
    result.store_in(&mut puzzle, entry.result.metric);
    (!puzzle.saved_games().is_empty()).then_some(puzzle)
}

/// A level's games with a solution added, if that replays and beats each one of the same rules.
/// If it only equals one that sokosolve stored, that one gains the claim. `None` is no change.
pub(super) fn with_solution(
    games: &[SavedGame],
    level: &Level,
    moves: &Moves,
    rules: Rules,
    claim: Option<&str>,
    ranking: Ranking,
) -> Option<Vec<SavedGame>> {
    let mut game = saved_game(moves, rules);
    let measures = solving_measures(&game, level, rules)?;
    let olds: Vec<_> = games.iter().map(|game| solving_measures(game, level, rules)).collect();
    let (cost, rank) = (measures.cost(), |measures: Measures| ranking.rank(measures.into()));
    let mut changed = games.to_vec();
    if olds.iter().flatten().all(|&old| rank(measures) < rank(old)) {
        game.set_title(Some(&solution_title(cost, rules)));
        game.notes_mut().set(SOLVER.0, SOLVER.1);
        if !ranking.is_plain() {
            game.notes_mut().set("Measures", &measures.to_string());
        }
        claim.inspect(|claim| game.raise_proof(claim));
        changed.push(game);
        return Some(changed);
    }
    let is_own =
        |game: &SavedGame| game.notes().get(SOLVER.0).is_some_and(|it| it.starts_with("sokosolve"));
    let mut equals =
        changed.iter_mut().zip(olds).filter(|(_, old)| old.map(Measures::cost) == Some(cost));
    equals.find(|(game, _)| is_own(game))?.0.raise_proof(claim?);
    (changed != games).then_some(changed)
}

fn claim(record: &Record) -> Option<String> {
    let metric = record.metric;
    let (first, second) =
        if metric.moves_first() { ("moves", "pushes") } else { ("pushes", "moves") };
    Some(match record.proven {
        Proven::Both => format!("proven fewest {first}, then fewest {second}"),
        Proven::Primary => format!("proven fewest {first}"),
        Proven::None => {
            let bound = record.lower_bound.filter(|&bound| bound > 0)?;
            format!("proven bound {}", first_count(metric, bound))
        }
    })
}
