//! The work on one level: recall it or search, and record the result.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::debug::Debugger;
use crate::api::{Error, ErrorCode, Question, Record, Solving, Start, best_first, guarded};
use crate::cli::batch::{Slot, lock};
use crate::cli::certificate::Certifier;
use crate::cli::input::Item;
use crate::cli::print::FormatArgs;
use crate::engine::budget::Charge;
use crate::files::journal::{
    BatchShard, Entry, Instance, Journal, Limits, PROOF_REVISION, Recalled, SearchOptions,
};
use crate::files::save::Save;
use crate::render::Style;
use crate::{
    Algorithm, Game, Level, Moves, Options, Outcome, Progress, Rules, SavedGame, Status,
    StopReason, verify,
};

/// The solutions that work on a level starts from. An invalid level has none.
pub(crate) fn solutions(
    start: &Start,
    item: &Item,
    options: &Options,
) -> Result<Vec<Moves>, Error> {
    let Ok(level) = &item.level else { return Ok(Vec::new()) };
    start.solutions(level, &item.saved_games, options).map_err(|mut error| {
        if error.code == ErrorCode::NoSolution {
            error.message += "; give one with --solution";
        }
        error
    })
}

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
pub(super) struct Worked {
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
    pub fn keeps_results(&self) -> bool {
        self.journal.is_some() || self.save.is_some()
    }

    pub fn work(&self, index: u64, item: &Item, slot: &mut Slot<'_>) -> Result<()> {
        self.save.iter().for_each(Save::write_due);
        self.remark_on(item);
        let memory = &self.options.memory;
        let _text =
            Charge::forced(memory, item.saved_games.iter().map(SavedGame::text_length).sum());
        let room = slot.reserve(memory, self.start.bytes(&item.saved_games));
        let (began, has_room) = (Instant::now(), room.is_some());
        let start = match &item.level {
            Ok(level) if has_room => solutions(&self.start, item, &self.options)
                .map(|solutions| best_first(solutions, level, &self.options)),
            _ => Ok(Vec::new()),
        };
        let best = start.as_ref().ok().and_then(|solutions| solutions.first());
        let counts = |(level, best)| Record::counts_of(level, best, &self.options);
        let given_counts = item.level.as_ref().ok().zip(best).map(counts).unwrap_or_default();
        let given = best.map(Moves::cost);
        let entry = self.keeps_results().then(|| self.entry(index, item, self.blank(item)));
        let recalled =
            self.journal.as_ref().zip(entry.as_ref()).map(|(it, entry)| it.recall(entry));
        let recalled = recalled.transpose()?.flatten();

        let mut limits = self.limits;
        let mut worked = match start {
            Err(error) => Worked::failed(self.blank(item), error),
            Ok(mut others) => {
                let solution = (!others.is_empty()).then(|| others.remove(0));
                let status = if solution.is_some() { Status::Solved } else { Status::default() };
                let known =
                    Record { status, solution, counts: given_counts.clone(), ..self.blank(item) };
                let (spent, is_replayed) = (began.elapsed(), recalled.is_none());
                let mut task = Work { index, item, known, others, spent, has_room, is_replayed };
                match &recalled {
                    Some(Recalled { entry: old, is_final: true }) if !task.beats(&old.result) => {
                        limits = old.limits;
                        let Record { file, level, title, .. } = task.known;
                        let record = Record { file, level, title, ..old.result.clone() };
                        Worked { record, ending: old.ending, solving: None }
                    }
                    _ if given.is_some()
                        && self.options.stops_at_first_solution()
                        && !self.needs_no_push(item) =>
                    {
                        Worked { record: task.known, ending: StopReason::Finished, solving: None }
                    }
                    old => {
                        old.iter().for_each(|old| task.known.absorb(&old.entry.result));
                        let mut worked = self.resolve(&task, slot);
                        if worked.record.status != Status::Error {
                            worked.record.absorb(&task.known);
                        }
                        worked
                    }
                }
            }
        };
        let is_known = recalled.is_some_and(|old| old.entry.result == worked.record);
        let kept = entry.map_or(Ok(()), |entry| {
            // The run does not end between these two steps.
            let mut unfinished = lock(&self.unfinished);
            unfinished.remove(&index);
            let (result, ending) = (worked.record.clone(), worked.ending);
            self.keep(&Entry { result, ending, limits, ..entry }, is_known)
        });
        worked.record.given = given.filter(|_| worked.record.solution.is_some());
        self.certifier.iter().for_each(|it| it.note(item, &worked.record, began));
        worked.record.given_counts = given_counts;
        let delivered = slot.deliver(&worked.record, &self.prose(item, &worked));
        self.save.iter().for_each(Save::write_due);
        kept.and(delivered)
    }

    /// Gives a result to the journal, unless that has it, and to the collection.
    fn keep(&self, entry: &Entry, is_known: bool) -> Result<()> {
        let is_news = !is_known && entry.result.status != Status::Interrupted;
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

    fn resolve(&self, task: &Work<'_>, slot: &mut Slot<'_>) -> Worked {
        let blank = self.blank(task.item);
        let level = match &task.item.level {
            Ok(level) => level,
            Err(cause) => return Worked::failed(blank, Error::new(ErrorCode::InvalidLevel, cause)),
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
        guarded(|| self.search(&question, task, slot))
            .unwrap_or_else(|error| Worked::failed(blank, error))
    }

    /// A level that ran out of memory in company gets another try alone.
    fn search(&self, question: &Question, task: &Work<'_>, slot: &mut Slot<'_>) -> Worked {
        let first = self.attempt(question, task, slot);
        if first.ending != StopReason::MemoryLimit || !slot.had_company() {
            return first;
        }
        drop(first.solving);
        slot.wait_until_alone();
        let mut second = self.attempt(question, task, slot);
        second.record.absorb(&first.record);
        second.record.seconds += first.record.seconds;
        second.record.nodes += first.record.nodes;
        second
    }

    fn attempt(&self, question: &Question, task: &Work<'_>, slot: &mut Slot<'_>) -> Worked {
        let level = question.game.level();
        let mut session = self.debugger.begin(level, &task.known, &self.options);
        let mut options = session.as_ref().map_or(&self.options, |it| &it.options).clone();
        // Only the automatic engine can start from a solution.
        let can_improve = options.algorithm == Algorithm::Automatic && !options.first_solution;
        let is_solution =
            |moves: &&Moves| task.is_replayed || verify(level, moves, options.rules).solves();
        let known = task.known.solution.as_ref().filter(|_| can_improve).filter(is_solution);
        if !matches!(self.start, Start::Scratch) {
            options.time_limit = options.time_limit.map(|it| it.saturating_sub(task.spent));
        }
        let mut solving = Solving::improving(question, known, &task.others, &options);
        let mut best = None;
        let watch = |solving: &Solving, progress: &Progress| {
            session.iter_mut().for_each(|it| it.watch(progress));
            // Ties are broken at the same cost.
            let is_new =
                std::mem::replace(&mut best, progress.best()) != best || options.ranking.is_some();
            if self.keeps_results() && is_new {
                self.note_unfinished(task, solving.record());
            }
        };
        slot.drive(&task.known, &mut solving, watch);
        session.inspect(|session| session.end(&solving.progress()));
        let (record, ending) = solving.result();
        Worked { record, ending: ending.unwrap_or(StopReason::Interrupted), solving: Some(solving) }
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
