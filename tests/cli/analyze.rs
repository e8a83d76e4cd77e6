//! The `analyze` command, and the explanations that solving gives.

use serde_json::json;

use crate::support::run;

const TWO_ROOMS: &str = "\
###########
#   ###  *#
#@$     . #
#   ###   #
###########
";

#[test]
fn features_are_drawn_and_counted() {
    let text = run(&["analyze"], TWO_ROOMS).stdout;
    assert!(text.contains("#xxx###x F#    #aaa###bb*#\n#@$     . #    #@$a===b.b#\n"), "{text}");
    assert!(text.contains("Lower bound:  6 pushes\n") && !text.contains('\x1b'), "{text}");
    let facts = &run(&["analyze", "--json", "-v"], TWO_ROOMS).json()[0];
    for (field, value) in [
        ("status", json!("valid")),
        ("width", json!(11)),
        ("boxes", json!(2)),
        ("play_area", json!(21)),
        ("rooms", json!(2)),
        ("circular", json!(false)),
        ("symmetry", json!([])),
        ("area_symmetry", json!(["rotate-180", "mirror-top-bottom", "mirror-left-right"])),
        ("unsolvable", json!(null)),
    ] {
        assert_eq!(facts[field], value, "{field}");
    }
    assert_eq!(facts["cells"]["tunnels"], json!([[[4, 2], [5, 2], [6, 2]]]));
    assert_eq!(facts["cells"]["frozen_boxes"], json!([[9, 1]]));
}

#[test]
fn an_invalid_level_has_its_fault_pointed_at_and_the_rest_go_on() {
    let levels = format!("#####\n#@$.#\n## ##\n\n{TWO_ROOMS}");
    let ran = run(&["analyze"], &levels);
    assert!(ran.code == 2 && ran.stdout.contains("## ##\n  ^ here\n"), "{ran:?}");
    let objects = run(&["analyze", "--json", "--brief"], &levels).json();
    assert_eq!([&objects[0]["status"], &objects[1]["status"]], ["invalid", "valid"]);
    assert_eq!([&objects[1]["boxes"], &objects[1]["rooms"]], [&json!(2), &json!(null)]);
}

#[test]
fn many_levels_keep_their_order_on_several_threads() {
    let objects =
        run(&["analyze", "--json", "-j", "3"], format!("{TWO_ROOMS}\n").repeat(3000)).json();
    assert!(objects.iter().map(|object| object["level"].as_u64().unwrap()).eq(1..=3000));
}

#[test]
fn an_unsolvable_level_says_why() {
    let level = "########\n# $$.. #\n#@     #\n########\n";
    let ran = run(&[], level);
    assert!(
        ran.code == 1 && ran.stdout.contains("Why: the boxes at 2,1 3,1 are frozen"),
        "{ran:?}"
    );
    assert!(ran.stdout.contains("# !!.. #\n"), "{ran:?}");
    assert!(!run(&["--json"], level).stdout.contains("frozen"));
}

#[test]
fn after_names_the_losing_move() {
    let ran = run(&["--after", "RurDlu"], "#######\n#     #\n#@$  .#\n#     #\n#######\n");
    assert!(ran.stdout.contains("the box at 3,3 is on a dead square"), "{ran:?}");
    assert!(ran.stdout.contains("Lost with move 4 (D)"), "{ran:?}");
}
