//! Turns lines into levels as they arrive. It holds one board and the text that follows it.

use super::drawing::{DrawnRows, layout_tiling, row_text};
use super::run::{RowRun, RunKind};
use super::stretch::{self, Habits, Stretch, Surroundings};
use super::title::Lead;
use crate::format::keys::{self, BOX_ORDER, GOAL_ORDER, GRID_KEYS, PUSHERS, TITLE};
use crate::format::lines::{Lines, NextLine, SEPARATORS};
use crate::format::notes::CommentMark;
use crate::format::paste::unquote;
use crate::format::queue::ReadQueue;
use crate::format::row::{LineShape, shape};
use crate::format::{Notes, Puzzle, ReadError, ReadOptions, SavedGame};
use crate::game::level::{MAX_SIDE, Tiling};

/// A run of this many lines must be several boards, and the finished ones are taken off it.
const LONG_RUN: usize = 8 * MAX_SIDE;
/// A comment block that is not closed within this many lines was never opened.
const MAX_BLOCK: usize = 10_000;
/// What a line between two boards takes beside its text.
const BYTES_PER_LINE: usize = 32;

/// The most text that is kept to be read again.
const MAX_UNDECIDED: usize = 1 << 20;

/// A board that waits for the text below it.
struct Held {
    drawing: DrawnRows,
    lead: Lead,
    /// What was handed on during a pause, before all of that text had come.
    sent: Option<Vec<Puzzle>>,
}

#[derive(Default)]
pub(in crate::format) struct Parser {
    options: ReadOptions,
    /// The lines since the last board, each ending in a line feed.
    text: String,
    /// The number of the first line of `text`, and of the last.
    first_line: usize,
    line: usize,
    run: Option<RowRun>,
    /// Where in `text`, and after which line, a comment block may have been opened.
    block: Option<(usize, usize)>,
    held: Option<Held>,
    boards: usize,
    /// The grid that the text at the top names.
    file_tiling: Option<Tiling>,
    has_unstacked: bool,
    habits: Habits,
    /// All the text so far, while it is open whether titles stand above or under their boards.
    /// If they turn out to stand under them, it is read again.
    undecided: Option<String>,
    /// The last text that was warned of as not being moves.
    not_moves: String,
    pub(in crate::format) queue: ReadQueue,
}

impl Parser {
    pub(in crate::format) fn new(options: ReadOptions) -> Self {
        Self { options, first_line: 1, undecided: Some(String::new()), ..Self::default() }
    }

    /// The number of the last line read.
    pub(in crate::format) fn line(&self) -> usize {
        self.line
    }

    /// The text since the last board.
    pub(in crate::format) fn text(&self) -> &str {
        &self.text
    }

    /// Whether the queued levels may yet be taken back.
    pub(in crate::format) fn may_start_over(&self) -> bool {
        self.boards > 0 && self.undecided.is_some()
    }

    /// Takes in a line, which may hold Unicode's own line ends.
    pub(in crate::format) fn feed(&mut self, line: &str) {
        self.undecided.iter_mut().for_each(|text| text.extend([line, "\n"]));
        if line.is_ascii() {
            self.take_line(line);
        } else {
            line.split(SEPARATORS).for_each(|line| self.take_line(line));
        }
        self.start_over_if_due();
        self.undecided.take_if(|text| text.len() > MAX_UNDECIDED);
    }

    fn start_over_if_due(&mut self) -> bool {
        let Some(text) = self.undecided.take_if(|_| self.habits.titles_are_below) else {
            return false;
        };
        *self = Self { habits: self.habits, undecided: None, ..Self::new(self.options.clone()) };
        text.split_terminator('\n').for_each(|line| self.feed(line));
        true
    }

    fn take_line(&mut self, line: &str) {
        let line = line
            .trim_end_matches([' ', '\t', '\x0c', '\x1a', '\0'])
            .trim_start_matches(['\x0c', '\0']);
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
            (_, LineShape::Text) | (None, LineShape::Filler | LineShape::Framed) => false,
            (Some(run), LineShape::Framed) => {
                mark.is_none() && (run.is_under_way() || row.contains('$')) && self.is_open(run)
            }
            _ => true,
        };
        if !joins || self.run.as_ref().is_some_and(|run| run.is_followed_by_board(&row, contents)) {
            self.end_run();
        }
        let start = self.text.len();
        self.append(line);
        if joins && shape != LineShape::Filler {
            let run = self.run.get_or_insert_with(|| RowRun::new(start, self.line));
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
        lines.split_terminator('\n').for_each(|line| self.take_line(line));
    }

    fn reread_block(&mut self) {
        if let Some((start, opened)) = self.block.take() {
            self.reread(start, opened, |_| {});
        }
    }

    fn drawing(&self, run: &RowRun) -> DrawnRows {
        DrawnRows::new(&self.text[run.span.clone()], run.first_line, self.options.legend.as_ref())
    }

    fn is_open(&self, run: &RowRun) -> bool {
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
        match run.kind(&self.text[run.span.clone()]) {
            RunKind::Board => {}
            RunKind::Text => return,
            RunKind::Doubtful(reason) => {
                let text = format_args!("not counted as a level: it {reason}");
                return self.queue.warn(run.first_line, text);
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
        self.options.tiling.or_else(|| self.own_tiling(notes))
    }

    /// As [`Parser::tiling`], by the file alone.
    fn own_tiling(&self, notes: &[&Notes]) -> Option<Tiling> {
        let declared = notes.iter().find_map(|notes| keys::declared_tiling(notes));
        declared.or(self.file_tiling).or(self.options.named_tiling)
    }

    /// Shares out the text up to `end`: finishes the board above it, and returns the lead of the
    /// one below.
    fn settle(&mut self, end: usize, below: Option<&DrawnRows>) -> Lead {
        let Some(mut held) = self.held.take() else {
            let context = Surroundings {
                first_line: self.first_line,
                has_board_below: true,
                is_quoted: below.is_some_and(|below| below.is_quoted),
                letters: Some(self.tiling(&[]).unwrap_or_default()),
                ..Surroundings::default()
            };
            let Stretch { notes, lead, .. } = stretch::split(&self.text[..end], context);
            self.habits.games_are_above = !lead.games.is_empty();
            self.file_tiling = keys::declared_tiling(&notes).or(keys::declared_tiling(&lead.notes));
            self.queue.header = notes;
            let is_doubtful = lead.heading.is_none() && lead.notes.is_empty();
            return Lead { is_doubtful, ..lead };
        };
        let sent = held.sent.take();
        let line = held.drawing.lines[0];
        let (puzzles, lead) = self.complete(held, end, below);
        if !lead.is_doubtful && !self.habits.titles_are_below {
            self.undecided = None;
        }
        match sent {
            None => self.queue.ready.extend(puzzles.into_iter().map(Ok)),
            Some(sent) if sent.iter().map(Puzzle::board).eq(puzzles.iter().map(Puzzle::board)) => {}
            Some(_) => self.queue.ready.push_back(Err(ReadError::at(
                line,
                "the keys under this board came after a pause, too late for its result; \
                 save the input as a file",
            ))),
        }
        lead
    }

    fn complete(
        &mut self,
        held: Held,
        end: usize,
        below: Option<&DrawnRows>,
    ) -> (Vec<Puzzle>, Lead) {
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
            letters = tiling.unwrap_or_else(|| layout_tiling(drawing.text()));
        }
        let has_board_below = below.is_some();
        let context = Surroundings {
            above: Some(&above),
            first_line: self.first_line,
            has_board_below,
            is_quoted,
            habits: self.habits,
            letters: Some(letters),
        };
        let Stretch { caption, opens_with_title, mut notes, mut games, lead, last_line, not_moves } =
            stretch::split(text, context);

        for (line, text) in not_moves {
            if std::mem::replace(&mut self.not_moves, text.clone()) != text {
                let cause = "is given as a solution, but is not LURD moves; it is kept as a note";
                self.queue.warn(line, format_args!("{text:?} {cause}"));
            }
        }
        let has_title = |notes| keys::declared_title(notes).is_some();
        let has_two_keys = above.heading.is_none() && has_title(&above.notes) && has_title(&notes);
        // After an untitled first board, each title has stood directly under a board, and this one
        // is no title of a next board.
        let has_spare_line = above.is_doubtful && opens_with_title && lead.heading.is_none();
        if has_two_keys && self.boards == 1 {
            // The title above the first board was the collection's after all.
            self.queue.header.append(std::mem::take(&mut above.notes).as_str());
        } else if has_spare_line && caption.is_some() {
            self.habits.titles_are_below = true;
        } else if has_two_keys || (has_spare_line && above.heading.is_some()) {
            if self.undecided.is_some() {
                self.habits.titles_are_below = true;
            } else {
                self.queue.warn(
                    drawing.lines[0],
                    "this board has a title above it and another below, so the titles may be off \
                     by one; put a blank line between levels",
                );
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
            let advice = format!("write `{PUSHERS}: {}` under it", boards.len());
            let cause = "boards that touch are read as separate levels";
            let text = format_args!("{cause}; for one level with several rooms, {advice}");
            self.queue.warn(boards[1].lines[0], text);
        }
        let boards = boards.unwrap_or_else(|| vec![drawing]);
        let mut puzzles: Vec<_> =
            boards.into_iter().map(|board| board.into_puzzle(tiling)).collect();
        for puzzle in puzzles.iter_mut().filter(|_| self.options.tiling.is_some()) {
            let own = self.own_tiling(&[&notes]).unwrap_or_else(|| layout_tiling(&puzzle.rows));
            puzzle.is_reinterpreted.0 = own != puzzle.tiling;
        }
        puzzles[0].heading = heading;
        let first_tiling = puzzles[0].tiling;
        above.games.iter_mut().for_each(|game| game.tiling.0 = first_tiling);
        puzzles[0].saved_games = above.games;
        let last = puzzles.last_mut().expect("a drawing has a board");
        games.iter_mut().for_each(|game| game.tiling.0 = last.tiling);
        last.last_line.0 = last_line.unwrap_or(last.last_line.0);
        last.notes = notes;
        last.saved_games.append(&mut games);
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
        self.undecided = None;
        let early = Held { drawing: held.drawing.clone(), lead: held.lead.clone(), sent: None };
        // Text that is not followed by a blank line may be a level's own `Title`, or the next one's.
        let below = DrawnRows::default();
        let is_between = self.run.is_some() || self.text.starts_with('\n');
        let (puzzles, _) = self.complete(early, end, is_between.then_some(&below));
        self.queue.ready.extend(puzzles.iter().cloned().map(Ok));
        self.held.iter_mut().for_each(|held| held.sent = Some(puzzles.clone()));
    }

    /// Whether the text since the last board is more than may be held.
    pub(in crate::format) fn is_full(&self) -> bool {
        let lines = self.line + 1 - self.first_line;
        self.text.len().max(lines * BYTES_PER_LINE) > self.options.memory.text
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
            return if self.start_over_if_due() { self.finish() } else { Vec::new() };
        }
        let is_quoted = self.text.trim_start().starts_with('>');
        let letters = Some(self.tiling(&[]).unwrap_or_default());
        let context = Surroundings { first_line: 1, is_quoted, letters, ..Surroundings::default() };
        let Stretch { notes, games, .. } = stretch::split(&self.text, context);
        self.queue.header = notes;
        games
    }
}

/// The levels in some plain text.
pub(in crate::format) fn read(text: &str, options: &ReadOptions) -> Vec<Puzzle> {
    let mut parser = Parser::new(options.clone());
    let mut lines = Lines::of(text.as_bytes(), encoding_rs::UTF_8);
    while let Ok(NextLine::Line(line)) = lines.next() {
        parser.feed(&line);
    }
    parser.finish();
    parser.queue.ready.into_iter().flatten().collect()
}

/// The levels that are drawn in the `;` comments of some text, as in PDDL.
pub(in crate::format) fn read_commented(text: &str, options: &ReadOptions) -> Vec<Puzzle> {
    let comments = text.lines().map(|line| line.trim_start().strip_prefix(';').unwrap_or_default());
    let comments: String = comments.flat_map(|line| [line.trim_start_matches(';'), "\n"]).collect();
    let mut puzzles = read(&comments, options);
    // A banner is no level.
    puzzles.retain(|puzzle| puzzle.rows.contains(['@', '+']));
    puzzles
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
