//! Writes levels one at a time, and keeps count of what the format cannot hold.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::WINDOWS_1252;

use super::decode::Spelling;
use super::text::TextWriter;
use super::{Collection, Puzzle, json, keys, slc};
use crate::level::Tiling;

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Plain text with each title as a `;` comment. It holds all that [`Format::Sok`] does.
    Xsb,
    /// Plain text with titles, notes and saved games.
    #[default]
    Sok,
    /// XML. It holds square boards, titles and authors, and nothing else about a level.
    Slc,
    /// The JSON form, which holds everything.
    Json,
}

impl Format {
    /// The format that a file's extension names. A final `.gz` is looked past.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match keys::extension(&path.as_ref().to_string_lossy()).as_str() {
            "xsb" | "txt" | "hsb" | "tsb" => Some(Self::Xsb),
            "sok" | "sol" => Some(Self::Sok),
            "slc" | "xml" => Some(Self::Slc),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// How to write a file.
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    pub(super) format: Format,
    pub(super) run_length: bool,
    /// The grid that the file's extension stands for.
    pub(super) named_tiling: Option<Tiling>,
}

impl WriteOptions {
    /// This format, without run lengths.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Whether to use run lengths: for moves, and in plain text for boards too.
    #[must_use]
    pub fn run_length(self, run_length: bool) -> Self {
        Self { run_length, ..self }
    }

    /// These options for a file of this name.
    #[cfg(feature = "cli")]
    pub(crate) fn named(self, name: &str) -> Self {
        Self { named_tiling: keys::extension_tiling(name), ..self }
    }
}

/// Something that a format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    SavedGames,
    Labels,
    Grid,
    Notes,
    ControlCodes,
    Board,
    FaultyGame,
}

/// For each loss, the first and the last level that it befell, and how many it did.
#[derive(Debug, Default)]
pub(super) struct Losses {
    /// The number of the level that is being written.
    pub(super) level: usize,
    seen: BTreeMap<Loss, (usize, usize, usize)>,
}

impl Losses {
    pub(super) fn add(&mut self, loss: Loss) {
        let (_, last, count) = self.seen.entry(loss).or_insert((self.level, self.level, 1));
        *count += usize::from(std::mem::replace(last, self.level) != self.level);
    }

    pub(super) fn messages(&self) -> Vec<String> {
        let message = |(loss, &(first, _, count)): (&Loss, &(usize, usize, usize))| {
            let what = match loss {
                Loss::SavedGames => "SLC cannot hold solutions or other saved games",
                Loss::Labels => "SLC cannot hold Sokoban+ labels",
                Loss::Grid => "SLC cannot name a grid other than the square one",
                Loss::Notes => "SLC cannot hold a level's notes",
                Loss::ControlCodes => "this format cannot hold some control codes",
                Loss::Board => {
                    "plain text cannot hold these characters so that the board reads the same"
                }
                Loss::FaultyGame => {
                    "plain text holds a saved game that is not move text only as a remark"
                }
            };
            match (first, count) {
                (0, _) => what.to_owned(),
                (_, 1) => format!("{what} (level {first})"),
                _ => format!("{what} (level {first} and {} more)", count - 1),
            }
        };
        self.seen.iter().map(message).collect()
    }
}

enum Backend {
    Text(TextWriter),
    Slc,
    Json { run_length: bool },
}

/// Writes a collection level by level, in constant memory.
///
/// ```
/// use sokosolve::{Collection, Format, Puzzle, WriteOptions, Writer};
///
/// let mut text = Vec::new();
/// let options = WriteOptions::new(Format::Xsb).run_length(true);
/// let mut writer = Writer::new(&mut text, &Collection::new(), &options)?;
/// writer.write(&Puzzle::new(&"#####\n#@$.#\n#####".parse()?))?;
/// assert!(writer.finish()?.is_empty());
/// assert_eq!(text, b"5#|#@$.#|5#\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<W> {
    out: W,
    backend: Backend,
    /// What waits to be written.
    text: String,
    pub(crate) spelling: Spelling,
    losses: Losses,
}

impl<W: Write> Writer<W> {
    /// Starts a file with a collection: its notes, and the levels that it has.
    ///
    /// # Errors
    /// If writing fails.
    pub fn new(out: W, start: &Collection, options: &WriteOptions) -> io::Result<Self> {
        let (mut text, mut losses) = (String::new(), Losses::default());
        let notes = || json::notes_with_fields(&start.notes, &start.unknown_fields);
        let backend = match options.format {
            Format::Xsb | Format::Sok => {
                Backend::Text(TextWriter::new(options, &notes(), &mut text, &mut losses))
            }
            Format::Slc => {
                slc::write_header(&notes(), &mut text, &mut losses);
                Backend::Slc
            }
            Format::Json => {
                json::write_header(&start.notes, &start.unknown_fields, &mut text);
                Backend::Json { run_length: options.run_length }
            }
        };
        let mut writer = Self { out, backend, text, spelling: Spelling::default(), losses };
        start.puzzles.iter().try_for_each(|puzzle| writer.write(puzzle))?;
        Ok(writer)
    }

    /// Adds a level.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&mut self, puzzle: &Puzzle) -> io::Result<()> {
        self.losses.level += 1;
        match &mut self.backend {
            Backend::Text(writer) => writer.write(puzzle, &mut self.text, &mut self.losses),
            Backend::Slc => slc::write_puzzle(puzzle, false, &mut self.text, &mut self.losses),
            &mut Backend::Json { run_length } => {
                json::write_puzzle(puzzle, run_length, self.losses.level == 1, &mut self.text);
            }
        }
        self.send()
    }

    /// Ends the file, and says what the format could not hold, one message for each kind of loss.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self) -> io::Result<Vec<String>> {
        self.text.push_str(match self.backend {
            Backend::Text(_) => "",
            Backend::Slc => slc::FOOTER,
            Backend::Json { .. } => json::FOOTER,
        });
        self.send()?;
        self.out.flush()?;
        Ok(self.losses.messages())
    }

    fn send(&mut self) -> io::Result<()> {
        let mut text = std::mem::take(&mut self.text);
        // It would make the file a binary one.
        if text.contains('\0') {
            text = text.replace('\0', "\u{fffd}");
            self.losses.add(Loss::ControlCodes);
        }
        if !matches!(self.backend, Backend::Text(_)) || self.spelling == Spelling::default() {
            return self.out.write_all(text.as_bytes());
        }
        if self.spelling.crlf {
            text = text.replace('\n', "\r\n");
        }
        text.split_inclusive('\n').try_for_each(|line| match WINDOWS_1252.encode(line) {
            (bytes, _, false) if self.spelling.legacy => self.out.write_all(&bytes),
            _ => self.out.write_all(line.as_bytes()),
        })
    }
}

impl<W> std::fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer").field("levels", &self.losses.level).finish_non_exhaustive()
    }
}
