//! The work on one level: recall it or search, and record the result.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::slot::Slot;
use crate::api::{Error, ErrorCode, Question, Record, Solving, Start, best_first, guarded};
use crate::engine::budget::Charge;
use crate::files::input::Item;
use crate::files::journal::{
    BatchShard, Entry, Instance, Journal, Limits, PROOF_REVISION, Recalled, SearchOptions,
};
use crate::files::save::Save;
use crate::{
    Algorithm, Game, Level, Moves, Options, Outcome, Progress, Rules, SavedGame, Status,
    StopReason, verify,
};

/// Looks into the searches of one level.
pub(crate) trait SearchWatcher {
    /// A search begins. It runs under the options that are returned.
    fn begin(&mut self, level: &Level, record: &Record, options: &Options) -> Options;
    /// A slice of the search has ended.
    fn watch(&mut self, progress: &Progress);
    /// The search has ended.
    fn end(&mut self, progress: &Progress);
}

/// What all levels of a run have in common.
pub(crate) struct Job {
    pub options: Options,
    pub start: Start,
    /// The only level, after the moves that are played before the search.
    pub played: Option<Game>,
    /// Whether a level that starts solved has the empty solution.
    pub allow_solved: bool,
    pub save: Option<Save>,
    limits: Limits,
    shard: BatchShard,
    /// The journal, and the memory that its index holds.
    journal: Option<(Journal, Charge)>,
    /// The best so far for each level in flight, by index, in case the run cannot wait for it.
    unfinished: Mutex<HashMap<u64, Entry>>,
}

/// One level's work.
struct Work<'a> {
    index: u64,
    item: &'a Item,
    /// What is known beforehand: at most a solution, what the journal has proven, and the cost that
    /// gains are counted from.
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
pub(crate) struct Worked {
    pub record: Record,
    pub ending: StopReason,
    /// The search, if there was one. It is kept until the result is out, as freeing it takes time.
    pub solving: Option<Solving>,
}

impl Worked {
    fn failed(record: Record, error: Error) -> Self {
        Self { record: record.with_error(error), ending: StopReason::Failed, solving: None }
    }
}

impl Job {
    /// A run on one shard, in a process that may use `memory` bytes in all.
    pub fn new(options: Options, memory: u64, shard: BatchShard, journal: Option<Journal>) -> Self {
        let seconds = options.time_limit.map(|time| time.as_secs_f64());
        let charged = |journal: Journal| {
            let bytes = journal.bytes().min(options.memory.bytes() / 4 * 3);
            (journal, Charge::forced(&options.memory, bytes))
        };
        Self {
            limits: Limits { seconds, nodes: options.node_limit, memory },
            journal: journal.map(charged),
            options,
            shard,
            start: Start::Scratch,
            played: None,
            allow_solved: false,
            save: None,
            unfinished: Mutex::default(),
        }
    }

    pub fn keeps_results(&self) -> bool {
        self.journal.is_some() || self.save.is_some()
    }

    /// Whether a level belongs to this shard. Call it for each level, in input order.
    pub fn admit(&self, index: u64, item: &Item) -> bool {
        let is_held = self.shard.holds(index);
        if is_held && !self.options.cancel.is_cancelled() {
            self.save.iter().for_each(|save| save.begin(index, item));
        }
        is_held
    }

    /// Finds and stores a level's result. `deliver` gets it even if it cannot be stored.
    pub fn work(
        &self,
        index: u64,
        item: &Item,
        slot: &mut Slot<'_>,
        watcher: &mut dyn SearchWatcher,
        deliver: impl FnOnce(Worked, &mut Slot<'_>) -> Result<()>,
    ) -> Result<()> {
        self.save.iter().for_each(Save::write_due);
        let memory = &self.options.memory;
        let _text =
            Charge::forced(memory, item.saved_games.iter().map(SavedGame::text_length).sum());
        let room = slot.reserve(memory, self.start.bytes(&item.saved_games));
        let task = self.prepare(index, item, room.is_some());
        let entry = self.keeps_results().then(|| self.entry(index, item, self.blank(item)));
        let recall = |((journal, _), entry): (&(Journal, _), _)| journal.recall(entry);
        let recalled = self.journal.as_ref().zip(entry.as_ref()).map(recall).transpose()?.flatten();

        let (worked, limits) = match task {
            Ok(task) => self.recall_or_search(task, recalled.as_ref(), slot, watcher),
            Err(error) => (Worked::failed(self.blank(item), error), self.limits),
        };
        // The journals of release 0.2.0 lack the given solution, and that alone is no news.
        let is_known =
            recalled.is_some_and(|Recalled { entry: Entry { mut result, .. }, .. }| {
                result.count_gains_as(&worked.record);
                result == worked.record
            });
        let kept = entry.map_or(Ok(()), |entry| {
            // The run does not end between these two steps.
            let mut unfinished = self.unfinished.lock();
            unfinished.remove(&index);
            let (result, ending) = (worked.record.clone(), worked.ending);
            self.keep(&Entry { result, ending, limits, ..entry }, is_known)
        });
        let delivered = deliver(worked, slot);
        self.save.iter().for_each(Save::write_due);
        kept.and(delivered)
    }

    /// Replays the solutions that a level starts from, if there is room for that.
    fn prepare<'a>(&self, index: u64, item: &'a Item, has_room: bool) -> Result<Work<'a>, Error> {
        let (began, mut known, mut others) = (Instant::now(), self.blank(item), Vec::new());
        if let (Ok(level), true) = (&item.level, has_room) {
            let solutions = self.start.solutions(level, &item.saved_games, &self.options)?;
            others = best_first(solutions, level, &self.options);
            if !others.is_empty() {
                let best = others.remove(0);
                known.counts = Record::counts_of(level, &best, &self.options);
                (known.given, known.given_counts) = (Some(best.cost()), known.counts.clone());
                (known.status, known.solution) = (Status::Solved, Some(best));
            }
        }
        Ok(Work { index, item, known, others, spent: began.elapsed(), has_room, is_replayed: true })
    }

    /// A level's result, and the limits under which it was found.
    fn recall_or_search(
        &self,
        mut task: Work<'_>,
        recalled: Option<&Recalled>,
        slot: &mut Slot<'_>,
        watcher: &mut dyn SearchWatcher,
    ) -> (Worked, Limits) {
        if let Some(Recalled { entry: Entry { result: old, limits, ending, .. }, is_final }) =
            recalled
            && !task.beats(old)
        {
            // The stored solution may be the earlier run's own, so gains count from that run's start.
            let is_same_place = (&old.file, old.level) == (&task.known.file, task.known.level);
            if is_same_place && old.given.is_some() && !matches!(self.start, Start::Given(_)) {
                task.known.count_gains_as(old);
            }
            if *is_final {
                let Record { file, level, title, .. } = self.blank(task.item);
                let mut record = Record { file, level, title, ..old.clone() };
                record.count_gains_as(&task.known);
                return (Worked { record, ending: *ending, solving: None }, *limits);
            }
        }
        let is_enough = self.options.stops_at_first_solution() && !self.needs_no_push(task.item);
        if is_enough && task.known.solution.is_some() {
            let ending = StopReason::Finished;
            return (Worked { record: task.known, ending, solving: None }, self.limits);
        }
        if let Some(old) = recalled {
            task.known.absorb(&old.entry.result);
            task.is_replayed = false;
        }
        let mut worked = self.resolve(&task, slot, watcher);
        if worked.record.status != Status::Error {
            task.complete(&mut worked.record);
        }
        (worked, self.limits)
    }

    /// Gives a result to the journal, unless that has it, and to the collection.
    fn keep(&self, entry: &Entry, is_known: bool) -> Result<()> {
        let is_news = !is_known && entry.result.status != Status::Interrupted;
        let recorded = self.journal.as_ref().filter(|_| is_news).map(|it| it.0.append(entry));
        let saved = self.save.as_ref().map(|save| save.add(entry));
        recorded.into_iter().chain(saved).collect()
    }

    /// Keeps the solutions of the levels that the run has not waited for, and closes the journal.
    /// `has_read_all` says whether every level of the input was read and worked on.
    pub fn close(&self, has_read_all: bool) -> Result<()> {
        let kept = Vec::from_iter(self.unfinished.lock().drain().map(|it| self.keep(&it.1, false)));
        let is_finished = has_read_all && !self.options.cancel.is_cancelled();
        let closed = self.journal.as_ref().map(|(journal, _)| journal.close(is_finished));
        kept.into_iter().chain(closed).collect()
    }

    fn blank(&self, item: &Item) -> Record {
        Record::of(item, self.options.metric)
    }

    /// Whether a level starts solved, and the moves that were played have moved no box.
    pub fn starts_solved(&self, item: &Item) -> bool {
        item.level.as_ref().is_ok_and(Level::is_circular)
            && self.played.as_ref().is_none_or(|game| game.cost().pushes() == 0)
    }

    fn needs_no_push(&self, item: &Item) -> bool {
        self.allow_solved && self.starts_solved(item)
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
            ending: StopReason::Interrupted,
            shard: self.shard,
            index,
            proofs: PROOF_REVISION,
            has_lost_claims: false,
        }
    }

    fn resolve(
        &self,
        task: &Work<'_>,
        slot: &mut Slot<'_>,
        watcher: &mut dyn SearchWatcher,
    ) -> Worked {
        let blank = self.blank(task.item);
        let level = match &task.item.level {
            Ok(level) => level,
            Err(error) => return Worked::failed(blank, error.clone()),
        };
        if self.options.rules != Rules::Push
            && let Err(cause) = Game::with_rules(level, self.options.rules)
        {
            return Worked::failed(blank, Error::new(ErrorCode::InvalidLevel, cause));
        }
        if !task.has_room {
            let record = Record { status: Status::Memory, ..blank };
            return Worked { record, ending: StopReason::MemoryLimit, solving: None };
        }
        if self.played.as_ref().is_some_and(Game::is_solved) || self.needs_no_push(task.item) {
            let record = blank.with_outcome(&Outcome::won(self.options.metric));
            return Worked { record, ending: StopReason::Finished, solving: None };
        }
        let mut question = Question::about(level, &self.options);
        (question.origin, question.requires_push) = (task.item.into(), true);
        question.game = self.played.as_ref().map_or(question.game, Game::restarted);
        guarded(|| self.search(&question, task, slot, watcher))
            .unwrap_or_else(|error| Worked::failed(blank, error))
    }

    /// A level that ran out of memory in company gets another try alone.
    fn search(
        &self,
        question: &Question,
        task: &Work<'_>,
        slot: &mut Slot<'_>,
        watcher: &mut dyn SearchWatcher,
    ) -> Worked {
        let first = self.attempt(question, task, &task.known, slot, watcher);
        if first.ending != StopReason::MemoryLimit || !slot.had_company() {
            return first;
        }
        drop(first.solving);
        slot.wait_until_alone();
        let mut second = self.attempt(question, task, &first.record, slot, watcher);
        second.record.absorb(&first.record);
        second.record.seconds += first.record.seconds;
        second.record.nodes += first.record.nodes;
        second
    }

    /// One search, whose history goes on from that of an `earlier` result.
    fn attempt(
        &self,
        question: &Question,
        task: &Work<'_>,
        earlier: &Record,
        slot: &mut Slot<'_>,
        watcher: &mut dyn SearchWatcher,
    ) -> Worked {
        let level = question.game.level();
        let mut options = watcher.begin(level, &task.known, &self.options);
        // Only the automatic engine can start from a solution.
        let can_improve = options.algorithm == Algorithm::Automatic && !options.first_solution;
        let is_solution =
            |moves: &&Moves| task.is_replayed || verify(level, moves, options.rules).solves();
        let known = task.known.solution.as_ref().filter(|_| can_improve).filter(is_solution);
        if !matches!(self.start, Start::Scratch) {
            options.time_limit = options.time_limit.map(|it| it.saturating_sub(task.spent));
        }
        let mut solving = Solving::improving(question, earlier, known, &task.others, &options);
        let mut best = None;
        let watch = |solving: &Solving, progress: &Progress| {
            watcher.watch(progress);
            // Ties are broken at the same cost.
            let is_new =
                std::mem::replace(&mut best, progress.best()) != best || options.ranking.is_some();
            if self.keeps_results() && is_new {
                self.note_unfinished(task, solving.record());
            }
        };
        slot.drive(&task.known, &mut solving, watch);
        watcher.end(&solving.progress());
        let (record, ending) = solving.result();
        Worked { record, ending: ending.unwrap_or(StopReason::Interrupted), solving: Some(solving) }
    }

    fn note_unfinished(&self, task: &Work<'_>, mut record: Record) {
        task.complete(&mut record);
        let entry = self.entry(task.index, task.item, record);
        let mut unfinished = self.unfinished.lock();
        unfinished
            .entry(task.index)
            .and_modify(|old| old.result.absorb(&entry.result))
            .or_insert(entry);
    }
}

impl Work<'_> {
    /// Adds to a search's result what was known beforehand.
    fn complete(&self, record: &mut Record) {
        record.count_gains_as(&self.known);
        record.absorb(&self.known);
    }

    /// Whether the solution known beforehand is better than a result's.
    fn beats(&self, other: &Record) -> bool {
        let rank = |record: &Record| record.cost().map(|cost| self.known.metric.rank(cost));
        let is_better =
            |own, old| self.known.compare_counts(other).then(Ord::cmp(&own, &old)).is_lt();
        rank(&self.known).is_some_and(|own| rank(other).is_none_or(|old| is_better(own, old)))
    }
}
