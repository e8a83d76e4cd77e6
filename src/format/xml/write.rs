//! Writes SLC.

use std::fmt::Write;

use quick_xml::escape::{escape, partial_escape};

use crate::format::keys::{
    self, AUTHOR, BOX_ORDER, COLLECTION_KEYS, GOAL_ORDER, GRID_KEYS, TITLE_KEYS,
};
use crate::format::omission::{Omission, WrittenText};
use crate::format::{Notes, Puzzle, SavedGame};
use crate::game::level::Tiling;

/// The elements about the collection, other than its description, and the keys that hold them.
pub(super) const FIELDS: [(&str, &str); 3] =
    [("Title", "Collection"), ("Email", "Email"), ("Url", "Homepage")];

/// Opens a comment that holds a saved game, for which SLC has no element. The title follows on the
/// same line, the moves on the next, and then the notes.
pub(super) const GAME_MARK: &str = " Saved game:";

/// Writes a saved game as a comment, which leaves the file valid for every other program.
pub(in crate::format) fn write_game(game: &SavedGame, out: &mut WrittenText) {
    let notes = game.unknown_fields.under(&game.notes);
    let text = format!("{}\n{}\n{notes}", game.title().unwrap_or_default(), game.text);
    let text = partial_escape(legal(text.trim_end(), out)).replace("--", "-&#45;");
    let _ = writeln!(out.text, "      <!--{GAME_MARK} {} -->", text.replace('\n', "\n        "));
}

/// Text without the characters that XML forbids.
fn legal(text: &str, out: &mut WrittenText) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    if text.contains(is_forbidden) {
        out.omit(Omission::ControlCodes);
    }
    text.replace(is_forbidden, "\u{fffd}")
}

pub(in crate::format) fn write_header(notes: &Notes, out: &mut WrittenText) {
    let mut notes = Notes::from(legal(notes.as_str(), out).as_str());
    let title = COLLECTION_KEYS.iter().find_map(|key| notes.remove(key)).unwrap_or_default();
    let author = notes.remove(AUTHOR).unwrap_or_default();
    let links: Vec<_> = FIELDS[1..].iter().map(|&(name, key)| (name, notes.remove(key))).collect();
    // A grid named here would apply to every level.
    for key in GRID_KEYS {
        while notes.get(key).and_then(keys::game_tiling).is_some() {
            notes.remove(key);
        }
    }
    out.text.push_str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<SokobanLevels>\n");
    let elements = [("Title", Some(title)), ("Description", Some(notes.to_string()))];
    for (name, text) in elements.into_iter().chain(links) {
        if let Some(text) = text {
            let _ = writeln!(out.text, "  <{name}>{}</{name}>", partial_escape(text));
        }
    }
    let _ = writeln!(out.text, "  <LevelCollection Copyright=\"{}\">", escape(author));
}

/// Writes a level. Its saved games are lost, unless it `keeps_games` as comments.
pub(in crate::format) fn write_puzzle(puzzle: &Puzzle, keeps_games: bool, out: &mut WrittenText) {
    let rows = legal(&puzzle.rows, out);
    let width = rows.lines().map(|row| row.chars().count()).max().unwrap_or(0);
    let id = legal(puzzle.title().unwrap_or_default(), out);
    let _ = write!(out.text, "    <Level Id=\"{}\" Width=\"{width}\"", escape(id));
    let _ = write!(out.text, " Height=\"{}\"", rows.lines().count());
    let mut notes = puzzle.unknown_fields.under(&puzzle.notes);
    if let Some(author) = notes.remove(AUTHOR) {
        let author = legal(&author, out);
        let _ = write!(out.text, " Copyright=\"{}\"", escape(author));
    }
    out.text.push_str(">\n");
    for row in rows.lines() {
        // The schema forbids an empty row.
        let _ = writeln!(out.text, "      <L>{:1}</L>", partial_escape(row));
    }
    if keeps_games {
        puzzle.saved_games.iter().for_each(|game| write_game(game, out));
    }
    out.text.push_str("    </Level>\n");

    let has_labels = notes.remove(BOX_ORDER).is_some() | notes.remove(GOAL_ORDER).is_some();
    TITLE_KEYS.iter().find_map(|key| notes.remove(key));
    for key in GRID_KEYS {
        notes.remove(key);
    }
    let has_two_titles = puzzle.heading.is_some() && puzzle.heading.as_deref() != puzzle.title();
    for (is_lost, omission) in [
        (!keeps_games && !puzzle.saved_games.is_empty(), Omission::SavedGames),
        (has_labels, Omission::Labels),
        (puzzle.tiling != Tiling::Square, Omission::Grid),
        (!notes.is_empty() || has_two_titles, Omission::Notes),
    ] {
        if is_lost {
            out.omit(omission);
        }
    }
}

pub(in crate::format) const FOOTER: &str = "  </LevelCollection>\n</SokobanLevels>\n";
