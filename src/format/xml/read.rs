//! Reads levels from XML, one at a time. It holds the text and one level.
//!
//! A document type is skipped, and no entity of its own is ever expanded.

use std::borrow::Cow;
use std::io::{BufRead, Cursor};
use std::ops::Range;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::write::{FIELDS, GAME_MARK};
use crate::format::keys::{self, AUTHOR};
use crate::format::queue::ReadQueue;
use crate::format::saved_game::one_line;
use crate::format::{Incidental, Notes, Puzzle, ReadError, ReadOptions, SavedGame, text};

const MAX_DEPTH: usize = 100;

/// The element of a level, while it is being read.
#[derive(Default)]
struct OpenLevel {
    id: Option<String>,
    notes: Notes,
    rows: String,
    lines: Vec<usize>,
    games: Vec<SavedGame>,
}

pub(in crate::format) struct XmlReader {
    events: quick_xml::Reader<Cursor<String>>,
    options: ReadOptions,
    /// The names of the open elements.
    open: Vec<String>,
    /// The text since the last tag.
    content: String,
    level: Option<OpenLevel>,
    /// The number of a line, and an offset in that line.
    place: (usize, usize),
    /// Whether an element has shown that this is a level file.
    is_known: bool,
    is_ssx: bool,
    /// In SSX, the name of the puzzle whose maps follow.
    name: Option<String>,
    /// Notes are gathered as text, because editing them costs their whole length each time.
    fields: String,
    description: String,
}

fn events<R: BufRead>(xml: R) -> quick_xml::Reader<R> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    reader
}

impl XmlReader {
    /// Queues the collection's notes. They may stand anywhere, so this takes a pass of its own.
    pub(in crate::format) fn new(
        xml: String,
        options: &ReadOptions,
        queue: &mut ReadQueue,
    ) -> Self {
        let mut first = Self::start(xml, options.clone());
        while let Ok(Some(_)) = first.next_level() {}
        let named = keys::declared_tiling(&Notes::from(first.description.as_str()));
        queue.header = Notes::from((first.fields + &first.description).as_str());
        queue.is_foreign = first.is_ssx;
        let options = ReadOptions { named_tiling: named, ..first.options };
        Self::start(first.events.into_inner().into_inner(), options)
    }

    fn start(xml: String, options: ReadOptions) -> Self {
        Self {
            events: events(Cursor::new(xml)),
            options,
            open: Vec::new(),
            content: String::new(),
            level: None,
            place: (1, 0),
            is_known: false,
            is_ssx: false,
            name: None,
            fields: String::new(),
            description: String::new(),
        }
    }

    /// Queues the next level, or the fault that ends the file. Returns whether more may follow.
    pub(in crate::format) fn advance(&mut self, queue: &mut ReadQueue) -> bool {
        let read = match self.next_level() {
            _ if !self.is_known => {
                Some(Err(ReadError::no_level("this XML is neither SLC nor SSX")))
            }
            read => read.transpose(),
        };
        let has_more = matches!(read, Some(Ok(_)));
        queue.ready.extend(read.map(|read| Ok(read?.into_puzzle(&self.options))));
        has_more
    }

    fn next_level(&mut self) -> Result<Option<OpenLevel>, ReadError> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match self.events.read_event_into(&mut buffer) {
                Ok(Event::Start(_)) if self.open.len() == MAX_DEPTH => {
                    let cause = format_args!("the elements are past the limit of {MAX_DEPTH} deep");
                    return Err(ReadError::at(self.line_at(self.events.buffer_position()), cause));
                }
                Ok(Event::Start(element)) => self.open_element(&element),
                Ok(Event::Comment(text)) => {
                    self.level.iter_mut().for_each(|level| level.games.extend(read_game(&text)));
                }
                Ok(Event::Text(text)) => self.content.push_str(&text),
                Ok(Event::CData(text)) => self.content.push_str(&text),
                Ok(Event::GeneralRef(name)) => self.content += &resolve(&format!("&{};", &*name)),
                Ok(Event::End(_)) => {
                    if let Some(level) = self.close_element() {
                        self.is_known = true;
                        return Ok(Some(level));
                    }
                }
                Ok(Event::Eof) if self.open.is_empty() => return Ok(None),
                Ok(Event::Eof) => {
                    let line =
                        self.line_at(self.events.get_ref().get_ref().trim_end().len() as u64);
                    return Err(ReadError::at(line, "the XML ends before its elements are closed"));
                }
                Ok(_) => {}
                Err(error) => {
                    return Err(ReadError::at(self.line_at(self.events.error_position()), error));
                }
            }
        }
    }

    fn open_element(&mut self, element: &BytesStart) {
        let name = element.local_name().as_ref().to_owned();
        match name.as_str() {
            "SokobanLevels" => self.is_known = true,
            "SokobanLibrary" => {
                (self.is_known, self.is_ssx) = (true, true);
                self.options.legend = self.options.legend.take().or("ssx".parse().ok());
            }
            "LevelCollection" => {
                add_field(&mut self.fields, AUTHOR, &attribute(element, "Copyright"))
            }
            "Level" => {
                let mut notes = Notes::default();
                notes.prepend(AUTHOR, &attribute(element, "Copyright"));
                let id = one_line(&attribute(element, "Id"));
                self.level = Some(OpenLevel { id, notes, ..OpenLevel::default() });
            }
            "Puzzle" => self.name = None,
            "Map" if self.is_ssx => {
                self.level = Some(OpenLevel { id: self.name.clone(), ..OpenLevel::default() })
            }
            _ => {}
        }
        self.open.push(name);
        self.content.clear();
    }

    /// Returns the level, if it is a level's element that ends.
    fn close_element(&mut self) -> Option<OpenLevel> {
        let (name, content) = (self.open.pop()?, std::mem::take(&mut self.content));
        let line = self.line_at(self.events.buffer_position());
        match (name.as_str(), &mut self.level, self.is_ssx) {
            ("L", Some(level), false) | ("Row", Some(level), true) => {
                let row = content.trim_matches('\n').replace(['\n', '\r'], " ");
                let row = self.options.legend.as_ref().map(|l| l.translate(&row)).unwrap_or(row);
                level.rows.extend([&row, "\n"]);
                level.lines.push(line);
            }
            ("Level", level, false) | ("Map", level, true) => return level.take(),
            ("Steps", Some(level), true) => level.games.push(SavedGame::from_text(&content)),
            ("Name", None, true) if self.open.last()? == "PuzzleDescription" => {
                self.name = one_line(&content)
            }
            (_, _, true) => {}
            ("Description", None, _) => self.description.extend([content.trim(), "\n"]),
            (name, None, _) => {
                let key = FIELDS.iter().find(|field| field.0 == name).map_or(name, |field| field.1);
                add_field(&mut self.fields, key, &content);
            }
            (name, Some(level), _) if level.notes.as_str().len() < 1 << 16 => {
                level.notes.prepend(name, &content)
            }
            _ => {}
        }
        None
    }

    /// The line of an offset that is not before the last one asked about.
    fn line_at(&mut self, offset: u64) -> usize {
        let (xml, (line, counted)) = (self.events.get_ref().get_ref().as_bytes(), self.place);
        let offset = (offset as usize).clamp(counted, xml.len());
        self.place =
            (line + xml[counted..offset].iter().filter(|&&byte| byte == b'\n').count(), offset);
        self.place.0
    }
}

impl OpenLevel {
    fn into_puzzle(mut self, options: &ReadOptions) -> Puzzle {
        let own = options.named_tiling.unwrap_or_else(|| text::layout_tiling(&self.rows));
        let tiling = options.tiling.unwrap_or(own);
        self.games.iter_mut().for_each(|game| game.tiling.0 = tiling);
        let bare = Puzzle { saved_games: self.games, ..Puzzle::from_rows(tiling, &self.rows) };
        let (lines, is_reinterpreted) = (Incidental(self.lines), Incidental(tiling != own));
        Puzzle { heading: self.id, notes: self.notes, lines, is_reinterpreted, ..bare }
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

/// Where the parts of a file lie that saved games and levels are put between.
#[derive(Default)]
pub(in crate::format) struct Outline {
    /// For each level, the comments that hold its saved games, and the start of its end tag.
    pub(in crate::format) levels: Vec<(Vec<Range<usize>>, usize)>,
    /// The start of the end tag of the element that holds the last level.
    pub(in crate::format) end: Option<usize>,
}

pub(in crate::format) fn outline(xml: &str) -> Outline {
    let (mut reader, mut outline, mut games) =
        (events(xml.as_bytes()), Outline::default(), Vec::new());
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
