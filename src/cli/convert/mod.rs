//! `convert`: write levels in another format, and edit them on the way.

mod duplicates;
mod edit;
mod order;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::args::LimitArgs;
use super::exit::Exit;
use super::input::{FileLevel, InputArgs, LevelList};
use super::print::text::place;
use super::save::{self, Target};
use super::{interrupt, output};
use crate::{Format, Puzzle, WriteOptions};
use duplicates::Unique;
use edit::{PlayDirection, Reflection};

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The file to write, which may be the input; a final .gz packs it [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// The format [default: the one that the file's extension names, otherwise sok]
    #[arg(long = "as", value_name = "FORMAT", ignore_case = true, help_heading = "Output")]
    #[arg(default_value_if("json", "true", "json"))]
    format: Option<FormatName>,

    /// The same as --as json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,

    /// Use run lengths: for moves, and in xsb and sok for boards too
    #[arg(long, help_heading = "Output")]
    rle: bool,

    /// Turn clockwise, after any mirroring: in steps of 90, or of 60 on hexagons and triangles
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, help_heading = "Edits")]
    #[arg(value_parser = parse_degrees)]
    rotate: Option<u32>,

    /// Exchange left and right
    #[arg(long, help_heading = "Edits")]
    mirror: bool,

    /// Exchange top and bottom
    #[arg(long, help_heading = "Edits")]
    flip: bool,

    /// Keep only the player's area and the walls around it
    #[arg(long, help_heading = "Edits")]
    trim: bool,

    /// Drop levels that repeat an earlier one, up to symmetry, decoration and the player's place in its region
    #[arg(long, help_heading = "Edits")]
    dedup: bool,

    /// Turn stored solutions into forward ones, or into reverse ones
    #[arg(long, value_name = "WAY", help_heading = "Edits")]
    solutions: Option<PlayDirection>,

    /// Put the levels in rising order of this key
    #[arg(long, value_name = "KEY", help_heading = "Order")]
    sort: Option<order::Key>,

    /// Take these levels, in this order: `9,3,5`, or `9,1-` for level 9 and then the rest
    #[arg(long, value_name = "LIST", conflicts_with_all = ["sort", "levels"], help_heading = "Order")]
    order: Option<LevelList>,

    // For `--sort difficulty`.
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FormatName {
    Xsb,
    Sok,
    Slc,
    Json,
}

fn parse_degrees(text: &str) -> Result<u32, &'static str> {
    let degrees = text.parse::<i32>().ok().map(|degrees| degrees.rem_euclid(360).unsigned_abs());
    degrees.filter(|d| d % 90 == 0 || d % 60 == 0).ok_or("expected a multiple of 90 or of 60")
}

impl Args {
    fn format(&self) -> Format {
        match self.format {
            Some(FormatName::Xsb) => Format::Xsb,
            Some(FormatName::Sok) => Format::Sok,
            Some(FormatName::Slc) => Format::Slc,
            Some(FormatName::Json) => Format::Json,
            None => self.output.as_ref().and_then(Format::from_path).unwrap_or_default(),
        }
    }

    /// Edits a valid level, and returns what there is to say about its saved games.
    fn edit(&self, puzzle: &mut Puzzle) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        if self.input.ignore_labels {
            puzzle.set_board(puzzle.unlabelled_level()?.board());
        }
        if self.trim {
            puzzle.set_board(&puzzle.level()?.without_decoration());
        }
        let reflection = Reflection { mirror: self.mirror, flip: self.flip };
        if self.mirror || self.flip || self.rotate.is_some() {
            warnings.extend(edit::transform(puzzle, reflection, self.rotate.unwrap_or(0))?);
        }
        if let Some(way) = self.solutions {
            warnings.extend(edit::turn_solutions(puzzle, way)?);
        }
        Ok(warnings)
    }

    fn write(&self, level: FileLevel, target: &mut Target) -> Result<Exit> {
        let FileLevel { file, number, mut puzzle, header, .. } = level;
        let edited = match self.input.level(&puzzle) {
            Ok(_) => self.edit(&mut puzzle).map_err(|error| format!("is not transformed: {error}")),
            Err(error) => Err(format!("is invalid, and is kept as it is: {error}")),
        };
        for warning in edited.iter().flatten() {
            output::warn(format_args!("{}: {warning}", place(&file, number)));
        }
        if let Err(fault) = &edited {
            output::error(format_args!("{} {fault}", place(&file, number)));
        }
        // The games that the file holds may run the other way.
        if self.solutions.is_none() {
            target.inherit(&mut puzzle)?;
        }
        target.write(puzzle, &file, &header)?;
        Ok(if edited.is_ok() { Exit::Success } else { Exit::Failure })
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    let format = args.format();
    if args.rle && format == Format::Slc {
        output::warn("SLC cannot hold run lengths, so the rows are written out");
    }
    let options = WriteOptions::new(format).run_length(args.rle);
    let open = |path: &PathBuf| match args.format {
        Some(_) => save::output_file(path),
        None => save::level_file(path, Some(&args.input)),
    };
    let file = args.output.as_ref().filter(|&path| path != "-").map(open).transpose()?;
    let input =
        file.as_ref().map_or_else(|| args.input.clone(), |file| args.input.without(file.name()));
    let mut target = Target::new(file, options, &input)?;
    let (mut exit, mut unique) = (Exit::Success, Unique::default());
    let mut listed = Vec::new();
    for entry in input.entries() {
        match (entry, target.replaced_input()) {
            (Ok(level), _) if args.order.is_some() => listed.push(level),
            (Ok(level), _) if args.dedup => unique.add(level, &input),
            (Ok(level), _) if args.sort.is_some() => unique.levels.push(level),
            (Ok(level), _) => exit = exit.max(args.write(level, &mut target)?),
            (Err(error), Some(path)) => bail!(error.context(save::kept(path))),
            (Err(error), None) => {
                output::error(format_args!("{error:#}"));
                exit = Exit::Failure;
            }
        }
    }
    if let Some(list) = &args.order {
        // Without a file's levels, the numbers of those after it would be wrong.
        ensure!(exit == Exit::Success, "--order needs all of its input");
        for level in order::take(listed, list)? {
            if args.dedup { unique.add(level, &input) } else { unique.levels.push(level) }
        }
    }
    if let Some(key) = args.sort {
        unique.levels = order::sort(unique.levels, key, &input, &args.limits);
    }
    for level in unique.levels {
        exit = exit.max(args.write(level, &mut target)?);
    }
    target.commit()?;
    Ok(exit)
}
