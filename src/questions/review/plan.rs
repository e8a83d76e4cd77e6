//! A solution as the pushes that it makes, and where two solutions part.

use std::collections::HashSet;

use crate::{Game, Level, Moves, Position, Step};

/// One box goes from a cell to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BoxStep {
    pub from: Position,
    pub to: Position,
}

/// Plays legal moves. After each step, `visit` gets the game and the push that was made, if any.
fn replay(level: &Level, moves: &Moves, mut visit: impl FnMut(&Game, Option<BoxStep>)) {
    let mut game = Game::new(level);
    for step in moves.steps() {
        game.apply(&step).expect("the referee has replayed these moves");
        let (from, Step::Push(direction)) = (game.player(), step) else {
            visit(&game, None);
            continue;
        };
        visit(&game, level.tiling().neighbour(from, direction).map(|to| BoxStep { from, to }));
    }
}

pub(super) fn pushes(level: &Level, moves: &Moves) -> Vec<BoxStep> {
    let mut pushes = Vec::new();
    replay(level, moves, |_, push| pushes.extend(push));
    pushes
}

/// The cells that a pusher or a box enters.
pub(super) fn touched(level: &Level, moves: &Moves) -> HashSet<Position> {
    let mut cells = HashSet::new();
    replay(level, moves, |game, push| {
        cells.insert(game.player());
        cells.extend(push.map(|push| push.to));
    });
    cells
}

/// How a solution differs from a plan, which is another solution.
#[derive(Clone, Debug)]
pub(crate) struct Parting {
    pub solution: Moves,
    /// The pushes that both make first.
    pub shared: usize,
    /// The push that each makes next, unless it is over.
    pub next: Option<BoxStep>,
    pub planned: Option<BoxStep>,
    /// The first push that the plan makes nowhere, or less often, and its number from 1.
    pub first_new: Option<(usize, BoxStep)>,
}

impl Parting {
    pub(super) fn new(level: &Level, plan: &Moves, solution: &Moves) -> Self {
        let (planned, made) = (pushes(level, plan), pushes(level, solution));
        let shared = planned.iter().zip(&made).take_while(|(a, b)| a == b).count();
        let mut unused = std::collections::BTreeMap::<_, i64>::new();
        planned.iter().for_each(|&push| *unused.entry(push).or_default() += 1);
        let is_new = |(_, push): &(usize, BoxStep)| {
            let left = unused.entry(*push).or_default();
            *left -= 1;
            *left < 0
        };
        Self {
            solution: solution.clone(),
            shared,
            next: made.get(shared).copied(),
            planned: planned.get(shared).copied(),
            first_new: (1..).zip(made).find(is_new),
        }
    }

    /// The number, from 1, of the first push in which the two differ. `None` if only walks do.
    pub fn parts_at(&self) -> Option<usize> {
        (self.next != self.planned).then_some(self.shared + 1)
    }

    /// The solution, played up to that push.
    pub fn game(&self, level: &Level) -> Game {
        let mut pushes = 0;
        let is_before = |step: &Step| {
            pushes += usize::from(matches!(step, Step::Push(_)));
            pushes <= self.shared
        };
        let mut game = Game::new(level);
        let played = game.play(&self.solution.steps().take_while(is_before).collect());
        played.expect("the referee has replayed these moves");
        game
    }
}
