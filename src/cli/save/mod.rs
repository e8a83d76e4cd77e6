//! Writing files. Every command goes through `file`, which locks, backs up and replaces.
//!
//! | To | Use |
//! |---|---|
//! | Write a collection in place of what a file holds | [`Target`] |
//! | Add levels and solutions to what a file holds | [`Merge`] |
//! | Store the solutions of a run, as `-o` and `--in-place` do | [`Save`] |

mod edit;
mod in_place;
mod merge;
mod old_levels;
mod run;
mod solution;
mod target;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};

use super::input::{InputArgs, sanitize};
use super::output;
use crate::Format;
use crate::files::notice::Notice;
use crate::files::output::{OutputFile, OutputOptions};
pub(crate) use merge::Merge;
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
    let file = output_file(path)?;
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

static SKIPS_BACKUPS: AtomicBool = AtomicBool::new(false);

/// `--no-backup`, which holds for every write of the process.
pub(crate) fn skip_backups() {
    SKIPS_BACKUPS.store(true, Relaxed);
}

/// Prints what work on files has to say.
pub(crate) fn print_notice(notice: Notice) {
    match notice {
        Notice::Note(text) => output::note(text),
        Notice::Warning(text) => output::warn(text),
        Notice::Error(text) => output::error(text),
    }
}

pub(crate) fn output_options() -> OutputOptions {
    let mut options = OutputOptions::new(print_notice);
    options.keeps_backups = !SKIPS_BACKUPS.load(Relaxed);
    options
}

/// A file for any content. It fails at once if the path cannot be written.
pub(crate) fn output_file(path: &Path) -> Result<OutputFile> {
    OutputFile::new(path, &output_options())
}
