//! `convert --keep-best`.

use crate::desk::Desk;
use crate::levels::HALL;

/// Its best solutions are [`BY_PUSHES`], 19/7, and [`BY_MOVES`], 13/9.
const BENDS: &str =
    "########\n#     .#\n#  #   #\n#    ###\n#   $@##\n#    # #\n#   #  #\n########\n";
const BY_PUSHES: &str = "LdlluRdrUUUdlluurRR";
const BY_MOVES: &str = "LLdlUUUluRRRR";

fn with_solutions(board: &str, games: &[&str]) -> String {
    board.to_owned() + &String::from_iter(games.iter().map(|game| format!("\nSolution\n{game}\n")))
}

/// The games that are left of the first level's.
fn kept(desk: &Desk, options: &str) -> String {
    desk.write("out.sok", desk.succeed(&format!("convert in.xsb --keep-best{options}")).stdout);
    desk.games("out.sok").remove(0)
}

#[test]
fn the_best_in_each_metric_is_kept_unless_one_metric_is_named() {
    let slow = format!("Lrl{}", &BY_PUSHES[1..]);
    let desk = Desk::new(&with_solutions(BENDS, &[BY_MOVES, &slow, BY_PUSHES]));
    assert_eq!(kept(&desk, ""), format!("{BY_MOVES} {BY_PUSHES}"));
    assert_eq!(kept(&desk, " -m"), BY_MOVES);
    assert_eq!(kept(&desk, " --metric pushes"), BY_PUSHES);
    let said = "in.xsb, level 1: kept 13/9, 19/7; dropped 21/7\n1 solution dropped, and 2 kept\n";
    assert_eq!(desk.succeed("convert in.xsb --keep-best").stderr, said);
    desk.refuse("convert in.xsb -m", "--keep-best");
    desk.refuse("convert in.xsb --metric moves", "--keep-best");
    desk.refuse("convert in.xsb --keep-best -o out.slc", "SLC cannot hold solutions");
}

#[test]
fn the_further_measures_break_a_tie_and_then_the_first_stays() {
    // Both are 10/3, with three box lines and with two.
    let corner = "#######\n# #  ##\n#     #\n# # $ #\n# .   #\n#   @ #\n#######\n";
    let desk = Desk::new(&with_solutions(corner, &["ruuLulDrdL", "ruuulDrdLL"]));
    assert_eq!(kept(&desk, ""), "ruuulDrdLL");
    desk.write("in.xsb", format!("{HALL}\nSolution by Ann\nrRR\n\nSolution by Bob\nrRR\n"));
    let text = desk.succeed("convert in.xsb --keep-best").stdout;
    assert_eq!(text, format!("{HALL}\nSolution by Ann\nrRR\n"));
}

#[test]
fn what_is_no_solution_stays_and_reverse_solutions_are_compared_with_each_other() {
    let games = ["rR", "uRR", "rl*rlrRR", "rlrRR", "[rrr]LLl", "[rrr]LLlrl", "rlrlrRR"];
    let desk = Desk::new(&with_solutions(HALL, &games));
    assert_eq!(kept(&desk, ""), "rR uRR rlrlrRR rlrRR [rrr]LLl");
    let said = desk.succeed("convert in.xsb --keep-best").stderr;
    assert!(
        said.ends_with("2 solutions dropped, and 2 kept, with 3 other saved games\n"),
        "{said}"
    );

    let invalid = with_solutions("#####\n#@$x.#\n#####\n", &["RR", "RlrR"]);
    desk.write("in.xsb", &invalid);
    let ran = desk.run("convert in.xsb --keep-best");
    assert_eq!((ran.code, ran.stdout), (2, invalid));
}

#[test]
fn the_notes_of_a_dropped_solution_stay_with_the_level() {
    let best = "\nSolution\nrRR\nSolver: Ann\n";
    let desk =
        Desk::new(&format!("{HALL}Hint: none\n{best}\nSolution\nrlrRR\nSolver: Bob\nAuthor: Cy\n"));
    let remarks = ":: Notes of a dropped solution of 5/2\n:: Author: Cy\n";
    let thinned = format!("{HALL}Hint: none\n{remarks}{best}");
    for _ in 0..2 {
        desk.succeed("convert in.xsb --keep-best -o in.xsb --as sok");
        assert_eq!(desk.read("in.xsb"), thinned);
    }
}

#[test]
fn a_file_that_loses_a_solution_is_backed_up_and_does_not_take_it_back() {
    let all = with_solutions(HALL, &["rlrRR", "rRR"]);
    let desk = Desk::new(&all);
    desk.write("other.sok", with_solutions(HALL, &["rlrlrRR"]));
    for name in ["other.sok", "in.xsb", "in.xsb"] {
        desk.succeed(&format!("convert in.xsb --keep-best -o {name}"));
        assert_eq!(desk.games(name), ["rRR"]);
    }
    assert_eq!(desk.names(), ["in.xsb", "in.xsb.~1~", "other.sok", "other.sok.~1~"]);
    assert_eq!(desk.read("in.xsb.~1~"), all);
}

#[test]
fn a_duplicate_gives_its_solutions_before_the_best_is_chosen() {
    let mirrored = with_solutions("#######\n#. $ @#\n#######\n", &["lLL"]);
    let desk = Desk::new(&format!("{}\n{mirrored}", with_solutions(HALL, &["rlrRR"])));
    assert_eq!(kept(&desk, " --dedup"), "rRR");
}
