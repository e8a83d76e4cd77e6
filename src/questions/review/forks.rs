//! Looks for an optimal solution that is more than the same pushes in another order.
//!
//! A *fork* is a position on some optimal solution. Each push from it is tried, after a shortest walk.
//! If the rest can then be solved at the remaining cost, that gives an optimal solution, whose
//! positions are forks too. So every push of every optimal solution is met. Each is checked as part of
//! a whole solution, through the first known ways to and from its two ends. If all of those make the
//! same pushes, then by induction so does every way through the forks.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::effort::{Effort, Known, Ration, Unsettled};
use super::parting::Parting;
use crate::engine::budget::Charge;
use crate::engine::search::Rank;
use crate::game::referee::box_steps;
use crate::{Board, BoxStep, Game, Level, Moves, Rules, Step, route, verify};

/// What a fork takes besides its board and its solution.
const FORK_BYTES: usize = 400;

/// Whether there is an optimal solution that makes other pushes than the one that was found first.
#[derive(Debug)]
pub enum Alternative {
    /// Such a solution, compared with the first.
    Found(Parting),
    /// Every optimal solution makes the same pushes, in some order.
    None,
    /// A limit came first, the level has no solution, or it has several pushers.
    Unknown,
}

/// The position after so many steps of an optimal solution.
#[derive(Clone)]
struct Place {
    solution: Arc<Moves>,
    steps: usize,
    spent: Rank,
}

pub(super) struct Fork {
    place: Place,
    /// How many pairs of a box and a direction are settled.
    tried: AtomicUsize,
}

struct ForkTable {
    places: HashMap<Board, Place>,
    /// The forks that have not been handed out.
    new: Vec<Place>,
    charge: Charge,
}

pub(super) struct Forks<'a> {
    level: &'a Level,
    optimum: &'a Moves,
    /// The pushes of the optimum, sorted.
    pushes: Vec<BoxStep>,
    table: Mutex<ForkTable>,
    explored: AtomicUsize,
    /// Whether some fork is missing from the table.
    is_incomplete: AtomicBool,
    found: OnceLock<Moves>,
}

fn sorted_pushes(level: &Level, moves: &Moves) -> Vec<BoxStep> {
    let mut pushes = Vec::from_iter(box_steps(level, moves));
    pushes.sort_unstable();
    pushes
}

impl<'a> Forks<'a> {
    pub fn new(level: &'a Level, optimum: &'a Moves, effort: &Effort<'_>) -> Self {
        let (places, new, explored, is_incomplete, found) = Default::default();
        let table =
            Mutex::new(ForkTable { places, new, charge: Charge::new(&effort.options.memory) });
        let pushes = sorted_pushes(level, optimum);
        let forks = Self { level, optimum, pushes, table, explored, is_incomplete, found };
        // One pusher may have to step aside for another, so walks are not always the shortest.
        if level.players().len() == 1 {
            forks.add(optimum.clone(), 0, effort);
        } else {
            forks.is_incomplete.store(true, Relaxed);
        }
        forks
    }

    /// Notes the positions of a solution from its step `first` on.
    fn add(&self, solution: Moves, first: usize, effort: &Effort<'_>) {
        let (solution, mut game) = (Arc::new(solution), Game::new(self.level));
        let board = self.level.board();
        let (each, mut own) =
            (FORK_BYTES + board.width() * board.height(), solution.as_str().len());
        let mut is_fork = true;
        for (steps, step) in solution.steps().enumerate() {
            if is_fork && steps >= first {
                let (board, mut table) = (game.to_level().board().clone(), self.table.lock());
                if !table.places.contains_key(&board) {
                    if effort.is_spent()
                        || table.charge.add(each + std::mem::take(&mut own)).is_err()
                    {
                        return self.is_incomplete.store(true, Relaxed);
                    }
                    let spent = effort.options.metric.aim(game.cost());
                    let place = Place { solution: solution.clone(), steps, spent };
                    table.new.push(place.clone());
                    table.places.insert(board, place);
                }
            }
            is_fork = matches!(step, Step::Push(_));
            game.apply(&step).expect("the referee has replayed these moves");
        }
    }

    /// The forks met since the last call. The latest come first: they are the quickest to explore,
    /// and a solution that parts late is the easiest to compare.
    pub fn take_new(&self) -> impl Iterator<Item = Fork> + use<> {
        let new = std::mem::take(&mut self.table.lock().new);
        new.into_iter().rev().map(|place| Fork { place, tried: AtomicUsize::new(0) })
    }

    pub fn stage(&self) -> String {
        let all = self.table.lock().places.len();
        let done = if self.found.get().is_some() { all } else { self.explored.load(Relaxed) };
        format!("{done} of {all} positions")
    }

    pub fn explore(
        &self,
        fork: &Fork,
        effort: &Effort<'_>,
        ration: Ration,
    ) -> Result<(), Unsettled> {
        let (tiling, Place { solution, steps, .. }) = (self.level.tiling(), &fork.place);
        let mut game = Game::new(self.level);
        let played = game.play(&solution.steps().take(*steps).collect());
        played.expect("the referee has replayed these moves");
        let boxes = game.boxes().to_vec();
        let pairs =
            boxes.iter().flat_map(|&at| tiling.directions().iter().map(move |&way| (at, way)));
        for (at, direction) in pairs.skip(fork.tried.load(Relaxed)) {
            if self.found.get().is_some() {
                break;
            } else if effort.is_spent() {
                return Err(Unsettled::NeedsWork);
            }
            let stand = tiling.neighbour(at, direction.opposite());
            let walk = stand.and_then(|to| route(&game, None, to, effort.options.metric).ok()?);
            let push = walk.map(|walk| walk.steps().chain([Step::Push(direction)]).collect());
            if push.is_some_and(|push| game.play(&push).is_ok()) {
                if let Some(rest) = self.rest(&game, effort, ration)? {
                    self.check(&game.moves(), &rest, effort);
                }
                game.undo();
            }
            fork.tried.fetch_add(1, Relaxed);
        }
        self.explored.fetch_add(1, Relaxed);
        Ok(())
    }

    /// The moves that make an optimal solution of a game, if there are any.
    fn rest(
        &self,
        game: &Game,
        effort: &Effort<'_>,
        ration: Ration,
    ) -> Result<Option<Moves>, Unsettled> {
        let [whole, spent] =
            [self.optimum.cost(), game.cost()].map(|it| effort.options.metric.aim(it));
        let Some(left) = whole.0.checked_sub(spent.0).zip(whole.1.checked_sub(spent.1)) else {
            return Ok(None);
        };
        if game.is_solved() {
            return Ok((spent == whole).then(Moves::new));
        }
        let level = game.to_level();
        let known = self.table.lock().places.get(level.board()).cloned();
        let Some(place) = known else {
            return effort.compare(&level, left, Known::NoBetter, ration);
        };
        Ok((place.spent == spent).then(|| place.solution.steps().skip(place.steps).collect()))
    }

    fn check(&self, opening: &Moves, rest: &Moves, effort: &Effort<'_>) {
        let whole: Moves = opening.steps().chain(rest.steps()).collect();
        let (verdict, metric) = (verify(self.level, &whole, Rules::Push), effort.options.metric);
        let is_optimal = metric.aim(verdict.cost()) == metric.aim(self.optimum.cost());
        assert!(verdict.solves() && is_optimal, "another optimal solution did not replay");
        if sorted_pushes(self.level, &whole) == self.pushes {
            self.add(whole, opening.steps().count(), effort);
        } else {
            self.found.get_or_init(|| whole);
        }
    }

    pub fn finish(self) -> Alternative {
        let is_complete = !self.is_incomplete.into_inner()
            && self.explored.into_inner() == self.table.into_inner().places.len();
        match self.found.get() {
            Some(other) => Alternative::Found(Parting::new(self.level, self.optimum, other)),
            None if is_complete => Alternative::None,
            None => Alternative::Unknown,
        }
    }
}
