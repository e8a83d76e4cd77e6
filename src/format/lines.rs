//! Splits a stream of bytes into lines of text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::paste::plain_spaces;

pub(super) type ByteSource<'a> = Box<dyn Read + Send + 'a>;

/// How a text file is spelled, so that it can be rewritten in the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spelling {
    /// The encoding of the first line that is not UTF-8.
    legacy: Option<&'static Encoding>,
    pub(super) crlf: bool,
}

impl Spelling {
    /// A line in the file's encoding, or in UTF-8 if that cannot hold it.
    pub(super) fn encode(self, line: &str) -> Cow<'_, [u8]> {
        match self.legacy.unwrap_or(UTF_8).encode(line) {
            (bytes, _, false) => bytes,
            _ => line.as_bytes().into(),
        }
    }
}

/// The text of a line, and its encoding. Each line is taken alone, because a stream cannot be seen
/// to its end, and a file that several programs have added to may mix encodings.
fn decode(line: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    // Most old collections are West European, and this domain tells the detector so.
    const DOMAIN: &[u8] = b"fr";
    let mut encoding = UTF_8;
    if !line.is_ascii() {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(line, true);
        encoding = detector.guess(Some(DOMAIN), Utf8Detection::Allow);
    }
    (encoding.decode_without_bom_handling(line).0, encoding)
}

/// What reading a line brought.
pub(super) enum NextLine<'a> {
    /// It may hold Unicode's own line ends.
    Line(Cow<'a, str>),
    /// The source was interrupted between two lines.
    Pause,
    TooLong,
    End,
}

/// Splits a stream at LF, CRLF, CR, and the CRCRLF and LFCR of careless conversions.
pub(super) struct Lines<'a> {
    source: BufReader<ByteSource<'a>>,
    line: Vec<u8>,
    /// The most bytes that a line may have.
    limit: usize,
    /// Carriage returns read since the last line's text, the one that ended it included.
    returns: usize,
    after_feed: bool,
    /// How many bytes have been read, and how many of them stand before the last line.
    offset: usize,
    start: usize,
    pub(super) spelling: Spelling,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: ByteSource<'a>, limit: usize) -> Self {
        let source = BufReader::with_capacity(8 << 10, source);
        Self {
            source,
            line: Vec::new(),
            limit,
            returns: 0,
            after_feed: false,
            offset: 0,
            start: 0,
            spelling: Spelling::default(),
        }
    }

    pub(super) fn next(&mut self) -> io::Result<NextLine<'_>> {
        self.line.clear();
        loop {
            let bytes = match self.source.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(NextLine::End),
                Ok([]) => break,
                Ok(bytes) => bytes,
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                Err(_) if self.line.is_empty() => return Ok(NextLine::Pause),
                Err(_) => continue,
            };
            match (bytes[0], self.returns, std::mem::take(&mut self.after_feed)) {
                (b'\r', 0, true) => {}
                (b'\r', 1, _) => self.returns = 2,
                (b'\n', 1.., _) => (self.returns, self.spelling.crlf) = (0, true),
                (_, 2, _) => {
                    (self.returns, self.start) = (1, self.offset - 1);
                    break;
                }
                _ => {
                    let end = bytes.iter().position(|&byte| byte == b'\n' || byte == b'\r');
                    self.start = self.offset - self.line.len();
                    self.line.try_reserve(end.unwrap_or(bytes.len()))?;
                    self.line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
                    self.after_feed = end.is_some_and(|end| bytes[end] == b'\n');
                    self.returns = usize::from(end.is_some() && !self.after_feed);
                    let used = end.map_or(bytes.len(), |end| end + 1);
                    self.source.consume(used);
                    self.offset += used;
                    match end {
                        _ if self.line.len() > self.limit => return Ok(NextLine::TooLong),
                        Some(_) => break,
                        None => continue,
                    }
                }
            }
            self.source.consume(1);
            self.offset += 1;
        }
        let (line, encoding) = decode(&self.line);
        self.spelling.legacy = self.spelling.legacy.or((encoding != UTF_8).then_some(encoding));
        // After another high byte, 0xA0 may be half of a character, and must be written back.
        Ok(NextLine::Line(plain_spaces(line, |before| encoding == UTF_8 || before.is_ascii())))
    }
}

/// The line ends of Unicode's own.
pub(super) const SEPARATORS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Where each line of a text starts, and then where the text ends.
pub(super) fn line_starts(bytes: &[u8]) -> Vec<usize> {
    let (mut lines, mut starts) = (Lines::new(Box::new(bytes), usize::MAX), Vec::new());
    while let Ok(NextLine::Line(_)) = lines.next() {
        let ends = str::from_utf8(&lines.line).unwrap_or_default().match_indices(SEPARATORS);
        starts.push(lines.start);
        starts.extend(ends.map(|(at, end)| lines.start + at + end.len()));
    }
    starts.push(bytes.len());
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once() {
        for end in ["\n", "\r\n", "\r", "\r\r\n", "\n\r"] {
            let text = ["a", "", "", "b", "c"].join(end);
            let mut lines = Lines::new(Box::new(text.as_bytes()), 9);
            let mut seen = Vec::new();
            while let NextLine::Line(line) = lines.next().unwrap() {
                seen.push(line.into_owned());
            }
            assert_eq!(seen, ["a", "", "", "b", "c"], "{end:?}");
        }
    }
}
