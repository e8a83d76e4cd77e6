//! The search of one small level: a learned feature-space search, on the narrowest sets that fit.

use fastrand::Rng;

use super::crop::SmallLevel;
use super::floor::BoxMove;
use super::plain::{PlainOutcome, PlainSearch};
use crate::engine::board::{Cell, CellMap, Cells, Maze, State, with_width};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::deadlock::Rule;
use crate::engine::expand::{Pruner, Settings, SinglePushes};
use crate::engine::parameters;
use crate::engine::policy::{LEARNED_ORDERS, Learned, Ranker, Weights, learned_weighing};
use crate::engine::problem::Problem;
use crate::engine::search::fess::{
    AnyPath, DeadlockScreen, GuidedSpace, NoveltyRule, Tree, TreeSettings, TurnOrder, Weighing,
};
use crate::engine::strategies::{SearchContext, TimedTree};

/// What the searches of all windows are built from.
pub(super) struct LocalSetup {
    settings: Settings,
    weights: Weights,
    pub memory: MemoryLimit,
}

/// How the search of a small level has ended.
pub(super) enum WindowOutcome {
    Solved(Vec<BoxMove>),
    /// The search has run out of patience. These moves lead to its best position.
    Stalled(Vec<BoxMove>),
    /// The small level has no solution. Progress in it would lead into a dead end.
    Dead,
}

type MoveReader = Box<dyn Fn(&[u64]) -> Vec<BoxMove> + Send>;

/// What the search of a small level is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WindowAim {
    Solution,
    /// A solution, or else a better position. A small level that is dead from the start is searched
    /// too, since the held boxes may be all that is wrong with it.
    Progress,
}

#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub aim: WindowAim,
    /// For the board's cells.
    pub blame: &'a CellMap<u32>,
    /// The search ends after so many ticks without progress.
    pub patience: u64,
}

/// Why a small level is not searched.
pub(super) enum WindowRefusal {
    /// Only a solution would do, and the small level has none.
    Dead,
    TooLargeForTheRanker,
}

pub(super) struct LocalSearch {
    tree: TimedTree,
    patience: u64,
    /// If only a solution will do, this search gets as much work as the tree.
    plain: Option<PlainSearch>,
    /// How many more ticks the tree has had than the plain search.
    lead: i64,
    /// Whether the small level is dead from the start, and is searched for what can be gained all the same.
    is_lenient: bool,
    /// Turns the keys of a path into moves on the board.
    read_moves: MoveReader,
}

impl LocalSetup {
    pub fn new<const W: usize>(context: &SearchContext<W>) -> Self {
        Self {
            settings: Settings { observer: None, ..context.settings.clone() },
            weights: context.weights.clone(),
            memory: context.problems[0].memory.clone(),
        }
    }

    pub fn search(
        &self,
        level: SmallLevel,
        terms: Terms<'_>,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Result<LocalSearch, WindowRefusal>, Halt> {
        with_width!(level.graph, W => match const { Ranker::<W>::EXISTS } {
            true => self.search_in::<W>(level, terms, random, meter),
            false => Ok(Err(WindowRefusal::TooLargeForTheRanker)),
        })
    }

    fn search_in<const W: usize>(
        &self,
        level: SmallLevel,
        Terms { aim, blame, patience }: Terms<'_>,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Result<LocalSearch, WindowRefusal>, Halt> {
        let SmallLevel { graph, originals, way, player, boxes, targets, zone, exits } = level;
        meter.spend(20_000 + 200 * graph.cells.len() as u64);
        let [boxes, targets, zone, exits] =
            [boxes, targets, zone, exits].map(Cells::<W>::from_iter);
        let mut own_blame = graph.map(0);
        graph.cells.iter().for_each(|&cell| own_blame[cell] = blame[originals[cell]]);
        let (board, root) = ((Maze::new(graph), way), State { boxes, player });
        let problem = Problem::between(board, root, (targets, None), zone, &self.memory, meter);

        let (maze, mut pruner) = (problem.maze.clone(), Pruner::new(&problem, &self.settings));
        pruner.grant(parameters::macro_test_floods());
        let is_lenient =
            pruner.is_dead_past_frozen_boxes(&root, [maze.region(&root), boxes], meter);
        let parts_exits = || {
            exits.first().is_some_and(|it| !exits.is_within(maze.reach(it, maze.floor - targets)))
        };
        if aim == WindowAim::Solution && (is_lenient || parts_exits()) {
            return Ok(Err(WindowRefusal::Dead));
        }
        let rules = self.settings.rules.filter(|rule| !is_lenient || rule == Rule::Freeze);

        let Some(mut ranker) = Ranker::new(&problem, targets, &self.weights, meter) else {
            return Ok(Err(WindowRefusal::TooLargeForTheRanker));
        };
        ranker.most_moves = parameters::most_chosen_moves() as usize;
        let order = LEARNED_ORDERS[random.u32(..LEARNED_ORDERS.len() as u32) as usize];
        let guide = Box::new(Learned::new(ranker, order, own_blame).with_exits(exits));
        let screen = Box::new(DeadlockScreen { needs_bound: false });
        let settings = Settings { rules, ..self.settings.clone() };
        let space = GuidedSpace::new([&problem; 2], guide, screen, &settings);
        let weighing = Weighing {
            fading: parameters::window_fading_percent() as u32,
            ..learned_weighing(NoveltyRule::None, random.u32(..2).into())
        };
        let settings = TreeSettings {
            weighing,
            turns: TurnOrder::ByRank,
            seed: random.u64(..),
            perimeter: None,
        };
        let tree = TimedTree { tree: Tree::new(space, settings, AnyPath)?, ticks_left: patience };

        let plain = (aim == WindowAim::Solution).then(|| {
            let (own, expander) =
                (problem.clone(), SinglePushes::new(&problem, &self.settings, meter));
            let may_end =
                move |key: &[u64]| exits.is_within(own.maze.region(&own.codec.decode(key)));
            PlainSearch::new(Box::new(expander), Box::new(may_end), &self.memory, meter)
        });
        let plain = plain.transpose()?;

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
        Ok(Ok(LocalSearch { tree, patience, plain, lead: 0, is_lenient, read_moves }))
    }
}

impl LocalSearch {
    /// Works until the meter is spent or the search is over.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<Option<WindowOutcome>, Halt> {
        while meter.is_running() {
            let before = meter.ticks;
            if let Some(plain) = self.plain.as_mut().filter(|_| self.lead > 0) {
                let outcome = plain.turn(meter)?;
                self.lead -= (meter.ticks - before) as i64;
                return Ok(Some(match outcome {
                    PlainOutcome::Running => continue,
                    PlainOutcome::Solved(path) => WindowOutcome::Solved((self.read_moves)(&path)),
                    PlainOutcome::Exhausted => WindowOutcome::Dead,
                }));
            }
            let goes_on = self.tree.turn(self.patience, meter, None)?;
            self.lead += (meter.ticks - before) as i64;
            let TimedTree { tree, ticks_left } = &self.tree;
            return Ok(Some(match &tree.solution {
                Some(path) => WindowOutcome::Solved((self.read_moves)(path)),
                None if !goes_on && (!self.is_lenient || tree.statistics().stored < 3) => {
                    WindowOutcome::Dead
                }
                None if *ticks_left == 0 => {
                    WindowOutcome::Stalled((self.read_moves)(&tree.best_path()))
                }
                None => continue,
            }));
        }
        Ok(None)
    }
}
