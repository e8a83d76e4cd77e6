//! The one table of members: which searches a run has, when they begin and how much work they get.
//!
//! No one search wins on every kind of level, so several take turns. The cheapest begins alone, so
//! that an easy level pays for nothing else.

use std::sync::Arc;

use super::factory::Heading::{Backward, Forward};
use super::factory::{Factory, Shape};
use super::options::{Algorithm, Options};
use super::schedule::{Member, Phase};
use super::tasks::{Kind, LazyTask, TaskSpec};
use crate::engine::board::Way;
use crate::engine::deadlock::group_count;
use crate::engine::expand::is_zero_space;
use crate::engine::optimize;
use crate::engine::parameters::{self, head_start, proof_head_start};
use crate::engine::search::fess::Strategy;
use crate::engine::search::relaxed::Shard;
use crate::engine::search::{Incumbent, Order};
use crate::game::level::{Metric, Rules};
use crate::game::referee::Count;

pub(super) struct Row {
    pub name: &'static str,
    pub kind: Kind,
    pub phase: Phase,
    /// How much work it gets, relative to the others. The usual share is 10.
    share: u64,
    /// Its delay, or `None` if it does not suit the run.
    delay: fn(&Situation<'_>) -> Option<u64>,
}

const fn row(
    name: &'static str,
    kind: Kind,
    phase: Phase,
    share: u64,
    delay: fn(&Situation<'_>) -> Option<u64>,
) -> Row {
    Row { name, kind, phase, share, delay }
}

/// Of two members that are equally far behind, the one that stands first here runs first.
#[rustfmt::skip]
pub(super) const MEMBERS: &[Row] = {
    use Kind::{AStar, Bidirectional, DeadGroups, FeatureSpace, Plain, Relaxed};
    use Order::{BreadthFirst, Greedy, UniformCost};
    use Phase::{Diversify, Prove, Seek, Support, TieBreak};
    &[
        // On a small board nothing proves faster. The bounds on moves are weak, so it pays on larger
        // boards when moves count first.
        row("bidirectional A*", Bidirectional, Prove, 160, |it| it.bidirectional(0..=27, false)),
        row("bidirectional A*", Bidirectional, Prove, 160, |it| it.bidirectional(28..=36, true)),
        row("bidirectional A*", Bidirectional, Prove, 60, |it| it.bidirectional(37..=45, true)),
        // Many levels are far easier from one end than from the other. In the default metric, pushes
        // alone are much cheaper to prove, and their answer bounds the search for moves.
        // On a small board their area tables soon cover whole rooms, which shortens some long proofs greatly.
        row("A*", AStar(Forward), Prove, 150, |it| it.late_move_proof()),
        row("A*", AStar(Forward), Prove, 50, |it| it.first_proof().filter(|_| it.is_middling())),
        row("A*", AStar(Forward), Prove, 10, |it| it.first_proof().filter(|_| !it.is_middling())),
        row("A* on the tie-break", AStar(Forward), TieBreak, 80, |it| it.first_proof()),
        row("backward A*", AStar(Backward), Prove, 150, |it| it.late_move_proof()),
        row("backward A*", AStar(Backward), Prove, 50, |it| it.later_proof().filter(|_| it.is_middling())),
        row("backward A*", AStar(Backward), Prove, 10, |it| it.later_proof().filter(|_| !it.is_middling())),
        row("backward A* on the tie-break", AStar(Backward), TieBreak, 80, |it| it.later_proof()),
        // These give the best bounds on full-size levels, and the solutions that meet them.
        row("the relaxed proof", Relaxed(Forward), Prove, 60, |it| it.push_proof()),
        row("A* with goal macros", Kind::GoalMacros, Prove, 30, |it| it.push_proof()),
        row("the backward relaxed proof", Relaxed(Backward), Prove, 60, |it| it.push_proof()),

        // These solve most small levels. They are complete, so they also prove a level unsolvable.
        // With few boxes on a large floor nothing is faster, so the first gets most of the work.
        // A small board has at most 256 cells and a sparse one at least 1,000, so only one row applies.
        row("greedy search", Kind::Greedy(Forward), Seek, 400, |it| it.portfolio().filter(|_| it.is_sparse()).map(|_| 0)),
        row("greedy search", Kind::Greedy(Forward), Seek, 12, |it| it.portfolio().filter(|_| it.is_small())),
        row("greedy search", Kind::Greedy(Forward), Seek, 4, |it| it.portfolio().filter(|_| !it.is_sparse() && !it.is_small())),
        row("backward greedy search", Kind::Greedy(Backward), Seek, 14, |it| it.later_greedy().filter(|_| it.is_small())),
        row("backward greedy search", Kind::Greedy(Backward), Seek, 4, |it| it.later_greedy().filter(|_| !it.is_small())),
        // Packing solves most levels with a goal room, and the others those without one. Where it
        // fails on a goal room, work does more for relay than for alternating.
        row("packing", FeatureSpace(Strategy::Packing), Seek, 90, |it| it.feature_space(true).filter(|_| it.shape.has_goal_room)),
        row("packing", FeatureSpace(Strategy::Packing), Seek, 12, |it| it.minor_strategy().filter(|_| !it.shape.has_goal_room)),
        row("alternating search", FeatureSpace(Strategy::Alternating), Seek, 25, |it| it.feature_space(true).filter(|_| it.shape.has_goal_room)),
        row("alternating search", FeatureSpace(Strategy::Alternating), Seek, 45, |it| it.feature_space(true).filter(|_| !it.shape.has_goal_room)),
        row("repair search", FeatureSpace(Strategy::Repair), Seek, 80, |it| it.feature_space(true)),
        row("relay search", FeatureSpace(Strategy::Relay), Seek, 45, |it| it.minor_strategy().filter(|_| it.shape.has_goal_room)),
        row("relay search", FeatureSpace(Strategy::Relay), Seek, 15, |it| it.minor_strategy().filter(|_| !it.shape.has_goal_room)),
        // These keep one tree for long.
        row("direct search", FeatureSpace(Strategy::Direct(Way::Push)), Seek, 8, |it| it.minor_strategy()),
        row("backward direct search", FeatureSpace(Strategy::Direct(Way::Pull)), Seek, 5, |it| it.minor_strategy()),
        // Spare goals and reverse play without a jump have no backward search.
        row("direct search", FeatureSpace(Strategy::Direct(Way::Push)), Seek, 20, |it| it.feature_space(false)),
        // It finds short solutions that do not resemble the best one, which the optimizer cannot.
        row("large neighbourhood search", Kind::Neighbourhoods, Diversify, 200, |it| it.neighbourhoods()),

        // The searches that a flag names. They are all that a variant has, or an unprepared level.
        row("greedy search", Plain(Greedy), Seek, 10, |it| it.plain(Algorithm::Greedy)),
        row("iterative deepening", Kind::Deepening, Seek, 10, |it| it.plain(Algorithm::Deepening)),
        row("A*", Plain(Order::AStar), Prove, 10, |it| it.plain(Algorithm::AStar)),
        row("A* on the tie-break", Plain(Order::AStar), TieBreak, 10, |it| it.plain(Algorithm::AStar)),
        row("breadth-first search", Plain(BreadthFirst), Prove, 10, |it| it.plain(Algorithm::BreadthFirst)),
        row("breadth-first search on the tie-break", Plain(BreadthFirst), TieBreak, 10, |it| it.plain(Algorithm::BreadthFirst)),
        row("uniform-cost search", Plain(UniformCost), Prove, 10, |it| it.plain(Algorithm::UniformCost)),
        row("uniform-cost search on the tie-break", Plain(UniformCost), TieBreak, 10, |it| it.plain(Algorithm::UniformCost)),

        // Such levels are out of reach for the other searches.
        row("Zero-Space search", Kind::ZeroSpace(Greedy), Seek, 40, |it| it.zero_space(false)),
        row("Zero-Space search", Kind::ZeroSpace(Order::AStar), Seek, 40, |it| it.zero_space(true)),

        row("the table of dead pairs", DeadGroups(Forward, 2), Support, 30, |it| it.dead_groups(2)),
        row("the table of dead triples", DeadGroups(Forward, 3), Support, 30, |it| it.dead_groups(3)),
        row("the backward table of dead pairs", DeadGroups(Backward, 2), Support, 30, |it| it.backward_dead_groups(2)),
        row("the backward table of dead triples", DeadGroups(Backward, 3), Support, 30, |it| it.backward_dead_groups(3)),
    ]
};

/// The share of all the optimizer's workers together, while they are gaining.
const OPTIMIZER_SHARE: u64 = 256;

/// The threads that are left to the proofs before large neighbourhood search runs more than once.
const PROOF_THREADS: usize = 6;

/// Each shard of a relaxed proof searches the clusters again for itself, so more would gain little.
const MOST_SHARDS: usize = 8;

/// A level, and what is asked of it.
struct Situation<'a> {
    shape: Shape,
    options: &'a Options,
    is_zero_space: bool,
}

impl Situation<'_> {
    fn is_automatic(&self) -> bool {
        self.options.algorithm == Algorithm::Automatic
    }

    fn proves(&self) -> bool {
        let is_asked = self.options.algorithm == Algorithm::AStar
            || self.is_automatic() && !self.options.first_solution;
        is_asked && self.shape.is_prepared
    }

    fn bidirectional(&self, bits: std::ops::RangeInclusive<u32>, needs_moves: bool) -> Option<u64> {
        let fits = bits.contains(&self.shape.layout_bits?)
            && (self.options.metric.moves_first() || !needs_moves);
        (self.proves() && fits).then_some(0)
    }

    fn has_bidirectional(&self) -> bool {
        MEMBERS.iter().any(|row| row.kind == Kind::Bidirectional && (row.delay)(self).is_some())
    }

    /// When moves count first, bidirectional A* finishes the short proofs alone.
    fn late_move_proof(&self) -> Option<u64> {
        (self.has_bidirectional() && self.options.metric.moves_first()).then(proof_head_start)
    }

    fn first_proof(&self) -> Option<u64> {
        let delay = if self.has_bidirectional() { head_start() / 2 } else { 0 };
        (self.proves() && self.late_move_proof().is_none()).then_some(delay)
    }

    fn later_proof(&self) -> Option<u64> {
        let delay = if self.has_bidirectional() { 2 * head_start() } else { proof_head_start() };
        self.first_proof().map(|_| delay)
    }

    fn push_proof(&self) -> Option<u64> {
        (self.proves() && !self.options.metric.moves_first()).then(proof_head_start)
    }

    fn portfolio(&self) -> Option<u64> {
        (self.is_automatic() && self.shape.is_prepared)
            .then(|| if self.proves() { 3 * head_start() } else { 0 })
    }

    fn is_sparse(&self) -> bool {
        self.shape.cells >= 1000.max(100 * self.shape.boxes)
    }

    /// Whether a search over single pushes can hope to visit all the positions that matter.
    fn is_small(&self) -> bool {
        self.shape.layout_bits.is_some_and(|bits| bits <= 44)
    }

    fn is_middling(&self) -> bool {
        self.shape.layout_bits.is_some_and(|bits| (28..=45).contains(&bits))
    }

    fn later_greedy(&self) -> Option<u64> {
        self.portfolio().map(|delay| delay + self.greedy_lead() / 2)
    }

    /// How long forward greedy search runs before the feature-space searches are set up.
    fn greedy_lead(&self) -> u64 {
        let Shape { boxes, cells, flood_ticks, .. } = self.shape;
        head_start() + if self.is_sparse() { boxes * cells * flood_ticks / 16 } else { 0 }
    }

    fn feature_space(&self, is_reversible: bool) -> Option<u64> {
        let Shape { boxes, live_cells, .. } = self.shape;
        let fits = self.shape.is_reversible == is_reversible
            && boxes * live_cells <= parameters::max_macro_moves();
        self.portfolio().filter(|_| fits).map(|delay| delay + self.greedy_lead())
    }

    fn minor_strategy(&self) -> Option<u64> {
        let wait = parameters::minor_strategy_rounds() * self.shape.first_round_ticks;
        self.feature_space(true).map(|delay| delay + wait)
    }

    fn neighbourhoods(&self) -> Option<u64> {
        self.feature_space(true).filter(|_| self.proves()).map(|_| 0)
    }

    fn plain(&self, algorithm: Algorithm) -> Option<u64> {
        let Self { shape, options, .. } = self;
        let is_chosen = match (options.algorithm, algorithm) {
            (Algorithm::Automatic | Algorithm::AStar, _) if shape.is_prepared => false,
            (Algorithm::Automatic, Algorithm::Greedy) => shape.is_variant || options.first_solution,
            (Algorithm::Automatic, Algorithm::AStar) => shape.is_variant || !options.first_solution,
            (chosen, _) => chosen == algorithm,
        };
        is_chosen.then_some(0)
    }

    fn zero_space(&self, is_optimal: bool) -> Option<u64> {
        let wants_optimum =
            self.options.algorithm == Algorithm::AStar && !self.options.first_solution;
        (self.is_zero_space && wants_optimum == is_optimal).then_some(0)
    }

    /// Whether the feature-space searches get nearly all the work. They use no tables of dead groups.
    fn is_mostly_feature_space(&self) -> bool {
        self.is_automatic() && !self.proves() && !self.is_small() && !self.is_sparse()
    }

    fn dead_groups(&self, size: usize) -> Option<u64> {
        let Shape { is_prepared, boxes, live_cells, flood_ticks, .. } = self.shape;
        let groups = group_count(live_cells as usize, size) as u64;
        (is_prepared && boxes > size as u64 && !self.is_mostly_feature_space())
            .then(|| groups * flood_ticks * parameters::floods_per_group())
    }

    /// These wait for the first search that runs backwards.
    fn backward_dead_groups(&self, size: usize) -> Option<u64> {
        let start =
            if self.has_bidirectional() { 0 } else { self.portfolio().or(self.later_proof())? };
        Some(start + self.dead_groups(size).filter(|_| self.shape.is_reversible)?)
    }
}

impl Row {
    /// What this member minimises in a run with this metric, or `None` if it has no part in that.
    pub fn metric(&self, metric: Metric, is_automatic_variant: bool) -> Option<Metric> {
        let first_count = if metric.moves_first() { Metric::Moves } else { Metric::Pushes };
        match (self.kind, self.phase) {
            (_, Phase::TieBreak) => Some(metric).filter(|&metric| metric == Metric::PushesMoves),
            (Kind::Bidirectional | Kind::Neighbourhoods, _) => Some(metric),
            (Kind::AStar(_) | Kind::Plain(_), Phase::Prove) if metric.moves_first() => Some(metric),
            // Whatever the metric, a first solution comes soonest when walks are free.
            (Kind::Plain(_) | Kind::Deepening, _) if !is_automatic_variant => Some(first_count),
            _ => Some(Metric::Pushes),
        }
    }
}

/// The members of a run.
pub(super) fn choose(
    factory: &Arc<dyn Factory>,
    options: &Options,
    incumbent: &Incumbent,
) -> Vec<Member> {
    let shape = factory.shape();
    let is_zero_space =
        shape.is_prepared && incumbent.rules == Rules::Push && is_zero_space(&incumbent.level);
    let situation = Situation { shape, options, is_zero_space };
    let suits = |row: &'static Row| {
        let metric = row.metric(options.metric, shape.is_variant && situation.is_automatic())?;
        let share =
            Some(parameters::member_share(row.name, row.share)).filter(|&share| share > 0)?;
        Some((row, metric, share, (row.delay)(&situation)?))
    };
    let mut rows: Vec<_> = MEMBERS.iter().filter_map(suits).collect();
    // None of them knows about box lines.
    if options.ranking().starts_with(Count::BoxLines) {
        rows.clear();
    }
    let first_copy = rows.len() as u64;
    // With many threads, each strategy runs several times over, with other seeds.
    let is_strategy = |(row, ..): &(&Row, _, _, _)| {
        matches!(row.kind, Kind::FeatureSpace(_)) && row.phase == Phase::Seek
    };
    let strategies: Vec<_> = rows.iter().copied().filter(is_strategy).collect();
    rows.extend(strategies.iter().cycle().take(options.threads.saturating_sub(strategies.len())));
    // So does large neighbourhood search.
    let search = rows.iter().copied().find(|(row, ..)| row.kind == Kind::Neighbourhoods);
    rows.extend(search.iter().cycle().take(options.threads.saturating_sub(PROOF_THREADS + 1)));

    let mut members = Vec::new();
    for ((row, metric, share, delay), seed) in rows.into_iter().zip(0..) {
        let is_relaxed = matches!(row.kind, Kind::Relaxed(_));
        let count = if is_relaxed { options.threads.clamp(1, MOST_SHARDS) } else { 1 };
        members.extend(Shard::all(count, &options.memory).into_iter().map(|shard| {
            let spec = TaskSpec {
                kind: row.kind,
                metric,
                seed,
                shard,
                depth_step: options.depth_step,
                settings: options.settings(),
                memory: options.memory.clone(),
                factory: factory.clone(),
            };
            Member {
                name: row.name,
                phase: row.phase,
                // However many shards there are, they get twice the share of a whole search.
                share: share.min((2 * share).div_ceil(count as u64)),
                delay,
                far_slowdown: if row.phase == Phase::Diversify { 1 } else { u64::MAX },
                follows_threads: is_relaxed || seed >= first_copy,
                task: Box::new(LazyTask::Pending(spec)),
            }
        }));
    }
    let (name, phase) = ("the optimizer", Phase::Improve);
    let share = parameters::member_share(name, OPTIMIZER_SHARE);
    if situation.is_automatic() && share > 0 {
        let tasks = optimize::tasks(&incumbent.level, &options.memory, options.threads);
        let share = share.div_ceil(tasks.len() as u64);
        // The first worker begins alone, so that threads add no work to a small level.
        // There, bidirectional A* mostly ends soon after its first solution, so all of them wait.
        let first = if situation.has_bidirectional() { head_start() / 4 } else { 0 };
        let delays = std::iter::once(first).chain(std::iter::repeat(head_start()));
        members.extend(tasks.into_iter().zip(delays).map(|(task, delay)| Member {
            name,
            phase,
            share,
            delay,
            far_slowdown: if situation.proves() {
                parameters::far_optimizer_slowdown()
            } else {
                u64::MAX
            },
            follows_threads: true,
            task,
        }));
    }
    members
}
