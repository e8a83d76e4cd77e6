//! One direction of the search: its steps, worked out in advance, and its open nodes.

use std::sync::Arc;

use super::dead_sets::DeadSets;
use super::layouts::{Layouts, MOST_SYMMETRIES};
use super::open_list::{OpenList, OpenNode};
use super::potential::Potential;
use super::recent_work::RecentWork;
use super::table::{NodeTable, Tag, hash};
use crate::engine::board::{Cell, CellMap, Cells, Push, PushSet, State, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::Tunnels;
use crate::engine::expand::{Pruner, Settings};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Direction;

/// A push of a box on some cell in some direction.
#[derive(Clone, Copy, Default)]
pub(super) struct PushEffect<const K: usize> {
    /// The bits of a layout that it changes, and the one of those that it sets.
    pub flips: Cells<K>,
    pub arrival: Cells<K>,
    pub to: Cell,
    pub stand: Cell,
    pub end: Cell,
    /// The change in the box's term of the potential, plus the player's term afterwards.
    pub potential_change: i16,
    /// Whether no walk may come before this step, which is so if it is the pull that undoes a tunnel push.
    pub bars_walk: bool,
}

pub(super) struct Side<const W: usize, const K: usize> {
    pub pruner: Pruner<W>,
    pub open: OpenList<K>,
    pub recent_work: RecentWork,
    /// The live pushes, less those that are on no solution.
    live_pushes: PushSet<W>,
    pub dead_sets: DeadSets<W, K>,
    /// By the [number](Side::number) of a push.
    pub effects: Vec<PushEffect<K>>,
    /// The tag of the node that a push leads to, under each symmetry.
    pub tags: Vec<[Tag; MOST_SYMMETRIES]>,
    directions: usize,
    /// The ticks that the costly tests may still spend.
    test_credit: i64,
    /// The player's term of the potential. Both terms have the sign that suits this direction.
    pub heights: CellMap<i16>,
}

/// The terms of the potential are sums of a few differences of distances on a board of at most 256
/// cells, so 16 bits are ample. One that wrapped round would misplace nodes and so falsify the bound: hence the check.
fn narrowed(term: i32) -> Result<i16, Halt> {
    term.try_into().map_err(|_| Halt::Overflow)
}

/// The sign with which the potential counts in a direction's layers.
fn sign(way: Way) -> i32 {
    if way == Way::Push { 1 } else { -1 }
}

impl<const W: usize, const K: usize> Side<W, K> {
    /// Enters the roots in the table.
    pub fn new(
        problem: &Arc<Problem<W>>,
        potential: &Potential<'_, W>,
        layouts: &Layouts<K>,
        settings: &Settings,
        tunnels: Option<&Tunnels<W>>,
        table: &mut NodeTable<K>,
    ) -> Result<Self, Halt> {
        let maze = &*problem.maze;
        let sign = sign(problem.way);
        let mut heights = maze.map(0);
        for &cell in &maze.cells {
            heights[cell] = narrowed(sign * potential.of_player(cell))?;
        }

        let terms = |push: Push| {
            potential.of_box(push.from, push.stand).zip(potential.of_box(push.to, push.end))
        };
        let is_useful = |push: Push| {
            problem.live_pushes[push.direction].contains(push.from) && terms(push).is_some()
        };
        let live_pushes = PushSet::filtered(maze, problem.way, problem.live, &is_useful);
        let is_tunnel_push = |push| tunnels.is_some_and(|it| it.contains(push));
        let bars_walk = |push: Push| problem.way == Way::Pull && is_tunnel_push(push.reversed());
        // Backwards, a box could never move again if it were left where all its pulls bar a walk.
        let must_go_on = |push: Push| match problem.way {
            Way::Push => is_tunnel_push(push),
            Way::Pull => {
                !problem.targets.contains(push.to)
                    && live_pushes.of_box(maze, Way::Pull, push.to).all(bars_walk)
            }
        };
        let mut effects = vec![PushEffect::default(); maze.directions.len() * maze.size()];
        let mut tags = vec![[Tag::default(); MOST_SYMMETRIES]; effects.len()];
        for push @ Push { direction, from, to, stand, end } in live_pushes.iter(maze, problem.way) {
            let (before, after) = terms(push).unwrap_or_default();
            let potential_change = narrowed(sign * (after - before) + i32::from(heights[end]))?;
            let (flips, arrival) = (layouts.of([from, to]), layouts.of([to]));
            let number = from.index() * maze.directions.len() + direction as usize;
            effects[number] = PushEffect {
                flips,
                arrival,
                to,
                stand,
                end,
                potential_change,
                bars_walk: bars_walk(push),
            };
            let must_go_on = must_go_on(push);
            let new_tag = |end, step| Tag::new(problem.way, end, step).barring_walk(must_go_on);
            tags[number][0] = new_tag(end, Some(direction));
            for (tag, map) in tags[number].iter_mut().zip(&layouts.symmetries).skip(1) {
                let image = maze.pushes_from(problem.way, map[from]).find(|it| it.to == map[to]);
                *tag = new_tag(map[end], image.map(|it| it.direction));
            }
        }

        let players = match problem.player {
            Some(start) => layouts.symmetries.iter().map(|map| map[start]).collect(),
            None => maze.spread(problem.origin) - problem.origin,
        };
        let layer_of = |player| {
            let terms = problem.origin.into_iter().map(|cell| potential.of_box(cell, player));
            Some((sign * terms.sum::<Option<i32>>()? + i32::from(heights[player]), player))
        };
        let roots: Vec<_> = players.into_iter().filter_map(layer_of).collect();
        let lowest = roots.iter().map(|&(layer, _)| layer).min().unwrap_or(0);
        let mut open = OpenList::new(lowest, &problem.memory);
        let layout = layouts.of(problem.origin);
        for (layer, player) in roots {
            let tag = Tag::new(problem.way, player, None);
            table.store(layout, hash(layout), tag, 0)?;
            open.push(layer, OpenNode { layout, player: player.0 as u8, set_size: 0, pushes: 0 })?;
        }
        Ok(Self {
            pruner: Pruner::new(problem, settings),
            dead_sets: DeadSets::new(effects.len(), &problem.memory),
            directions: maze.directions.len(),
            test_credit: if settings.is_eager { i64::MAX / 2 } else { 0 },
            open,
            recent_work: RecentWork::new(layouts.layers_per_unit()),
            live_pushes,
            effects,
            tags,
            heights,
        })
    }

    #[inline(always)]
    pub fn sign(&self) -> i32 {
        sign(self.pruner.problem.way)
    }

    /// Runs the cheapest of the costly tests, or all but the assignment for as long as those pay.
    #[inline]
    pub fn is_dead(
        &mut self,
        state: &State<W>,
        region: Cells<W>,
        is_thorough: bool,
        meter: &mut Meter,
    ) -> bool {
        if !is_thorough {
            return self.pruner.has_frozen_corral(state, region, meter);
        }
        self.test_credit += parameters::bidirectional_test_allowance() as i64;
        if self.test_credit < 0 {
            return false;
        }
        // Backwards, corral searches were measured to cost more than they save.
        let problem = &*self.pruner.problem;
        let moved = match problem.way {
            Way::Push => problem.maze.spread(Cells::of(state.player)) & state.boxes,
            Way::Pull => Cells::NONE,
        };
        let reward = parameters::bidirectional_reward_floods() * problem.maze.flood_ticks();
        let ticks = meter.ticks;
        self.pruner.grant(parameters::bidirectional_test_floods());
        let is_dead = self.pruner.is_dead(state, [region, moved], meter);
        self.test_credit += i64::from(is_dead) * reward as i64 - (meter.ticks - ticks) as i64;
        is_dead
    }

    /// The `movers` among the `boxes` that have a useful push in a direction.
    #[inline(always)]
    pub fn steppable(
        &self,
        movers: Cells<W>,
        boxes: Cells<W>,
        direction: Direction,
        region: Cells<W>,
    ) -> Cells<W> {
        let problem = &*self.pruner.problem;
        let (movers, free) = (movers & self.live_pushes[direction], problem.maze.floor - boxes);
        problem.maze.steppable(problem.way, movers, direction, region, free)
    }

    #[inline(always)]
    pub fn number(&self, from: Cell, direction: Direction) -> usize {
        from.index() * self.directions + direction as usize
    }
}
