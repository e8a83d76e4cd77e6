//! The options of the default command, and its words.

use serde_json::json;

use crate::levels::{HALL, NO_PLAYER, STUCK, VAST, collection};
use crate::support::{run, run_in};

#[test]
fn a_piped_level_gets_its_board_solution_and_claim() {
    let ran = run(&[], HALL);
    let claim = "Proven optimal: fewest pushes, and fewest moves with that many pushes.";
    assert_eq!(ran.stdout, format!("Level 1\n{HALL}Solution 3/2: rRR\n{claim}\n"));
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
    assert!(!run(&["-q"], HALL).stdout.contains('#'));
    assert!(run(&["-t"], HALL).stdout.contains("\nTime: "));
    let details = run(&["-v", "-A"], HALL).stdout;
    assert!(
        details
            .contains("pushes 2, box lines 1, box changes 1, pushing sessions 1, player lines 1")
    );
    assert!(details.contains("bytes a node"), "{details}");
}

#[test]
fn json_has_every_field() {
    let mut result = run(&["--json", "-A", "-m"], format!("Hall\n{HALL}")).json().remove(0);
    assert!(result["seconds"].take().is_f64() && result["nodes"].take().is_u64());
    let expected = json!({
        "file": "-", "level": 1, "title": "Hall", "status": "solved", "solution": "rRR",
        "moves": 3, "pushes": 2, "metric": "moves-pushes", "proven": "both", "lower_bound": 3,
        "seconds": null, "nodes": null, "error": null,
    });
    assert_eq!(result, expected);
}

#[test]
fn every_spelling_of_the_contract_is_taken() {
    let spellings = "-A|--astar|-B|--bfs|-U|--ucs|-G|--greedy|--greed|-D|--dfs --depth-step 1|-1|\
        --return-first|--by-moves|--metric pushes|--metric moves|-m --metric pushes-moves|-T 10m|\
        --limit-time 600.5|--memory 512M|--max-nodes 1000|--jobs 3|-0|--no-progress|--disable-budget|\
        -_|--disable-prepare|-d nofd --debug nocd|-A1mq|--json --format lurd|stdin:|-";
    for spelling in spellings.split('|') {
        let args: Vec<_> = ["--format", "lurd"].into_iter().chain(spelling.split(' ')).collect();
        let ran = run(&args, HALL);
        assert_eq!((ran.code, ran.stdout.as_str()), (0, "rRR\n"), "{spelling}: {ran:?}");
    }
}

#[test]
fn the_gravest_result_decides_the_exit_code() {
    let args = ["-B", "--max-nodes", "100", "--json"];
    let boards = [HALL, STUCK, VAST, NO_PLAYER];
    for (count, code) in [(1, 0), (2, 1), (3, 3), (4, 2)] {
        let ran = run(&args, collection(&boards[..count]));
        let statuses: Vec<_> = ran.json().iter().map(|it| it["status"].clone()).collect();
        assert_eq!(statuses, ["solved", "unsolvable", "timeout", "invalid"][..count]);
        assert_eq!(ran.code, code);
    }
    let ran = run(&["missing.xsb", "-", "--format", "lurd"], HALL);
    assert_eq!((ran.code, ran.stdout.as_str()), (2, "rRR\n"));
    assert!(ran.stderr.contains("missing.xsb"));
    assert_eq!(run(&[], "no board here").code, 2);
}

#[test]
fn a_limit_never_reads_as_a_proof() {
    for (limit, size, advice) in
        [("-T", "0.05", "-T"), ("--max-nodes", "9", "--max-nodes"), ("--memory", "8M", "--memory")]
    {
        let ran = run(&["-B", "-q", limit, size], VAST);
        let line = ran.stdout.lines().nth(1).unwrap();
        assert_eq!(ran.code, 3);
        assert!(line.contains("may still be solvable") && line.contains(advice), "{line}");
        assert!(!line.to_lowercase().contains("unsolvable") && !line.contains("no solution"));
    }
}

#[test]
fn after_gives_only_the_remaining_moves() {
    let rest = |moves| run(&["--after", moves, "--format", "lurd"], HALL);
    assert_eq!(rest("rR").stdout, "R\n");
    assert_eq!((rest("rrr").code, rest("rrr").stdout.as_str()), (0, "\n"));
    let illegal = rest("ru");
    assert_eq!((illegal.code, illegal.stdout.as_str()), (2, ""));
    assert!(illegal.stderr.contains("step 2"), "{illegal:?}");
    assert_eq!(run(&["--after", "r"], collection(&[HALL, HALL])).code, 2);
    assert_eq!(run(&["--after", "-"], HALL).code, 2);
    assert_eq!(run(&["--after", "rRR"], "#######\n#@ $. #\n#######\n").code, 1);
}

#[test]
fn output_stores_the_whole_solution() {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join("hall.sok"), format!("Hall\n{HALL}Author: Nobody\n"))
        .unwrap();
    assert_eq!(
        run_in(scratch.path(), &["hall.sok", "--after", "rR", "-o", "hall.sok"], "").code,
        0
    );
    let saved = std::fs::read_to_string(scratch.path().join("hall.sok")).unwrap();
    assert!(saved.contains("\nrRR\n") && saved.contains("Author: Nobody"), "{saved}");
}

#[test]
fn reverse_solutions_pull() {
    assert_eq!(run(&["-r", "--format", "lurd"], HALL).stdout, "[rrr]LLl\n");
    assert_eq!(run(&["-r", "--no-jump", "--json"], HALL).json()[0]["moves"], 5);
}

#[test]
fn spare_goals_get_a_warning() {
    let ran = run(&["--format", "lurd"], "#######\n#@$. .#\n#######\n");
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "R\n"));
    assert_eq!(ran.stderr.matches("spare goal").count(), 1, "{ran:?}");
}

#[test]
fn levels_can_be_described_and_marked() {
    let ran = run(&["-N", "--max-nodes", "1"], VAST);
    assert!(
        ran.code == 0 && !ran.stdout.contains("Solution") && ran.stdout.contains("14"),
        "{ran:?}"
    );
    assert_eq!(run(&["-N", "--json", "--max-nodes", "1"], VAST).json()[0]["boxes"], 14);
    assert_eq!(run(&["-N"], NO_PLAYER).code, 2);
    assert!(run(&["-x"], "########\n# @ $ .#\n########\n").stdout.contains("#x@ $ .#"));
}

#[test]
fn each_debug_feature_prints_and_keeps_out_of_data() {
    let level = "#######\n#     #\n# $$  #\n#@  ..#\n#     #\n#######\n";
    let features = [
        ("prun", "pruned:"),
        ("dlck", "Deadlock ("),
        ("sevt", " s] "),
        ("solv", ", boxes 2,2 3,2"),
        ("solv+", "\n# $$  #\n"),
        ("solv++", "Created:"),
        ("prevalid", "2,2: d\n  3,2: d\n"),
        ("precosts", "nearest goal"),
        ("precosts+", "the goal at 5,3"),
    ];
    for (feature, sign) in features {
        let text = run(&["-U", "-q", "-d", feature], level);
        assert!(text.stdout.contains(sign) && text.stderr.is_empty(), "{feature}: {text:?}");
        let data = run(&["-U", "--json", "-d", feature], level);
        assert!(data.stderr.contains(sign) && data.json().len() == 1, "{feature}: {data:?}");
    }
}

#[test]
fn csv_cells_cannot_become_formulas() {
    let ran =
        run(&["--format", "csv", "--actions", "boxoban"], format!("{HALL}Title: =SUM(1,\"2\")\n"));
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert!(
        lines[0].starts_with("file,level,title,status,") && lines[0].ends_with(",error,actions")
    );
    assert!(
        lines[1].starts_with(r#"'-,1,"'=SUM(1,""2"")",solved,rRR,3,2,pushes-moves,both,2,"#),
        "{ran:?}"
    );
    assert!(lines[1].ends_with(",,111"));
}

#[test]
fn actions_follow_each_numbering() {
    // The only way walks up, right and down, and pushes left.
    let level = "######\n#    #\n#@## #\n##.$ #\n######\n";
    for (numbering, digits) in
        [("boxoban", "0111223\n"), ("gym", "1444223\n"), ("gym-walk", "5888663\n")]
    {
        assert_eq!(run(&["--format", "lurd", "--actions", numbering], level).stdout, digits);
    }
    assert!(run(&["--json", "-r", "--actions", "gym"], HALL).json()[0]["actions"].is_null());
}

#[test]
fn stats_is_the_community_table() {
    let ran = run(&["--format", "stats"], format!("Short hall\n{HALL}\n{STUCK}"));
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!((lines[0], lines[lines.len() - 1]), (&*"-".repeat(86), &*"-".repeat(86)));
    assert_eq!(
        lines[4],
        "   Task       Time Plugin               Result                     Moves  Pushes Level"
    );
    assert_eq!(&lines[5][..10], "      1   ");
    assert_eq!(&lines[5][40..], "OK                             3       2 Short hall");
    assert_eq!(&lines[6][40..], "Unsolvable                               2");
    assert_eq!(&lines[7][..10], ":     2   ");
    assert_eq!(
        &lines[7][19..],
        "Total                OK: 1 Failed: 1                3       2     :"
    );
}

#[test]
fn a_proof_of_the_first_count_alone_shows_in_brief_and_in_the_summary() {
    let levels = ["levels/starter.xsb", "-l", "1,3", "-1", "-j", "1"];
    let records = run(&[&levels[..], &["--json"]].concat(), "").json();
    assert!(records.iter().all(|record| record["proven"] == "primary"), "{records:?}");
    let ran = run(&[&levels[..], &["--format", "brief"]].concat(), "");
    assert_eq!(ran.stdout.matches("/3 min pushes").count(), 2, "{ran:?}");
    assert!(ran.stderr.contains("(0 proven optimal, 2 in the first count only)"), "{ran:?}");
}
