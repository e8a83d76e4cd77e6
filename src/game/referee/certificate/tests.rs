//! Forgeries that each break one rule, and damage to the text.

use super::*;
use crate::game::level::{Metric, Rules};
use crate::testing::brute_force;

/// Why a body is rejected that claims a solvable level, with rows between bars, to be unsolvable.
fn forged(rows: &str, proof: &str) -> String {
    forged_part("", rows, proof)
}

/// As [`forged`], for a part that pulls.
fn forged_pulls(rows: &str, proof: &str) -> String {
    forged_part("part pulling\n", rows, proof)
}

fn forged_part(heading: &str, rows: &str, proof: &str) -> String {
    let level: Level = rows.replace('|', "\n").parse().unwrap();
    assert!(brute_force(&level, Rules::Push, Metric::Pushes).is_some());
    let prices = " 0".repeat(level.goals().len());
    let body = format!("claim unsolvable\n{heading}prices{prices}\n{proof}\n");
    check_body(&level, &body, &|| false).unwrap_err()
}

const HALL: &str = "######|#@$ .#|######";

#[test]
fn every_push_needs_a_proof() {
    assert_eq!(
        forged(HALL, "start"),
        "the claim does not follow: the start is not shown to be dead"
    );
    let proof = "start 1\nlemma 1 excess dead player 1,1 boxes 2,1 pushes";
    assert_eq!(forged(HALL, proof), "line 8: the push 2,1r is not shown to be dead");
    assert!(forged(HALL, &format!("{proof} 2,1r:2")).ends_with("lemma 2 is missing"));
}

#[test]
fn a_solved_layout_is_not_dead() {
    let proof = "start 1\nlemma 1 excess dead player 1,1 boxes 2,1 pushes 2,1r:2\n\
                 lemma 2 excess dead player 1,1 boxes 3,1 pushes";
    assert!(forged("#####|#@$.#|#####", proof).contains("stopping at once"));
}

#[test]
fn a_lemma_applies_only_to_its_boxes_and_its_region() {
    for statement in ["player 3,1 boxes 2,1", "player 2,1 boxes 1,1"] {
        let proof = format!("start 1\nlemma 1 excess dead {statement} pushes");
        assert!(forged(HALL, &proof).ends_with("lemma 1 does not apply where it is cited"));
    }
}

#[test]
fn a_box_is_counted_once() {
    // Each push takes a box away from its goal, so the lemma is true.
    let level: Level = "#######\n##    #\n#@*   #\n## $  #\n## .  #\n#######".parse().unwrap();
    let body = |claim: &str, start: &str| {
        format!(
            "claim pushes {claim}\nprices 0 0\nstart {start}\n\
                 lemma 1 excess 1 player 1,2 boxes 2,2 3,3 pushes\n"
        )
    };
    assert_eq!(check_body(&level, &body("2", "1"), &|| false), Ok(Claim::Pushes(2)));
    let cause = check_body(&level, &body("9", "1+1+1+1+1+1+1+1"), &|| false).unwrap_err();
    assert!(cause.ends_with("lemma 1 does not apply where it is cited"));
}

#[test]
fn a_fence_must_meet_each_condition() {
    let lemma = |layout: &str| format!("start 1\nlemma 1 excess dead player {layout} pushes");
    for (rows, layout, cause) in [
        (HALL, "1,1 boxes 2,1 fence 3,1", "the fence has a cell without a box"),
        (
            "######|#*@$.#|######",
            "2,1 boxes 1,1 3,1 fence 1,1",
            "the fence has no box off the goals",
        ),
        ("#####|#   #|#@$.#|#####", "1,2 boxes 2,2 fence 2,2", "the push 2,2r leaves the corral"),
        (
            "#######|#.$@$.#|##$####|##.####|#######",
            "3,1 boxes 2,1 4,1 2,2 fence 2,2",
            "the push 2,2d cannot be made yet",
        ),
    ] {
        assert!(forged(rows, &lemma(layout)).ends_with(cause), "{cause}");
    }
}

#[test]
fn crowded_goals_must_be_too_few() {
    assert!(forged(HALL, "crowded 4,1").ends_with("the goals are enough for their boxes"));
}

#[test]
fn spare_goals_are_charged_at_the_highest_prices() {
    let level: Level = "########\n#.$@   #\n#     .#\n########".parse().unwrap();
    let claim =
        |it| check_body(&level, &format!("claim pushes {it}\nprices 7 0\nstart\n"), &|| false);
    assert!(claim(1).is_ok() && claim(2).is_err());
}

#[test]
fn a_level_that_starts_solved_needs_a_proof_for_each_push() {
    let cause = forged("#######|#     #|#  *@ #|#     #|#######", "start");
    assert!(cause.ends_with("is not shown to be dead"), "{cause}");
}

#[test]
fn every_pull_needs_a_proof() {
    let proof = "start 1,1:1\nlemma 1 excess dead player 1,1 boxes 4,1 pulls";
    assert_eq!(forged_pulls(HALL, proof), "line 9: the pull 4,1l is not shown to be dead");
    let proof = format!(
        "{proof} 4,1l:2\nlemma 2 excess dead player 1,1 boxes 3,1 pulls 3,1l:3\n\
         lemma 3 excess dead player 1,1 boxes 2,1 pulls"
    );
    assert_eq!(forged_pulls(HALL, &proof), "line 11: stopping at once is not shown to be dead");
}

#[test]
fn pulling_needs_a_proof_for_each_region_among_the_goals() {
    // The goals cut the ring in two. The lemma is true: above them, the player has no room to pull.
    let rows = "#####|#   #|#.#.#|#$#$#|# @ #|#####";
    let proof = "start 1,1:1\nlemma 1 excess dead player 1,1 boxes 1,2 3,2 pulls";
    assert_eq!(
        forged_pulls(rows, proof),
        "the claim does not follow: with the player on 1,3, the start is not shown to be dead"
    );
    let both = proof.replace("1,1:1", "1,1:1 2,4:1");
    assert!(forged_pulls(rows, &both).ends_with("lemma 1 does not apply where it is cited"));
}

#[test]
fn pulling_must_end_where_the_player_starts() {
    // The box can be pulled back to its cell, but the player is then on the wrong side of it.
    let level: Level = "#######\n#@.$  #\n#######".parse().unwrap();
    let body = "claim unsolvable\npart pulling\nprices 0\nstart\n";
    assert_eq!(check_body(&level, body, &|| false), Ok(Claim::Unsolvable));
    assert!(forged_pulls("#######|# .$@ #|#######", "start").ends_with("not shown to be dead"));
}

#[test]
fn pulling_has_no_spare_goals_no_fences_and_no_crowded_goals() {
    // A box on the spare goal could not be pulled to the start square.
    assert_eq!(
        forged_pulls("#######|#.#@$.#|#   ###|#######", "start"),
        "pulling needs as many goals as boxes"
    );
    let proof = "start 1,1:1\nlemma 1 excess dead player 1,1 boxes 4,1 fence 4,1 pulls";
    assert_eq!(forged_pulls(HALL, proof), "line 9: only pushing has fences");
    assert!(forged_pulls(HALL, "crowded 2,1").ends_with("only pushing has crowded goals"));
}

#[test]
fn the_parts_must_come_to_the_claim_and_play_opposite_ways() {
    let level: Level = HALL.replace('|', "\n").parse().unwrap();
    let check = |claim: &str, share: &str, second: &str| {
        let body = format!(
            "claim {claim}\npart pushing\nshare {share}\nprices 0\nstart\n{second}prices 0\nstart\n"
        );
        check_body(&level, &body, &|| false)
    };
    let pulling = "part pulling\n";
    assert_eq!(check("pushes 2", "2 counts", pulling), Ok(Claim::Pushes(2)));
    for (claim, share, second, cause) in [
        // The prices of the first part have taken all that the pushes cost.
        ("pushes 4", "2 counts", pulling, "an excess of 0, and 2 is needed"),
        ("pushes 2", "0 counts", pulling, "an excess of 0, and 2 is needed"),
        ("pushes 3", "3 counts 2,1r:9", pulling, "an excess of 0, and 1 is needed"),
        ("unsolvable", "2 counts", pulling, "the start is not shown to be dead"),
        (
            "pushes 2",
            "2 counts",
            "part pushing\n",
            "one of two parts must push, and the other pull",
        ),
        ("pushes 2", "2 counts", "", "it is cut short"),
        ("pushes 2", "2 counts", "part pulling\nshare 0 counts\n", "line 11: expected \"prices \""),
        ("pushes 2", "2 counts 2,1r:1 2,1r:2", pulling, "line 7: a push is named twice"),
        ("pushes 2", "2 counts 2,1r", pulling, "line 7: expected \":\""),
    ] {
        let found = check(claim, share, second).unwrap_err();
        assert!(found.ends_with(cause), "{found}");
    }
}

#[test]
fn each_version_has_only_its_own_lines() {
    let level: Level = HALL.replace('|', "\n").parse().unwrap();
    let read = |version, body: &str| {
        read_body(&level, (header(&level, version).unwrap() + "claim pushes 2\n" + body).as_bytes())
    };
    let (plain, part) = ("prices 0\nstart\n", "part pulling\nprices 0\nstart\n");
    assert!(read(FormatVersion::One, plain).is_ok() && read(FormatVersion::Two, part).is_ok());
    assert_eq!(read(FormatVersion::One, part).unwrap_err(), "version 1 has no parts");
    assert!(read(FormatVersion::Two, plain).unwrap_err().starts_with("expected \"part \""));
    assert!(forged(HALL, "start 1,1:1").ends_with("expected a push to end with l, r, u or d"));
    assert!(forged_pulls(HALL, "start 1").ends_with("expected a cell or a pull, and \":\""));
}

#[test]
fn damage_is_named_with_its_line() {
    let lemma = "start 1\nlemma 1 excess 2 player";
    for (proof, cause) in [
        (format!("{lemma} 0,0 boxes 2,1 pushes"), "line 8: 0,0 is not floor"),
        (format!("{lemma} 7,0 boxes 2,1 pushes"), "line 8: 7,0 is not floor"),
        (format!("{lemma} 2,1 boxes 2,1 pushes"), "line 8: the player is on a box"),
        (format!("{lemma} 1,1 boxes 2,1 2,1 pushes"), "line 8: the cells are not in reading order"),
        (format!("{lemma} 1,1 boxes 2,1"), "line 8: expected \" pushes\""),
        (
            format!("{lemma} 1,1 boxes 2,1 pushes 2,1é:1"),
            "line 8: expected a push to end with l, r, u or d",
        ),
        (
            format!("{lemma} 1,1 boxes 2,1 pushes\n{} 1,1 boxes 3,1 pushes", &lemma[8..]),
            "line 9: a second lemma 1",
        ),
        ("start 99999999999999999999".to_owned(), "line 7: expected a number of 1 to 9 digits"),
        (format!("start{}", " 1".repeat(1 << 19)), "line 7 is over 1 MiB"),
    ] {
        assert_eq!(forged(HALL, &proof), cause);
    }
}

#[test]
fn a_foreign_file_is_read_no_further_than_its_header() {
    let level: Level = HALL.replace('|', "\n").parse().unwrap();
    let endless = |start: &str| {
        let file = std::io::Read::chain(start.as_bytes(), std::io::repeat(b'#'));
        read_body(&level, std::io::BufReader::new(file)).unwrap_err()
    };
    assert_eq!(endless(""), "it is not a certificate");
    assert_eq!(endless("sokosolve certificate 12\n"), "its version is not 1 or 2");
    assert_eq!(endless("sokosolve certificate 1\nrow "), "it is for another level: line 2 differs");
}
