//! Writing files. Every command goes through `file`, which locks, backs up and replaces.
//!
//! | To | Use |
//! |---|---|
//! | Write a collection in place of what a file holds | [`Target`] |
//! | Add levels and solutions to what a file holds | [`Merge`] |
//! | Store the solutions of a run, as `-o` and `--in-place` do | [`Save`] |
//! | Write a picture | [`replace`] |

mod edit;
mod file;
mod in_place;
mod lock;
mod merge;
mod old_levels;
mod run;
mod solution;
mod target;

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::input::{InputArgs, sanitize};
use super::output;
use crate::{Format, ReadOptions};
pub(crate) use file::{OutputFile, is_byproduct, skip_backups};
pub(crate) use lock::exit;
pub(crate) use merge::Merge;
use old_levels::OldLevels;
pub(crate) use run::{Save, SaveArgs};
pub(crate) use solution::{solution_title, solved_level, solving_cost};
pub(crate) use target::Target;

/// Why a file that is both input and output is not written.
pub(crate) fn kept(path: &Path) -> String {
    let name = path.to_string_lossy();
    format!("{} is left as it was, because the input could not be read in full", sanitize(&name))
}

/// A file for levels, in the format that its extension names. An input may have any name.
pub(crate) fn level_file(path: &Path, input: Option<&InputArgs>) -> Result<OutputFile> {
    ensure!(path != "-", "-o needs a file: the results are on standard output");
    let file = OutputFile::new(path)?;
    if Format::from_path(path).is_some() || input.is_some_and(|input| input.names(path)) {
        return Ok(file);
    }
    let name = path.to_string_lossy().to_ascii_lowercase();
    let extension = Path::new(name.trim_end_matches(".gz")).extension().and_then(|it| it.to_str());
    let advice = match extension {
        None => return Ok(file),
        Some("csv" | "tsv") => "for a table of results, use --format csv > FILE",
        Some("jsonl" | "ndjson") => "for a line of JSON for each result, use --json > FILE",
        Some("lurd") => "for bare moves, use --format lurd > FILE",
        Some("png" | "svg" | "gif" | "jpg" | "jpeg" | "pdf") => {
            "for a picture, use `sokosolve render`"
        }
        Some(_) => {
            let name = file.shown();
            output::warn(format_args!(
                "the extension of {name} names no level format, so it is written as .sok"
            ));
            return Ok(file);
        }
    };
    bail!("{}: -o writes levels, as .sok, .xsb, .slc or .json; {advice}", file.cannot_write())
}

/// Puts content that is no collection in a file. An error gives the cause, but not the name.
pub(crate) fn replace(path: &Path, content: impl Read) -> io::Result<()> {
    let write = || {
        let file = OutputFile::new(path)?.lock()?;
        let mut options = ReadOptions::new();
        options.needs_board = true;
        let old =
            file.old()?.map(|old| OldLevels::read(old, &options)).filter(OldLevels::has_levels);
        file.replace(content, old.and_then(|old| old.dropped(std::iter::empty())))
    };
    write().map_err(|error: anyhow::Error| io::Error::other(error.root_cause().to_string()))
}
