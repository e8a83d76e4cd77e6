//! Adds saved games and levels to a file that exists. Every other byte stays.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::mem::take;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use flate2::write::GzEncoder;

use super::decode::{self, Syntax};
use super::gzip::{GZIP_MAGIC, Gunzip};
use super::keys::{self, OPTIMALITY};
use super::lines;
use super::omission::{Omission, WrittenText};
use super::paste::unquote;
use super::spelling::{self, Spelling};
use super::text::TextWriter;
use super::{
    Collection, Format, Puzzle, ReadError, ReadOptions, Reader, SavedGame, WriteOptions, Writer,
    xml,
};

/// A level file that is changed in place.
///
/// Read it with [`Editor::new`], change it with [`Editor::add_game`], [`Editor::set_proof`] and
/// [`Editor::push`], and take the new bytes from [`Editor::write`]. They are the file as it must be
/// stored: in its own format, and gzipped if it was, whatever its name says.
///
/// In plain text and in SLC only the lines of the games, levels and notes that were added
/// differ. SLC has no element for saved games, so they go into comments, which [`Reader`] reads.
/// JSON is written again in full. The options for reading never change what is written.
#[derive(Debug)]
pub struct Editor {
    /// The file, unpacked, and in UTF-8 if it is in UTF-16.
    bytes: Vec<u8>,
    is_packed: bool,
    /// The encoding that the byte-order mark names.
    encoding: &'static Encoding,
    spelling: Spelling,
    kind: Syntax,
    is_foreign: bool,
    options: ReadOptions,
    collection: Collection,
    /// How many of the levels are the file's own.
    count: usize,
    /// By the index of the level.
    changes: BTreeMap<usize, LevelChange>,
}

/// What has happened to the saved games of one of the file's own levels.
#[derive(Debug)]
struct LevelChange {
    /// How many games the file holds. Any others follow them.
    own_games: usize,
    /// The places of the file's games that have a new note of proof.
    proofs: BTreeSet<usize>,
}

/// Bytes of the file, and the text that takes their place.
type Splice = (Range<usize>, String);

impl Editor {
    /// Reads the bytes of the file of this name. A `.sol` file beside it plays no part.
    ///
    /// # Errors
    /// If the file is broken, or holds no board. An empty file gives [`ReadError::is_no_level`].
    pub fn new(mut bytes: Vec<u8>, name: &str, options: &ReadOptions) -> Result<Self, ReadError> {
        let is_packed = bytes.starts_with(GZIP_MAGIC);
        if is_packed {
            bytes = decode::read_whole(Box::new(Gunzip::new(&bytes[..])))?;
        }
        let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
        if encoding != UTF_8 {
            bytes = encoding.decode_without_bom_handling(&bytes).0.into_owned().into_bytes();
        }
        let options = ReadOptions { is_eager: false, needs_board: true, ..options.named(name) };
        let mut reader = Reader::new(&bytes[..], &options)?;
        let puzzles: Vec<_> = reader.by_ref().collect::<Result<_, _>>()?;
        let (kind, spelling, count) = (reader.kind, Spelling::of(&bytes[..]), puzzles.len());
        let collection = Collection { puzzles, ..reader.header() };
        let is_foreign = reader.is_foreign();
        drop(reader);
        Ok(Self {
            bytes,
            is_packed,
            encoding,
            spelling,
            kind,
            is_foreign,
            options,
            collection,
            count,
            changes: BTreeMap::new(),
        })
    }

    /// The notes and the levels, with the changes made so far.
    pub fn collection(&self) -> &Collection {
        &self.collection
    }

    /// Whether the file is of a kind that is only read: see [`Reader::is_foreign`].
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    /// Adds a game to the level at this index of [`Collection::puzzles`], after its last line.
    pub fn add_game(&mut self, index: usize, game: SavedGame) {
        self.change(index);
        self.collection.puzzles[index].saved_games.push(game);
    }

    /// Replaces the note of proof of game `place` of level `index`. The game's other lines stay.
    pub fn set_proof(&mut self, index: usize, place: usize, note: &str) {
        if let Some(change) = self.change(index).filter(|change| place < change.own_games) {
            change.proofs.insert(place);
        }
        self.collection.puzzles[index].saved_games[place].notes.set(OPTIMALITY, note);
    }

    /// The record of a level's changes, or `None` for a level that was added.
    fn change(&mut self, index: usize) -> Option<&mut LevelChange> {
        let own_games = self.collection.puzzles[..self.count].get(index)?.saved_games.len();
        Some(
            self.changes.entry(index).or_insert(LevelChange { own_games, proofs: BTreeSet::new() }),
        )
    }

    /// Adds a level at the end. See [`Puzzle::keep_author`] for one from another collection.
    pub fn push(&mut self, puzzle: Puzzle) {
        self.collection.puzzles.push(puzzle);
    }

    /// Whether the file would differ from what it was.
    pub fn is_changed(&self) -> bool {
        self.collection.puzzles.len() > self.count || !self.changes.is_empty()
    }

    /// Writes the whole file, and says what its format could not hold, as a [`Writer`] does.
    ///
    /// # Errors
    /// If writing fails. The new text is read back first. If a level would not read as it must, or
    /// the boards were picked out of comments or of another program's JSON or XML, nothing is
    /// written, and the error is of the kind [`io::ErrorKind::InvalidData`].
    /// [`Editor::collection`] can then still be written as a new file.
    pub fn write(&self, mut out: impl Write) -> io::Result<Vec<String>> {
        if self.is_foreign {
            return Err(invalid("this kind of file is only read"));
        }
        let (mut bytes, mut added) = (Vec::new(), WrittenText::default());
        let messages = if self.kind == Syntax::Json {
            let mut stored = self.as_stored()?;
            let puzzles = take(&mut stored.puzzles);
            let mut writer = Writer::new(&mut bytes, &stored, &WriteOptions::new(Format::Json))?;
            writer.spelling = self.spelling;
            puzzles.iter().try_for_each(|puzzle| writer.write(puzzle))?;
            writer.finish()?
        } else {
            let splices = match self.kind {
                Syntax::Xml => self.slc_splices(&mut added),
                _ => self.text_splices(&mut added),
            };
            bytes = self.spliced(splices, &mut added);
            self.check(&bytes)?;
            added.messages()
        };
        if self.encoding != UTF_8 {
            bytes = spelling::encode(&String::from_utf8_lossy(&bytes), self.encoding).0.into();
        }
        if self.is_packed {
            let mut packed = GzEncoder::new(&mut out, flate2::Compression::default());
            packed.write_all(&bytes).and_then(|()| packed.try_finish())?;
        } else {
            out.write_all(&bytes)?;
        }
        out.flush().map(|()| messages)
    }

    /// The changed collection, with the file's own levels as they read without any option.
    fn as_stored(&self) -> io::Result<Collection> {
        let mut plain = Collection::read(&self.bytes[..], &ReadOptions::new()).map_err(invalid)?;
        for &index in self.changes.keys() {
            plain.puzzles[index]
                .saved_games
                .clone_from(&self.collection.puzzles[index].saved_games);
        }
        plain.puzzles.extend_from_slice(&self.collection.puzzles[self.count..]);
        Ok(plain)
    }

    /// Puts a game's note of proof among its lines, which start at these offsets and end at the
    /// last: in place of the old note, or else next to the name of the solver.
    fn proof_splice(&self, game: &SavedGame, starts: &[usize]) -> Option<Splice> {
        let keyed = |key| {
            starts.windows(2).find_map(|line| {
                let text = str::from_utf8(&self.bytes[line[0]..line[1]]).ok()?;
                let margin = &text[..text.find(char::is_alphabetic)?];
                keys::is_key(&text[margin.len()..], key).then_some((line[0], margin, text))
            })
        };
        // Other people's words in the note might need escaping.
        let note = game.notes.get(OPTIMALITY).filter(|note| !note.contains(['&', '<', '-']))?;
        // In SLC, either line may close the game's comment.
        if let Some((start, margin, text)) = keyed(OPTIMALITY) {
            let end = start + text.split(" -->").next()?.trim_end().len();
            return Some((start..end, format!("{margin}{OPTIMALITY}: {note}")));
        }
        let (start, margin, text) = keyed("Solver")?;
        let at = if text.contains("-->") { start } else { start + text.len() };
        Some((at..at, format!("{margin}{OPTIMALITY}: {note}\n")))
    }

    fn text_splices(&self, added: &mut WrittenText) -> Vec<Splice> {
        let starts = lines::line_starts(&self.bytes, self.spelling.encoding);
        let start = |line: usize| starts[(line - 1).min(starts.len() - 1)];
        let text = |line: usize| String::from_utf8_lossy(&self.bytes[start(line)..start(line + 1)]);
        let is_blank = |line: usize| unquote(&text(line)).trim().is_empty();

        let Collection { notes, puzzles, .. } = &self.collection;
        let is_plain =
            puzzles[0].line().is_some_and(|line| line > 1 && text(line - 1).starts_with(';'));
        let options = WriteOptions::new(if is_plain { Format::Xsb } else { Format::Sok });
        let options = WriteOptions { named_tiling: self.options.named_tiling, ..options };
        let (mut writer, mut splices) = (TextWriter::within(&options, notes), Vec::new());
        for (&index, change) in &self.changes {
            let puzzle = &puzzles[index];
            for game in change.proofs.iter().map(|&place| &puzzle.saved_games[place]) {
                let Range { start: first, end } = game.lines.0;
                splices.extend(self.proof_splice(game, &Vec::from_iter((first..=end).map(start))));
            }
            let next = puzzle.last_line.0 + 1;
            added.level = index + 1;
            writer.games(puzzle, &puzzle.saved_games[change.own_games..], added);
            if !added.text.is_empty() {
                added.text.push_str(if is_blank(next) { "" } else { "\n" });
                splices.push((start(next)..start(next), take(&mut added.text)));
            }
        }
        writer.follow(&puzzles[self.count - 1]);
        for (puzzle, number) in puzzles.iter().zip(1..).skip(self.count) {
            added.level = number;
            writer.write(puzzle, added);
        }
        splices.push((self.bytes.len()..self.bytes.len(), take(&mut added.text)));
        splices
    }

    fn slc_splices(&self, added: &mut WrittenText) -> Vec<Splice> {
        // The markup is ASCII, and this text has it at the same offsets in any encoding.
        let ascii = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { '?' };
        let markup: String = self.bytes.iter().map(ascii).collect();
        let outline = xml::outline(&markup);
        let indent = |at: usize| markup[..at].trim_end_matches([' ', '\t']).len();
        let (puzzles, mut splices) = (&self.collection.puzzles, Vec::new());
        let starts = lines::line_starts(&self.bytes, self.spelling.encoding);
        for (&index, change) in &self.changes {
            let Some((comments, end)) = outline.levels.get(index) else { continue };
            let games = &puzzles[index].saved_games;
            for &place in &change.proofs {
                let Some(comment) = comments.get(place) else { continue };
                let line_after = |at| starts.partition_point(|&start| start <= at);
                let last = line_after(comment.end - 1).min(starts.len() - 1);
                let lines = starts.get(line_after(comment.start)..=last).unwrap_or_default();
                splices.extend(self.proof_splice(&games[place], lines));
            }
            added.level = index + 1;
            for game in &games[change.own_games..] {
                xml::write_game(game, added);
            }
            splices.push((indent(*end)..indent(*end), take(&mut added.text)));
        }
        for (puzzle, number) in puzzles.iter().zip(1..).skip(self.count) {
            added.level = number;
            xml::write_puzzle(puzzle, true, added);
        }
        splices.extend(outline.end.map(|end| (indent(end)..indent(end), take(&mut added.text))));
        splices
    }

    /// The file with the splices made. New text starts a line, and is spelled as the rest is.
    fn spliced(&self, mut splices: Vec<Splice>, added: &mut WrittenText) -> Vec<u8> {
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut bytes, mut done) = (Vec::with_capacity(self.bytes.len()), 0);
        for (range, mut text) in splices {
            bytes.extend_from_slice(&self.bytes[done..range.start.max(done)]);
            done = range.end.max(done);
            if !text.is_empty() && !matches!(bytes.last(), Some(b'\n' | b'\r')) {
                text.insert(0, '\n');
            }
            let (spelled, is_lacking) = self.spelling.encode(&text);
            bytes.extend_from_slice(&spelled);
            if is_lacking && self.kind != Syntax::Xml {
                added.level = 0;
                added.omit(Omission::Letters);
            }
        }
        bytes.extend_from_slice(&self.bytes[done..]);
        bytes
    }

    /// Reads the new file, to see that it holds every board, title and game that it must.
    fn check(&self, bytes: &[u8]) -> io::Result<()> {
        let games = |puzzle: &Puzzle| {
            let readable = puzzle.saved_games.iter().filter(|game| game.moves().is_ok());
            let mut games: Vec<_> = readable.map(SavedGame::letters).collect();
            games.sort_unstable();
            games
        };
        let mut reader = Reader::new(bytes, &self.options).map_err(invalid)?;
        for (index, wanted) in self.collection.puzzles.iter().enumerate() {
            let is_same = |read: Puzzle| {
                read.rows == wanted.rows
                    && (read.saved_games == wanted.saved_games || games(&read) == games(wanted))
                    && if index < self.count {
                        (read.title(), read.tiling) == (wanted.title(), wanted.tiling)
                    } else {
                        // SLC cannot name a grid or labels, without which a solution may be none.
                        wanted.saved_games.is_empty() || read.board().ok() == wanted.board().ok()
                    }
            };
            if !reader.next().transpose().map_err(invalid)?.is_some_and(is_same) {
                let number = index + 1;
                return Err(invalid(format!("level {number} would not read back the same")));
            }
        }
        reader.next().map_or(Ok(()), |_| Err(invalid("some notes would read back as a level")))
    }
}

fn invalid(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("it cannot be changed in place: {cause}"))
}

#[cfg(test)]
mod tests;
