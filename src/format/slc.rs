//! SLC, the XML format. A document type is skipped, and no entity of its own is ever expanded.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use quick_xml::escape::{escape, partial_escape, unescape};
use quick_xml::events::{BytesStart, Event};

use super::error::ReadFault;
use super::keys::{self, AUTHOR, BOX_ORDER, COLLECTION_KEYS, GOAL_ORDER, GRID_KEYS, TITLE};
use super::reader::Document;
use super::saved_game::one_line;
use super::writer::{Loss, Losses};
use super::{Incidental, Notes, Puzzle, ReadError, ReadOptions, SavedGame, json, text};
use crate::level::Tiling;

/// The elements about the collection, other than its description, and the keys that hold them.
const FIELDS: [(&str, &str); 3] =
    [("Title", "Collection"), ("Email", "Email"), ("Url", "Homepage")];

/// Opens a comment that holds a saved game, for which SLC has no element. The title follows on the
/// same line, the moves on the next, and then the notes.
const GAME_MARK: &str = " Saved game:";

/// A `Level` element that is being read.
#[derive(Default)]
struct OpenLevel {
    id: Option<String>,
    notes: Notes,
    rows: String,
    lines: Vec<usize>,
    games: Vec<SavedGame>,
}

fn events(xml: &str) -> quick_xml::Reader<&[u8]> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    reader
}

/// Where the parts of a file lie that saved games and levels are put between.
#[derive(Default)]
pub(super) struct Outline {
    /// For each level, the comments that hold its saved games, and the start of its end tag.
    pub(super) levels: Vec<(Vec<Range<usize>>, usize)>,
    /// The start of the end tag of the element that holds the last level.
    pub(super) end: Option<usize>,
}

pub(super) fn outline(xml: &str) -> Outline {
    let (mut reader, mut outline, mut games) = (events(xml), Outline::default(), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) if tag.local_name().as_ref() == "Level" => games.clear(),
            Ok(Event::Comment(text)) if text.starts_with(GAME_MARK) => {
                games.push(start..reader.buffer_position() as usize);
            }
            Ok(Event::End(tag)) if tag.local_name().as_ref() == "Level" => {
                outline.levels.push((std::mem::take(&mut games), start));
                outline.end = None;
            }
            Ok(Event::End(_)) => outline.end = outline.end.or(Some(start)),
            Ok(Event::Eof) | Err(_) => return outline,
            Ok(_) => {}
        }
    }
}

fn read_game(comment: &str) -> Option<SavedGame> {
    let lines = comment.strip_prefix(GAME_MARK)?.lines();
    let mut lines = lines.map(|line| resolve(line.trim_start()));
    let title = one_line(&lines.next().unwrap_or_default());
    let game = SavedGame::from_text(&lines.next().unwrap_or_default());
    let notes = Notes::from(lines.collect::<Vec<_>>().join("\n").as_str());
    Some(SavedGame { title, notes, ..game })
}

/// Writes a saved game as a comment, which leaves the file valid for every other program.
pub(super) fn write_game(game: &SavedGame, out: &mut String, losses: &mut Losses) {
    let text = format!("{}\n{}\n{}", game.title().unwrap_or_default(), game.text, game.notes);
    let text = partial_escape(legal(text.trim_end(), losses)).replace("--", "-&#45;");
    let _ = writeln!(out, "      <!--{GAME_MARK} {} -->", text.replace('\n', "\n        "));
}

/// Reads the levels up to the first fault in the XML.
pub(super) fn read(xml: &str, options: &ReadOptions) -> Document {
    let mut reader = events(xml);
    let mut document = Document::default();
    let (mut level, mut content) = (None::<OpenLevel>, String::new());
    let (mut depth, mut is_slc) = (0usize, false);
    let (mut line, mut counted) = (1, 0);
    let mut line_at = |offset: u64| {
        let offset = (offset as usize).clamp(counted, xml.len());
        line += xml.as_bytes()[counted..offset].iter().filter(|&&byte| byte == b'\n').count();
        counted = offset;
        line
    };
    // Notes are gathered as text, because editing them costs their whole length each time.
    let (mut fields, mut description, mut tiling) = (String::new(), String::new(), None);
    let fault = loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if depth == 100 => {
                let line = line_at(reader.buffer_position());
                break Some((line, "the elements are past the limit of 100 deep".to_owned()));
            }
            Ok(Event::Start(element)) => {
                depth += 1;
                content.clear();
                match element.local_name().as_ref() {
                    "SokobanLevels" => is_slc = true,
                    "LevelCollection" => {
                        add_field(&mut fields, AUTHOR, &attribute(&element, "Copyright"))
                    }
                    "Level" => {
                        let mut notes = Notes::default();
                        notes.prepend(AUTHOR, &attribute(&element, "Copyright"));
                        let id = one_line(&attribute(&element, "Id"));
                        level = Some(OpenLevel { id, notes, ..OpenLevel::default() });
                    }
                    _ => {}
                }
            }
            Ok(Event::Comment(text)) => {
                level.iter_mut().for_each(|level| level.games.extend(read_game(&text)));
            }
            Ok(Event::Text(text)) => content.push_str(&text),
            Ok(Event::CData(text)) => content.push_str(&text),
            Ok(Event::GeneralRef(name)) => content.push_str(&resolve(&format!("&{};", &*name))),
            Ok(Event::End(element)) => {
                depth = depth.saturating_sub(1);
                match (element.local_name().as_ref(), &mut level) {
                    ("L", Some(level)) => {
                        let row = content.trim_matches('\n').replace(['\n', '\r'], " ");
                        let row = options.legend.as_ref().map(|l| l.translate(&row)).unwrap_or(row);
                        level.rows.extend([&row, "\n"]);
                        level.lines.push(line_at(reader.buffer_position()));
                    }
                    ("Level", open @ Some(_)) => {
                        let named = *tiling.get_or_insert_with(|| {
                            keys::declared_tiling(&Notes::from(description.as_str()))
                        });
                        let level = open.take().unwrap_or_default();
                        document.puzzles.push(level.into_puzzle(options.tiling.or(named)));
                    }
                    ("Description", None) => description.extend([content.trim(), "\n"]),
                    (name, None) => {
                        let key = FIELDS.iter().find(|field| field.0 == name).map_or(name, |f| f.1);
                        add_field(&mut fields, key, &content);
                    }
                    (name, Some(level)) if level.notes.as_str().len() < 1 << 16 => {
                        level.notes.prepend(name, &content);
                    }
                    _ => {}
                }
                content.clear();
            }
            Ok(Event::Eof) => {
                let cause = "the XML ends before its elements are closed";
                break (depth > 0)
                    .then(|| (line_at(xml.trim_end().len() as u64), cause.to_owned()));
            }
            Ok(_) => {}
            Err(error) => break Some((line_at(reader.error_position()), error.to_string())),
        }
    };
    document.notes = Notes::from((fields + &description).as_str());
    document.error = match fault {
        _ if !is_slc && document.puzzles.is_empty() => {
            Some(ReadError::no_level("this XML is not an SLC collection"))
        }
        fault => fault.map(|(line, cause)| ReadError(ReadFault::AtLine(line, cause))),
    };
    document
}

impl OpenLevel {
    fn into_puzzle(mut self, tiling: Option<Tiling>) -> Puzzle {
        let tiling = tiling.unwrap_or_else(|| text::layout_tiling(&self.rows));
        self.games.iter_mut().for_each(|game| game.tiling.0 = tiling);
        let bare = Puzzle { saved_games: self.games, ..Puzzle::from_rows(tiling, &self.rows) };
        Puzzle { heading: self.id, notes: self.notes, lines: Incidental(self.lines), ..bare }
    }
}

fn add_field(fields: &mut String, key: &str, value: &str) {
    if let Some(value) = one_line(value) {
        fields.extend([key, ": ", &value, "\n"]);
    }
}

/// Expands character references and XML's five entities. With any other, the text stays as it is.
fn resolve(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Cow::into_owned)
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let mut attributes = element.attributes();
    let mut attributes = attributes.with_checks(false).map_while(Result::ok);
    attributes.find(|a| a.key.as_ref() == name).map(|a| resolve(&a.value)).unwrap_or_default()
}

/// Text without the characters that XML forbids.
fn legal(text: &str, losses: &mut Losses) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    if text.contains(is_forbidden) {
        losses.add(Loss::ControlCodes);
    }
    text.replace(is_forbidden, "\u{fffd}")
}

pub(super) fn write_header(notes: &Notes, out: &mut String, losses: &mut Losses) {
    let mut notes = Notes::from(legal(notes.as_str(), losses).as_str());
    let title = COLLECTION_KEYS.iter().find_map(|key| notes.remove(key)).unwrap_or_default();
    let author = notes.remove(AUTHOR).unwrap_or_default();
    let links: Vec<_> = FIELDS[1..].iter().map(|&(name, key)| (name, notes.remove(key))).collect();
    // A grid named here would apply to every level.
    for key in GRID_KEYS {
        while notes.get(key).and_then(keys::game_tiling).is_some() {
            notes.remove(key);
        }
    }
    out.push_str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<SokobanLevels>\n");
    let elements = [("Title", Some(title)), ("Description", Some(notes.to_string()))];
    for (name, text) in elements.into_iter().chain(links) {
        if let Some(text) = text {
            let _ = writeln!(out, "  <{name}>{}</{name}>", partial_escape(text));
        }
    }
    let _ = writeln!(out, "  <LevelCollection Copyright=\"{}\">", escape(author));
}

/// Writes a level. Its saved games are lost, unless it `keeps_games` as comments.
pub(super) fn write_puzzle(
    puzzle: &Puzzle,
    keeps_games: bool,
    out: &mut String,
    losses: &mut Losses,
) {
    let rows = legal(&puzzle.rows, losses);
    let width = rows.lines().map(|row| row.chars().count()).max().unwrap_or(0);
    let id = legal(puzzle.title().unwrap_or_default(), losses);
    let _ = write!(out, "    <Level Id=\"{}\" Width=\"{width}\"", escape(id));
    let _ = write!(out, " Height=\"{}\"", rows.lines().count());
    let mut notes = json::notes_with_fields(&puzzle.notes, &puzzle.unknown_fields);
    if let Some(author) = notes.remove(AUTHOR) {
        let _ = write!(out, " Copyright=\"{}\"", escape(legal(&author, losses)));
    }
    out.push_str(">\n");
    for row in rows.lines() {
        // The schema forbids an empty row.
        let _ = writeln!(out, "      <L>{:1}</L>", partial_escape(row));
    }
    if keeps_games {
        puzzle.saved_games.iter().for_each(|game| write_game(game, out, losses));
    }
    out.push_str("    </Level>\n");

    let has_labels = notes.remove(BOX_ORDER).is_some() | notes.remove(GOAL_ORDER).is_some();
    for key in [TITLE].into_iter().chain(GRID_KEYS) {
        notes.remove(key);
    }
    let has_two_titles = puzzle.heading.is_some() && puzzle.heading.as_deref() != puzzle.title();
    for (is_lost, loss) in [
        (!keeps_games && !puzzle.saved_games.is_empty(), Loss::SavedGames),
        (has_labels, Loss::Labels),
        (puzzle.tiling != Tiling::Square, Loss::Grid),
        (!notes.is_empty() || has_two_titles, Loss::Notes),
    ] {
        if is_lost {
            losses.add(loss);
        }
    }
}

pub(super) const FOOTER: &str = "  </LevelCollection>\n</SokobanLevels>\n";
