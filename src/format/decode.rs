//! From bytes to text: gzip, byte-order marks, encodings, line ends, and which format it is.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use super::text::{is_fence, unquote};
use super::{MAX_DOCUMENT, ReadError};

/// How much of a file's start tells its format.
const HEAD: usize = 4096;
/// How much of a file's start must be free of zero bytes for it to be text.
pub(super) const BINARY_HEAD: usize = 256;
/// The most text that is held at once: one line, or all that stands between two boards.
pub(super) const MAX_TEXT: usize = 32 << 20;

pub(super) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

pub(super) type Source<'a> = Box<dyn Read + Send + 'a>;

/// What a file turned out to be.
pub(super) enum Content<'a> {
    Text { lines: Lines<'a>, compressed: bool },
    Slc(String),
    Json(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Text,
    Slc,
    Json,
}

/// Opens a file whose `size` may be known. Text is left to stream; the rest is read whole.
pub(super) fn open<'a>(
    mut source: Source<'a>,
    size: Option<u64>,
) -> Result<Content<'a>, ReadError> {
    let compressed = peek(&mut source, |head| head.len() >= 4)?.starts_with(GZIP_MAGIC);
    if compressed {
        source = unpack(source)?;
    }
    let kind = identify(&mut source)?;
    if kind == Kind::Text {
        return Ok(Content::Text { lines: Lines::new(source), compressed });
    }
    if size.is_some_and(|size| size > MAX_DOCUMENT) {
        return Err(ReadError::too_large());
    }
    let text = unwrap_document(decode_document(read_whole(source)?));
    Ok(if kind == Kind::Slc { Content::Slc(text) } else { Content::Json(text) })
}

/// Returns the start of the source, which still has all of it to give.
fn peek(source: &mut Source<'_>, is_enough: impl Fn(&[u8]) -> bool) -> io::Result<Vec<u8>> {
    let (mut head, mut chunk) = (Vec::new(), [0; HEAD]);
    let mut ended = false;
    while !ended && !is_enough(&head) {
        match source.read(&mut chunk) {
            Ok(0) => ended = true,
            Ok(count) => head.extend_from_slice(&chunk[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    // A terminal that has signalled its end must not be read again.
    let rest = std::mem::replace(source, Box::new(io::empty()));
    *source =
        Box::new(Cursor::new(head.clone()).chain(rest.take(if ended { 0 } else { u64::MAX })));
    Ok(head)
}

/// Unpacks gzip. What must be held whole is measured first, so that a bomb is never held.
fn unpack<'a>(mut packed: Source<'a>) -> Result<Source<'a>, ReadError> {
    let head = peek(&mut packed, |head| head.len() >= 4 * HEAD)?;
    let mut start = Vec::new();
    // The head alone ends too early. A real fault shows when the whole is read.
    let _ = Gunzip::new(&head[..]).take(2 * HEAD as u64).read_to_end(&mut start);
    if identify(&mut (Box::new(&start[..]) as Source)).is_ok_and(|kind| kind != Kind::Text) {
        let bytes = read_whole(packed)?;
        let mut unpacked = Gunzip::new(&bytes[..]).take(MAX_DOCUMENT + 1);
        if io::copy(&mut unpacked, &mut io::sink())? > MAX_DOCUMENT {
            return Err(ReadError::too_large());
        }
        packed = Box::new(Cursor::new(bytes));
    }
    Ok(Box::new(Gunzip::new(BufReader::new(packed))))
}

/// Unpacks one gzip member after another. Zeros after a member are padding, as they are to `gzip`.
pub(super) struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gunzip<R> {
    pub(super) fn new(packed: R) -> Self {
        Self(Some(GzDecoder::new(packed)))
    }
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match (rest.len(), rest.iter().take_while(|&&byte| byte == 0).count()) {
                (0, _) => self.0 = None,
                (_, 0) => self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner())),
                (_, zeros) => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

pub(super) fn read_whole(source: Source<'_>) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    source.take(MAX_DOCUMENT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_DOCUMENT { Err(ReadError::too_large()) } else { Ok(bytes) }
}

/// Tells the format, and turns a source in UTF-16 into one in UTF-8.
fn identify(source: &mut Source<'_>) -> Result<Kind, ReadError> {
    let wide = match peek(source, |head| head.len() >= 4)?[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(ReadError::no_level("the text is in UTF-32; save it as UTF-8"));
        }
        [b'P', b'K', 3, 4, ..] => return Err(ReadError::no_level("this is a zip archive")),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    };
    if wide.is_some() {
        let narrow = std::mem::replace(source, Box::new(io::empty()));
        *source = Box::new(DecodeReaderBytesBuilder::new().encoding(wide).build(narrow));
    }
    let head = peek(source, |head| head.len() >= HEAD || sniff(head).is_some())?;
    // Zeros at the very end are padding.
    let start = &head[..head.len().min(BINARY_HEAD)];
    if start.first() == Some(&0) || start.windows(2).any(|pair| pair[0] == 0 && pair[1] != 0) {
        return Err(ReadError::no_level("this is not a text file"));
    }
    Ok(sniff(&head).unwrap_or(Kind::Text))
}

/// The format, once enough of the start is known.
fn sniff(head: &[u8]) -> Option<Kind> {
    let head = String::from_utf8_lossy(&head[..head.len().min(HEAD)]);
    // A no-break space in Windows-1252 shows as U+FFFD.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{fffd}' | '>');
    let mut text = head.trim_start_matches(is_padding);
    // JSON has no comments, but the error should say where one is.
    if text.starts_with(['`', '~', '/']) {
        text = text.split_once(['\n', '\r'])?.1.trim_start_matches(is_padding);
    }
    Some(match text.chars().next()? {
        '{' => match text[1..].trim_start_matches(is_padding).chars().next()? {
            '"' => Kind::Json,
            _ => Kind::Text,
        },
        '<' if text.contains("<?xml") || text.contains("<SokobanLevels") => Kind::Slc,
        '<' => text.contains("<Level").then_some(Kind::Slc)?,
        _ => Kind::Text,
    })
}

/// Valid UTF-8 is UTF-8 whatever it declares. Otherwise the declaration counts, then Windows-1252.
fn decode_document(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        let label =
            head.split_once("encoding").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
        let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
        let encoding = declared.filter(|e| e.output_encoding() != encoding_rs::UTF_8);
        encoding.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0.into_owned()
    })
}

/// Undoes what pasting does to a document, and keeps the numbers of its lines.
fn unwrap_document(mut text: String) -> String {
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    let text = plain_spaces(Cow::Owned(text), |_| true).into_owned();
    if !text.trim_start().starts_with(['>', '`', '~']) {
        return text;
    }
    let lines = text.lines().map(unquote).map(|line| if is_fence(line) { "" } else { line });
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Replaces the spaces that editors and browsers put in, and drops invisible marks. A no-break
/// space is replaced if `is_space_after` the character before it.
fn plain_spaces(text: Cow<'_, str>, is_space_after: impl Fn(char) -> bool) -> Cow<'_, str> {
    if text.is_ascii() {
        return text;
    }
    let mut previous = ' ';
    let plain = |character| {
        let plain = match character {
            '\u{feff}' | '\u{200b}' | '\u{2060}' => return None,
            '\u{2000}'..='\u{200a}' | '\u{202f}' => ' ',
            '\u{a0}' if is_space_after(previous) => ' ',
            other => other,
        };
        previous = plain;
        Some(plain)
    };
    text.chars().filter_map(plain).collect()
}

/// How a text file is spelled, so that it can be rewritten in the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spelling {
    /// Some line was not UTF-8. Windows-1252 gives every byte back, whatever it really was.
    pub(super) legacy: bool,
    pub(super) crlf: bool,
}

/// What reading a line brought.
pub(super) enum Next<'a> {
    /// It may hold Unicode's own line ends.
    Line(Cow<'a, str>),
    /// The source was interrupted between two lines.
    Pause,
    TooLong,
    End,
}

/// Splits a stream at LF, CRLF, CR, and the CRCRLF and LFCR of careless conversions.
pub(super) struct Lines<'a> {
    source: BufReader<Source<'a>>,
    line: Vec<u8>,
    /// Carriage returns read since the last line's text, the one that ended it included.
    returns: usize,
    after_feed: bool,
    /// How many bytes have been read, and how many of them stand before the last line.
    offset: usize,
    start: usize,
    pub(super) spelling: Spelling,
}

impl<'a> Lines<'a> {
    fn new(source: Source<'a>) -> Self {
        let source = BufReader::with_capacity(64 << 10, source);
        Self {
            source,
            line: Vec::new(),
            returns: 0,
            after_feed: false,
            offset: 0,
            start: 0,
            spelling: Spelling::default(),
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Next<'_>> {
        self.line.clear();
        loop {
            let bytes = match self.source.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(Next::End),
                Ok([]) => break,
                Ok(bytes) => bytes,
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                Err(_) if self.line.is_empty() => return Ok(Next::Pause),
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
                    self.line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
                    self.after_feed = end.is_some_and(|end| bytes[end] == b'\n');
                    self.returns = usize::from(end.is_some() && !self.after_feed);
                    let used = end.map_or(bytes.len(), |end| end + 1);
                    self.source.consume(used);
                    self.offset += used;
                    match end {
                        _ if self.line.len() > MAX_TEXT => return Ok(Next::TooLong),
                        Some(_) => break,
                        None => continue,
                    }
                }
            }
            self.source.consume(1);
            self.offset += 1;
        }
        Ok(Next::Line(match str::from_utf8(&self.line) {
            Ok(line) => plain_spaces(line.into(), |_| true),
            Err(_) => {
                self.spelling.legacy = true;
                let line = self.line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.line);
                // After another high byte, 0xA0 may be half of a Shift-JIS character.
                plain_spaces(WINDOWS_1252.decode_without_bom_handling(line).0, |c| c.is_ascii())
            }
        }))
    }
}

/// The line ends of Unicode's own.
pub(super) const SEPARATORS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Where each line of a text starts, and then where the text ends.
pub(super) fn line_starts(bytes: &[u8]) -> Vec<usize> {
    let (mut lines, mut starts) = (Lines::new(Box::new(bytes)), Vec::new());
    while let Ok(Next::Line(_)) = lines.next() {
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
            let mut lines = Lines::new(Box::new(text.as_bytes()));
            let mut seen = Vec::new();
            while let Next::Line(line) = lines.next().unwrap() {
                seen.push(line.into_owned());
            }
            assert_eq!(seen, ["a", "", "", "b", "c"], "{end:?}");
        }
    }
}
