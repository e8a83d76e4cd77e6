//! The command-line program: arguments, prose and `play`. This file has the table of commands.
//!
//! Only this part knows flags and the terminal. What a command can do belongs in `api` or `files`.

mod analyze;
mod answer;
mod args;
mod batch;
mod certificate;
mod convert;
mod exit;
mod generate;
mod hint;
mod input;
mod interrupt;
mod manual;
mod merge;
mod optimize;
mod output;
mod play;
mod print;
mod query;
mod render;
mod report;
mod review;
mod route;
mod save;
mod solve;
mod usage;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use exit::Exit;

#[derive(Parser)]
#[command(name = "sokosolve", version, about, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    solve: solve::Args,

    /// Keep no FILE.~N~ of a file that loses anything by being written
    #[arg(long, global = true, help_heading = "Output")]
    no_backup: bool,
}

// Each command's arguments, and its `run`, live in the file of its name.
#[derive(Subcommand)]
enum Command {
    /// Solve levels; this word can be left out
    Solve(Box<solve::Args>),
    /// Check a solution, or every solution stored with the levels
    Verify(verify::Args),
    /// Show the next push, or the move that lost the game
    Hint(hint::Args),
    /// Answer other programs' requests, a line of JSON for each
    Query(query::Args),
    /// Change the format; select, sort, turn, trim or drop duplicates
    Convert(convert::Args),
    /// Add to a collection the best solutions from other files
    Merge(merge::Args),
    /// Shorten a given solution, or those stored with the levels
    Optimize(optimize::Args),
    /// Describe levels without solving them
    Analyze(analyze::Args),
    /// Find spare cells and shortcuts, and rate the difficulty
    Review(review::Args),
    /// Make levels, each with a solution that is proven optimal
    Generate(generate::Args),
    /// Play levels, and watch solutions and searches
    Play(play::Args),
    /// Find the best way for one box, or for the player
    Route(route::Args),
    /// Draw a level as SVG or PNG, or a solution as an animated GIF
    Render(render::Args),
    /// Merge journals, compare runs, and plot them
    Report(report::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionArgs),
    /// Print the manual page
    Man(manual::PageArgs),
}

fn run(cli: Cli) -> anyhow::Result<Exit> {
    if cli.no_backup {
        save::skip_backups();
    }
    match cli.command.unwrap_or_else(|| Command::Solve(Box::new(cli.solve))) {
        Command::Solve(args) if args.lacks_input() => {
            output::note(usage::WITHOUT_INPUT);
            Ok(Exit::Failure)
        }
        Command::Solve(args) => solve::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Hint(args) => hint::run(&args),
        Command::Query(args) => query::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Optimize(args) => optimize::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Review(args) => review::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Route(args) => route::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::page(&args, Cli::command()),
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    // Windows' shells leave wildcards to the program.
    run_with(wild::args_os().collect()).into()
}

/// Runs the program on these arguments, and returns its exit code.
pub(crate) fn run_with(arguments: Vec<OsString>) -> u8 {
    // Asking switches escape codes on.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    let exit = match usage::parse(Cli::command(), &arguments) {
        Ok(matches) => Cli::from_arg_matches(&matches).map_err(Into::into).and_then(run),
        Err(exit) => Ok(exit),
    };
    output::count_hidden_warnings();
    let exit = exit.unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Exit::Success;
        }
        output::error(format_args!("{error:#}"));
        Exit::Failure
    });
    if interrupt::is_raised() { Exit::Interrupted } else { exit }.code()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        <super::Cli as super::CommandFactory>::command().debug_assert();
    }
}
