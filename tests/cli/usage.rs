//! Help, and mistakes on the command line.

use crate::support::run;

#[test]
fn an_unknown_option_is_bad_usage() {
    let ran = run(&["--fastest"], "");
    assert_eq!((ran.code, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("--fastest"), "{ran:?}");
}
