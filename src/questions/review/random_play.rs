//! The chance that a player wins who pushes at random, but never onto a dead square or into a freeze.
//!
//! It is low where a solution is long, where many pushes are fatal without looking so, and where the
//! boxes must move in one order. Positions are listed outwards from a solution. A small level's are
//! all listed. In a larger one, play that leaves the list counts as lost.
//!
//! Labels are ignored, and several pushers count as one who can be wherever any of them has been.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::effort::Effort;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, Cells, PushSet, Way, with_width};
use crate::engine::budget::Charge;
use crate::engine::deadlock::freezes_off_target;
use crate::questions::survey::Survey;
use crate::{BoxStep, Level, MemoryLimit};

/// The most pushes that are made to list positions, on a board whose sets of cells take one word.
const MOST_PUSHES: usize = 400_000;
/// The chances are worked out in at most so many steps along those pushes.
const MOST_UPDATES: usize = 5_000_000;
/// The iteration ends once no logarithm of a chance changes by more than this.
const PRECISION: f64 = 1e-5;

/// The boxes, and the player's region.
type Situation<const W: usize> = (Cells<W>, Cells<W>);

/// For each listed position, where its pushes lead. The start is the first, and has some.
type Graph = Vec<Vec<u32>>;
const WON: u32 = u32::MAX;

struct Play<const W: usize> {
    analysis: Analysis<W>,
    has_one_pusher: bool,
}

impl<const W: usize> Play<W> {
    /// The pushes that are not plainly fatal, as the cells that a box leaves and enters.
    fn choices(&self, (boxes, region): Situation<W>) -> Vec<(Cell, Cell)> {
        let mut pushes = PushSet::NONE;
        self.analysis.pushes(boxes, region, &mut pushes);
        let pushes = pushes.iter(&self.analysis.maze, Way::Push).map(|push| (push.from, push.to));
        let is_alive = |&(from, to): &(Cell, Cell)| {
            !freezes_off_target(&self.analysis, boxes.without(from).with(to), to)
        };
        pushes.filter(is_alive).collect()
    }

    /// The position after a push, or `None` if that wins.
    fn after(
        &self,
        (boxes, region): Situation<W>,
        (from, to): (Cell, Cell),
    ) -> Option<Situation<W>> {
        let (maze, boxes) = (&self.analysis.maze, boxes.without(from).with(to));
        let players = if self.has_one_pusher { Cells::NONE } else { region - boxes }.with(from);
        let region = maze.flood(players, maze.floor - boxes);
        (!boxes.is_within(self.analysis.targets)).then_some((boxes, region))
    }

    /// The positions of a solution before each of its pushes.
    fn along(&self, start: Situation<W>, pushes: &[BoxStep]) -> impl Iterator<Item = Situation<W>> {
        let (maze, mut pushes) = (&self.analysis.maze, pushes.iter());
        std::iter::successors(Some(start), move |&state| {
            pushes
                .next()
                .and_then(|push| self.after(state, (maze.cell(push.from), maze.cell(push.to))))
        })
    }

    fn graph(
        &self,
        seeds: impl Iterator<Item = Situation<W>>,
        effort: &Effort<'_>,
    ) -> Option<Graph> {
        let (mut ids, mut queue, mut graph) = (FxHashMap::default(), VecDeque::new(), Graph::new());
        let mut id = |state, queue: &mut VecDeque<_>| {
            let next = ids.len() as u32;
            *ids.entry(state).or_insert_with(|| {
                queue.push_back(state);
                next
            })
        };
        seeds.for_each(|state| _ = id(state, &mut queue));
        let (mut charge, mut made) = (Charge::new(&self.analysis.memory), 0);
        while let Some(state) = queue.pop_front().filter(|_| made <= MOST_PUSHES / W) {
            let nexts = self.choices(state).into_iter().map(|push| self.after(state, push));
            graph.push(nexts.map(|next| next.map_or(WON, |next| id(next, &mut queue))).collect());
            made += graph.last()?.len();
            let states = graph.len() + queue.len();
            charge.resize(16 * made + states * (100 + 4 * size_of::<Situation<W>>())).ok()?;
            if effort.is_spent() {
                return None;
            }
        }
        Some(graph)
    }
}

/// How unlikely random play is to win, in bits, given a solution. `None` if a limit comes first.
pub(super) fn bits(
    level: &Level,
    survey: &Survey,
    solution: &[BoxStep],
    memory: &MemoryLimit,
    effort: &Effort<'_>,
) -> Option<f64> {
    with_width!(survey.floor, W => bits_at_width::<W>(level, survey.analysis(level, memory), solution, effort))
}

fn bits_at_width<const W: usize>(
    level: &Level,
    analysis: Analysis<W>,
    solution: &[BoxStep],
    effort: &Effort<'_>,
) -> Option<f64> {
    let (maze, boxes) = (&analysis.maze, analysis.maze.set_of(level.boxes()));
    let start = (boxes, maze.flood(maze.set_of(level.players()), maze.floor - boxes));
    let play = Play { analysis, has_one_pusher: level.players().len() == 1 };
    // If even the solution's own positions have too many pushes, only that one way counts.
    let (mut made, mut bits) = (0, 0.0);
    for state in play.along(start, solution) {
        let choices = play.choices(state).len().max(1);
        (made, bits) = (made + choices, bits + (choices as f64).log2());
        if effort.is_spent() {
            return None;
        }
    }
    if made <= MOST_PUSHES / W {
        let graph = play.graph(play.along(start, solution), effort)?;
        bits = bits.min(-log_chance(&graph, effort)? / std::f64::consts::LN_2);
    }
    Some(bits.max(0.0))
}

/// The positions from which the game can be won, the nearest to a win first.
fn winnable(graph: &Graph) -> Vec<usize> {
    let mut parents = vec![Vec::new(); graph.len()];
    for (at, nexts) in graph.iter().enumerate() {
        for &next in nexts {
            parents.get_mut(next as usize).into_iter().for_each(|it| it.push(at as u32));
        }
    }
    let mut is_listed = Vec::from_iter(graph.iter().map(|nexts| nexts.contains(&WON)));
    let mut order = Vec::from_iter((0..graph.len()).filter(|&at| is_listed[at]));
    let mut done = 0;
    while let Some(&at) = order.get(done) {
        let parents = parents[at].iter().map(|&parent| parent as usize);
        order.extend(parents.filter(|&parent| !std::mem::replace(&mut is_listed[parent], true)));
        done += 1;
    }
    order
}

/// The logarithm of the start's chance, by Gauss-Seidel iteration. The chance itself can underflow.
fn log_chance(graph: &Graph, effort: &Effort<'_>) -> Option<f64> {
    let (order, mut chances) = (winnable(graph), vec![f64::NEG_INFINITY; graph.len()]);
    let pushes: usize = order.iter().map(|&at| graph[at].len()).sum();
    for _ in 0..MOST_UPDATES / pushes.max(1) {
        let mut change = 0.0_f64;
        for &at in &order {
            let nexts = graph[at].iter().filter_map(|&next| match next {
                WON => Some(0.0),
                _ => chances.get(next as usize).copied(),
            });
            let most = nexts.clone().fold(f64::NEG_INFINITY, f64::max);
            let sum: f64 = nexts.map(|chance| (chance - most).exp()).sum();
            let chance = most + (sum / graph[at].len() as f64).ln();
            change = change.max(chance - std::mem::replace(&mut chances[at], chance));
        }
        if effort.is_spent() {
            return None;
        } else if change < PRECISION {
            break;
        }
    }
    Some(chances[0])
}
