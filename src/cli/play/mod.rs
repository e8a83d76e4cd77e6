//! `play`: a full-screen view in which to play a level, watch a solution, or watch a search.

mod job;
mod keys;
mod paste;
mod screen;
mod search;
mod session;
mod solutions;
mod tape;
mod terminal;
mod view;
mod watch;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::args::SearchArgs;
use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::{interrupt, output};
use crate::Rules;
use keys::KeyAction;
use session::Session;
use solutions::{Solution, SolutionFile};

/// Where solutions go that are not stored, if nobody may be there to see them printed.
const RESCUE_FILE: &str = "sokosolve-play.sok";

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    /// Moves to step through: LURD text, a file, `-` or `clipboard:`
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    solution: Option<String>,

    /// Add each solution to this collection as it is found; it may be the input
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Start in reverse mode
    #[arg(short, long)]
    reverse: bool,

    /// Moves a second, when playing back
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    speed: u16,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    search: SearchArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    ensure!(std::io::stdout().is_terminal(), "play needs a terminal on standard output");
    let open = |path| SolutionFile::new(path, &args.input).map(Arc::new);
    let file = args.output.as_deref().map(open).transpose()?;
    let moves = args.input.moves_of("--solution", &args.solution)?;
    let levels = match moves {
        Some(_) => vec![args.input.open_one("--solution")?],
        None => read_levels(&args.input)?,
    };
    let mut session = Session::new(levels, &args.input, args.search.options(), args.speed.into());
    if let Some(moves) = &moves {
        session.load(moves).context("cannot play --solution")?;
    }
    if args.reverse && session.tape.as_ref().is_some_and(|tape| tape.game().rules() == Rules::Push)
    {
        session.act(KeyAction::Reverse);
    }
    let mut solutions = Vec::new();
    let ended = screen::show(session, file.clone(), |solution| solutions.push(solution));

    // The screen is gone, and the player's work should not go with it.
    let mut text = String::from_iter(solutions.iter().map(Solution::text));
    if let Ok((Some(session), _)) = &ended {
        text.extend(game_on_screen(session, &solutions));
    }
    let printed = output::print(&text);
    // This tries again what has failed, and stores what Ctrl-C has overtaken.
    let store = |file: &SolutionFile| {
        let stored = file.store(&solutions);
        file.print_notices();
        stored
    };
    let stored = file.as_deref().map(store).transpose();
    let is_unseen = interrupt::is_raised() || printed.is_err() || ended.is_err();
    if is_unseen && !solutions.is_empty() && !matches!(stored, Ok(Some(()))) {
        store(&SolutionFile::new(Path::new(RESCUE_FILE), &InputArgs::default())?)?;
        output::note(format_args!("The solutions are stored in {RESCUE_FILE}."));
    }
    stored?;
    let (_, exit) = ended?;
    printed.map(|()| exit)
}

/// The line for the last game, unless it has no moves or is among these solutions.
fn game_on_screen(session: &Session, solutions: &[Solution]) -> Option<String> {
    let (item, game) = (session.item(), session.tape.as_ref()?.game());
    let (moves, cost) = (game.moves(), game.cost());
    let is_listed = solutions.iter().any(|it| it.moves == moves && it.item.level == item.level);
    let name = if game.is_solved() { "Solution" } else { "Moves" };
    let heading = item.heading();
    (cost.moves() > 0 && !is_listed).then(|| format!("{heading}{name} {cost}: {moves}\n"))
}

/// Unreadable inputs are reported and passed over, unless nothing else is left.
fn read_levels(input: &InputArgs) -> Result<Vec<Item>> {
    if input.inputs.is_empty() && std::io::stdin().is_terminal() {
        return session::starter_levels();
    }
    let (levels, mut faults): (Vec<_>, Vec<_>) = input.open().partition(Result::is_ok);
    let fatal = levels.is_empty().then(|| faults.pop()).flatten();
    faults.into_iter().filter_map(Result::err).for_each(|e| output::error(format_args!("{e:#}")));
    levels.into_iter().chain(fatal).collect()
}
