//! `play`: a full-screen view in which to play a level, watch a solution, or watch a search.

mod job;
mod keys;
mod search;
mod session;
mod tape;
mod terminal;
mod view;
mod watch;

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use crossterm::event::{Event, KeyEventKind, MouseButton, MouseEventKind};

use super::args::SearchArgs;
use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::{interrupt, output};
use crate::Rules;
use crate::render::Style;
use keys::Action;
use session::Session;
use terminal::Terminal;

/// How long the screen may lag behind an animation or a search.
const FRAME: Duration = Duration::from_millis(30);

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    /// Moves to step through: LURD text, a file, `-` or `clipboard:`
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    solution: Option<String>,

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
    let moves = args.solution.as_deref().map(|moves| args.input.read_moves(moves)).transpose()?;
    let levels = match moves {
        Some(_) => vec![args.input.open_one("--solution")?],
        None => read_levels(&args.input)?,
    };
    let mut session = Session::new(levels, args.search.options(), args.speed.into());
    if let Some(moves) = &moves {
        session.load(moves).context("cannot play --solution")?;
    }
    if args.reverse && session.tape.as_ref().is_some_and(|tape| tape.game().rules() == Rules::Push)
    {
        session.act(Action::Reverse);
    }
    let exit = show(&mut session).context("the terminal failed")?;
    // The screen is gone, and the player's work should not go with it.
    if let Some(game) = session.tape.as_ref().map(tape::Tape::game).filter(|g| g.cost().moves() > 0)
    {
        let name = if game.is_solved() { "Solution" } else { "Moves" };
        output::print(&format!("{name} {}: {}\n", game.cost(), game.moves()))?;
    }
    Ok(exit)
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

fn show(session: &mut Session) -> std::io::Result<Exit> {
    let signal = interrupt::cancel();
    let style = Style::for_stream(true);
    let mut terminal = Terminal::enter()?;
    while !signal.is_cancelled() {
        session.tick();
        let frame = view::draw(session, style, terminal.size()?);
        terminal.show(&frame)?;
        let patience = if session.is_busy() { FRAME } else { 5 * FRAME };
        let action = match terminal.next_event(patience)? {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => keys::action(key),
            Some(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                frame.cell_at(mouse.column, mouse.row).map(Action::Click)
            }
            Some(Event::Paste(text)) => Some(Action::Paste(text)),
            _ => None,
        };
        match action {
            Some(Action::Quit) => return Ok(Exit::Success),
            Some(Action::Interrupt) => break,
            Some(action) => session.act(action),
            None => {}
        }
    }
    Ok(Exit::Interrupted)
}
