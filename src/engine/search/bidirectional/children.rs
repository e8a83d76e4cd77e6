//! Expands a node, and stores its children a batch at a time.

use super::Bidirectional;
use super::layouts::MOST_SYMMETRIES;
use super::open_list::OpenNode;
use super::side::Side;
use super::table::{PathCost, Tag, hash};
use crate::engine::board::{Cell, Cells, PushSet, State};
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::Rule;
use crate::game::level::Direction;

/// Children are stored once so many wait, so that their cache misses overlap.
const WAITING_CHILDREN: usize = 128;
/// With the dead sets of so many boxes, the tests for freezes and dead groups find too little more to pay.
const AMPLE_SET_SIZE: u8 = 3;

#[derive(Clone, Copy, Default)]
struct Child<const K: usize> {
    layout: Cells<K>,
    hash: u64,
    g: PathCost,
    layer: i32,
    tag: Tag,
}

/// Whether a push exists, or a child is kept, cannot be predicted. So each is written to its list
/// anyway, and only a count depends on the test.
pub(super) struct Children<const K: usize> {
    /// The first `count` wait to be stored.
    waiting: Vec<Child<K>>,
    count: usize,
    /// The pushes of the node that is being expanded.
    pushes: Vec<(Cell, Direction)>,
}

impl<const K: usize> Children<K> {
    /// For nodes with at most so many pushes.
    pub fn new(most_pushes: usize) -> Self {
        Self {
            waiting: vec![Child::default(); WAITING_CHILDREN + most_pushes * MOST_SYMMETRIES],
            count: 0,
            pushes: vec![(Cell::WALL, Direction::Left); most_pushes + 1],
        }
    }

    #[inline(always)]
    pub fn are_enough(&self) -> bool {
        self.count >= WAITING_CHILDREN
    }

    /// Lists the pushes that a side tries, and returns how many they are.
    #[inline(always)]
    fn list_pushes<const W: usize>(
        &mut self,
        side: &Side<W, K>,
        boxes: Cells<W>,
        region: Cells<W>,
    ) -> usize {
        let (maze, movers) = (&*side.pruner.problem.maze, side.pruner.allowed_by_alleys(boxes));
        let (mut allowed, mut count) = (PushSet::NONE, 0);
        maze.each_direction(
            #[inline(always)]
            |direction| allowed.set(direction, side.steppable(movers, boxes, direction, region)),
        );
        for from in allowed.boxes {
            maze.each_direction(
                #[inline(always)]
                |direction| {
                    self.pushes[count] = (from, direction);
                    count += usize::from(allowed[direction].contains(from));
                },
            );
        }
        count
    }
}

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    /// The first layer of the side at work from which no solution can beat the incumbent.
    #[inline(always)]
    fn cut_off(&self) -> i64 {
        let most = i64::from(self.upper_bound.0) - i64::from(self.upper_bound.1 == 0);
        i64::from(self.layouts.layers_per_unit()) * most + 1
            - i64::from(self.sides[1 - self.turn].open.layer)
    }

    /// The walks from the node must have been measured.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        layout: Cells<K>,
        tag: Tag,
        g: PathCost,
        state: &State<W>,
        region: Cells<W>,
        meter: &mut Meter,
    ) {
        let ((step_cost, push_cost), cut_off) = (self.edge_costs(), self.cut_off());
        let Self { children, layouts, areas, .. } = self;
        let side = &mut self.sides[self.turn];
        let Some(area_term) = areas.term.enter(state, meter) else { return };
        let sign = side.sign();
        let base = side.open.layer - i32::from(side.heights[state.player]) - sign * area_term;
        let images = layouts.is_symmetric().then(|| layouts.images(state.boxes));
        let first = children.count;
        for at in 0..children.list_pushes(side, state.boxes, region) {
            let (from, direction) = children.pushes[at];
            let push = side.number(from, direction);
            let effect = side.effects[push];
            if (tag.bars_walk() | effect.bars_walk) & (effect.stand != state.player) {
                continue;
            }
            let boxes = state.boxes.without(from).with(effect.to);
            let next = State { boxes, player: effect.end };
            if side.dead_sets.is_forbidden(push, layout) {
                side.pruner.note(Rule::DeadSet, &next);
                continue;
            }
            if side.dead_sets.size() < AMPLE_SET_SIZE && side.pruner.is_fatal(&next, effect.to) {
                continue;
            }
            let Some(area_term) = areas.term.after([from, effect.to, effect.end], meter) else {
                continue;
            };
            let edge_cost = step_cost * self.walks.to(effect.stand) + push_cost;
            let layer = base
                + layouts.layers_per_unit() * (edge_cost >> 16) as i32
                + i32::from(effect.potential_change)
                + sign * area_term;
            if i64::from(layer) >= cut_off {
                continue;
            }
            let (layout, mut symmetries) = match images {
                Some(it) => layouts.lowest(&layouts.flipped(layouts.flipped(it, from), effect.to)),
                None => (layout ^ effect.flips, 1),
            };
            let hash = hash(layout);
            // A layout that is its own image gets each image of the player, to meet any node there.
            while symmetries != 0 {
                let tag = side.tags[push][symmetries.trailing_zeros() as usize];
                children.waiting[children.count] =
                    Child { layout, hash, g: g + edge_cost, layer, tag };
                children.count += 1;
                symmetries &= symmetries - 1;
            }
        }
        meter.spend(50 + 40 * (children.count - first) as u64);
    }

    /// Stores and opens the children that wait. They belong to later rows than their parents, so none
    /// is missed while that row lasts.
    #[inline(always)]
    pub(super) fn store_children(&mut self) -> Result<(), Halt> {
        let (Children { waiting, count, .. }, mut kept) = (&mut self.children, 0);
        self.table.prefetch(waiting[..*count].iter().map(|child| child.hash));
        for at in 0..std::mem::take(count) {
            let child = waiting[at];
            waiting[kept] = child;
            kept += usize::from(self.table.store(child.layout, child.hash, child.tag, child.g)?);
        }
        let Side { open, dead_sets, .. } = &mut self.sides[self.turn];
        let pushes_shift = if self.metric.moves_first() { 0 } else { 16 };
        for &Child { layout, layer, tag, g, .. } in &waiting[..kept] {
            let (player, pushes) = (tag.player().0 as u8, (g >> pushes_shift) as u16);
            open.push(layer, OpenNode { layout, player, set_size: dead_sets.size(), pushes })?;
        }
        Ok(())
    }
}
