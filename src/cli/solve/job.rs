//! The work on one level: recall it or search, record the result, and put it into words.

use anyhow::Result;

use super::debug::Debugger;
use crate::cli::batch::{Seat, guarded};
use crate::cli::ending::{Ending, Limits};
use crate::cli::input::Item;
use crate::cli::journal::{
    Entry, Journal, PROOF_REVISION, Problem, Recalled, Search, Shard, whole,
};
use crate::cli::output;
use crate::cli::print::{Format, FormatArgs, Prose, text};
use crate::cli::record::{Record, Status};
use crate::cli::save::Save;
use crate::render::{Mark, Scene, Style};
use crate::survey::Survey;
use crate::{Algorithm, Game, Level, Moves, Options, Progress, Proven, Rules, Solver};

/// What all levels of a run have in common.
pub(super) struct Job {
    pub options: Options,
    pub limits: Limits,
    pub shard: Shard,
    /// The only level, after the moves of `--after`.
    pub played: Option<Game>,
    pub journal: Option<Journal>,
    pub save: Option<Save>,
    pub debugger: Debugger,
    pub format: FormatArgs,
    pub style: Style,
    pub dead_squares: bool,
}

/// What is known about a level.
struct Answer {
    record: Record,
    ending: Ending,
    /// The search, if there was one. It is kept until the result is out, as freeing it takes time.
    solver: Option<Solver>,
}

impl Answer {
    fn failed(record: Record, status: Status, cause: impl ToString) -> Self {
        Self { record: record.failed(status, cause), ending: Ending::Failed, solver: None }
    }
}

impl Job {
    pub fn work(&self, index: u64, item: &Item, seat: &mut Seat<'_>) -> Result<()> {
        let blank =
            Record::new(&item.file, item.number, item.title.as_deref(), self.options.metric);
        let spare =
            item.level.as_ref().map_or(0, |level| level.goals().len() - level.boxes().len());
        if spare > 0 && self.options.rules == Rules::Push {
            let place = text::place(&item.file, item.number);
            output::warn(format_args!(
                "{place}: {}",
                text::counted(spare as u64, "spare goal", "spare goals")
            ));
        }
        let (answer, recorded) = match &self.journal {
            None => (self.answer(item, blank, None, seat), Ok(())),
            Some(journal) => self.resume(journal, self.entry(index, item, blank), item, seat)?,
        };
        if let Some((save, rest)) = self.save.as_ref().zip(answer.record.solution.as_ref()) {
            let played = self.played.as_ref().map(Game::moves);
            save.add(&item.file, item.number, &whole(played.as_ref(), rest), self.options.rules);
        }
        let delivered = seat.deliver(&answer.record, &self.prose(item, &answer));
        recorded.and(delivered)
    }

    fn entry(&self, index: u64, item: &Item, result: Record) -> Entry {
        let rules = self.options.rules;
        let after = self.played.as_ref().map(Game::moves);
        let puzzle = match &item.level {
            Ok(level) => Problem::new(level.board(), rules, after.as_ref()),
            Err(_) => Problem::invalid(&item.board, rules),
        };
        let search = Search::new(&self.options);
        Entry {
            result,
            puzzle,
            search,
            limits: self.limits,
            ending: Ending::Failed,
            shard: self.shard,
            index,
            proofs: PROOF_REVISION,
        }
    }

    /// The answer, from the journal if that has the last word, and whether it could be recorded.
    fn resume(
        &self,
        journal: &Journal,
        mut entry: Entry,
        item: &Item,
        seat: &mut Seat<'_>,
    ) -> Result<(Answer, Result<()>)> {
        let recalled = journal.recall(&entry)?;
        let blank = entry.result.clone();
        let answer = match &recalled {
            Some(Recalled { entry: old, is_final: true }) => {
                entry.limits = old.limits;
                let Record { file, level, title, .. } = blank;
                let record = Record { file, level, title, ..old.result.clone() };
                Answer { record, ending: old.ending, solver: None }
            }
            _ => {
                let known = recalled.as_ref().and_then(|old| old.entry.result.solution.as_ref());
                let mut answer = self.answer(item, blank, known, seat);
                recalled.iter().for_each(|old| answer.record.absorb(&old.entry.result));
                answer
            }
        };
        let is_known = recalled.is_some_and(|old| old.entry.result == answer.record);
        if is_known || answer.record.status == Status::Interrupted {
            return Ok((answer, Ok(())));
        }
        let recorded = journal.append(&Entry {
            result: answer.record.clone(),
            ending: answer.ending,
            ..entry
        });
        Ok((answer, recorded))
    }

    /// Searches, starting from the `known` solution if there is one.
    fn answer(
        &self,
        item: &Item,
        blank: Record,
        known: Option<&Moves>,
        seat: &mut Seat<'_>,
    ) -> Answer {
        let level = match &item.level {
            Ok(level) => level,
            Err(cause) => return Answer::failed(blank, Status::Invalid, cause),
        };
        if self.options.rules != Rules::Push
            && let Err(cause) = Game::with_rules(level, self.options.rules)
        {
            return Answer::failed(blank, Status::Invalid, cause);
        }
        let search = || match &self.played {
            None => self.search(level, &blank, known, seat),
            Some(game) => self.continue_game(game, &blank, known, seat),
        };
        guarded(search).unwrap_or_else(|cause| Answer::failed(blank, Status::Error, cause))
    }

    fn continue_game(
        &self,
        game: &Game,
        blank: &Record,
        known: Option<&Moves>,
        seat: &mut Seat<'_>,
    ) -> Answer {
        if game.is_solved() {
            let record = Record {
                status: Status::Solved,
                solution: Some(Moves::new()),
                proven: if blank.metric.has_tie_break() { Proven::Both } else { Proven::Primary },
                lower_bound: Some(0),
                ..blank.clone()
            };
            return Answer { record, ending: Ending::Finished, solver: None };
        }
        let mut answer = self.search(&game.to_level(), blank, known, seat);
        if let Some(moves) = &mut answer.record.solution {
            *moves = game.continuation(moves);
            let mut game = game.clone();
            assert!(
                game.play(moves).is_ok() && game.is_solved(),
                "the remaining moves do not replay"
            );
        }
        answer
    }

    /// A level that ran out of memory in company gets another try alone.
    fn search(
        &self,
        level: &Level,
        blank: &Record,
        known: Option<&Moves>,
        seat: &mut Seat<'_>,
    ) -> Answer {
        let first = self.attempt(level, blank, known, seat);
        if first.ending != Ending::Memory || !seat.had_company() {
            return first;
        }
        drop(first.solver);
        seat.wait_until_alone();
        let mut second = self.attempt(level, blank, known, seat);
        second.record.absorb(&first.record);
        second.record.seconds += first.record.seconds;
        second.record.nodes += first.record.nodes;
        second
    }

    fn attempt(
        &self,
        level: &Level,
        blank: &Record,
        known: Option<&Moves>,
        seat: &mut Seat<'_>,
    ) -> Answer {
        let mut session = self.debugger.begin(level, blank, &self.options);
        let options = session.as_ref().map_or(&self.options, |it| &it.options);
        // Only the automatic engine can start from a solution.
        let known =
            known.filter(|_| options.algorithm == Algorithm::Automatic && !options.first_solution);
        let improving = known.and_then(|moves| Solver::improving(level, moves, options).ok());
        let mut solver = improving.unwrap_or_else(|| Solver::new(level, options));
        let watch = |progress: &Progress| session.iter_mut().for_each(|it| it.watch(progress));
        let outcome = seat.drive(blank.level, &mut solver, watch);
        session.inspect(|session| session.end(&outcome.progress));
        Answer {
            record: blank.clone().with_outcome(&outcome),
            ending: Ending::of(&outcome, &self.options),
            solver: Some(solver),
        }
    }

    fn prose(&self, item: &Item, Answer { record, ending, solver }: &Answer) -> Prose {
        if self.format.format() != Format::Text {
            return Prose::default();
        }
        let Ok(level) = &item.level else {
            return Prose { board: item.board.clone(), ..Prose::default() };
        };
        let rest = self.played.as_ref().map(Game::to_level);
        let mut details = String::new();
        if record.status == Status::Unsolvable {
            let (level, style) =
                (rest.as_ref().unwrap_or(level), (!self.format.quiet).then_some(self.style));
            let why =
                || super::why::lines(level, self.played.as_ref(), record, &self.options, style);
            details += &guarded(why).unwrap_or_default();
        }
        if self.format.verbose {
            if let Some(moves) = &record.solution {
                details +=
                    &text::measures(rest.as_ref().unwrap_or(level), moves, self.options.rules);
            }
            details += &effort(record, solver.as_ref().map(Solver::progress));
        }
        Prose {
            board: self.board(rest.as_ref().unwrap_or(level)),
            advice: ending.advice(record.solution.is_some(), record.is_optimal(), &self.options),
            details,
        }
    }

    fn board(&self, level: &Level) -> String {
        if self.format.quiet {
            return String::new();
        }
        let dead = if self.dead_squares { Survey::new(level).dead_squares } else { Vec::new() };
        Scene::of_level(level).marked(dead, Mark::Dead).text(self.style)
    }
}

/// The line of `-v` on what the search cost.
fn effort(record: &Record, progress: Option<Progress>) -> String {
    let stored = progress.filter(|progress| progress.stored > 0).map(|progress| {
        let each = progress.stored_bytes as f64 / progress.stored as f64;
        format!(", {} stored, {each:.1} bytes a node", progress.stored)
    });
    format!("Nodes: {} expanded{}\n", record.nodes, stored.unwrap_or_default())
}
