//! A probe: a short search over single pushes for a looser position, which has fewer regions.
//!
//! Opening a corral is far easier than shutting one in the right order, whichever the way. So one end
//! is loosened, and the other end has only to open its way to the same position.
//!
//! A probe begins at one place, and then tries only the pushes that its own moves have made
//! relevant. It prefers the lines that have lately taken the player somewhere new.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::floor::BoxMove;
use crate::engine::board::{Cell, Cells, Maze, Push, PushSet, State};
use crate::engine::budget::Meter;
use crate::engine::expand::Pruner;
use crate::engine::parameters;
use crate::engine::store::hash_key;

struct ProbeNode<const W: usize> {
    boxes: Cells<W>,
    region: Cells<W>,
    /// The cells that the moves on its path have changed or opened.
    touched: Cells<W>,
    /// How many regions it has more than the root.
    regions: i32,
    /// The pushes since the player last reached a cell that no node had reached.
    idle_pushes: i32,
    step: Option<(usize, Push)>,
}

/// The moves to a looser position, from a probe of at most `most_nodes` that begins near the centre.
pub(super) fn probe<const W: usize>(
    pruner: &mut Pruner<W>,
    root: State<W>,
    centre: Cell,
    most_nodes: usize,
    random: &mut Rng,
    meter: &mut Meter,
) -> Option<Vec<BoxMove>> {
    let problem = pruner.problem.clone();
    let (maze, State { boxes, .. }, region) = (&*problem.maze, root, problem.maze.region(&root));
    let (first_area, mut reached) = (region.len() as i32, region);
    let touched = Cells::of(centre);
    let mut nodes =
        vec![ProbeNode { boxes, region, touched, regions: 0, idle_pushes: 0, step: None }];
    let (mut queue, mut pushes, mut seen) =
        (BinaryHeap::new(), PushSet::NONE, FxHashSet::default());
    let (mut waiting, mut near) = (Vec::new(), maze.surround(touched));
    let region_weight = 4 << random.u32(..3);
    while nodes.len() <= most_nodes {
        let (parent, node) = (nodes.len() - 1, &nodes[nodes.len() - 1]);
        let beside_corrals = maze.spread(maze.floor - node.boxes - node.region);
        let relevant = maze.spread(maze.surround(node.touched));
        problem.pushes(node.boxes, node.region, &mut pushes);
        pushes.boxes &= relevant;
        for push in pushes.iter(maze, problem.way) {
            let priority = region_weight
                * (2 * node.regions - i32::from(beside_corrals.contains(push.from)))
                + 8 * node.idle_pushes
                + parameters::far_push_weight() as i32 * i32::from(!near.contains(push.from))
                + random.i32(0..8);
            queue.push((Reverse(priority), waiting.len()));
            waiting.push((parent, push));
            meter.spend(40);
        }
        let (parent, push, boxes, region) = loop {
            let (parent, push) = waiting[queue.pop()?.1];
            let boxes = nodes[parent].boxes.without(push.from).with(push.to);
            meter.spend(100 + maze.flood_ticks());
            meter.poll().ok()?;
            if !pruner.is_fatal(&State { boxes, player: push.end }, push.to) {
                let region = maze.reach(push.end, maze.floor - boxes);
                if seen.insert(hash_key(&boxes.0) ^ hash_key(&[region.lowest().0.into()])) {
                    break (parent, push, boxes, region);
                }
            }
        };
        let before = &nodes[parent];
        let free = maze.floor - boxes - before.boxes;
        let regions = before.regions + parts_around(maze, push.to, free.with(push.from), meter)
            - parts_around(maze, push.from, free.with(push.to), meter);
        let changed = Cells::of(push.from).with(push.to) | (region - before.region);
        let idle_pushes = if region.is_within(reached) { before.idle_pushes + 1 } else { 0 };
        let (touched, step) = (before.touched | changed, Some((parent, push)));
        (reached, near) = (reached | region, maze.spread(maze.surround(changed)));
        nodes.push(ProbeNode { boxes, region, touched, regions, idle_pushes, step });
        meter.spend(3 * maze.flood_ticks());
        let gained = region.len() as i32 - first_area;
        if regions < 0 && gained > parameters::cells_per_region() as i32 * regions {
            let (state, moved) = (State { boxes, player: push.end }, boxes - root.boxes);
            pruner.grant(parameters::macro_test_floods());
            if !pruner.is_dead(&state, [region, moved], meter) {
                return Some(moves_to_last(&nodes));
            }
        }
    }
    None
}

/// How many regions of `free` touch a cell that is not free.
fn parts_around<const W: usize>(
    maze: &Maze<W>,
    cell: Cell,
    free: Cells<W>,
    meter: &mut Meter,
) -> i32 {
    let (mut sides, mut parts) = (maze.neighbours_among(cell, &free), 0);
    while let Some(side) = sides.first() {
        sides -= maze.flood_until(Cells::of(side), free, sides);
        meter.spend(maze.flood_ticks() / 2);
        parts += 1;
    }
    parts
}

/// The path to the newest node, as macro moves.
fn moves_to_last<const W: usize>(nodes: &[ProbeNode<W>]) -> Vec<BoxMove> {
    let mut moves = Vec::<BoxMove>::new();
    let last = nodes.last().and_then(|node| node.step);
    for (_, push) in std::iter::successors(last, |&(parent, _)| nodes[parent].step) {
        match moves.last_mut() {
            Some(later) if later.from == push.to && later.to != push.from => later.from = push.from,
            _ => moves.push(BoxMove { from: push.from, to: push.to, player: push.end }),
        }
    }
    moves.reverse();
    moves
}
