//! The command-line program: the table of commands, and how a run ends.

mod answer;
mod args;
mod batch;
mod certificate;
mod ending;
mod exit;
mod finding;
mod hint;
mod interrupt;
mod journal;
mod manual;
mod memory;
mod merge;
mod output;
mod print;
#[cfg(feature = "python")]
mod python;
mod query;
mod record;
mod report;
mod solve;
mod why;

mod convert;
mod input;
mod save;
mod verify;

mod analyze;
mod optimize;
mod play;
mod render;
mod review;
mod route;
mod stored;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Exit;

const EXAMPLES: &str = "\
Examples:
  sokosolve level.xsb                   Solve a level, improve the answer, and try to prove it
  sokosolve level.xsb -A -m             Prove the fewest moves
  cat level.xsb | sokosolve -1          Give the first solution to a piped level
  sokosolve set.sok -T 10 -o set.sok    Spend up to 10 s a level, and store the solutions
  sokosolve sets/ -T 1m --journal log   Run a batch that can be stopped and resumed
  sokosolve sets/ -T 1m --use-stored --in-place --journal log
                                        Solve what is unsolved in a folder, and improve the rest";

const EXIT_CODES: &str = "\
Exit codes (the first that applies):
  130  Interrupted; the results so far were printed
  2    Bad usage, unreadable input, no level found, or some level is invalid
  3    A limit left some level without an answer
  1    Some level is proven unsolvable
  0    Everything was solved";

const SHORT_HELP: &str = "\
sokosolve solves Sokoban levels, and proves what it claims.

Usage: sokosolve [OPTIONS] [INPUT]...

Name a level file, a directory or clipboard:, or pipe a level in. For example:

  printf '#######\\n#@ $ .#\\n#######\\n' | sokosolve

For every command and option: sokosolve --help";

#[derive(Parser)]
#[command(name = "sokosolve", version, about, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(before_help = EXAMPLES, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    solve: solve::Args,

    /// Keep no FILE.~N~ of a file that loses levels or saved games by being written
    #[arg(long, global = true, help_heading = "Output")]
    no_backup: bool,
}

// Each command's arguments, and its `run`, live in the file of its name.
#[derive(Subcommand)]
enum Command {
    /// Solve levels; this is the default, so the word can be left out
    Solve(Box<solve::Args>),
    /// Check a solution, or every solution stored with the levels
    Verify(verify::Args),
    /// Show the next push from a position, or the move with which the game was lost
    Hint(hint::Args),
    /// Answer requests about positions, a line of JSON for each, for other programs
    Query(query::Args),
    /// Write levels in another format; select, sort, rotate, mirror, trim, or drop duplicates
    Convert(convert::Args),
    /// Add to a collection the best solutions from other files or journals
    Merge(merge::Args),
    /// Shorten a given solution, or those stored with the levels
    Optimize(optimize::Args),
    /// Describe levels without solving them
    Analyze(analyze::Args),
    /// Find spare cells, other solutions and shortcuts, and rate the difficulty
    Review(review::Args),
    /// Play levels, and watch solutions and searches, in a full-screen view
    Play(play::Args),
    /// Find the best way for one box, or for the player
    Route(route::Args),
    /// Draw a level as SVG or PNG, or a solution as an animated GIF
    Render(render::Args),
    /// Merge journals into one result for each level, compare runs, and plot them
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
            output::note(SHORT_HELP);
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
        Command::Play(args) => play::run(&args),
        Command::Route(args) => route::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::page(&args),
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    // Windows' shells leave wildcards to the program.
    run_with(wild::args_os().collect()).code().into()
}

fn run_with(arguments: Vec<OsString>) -> Exit {
    // Asking switches escape codes on.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    let exit = run(Cli::parse_from(arguments)).unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Exit::Success;
        }
        output::error(format_args!("{error:#}"));
        Exit::Failure
    });
    if interrupt::is_raised() { Exit::Interrupted } else { exit }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
