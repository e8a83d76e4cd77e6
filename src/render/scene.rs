//! What is to be drawn: a position, and marks on some of its cells.

use crate::game::level::{Level, Position, Tile, Tiling};
use crate::game::referee::Game;

/// Something that text says about a cell. A cell shows the last mark that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// A box here can never reach a goal.
    Dead,
    /// Part of a passage one cell wide.
    Tunnel,
    /// Part of the room with this number, from 0.
    Room(usize),
    /// The chosen box can be brought here.
    Reach,
    /// The box here can never move.
    Frozen,
    /// The cause of an error or a deadlock.
    Fault,
    /// Floor that could be a wall.
    SpareFloor,
    /// A wall that could be floor.
    SpareWall,
    /// A box that could be a wall.
    IdleBox,
    /// A limit ended the test of this cell.
    Unsettled,
    /// The box here is to be pushed, as this character shows.
    Push(char),
}

impl Mark {
    /// The character that shows it. None of them is a usual board character.
    pub fn symbol(self) -> char {
        match self {
            Self::Dead => 'x',
            Self::Tunnel => '=',
            Self::Room(number) => char::from(b'a' + (number % 23) as u8),
            Self::Reach => '%',
            Self::Frozen => 'F',
            Self::Fault => '!',
            Self::SpareFloor => '~',
            Self::SpareWall => '%',
            Self::IdleBox => '=',
            Self::Unsettled => '?',
            Self::Push(arrow) => arrow,
        }
    }
}

/// One cell. Pieces carry their Sokoban+ label, or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spot {
    pub wall: bool,
    pub inside: bool,
    pub goal: Option<u16>,
    pub boxed: Option<u16>,
    /// A pusher, and whether it is the active one.
    pub player: Option<bool>,
    pub mark: Option<Mark>,
}

impl Spot {
    fn of(tile: Tile) -> Self {
        Self {
            wall: tile == Tile::Wall,
            goal: tile.has_goal().then_some(0),
            boxed: tile.has_box().then_some(0),
            player: tile.has_player().then_some(true),
            ..Self::default()
        }
    }

    /// A pusher hides the box that it starts under in reverse play.
    pub fn tile(self) -> Tile {
        if self.wall {
            return Tile::Wall;
        }
        Tile::with_pieces(self.goal.is_some(), self.boxed.is_some(), self.player.is_some())
    }

    /// Whether a box is here, on a goal with its label.
    pub fn is_placed(self) -> bool {
        self.boxed.is_some() && self.boxed == self.goal
    }
}

/// A position ready for drawing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    pub(super) tiling: Tiling,
    pub(super) width: usize,
    pub(super) spots: Vec<Spot>,
}

impl Scene {
    /// The start of a level.
    pub fn of_level(level: &Level) -> Self {
        Self::of_game(&Game::new(level))
    }

    /// The position that a game has reached.
    pub fn of_game(game: &Game) -> Self {
        let board = game.level().board();
        let spot = |(at, tile)| match game.level().is_inside(at) {
            true => Spot {
                inside: true,
                goal: game.goal_at(at).map(|id| game.goal_labels()[id]),
                boxed: game.box_at(at).map(|id| game.box_labels()[id]),
                player: game.player_at(at).map(|id| id == game.active_player()),
                ..Spot::default()
            },
            false => Spot::of(tile),
        };
        Self {
            tiling: board.tiling(),
            width: board.width(),
            spots: board.tiles().map(spot).collect(),
        }
    }

    /// A level's walls and goals, with unlabelled boxes and the pushers where a search has them.
    pub fn of_position(level: &Level, boxes: &[Position], players: &[Position]) -> Self {
        let mut scene = Self::of_level(level);
        for spot in scene.spots.iter_mut().filter(|spot| spot.inside) {
            *spot = Spot { inside: true, goal: spot.goal.map(|_| 0), ..Spot::default() };
        }
        scene.change(boxes.iter().copied(), |spot| spot.boxed = Some(0));
        scene.change(players.iter().copied(), |spot| spot.player = Some(true));
        scene
    }

    /// Marks cells. Those off the board are passed over.
    #[must_use]
    pub fn marked(mut self, cells: impl IntoIterator<Item = Position>, mark: Mark) -> Self {
        self.change(cells, |spot| spot.mark = Some(mark));
        self
    }

    fn change(&mut self, cells: impl IntoIterator<Item = Position>, change: impl Fn(&mut Spot)) {
        for at in cells {
            if let Some(index) = self.index(at) {
                change(&mut self.spots[index]);
            }
        }
    }

    pub(super) fn height(&self) -> usize {
        self.spots.len() / self.width
    }

    pub(super) fn index(&self, at: Position) -> Option<usize> {
        let (x, y) = (usize::from(at.x()), usize::from(at.y()));
        (x < self.width && y < self.height()).then_some(y * self.width + x)
    }

    pub(super) fn position(&self, index: usize) -> Position {
        Position::new((index % self.width) as u16, (index / self.width) as u16)
    }
}
