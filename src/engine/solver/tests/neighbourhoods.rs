//! Large neighbourhood search by itself, from wasteful solutions of random levels.

use super::runs::spec;
use crate::engine::budget::{Meter, Stop};
use crate::engine::search::{Flow, Incumbent};
use crate::engine::solver::tasks::Kind;
use crate::game::level::Rules;
use crate::testing::{METRICS, Random, TILINGS, brute_force, wasteful};

#[test]
fn it_reaches_the_optimum_of_small_levels_and_claims_nothing() {
    let (mut random, mut improved) = (Random::new(8), [0; METRICS.len()]);
    for number in 0.. {
        if improved.iter().all(|&count| count >= 8) {
            break;
        }
        let level = random.level(TILINGS[number % 4], (4, 4), 2);
        let Some(moves) = wasteful(&level, Rules::Push, &mut random) else { continue };
        let (at, meter) = (random.below(METRICS.len()), &mut Meter::unlimited());
        let (metric, incumbent) =
            (METRICS[at], Incumbent::new(level.clone(), Rules::Push, METRICS[at]));
        let Some(mut task) =
            spec(&level, Kind::Neighbourhoods, metric, meter).build(meter).unwrap()
        else {
            continue;
        };
        let fewest = metric.aim(brute_force(&level, Rules::Push, metric).unwrap()).0;
        let count = || metric.aim(incumbent.best_cost().unwrap()).0;
        incumbent.offer(Some(moves.clone()));
        improved[at] += usize::from(count() > fewest);
        for slice in 0..2000 {
            if count() == fewest && slice >= 10 {
                break;
            }
            let meter = &mut Meter::new(50_000, u64::MAX, Stop::default());
            assert_eq!(task.step(meter, &incumbent), Ok(Flow::Running));
        }
        assert_eq!(
            (count(), incumbent.bound()),
            (fewest, (0, 0)),
            "{metric:?} {moves}\n{}",
            level.board()
        );
    }
}
