//! The board on which rooms are built: how one is carved, changed, and drawn as a level.

use super::random::Random;
use super::range::{Range, Size};
use super::room::{Draft, Room};
use crate::{Board, Level, LevelError, Position, Tile, Tiling};

pub(super) struct Site {
    /// The board before a room is drawn on it. Every cell of `cells` is a wall.
    blank: Board,
    /// The cells that may be floor, in reading order.
    cells: Vec<Position>,
    /// Whether all of those cells must be floor, because a designer drew the walls.
    pub is_fixed: bool,
    /// Whether levels keep only the walls around their floor.
    pub is_trimmed: bool,
}

/// A board of walls. On hexagons, only the characters with the parity of `cell` are cells.
fn solid(tiling: Tiling, size: Size, cell: Position) -> Result<Board, LevelError> {
    let mut board = Board::new(tiling, size.width.into(), size.height.into())?;
    let all = Vec::from_iter(board.tiles().map(|(at, _)| at));
    for at in all.into_iter().filter(|at| tiling != Tiling::Hex || at.is_even() == cell.is_even()) {
        board.set(at, Tile::Wall);
    }
    Ok(board)
}

impl Site {
    /// A site on which any cell within the outer wall may be floor.
    pub fn open(tiling: Tiling, size: Size) -> Result<Self, LevelError> {
        let blank = solid(tiling, size, Position::new(0, 0))?;
        let margin = if tiling == Tiling::Hex { 2 } else { 1 };
        let is_inner = |at: Position| {
            (margin..size.width.saturating_sub(margin)).contains(&at.x())
                && (1..size.height.saturating_sub(1)).contains(&at.y())
        };
        let cells = blank.tiles().filter(|&(at, tile)| tile == Tile::Wall && is_inner(at));
        let cells = cells.map(|(at, _)| at).collect();
        Ok(Self { blank, cells, is_fixed: false, is_trimmed: false })
    }

    /// A site with a level's walls. With a size, which the level fits, all else is filled with wall.
    pub fn of(level: &Level, size: Option<Size>) -> Result<Self, LevelError> {
        let (tiling, board, player) = (level.tiling(), level.board(), level.players()[0]);
        let mut room = Room { tiling, floor: level.area().collect(), goals: Vec::new() };
        room.keep_connected_to(player);
        let mut blank = match size {
            Some(size) => solid(tiling, size, player)?,
            None => Board::new(tiling, board.width(), board.height())?,
        };
        let walls = board.tiles().filter(|&(_, tile)| tile == Tile::Wall).map(|(at, _)| at);
        for at in walls.chain(room.floor.iter().copied()) {
            blank.set(at, Tile::Wall);
        }
        Ok(Self { blank, cells: room.floor, is_fixed: true, is_trimmed: false })
    }

    /// The most floor that a room can have.
    pub fn area(&self) -> u32 {
        self.cells.len() as u32
    }

    pub fn has_room_for_a_push(&self) -> bool {
        let tiling = self.blank.tiling();
        let next = |at, way| tiling.neighbour(at, way).filter(|to| self.has(to));
        let is_line = |at, way| next(at, way).and_then(|middle| next(middle, way)).is_some();
        self.cells.iter().any(|&at| tiling.directions().iter().any(|&way| is_line(at, way)))
    }

    fn has(&self, at: &Position) -> bool {
        self.cells.binary_search(at).is_ok()
    }

    /// A room with about so much floor, unless the site's walls are fixed.
    pub fn room(&self, floor: u32, boxes: u32, random: &mut Random) -> Room {
        let floor = if self.is_fixed { self.cells.clone() } else { self.carve(floor, random) };
        let mut room = Room { tiling: self.blank.tiling(), floor, goals: Vec::new() };
        (0..boxes).for_each(|_| add_goal(&mut room, random));
        room
    }

    /// Carves a floor by a random walk, which here and there clears the cells around it too.
    fn carve(&self, area: u32, random: &mut Random) -> Vec<Position> {
        let (tiling, area) = (self.blank.tiling(), area.min(self.area()) as usize);
        let (mut at, mut way) = (random.pick(&self.cells), random.pick(tiling.directions()));
        // Drawn for each room, so that some are halls and some are mazes.
        let (turns, clearings) = (random.between(25, 50), random.between(10, 45));
        let mut floor = vec![at];
        // The cells of a very narrow site may not all be connected, so the steps are counted.
        for _ in 0..200 * area {
            if floor.len() >= area {
                break;
            }
            let mut step = |from, way| {
                let to = tiling.neighbour(from, way).filter(|to| self.has(to))?;
                if let (Err(place), true) = (floor.binary_search(&to), floor.len() < area) {
                    floor.insert(place, to);
                }
                Some(to)
            };
            if random.chance(clearings) {
                step(at, random.pick(tiling.directions())).and_then(|beside| step(beside, way));
            }
            let next = step(at, way);
            at = next.unwrap_or(at);
            if next.is_none() || random.chance(turns) {
                way = random.pick(tiling.directions());
            }
        }
        floor
    }

    /// A room that differs a little from another, with a number of goals in a range.
    /// `None` if the change that was drawn cannot be made.
    pub fn vary(&self, parent: &Room, goals: Range, random: &mut Random) -> Option<Room> {
        let mut room = Some(parent).filter(|room| !room.goals.is_empty())?.clone();
        loop {
            let first = if self.is_fixed { 6 } else { 0 };
            match random.between(first, if goals.least < goals.most { 11 } else { 9 }) {
                0..2 => self.add_floor(&mut room, random),
                2..4 => add_wall(&mut room, random),
                4..6 => {
                    self.add_floor(&mut room, random);
                    add_wall(&mut room, random);
                }
                6..10 => {
                    room.goals.swap_remove(random.index(room.goals.len()));
                    add_goal(&mut room, random);
                }
                10 => add_goal(&mut room, random),
                _ => drop(room.goals.swap_remove(random.index(room.goals.len()))),
            }
            if room.goals.is_empty() || !random.chance(35) {
                break;
            }
        }
        room.keep_connected_to(*room.goals.first()?);
        room.goals.sort_unstable();
        (goals.contains(room.goals.len() as u32) && room != *parent).then_some(room)
    }

    fn add_floor(&self, room: &mut Room, random: &mut Random) {
        for _ in 0..32 {
            let (from, way) = (random.pick(&room.floor), random.pick(room.tiling.directions()));
            if let Some(at) = room.tiling.neighbour(from, way)
                && let Err(place) = room.floor.binary_search(&at)
                && self.has(&at)
            {
                return room.floor.insert(place, at);
            }
        }
    }

    pub fn level(&self, draft: &Draft) -> Level {
        let mut board = self.blank.clone();
        for &at in &draft.room.floor {
            let (has_goal, has_box) = (draft.room.goals.contains(&at), draft.boxes.contains(&at));
            board.set(at, Tile::with_pieces(has_goal, has_box, draft.player == at));
        }
        let checked =
            |board| Level::new(board).expect("a room is closed, with a goal for each box");
        let level = checked(board);
        if self.is_trimmed { checked(level.without_decoration()) } else { level }
    }
}

fn add_wall(room: &mut Room, random: &mut Random) {
    let place = random.index(room.floor.len());
    if !room.goals.contains(&room.floor[place]) {
        room.floor.remove(place);
    }
}

/// Adds a goal that a box can be pushed onto, often beside another. A crowded room may get none.
fn add_goal(room: &mut Room, random: &mut Random) {
    let ways = room.tiling.directions();
    let next = |at, way| room.tiling.neighbour(at, way).filter(|&to| room.number(to).is_some());
    let draw = |_| {
        let at = match !room.goals.is_empty() && random.chance(40) {
            true => next(random.pick(&room.goals), random.pick(ways))?,
            false => random.pick(&room.floor),
        };
        let can_enter = |&way| next(at, way).and_then(|from| next(from, way)).is_some();
        (!room.goals.contains(&at) && ways.iter().any(can_enter)).then_some(at)
    };
    let goal = (0..64).find_map(draw);
    room.goals.extend(goal);
}
