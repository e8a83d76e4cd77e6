//! Journals: resuming from them, and merging them with `report`.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::desk::Desk;
use crate::levels::{HALL, NO_PLAYER, STUCK, VAST, collection, rooms};
use crate::support::Ran;

fn without_times(ran: &Ran) -> Vec<Value> {
    let mut results = ran.json();
    results.iter_mut().for_each(|result| result["seconds"] = Value::Null);
    results
}

#[test]
fn a_second_run_repeats_the_results_and_changes_nothing() {
    let desk = Desk::new(&collection(&[HALL, STUCK, VAST, NO_PLAYER, HALL]));
    let line = "in.xsb -B --max-nodes 50 --journal j --json";
    let (first, journal) = (desk.run(line), desk.read("j"));
    assert_eq!(first.json().len(), 5);
    for again in [desk.run(line), desk.run("report j --json")] {
        assert_eq!((again.code, &again.stdout), (2, &first.stdout));
    }
    assert_eq!(desk.read("j"), journal);
}

#[test]
fn only_a_grown_limit_or_another_question_brings_a_search() {
    let desk = Desk::new(&collection(&[HALL, STUCK, VAST]));
    let searches = |options: &str| desk.searches(&format!("in.xsb --journal j -B {options}"));
    assert_eq!(searches("--max-nodes 50"), 3);
    assert_eq!(searches("--max-nodes 50 -j 3 -T 99"), 0);
    assert_eq!(searches("--max-nodes 40"), 0);
    assert_eq!(searches("--max-nodes 60"), 1);
    assert_eq!(searches("--max-nodes 60"), 0);
    assert_eq!(searches("--max-nodes 60 -m"), 3);
    assert_eq!(searches("--max-nodes 60 -r"), 3);
    assert_eq!(searches("-T 0.02"), 1);
    assert_eq!(searches("-T 0.02"), 0);
    assert_eq!(searches("-T 0.03"), 1);
}

#[test]
fn levels_are_known_by_content_and_reported_in_each_place() {
    let desk = Desk::new(&collection(&[HALL, STUCK]));
    desk.write("moved.xsb", collection(&[STUCK, HALL, HALL]));
    assert_eq!(desk.searches("in.xsb --journal j"), 2);
    assert_eq!(desk.searches("in.xsb moved.xsb --journal j"), 0);
    assert_eq!(desk.run("report j --format lurd").stdout, "rRR\n\n\nrRR\nrRR\n");
    desk.write("in.xsb", collection(&[&HALL.replace("@ ", " @"), STUCK]));
    assert_eq!(desk.run("in.xsb --journal j --format lurd").stdout, "RR\n\n");
}

#[test]
fn a_journal_torn_anywhere_resumes() {
    let desk = Desk::new(&collection(&[HALL, STUCK]));
    let line = "in.xsb -A -j 1 --journal j --json";
    let (expected, journal) = (without_times(&desk.run(line)), desk.read("j"));
    for length in (0..journal.len()).step_by(67).chain([3, journal.len() - 1]) {
        desk.write("j", &journal[..length]);
        assert_eq!(without_times(&desk.run(line)), expected);
        let report = desk.run("report j --json");
        assert_eq!(without_times(&report), expected);
        assert!(!report.stderr.contains("warning"), "{report:?}");
    }
}

#[test]
fn damage_is_skipped_and_false_solutions_are_not_believed() {
    let desk = Desk::new(HALL);
    desk.run("in.xsb --journal j");
    desk.write("j", &(desk.read("j").replace("rRR", "rR") + "rubbish\n"));
    let ran = desk.run("in.xsb --journal j --format lurd");
    assert_eq!(ran.stdout, "rRR\n");
    assert!(ran.stderr.contains("does not replay") && ran.stderr.contains("line 3"), "{ran:?}");
    assert_eq!(desk.run("report j --format lurd").stdout, "rRR\n");
}

#[test]
fn other_files_and_newer_versions_are_left_alone() {
    let desk = Desk::new(HALL);
    desk.write("newer", "{\"journal\":2,\"entry\":[]}\n");
    for (name, complaint) in [("in.xsb", "not a sokosolve journal"), ("newer", "version 2")] {
        let before = desk.read(name);
        for ran in
            [desk.run(&format!("in.xsb --journal {name}")), desk.run(&format!("report {name}"))]
        {
            assert!(ran.code == 2 && ran.stderr.contains(complaint), "{ran:?}");
        }
        assert_eq!(desk.read(name), before);
    }
}

/// What release 0.1.0 wrote for `HALL` under `-A -m`.
const RELEASED: &str = include_str!("journal-1.jsonl");

#[test]
fn the_first_release_stays_readable_and_its_proofs_are_made_again() {
    let desk = Desk::new(HALL);
    desk.write("j", RELEASED);
    let ran = desk.run("report j --format lurd");
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "rRR\n"));
    assert!(ran.stderr.contains("warning: in.xsb, level 1: the proof or bound"), "{ran:?}");
    assert!(desk.run("report j").stdout.contains("\nUnconfirmed: "));

    assert_eq!(desk.searches("in.xsb -A -m --journal j"), 1);
    assert_eq!(desk.searches("in.xsb -A -m --journal j"), 0);
    assert!(desk.read("j").starts_with(RELEASED));
    assert_eq!(desk.run("report j").stderr, "1 level: 1 solved (1 proven optimal)\n");
}

#[test]
fn false_claims_of_the_first_release_do_not_survive_a_run() {
    let proof = r#""status":"solved","solution":"rRR","metric":"moves-pushes","proven":"both","lower_bound":3"#;
    let claims = [
        r#""status":"unsolvable","solution":null,"metric":"moves-pushes","proven":"none","lower_bound":null"#,
        r#""status":"solved","solution":"rlrRR","metric":"moves-pushes","proven":"both","lower_bound":5"#,
        r#""status":"timeout","solution":null,"metric":"moves-pushes","proven":"none","lower_bound":9"#,
    ];
    for claim in claims {
        let desk = Desk::new(HALL);
        assert!(RELEASED.contains(proof));
        desk.write("j", RELEASED.replace(proof, claim));
        for line in ["in.xsb -A -m --journal j --json", "report j --json"] {
            let result = &desk.run(line).json()[0];
            assert_eq!((&result["solution"], &result["lower_bound"]), (&"rRR".into(), &3.into()));
        }
    }
}

#[test]
fn a_solution_of_the_first_release_is_kept_without_its_proof() {
    let desk = Desk::new(HALL);
    desk.write("j", RELEASED.replace("rRR", "rlrRR").replace("bound\":3", "bound\":5"));
    for line in ["in.xsb -A -m -T 0.000000001 --journal j --json", "report j --json"] {
        let result = &desk.run(line).json()[0];
        assert_eq!(result["status"], "solved");
        assert!(result["proven"] == "none" || result["moves"] == 3, "{result}");
    }
}

#[test]
fn a_second_process_is_refused() {
    let desk = Desk::new(HALL);
    let mut holder = desk.spawn("--journal j");
    write!(holder.stdin.as_ref().unwrap(), "{HALL}\n\n").unwrap();
    BufReader::new(holder.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = desk.run("in.xsb --journal j");
    assert!(ran.code == 2 && ran.stderr.contains("in use by another process"), "{ran:?}");
    assert!(desk.run("report j").stdout.contains("rRR"));
    assert!(holder.wait_with_output().unwrap().status.success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_the_run_and_still_shows_the_result() {
    let ran =
        Desk::new(&collection(&[HALL; 3])).run("in.xsb -j 1 --format lurd --journal /dev/full");
    assert_eq!((ran.code, ran.stdout.as_str()), (2, "rRR\n"));
    assert!(
        ran.stderr.contains("cannot write the journal") && ran.stderr.contains("No space"),
        "{ran:?}"
    );
}

#[test]
fn shards_killed_at_random_merge_into_the_unbroken_run() {
    let desk = Desk::new(&rooms(600, 2));
    let expected = without_times(&desk.run("in.xsb -A -m -j 1 --json"));
    let mut random = fastrand::Rng::with_seed(3);
    for part in 1..=3 {
        let line = format!("in.xsb -A -m -j 2 --json --shard {part}/3 --journal j{part}");
        let mut results = 0;
        for _ in 0..5 {
            let mut child = desk.spawn(&line);
            results += random.usize(1..30);
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            assert_eq!(lines.by_ref().take(results).count(), results);
            std::thread::sleep(std::time::Duration::from_micros(random.u64(..2_000)));
            child.kill().unwrap();
            child.wait().unwrap();
            assert!(desk.read(&format!("j{part}")).lines().count() >= results, "a result was lost");
        }
        desk.run(&line);
        assert_eq!(desk.read(&format!("j{part}")).matches("\"entry\"").count(), 200);
    }
    let report = desk.run("report j3 j1 j2 --json");
    assert_eq!(without_times(&report), expected);
    assert!(!report.stderr.contains("warning"), "{report:?}");
}

#[test]
fn report_names_missing_and_unfinished_shards() {
    let desk = Desk::new(&collection(&[HALL; 3]));
    for part in [1, 3, 5] {
        desk.run(&format!("in.xsb --shard {part}/5 --journal j{part}"));
    }
    desk.write("j3", &(desk.read("j3").lines().next().unwrap().to_owned() + "\n"));
    let ran = desk.run("report j1 j3 j5 --json");
    assert_eq!((ran.code, ran.json().len()), (3, 2));
    assert!(ran.stderr.contains("missing shards: 2/5, 4/5\n"), "{ran:?}");
    assert!(ran.stderr.contains("unfinished shard: 3/5\n"), "{ran:?}");
}

#[test]
fn report_keeps_the_best_and_compares_and_plots_runs() {
    let desk = Desk::new(&format!("Hall <1>\n{HALL}\n{STUCK}"));
    desk.run("in.xsb -A --journal good");
    desk.write("long&", desk.read("good").replace("rRR", "rlrRR").replace("both", "primary"));
    for order in ["good long&", "long& good"] {
        assert_eq!(desk.run(&format!("report {order} --format lurd")).stdout, "rRR\n\n");
    }
    let ran = desk.run("report good --json --plot plot.svg --compare long&");
    let verdicts: Vec<_> = ran.json().iter().map(|it| it["verdict"].clone()).collect();
    assert_eq!(verdicts, ["better", "equal"]);
    assert!(
        desk.run("report long& --compare good")
            .stdout
            .starts_with("worse   in.xsb, level 1: 5/2 in ")
    );
    let plot = desk.read("plot.svg");
    assert!(plot.contains(">good: 1 of 2<") && plot.contains(">long&amp;: 1 of 2<"), "{plot}");

    desk.run("report good -o merged.sok");
    let verified = desk.run("verify merged.sok -l 1 --json");
    assert_eq!((verified.code, &verified.json()[0]["title"]), (0, &"Hall <1>".into()));
}
