//! The verdict on one solution, in words.

use crate::api::{Finding, FindingStatus, Remark};
use crate::files::wording::sanitize;

pub(crate) fn finding(finding: &Finding, verbose: bool) -> String {
    let Finding { moves, pushes, box_lines, box_changes, pushing_sessions, player_lines, .. } =
        finding;
    let mut text = match (finding.saved_game, &finding.saved_game_title) {
        (Some(number), Some(title)) => format!("Saved game {number} ({})", sanitize(title)),
        (Some(number), None) => format!("Saved game {number}"),
        (None, _) => "The solution".to_owned(),
    };
    text += &match (finding.status, &finding.error) {
        (_, Some(error)) => format!(" is illegal: {error}."),
        (FindingStatus::Solves, _) => format!(" solves the level in {moves}/{pushes}."),
        _ => format!(" is incomplete: after {moves}/{pushes} the level is not solved."),
    };
    text += &match finding.remark {
        Some(Remark::SolvedAfter(steps)) => format!(" The level is solved after step {steps}."),
        Some(Remark::Labels) => {
            " Its boxes have labels; --ignore-labels plays it without them.".into()
        }
        Some(Remark::LacksPush) => {
            " It starts solved, so a push is required; --allow-solved accepts it as it is.".into()
        }
        Some(Remark::PlayedForwards) => " These are its counts when played forwards.".into(),
        None => String::new(),
    };
    if let Some((steps, wasted)) = finding.steps.zip(finding.wasted) {
        text += &format!(" Steps taken: {steps}, of which wasted: {wasted}.");
    }
    if finding.error.is_none() {
        text += &format!(
            "\n  Measures {moves}/{pushes}/{box_lines}/{box_changes}/{pushing_sessions}/\
             {player_lines}: moves {moves}, pushes {pushes}, box lines {box_lines}, box changes \
             {box_changes}, pushing sessions {pushing_sessions}, player lines {player_lines}"
        );
    }
    if verbose {
        text += &format!("\n  Played: {}", finding.solution);
    }
    text + "\n"
}
