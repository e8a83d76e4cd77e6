//! A board that is known to be playable. Validation happens here, once.

use std::str::FromStr;

use super::{Board, Direction, LevelError, MAX_BOXES, Position, Tile, Tiling};

/// A playable board: closed, with a player, a box, and a goal for every box.
///
/// Whatever lies outside the player's area is decoration, and is left out of the lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    board: Board,
    inside: Vec<bool>,
    players: Vec<Position>,
    boxes: Vec<Position>,
    goals: Vec<Position>,
    box_labels: Vec<u16>,
    goal_labels: Vec<u16>,
}

impl Level {
    /// Checks a board.
    ///
    /// # Errors
    /// The first fault that makes it unplayable.
    pub fn new(board: Board) -> Result<Self, LevelError> {
        check_hexagons(&board)?;
        let players = players(&board);
        if players.is_empty() {
            return Err(LevelError::NoPlayer);
        }
        let inside = play_area(&board, &players)?;
        let pieces = |is_piece: fn(Tile) -> bool, labels: &[u16]| -> (Vec<Position>, Vec<u16>) {
            let labels = labels.iter().copied().chain(std::iter::repeat(0));
            let pieces = board.tiles().zip(&inside).filter(|((_, tile), _)| is_piece(*tile));
            pieces
                .zip(labels)
                .filter_map(|(((at, _), &inside), label)| inside.then_some((at, label)))
                .unzip()
        };
        let (boxes, box_labels) = pieces(Tile::has_box, board.box_labels());
        let (goals, goal_labels) = pieces(Tile::has_goal, board.goal_labels());

        let stranded =
            |((_, tile), inside): &((Position, Tile), &bool)| *tile == Tile::Box && !**inside;
        if let Some(((at, _), _)) = board.tiles().zip(&inside).find(stranded) {
            return Err(LevelError::BoxOutside(at));
        }
        if boxes.is_empty() {
            return Err(LevelError::NoBox);
        }
        if boxes.len() > MAX_BOXES {
            return Err(LevelError::TooManyBoxes);
        }
        if boxes.len() > goals.len() {
            return Err(LevelError::TooFewGoals(boxes.len() - goals.len()));
        }
        let level = Self { board, inside, players, boxes, goals, box_labels, goal_labels };
        level.check_labels()?;
        Ok(level)
    }

    fn check_labels(&self) -> Result<(), LevelError> {
        if !self.has_labels() {
            return Ok(());
        }
        let count = |labels: &[u16], label| labels.iter().filter(|&&other| other == label).count();
        let unmatched =
            |&&label: &&u16| count(&self.box_labels, label) > count(&self.goal_labels, label);
        self.box_labels
            .iter()
            .find(unmatched)
            .map_or(Ok(()), |&l| Err(LevelError::UnmatchedLabel(l)))
    }

    /// The board as drawn, decoration included.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The grid.
    pub fn tiling(&self) -> Tiling {
        self.board.tiling()
    }

    /// Where the pushers start, in reading order. The first is active.
    pub fn players(&self) -> &[Position] {
        &self.players
    }

    /// Where the boxes start, in reading order.
    pub fn boxes(&self) -> &[Position] {
        &self.boxes
    }

    /// The goals, in reading order. There may be more of them than boxes.
    pub fn goals(&self) -> &[Position] {
        &self.goals
    }

    /// Whether a player could walk here if there were no boxes.
    pub fn is_inside(&self, at: Position) -> bool {
        self.board.index(at).is_some_and(|index| self.inside[index])
    }

    /// Whether the level starts solved, so that a solution must leave and come back.
    pub fn is_circular(&self) -> bool {
        self.boxes.iter().zip(&self.box_labels).all(|(at, &label)| {
            self.goals.binary_search(at).is_ok_and(|goal| self.goal_labels[goal] == label)
        })
    }

    /// The player's area, in reading order.
    pub(crate) fn area(&self) -> impl Iterator<Item = Position> + '_ {
        self.board.tiles().zip(&self.inside).filter_map(|((at, _), &inside)| inside.then_some(at))
    }

    /// The next cell of the player's area in a direction.
    pub(crate) fn neighbour(&self, from: Position, direction: Direction) -> Option<Position> {
        self.tiling().neighbour(from, direction).filter(|&to| self.is_inside(to))
    }

    /// Whether a cell closes the player's area: a wall, or a box on a goal that is as good as one.
    pub(crate) fn is_border(&self, at: Position) -> bool {
        let mut beside = sides(&self.board, at).filter_map(|side| side.1);
        !self.is_inside(at) && beside.any(|(_, index)| self.inside[index])
    }

    /// The label of each of [`Level::boxes`], or 0.
    pub(crate) fn box_labels(&self) -> &[u16] {
        &self.box_labels
    }

    /// The label of each of [`Level::goals`], or 0.
    pub(crate) fn goal_labels(&self) -> &[u16] {
        &self.goal_labels
    }

    /// Whether this is a Sokoban+ level.
    pub(crate) fn has_labels(&self) -> bool {
        self.box_labels.iter().chain(&self.goal_labels).any(|&label| label != 0)
    }
}

impl FromStr for Level {
    type Err = LevelError;

    /// Reads one square board in plain XSB, and checks it.
    fn from_str(text: &str) -> Result<Self, LevelError> {
        Self::new(text.parse()?)
    }
}

/// The goals without a box that lie outside the player's area, if the board is closed.
pub(crate) fn unreachable_goals(board: &Board) -> Vec<Position> {
    let inside = play_area(board, &players(board)).unwrap_or_default();
    let outside =
        board.tiles().zip(inside).filter(|&((_, tile), inside)| tile == Tile::Goal && !inside);
    outside.map(|((at, _), _)| at).collect()
}

fn players(board: &Board) -> Vec<Position> {
    board.tiles().filter(|(_, tile)| tile.has_player()).map(|(at, _)| at).collect()
}

/// All hexagons have the parity of the first character that is not floor.
fn check_hexagons(board: &Board) -> Result<(), LevelError> {
    if board.tiling() != Tiling::Hex {
        return Ok(());
    }
    let mut drawn = board.tiles().filter(|&(_, tile)| tile != Tile::Floor).map(|(at, _)| at);
    let parity = drawn.next().map(Position::is_even);
    drawn
        .find(|at| Some(at.is_even()) != parity)
        .map_or(Ok(()), |at| Err(LevelError::BetweenHexagons(at)))
}

/// The players' area. Where walls alone do not close it, boxes on goals may: those on the rim of
/// the drawing that no push can move.
fn play_area(board: &Board, players: &[Position]) -> Result<Vec<bool>, LevelError> {
    walk(board, players, |_, _| false).or_else(|_| {
        let rim = rim_boxes(board);
        let is_rim = |at| board.index(at).is_some_and(|index| rim[index]);
        let blocks = |at| board.get(at).is_none_or(|tile| tile == Tile::Wall) || is_rim(at);
        walk(board, players, |at, way| {
            is_rim(at) && board.tiling().neighbour(at, way).is_none_or(blocks)
        })
    })
}

/// The cells next to one, each with its direction, and with its index unless it is off the board.
fn sides(
    board: &Board,
    from: Position,
) -> impl Iterator<Item = (Direction, Option<(Position, usize)>)> {
    let tiling = board.tiling();
    let ways = tiling
        .directions()
        .iter()
        .filter(move |&&way| tiling.offset(from.is_even(), way).is_some());
    ways.map(move |&way| {
        (way, tiling.neighbour(from, way).and_then(|to| Some((to, board.index(to)?))))
    })
}

/// Walks outwards from the players, breadth first, so that the gap named is the nearest one.
/// `is_fixed` tells whether a cell holds a box that stays when it is pushed in a direction.
fn walk(
    board: &Board,
    players: &[Position],
    is_fixed: impl Fn(Position, Direction) -> bool,
) -> Result<Vec<bool>, LevelError> {
    let mut inside = vec![false; board.width() * board.height()];
    let mut queue = players.to_vec();
    for index in players.iter().filter_map(|&at| board.index(at)) {
        inside[index] = true;
    }
    let mut next = 0;
    while let Some(&from) = queue.get(next) {
        next += 1;
        for (direction, side) in sides(board, from) {
            let (to, index) = side.ok_or(LevelError::Open(from))?;
            let is_blocked = board.get(to) == Some(Tile::Wall) || is_fixed(to, direction);
            if !is_blocked && !std::mem::replace(&mut inside[index], true) {
                queue.push(to);
            }
        }
    }
    Ok(inside)
}

/// For each cell, whether it holds a box on a goal that can be touched from outside the drawing.
fn rim_boxes(board: &Board) -> Vec<bool> {
    let mut is_seen = vec![false; board.width() * board.height()];
    let edge = board.tiles().filter(|&(at, _)| sides(board, at).any(|side| side.1.is_none()));
    let mut stack = Vec::from_iter(edge.filter_map(|(at, _)| Some((at, board.index(at)?))));
    while let Some((at, index)) = stack.pop() {
        let is_open = !matches!(board.get(at), Some(Tile::Wall | Tile::BoxOnGoal));
        if !std::mem::replace(&mut is_seen[index], true) && is_open {
            stack.extend(sides(board, at).filter_map(|side| side.1));
        }
    }
    board
        .tiles()
        .zip(is_seen)
        .map(|((_, tile), is_seen)| is_seen && tile == Tile::BoxOnGoal)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_name_their_place() {
        let fault = |text: &str| text.parse::<Level>().unwrap_err();
        assert_eq!(fault("#####\n# $.#\n#####"), LevelError::NoPlayer);
        assert_eq!(fault("#####\n#@ .#\n#####"), LevelError::NoBox);
        assert_eq!(fault("#####\n#@$.#\n## ##"), LevelError::Open(Position::new(2, 2)));
        assert_eq!(fault("######\n#@$$.#\n######"), LevelError::TooFewGoals(1));
        assert_eq!(fault("#####\n#@$.#$\n#####"), LevelError::BoxOutside(Position::new(5, 1)));
    }

    #[test]
    fn decoration_is_left_out() {
        let level: Level = "#####*\n#@$.#.\n#####".parse().unwrap();
        assert_eq!((level.boxes().len(), level.goals().len()), (1, 1));
    }
}
