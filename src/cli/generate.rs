//! `generate`: make levels, and print or store each as it comes.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::args::{LimitArgs, MetricArgs};
use super::exit::Exit;
use super::input::{self, InputArgs, LevelList};
use super::print::{FormatArgs, OutputFormat, Prose};
use super::{interrupt, output, save};
use crate::api::{Generating, LevelFields, NewLevel, ResultCounts};
use crate::files::save::{Target, add_solution};
use crate::files::wording::{counted, place, shown_path};
use crate::generate::{LevelSet, Order, Range, Size};
use crate::{
    Board, Collection, Format, Level, ProgressEvent, Puzzle, Tiling, WriteOptions, Writer,
};

const EXAMPLES: &str = "\
Examples:
  sokosolve generate                    One small level with nothing spare
  sokosolve generate -n 1000 --size 10x10 --boxes 4 -m --seed 1 --format csv --actions gym
  sokosolve generate -n 20 --tight --difficulty 20-50 --ramp -o pack.sok

A RANGE is A-B, A- or one number. Exit codes: 0 all were made, 3 some were not, 2 none can be.";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How many levels
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,

    /// Columns and rows, with the outer wall; boards are filled with wall to that [default: small]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,

    /// The number of boxes [default: 3, or what suits the size]
    #[arg(long, value_name = "RANGE")]
    boxes: Option<Range>,

    /// The moves of the optimal solution
    #[arg(long, value_name = "RANGE")]
    moves: Option<Range>,

    /// The pushes of the optimal solution
    #[arg(long, value_name = "RANGE")]
    pushes: Option<Range>,

    /// The difficulty, as `review` rates it: 20 is easy, and 50 is hard
    #[arg(long, value_name = "RANGE")]
    difficulty: Option<Range>,

    /// The grid, also of the levels that are read [default: square]
    #[arg(long, value_name = "GRID")]
    tiling: Option<Tiling>,

    /// Leave no spare floor and no idle box
    #[arg(long)]
    tight: bool,

    /// Spend each level's whole limit on raising the metric's first count
    #[arg(long)]
    hardest: bool,

    /// Spread the levels evenly over the range of difficulty, in rising order
    #[arg(long)]
    ramp: bool,

    /// Keep the walls of these levels, and make variations
    #[arg(long, value_name = "INPUT")]
    from: Vec<PathBuf>,

    /// With --from: take only these levels of each file, counted from 1: `3`, `1,5-9`, `40-`
    #[arg(short, long, value_name = "LIST", requires = "from")]
    levels: Option<LevelList>,

    /// Make no level that is the same as one of these; can be repeated
    #[arg(long, value_name = "INPUT")]
    unlike: Vec<PathBuf>,

    /// The same seed and options give the same levels, with any -j [default: drawn and shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    metric: MetricArgs,

    #[command(flatten)]
    limits: LimitArgs,

    /// Store the levels with their solutions in this file, in place of printing them as text
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArgs,
}

/// Passes on every level of an input. A table that `--format csv` printed counts as one.
fn read(path: &Path, inputs: &InputArgs, mut take: impl FnMut(Level)) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Row {
        board: String,
        tiling: Tiling,
    }
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) {
        let mut table = || -> Result<()> {
            for row in csv::Reader::from_path(path)?.into_deserialize() {
                let Row { board, tiling } = row?;
                take(Level::new(Board::from_rows(tiling, &Vec::from_iter(board.lines()))?)?);
            }
            Ok(())
        };
        return table().with_context(|| shown_path(path));
    }
    for item in inputs.with_inputs(vec![path.to_owned()]).open() {
        let item = item?;
        let invalid = |fault| anyhow!("{} is invalid: {fault}", place(&item.file, item.number));
        take(item.level.map_err(invalid)?);
    }
    Ok(())
}

/// Standard output, for a [`Writer`], which sends whole lines.
struct Printed;

impl io::Write for Printed {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let printed = output::print(&String::from_utf8_lossy(text));
        printed.map_err(|error| error.downcast().unwrap_or_else(io::Error::other))?;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn puzzle(NewLevel { level, record, fields, actions }: &NewLevel) -> Puzzle {
    let mut puzzle = Puzzle::new(level.board());
    puzzle.set_title(record.title.as_deref());
    fields.difficulty.inspect(|it| puzzle.notes_mut().set("Difficulty", &format!("{it:.1}")));
    if let Some(solution) = &record.solution {
        let digits = actions.and_then(|numbering| numbering.digits(solution));
        digits.inspect(|digits| puzzle.notes_mut().set("Actions", digits));
        add_solution(&mut puzzle, solution, record.metric, record.proven);
    }
    puzzle
}

/// What the progress display shows.
#[derive(Default)]
struct Counters {
    made: AtomicU32,
    /// The highest first count so far.
    longest: AtomicU32,
}

impl Args {
    fn order(&self, from: Vec<Level>, unlike: LevelSet) -> Order {
        Order {
            count: self.count,
            seed: self.seed,
            tiling: self.tiling,
            size: self.size,
            boxes: self.boxes,
            moves: self.moves,
            pushes: self.pushes,
            difficulty: self.difficulty,
            tight: self.tight,
            hardest: self.hardest,
            ramp: self.ramp,
            from,
            unlike,
        }
    }

    /// Prints and stores the levels as they come.
    fn deliver(
        &self,
        run: &mut Generating,
        mut file: Option<&mut Target>,
        counters: &Counters,
    ) -> Result<ResultCounts> {
        let (format, header) =
            (self.format.with_columns(LevelFields::default()), Collection::new());
        let mut text = Writer::new(Printed, &header, &WriteOptions::new(Format::Sok))?;
        let mut counts = ResultCounts::default();
        output::print(&format.header())?;
        for (mut new, row) in run.zip(0..) {
            counters.made.fetch_add(1, Relaxed);
            counts.add(&new.record);
            if let Some(file) = &mut file {
                file.write(puzzle(&new), "-", &header)?;
            }
            // Without the times, two runs with one seed print the same bytes.
            if !format.time && matches!(format.format(), OutputFormat::Json | OutputFormat::Csv) {
                new.record.seconds = 0.0;
            }
            match format.format() {
                OutputFormat::Text if file.is_some() => {}
                OutputFormat::Text => text.write(&puzzle(&new))?,
                OutputFormat::Json => output::print(&format.json_with(&new.record, &new.fields))?,
                OutputFormat::Csv => output::print(&format.csv_with(&new.record, &new.fields))?,
                _ => output::print(&format.render(row, &new.record, &Prose::default()))?,
            }
        }
        output::print(&format.footer(&counts))?;
        Ok(counts)
    }

    /// Shows the counters on a terminal, until the other end of `done` is dropped.
    fn show_progress(&self, counters: &Counters, done: &mpsc::Receiver<()>) {
        let start = Instant::now();
        let unit = if self.metric.metric().moves_first() { "moves" } else { "pushes" };
        while output::can_show_progress()
            && done.recv_timeout(Duration::from_millis(400)) == Err(RecvTimeoutError::Timeout)
        {
            let (made, seconds) = (counters.made.load(Relaxed), start.elapsed().as_secs());
            let mut line = format!("{made} of {} made in {seconds} s", self.count);
            if self.hardest {
                line += &format!("; at most {} {unit} so far", counters.longest.load(Relaxed));
            }
            output::show_progress(&[line]);
        }
        output::hide_progress();
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (start, counters, metric) =
        (Instant::now(), Arc::<Counters>::default(), args.metric.metric());
    args.limits.tune_allocator();
    let file = args.output.as_ref().filter(|&path| path != "-");
    let file = file.map(|path| save::level_file(path, None)).transpose()?;
    let inputs = input::on_grid(args.tiling);
    let (chosen, mut from) =
        (InputArgs { levels: args.levels.clone(), ..inputs.clone() }, Vec::new());
    args.from.iter().try_for_each(|path| read(path, &chosen, |level| from.push(level)))?;
    let mut unlike = LevelSet::default();
    args.unlike.iter().try_for_each(|path| read(path, &inputs, |level| unlike.insert(&level)))?;

    let watched = Arc::clone(&counters);
    let listen = move |event| {
        if let ProgressEvent::Solution(cost) = event {
            watched.longest.fetch_max(metric.rank(cost).0, Relaxed);
        }
    };
    let options =
        args.limits.options().metric(metric).on_progress(listen).cancel(interrupt::cancel());
    let mut run = Generating::new(args.order(from, unlike), &options, args.format.actions)?;
    let format = |path: &Path| WriteOptions::new(Format::from_path(path).unwrap_or_default());
    let mut target =
        file.map(|file| Target::file(&file, format(file.name()), &inputs)).transpose()?;
    if target.is_some() {
        output::outlive_reader();
    }
    if args.seed.is_none() {
        output::note(format_args!(
            "Seed {0}: --seed {0} makes the same again.",
            run.generator().seed()
        ));
    }

    let counts = std::thread::scope(|scope| {
        let (_running, done) = mpsc::channel();
        let counters = &*counters;
        let _ = std::thread::Builder::new()
            .spawn_scoped(scope, move || args.show_progress(counters, &done));
        args.deliver(&mut run, target.as_mut(), counters)
    });
    // What was made is stored even if printing failed.
    let stored = target.map(Target::commit).transpose();
    let made = stored.and(counts)?.levels();
    if made < args.count.into() {
        let cause = run.generator().obstacle().filter(|_| !interrupt::is_raised());
        let cause = cause.map_or("interrupted".to_owned(), |obstacle| obstacle.to_string());
        output::note(format_args!(
            "Made {made} of {}: {cause}.",
            counted(args.count, "level", "levels")
        ));
        return Ok(Exit::Limit);
    } else if !args.format.quiet && (made > 1 || args.output.is_some() || args.format.time) {
        let seconds = start.elapsed().as_secs_f64();
        output::note(format_args!("Made {} in {seconds:.2} s.", counted(made, "level", "levels")));
    }
    Ok(Exit::Success)
}
