//! A game in progress, with its history.

use super::history::History;
use super::state::{Arrangement, Change, jump_path};
use super::{IllegalStep, MoveError};
use crate::game::level::{Cost, Direction, Level, Moves, Position, Rules, Step, Tile};

/// A level being played, on any grid, forwards or in reverse.
///
/// Boxes, goals and pushers have ids that never change: their places in [`Game::boxes`],
/// [`Game::goals`] and [`Game::players`], which start in reading order. Each call that succeeds is
/// one *action* for [`Game::undo`]. One that fails changes nothing.
///
/// ```
/// use sokosolve::{Direction, Game, MoveError, Position};
///
/// let mut game = Game::new(&"######\n#@$ .#\n######".parse()?);
/// assert_eq!(game.step(Direction::Up), Err(MoveError::Wall(Position::new(1, 0))));
/// game.step(Direction::Right)?;
/// game.step(Direction::Right)?;
/// assert!(game.is_solved());
/// assert_eq!(game.moves().as_str(), "RR");
/// game.undo();
/// assert_eq!(game.boxes(), [Position::new(3, 1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    level: Level,
    state: Arrangement,
    history: History,
}

impl Game {
    /// Starts forward play.
    pub fn new(level: &Level) -> Self {
        Self {
            level: level.clone(),
            state: Arrangement::forward(level),
            history: History::default(),
        }
    }

    /// Starts play under any rules. In reverse play the boxes start on the level's goals, with those
    /// goals' labels, and the cells where the level has its boxes become the goals.
    ///
    /// # Errors
    /// [`MoveError::SpareGoals`] in reverse play, since nothing says which goals start empty.
    pub fn with_rules(level: &Level, rules: Rules) -> Result<Self, MoveError> {
        let state = Arrangement::new(level, rules)?;
        Ok(Self { level: level.clone(), state, history: History::default() })
    }

    /// Whether [`Rules::Pull`] allows a jump after the first pull. By default it does not.
    pub fn allow_late_jumps(&mut self, allow: bool) {
        self.state.late_jumps = allow;
    }

    /// The level, as it was at the start.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.state.rules
    }

    /// Where each pusher stands, by id.
    pub fn players(&self) -> &[Position] {
        &self.state.players
    }

    /// The id of the pusher that moves.
    pub fn active_player(&self) -> usize {
        self.state.active
    }

    /// Where the active pusher stands.
    pub fn player(&self) -> Position {
        self.state.player()
    }

    /// Where each box stands, by id.
    pub fn boxes(&self) -> &[Position] {
        &self.state.boxes
    }

    /// Where each goal is, by id.
    pub fn goals(&self) -> &[Position] {
        &self.state.goals
    }

    /// Each box's Sokoban+ label, by id. 0 is no label.
    pub fn box_labels(&self) -> &[u16] {
        &self.state.box_labels
    }

    /// Each goal's Sokoban+ label, by id. 0 is no label.
    pub fn goal_labels(&self) -> &[u16] {
        &self.state.goal_labels
    }

    /// The id of the box on a cell.
    pub fn box_at(&self, at: Position) -> Option<usize> {
        self.state.cell(at).box_id.map(usize::from)
    }

    /// The id of the goal on a cell.
    pub fn goal_at(&self, at: Position) -> Option<usize> {
        self.state.cell(at).goal.map(usize::from)
    }

    /// The id of the pusher on a cell.
    pub fn player_at(&self, at: Position) -> Option<usize> {
        self.state.cell(at).player.map(usize::from)
    }

    /// Whether the box on a cell is on a goal with its label.
    pub fn is_placed(&self, at: Position) -> bool {
        self.box_at(at).is_some_and(|id| self.state.is_placed(id))
    }

    /// Whether a box has been shifted and every box is now on a goal with its label. Under
    /// [`Rules::Pull`], every starting square must also have a pusher on it again.
    pub fn is_solved(&self) -> bool {
        self.state.is_solved()
    }

    /// Whether the level starts solved, and no box has been moved.
    pub(crate) fn is_solved_without_push(&self) -> bool {
        self.cost().pushes() == 0 && self.level.is_circular()
    }

    /// The moves and pushes so far.
    pub fn cost(&self) -> Cost {
        self.state.cost
    }

    /// Takes a step. In forward play it pushes the box in its way; in reverse play it pulls nothing.
    ///
    /// # Errors
    /// If the way is blocked.
    pub fn step(&mut self, direction: Direction) -> Result<(), MoveError> {
        self.state.judge_step(direction).map(|change| self.commit(change))
    }

    /// Takes a step in reverse play, and brings along the box behind.
    ///
    /// # Errors
    /// If the way is blocked, no box is behind, or play is forward.
    pub fn pull(&mut self, direction: Direction) -> Result<(), MoveError> {
        self.state.judge_pull(direction).map(|change| self.commit(change))
    }

    /// Lifts the active pusher to a free cell, at no cost.
    ///
    /// # Errors
    /// If the cell is taken, or the rules allow no jump now.
    pub fn jump(&mut self, to: Position) -> Result<(), MoveError> {
        self.state.judge_jump(Some(to)).map(|change| self.commit(change))
    }

    /// Makes the pusher with this id the active one, at no cost.
    ///
    /// # Errors
    /// If no pusher has that id.
    pub fn select(&mut self, player: usize) -> Result<(), MoveError> {
        self.state.judge_select(player).map(|change| self.commit(change))
    }

    /// Selects the pusher on a cell, unless that one is active. `None` if the cell has no pusher.
    pub(crate) fn activate(&mut self, at: Position) -> Option<()> {
        if self.player() == at { Some(()) } else { self.select(self.player_at(at)?).ok() }
    }

    /// Plays one step of move text. Forward play ignores the case of its letter.
    ///
    /// # Errors
    /// If it is illegal.
    pub fn apply(&mut self, step: &Step) -> Result<(), MoveError> {
        self.state.judge(step).map(|change| self.commit(change))
    }

    /// Plays a sequence as one action: all of it, or none.
    ///
    /// # Errors
    /// The first illegal step.
    pub fn play(&mut self, moves: &Moves) -> Result<(), IllegalStep> {
        let mut action = History::default();
        for (index, step) in moves.steps().enumerate() {
            match self.state.judge(&step) {
                Ok(change) => {
                    self.state.make(change);
                    action.push(change, index == 0);
                }
                Err(error) => {
                    while let Some(change) = action.back() {
                        self.state.unmake(change);
                    }
                    return Err(IllegalStep::new(index, step, error));
                }
            }
        }
        self.history.append(action);
        Ok(())
    }

    fn commit(&mut self, change: Change) {
        self.state.make(change);
        self.history.push(change, true);
    }

    /// Takes back the last action, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        while let Some(change) = self.history.back() {
            self.state.unmake(change);
            if self.history.is_between_actions() {
                return true;
            }
        }
        false
    }

    /// Repeats the action last undone, and says whether there was one. A new action ends redoing.
    pub fn redo(&mut self) -> bool {
        while let Some(change) = self.history.forward() {
            self.state.make(change);
            if self.history.is_between_actions() {
                return true;
            }
        }
        false
    }

    /// The steps that [`Game::undo`] would take back.
    pub fn last_action(&self) -> Moves {
        self.history.last_action().map(|change| change.to_step(self.state.tiling)).collect()
    }

    /// The steps that led here. In reverse play they open with a jump, if only `[]`.
    pub fn moves(&self) -> Moves {
        let has_jump = matches!(self.history.made().next(), Some(Change::Jump { .. }));
        let mark = (self.rules() != Rules::Push && !has_jump).then(|| Step::Jump(Vec::new()));
        let steps = self.history.made().map(|change| change.to_step(self.state.tiling));
        mark.into_iter().chain(steps).collect()
    }

    /// What is left to solve, as a level of its own.
    ///
    /// In forward play that is this position; if it is solved, the level is circular. In reverse play
    /// it is the original level with its goals where the boxes now stand.
    pub fn to_level(&self) -> Level {
        let reverse = self.rules() != Rules::Push;
        let start = reverse.then(|| Arrangement::forward(&self.level));
        let pieces = start.as_ref().unwrap_or(&self.state);
        let label = |id: Option<u16>, labels: &[u16]| id.map(|id| labels[usize::from(id)]);
        let mut board = self.level.board().clone();
        let (mut box_labels, mut goal_labels) = (Vec::new(), Vec::new());
        for (at, tile) in self.level.board().tiles() {
            let (cell, now) = (pieces.cell(at), self.state.cell(at));
            if !cell.inside {
                box_labels.extend(tile.has_box().then_some(0));
                goal_labels.extend(tile.has_goal().then_some(0));
                continue;
            }
            let goal = if reverse {
                label(now.box_id, self.box_labels())
            } else {
                label(now.goal, self.goal_labels())
            };
            box_labels.extend(label(cell.box_id, &pieces.box_labels));
            goal_labels.extend(goal);
            let (has_box, has_player) = (cell.box_id.is_some(), cell.player.is_some());
            board.set(at, Tile::with_pieces(goal.is_some(), has_box, has_player));
        }
        board.set_labels(box_labels, goal_labels);
        Level::new(board).expect("legal steps keep a level valid")
    }

    /// A forward game that starts from this position, with the same pusher active.
    pub(crate) fn restarted(&self) -> Self {
        let mut game = Self::new(&self.to_level());
        game.activate(self.player()).expect("a pusher stands there");
        game
    }

    /// Turns forward moves for [`Game::to_level`] into moves that go on from here.
    ///
    /// They differ with several pushers, since a level starts with its first pusher active.
    pub(crate) fn continuation(&self, moves: &Moves) -> Moves {
        let first = self.players().iter().copied().fold(self.player(), Position::min);
        let mut steps = moves.steps().peekable();
        let mut mover = first;
        let mut state = self.state.clone();
        state.make(Change::Select { from: self.player(), to: first });
        if let Some(Ok(Change::Select { to, .. })) = steps.peek().map(|step| state.judge(step)) {
            mover = to;
            steps.next();
        }
        let select = (mover != self.player() && !moves.is_empty())
            .then(|| Step::Select(jump_path(self.state.tiling, self.player(), mover)));
        select.into_iter().chain(steps).collect()
    }
}
