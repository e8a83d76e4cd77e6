//! A stored solution solves the level as its file has it, and a note of proof holds for that level.

use crate::desk::Desk;
use crate::losses::unsaved;

/// The boxes must cross: 14/6 with the labels, and 7/4 without.
const LABELLED: &str =
    "#######\n#     #\n# . $ #\n# . $@#\n#     #\n#######\nboxorder: 1 2\ngoalorder: 2 1\n";
/// Diagonal pushes shorten the solution.
const ROOM: &str = "######\n#@   #\n# $  #\n#  . #\n#    #\n######\n";

/// The title and the notes of each game of a file's first level, without the solver's name.
fn games(desk: &Desk, name: &str) -> Vec<String> {
    let level = desk.levels(name).remove(0);
    let told = level.saved_games().iter().map(|game| {
        let notes = game.notes().as_str().lines().filter(|line| !line.starts_with("Solver"));
        Vec::from_iter(game.title().into_iter().chain(notes)).join(" | ")
    });
    told.collect()
}

const PROOF: &str = "Optimality: proven fewest pushes, then fewest moves";

#[test]
fn a_proof_goes_with_the_labels() {
    let desk = Desk::new(LABELLED);
    desk.succeed("in.xsb --in-place");
    assert_eq!(games(&desk, "in.xsb"), [format!("Solution 14/6 | {PROOF}")]);
    desk.write("plain.sok", LABELLED.split("boxorder").next().unwrap());
    desk.succeed("merge plain.sok in.xsb --ignore-labels");
    desk.succeed("convert in.xsb --ignore-labels -o out.sok");
    for name in ["plain.sok", "out.sok"] {
        assert_eq!(games(&desk, name), ["Solution 14/6"]);
    }
}

#[test]
fn a_proof_goes_with_the_grid_and_stays_with_the_same_puzzle() {
    let desk = Desk::new(ROOM);
    desk.succeed("in.xsb --in-place");
    let [proven] = &games(&desk, "in.xsb")[..] else { panic!() };
    desk.succeed("convert in.xsb --tiling square --ignore-labels --rotate 90 --trim -o same.sok");
    assert_eq!(games(&desk, "same.sok"), std::slice::from_ref(proven));
    desk.succeed("convert in.xsb --tiling octo -o octo.sok");
    assert_eq!(games(&desk, "octo.sok"), [proven.replace(&format!(" | {PROOF}"), "")]);

    // The octagons' own solution is none on squares.
    desk.succeed("octo.sok --in-place");
    desk.succeed("convert octo.sok --tiling square -o square.sok");
    assert!(desk.read("octo.sok").contains(PROOF) && !desk.read("square.sok").contains("proven"));
    desk.succeed("verify square.sok");
    desk.succeed("convert in.xsb --legend $=.,.=$ -o swapped.sok");
    assert_eq!(games(&desk, "swapped.sok"), ["Snapshot 5/0"]);
}

#[test]
fn a_game_without_a_jump_that_is_turned_round_gets_its_own_counts() {
    let desk = Desk::new("#######\n#     #\n#@. $ #\n#     #\n#######\n");
    desk.succeed("in.xsb -r --no-jump --in-place");
    assert_eq!(
        games(&desk, "in.xsb"),
        [format!("Reverse Mode Solution 6/2 | Rules: no jump | {PROOF}")]
    );
    desk.succeed("convert in.xsb --solutions forward -o out.sok");
    let moves = &desk.succeed("verify out.sok --json").json()[0]["moves"];
    assert_ne!(moves, 6);
    assert_eq!(games(&desk, "out.sok"), [format!("Solution {moves}/2")]);
}

#[test]
fn a_solution_of_another_puzzle_is_kept_apart_from_the_level() {
    let octagons = format!("{ROOM}Game: Octoban\n");
    for (level, option) in
        [(ROOM, "--tiling octo"), (&octagons, "--tiling square"), (LABELLED, "--ignore-labels")]
    {
        let desk = Desk::new(level);
        let ran = desk.succeed(&format!("in.xsb {option} --in-place"));
        assert_eq!(desk.read("in.xsb"), level);
        desk.succeed(&format!("verify {}", unsaved(&desk, &ran)));
    }
    let desk = Desk::new(LABELLED);
    let ran = desk.succeed("in.xsb --ignore-labels -o out.sok");
    assert_eq!(
        (desk.games("out.sok"), desk.games(&unsaved(&desk, &ran)).len()),
        (vec![String::new()], 1)
    );
}
