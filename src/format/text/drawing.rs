//! A run of board lines turned into rows: run lengths, tabs, the common indent and the grid.

use std::borrow::Cow;

use super::rooms;
use crate::format::paste::unquote;
use crate::format::row::{LineShape, MAX_ROW, expand, shape};
use crate::format::{Incidental, Legend, Puzzle};
use crate::game::level::{Board, Level, MAX_SIDE, Tile, Tiling};

/// Past this many rows, no more run lengths are expanded.
const MAX_ROWS: usize = 32 * MAX_SIDE;

/// The part of a line that may be a row, in the usual characters.
pub(super) fn row_text<'a>(line: &'a str, legend: Option<&Legend>) -> Cow<'a, str> {
    let row = unquote(line);
    match legend {
        Some(legend) => legend.translate(row).into(),
        // Word processors make one character of three goals.
        None if !row.is_ascii() => row.replace('…', "...").into(),
        None => row.into(),
    }
}

/// The rows of one board, or of several that touch.
#[derive(Clone, Debug, Default)]
pub(in crate::format) struct DrawnRows {
    /// Each row ends in a line feed, and still has its indent.
    text: String,
    /// The line of the file that holds each row.
    pub(super) lines: Vec<usize>,
    pub(super) is_quoted: bool,
    /// The lines that were one row with run lengths.
    encoded: Vec<String>,
}

impl DrawnRows {
    /// Reads board lines, of which the first has the number `first`.
    pub(in crate::format) fn new(lines: &str, first: usize, legend: Option<&Legend>) -> Self {
        let mut drawing = Self { text: String::with_capacity(lines.len()), ..Self::default() };
        drawing.is_quoted = lines.trim_ascii_start().starts_with('>');
        // The space after the quote marks is part of them if every line has it.
        let is_spaced =
            drawing.is_quoted && lines.lines().all(|line| unquote(line).starts_with(' '));
        for (line, number) in lines.lines().zip(first..) {
            let line = if is_spaced { &unquote(line)[1..] } else { line };
            drawing.push(&row_text(line, legend), number);
        }
        drawing
    }

    fn push(&mut self, text: &str, line: usize) {
        let cells = text.trim_ascii_start();
        let is_encoded = cells.bytes().any(|byte| byte.is_ascii_digit() || b"|(".contains(&byte))
            && self.lines.len() < MAX_ROWS;
        let mut push = |indent: &str, row: &str| {
            self.text.extend([indent, row, "\n"]);
            self.lines.push(line);
        };
        match is_encoded.then(|| (shape(text).0, expand(cells))) {
            Some((LineShape::Encoded | LineShape::Filler, Ok(rows))) => {
                // White space before several rows is an indent of them all.
                rows.split('|').for_each(|row| push(&text[..text.len() - cells.len()], row));
                self.encoded.extend((!cells.contains('|')).then(|| cells.to_owned()));
            }
            _ => push("", text),
        }
    }

    pub(in crate::format) fn text(&self) -> &str {
        &self.text
    }

    fn rows(&self) -> Vec<&str> {
        self.text.split_terminator('\n').collect()
    }

    /// Whether walls enclose a player.
    pub(super) fn is_closed(&self, tiling: Option<Tiling>) -> bool {
        !rooms::enclosed(&self.rows(), tiling).is_empty()
    }

    /// The boards that stand one on top of the other here, if there are several.
    pub(super) fn unstack(&self, tiling: Option<Tiling>) -> Option<Vec<Self>> {
        self.text.bytes().filter(|byte| rooms::PLAYERS.contains(byte)).nth(1)?;
        let rows = self.rows();
        let part = |range: std::ops::Range<usize>| Self {
            text: rows[range.clone()].iter().flat_map(|row| [row, "\n"]).collect(),
            lines: self.lines[range].to_vec(),
            is_quoted: self.is_quoted,
            encoded: Vec::new(),
        };
        let boards = rooms::stacked_boards(&rows, tiling);
        (boards.len() > 1).then(|| boards.into_iter().map(part).collect())
    }

    /// The bare level, on the given grid or else the one that its layout shows.
    pub(super) fn into_puzzle(self, tiling: Option<Tiling>) -> Puzzle {
        let text = if self.text.contains('\t') { self.without_tabs(tiling) } else { self.text };
        let mut puzzle = lay_out(&text, tiling);
        // Digits in a few rows only are more likely labels or a slip than run lengths.
        let is_rare = 2 * self.encoded.len() < self.lines.len();
        puzzle.encoded_row.0 = self.encoded.into_iter().next().filter(|_| is_rare);
        puzzle.last_line.0 = self.lines.last().copied().unwrap_or_default();
        puzzle.lines = Incidental(self.lines);
        puzzle
    }

    /// Tab stops are taken to be 8, 4 or 2 apart, whichever gives a valid level with the least
    /// drawn outside it. In a tie, only the tabs that open every row go, and the rest are strays.
    fn without_tabs(&self, tiling: Option<Tiling>) -> String {
        let rows = self.rows();
        let shared = rows.iter().map(|row| row.bytes().take_while(|&byte| byte == b'\t').count());
        let shared = shared.min().unwrap_or(0);
        let rows = rows.iter().map(|row| &row[shared..]);
        let text: String = rows.flat_map(|row| [row, "\n"]).collect();
        if !text.contains('\t') || text.len() > MAX_SIDE * MAX_ROW {
            return text;
        }
        let readings = [8, 4, 2].map(|width| expand_tabs(&text, width));
        let puzzles = readings.each_ref().map(|text| lay_out(text, tiling));
        let loose = puzzles.each_ref().map(|puzzle| {
            let drawn = |board: &Board| board.tiles().filter(|at| at.1 != Tile::Floor).count();
            puzzle
                .level()
                .ok()
                .map(|level| drawn(level.board()) - drawn(&level.without_decoration()))
        });
        let least = loose.iter().flatten().min().copied();
        let mut best = (0..readings.len()).filter(|&index| loose[index] == least);
        match best.next() {
            Some(first) if best.all(|other| puzzles[other] == puzzles[first]) => {
                readings[first].clone()
            }
            _ => text,
        }
    }
}

fn expand_tabs(text: &str, width: usize) -> String {
    let (mut plain, mut column) = (String::new(), 0);
    for character in text.chars() {
        let count = if character == '\t' { width - column % width } else { 1 };
        plain.extend(std::iter::repeat_n(if character == '\t' { ' ' } else { character }, count));
        column = if character == '\n' { 0 } else { column + count };
    }
    plain
}

/// Strips the common indent: in pairs where a column more or less changes the cells' shapes.
fn lay_out(text: &str, tiling: Option<Tiling>) -> Puzzle {
    let rows = text.split_terminator('\n');
    let indents = rows.clone().map(|row| row.bytes().take_while(|&byte| byte == b' ').count());
    let mut indent = indents.min().unwrap_or(0);
    if matches!(tiling, Some(Tiling::Tri | Tiling::Octo)) {
        indent -= indent % 2;
    }
    let mut text: Cow<str> = match indent {
        0 => text.into(),
        _ => rows.flat_map(|row| [&row[indent..], "\n"]).collect(),
    };
    if matches!(tiling, None | Some(Tiling::Square)) && is_spaced(&text) {
        text = text.lines().flat_map(|row| row.chars().step_by(2).chain(['\n'])).collect();
    }
    Puzzle::from_rows(tiling.unwrap_or_else(|| layout_tiling(&text)), &text)
}

/// Whether a space stands between all the cells. Hexagons whose rows have lost their indents look
/// much the same, but their rows differ in length and their floor is blank.
fn is_spaced(text: &str) -> bool {
    let mut rows = text.lines();
    let width = rows.clone().next().map_or(0, str::len);
    rows.clone().all(|row| row.chars().skip(1).step_by(2).all(|between| between == ' '))
        && (text.contains(['-', '_']) || rows.all(|row| row.len() == width))
}

/// Hexagons, if everything is drawn on one parity and that is no valid level on squares.
pub(in crate::format) fn layout_tiling(text: &str) -> Tiling {
    let rows = text.split_terminator('\n');
    let is_square_level =
        || Board::from_rows(Tiling::Square, &rows.clone().collect::<Vec<_>>()).and_then(Level::new);
    if rooms::has_one_parity(rows.clone()) && is_square_level().is_err() {
        Tiling::Hex
    } else {
        Tiling::Square
    }
}
