//! The verdict on one answer or stored solution.

use serde::Serialize;

use super::answer::{Answer, Played};
use super::error::{Error, ErrorCode};
use super::question::Question;
use super::record::Origin;
use crate::{Game, Level, Moves, Rules, Ruling, SavedGame, Verdict, verify};

/// Whether an answer solves its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FindingStatus {
    /// Every step is legal, and the level is solved after the last.
    Solves,
    /// Every step is legal, but the level is not solved after the last.
    Incomplete,
    /// A step cannot be read or played.
    Illegal,
}

/// What may explain a finding that a user does not expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// The level is solved after this step, and the moves go on.
    SolvedAfter(usize),
    /// The level is not solved, and its boxes have labels.
    Labels,
    /// All that is lacking is a push, as the level starts solved.
    LacksPush,
    /// The counts are those of a reverse game when it is played forwards.
    PlayedForwards,
}

/// The finding on one solution: the JSON of `verify`. Its [measures](crate::Measures) cover the
/// steps before any illegal one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Where the level comes from.
    #[serde(flatten)]
    pub origin: Origin,
    /// The place among the level's saved games, from 1, if the solution is one of them.
    pub saved_game: Option<usize>,
    /// That saved game's title.
    pub saved_game_title: Option<String>,
    /// The verdict.
    pub status: FindingStatus,
    /// The steps as played, with a capital for each push.
    pub solution: Moves,
    /// Every step, pushes included.
    pub moves: u32,
    /// The steps that shift a box.
    pub pushes: u32,
    /// The runs of pushes in one direction.
    pub box_lines: u32,
    /// The pushes of another box than the one pushed before.
    pub box_changes: u32,
    /// The runs of pushes.
    pub pushing_sessions: u32,
    /// The runs of steps in one direction.
    pub player_lines: u32,
    /// The number of the illegal step.
    pub step: Option<usize>,
    /// What is wrong with that step.
    pub error: Option<String>,
    /// The kind of the error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<ErrorCode>,
    /// Under an environment's rules: the steps taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<usize>,
    /// Under an environment's rules: the steps that changed nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wasted: Option<usize>,
    /// JSON does not have it.
    #[serde(skip)]
    pub remark: Option<Remark>,
}

/// Scores a question's solution, from its position. An answer that cannot be read is illegal.
///
/// # Errors
/// If the question has no solution.
pub fn score(question: &Question) -> Result<Finding, Error> {
    let Question { origin, game, solution, environment, .. } = question;
    let missing = || Error::new(ErrorCode::NoSolution, "`verify` needs a `solution`");
    let answer = solution.as_ref().ok_or_else(missing)?;
    let finding = Finding::of_answer(origin.clone(), game.restarted(), answer, *environment);
    Ok(if question.requires_push { finding } else { finding.allowing_solved() })
}

impl Finding {
    /// The finding from the referee's verdict on a level.
    pub fn new(origin: impl Into<Origin>, level: &Level, verdict: &Verdict) -> Self {
        let (status, illegal) = match verdict.ruling() {
            Ruling::Solves => (FindingStatus::Solves, None),
            Ruling::Incomplete => (FindingStatus::Incomplete, None),
            Ruling::Illegal(step) => (FindingStatus::Illegal, Some(step)),
        };
        let (measures, is_incomplete) = (verdict.measures(), status == FindingStatus::Incomplete);
        let solved_early = verdict
            .solved_after()
            .filter(|&steps| illegal.is_some() || steps < verdict.moves().steps().count());
        let lacks_push = measures.cost().pushes() == 0 && level.is_circular();
        Self {
            origin: origin.into(),
            saved_game: None,
            saved_game_title: None,
            status,
            solution: verdict.moves().clone(),
            moves: measures.cost().moves(),
            pushes: measures.cost().pushes(),
            box_lines: measures.box_lines(),
            box_changes: measures.box_changes(),
            pushing_sessions: measures.pushing_sessions(),
            player_lines: measures.player_lines(),
            step: illegal.map(|step| step.number()),
            error: illegal.map(ToString::to_string),
            code: illegal.map(|_| ErrorCode::IllegalMoves),
            steps: None,
            wasted: None,
            remark: match solved_early {
                Some(steps) => Some(Remark::SolvedAfter(steps)),
                None if is_incomplete && lacks_push => Some(Remark::LacksPush),
                None => (is_incomplete && level.has_labels()).then_some(Remark::Labels),
            },
        }
    }

    /// Plays an answer in a game in which no step has been taken yet.
    pub fn of_answer(
        origin: impl Into<Origin>,
        mut game: Game,
        answer: &Answer,
        environment: bool,
    ) -> Self {
        if let Some(moves) = answer.lurd().filter(|_| !environment && game.active_player() == 0) {
            let level = game.level();
            return Self::new(origin, level, &verify(level, moves, SavedGame::new(moves).rules()));
        }
        let Played { steps, wasted, fault } = answer.play(&mut game, environment);
        let level = game.level();
        let mut finding = Self::new(origin, level, &verify(level, &game.moves(), Rules::Push));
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
    #[must_use]
    pub fn refused(self, cause: impl ToString) -> Self {
        let (error, code) = (Some(cause.to_string()), Some(ErrorCode::IllegalMoves));
        let remark = self.remark.filter(|&remark| remark != Remark::LacksPush);
        Self { status: FindingStatus::Illegal, error, code, remark, ..self }
    }

    /// The finding if a level that starts solved needs no push.
    #[must_use]
    pub fn allowing_solved(self) -> Self {
        match self.remark {
            Some(Remark::LacksPush) => Self { status: FindingStatus::Solves, remark: None, ..self },
            _ => self,
        }
    }
}
