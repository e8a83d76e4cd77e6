//! Cost partitioning against brute force.

use super::*;
use crate::engine::expand::Relaxed;
use crate::game::level::{Level, Rules};
use crate::testing::{Family, Random, brute_force, problem};

fn optimum(level: &Level) -> u32 {
    brute_force(level, Rules::Push, Metric::Pushes).map_or(DEAD, |cost| cost.pushes)
}

/// The finished forward proofs of seeded levels, where the first search has gained on the prices.
fn proofs(seed: u64, levels: usize) -> impl Iterator<Item = (Level, RelaxedProof)> {
    let mut random = Random::new(seed);
    (0..levels).filter_map(move |round| {
        let level = [Family::TwoRooms, Family::Scattered][round % 2].draw(&mut random);
        let (forward, meter) = (problem::<4>(&level), &mut Meter::unlimited());
        let game = Box::new(Relaxed::new([&forward; 2], meter));
        let mut proof = RelaxedProof::new(game, None, &forward.memory).unwrap();
        while proof.advance(DEAD, meter).unwrap() {}
        (proof.second.is_some() && proof.bound() != DEAD).then_some((level, proof))
    })
}

#[test]
fn the_other_end_adds_to_the_bound() {
    let mut added = 0;
    for (level, proof) in proofs(1, 40) {
        assert!(proof.bound() <= optimum(&level), "{:?}\n{}", level.tiling(), level.board());
        added += usize::from(proof.bound() > proof.first.bound);
    }
    assert!(added >= 5, "{added}");
}

/// The two ends of a small level seldom see the same tangle. So the game is turned round twice,
/// and the second search meets the very tangle that the first has counted.
#[test]
fn no_excess_is_counted_twice() {
    let mut overlaps = 0;
    for (level, RelaxedProof { first, memory, .. }) in proofs(2, 60) {
        let (game, meter) = (&first.table.game, &mut Meter::unlimited());
        let nothing = game.graph().map(0);
        let mut sum = |charged| {
            let turned = game.remainder(&in_full(charged), meter).unwrap().remainder(&|_| 0, meter);
            let mut again = Side::new(turned.unwrap(), None, &memory).unwrap();
            while !again.is_over {
                again.step(DEAD, meter).unwrap();
            }
            first.bound.saturating_add(again.bound)
        };
        let optimum = optimum(&level);
        assert!(sum(&first.table.pushes_made) <= optimum, "\n{}", level.board());
        overlaps += usize::from(sum(&nothing) > optimum);
    }
    assert!(overlaps >= 5, "{overlaps}");
}

#[test]
fn no_shard_ends_while_another_has_mail_to_search() {
    let (mut random, mut expanded) = (Random::new(3), 0);
    for _ in 0..40 {
        let forward = problem::<4>(&Family::TwoRooms.draw(&mut random));
        let meter = &mut Meter::unlimited();
        let side = |shard| {
            let game = Box::new(Relaxed::new([&forward; 2], &mut Meter::unlimited()));
            Side::new(game, shard, &forward.memory).unwrap()
        };
        let mut sides = Vec::from_iter(Shard::all(3, &forward.memory).into_iter().map(side));
        while !sides.iter().any(|side| side.is_over) {
            sides[random.below(3)].step(DEAD, meter).unwrap();
        }
        let nodes = meter.nodes;
        for at in (0..3).cycle().take(9) {
            sides[at].step(DEAD, meter).unwrap();
            assert!(sides[at].is_over);
        }
        assert_eq!(meter.nodes, nodes);
        expanded += nodes;
    }
    assert!(expanded >= 100, "{expanded}");
}
