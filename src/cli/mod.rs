//! The command-line program: the table of commands, and how a run ends.

mod args;
mod exit;
mod interrupt;
mod memory;
mod output;
mod print;
mod record;

mod input;

mod render;
mod route;
mod stored;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Exit;

#[derive(Parser)]
#[command(name = "sokosolve", version, about, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

/// Each command's arguments, and its `run`, live in the file of its name.
#[derive(Subcommand)]
enum Command {
    /// Find the best way for one box, or for the player
    Route(route::Args),
    /// Draw a level as SVG or PNG, or a solution as an animated GIF
    Render(render::Args),
}

fn run(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Route(args) => route::run(&args),
        Command::Render(args) => render::run(&args),
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let exit = cli.command.map_or(Ok(Exit::Failure), run).unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Exit::Success;
        }
        output::error(format_args!("{error:#}"));
        Exit::Failure
    });
    if interrupt::is_raised() { Exit::Interrupted } else { exit }.into()
}
