//! Reviews of random levels, against brute force.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::*;
use crate::BoxStep;
use crate::game::referee::box_steps;
use crate::testing::{METRICS, Random, TILINGS, brute_force};
use crate::{Game, MemoryLimit, Metric, Position, Rules, Step, Tile, Tiling, verify};

fn reviewed(level: &Level, options: &Options) -> Review {
    review(level, None, options, &|_, _| {}).unwrap()
}

/// The three lists, by changing every cell of the board and searching with no pruning.
fn cells_by_brute_force(level: &Level, metric: Metric) -> CellFindings {
    let optimum = |level: &Level| brute_force(level, Rules::Push, metric).map(|it| metric.aim(it));
    let (mut cells, own, game) = (CellFindings::default(), optimum(level), Game::new(level));
    for (at, tile) in level.board().tiles().filter(|_| own.is_some()) {
        let is_beside = |&way: &_| level.neighbour(at, way).is_some();
        let (list, new) = match tile {
            Tile::Floor if level.is_inside(at) => (&mut cells.spare_floor, Tile::Wall),
            Tile::BoxOnGoal if game.is_placed(at) => (&mut cells.idle_boxes, Tile::Wall),
            Tile::Wall if level.tiling().directions().iter().any(is_beside) => {
                (&mut cells.spare_walls, Tile::Floor)
            }
            _ => continue,
        };
        let mut board = level.board().clone();
        board.set(at, new);
        // Where a box closes the gap, its cell leaves the player's area.
        let is_walled = |it: &Level| new == Tile::Wall || level.area().all(|at| it.is_inside(at));
        let is_spare = Level::new(board).is_ok_and(|it| is_walled(&it) && optimum(&it) == own);
        list.extend(is_spare.then_some(at));
    }
    cells
}

/// The sorted pushes of all optimal solutions, by Dijkstra's search over the referee's steps.
fn all_optimal_pushes(level: &Level, metric: Metric) -> BTreeSet<Vec<BoxStep>> {
    let optimum = metric.aim(brute_force(level, Rules::Push, metric).unwrap());
    let (mut found, mut best, mut seen) = (BTreeSet::new(), HashMap::new(), BTreeSet::new());
    let mut queue = BTreeMap::from([((0, 0), vec![(Game::new(level), Vec::new())])]);
    while let Some((rank, games)) = queue.pop_first().filter(|&(rank, _)| rank <= optimum) {
        for (game, made) in games {
            let state =
                (BTreeSet::from_iter(game.boxes().to_vec()), game.player(), made.is_empty());
            if game.is_solved() {
                found.insert(made);
            } else if *best.entry(state.clone()).or_insert(rank) == rank
                && seen.insert((state, made.clone()))
            {
                for &direction in level.tiling().directions() {
                    let (mut next, mut made) = (game.clone(), made.clone());
                    if next.step(direction).is_ok() {
                        let shifted = game.boxes().iter().zip(next.boxes()).filter(|(a, b)| a != b);
                        made.extend(shifted.map(|(&from, &to)| BoxStep { from, to }));
                        made.sort();
                        queue.entry(metric.aim(next.cost())).or_default().push((next, made));
                    }
                }
            }
        }
    }
    found
}

fn check_cells(seed: u64, count: usize) {
    let (mut random, mut sizes) = (Random::new(seed), [0; 3]);
    for number in 0..count {
        let tiling = [Tiling::Square, TILINGS[number / 2 % 4]][number % 2];
        let plain = random.level(tiling, (4, 4 - usize::from(tiling != Tiling::Square)), 2);
        let variant = (number % 5 == 0).then(|| random.variant(&plain, 1 + number / 5 % 2, 2));
        let (level, metric) = (variant.flatten().unwrap_or(plain), METRICS[random.below(4)]);
        let cells = reviewed(&level, &Options::new().metric(metric).threads(1 + number % 3)).cells;
        assert_eq!(cells, cells_by_brute_force(&level, metric), "{metric:?}\n{}", level.board());
        let lists = [cells.spare_floor, cells.spare_walls, cells.idle_boxes];
        sizes = std::array::from_fn(|list| sizes[list] + lists[list].len());
    }
    println!("spare floor, spare walls and idle boxes in {count} levels: {sizes:?}");
    assert!(sizes.iter().all(|&size| size > 3), "{sizes:?}");
}

fn check_alternatives(seed: u64, count: usize) {
    let (mut random, mut counts) = (Random::new(seed), [0; 2]);
    for number in 0..count {
        let level = random.level([Tiling::Square, TILINGS[number / 2 % 4]][number % 2], (4, 4), 2);
        let metric = METRICS[random.below(4)];
        let review = reviewed(&level, &Options::new().metric(metric).threads(1 + number % 3));
        let Some(solution) = review.outcome.solution() else { continue };
        let all = all_optimal_pushes(&level, metric);
        let sorted = |moves| {
            let mut pushes = Vec::from_iter(box_steps(&level, moves));
            pushes.sort();
            pushes
        };
        let is_right = match &review.alternative {
            Alternative::Found(Parting { solution: other, first_new, .. }) => {
                all.contains(&sorted(other))
                    && sorted(other) != sorted(solution)
                    && (first_new.is_some() || metric == Metric::Moves)
            }
            Alternative::None => all.len() == 1,
            Alternative::Unknown => false,
        };
        assert!(is_right, "{metric:?} {:?}\n{}", review.alternative, level.board());
        counts[usize::from(all.len() > 1)] += 1;
    }
    println!("levels with one set of pushes, and with several: {counts:?}");
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
}

#[test]
fn the_three_lists_agree_with_brute_force() {
    check_cells(1, 60);
}

#[test]
fn another_optimal_solution_is_found_exactly_if_there_is_one() {
    check_alternatives(2, 80);
}

#[test]
#[ignore = "takes minutes"]
fn soak() {
    check_cells(3, 2000);
    check_alternatives(4, 2000);
}

#[test]
fn what_a_limit_cuts_short_is_unsettled_and_never_wrong() {
    let (mut random, mut partial) = (Random::new(5), 0);
    for _ in 0..8 {
        let level = random.level(Tiling::Square, (5, 4), 2);
        let whole = reviewed(&level, &Options::new());
        let by_nodes = [0, 30, 100, 300, 1000].map(|nodes| Options::new().node_limit(nodes));
        let by_memory =
            [0, 30_000].map(|it| Options::new().memory(MemoryLimit::new(it)).threads(2));
        for options in by_nodes.iter().chain(&by_memory) {
            let Review { cells, alternative, difficulty, .. } = reviewed(&level, options);
            let settled = |list: &[Position]| {
                Vec::from_iter(list.iter().copied().filter(|at| !cells.unsettled.contains(at)))
            };
            assert_eq!(cells.spare_floor, settled(&whole.cells.spare_floor));
            assert_eq!(cells.spare_walls, settled(&whole.cells.spare_walls));
            assert_eq!(cells.idle_boxes, settled(&whole.cells.idle_boxes));
            let kinds = [&alternative, &whole.alternative].map(std::mem::discriminant);
            assert!(kinds[0] == kinds[1] || matches!(alternative, Alternative::Unknown));
            assert!(difficulty.is_none() || difficulty == whole.difficulty);
            assert_eq!(options.memory.used(), 0);
            partial += usize::from(!cells.unsettled.is_empty() && !cells.spare_floor.is_empty());
        }
    }
    assert!(partial > 2, "only {partial} reviews were cut short halfway");
}

#[test]
fn a_shortcut_parts_from_the_plan_where_their_pushes_differ() {
    let level: Level =
        "########\n#      #\n#@$   .#\n#      #\n#      #\n########".parse().unwrap();
    let shortcut = |plan: &str| {
        let plan = plan.parse().unwrap();
        assert!(verify(&level, &plan, Rules::Push).solves());
        review(&level, Some(&plan), &Options::new(), &|_, _| {}).unwrap().shortcut
    };
    let detour = shortcut("RurDldRRRdrU").unwrap();
    let push = |x, to| Some(BoxStep { from: Position::new(x, 2), to });
    assert_eq!((detour.parts_at(), detour.solution.as_str()), (Some(2), "RRRR"));
    assert_eq!(
        (detour.next, detour.planned),
        (push(3, Position::new(4, 2)), push(3, Position::new(3, 3)))
    );
    assert_eq!(detour.first_new, detour.next.map(|push| (2, push)));
    assert_eq!(
        detour.game(&level).moves().steps().collect::<Vec<_>>(),
        [Step::Push(crate::Direction::Right)]
    );
    assert_eq!(shortcut("RRudRR").unwrap().parts_at(), None);
    assert!(shortcut("RRRR").is_none());
}

#[test]
fn random_play_has_the_chances_that_can_be_worked_out_by_hand() {
    let bits = |text: &str| {
        let difficulty = reviewed(&text.parse().unwrap(), &Options::new()).difficulty.unwrap();
        format!("{:.3}", difficulty.random_play_bits)
    };
    // There is never a choice.
    assert_eq!(bits("#######\n#@$  .#\n#######"), "0.000");
    // If the lower box goes home first, it shuts the player off from the other.
    assert_eq!(bits("#####\n###.#\n###$#\n### #\n#@$.#\n#   #\n#####"), "1.000");
}

#[test]
fn the_difficulty_ignores_the_options_and_keeps_rising() {
    // So many boxes in a row, each of which must go down a few cells.
    let room = |boxes: usize| {
        let row = |cell: &str| format!("# {}#\n", cell.repeat(boxes));
        let wall = "#".repeat(2 * boxes + 3) + "\n";
        let rows = [row("  ").replacen(' ', "@", 1), row("$ "), row("  "), row(". "), row("  ")];
        format!("{wall}{}{wall}", rows.concat()).parse::<Level>().unwrap()
    };
    let levels = [1, 2, 3, 60].map(room);
    let ratings = difficulties(&levels, &Options::new().threads(2), drop);
    assert!(ratings.is_sorted_by(|a, b| a.unwrap().score() < b.unwrap().score()), "{ratings:?}");
    let options = Options::new().metric(Metric::Moves).threads(3).memory(MemoryLimit::new(1 << 29));
    assert_eq!(reviewed(&levels[1], &options).difficulty, ratings[1]);
}
