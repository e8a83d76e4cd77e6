//! Turns lines into levels as they arrive. It holds one board and the text that follows it.

use std::collections::VecDeque;

use super::drawing::{Drawing, row_text};
use super::line::{Shape, shape, unquote};
use super::run::{Finding, Run};
use super::stretch::{self, Context, Lead, Stretch};
use crate::format::decode::MAX_TEXT;
use crate::format::keys::{self, BOX_ORDER, GOAL_ORDER, GRID_KEYS, PUSHERS, TITLE};
use crate::format::notes::CommentMark;
use crate::format::{Notes, Puzzle, ReadError, ReadOptions, SavedGame};
use crate::level::{MAX_SIDE, Tiling};

/// A run of this many lines must be several boards, and the finished ones are taken off it.
const LONG_RUN: usize = 8 * MAX_SIDE;
/// A comment block that is not closed within this many lines was never opened.
const MAX_BLOCK: usize = 10_000;
/// The most lines between two boards.
const MAX_LINES: usize = 1 << 20;

/// A board that waits for the text below it.
struct Held {
    drawing: Drawing,
    lead: Lead,
    /// What was handed on during a pause, before all of that text had come.
    sent: Option<Vec<Puzzle>>,
}

pub(in crate::format) struct Parser {
    options: ReadOptions,
    /// The lines since the last board, each ending in a line feed.
    text: String,
    /// The number of the first line of `text`, and of the last.
    first_line: usize,
    line: usize,
    run: Option<Run>,
    /// Where in `text`, and after which line, a comment block may have been opened.
    block: Option<(usize, usize)>,
    held: Option<Held>,
    boards: usize,
    /// The grid that the text at the top names.
    file_tiling: Option<Tiling>,
    has_unstacked: bool,
    pub(in crate::format) header: Notes,
    pub(in crate::format) ready: VecDeque<Result<Puzzle, ReadError>>,
    pub(in crate::format) warnings: Vec<String>,
}

impl Parser {
    pub(in crate::format) fn new(options: ReadOptions) -> Self {
        Self {
            options,
            text: String::new(),
            first_line: 1,
            line: 0,
            run: None,
            block: None,
            held: None,
            boards: 0,
            file_tiling: None,
            has_unstacked: false,
            header: Notes::default(),
            ready: VecDeque::new(),
            warnings: Vec::new(),
        }
    }

    /// The number of the last line read.
    pub(in crate::format) fn line(&self) -> usize {
        self.line
    }

    pub(in crate::format) fn feed(&mut self, line: &str) {
        let line =
            line.trim_end_matches([' ', '\t', '\x0c', '\x1a', '\0']).trim_start_matches('\x0c');
        let mark = CommentMark::of(unquote(line));
        if let Some((_, opened)) = self.block {
            match mark {
                Some(CommentMark::Close) => self.block = None,
                None if self.line - opened < MAX_BLOCK => return self.append(line),
                _ => self.reread_block(),
            }
        }
        let row = row_text(line, self.options.legend.as_ref());
        let (shape, contents) = shape(&row);
        let joins = match (&self.run, shape) {
            (_, Shape::Text) | (None, Shape::Filler | Shape::Framed) => false,
            (Some(run), Shape::Framed) => {
                mark.is_none() && (run.is_under_way() || row.contains('$')) && self.is_open(run)
            }
            _ => true,
        };
        if !joins || self.run.as_ref().is_some_and(|run| run.is_followed_by_board(&row, contents)) {
            self.end_run();
        }
        let start = self.text.len();
        self.append(line);
        if joins && shape != Shape::Filler {
            let run = self.run.get_or_insert_with(|| Run::new(start, self.line));
            run.push(&row, shape, contents, self.text.len());
            if self.line - run.first_line == LONG_RUN {
                self.shorten_run();
            }
        } else if mark == Some(CommentMark::Open) {
            self.block = Some((self.text.len(), self.line));
        }
    }

    fn append(&mut self, line: &str) {
        self.line += 1;
        self.text.extend([line, "\n"]);
    }

    /// Takes back the lines from `start` in the text, which follow line `after`, and feeds them
    /// again once `first` is done.
    fn reread(&mut self, start: usize, after: usize, first: fn(&mut Self)) {
        let lines = self.text.split_off(start);
        self.line = after;
        first(self);
        lines.split_terminator('\n').for_each(|line| self.feed(line));
    }

    fn reread_block(&mut self) {
        if let Some((start, opened)) = self.block.take() {
            self.reread(start, opened, |_| {});
        }
    }

    fn drawing(&self, run: &Run) -> Drawing {
        Drawing::new(&self.text[run.span.clone()], run.first_line, self.options.legend.as_ref())
    }

    fn is_open(&self, run: &Run) -> bool {
        self.line - run.first_line < MAX_SIDE
            && !(run.has_player() && self.drawing(run).is_closed(self.tiling(&[])))
    }

    /// Ends a long run above the last board in it, so that memory stays flat.
    fn shorten_run(&mut self) {
        let Some(run) = &self.run else { return };
        let boards = self.drawing(run).unstack(self.tiling(&[])).unwrap_or_default();
        // The last may be cut short, and pass for an open board or for decoration.
        let Some(line) = boards.iter().rev().nth(1).map(|board| board.lines[0]) else { return };
        let kept = self.text[run.span.start..].split_inclusive('\n').take(line - run.first_line);
        let end = run.span.start + kept.map(str::len).sum::<usize>();
        if let Some(run) = self.run.as_mut().filter(|run| run.span.start < end) {
            run.span.end = end;
            self.reread(end, line - 1, Self::end_run);
        }
    }

    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        match run.finding(&self.text[run.span.clone()]) {
            Finding::Board => {}
            Finding::Text => return,
            // Nobody may be taking them.
            Finding::Doubtful(_) if self.warnings.len() >= 100 => return,
            Finding::Doubtful(reason) => {
                let line = run.first_line;
                return self
                    .warnings
                    .push(format!("line {line}: not counted as a level: it {reason}"));
            }
        }
        let drawing = self.drawing(&run);
        let lead = self.settle(run.span.start, Some(&drawing));
        self.text.drain(..run.span.end);
        self.first_line = self.line + 1 - self.text.matches('\n').count();
        self.held = Some(Held { drawing, lead, sent: None });
        self.boards += 1;
    }

    /// The grid, unless only the layout can tell. `notes` are those of one level.
    fn tiling(&self, notes: &[&Notes]) -> Option<Tiling> {
        let declared = || notes.iter().find_map(|notes| keys::declared_tiling(notes));
        self.options.tiling.or_else(declared).or(self.file_tiling).or(self.options.named_tiling)
    }

    /// Shares out the text up to `end`: finishes the board above it, and returns the lead of the
    /// one below.
    fn settle(&mut self, end: usize, below: Option<&Drawing>) -> Lead {
        let Some(mut held) = self.held.take() else {
            let is_quoted = below.is_some_and(|below| below.is_quoted);
            let context = Context {
                above: None,
                first_line: self.first_line,
                has_board_below: true,
                is_quoted,
                letters: None,
            };
            let Stretch { notes, lead, .. } = stretch::split(&self.text[..end], context);
            self.file_tiling = keys::declared_tiling(&notes).or(keys::declared_tiling(&lead.notes));
            self.header = notes;
            return lead;
        };
        let sent = held.sent.take();
        let line = held.drawing.lines[0];
        let (puzzles, lead) = self.complete(held, end, below);
        match sent {
            None => self.ready.extend(puzzles.into_iter().map(Ok)),
            Some(sent) if sent.iter().map(Puzzle::board).eq(puzzles.iter().map(Puzzle::board)) => {}
            Some(_) => self.ready.push_back(Err(ReadError::at(
                line,
                "the keys under this board came after a pause, too late for its result; \
                 save the input as a file",
            ))),
        }
        lead
    }

    fn complete(&mut self, held: Held, end: usize, below: Option<&Drawing>) -> (Vec<Puzzle>, Lead) {
        let Held { drawing, lead: mut above, .. } = held;
        let text = &self.text[..end];
        let is_quoted = drawing.is_quoted || below.is_some_and(|below| below.is_quoted);
        // Words such as `end` are moves only on a grid that has those letters.
        let mut letters = Tiling::Square;
        if text.contains(['n', 's', 'e', 'w', 'N', 'S', 'E', 'W']) {
            let all = Notes::from(
                text.lines().flat_map(|l| [unquote(l), "\n"]).collect::<String>().as_str(),
            );
            let tiling = self.tiling(&[&above.notes, &all]);
            letters = tiling.unwrap_or_else(|| super::layout_tiling(drawing.text()));
        }
        let has_board_below = below.is_some();
        let context = Context {
            above: Some(&above),
            first_line: self.first_line,
            has_board_below,
            is_quoted,
            letters: Some(letters),
        };
        let Stretch { caption, mut notes, mut games, lead, last_line } =
            stretch::split(text, context);

        if above.heading.is_none() && above.notes.get(TITLE).is_some() && notes.get(TITLE).is_some()
        {
            if self.boards == 1 {
                // The title above the first board was the collection's after all.
                self.header.append(std::mem::take(&mut above.notes).as_str());
            } else {
                self.warnings.push(format!(
                    "line {}: this board has a Title above it and another below, so the titles \
                     may be off by one; put a blank line between levels",
                    drawing.lines[0]
                ));
            }
        }
        if !above.notes.is_empty() {
            above.notes.append(notes.as_str());
            notes = above.notes;
        }
        let heading = above.heading.or(caption);
        hoist_keys(&mut games, &mut notes, heading.is_none());

        let tiling = self.tiling(&[&notes]);
        let is_one_level =
            notes.get(PUSHERS).is_some() || games.iter().any(|g| g.text.contains('{'));
        let boards = drawing.unstack(tiling).filter(|_| !is_one_level);
        if let Some(boards) = &boards
            && !std::mem::replace(&mut self.has_unstacked, true)
        {
            self.warnings.push(format!(
                "line {}: boards that touch are read as separate levels; for one level with \
                 several rooms, write `{PUSHERS}: {}` under it",
                boards[1].lines[0],
                boards.len()
            ));
        }
        let boards = boards.unwrap_or_else(|| vec![drawing]);
        let mut puzzles: Vec<_> =
            boards.into_iter().map(|board| board.into_puzzle(tiling)).collect();
        puzzles[0].heading = heading;
        let last = puzzles.last_mut().expect("a drawing has a board");
        games.iter_mut().for_each(|game| game.tiling.0 = last.tiling);
        last.last_line.0 = last_line.unwrap_or(last.last_line.0);
        (last.notes, last.saved_games) = (notes, games);
        (puzzles, lead)
    }

    /// Hands on the last board if a line has closed it, although more notes may come.
    pub(in crate::format) fn pause(&mut self) {
        let end = match &self.run {
            None if self.block.is_none() && !self.text.is_empty() => self.text.len(),
            Some(run) if run.has_player() => run.span.start,
            _ => return,
        };
        let Some(held) = self.held.as_ref().filter(|held| held.sent.is_none()) else { return };
        let early = Held { drawing: held.drawing.clone(), lead: held.lead.clone(), sent: None };
        // Text that is not followed by a blank line may be a level's own `Title`, or the next one's.
        let below = Drawing::default();
        let is_between = self.run.is_some() || self.text.starts_with('\n');
        let (puzzles, _) = self.complete(early, end, is_between.then_some(&below));
        self.ready.extend(puzzles.iter().cloned().map(Ok));
        self.held.iter_mut().for_each(|held| held.sent = Some(puzzles.clone()));
    }

    /// Whether the text since the last board is more than may be held.
    pub(in crate::format) fn is_full(&self) -> bool {
        self.text.len() > MAX_TEXT || self.line + 1 - self.first_line > MAX_LINES
    }

    /// Makes room by forgetting all but the start of the notes, unless a board is being read.
    pub(in crate::format) fn forget_notes(&mut self) -> bool {
        if self.run.as_ref().is_some_and(|run| run.span.start < self.text.len() / 2) {
            return false;
        }
        if self.run.is_none() {
            let start = &self.text.as_bytes()[..self.text.len().min(1 << 16)];
            self.text
                .truncate(start.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
            (self.block, self.first_line) = (None, self.line);
        }
        true
    }

    /// Ends input that broke off. A board that was being read is not to be trusted.
    pub(in crate::format) fn abandon(&mut self) {
        let end = self.run.take().map_or(self.text.len(), |run| run.span.start);
        if self.held.is_some() {
            self.settle(if self.is_full() { 0 } else { end }, None);
        }
    }

    /// Ends the input. If it had no board, returns the saved games that are all it holds.
    pub(in crate::format) fn finish(&mut self) -> Vec<SavedGame> {
        self.reread_block();
        self.end_run();
        if self.held.is_some() {
            self.settle(self.text.len(), None);
            return Vec::new();
        }
        let is_quoted = self.text.trim_start().starts_with('>');
        let letters = Some(self.tiling(&[]).unwrap_or_default());
        let context =
            Context { above: None, first_line: 1, has_board_below: false, is_quoted, letters };
        let Stretch { notes, games, .. } = stretch::split(&self.text, context);
        self.header = notes;
        games
    }
}

/// Gives a level the keys about it that were written under one of its saved games.
pub(super) fn hoist_keys(games: &mut [SavedGame], notes: &mut Notes, needs_title: bool) {
    let keys = [BOX_ORDER, GOAL_ORDER].into_iter().chain(GRID_KEYS);
    for key in keys.chain(needs_title.then_some(TITLE)) {
        if !games.is_empty()
            && notes.get(key).is_none()
            && let Some(value) = games.iter_mut().find_map(|game| game.notes.remove(key))
        {
            notes.set(key, &value);
        }
    }
}
