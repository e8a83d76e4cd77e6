//! The lines that say why a level is unsolvable.

use std::time::{Duration, Instant};

use crate::cli::record::Record;
use crate::explain::{Explanation, explain, losing_move};
use crate::render::{Mark, Scene, Style};
use crate::{Game, Level, Options};

/// The reason, drawn if there is a style, and the losing move if some were `played` to reach the level.
/// The work stays within what the search has left of the limits.
pub(crate) fn lines(
    level: &Level,
    played: Option<&Game>,
    record: &Record,
    options: &Options,
    style: Option<Style>,
) -> String {
    let start = Instant::now();
    let what_is_left = || {
        let spent = Duration::from_secs_f64(record.seconds) + start.elapsed();
        Options {
            time_limit: options.time_limit.map(|limit| limit.saturating_sub(spent)),
            node_limit: options.node_limit.map(|limit| limit.saturating_sub(record.nodes)),
            ..options.clone()
        }
    };
    let reason = explain(level, &what_is_left());
    let mut text = String::new();
    if reason != Explanation::Unknown {
        text += &format!("Why: {reason}.\n");
    }
    if let Some(style) = style.filter(|_| !reason.cells().is_empty()) {
        text += &Scene::of_level(level).marked(reason.cells().to_vec(), Mark::Fault).text(style);
    }
    if let Some(game) = played {
        text += &format!("{}\n", losing_move(game, &what_is_left()));
    }
    text
}
