//! `convert`: write levels in another format, and edit them on the way.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::args::{LimitArgs, MetricArgs};
use super::exit::Exit;
use super::input::{InputArgs, LevelList};
use super::{interrupt, output, save};
use crate::files::convert::{Conversion, Edits, PlayDirection, SortKey};
use crate::files::save::Target;
use crate::review::{Difficulty, difficulties};
use crate::{Format, Level, Metric, WriteOptions};

/// The time between updates of the progress.
const PERIOD: Duration = Duration::from_millis(250);

#[derive(clap::Args, Debug)]
#[command(mut_arg("by_moves", |it| it.requires("keep_best")))]
#[command(mut_arg("metric", |it| it.requires("keep_best")
    .help("With --keep-best: the only metric in which the best is kept")))]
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
    solutions: Option<Way>,

    /// Of each level's solutions, keep only the best by pushes and the best by moves; other saved games stay
    #[arg(long, help_heading = "Edits")]
    keep_best: bool,

    /// Put the levels in rising order of this key
    #[arg(long, value_name = "KEY", help_heading = "Order")]
    sort: Option<Key>,

    /// Take these levels, in this order: `9,3,5`, or `9,1-` for level 9 and then the rest
    #[arg(long, value_name = "LIST", conflicts_with_all = ["sort", "levels"], help_heading = "Order")]
    order: Option<LevelList>,

    // For `--keep-best`.
    #[command(flatten)]
    metric: MetricArgs,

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

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Way {
    Forward,
    Reverse,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Key {
    /// As `review` rates it
    Difficulty,
    /// The number of boxes
    Boxes,
    /// The cells of the player's area
    Size,
    /// Ignoring case, and with numbers by their value
    Title,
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

    fn edits(&self) -> Edits {
        let solutions = self.solutions.map(|way| match way {
            Way::Forward => PlayDirection::Forward,
            Way::Reverse => PlayDirection::Reverse,
        });
        Edits {
            trim: self.trim,
            mirror: self.mirror,
            flip: self.flip,
            rotate: self.rotate,
            solutions,
        }
    }

    /// Records are kept in two metrics, so without a choice both count.
    fn best_in(&self) -> Vec<Metric> {
        match self.metric.chosen() {
            Some(metric) => vec![metric],
            None if self.keep_best => vec![Metric::PushesMoves, Metric::MovesPushes],
            None => Vec::new(),
        }
    }

    /// The difficulty of each level, with progress on a terminal.
    fn rate(&self, levels: &[Level]) -> Vec<Option<f64>> {
        self.limits.tune_allocator();
        let is_shown = output::can_show_progress();
        let shown = Mutex::new(Instant::now());
        let watch = |done| {
            let mut shown = shown.lock();
            if is_shown && shown.elapsed() >= PERIOD {
                output::show_progress(&[format!("{done} of {} rated", levels.len())]);
                *shown = Instant::now();
            }
        };
        let ratings = difficulties(levels, &self.limits.options(), watch);
        output::show_progress(&[]);
        ratings.into_iter().map(|rating| rating.map(Difficulty::score)).collect()
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    ensure!(
        !args.keep_best || args.format() != Format::Slc,
        "--keep-best: SLC cannot hold solutions, so the best would be lost too; write .sok or .json"
    );
    if args.rle && args.format() == Format::Slc {
        output::warn("SLC cannot hold run lengths, so the rows are written out");
    }
    let format = WriteOptions::new(args.format()).run_length(args.rle);
    let (target, input) = match args.output.as_ref().filter(|&path| path != "-") {
        Some(path) => {
            let file = match args.format {
                Some(_) => save::output_file(path)?,
                None => save::level_file(path, Some(&args.input))?,
            };
            (Target::file(&file, format, &args.input)?, args.input.without(path))
        }
        None => (Target::standard_output(format, save::output_options()), args.input.clone()),
    };
    let rate = |levels: &[Level]| args.rate(levels);
    let sort = args.sort.map(|key| match key {
        Key::Difficulty => SortKey::Difficulty(&rate),
        Key::Boxes => SortKey::Boxes,
        Key::Size => SortKey::Size,
        Key::Title => SortKey::Title,
    });
    let (order, drops_duplicates, best_in) = (args.order.as_ref(), args.dedup, &args.best_in());
    let conversion = Conversion { order, drops_duplicates, sort, edits: args.edits(), best_in };
    Ok(if conversion.run(&input, target)? { Exit::Success } else { Exit::Failure })
}
