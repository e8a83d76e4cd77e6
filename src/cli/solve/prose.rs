//! A level's result in words, and the remarks that go with it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::api::{Question, Record, Solving, Start, Why, guarded};
use crate::cli::input::Item;
use crate::cli::output;
use crate::cli::print::{self, FormatArgs, OutputFormat, Prose, text};
use crate::files::batch::{Job, Worked};
use crate::questions::survey::Survey;
use crate::render::{Mark, Scene};
use crate::{Game, Level, Progress, Rules, Ruling, Status, verify};

/// A run, and how its results are put into words.
pub(super) struct Narrator {
    pub job: Job,
    pub format: FormatArgs,
    pub dead_squares: bool,
    pub explain: bool,
    pub has_pointed_to_after: AtomicBool,
}

impl Narrator {
    /// Says on standard error what a user may not expect of a level that is to be solved.
    pub fn remark_on(&self, item: &Item) {
        if !self.job.start.needs_solution()
            && !self.job.allow_solved
            && self.job.starts_solved(item)
        {
            text::note_required_push(&item.file, item.number);
        }
        if self.job.start.needs_solution() || self.job.options.rules != Rules::Push {
            return;
        }
        let place = || text::place(&item.file, item.number);
        let spare = item.level.as_ref().map_or(0, |it| it.goals().len() - it.boxes().len());
        if spare > 0 {
            let goals = text::counted(spare as u64, "spare goal", "spare goals");
            output::warn(format_args!("{}: {goals}", place()));
        }
        let is_due = self.job.played.is_none() && !self.has_pointed_to_after.load(Relaxed);
        if is_due && has_pasted_moves(item) && !self.has_pointed_to_after.swap(true, Relaxed) {
            output::note(format_args!(
                "note: {} is solved from its start; to go on from the moves under its board, \
                 give them with --after",
                place()
            ));
        }
    }

    /// What there is to say if a limit left a level unsolved, and its file holds a solution.
    fn unused_solution(&self, item: &Item, record: &Record) -> Option<String> {
        if !matches!(record.status, Status::Timeout | Status::Memory) || self.job.played.is_some() {
            return None;
        }
        if !matches!(self.job.start, Start::Scratch) {
            return None;
        }
        if !Start::is_quick(&item.saved_games) {
            return Some("holds long saved games; --use-stored replays them".to_owned());
        }
        let level = item.level.as_ref().ok()?;
        let stored = Start::best_stored(level, &item.saved_games, &self.job.options)?;
        Some(format!("holds a solution of {}; --use-stored starts from it", stored.cost()))
    }

    pub fn prose(&self, item: &Item, Worked { record, ending, solving }: &Worked) -> Prose {
        let unused = self.unused_solution(item, record);
        if self.format.format() != OutputFormat::Text {
            let place = || text::place(&item.file, item.number);
            unused.inspect(|unused| output::note(format_args!("note: {} {unused}", place())));
            let explains = self.explain && self.format.format() == OutputFormat::Json;
            let extras = explains.then(|| print::extras(self.why(item, record)));
            return Prose { extras: extras.unwrap_or_default(), ..Prose::default() };
        }
        let Ok(level) = &item.level else {
            return Prose::of_board(&item.board);
        };
        let rest = self.job.played.as_ref().map(Game::to_level);
        let level = rest.as_ref().unwrap_or(level);
        let mut details = unused.map(|unused| format!("The file {unused}.\n")).unwrap_or_default();
        let is_repeatable = self.job.options.node_limit.is_some();
        details += &text::improvement(record, &self.format, is_repeatable);
        details += &text::why(&self.why(item, record), level, self.format.board_style());
        if self.format.verbose {
            if let Some(moves) = &record.solution {
                details += &text::measures(level, moves, self.job.options.rules);
            }
            details += &effort(record, solving.as_ref().map(Solving::progress));
        }
        Prose {
            board: self.board(level),
            advice: text::advice(Some(*ending), record, &self.job.options),
            details,
            ..Prose::default()
        }
    }

    fn why(&self, item: &Item, record: &Record) -> Why {
        let (Ok(level), Status::Unsolvable) = (&item.level, record.status) else {
            return Why::default();
        };
        let mut question = Question::about(level, &self.job.options);
        question.requires_push = !self.job.allow_solved;
        if let Some(game) = &self.job.played {
            (question.game, question.is_played) = (game.clone(), true);
        }
        guarded(|| Why::of(&question, record)).unwrap_or_default()
    }

    fn board(&self, level: &Level) -> String {
        let Some(style) = self.format.board_style() else { return String::new() };
        let dead = if self.dead_squares { Survey::new(level).dead_squares } else { Vec::new() };
        Scene::of_level(level).marked(dead, Mark::Dead).text(style)
    }
}

/// Whether the level's only game looks like moves that were pasted under its board: they are legal,
/// they stop short, and they are not called a solution.
fn has_pasted_moves(item: &Item) -> bool {
    let (Ok(level), [game]) = (&item.level, &item.saved_games[..]) else { return false };
    let stops_short =
        |moves| matches!(verify(level, &moves, Rules::Push).ruling(), Ruling::Incomplete);
    Start::is_quick(&item.saved_games)
        && !game.title().is_some_and(|title| title.to_lowercase().contains("solution"))
        && game.moves().is_ok_and(stops_short)
}

/// The line of `-v` on what the search cost.
fn effort(record: &Record, progress: Option<Progress>) -> String {
    let stored = progress.filter(|progress| progress.stored > 0).map(|progress| {
        let each = progress.stored_bytes as f64 / progress.stored as f64;
        format!(", {} stored, {each:.1} bytes a node", progress.stored)
    });
    format!("Nodes: {} expanded{}\n", record.nodes, stored.unwrap_or_default())
}
