//! Finds a smallest set of boxes that is unsolvable alone.
//!
//! Taking boxes away never makes the rest harder to place, so such a set proves the level
//! unsolvable, and every part of a solvable set is solvable. First each box is tried for dropping,
//! which leaves a set with no needless box. Then all smaller sets are tried, smallest first.

use std::time::Duration;

use super::Explanation;
use crate::engine::solver::{Allowance, Options, Solver, Status};
use crate::game::level::{Level, Tile};

/// The limits of all trials together, unless the options allow less.
const NODES: u64 = 1_000_000;
const TIME: Duration = Duration::from_secs(3);
/// What setting a trial up is counted as, in nodes.
const SET_UP: u64 = 100;

/// How small a set of culprits is proven to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Minimality {
    /// No set of fewer boxes is unsolvable.
    Smallest,
    /// No part of this set is unsolvable.
    Irreducible,
    /// The set is unsolvable, and a smaller one may be too.
    Sufficient,
}

/// The smallest set of boxes found that makes a level unsolvable, which the level must be.
pub(super) fn find(level: &Level, options: &Options) -> Explanation {
    if level.is_circular() {
        return Explanation::NoWayBack;
    }
    let all = level.boxes().len();
    let allowance = Allowance::new(options).at_most(Some(NODES), Some(TIME));
    let share = allowance.nodes_left() / (2 * all as u64) + 1;
    let options = Options::new().memory(options.memory.clone()).cancel(options.cancel.clone());
    let options = options.first_solution(true);
    let mut search = CulpritSearch { level, options, allowance, share, solvable: Vec::new() };
    let (mut set, mut minimality) = search.drop_needless_boxes();
    if let Some((smaller, is_smallest)) = search.try_smaller_sets(set.len()) {
        if let Some(smaller) = smaller {
            (set, minimality) = (smaller, Minimality::Sufficient);
        }
        minimality = if is_smallest { Minimality::Smallest } else { minimality };
    }
    match minimality {
        _ if set.len() < all || all == 1 => {
            Explanation::Culprits(set.iter().map(|&id| level.boxes()[id]).collect(), minimality)
        }
        Minimality::Sufficient => Explanation::Unknown,
        _ => Explanation::AllTogether,
    }
}

/// The search for that set. A set is a list of ids of boxes, in rising order.
struct CulpritSearch<'a> {
    level: &'a Level,
    options: Options,
    allowance: Allowance,
    /// The nodes that one trial may take.
    share: u64,
    /// The solvable sets met while dropping boxes.
    solvable: Vec<Vec<usize>>,
}

impl CulpritSearch<'_> {
    /// Drops whole runs of boxes while that works, and then single ones.
    fn drop_needless_boxes(&mut self) -> (Vec<usize>, Minimality) {
        let mut set = Vec::from_iter(0..self.level.boxes().len());
        let mut run = set.len();
        loop {
            run = run.div_ceil(2);
            let (mut start, mut minimality) = (0, Minimality::Irreducible);
            while start < set.len() {
                let rest = [&set[..start], &set[set.len().min(start + run)..]].concat();
                match self.is_solvable(&rest) {
                    Some(false) => {
                        set = rest;
                        continue;
                    }
                    Some(true) => self.solvable.push(rest),
                    None if self.allowance.is_spent() => {
                        return (set, Minimality::Sufficient);
                    }
                    None => minimality = Minimality::Sufficient,
                }
                start += run;
            }
            if run == 1 {
                return (set, minimality);
            }
        }
    }

    /// The first unsolvable set of fewer boxes, if any, and whether all sets of fewer boxes than
    /// that are solvable. `None` if the allowance ends first.
    fn try_smaller_sets(&self, than: usize) -> Option<(Option<Vec<usize>>, bool)> {
        let mut all_solvable = true;
        for size in 1..than {
            let smaller_are_solvable = all_solvable;
            let mut set = Vec::from_iter(0..size);
            loop {
                self.allowance.spend(1, 0);
                if self.allowance.is_spent() {
                    return None;
                }
                match self.is_solvable(&set) {
                    Some(false) => return Some((Some(set), smaller_are_solvable)),
                    answer => all_solvable &= answer.is_some(),
                }
                if !advance(&mut set, self.level.boxes().len()) {
                    break;
                }
            }
        }
        Some((None, all_solvable))
    }

    /// `None` if one trial's share does not tell.
    fn is_solvable(&self, set: &[usize]) -> Option<bool> {
        let covers = |known: &Vec<usize>| set.iter().all(|id| known.binary_search(id).is_ok());
        if set.is_empty() || self.solvable.iter().any(covers) {
            return Some(true);
        }
        // Boxes that are all on their goals need no push, as they are part of a larger level.
        let part = with_boxes(self.level, set);
        if part.is_circular() {
            return Some(true);
        }
        self.allowance.trial(self.share, |allowance| {
            let outcome = Solver::new(&part, &allowance.limit(&self.options)).run();
            allowance.spend(outcome.nodes() + SET_UP, outcome.progress.work);
            match outcome.status() {
                Status::Solved => Some(true),
                Status::Unsolvable => Some(false),
                _ => None,
            }
        })
    }
}

/// Steps to the next set of the same size out of `all`, and says whether there is one.
fn advance(set: &mut [usize], all: usize) -> bool {
    let size = set.len();
    let Some(place) = (0..size).rfind(|&place| set[place] + size - place < all) else {
        return false;
    };
    let first = set[place] + 1;
    set[place..].iter_mut().zip(first..).for_each(|(id, next)| *id = next);
    true
}

/// The level with only some of its boxes, and all of its goals.
pub(super) fn with_boxes(level: &Level, set: &[usize]) -> Level {
    let mut board = level.board().clone();
    for (at, tile) in level.board().tiles() {
        let is_kept = |id| set.binary_search(&id).is_ok();
        if !level.is_inside(at) && tile != Tile::Wall {
            // Decoration would take up places in the lists of labels.
            board.set(at, if level.is_border(at) { Tile::Wall } else { Tile::Floor });
        } else if tile.has_box() && !level.boxes().binary_search(&at).is_ok_and(is_kept) {
            board.set(at, if tile.has_goal() { Tile::Goal } else { Tile::Floor });
        }
    }
    let labels = set.iter().map(|&id| level.box_labels()[id]).collect();
    board.set_labels(labels, level.goal_labels().to_vec());
    Level::new(board).expect("a level with fewer boxes is a level")
}
