//! Reads a journal: once from end to end, and then line by line as needed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, bail};

use super::entry::{BatchShard, Entry, JournalLine, OPENING, VERSION};
use crate::files::notice::{Notice, Notify};
use crate::files::wording::shown_path;

/// What a line says.
pub enum Fact<'a> {
    /// An entry, and the offset of its line.
    Entry(&'a Entry, u64),
    /// A run of this shard came to the end of its input.
    Finished(BatchShard),
}

/// Visits every whole line, and returns the offset after the last.
///
/// A torn last line is ignored, and damaged lines are skipped with a warning.
pub fn scan(
    file: &File,
    path: &Path,
    notify: &Notify,
    mut visit: impl FnMut(Fact<'_>),
) -> anyhow::Result<u64> {
    let name = shown_path(path);
    let unreadable = || format!("cannot read the journal {name}");
    // A run may be appending, and a device has no end.
    let length = file.metadata().with_context(unreadable)?.len();
    let mut lines = BufReader::with_capacity(1 << 16, file.take(length));
    let start = lines.fill_buf().with_context(unreadable)?;
    if start.iter().zip(OPENING).any(|(found, expected)| found != expected) {
        bail!("{name} is not a sokosolve journal");
    }
    let (mut offset, mut text, mut damaged) = (0, Vec::new(), None);
    for number in 1_u64.. {
        text.clear();
        lines.read_until(b'\n', &mut text).with_context(unreadable)?;
        if !text.ends_with(b"\n") {
            break;
        }
        if let Some(version) = version(&text).filter(|&version| version > VERSION) {
            bail!("{name}, line {number}: journal version {version} needs a newer sokosolve");
        }
        match JournalLine::parse(&text) {
            Ok(JournalLine { entry: Some(entry), .. }) => visit(Fact::Entry(&entry, offset)),
            Ok(JournalLine { finished: Some(shard), .. }) => visit(Fact::Finished(shard)),
            _ => damaged.get_or_insert((number, 0)).1 += 1,
        }
        offset += text.len() as u64;
    }
    if let Some((first, count)) = damaged {
        notify(Notice::Warning(format!(
            "{name}: skipped {count} damaged line(s), from line {first} on"
        )));
    }
    Ok(offset)
}

fn version(line: &[u8]) -> Option<u32> {
    let digits = line.strip_prefix(OPENING)?.split(|byte| !byte.is_ascii_digit()).next()?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}

/// The entry at an offset that [`scan`] gave.
pub(super) fn read_at(mut file: &File, path: &Path, offset: u64) -> anyhow::Result<Entry> {
    let mut read = || -> anyhow::Result<Entry> {
        file.seek(SeekFrom::Start(offset))?;
        let mut text = Vec::new();
        BufReader::with_capacity(1 << 10, file).read_until(b'\n', &mut text)?;
        JournalLine::parse(&text)?.entry.context("it has changed")
    };
    read().with_context(|| format!("cannot read the journal {}", shown_path(path)))
}

/// Whether the referee accepts an entry. If not, the user is told.
pub(super) fn check(entry: &Entry, path: &Path, notify: &Notify) -> bool {
    let sound = entry.is_sound();
    if !sound {
        let (name, level) = (shown_path(path), entry.result.level);
        notify(Notice::Warning(format!(
            "{name}: ignored a result for level {level} that does not replay"
        )));
    }
    sound
}
