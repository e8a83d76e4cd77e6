//! Opens a file: unpacks it, turns it into text, and tells which format it is.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;

use super::encoding::{self, ByteSource};
use super::gzip::{GZIP_MAGIC, Gunzip};
use super::lines::{Lines, NextLine};
use super::paste::{is_fence, unquote};
use super::{MAX_DOCUMENT, ReadError};

/// How much of a file's start tells its format.
const HEAD: usize = 4096;
/// How much of a file's start tells whether it is text at all.
const BINARY_HEAD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Text,
    Xml,
    Json,
}

/// A file whose format is known.
pub(super) struct Opened<'a> {
    pub(super) source: ByteSource<'a>,
    pub(super) kind: Syntax,
    pub(super) is_packed: bool,
}

/// Opens a file whose `size` may be known.
pub(super) fn open(mut source: ByteSource<'_>, size: Option<u64>) -> Result<Opened<'_>, ReadError> {
    let is_packed = peek(&mut source, |head| head.len() >= 4)?.starts_with(GZIP_MAGIC);
    if is_packed {
        source = unpack(source)?;
    }
    let kind = identify(&mut source)?;
    if kind != Syntax::Text && size.is_some_and(|size| size > MAX_DOCUMENT) {
        return Err(ReadError::too_large());
    }
    Ok(Opened { source, kind, is_packed })
}

/// Returns the start of the source, which still has all of it to give.
fn peek(source: &mut ByteSource<'_>, is_enough: impl Fn(&[u8]) -> bool) -> io::Result<Vec<u8>> {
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
fn unpack<'a>(mut packed: ByteSource<'a>) -> Result<ByteSource<'a>, ReadError> {
    let head = peek(&mut packed, |head| head.len() >= 4 * HEAD)?;
    let mut start = Vec::new();
    // The head alone ends too early. A real fault shows when the whole is read.
    let _ = Gunzip::new(&head[..]).take(2 * HEAD as u64).read_to_end(&mut start);
    if identify(&mut (Box::new(&start[..]) as ByteSource)).is_ok_and(|kind| kind != Syntax::Text) {
        let bytes = read_whole(packed)?;
        let mut unpacked = Gunzip::new(&bytes[..]).take(MAX_DOCUMENT + 1);
        if io::copy(&mut unpacked, &mut io::sink())? > MAX_DOCUMENT {
            return Err(ReadError::too_large());
        }
        packed = Box::new(Cursor::new(bytes));
    }
    Ok(Box::new(Gunzip::new(BufReader::new(packed))))
}

pub(super) fn read_whole(source: ByteSource<'_>) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    source.take(MAX_DOCUMENT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_DOCUMENT { Err(ReadError::too_large()) } else { Ok(bytes) }
}

/// Tells the format, and makes the source one that can be split into lines.
fn identify(source: &mut ByteSource<'_>) -> Result<Syntax, ReadError> {
    *source = encoding::narrowed(std::mem::replace(source, Box::new(io::empty())));
    // The three bytes in which a mark was looked for come alone.
    let head =
        peek(source, |head| head.len() >= HEAD || (head.len() > 3 && sniff(head).is_some()))?;
    if head.starts_with(b"PK\x03\x04") {
        return Err(ReadError::no_level("this is a zip archive"));
    }
    if head.starts_with(b"{\"journal\":") && head.get(11).is_some_and(u8::is_ascii_digit) {
        return Err(ReadError::no_level("this is a journal, which `sokosolve report` reads"));
    }
    // Zeros at the very end are padding.
    if head[..head.len().min(BINARY_HEAD)].windows(2).any(|pair| pair[0] == 0 && pair[1] != 0) {
        return Err(ReadError::no_level("this is not a text file; if it is, save it as UTF-8"));
    }
    Ok(sniff(&head).unwrap_or(Syntax::Text))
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
pub(super) fn read_document(source: ByteSource<'_>, memory: usize) -> Result<String, ReadError> {
    let limit = memory.min(MAX_DOCUMENT as usize);
    let too_large = || if memory > limit { ReadError::too_large() } else { ReadError::no_memory() };
    let mut lines = Lines::new(source, limit.min(memory / 2));
    let (mut text, mut is_pasted) = (String::new(), None);
    loop {
        let line = match lines.next()? {
            NextLine::Line(line) if text.len() + line.len() <= limit => line,
            NextLine::Line(_) | NextLine::TooLong => return Err(too_large()),
            NextLine::Pause => continue,
            NextLine::End => return Ok(text),
        };
        let is_first = is_pasted.is_none();
        is_pasted = is_pasted.or_else(|| Some(">`~".contains(line.trim_start().chars().next()?)));
        let line = match is_pasted {
            Some(true) if is_fence(unquote(&line)) => "",
            Some(true) => unquote(&line),
            _ => &line,
        };
        text.try_reserve(line.len() + 1).map_err(io::Error::from)?;
        text.extend([line.trim_end_matches(['\0', '\x1a']), "\n"]);
        if is_first {
            lines.declared = declared_encoding(text.trim_start());
        }
    }
}

/// The encoding other than Unicode's own that an XML declaration names.
fn declared_encoding(xml: &str) -> Option<&'static Encoding> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let Ok(Event::Decl(declaration)) = reader.read_event() else { return None };
    let encoding = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes());
    encoding.filter(|encoding| encoding.output_encoding() != UTF_8)
}
