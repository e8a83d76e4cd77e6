//! Files as people save and paste them.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};

use flate2::write::GzEncoder;
use serde_json::Value;
use sokosolve::files::input::{Inputs, SourceKind};
use sokosolve::{Collection, Puzzle, ReadOptions, Tiling};
use zip::write::SimpleFileOptions;

use crate::support::{command, run, run_in};

const HALL: &str = "#######\n#@ $ .#\n#######\n";
const BEND: &str = "         ####\n##########  #\n#+        $ #\n########  * #\n       ######\n";

fn clean() -> String {
    format!("; Café\n{HALL}\nSolution\nrRR\n\n; The bend\n{BEND}")
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Puzzle> {
    Collection::read(bytes.as_ref(), &ReadOptions::new()).unwrap().puzzles().to_vec()
}

fn rows(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read(bytes).iter().map(|puzzle| puzzle.level().unwrap().board().to_string()).collect()
}

fn titles(text: &str) -> Vec<String> {
    read(text).iter().map(|puzzle| puzzle.title().unwrap_or("-").to_owned()).collect()
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().flat_map(|line| [prefix, line, "\n"]).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The same text in other encodings, with other line ends, and packed.
fn saved_again(text: &str) -> Vec<Vec<u8>> {
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    let spaced = text.replace(' ', "\u{a0}");
    let mut files: Vec<Vec<u8>> = vec![
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&marked.replace('\n', "\r\n"), u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
        spaced.chars().map(|c| c as u8).collect(),
        gzip(text.as_bytes()),
    ];
    let ends = ["\r\n", "\r", "\r\r\n", " \t\n"].map(|end| text.replace('\n', end));
    let quoted =
        [">", "> ", ">> ", "> > ", "\t", "   ", ">\t"].map(|prefix| prefixed(prefix, text));
    let other =
        [marked, spaced, format!("```text\n{text}```\n"), format!("{}\x1a", text.trim_end())];
    files.extend(ends.into_iter().chain(quoted).chain(other).map(String::into_bytes));
    files
}

#[test]
fn every_way_of_saving_gives_the_same_levels() {
    let expected = read(clean());
    assert_eq!(rows(clean()), [HALL, BEND]);
    assert_eq!(titles(&clean()), ["Café", "The bend"]);
    assert_eq!(expected[0].saved_games()[0].moves().unwrap().as_str(), "rRR");
    for format in ["xsb", "sok", "slc", "json"] {
        let text = run(&["convert", "--as", format], clean()).stdout;
        let expected = read(&text);
        assert_eq!(rows(&text), [HALL, BEND]);
        for file in saved_again(&text) {
            assert_eq!(read(&file), expected, "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn boards_are_found_in_any_spelling_and_any_surroundings() {
    let both = format!("{HALL}\n{BEND}");
    let letters = [('@', "p"), ('+', "P"), ('$', "b"), ('*', "B"), ('.', "o")];
    for text in [
        letters.iter().fold(both.clone(), |text, (usual, letter)| text.replace(*usual, letter)),
        both.replace('@', "m").replace('#', "W"),
        both.replace(' ', "-"),
        both.replace(' ', "_"),
        both.replace('\n', "\u{2028}"),
        both.replace("\n         #", "\n\t #").replace("+        $", "+\t  $"),
        both.replace("\n         #", "\n\t\t #").replace("\n       #", "\n\t   #"),
        "7#|#@-$-.#|7#\n9-4#|10#2-#|#+8-$-#|8#2-*-#|7-6#".to_owned(),
        format!("2(3#)#|\n#@ $ .#\n7#\n\n{BEND}"),
        format!("{HALL}{BEND}"),
        format!("{HALL}-----\n{BEND}-----\n"),
        format!("Hi Bob,\npop these in, #50 (3)...\n-----\n{HALL}and then\n{BEND}\n***\n\nBye"),
        format!("#########\n# Title #\n#########\n\n# Level 1 #\n{HALL}## Level 2\n{BEND}"),
        format!("{HALL}Comment:\n#####\n#@$.#\n#####\nComment-End:\n{BEND}"),
        format!("{HALL}Comment:\n{BEND}"),
        format!("::#####\n::#@$.#\n::#####\n{both}"),
    ] {
        assert_eq!(rows(&text), [HALL, BEND], "{text}");
    }
}

#[test]
fn a_long_stack_of_boards_comes_apart() {
    assert_eq!(rows(format!("{HALL}{BEND}").repeat(700)), [HALL, BEND].repeat(700));
    assert_eq!(read(format!("{HALL}{HALL}Pushers: 2"))[0].level().unwrap().players().len(), 2);
}

#[test]
fn titles_go_with_their_boards() {
    for text in [
        "A\n\n@\nB\n\n@",
        "; A\n@; B\n@",
        "\"A\"\n@\n'B'\n@",
        "1\n@Title: A\n\n2\n@Title: B\n",
        "Title: Set\nAuthor: Me\n\n@Title: A\n@Title: B\n",
        "Title: Set\n@Title: A\n\n@Title: B\n",
        "Title: A\n@\nTitle: B\nAuthor: Me\n@",
        "Title: A\n@Title: B\n@",
        "; Set\n; by me\n\n@; A\n\n@; B\n",
        "# A\n```\n@```\n# B\n```\n@```\n",
        "; Set\n; A\n@\n; B\n; Author: Me\n@",
    ] {
        assert_eq!(titles(&text.replace('@', HALL)), ["A", "B"], "{text}");
    }
    assert_eq!(titles(&format!("Ann\n{HALL}\nRudd\n\n{HALL}\nL1\n{HALL}")), ["Ann", "Rudd", "L1"]);
    assert_eq!(titles(&format!("{HALL}Author: Me\n\n{HALL}")), ["-", "-"]);
}

#[test]
fn an_invalid_board_keeps_its_number_and_names_its_line() {
    for (board, cause) in [
        ("#####\n#@$x.#\n#####", "line 6: stray character 'x' at 3,1"),
        ("##?##\n#@$.#\n#####", "line 5: stray character '?' at 2,0"),
        ("#####\n#@$.#\n####3", "line 7: stray character '3' at 4,2"),
        ("#####\n#@$.# oops\n#####", "line 6: stray character 's'"),
        ("5#|#@$.#|2#é2#", "line 5: stray character"),
        ("#####\n#@$.#", "line 6: the player can walk off"),
        ("#####\n#   #\n#####", "line 5: the board has no player"),
        ("#####\n#@\t$.#\n#####", "line 6: the tab at 2,1 has no clear width"),
        ("#####\n#@$.#\n#####\nboxorder: x", "line 5: boxorder holds \"x\""),
        ("1000000000#|#@$.#|5#", "line 5: the board is past the limit of 128 by 128"),
        (&format!("{}#{}", "(".repeat(9999), ")".repeat(9999)), "limit of 100 deep"),
    ] {
        let puzzles = read(format!("{HALL}\n{board}\n\n{BEND}"));
        let faults: Vec<_> = puzzles.iter().map(|puzzle| puzzle.level().err()).collect();
        let [None, Some(fault), None] = &faults[..] else { panic!("{board}: {faults:?}") };
        assert!(fault.to_string().contains(cause), "{board}: {fault}");
    }
}

#[test]
fn the_grid_comes_from_the_option_the_keys_the_extension_or_the_layout() {
    let folder = tempfile::tempdir().unwrap();
    let grid = |name: &str, text: &str, options: &ReadOptions| {
        fs::write(folder.path().join(name), text).unwrap();
        Collection::open(folder.path().join(name), options).unwrap().puzzles()[0].tiling()
    };
    let (plain, octo) = (ReadOptions::new(), ReadOptions::new().tiling(Tiling::Octo));
    let hexagons = " # # # #\n# @ $ . #\n # # # #\n";
    assert_eq!(grid("a.txt", hexagons, &plain), Tiling::Hex);
    assert_eq!(grid("a.TSB", HALL, &plain), Tiling::Tri);
    assert_eq!(grid("a.tsb", &format!("Game: Octoban\n\n{HALL}"), &plain), Tiling::Octo);
    let keyed = format!("Game: Octoban\n\n{HALL}puzzle type = sokoban");
    assert_eq!(grid("a.tsb", &keyed, &plain), Tiling::Square);
    assert_eq!(grid("a.tsb", &keyed, &octo), Tiling::Octo);
    // One column more or less would turn every triangle over.
    assert_eq!(rows(prefixed("   ", HALL) + "Game: Trioban"), [prefixed(" ", HALL)]);
}

#[test]
fn labels_come_from_their_keys() {
    let board = |keys| read(format!("########\n#@$$*..#\n########\n{keys}"))[0].board().unwrap();
    let labelled = board("boxorder: 2 99 1\nGoalOrder = 1 2");
    assert_eq!((labelled.box_labels(), labelled.goal_labels()), (&[2, 0, 1][..], &[1, 2][..]));
}

#[test]
fn moves_alone_rebuild_their_level() {
    assert_eq!(rows("r2R\n"), [HALL]);
    assert!(run(&["convert"], "rrr").stderr.contains("no capitals"));
    assert_eq!(run(&["convert"], "Dear all,\ndull\n").code, 2);
}

#[test]
fn legends_map_other_characters() {
    let text = "+ + + + + + +\n+ * - @ - X +\n+ + + + + + +\n";
    assert_eq!(run(&["convert", "--legend", "reasoning-gym"], text).stdout, HALL);
    let text = HALL.replace('@', "&").replace('$', "X");
    assert_eq!(run(&["convert", "--legend", "&=@,X=$"], &text).stdout, HALL);
    assert!(run(&["convert"], &text).stderr.contains("line 2: stray character '&'"));
}

#[test]
fn directories_and_archives_are_read_in_order_with_their_solution_files() {
    let folder = tempfile::tempdir().unwrap();
    let members = [("z.xsb", HALL), ("z.sol", "r2r"), ("read.me", "Hello"), ("a/y.txt", HALL)];
    fs::create_dir_all(folder.path().join("set/b")).unwrap();
    for (name, bytes) in [
        ("set/c.zip", zip(&members)),
        ("set/b/x.gz", gzip(format!("{HALL}\nrRR").as_bytes())),
        ("set/a.sok", HALL.into()),
        ("set/a.sol", "rRR".into()),
        ("set/binary", vec![1, 0, 0, 0, 2]),
        ("set/package.json", "{\"name\": 1}".into()),
        ("set/page.xml", "<?xml version='1.0'?><a/>".into()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let files = |args: &[&str], stdin: &[u8]| -> Vec<Value> {
        let ran = run_in(folder.path(), &[&["verify", "--json"], args].concat(), stdin);
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.json()
            .iter()
            .map(|line| line["file"].as_str().unwrap().replace('\\', "/").into())
            .collect()
    };
    assert_eq!(files(&["set"], b""), ["set/a.sok", "set/b/x.gz", "set/c.zip/z.xsb"]);
    assert_eq!(files(&["set/c.zip/a/y.txt", "--solution", "rRR"], b""), ["set/c.zip/a/y.txt"]);
    assert_eq!(files(&[], &zip(&members)), ["-/z.xsb"]);
}

#[test]
fn a_directory_is_read_without_hidden_files_and_backups_and_tells_its_level_files() {
    let folder = tempfile::tempdir().unwrap();
    let (script, data) = (format!("BOARD = '''\n{HALL}'''"), serde_json::json!({"map": HALL}));
    fs::create_dir_all(folder.path().join(".set/.git")).unwrap();
    for name in [".git/ORIG", ".a.xsb", "a.xsb", "a.xsb~", "a.xsb.BAK", "#a.xsb#", "screen.1"] {
        fs::write(folder.path().join(".set").join(name), HALL).unwrap();
    }
    let path = |name: &str| folder.path().join(".set").join(name);
    fs::write(path("game.py"), script).unwrap();
    fs::write(path("data.json"), data.to_string()).unwrap();
    fs::write(path("z.zip"), zip(&[("a.xsb", HALL), ("old/.a.xsb", HALL)])).unwrap();
    let origins = |input| {
        let inputs = Inputs { inputs: vec![input], ..Inputs::default() };
        Vec::from_iter(inputs.open().map(|item| item.unwrap().origin))
    };
    let own = |name| SourceKind::File(path(name).into());
    assert_eq!(
        origins(folder.path().join(".set")),
        [
            own("a.xsb"),
            SourceKind::Foreign,
            SourceKind::Foreign,
            own("screen.1"),
            SourceKind::Other
        ]
    );
    for name in [".a.xsb", "a.xsb~", "game.py"] {
        assert_eq!(origins(path(name)), [own(name)]);
    }
}

#[test]
fn the_file_that_is_standard_output_is_no_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.xsb"), HALL).unwrap();
    for (inputs, code, added) in
        [(&["."][..], 0, HALL), (&["a.xsb", "z.sok"], 0, HALL), (&["z.sok"], 2, "")]
    {
        let path = folder.path().join("z.sok");
        fs::write(&path, BEND).unwrap();
        let output = fs::File::options().append(true).open(&path).unwrap();
        let mut command = command(folder.path(), &[&["convert"], inputs].concat());
        assert_eq!(command.stdout(output).output().unwrap().status.code(), Some(code));
        assert_eq!(fs::read_to_string(path).unwrap(), format!("{BEND}{added}"));
    }
}

#[test]
fn the_library_takes_a_solution_file_as_the_program_does() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.xsb"), HALL).unwrap();
    fs::write(folder.path().join("a.sol"), "#######\n#. $ @#\n#######\n\nlLL").unwrap();
    let collection = Collection::open(folder.path().join("a.xsb"), &ReadOptions::new()).unwrap();
    assert_eq!(collection.puzzles()[0].saved_games()[0].moves().unwrap().as_str(), "rRR");
}

#[test]
fn one_bad_input_does_not_stop_the_others() {
    let ran = run(&["convert", "no such file", "-"], HALL);
    assert_eq!((ran.code, ran.stdout.as_str()), (2, HALL));
    assert!(ran.stderr.contains("no such file"));
    let ran = run(&["convert", "-l", "2"], HALL);
    assert!(ran.code == 2 && ran.stderr.contains("no level 2; the last is 1"), "{ran:?}");

    let slc = run(&["convert", "--as", "slc"], clean()).stdout;
    let ran = run(&["convert"], &slc[..slc.rfind("<L>").unwrap()]);
    assert!(
        ran.code == 2 && ran.stdout.contains(HALL) && ran.stderr.contains(": line "),
        "{ran:?}"
    );
}

#[test]
fn entities_are_never_expanded() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("private"), "hidden words").unwrap();
    let slc = "<?xml version='1.0'?><!DOCTYPE SokobanLevels SYSTEM 'private' [\
        <!ENTITY file SYSTEM 'private'><!ENTITY a 'hidden words'><!ENTITY b '&a;&a;'>]>\
        <SokobanLevels><Title>&file;&b; &amp;&#33;</Title><LevelCollection><Level Id='&b;'>\
        <L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>";
    let ran = run_in(folder.path(), &["convert"], slc);
    assert!(ran.stdout.starts_with("Collection: &file;&b; &!\n"), "{ran:?}");
    assert!(ran.code == 0 && !ran.stdout.contains("hidden"), "{ran:?}");
}

#[test]
fn bombs_are_refused_by_name() {
    let mut json = gzip(b"{\"notes\": \"");
    json.extend(gzip(&vec![b' '; 1 << 20]).repeat(300));
    assert!(run(&["convert"], json).stderr.contains("limit of 256 MiB"));
    assert!(
        run(&["convert"], gzip(&vec![b'#'; 1 << 20]).repeat(40)).stderr.contains("limit of 32 MiB")
    );

    // The size that the archive's directory gives for its member.
    let mut archive = zip(&[("a.xsb", HALL)]);
    let entry = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert!(run(&["convert"], archive).stderr.contains("limit of 256 MiB"));
}

#[test]
fn titles_send_no_control_codes() {
    let ran = run(&["verify"], format!("\x1b]0;A\x07\u{9b}\n{HALL}\n\x1b[2JB\nrRR"));
    assert!(ran.code == 0 && ran.stdout.contains("]0;A") && ran.stdout.contains("[2JB"), "{ran:?}");
    assert!(!ran.stdout.contains(|c: char| c.is_control() && c != '\n'), "{ran:?}");
}

#[test]
fn a_level_is_answered_while_the_pipe_stays_open() {
    let mut child = command(".".as_ref(), &["-A", "--format", "lurd"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(stdin, "; Hall\n{HALL}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "rRR");
    }
    // Keys that come too late must not leave that answer standing.
    writeln!(stdin, "Game: Trioban").unwrap();
    drop(stdin);
    assert!(answers.next().is_none());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}
