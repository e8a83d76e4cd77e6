//! Each strategy by itself, on seeded random levels.

use std::sync::Arc;

use super::{Atlas, Restarts, Strategy};
use crate::board::{CellGraph, Course, Maze, Way};
use crate::budget::{MemoryLimit, Meter};
use crate::expand::{Settings, Track};
use crate::level::{Level, Metric, Rules, Tiling};
use crate::search::{Incumbent, Task};
use crate::testing::{Random, brute_force};

fn restarts(level: &Level, strategy: Strategy) -> Restarts<1> {
    let maze = Arc::new(Maze::new(level, CellGraph::new(level, Rules::Push)));
    let course = Course::forward(maze, true);
    let (backward, memory) = (Track::new(course.reversed()), MemoryLimit::new(1 << 30));
    let settings =
        Settings { count_walks: false, freeze: true, corrals: true, memory, observer: None };
    Restarts::new(Atlas::new(Track::new(course), Some(backward), settings).unwrap(), strategy, 0)
}

/// Solvable levels without spare goals, each with its fewest pushes.
fn levels() -> impl Iterator<Item = (Level, u32)> {
    let mut random = Random(21);
    std::iter::repeat_with(move || random.level(Tiling::Square, (5, 5), 3))
        .filter(|level| level.goals().len() == 3 && !level.is_circular())
        .filter_map(|level| {
            Some((level.clone(), brute_force(&level, Rules::Push, Metric::Pushes)?.pushes))
        })
        .take(40)
}

fn play(restarts: &mut Restarts<1>, incumbent: &Incumbent) -> Option<u32> {
    restarts.step(&mut Meter::new(20_000_000, u64::MAX), incumbent).unwrap();
    incumbent.best_cost().map(|cost| cost.pushes)
}

#[test]
fn every_strategy_solves_small_levels_and_claims_nothing() {
    use Strategy::*;
    for (level, _) in levels() {
        for strategy in [Pack, Halfway(Way::Push), Halfway(Way::Pull), Rally, Direct] {
            let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes, None);
            let pushes = play(&mut restarts(&level, strategy), &incumbent);
            assert!(
                pushes.is_some() && incumbent.bound() == (0, 0),
                "{strategy:?}\n{}",
                level.board()
            );
        }
    }
}

#[test]
fn thrift_goes_on_to_the_fewest_pushes() {
    let mut improved = 0;
    for (level, fewest) in levels() {
        let incumbent = Incumbent::new(level.clone(), Rules::Push, Metric::Pushes, None);
        let mut pushes = play(&mut restarts(&level, Strategy::Halfway(Way::Pull)), &incumbent);
        improved += usize::from(pushes > Some(fewest));
        let mut thrift = restarts(&level, Strategy::Thrift);
        while pushes > Some(fewest) {
            let before = std::mem::replace(&mut pushes, play(&mut thrift, &incumbent));
            assert!(pushes < before, "{}", level.board());
        }
    }
    assert!(improved >= 3, "only {improved} first solutions were wasteful");
}
