//! `report`: merge journals into one result for each level, compare runs, and plot them.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::MetricArgs;
use super::exit::Exit;
use super::output;
use super::print::{FormatArgs, OutputFormat, Prose, history, text};
use super::save;
use crate::Game;
use crate::api::{GainTotals, Record, ResultCounts};
use crate::files::journal::{Comparison, Entry, LOST_CLAIMS, Merged, Series, plot};
use crate::files::save::Additions;
use crate::files::wording::sanitize;
use crate::render::Scene;

/// Output is gathered into pieces of about this size.
const CHUNK_BYTES: usize = 1 << 16;

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    /// Files written by --journal, or directories of *.jsonl files
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,

    /// Compare, level by level, with the run in these journals
    #[arg(long, value_name = "JOURNAL", num_args = 1..)]
    compare: Vec<PathBuf>,

    /// Draw the levels solved, and the gain on given solutions, against time, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Also write the levels with their solutions, in the format that the extension names
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    metric: MetricArgs,

    #[command(flatten)]
    format: FormatArgs,
}

impl Args {
    fn series(&self, journals: &[PathBuf]) -> Option<Series> {
        let (_, first) = self.plot.as_ref().zip(journals.first())?;
        Some(Series::new(match journals.len() - 1 {
            0 => first.display().to_string(),
            more => format!("{} and {more} more", first.display()),
        }))
    }

    fn prose(&self, entry: &Entry) -> Prose {
        let Entry { puzzle, result, .. } = entry;
        if self.format.format() != OutputFormat::Text {
            return Prose::default();
        }
        let Some(mut level) = puzzle.level() else {
            let board = puzzle.board.lines().map(|row| format!("{}\n", sanitize(row))).collect();
            return Prose { board, ..Prose::default() };
        };
        if let Some(after) = &puzzle.after {
            let mut game = Game::new(&level);
            level = game.play(after).map_or(level, |()| game.to_level());
        }
        let measured = result.solution.as_ref().filter(|_| self.format.verbose);
        let details = measured.map(|moves| text::measures(&level, moves, puzzle.rules));
        let mut details =
            text::improvement(result, &self.format, false) + &details.unwrap_or_default();
        if entry.has_lost_claims {
            details.insert_str(0, &format!("Unconfirmed: {LOST_CLAIMS}.\n"));
        }
        let board = Scene::of_level(&level).text(output::style());
        Prose { board, details, ..Prose::default() }
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let format = args.format.format();
    let comparing = !args.compare.is_empty();
    ensure!(
        !comparing || matches!(format, OutputFormat::Text | OutputFormat::Json),
        "--compare prints text or JSON"
    );
    let merged = Merged::new(&args.journals, output::notify())?;
    let metric = args.metric.chosen().or(merged.metric).unwrap_or_default();
    let mut gaps = merged.gaps();
    let (mut this, mut other) = (args.series(&args.journals), args.series(&args.compare));
    let mut comparison = None;
    if comparing {
        let baseline = Merged::new(&args.compare, output::notify())?;
        gaps.extend(baseline.gaps().iter().map(|gap| format!("in the other run, {gap}")));
        let visit = |record: &Record| other.iter_mut().for_each(|series| series.add(record));
        comparison = Some(Comparison::new(&baseline, metric, visit)?);
    }

    let open = |path| Additions::new(save::level_file(path, None)?, crate::ReadOptions::new());
    let mut collection = args.output.as_deref().map(open).transpose()?;
    let writes_files = args.plot.is_some() || collection.is_some();
    let (mut tally, mut chunk, mut printed) =
        (ResultCounts::default(), args.format.header(), Ok(()));
    let mut gains = GainTotals::default();
    for entry in merged.best(metric) {
        let entry = entry?;
        chunk += &match comparison.as_mut().map(|comparison| comparison.add(&entry)) {
            Some(line) if format == OutputFormat::Json => output::json_line(line),
            Some(line) => format!("{line}\n"),
            None => args.format.render(tally.levels(), &entry.result, &args.prose(&entry)),
        };
        tally.add(&entry.result);
        gains.add(&entry.result.history);
        this.iter_mut().for_each(|series| series.add(&entry.result));
        collection.iter_mut().try_for_each(|collection| collection.add_entry(&entry, metric))?;
        if chunk.len() > CHUNK_BYTES {
            printed = printed.and_then(|()| output::print(&chunk));
            chunk.clear();
        }
        // Files are still written when nobody reads the results.
        if printed.is_err() && !writes_files {
            break;
        }
    }
    if tally.levels() == 0 {
        gaps.iter().for_each(output::warn);
        anyhow::bail!("the journals hold no results");
    }
    collection.map(Additions::finish).transpose()?;
    if let Some(path) = &args.plot {
        let runs = Vec::from_iter(this.into_iter().chain(other));
        save::output_file(path)?.replace(plot(&runs, metric).as_bytes())?;
    }
    printed.and_then(|()| output::print(&(chunk + &args.format.footer(&tally))))?;

    output::note(text::summary(&tally));
    history::of_levels(&gains).into_iter().for_each(output::note);
    comparison.inspect(|comparison| output::note(comparison.summary()));
    gaps.iter().for_each(output::warn);
    Ok(tally.exit().max(if gaps.is_empty() { Exit::Success } else { Exit::Limit }))
}
