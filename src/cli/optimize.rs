//! `optimize`: shorten a given solution, or the best one stored with each level.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, bail};

use super::args::{LimitArgs, MetricArgs, RulesArgs};
use super::batch::{Batch, Seat, guarded};
use super::ending::Ending;
use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::print::{Format, FormatArgs, Prose, text};
use super::record::{Record, Status};
use super::save::{self, Save};
use super::{interrupt, output};
use crate::render::{Scene, Style};
use crate::{
    Cost, Level, Moves, Options, Rules, SavedGame, Solver, to_forward, to_reverse, verify,
};

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// LURD text, a file, `-` or `clipboard:` [default: the best solution stored with each level]
    #[arg(long, value_name = "MOVES", help_heading = "Solution")]
    solution: Option<String>,

    #[command(flatten)]
    metric: MetricArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    format: FormatArgs,

    /// Also write the collection with its solutions, in the format that the extension names
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Show no progress
    #[arg(short = '0', long, alias = "disable-budget", help_heading = "Output")]
    no_progress: bool,
}

/// What all levels of a run have in common.
struct Job {
    options: Options,
    given: Option<Moves>,
    save: Option<Save>,
    format: FormatArgs,
    style: Style,
    has_unreadable_input: AtomicBool,
}

impl Job {
    /// Moves that are `own` to some rules as those of the run, if they can be turned round.
    /// Otherwise they stay as they are, and the referee says what is wrong with them.
    fn adapt(&self, level: &Level, moves: Moves, own: Rules) -> Result<Moves> {
        Ok(match (own, self.options.rules) {
            (Rules::Pull, Rules::Push) => to_forward(level, &moves)?,
            (Rules::Pull, Rules::Pull) => to_reverse(level, &to_forward(level, &moves)?)?,
            (Rules::Push, Rules::Pull) => to_reverse(level, &moves).unwrap_or(moves),
            (_, Rules::PullWithoutJump) => save::without_empty_jump(&moves),
            _ => moves,
        })
    }

    /// A run from the given solution or the best stored one, and what that costs.
    fn begin(&self, item: &Item, level: &Level) -> Result<(Solver, Cost)> {
        let Options { rules, metric, .. } = self.options;
        let stored = |game| {
            let (moves, own) = save::playable(game)?;
            self.adapt(level, moves, own)
        };
        let games: Vec<_> = match &self.given {
            Some(moves) => vec![self.adapt(level, moves.clone(), SavedGame::new(moves).rules())],
            None => item.saved_games.iter().map(stored).collect(),
        };
        let rank = |game: &Result<Moves>| {
            let verdict = game.as_ref().ok().map(|moves| verify(level, moves, rules));
            let cost = verdict.filter(|verdict| verdict.solves()).map(|verdict| verdict.cost());
            (cost.is_none(), cost.map(|cost| metric.rank(cost)))
        };
        let Some((game, number)) = games.into_iter().zip(1..).min_by_key(|(game, _)| rank(game))
        else {
            bail!("no solution is stored with the level; give one with --solution");
        };
        let solver = game.and_then(|moves| Ok(Solver::improving(level, &moves, &self.options)?));
        let solver = solver.with_context(|| match self.given {
            Some(_) => "the solution does not replay".to_owned(),
            None => format!("saved game {number} does not replay"),
        })?;
        let cost = solver.progress().best().unwrap_or_default();
        Ok((solver, cost))
    }

    fn work(&self, item: &Item, seat: &mut Seat<'_>) -> Result<()> {
        let blank =
            Record::new(&item.file, item.number, item.title.as_deref(), self.options.metric);
        let mut prose = Prose { board: item.board.clone(), ..Prose::default() };
        let level = item.level.as_ref().map_err(|cause| anyhow!("{cause}"));
        let (level, (mut solver, before)) = match level.and_then(|l| Ok((l, self.begin(item, l)?)))
        {
            Ok(begun) => begun,
            Err(cause) => {
                return seat.deliver(&blank.failed(Status::Invalid, format!("{cause:#}")), &prose);
            }
        };
        let outcome = match guarded(|| seat.drive(item.number, &mut solver, |_| {})) {
            Ok(outcome) => outcome,
            Err(cause) => return seat.deliver(&blank.failed(Status::Error, cause), &prose),
        };
        let record = blank.with_outcome(&outcome);
        let rules = self.options.rules;
        if let (Some(save), Some(moves)) = (&self.save, &record.solution) {
            save.add(&item.file, item.number, moves, rules);
        }
        if let (Format::Text, Some(moves)) = (self.format.format(), &record.solution) {
            let ending = Ending::of(&outcome, &self.options);
            prose.board = Scene::of_level(level).text(self.style);
            prose.advice = ending.advice(true, record.is_optimal(), &self.options);
            prose.details = if moves.cost() == before {
                "The given solution was not improved.\n".to_owned()
            } else {
                format!("Improved from {before}.\n")
            };
            if self.format.verbose {
                prose.details += &text::measures(level, moves, rules);
            }
        }
        seat.deliver(&record, &prose)
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let metric = args.metric.metric();
    let given = args.solution.as_ref().map(|argument| args.input.read_moves(argument));
    let given = given.transpose().context("--solution")?;
    let save = args.output.as_ref().map(|path| Save::new(path, metric, &args.input)).transpose()?;
    let items = match given {
        Some(_) => Box::new(std::iter::once(Ok(args.input.open_one("--solution")?))),
        None => args.input.open(),
    };
    let options = args.limits.options().metric(metric).rules(args.rules.rules());
    let job = Arc::new(Job {
        options: options.cancel(interrupt::cancel()),
        given,
        save,
        format: args.format.clone(),
        style: Style::for_stream(std::io::stdout().is_terminal()),
        has_unreadable_input: AtomicBool::new(false),
    });

    let (reader, worker) = (Arc::clone(&job), Arc::clone(&job));
    let items = items.filter_map(move |item| {
        let report = |error: &anyhow::Error| {
            output::error(format_args!("{error:#}"));
            reader.has_unreadable_input.store(true, Relaxed);
        };
        item.inspect_err(report).ok()
    });
    let progress = !args.no_progress;
    let batch = Batch { options: &job.options, format: &args.format, progress, parallel: true };
    let tally = batch.run(items, move |item, seat| worker.work(&item, seat));
    job.save.as_ref().map(Save::finish).transpose()?;
    let exit = tally?.exit();
    Ok(if job.has_unreadable_input.load(Relaxed) { Exit::Failure } else { exit })
}
