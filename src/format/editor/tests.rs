use std::io::Read;

use super::*;

const HALL: &str = "#######\n#@ $ .#\n#######\n";
const ADDED: &str = "\nSolution 3/2\nrRR\nSolver: Zoé\n";

fn game() -> SavedGame {
    let mut game = SavedGame::from_text("rRR");
    game.set_title(Some("Solution 3/2"));
    game.notes.set("Solver", "Zoé");
    game
}

fn edited(bytes: &[u8], options: &ReadOptions, edit: impl Fn(&mut Editor)) -> Vec<u8> {
    let mut editor = Editor::new(bytes.to_vec(), "a", options).unwrap();
    assert!(!editor.is_changed());
    edit(&mut editor);
    assert!(editor.is_changed());
    let mut out = Vec::new();
    assert_eq!(editor.write(&mut out).unwrap(), [""; 0]);
    out
}

fn edited_text(text: &str, edit: impl Fn(&mut Editor)) -> String {
    let text = text.replace('%', HALL);
    let bytes = edited(text.as_bytes(), &ReadOptions::new(), edit);
    String::from_utf8(bytes).unwrap().replace(HALL, "%")
}

fn add(editor: &mut Editor) {
    editor.add_game(0, game());
}

#[test]
fn a_game_goes_after_the_last_line_of_its_level() {
    // `%` is a board. The game goes at `^`, or at `~` with a blank line after it.
    for layout in [
        "%^",
        "%^\n%",
        "%~%",
        "; 1\n%~; 2\n%",
        "A\n\n%Author : Me  \n^\n\nB\n\n%",
        "%Title: A\n~%Title: B\n",
        "Title: A\n%~Title: B\n%",
        "%; A\n^\n%; B\n",
        "%\nOld\nr2\nR\nA note\nand more\n^\nB\n%",
        "```\n%~```\n# B\n```\n%```\n",
    ] {
        let after = layout.replace('^', ADDED).replace('~', &format!("{ADDED}\n"));
        assert_eq!(edited_text(&layout.replace(['^', '~'], ""), add), after, "{layout}");
    }
    assert_eq!(edited_text(HALL.trim_end(), add), format!("%{ADDED}"));
}

#[test]
fn line_ends_encodings_and_packing_stay() {
    let (before, after) = (format!("Café\n{HALL}\n{HALL}"), format!("Café\n{HALL}{ADDED}\n{HALL}"));
    let spellings: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\r\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for spell in spellings {
        assert_eq!(edited(&spell(&before), &ReadOptions::new(), add), spell(&after));
    }
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(before.as_bytes()).unwrap();
    let (packed, mut text) =
        (edited(&packed.finish().unwrap(), &ReadOptions::new(), add), String::new());
    Gunzip::new(&packed[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, after);
}

#[test]
fn a_note_of_proof_changes_in_its_place() {
    let prove = |editor: &mut Editor| editor.set_proof(0, 0, "new");
    let layout = "%\nOurs\nrRR\nSolver: Zoé\n^A note\n\nOther\nr\n\nB\n%";
    let after = layout.replace('^', "Optimality: new\n");
    for old in ["", "Optimality: old\n"] {
        assert_eq!(edited_text(&layout.replace('^', old), prove), after);
    }
}

#[test]
fn a_lone_note_does_not_become_the_next_title() {
    let noted = SavedGame { notes: "By hand".into(), ..game() };
    let after = edited_text("%\n%", |editor| editor.add_game(0, noted.clone()));
    assert_eq!(after, "%\nSolution 3/2\nrRR\nComment:\nBy hand\nComment-End:\n\n%");
    let hall = Puzzle::new(&HALL.parse().unwrap());
    assert_eq!(
        edited_text("; A\n%Easy\n", |editor| editor.push(hall.clone())),
        "; A\n%Easy\n\n; 2\n%"
    );
}

#[test]
fn the_options_for_reading_change_no_level() {
    let options = ReadOptions::new().tiling(crate::Tiling::Octo).legend("X=$".parse().unwrap());
    let text = format!("{HALL}Game: Sokoban\n").replace('$', "X");
    assert_eq!(edited(text.as_bytes(), &options, add), format!("{text}{ADDED}").as_bytes());

    let mut json = Vec::new();
    text.parse::<Collection>().unwrap().write(&mut json, &WriteOptions::new(Format::Json)).unwrap();
    let after = String::from_utf8(edited(&json, &options, add)).unwrap();
    assert!(
        after.contains("#@ X .#") && after.contains("rRR") && !after.contains("Octo"),
        "{after}"
    );
}

#[test]
fn slc_gains_only_comments_and_levels() {
    let level =
        "    <Level Id='A' x='1'>\n<L>#######</L><L>#@ $ .#</L><L>#######</L>\n^    </Level>\n";
    let layout = format!(
        "<?xml version='1.0'?>\n<!DOCTYPE SokobanLevels SYSTEM 'a.dtd'>\n<!-- é -->\n\
         <SokobanLevels><LevelCollection>\n{level}~  </LevelCollection></SokobanLevels>"
    );
    let before = layout.replace(['^', '~'], "");
    let comment = "      <!-- Saved game: Solution 3/2\n        rRR\n        Solver: Zoé -->\n";
    let after = edited_text(&before, add);
    assert_eq!(after, layout.replace('^', comment).replace('~', ""));
    assert_eq!(after.parse::<Collection>().unwrap().puzzles[0].saved_games, [game()]);
    let proven = edited_text(&after, |editor| editor.set_proof(0, 0, "new"));
    assert_eq!(proven, after.replace("Solver:", "Optimality: new\n        Solver:"));

    let mut hall = Puzzle::new(&HALL.parse().unwrap());
    hall.saved_games.push(SavedGame { notes: "a --- b --> <c> -".into(), ..game() });
    let longer = edited_text(&before, |editor| editor.push(hall.clone()));
    let (head, tail) = layout.split_once('~').unwrap();
    assert!(longer.starts_with(&head.replace('^', "")) && longer.ends_with(tail), "{longer}");
    assert_eq!(longer.matches("--").count(), 4, "{longer}");
    assert_eq!(longer.parse::<Collection>().unwrap().puzzles[1], hall);
}

#[test]
fn a_change_that_would_not_read_back_writes_nothing() {
    let options = ReadOptions::new().legend("$=.,.=$".parse().unwrap());
    let (mut editor, mut out) = (Editor::new(HALL.into(), "a", &options).unwrap(), Vec::new());
    editor.push(Puzzle::new(&HALL.parse().unwrap()));
    assert_eq!(editor.write(&mut out).unwrap_err().kind(), io::ErrorKind::InvalidData);
    assert!(out.is_empty());
}

#[test]
fn a_level_keeps_its_author_in_another_collection() {
    let author = |own: &str, from: &str, into: &str| {
        let mut puzzle = Puzzle { notes: own.into(), ..Puzzle::new(&HALL.parse().unwrap()) };
        puzzle.keep_author(&from.into(), &into.into());
        puzzle.notes.to_string()
    };
    assert_eq!(author("", "Author: Ann", "Author: Bo"), "Author: Ann");
    assert_eq!(author("", "", "Author: Bo"), "Author: Unknown");
    assert_eq!(author("Author: Cy", "Author: Ann", "Author: Bo"), "Author: Cy");
    assert_eq!(author("", "Author: Bo", "Author: Bo"), "");
}

#[test]
fn a_file_that_is_only_read_is_not_written() {
    let commented: String = HALL.lines().map(|row| format!("; {row}\n")).collect();
    for text in [serde_json::json!({"map": HALL}).to_string(), commented] {
        let mut editor = Editor::new(text.into(), "a", &ReadOptions::new()).unwrap();
        add(&mut editor);
        assert!(editor.write(io::sink()).unwrap_err().to_string().contains("only read"));
    }
}
