//! Plays moves, and says where each step leaves the pieces, so that a front end needs no rules.

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::diagram::puzzle_of;
use super::error::{Error, ErrorCode};
use crate::{Game, Moves, Position, Step};

/// Each step of an answer takes about a hundred bytes in a browser.
const MOST_STEPS: usize = 1_000_000;

/// What to [`play`]. Moves are LURD or words.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayRequest {
    /// One level, as text in any format.
    pub level: String,
    /// Moves to play first. Their steps are not listed.
    pub after: String,
    /// The `(x, y)` of a pusher that takes over before `moves`.
    pub select: Option<(u16, u16)>,
    /// The moves whose steps are listed.
    pub moves: String,
}

/// The steps that were played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// The steps, up to the first that cannot be read or played.
    pub steps: Vec<Effect>,
    /// What is wrong with that one.
    pub error: Option<String>,
}

/// What one step does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The step, with a capital for a push.
    #[serde(rename = "move")]
    pub step: Moves,
    /// Where the active pusher stands after the step.
    pub to: Position,
    /// Where the box that stood there has gone.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub pushed: Option<Position>,
    /// Whether the step hands over to another pusher, and moves nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub selects: bool,
    /// Whether the level is solved after the step.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wins: bool,
}

impl Effect {
    fn of_last_action(game: &Game) -> Self {
        let (step, to) = (game.last_action(), game.player());
        let (pushed, selects) = match step.steps().next() {
            Some(Step::Push(way)) => (game.level().tiling().neighbour(to, way), false),
            other => (None, matches!(other, Some(Step::Select(_)))),
        };
        Self { step, to, pushed, selects, wins: game.is_solved() }
    }
}

/// Plays a request's moves, as far as they are legal.
///
/// # Errors
/// If the level is invalid, `after` cannot be played, `select` names no pusher, or there are more
/// than a million steps.
pub fn play(request: &PlayRequest) -> Result<Trace, Error> {
    let level = puzzle_of(&request.level)?.level()?;
    let after = Answer::read(&request.after, None, false).game(&level, false);
    let mut game = after.map_err(|error| error.at("`after`"))?;
    let mut steps = Vec::new();
    if let Some((x, y)) = request.select {
        let selected = game.player_at(Position::new(x, y)).and_then(|id| game.select(id).ok());
        selected.ok_or_else(|| Error::bad_request(format!("no pusher is at {x},{y}")))?;
        steps.push(Effect::of_last_action(&game));
    }

    // An answer may be played as one action, so its legal steps are taken again, one at a time.
    let mut trial = game.clone();
    let error = Answer::read(&request.moves, None, false).play(&mut trial, false).fault;
    let legal = trial.moves();
    if legal.cost().moves() as usize > MOST_STEPS {
        let cause = format!("the moves are past the limit of {MOST_STEPS} steps for playing");
        return Err(Error::new(ErrorCode::TooLarge, cause));
    }
    for step in legal.steps().skip(game.moves().steps().count()) {
        game.apply(&step).expect("the step has just been played");
        steps.push(Effect::of_last_action(&game));
    }
    Ok(Trace { steps, error })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn played(request: Value) -> Value {
        json!(play(&serde_json::from_value(request).unwrap()).unwrap())
    }

    #[test]
    fn steps_are_listed_up_to_the_first_illegal_one() {
        let trace =
            played(json!({"level": "#######\n#@ $ .#\n#######", "after": "r", "moves": "rru"}));
        let last = json!({"move": "R", "to": [4, 1], "box": [5, 1], "wins": true});
        assert_eq!(trace["steps"], json!([{"move": "R", "to": [3, 1], "box": [4, 1]}, last]));
        assert!(trace["error"].as_str().unwrap().contains("wall"));
    }

    #[test]
    fn a_pusher_is_selected_by_its_cell() {
        let level = "#########\n#@$.#.$@#\n#########";
        let trace = played(json!({"level": level, "after": "R", "select": [7, 1], "moves": "l"}));
        assert_eq!(trace["steps"][0], json!({"move": "{rrrrr}", "to": [7, 1], "selects": true}));
        assert_eq!(trace["steps"][1]["wins"], true);
    }
}
