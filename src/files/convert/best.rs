//! Of each level's solutions, only the best.

use crate::files::games::solving_measures;
use crate::files::notice::{Notice, Notify};
use crate::files::wording::counted;
use crate::format::matching::{OPTIMALITY, playable};
use crate::game::referee::Counts;
use crate::{Cost, Level, Measures, Metric, Puzzle, Rules, SavedGame};

/// The keys that speak only of the solution above them, and so are dropped with the solution.
const SOLUTION_KEYS: [&str; 8] =
    ["Heading", "Solver", "Optimizer", "Date", "Time", OPTIMALITY, "Measures", "Rules"];

/// Drops every solution that is not the best under its rules in one of some metrics, and counts.
pub(super) struct BestSolutions<'a> {
    metrics: &'a [Metric],
    dropped: u64,
    kept: u64,
    /// The saved games that are no solutions. All of them are kept.
    others: u64,
}

impl<'a> BestSolutions<'a> {
    pub fn new(metrics: &'a [Metric]) -> Self {
        Self { metrics, dropped: 0, kept: 0, others: 0 }
    }

    /// Thins the games of the level at some place, and says which are dropped.
    pub fn thin(&mut self, puzzle: &mut Puzzle, place: &str, notify: &Notify) {
        let Ok(level) = puzzle.level() else { return };
        let games = std::mem::take(puzzle.saved_games_mut());
        let solutions = Vec::from_iter(games.iter().map(|game| as_solution(game, &level)));
        let best = self.best_of(&solutions);
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for (at, (game, solution)) in games.into_iter().zip(solutions).enumerate() {
            match solution.map(|(_, measures)| measures.cost()) {
                Some(cost) if !best.contains(&at) => {
                    puzzle.notes_mut().append(&remarks(game, cost));
                    dropped.push(cost.to_string());
                    continue;
                }
                Some(cost) => kept.push(cost.to_string()),
                None => self.others += 1,
            }
            puzzle.saved_games_mut().push(game);
        }
        self.kept += kept.len() as u64;
        self.dropped += dropped.len() as u64;
        if !dropped.is_empty() {
            let (kept, dropped) = (kept.join(", "), dropped.join(", "));
            notify(Notice::Note(format!("{place}: kept {kept}; dropped {dropped}")));
        }
    }

    /// The places of the best solutions. The further measures break a tie, and then the first wins.
    fn best_of(&self, solutions: &[Option<(Rules, Measures)>]) -> Vec<usize> {
        let best = |rules, metric: Metric| {
            let ranks = solutions.iter().enumerate().filter_map(|(at, solution)| {
                let (_, it) = solution.filter(|(own, _)| *own == rules)?;
                Some((metric.rank(it.cost()), Counts::from(it), it.player_lines(), at))
            });
            ranks.min().map(|(.., at)| at)
        };
        let all_rules = [Rules::Push, Rules::Pull, Rules::PullWithoutJump];
        let places = self.metrics.iter().flat_map(|&it| all_rules.map(|rules| best(rules, it)));
        places.flatten().collect()
    }

    /// The counts so far, in words.
    pub fn summary(&self) -> String {
        let dropped = counted(self.dropped, "solution", "solutions");
        let others = match self.others {
            0 => String::new(),
            count => format!(", with {}", counted(count, "other saved game", "other saved games")),
        };
        format!("{dropped} dropped, and {} kept{others}", self.kept)
    }
}

/// A game's rules and measures, if the game solves the level. A game with undone moves is still
/// being played.
fn as_solution(game: &SavedGame, level: &Level) -> Option<(Rules, Measures)> {
    let (_, rules) = playable(game).ok().filter(|_| game.position().is_none())?;
    Some((rules, solving_measures(game, level, rules)?))
}

/// The other notes of a dropped solution, as remarks for its level. They may be about the level,
/// since in plain text all that stands under a solution is read as the solution's.
fn remarks(mut game: SavedGame, cost: Cost) -> String {
    for key in SOLUTION_KEYS {
        game.notes_mut().remove(key);
    }
    if game.notes().is_empty() {
        return String::new();
    }
    let lines = game.notes().as_str().lines().map(|line| format!(":: {line}\n"));
    format!(":: Notes of a dropped solution of {cost}\n{}", String::from_iter(lines))
}
