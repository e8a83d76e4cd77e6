//! The work on one level: recall it or search, and record the result.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::debug::Debugger;
use super::start::Start;
use crate::cli::batch::{Slot, guarded, lock};
use crate::cli::certificate::Certifier;
use crate::cli::ending::{Ending, Limits};
use crate::cli::input::Item;
use crate::cli::journal::{
    BatchShard, Entry, Instance, Journal, PROOF_REVISION, Recalled, SearchOptions,
};
use crate::cli::print::FormatArgs;
use crate::cli::record::{LevelStatus, Record};
use crate::cli::save::Save;
use crate::engine::budget::Charge;
use crate::game::referee::Count;
use crate::render::Style;
use crate::{
    Algorithm, Game, Level, Moves, Options, Outcome, Progress, Rules, SavedGame, Solver, verify,
};

/// What all levels of a run have in common.
pub(super) struct Job {
    pub options: Options,
    pub limits: Limits,
    pub shard: BatchShard,
    pub start: Start,
    /// The only level, after the moves of `--after`.
    pub played: Option<Game>,
    pub journal: Option<Journal>,
    pub _journal_charge: Charge,
    pub save: Option<Save>,
    pub certifier: Option<Certifier>,
    /// The best so far for each level in flight, by index, in case the run cannot wait for it.
    pub unfinished: Mutex<HashMap<u64, Entry>>,
    pub has_pointed_to_after: AtomicBool,
    pub debugger: Debugger,
    pub format: FormatArgs,
    pub style: Style,
    pub dead_squares: bool,
    pub allow_solved: bool,
    pub explain: bool,
}

/// One level's work.
struct Work<'a> {
    index: u64,
    item: &'a Item,
    /// What is known beforehand: at most a solution, and what the journal has proven.
    known: Record,
    /// The level's other solutions, the best first.
    others: Vec<Moves>,
    /// The time that replaying that solution took, which counts against the limit.
    spent: Duration,
    /// Whether there is the memory to replay the moves that it starts from.
    has_room: bool,
    /// Whether the known solution is the one that was replayed, and not a journal's.
    is_replayed: bool,
}

/// What is known about a level.
pub(super) struct Resolution {
    pub record: Record,
    pub ending: Ending,
    /// The search, if there was one. It is kept until the result is out, as freeing it takes time.
    pub solver: Option<Solver>,
}

impl Resolution {
    fn failed(record: Record, status: LevelStatus, cause: impl ToString) -> Self {
        Self { record: record.failed(status, cause), ending: Ending::Failed, solver: None }
    }
}

impl Job {
    pub fn keeps_results(&self) -> bool {
        self.journal.is_some() || self.save.is_some()
    }

    pub fn work(&self, index: u64, item: &Item, slot: &mut Slot<'_>) -> Result<()> {
        self.save.iter().for_each(Save::write_due);
        self.remark_on(item);
        let memory = &self.options.memory;
        let _text =
            Charge::forced(memory, item.saved_games.iter().map(SavedGame::text_length).sum());
        let room = slot.reserve(memory, self.start.bytes(item));
        let (began, has_room) = (Instant::now(), room.is_some());
        let start = if has_room { self.solutions(item) } else { Ok(Vec::new()) };
        let best = start.as_ref().ok().and_then(|solutions| solutions.first());
        let (given, given_counts) = (best.map(Moves::cost), self.counts(item, best));
        let entry = self.keeps_results().then(|| self.entry(index, item, self.blank(item)));
        let recalled =
            self.journal.as_ref().zip(entry.as_ref()).map(|(it, entry)| it.recall(entry));
        let recalled = recalled.transpose()?.flatten();

        let mut limits = self.limits;
        let mut resolution = match start {
            Err(cause) => {
                Resolution::failed(self.blank(item), LevelStatus::Invalid, format!("{cause:#}"))
            }
            Ok(mut others) => {
                let solution = (!others.is_empty()).then(|| others.remove(0));
                let status =
                    if solution.is_some() { LevelStatus::Solved } else { LevelStatus::default() };
                let known =
                    Record { status, solution, counts: given_counts.clone(), ..self.blank(item) };
                let (spent, is_replayed) = (began.elapsed(), recalled.is_none());
                let mut task = Work { index, item, known, others, spent, has_room, is_replayed };
                match &recalled {
                    Some(Recalled { entry: old, is_final: true }) if !task.beats(&old.result) => {
                        limits = old.limits;
                        let Record { file, level, title, .. } = task.known;
                        let record = Record { file, level, title, ..old.result.clone() };
                        Resolution { record, ending: old.ending, solver: None }
                    }
                    _ if given.is_some() && self.is_hasty() && !self.needs_no_push(item) => {
                        Resolution { record: task.known, ending: Ending::Finished, solver: None }
                    }
                    old => {
                        old.iter().for_each(|old| task.known.absorb(&old.entry.result));
                        let mut resolution = self.resolve(&task, slot);
                        if resolution.record.status != LevelStatus::Error {
                            resolution.record.absorb(&task.known);
                        }
                        resolution
                    }
                }
            }
        };
        let is_known = recalled.is_some_and(|old| old.entry.result == resolution.record);
        let kept = entry.map_or(Ok(()), |entry| {
            // The run does not end between these two steps.
            let mut unfinished = lock(&self.unfinished);
            unfinished.remove(&index);
            let (result, ending) = (resolution.record.clone(), resolution.ending);
            self.keep(&Entry { result, ending, limits, ..entry }, is_known)
        });
        resolution.record.given = given.filter(|_| resolution.record.solution.is_some());
        self.certifier.iter().for_each(|it| it.note(item, &resolution.record, began));
        resolution.record.given_counts = given_counts;
        let delivered = slot.deliver(&resolution.record, &self.prose(item, &resolution));
        self.save.iter().for_each(Save::write_due);
        kept.and(delivered)
    }

    /// The distinct solutions that a level starts from, the best first.
    fn solutions(&self, item: &Item) -> Result<Vec<Moves>> {
        let mut solutions = self.start.solutions(item, &self.options)?;
        let mut seen = HashSet::new();
        if solutions.len() > 1 {
            solutions.retain(|moves| seen.insert(moves.clone()));
        }
        solutions.sort_by_cached_key(|it| {
            (self.counts(item, Some(it)), self.options.metric.rank(it.cost()))
        });
        Ok(solutions)
    }

    /// A solution's [`Record::counts`].
    fn counts(&self, item: &Item, solution: Option<&Moves>) -> Vec<(Count, u32)> {
        let (Some(ranking), Ok(level), Some(moves)) = (self.options.ranking, &item.level, solution)
        else {
            return Vec::new();
        };
        let rank = ranking.rank(verify(level, moves, self.options.rules).measures().into());
        ranking.order().zip(rank).collect()
    }

    /// Gives a result to the journal, unless that has it, and to the collection.
    fn keep(&self, entry: &Entry, is_known: bool) -> Result<()> {
        let is_news = !is_known && entry.result.status != LevelStatus::Interrupted;
        let recorded = self.journal.as_ref().filter(|_| is_news).map(|it| it.append(entry));
        let saved = self.save.as_ref().map(|save| save.add(entry));
        recorded.into_iter().chain(saved).collect()
    }

    /// Keeps the solutions of the levels that the run has not waited for.
    pub fn keep_unfinished(&self) -> Result<()> {
        let kept: Vec<_> =
            lock(&self.unfinished).drain().map(|it| self.keep(&it.1, false)).collect();
        kept.into_iter().collect()
    }

    fn blank(&self, item: &Item) -> Record {
        Record::of(item, self.options.metric)
    }

    /// Whether a level starts solved, and `--after` has moved no box.
    pub fn starts_solved(&self, item: &Item) -> bool {
        item.level.as_ref().is_ok_and(Level::is_circular)
            && self.played.as_ref().is_none_or(|game| game.cost().pushes() == 0)
    }

    fn needs_no_push(&self, item: &Item) -> bool {
        self.allow_solved && self.starts_solved(item)
    }

    /// Whether any solution will do.
    fn is_hasty(&self) -> bool {
        self.options.first_solution
            || matches!(self.options.algorithm, Algorithm::Greedy | Algorithm::Deepening)
    }

    fn entry(&self, index: u64, item: &Item, result: Record) -> Entry {
        let rules = self.options.rules;
        let after = self.played.as_ref().map(Game::moves);
        let puzzle = match &item.level {
            Ok(level) => Instance::new(level.board(), rules, after.as_ref()),
            Err(_) => Instance::invalid(&item.board, rules),
        };
        Entry {
            result,
            puzzle: Instance { needs_no_push: self.needs_no_push(item), ..puzzle },
            search: SearchOptions::new(&self.options, !matches!(self.start, Start::Scratch)),
            limits: self.limits,
            ending: Ending::Interrupted,
            shard: self.shard,
            index,
            proofs: PROOF_REVISION,
        }
    }

    fn resolve(&self, task: &Work<'_>, slot: &mut Slot<'_>) -> Resolution {
        let blank = self.blank(task.item);
        let level = match &task.item.level {
            Ok(level) => level,
            Err(cause) => return Resolution::failed(blank, LevelStatus::Invalid, cause),
        };
        if self.options.rules != Rules::Push
            && let Err(cause) = Game::with_rules(level, self.options.rules)
        {
            return Resolution::failed(blank, LevelStatus::Invalid, cause);
        }
        if !task.has_room {
            let record = Record { status: LevelStatus::Memory, ..blank };
            return Resolution { record, ending: Ending::Memory, solver: None };
        }
        if self.played.as_ref().is_some_and(Game::is_solved) || self.needs_no_push(task.item) {
            let record = blank.with_outcome(&Outcome::won(self.options.metric));
            return Resolution { record, ending: Ending::Finished, solver: None };
        }
        let rest = self.played.as_ref().map(Game::to_level);
        let search = || self.search(rest.as_ref().unwrap_or(level), task, slot);
        guarded(search).unwrap_or_else(|cause| Resolution::failed(blank, LevelStatus::Error, cause))
    }

    /// What a search has found, with moves that go on from those of `--after`.
    fn record(&self, item: &Item, outcome: &Outcome) -> Record {
        let mut record = self.blank(item).with_outcome(outcome);
        record.counts = self.counts(item, outcome.solution());
        if let Some((game, moves)) = self.played.as_ref().zip(record.solution.as_mut()) {
            *moves = game.continuation(moves);
            let mut game = game.clone();
            assert!(
                game.play(moves).is_ok() && game.is_solved(),
                "the remaining moves do not replay"
            );
        }
        record
    }

    /// A level that ran out of memory in company gets another try alone.
    fn search(&self, level: &Level, task: &Work<'_>, slot: &mut Slot<'_>) -> Resolution {
        let first = self.attempt(level, task, slot);
        if first.ending != Ending::Memory || !slot.had_company() {
            return first;
        }
        drop(first.solver);
        slot.wait_until_alone();
        let mut second = self.attempt(level, task, slot);
        second.record.absorb(&first.record);
        second.record.seconds += first.record.seconds;
        second.record.nodes += first.record.nodes;
        second
    }

    fn attempt(&self, level: &Level, task: &Work<'_>, slot: &mut Slot<'_>) -> Resolution {
        let mut session = self.debugger.begin(level, &task.known, &self.options);
        let mut options = session.as_ref().map_or(&self.options, |it| &it.options).clone();
        // Only the automatic engine can start from a solution.
        let can_improve = options.algorithm == Algorithm::Automatic && !options.first_solution;
        let known = task.known.solution.as_ref().filter(|_| can_improve);
        if !matches!(self.start, Start::Scratch) {
            options.time_limit = options.time_limit.map(|it| it.saturating_sub(task.spent));
        }
        let improving = known.and_then(|moves| match task.is_replayed {
            true => Some(Solver::improving_replayed(level, moves, &options)),
            false => Solver::improving(level, moves, &options).ok(),
        });
        let mut solver = improving.unwrap_or_else(|| Solver::new(level, &options));
        solver.draw_on(if known.is_some() { &task.others } else { &[] });
        let mut best = None;
        let watch = |solver: &Solver, progress: &Progress| {
            session.iter_mut().for_each(|it| it.watch(progress));
            // Ties are broken at the same cost.
            let is_new =
                std::mem::replace(&mut best, progress.best()) != best || options.ranking.is_some();
            if self.keeps_results() && is_new {
                self.note_unfinished(task, self.record(task.item, &solver.outcome()));
            }
        };
        let outcome = slot.drive(&task.known, &mut solver, watch);
        session.inspect(|session| session.end(&outcome.progress));
        Resolution {
            record: self.record(task.item, &outcome),
            ending: Ending::of(&outcome),
            solver: Some(solver),
        }
    }

    fn note_unfinished(&self, task: &Work<'_>, record: Record) {
        let entry = self.entry(task.index, task.item, record);
        let mut unfinished = lock(&self.unfinished);
        unfinished
            .entry(task.index)
            .and_modify(|old| old.result.absorb(&entry.result))
            .or_insert(entry);
    }
}

impl Work<'_> {
    /// Whether the solution known beforehand is better than a result's.
    fn beats(&self, other: &Record) -> bool {
        let rank = |record: &Record| record.cost().map(|cost| self.known.metric.rank(cost));
        let is_better =
            |own, old| self.known.compare_counts(other).then(Ord::cmp(&own, &old)).is_lt();
        rank(&self.known).is_some_and(|own| rank(other).is_none_or(|old| is_better(own, old)))
    }
}
