//! Each member that proves, by itself, against brute force.
//!
//! In a run, the first member to finish hides the faults of the others. So here each runs alone,
//! whatever its size gates and delays would say, under a random subset of the rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::budget::{MemoryLimit, Meter, Stop};
use crate::engine::deadlock::{Rule, RuleSet};
use crate::engine::expand::Settings;
use crate::engine::search::relaxed::Shard;
use crate::engine::search::{Flow, Incumbent, Priority};
use crate::engine::solver::factory::{self, Factory, Heading};
use crate::engine::solver::shares::MEMBERS;
use crate::engine::solver::tasks::{Kind, TaskSpec};
use crate::game::level::{Cost, Level, Metric, Moves, Rules, Step, Tile};
use crate::game::referee::Game;
use crate::testing::{Family, METRICS, Random, brute_force, stored_solutions};

/// One member's run, apart from its level.
#[derive(Clone, Copy, Debug)]
struct Trial {
    kind: Kind,
    /// The run's metric, and the member's own.
    metrics: [Metric; 2],
    game: Rules,
    rules: RuleSet,
    is_prepared: bool,
    is_eager: bool,
    has_tables: bool,
    /// Whether it is given a greedy solution first, to cut nodes off with.
    has_solution: bool,
    /// Slices are short, so that what is claimed along the way is checked too.
    slice: u64,
    /// Into how many shards a relaxed proof is split. They take slices in a random order.
    shards: usize,
}

/// Each kind of member that may claim something, with its own metric in a run with this one.
fn provers(metric: Metric) -> Vec<(Kind, Metric)> {
    let mut provers = Vec::new();
    for row in MEMBERS.iter().filter(|row| {
        !matches!(
            row.kind,
            Kind::FeatureSpace(_)
                | Kind::Windows
                | Kind::Neighbourhoods
                | Kind::Optimizer
                | Kind::DeadGroups(..)
                | Kind::ZeroSpace(_)
        )
    }) {
        provers.extend(
            row.metric(metric, false).map(|own| (row.kind, own)).filter(|it| !provers.contains(it)),
        );
    }
    provers
}

impl Trial {
    fn draw(random: &mut Random, (kind, own): (Kind, Metric), metric: Metric, game: Rules) -> Self {
        let keeps_all = random.below(3) == 0;
        let rules = RuleSet::ALL.filter(|_| keeps_all || random.below(4) > 0);
        let [is_eager, has_tables, has_solution] = [(); 3].map(|()| random.below(2) == 0);
        let is_prepared = random.below(12) > 0;
        let rules = if is_prepared { rules } else { rules.without(RuleSet::NEED_DISTANCES) };
        let slice = 1 << (10 + random.below(12));
        Self {
            kind,
            metrics: [metric, own],
            game,
            rules,
            is_prepared,
            is_eager,
            has_tables,
            has_solution,
            slice,
            shards: if matches!(kind, Kind::Relaxed(_)) { 1 + random.below(3) } else { 1 },
        }
    }

    /// What the member finds out within so many ticks, and whether it came to its end.
    fn run(self, level: &Level, ticks: u64) -> (Incumbent, bool) {
        let memory = MemoryLimit::new(1 << 30);
        let factory = factory::analyse(
            level,
            (self.game, self.is_prepared),
            &memory,
            &mut Meter::unlimited(),
        )
        .unwrap();
        let incumbent = Incumbent::new(level.clone(), self.game, self.metrics[0]);
        let run = |kind, metric, incumbent: &Incumbent| {
            self.run_task((kind, metric), (&factory, &memory), incumbent, ticks)
        };
        if self.has_tables && self.is_prepared {
            for (heading, size) in
                [Heading::Forward, Heading::Backward].into_iter().flat_map(|it| [(it, 2), (it, 3)])
            {
                run(Kind::DeadGroups(heading, size), Metric::Pushes, &incumbent);
            }
        }
        if self.has_solution {
            let greedy = Incumbent::new(level.clone(), self.game, Metric::Pushes);
            run(Kind::Plain(Priority::Greedy), Metric::Pushes, &greedy);
            greedy.best().into_iter().for_each(|(moves, cost)| incumbent.keep(moves, cost));
        }
        let has_ended = run(self.kind, self.metrics[1], &incumbent);
        (incumbent, has_ended)
    }

    fn run_task(
        self,
        (kind, metric): (Kind, Metric),
        (factory, memory): (&Arc<dyn Factory>, &MemoryLimit),
        incumbent: &Incumbent,
        mut ticks: u64,
    ) -> bool {
        let settings = Settings {
            count_walks: false,
            rules: self.rules,
            is_eager: self.is_eager,
            observer: None,
        };
        // Without distances, only the plain searches exist.
        let exists = self.is_prepared || matches!(kind, Kind::Plain(_) | Kind::Deepening);
        let build = |shard| {
            let (settings, memory, factory) = (settings.clone(), memory.clone(), factory.clone());
            let spec = TaskSpec {
                kind,
                metric,
                seed: 0,
                shard,
                depth_step: 3,
                settings,
                weights: Default::default(),
                memory,
                factory,
            };
            spec.build(&mut Meter::unlimited()).unwrap().filter(|_| exists)
        };
        let shards = Shard::all(if kind == self.kind { self.shards } else { 1 }, memory);
        let Some(mut tasks) = shards.into_iter().map(build).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let mut random = Random::new(self.slice);
        while ticks > 0 && !tasks.is_empty() {
            let (at, mut meter) =
                (random.below(tasks.len()), Meter::new(self.slice, u64::MAX, Stop::default()));
            if tasks[at].step(&mut meter, incumbent).unwrap() == Flow::Done {
                tasks.swap_remove(at);
            }
            ticks = ticks.saturating_sub(meter.ticks.max(1));
        }
        tasks.is_empty()
    }

    /// Whether the bound reached the optimum, or else what is wrong.
    fn check(self, level: &Level, optimum: Option<Cost>) -> Result<bool, String> {
        let ((incumbent, has_ended), [metric, own]) = (self.run(level, u64::MAX), self.metrics);
        let (bound, optimum) = (incumbent.bound(), optimum.map(|cost| metric.aim(cost)));
        let is_optimal_search = matches!(self.kind, Kind::AStar(_) | Kind::Bidirectional)
            || matches!(self.kind, Kind::Plain(order) if order != Priority::Greedy);
        let is_complete = !matches!(self.kind, Kind::Relaxed(_));
        match optimum {
            Some(_) if incumbent.is_unsolvable() => Err("it is called unsolvable".into()),
            Some(optimum) if bound > optimum => {
                Err(format!("{bound:?} is proven, above {optimum:?}"))
            }
            _ if has_ended && is_optimal_search && own == metric && !incumbent.is_settled() => {
                Err("it is left open".into())
            }
            _ if has_ended
                && is_complete
                && !incumbent.is_unsolvable()
                && incumbent.best_cost().is_none() =>
            {
                Err("it is neither solved nor refuted".into())
            }
            _ => Ok(Some(bound) == optimum),
        }
    }

    fn fault(self, level: &Level) -> Option<String> {
        self.check(level, brute_force(level, self.game, self.metrics[0])).err()
    }

    /// Drops rules and walls cells up for as long as the fault stays.
    fn shrink(mut self, mut level: Level) -> String {
        loop {
            let fewer = |rule| Self { rules: self.rules.filter(|other| other != rule), ..self };
            let mut trials = Rule::ALL.into_iter().filter(|&rule| self.rules.has(rule)).map(fewer);
            let walled = |at| {
                let mut board = level.board().clone();
                matches!(board.set(at, Tile::Wall)?, Tile::Floor | Tile::BoxOnGoal)
                    .then(|| Level::new(board).ok())?
            };
            if let Some(trial) = trials.find(|trial| trial.fault(&level).is_some()) {
                self = trial;
            } else if let Some(smaller) = Vec::from_iter(level.area())
                .into_iter()
                .filter_map(walled)
                .find(|it| self.fault(it).is_some())
            {
                level = smaller;
            } else {
                let labels = (level.box_labels(), level.goal_labels());
                return format!(
                    "{:?}\n{self:?}\n{:?} {labels:?}\n{}",
                    self.fault(&level),
                    level.tiling(),
                    level.board()
                );
            }
        }
    }
}

/// Makes so many runs, and counts for each kind of member those that reached the optimum.
fn check_members(seed: u64, families: &[Family], runs: usize) -> FxHashMap<String, usize> {
    let (mut random, mut reached, mut done) = (Random::new(seed), FxHashMap::default(), 0);
    for family in families.iter().cycle() {
        let level = family.draw(&mut random);
        let pulls = random.below(8) == 0 && level.goals().len() == level.boxes().len();
        let (game, metric) =
            (if pulls { Rules::PullWithoutJump } else { Rules::Push }, METRICS[random.below(4)]);
        let optimum = brute_force(&level, game, metric);
        for prover in provers(metric) {
            let trial = Trial::draw(&mut random, prover, metric, game);
            let has_reached = trial
                .check(&level, optimum)
                .unwrap_or_else(|_| panic!("{}", trial.shrink(level.clone())));
            *reached.entry(format!("{:?}", trial.kind)).or_default() += usize::from(has_reached);
            done += usize::from(trial.exists_on(&level));
        }
        if done >= runs {
            break;
        }
    }
    reached
}

impl Trial {
    fn exists_on(self, level: &Level) -> bool {
        let is_plain = matches!(self.kind, Kind::Plain(_) | Kind::Deepening);
        let is_classic =
            self.game == Rules::Push && !level.has_labels() && level.players().len() == 1;
        is_plain || self.is_prepared && is_classic && level.goals().len() == level.boxes().len()
    }
}

fn assert_all_took_part(reached: &FxHashMap<String, usize>) {
    for kind in ["AStar(Forward)", "AStar(Backward)", "Bidirectional", "Plain(UniformCost)"] {
        assert!(reached[kind] >= 3, "{reached:?}");
    }
}

#[test]
fn on_scattered_levels() {
    let reached = check_members(1, &[Family::Scattered], 1200);
    assert_all_took_part(&reached);
    assert!(reached["Relaxed(Forward)"] >= 3 && reached["Relaxed(Backward)"] >= 3, "{reached:?}");
}

/// A depth-first pass meets most positions by a long way first, which the limit may cut off.
#[test]
fn deepening_ends_once_its_limit_covers_the_shortest_way_to_every_position() {
    let text = "#########\n#@      #\n#  $ $  #\n#   $   #\n#  . .  #\n#       #\n#### ####\n#.   #\n######";
    let level: Level = text.parse().unwrap();
    for metric in [Metric::Pushes, Metric::Moves] {
        let drawn =
            Trial::draw(&mut Random::new(0), (Kind::Deepening, metric), metric, Rules::Push);
        let trial =
            Trial { rules: RuleSet::default(), is_prepared: false, has_solution: false, ..drawn };
        assert!(trial.run(&level, 2_000_000_000).0.is_unsolvable(), "{metric:?}");
    }
}

#[test]
fn on_blind_alleys() {
    assert_all_took_part(&check_members(2, &[Family::BlindAlley], 600));
}

#[test]
fn on_symmetric_starts() {
    assert_all_took_part(&check_members(3, &[Family::SymmetricStart], 480));
}

#[test]
fn on_symmetric_goals() {
    assert_all_took_part(&check_members(4, &[Family::SymmetricGoals], 700));
}

#[test]
fn on_symmetric_levels() {
    assert_all_took_part(&check_members(10, &[Family::Symmetric], 200));
}

/// The rules that only bidirectional A* has get more runs than the mixed families give them.
#[test]
fn bidirectional_search_is_exact_with_dead_sets_and_symmetry() {
    let (mut random, mut solvable) = (Random::new(11), 0);
    for family in [Family::Symmetric, Family::Symmetric, Family::Scattered].iter().cycle().take(120)
    {
        let (level, metric) = (family.draw(&mut random), METRICS[random.below(4)]);
        let drawn = Trial::draw(&mut random, (Kind::Bidirectional, metric), metric, Rules::Push);
        let trial = Trial { rules: RuleSet::ALL, is_prepared: true, ..drawn };
        let has_reached = trial.check(&level, brute_force(&level, Rules::Push, metric));
        solvable += usize::from(has_reached.unwrap_or_else(|_| panic!("{}", trial.shrink(level))));
    }
    assert!(solvable >= 20, "{solvable}");
}

/// The tables grow while the search runs, so its potential changes several times on each level.
#[test]
fn bidirectional_search_is_exact_with_area_tables() {
    let (mut random, mut solvable) = (Random::new(14), 0);
    let families = [Family::TwoRooms, Family::Symmetric, Family::Corridors, Family::Scattered];
    for family in families.iter().cycle().take(160) {
        let level = family.draw(&mut random);
        let metric = [Metric::MovesPushes, Metric::Moves][random.below(2)];
        let drawn = Trial::draw(&mut random, (Kind::Bidirectional, metric), metric, Rules::Push);
        let rules = drawn.rules.with(Rule::AreaTables).with(Rule::ReturnTrips);
        let trial = Trial { rules, is_prepared: true, is_eager: true, ..drawn };
        let has_reached = trial.check(&level, brute_force(&level, Rules::Push, metric));
        solvable += usize::from(has_reached.unwrap_or_else(|_| panic!("{}", trial.shrink(level))));
    }
    assert!(solvable >= 40, "{solvable}");
}

#[test]
fn on_gates() {
    assert_all_took_part(&check_members(5, &[Family::Gate], 300));
}

/// The rule for tunnels serves only the searches that count walks, so those get all the runs.
#[test]
fn searches_that_count_walks_are_exact_with_tunnels() {
    let (mut random, mut solvable) = (Random::new(13), 0);
    for _ in 0..300 {
        let level = Family::Corridors.draw(&mut random);
        let metric = [Metric::PushesMoves, Metric::MovesPushes, Metric::Moves][random.below(3)];
        let optimum = brute_force(&level, Rules::Push, metric);
        for kind in [Kind::Bidirectional, Kind::AStar(Heading::Forward)] {
            let drawn = Trial::draw(&mut random, (kind, metric), metric, Rules::Push);
            let trial = Trial { rules: drawn.rules.with(Rule::Tunnel), ..drawn };
            let has_reached = trial.check(&level, optimum);
            solvable += usize::from(
                has_reached.unwrap_or_else(|_| panic!("{}", trial.shrink(level.clone()))),
            );
        }
    }
    assert!(solvable >= 150, "{solvable}");
}

#[test]
fn on_two_rooms() {
    let reached = check_members(8, &[Family::TwoRooms], 200);
    assert!(reached["Relaxed(Forward)"] >= 2 && reached["Relaxed(Backward)"] >= 2, "{reached:?}");
}

#[test]
fn on_tangles() {
    let reached = check_members(12, &[Family::Tangles], 400);
    assert!(reached["Relaxed(Forward)"] >= 2, "{reached:?}");
}

#[test]
fn shards_raise_the_bound_wherever_one_relaxed_search_does() {
    let (mut random, mut raised) = (Random::new(9), 0);
    for _ in 0..30 {
        let level = Family::TwoRooms.draw(&mut random);
        let prover = (Kind::Relaxed(Heading::Forward), Metric::Pushes);
        let drawn = Trial::draw(&mut random, prover, Metric::Pushes, Rules::Push);
        let bound = |shards, ticks| {
            let trial = Trial { shards, slice: 1, is_prepared: true, has_solution: false, ..drawn };
            let (incumbent, _) = trial.run(&level, ticks);
            if incumbent.is_unsolvable() { u32::MAX } else { incumbent.bound().0 }
        };
        let optimum =
            brute_force(&level, Rules::Push, Metric::Pushes).map_or(u32::MAX, |it| it.pushes);
        let (root, whole, sharded) = (bound(1, 1), bound(1, u64::MAX), bound(3, u64::MAX));
        assert!(sharded <= optimum && (sharded > root) == (whole > root), "{}", level.board());
        raised += usize::from(sharded > root);
    }
    assert!(raised >= 10, "{raised}");
}

#[test]
fn on_variants() {
    assert!(check_members(6, &[Family::Variant], 300)["Plain(AStar)"] >= 3);
}

/// `SOAK_RUNS` and `SOAK_SEED` change the number of runs and the levels.
#[test]
#[ignore = "takes many minutes"]
fn soak() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let reached = check_members(
        setting("SOAK_SEED", 100),
        &Family::ALL,
        setting("SOAK_RUNS", 1_000_000) as usize,
    );
    assert_all_took_part(&reached);
    println!("Optima reached: {reached:?}");
}

/// From the start of each solution, and from near its end, where the proofs are tight.
#[test]
#[ignore = "needs ../shared"]
fn no_proof_exceeds_what_remains_of_a_stored_solution() {
    let mut random = Random::new(7);
    for (number, (level, solution, name)) in stored_solutions().into_iter().enumerate() {
        let mut game = Game::new(&level);
        for (at, step) in solution.steps().enumerate() {
            let pushes_left = solution.cost().pushes - game.cost().pushes;
            if at == 0 || pushes_left == 25 && matches!(step, Step::Push(_)) {
                let (left, metric) =
                    (Moves::from_iter(solution.steps().skip(at)).cost(), METRICS[number % 3]);
                for prover in provers(metric).into_iter().filter(|it| {
                    !matches!(it.0, Kind::Plain(_) | Kind::Deepening | Kind::Greedy(_))
                }) {
                    let drawn = Trial::draw(&mut random, prover, metric, Rules::Push);
                    let trial = Trial {
                        has_tables: false,
                        has_solution: false,
                        is_eager: false,
                        slice: 200_000,
                        ..drawn
                    };
                    let (incumbent, _) = trial.run(&game.to_level(), 200_000);
                    let holds = !incumbent.is_unsolvable() && incumbent.bound() <= metric.aim(left);
                    assert!(holds, "{trial:?} with {left} left in {name}");
                }
            }
            game.apply(&step).unwrap();
        }
    }
}
