//! A run of lines that may turn out to be a board.

use std::ops::Range;

use crate::format::paste::unquote;
use crate::format::row::{LineShape, RowContents};

/// What the lines of a run add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunKind {
    Board,
    /// Not a level, but near enough to one that leaving it out deserves a word, for this reason.
    Doubtful(&'static str),
    Text,
}

#[derive(Debug, Default)]
pub(super) struct RowRun {
    /// Its place in the parser's text, up to the last line that is not filler.
    pub(super) span: Range<usize>,
    pub(super) first_line: usize,
    /// Rows that are not filler.
    rows: usize,
    contents: RowContents,
    /// Whether no row is damaged, framed or oversize.
    is_clean: bool,
    is_oversize: bool,
    /// Whether the last line is run-length text that does not end in `|`.
    ends_encoded: bool,
}

impl RowRun {
    pub(super) fn new(start: usize, first_line: usize) -> Self {
        Self { span: start..start, first_line, is_clean: true, ..Self::default() }
    }

    /// Takes in a line that is not filler, and that ends at `end` in the parser's text.
    pub(super) fn push(&mut self, row: &str, shape: LineShape, contents: RowContents, end: usize) {
        self.span.end = end;
        self.rows += if shape == LineShape::Row { 1 } else { row_count(row) };
        if shape != LineShape::Framed || row.contains('$') {
            self.contents.add(contents);
        }
        self.is_clean &= matches!(shape, LineShape::Row | LineShape::Encoded);
        self.is_oversize |= shape == LineShape::Oversize;
        self.ends_encoded = shape != LineShape::Row && row.contains('|') && !row.ends_with('|');
    }

    /// Whether this run and the next line are each a whole board of run-length text.
    pub(super) fn is_followed_by_board(&self, row: &str, contents: RowContents) -> bool {
        self.ends_encoded
            && self.has_player()
            && contents.has(RowContents::PLAYER)
            && row_count(row) >= 3
    }

    pub(super) fn has_player(&self) -> bool {
        self.contents.has(RowContents::PLAYER)
    }

    /// Whether this is more than the top of a banner.
    pub(super) fn is_under_way(&self) -> bool {
        self.rows >= 2 || self.has_pieces()
    }

    fn has_pieces(&self) -> bool {
        self.contents.has(RowContents::PLAYER | RowContents::BOX | RowContents::GOAL)
    }

    /// Judges the run, whose lines are `text`.
    pub(super) fn kind(&self, text: &str) -> RunKind {
        let has_walls = self.contents.has(RowContents::WALL);
        let is_playable = self.has_player() && self.contents.has(RowContents::BOX);
        match self.rows {
            _ if self.is_oversize => RunKind::Board,
            3.. if is_playable || (has_walls && self.has_pieces()) => RunKind::Board,
            3.. if has_walls && self.is_clean && is_empty_room(text) => RunKind::Board,
            3.. if has_walls && self.is_clean => RunKind::Doubtful("has nothing but walls"),
            2 if has_walls && (is_playable || (self.is_clean && self.has_player())) => {
                RunKind::Board
            }
            1 if has_walls && is_playable && text.contains('(') => RunKind::Board,
            1 if has_walls && is_playable && self.is_clean => RunKind::Doubtful("has only one row"),
            _ => RunKind::Text,
        }
    }
}

fn row_count(row: &str) -> usize {
    row.split('|').filter(|row| !row.is_empty()).count()
}

/// Whether walls alone make one room, and not a picture: solid at the top and at the bottom.
fn is_empty_room(text: &str) -> bool {
    let is_solid = |line: &str| unquote(line).trim().bytes().all(|byte| byte == b'#');
    let mut lines = text.lines();
    lines.next().is_some_and(is_solid)
        && lines.next_back().is_some_and(is_solid)
        && !lines.all(is_solid)
}
