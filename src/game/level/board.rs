//! A board as drawn: editable, and not yet known to be playable.

use std::fmt;
use std::str::FromStr;

use super::{LevelError, MAX_SIDE, Position, Tiling};

/// What one character of a board shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tile {
    /// A space, `-` or `_`.
    #[default]
    Floor,
    /// `#`.
    Wall,
    /// `.`.
    Goal,
    /// `$`.
    Box,
    /// `*`.
    BoxOnGoal,
    /// `@`.
    Player,
    /// `+`.
    PlayerOnGoal,
}

impl Tile {
    /// The tile that a board character stands for.
    pub fn from_char(character: char) -> Option<Self> {
        // A table, because boards are too irregular for branches to be predicted.
        const TABLE: [Option<Tile>; 128] = {
            let (mut table, mut byte) = ([None; 128], 0);
            while byte < table.len() {
                table[byte] = Tile::spelled(byte as u8 as char);
                byte += 1;
            }
            table
        };
        *TABLE.get(character as usize)?
    }

    const fn spelled(character: char) -> Option<Self> {
        Some(match character {
            ' ' | '-' | '_' => Self::Floor,
            '#' | 'W' => Self::Wall,
            '.' | 'o' => Self::Goal,
            '$' | 'b' => Self::Box,
            '*' | 'B' => Self::BoxOnGoal,
            '@' | 'p' | 'm' => Self::Player,
            '+' | 'P' | 'M' => Self::PlayerOnGoal,
            _ => return None,
        })
    }

    /// The tile of a floor cell with these pieces. A player hides a box.
    pub(crate) fn with_pieces(has_goal: bool, has_box: bool, has_player: bool) -> Self {
        let tiles = match (has_player, has_box) {
            (true, _) => [Self::Player, Self::PlayerOnGoal],
            (_, true) => [Self::Box, Self::BoxOnGoal],
            _ => [Self::Floor, Self::Goal],
        };
        tiles[usize::from(has_goal)]
    }

    /// The usual character.
    pub fn to_char(self) -> char {
        b" #.$*@+"[self as usize] as char
    }

    /// Whether a goal is here, covered or not.
    pub fn has_goal(self) -> bool {
        matches!(self, Self::Goal | Self::BoxOnGoal | Self::PlayerOnGoal)
    }

    /// Whether a box is here.
    pub fn has_box(self) -> bool {
        matches!(self, Self::Box | Self::BoxOnGoal)
    }

    /// Whether a player is here.
    pub fn has_player(self) -> bool {
        matches!(self, Self::Player | Self::PlayerOnGoal)
    }
}

/// A rectangle of tiles. [`Level::new`](crate::Level::new) checks that it can be played.
///
/// It parses from, and prints as, plain XSB rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    tiling: Tiling,
    width: u16,
    height: u16,
    tiles: Vec<Tile>,
    box_labels: Vec<u16>,
    goal_labels: Vec<u16>,
}

impl Board {
    /// A board of bare floor, sized in characters.
    ///
    /// # Errors
    /// If it would be past the size limit.
    pub fn new(tiling: Tiling, width: usize, height: usize) -> Result<Self, LevelError> {
        let columns = if tiling == Tiling::Hex { 2 * MAX_SIDE } else { MAX_SIDE };
        if width > columns || height > MAX_SIDE {
            return Err(LevelError::TooLarge);
        }
        let tiles = vec![Tile::Floor; width * height];
        Ok(Self { tiling, width: width as u16, height: height as u16, tiles, ..Self::default() })
    }

    /// Reads plain rows. A short row ends in floor.
    ///
    /// # Errors
    /// If a character is no tile, or the board is past the size limit.
    pub fn from_rows(tiling: Tiling, rows: &[impl AsRef<str>]) -> Result<Self, LevelError> {
        let rows = rows.iter().map(|row| row.as_ref().trim_end_matches([' ', '-', '_']));
        let width = rows.clone().map(|row| row.chars().count()).max().unwrap_or(0);
        let mut board = Self::new(tiling, width, rows.len())?;
        for (y, row) in rows.enumerate() {
            for (x, character) in row.chars().enumerate() {
                board.tiles[y * width + x] = Tile::from_char(character).ok_or_else(|| {
                    LevelError::StrayCharacter(character, Position::new(x as u16, y as u16))
                })?;
            }
        }
        Ok(board)
    }

    /// The grid.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// The number of text columns.
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// The place of a position in reading order, if it is on the board.
    pub(crate) fn index(&self, at: Position) -> Option<usize> {
        (at.x() < self.width && at.y() < self.height)
            .then(|| usize::from(at.y()) * self.width() + usize::from(at.x()))
    }

    /// The tile at a position, if it is on the board.
    pub fn get(&self, at: Position) -> Option<Tile> {
        self.index(at).map(|index| self.tiles[index])
    }

    /// Replaces a tile and returns the old one. Off the board, nothing changes.
    ///
    /// The other boxes and goals keep their labels, and a new one has none.
    pub fn set(&mut self, at: Position, tile: Tile) -> Option<Tile> {
        let index = self.index(at)?;
        let old = std::mem::replace(&mut self.tiles[index], tile);
        let relabel = |mut labels: Vec<u16>, has: fn(Tile) -> bool| {
            if !labels.is_empty() && has(old) != has(tile) {
                let place = self.tiles[..index].iter().filter(|&&before| has(before)).count();
                labels.resize(labels.len().max(place + 1), 0);
                labels.splice(place..place + usize::from(has(old)), has(tile).then_some(0));
            }
            labels
        };
        let boxes = relabel(std::mem::take(&mut self.box_labels), Tile::has_box);
        let goals = relabel(std::mem::take(&mut self.goal_labels), Tile::has_goal);
        self.set_labels(boxes, goals);
        Some(old)
    }

    /// Every tile, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (Position, Tile)> + '_ {
        let (mut x, mut y) = (0, 0);
        self.tiles.iter().map(move |&tile| {
            let at = Position::new(x, y);
            (x, y) = if x + 1 == self.width { (0, y + 1) } else { (x + 1, y) };
            (at, tile)
        })
    }

    /// The Sokoban+ labels of the boxes, in reading order. 0, or the list's end, is no label.
    pub fn box_labels(&self) -> &[u16] {
        &self.box_labels
    }

    /// The Sokoban+ labels of the goals, as [`Board::box_labels`].
    pub fn goal_labels(&self) -> &[u16] {
        &self.goal_labels
    }

    /// Labels the boxes and the goals. Two empty lists make the board a plain one.
    pub fn set_labels(&mut self, mut boxes: Vec<u16>, mut goals: Vec<u16>) {
        for labels in [&mut boxes, &mut goals] {
            labels.truncate(labels.iter().rposition(|&label| label != 0).map_or(0, |i| i + 1));
        }
        self.box_labels = boxes;
        self.goal_labels = goals;
    }
}

impl FromStr for Board {
    type Err = LevelError;

    /// Reads one square board, ignoring blank lines around it.
    fn from_str(text: &str) -> Result<Self, LevelError> {
        let rows: Vec<_> =
            text.trim_end().lines().skip_while(|row| row.trim().is_empty()).collect();
        Self::from_rows(Tiling::Square, &rows)
    }
}

impl fmt::Display for Board {
    /// Every row ends with a line feed, and an empty row is a `-`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.tiles.chunks(self.width().max(1)) {
            let text: String = row.iter().map(|tile| tile.to_char()).collect();
            writeln!(f, "{}", Some(text.trim_end()).filter(|row| !row.is_empty()).unwrap_or("-"))?;
        }
        Ok(())
    }
}
