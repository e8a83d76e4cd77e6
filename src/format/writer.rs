//! Writes levels one at a time, and keeps count of what the format cannot hold.

use std::io::{self, Write};

use encoding_rs::UTF_8;

use super::omission::{Omission, WrittenText};
use super::text::TextWriter;
use super::{Collection, Format, Puzzle, Spelling, WriteOptions, json, xml};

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
    /// What waits to be sent to `out`.
    written: WrittenText,
    pub(crate) spelling: Spelling,
    is_started: bool,
}

impl<W: Write> Writer<W> {
    /// Starts a file with a collection: its notes, and the levels that it has.
    ///
    /// # Errors
    /// If writing fails.
    pub fn new(out: W, start: &Collection, options: &WriteOptions) -> io::Result<Self> {
        let mut written = WrittenText::default();
        let notes = || start.unknown_fields.under(&start.notes);
        let backend = match options.format {
            Format::Xsb | Format::Sok => {
                Backend::Text(TextWriter::new(options, &notes(), &mut written))
            }
            Format::Slc => {
                xml::write_header(&notes(), &mut written);
                Backend::Slc
            }
            Format::Json => {
                json::write_header(&start.notes, &start.unknown_fields, &mut written.text);
                Backend::Json { run_length: options.run_length }
            }
        };
        let mut writer =
            Self { out, backend, written, spelling: Spelling::default(), is_started: false };
        start.puzzles.iter().try_for_each(|puzzle| writer.write(puzzle))?;
        Ok(writer)
    }

    /// Adds a level.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&mut self, puzzle: &Puzzle) -> io::Result<()> {
        self.written.level += 1;
        match &mut self.backend {
            Backend::Text(writer) => writer.write(puzzle, &mut self.written),
            Backend::Slc => xml::write_puzzle(puzzle, false, &mut self.written),
            &mut Backend::Json { run_length } => {
                json::write_puzzle(puzzle, run_length, &mut self.written);
            }
        }
        self.send()
    }

    /// Ends the file, and says what the format could not hold, one message for each kind of omission.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self) -> io::Result<Vec<String>> {
        self.written.text.push_str(match self.backend {
            Backend::Text(_) => "",
            Backend::Slc => xml::FOOTER,
            Backend::Json { .. } => json::FOOTER,
        });
        self.send()?;
        self.out.flush()?;
        Ok(self.written.messages())
    }

    fn send(&mut self) -> io::Result<()> {
        let mut text = std::mem::take(&mut self.written.text);
        // A zero byte would make readers take the file for a binary one.
        if text.contains('\0') {
            text = text.replace('\0', "\u{fffd}");
            self.written.omit(Omission::ControlCodes);
        }
        let Spelling { encoding, has_mark, .. } = self.spelling;
        let is_xml = matches!(self.backend, Backend::Slc);
        if !std::mem::replace(&mut self.is_started, true) {
            if is_xml {
                let name = if has_mark && encoding != UTF_8 { "UTF-16" } else { encoding.name() };
                text = text.replacen("UTF-8", name, 1);
            }
            text.insert_str(0, if has_mark { "\u{feff}" } else { "" });
        }
        let (bytes, is_lacking) = self.spelling.encode(&text);
        if is_lacking && !is_xml {
            self.written.omit(Omission::Letters);
        }
        self.out.write_all(&bytes)
    }
}

impl Collection {
    /// Writes it all, and says what the format could not hold.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, out: impl Write, options: &WriteOptions) -> io::Result<Vec<String>> {
        Writer::new(out, self, options)?.finish()
    }
}

impl<W> std::fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer").field("levels", &self.written.level).finish_non_exhaustive()
    }
}
