//! Finds the likely cause of an invalid board, and the option that reads it.

use super::Legend;
use crate::game::level::{Board, Level, LevelError, MAX_SIDE, Position, Tiling, unreachable_goals};

/// What to say where no legend is known to fit.
pub(super) const WHAT_IS_READ: &str = "a board is drawn in rows, with # for a wall, @ the player, $ a \
    box, . a goal, and + or * for either on a goal; --legend reads other characters";

/// The legends that are tried on a file that cannot be read, as they are typed in a shell.
const LEGENDS: [&str; 7] =
    ["web", "ssx", "reasoning-gym", "'X=$,O=.'", "'X=#'", "'X=#,*=$'", "'X=#,*=$,&=*'"];

/// A remark that follows the fault of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Advice {
    pub(super) text: String,
    /// The place that it is about.
    pub(super) position: Option<Position>,
}

impl From<String> for Advice {
    fn from(text: String) -> Self {
        Self { text, position: None }
    }
}

fn board(rows: &str, tiling: Tiling) -> Result<Board, LevelError> {
    Board::from_rows(tiling, &rows.split_terminator('\n').collect::<Vec<_>>())
}

/// Names the first legend under which `read` gives an ordinary level: one goal for each box, and
/// not solved from the start.
pub(super) fn fitting_legend(read: impl Fn(Legend) -> Option<Level>) -> Option<String> {
    let fits = |text: &&str| {
        let level = text.trim_matches('\'').parse().ok().and_then(&read);
        level
            .is_some_and(|level| level.boxes().len() == level.goals().len() && !level.is_circular())
    };
    LEGENDS.into_iter().find(fits).map(|legend| format!("--legend {legend} reads it"))
}

/// The likely cause of a fault in these rows.
pub(super) fn for_fault(rows: &str, tiling: Tiling, error: &LevelError) -> Option<Advice> {
    let level = |rows: &str| board(rows, tiling).and_then(Level::new).ok();
    match error {
        LevelError::StrayCharacter(stray, _) if *stray != '\t' => {
            let legend = fitting_legend(|legend| level(&legend.translate(rows)));
            Some(legend.unwrap_or_else(|| WHAT_IS_READ.to_owned()).into())
        }
        // Programs that trim white space around a board take it from the first row.
        LevelError::Open(at) if at.y() <= 1 && !rows.starts_with(' ') => {
            let width = rows.lines().map(str::len).max()?.min(MAX_SIDE);
            (1..width).find_map(|indent| level(&(" ".repeat(indent) + rows)))?;
            Some("the first row seems to have lost its indent".to_owned().into())
        }
        LevelError::TooFewGoals(_) => {
            let goals = unreachable_goals(&board(rows, tiling).ok()?);
            let mut places: Vec<_> = goals.iter().take(5).map(ToString::to_string).collect();
            places.extend((goals.len() > 5).then(|| format!("and {} more", goals.len() - 5)));
            let noun = if goals.len() == 1 { "goal" } else { "goals" };
            let text = format!("the player cannot reach the {noun} at {}", places.join(" "));
            Some(Advice { text, position: Some(*goals.first()?) })
        }
        _ => None,
    }
}

/// Why these rows have two readings, if they do.
///
/// `B`, `P` and `M` stand on goals, but many authors mean a plain box and a plain player by them.
/// That is suspected where it would leave exactly one goal for each box.
pub(super) fn ambiguity(rows: &str) -> Option<String> {
    let letters = rows.matches(['B', 'P', 'M']).next().map(|_| ['B', 'P', 'M'])?;
    let count = |set: &str| rows.matches(|c| set.contains(c)).count();
    let spare = count(".o+PM").checked_sub(count("$b")).filter(|&spare| spare > 0)?;
    let mut readings =
        ["PM", "B", "BPM"].into_iter().filter(|set| count("$b") == 0 || *set == "PM");
    let plain = readings.find(|set| count(set) == spare)?;
    let letters = letters.into_iter().filter(|&c| plain.contains(c) && rows.contains(c));
    let legend = |of_box, of_player| {
        let pair = |c| format!("{c}={}", if c == 'B' { of_box } else { of_player });
        letters.clone().map(pair).collect::<Vec<_>>().join(",")
    };
    Some(format!(
        "the board is ambiguous: {} usually stands on a goal, but that leaves more goals than \
         boxes; --legend '{}' reads it as off a goal, and --legend '{}' as on one",
        letters.clone().map(String::from).collect::<Vec<_>>().join(" or "),
        legend('$', '@'),
        legend('*', '+'),
    ))
}
