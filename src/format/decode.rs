//! Opens a file: unpacks it, turns it into text, and tells which format it is.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;

use super::gzip::{GZIP_MAGIC, Gunzip};
use super::lines::{ByteSource, CHUNK, Lines, NextLine};
use super::paste::{is_fence, unquote};
use super::{MAX_DOCUMENT, ReadError};

/// How much of a file's start tells its format.
const HEAD: usize = 4096;
/// How much of a file's start tells whether it is text at all.
const BINARY_HEAD: usize = 256;

/// How files start that are no level files, and what they are.
const OTHER_KINDS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive"),
    (b"\x89PNG", PICTURE),
    (b"GIF87a", PICTURE),
    (b"GIF89a", PICTURE),
    (b"\xff\xd8\xff", PICTURE),
    (b"%PDF-", "a PDF document, which is not read; copy the boards out of it"),
    (b"{\"journal\":", "a journal, which `sokosolve report` reads"),
];
const PICTURE: &str = "a picture, which is not read";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Text,
    Xml,
    Json,
}

/// A file whose format is known.
pub(super) struct Opened<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) kind: Syntax,
    pub(super) is_packed: bool,
    /// The encoding that a byte-order mark names.
    pub(super) mark: Option<&'static Encoding>,
    /// How the first line ends.
    pub(super) line_end: &'static str,
}

/// Opens a file whose `size` may be known.
pub(super) fn open(mut source: ByteSource<'_>, size: Option<u64>) -> Result<Opened<'_>, ReadError> {
    if !peek(&mut source, |head| head.len() >= 4)?.starts_with(GZIP_MAGIC) {
        let opened = identify(source)?;
        let is_too_large = opened.kind != Syntax::Text && size > Some(MAX_DOCUMENT);
        return if is_too_large { Err(ReadError::too_large()) } else { Ok(opened) };
    }
    Ok(Opened { is_packed: true, ..identify(unpack(source)?)? })
}

/// Returns the start of the source, which still has all of it to give.
fn peek(source: &mut ByteSource<'_>, is_enough: impl Fn(&[u8]) -> bool) -> io::Result<Vec<u8>> {
    let (mut head, mut chunk) = (Vec::new(), vec![0; CHUNK]);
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
fn unpack<'a>(mut packed: ByteSource<'a>) -> Result<ByteSource<'a>, ReadError> {
    let head = peek(&mut packed, |head| head.len() >= 4 * HEAD)?;
    let mut start = Vec::new();
    // The head alone ends too early. A real fault shows when the whole is read.
    let _ = Gunzip::new(&head[..]).take(2 * HEAD as u64).read_to_end(&mut start);
    if identify(Box::new(&start[..])).is_ok_and(|it| it.kind != Syntax::Text) {
        let bytes = read_whole(packed)?;
        let mut unpacked = Gunzip::new(&bytes[..]).take(MAX_DOCUMENT + 1);
        if io::copy(&mut unpacked, &mut io::sink())? > MAX_DOCUMENT {
            return Err(ReadError::too_large());
        }
        packed = Box::new(Cursor::new(bytes));
    }
    Ok(Box::new(Gunzip::new(BufReader::with_capacity(CHUNK, packed))))
}

pub(super) fn read_whole(source: ByteSource<'_>) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    source.take(MAX_DOCUMENT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_DOCUMENT { Err(ReadError::too_large()) } else { Ok(bytes) }
}

/// Tells the format of a source that is not packed. One with a byte-order mark goes on as UTF-8.
fn identify(mut source: ByteSource<'_>) -> Result<Opened<'_>, ReadError> {
    let mark = Encoding::for_bom(&peek(&mut source, |head| head.len() >= 3)?).map(|it| it.0);
    if mark.is_some() {
        source = Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(source));
    }
    let head = peek(&mut source, |head| head.len() >= HEAD || sniff(head).is_some())?;
    let head = &head[..head.len().min(HEAD)];
    let kind = sniff(head).unwrap_or(Syntax::Text);
    if let Some(other) = other_kind(head, kind) {
        return Err(ReadError::no_level(format_args!("this is {other}")));
    }
    let end = &head[head.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(0)..];
    let mut ends = ["\r\r\n", "\r\n", "\n\r", "\r"].into_iter();
    let line_end = ends.find(|it| end.starts_with(it.as_bytes())).unwrap_or("\n");
    let mut lines = Lines::new(source, CHUNK);
    lines.encoding = mark.and(Some(UTF_8));
    lines.declared = declared_encoding(head).filter(|_| kind == Syntax::Xml);
    Ok(Opened { lines, kind, is_packed: false, mark, line_end })
}

/// What a file is, if its start shows that it is not read.
fn other_kind(head: &[u8], syntax: Syntax) -> Option<&'static str> {
    if let Some((_, kind)) = OTHER_KINDS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Some(kind);
    }
    let start = String::from_utf8_lossy(&head[..head.len().min(BINARY_HEAD)]);
    let text = String::from_utf8_lossy(head);
    // Zeros at either end of a line part the boards, or pad the file.
    if start.split(['\n', '\r']).any(|line| line.trim_matches('\0').contains('\0')) {
        Some(
            "not a text file, or is UTF-16 without its byte-order mark, or UTF-32; if it is text, save it as UTF-8",
        )
    } else if text.starts_with('<') && text.contains("<svg") && !text.contains("<html") {
        Some(PICTURE)
    } else if syntax == Syntax::Text && is_table(&text) {
        Some("a table (CSV), which is not read; save its boards as plain text or as JSON")
    } else {
        None
    }
}

/// Whether text opens with the names of columns, and a record with a board among its cells.
pub(super) fn is_table(text: &str) -> bool {
    let mut lines = text.trim_start().lines();
    let (Some(header), Some(record)) = (lines.next(), lines.next()) else { return false };
    let is_name =
        |name: &str| !name.contains(|c: char| c.is_ascii_punctuation() && !"\"_-.".contains(c));
    let fits = |separator| {
        header.contains(separator)
            && header.split(separator).all(is_name)
            && (record.trim_start().contains(separator) || record.starts_with('"'))
    };
    !header.starts_with(';') && record.contains("###") && [',', ';', '\t'].into_iter().any(fits)
}

/// The format, once enough of the start is known.
fn sniff(head: &[u8]) -> Option<Syntax> {
    let head = String::from_utf8_lossy(&head[..head.len().min(HEAD)]);
    // A no-break space in Windows-1252 shows as U+FFFD.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{fffd}' | '>');
    let mut text = head.trim_start_matches(is_padding);
    // JSON has no comments, but the error should say where one is.
    if text.starts_with(['`', '~', '/']) {
        text = text.split_once(['\n', '\r'])?.1.trim_start_matches(is_padding);
    }
    Some(match text.chars().next()? {
        // Moves may open with a bracket too.
        '{' | '[' => match text[1..].trim_start_matches(is_padding).chars().next()? {
            '"' | '{' | '[' => Syntax::Json,
            _ => Syntax::Text,
        },
        '<' if text.contains("<?xml") || text.contains("<Sokoban") => Syntax::Xml,
        '<' => text.contains("<Level").then_some(Syntax::Xml)?,
        _ => Syntax::Text,
    })
}

/// The whole text of XML or JSON, without mail quoting and fences, and with its lines in place.
/// It takes at most `memory` bytes, for the text and for the line that is being read.
pub(super) fn read_document(lines: &mut Lines<'_>, memory: usize) -> Result<String, ReadError> {
    let limit = memory.min(MAX_DOCUMENT as usize);
    let too_large = || if memory > limit { ReadError::too_large() } else { ReadError::no_memory() };
    lines.limit = limit.min(memory / 2);
    let (mut text, mut is_pasted) = (String::new(), None);
    loop {
        let line = match lines.next()? {
            NextLine::Line(line) if text.len() + line.len() <= limit => line,
            NextLine::Line(_) | NextLine::TooLong => return Err(too_large()),
            NextLine::Pause => continue,
            NextLine::End => return Ok(text),
        };
        is_pasted = is_pasted.or_else(|| Some(">`~".contains(line.trim_start().chars().next()?)));
        let line = match is_pasted {
            Some(true) if is_fence(unquote(&line)) => "",
            Some(true) => unquote(&line),
            _ => &line,
        };
        text.try_reserve(line.len() + 1).map_err(io::Error::from)?;
        text.extend([line.trim_end_matches(['\0', '\x1a']), "\n"]);
    }
}

/// The encoding other than Unicode's own that an XML declaration names.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(head);
    let mut reader = quick_xml::Reader::from_str(&head[head.find("<?xml")?..]);
    let Ok(Event::Decl(declaration)) = reader.read_event() else { return None };
    let encoding = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes());
    encoding.filter(|encoding| encoding.output_encoding() != UTF_8)
}
