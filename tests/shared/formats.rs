//! Published level files: their counts, titles and solutions.

use sokosolve::{Collection, Format, Puzzle, ReadOptions, Rules, WriteOptions, verify};

use crate::shared;

fn open(file: &str) -> Collection {
    Collection::open(shared(&format!("levels/{file}")), &ReadOptions::new()).unwrap()
}

/// Each file that holds levels, with the count that its list of sources gives.
fn files() -> Vec<(String, usize)> {
    let table = std::fs::read_to_string(shared("levels/SOURCES.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    rows.map(|cells| (cells[0].to_owned(), cells[4].parse().unwrap()))
        .filter(|row| row.1 > 0)
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_has_its_levels_and_only_the_broken_ones_are_invalid() {
    let mut invalid = Vec::new();
    for (file, count) in files() {
        let collection = open(&file);
        assert_eq!(collection.puzzles().len(), count, "{file}");
        let faulty = collection.puzzles().iter().zip(1..).filter(|(p, _)| p.level().is_err());
        invalid.extend(faulty.map(|(_, number)| format!("{file} {number}")));
    }
    assert_eq!(invalid, ["wild/Patera.slc 8", "wild/jsoko_parsing.sok 10"]);
}

#[test]
#[ignore = "needs ../shared"]
fn titles_are_found_in_every_layout() {
    for (file, number, title) in [
        ("boxoban/hard-000.txt", 1, "0"),
        ("suite/Microban_155.xsb", 44, "44 'Duh!'"),
        ("suite/XSokoban_90.xsb", 90, "screen.90"),
        ("suite/Holland_81.xsb", 1, "Spade"),
        ("variants/dwshex.hsb", 1, "dws001"),
        ("wild/boxworld.xsb.gz", 1, "1"),
        ("wild/boxworld.xsb.gz", 100, "100"),
        ("wild/easysok_loma.xsb", 2, "LOMA01-02"),
        ("wild/jsoko_SokHard_dashes.sok", 1, "Level 1"),
        ("wild/Monster_Sokoban_festival.sol", 2, "Monster Sokoban 1-2"),
        ("wild/Novoban.slc", 1, "Be ban 10"),
        ("wild/small_collection.json", 3, "A"),
    ] {
        assert_eq!(open(file).puzzles()[number - 1].title(), Some(title), "{file}");
    }
    assert_eq!(open("wild/LOMA.sok").puzzles()[1].notes().get("Author"), Some("François Marques"));
}

#[test]
#[ignore = "needs ../shared"]
fn stored_solutions_replay() {
    for (file, solving, stored) in [
        ("cavepacker_gri0001.sok", 1, 1),
        ("jsoko_email_quotes.sok", 2, 2),
        ("jsoko_parsing.sok", 9, 13),
        ("KenyamSetA.xsb", 0, 0),
        ("Monster_Sokoban_festival.sol", 55, 55),
        ("Original_and_Extra_solutions.sok", 193, 196),
    ] {
        let mut verdicts = Vec::new();
        for puzzle in open(&format!("wild/{file}")).puzzles() {
            for game in puzzle.saved_games() {
                let (level, moves) = (puzzle.unlabelled_level().unwrap(), game.moves().unwrap());
                verdicts.push(verify(&level, &moves, Rules::Push).solves());
            }
        }
        let count = verdicts.iter().filter(|&&solves| solves).count();
        assert_eq!((count, verdicts.len()), (solving, stored), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_survives_the_formats_that_hold_everything() {
    let essence = |puzzle: &Puzzle| {
        let games = puzzle.saved_games().iter().map(|game| {
            // A game without a title is given one, and a title loses a final colon.
            let title = game.title().unwrap_or("Solution").trim_end_matches(':');
            (title.replace("Snapshot", "Solution"), game.moves())
        });
        let mut notes: Vec<_> = puzzle.notes().as_str().lines().map(String::from).collect();
        // Keys may move, or become fields.
        notes.retain(|line| !line.is_empty() && !line.contains([':', '=']));
        (puzzle.title().map(String::from), puzzle.board().ok(), notes, games.collect::<Vec<_>>())
    };
    for (file, _) in files() {
        let before = open(&file);
        for (format, run_length) in
            [(Format::Sok, false), (Format::Xsb, true), (Format::Json, false)]
        {
            let (mut bytes, options) =
                (Vec::new(), WriteOptions::new(format).run_length(run_length));
            assert_eq!(before.write(&mut bytes, &options).unwrap(), [""; 0], "{file}");
            let after = Collection::read(&bytes[..], &ReadOptions::new()).unwrap();
            assert_eq!(
                (after.title(), after.puzzles().len()),
                (before.title(), before.puzzles().len())
            );
            for (old, new) in before.puzzles().iter().zip(after.puzzles()) {
                assert_eq!(essence(old), essence(new), "{file} as {format:?}");
            }
        }
    }
}

/// What `verify` prints for one of the odd files.
fn verified(file: &str) -> String {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sokosolve"));
    let output = command.arg("verify").arg(shared(&format!("faults/reading/{file}"))).output();
    let output = output.unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_odd_file_is_read_or_explained() {
    let read = [
        ("board-in-comments.pddl", "-"),
        ("commas-in-moves.txt", "- rrr"),
        ("comment-block-above.txt", "LEVEL 1, LEVEL 2"),
        ("comment-block-then-blank.txt", "Hall, Drop, Hall again"),
        ("json-map-string.json", "- RRR"),
        ("json-one-level.json", "Hall"),
        ("json-rows.json", "1"),
        ("long-solution-header.txt", "Hall RRR, Drop DD"),
        ("name-key.txt", "Hall, Drop"),
        ("nul-between-levels.data", "Scraps, -"),
        ("rows-in-xml.ssx", "Hall rrr"),
        ("solution-above-board.txt", "Hall RRR, Drop DD"),
        ("solution-above-only-board.txt", "Hall RRR"),
        ("space-between-cells.txt", "-"),
    ];
    let explained = [
        ("capital-b-is-a-box.txt", "--legend 'B=$'"),
        ("coordinate-lists.txt", "# for a wall"),
        ("count-after-letter.txt", "\"undefined\" is given as a solution"),
        ("digits-in-row.txt", "the digits 123456 were read as a run length"),
        ("first-row-stripped.txt", "the first row seems to have lost its indent"),
        ("gym-legend-no-hint.txt", "--legend reasoning-gym reads it"),
        ("malformed-answers.sok", "\"Right Right\" is given as a solution"),
        ("malformed-answers.sok", "2 of 2 saved games"),
        ("walled-off-goals.xsb", "cannot reach the goals at 6,2 6,3 6,4"),
        ("web-legend-no-hint.txt", "--legend web reads it"),
        ("x-walls-no-hint.txt", "--legend 'X=#,*=$' reads it"),
    ];
    for (file, expected) in read {
        let summary = |puzzle: &Puzzle| {
            let mut words = vec![puzzle.title().unwrap_or("-").to_owned()];
            let level = puzzle.level().unwrap();
            for moves in puzzle.saved_games().iter().map(|game| game.moves().unwrap()) {
                assert!(verify(&level, &moves, Rules::Push).solves(), "{file}");
                words.push(moves.to_string());
            }
            words.join(" ")
        };
        let collection = open(&format!("../faults/reading/{file}"));
        let levels: Vec<_> = collection.puzzles().iter().map(summary).collect();
        assert_eq!(levels.join(", "), expected, "{file}");
    }
    for (file, cause) in explained {
        assert!(verified(file).contains(cause), "{file}: {}", verified(file));
    }
    for entry in std::fs::read_dir(shared("faults/reading")).unwrap() {
        let name = entry.unwrap().file_name();
        assert!(read.iter().chain(&explained).any(|case| name == case.0), "{name:?} has no case");
    }
}
