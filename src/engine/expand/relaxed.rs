//! The relaxed game, whose optimum is a lower bound on the real one's pushes.
//!
//! A box that has a free run to a target leaves the board at once, for its value (see
//! [`crate::engine::bound::Duals`]), and no other push is tried. What is left is the position's *core*. The
//! real search must try every order in which boxes can go to their goals; this one has only to
//! untangle them. It holds on every tiling, for pushing and pulling.
//!
//! Taking a box off never raises the excess that remains, and neither does a PI-corral of the boxes
//! that are left, so the two may alternate freely.

use std::sync::Arc;

use super::realise::{Realisation, Realiser};
use crate::engine::board::{
    Cell, CellGraph, Cells, Distances, KeyCodec, MacroSearch, Push, PushSet, State, UNREACHABLE,
    Way,
};
use crate::engine::bound::{Clusters, Duals, even_prices};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::deadlock::{GroupBuilder, group_count, is_fatal, pi_corral, pushes_of_subset};
use crate::engine::parameters;
use crate::engine::problem::Problem;

/// The cost of undoing a push that no solution makes. Any would be sound.
const IMPOSSIBLE_COST: u32 = 1 << 10;

/// A step to a position, which is kept beside it.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub push: Option<Push>,
    pub excess: u32,
    /// Whether it freezes a box off the targets, or makes a dead pair or triple.
    pub is_fatal: bool,
}

/// Positions, as keys that lie end to end, and the steps that lead to them.
pub(crate) struct Edges {
    pub keys: Vec<u64>,
    pub steps: Vec<Edge>,
    charge: Charge,
}

impl Edges {
    pub fn new(memory: &MemoryLimit) -> Self {
        Self { keys: Vec::new(), steps: Vec::new(), charge: Charge::new(memory) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], Edge)> {
        let words = self.keys.len().checked_div(self.steps.len()).unwrap_or(1);
        self.keys.chunks_exact(words).zip(self.steps.iter().copied())
    }

    fn add(&mut self, step: Edge) -> Result<(), Halt> {
        self.steps.push(step);
        self.charge.resize(8 * self.keys.capacity() + size_of::<Edge>() * self.steps.capacity())
    }

    fn clear(&mut self) {
        self.keys.clear();
        self.steps.clear();
    }
}

/// A level with prices, seen through keys, so that its searches are compiled once.
pub(crate) trait RelaxedGame: Send {
    fn graph(&self) -> &CellGraph;

    fn way(&self) -> Way;

    fn codec(&self) -> &KeyCodec;

    fn distances(&self) -> &Distances;

    /// The price of each target, in reading order.
    fn prices(&self) -> &[u32];

    /// The most that the boxes can pay in prices. A solution's pushes are the values at its start,
    /// plus its excess, less this.
    fn surplus(&self) -> u32;

    /// The positions that every solution passes one of. Each step's excess includes the values at
    /// the start.
    fn openings(&mut self, steps: &mut Edges) -> Result<(), Halt>;

    /// The sum of the boxes' values, which falls as a solution comes near.
    fn value(&self, key: &[u64]) -> u32;

    /// The excess of stopping here, if the position is solved.
    fn final_excess(&self, key: &[u64]) -> Option<u32>;

    /// The pushes that need trying.
    fn successors(&mut self, key: &[u64], steps: &mut Edges, meter: &mut Meter)
    -> Result<(), Halt>;

    /// The boxes of the PI-corral to which [`RelaxedGame::successors`] keeps, if it keeps to one.
    fn fence(&mut self, key: &[u64], meter: &mut Meter) -> Vec<Cell>;

    /// The position without the boxes that have a free run to a target, unless none is left.
    fn core(&mut self, key: &[u64], meter: &mut Meter) -> Option<&[u64]>;

    /// The position with only these of its boxes.
    fn subset(&mut self, key: &[u64], boxes: &[Cell], meter: &mut Meter) -> &[u64];

    /// Brings the cells of some boxes up to date with a step from one position to another: a push, or
    /// the step to the core. A box that has left the board gets a wall.
    fn follow(&self, cells: &mut [Cell], step: [&[u64]; 2], meter: &mut Meter);

    /// The position's clusters, as keys that lie end to end.
    fn clusters(&self, key: &[u64], meter: &mut Meter) -> Vec<u64>;

    /// A search for a real solution with no more excess than a relaxed one, unless it is bound to fail.
    /// The keys lie end to end, from an opening to a position that has no core.
    fn realise(&self, keys: &[u64], meter: &mut Meter) -> Option<Box<dyn Realisation>>;

    /// The game from the other end, if there is one, with prices of its own.
    fn reversed(&self, meter: &mut Meter) -> Option<Box<dyn RelaxedGame>>;

    /// The game from the other end, if there is one. A step there costs the excess of the push that
    /// it undoes, less what is `charged` for that push, and never less than nothing.
    fn remainder(
        &self,
        charged: &dyn Fn(Push) -> u32,
        meter: &mut Meter,
    ) -> Option<Box<dyn RelaxedGame>>;

    /// A smallest set of the boxes for which the push that led to a position is still fatal.
    fn culprits(&mut self, key: &[u64], push: Push, meter: &mut Meter) -> &[u64];

    /// Builds the tables of dead pairs and triples that cost less than the work done so far.
    fn prepare(&mut self, meter: &mut Meter) -> Result<(), Halt>;
}

pub(crate) struct Relaxed<const W: usize> {
    problem: Arc<Problem<W>>,
    /// The problem in the direction of the rules, of which `problem` may be the reverse.
    forward: Arc<Problem<W>>,
    prices: Vec<u32>,
    surplus: u32,
    duals: Arc<Duals<W>>,
    boxes: usize,
    live_cells: usize,
    /// The size of the next table of dead groups.
    group_size: usize,
    macros: MacroSearch<W>,
    pushes: PushSet<W>,
    key: Vec<u64>,
}

impl<const W: usize> Relaxed<W> {
    /// The game with the prices of the start's assignment, if it has one, and otherwise with none.
    pub fn new([problem, forward]: [&Arc<Problem<W>>; 2], meter: &mut Meter) -> Self {
        let [boxes, targets] = [problem.origin, problem.targets].map(Vec::from_iter);
        let players = Vec::from_iter(problem.roots().iter().map(|root| root.player));
        let prices =
            even_prices(&problem.maze, &problem.distances, [&boxes, &targets, &players], meter);
        let prices = prices.unwrap_or_else(|| vec![0; targets.len()]);
        Self::with_duals([problem, forward], Duals::with_surcharges(problem, &prices), prices)
    }

    fn with_duals(
        [problem, forward]: [&Arc<Problem<W>>; 2],
        duals: Duals<W>,
        prices: Vec<u32>,
    ) -> Self {
        let mut sorted = prices.clone();
        sorted.sort_unstable();
        Self {
            surplus: sorted.iter().rev().take(problem.origin.len()).sum(),
            duals: Arc::new(duals),
            forward: forward.clone(),
            boxes: problem.origin.len(),
            live_cells: problem.live.len(),
            problem: problem.clone(),
            prices,
            group_size: 2,
            macros: MacroSearch::default(),
            pushes: PushSet::NONE,
            key: Vec::new(),
        }
    }

    /// The problem that is played the other way.
    fn other_end(&self, meter: &mut Meter) -> Option<&Arc<Problem<W>>> {
        let forward = &self.forward;
        if self.problem.way == forward.way { forward.reversed(meter) } else { Some(forward) }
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
    fn add(&self, boxes: Cells<W>, push: Push, excess: u32, steps: &mut Edges) -> Result<(), Halt> {
        let (problem, boxes) = (&*self.problem, boxes.without(push.from).with(push.to));
        Self::encode(problem, State { boxes, player: push.end }, &mut steps.keys);
        let (excess, is_fatal) = (excess + self.duals.excess(push), is_fatal(problem, boxes, push));
        steps.add(Edge { push: Some(push), excess, is_fatal })
    }
}

impl<const W: usize> RelaxedGame for Relaxed<W> {
    fn graph(&self) -> &CellGraph {
        &self.problem.maze
    }

    fn way(&self) -> Way {
        self.problem.way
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

    fn surplus(&self) -> u32 {
        self.surplus
    }

    fn openings(&mut self, steps: &mut Edges) -> Result<(), Halt> {
        steps.clear();
        let problem = self.problem.clone();
        for root in problem.roots() {
            let value = self.duals.sum(&root);
            if value >= UNREACHABLE as u32 {
                continue;
            }
            // A level that starts solved needs a push.
            if root.boxes.is_within(problem.targets) {
                problem.pushes(root.boxes, problem.maze.region(&root), &mut self.pushes);
                for push in self.pushes.iter(&problem.maze, problem.way) {
                    self.add(root.boxes, push, value, steps)?;
                }
            } else {
                Self::encode(&problem, root, &mut steps.keys);
                steps.add(Edge { push: None, excess: value, is_fatal: false })?;
            }
        }
        Ok(())
    }

    fn value(&self, key: &[u64]) -> u32 {
        self.duals.sum(&self.problem.codec.decode(key))
    }

    fn final_excess(&self, key: &[u64]) -> Option<u32> {
        let (problem, state) = (&*self.problem, self.problem.codec.decode(key));
        if !state.boxes.is_within(problem.targets)
            || !problem.is_finished(state.boxes, problem.maze.region(&state))
        {
            return None;
        }
        let prices = problem.targets.into_iter().zip(&self.prices);
        let paid: u32 = prices.filter(|it| state.boxes.contains(it.0)).map(|it| it.1).sum();
        let paid = if state.boxes.len() == self.boxes { self.surplus } else { paid };
        Some(paid - self.duals.sum(&state))
    }

    fn successors(
        &mut self,
        key: &[u64],
        steps: &mut Edges,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        steps.clear();
        let ((boxes, region), maze) = (self.decode(key), &*self.problem.maze);
        pushes_of_subset(&self.problem, (boxes, region), &mut self.pushes, meter);
        meter.spend(5 * maze.flood_ticks());
        for push in self.pushes.iter(maze, self.problem.way) {
            self.add(boxes, push, 0, steps)?;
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

    fn subset(&mut self, key: &[u64], boxes: &[Cell], meter: &mut Meter) -> &[u64] {
        meter.spend(5 * self.problem.maze.flood_ticks());
        let player = self.problem.codec.player(key);
        self.key_of(State { boxes: boxes.iter().copied().collect(), player })
    }

    fn follow(&self, cells: &mut [Cell], step: [&[u64]; 2], meter: &mut Meter) {
        let [before, after] = step.map(|key| self.problem.codec.decode::<W>(key).boxes);
        meter.spend(self.problem.maze.flood_ticks() + cells.len() as u64);
        let (left, arrival) = (before - after, (after - before).first().unwrap_or(Cell::WALL));
        cells.iter_mut().filter(|cell| left.contains(**cell)).for_each(|cell| *cell = arrival);
    }

    fn clusters(&self, key: &[u64], meter: &mut Meter) -> Vec<u64> {
        let ((boxes, region), mut keys) = (self.decode(key), Vec::new());
        let mut clusters = Clusters::new(&self.problem.maze, boxes, region);
        while let Some(cluster) = clusters.next(meter) {
            self.problem.codec.encode(&cluster, &mut keys);
        }
        keys
    }

    fn realise(&self, keys: &[u64], meter: &mut Meter) -> Option<Box<dyn Realisation>> {
        let (problem, relaxed) = (&self.problem, self.problem.codec.decode_all(keys));
        // The opening of a level that starts solved lies a push beyond its root.
        if problem.origin.is_within(problem.targets) {
            return None;
        }
        Some(Box::new(Realiser::new((problem, &self.duals), &relaxed, meter)?))
    }

    fn reversed(&self, meter: &mut Meter) -> Option<Box<dyn RelaxedGame>> {
        Some(Box::new(Self::new([self.other_end(meter)?, &self.forward], meter)))
    }

    fn remainder(
        &self,
        charged: &dyn Fn(Push) -> u32,
        meter: &mut Meter,
    ) -> Option<Box<dyn RelaxedGame>> {
        let (problem, forward, other) = (&*self.problem, &self.forward, self.other_end(meter)?);
        let mut costs = problem.maze.map([IMPOSSIBLE_COST; 8]);
        for push in problem.live_pushes.iter(&problem.maze, problem.way) {
            let undo = push.reversed();
            costs[undo.from][undo.direction as usize] =
                self.duals.excess(push).saturating_sub(charged(push));
        }
        meter.spend(400 * self.live_cells as u64);
        let prices = vec![0; other.targets.len()];
        Some(Box::new(Self::with_duals([other, forward], Duals::with_costs(other, costs), prices)))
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
        let floods = group_count(self.live_cells, size) * parameters::floods_per_group();
        if meter.ticks >= floods * problem.maze.flood_ticks() {
            self.group_size += 1;
            // Another game that is played the same way may have built the table.
            let tables = &problem.dead_groups;
            let table = if size == 2 { &tables.pairs } else { &tables.triples };
            if table.get().is_none()
                && let Some(mut builder) = GroupBuilder::new(problem, size)?
                && builder.advance(problem, meter)?
            {
                builder.publish(problem);
            }
        }
        Ok(())
    }
}
