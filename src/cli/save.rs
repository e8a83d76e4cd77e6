//! `-o`, `--in-place` and `--no-backup`: the files that a command writes.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};

use super::input::{InputArgs, Items};
use super::output;
use crate::files::output::{OutputFile, OutputOptions};
use crate::files::save::Save;
use crate::{Format, Metric};

static SKIPS_BACKUPS: AtomicBool = AtomicBool::new(false);

/// `--no-backup`, which holds for every write of the process.
pub(crate) fn skip_backups() {
    SKIPS_BACKUPS.store(true, Relaxed);
}

pub(crate) fn output_options() -> OutputOptions {
    let notify = output::notify();
    let mut options = OutputOptions::new(move |notice| notify(notice));
    options.keeps_backups = !SKIPS_BACKUPS.load(Relaxed);
    options
}

/// A file for any content. It fails at once if the path cannot be written.
pub(crate) fn output_file(path: &Path) -> Result<OutputFile> {
    OutputFile::new(path, &output_options())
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

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub(crate) struct SaveArgs {
    /// Also write the collection with its solutions, in the format that the extension names
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Write each input file back with its own solutions
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
}

impl SaveArgs {
    /// Whether solutions are to be stored.
    pub fn is_given(&self) -> bool {
        self.output.is_some() || self.in_place
    }

    /// Opens the input, and what will store its solutions. It fails at once if that cannot be done.
    pub fn open(
        &self,
        input: &InputArgs,
        is_eager: bool,
        metric: Metric,
        journal: Option<&Path>,
    ) -> Result<(Items, Option<Save>)> {
        let file = self.output.as_ref().map(|path| level_file(path, Some(input))).transpose()?;
        match &file {
            Some(file) if journal.is_some_and(|journal| file.is(journal)) => {
                bail!("{}: it is the journal", file.cannot_write())
            }
            Some(file) if Format::from_path(file.name()) == Some(Format::Slc) => {
                if input.inputs.len() > 1 || !input.names(file.name()) {
                    output::warn(
                        "SLC cannot hold solutions; to keep them, name a .sok or .json file",
                    );
                }
            }
            Some(_) => {}
            None if !self.in_place => return Ok((input.open_with(is_eager), None)),
            None => ensure!(
                input.is_on_disk(),
                "--in-place needs files or directories; use -o for a stream"
            ),
        }
        let (items, save) = Save::open(input, is_eager, file, output_options(), metric)?;
        Ok((items, Some(save)))
    }
}
