//! The `render` command.

use std::io::Cursor;

use tiny_skia::Pixmap;

use crate::support::{Ran, run_in};

const ROOM: &str = "#######\n#@    #\n# $   #\n#    .#\n#######\n";

/// The run, and the picture if one was written.
fn render(name: &str, args: &[&str], level: &str) -> (Ran, Option<Vec<u8>>) {
    let directory = tempfile::tempdir().unwrap();
    let ran = run_in(directory.path(), &[&["render", "-o", name], args].concat(), level);
    (ran, std::fs::read(directory.path().join(name)).ok())
}

/// What a viewer shows at the end of a GIF, as RGBA, and the film's length in hundredths of a second.
fn watch(bytes: &[u8]) -> (Vec<u8>, u32) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(Cursor::new(bytes)).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut time) = (vec![0; 4 * width * usize::from(decoder.height())], 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        time += u32::from(frame.delay);
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let x = usize::from(frame.left) + index % usize::from(frame.width);
            let y = usize::from(frame.top) + index / usize::from(frame.width);
            screen[4 * (y * width + x)..][..4].copy_from_slice(pixel);
        }
    }
    (screen, time)
}

#[test]
fn a_film_ends_on_the_still_picture_of_its_last_position_on_every_grid() {
    for (tiling, level, solution) in [
        ("square", ROOM, "dRRRurD"),
        ("square", ROOM, "[rrrrd]U"),
        ("square", "#########\n#@$.#.$@#\n#########\n", "R{5r}L"),
        ("hex", "  # # # #\n # @     #\n#   $     #\n #     . #\n  # # # #\n", "DsR"),
        ("tri", "#########\n##@$   ##\n## .   ##\n#########\n", "RDS"),
        ("octo", "######\n#@   #\n# $  #\n#   .#\n#    #\n######\n", "EdR"),
    ] {
        let args = ["--tiling", tiling, "--solution", solution, "--cell-size", "24"];
        let still = Pixmap::decode_png(&render("a.png", &args, level).1.unwrap()).unwrap();
        let (screen, _) = watch(&render("a.gif", &args, level).1.unwrap());
        assert_eq!(screen.len(), still.data().len());
        let worst = screen.iter().zip(still.data()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(worst < 48, "{tiling} {solution}: a colour is off by {worst}");
    }
}

#[test]
fn a_film_is_solved_first_and_runs_at_its_speed() {
    let (ran, film) = render("a.GIF", &["--speed", "5", "--cell-size", "8"], ROOM);
    assert_eq!((ran.code, watch(&film.unwrap()).1), (0, 80 + 7 * 20 + 200));
    let (ran, film) = render("a.gif", &[], "#####\n#$@.#\n#####\n");
    assert!(ran.code == 1 && ran.stderr.contains("unsolvable") && film.is_none(), "{ran:?}");
}

#[test]
fn every_speed_is_kept() {
    let moves = "rl".repeat(50);
    for speed in [3, 29, 34, 40, 50] {
        let args = ["--speed", &speed.to_string(), "--cell-size", "4", "--solution", &moves];
        let time = watch(&render("a.gif", &args, ROOM).1.unwrap()).1 - 80 - 200;
        assert_eq!(time, (10_000.0 / f64::from(speed)).round() as u32, "at {speed} a second");
    }
}

/// How many pixels of a PNG have a colour.
fn count_pixels(png: &[u8], colour: [u8; 3]) -> usize {
    let picture = Pixmap::decode_png(png).unwrap();
    picture.data().chunks(4).filter(|pixel| pixel[..3] == colour).count()
}

#[test]
fn no_piece_hides_a_goal() {
    const GOAL: [u8; 3] = [0xe0, 0x58, 0x4b];
    for level in [
        "######\n#+$  #\n#    #\n######\n",
        "######\n#+$  #\n#    #\n######\nboxorder: 1\ngoalorder: 1\n",
        // Each box is on the other's goal.
        "######\n#@** #\n#    #\n######\nboxorder: 1 2\ngoalorder: 2 1\n",
    ] {
        assert!(count_pixels(&render("a.png", &[], level).1.unwrap(), GOAL) > 50, "{level}");
    }
}

fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next()).collect()
}

#[test]
fn a_collection_is_one_sheet_with_titles() {
    const PLAYER: [u8; 3] = [0x35, 0x8b, 0xea];
    let levels = format!("{ROOM}Title: A & B\n\n#####\n# $.#\n#####\n\n{ROOM}Title: Last\n");
    let (ran, svg) = render("a.svg", &["--title", "Mine"], &levels);
    assert!(ran.code == 2 && ran.stderr.contains("no player"), "{ran:?}");
    let svg = String::from_utf8(svg.unwrap()).unwrap();
    assert_eq!(texts(&svg), ["Mine", "1. A &amp; B", "invalid", "2", "3. Last"]);

    // Every board is on the page, and none covers another.
    let one = count_pixels(&render("a.png", &["--cell-size", "20"], ROOM).1.unwrap(), PLAYER);
    let sizes = ["1", "2", "5"].map(|columns| {
        let args = ["--cell-size", "20", "--columns", columns];
        let (ran, png) = render("a.png", &args, &[ROOM; 5].join("\n"));
        assert_eq!((ran.code, count_pixels(png.as_ref().unwrap(), PLAYER)), (0, 5 * one));
        Pixmap::decode_png(&png.unwrap()).map(|sheet| (sheet.width(), sheet.height())).unwrap()
    });
    assert!(sizes.is_sorted_by(|a, b| a.0 < b.0 && a.1 > b.1), "{sizes:?}");
}

#[test]
fn a_title_that_is_a_number_is_not_read_as_part_of_the_levels_number() {
    let levels = ["12", "2", "7 up"].map(|title| format!("{ROOM}Title: {title}\n")).join("\n");
    let svg = String::from_utf8(render("a.svg", &[], &levels).1.unwrap()).unwrap();
    assert_eq!(texts(&svg), ["1. “12”", "2", "3. “7 up”"]);
}

#[test]
fn an_svg_sheet_defines_each_shape_once_and_before_its_use() {
    let svg = String::from_utf8(render("a.svg", &[], &[ROOM; 200].join("\n")).1.unwrap()).unwrap();
    assert!(svg.len() < 200 * 2_000, "{} bytes", svg.len());
    let mut defined = std::collections::HashSet::new();
    for tag in svg.split('<') {
        let name = |start| tag.strip_prefix(start).and_then(|rest: &str| rest.split('"').next());
        assert!(name("g id=\"").is_none_or(|id| defined.insert(id)), "{tag}");
        assert!(name("use xlink:href=\"#").is_none_or(|id| defined.contains(id)), "{tag}");
    }
    // Two coats on one length of floor, three on two lengths of wall, a goal and two pieces.
    assert_eq!(defined.len(), 2 + 3 * 2 + 3);
}

#[cfg(target_os = "linux")]
#[test]
fn an_svg_sheet_stays_within_the_memory_or_is_refused() {
    let (wall, floor) = ("#".repeat(128) + "\n", format!("#{:126}#\n", ""));
    let level = format!("{wall}#@$.{:123}#\n{}{wall}\n", "", floor.repeat(125));
    let desk = crate::desk::Desk::new(&level.repeat(20));
    let ran = desk.shell("ulimit -d 32768; $S render in.xsb -o a.svg --memory 32M");
    assert_eq!((ran.code, texts(&desk.read("a.svg")).len()), (0, 21), "{ran:?}");
    let (ran, svg) = render("a.svg", &["--memory", "1M"], &level.repeat(20));
    assert!(ran.code == 2 && ran.stderr.contains("fit in --memory") && svg.is_none(), "{ran:?}");
}

#[test]
fn every_kind_of_picture_says_what_drew_it() {
    for name in ["a.svg", "a.png", "a.gif"] {
        let picture = render(name, &["--cell-size", "8"], ROOM).1.unwrap();
        assert!(String::from_utf8_lossy(&picture[..1024]).contains("Drawn by sokosolve"), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_filming_and_keeps_the_old_file() {
    use std::io::{BufRead, BufReader};

    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("a.xsb"), ROOM).unwrap();
    std::fs::write(directory.path().join("a.gif"), "old").unwrap();
    let args = ["render", "a.xsb", "-o", "a.gif", "--cell-size", "256", "--solution", "50000(rl)"];
    let mut child = crate::support::command(directory.path(), &args).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("do not solve")));
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) }, 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(std::fs::read(directory.path().join("a.gif")).unwrap(), b"old");
}

#[test]
fn a_title_stays_text() {
    let level = format!("{ROOM}Title: <script>&\x07\u{ffff}\n");
    let svg = String::from_utf8(render("a.svg", &[], &level).1.unwrap()).unwrap();
    assert!(svg.contains(">&lt;script&gt;&amp;") && !svg.contains(['\x07', '\u{ffff}']), "{svg}");
    let long = "word ".repeat(5000);
    let png = render("a.png", &["--title", &long], ROOM).1.unwrap();
    assert!(Pixmap::decode_png(&png).unwrap().width() < 600);
}

#[test]
fn bad_requests_write_nothing() {
    for (name, args, level, cause) in [
        ("a.jpg", &[][..], ROOM, ".svg, .png or .gif"),
        ("a.gif", &["--solution", "ru"], ROOM, "step 2"),
        ("a.png", &[], "#####\n# $.#\n#####\n", "no player"),
        ("a.gif", &[], &format!("{ROOM}\n{ROOM}"), "-l"),
        ("a.png", &["--solution", "r"], &format!("{ROOM}\n{ROOM}"), "-l"),
        ("a.png", &["--cell-size", "256"], &[ROOM; 20].join("\n"), "choose levels with -l"),
        ("missing/a.svg", &[], ROOM, "cannot write"),
    ] {
        let (ran, picture) = render(name, args, level);
        assert!(ran.code == 2 && ran.stderr.contains(cause) && picture.is_none(), "{ran:?}");
    }
}

#[test]
fn json_says_what_was_written() {
    let desk = crate::desk::Desk::new(&crate::levels::halls(1..4));
    let printed = desk.succeed("render in.xsb -o a.svg --json").json();
    let bytes = desk.read("a.svg").len();
    assert_eq!(printed, [serde_json::json!({"output": "a.svg", "levels": 3, "bytes": bytes})]);
}
