//! The elite pool: a few good solutions that have different origins, and whose turn it is.
//!
//! The best solution may lie in a valley that is not the deepest. So the others get turns too: fewer
//! the lower they rank, and the more attempts have failed to improve them.

use crate::engine::search::Rank;
use crate::game::level::{Cost, Moves};

const MOST_ELITES: usize = 6;
/// An elite counts as having failed this often to begin with.
const FIRST_FAILURES: u64 = 8;

pub(super) struct Elite {
    pub moves: Moves,
    pub cost: Cost,
    pub rank: Rank,
    /// The attempts on it since it last improved.
    failures: u64,
}

impl Elite {
    pub fn new(moves: Moves, cost: Cost, rank: Rank) -> Self {
        Self { moves, cost, rank, failures: 0 }
    }
}

#[derive(Default)]
pub(super) struct Elites {
    /// Best first, when a parent is chosen.
    all: Vec<Elite>,
    parent: usize,
}

impl Elites {
    /// Higher waits longer. An elite's share of the turns falls with its place to the power 1.5.
    fn wait(&self, place: usize) -> u64 {
        (self.all[place].failures + FIRST_FAILURES).pow(2) * (place as u64 + 1).pow(3)
    }

    /// Chooses the next parent. The run's best solution replaces the pool's, if it is better.
    pub fn choose(&mut self, best: Elite, rank: impl Fn(Cost) -> Rank) {
        self.all.iter_mut().for_each(|elite| elite.rank = rank(elite.cost));
        self.all.sort_by_key(|elite| elite.rank);
        match self.all.first_mut() {
            Some(first) if first.rank <= best.rank => {}
            Some(first) => *first = best,
            None => self.all.push(best),
        }
        let places = 0..self.all.len();
        if self.all.len() > MOST_ELITES {
            self.all.remove(places.skip(1).max_by_key(|&it| self.wait(it)).unwrap_or(1));
        }
        self.parent = (0..self.all.len()).min_by_key(|&it| self.wait(it)).unwrap_or(0);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Elite> {
        self.all.iter()
    }

    pub fn parent(&self) -> &Elite {
        &self.all[self.parent]
    }

    pub fn record_failure(&mut self) {
        self.all[self.parent].failures += 1;
    }

    /// A variant replaces its parent unless it is worse. If it is as good, that lets the search drift.
    pub fn offer_variant(&mut self, variant: Elite) {
        self.record_failure();
        let parent = &mut self.all[self.parent];
        if variant.rank <= parent.rank {
            let failures = if variant.rank < parent.rank { 0 } else { parent.failures };
            *parent = Elite { failures, ..variant };
        }
    }

    /// A novel solution joins the pool, unless one of the same rank is there, which is likely its twin.
    pub fn offer_novel(&mut self, novel: Elite) {
        self.record_failure();
        if self.all.iter().all(|elite| elite.rank != novel.rank) {
            self.all.push(novel);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(cost: Cost) -> Rank {
        (cost.pushes, 0)
    }

    fn elite(pushes: u32) -> Elite {
        let cost = Cost { moves: pushes, pushes };
        Elite::new(Moves::default(), cost, rank(cost))
    }

    #[test]
    fn worse_elites_get_fewer_turns_and_only_better_solutions_replace_them() {
        let (mut elites, mut turns) = (Elites::default(), [0; 3]);
        for pushes in [12, 11, 11, 10] {
            elites.choose(elite(10), rank);
            elites.offer_novel(elite(pushes));
        }
        for _ in 0..300 {
            elites.choose(elite(10), rank);
            turns[elites.parent().cost.pushes as usize - 10] += 1;
            elites.offer_variant(elite(20));
        }
        assert!(turns[0] > 2 * turns[1] && turns[1] > turns[2] && turns[2] > 0, "{turns:?}");
        elites.parent = 2;
        elites.offer_variant(elite(11));
        elites.choose(elite(9), rank);
        assert_eq!(Vec::from_iter(elites.iter().map(|it| it.cost.pushes)), [9, 11, 11]);
    }
}
