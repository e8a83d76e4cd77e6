//! Writing a file loses nothing, and changes only what it must.

use std::io::{BufRead, BufReader, Write};

use crate::desk::Desk;
use crate::levels::{HALL, SHAFT, VAST, collection, halls};
use crate::support::Ran;

/// Three levels, each with a solution.
fn solved() -> String {
    format!(
        "{}Solution\nrRR\n\n#####\n#.$@#\n#####\nSolution\nL\n\n{}Solution\nRRRRR\n",
        HALL,
        halls(5..6)
    )
}

#[test]
fn what_a_write_drops_is_kept_as_a_backup() {
    let lines =
        ["in.xsb -o big.sok", "optimize friend.sok -o big.sok", "convert big.sok -l 1 -o big.sok"];
    for line in lines {
        let desk = Desk::new(HALL);
        desk.write("friend.sok", format!("{HALL}Solution\nrlrRR\n"));
        for backup in ["big.sok.~1~", "big.sok.~2~"] {
            desk.write("big.sok", solved());
            let warning = format!("loses some of what it held; the old file is kept as {backup}\n");
            let ran = desk.succeed(line);
            assert!(ran.stderr.contains(&warning), "{ran:?}");
            assert_eq!((desk.read(backup), desk.games("big.sok").len()), (solved(), 1));
        }
        desk.succeed(line);
        desk.write("big.sok", solved());
        desk.succeed(&format!("{line} --no-backup"));
        assert_eq!(desk.names(), ["big.sok", "big.sok.~1~", "big.sok.~2~", "friend.sok", "in.xsb"]);
    }
}

#[test]
fn a_format_that_loses_games_and_a_file_of_something_else_are_backed_up() {
    let desk = Desk::new(&solved());
    assert!(
        desk.succeed("convert in.xsb --as slc -o in.xsb").stderr.contains("kept as in.xsb.~1~")
    );
    assert_eq!(desk.read("in.xsb.~1~"), solved());
    desk.write("letter.txt", "Dear reader,\n");
    desk.succeed("convert in.xsb -o letter.txt");
    assert_eq!(desk.read("letter.txt.~1~"), "Dear reader,\n");
}

#[test]
fn turning_a_collection_in_place_takes_each_game_along_once() {
    let symmetric = "#######\n#.$@$.#\n#######\nSolution\nLrR\n";
    let desk = Desk::new(&format!("{}\n{symmetric}", solved()));
    for edit in ["--rotate 90", "--rotate 180", "--mirror --trim"] {
        desk.succeed(&format!("convert in.xsb {edit} -o in.xsb --no-backup"));
        assert_eq!(desk.succeed("verify in.xsb --json").json().len(), 4);
    }
    assert_eq!(desk.names(), ["in.xsb"]);
}

#[test]
fn options_for_reading_leave_the_other_levels_alone() {
    let hexagons = " # # # #\n# @ $ . #\n # # # #\nGame: Hexoban\n";
    let before = format!("{HALL}\n{hexagons}");
    let desk = Desk::new(&before);
    for output in ["out.sok", "in.xsb"] {
        desk.succeed(&format!("in.xsb -l 1 --tiling square -o {output}"));
        assert!(desk.read(output).ends_with(hexagons), "{}", desk.read(output));
        assert_eq!(desk.games(output), ["rRR", ""]);
    }
}

#[cfg(unix)]
#[test]
fn an_input_that_can_be_read_only_once_is_written_whole() {
    let desk = Desk::new(&collection(&[HALL, SHAFT]));
    let lines = [
        "cat in.xsb | $S /dev/stdin -l 1 -o a.sok",
        "cat in.xsb | $S /dev/fd/3 -l 1 -o a.sok 3<&0",
        "mkfifo pipe; cat in.xsb > pipe & $S pipe -l 1 -o a.sok",
    ];
    for line in lines {
        assert_eq!(desk.shell(line).code, 0);
        assert_eq!(desk.games("a.sok"), ["rRR", ""], "{line}");
        std::fs::remove_file(desk.path("a.sok")).unwrap();
    }
}

/// Starts a run that has solved `in.xsb`, and waits for more on standard input.
fn waiting_run(desk: &Desk, options: &str) -> std::process::Child {
    let mut child = desk.spawn(&format!("in.xsb - -j 1 --format lurd {options}"));
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

fn finish(child: std::process::Child, input: &str) {
    child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.code, 0, "{ran:?}");
}

#[test]
fn an_input_may_be_renamed_during_the_run() {
    let desk = Desk::new(HALL);
    let child = waiting_run(&desk, "-o a.sok");
    std::fs::rename(desk.path("in.xsb"), desk.path("moved")).unwrap();
    finish(child, SHAFT);
    assert_eq!(desk.games("a.sok"), ["rRR", "DD"]);
}

#[test]
fn a_target_that_changes_during_the_run_is_read_again() {
    let desk = Desk::new(HALL);
    let child = waiting_run(&desk, "-o a.sok");
    desk.write("a.sok", format!("{SHAFT}Mine\nDudD\n"));
    finish(child, SHAFT);
    assert_eq!(desk.games("a.sok"), ["rRR", "DudD DD"]);
}

#[test]
fn shards_that_write_one_file_at_once_add_up() {
    for options in ["-o in.xsb", "-o out.sok", "--in-place"] {
        let desk = Desk::new(&halls(1..41));
        let shard =
            |part| desk.spawn(&format!("in.xsb -A --format lurd --shard {part}/8 {options}"));
        (1..=8).map(shard).collect::<Vec<_>>().into_iter().for_each(|child| finish(child, ""));
        let games = desk.games(options.strip_prefix("-o ").unwrap_or("in.xsb"));
        assert_eq!(games, (1..41).map(|pushes| "R".repeat(pushes)).collect::<Vec<_>>());
        let names = desk.names();
        assert!(names.iter().all(|it| it == "in.xsb" || it == "out.sok"), "{options}: {names:?}");
    }
}

fn run_unread(desk: &Desk, line: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    desk.command(line).stdout(writer).output().unwrap().into()
}

#[test]
fn a_closed_pipe_cuts_no_file_short_and_hides_no_verdict() {
    let desk = Desk::new(&halls(1..31));
    assert_eq!(run_unread(&desk, "in.xsb --journal j").code, 0);
    assert_eq!(desk.succeed("report j --json").json().len(), 30);
    assert_eq!(run_unread(&desk, "in.xsb -o in.xsb").code, 0);
    assert!(desk.games("in.xsb").iter().all(|games| !games.is_empty()));
    desk.write("bad.sok", format!("{}\n{HALL}Solution\nL\n", solved()));
    assert_eq!(run_unread(&desk, "verify bad.sok").code, 1);
}

#[test]
fn a_journal_is_never_written_over() {
    let desk = Desk::new(HALL);
    desk.refuse("in.xsb --journal j -o ./j", "it is the journal");
    desk.succeed("in.xsb --journal j");
    let journal = desk.read("j");
    for line in [
        "in.xsb -o j",
        "convert in.xsb -o j",
        "report j --plot j",
        "report j -o j",
        "merge j in.xsb",
    ] {
        desk.refuse(line, "it is a journal");
    }
    assert_eq!(desk.read("j"), journal);
}

#[test]
fn a_picture_that_replaces_levels_backs_them_up() {
    let desk = Desk::new(HALL);
    desk.succeed("in.xsb --journal j");
    (0..2).for_each(|_| drop(desk.succeed("report j --plot in.xsb")));
    assert_eq!(desk.names(), ["in.xsb", "in.xsb.~1~", "j"]);
    assert_eq!(desk.read("in.xsb.~1~"), HALL);
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_appended_to() {
    let desk = Desk::new(HALL);
    desk.write("log", "first\n");
    desk.shell("$S convert in.xsb -o /dev/stdout >> log; $S convert in.xsb -o /dev/fd/3 3>> log");
    assert_eq!(desk.read("log"), format!("first\n{HALL}{HALL}"));
    desk.succeed("in.xsb -o /dev/null");
}

#[test]
fn a_directory_is_read_without_the_output_its_backups_and_journals() {
    let desk = Desk::new(&collection(&[HALL, SHAFT]));
    desk.write("in.xsb.~3~", HALL);
    for line in [". --journal j.jsonl -o all.sok", "convert . -o all.sok"].repeat(2) {
        desk.succeed(line);
        assert_eq!(desk.games("all.sok"), ["rRR", "DD"]);
    }
}

fn slc(author: &str, board: &str) -> String {
    let rows: String = board.lines().map(|row| format!("      <L>{row}</L>\n")).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE SokobanLevels>\n<!-- mine -->\n<SokobanLevels>\n  \
         <LevelCollection Copyright=\"{author}\" Odd=\"1\">\n    <Level Id=\"One\">\n{rows}    \
         </Level>\n  </LevelCollection>\n</SokobanLevels>\n"
    )
}

#[test]
fn joined_collections_keep_each_author() {
    let desk = Desk::new(HALL);
    desk.write("a.slc", slc("Ann", HALL));
    desk.write("b.slc", slc("Bob", SHAFT));
    for line in ["convert a.slc b.slc -o two.sok", "a.slc b.slc -o two.sok"] {
        desk.succeed(line);
        desk.succeed("convert two.sok -l 2 -o one.sok");
        assert_eq!(desk.levels("one.sok")[0].notes().get("Author"), Some("Bob"));
    }
}

#[test]
fn writing_in_place_only_adds_the_lines_of_the_solution() {
    let text = format!(
        ";\r\n\r\n\r\n; 1  \r\n--7#\r\n--#@-$-.#\r\n--7#\r\n\r\n\r\n;\r\n{}",
        SHAFT.replace('\n', "\r\n")
    );
    for (name, before) in [("a.txt", text), ("a.slc", slc("Ann", HALL))] {
        let desk = Desk::new(HALL);
        desk.write(name, &before);
        assert_eq!(desk.succeed(&format!("{name} -l 1 -o {name}")).stderr, "");
        let after = desk.read(name);
        let mut lines = after.split_inclusive('\n');
        assert!(before.split_inclusive('\n').all(|old| lines.any(|new| new == old)), "{after}");
        assert!(after.lines().count() <= before.lines().count() + 7, "{after}");
        assert_eq!(desk.games(name)[0], "rRR");
    }
}

#[test]
fn a_file_in_an_old_encoding_keeps_its_bytes_whatever_is_guessed_of_each_line() {
    // Windows-1251, Shift-JIS, GBK, Windows-1252 and UTF-8.
    let titles: [&[u8]; 8] = [
        b"\xcf\xf0\xe8\xe2\xe5\xf2",
        b"\xdf",
        b"\xca\xee\xf2",
        b"\x82\xa0\x91\x71",
        b"\xd0\xc7",
        b"\xc3\xd4\xb9\xac",
        b"Caf\xe9",
        "Zoë".as_bytes(),
    ];
    let levels = titles.map(|title| [title, b"\n\n", HALL.as_bytes()].concat());
    let (desk, before) = (Desk::new(HALL), levels.join(&b'\n'));
    desk.write("a.sok", &before);
    (0..2).for_each(|_| drop(desk.succeed("convert a.sok --mirror -o a.sok")));
    assert_eq!(std::fs::read(desk.path("a.sok")).unwrap(), before);
}

#[test]
fn packed_content_stays_packed_under_any_name() {
    let desk = Desk::new(HALL);
    desk.succeed("convert in.xsb -o a.sok.gz");
    std::fs::rename(desk.path("a.sok.gz"), desk.path("a.sok")).unwrap();
    for line in ["a.sok -o a.sok", "convert a.sok --trim -o a.sok"] {
        desk.succeed(line);
        assert!(std::fs::read(desk.path("a.sok")).unwrap().starts_with(b"\x1f\x8b"));
        assert_eq!(desk.games("a.sok"), ["rRR"]);
    }
}

#[test]
fn ten_thousand_saved_games_are_carried_over() {
    let desk = Desk::new(HALL);
    let walk =
        |n: u32| (0..14).map(|bit| if n >> bit & 1 == 1 { "rl" } else { "lr" }).collect::<String>();
    let games: String = (0..10_000).map(|n| format!("\nGame\n{}\n", walk(n))).collect();
    desk.write("a.sok", format!("{HALL}{games}"));
    assert_eq!(desk.succeed("in.xsb -o a.sok").stderr, "");
    assert_eq!(desk.levels("a.sok")[0].saved_games().len(), 10_001);
}

#[cfg(unix)]
#[test]
fn standard_input_streams_and_a_signal_writes_what_came() {
    let desk = Desk::new(HALL);
    let mut child =
        desk.command("--format lurd -o a.sok").env("TMPDIR", desk.path("")).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, answer) in
        [(format!("{HALL}\n\n"), "rRR"), (format!("Late\nrlrRR\n\n{SHAFT}\n\n"), "DD")]
    {
        stdin.write_all(text.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    crate::desk::signal(&child, libc::SIGINT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.games("a.sok"), ["rlrRR rRR", "DD"]);
    assert_eq!(desk.names(), ["a.sok", "in.xsb"]);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_convert_and_verify_and_leaves_nothing_behind() {
    for line in ["convert in.xsb pipe -o a.sok", "verify in.xsb pipe"] {
        let desk = Desk::new(&solved());
        desk.shell("mkfifo pipe");
        let child = desk.spawn(line);
        // This returns once the program has come to the pipe.
        let _writer = std::fs::File::create(desk.path("pipe")).unwrap();
        crate::desk::signal(&child, libc::SIGINT);
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert_eq!(desk.names(), ["in.xsb", "pipe"]);
    }
}

#[cfg(unix)]
#[test]
fn a_second_signal_keeps_what_was_found() {
    // Nobody reads the results, so the first signal finds a level stuck in printing.
    let desk = Desk::new(&format!("{HALL}Title: {}\n\n{VAST}", "x".repeat(2 << 20)));
    let mut child = desk.spawn("in.xsb -j 1 --journal j -o a.sok");
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    stdout.fill_buf().unwrap();
    // Signals within a second of each other count as one. A third must not cut the writing short.
    let mut pauses = 30;
    while child.try_wait().unwrap().is_none() {
        crate::desk::signal(&child, libc::SIGINT);
        let has_ended = |_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            child.try_wait().unwrap().is_some()
        };
        (0..std::mem::replace(&mut pauses, 600)).any(has_ended);
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.games("a.sok"), ["rRR", ""]);
    assert_eq!(desk.run("report j --format lurd").stdout, "rRR\n");
}

#[cfg(unix)]
#[test]
fn links_and_the_owner_survive() {
    use std::os::unix::fs::{MetadataExt, chown, symlink};

    let desk = Desk::new(HALL);
    std::fs::hard_link(desk.path("in.xsb"), desk.path("twin")).unwrap();
    desk.succeed("in.xsb -o in.xsb");
    assert_eq!(desk.games("twin"), ["rRR"]);

    symlink("later.sok", desk.path("link.sok")).unwrap();
    desk.succeed("convert in.xsb -o link.sok");
    assert!(desk.path("link.sok").is_symlink());
    assert_eq!(desk.games("later.sok"), ["rRR"]);

    // Only the superuser can give a file away. For others, it must stay their own.
    let _ = chown(desk.path("later.sok"), Some(4321), Some(4321));
    let owner = || desk.path("later.sok").metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    desk.succeed("convert later.sok --mirror -o later.sok");
    assert_eq!(owner(), before);
    assert_eq!(desk.names(), ["in.xsb", "later.sok", "later.sok.~1~", "link.sok", "twin"]);
}

#[test]
fn an_extension_that_names_no_level_format_is_not_passed_over() {
    let desk = Desk::new(HALL);
    desk.refuse("in.xsb -o results.csv", "--format csv");
    desk.refuse("convert in.xsb -o a.png", "sokosolve render");
    assert!(desk.succeed("in.xsb -o a.dat").stderr.contains("names no level format"));
    assert_eq!(desk.succeed("a.dat -o a.dat").stderr, "");
    assert_eq!(desk.succeed("convert in.xsb --as sok -o a.csv").stderr, "");
}

#[cfg(unix)]
#[test]
fn a_missing_temporary_directory_is_named() {
    let ran = Desk::new(HALL).shell("TMPDIR=gone $S in.xsb -o a.sok");
    assert!(ran.code == 2 && ran.stderr.contains("directory gone (TMPDIR"), "{ran:?}");
}
