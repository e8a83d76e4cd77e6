//! Where the pieces stand, and the one place that decides what is legal.

use super::MoveError;
use crate::game::level::{Cost, Direction, Level, Position, Rules, Step, Tiling};

/// A legal step, with all that it takes to write it down or take it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Walk(Direction),
    /// A push or a pull.
    Shift(Direction),
    Jump {
        from: Position,
        to: Position,
    },
    Select {
        from: Position,
        to: Position,
    },
}

impl Change {
    /// The step as move text has it.
    #[inline]
    pub fn to_step(self, tiling: Tiling) -> Step {
        match self {
            Self::Walk(direction) => Step::Walk(direction),
            Self::Shift(direction) => Step::Push(direction),
            Self::Jump { from, to } => Step::Jump(jump_path(tiling, from, to)),
            Self::Select { from, to } => Step::Select(jump_path(tiling, from, to)),
        }
    }
}

/// What is on one cell, by id. A box and a pusher share a cell only as reverse play starts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occupants {
    pub inside: bool,
    pub box_id: Option<u16>,
    pub player: Option<u16>,
    pub goal: Option<u16>,
}

/// A position. In reverse play the level's boxes and goals have changed places.
#[derive(Clone, Debug)]
pub(super) struct Arrangement {
    pub tiling: Tiling,
    pub rules: Rules,
    pub late_jumps: bool,
    width: usize,
    cells: Vec<Occupants>,
    pub players: Vec<Position>,
    pub active: usize,
    homes: Vec<Position>,
    pub boxes: Vec<Position>,
    pub box_labels: Vec<u16>,
    pub goals: Vec<Position>,
    pub goal_labels: Vec<u16>,
    /// How many boxes are on a goal with their label.
    placed: usize,
    pub cost: Cost,
}

impl Arrangement {
    /// The start of forward play.
    pub fn forward(level: &Level) -> Self {
        Self::start(level, Rules::Push)
    }

    pub fn new(level: &Level, rules: Rules) -> Result<Self, MoveError> {
        if rules != Rules::Push && level.goals().len() > level.boxes().len() {
            return Err(MoveError::SpareGoals);
        }
        Ok(Self::start(level, rules))
    }

    fn start(level: &Level, rules: Rules) -> Self {
        let mut boxes = (level.boxes().to_vec(), level.box_labels().to_vec());
        let mut goals = (level.goals().to_vec(), level.goal_labels().to_vec());
        if rules != Rules::Push {
            std::mem::swap(&mut boxes, &mut goals);
        }
        let cell = |(at, _)| Occupants { inside: level.is_inside(at), ..Occupants::default() };
        let mut state = Self {
            tiling: level.tiling(),
            rules,
            late_jumps: false,
            width: level.board().width(),
            cells: level.board().tiles().map(cell).collect(),
            players: level.players().to_vec(),
            active: 0,
            homes: level.players().to_vec(),
            boxes: boxes.0,
            box_labels: boxes.1,
            goals: goals.0,
            goal_labels: goals.1,
            placed: 0,
            cost: Cost::default(),
        };
        for id in 0..state.goals.len() {
            state.cell_mut(state.goals[id]).goal = Some(id as u16);
        }
        for id in 0..state.players.len() {
            state.cell_mut(state.players[id]).player = Some(id as u16);
        }
        for id in 0..state.boxes.len() {
            state.cell_mut(state.boxes[id]).box_id = Some(id as u16);
            state.placed += usize::from(state.is_placed(id));
        }
        state
    }

    /// Off the board, every cell is empty and outside.
    #[inline]
    pub fn cell(&self, at: Position) -> Occupants {
        let (x, y) = (usize::from(at.x()), usize::from(at.y()));
        let cell = self.cells.get(y * self.width + x).filter(|_| x < self.width);
        cell.copied().unwrap_or_default()
    }

    fn cell_mut(&mut self, at: Position) -> &mut Occupants {
        &mut self.cells[usize::from(at.y()) * self.width + usize::from(at.x())]
    }

    pub fn player(&self) -> Position {
        self.players[self.active]
    }

    pub fn is_free(&self, at: Position) -> bool {
        matches!(self.cell(at), Occupants { inside: true, box_id: None, player: None, .. })
    }

    pub fn is_placed(&self, id: usize) -> bool {
        let goal = self.cell(self.boxes[id]).goal;
        goal.is_some_and(|goal| self.goal_labels[usize::from(goal)] == self.box_labels[id])
    }

    /// Whether every box has arrived. It takes a push, even if they all start there.
    pub fn boxes_are_placed(&self) -> bool {
        self.placed == self.boxes.len() && self.cost.pushes > 0
    }

    #[inline]
    pub fn is_solved(&self) -> bool {
        // Pushers are interchangeable, so any of them may end on any starting square.
        let is_home = |&home: &Position| self.cell(home).player.is_some();
        self.boxes_are_placed() && (self.rules != Rules::Pull || self.homes.iter().all(is_home))
    }

    /// Judges a step of move text. Forward play ignores the case of its letter.
    #[inline(always)]
    pub fn judge(&self, step: &Step) -> Result<Change, MoveError> {
        match step {
            Step::Push(direction) if self.rules != Rules::Push => self.judge_pull(*direction),
            Step::Walk(direction) | Step::Push(direction) => self.judge_step(*direction),
            Step::Jump(path) => self.judge_jump(self.landing(path)?),
            Step::Select(path) => {
                let id = self.landing(path)?.and_then(|at| self.cell(at).player);
                self.judge_select(id.ok_or(MoveError::NoSuchPlayer)?.into())
            }
        }
    }

    /// Judges a step that pushes if it has to, and never pulls.
    #[inline(always)]
    pub fn judge_step(&self, direction: Direction) -> Result<Change, MoveError> {
        // A pusher under a box cannot have moved, so one look before the first move is enough.
        if self.cost.moves == 0
            && let Some(&at) = self.players.iter().find(|&&at| self.cell(at).box_id.is_some())
        {
            return Err(MoveError::UnderBox(at));
        }
        let to = self.tiling.neighbour(self.player(), direction);
        let to = to.ok_or(MoveError::NoSuchDirection(direction))?;
        match self.cell(to) {
            Occupants { inside: false, .. } => Err(MoveError::Wall(to)),
            Occupants { player: Some(_), .. } => Err(MoveError::PlayerInTheWay(to)),
            Occupants { box_id: None, .. } => Ok(Change::Walk(direction)),
            _ if self.rules != Rules::Push => Err(MoveError::CannotPush(to)),
            _ => match self.tiling.neighbour(to, direction) {
                Some(beyond) if self.is_free(beyond) => Ok(Change::Shift(direction)),
                _ => Err(MoveError::BoxBlocked(to)),
            },
        }
    }

    pub fn judge_pull(&self, direction: Direction) -> Result<Change, MoveError> {
        if self.rules == Rules::Push {
            return Err(MoveError::CannotPull);
        }
        self.judge_step(direction)?;
        self.shifted_box(direction).ok_or(MoveError::NothingToPull)?;
        Ok(Change::Shift(direction))
    }

    /// The id of the box that a shift in this direction moves. It is on the same side of the
    /// player before the shift and after it.
    pub fn shifted_box(&self, direction: Direction) -> Option<u16> {
        let side = if self.rules == Rules::Push { direction } else { direction.opposite() };
        self.cell(self.tiling.neighbour(self.player(), side)?).box_id
    }

    /// Judges a jump, where `None` is off the board. Jumping on the spot is the `[]` that marks
    /// move text as reverse, so both kinds of reverse play allow it.
    pub fn judge_jump(&self, to: Option<Position>) -> Result<Change, MoveError> {
        let from = self.player();
        let stays = to == Some(from);
        if self.rules == Rules::Push || (self.rules == Rules::PullWithoutJump && !stays) {
            return Err(MoveError::CannotJump);
        }
        if self.cost.pushes > 0 && !self.late_jumps {
            return Err(MoveError::LateJump);
        }
        match to {
            Some(to) if stays || self.is_free(to) => Ok(Change::Jump { from, to }),
            _ => Err(MoveError::BadLanding),
        }
    }

    pub fn judge_select(&self, id: usize) -> Result<Change, MoveError> {
        let to = *self.players.get(id).ok_or(MoveError::NoSuchPlayer)?;
        Ok(Change::Select { from: self.player(), to })
    }

    /// Where a bracketed path ends. It passes over everything, and may leave the board on its way.
    fn landing(&self, path: &[Direction]) -> Result<Option<Position>, MoveError> {
        let (mut x, mut y) = (i64::from(self.player().x()), i64::from(self.player().y()));
        for &direction in path {
            let offset = self.tiling.offset((x ^ y) & 1 == 0, direction);
            let (dx, dy) = offset.ok_or(MoveError::NoSuchDirection(direction))?;
            x += i64::from(dx);
            y += i64::from(dy);
        }
        Ok(u16::try_from(x).ok().zip(u16::try_from(y).ok()).map(|(x, y)| Position::new(x, y)))
    }

    /// Makes a change that was judged legal in this position.
    #[inline(always)]
    pub fn make(&mut self, change: Change) {
        match change {
            Change::Walk(direction) => {
                self.advance(direction, None);
                self.cost.moves += 1;
            }
            Change::Shift(direction) => {
                self.advance(direction, self.shifted_box(direction));
                self.cost.moves += 1;
                self.cost.pushes += 1;
            }
            Change::Jump { to, .. } => self.put_player(to),
            Change::Select { to, .. } => self.activate(to),
        }
    }

    /// Takes back the change that was made last.
    pub fn unmake(&mut self, change: Change) {
        match change {
            Change::Walk(direction) => {
                self.advance(direction.opposite(), None);
                self.cost.moves -= 1;
            }
            Change::Shift(direction) => {
                self.advance(direction.opposite(), self.shifted_box(direction));
                self.cost.moves -= 1;
                self.cost.pushes -= 1;
            }
            Change::Jump { from, .. } => self.put_player(from),
            Change::Select { from, .. } => self.activate(from),
        }
    }

    /// Pushed or pulled, a box follows the same letter as the player, from its own cell.
    #[inline(always)]
    fn advance(&mut self, direction: Direction, box_id: Option<u16>) {
        let tiling = self.tiling;
        let next = |from| tiling.neighbour(from, direction).expect("the step was judged legal");
        self.put_player(next(self.player()));
        if let Some(id) = box_id.map(usize::from) {
            let (from, to) = (self.boxes[id], next(self.boxes[id]));
            self.placed -= usize::from(self.is_placed(id));
            self.cell_mut(to).box_id = self.cell_mut(from).box_id.take();
            self.boxes[id] = to;
            self.placed += usize::from(self.is_placed(id));
        }
    }

    #[inline]
    fn put_player(&mut self, to: Position) {
        self.cell_mut(to).player = self.cell_mut(self.player()).player.take();
        self.players[self.active] = to;
    }

    fn activate(&mut self, at: Position) {
        self.active = self.cell(at).player.expect("the selection was judged legal").into();
    }
}

/// Steps that lead between two cells of the player's area, over whatever lies between.
pub(super) fn jump_path(tiling: Tiling, mut from: Position, to: Position) -> Vec<Direction> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let mut path = Vec::new();
    while from != to {
        let slanted = matches!(tiling, Tiling::Hex | Tiling::Tri);
        let direction = match (to.y().cmp(&from.y()), to.x().cmp(&from.x())) {
            (Equal, Less) => Direction::Left,
            (Equal, _) => Direction::Right,
            (Less, Greater) if slanted => Direction::NorthEast,
            (Less, _) => Direction::Up,
            (Greater, Less) if slanted => Direction::SouthWest,
            (Greater, _) => Direction::Down,
        };
        path.push(direction);
        from = tiling.neighbour(from, direction).expect("the area does not touch the edge");
    }
    path
}
