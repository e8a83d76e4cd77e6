//! Writes the JSON form, one puzzle at a time.

use serde::Serialize;

use super::form::{CollectionForm, PuzzleForm};
use crate::format::fields::UnknownFields;
use crate::format::omission::WrittenText;
use crate::format::{Notes, Puzzle};

fn pretty(form: &impl Serialize) -> String {
    serde_json::to_string_pretty(form).expect("the forms have no keys but strings")
}

/// Writes up to the bracket that opens the list of puzzles.
pub(in crate::format) fn write_header(notes: &Notes, unknown: &UnknownFields, out: &mut String) {
    let empty = pretty(&CollectionForm::<()>::new(notes, unknown));
    out.push_str(empty.trim_end_matches([']', '\n', '}']));
}

pub(in crate::format) fn write_puzzle(puzzle: &Puzzle, run_length: bool, out: &mut WrittenText) {
    out.text.push_str(if out.level == 1 { "" } else { "," });
    let form = pretty(&PuzzleForm::new(puzzle, run_length));
    out.text.extend(form.split('\n').flat_map(|line| ["\n    ", line]));
}

pub(in crate::format) const FOOTER: &str = "\n  ]\n}\n";
