//! The `play` command, through a real pseudo-terminal and a model of its screen.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::run;

const ROOM: &str = "#######\n#@    #\n# $   #\n#    .#\n#######\n";
const HALL: &str = "#######\n#@ $ .#\n#######\n";
const RIGHT: &str = "\x1b[C";
const DOWN: &str = "\x1b[B";
const LEFT: &str = "\x1b[D";
const HOME: &str = "\x1b[H";
const END: &str = "\x1b[F";
const F5: &str = "\x1b[15~";
/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);

struct Screen {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    model: vt100::Parser,
    modes_before: String,
    directory: tempfile::TempDir,
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

/// The program, with no clipboard.
fn program(args: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_sokosolve"));
    command.args(args);
    command.env_remove("DISPLAY");
    command.env_remove("WAYLAND_DISPLAY");
    command
}

fn paste(text: &str) -> String {
    format!("\x1b[200~{}\x1b[201~", text.replace('\n', "\r"))
}

impl Screen {
    /// Runs the program in a directory that holds these levels as `a.sok`.
    fn start(levels: &str, args: &[&str], colour: bool) -> Self {
        Self::run(levels, program(args), colour)
    }

    fn run(levels: &str, mut command: CommandBuilder, colour: bool) -> Self {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("a.sok"), levels).unwrap();
        let pair = native_pty_system().openpty(size(24, 100)).unwrap();
        let modes_before = format!("{:?}", pair.master.get_termios().unwrap());
        command.cwd(directory.path());
        command.env("TERM", "xterm-256color");
        command.env("NO_COLOR", if colour { "" } else { "1" });
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let model = vt100::Parser::new(24.try_into().unwrap(), 100.try_into().unwrap(), 0);
        Self { child, master: pair.master, keyboard, output, model, modes_before, directory }
    }

    fn play(levels: &str, args: &[&str]) -> Self {
        let mut screen = Self::start(levels, &[&["play", "a.sok"], args].concat(), false);
        screen.press("", "q quit");
        screen
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn signal(&self, signal: libc::c_int) {
        // SAFETY: the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(self.child.process_id().unwrap() as _, signal) }, 0);
    }

    /// Types, and waits until the screen shows a text.
    #[track_caller]
    fn press(&mut self, keys: &str, expected: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while !self.model.screen().contents().contains(expected) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {expected:?} in:\n{}", self.model.screen().contents());
            };
            self.model.process(&bytes);
        }
    }

    /// Waits for the end, checks that the terminal is as it was, and returns the exit code.
    fn finish(&mut self) -> u32 {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.model.process(&bytes);
        }
        let screen = self.model.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        // Some systems forget a terminal's modes when its last user leaves.
        if let Some(modes) = self.master.get_termios() {
            assert_eq!(format!("{modes:?}"), self.modes_before);
        }
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

/// A left click on a cell of a board drawn without colour.
fn click(x: u16, y: u16) -> String {
    format!("\x1b[<0;{};{}M", x + 3, y + 3)
}

#[test]
fn a_level_is_played_by_hand_with_undo() {
    let mut screen = Screen::play(&format!("{HALL}\n{ROOM}"), &[]);
    assert!(screen.model.screen().alternate_screen());
    screen.press(LEFT, "The player walks into the wall at 0,1.");
    screen.press(&RIGHT.repeat(2), "#  @$.#");
    screen.press("u", "1 move, 0 pushes  step 1 of 2");
    screen.press("n", "Level 2");
    screen.press("?", "Any key goes back");
    screen.press(&format!(" p{}", RIGHT.repeat(3)), "Solved!");
    screen.press("q", "Solution 3/2: rRR");
    assert_eq!(screen.finish(), 0);
}

#[test]
fn a_solution_is_stepped_through_played_and_turned_round() {
    let mut screen = Screen::play(ROOM, &["--solution", "dRRRurD", "--speed", "100"]);
    screen.press("..", "2 moves, 1 push  step 2 of 7");
    screen.press("+ ", "Solved!");
    screen.press("b", "step 0 of 7");
    screen.press("r", "reverse");
    screen.press(END, "7 moves, 4 pulls");
    screen.press("", "Solved!");
    screen.press(HOME, "step 0 of 8");
}

#[test]
fn hints_and_solutions_start_from_the_position_on_the_screen() {
    let mut screen = Screen::play(ROOM, &[]);
    screen.press("am", "algorithm: A*  m metric: moves-pushes");
    screen.press(&format!("{DOWN}{RIGHT}s"), "Found 5/3, proven optimal");
    screen.press("h", "2 pushes");
    screen.press(END, "Solved!");
}

#[test]
fn hints_that_are_followed_keep_to_one_solution() {
    let mut screen = Screen::play(crate::levels::PILLARS, &["-D", "-j", "1"]);
    let is_solved_after = |count| {
        screen.press("h", &format!(" {count} push"));
        screen.model.screen().contents().contains("Solved!")
    };
    assert!((1..=20).any(is_solved_after));
}

#[test]
fn reverse_play_jumps_pulls_and_gets_hints() {
    let mut screen = Screen::play(HALL, &["-r"]);
    screen.press(&click(4, 1), "#  .@$#");
    screen.press(LEFT, "1 move, 1 pull");
    screen.press("s", "Found 2/1");
    screen.press(END, "Solved!");
}

#[test]
fn a_dead_position_is_pointed_out_until_it_is_undone() {
    let mut screen = Screen::play(ROOM, &[]);
    screen.press("66621", "The cell has no direction 's'");
    screen.press("44", "Dead position: the box at 1,2 is on a dead square.");
    screen.press("s", "proven that there is no solution");
    screen.press("ux", "#xxxxx#");
    screen.press("", "5 moves, 0 pushes");
    assert!(!screen.model.screen().contents().contains("Dead position"));
}

#[test]
fn the_mouse_and_the_cursor_route_boxes() {
    let mut screen = Screen::play(ROOM, &[]);
    screen.press(&click(2, 2), "#%$%%%#");
    screen.press(&click(4, 2), "3 moves, 2 pushes");
    screen.press("j6\r62\r", "Solved!");
}

#[test]
fn levels_and_moves_are_pasted() {
    let mut screen = Screen::play(ROOM, &[]);
    screen.press(&paste(HALL), "#@ $ .#");
    screen.press(&paste("u"), "Step 1 (u): the player walks into the wall");
    screen.press(&paste("3r\n"), "Loaded a solution");
    screen.press(&paste("#####\n# $.#\n#####\n"), "Invalid level");
    screen.press("s", "This level cannot be played.");
}

#[test]
fn moves_under_a_board_are_its_game() {
    let mut screen = Screen::play(&format!("{ROOM}dR\n"), &[]);
    screen.press(END, "2 moves, 1 push  step 2 of 2");
    screen.press(&paste(&format!("{HALL}rR\n")), "Loaded moves, 2/1");
    screen.press(&format!("{END}{RIGHT}"), "Solved!");
    screen.press(
        &paste(&format!("{HALL}\nruu\n")),
        "The moves under the board are not loaded: step 2",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_v_key_says_if_there_is_no_clipboard() {
    Screen::play(ROOM, &[]).press("v", "There is no clipboard here");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Xvfb and xclip"]
fn the_v_key_loads_levels_and_moves_from_the_clipboard() {
    use crate::clipboard::{copy, start_display};

    let (_server, display) = start_display();
    let mut command = program(&["play", "a.sok"]);
    command.env("DISPLAY", &display);
    let mut screen = Screen::run(ROOM, command, false);
    screen.press("", "q quit");
    let _level = copy(&display, HALL);
    screen.press("v", "#@ $ .#");
    let _moves = copy(&display, "r2R\n");
    screen.press("v", "Loaded a solution, 3/2");
}

#[test]
fn a_piped_level_is_played_with_the_keyboard() {
    let mut command = CommandBuilder::new("sh");
    command.args(["-c", r#"cat a.sok | "$0" play"#, env!("CARGO_BIN_EXE_sokosolve")]);
    let mut screen = Screen::run(HALL, command, false);
    screen.press("", "q quit");
    screen.press(F5, "These levels did not come from a file.");
    screen.press(&RIGHT.repeat(3), "Solved!");
    screen.press("q", "Solution 3/2: rRR");
    assert_eq!(screen.finish(), 0);
}

#[test]
fn every_solution_is_kept_and_printed_on_leaving() {
    for leave in ["q", "\x03"] {
        let mut screen = Screen::play(&format!("{HALL}\n{ROOM}"), &[]);
        screen.press("64666", "Solved!");
        screen.press(&format!("{HOME}666n"), "Level 2");
        screen.press("p", "Loaded a solution, 3/2");
        screen.press("o", "Loaded a solution, 5/2");
        screen.press("n26", "2 moves, 1 push");
        screen.press(leave, "Solution 3/2: rRR");
        assert_eq!(screen.finish(), if leave == "q" { 0 } else { 130 });
        let printed = screen.model.screen().contents();
        let solutions =
            "Level 1 of a.sok\nSolution 5/2: rlrRR\nLevel 1 of a.sok\nSolution 3/2: rRR";
        assert!(printed.starts_with(solutions), "{printed}");
        assert!(leave != "q" || printed.ends_with("Level 2 of a.sok\nMoves 2/1: dR"), "{printed}");
    }
}

#[test]
fn solutions_are_stored_as_they_are_found() {
    let before = format!("Hall\n\n{HALL}\nSolution 3/2\nrRR\n\nRoom\n\n{ROOM}");
    let mut screen = Screen::play(&before, &["-o", "a.sok"]);
    let file = screen.file("a.sok");
    let read = || std::fs::read_to_string(&file).unwrap();
    screen.press("666", "Stored in a.sok.");
    assert_eq!(read(), before);
    // One that is worse than the stored one; then one by pulling, on a pasted level.
    screen.press(&format!("{HOME}6466"), "4 moves");
    screen.press("6", "Stored in a.sok.");
    assert_eq!(read(), before.replace("rRR\n", "rRR\n\nSolution 5/2\nrlrRR\n"));
    screen.press(&format!("{}r", paste("Nook\n\n#####\n#@$.#\n#####\n")), "reverse");
    screen.press(&format!("{}4", click(2, 1)), "Stored in a.sok.");
    screen.press("q", "Solution 5/2: rlrRR");
    assert_eq!(screen.finish(), 0);
    let games = run(&["verify", "--json"], read()).json();
    let games =
        games.iter().map(|it| format!("{} {} {}", it["title"], it["solution"], it["status"]));
    assert_eq!(
        Vec::from_iter(games.map(|it| it.replace('"', ""))),
        ["Hall rRR solves", "Hall rlrRR solves", "Nook R solves"]
    );
}

#[test]
fn a_file_that_cannot_be_written_loses_no_solution() {
    for name in ["missing/b.sok", "b.slc"] {
        let mut screen = Screen::start(HALL, &["play", "a.sok", "-o", name], false);
        screen.press("", "cannot write");
        assert_eq!(screen.finish(), 2);
    }
    let mut screen = Screen::play(HALL, &["-o", "b.json"]);
    std::fs::create_dir(screen.file("b.json")).unwrap();
    screen.press("666", "Kept, but not stored: cannot write b.json");
    std::fs::remove_dir(screen.file("b.json")).unwrap();
    screen.press("q", "Solution 3/2: rRR");
    assert_eq!(screen.finish(), 0);
    assert!(std::fs::read_to_string(screen.file("b.json")).unwrap().contains(r#""rRR""#));
}

#[test]
fn a_hang_up_leaves_the_solutions_in_a_file() {
    let mut screen = Screen::play(HALL, &[]);
    screen.press("666", "Kept");
    screen.signal(libc::SIGHUP);
    assert_eq!(screen.finish(), 130);
    let rescued = std::fs::read(screen.file("sokosolve-play.sok")).unwrap();
    assert_eq!(run(&["verify", "--json"], rescued).json()[0]["solution"], "rRR");
}

#[test]
fn the_file_is_read_again_on_a_key() {
    let mut screen = Screen::play(HALL, &[]);
    screen.press("666", "Solved!");
    // A level that has only moved keeps its game.
    std::fs::write(screen.file("a.sok"), format!("{ROOM}\n{HALL}")).unwrap();
    screen.press(F5, "Reloaded 2 levels.");
    screen.press("u", "2 moves, 1 push  step 2 of 3");
    assert!(screen.model.screen().contents().contains("(2 of 2, a.sok)"));
    // A file that is gone, as an editor may leave it for a moment, changes nothing.
    std::fs::remove_file(screen.file("a.sok")).unwrap();
    screen.press(F5, "Nothing is reloaded: a.sok");
    std::fs::write(screen.file("a.sok"), format!("{ROOM}\n########\n#@  $ .#\n########\n"))
        .unwrap();
    screen.press("\x12", "#@  $ .#");
    screen.press("q", "Solution 3/2: rRR");
}

#[test]
fn ctrl_c_does_not_wait_for_an_action_to_end() {
    let mut screen = Screen::play(HALL, &[]);
    screen.press("666", "Solved!");
    // Reading a pipe that nobody writes to never ends.
    std::fs::remove_file(screen.file("a.sok")).unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(screen.file("a.sok")).status().unwrap().success()
    );
    screen.press(&format!("{F5}\x03"), "Solution 3/2: rRR");
    assert_eq!(screen.finish(), 130);
}

/// Far too many positions for a breadth-first search.
fn warehouse() -> String {
    let rows = ["#@                 #", "#  $$ $ $ $ $ $ $  #", "#                  #"];
    let goals = ["#                  #", "#. . . . . . . .   #"];
    let wall = "#".repeat(20);
    format!(
        "{wall}\n{}\n{}\n{wall}\n",
        rows.repeat(2).join("\n").replacen("#@", "# ", 1),
        goals.repeat(2).join("\n")
    )
}

#[test]
fn a_search_is_watched_and_cancelled() {
    let mut screen = Screen::play(&warehouse(), &["-B", "-j", "1"]);
    screen.press("c", "No search is running");
    screen.press("sc", "Newest position.");
    screen.press("d", "Newest deadlock: ");
    screen.press("\x1b", "The search was cancelled.");
    screen.press("s", "Searching");
    screen.press("\x03", "");
    assert_eq!(screen.finish(), 130);
}

#[test]
fn a_signal_restores_the_terminal() {
    for signal in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT] {
        let mut screen = Screen::play(ROOM, &[]);
        screen.signal(signal);
        assert_eq!(screen.finish(), 130);
    }
}

#[test]
fn a_small_terminal_scrolls_to_the_player() {
    let mut screen = Screen::play(&warehouse(), &[]);
    for (rows, columns) in [(1, 1), (10, 12)] {
        screen.master.resize(size(rows, columns)).unwrap();
        screen.model.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
    }
    screen.press(&RIGHT.repeat(17), "       @#");
}

#[test]
fn a_terminal_gets_colour_unless_it_is_refused() {
    for (args, colour) in [
        (&["play", "a.sok"][..], true),
        (&["analyze", "a.sok"], true),
        (&["a.sok"], true),
        (&["a.sok"], false),
    ] {
        let mut screen = Screen::start(HALL, args, colour);
        screen.press("", if args[0] == "play" { "@@  []  ()" } else { "$ .#" });
        let mut cells = (0..8).filter_map(|row| screen.model.screen().cell(row, 2));
        assert_eq!(cells.any(|cell| cell.bgcolor() != vt100::Color::Default), colour, "{args:?}");
    }
}

#[test]
fn with_no_input_the_starter_levels_open_and_a_pipe_is_refused() {
    Screen::start("", &["play"], false).press("", "starter levels");
    let ran = run(&["play"], HALL);
    assert!(ran.code == 2 && ran.stderr.contains("needs a terminal"), "{ran:?}");
}
