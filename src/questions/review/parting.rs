//! Where two solutions part.

use std::collections::BTreeMap;

use crate::game::referee::box_steps;
use crate::{BoxStep, Game, Level, Moves, Step};

/// How a solution differs from a plan, which is another solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parting {
    /// The solution that differs from the plan.
    pub solution: Moves,
    /// How many pushes both make first, in the same order.
    pub shared: usize,
    /// The solution's push after the shared ones, unless it is over.
    pub next: Option<BoxStep>,
    /// The plan's push after the shared ones, unless it is over.
    pub planned: Option<BoxStep>,
    /// The solution's first push that the plan makes nowhere, or less often, and its number from 1.
    pub first_new: Option<(usize, BoxStep)>,
}

impl Parting {
    pub(super) fn new(level: &Level, plan: &Moves, solution: &Moves) -> Self {
        let (planned, made) = (|| box_steps(level, plan), || box_steps(level, solution));
        let shared = planned().zip(made()).take_while(|(a, b)| a == b).count();
        let mut unused = BTreeMap::<_, i64>::new();
        planned().for_each(|push| *unused.entry(push).or_default() += 1);
        let is_new = |(_, push): &(usize, BoxStep)| {
            let left = unused.entry(*push).or_default();
            *left -= 1;
            *left < 0
        };
        Self {
            solution: solution.clone(),
            shared,
            next: made().nth(shared),
            planned: planned().nth(shared),
            first_new: (1..).zip(made()).find(is_new),
        }
    }

    /// The number, from 1, of the first push in which the two differ. `None` if only walks do.
    pub fn parts_at(&self) -> Option<usize> {
        (self.next != self.planned).then_some(self.shared + 1)
    }

    /// The solution, played on its level up to the push in which the two differ.
    ///
    /// # Panics
    /// If the solution cannot be played on this level.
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
