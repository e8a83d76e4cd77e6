//! Bytes to text and back: one encoding for a file, and a name for each kind that is not read.

use std::io::{BufRead, BufReader, Write};

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use sokosolve::{Collection, Puzzle, ReadOptions};

use crate::desk::Desk;
use crate::levels::HALL;
use crate::support::{command, run, run_in};

fn titles(bytes: &[u8]) -> Vec<String> {
    let collection = Collection::read(bytes, &ReadOptions::new()).unwrap();
    collection.puzzles().iter().flat_map(Puzzle::title).map(String::from).collect()
}

fn titled(titles: &[&str], encoding: &'static Encoding) -> Vec<u8> {
    let text: String = titles.iter().map(|title| format!("; {title}\n{HALL}\n")).collect();
    encoding.encode(&text).0.into()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn short_titles_are_read_in_the_encoding_of_their_file() {
    for (encoding, names) in [
        (GBK, &["小院", "长廊", "这个房间很小，只有一个箱子，把它推到右边就完成了。", "仓库"][..]),
        (SHIFT_JIS, &["庭", "この部屋はとても小さくて、箱はひとつだけです。", "倉庫"]),
        (WINDOWS_1251, &["Я", "Эта комната очень мала, и в ней только один ящик.", "Двор"]),
        (
            WINDOWS_1252,
            &["é", "François", "Jörg Müller", "Ñandú", "À côté", "Søren", "© 2001", "½ þ"],
        ),
    ] {
        assert_eq!(titles(&titled(names, encoding)), names);
    }
    // The guess waits for the first letter beyond ASCII, however late that comes.
    let late = [titled(&[&*"a".repeat(999); 70], GBK), titled(&["Café"], WINDOWS_1252)].concat();
    assert_eq!(titles(&late)[70], "Café");
}

#[test]
fn a_file_that_mixes_encodings_gives_its_boards_and_a_warning() {
    let mixed = [titled(&["Café"], WINDOWS_1252), format!("; Thé\n{HALL}").into()].concat();
    let ran = run(&["convert"], mixed);
    assert_eq!((ran.code, ran.stdout.matches(HALL).count()), (0, 2));
    assert_eq!(ran.stderr.matches("mixes encodings").count(), 1, "{ran:?}");
    assert_eq!(run(&["convert"], titled(&["Café", "Thé"], WINDOWS_1252)).stderr, "");
}

#[test]
fn a_pipe_in_an_old_encoding_is_answered_at_once() {
    let mut child = command(".".as_ref(), &["-A", "--json"]).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(&titled(&["Café"], WINDOWS_1252)).unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(answers.next().unwrap().unwrap().contains("Café"));
    assert!(child.wait().unwrap().success());
}

#[test]
fn xml_that_is_not_in_utf_8_is_read_as_it_declares() {
    let start = b"<?xml version='1.0' encoding='windows-1251'?>\n<SokobanLevels>\n<Level Id='";
    for title in [&b"\xdf"[..], "Я".as_bytes()] {
        let xml = [start, title, b"'><L>#####</L><L>#@$.#</L><L>#####</L></Level></SokobanLevels>"];
        assert_eq!(titles(&xml.concat()), ["Я"]);
    }
}

#[test]
fn a_file_that_is_converted_in_its_place_keeps_its_encoding_its_mark_and_its_line_ends() {
    let spellings: [fn(&str) -> Vec<u8>; 4] = [
        |text| utf16(&format!("\u{feff}{}", text.replace("UTF-8", "UTF-16").replace('\n', "\r\n"))),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r").into(),
        |text| WINDOWS_1252.encode(&text.replace("UTF-8", "windows-1252")).0.into(),
    ];
    let folder = tempfile::tempdir().unwrap();
    for format in ["sok", "slc", "json"] {
        let (name, source) = (format!("a.{format}"), format!("Café\n\n{HALL}"));
        let before = run(&["convert", "--as", format], &source).stdout;
        let after = run(&["convert", "--as", format, "--mirror"], &source).stdout;
        for spell in spellings {
            std::fs::write(folder.path().join(&name), spell(&before)).unwrap();
            let ran = run_in(folder.path(), &["convert", &name, "--mirror", "-o", &name], "");
            assert_eq!(std::fs::read(folder.path().join(&name)).unwrap(), spell(&after), "{ran:?}");
        }
    }
}

#[test]
fn line_ends_of_unicode_in_a_title_or_a_note_make_no_new_level() {
    let board = "\u{2028}#####\u{2029}#@$.#\u{85}#####\u{2028}";
    let game = serde_json::json!({"tessellation": "Sokoban", "moves": "rRR", "title": board, "notes": board});
    let json = serde_json::json!({"notes": board, "puzzles": [{
        "board": {"tessellation": "Sokoban", "board": HALL},
        "title": format!("Hall{board}!"), "author": format!("A{board}B"), "saved_games": [game],
    }]});
    let desk = Desk::new(HALL);
    desk.write("a.json", json.to_string());
    for name in ["a.sok", "a.xsb"] {
        desk.succeed(&format!("convert a.json -o {name}"));
        assert_eq!(titles(desk.read(name).as_bytes()), ["Hall ##### #@$.# ##### !"]);
        assert_eq!(desk.read(name).parse::<Collection>().unwrap().puzzles().len(), 1);
    }
}

#[test]
fn whatever_follows_a_gzip_stream_is_ignored() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(format!("{HALL}\n{HALL}").as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    for tail in [&[0; 100_000][..], b"\n", b"\0\0-- Sent from my phone"] {
        let ran = run(&["convert"], [&packed, tail].concat());
        assert_eq!((ran.code, ran.stdout), (0, format!("{HALL}\n{HALL}")));
    }
}

#[test]
fn a_file_of_a_kind_that_is_not_read_is_named() {
    for (bytes, kind) in [
        (utf16(HALL), "UTF-16 without its byte-order mark"),
        (HALL.replace('#', "#\0\0\0").into(), "UTF-32"),
        (format!("\x7fELF\x01\0\0\0\x02\n{HALL}").into(), "not a text file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".into(), "a picture, which is not read"),
        (format!("GIF89a\x01\0\n{HALL}").into(), "a picture, which is not read"),
        (b"<?xml version='1.0'?>\n<svg></svg>".into(), "a picture, which is not read"),
        (b"(define (problem hall)\n(:domain sokoban))".into(), "this is PDDL"),
        (format!("no,board\n1,\"{HALL}\"\n").into(), "a table (CSV), which is not read"),
        (format!("board;no\r\n\"{HALL}\";1\r\n").into(), "a table (CSV), which is not read"),
        (b"no\tboard\n1\t7#|#@-$-.#|#######\n".into(), "a table (CSV), which is not read"),
    ] {
        let ran = run(&["convert"], bytes);
        assert!(ran.code == 2 && ran.stderr.contains(kind), "{kind}: {ran:?}");
    }
    assert_eq!(run(&["convert"], format!("Hello, all\n{HALL}")).code, 0);
}
