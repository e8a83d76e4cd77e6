use std::collections::HashSet;
use std::ops::ControlFlow;

use super::backward::{BackwardSearch, members};
use super::random::Random;
use super::site::Site;
use super::*;
use crate::game::matching::Fingerprint;
use crate::review::{difficulties, review};
use crate::testing::{METRICS, TILINGS, brute_force};
use crate::{Cancel, Level, MemoryLimit, Metric, Rules, Tile, Tiling, verify};

fn order(json: &str) -> Order {
    Order { seed: Some(1), ..serde_json::from_str(json).unwrap() }
}

/// The levels of an order that can be met.
fn make(order: &Order, options: &Options) -> Vec<Generated> {
    let mut generator = Generator::new(order.clone(), options).unwrap();
    let levels = Vec::from_iter(&mut generator);
    assert_eq!(levels.len(), order.count as usize, "{order:?}: {:?}", generator.obstacle());
    levels
}

fn boards(levels: &[Generated]) -> Vec<String> {
    levels.iter().map(|it| format!("{}{}", it.level.board(), it.solution)).collect()
}

/// Holds a level against its order, and its solution against brute force.
fn check(made: &Generated, order: &Order, metric: Metric) {
    let (board, cost) = (made.level.board(), made.solution.cost());
    let best = brute_force(&made.level, Rules::Push, metric).unwrap();
    assert!(verify(&made.level, &made.solution, Rules::Push).solves());
    assert_eq!(metric.aim(cost), metric.aim(best), "{metric:?}\n{board}");
    let boxes = made.level.boxes().len() as u32;
    let counts = [(order.boxes, boxes), (order.moves, cost.moves()), (order.pushes, cost.pushes())];
    for (range, count) in counts {
        assert!(range.is_none_or(|range| range.contains(count)), "{order:?}\n{board}");
    }
    let size = Size { width: board.width() as u16, height: board.height() as u16 };
    assert_eq!(order.size.unwrap_or(size), size);
    assert_eq!(made.level.goals().len() as u32, boxes);
}

fn small_size(tiling: Tiling) -> Size {
    Size { width: if tiling == Tiling::Hex { 12 } else { 7 }, height: 6 }
}

#[test]
fn the_backward_search_labels_exactly_the_positions_that_brute_force_solves() {
    for (tiling, metric) in TILINGS.into_iter().flat_map(|it| [0, 1].map(|at| (it, METRICS[at]))) {
        let site = Site::open(tiling, small_size(tiling)).unwrap();
        let room = site.room(11, 2, &mut Random::new(&[metric as u64, 3]));
        let mut labels = std::collections::HashMap::new();
        BackwardSearch::default().run(&room, metric, true, u64::MAX, |search, node| {
            for player in members(node.cells) {
                let draft = search.draft(&room, node.placing, player);
                assert_eq!(draft.solution.cost(), node.cost);
                assert_eq!(labels.insert((draft.boxes, draft.player), node.cost), None);
            }
            ControlFlow::Continue(())
        });
        assert!(labels.len() > room.floor.len(), "{tiling:?}");
        let cells = || room.floor.iter().copied();
        let pairs = cells().flat_map(|a| cells().filter(move |&b| a < b).map(move |b| vec![a, b]));
        for boxes in pairs.filter(|boxes| !boxes.iter().all(|at| room.goals.contains(at))) {
            for player in cells().filter(|at| !boxes.contains(at)) {
                let (room, boxes, solution) = (room.clone(), boxes.clone(), Default::default());
                let draft = room::Draft { room, boxes, player, solution };
                let best = brute_force(&site.level(&draft), Rules::Push, metric);
                assert_eq!(labels.get(&(draft.boxes, player)).copied(), best);
            }
        }
    }
}

#[test]
fn brute_force_agrees_with_every_label_and_range() {
    let mut random = Random::new(&[7]);
    for (tiling, metric) in TILINGS.into_iter().flat_map(|it| METRICS.map(|metric| (it, metric))) {
        for kind in 0..4 {
            let (boxes, pushes) = (random.between(1, 2), random.between(2, 4));
            let order = Order {
                count: if kind < 2 { 4 } else { 1 },
                seed: Some(random.between(0, 999).into()),
                tiling: Some(tiling),
                size: Some(small_size(tiling)),
                boxes: Range::new(boxes, Some(boxes + random.between(0, 1))),
                pushes: Range::new(pushes, (kind % 2 == 0).then_some(pushes + 3)),
                moves: Range::new(pushes + 4, Some(20)).filter(|_| kind == 1),
                tight: kind == 2,
                hardest: kind == 3,
                ..Order::default()
            };
            let nodes = if kind < 2 { 3_000_000 } else { 60_000 };
            let levels = make(&order, &Options::new().metric(metric).node_limit(nodes));
            levels.iter().for_each(|made| check(made, &order, metric));
        }
    }
}

#[test]
fn a_large_floor_is_scrambled_and_proven_by_the_solver() {
    let order = order(r#"{"count": 3, "size": "14x14", "boxes": 2, "pushes": "5-8"}"#);
    for metric in [Metric::PushesMoves, Metric::MovesPushes] {
        for made in make(&order, &Options::new().metric(metric)) {
            assert!(made.level.area().count() > backward::MOST_FLOOR as usize);
            check(&made, &order, metric);
        }
    }
}

#[test]
fn review_finds_nothing_spare_in_a_tight_level() {
    for (tiling, metric) in TILINGS.into_iter().zip(METRICS) {
        let size = Some(small_size(tiling));
        let order = Order {
            tiling: Some(tiling),
            size,
            ..order(r#"{"count": 3, "boxes": 2, "tight": true}"#)
        };
        let options = Options::new().metric(metric);
        for made in make(&order, &options.clone().node_limit(100_000)) {
            let cells = review(&made.level, None, &options, &|_, _| {}).unwrap().cells;
            let found = [cells.spare_floor, cells.idle_boxes, cells.unsettled].concat();
            assert_eq!(found, [], "{metric:?}\n{}", made.level.board());
        }
    }
}

#[test]
fn a_ramp_rises_through_the_difficulties_that_review_gives() {
    let order = order(r#"{"count": 4, "size": "7x7", "difficulty": "18-30", "ramp": true}"#);
    let made = make(&order, &Options::new());
    let levels = Vec::from_iter(made.iter().map(|it| it.level.clone()));
    let ratings = difficulties(&levels, &Options::new(), |_| {});
    for ((made, rating), least) in made.iter().zip(ratings).zip([180, 210, 240, 270]) {
        let tenths = (rating.unwrap().score() * 10.0).round() as u32;
        assert_eq!(made.difficulty_tenths, Some(tenths));
        assert!((least..=least + 30).contains(&tenths), "{tenths}");
    }
}

#[test]
fn levels_depend_on_neither_the_threads_nor_the_count_and_never_repeat() {
    // So small a site gives many levels twice at the first try.
    let order = order(r#"{"count": 60, "size": "6x5", "boxes": 1}"#);
    let levels = make(&order, &Options::new());
    assert_eq!(boards(&make(&order, &Options::new().threads(3))), boards(&levels));
    let fewer = make(&Order { count: 9, ..order.clone() }, &Options::new());
    assert_eq!(boards(&fewer), boards(&levels[..9]));

    let mut order = order;
    for made in &levels {
        order.unlike.insert(&Level::new(made.level.board().rotated(1).unwrap()).unwrap());
    }
    let again = make(&order, &Options::new());
    let all = levels.into_iter().chain(again).map(|it| Fingerprint::of(&it.level));
    assert_eq!(HashSet::<_>::from_iter(all).len(), 120);
}

/// Users keep seeds in place of data sets, so a change here belongs in the changelog.
#[test]
fn a_seed_gives_the_same_levels_everywhere() {
    let solutions = |json, metric| {
        let levels = make(&order(json), &Options::new().metric(metric).node_limit(200_000));
        Vec::from_iter(levels.iter().map(|it| it.solution.to_string())).join(" ")
    };
    assert_eq!(
        solutions(r#"{"count": 2, "size": "10x10", "boxes": 4}"#, Metric::MovesPushes),
        "uURlURRDrUlluulDDDrdLLLdlUrrrdLuluL rULuRRlllDDlddlddRUrD"
    );
    assert_eq!(
        solutions(r#"{"size": "7x6", "boxes": 2, "tight": true}"#, Metric::PushesMoves),
        "uuulLDlluRRdrddlUruLulldRRdrruuLDlluRddRurD"
    );
}

#[test]
fn variations_keep_the_walls_and_differ_from_the_original() {
    let original: Level = " #####\n##   #\n#@$ .#\n#  # #\n#    #\n######".parse().unwrap();
    let walls = |level: &Level| Vec::from_iter(level.board().tiles().map(|it| it.1 == Tile::Wall));
    let order = Order { from: vec![original.clone()], ..order(r#"{"count": 3}"#) };
    for made in make(&order, &Options::new()) {
        assert_eq!((walls(&made.level), made.level.boxes().len()), (walls(&original), 1));
        assert_ne!(Fingerprint::of(&made.level), Fingerprint::of(&original));
        check(&made, &order, Metric::PushesMoves);
    }
}

#[test]
fn the_hardest_level_gets_longer_with_more_work() {
    let pushes = |nodes| {
        let order = order(r#"{"size": "7x7", "hardest": true}"#);
        make(&order, &Options::new().node_limit(nodes))[0].solution.cost().pushes()
    };
    assert!(pushes(500_000) > pushes(5_000));
}

#[test]
fn what_is_plainly_impossible_is_refused() {
    for (json, cause) in [
        (r#"{"size": "4x4"}"#, "no room for a push"),
        (r#"{"size": "0x0"}"#, "no room for a push"),
        (r#"{"size": "500x9"}"#, "size 500x9"),
        (r#"{"boxes": 0}"#, "at least one box"),
        (r#"{"size": "5x5", "boxes": 8}"#, "too many for 9 cells"),
        (r#"{"boxes": 4000000000}"#, "too many"),
        (r#"{"boxes": 3, "pushes": 2}"#, "every box must be pushed"),
        (r#"{"moves": "5-9", "pushes": "10-"}"#, "every push is a move"),
        (r#"{"size": "5x5", "boxes": 1, "pushes": "100-"}"#, "pushes 100- is too many"),
        (r#"{"difficulty": "1-5"}"#, "the scale is"),
        (r#"{"hardest": true, "ramp": true}"#, "no ramp"),
    ] {
        let refusal = Generator::new(order(json), &Options::new()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{json}: {refusal}");
    }
}

#[test]
fn an_order_that_cannot_be_met_ends_and_names_the_obstacle() {
    let end = |json, options: Options| {
        let mut generator = Generator::new(order(json), &options.node_limit(200_000)).unwrap();
        (generator.by_ref().count(), generator.obstacle())
    };
    let ended =
        end(r#"{"count": 999, "size": "6x6", "boxes": 1, "pushes": "30-"}"#, Options::new());
    assert!(matches!(ended, (0, Some(Obstacle::Pushes(2..30)))), "{ended:?}");
    let ended = end(r#"{"count": 999, "size": "5x5", "boxes": 1, "moves": "40-"}"#, Options::new());
    assert!(matches!(ended, (0, Some(Obstacle::Moves(2..40)))), "{ended:?}");
    // A row of three cells holds one level.
    assert_eq!(
        end(r#"{"count": 999, "size": "5x3"}"#, Options::new()),
        (1, Some(Obstacle::Repeats))
    );
    let cramped = Options::new().memory(MemoryLimit::new(1 << 16));
    assert_eq!(end(r#"{"count": 999}"#, cramped), (0, Some(Obstacle::Memory)));
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(end(r#"{"count": 999}"#, Options::new().cancel(cancel)), (0, None));
}

#[test]
fn ranges_and_sizes_are_read_from_text_and_json() {
    let range = |json| serde_json::from_str::<Range>(json).map(|it| it.to_string()).ok();
    let read =
        ["4", "\" 3 - 5\"", "\"30-\"", "[2, 6]", "[2, null]"].map(|json| range(json).unwrap());
    assert_eq!(read, ["4", "3-5", "30-", "2-6", "2-"]);
    assert_eq!(["\"5-3\"", "\"-3\"", "\"\"", "1.5", "[]"].map(range), [const { None }; 5]);
    assert_eq!(order(r#"{"size": [9, 7]}"#).size, "9x7".parse().ok());
    assert!("9".parse::<Size>().is_err());
}
