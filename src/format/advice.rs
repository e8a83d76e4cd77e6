//! Finds the likely cause of an invalid board, and the legend that reads it.

use std::fmt;

use super::Legend;
use crate::game::level::{
    Board, Level, LevelError, MAX_SIDE, Position, Tile, Tiling, unreachable_goals,
};

/// What to say where no legend is known to fit.
const WHAT_IS_READ: &str = "a board is drawn in rows, with # for a wall, @ the player, $ a \
    box, . a goal, and + or * for either on a goal";

/// The legends that are tried on a file that cannot be read.
const LEGENDS: [&str; 7] =
    ["X=#", "X=#,*=$", "X=#,*=$,&=*", "web", "ssx", "reasoning-gym", "X=$,O=."];

/// The option of reading that would overcome a fault. Each legend parses as a [`Legend`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// This well-known legend reads the input.
    Legend(String),
    /// The board has two readings, and either legend settles which is meant.
    EitherLegend {
        /// Gives the board one goal for each box.
        balanced: String,
        /// Gives the letters their usual meaning.
        usual: String,
    },
    /// No well-known legend reads the input, but another may.
    OwnLegend,
    /// The input is past the share of [`ReadOptions::memory`](crate::ReadOptions::memory).
    MoreMemory,
}

impl Remedy {
    /// The legends that the remedy names, the likelier first.
    pub fn legends(&self) -> Vec<&str> {
        match self {
            Self::Legend(legend) => vec![legend],
            Self::EitherLegend { balanced, usual } => vec![balanced, usual],
            Self::OwnLegend | Self::MoreMemory => Vec::new(),
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Legend(legend) => write!(f, "the legend '{legend}' reads it"),
            Self::EitherLegend { balanced, usual } => write!(
                f,
                "the legend '{balanced}' gives one goal for each box, and '{usual}' keeps the usual meaning"
            ),
            Self::OwnLegend => f.write_str("a legend reads other characters"),
            Self::MoreMemory => f.write_str("allow more memory"),
        }
    }
}

/// What follows the fault of a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Advice {
    pub(super) remark: Option<String>,
    /// The place that the remark is about.
    pub(super) position: Option<Position>,
    pub(super) remedy: Option<Remedy>,
}

impl From<String> for Advice {
    fn from(remark: String) -> Self {
        Self { remark: Some(remark), ..Self::default() }
    }
}

fn board(rows: &str, tiling: Tiling) -> Result<Board, LevelError> {
    Board::from_rows(tiling, &rows.split_terminator('\n').collect::<Vec<_>>())
}

/// Names the first legend under which `read` gives an ordinary level: one goal for each box, and
/// not solved from the start.
pub(super) fn fitting_legend(read: impl Fn(Legend) -> Option<Level>) -> Advice {
    let is_ordinary =
        |level: Level| level.boxes().len() == level.goals().len() && !level.is_circular();
    let fits = |text: &&str| text.parse().ok().and_then(&read).is_some_and(is_ordinary);
    match LEGENDS.into_iter().find(fits) {
        Some(legend) => Advice { remedy: Some(Remedy::Legend(legend.into())), ..Advice::default() },
        None => Advice { remedy: Some(Remedy::OwnLegend), ..WHAT_IS_READ.to_owned().into() },
    }
}

/// The likely cause of a fault in these rows.
pub(super) fn for_fault(rows: &str, tiling: Tiling, error: &LevelError) -> Option<Advice> {
    let level = |rows: &str| board(rows, tiling).and_then(Level::new).ok();
    match error {
        LevelError::StrayCharacter(stray, _) if *stray != '\t' => {
            Some(fitting_legend(|legend| level(&legend.translate(rows))))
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
            Some(Advice { position: Some(*goals.first()?), ..text.into() })
        }
        _ => None,
    }
}

/// The two legends for these rows, if they have two readings.
///
/// Authors give letters meanings of their own. That is suspected where the usual meanings leave
/// spare goals, and another meaning for one letter, or for the box's and the player's, leaves one goal
/// for each box. A letter is never taken for a piece that another character draws already.
pub(super) fn ambiguity(rows: &str) -> Option<Remedy> {
    const MEANINGS: [Tile; 5] =
        [Tile::Box, Tile::Player, Tile::Floor, Tile::BoxOnGoal, Tile::PlayerOnGoal];
    rows.bytes().find(u8::is_ascii_alphabetic)?;
    let count = |own: char| Some((own, Tile::from_char(own)?, rows.matches(own).count()));
    let drawn = Vec::from_iter("$*.@+bBopmPM".chars().filter_map(count).filter(|it| it.2 > 0));
    // The boxes, goals, players and boxes off a goal, once some letters have other meanings.
    let census = |changes: &[(char, Tile)]| {
        [Tile::has_box, Tile::has_goal, Tile::has_player, |tile| tile == Tile::Box].map(|is| {
            let meaning =
                |own, usual| changes.iter().find(|it| it.0 == own).map_or(usual, |it| it.1);
            drawn.iter().filter(|it| is(meaning(it.0, it.1))).map(|it| it.2).sum::<usize>()
        })
    };
    let [boxes, goals, most_players, _] = census(&[]);
    if goals <= boxes {
        return None;
    }
    let free = MEANINGS.into_iter().filter(|&tile| drawn.iter().all(|it| it.1 != tile));
    let letters = drawn.iter().map(|it| it.0).filter(char::is_ascii_alphabetic);
    let changes = Vec::from_iter(free.flat_map(|tile| letters.clone().map(move |own| (own, tile))));
    let pairs = changes.iter().flat_map(|&a| changes.iter().map(move |&b| vec![a, b]));
    let pairs = pairs.filter(|pair| {
        pair[0].0 != pair[1].0 && (pair[0].1, pair[1].1) == (Tile::Box, Tile::Player)
    });
    let reading = changes.iter().map(|&change| vec![change]).chain(pairs).find(|reading| {
        let [boxes, goals, players, loose] = census(reading);
        boxes == goals && loose > 0 && (1..=most_players.max(1)).contains(&players)
    })?;
    let legend = |meaning: fn(char, Tile) -> Option<Tile>| {
        let pair = |&(own, tile): &_| Some(format!("{own}={}", meaning(own, tile)?.to_char()));
        Vec::from_iter(reading.iter().filter_map(pair)).join(",").replace(' ', "-")
    };
    let (balanced, usual) = (legend(|_, tile| Some(tile)), legend(|own, _| Tile::from_char(own)));
    Some(Remedy::EitherLegend { balanced, usual })
}
