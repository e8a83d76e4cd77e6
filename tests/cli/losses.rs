//! What a write would lose is kept, and it goes to the right file at the right moment.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::desk::Desk;
use crate::levels::{HALL, SHAFT, collection, halls};
use crate::support::Ran;

fn backups(desk: &Desk) -> Vec<String> {
    desk.names().into_iter().filter(|name| name.ends_with('~')).collect()
}

/// The file in the desk that a message names as holding the solutions that were not stored.
#[track_caller]
pub fn unsaved(desk: &Desk, ran: &Ran) -> String {
    let name = desk
        .names()
        .into_iter()
        .find(|name| name.starts_with("unsaved-") && ran.stderr.contains(name));
    name.unwrap_or_else(|| panic!("{ran:?}"))
}

#[test]
fn whatever_a_command_does_not_understand_is_kept_in_a_backup() {
    let record = serde_json::json!({"map": HALL, "reward": 3});
    let rows = String::from_iter(HALL.lines().map(|row| format!("<L>{row}</L>")));
    let slc = format!(
        "<SokobanLevels><!-- Keep me --><LevelCollection><Level Stars='4'>{rows}</Level></LevelCollection></SokobanLevels>"
    );
    for (name, old, line) in [
        ("d.json", format!("{{\"items\": [{record}]}}"), "convert d.json --sort title -o d.json"),
        ("d.jsonl", format!("{record}\n{{}}\n"), "convert d.jsonl --dedup -o d.jsonl"),
        ("r.slc", slc, "convert r.slc --sort size -o r.slc"),
        ("m.sok", format!("Mine\n\n{HALL}Author: Ann\n"), "in.xsb -o m.sok"),
        (
            "p.xsb",
            "######\n#+$$.#\n######\n".to_owned(),
            "convert p.xsb --legend reasoning-gym -o p.xsb",
        ),
        ("notes.txt", "Buy milk\n".to_owned(), "in.xsb --certificate notes.txt"),
        ("in.sol", "rRR\n".to_owned(), "in.xsb --certificate in.sol"),
        ("r.csv", "a,b\n".to_owned(), "report j --plot r.csv"),
        ("a.svg", "<svg/>".to_owned(), "render in.xsb -o a.svg"),
    ] {
        let desk = Desk::new(HALL);
        desk.succeed("in.xsb --journal j");
        desk.write(name, &old);
        let (ran, backup) = (desk.run(line), format!("{name}.~1~"));
        assert!(
            ran.stderr.contains(&format!("the old file is kept as {backup}")),
            "{line}: {ran:?}"
        );
        assert_eq!(desk.read(&backup), old);
    }
}

#[test]
fn a_comment_added_between_two_runs_is_kept() {
    let desk = Desk::new(HALL);
    (0..2).for_each(|_| assert_eq!(desk.succeed("in.xsb -o out.sok").stderr, ""));
    let commented = format!("; my remark\n{}", desk.read("out.sok"));
    desk.write("out.sok", &commented);
    desk.succeed("in.xsb -o out.sok");
    assert_eq!(desk.read("out.sok.~1~"), commented);
}

#[test]
fn a_rewritten_input_keeps_its_encoding_its_mark_and_its_line_ends() {
    let spellings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r").into(),
    ];
    for spell in spellings {
        let desk = Desk::new(HALL);
        desk.write("a.sok", spell(HALL));
        desk.succeed("convert a.sok --mirror -o a.sok");
        assert_eq!(fs::read(desk.path("a.sok")).unwrap(), spell("#######\n#. $ @#\n#######\n"));
    }
}

#[test]
fn adding_solutions_and_raising_our_own_notes_is_quiet() {
    let room = "######\n#    #\n#@ $.#\n######\n";
    for name in ["a.sok", "a.xsb", "a.json", "a.slc", "a.sok.gz"] {
        let desk = Desk::new(&collection(&[room, SHAFT]));
        desk.succeed(&format!("convert in.xsb -o {name}"));
        // The reverse game comes after the one whose note is then added, and raised twice.
        for options in ["-G -1 --after r", "-A -r", "-A --metric pushes", "-A", "-A -m"] {
            let ran = desk.succeed(&format!("{name} -l 1 {options} --in-place"));
            assert_eq!(ran.stderr, "", "{name} {options}");
        }
        let level = desk.levels(name).remove(0);
        let note = level.saved_games()[0].notes().get("Optimality").unwrap();
        assert_eq!(
            note,
            "proven fewest pushes, then fewest moves; proven fewest moves, then fewest pushes"
        );
        assert_eq!(
            (desk.games(name), backups(&desk)),
            (vec!["rR [rr]Ll".into(), String::new()], vec![])
        );
    }
}

#[test]
fn our_own_pictures_and_certificates_are_replaced_without_litter() {
    let desk = Desk::new(&collection(&[HALL, SHAFT]));
    for level in [1, 2, 2] {
        desk.succeed(&format!("in.xsb -l {level} --certificate c.gz --journal j"));
        desk.succeed("report j --plot p.svg");
        for picture in ["a.svg", "a.png", "a.gif"] {
            desk.succeed(&format!("render in.xsb -l {level} --cell-size 4 -o {picture}"));
        }
    }
    assert_eq!(backups(&desk), [""; 0]);
}

#[test]
fn only_the_level_files_of_a_folder_are_written() {
    let desk = Desk::new(HALL);
    let own_form = desk.succeed("convert in.xsb --json").stdout;
    let others = [
        ("game.py", format!("LEVEL = \"\"\"\n{HALL}\"\"\"\n")),
        ("data.json", serde_json::json!({"map": HALL}).to_string()),
        ("lines.json", own_form.repeat(2)),
        (".git/ORIG", HALL.to_owned()),
        ("in.xsb.bak", HALL.to_owned()),
    ];
    others.iter().for_each(|(name, text)| desk.write(name, text));
    let ran = desk.succeed(". --in-place");
    assert!(ran.stderr.contains("5 files were left alone"), "{ran:?}");
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
    others.iter().for_each(|(name, text)| assert_eq!(&desk.read(name), text));
    assert_eq!((desk.games("in.xsb"), backups(&desk)), (vec!["rRR".to_owned()], vec![]));
}

/// Runs in place on `in.xsb`, and calls `meddle` while the run is stuck in printing its first level.
fn meddled_run(desk: &Desk, meddle: impl FnOnce()) -> Ran {
    let mut child = desk.spawn("in.xsb -A -j 1 --json --in-place");
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).fill_buf().unwrap();
    meddle();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.code, 0, "{ran:?}");
    ran
}

/// A level whose result fills a pipe.
fn verbose_level() -> String {
    format!("{HALL}Title: {}\n\n", "x".repeat(1 << 18))
}

#[test]
fn a_change_that_a_person_makes_during_a_run_stands() {
    let desk = Desk::new(&format!("{}{SHAFT}\n{}", verbose_level(), halls(3..5)));
    // One level is deleted, one edited, and one moves up.
    let ran =
        meddled_run(&desk, || desk.write("in.xsb", format!("{}{}", halls(4..6), verbose_level())));
    assert_eq!(desk.games("in.xsb"), ["RRRR", "", "rRR"]);
    assert_eq!(
        (desk.games(&unsaved(&desk, &ran)), backups(&desk)),
        (vec!["DD".into(), "RRR".into()], vec![])
    );

    let desk = Desk::new(&verbose_level());
    let ran = meddled_run(&desk, || fs::rename(desk.path("in.xsb"), desk.path("new.xsb")).unwrap());
    assert_eq!(desk.names(), ["new.xsb".to_owned(), unsaved(&desk, &ran)]);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_overwritten_while_it_is_read_gives_one_result_a_level() {
    // Writing the first name overwrites the second, which is being read by then.
    let desk = Desk::new(&format!("{HALL}Comment: {}\n\n", "x".repeat(2000)).repeat(120));
    fs::hard_link(desk.path("in.xsb"), desk.path("twin.xsb")).unwrap();
    let results = desk.succeed(". -A -j 1 --json --in-place").json();
    assert_eq!(results.len(), 240);
    assert_eq!(desk.games("twin.xsb"), ["rRR"; 120]);
}

#[test]
fn solutions_that_a_file_cannot_take_after_all_are_kept_elsewhere() {
    for (options, name) in [("--in-place", "in.xsb"), ("-o out.sok", "out.sok")] {
        let desk = Desk::new(&verbose_level());
        let mut child = desk.spawn(&format!("in.xsb -j 1 --json {options}"));
        BufReader::new(child.stdout.as_mut().unwrap()).fill_buf().unwrap();
        let _ = fs::remove_file(desk.path(name));
        fs::create_dir(desk.path(name)).unwrap();
        let output = child.wait_with_output().unwrap();
        let ran = Ran::from(output);
        assert!(
            ran.code == 2 && ran.stderr.contains(&format!("cannot write {name}")),
            "{}",
            ran.stderr
        );
        assert_eq!(desk.games(&unsaved(&desk, &ran)), ["rRR"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf_8_are_written() {
    use std::os::unix::ffi::OsStrExt;

    let desk = Desk::new(HALL);
    // Both names are shown alike.
    let files = [(b"a\xe8.xsb", SHAFT, "DD"), (b"a\xe9.xsb", HALL, "rRR")];
    let path = |name: &[u8]| desk.path("").join(std::ffi::OsStr::from_bytes(name));
    files.iter().for_each(|(name, level, _)| fs::write(path(*name), level).unwrap());
    desk.succeed(". --in-place");
    for (name, _, moves) in files {
        assert!(fs::read_to_string(path(name)).unwrap().contains(moves));
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_written_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let desk = Desk::new(HALL);
    desk.write("shut/a.xsb", HALL);
    // The superuser may write anywhere, so it runs a copy of the program as somebody else.
    let is_root = desk.path("").metadata().unwrap().uid() == 0;
    desk.shell("cp \"$S\" program");
    let set_mode = |name, mode| {
        fs::set_permissions(desk.path(name), fs::Permissions::from_mode(mode)).unwrap()
    };
    [("", 0o755), ("shut/a.xsb", 0o666), ("shut", 0o555)]
        .into_iter()
        .for_each(|(name, mode)| set_mode(name, mode));
    let mut command = std::process::Command::new(desk.path("program"));
    command.args(["convert", "in.xsb", "-o", "shut/a.xsb"]).current_dir(desk.path(""));
    if is_root {
        command.uid(4321).gid(4321);
    }
    let ran = Ran::from(command.output().unwrap());
    set_mode("shut", 0o755);
    assert!(
        ran.code == 2 && ran.stderr.contains("in the folder ") && ran.stderr.contains("/shut: "),
        "{ran:?}"
    );
}
