//! Why a level is unsolvable and when its game was lost, in words and in JSON.

use std::time::Duration;

use serde_json::json;

use super::print::Extras;
use super::record::Record;
use crate::engine::solver::Allowance;
use crate::questions::explain::{Explanation, explain};
use crate::render::{Mark, Scene, Style};
use crate::{Game, Level, Loss, Options, Oracle, Position, Reason, Rules};

pub(crate) struct Why {
    reason: Reason,
    loss: Option<Loss>,
}

impl Why {
    /// For a game whose position is proven dead. The move that lost is looked for if it was `played`.
    pub fn new(oracle: &mut Oracle, game: &Game, played: bool, allowance: &Allowance) -> Self {
        let reason = oracle.blame(game, allowance);
        Self { reason, loss: played.then(|| oracle.find_loss(game, allowance)) }
    }

    /// As [`Why::new`], within what the search behind a record has left of the limits.
    pub fn after_search(
        oracle: &mut Oracle,
        (game, played): (&Game, bool),
        record: &Record,
        options: &Options,
    ) -> Self {
        let spent = Duration::from_secs_f64(record.seconds);
        let rest = Options {
            time_limit: options.time_limit.map(|limit| limit.saturating_sub(spent)),
            node_limit: options.node_limit.map(|limit| limit.saturating_sub(record.nodes)),
            ..options.clone()
        };
        // This is another puzzle than the one that an oracle knows.
        if options.rules == Rules::PullWithoutJump {
            return Self { reason: Reason(explain(game.level(), &rest)), loss: None };
        }
        Self::new(oracle, game, played, &Allowance::new(&rest))
    }

    /// As [`Why::after_search`], for a command that has no oracle of its own.
    pub fn of_level(
        level: &Level,
        played: Option<&Game>,
        record: &Record,
        (options, requires_push): (&Options, bool),
    ) -> Self {
        let (options, start) = (options.clone().threads(1), Game::new(level));
        let mut oracle = Oracle::new(level, &options).requiring_push(requires_push);
        Self::after_search(
            &mut oracle,
            (played.unwrap_or(&start), played.is_some()),
            record,
            &options,
        )
    }

    /// The reason, drawn on the position if there is a style, and the losing move.
    pub fn lines(&self, position: &Level, style: Option<Style>) -> String {
        let (mut text, culprits) = (String::new(), self.reason.culprits());
        if self.reason.0 != Explanation::Unknown {
            text += &format!("Why: {}.\n", self.reason);
        }
        if let Some(style) = style.filter(|_| !culprits.is_empty()) {
            text += &Scene::of_level(position).marked(culprits.to_vec(), Mark::Fault).text(style);
        }
        text.extend(self.loss.map(|loss| format!("{loss}\n")));
        text
    }

    /// The fields of JSON, which are all null for a level that is not proven unsolvable.
    pub fn fields(why: Option<&Self>) -> Extras {
        let (lost_by, exact) = match why.and_then(|why| why.loss) {
            Some(Loss::Move { number, exact, .. }) => (Some(number), exact),
            _ => (None, false),
        };
        Extras::from([
            ("reason", json!(why.map(|why| why.reason.to_string()))),
            ("culprits", json!(why.map(|why| pairs(why.reason.culprits())))),
            ("lost_with", json!(lost_by.filter(|_| exact))),
            ("lost_by", json!(lost_by)),
        ])
    }
}

/// Cells as JSON has them.
pub(crate) fn pairs(cells: &[Position]) -> Vec<[u16; 2]> {
    cells.iter().map(|at| [at.x(), at.y()]).collect()
}
