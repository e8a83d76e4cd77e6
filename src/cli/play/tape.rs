//! A game as a tape of single steps, which can be wound both ways.

use anyhow::{Context, Result};

use crate::cli::input::game_for;
use crate::{Game, Level, MoveError, Moves, Rules, to_forward, to_reverse};

/// The steps ahead of the position are the game's redo history.
pub(super) struct Tape {
    game: Game,
    position: usize,
    length: usize,
    /// Whether the level is solved after the last step.
    solves: bool,
    /// Whether steps have been added since the tape was loaded, or its solution was taken.
    is_new: bool,
}

impl Tape {
    pub fn blank(level: &Level, rules: Rules) -> Result<Self, MoveError> {
        Game::with_rules(level, rules).map(Self::of)
    }

    /// These moves, wound to their start. They are pulls if they open with a jump.
    pub fn with_moves(level: &Level, moves: &Moves) -> Result<Self> {
        let mut tape = Self::of(game_for(level, moves)?);
        tape.queue(moves)?;
        tape.game.allow_late_jumps(false);
        tape.is_new = false;
        Ok(tape)
    }

    fn of(game: Game) -> Self {
        Self { game, position: 0, length: 0, solves: false, is_new: false }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn solves(&self) -> bool {
        self.solves
    }

    /// The moves so far, once, if they solve the level and are not just those that were loaded.
    pub fn take_solution(&mut self) -> Option<Moves> {
        (self.game.is_solved() && std::mem::take(&mut self.is_new)).then(|| self.game.moves())
    }

    /// Makes one step, in place of all that lay ahead.
    pub fn record(
        &mut self,
        step: impl FnOnce(&mut Game) -> Result<(), MoveError>,
    ) -> Result<(), MoveError> {
        step(&mut self.game)?;
        self.position += 1;
        self.length = self.position;
        self.solves = self.game.is_solved();
        self.is_new = true;
        Ok(())
    }

    /// Puts moves ahead of the position, or if one is illegal changes nothing.
    pub fn queue(&mut self, moves: &Moves) -> Result<()> {
        self.game.clone().play(moves)?;
        let start = self.position;
        for step in moves.steps() {
            self.record(|game| game.apply(&step))?;
        }
        self.wind_to(start);
        Ok(())
    }

    /// Winds as near to a position as the tape goes.
    pub fn wind_to(&mut self, position: usize) {
        while self.position < position && self.game.redo() {
            self.position += 1;
        }
        while self.position > position && self.game.undo() {
            self.position -= 1;
        }
    }

    /// Winds on until a box has moved, or the tape ends.
    pub fn wind_past_push(&mut self) {
        let pushes = self.game.cost().pushes();
        while self.game.cost().pushes() == pushes && self.position < self.length {
            self.wind_to(self.position + 1);
        }
    }

    /// The start of play in the other direction. A solution is turned round and comes along.
    pub fn reversed(&self) -> Result<Self> {
        let (level, pushing) = (self.game.level(), self.game.rules() == Rules::Push);
        let mut end = self.game.clone();
        while end.redo() {}
        let turn = if pushing { to_reverse } else { to_forward };
        match turn(level, &end.moves()) {
            Ok(moves) => Self::with_moves(level, &moves),
            Err(_) => Self::blank(level, if pushing { Rules::Pull } else { Rules::Push })
                .context("no reverse mode"),
        }
    }
}
