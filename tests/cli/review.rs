//! `review`, and the orders of `convert`.

use std::collections::HashMap;

use serde_json::json;

use crate::levels::{HALL, NO_PLAYER, STUCK, VAST, collection, halls};
use crate::support::{run, run_in};

/// The box goes round the corner either way, for the same cost. The one on its goal never moves.
const YARD: &str = "\
#######
#@   *#
# $ ###
#  . ##
#######
";

#[test]
fn the_lists_are_in_json_and_on_the_board() {
    let ran = run(&["review", "--json"], YARD);
    let review = &ran.json()[0];
    assert_eq!((ran.code, &review["proven"], &review["moves"]), (0, &json!("both"), &json!(5)));
    assert_eq!(review["idle_boxes"], json!([[5, 1]]));
    assert_eq!(review["spare_walls"], json!([[4, 2], [5, 2], [5, 3]]));
    assert_eq!(review["unsettled"], json!([]));
    assert!(review["difficulty"].as_f64().is_some_and(|it| 0.0 < it && it < 50.0), "{ran:?}");
    assert_eq!(review["unique"], false);
    let other = &review["alternative"];
    assert!(other["parts_at"] == 1 && other["solution"] != review["solution"], "{ran:?}");

    let text = run(&["review"], YARD).stdout;
    assert!(text.contains("#######\n#@ ~~=#\n# $~%%#\n#~~.~%#\n#######\n"), "{text}");
    assert!(!run(&["review", "-q"], YARD).stdout.contains('#'));
}

#[test]
fn the_intended_solution_is_the_given_one_or_the_first_that_is_stored() {
    let stored = format!("{HALL}\nSolution\nrR\n\nSolution\nrRlrR\n\nSolution\nrRR\n");
    let review = &run(&["review", "--json"], &stored).json()[0];
    assert_eq!((&review["intended"], &review["unique"]), (&json!("rRlrR"), &json!(true)));
    assert_eq!(review["shortcut"]["solution"], "rRR");
    assert!(run(&["review"], &stored).stdout.contains("with shorter walks"));
    assert!(run(&["review", "--solution", "rrr"], &stored).stdout.contains("No shortcut: "));

    let ran = run(&["review", "--json", "--solution", "rRRR"], HALL);
    assert!(
        ran.code == 2 && ran.json()[0]["error"].as_str().unwrap().contains("step 4"),
        "{ran:?}"
    );
    assert_eq!(run(&["review", "--solution", "rRR"], collection(&[HALL, HALL])).code, 2);
}

#[test]
fn levels_without_an_optimum_have_no_spare_cells() {
    let ran = run(
        &["review", "--json", "--max-nodes", "50"],
        collection(&[STUCK, NO_PLAYER, VAST, HALL]),
    );
    let reviews = ran.json();
    assert_eq!((ran.code, reviews.len()), (2, 4));
    for (review, status) in reviews.iter().zip(["unsolvable", "invalid", "timeout"]) {
        assert!(review["status"] == status && review["difficulty"].is_null(), "{review}");
        assert!(review["spare_floor"] == json!([]) && review["unique"].is_null(), "{review}");
        assert_eq!(review["unsettled"] != json!([]), status == "timeout");
    }
    assert!(run(&["review"], STUCK).stdout.contains("Why: "));
    assert_eq!(run(&["review", "--format", "lurd"], HALL).code, 2);
}

#[test]
fn a_table_has_a_row_of_numbers_for_each_level() {
    let levels = collection(&[YARD, STUCK, NO_PLAYER, HALL]);
    let reviews = run(&["review", "--json"], &levels).json();
    let table = run(&["review", "--format", "csv", "--actions", "gym"], &levels).stdout;
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    for (row, review) in rows.iter().zip(&reviews) {
        for name in ["level", "pushes", "difficulty", "extra_pushes", "unique"] {
            assert_eq!(row[name], review[name].to_string().replace("null", ""), "{name}");
        }
        let count = review["spare_walls"].as_array().unwrap().len().to_string();
        assert_eq!(row["spare_walls"], if review["status"] == "solved" { &count } else { "" });
    }

    let brief = run(&["review", "--format", "brief"], &levels).stdout;
    let lines = Vec::from_iter(brief.lines());
    let score = format!(" {:.1} █", reviews[0]["difficulty"].as_f64().unwrap());
    assert!(lines[0].contains("5/2 optimal") && lines[0].contains(&score), "{brief}");
    assert!(lines[0].contains(" 7 spare") && lines[1].contains("unsolvable"), "{brief}");
    assert!(lines.len() == 4 && lines.iter().all(|line| line.chars().count() < 80), "{brief}");
}

/// The titles of the levels that `convert` writes.
fn titles(options: &[&str], text: &str) -> String {
    let ran = run(&[&["convert"], options].concat(), text);
    let listed = run(&["analyze", "--brief", "--json"], &ran.stdout).json();
    Vec::from_iter(listed.iter().map(|level| level["title"].as_str().unwrap_or("?"))).join(", ")
}

#[test]
fn collections_are_sorted_and_ordered() {
    let order = "#####\n###.#\n###$#\n### #\n#@$.#\n#   #\n#####\n";
    let boards = [(order, "b 10"), (STUCK, "B 9"), (NO_PLAYER, "a"), (HALL, "c")];
    let set = String::from_iter(boards.map(|(board, title)| format!("{board}Title: {title}\n\n")));
    for (options, expected) in [
        (["--sort", "difficulty"], "c, b 10, B 9, a"),
        (["--sort", "boxes"], "B 9, c, b 10, a"),
        (["--sort", "size"], "c, B 9, b 10, a"),
        (["--sort", "title"], "a, B 9, b 10, c"),
        (["--order", "4,1,2"], "c, b 10, B 9"),
        (["--order", "4,1-"], "c, b 10, B 9, a"),
    ] {
        assert_eq!(titles(&options, &set), expected, "{options:?}");
    }
    let ran = run(&["convert", "--order", "2,5"], &set);
    assert!(ran.code == 2 && ran.stdout.is_empty() && ran.stderr.contains("no level 5"), "{ran:?}");
}

#[test]
fn sorting_several_files_keeps_each_ones_notes_once() {
    let directory = tempfile::tempdir().unwrap();
    for (name, sizes) in [("a.sok", [1, 3]), ("b.sok", [2, 4])] {
        let levels = String::from_iter(sizes.map(|size| halls(size..size + 1)));
        std::fs::write(directory.path().join(name), format!("Set: from {name}\n\n\n{levels}"))
            .unwrap();
    }
    let text =
        run_in(directory.path(), &["convert", "a.sok", "b.sok", "--sort", "size"], "").stdout;
    assert_eq!(["from a.sok", "from b.sok"].map(|it| text.matches(it).count()), [1, 1], "{text}");
}
