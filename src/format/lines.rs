//! Splits a stream of bytes into lines of text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::paste::plain_spaces;

pub(super) type ByteSource<'a> = Box<dyn Read + Send + 'a>;

/// How many bytes are read at a time. The guess at the encoding sees no further ahead.
pub(super) const CHUNK: usize = 64 << 10;

/// What reading a line brought.
pub(super) enum NextLine<'a> {
    /// A line, which may hold Unicode's own line ends.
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
    pub(super) limit: usize,
    /// Carriage returns read since the last line's text, the one that ended it included.
    returns: usize,
    after_feed: bool,
    /// How many bytes have been read, and how many of them stand before the last line.
    offset: usize,
    start: usize,
    /// The encoding that XML declares, which holds unless the text is UTF-8.
    pub(super) declared: Option<&'static Encoding>,
    /// The file's one encoding. `None` while all the text has been ASCII.
    pub(super) encoding: Option<&'static Encoding>,
    /// Whether some line has been in another encoding.
    pub(super) is_mixed: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: ByteSource<'a>, capacity: usize) -> Self {
        Self {
            source: BufReader::with_capacity(capacity, source),
            line: Vec::new(),
            limit: usize::MAX,
            returns: 0,
            after_feed: false,
            offset: 0,
            start: 0,
            declared: None,
            encoding: None,
            is_mixed: false,
        }
    }

    /// The lines of some bytes in a known encoding.
    pub(super) fn of(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        let capacity = bytes.len().clamp(1, CHUNK);
        Self { encoding: Some(encoding), ..Self::new(Box::new(bytes), capacity) }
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
                (b'\n', 1.., _) => self.returns = 0,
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
        if self.encoding.is_none() && !self.line.is_ascii() {
            self.encoding = Some(self.guess_encoding());
        }
        let encoding = self.encoding.unwrap_or(UTF_8);
        let (text, is_malformed) = encoding.decode_without_bom_handling(&self.line);
        let is_utf8 = || !self.line.is_ascii() && str::from_utf8(&self.line).is_ok();
        self.is_mixed |= is_malformed || (encoding.is_single_byte() && is_utf8());
        Ok(NextLine::Line(plain_spaces(text)))
    }

    /// Guesses from the first line beyond ASCII, and from those that have arrived with it.
    fn guess_encoding(&self) -> &'static Encoding {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let line = &self.line[Encoding::ascii_valid_up_to(&self.line).saturating_sub(16)..];
        let ahead = self.source.buffer().split_inclusive(|&byte| byte == b'\n');
        let sample = [line, b"\n"].into_iter().chain(ahead.filter(|it| !it.is_ascii()));
        detector.feed(&Vec::from_iter(sample.flatten().copied().take(CHUNK)), false);
        // Most old collections are West European, and this domain tells the detector so.
        let guess = detector.guess(Some(b"fr"), Utf8Detection::Allow);
        self.declared.filter(|_| guess != UTF_8).unwrap_or(guess)
    }
}

/// The line ends of Unicode's own.
pub(super) const SEPARATORS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Where each line of a text starts, and then where the text ends.
pub(super) fn line_starts(bytes: &[u8], encoding: &'static Encoding) -> Vec<usize> {
    let (mut lines, mut starts) = (Lines::of(bytes, encoding), Vec::new());
    while let Ok(NextLine::Line(_)) = lines.next() {
        let text = str::from_utf8(&lines.line).ok().filter(|_| encoding == UTF_8);
        let ends = text.unwrap_or_default().match_indices(SEPARATORS);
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
            let mut lines = Lines::of(text.as_bytes(), UTF_8);
            let mut seen = Vec::new();
            while let NextLine::Line(line) = lines.next().unwrap() {
                seen.push(line.into_owned());
            }
            assert_eq!(seen, ["a", "", "", "b", "c"], "{end:?}");
        }
    }
}
