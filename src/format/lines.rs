//! Splits a stream of bytes into lines of text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader};

use encoding_rs::{Encoding, UTF_8};

use super::encoding::{self, ByteSource};
use super::paste::plain_spaces;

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
    /// What the file itself says of the lines that are not UTF-8.
    pub(super) declared: Option<&'static Encoding>,
    /// The encoding that the last line was read in.
    pub(super) encoding: &'static Encoding,
    pub(super) has_crlf: bool,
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
            declared: None,
            encoding: UTF_8,
            has_crlf: false,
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
                (b'\n', 1.., _) => (self.returns, self.has_crlf) = (0, true),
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
        let guess = encoding::of_line(&self.line);
        self.encoding = self.declared.filter(|_| guess != UTF_8).unwrap_or(guess);
        Ok(NextLine::Line(plain_spaces(encoding::decode(&self.line, self.encoding))))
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
