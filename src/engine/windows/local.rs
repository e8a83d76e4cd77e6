//! The search of one small level: a learned feature-space search, on the narrowest sets that fit.

use std::sync::Arc;

use fastrand::Rng;

use super::crop::SmallLevel;
use super::floor::BoxMove;
use crate::engine::analysis::Analysis;
use crate::engine::board::{
    Cell, CellMap, Cells, DistanceQuery, Distances, Maze, State, with_width,
};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::Rule;
use crate::engine::expand::{Pruner, Settings};
use crate::engine::parameters;
use crate::engine::policy::{LEARNED_ORDERS, Learned, Ranker, Weights, learned_weighing};
use crate::engine::problem::Problem;
use crate::engine::search::fess::{
    AnyPath, DeadlockScreen, GuidedSpace, NoveltyRule, Tree, TreeSettings,
};
use crate::engine::strategies::TimedTree;

/// What the searches of all windows are built from.
pub(super) struct LocalSetup {
    pub settings: Settings,
    pub weights: Weights,
    pub memory: MemoryLimit,
}

/// How the search of a small level has ended.
pub(super) enum WindowOutcome {
    /// The moves of a solution, or else those to the best position.
    Moves(Vec<BoxMove>),
    /// The small level has no solution. Progress in it would lead into a dead end.
    Dead,
}

type MoveReader = Box<dyn Fn(&[u64]) -> Vec<BoxMove> + Send>;

pub(super) struct LocalSearch {
    tree: TimedTree,
    patience: u64,
    /// Whether the small level is dead from the start, and is searched for what can be gained all the same.
    pub is_lenient: bool,
    /// Turns the keys of a path into moves on the board.
    read_moves: MoveReader,
}

impl LocalSetup {
    /// A search that ends after `patience` ticks without progress. `blame` is for the board's cells.
    /// `None` if the small level is too large for the ranker.
    pub fn search(
        &self,
        level: SmallLevel,
        blame: &CellMap<u32>,
        patience: u64,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Option<LocalSearch>, Halt> {
        with_width!(level.graph, W => match const { Ranker::<W>::EXISTS } {
            true => self.search_in::<W>(level, blame, patience, random, meter),
            false => Ok(None),
        })
    }

    fn search_in<const W: usize>(
        &self,
        level: SmallLevel,
        blame: &CellMap<u32>,
        patience: u64,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Option<LocalSearch>, Halt> {
        let SmallLevel { graph, originals, way, player, boxes, targets, zone, exits } = level;
        meter.spend(20_000 + 200 * graph.cells.len() as u64);
        let distances = Distances::new(&graph, &DistanceQuery::new(way, Some(player), &targets));
        let distances = Arc::new(distances.tabulate(targets.len(), &self.memory, meter));
        let mut own_blame = graph.map(0);
        graph.cells.iter().for_each(|&cell| own_blame[cell] = blame[originals[cell]]);
        let [boxes, targets, zone, exits] =
            [boxes, targets, zone, exits].map(Cells::<W>::from_iter);
        let maze = Arc::new(Maze::new(graph));
        let analysis =
            Analysis::new(maze.clone(), way, boxes.len(), targets, distances, &self.memory);
        let problem = Problem::new(Arc::new(analysis.confined_to(zone)), boxes, Some(player));

        let (root, mut pruner) = (State { boxes, player }, Pruner::new(&problem, &self.settings));
        pruner.grant(parameters::macro_test_floods());
        let is_lenient =
            pruner.is_dead_past_frozen_boxes(&root, [maze.region(&root), boxes], meter);
        let rules = self.settings.rules.filter(|rule| !is_lenient || rule == Rule::Freeze);

        let Some(mut ranker) = Ranker::new(&problem, targets, &self.weights, meter) else {
            return Ok(None);
        };
        ranker.most_moves = parameters::most_chosen_moves() as usize;
        let order = LEARNED_ORDERS[random.u32(..LEARNED_ORDERS.len() as u32) as usize];
        let guide = Box::new(Learned::new(ranker, order, own_blame).with_exits(exits));
        let (screen, settings) = (
            Box::new(DeadlockScreen { needs_bound: false }),
            Settings { rules, ..self.settings.clone() },
        );
        let space = GuidedSpace::new([&problem; 2], guide, screen, &settings);
        let weighing = learned_weighing(NoveltyRule::None, random.u32(..2).into());
        let settings = TreeSettings { weighing, seed: random.u64(..), perimeter: None };
        let tree = TimedTree { tree: Tree::new(space, settings, AnyPath)?, ticks_left: patience };

        let read_moves = Box::new(move |keys: &[u64]| {
            let step = |pair: &[State<W>]| {
                let (from, to) = (
                    (pair[0].boxes - pair[1].boxes).lowest(),
                    (pair[1].boxes - pair[0].boxes).lowest(),
                );
                // The lowest cell of the player's region may be on the ring, but one beside a box is not.
                let player: Cell = maze.neighbours_among(to, &maze.region(&pair[1])).lowest();
                BoxMove { from: originals[from], to: originals[to], player: originals[player] }
            };
            problem.codec.decode_all(keys).windows(2).map(step).collect()
        });
        Ok(Some(LocalSearch { tree, patience, is_lenient, read_moves }))
    }
}

impl LocalSearch {
    /// Works until the meter is spent or the search is over.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<Option<WindowOutcome>, Halt> {
        while meter.is_running() {
            let goes_on = self.tree.turn(self.patience, meter, None)?;
            let TimedTree { tree, ticks_left } = &self.tree;
            let path = match &tree.solution {
                Some(path) => path,
                None if !goes_on && (!self.is_lenient || tree.statistics().stored < 3) => {
                    return Ok(Some(WindowOutcome::Dead));
                }
                None if *ticks_left == 0 => &tree.best_path(),
                None => continue,
            };
            return Ok(Some(WindowOutcome::Moves((self.read_moves)(path))));
        }
        Ok(None)
    }
}
