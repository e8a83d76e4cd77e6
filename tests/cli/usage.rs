//! Help, and mistakes on the command line.

use crate::desk::Desk;
use crate::support::run;

#[test]
fn an_unknown_option_is_bad_usage() {
    let ran = run(&["--fastest"], "");
    assert_eq!((ran.code, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("--fastest"), "{ran:?}");
}

#[test]
fn bad_values_and_clashes_name_the_option() {
    let mistakes = [
        "-T soon",
        "-T 0",
        "--memory 12",
        "-j 0",
        "--shard 0/3",
        "--shard 4/3",
        "--shard 3",
        "--metric speed",
        "-d everything",
        "-A -B",
        "--after r -r",
        "--no-jump",
        "--depth-step 0",
    ];
    for mistake in mistakes {
        let args: Vec<_> = mistake.split(' ').collect();
        let ran = run(&args, crate::levels::HALL);
        assert_eq!((ran.code, ran.stdout.as_str()), (2, ""), "{mistake}");
        assert!(ran.stderr.starts_with("error: ") && ran.stderr.contains("--"), "{ran:?}");
    }
}

#[test]
fn a_slip_gets_the_name_that_was_meant() {
    for (line, advice) in [
        ("--timeout 5", "'-T'"),
        ("optimize --time-limit=5", "'-T'"),
        ("hnit level.xsb --after rR", "`hint`"),
        ("optimise", "`optimize`"),
        ("levels.xsb", "No such file"),
    ] {
        let ran = run(&Vec::from_iter(line.split(' ')), "");
        assert!(ran.code == 2 && ran.stderr.contains(advice), "{line}: {ran:?}");
        assert!(!ran.stderr.contains("--time'"), "{line}: {ran:?}");
    }
    let desk = Desk::new("");
    desk.write("hnit", crate::levels::HALL);
    desk.succeed("hnit");
}

#[test]
fn the_short_help_fits_seventy_lines_and_ends_with_the_examples() {
    for line in ["-h", "solve -h"] {
        let help = Desk::new("").command(line).env("COLUMNS", "80").output().unwrap().stdout;
        let help = String::from_utf8(help).unwrap();
        assert!(help.lines().count() <= 70 && help.lines().all(|it| it.len() <= 80), "{help}");
        assert!(help.rsplit("\n\n").next().unwrap().starts_with("Examples:\n  sokosolve "));
    }
}

#[test]
fn the_long_help_is_grouped() {
    let help = run(&["--help"], "").stdout;
    for heading in ["\nCommands:", "\nLimits:", "\nOutput:", "\nBatches:", "\nExit codes"] {
        assert!(help.contains(heading), "{heading}");
    }
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&["completions", shell], "").stdout.contains("max-nodes"), "{shell}");
    }
    let page = run(&["man"], "").stdout;
    assert!(page.contains(".TH sokosolve 1") && page.contains(r"\-\-max\-nodes"));
    let scratch = tempfile::tempdir().unwrap();
    assert_eq!(run(&["man", "--into", scratch.path().to_str().unwrap()], "").code, 0);
    assert!(scratch.path().join("sokosolve-report.1").is_file());
}

#[test]
fn the_manual_lists_every_solving_option() {
    let manual = include_str!("../../docs/cli.md");
    let help = run(&["--help"], "").stdout;
    let options = help.split([' ', ',', ';', '\n']).filter(|word| word.starts_with("--"));
    for option in options.filter(|option| option.chars().all(|c| c == '-' || c.is_alphabetic())) {
        assert!(manual.contains(option), "docs/cli.md lacks {option}");
    }
}
