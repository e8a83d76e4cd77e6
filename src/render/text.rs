//! Draws a scene as lines of text, plain or for a terminal.

use std::fmt::Write;
use std::ops::Range;

use super::scene::{Mark, Scene, Spot};
use crate::game::level::{Position, Tile, Tiling};

/// How text is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// XSB, and nothing else unless cells are marked.
    Plain,
    /// The same characters in colour, so that a board copied from the terminal is still XSB.
    Colour,
    /// Coloured blocks two columns wide, which look square and have room for labels.
    Blocks,
}

impl Style {
    /// Colour on a terminal, unless `NO_COLOR` or `TERM=dumb` says otherwise.
    pub fn for_stream(is_terminal: bool) -> Self {
        let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        if is_terminal && !refused { Self::Colour } else { Self::Plain }
    }
}

/// Foreground and background, in the terminal's 256 colours.
type Ink = (u8, Option<u8>);

const WALL: u8 = 60;
const FLOOR: u8 = 236;
const OTHER_FLOOR: u8 = 238;
const FAINT: u8 = 244;
const GOAL: u8 = 210;
const BOX: u8 = 214;
const PLACED: u8 = 77;
const PLAYER: u8 = 81;
const BLACK: u8 = 16;
const WHITE: u8 = 231;

impl Scene {
    /// The rows, each ending with a line feed.
    ///
    /// A mark replaces the character of bare floor, and a review's mark replaces any character. In
    /// plain text, which has no colour, [`Mark::Fault`] and [`Mark::Frozen`] also replace a piece.
    pub fn text(&self, style: Style) -> String {
        self.text_within(style, 0..self.width, 0..self.height())
    }

    /// As [`Scene::text`], for the part of the board that lies in these columns and rows.
    pub fn text_within(&self, style: Style, columns: Range<usize>, rows: Range<usize>) -> String {
        let mut text = String::with_capacity(self.spots.len() + self.height());
        for (y, row) in self.spots.chunks(self.width).enumerate().take(rows.end).skip(rows.start) {
            let is_drawn = |spot: &Spot| spot.tile() != Tile::Floor || spot.mark.is_some();
            let row = &row[..row.iter().rposition(is_drawn).map_or(0, |last| last + 1)];
            if row.is_empty() && style != Style::Blocks {
                text.push('-');
            }
            let mut pen = Pen { text: &mut text, ink: None };
            let mut column = columns.start;
            while let Some(&spot) = row.get(column).filter(|_| column < columns.end) {
                let at = Position::new(column as u16, y as u16);
                column += 1;
                match style {
                    Style::Plain => pen.text.push(character(spot, true)),
                    Style::Colour => {
                        pen.dip(self.ink(spot, at));
                        pen.text.push(character(spot, false));
                    }
                    // A hexagon has its second column already, and the gap beside it has one.
                    Style::Blocks
                        if self.tiling == Tiling::Hex && !spot.inside && !is_drawn(&spot) =>
                    {
                        pen.dip(None);
                        pen.text.push(' ');
                    }
                    Style::Blocks => {
                        let (ink, block) = self.block(spot, at);
                        pen.dip(ink);
                        pen.text.push_str(&block);
                        column += usize::from(self.tiling == Tiling::Hex);
                    }
                }
            }
            pen.dip(None);
            text.push('\n');
        }
        text
    }

    /// The ink of a cell drawn as its character. Where a grid has two shapes of cell, or gaps
    /// between its cells, a shade shows which is which.
    fn ink(&self, spot: Spot, at: Position) -> Option<Ink> {
        let shade = match self.tiling {
            Tiling::Square => None,
            _ if !spot.inside => None,
            Tiling::Hex => Some(OTHER_FLOOR),
            _ => Some(if at.is_even() { FLOOR } else { OTHER_FLOOR }),
        };
        match (spot.mark, piece_colour(spot)) {
            (Some(mark @ (Mark::Fault | Mark::Frozen)), _) => Some((WHITE, Some(tint(mark)))),
            (Some(mark), colour) => Some((colour.unwrap_or(WHITE), Some(tint(mark)))),
            (None, _) if spot.wall => Some((103, Some(WALL))),
            (None, None) => shade.map(|_| (FAINT, shade)),
            (None, Some(colour)) => Some((colour, shade)),
        }
    }

    fn block(&self, spot: Spot, at: Position) -> (Option<Ink>, String) {
        let labelled = |label: u16, plain: &str| match label {
            0 => plain.to_owned(),
            1..=99 => format!("{label:>2}"),
            _ => "++".to_owned(),
        };
        let (floor, shade) = match (self.tiling, at.is_even()) {
            (Tiling::Square, _) => ("  ", FLOOR),
            (Tiling::Hex, _) => ("· ", FLOOR),
            (Tiling::Tri, true) => ("\\/", FLOOR),
            (Tiling::Tri, false) => ("/\\", OTHER_FLOOR),
            (_, true) => ("  ", OTHER_FLOOR),
            (_, false) => ("· ", FLOOR),
        };
        let ground = spot.mark.map(tint).or(spot.inside.then_some(shade));
        let Some(colour) = piece_colour(spot) else {
            return match (spot.wall, ground) {
                (true, _) => (Some((WALL, ground.or(Some(WALL)))), "  ".to_owned()),
                (_, None) => (None, "  ".to_owned()),
                _ => (Some((FAINT, ground)), floor.to_owned()),
            };
        };
        let (ink, block) = match spot {
            Spot { player: Some(_), boxed: Some(_), .. } => ((BLACK, Some(BOX)), "@@".to_owned()),
            Spot { player: Some(_), goal, .. } => {
                ((BLACK, Some(colour)), if goal.is_some() { "++" } else { "@@" }.to_owned())
            }
            Spot { boxed: Some(label), mark: Some(Mark::Fault | Mark::Frozen), .. } => {
                ((WHITE, ground), labelled(label, "[]"))
            }
            Spot { boxed: Some(label), .. } => ((BLACK, Some(colour)), labelled(label, "[]")),
            Spot { goal, .. } => ((colour, ground), labelled(goal.unwrap_or(0), "()")),
        };
        (Some(ink), block)
    }
}

fn character(spot: Spot, plain: bool) -> char {
    match (spot.mark, spot.tile()) {
        (Some(mark), Tile::Floor) => mark.symbol(),
        (Some(mark @ (Mark::SpareWall | Mark::IdleBox | Mark::Unsettled | Mark::Push(_))), _) => {
            mark.symbol()
        }
        (Some(mark @ (Mark::Fault | Mark::Frozen)), _) if plain => mark.symbol(),
        (Some(mark @ Mark::Reach), Tile::Goal | Tile::Player | Tile::PlayerOnGoal) if plain => {
            mark.symbol()
        }
        (_, tile) => tile.to_char(),
    }
}

fn piece_colour(spot: Spot) -> Option<u8> {
    match spot {
        Spot { player: Some(active), .. } => Some(if active { PLAYER } else { FAINT }),
        Spot { boxed: Some(_), .. } => Some(if spot.is_placed() { PLACED } else { BOX }),
        Spot { goal, .. } => goal.map(|_| GOAL),
    }
}

fn tint(mark: Mark) -> u8 {
    match mark {
        Mark::Dead => 52,
        Mark::Tunnel | Mark::Unsettled => 240,
        Mark::Room(number) => [23, 53, 58, 17, 22, 94][number % 6],
        Mark::Reach | Mark::SpareFloor | Mark::Push(_) => 22,
        Mark::Frozen | Mark::IdleBox => 25,
        Mark::SpareWall => 94,
        Mark::Fault => 160,
    }
}

/// Writes an escape sequence only where the ink changes.
struct Pen<'a> {
    text: &'a mut String,
    ink: Option<Ink>,
}

impl Pen<'_> {
    fn dip(&mut self, ink: Option<Ink>) {
        if std::mem::replace(&mut self.ink, ink) == ink {
            return;
        }
        let _ = match ink {
            None => write!(self.text, "\x1b[0m"),
            Some((fore, None)) => write!(self.text, "\x1b[0;38;5;{fore}m"),
            Some((fore, Some(back))) => write!(self.text, "\x1b[38;5;{fore};48;5;{back}m"),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::level::{Board, Level};

    fn without_escapes(text: &str) -> String {
        let mut parts = text.split('\x1b');
        let first = parts.next().into_iter();
        first.chain(parts.map(|part| part.split_once('m').unwrap().1)).collect()
    }

    #[test]
    fn plain_and_coloured_text_are_the_board_on_every_grid() {
        let boards = [
            (Tiling::Square, " ####*\n##+$ #\n#  *##\n#####"),
            (Tiling::Hex, "  # # # #\n # @     #\n#   $     #\n #     . #\n  # # # #"),
            (Tiling::Tri, "#########\n##@$   ##\n## .   ##\n#########"),
            (Tiling::Octo, "######\n#@  @#\n# $  #\n#   .#\n######"),
        ];
        for (tiling, text) in boards {
            let board = Board::from_rows(tiling, &text.lines().collect::<Vec<_>>()).unwrap();
            let scene = Scene::of_level(&Level::new(board.clone()).unwrap());
            assert_eq!(scene.text(Style::Plain), board.to_string());
            assert_ne!(scene.text(Style::Colour), board.to_string());
            assert_eq!(without_escapes(&scene.text(Style::Colour)), board.to_string());
            let blocks = without_escapes(&scene.text(Style::Blocks));
            let widest = blocks.lines().map(|row| row.chars().count()).max().unwrap();
            assert_eq!(widest, if tiling == Tiling::Hex { 12 } else { 2 * board.width() });
            assert!(blocks.contains("[]"));
        }
    }

    #[test]
    fn only_a_fault_hides_a_piece() {
        let level: Level = "#######\n#@ $ .#\n#######".parse().unwrap();
        let scene = Scene::of_level(&level).marked(level.area(), Mark::Dead);
        assert_eq!(scene.text(Style::Plain).lines().nth(1), Some("#@x$x.#"));
        let scene = scene.marked([level.boxes()[0], Position::new(9, 9)], Mark::Fault);
        assert_eq!(scene.text(Style::Plain).lines().nth(1), Some("#@x!x.#"));
    }
}
