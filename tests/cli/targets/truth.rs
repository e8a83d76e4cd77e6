//! Whether the solutions and the notes of proof in a file are true, by brute force over single steps.

use std::collections::{BTreeMap, HashMap, HashSet};

use sokosolve::{
    Board, Collection, Game, Level, Moves, ReadOptions, Rules, SavedGame, Step, verify,
};

#[derive(Default)]
pub struct Judge {
    /// The least counts of a level under some rules, moves first or pushes first.
    least: HashMap<(Board, Rules, bool), Option<(u32, u32)>>,
    /// How many claims have been checked.
    pub proofs: usize,
}

/// The least first count of any solution, and the least second count among those.
fn search(level: &Level, rules: Rules, moves_first: bool) -> Option<(u32, u32)> {
    let mut open = BTreeMap::from([(((0, 0), 0), Game::with_rules(level, rules).ok()?)]);
    let (mut seen, mut count) = (HashSet::new(), 0);
    while let Some(((counts, _), game)) = open.pop_first() {
        if game.is_solved() {
            return Some(counts);
        }
        if !seen.insert((game.player(), game.boxes().to_vec())) {
            continue;
        }
        for &direction in level.tiling().directions() {
            let pull = (rules != Rules::Push).then_some(Step::Push(direction));
            for step in pull.into_iter().chain([Step::Walk(direction)]) {
                let mut next = game.clone();
                if next.apply(&step).is_ok() {
                    let (moves, pushes) = (next.cost().moves(), next.cost().pushes());
                    count += 1;
                    open.insert(
                        (if moves_first { (moves, pushes) } else { (pushes, moves) }, count),
                        next,
                    );
                }
            }
        }
    }
    None
}

impl Judge {
    fn least(&mut self, level: &Level, rules: Rules, moves_first: bool) -> Option<(u32, u32)> {
        // A reverse solution with a jump is a forward one, played backwards.
        let rules = if rules == Rules::Pull { Rules::Push } else { rules };
        let key = (level.board().clone(), rules, moves_first);
        *self.least.entry(key).or_insert_with(|| search(level, rules, moves_first))
    }

    /// The fewest moves of the level in some text.
    pub fn fewest_moves(&mut self, text: &str) -> Option<u32> {
        let level = text.parse::<Collection>().ok()?.puzzles()[0].level().ok()?;
        Some(self.least(&level, Rules::Push, true)?.0)
    }

    /// Checks every saved game of a file, which is read with a legend only if it needs one.
    pub fn check(&mut self, file: &[u8]) -> Result<(), String> {
        let Ok(collection) = Collection::read(file, &ReadOptions::new()) else { return Ok(()) };
        let legend = ReadOptions::new().legend("X=$,O=.".parse().unwrap());
        let respelled = Collection::read(file, &legend).unwrap_or_default();
        for (index, puzzle) in collection.puzzles().iter().enumerate() {
            let level =
                puzzle.level().ok().or_else(|| respelled.puzzles().get(index)?.level().ok());
            for game in puzzle.saved_games() {
                let fault = self.fault(game, level.as_ref());
                fault.map_or(Ok(()), |fault| {
                    Err(format!("level {}, {game:?}: {fault}", index + 1))
                })?;
            }
        }
        Ok(())
    }

    fn fault(&mut self, game: &SavedGame, level: Option<&Level>) -> Option<String> {
        let (title, note) = (game.title().unwrap_or_default(), game.notes().get("Optimality"));
        let (mut moves, mut rules) = (game.moves().unwrap(), game.rules());
        if game.notes().get("Rules") == Some("no jump") {
            moves = moves.as_str().trim_start_matches("[]").parse::<Moves>().unwrap();
            rules = Rules::PullWithoutJump;
        }
        let verdict = level.map(|level| (level, verify(level, &moves, rules)));
        let Some((level, verdict)) = verdict.filter(|(_, verdict)| verdict.solves()) else {
            return (title.contains("Solution") || note.is_some())
                .then(|| "it does not solve".into());
        };
        let cost = verdict.cost();
        if title.contains('/') && !title.ends_with(&format!(" {cost}")) {
            return Some(format!("it costs {cost}"));
        }
        note.into_iter().flat_map(|note| note.split("; ")).find_map(|claim| {
            self.proofs += 1;
            let words = Vec::from_iter(claim.split(' '));
            let moves_first = words[if words[1] == "bound" { 3 } else { 2 }].starts_with("move");
            let own = if moves_first {
                (cost.moves(), cost.pushes())
            } else {
                (cost.pushes(), cost.moves())
            };
            let least = self.least(level, rules, moves_first).unwrap();
            let is_true = match words[1..] {
                ["bound", count, _] => count.parse::<u32>().unwrap() <= least.0,
                ["fewest", _] => own.0 == least.0,
                _ => own == least,
            };
            (!is_true).then(|| format!("{least:?} is possible"))
        })
    }
}
