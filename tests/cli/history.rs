//! How the gain went with time: in `optimize`, in journals, and in `report`.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::levels::{HALL, SHAFT};
use crate::support::run;

const SLOW: &str = "\nSolution\nrlrRR\n";

/// The times of a result's history, which must start at none and never fall, and its moves.
fn history(result: &Value) -> (Vec<f64>, Vec<u64>) {
    let points = result["history"].as_array().unwrap_or_else(|| panic!("{result}")).iter();
    let point = |it: &Value| (it["seconds"].as_f64().unwrap(), it["moves"].as_u64().unwrap());
    let (times, moves): (Vec<_>, _) = points.map(point).unzip();
    assert!(times[0] == 0.0 && times.is_sorted(), "{result}");
    (times, moves)
}

/// Gives the entries of a journal these histories, of seconds, moves and pushes.
fn rewrite(desk: &Desk, name: &str, histories: &[&[(f64, u32, u32)]]) {
    let mut histories = histories.iter();
    let line = |line: &str| {
        let Some((head, rest)) = line.split_once(r#""history":["#) else {
            return format!("{line}\n");
        };
        let point = |it: &(_, _, _)| json!({ "seconds": it.0, "moves": it.1, "pushes": it.2 });
        let history = Value::from_iter(histories.next().unwrap().iter().map(point));
        format!(r#"{head}"history":{history}{}"#, rest.split_once(']').unwrap().1) + "\n"
    };
    desk.write(name, String::from_iter(desk.read(name).lines().map(line)));
}

#[test]
fn a_history_leads_from_the_given_solution_to_the_result() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    let request = json!({ "ask": "optimize", "level": HALL, "solution": "rlrRR" });
    let mut results = run(&["query"], request.to_string()).json();
    for line in [
        "optimize in.xsb",
        "optimize in.xsb -r",
        "optimize in.xsb --then box-lines",
        "in.xsb --use-stored -d sevt",
        "in.xsb --use-stored -A",
    ] {
        let ran = desk.succeed(&format!("{line} --json"));
        assert_eq!(ran.stderr.contains("found a solution of 3/2"), line.contains("sevt"));
        results.extend(ran.json());
    }
    for result in results {
        let (times, moves) = history(&result);
        assert_eq!(moves, [5, 3, 3], "{result}");
        assert!(times[1] > 0.0 && times[2] >= result["seconds"].as_f64().unwrap(), "{result}");
    }
    assert_eq!(history(&desk.succeed("optimize in.xsb --solution rRR --json").json()[0]).1, [3, 3]);
}

#[test]
fn solving_from_scratch_has_no_history() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    assert!(!desk.succeed("in.xsb --json --journal j").stdout.contains("history"));
    assert!(!desk.read("j").contains("history"));
    assert_eq!(desk.succeed("report j --plot p.svg").stderr.lines().count(), 1);
    assert!(!desk.read("p.svg").contains("saved"));
}

#[test]
fn text_has_the_time_of_the_last_gain_where_more_time_could_pay() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    for (options, has_line) in [
        ("--box-lines-first", true),
        ("--box-lines-first --max-nodes 9999", false),
        ("--box-lines-first --max-nodes 9999 -t", true),
        ("-m", false),
        ("-v", true),
    ] {
        let text = desk.succeed(&format!("optimize in.xsb {options}")).stdout;
        assert!(text.contains("Improved from"), "{options}: {text}");
        assert_eq!(text.contains("\nThe last gain came after "), has_line, "{options}: {text}");
        assert_eq!(text.contains("0 s        5        2\n"), options == "-v", "{options}: {text}");
    }
}

#[test]
fn a_repeated_run_goes_on_with_the_history() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    desk.succeed("optimize in.xsb --max-nodes 0 --journal j");
    rewrite(&desk, "j", &[&[(0.0, 5, 2), (3600.0, 5, 2)]]);
    let line = "optimize in.xsb --in-place --journal j --json";
    let (result, journal) = (desk.succeed(line).json().remove(0), desk.read("j"));
    let (times, moves) = history(&result);
    assert!(moves == [5, 3, 3] && times[1] > 3600.0, "{result}");
    for again in [line, "report j --json"] {
        assert_eq!(desk.succeed(again).json()[0], result, "{again}");
    }
    // The journal's history does not start from this solution, and stays in the journal.
    let ran = desk.succeed("optimize in.xsb --solution rlrlrRR --journal j --json");
    assert!(ran.json()[0]["given_moves"] == 7 && !ran.stdout.contains("history"), "{ran:?}");
    assert_eq!(desk.read("j"), journal);
}

#[test]
fn report_shows_and_plots_the_total_gain_against_time() {
    let desk = Desk::new(&format!("{HALL}\nSolution\nrlrlrRR\n\n{SHAFT}\nSolution\nDudD\n"));
    desk.succeed("optimize in.xsb -m -j 1 --journal j");
    let hall = [(0.0, 7, 2), (1000.0, 5, 2), (8210.0, 3, 2), (28800.2, 3, 2)];
    rewrite(&desk, "j", &[&hall, &[(0.0, 4, 2), (1200.0, 2, 2), (1300.0, 2, 2)]]);
    let ran = desk.succeed("report j -v --plot p.svg");
    assert!(ran.stdout.contains("The last gain came after 2 h 17 min of 8 h.\n"), "{ran:?}");
    let table = "\
Time for each level  Moves saved  Pushes saved  Levels gaining
             30 min            4             0               2
                1 h            4             0               0
                2 h            4             0               0
                4 h            6             0               1
                8 h            6             0               0
";
    assert!(ran.stderr.ends_with(&format!("(6 moves fewer, 0 pushes fewer)\n{table}")), "{ran:?}");
    assert!(desk.read("p.svg").contains(">j: 6 moves saved<"));
}

#[test]
fn a_history_that_was_edited_into_nonsense_harms_nothing() {
    let desk = Desk::new(&format!("{HALL}{SLOW}"));
    let wild = [(1e300, 5, 2), (-1.0, u32::MAX, 0), (1e300, 0, u32::MAX), (0.0, 9, 9)];
    for nonsense in [&wild[..0], &wild[..1], &wild[..3], &wild] {
        desk.write("j", "");
        desk.succeed("optimize in.xsb --max-nodes 0 --journal j");
        rewrite(&desk, "j", &[nonsense]);
        desk.succeed("report j -v --plot p.svg");
        assert!(desk.succeed("optimize in.xsb -v --journal j").stdout.contains("3/2: rRR"));
        assert!(desk.succeed("report j -v --plot p.svg").stdout.contains("3/2: rRR"));
    }
}
