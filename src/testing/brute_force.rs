//! Dijkstra's search over single steps, with no pruning at all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::game::level::{Cost, Direction, Level, Metric, Position, Rules};

const MAX_PIECES: usize = 8;

/// The best cost under a metric's full ranking, by pushing or by pulling without a jump. The level
/// may have labels and several pushers, but only a few pieces in all.
pub(crate) fn brute_force(level: &Level, rules: Rules, metric: Metric) -> Option<Cost> {
    let (pulls, area) = (rules == Rules::PullWithoutJump, Vec::from_iter(level.area()));
    let number = |at: Position| area.binary_search(&at).unwrap() as u16;
    let step = |at, direction: Direction| level.neighbour(at, direction).map(number);
    let neighbours: Vec<_> =
        area.iter().map(|&at| Direction::ALL.map(|direction| step(at, direction))).collect();
    let pieces = |cells: &[Position], labels: &[u16]| {
        let mut pieces: Vec<_> =
            labels.iter().zip(cells).map(|(&label, &at)| (label, number(at))).collect();
        pieces.sort();
        pieces
    };
    let (boxes, goals) =
        (pieces(level.boxes(), level.box_labels()), pieces(level.goals(), level.goal_labels()));
    let (boxes, targets) = if pulls { (goals, boxes) } else { (boxes, goals) };

    // A state has the boxes' cells, by label, and then the pushers'. Like pieces are kept in order.
    let pushers = pieces(level.players(), &[u16::MAX; MAX_PIECES]);
    let (labels, cells): (Vec<_>, Vec<_>) = boxes.iter().chain(&pushers).copied().unzip();
    if pushers.iter().any(|(_, cell)| cells[..boxes.len()].contains(cell)) {
        return None;
    }
    let mut start = [u16::MAX; MAX_PIECES];
    start[..cells.len()].copy_from_slice(&cells);
    let place = |mut state: [u16; MAX_PIECES], mut at: usize, cell| {
        state[at] = cell;
        while at > 0 && labels[at - 1] == labels[at] && state[at - 1] > state[at] {
            state.swap(at - 1, at);
            at -= 1;
        }
        while labels.get(at + 1) == Some(&labels[at]) && state[at] > state[at + 1] {
            state.swap(at, at + 1);
            at += 1;
        }
        state
    };

    let (mut queue, mut best) = (
        BinaryHeap::from([Reverse(((0, 0), start))]),
        FxHashMap::from_iter([((start, false), (0, 0))]),
    );
    while let Some(Reverse((rank, state))) = queue.pop() {
        let (moves, pushes) = if metric.moves_first() { rank } else { (rank.1, rank.0) };
        if pushes > 0 && (0..boxes.len()).all(|at| targets.contains(&(labels[at], state[at]))) {
            return Some(Cost { moves, pushes });
        }
        if best[&(state, pushes > 0)] < rank {
            continue;
        }
        let mut go = |state, is_push: bool| {
            let cost = Cost { moves: moves + 1, pushes: pushes + u32::from(is_push) };
            let known = best.entry((state, cost.pushes > 0)).or_insert((u32::MAX, 0));
            if metric.rank(cost) < *known {
                *known = metric.rank(cost);
                queue.push(Reverse((*known, state)));
            }
        };
        let box_on =
            |cell: Option<u16>| state[..boxes.len()].iter().position(|&at| Some(at) == cell);
        for pusher in boxes.len()..cells.len() {
            let from = state[pusher];
            for &direction in level.tiling().directions() {
                let next = |cell: u16, direction: Direction| {
                    neighbours[usize::from(cell)][direction as usize]
                };
                let Some(to) = next(from, direction) else { continue };
                let moved = place(state, pusher, to);
                if !state.contains(&to) {
                    go(moved, false);
                    if let Some(pulled) = box_on(next(from, direction.opposite())).filter(|_| pulls)
                    {
                        go(place(moved, pulled, from), true);
                    }
                } else if let Some((pushed, beyond)) = box_on(Some(to)).zip(next(to, direction))
                    && !pulls
                    && !state.contains(&beyond)
                {
                    go(place(moved, pushed, beyond), true);
                }
            }
        }
    }
    None
}
