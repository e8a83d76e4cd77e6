//! Cost partitioning, patterns and shards against brute force.

use super::visits::VisitStage;
use super::*;
use crate::engine::budget::Stop;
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
        let mut proof =
            RelaxedProof::new(game, None, PatternSettings::default(), &forward.memory, meter)
                .unwrap();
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
            let mut again =
                Side::new(turned.unwrap(), None, PatternSettings::default(), &memory, meter)
                    .unwrap();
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

/// The shards of a level's forward search.
fn shards(level: &Level, count: usize) -> Vec<Side> {
    let (forward, meter) = (problem::<4>(level), &mut Meter::unlimited());
    let side = |shard| {
        let game = Box::new(Relaxed::new([&forward; 2], meter));
        Side::new(game, shard, PatternSettings::default(), &forward.memory, meter).unwrap()
    };
    Shard::all(count, &forward.memory).into_iter().map(side).collect()
}

#[test]
fn no_shard_ends_while_another_has_mail_to_search_or_a_trail_to_follow() {
    let (mut random, mut expanded) = (Random::new(3), 0);
    let count = |sides: &[Side]| sides.iter().map(|it| it.search.whole.expanded).sum::<u64>();
    for _ in 0..40 {
        let mut sides = shards(&Family::TwoRooms.draw(&mut random), 3);
        let meter = &mut Meter::unlimited();
        while !sides.iter().any(|side| side.is_over) {
            sides[random.below(3)].step(DEAD, meter).unwrap();
        }
        let has_solution = sides.iter().any(|side| side.solution.is_some());
        assert_eq!(has_solution, sides.iter().all(|side| side.bound != DEAD));
        let nodes = count(&sides);
        for at in (0..3).cycle().take(9) {
            sides[at].step(DEAD, meter).unwrap();
            assert!(sides[at].is_over);
        }
        assert_eq!(count(&sides), nodes);
        expanded += nodes;
    }
    assert!(expanded >= 100, "{expanded}");
}

/// A search whose patterns come first, on one thread or as a shard.
fn eager_side(level: &Level, is_pulling: bool, shard: Option<Arc<Shard>>) -> Option<Side> {
    let (forward, meter) = (problem::<4>(level), &mut Meter::unlimited());
    let game: Box<dyn RelaxedGame> = Box::new(Relaxed::new([&forward; 2], meter));
    let game = if is_pulling { game.reversed(meter)? } else { game };
    let settings = PatternSettings { seed: 1, is_eager: true };
    Some(Side::new(game, shard, settings, &forward.memory, meter).unwrap())
}

#[test]
fn patterns_add_up_and_guide_the_search_without_passing_the_optimum() {
    let (mut random, mut sums, mut guided, mut reached) = (Random::new(4), 0, 0, 0);
    for _ in 0..40 {
        let level = Family::Tangles.draw(&mut random);
        let optimum = optimum(&level);
        for mut side in [false, true].into_iter().filter_map(|it| eager_side(&level, it, None)) {
            while !side.is_over {
                side.step(DEAD, &mut Meter::unlimited()).unwrap();
                assert!(side.bound <= optimum, "\n{}", level.board());
            }
            let mut positions = 0..side.table.keys.len() as u32;
            guided +=
                usize::from(positions.any(|id| side.table.entry(id).reason == Argument::Parts));
            sums += usize::from(side.search.patterns.best().len() > 1);
            reached += usize::from(side.bound == optimum && optimum != DEAD);
        }
    }
    assert!(sums >= 10 && guided >= 10 && reached >= 10, "{sums} {guided} {reached}");
}

#[test]
fn a_shard_learns_the_patterns_of_another() {
    let (mut random, mut learnt) = (Random::new(5), 0);
    for _ in 0..10 {
        let (level, meter) = (Family::Tangles.draw(&mut random), &mut Meter::unlimited());
        let shards = Shard::all(2, &MemoryLimit::new(1 << 30));
        let sides = shards.into_iter().map(|shard| eager_side(&level, false, shard).unwrap());
        let Ok([mut busy, mut idle]) = <[Side; 2]>::try_from(Vec::from_iter(sides)) else {
            panic!()
        };
        busy.step(DEAD, meter).unwrap();
        assert!(idle.search.patterns.best().is_empty());
        idle.shard.unwrap().exchange(&mut idle.search, &mut idle.table, meter).unwrap();
        let has_any = !busy.search.patterns.best().is_empty();
        assert_eq!(!idle.search.patterns.best().is_empty(), has_any, "\n{}", level.board());
        learnt += usize::from(has_any);
    }
    assert!(learnt >= 5, "{learnt}");
}

/// The pushes of the solution that a relaxed proof finds by itself, in so many shards.
fn realised_pushes(level: &Level, shards: usize) -> Option<u32> {
    let (forward, meter) = (problem::<4>(level), &mut Meter::unlimited());
    let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes);
    let proof = |shard| {
        let game = Box::new(Relaxed::new([&forward; 2], meter));
        RelaxedProof::new(game, shard, PatternSettings::default(), &forward.memory, meter).unwrap()
    };
    let mut proofs = Vec::from_iter(Shard::all(shards, &forward.memory).into_iter().map(proof));
    let slice = || Meter::new(1, u64::MAX, Stop::default());
    while !proofs.is_empty() {
        proofs.retain_mut(|it| it.step(&mut slice(), &incumbent) == Ok(Flow::Running));
    }
    incumbent.best_cost().map(|cost| cost.pushes)
}

#[test]
fn a_relaxed_solution_is_made_real_with_the_fewest_pushes_in_shards_too() {
    let (mut random, mut realised) = (Random::new(6), [0; 2]);
    for family in [Family::Tangles, Family::TwoRooms, Family::Gate].iter().cycle().take(45) {
        let level = family.draw(&mut random);
        let optimum = optimum(&level);
        for (shards, count) in [1, 3].into_iter().zip(&mut realised) {
            let pushes = realised_pushes(&level, shards);
            assert!(pushes.is_none_or(|pushes| pushes == optimum), "\n{}", level.board());
            *count += usize::from(pushes.is_some());
        }
    }
    assert!(realised.iter().all(|&count| count >= 18), "{realised:?}");
}

#[test]
fn a_shard_expands_nothing_beyond_the_bound_of_all() {
    let (mut random, mut waited) = (Random::new(7), 0);
    for _ in 0..20 {
        let (level, meter) = (Family::Tangles.draw(&mut random), &mut Meter::unlimited());
        let mut sides = shards(&level, 2);
        while !sides.iter().any(|side| side.is_over) {
            let side = &mut sides[random.below(2)];
            let bound = side.bound;
            side.step(DEAD, meter).unwrap();
            let search = &side.search.whole;
            let mut closed = search.visits.all().iter().filter(|it| it.stage == VisitStage::Closed);
            assert!(closed.all(|it| search.bound_at(it.g) <= bound), "\n{}", level.board());
            waited += usize::from(!search.is_over() && search.bound() > side.bound);
        }
    }
    assert!(waited >= 10, "{waited}");
}
