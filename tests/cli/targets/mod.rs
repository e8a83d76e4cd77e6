//! Every command that can write a file, against targets of every kind, in seeded order.
//!
//! After each command, all that any file held is in it or in a backup that a warning names, and
//! every stored solution and note of proof is true by brute force. The judges share no code with
//! the program's writing.

mod kept;
mod truth;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use fastrand::Rng;

use crate::desk::Desk;
use crate::levels::HALL;
use truth::Judge;

/// `T` stands for the target. Each line can write it, or at least must not harm it.
const COMMANDS: &[&str] = &[
    "in.xsb -A -o T",
    "in.xsb -A -m -l 2 -o T",
    "in.xsb -A --ignore-labels -o T",
    "solved.sok -A --tiling octo -o T",
    "T -G -1 -o T",
    "T -A --in-place",
    "T -A -m --in-place",
    "T -A -r --in-place",
    "T -A -r --no-jump --in-place",
    "T -A --tiling octo --in-place",
    "T -A --tiling square --in-place",
    "T -A --ignore-labels --in-place",
    "T -A --legend X=$,O=. --in-place",
    ". -A --in-place",
    "optimize T --max-nodes 50 -j 1 --in-place",
    "convert solved.sok -o T",
    "convert solved.sok --as json -o T",
    "convert T --mirror --rotate 90 -o T",
    "convert T --sort size --trim --rle -o T",
    "convert T solved.sok --dedup -o T",
    "convert T solved.sok --dedup --ignore-labels -o T",
    "convert T --tiling octo -o T",
    "convert T --tiling square -o T",
    "convert T --legend reasoning-gym -o T",
    "convert T --solutions forward -o T",
    "convert T --solutions reverse -o T",
    "merge T solved.sok .journal",
    "merge T solved.sok .journal --ignore-labels",
    "report .journal -o T",
    "report .journal --plot T",
    "generate --size 6x6 --boxes 1 --seed 1 -j 1 -o T",
    "hall.xsb --certificate T",
    "render hall.xsb --cell-size 4 -o T",
    #[cfg(unix)]
    "play hall.xsb -o T",
];

/// So many commands follow each other on one target, so that each meets what others have written.
const CHAIN: usize = 4;

/// Seeded levels on which labels, the grid and the rules each change the best solution.
fn levels(random: &mut Rng, judge: &mut Judge) -> String {
    let mut room = |pieces: &[u8; 12], notes: &str, without: &str| loop {
        let mut cells = *pieces;
        random.shuffle(&mut cells);
        let rows = cells.chunks(4).map(|row| format!("#{}#\n", String::from_utf8_lossy(row)));
        let board = format!("######\n{}######\n", String::from_iter(rows));
        let (own, other) = (format!("{board}{notes}"), format!("{board}{without}"));
        let costs = [&own, &other].map(|text| judge.fewest_moves(text));
        if costs[0].is_some() && costs[1].is_some() && costs[0] != costs[1] {
            return own;
        }
    };
    let (one, two) = (b"@$.         ", b"@$$..       ");
    let plain = room(one, "Author: Zoé\n", "Game: Octoban\n");
    let labelled = room(two, "boxorder: 1 2\ngoalorder: 2 1\n", "");
    let octagons = room(one, "Game: Octoban\n", "");
    format!("Collection: Mine\n\nPlain\n\n{plain}\nLabels\n\n{labelled}\nOctagons\n\n{octagons}")
}

/// Each target's name and content.
fn targets(desk: &Desk) -> Vec<(&'static str, Vec<u8>)> {
    let (bare, solved) = (desk.read("in.xsb"), desk.read("solved.sok"));
    let converted = |format| desk.succeed(&format!("convert solved.sok --as {format}")).stdout;
    let wide = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{solved}").encode_utf16().flat_map(unit).collect()
    };
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(solved.as_bytes()).unwrap();
    let record = serde_json::json!({"id": 1, "map": HALL, "reward": 0.5});
    let rows = String::from_iter(HALL.lines().map(|row| format!("<Row>{row}</Row>")));
    let comments = String::from_iter(HALL.lines().map(|row| format!(";; {row}\n")));
    let texts = [
        ("t.sok", solved.clone()),
        ("t.xsb", format!("; a remark  \n\n\n{}\n\n\nThe end", bare.replace('\n', "\r\n"))),
        ("t.txt", format!("\u{feff}{}", solved.replace('\n', "\r"))),
        ("t.sok", HALL.replace('$', "X").replace('.', "O")),
        ("t.sok", String::new()),
        ("t.json", converted("json").replacen('{', "{\"licence\": [1.50],", 1)),
        ("t.slc", converted("slc").replace("<Level ", "<!-- a licence --><Level Rating='4' ")),
        ("t.json", format!("{{\"split\": \"test\", \"items\": [{record}]}}")),
        ("t.jsonl", format!("{record}\n{{\"id\": 2}}\n")),
        (
            "t.ssx",
            format!(
                "<SokobanLibrary><Puzzle><Map>{}</Map></Puzzle></SokobanLibrary>",
                rows.replace('@', "P").replace('$', "X").replace('.', "O")
            ),
        ),
        ("t.pddl", format!("{comments}(define (problem p))\n")),
        ("t.py", format!("LEVEL = \"\"\"\n{HALL}\"\"\"\nprint(LEVEL)\n")),
        ("t.txt", "Dear reader,\n\nno level is here.\n".to_owned()),
        ("t.csv", "name,score\nAnn,3\n".to_owned()),
        ("t.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"><circle r=\"1\"/></svg>".to_owned()),
        ("t.gif", solved.clone()),
    ];
    let bytes = [
        ("t.sok", wide(u16::to_le_bytes)),
        ("t.xsb", wide(u16::to_be_bytes)),
        ("t.sok", solved.chars().map(|letter| letter as u8).collect()),
        ("t.sok.gz", packed.finish().unwrap()),
        ("t.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01".to_vec()),
    ];
    texts.into_iter().map(|(name, text)| (name, text.into())).chain(bytes).collect()
}

fn contents(desk: &Desk) -> BTreeMap<String, Vec<u8>> {
    desk.names()
        .into_iter()
        .map(|name| (name.clone(), std::fs::read(desk.path(&name)).unwrap()))
        .collect()
}

/// Runs a command, and returns what it says on standard error.
fn run(desk: &Desk, line: &str) -> String {
    #[cfg(unix)]
    if line.starts_with("play") {
        return play(desk, line);
    }
    let ran = desk.run(line);
    assert!(ran.code <= 3 && !ran.stderr.contains("internal error"), "{line}: {ran:?}");
    ran.stderr
}

/// Solves `HALL` on a terminal and quits. Returns what can be seen afterwards.
#[cfg(unix)]
fn play(desk: &Desk, line: &str) -> String {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    let pair = native_pty_system().openpty(PtySize { cols: 200, ..PtySize::default() }).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_sokosolve"));
    command.args(line.split(' '));
    command.cwd(desk.path(""));
    command.env("TERM", "xterm");
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let (mut screen, mut bytes) =
        (vt100::Parser::new(24.try_into().unwrap(), 200.try_into().unwrap(), 0), [0; 4096]);
    let (mut output, mut keyboard) =
        (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
    let mut script = [("q quit", "666"), ("Solved", "q")].into_iter().peekable();
    while let Ok(count @ 1..) = output.read(&mut bytes) {
        screen.process(&bytes[..count]);
        if let Some((_, keys)) = script.next_if(|(cue, _)| screen.screen().contents().contains(cue))
        {
            keyboard.write_all(keys.as_bytes()).unwrap();
        }
    }
    child.wait().unwrap();
    screen.screen().contents()
}

#[test]
fn no_command_loses_a_byte_of_any_target_or_stores_an_untruth() {
    let seed = std::env::var("SOKOSOLVE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, mut judge) = (Rng::with_seed(seed), Judge::default());
    let sources = Desk::new(&levels(&mut random, &mut judge));
    sources.write("hall.xsb", HALL);
    sources.succeed("in.xsb -A --journal .journal -o solved.sok");
    sources.run("solved.sok -A -r --no-jump --in-place");
    sources.succeed("in.xsb -A --ignore-labels -l 2 --journal .journal");
    let (mut writers, mut backups, mut faults) = (BTreeSet::new(), 0, Vec::new());
    for (name, content) in targets(&sources) {
        let mut commands = COMMANDS.to_vec();
        random.shuffle(&mut commands);
        for chain in commands.chunks(CHAIN) {
            let desk = Desk::new("");
            contents(&sources).iter().for_each(|(name, content)| desk.write(name, content));
            desk.write(name, &content);
            for &command in chain {
                let (before, line) = (contents(&desk), command.replace('T', name));
                let said = run(&desk, &line);
                let after = contents(&desk);
                let case = format!("seed {seed}, {name} in {chain:?}, at {line:?}: {said}");
                assert!(before.keys().all(|name| after.contains_key(name)), "{case}");
                for (file, new) in after.iter().filter(|&(file, new)| before.get(file) != Some(new))
                {
                    if file.ends_with('~') && !before.contains_key(file) {
                        backups += 1;
                        continue;
                    }
                    writers.extend((file == name).then_some(command));
                    let old = before.get(file).map_or(&[][..], Vec::as_slice);
                    let is_backup = |(backup, bytes): (&String, &Vec<u8>)| {
                        bytes == old && said.contains(backup) && backup.ends_with('~')
                    };
                    let is_ours = old != content && kept::is_product(old) && kept::is_product(new);
                    let shown = String::from_utf8_lossy(new);
                    let is_kept =
                        kept::keeps_all(old, new) || is_ours || after.iter().any(is_backup);
                    let fault =
                        if is_kept { judge.check(new).err() } else { Some("it loses".into()) };
                    faults.extend(
                        fault.map(|fault| format!("{file}: {fault}; {case}\n{shown:.2000}")),
                    );
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    // On another grid no solution fits the file's levels, so one command may never write.
    let idle = Vec::from_iter(
        COMMANDS.iter().filter(|it| !writers.contains(*it) && !it.contains("--tiling")),
    );
    assert!(
        idle.is_empty() && backups > 50 && judge.proofs > 200,
        "{idle:?} {backups} {}",
        judge.proofs
    );
}
