//! The keys that mean something: those that name the grid and the labels, and those that are
//! known not to be titles.

use super::Notes;
use super::notes::split_key;
use crate::game::level::Tiling;

pub(super) const TITLE: &str = "Title";
/// The keys that name a level, the strongest first.
pub(super) const TITLE_KEYS: [&str; 2] = [TITLE, "Name"];
pub(super) const AUTHOR: &str = "Author";
/// Holds a title that cannot stand on a title line.
pub(super) const HEADING: &str = "Heading";
/// Holds what is proven about a saved game.
pub(crate) const OPTIMALITY: &str = "Optimality";
pub(super) const GAME: &str = "Game";
pub(super) const BOX_ORDER: &str = "boxorder";
pub(super) const GOAL_ORDER: &str = "goalorder";
/// Says that a board with several closed rooms, one above the other, is a single level.
pub(super) const PUSHERS: &str = "Pushers";
pub(super) const GRID_KEYS: [&str; 2] = [GAME, "Puzzle Type"];
/// The keys that name a collection, the strongest first.
pub(super) const COLLECTION_KEYS: [&str; 4] = ["Collection", "Set", TITLE, "Name"];

const GAMES: [(&str, Tiling); 4] = [
    ("Sokoban", Tiling::Square),
    ("Hexoban", Tiling::Hex),
    ("Trioban", Tiling::Tri),
    ("Octoban", Tiling::Octo),
];

/// A key is known if it is one of these, or opens with one, as `Solver time` does.
const KNOWN: &str = "author authormail authorpage boxorder collection comment copyright created \
    date description difficulty e email game goalorder heading hint homepage id name optimality optimizer \
    own pushers puzzle set solution solver source time title url view web website";

/// Whether a line is `Key: value` with a key that level files use.
pub(super) fn is_known_key(line: &str) -> bool {
    // A number makes it a title, as in `Puzzle 3: The hall`.
    split_key(line).is_some_and(|(key, _)| !key.contains(char::is_numeric) && opens_with_key(key))
}

/// Whether the first word of some text is a key that level files use.
pub(super) fn opens_with_key(text: &str) -> bool {
    let first = text.split([' ', '-', '_']).next().unwrap_or(text);
    KNOWN.split(' ').any(|key| key.eq_ignore_ascii_case(first))
}

/// The title that a level's notes give it.
pub(super) fn declared_title(notes: &Notes) -> Option<&str> {
    TITLE_KEYS.iter().find_map(|key| notes.get(key))
}

/// Whether a line gives this key a value.
pub(super) fn is_key(line: &str, wanted: &str) -> bool {
    split_key(line)
        .is_some_and(|(key, value)| key.eq_ignore_ascii_case(wanted) && !value.is_empty())
}

pub(super) fn game_name(tiling: Tiling) -> &'static str {
    GAMES.iter().find(|game| game.1 == tiling).expect("every grid has a name").0
}

pub(super) fn game_tiling(name: &str) -> Option<Tiling> {
    GAMES.iter().find(|game| game.0.eq_ignore_ascii_case(name)).map(|game| game.1)
}

/// The grid that notes name.
pub(super) fn declared_tiling(notes: &Notes) -> Option<Tiling> {
    // Few notes have any of the keys, and one pass over them shows that.
    notes.pairs().find(|(key, _)| GRID_KEYS.iter().any(|it| it.eq_ignore_ascii_case(key)))?;
    GRID_KEYS.iter().find_map(|key| game_tiling(notes.get(key)?))
}

/// The grid that a file's name stands for.
pub(super) fn extension_tiling(name: &str) -> Option<Tiling> {
    match extension(name).as_str() {
        "hsb" => Some(Tiling::Hex),
        "tsb" => Some(Tiling::Tri),
        _ => None,
    }
}

/// The extension in lower case, looking past `.gz`.
pub(super) fn extension(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

/// Reads a list of labels. Where there are fewer than 99 boxes, `99` is the old way to say 0.
pub(super) fn parse_labels(key: &str, list: &str, boxes: usize) -> Result<Vec<u16>, String> {
    let label = |word: &str| match word {
        "99" if boxes < 99 => Ok(0),
        _ => word.parse().map_err(|_| format!("{key} holds {word:?}, not a label from 0 to 65535")),
    };
    list.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(label).collect()
}

/// Writes a list of labels. A true label 99 is spelled `099`.
pub(super) fn format_labels(labels: &[u16]) -> String {
    let word = |&label: &u16| if label == 99 { "099".to_owned() } else { label.to_string() };
    labels.iter().map(word).collect::<Vec<_>>().join(" ")
}
