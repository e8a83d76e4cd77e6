//! The one table of members: which searches a run has, when they begin and how much work they get.
//!
//! No one search wins on every kind of level, so several take turns. The cheapest begins alone, so
//! that an easy level pays for nothing else.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::slowdown::Pace;
use crate::engine::deadlock::group_count;
use crate::engine::expand::is_zero_space;
use crate::engine::optimize;
use crate::engine::parameters::{self, head_start, proof_head_start};
use crate::engine::search::relaxed::Shard;
use crate::engine::search::{Incumbent, Priority, Task};
use crate::engine::solver::factory::Heading::{Backward, Forward};
use crate::engine::solver::factory::{Factory, Shape};
use crate::engine::solver::options::{Algorithm, Options};
use crate::engine::solver::tasks::{Kind, LazyTask, TaskSpec};
use crate::engine::store::hash_key;
use crate::engine::strategies::Strategy;
use crate::game::level::{Metric, Rules};
use crate::game::referee::Count;

/// When a member runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Until there is a solution.
    Seek,
    /// Once there is a solution.
    Improve,
    /// While the members that improve it are stalled.
    Diversify,
    /// Once the first count of the metric is proven.
    TieBreak,
    /// Throughout.
    Prove,
    /// As long as some member of another phase does.
    Support,
}

/// A task and its claim on the threads.
pub(crate) struct Member {
    pub name: &'static str,
    pub phase: Phase,
    /// How much work it gets, relative to the others. The usual share is 10.
    pub share: u64,
    /// How many ticks a member with the usual share gets before this one begins.
    pub delay: u64,
    pub pace: Pace,
    /// Whether it is one of several whose number depends on the threads.
    pub follows_threads: bool,
    pub task: Box<dyn Task>,
}

pub(crate) struct Row {
    pub name: &'static str,
    pub kind: Kind,
    phase: Phase,
    /// The member's share, and its delay. That is `None` if the member does not suit the run.
    share: fn(&Situation<'_>) -> u64,
    delay: fn(&Situation<'_>) -> Option<u64>,
}

const fn row(
    name: &'static str,
    kind: Kind,
    phase: Phase,
    share: fn(&Situation<'_>) -> u64,
    delay: fn(&Situation<'_>) -> Option<u64>,
) -> Row {
    Row { name, kind, phase, share, delay }
}

/// Of two members that are equally far behind, the one that stands first here runs first.
#[rustfmt::skip]
pub(crate) const MEMBERS: &[Row] = {
    use Kind::{AStar, Bidirectional, DeadGroups, FeatureSpace, Plain, Relaxed};
    use Priority::{BreadthFirst, Greedy, UniformCost};
    use Phase::{Diversify, Improve, Prove, Seek, Support, TieBreak};
    &[
        // Nothing proves a small board faster, or the moves on any board that this search takes.
        row("bidirectional A*", Bidirectional, Prove, |it| it.bidirectional_share(), |it| it.has_bidirectional().then_some(0)),
        // Many levels are far easier from one end than from the other. In the default metric, pushes
        // alone are much cheaper to prove, and their answer bounds the search for moves.
        row("A*", AStar(Forward), Prove, |it| it.a_star_share(), |it| it.late_move_proof().or(it.first_proof())),
        row("A* on the tie-break", AStar(Forward), TieBreak, |_| 80, |it| it.first_proof()),
        row("backward A*", AStar(Backward), Prove, |it| it.a_star_share(), |it| it.later_proof()),
        row("backward A* on the tie-break", AStar(Backward), TieBreak, |_| 80, |it| it.later_proof()),
        // These give the best bounds on full-size levels, and the solutions that meet them.
        row("the relaxed proof", Relaxed(Forward), Prove, |_| 60, |it| it.push_proof()),
        row("the backward relaxed proof", Relaxed(Backward), Prove, |_| 60, |it| it.push_proof()),

        // These solve most small levels. They are complete, so they also prove a level unsolvable.
        // With few boxes on a large floor nothing is faster, so the first gets most of the work.
        row("greedy search", Kind::Greedy(Forward), Seek, |it| if it.is_sparse() { 400 } else if it.is_small() { 12 } else { 4 }, |it| it.first_greedy()),
        row("backward greedy search", Kind::Greedy(Backward), Seek, |it| if it.is_small() { 14 } else { 4 }, |it| it.later_greedy()),
        // The more boxes or islands a level has, the more it gains by being solved a window at a time.
        row("window search", Kind::Windows, Seek, |it| it.window_share(), |it| it.windows()),
        // Packing solves most small goal rooms in its first round. The relay solves most levels that last.
        row("packing", FeatureSpace(Strategy::Packing), Seek, |it| it.packing_share(), |it| if it.shape.has_goal_room { it.main_strategy() } else { it.minor_strategy() }),
        row("relay search", FeatureSpace(Strategy::Relay), Seek, |_| 150, |it| it.main_strategy()),
        // With spare goals, or in reverse play without a jump, there is no backward search for those two.
        row("direct search", FeatureSpace(Strategy::Direct), Seek, |_| 25, |it| it.feature_space().filter(|_| !it.shape.is_reversible)),
        // It finds short solutions that do not resemble the best one, which the optimizer cannot.
        row("large neighbourhood search", Kind::Neighbourhoods, Diversify, |_| 200, |it| it.main_strategy().filter(|_| it.proves()).map(|_| 0)),

        // The searches that a flag names. They are all that a variant has, or an unprepared level.
        row("greedy search", Plain(Greedy), Seek, |_| 10, |it| it.plain(Algorithm::Greedy)),
        row("iterative deepening", Kind::Deepening, Seek, |_| 10, |it| it.plain(Algorithm::Deepening)),
        row("A*", Plain(Priority::AStar), Prove, |_| 10, |it| it.plain(Algorithm::AStar)),
        row("A* on the tie-break", Plain(Priority::AStar), TieBreak, |_| 10, |it| it.plain(Algorithm::AStar)),
        row("breadth-first search", Plain(BreadthFirst), Prove, |_| 10, |it| it.plain(Algorithm::BreadthFirst)),
        row("breadth-first search on the tie-break", Plain(BreadthFirst), TieBreak, |_| 10, |it| it.plain(Algorithm::BreadthFirst)),
        row("uniform-cost search", Plain(UniformCost), Prove, |_| 10, |it| it.plain(Algorithm::UniformCost)),
        row("uniform-cost search on the tie-break", Plain(UniformCost), TieBreak, |_| 10, |it| it.plain(Algorithm::UniformCost)),

        // Such levels are out of reach for the other searches.
        row("Zero-Space search", Kind::ZeroSpace(Greedy), Seek, |_| 40, |it| it.zero_space(false)),
        row("Zero-Space search", Kind::ZeroSpace(Priority::AStar), Seek, |_| 40, |it| it.zero_space(true)),

        row("the table of dead pairs", DeadGroups(Forward, 2), Support, |_| 30, |it| it.dead_groups(2)),
        row("the table of dead triples", DeadGroups(Forward, 3), Support, |_| 30, |it| it.dead_groups(3)),
        row("the backward table of dead pairs", DeadGroups(Backward, 2), Support, |_| 30, |it| it.backward_dead_groups(2)),
        row("the backward table of dead triples", DeadGroups(Backward, 3), Support, |_| 30, |it| it.backward_dead_groups(3)),

        // The share is that of all its workers together.
        row("the optimizer", Kind::Optimizer, Improve, |_| 256, |it| it.optimizer()),
    ]
};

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

    /// Whether the automatic engine runs without its proofs.
    fn only_seeks(&self) -> bool {
        self.is_automatic() && !self.proves()
    }

    /// Whether the number of ways to place the boxes has about so many binary digits.
    fn has_layout_bits(&self, bits: RangeInclusive<u32>) -> bool {
        self.shape.layout_bits.is_some_and(|own| bits.contains(&own))
    }

    /// The bounds on moves are weak, so bidirectional A* pays on any board when moves count first.
    fn has_bidirectional(&self) -> bool {
        let most_bits = if self.options.metric.moves_first() { u32::MAX } else { 27 };
        self.proves() && self.has_layout_bits(0..=most_bits)
    }

    /// A large board is seldom proven in moves, so the searches for a solution keep most of the work there.
    fn bidirectional_share(&self) -> u64 {
        if self.is_automatic() && !self.has_layout_bits(0..=45) { 20 } else { 240 }
    }

    /// On a board of middling size the area tables of A* soon cover whole rooms, which shortens some
    /// long proofs greatly.
    fn a_star_share(&self) -> u64 {
        if self.has_layout_bits(28..=45) && !self.has_bidirectional() { 50 } else { 10 }
    }

    /// When moves count first, bidirectional A* finishes nearly every proof first, and the short ones alone.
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

    /// The delay of the automatic engine's first searches for a solution, if the run has those.
    fn portfolio(&self) -> Option<u64> {
        (self.is_automatic() && self.shape.is_prepared)
            .then(|| if self.proves() { 3 * head_start() } else { 0 })
    }

    fn is_sparse(&self) -> bool {
        self.shape.cells >= 1000.max(100 * self.shape.boxes)
    }

    /// Whether a search over single pushes can hope to visit all the positions that matter.
    fn is_small(&self) -> bool {
        self.has_layout_bits(0..=44)
    }

    fn first_greedy(&self) -> Option<u64> {
        self.portfolio().map(|delay| if self.is_sparse() { 0 } else { delay })
    }

    fn later_greedy(&self) -> Option<u64> {
        self.portfolio().map(|delay| delay + self.greedy_lead() / 2)
    }

    /// How long forward greedy search runs before the feature-space searches are set up.
    fn greedy_lead(&self) -> u64 {
        let Shape { boxes, cells, flood_ticks, .. } = self.shape;
        head_start() + if self.is_sparse() { boxes * cells * flood_ticks / 16 } else { 0 }
    }

    /// On a huge board one node can outlast all of window search, so the wait grows with a node's cost.
    fn feature_space(&self) -> Option<u64> {
        let macro_moves = self.shape.boxes * self.shape.live_cells;
        let wait = self.greedy_lead() + macro_moves * self.shape.flood_ticks / 64;
        self.portfolio()
            .filter(|_| macro_moves <= parameters::max_macro_moves())
            .map(|delay| delay + wait)
    }

    fn windows(&self) -> Option<u64> {
        let Shape { is_reversible, is_square, boxes, islands, .. } = self.shape;
        let delay = match boxes < parameters::early_window_boxes() && islands == 0 {
            true => self.minor_strategy(),
            false => self.portfolio().map(|delay| delay + self.greedy_lead()),
        };
        delay.filter(|_| {
            is_reversible
                && is_square
                && (boxes >= parameters::least_window_level_boxes() || islands > 0)
        })
    }

    fn packing_share(&self) -> u64 {
        let Shape { has_goal_room, boxes, .. } = self.shape;
        if has_goal_room && boxes <= parameters::most_packing_boxes() { 90 } else { 12 }
    }

    fn window_share(&self) -> u64 {
        let share = self.shape.boxes.pow(2) / parameters::window_share_divisor();
        let share = share.max(self.shape.islands * parameters::share_per_island());
        share.clamp(parameters::least_window_share(), parameters::most_window_share())
    }

    fn main_strategy(&self) -> Option<u64> {
        self.feature_space().filter(|_| self.shape.is_reversible)
    }

    fn minor_strategy(&self) -> Option<u64> {
        let wait = parameters::minor_strategy_rounds() * self.shape.first_round_ticks;
        self.main_strategy().map(|delay| delay + wait)
    }

    /// Bidirectional A* mostly ends soon after its first solution, so the optimizer waits for that.
    fn optimizer(&self) -> Option<u64> {
        self.is_automatic().then(|| if self.has_bidirectional() { head_start() / 4 } else { 0 })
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
        self.only_seeks() && !self.is_small() && !self.is_sparse()
    }

    fn dead_groups(&self, size: usize) -> Option<u64> {
        let Shape { is_prepared, boxes, live_cells, flood_ticks, .. } = self.shape;
        let cost =
            group_count(live_cells as usize, size) * flood_ticks * parameters::floods_per_group();
        (is_prepared && boxes > size as u64 && !self.is_mostly_feature_space())
            .then(|| cost * if self.only_seeks() { parameters::greedy_table_delay() } else { 1 })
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
pub(crate) fn choose(
    factory: &Arc<dyn Factory>,
    options: &Options,
    incumbent: &Incumbent,
) -> Vec<Member> {
    let shape = factory.shape();
    let is_zero_space =
        shape.is_prepared && incumbent.rules == Rules::Push && is_zero_space(&incumbent.level);
    let situation = Situation { shape, options, is_zero_space };
    // Only the optimizer knows about box lines.
    let may_search = !options.ranking().starts_with(Count::BoxLines);
    let suits = |row: &'static Row| {
        let metric = row.metric(options.metric, shape.is_variant && situation.is_automatic())?;
        let share = parameters::member_share(row.name, (row.share)(&situation));
        let delay = (row.delay)(&situation)?;
        (share > 0 && (may_search || row.kind == Kind::Optimizer)).then_some(Chosen {
            row,
            metric,
            share,
            delay,
            copy: 0,
        })
    };
    let mut chosen: Vec<_> = MEMBERS.iter().filter_map(suits).collect();
    incumbent.announce(|| {
        let shares = chosen.iter().map(|it| format!("{} {}", it.row.name, it.share));
        format!("the shares are: {}", Vec::from_iter(shares).join(", "))
    });

    // With many threads, the searches that draw at random run several times over, with other seeds.
    let of_kind = |is_wanted: fn(Kind) -> bool| {
        Vec::from_iter(chosen.iter().copied().filter(|it| is_wanted(it.row.kind)))
    };
    let strategies = of_kind(|kind| matches!(kind, Kind::FeatureSpace(_) | Kind::Windows));
    let neighbourhoods = of_kind(|kind| kind == Kind::Neighbourhoods);
    // A member that is due most of the work would gain little from a thread of its own.
    let total_share: u64 = strategies.iter().map(|it| it.share).sum();
    let leaders =
        Vec::from_iter(strategies.iter().copied().filter(|it| 3 * it.share > 2 * total_share));
    let seekers = if leaders.is_empty() { &strategies } else { &leaders };
    for (originals, busy_threads) in
        [(seekers, seekers.len()), (&neighbourhoods, PROOF_THREADS + 1)]
    {
        let copies = originals.iter().cycle().zip(1..).map(|(&it, copy)| Chosen { copy, ..it });
        chosen.extend(copies.take(options.threads.saturating_sub(busy_threads)));
    }
    chosen.into_iter().flat_map(|it| it.members(factory, &situation)).collect()
}

/// A row that suits a run.
#[derive(Clone, Copy)]
struct Chosen {
    row: &'static Row,
    metric: Metric,
    share: u64,
    delay: u64,
    /// 0 for the member itself. Its copies have higher numbers.
    copy: u64,
}

impl Chosen {
    /// The seed follows from the member's name, so that switching one member off leaves the course of
    /// the others alone. It has 32 bits, since a search derives further seeds from it.
    fn seed(self) -> u64 {
        hash_key(&Vec::from_iter(self.row.name.bytes().map(u64::from).chain([self.copy]))) >> 32
    }

    /// The row's one member, or on several threads the shards of a relaxed proof or the optimizer's workers.
    fn members(self, factory: &Arc<dyn Factory>, situation: &Situation<'_>) -> Vec<Member> {
        let Self { row: &Row { name, kind, phase, .. }, metric, share, delay, copy } = self;
        let Situation { shape, options, .. } = situation;
        let lazy = |shard| {
            let spec = TaskSpec {
                seed: self.seed(),
                shard,
                ..TaskSpec::new(kind, metric, factory, options)
            };
            Box::new(LazyTask::Pending(spec)) as Box<dyn Task>
        };
        let (tasks, share_of_all) = match kind {
            Kind::Optimizer => {
                (optimize::tasks(shape.is_variant, &options.memory, options.threads), share)
            }
            // However many shards there are, they get twice the share of a whole search.
            Kind::Relaxed(_) => {
                let shards = Shard::all(options.threads.min(MOST_SHARDS), &options.memory);
                (shards.into_iter().map(lazy).collect(), 2 * share)
            }
            _ => (vec![lazy(None)], share),
        };
        let pace = match kind {
            Kind::Bidirectional if metric.moves_first() => Pace::Even,
            Kind::Bidirectional => Pace::Proof { spared_nodes: 0 },
            Kind::AStar(_) | Kind::Plain(_) => {
                Pace::Proof { spared_nodes: parameters::overtaken_nodes() }
            }
            Kind::FeatureSpace(_)
                if situation.has_layout_bits(0..=parameters::exhaustible_bits() as u32) =>
            {
                Pace::OnTrial
            }
            Kind::Optimizer => Pace::Optimizer { has_proofs: situation.proves() },
            Kind::Neighbourhoods => Pace::Neighbourhoods,
            _ => Pace::Even,
        };
        let share = share.min(share_of_all.div_ceil(tasks.len() as u64));
        let follows_threads = copy > 0 || matches!(kind, Kind::Relaxed(_) | Kind::Optimizer);
        let member = |(at, task)| {
            // The optimizer's first worker begins alone, so that threads add no work to a small level.
            let delay = if kind == Kind::Optimizer && at > 0 { head_start() } else { delay };
            Member { name, phase, share, delay, pace, follows_threads, task }
        };
        tasks.into_iter().enumerate().map(member).collect()
    }
}
