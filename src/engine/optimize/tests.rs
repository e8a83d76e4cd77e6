//! The optimizer on random levels of every tiling, from wasteful solutions.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashSet};

use crate::engine::budget::{MemoryLimit, Meter, Stop};
use crate::engine::search::{Flow, Incumbent};
use crate::engine::solver::{Options, Proven, SolutionError, Solver};
use crate::game::level::{Cost, Level, Metric, Moves, Rules, Step};
use crate::game::referee::{Count, Game, Ranking, verify};
use crate::testing::{METRICS, Random, TILINGS, brute_force, wasteful};

/// Levels, each with rules, a metric and a solution.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Level, Rules, Metric, Moves)> {
    let mut random = Random::new(seed);
    let case = move |number: usize| {
        let rules = [Rules::Push, Rules::Push, Rules::PullWithoutJump][number % 3];
        let level = random.level(TILINGS[number % 4], (4, 4), 2 + number % 5 / 4);
        let moves = wasteful(&level, rules, &mut random)?;
        Some((level, rules, METRICS[random.below(4)], moves))
    };
    (0..).filter_map(case).take(count)
}

/// Runs the optimizer's members in turn, with no other search, and returns the best cost.
fn optimize(incumbent: &Incumbent, memory: &MemoryLimit, slices: usize) -> Cost {
    let mut tasks = super::tasks(
        incumbent.level.players().len() > 1 || incumbent.level.has_labels(),
        memory,
        2,
    );
    for _ in 0..slices {
        let Some(mut task) = tasks.pop() else { break };
        if task.step(&mut Meter::new(50_000, u64::MAX, Stop::default()), incumbent)
            == Ok(Flow::Running)
        {
            tasks.insert(0, task);
        }
    }
    incumbent.best_cost().unwrap()
}

fn given(level: &Level, rules: Rules, metric: Metric, moves: &Moves) -> Incumbent {
    let incumbent = Incumbent::new(level.clone(), rules, metric);
    incumbent.offer(Some(moves.clone()));
    incumbent
}

#[test]
fn the_optimizer_alone_reaches_the_optimum_of_small_levels() {
    let mut improved = 0;
    for (level, rules, metric, moves) in cases(1, 48) {
        let incumbent = given(&level, rules, metric, &moves);
        let best = brute_force(&level, rules, metric).unwrap();
        incumbent.prove(metric, metric.aim(best));
        let cost = optimize(&incumbent, &MemoryLimit::new(1 << 26), 2000);
        assert_eq!(metric.aim(cost), metric.aim(best), "{level:?} {rules:?} {metric:?} {moves}");
        improved += usize::from(cost != moves.cost());
    }
    assert!(improved > 12, "only {improved} solutions were wasteful");
}

#[test]
fn an_interrupted_run_replays_and_is_never_worse() {
    let mut random = Random::new(2);
    for (level, rules, metric, moves) in cases(3, 24) {
        for limit in [0, 1 + random.below(30), random.below(600)] {
            let options = Options::new().rules(rules).metric(metric).node_limit(limit as u64);
            let outcome = Solver::improving(&level, &moves, &options).unwrap().run();
            let verdict = verify(&level, outcome.solution().unwrap(), rules);
            assert!(verdict.solves(), "{level:?} {moves}");
            assert!(metric.rank(verdict.cost()) <= metric.rank(moves.cost()), "{level:?} {moves}");
        }
    }
}

#[test]
fn scant_memory_loses_nothing_and_is_given_back() {
    for ((level, rules, metric, moves), bytes) in cases(4, 16).zip((0..).step_by(4000)) {
        let memory = MemoryLimit::new(bytes);
        let cost = optimize(&given(&level, rules, metric, &moves), &memory, 40);
        assert!(metric.rank(cost) <= metric.rank(moves.cost()));
        assert_eq!(memory.used(), 0);
    }
}

#[test]
fn a_circular_level_keeps_its_pushes() {
    let level: Level = "#######\n#     #\n# @*  #\n#     #\n#######".parse().unwrap();
    let moves = "RurrdLulldRurrdL".parse().unwrap();
    let incumbent = given(&level, Rules::Push, Metric::PushesMoves, &moves);
    assert_eq!(optimize(&incumbent, &MemoryLimit::new(1 << 26), 20).to_string(), "6/2");
}

#[test]
fn several_pushers_lose_their_loops_and_detours() {
    let level: Level = "########\n#@ $  .#\n#      #\n#@ $  .#\n########".parse().unwrap();
    let moves = "druRdrruLdlluRRR{ddllll}rlrRRR".parse().unwrap();
    let incumbent = given(&level, Rules::Push, Metric::PushesMoves, &moves);
    assert_eq!(optimize(&incumbent, &MemoryLimit::new(1 << 26), 20).to_string(), "8/6");
    assert!(incumbent.best().unwrap().0.steps().any(|step| matches!(step, Step::Select(_))));
}

#[test]
fn reverse_solutions_are_improved_in_reverse() {
    let level: Level = "#######\n#@ $ .#\n#######".parse().unwrap();
    let options = Options::new().rules(Rules::Pull);
    let outcome =
        Solver::improving(&level, &"[rrr]LLlrl".parse().unwrap(), &options).unwrap().run();
    assert_eq!(
        (outcome.solution().unwrap().as_str(), outcome.proven()),
        ("[rrr]LLl", Proven::Both)
    );
}

#[test]
fn moves_that_do_not_solve_are_refused() {
    let level: Level = "#######\n#@ $ .#\n#######".parse().unwrap();
    let refusal = |text: &str| Solver::improving(&level, &text.parse().unwrap(), &Options::new());
    assert_eq!(refusal("rR").unwrap_err(), SolutionError::Incomplete);
    assert!(matches!(refusal("rRu"), Err(SolutionError::Illegal(step)) if step.number() == 3));
}

/// The best rank, by Dijkstra's search over the referee's steps and with its measures.
fn best_rank(level: &Level, rules: Rules, ranking: Ranking) -> [u32; 5] {
    let (mut queue, mut seen) =
        (BinaryHeap::from([Reverse(([0; 5], String::new()))]), HashSet::new());
    while let Some(Reverse((rank, text))) = queue.pop() {
        let (mut game, mut last_box) = (Game::with_rules(level, rules).unwrap(), None);
        for step in text.parse::<Moves>().unwrap_or_default().steps() {
            let before = game.boxes().to_vec();
            game.apply(&step).unwrap();
            last_box = game.boxes().iter().copied().find(|at| !before.contains(at)).or(last_box);
        }
        if game.is_solved() {
            return rank;
        }
        let last_push = text.chars().last().filter(char::is_ascii_uppercase);
        if !seen.insert((
            BTreeSet::from_iter(game.boxes().to_vec()),
            game.player(),
            last_box,
            last_push,
        )) {
            continue;
        }
        let steps =
            level.tiling().directions().iter().flat_map(|&way| [Step::Walk(way), Step::Push(way)]);
        for step in steps {
            if game.apply(&step).is_ok() && game.undo() {
                let moves: Moves = format!("{text}{}", Moves::from_iter([step])).parse().unwrap();
                let verdict = verify(level, &moves, rules);
                if *verdict.moves() == moves {
                    queue.push(Reverse((
                        ranking.rank(verdict.measures().into()),
                        moves.to_string(),
                    )));
                }
            }
        }
    }
    unreachable!("the level has a solution")
}

fn check_rankings(seed: u64, count: usize) {
    use Count::{BoxChanges, BoxLines, PushingSessions};
    let (mut random, mut changed) = (Random::new(seed), 0);
    for (level, rules, metric, moves) in cases(seed, count) {
        let mut counts = [BoxLines, BoxChanges, PushingSessions];
        counts.rotate_left(random.below(3));
        let first = (random.below(3) == 0).then_some(BoxLines);
        let ranking = Ranking::new(first.as_slice(), metric, &counts[..1 + random.below(3)]);
        let plain = Options::new().rules(rules).metric(metric);
        let rank = |options: &Options| {
            let outcome = Solver::improving(&level, &moves, options).unwrap().run();
            let verdict = verify(&level, outcome.solution().unwrap(), rules);
            assert!(verdict.solves() && (outcome.proven() > Proven::None || first.is_some()));
            ranking.rank(verdict.measures().into())
        };
        let best = best_rank(&level, rules, ranking);
        let ranked = Options { ranking: Some(ranking), ..plain.clone() };
        assert_eq!(rank(&ranked), best, "{ranking:?} {rules:?} {moves}\n{}", level.board());
        changed += usize::from(rank(&plain) != best);
    }
    println!("the ranking mattered in {changed} of {count} cases");
    assert!(changed > 3, "the ranking mattered only {changed} times");
}

#[test]
fn further_counts_reach_their_optimum_on_small_levels() {
    check_rankings(5, 48);
}

#[test]
#[ignore = "takes minutes"]
fn soak() {
    check_rankings(6, 400);
}

#[test]
fn the_better_parts_of_all_given_solutions_are_joined() {
    // Each wastes two pushes, on another box. With a second pusher, only splicing can mend that.
    for room in ["##########", "#######@##"] {
        let rows = [
            "##########",
            "#        #",
            "#@$ . $ .#",
            "#        #",
            "#        #",
            "##########",
            room,
            "##########",
        ];
        let level: Level = rows.join("\n").parse().unwrap();
        let [best, other] =
            ["RRurrdRurDldRdrU", "urDldRRdrUruRR"].map(|it| it.parse::<Moves>().unwrap());
        let first_pushes = |others: Vec<Moves>| {
            let mut incumbent = given(&level, Rules::Push, Metric::PushesMoves, &best);
            incumbent.others = others;
            let mut task = super::tasks(
                level.players().len() > 1 || level.has_labels(),
                &MemoryLimit::new(1 << 26),
                1,
            )
            .remove(0);
            // The first position that is expanded ends the slice, unless the level has several pushers.
            let nodes = if level.players().len() == 1 { 1 } else { u64::MAX };
            task.step(&mut Meter::new(u64::MAX, nodes, Stop::default()), &incumbent).unwrap();
            incumbent.best_cost().unwrap().pushes()
        };
        assert!(verify(&level, &other, Rules::Push).solves());
        assert!(first_pushes(vec![other]) == 4 && first_pushes(Vec::new()) == 6, "{room}");
    }
}
