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
        ("a.png", &[], &format!("{ROOM}\n{ROOM}"), "-l"),
        ("missing/a.svg", &[], ROOM, "cannot write"),
    ] {
        let (ran, picture) = render(name, args, level);
        assert!(ran.code == 2 && ran.stderr.contains(cause) && picture.is_none(), "{ran:?}");
    }
}
