//! The verdict on one solution, in words and in JSON.

use serde::Serialize;

use super::answer::{Answer, Played};
use super::input::{Item, sanitize};
use crate::{Game, Level, Position, Rules, Ruling, SavedGame, Verdict, verify};

/// The finding on one solution. Its measures cover the steps before any illegal one.
#[derive(Serialize)]
pub(crate) struct Finding<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    /// The place among the level's saved games, from 1, unless it came from `--solution`.
    pub saved_game: Option<usize>,
    pub saved_game_title: Option<&'a str>,
    pub status: &'static str,
    solution: String,
    moves: u32,
    pushes: u32,
    box_lines: u32,
    box_changes: u32,
    pushing_sessions: u32,
    player_lines: u32,
    /// The number of the illegal step.
    step: Option<usize>,
    error: Option<String>,
    /// Under an environment's rules: the steps taken, and those of them that changed nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wasted: Option<usize>,
    /// Whether all that is lacking is a push, as the level starts solved.
    #[serde(skip)]
    lacks_push: bool,
    #[serde(skip)]
    pub remark: Option<String>,
}

impl<'a> Finding<'a> {
    pub fn new(item: &'a Item, level: &Level, verdict: &Verdict) -> Self {
        let (status, illegal) = match verdict.ruling() {
            Ruling::Solves => ("solves", None),
            Ruling::Incomplete => ("incomplete", None),
            Ruling::Illegal(step) => ("illegal", Some(step)),
        };
        let measures = verdict.measures();
        let solved_early = verdict
            .solved_after()
            .filter(|&steps| illegal.is_some() || steps < verdict.moves().steps().count());
        Self {
            file: &item.file,
            level: item.number,
            title: item.title.as_deref(),
            saved_game: None,
            saved_game_title: None,
            status,
            solution: verdict.moves().to_string(),
            moves: measures.cost().moves(),
            pushes: measures.cost().pushes(),
            box_lines: measures.box_lines(),
            box_changes: measures.box_changes(),
            pushing_sessions: measures.pushing_sessions(),
            player_lines: measures.player_lines(),
            step: illegal.map(|step| step.number()),
            error: illegal.map(ToString::to_string),
            steps: None,
            wasted: None,
            lacks_push: status == "incomplete"
                && measures.cost().pushes() == 0
                && level.is_circular(),
            remark: match solved_early {
                Some(steps) => Some(format!("The level is solved after step {steps}.")),
                None if status == "incomplete" && level.has_labels() => {
                    Some("Its boxes have labels; --ignore-labels plays it without them.".to_owned())
                }
                None => None,
            },
        }
    }

    /// Plays an answer from the start of a level, with the pusher on a cell active.
    pub fn of_answer(
        item: &'a Item,
        (level, pusher): (&Level, Position),
        answer: &Answer,
        environment: bool,
    ) -> Self {
        let mut game = Game::new(level);
        if pusher != game.player() {
            game.player_at(pusher).and_then(|id| game.select(id).ok()).expect("a pusher is there");
        } else if let Some(moves) = answer.lurd().filter(|_| !environment) {
            return Self::new(item, level, &verify(level, moves, SavedGame::new(moves).rules()));
        }
        let Played { steps, wasted, fault } = answer.play(&mut game, environment);
        let mut finding = Self::new(item, level, &verify(level, &game.moves(), Rules::Push));
        if let Some(fault) = fault {
            finding = Self { step: Some(steps + 1), ..finding.refused(fault) };
        }
        if environment {
            finding =
                Self { steps: Some(steps), wasted: Some(wasted), ..finding.allowing_solved() };
        }
        finding
    }

    /// The finding if what follows these steps cannot be played.
    pub fn refused(self, cause: impl ToString) -> Self {
        Self { status: "illegal", error: Some(cause.to_string()), lacks_push: false, ..self }
    }

    /// The finding if a level that starts solved needs no push.
    pub fn allowing_solved(self) -> Self {
        if self.lacks_push {
            Self { status: "solves", lacks_push: false, remark: None, ..self }
        } else {
            self
        }
    }

    pub fn text(&self, verbose: bool) -> String {
        let Self { moves, pushes, box_lines, box_changes, pushing_sessions, player_lines, .. } =
            self;
        let mut text = match (self.saved_game, self.saved_game_title) {
            (Some(number), Some(title)) => format!("Saved game {number} ({})", sanitize(title)),
            (Some(number), None) => format!("Saved game {number}"),
            (None, _) => "The solution".to_owned(),
        };
        text += &match (self.status, &self.error) {
            (_, Some(error)) => format!(" is illegal: {error}."),
            ("solves", _) => format!(" solves the level in {moves}/{pushes}."),
            _ => format!(" is incomplete: after {moves}/{pushes} the level is not solved."),
        };
        text.extend(self.remark.iter().map(|remark| format!(" {remark}")));
        if self.lacks_push {
            text += " It starts solved, so a push is required; --allow-solved accepts it as it is.";
        }
        if let Some((steps, wasted)) = self.steps.zip(self.wasted) {
            text += &format!(" Steps taken: {steps}, of which wasted: {wasted}.");
        }
        if self.error.is_none() {
            text += &format!(
                "\n  Measures {moves}/{pushes}/{box_lines}/{box_changes}/{pushing_sessions}/\
                 {player_lines}: moves {moves}, pushes {pushes}, box lines {box_lines}, box changes \
                 {box_changes}, pushing sessions {pushing_sessions}, player lines {player_lines}"
            );
        }
        if verbose {
            text += &format!("\n  Played: {}", self.solution);
        }
        text + "\n"
    }
}
