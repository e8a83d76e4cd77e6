//! How a question is settled: by what is known, then by the deadlock tests, and only then by search.

use super::hint::LastSolution;
use super::knowledge::Knowledge;
use super::{Distance, Oracle};
use crate::engine::parameters;
use crate::engine::solver::{
    Algorithm, Allowance, Options, Outcome, Proven, Solver, Status, fails_deadlock_tests,
};
use crate::game::level::{Level, Metric, Moves, Rules};
use crate::game::referee::Game;

impl Oracle {
    /// Starts a question: the game's position, and the limits.
    pub(super) fn begin(&mut self, game: &Game) -> (Level, Allowance) {
        let allowance = Allowance::new(&self.options);
        (self.enter(game, &allowance), allowance)
    }

    /// Returns the game's position, and analyses its level if that is new and the limits allow.
    fn enter(&mut self, game: &Game, allowance: &Allowance) -> Level {
        let position = game.to_level();
        if !self.is_about(&position) {
            (self.level, self.knowledge) = (position.clone(), None);
        }
        if self.knowledge.is_none() && position.players().len() == 1 && !position.has_labels() {
            let analyse = |meter: &mut _| Knowledge::new(&position, &self.options.memory, meter);
            self.knowledge = allowance.metered(u64::MAX, analyse).ok();
        }
        position
    }

    pub(super) fn is_won(&self, game: &Game, position: &Level) -> bool {
        position.is_circular() && (!self.requires_push || game.cost().pushes() > 0)
    }

    /// What is kept takes a solved position for won, so it says nothing of one that needs a push.
    fn knowledge_of(&mut self, position: &Level) -> Option<&mut Knowledge> {
        let is_valid = !position.is_circular() && self.is_about(position);
        self.knowledge.as_mut().filter(|_| is_valid)
    }

    /// Whether a position that is not won can be solved, if that shows without a search.
    pub(super) fn settle_without_search(
        &mut self,
        position: &Level,
        allowance: &Allowance,
    ) -> Option<bool> {
        self.knowledge_of(position).and_then(|it| it.is_solvable(position)).or_else(|| {
            let (analysis, memory) =
                (self.knowledge.as_ref().map(|it| &it.analysis), &self.options.memory);
            let test = |meter: &mut _| fails_deadlock_tests(analysis, position, memory, meter);
            let is_dead = !position.is_circular() && allowance.metered(u64::MAX, test) == Ok(true);
            is_dead.then_some(false)
        })
    }

    /// A run from a game's position, which must not be won, for the caller to drive.
    pub(crate) fn solver_for(&mut self, game: &Game, options: &Options) -> Solver {
        let allowance = Allowance::new(options);
        let position = self.enter(game, &allowance);
        self.solver(&position, options, &allowance)
    }

    /// As [`Oracle::solve`], with other options and within an allowance.
    pub(super) fn solve_within(
        &mut self,
        game: &Game,
        options: &Options,
        allowance: &Allowance,
    ) -> Outcome {
        let position = self.enter(game, allowance);
        if self.is_won(game, &position) {
            return Outcome::won(options.metric);
        }
        let mut solver = self.solver(&position, options, allowance);
        solver.assume(self.last_solution.as_ref().and_then(|it| it.rest_at(&position)), (0, 0));
        let mut outcome = solver.run();
        self.learn(&position, &solver);
        if let Some(moves) = &mut outcome.solution {
            self.last_solution = Some(LastSolution::new(&position, moves, &self.options));
            if game.rules() == Rules::Push {
                *moves = game.continuation(moves);
            }
        }
        outcome
    }

    /// A solution that [`Oracle::solve`] would start from.
    pub(super) fn known_solution(&mut self, position: &Level) -> Option<Moves> {
        let metric = self.options.metric;
        let recalled =
            self.knowledge_of(position).and_then(|it| it.recall(position, metric).solution);
        recalled.or_else(|| self.last_solution.as_ref()?.rest_at(position))
    }

    /// A run from a position that is not won, which begins with all that is known.
    pub(super) fn solver(
        &mut self,
        position: &Level,
        options: &Options,
        allowance: &Allowance,
    ) -> Solver {
        let is_dead = self.settle_without_search(position, allowance) == Some(false);
        let options = allowance.limit(options);
        let mut solver = match self.knowledge_of(position) {
            None => Solver::new(position, &options),
            Some(knowledge) => {
                let mut solver = knowledge.analysis.solver(position, &options);
                let recalled = knowledge.recall(position, options.metric);
                solver.assume(recalled.solution, recalled.bound);
                solver
            }
        };
        if is_dead {
            solver.assume_unsolvable();
        }
        solver
    }

    /// Keeps what a run from a position has found and proven.
    pub(crate) fn learn(&mut self, position: &Level, solver: &Solver) {
        if let Some(knowledge) = self.knowledge_of(position) {
            knowledge.learn(position, solver);
        }
    }

    /// Whether a position can be solved. `None` if the allowance ends first.
    pub(crate) fn is_solvable(&mut self, game: &Game, allowance: &Allowance) -> Option<bool> {
        let position = self.enter(game, allowance);
        if self.is_won(game, &position) {
            return Some(true);
        }
        self.settle_without_search(&position, allowance).or_else(|| {
            let quick = self.options.clone().algorithm(Algorithm::Automatic).first_solution(true);
            let mut solver = self.solver(&position, &quick.metric(Metric::Pushes), allowance);
            let Outcome { status, progress, .. } = solver.run();
            allowance.spend(progress.nodes, progress.work);
            self.learn(&position, &solver);
            matches!(status, Status::Solved | Status::Unsolvable)
                .then_some(status == Status::Solved)
        })
    }

    /// The distance of a position of the level that was last entered.
    pub(super) fn measure(&mut self, position: &Level, allowance: &Allowance) -> Distance {
        if position.is_circular() {
            return Distance::Exact(0);
        }
        let metric = if self.options.metric.moves_first() { Metric::Moves } else { Metric::Pushes };
        match self.knowledge.as_ref().and_then(|it| it.distance(position, metric)) {
            Some(distance) => distance,
            None if allowance.is_spent() && self.knowledge.is_none() => Distance::Unknown,
            None if self.settle_without_search(position, allowance) == Some(false) => {
                Distance::Dead
            }
            None => self.race(position, metric, allowance),
        }
    }

    /// Lets the table of distances and a search take turns. The search answers one question soonest,
    /// but the work on the table goes towards all later ones.
    fn race(&mut self, position: &Level, metric: Metric, allowance: &Allowance) -> Distance {
        let mut options = self.options.clone().metric(metric).first_solution(false);
        if options.stops_at_first_solution() {
            options.algorithm = Algorithm::Automatic;
        }
        let mut solver = self.solver(position, &options, allowance);
        let mut slice = parameters::shortest_slice();
        let mut is_over = false;
        while !is_over && !allowance.is_spent() {
            let grow = |it: &mut Knowledge| it.grow_table(position, metric, slice, allowance);
            if let Some(distance) = self.knowledge.as_mut().and_then(grow) {
                return distance;
            }
            is_over = allowance.run_slice(&mut solver, slice).is_some();
            slice = (2 * slice).min(parameters::longest_slice());
        }
        self.learn(position, &solver);
        match solver.outcome() {
            Outcome { status: Status::Unsolvable, .. } => Distance::Dead,
            Outcome { solution: Some(moves), proven, .. } if proven > Proven::None => {
                Distance::Exact(metric.rank(moves.cost()).0)
            }
            _ => Distance::Unknown,
        }
    }
}
