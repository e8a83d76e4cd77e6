//! The journal: a JSON line for each result, from which a run resumes.
//!
//! Each line goes to the system in one write as soon as its level ends, so a kill loses only the
//! levels in flight. Results stay on disk; memory holds 16 bytes for each line found at the start.

mod compare;
mod entry;
mod limits;
mod merged;
mod plot;
mod reader;

use std::fs::{File, OpenOptions};
use std::hash::Hash;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use parking_lot::Mutex;

use super::notice::Notify;
use super::wording::shown_path;
pub use compare::{Compared, Comparison};
pub use entry::{BatchShard, Entry, Instance};
use entry::{JournalLine, VERSION, hash};
pub(crate) use entry::{PROOF_REVISION, SearchOptions, whole};
pub(crate) use limits::Limits;
pub use merged::{LOST_CLAIMS, Merged};
pub use plot::{Series, plot};
pub use reader::{Fact, scan};
use reader::{check, read_at};

/// How many results for the same level in other places are weighed.
const MOST_TWINS: usize = 8;

/// Sorted words, each a piece of a key's hash above the offset of a line.
#[derive(Default)]
struct Index(Vec<u64>);

impl Index {
    const OFFSET_BITS: u32 = 40;

    fn add(&mut self, key: impl Hash, offset: u64) {
        self.0.push(hash(key) << Self::OFFSET_BITS | offset);
    }

    /// The lines that may have this key, newest first.
    fn offsets(&self, key: impl Hash) -> impl Iterator<Item = u64> + '_ {
        let least = hash(key) << Self::OFFSET_BITS;
        let end = self.0.partition_point(|&word| word <= least | ((1 << Self::OFFSET_BITS) - 1));
        self.0[..end].iter().rev().map_while(move |word| word.checked_sub(least))
    }
}

/// A journal that this process has locked.
pub(crate) struct Journal {
    path: PathBuf,
    shard: BatchShard,
    notify: Notify,
    tail: Mutex<Tail>,
    by_place: Index,
    by_content: Index,
}

struct Tail {
    file: File,
    end: u64,
    /// Whether the journal already says that this shard is finished.
    finished: bool,
}

/// An earlier result for the same puzzle and search.
pub(crate) struct Recalled {
    pub entry: Entry,
    /// Whether the result stands. If not, the level deserves another run.
    pub is_final: bool,
}

fn open_options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}

/// Opens a journal, unless another process is writing it. Readers are not kept out.
#[cfg(not(windows))]
fn open_alone(path: &Path, notify: &Notify) -> io::Result<Option<File>> {
    let file = open_options().open(path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(std::fs::TryLockError::WouldBlock) => return Ok(None),
        // Some cluster file systems have no locks.
        Err(std::fs::TryLockError::Error(error)) => notify(super::notice::Notice::Warning(
            format!("cannot lock {}, so keep other runs off it: {error}", shown_path(path)),
        )),
    }
    Ok(Some(file))
}

/// Opens a journal, unless another process is writing it. A lock would keep readers out too.
#[cfg(windows)]
fn open_alone(path: &Path, _: &Notify) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match open_options().share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

impl Journal {
    /// Opens or creates the journal of a shard, and drops a torn last line.
    pub fn open(path: &Path, shard: BatchShard, notify: Notify) -> anyhow::Result<Self> {
        let name = shown_path(path);
        let Some(file) =
            open_alone(path, &notify).with_context(|| format!("cannot open the journal {name}"))?
        else {
            bail!(
                "the journal {name} is in use by another process; give each process its own, \
                 and merge them with `sokosolve report`"
            );
        };
        let (mut by_place, mut by_content) = (Index::default(), Index::default());
        let mut finished = false;
        let end = scan(&file, path, &notify, |fact| match fact {
            Fact::Entry(entry, offset) => {
                let content = hash((&entry.puzzle, &entry.search));
                by_place.add((content, &entry.result.file, entry.result.level), offset);
                by_content.add(content, offset);
                finished &= entry.shard != shard;
            }
            Fact::Finished(other) => finished |= other == shard,
        })?;
        by_place.0.sort_unstable();
        by_content.0.sort_unstable();
        if file.metadata()?.len() > end {
            file.set_len(end).with_context(|| format!("cannot mend the journal {name}"))?;
        }
        let tail = Mutex::new(Tail { file, end, finished });
        Ok(Self { path: path.to_owned(), shard, notify, tail, by_place, by_content })
    }

    /// The memory that the journal holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.by_place.0[..]) + size_of_val(&self.by_content.0[..])
    }

    /// What earlier runs found for the puzzle and search of `wanted`, judged by its limits.
    /// A result for the same place is preferred.
    pub fn recall(&self, wanted: &Entry) -> anyhow::Result<Option<Recalled>> {
        let content = hash((&wanted.puzzle, &wanted.search));
        let here = self.by_place.offsets((content, &wanted.result.file, wanted.result.level));
        let mut newest: Option<Recalled> = None;
        let mut weighed = 0;
        for offset in here.chain(self.by_content.offsets(content)) {
            let mut entry = read_at(&self.tail.lock().file, &self.path, offset)?;
            if (&entry.puzzle, &entry.search) != (&wanted.puzzle, &wanted.search) {
                continue;
            }
            if check(&entry, &self.path, &self.notify) {
                if entry.ending.is_final(entry.result.seconds, entry.limits, wanted.limits) {
                    newest.inspect(|newest| entry.result.absorb(&newest.entry.result));
                    return Ok(Some(Recalled { entry, is_final: true }));
                }
                match &mut newest {
                    Some(newest) => newest.entry.result.absorb(&entry.result),
                    None => newest = Some(Recalled { entry, is_final: false }),
                }
            }
            weighed += 1;
            if weighed > MOST_TWINS {
                break;
            }
        }
        Ok(newest)
    }

    pub fn append(&self, entry: &Entry) -> anyhow::Result<()> {
        self.write(&JournalLine { journal: VERSION, entry: Some(entry), finished: None })
    }

    /// Notes whether the run came to the end of its input, and waits for the disk.
    pub fn close(&self, finished: bool) -> anyhow::Result<()> {
        if finished && !self.tail.lock().finished {
            self.write(&JournalLine { journal: VERSION, entry: None, finished: Some(self.shard) })?;
        }
        match self.tail.lock().file.sync_data() {
            // A device cannot be synchronised.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            synced => synced.with_context(|| self.unwritable()),
        }
    }

    fn write(&self, line: &JournalLine<&Entry>) -> anyhow::Result<()> {
        let mut text = serde_json::to_vec(line)?;
        text.push(b'\n');
        let Tail { file, end, finished } = &mut *self.tail.lock();
        // After a failed write, the next one covers what it left.
        let written = file.seek(SeekFrom::Start(*end)).and_then(|_| file.write_all(&text));
        written.with_context(|| self.unwritable())?;
        *end += text.len() as u64;
        *finished = line.finished.is_some();
        Ok(())
    }

    fn unwritable(&self) -> String {
        format!("cannot write the journal {} (the same command resumes it)", shown_path(&self.path))
    }
}
