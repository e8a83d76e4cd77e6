//! The rules as the search for a certificate sees them: on keys, so that it is compiled once.

use std::sync::Arc;

use crate::board::{
    Cell, CellGraph, Cells, Distances, KeyCodec, MacroSearch, Push, PushSet, State, UNREACHABLE,
};
use crate::bound::{Clusters, Duals};
use crate::budget::{Halt, Meter};
use crate::deadlock::{GroupBuilder, group_count, is_fatal, pi_corral, pushes_of_subset};
use crate::parameters;
use crate::problem::Problem;

/// A step to a position, which is kept beside it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub push: Option<Push>,
    pub excess: u32,
    /// Whether it freezes a box off the goals, or makes a dead pair or triple.
    pub is_fatal: bool,
}

/// Positions, as keys that lie end to end, and the steps that lead to them.
#[derive(Default)]
pub(super) struct Steps {
    pub keys: Vec<u64>,
    pub steps: Vec<Step>,
}

impl Steps {
    pub fn iter(&self) -> impl Iterator<Item = (&[u64], Step)> {
        let words = self.keys.len().checked_div(self.steps.len()).unwrap_or(1);
        self.keys.chunks_exact(words).zip(self.steps.iter().copied())
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.steps.clear();
    }
}

pub(super) trait Game {
    fn graph(&self) -> &CellGraph;

    fn codec(&self) -> &KeyCodec;

    fn distances(&self) -> &Distances;

    /// The price of each goal, in reading order.
    fn prices(&self) -> &[u32];

    /// The positions that every solution passes one of. The excess of each step is the bound on
    /// pushes that the prices alone give for such a solution.
    fn openings(&mut self, steps: &mut Steps);

    /// The sum of the boxes' values, which falls as a solution comes near.
    fn value(&self, key: &[u64]) -> u32;

    /// The excess of stopping here, if the position is solved.
    fn final_excess(&self, key: &[u64]) -> Option<u32>;

    /// The pushes that need trying.
    fn successors(&mut self, key: &[u64], steps: &mut Steps, meter: &mut Meter)
    -> Result<(), Halt>;

    /// The boxes of the PI-corral to which [`Game::successors`] keeps, if it keeps to one.
    fn fence(&mut self, key: &[u64], meter: &mut Meter) -> Vec<Cell>;

    /// The position without the boxes that have a free run to a goal, unless none is left.
    fn core(&mut self, key: &[u64], meter: &mut Meter) -> Option<&[u64]>;

    /// The position's clusters, as keys that lie end to end.
    fn clusters(&self, key: &[u64], meter: &mut Meter) -> Vec<u64>;

    /// A smallest set of the boxes for which the push that led to a position is still fatal.
    fn culprits(&mut self, key: &[u64], push: Push, meter: &mut Meter) -> &[u64];

    /// Builds the tables of dead pairs and triples that cost less than the work done so far.
    fn prepare(&mut self, meter: &mut Meter) -> Result<(), Halt>;
}

pub(super) struct PricedGame<const W: usize> {
    problem: Arc<Problem<W>>,
    prices: Vec<u32>,
    /// The most that the boxes can pay in prices, which a whole solution is charged.
    highest_prices: u32,
    duals: Duals<W>,
    boxes: usize,
    live_cells: usize,
    /// The size of the next table of dead groups.
    group_size: usize,
    macros: MacroSearch<W>,
    pushes: PushSet<W>,
    key: Vec<u64>,
}

impl<const W: usize> PricedGame<W> {
    pub fn new(problem: Arc<Problem<W>>, prices: Vec<u32>) -> Self {
        let mut sorted = prices.clone();
        sorted.sort_unstable();
        Self {
            highest_prices: sorted.iter().rev().take(problem.origin.len()).sum(),
            duals: Duals::with_surcharges(&problem, &prices),
            boxes: problem.origin.len(),
            live_cells: problem.live.len(),
            problem,
            prices,
            group_size: 2,
            macros: MacroSearch::default(),
            pushes: PushSet::NONE,
            key: Vec::new(),
        }
    }

    fn decode(&self, key: &[u64]) -> (Cells<W>, Cells<W>) {
        let state = self.problem.codec.decode(key);
        (state.boxes, self.problem.maze.region(&state))
    }

    #[inline(never)]
    fn encode(problem: &Problem<W>, state: State<W>, keys: &mut Vec<u64>) {
        let player = problem.maze.region(&state).lowest();
        problem.codec.encode(&State { player, ..state }, keys);
    }

    fn key_of(&mut self, state: State<W>) -> &[u64] {
        self.key.clear();
        Self::encode(&self.problem, state, &mut self.key);
        &self.key
    }

    /// Adds the step of a push, after `excess` has been spent.
    fn add(&self, boxes: Cells<W>, push: Push, excess: u32, steps: &mut Steps) {
        let (problem, boxes) = (&*self.problem, boxes.without(push.from).with(push.to));
        Self::encode(problem, State { boxes, player: push.end }, &mut steps.keys);
        let (excess, is_fatal) = (excess + self.duals.excess(push), is_fatal(problem, boxes, push));
        steps.steps.push(Step { push: Some(push), excess, is_fatal });
    }
}

impl<const W: usize> Game for PricedGame<W> {
    fn graph(&self) -> &CellGraph {
        &self.problem.maze
    }

    fn codec(&self) -> &KeyCodec {
        &self.problem.codec
    }

    fn distances(&self) -> &Distances {
        &self.problem.distances
    }

    fn prices(&self) -> &[u32] {
        &self.prices
    }

    fn openings(&mut self, steps: &mut Steps) {
        steps.clear();
        let problem = self.problem.clone();
        for root in problem.roots() {
            let value = self.duals.sum(&root);
            if value >= UNREACHABLE as u32 {
                continue;
            }
            let excess = value - self.highest_prices;
            if root.boxes.is_within(problem.targets) {
                problem.pushes(root.boxes, problem.maze.region(&root), &mut self.pushes);
                for push in self.pushes.iter(&problem.maze, problem.way) {
                    self.add(root.boxes, push, excess, steps);
                }
            } else {
                Self::encode(&problem, root, &mut steps.keys);
                steps.steps.push(Step { push: None, excess, is_fatal: false });
            }
        }
    }

    fn value(&self, key: &[u64]) -> u32 {
        self.duals.sum(&self.problem.codec.decode(key))
    }

    fn final_excess(&self, key: &[u64]) -> Option<u32> {
        let (problem, state) = (&*self.problem, self.problem.codec.decode(key));
        if !state.boxes.is_within(problem.targets) {
            return None;
        }
        let prices = problem.targets.into_iter().zip(&self.prices);
        let paid: u32 = prices.filter(|it| state.boxes.contains(it.0)).map(|it| it.1).sum();
        let paid = if state.boxes.len() == self.boxes { self.highest_prices } else { paid };
        Some(paid - self.duals.sum(&state))
    }

    fn successors(
        &mut self,
        key: &[u64],
        steps: &mut Steps,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        steps.clear();
        let ((boxes, region), maze) = (self.decode(key), &*self.problem.maze);
        pushes_of_subset(&self.problem, (boxes, region), &mut self.pushes, meter);
        meter.spend(5 * maze.flood_ticks());
        for push in self.pushes.iter(maze, self.problem.way) {
            self.add(boxes, push, 0, steps);
            meter.spend(3 * maze.flood_ticks());
            meter.poll()?;
        }
        meter.poll()
    }

    fn fence(&mut self, key: &[u64], meter: &mut Meter) -> Vec<Cell> {
        let (boxes, region) = self.decode(key);
        self.problem.pushes(boxes, region, &mut self.pushes);
        let fence = pi_corral(&self.problem, (boxes, region), Cells::NONE, &self.pushes, meter);
        Vec::from_iter(fence.filter(|&it| !self.pushes.boxes.is_within(it)).unwrap_or_default())
    }

    fn core(&mut self, key: &[u64], meter: &mut Meter) -> Option<&[u64]> {
        let position = self.decode(key);
        let (boxes, region) = self.duals.clear(&self.problem, position, &mut self.macros, meter);
        meter.spend(3 * self.problem.maze.flood_ticks());
        (!boxes.is_empty()).then(|| self.key_of(State { boxes, player: region.lowest() }))
    }

    fn clusters(&self, key: &[u64], meter: &mut Meter) -> Vec<u64> {
        let ((boxes, region), mut keys) = (self.decode(key), Vec::new());
        let mut clusters = Clusters::new(&self.problem.maze, boxes, region);
        while let Some(cluster) = clusters.next(meter) {
            self.problem.codec.encode(&cluster, &mut keys);
        }
        keys
    }

    fn culprits(&mut self, key: &[u64], push: Push, meter: &mut Meter) -> &[u64] {
        let mut boxes: Cells<W> = self.problem.codec.decode(key).boxes;
        for cell in boxes.without(push.to) {
            meter.spend(self.problem.maze.flood_ticks());
            if meter.poll().is_ok() && is_fatal(&self.problem, boxes.without(cell), push) {
                boxes.remove(cell);
            }
        }
        self.key_of(State { boxes, player: push.end })
    }

    fn prepare(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let (problem, size) = (&*self.problem, self.group_size);
        if size > 3 || size >= self.boxes {
            return Ok(());
        }
        let floods = group_count(self.live_cells, size) as u64 * parameters::floods_per_group();
        if meter.ticks >= floods * problem.maze.flood_ticks() {
            self.group_size += 1;
            if let Some(mut builder) = GroupBuilder::new(problem, size)?
                && builder.advance(problem, meter)?
            {
                builder.publish(problem);
            }
        }
        Ok(())
    }
}
