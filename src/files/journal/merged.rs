//! Merges journals into the best result for each level, in input order.
//!
//! Memory holds a small row for each line. The results themselves are read again as needed.

use std::collections::{BTreeMap, HashMap};
use std::fs::{DirEntry, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::entry::{BatchShard, Entry, hash};
use super::reader::{Fact, check, read_at, scan};
use crate::Metric;
use crate::files::notice::{Notice, Notify};
use crate::files::wording::{place, shown_path};

/// What is said of an entry that [has lost its claims](Entry::has_lost_claims).
pub const LOST_CLAIMS: &str = "the proof or bound is left out, as it comes from a release whose \
    proofs could be false; run the batch again with its journal to make it anew";

/// Where one result is. Results for the same level of the same file sort together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    file: usize,
    level: usize,
    puzzle: u64,
    journal: usize,
    offset: u64,
}

/// Some journals, read as one run.
pub struct Merged {
    notify: Notify,
    paths: Vec<PathBuf>,
    rows: Vec<Row>,
    /// Each shard met, and whether some journal has it finished.
    shards: BTreeMap<BatchShard, bool>,
    /// The metric of the first result.
    pub metric: Option<Metric>,
}

fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot open the journal {}", shown_path(path)))
}

/// The journal that a path names, or those in the directory that it names.
fn journals_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries: Result<Vec<_>, _> = path.read_dir().and_then(Iterator::collect);
    let entries = entries.with_context(|| format!("cannot read {}", shown_path(path)))?;
    let is_journal = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl")) && !path.is_dir()
    };
    let mut journals = Vec::from_iter(entries.iter().map(DirEntry::path).filter(is_journal));
    ensure!(!journals.is_empty(), "{} holds no journal (*.jsonl)", shown_path(path));
    journals.sort_unstable();
    Ok(journals)
}

impl Merged {
    /// Reads journals, and the `*.jsonl` files of directories.
    ///
    /// # Errors
    /// If one cannot be read, or is no journal.
    pub fn new(paths: &[PathBuf], notify: Notify) -> Result<Self> {
        let paths =
            paths.iter().map(|path| journals_at(path)).collect::<Result<Vec<_>>>()?.concat();
        let mut merged = Self {
            paths: paths.clone(),
            rows: Vec::new(),
            shards: BTreeMap::new(),
            metric: None,
            notify: notify.clone(),
        };
        // For each file of levels: its number here, and its first place in the input.
        let mut files: HashMap<String, (usize, u64)> = HashMap::new();
        for (journal, path) in paths.iter().enumerate() {
            let mut shards = BTreeMap::new();
            scan(&open(path)?, path, &notify, |fact| match fact {
                Fact::Finished(shard) => drop(shards.insert(shard, true)),
                Fact::Entry(Entry { result, puzzle, shard, index, .. }, offset) => {
                    shards.insert(*shard, false);
                    merged.metric.get_or_insert(result.metric);
                    let new = (files.len(), *index);
                    let (file, first) = files.entry(result.file.clone()).or_insert(new);
                    *first = (*first).min(*index);
                    let puzzle = hash(puzzle);
                    merged.rows.push(Row {
                        file: *file,
                        level: result.level,
                        puzzle,
                        journal,
                        offset,
                    });
                }
            })?;
            for (shard, finished) in shards {
                *merged.shards.entry(shard).or_default() |= finished;
            }
        }
        let mut order: Vec<_> =
            files.iter().map(|(name, &(file, first))| (first, name, file)).collect();
        order.sort_unstable();
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &(.., file))| ranks[file] = rank);
        merged.rows.iter_mut().for_each(|row| row.file = ranks[row.file]);
        merged.rows.sort_unstable();
        Ok(merged)
    }

    /// What keeps the journals from covering their input, a line for each kind of gap.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        let shards: Vec<_> = self.shards.iter().collect();
        for split in shards.chunk_by(|a, b| a.0.parts == b.0.parts) {
            let parts = split[0].0.parts;
            let all = (1..=parts).map(|part| BatchShard { part, parts });
            let missing = all.filter(|shard| !self.shards.contains_key(shard));
            gaps.extend(name_shards("missing", missing, parts as usize - split.len()));
            let unfinished =
                split.iter().filter(|(_, finished)| !**finished).map(|(shard, _)| **shard);
            if parts > 1 {
                gaps.extend(name_shards("unfinished", unfinished.clone(), unfinished.count()));
            } else if unfinished.count() > 0 {
                gaps.push("the run is unfinished; the same command resumes it".to_owned());
            }
        }
        gaps
    }

    /// Each level's best result under a metric. Every solution is replayed.
    pub fn best(&self, metric: Metric) -> impl Iterator<Item = Result<Entry>> + '_ {
        let mut files = OpenFiles::default();
        let levels =
            self.rows.chunk_by(|a, b| (a.file, a.level, a.puzzle) == (b.file, b.level, b.puzzle));
        levels.filter_map(move |rows| self.best_of(rows, metric, &mut files).transpose())
    }

    fn best_of(
        &self,
        rows: &[Row],
        metric: Metric,
        files: &mut OpenFiles,
    ) -> Result<Option<Entry>> {
        let mut entries = Vec::new();
        // Of equal results, the newest wins.
        for row in rows.iter().rev() {
            let path = &self.paths[row.journal];
            let entry = read_at(files.get(row.journal, path)?, path, row.offset)?;
            if check(&entry, path, &self.notify) {
                entries.push(entry);
            }
        }
        entries.sort_by_key(|entry| entry.result.rank(metric));
        let mut entries = entries.into_iter();
        let Some(mut best) = entries.next() else { return Ok(None) };
        for other in entries {
            if other.result.metric == best.result.metric && other.puzzle == best.puzzle {
                best.result.absorb(&other.result);
            }
        }
        if best.has_lost_claims {
            let place = place(&best.result.file, best.result.level);
            (self.notify)(Notice::Warning(format!("{place}: {LOST_CLAIMS}")));
        }
        Ok(Some(best))
    }
}

/// A job array may leave more journals than a process can hold open.
#[derive(Default)]
struct OpenFiles(HashMap<usize, File>);

impl OpenFiles {
    const MOST: usize = 128;

    fn get(&mut self, journal: usize, path: &Path) -> Result<&File> {
        if !self.0.contains_key(&journal) {
            if self.0.len() == Self::MOST {
                self.0.clear();
            }
            self.0.insert(journal, open(path)?);
        }
        Ok(&self.0[&journal])
    }
}

fn name_shards(
    state: &str,
    shards: impl Iterator<Item = BatchShard>,
    count: usize,
) -> Option<String> {
    const MOST: usize = 1_000;
    let names: Vec<_> = shards.take(MOST).map(|shard| shard.to_string()).collect();
    let more = if count > MOST { format!(" and {} more", count - MOST) } else { String::new() };
    let noun = if count == 1 { "shard" } else { "shards" };
    (count > 0).then(|| format!("{state} {noun}: {}{more}", names.join(", ")))
}
