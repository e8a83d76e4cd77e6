//! Whether new content loses anything that a file holds.
//!
//! Both are unpacked first. Nothing is lost in three cases, and whatever cannot be read to its end
//! counts as lost:
//!
//! - The old lines are all among the new ones, in order and byte for byte. A note of proof that
//!   sokosolve wrote may have been raised.
//! - Both are JSON, and the old values are all among the new ones.
//! - Both are pictures of one kind, or certificates, that sokosolve made.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::files::proof::is_raised_line;
use crate::format::{GZIP_MAGIC, MAX_DOCUMENT};

/// A longer line is compared in pieces of this many bytes.
const PIECE: usize = 1 << 16;
/// How many bytes of a file's start tell what it is.
const HEAD: u64 = 1 << 10;
/// JSON that differs below this depth counts as lost.
const MAX_DEPTH: usize = 32;

/// For each kind of file that can be made again at will: how it opens, and the mark in its head.
const PRODUCTS: [(&[u8], &[u8]); 4] = [
    (b"<svg", b"Drawn by sokosolve"),
    (b"\x89PNG", b"Drawn by sokosolve"),
    (b"GIF8", b"Drawn by sokosolve"),
    (b"sokosolve certificate ", b"\n"),
];

pub(super) fn is_gzip(bytes: &mut dyn BufRead) -> bool {
    bytes.fill_buf().is_ok_and(|start| start.starts_with(GZIP_MAGIC))
}

pub(super) fn loses_anything(old: &File, new: &File) -> bool {
    !keeps_all(old, new).unwrap_or(false)
}

fn keeps_all(old: &File, new: &File) -> io::Result<bool> {
    let (old_head, new_head) = (start(old, HEAD)?, start(new, HEAD)?);
    let kind = product(&old_head);
    if kind.is_some() && kind == product(&new_head)
        || keeps_lines(&mut unpacked(old)?, &mut unpacked(new)?)?
    {
        return Ok(true);
    }
    // JSON is only ever written as an object, in UTF-8.
    if !new_head.starts_with(b"{") {
        return Ok(false);
    }
    let (old, new) = (start(old, MAX_DOCUMENT + 1)?, start(new, MAX_DOCUMENT + 1)?);
    let (encoding, mark) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&old[mark..]);
    let Some(text) = text.filter(|_| old.len() as u64 <= MAX_DOCUMENT) else { return Ok(false) };
    Ok(keeps_value(serde_json::from_str(&text)?, serde_json::from_slice(&new)?, 0))
}

fn unpacked(mut file: &File) -> io::Result<Box<dyn BufRead + '_>> {
    file.rewind()?;
    let mut bytes = BufReader::new(file);
    if is_gzip(&mut bytes) {
        return Ok(Box::new(BufReader::new(MultiGzDecoder::new(bytes))));
    }
    Ok(Box::new(bytes))
}

/// The first `length` bytes of a file, unpacked.
fn start(file: &File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    unpacked(file)?.take(length).read_to_end(&mut bytes).map(|_| bytes)
}

/// Which of the [`PRODUCTS`] a file is.
fn product(head: &[u8]) -> Option<usize> {
    PRODUCTS.iter().position(|(opening, mark)| {
        head.starts_with(opening) && head.windows(mark.len()).any(|bytes| bytes == *mark)
    })
}

fn keeps_lines(old: &mut dyn BufRead, new: &mut dyn BufRead) -> io::Result<bool> {
    let (mut wanted, mut offered) = (Vec::new(), Vec::new());
    while next_line(old, &mut wanted)? {
        // The last line may gain a line end, which in UTF-16 comes with a zero.
        let is_open = !wanted.ends_with(b"\n") && !wanted.ends_with(b"\r");
        let is_closed = |line: &[u8]| {
            let end = line.strip_prefix(&wanted[..]);
            is_open && matches!(end, Some(b"\n" | b"\r" | b"\0\n" | b"\0\r"))
        };
        loop {
            if !next_line(new, &mut offered)? {
                return Ok(false);
            }
            // After the last line feed of UTF-16, only its own zero is left.
            let is_rest = wanted == [0] && offered[0] == 0;
            if offered == wanted
                || is_closed(&offered)
                || is_rest
                || is_raised_line(&wanted, &offered)
            {
                break;
            }
        }
    }
    Ok(true)
}

/// Reads up to a carriage return or a line feed, and says whether there was anything to read.
fn next_line(source: &mut dyn BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    loop {
        let bytes = source.fill_buf()?;
        let bytes = &bytes[..bytes.len().min(PIECE - line.len())];
        let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let count = end.map_or(bytes.len(), |end| end + 1);
        line.extend_from_slice(&bytes[..count]);
        source.consume(count);
        if end.is_some() || count == 0 {
            return Ok(!line.is_empty());
        }
    }
}

/// Values stay text until they differ, so no number is rounded and no tree is held.
fn keeps_value(old: &RawValue, new: &RawValue, depth: usize) -> bool {
    let (old, new) = (old.get(), new.get());
    if old == new || old == "null" {
        return true;
    }
    let keeps = |old, new| depth < MAX_DEPTH && keeps_value(old, new, depth + 1);
    let text = |json| serde_json::from_str::<String>(json).ok();
    let items = |json| serde_json::from_str::<Vec<&RawValue>>(json).ok();
    let fields = |json| serde_json::Deserializer::from_str(json).deserialize_map(Fields).ok();
    if let Some((old, new)) = items(old).zip(items(new)) {
        let mut new = new.into_iter();
        old.into_iter().all(|old| new.any(|new| keeps(old, new)))
    } else if let Some((old, new)) = fields(old).zip(fields(new)) {
        let new = std::collections::HashMap::<_, _>::from_iter(new);
        old.into_iter().all(|(key, old)| {
            let Some(new) = new.get(&key) else { return old.get() == "null" };
            // Notes are lines of text, which may gain a line or have a proof raised.
            match (key == "notes").then(|| text(old.get()).zip(text(new.get()))).flatten() {
                Some((old, new)) => {
                    keeps_lines(&mut old.as_bytes(), &mut new.as_bytes()).unwrap_or(false)
                }
                None => keeps(old, new),
            }
        })
    } else {
        text(old).is_some_and(|old| Some(old) == text(new))
    }
}

/// Reads the fields of an object as a list, in which a key may recur.
struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
