//! How a file's text is spelled in bytes, so that new text can be spelled in the same way.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::decode::{self, Opened};
use super::limits::MAX_DOCUMENT;
use super::lines::NextLine;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub(super) encoding: &'static Encoding,
    /// Whether the file opens with a byte-order mark.
    pub(super) has_mark: bool,
    line_end: &'static str,
}

impl Default for Spelling {
    fn default() -> Self {
        Self { encoding: UTF_8, has_mark: false, line_end: "\n" }
    }
}

impl Spelling {
    /// The spelling of a file. One that is not text has the default, UTF-8 with LF.
    pub(crate) fn of(file: impl Read + Send) -> Self {
        let Ok(Opened { mut lines, mark, line_end, .. }) = decode::open(Box::new(file), None)
        else {
            return Self::default();
        };
        lines.limit = MAX_DOCUMENT as usize;
        while lines.encoding.is_none() && matches!(lines.next(), Ok(NextLine::Line(_))) {}
        let encoding = mark.or(lines.encoding).or(lines.declared).unwrap_or(UTF_8);
        Self { encoding, has_mark: mark.is_some(), line_end }
    }

    /// Text with LF as the file spells it, and whether the encoding lacks some of its characters.
    /// Those are written as XML writes them, as in `&#233;`.
    pub(super) fn encode<'a>(&self, text: &'a str) -> (Cow<'a, [u8]>, bool) {
        if self.line_end == "\n" {
            return encode(text, self.encoding);
        }
        let text = text.replace('\n', self.line_end);
        let (bytes, is_lacking) = encode(&text, self.encoding);
        (bytes.into_owned().into(), is_lacking)
    }
}

/// As [`Encoding::encode`], which does not write UTF-16.
pub(super) fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> (Cow<'a, [u8]>, bool) {
    if ![UTF_16LE, UTF_16BE].contains(&encoding) {
        let (bytes, _, is_lacking) = encoding.encode(text);
        return (bytes, is_lacking);
    }
    let unit = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    (text.encode_utf16().flat_map(unit).collect(), false)
}
