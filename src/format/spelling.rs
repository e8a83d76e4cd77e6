//! How a text file is spelled, so that it can be written again in the same way.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashMap;

use super::decode::{self, Opened, Syntax};
use super::limits::MAX_TEXT;
use super::lines::{Lines, NextLine};

#[derive(Debug, Default)]
pub(crate) struct Spelling {
    /// The encoding that each line was read in, by its characters beyond ASCII. That may be a wrong
    /// guess, but it gives the same bytes back.
    encodings: FxHashMap<String, &'static Encoding>,
    /// The encoding for new text: that of the first line that is not UTF-8.
    legacy: Option<&'static Encoding>,
    pub(super) crlf: bool,
}

fn beyond_ascii(line: &str) -> String {
    line.chars().filter(|character| !character.is_ascii()).collect()
}

impl Spelling {
    /// The spelling of a file of plain text. Any other file has the default, UTF-8 with LF.
    pub(crate) fn of(file: impl Read + Send) -> Self {
        let mut spelling = Self::default();
        let Ok(Opened { source, kind: Syntax::Text, .. }) = decode::open(Box::new(file), None)
        else {
            return spelling;
        };
        let mut lines = Lines::new(source, MAX_TEXT);
        while let Ok(NextLine::Line(line)) = lines.next() {
            if !line.is_ascii() {
                spelling.encodings.insert(beyond_ascii(&line), lines.encoding);
                spelling.legacy =
                    spelling.legacy.or(Some(lines.encoding).filter(|it| *it != UTF_8));
            }
        }
        Self { crlf: lines.has_crlf, ..spelling }
    }

    pub(super) fn is_default(&self) -> bool {
        self.legacy.is_none() && !self.crlf
    }

    /// A line as the file spells it. New text that the file's encoding cannot hold is in UTF-8.
    pub(super) fn encode<'a>(&self, line: &'a str) -> Cow<'a, [u8]> {
        let own = self.encodings.get(&beyond_ascii(line)).copied();
        match own.or(self.legacy).unwrap_or(UTF_8).encode(line) {
            (bytes, _, false) => bytes,
            _ => line.as_bytes().into(),
        }
    }
}
