//! The help, and what is said of mistakes on the command line.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, ArgMatches, Command};

use super::exit::Exit;
use super::output;

const EXAMPLES: &str = "\
Examples:
  sokosolve level.xsb                  Solve, improve, and try to prove it
  sokosolve level.xsb -A -m            Prove the fewest moves
  cat level.xsb | sokosolve -1         Give the first solution that is found
  sokosolve set.sok -T 10 -o set.sok   Spend 10 s a level; store the solutions
  sokosolve sets/ -T 1m --use-stored --in-place --journal log
                                       Solve or improve a folder, resumably";

const EXIT_CODES: &str = "\
Exit codes (the first that applies):
  130  Interrupted; the results so far were printed
  2    Bad usage, unreadable input, no level found, or some level is invalid
  3    A limit left some level without an answer
  1    Some level is proven unsolvable
  0    Everything was solved";

pub(super) const WITHOUT_INPUT: &str = "\
sokosolve solves Sokoban levels, and proves what it claims.

Usage: sokosolve [OPTIONS] [INPUT]...

Name a level file, a directory or clipboard:, or pipe a level in. For example:

  printf '#######\\n#@ $ .#\\n#######\\n' | sokosolve

For every command and option: sokosolve --help";

/// The options of solving that `-h` shows. `--help` shows them all.
const COMMON: &str =
    "levels astar return-first by-moves limit-time memory jobs journal json output quiet";

/// What `--help` and the manual page end with.
pub(super) fn closing_text() -> String {
    format!("{EXIT_CODES}\n\n{EXAMPLES}")
}

/// Gives the options of solving a help that fits a screen or two, and ends with the examples.
fn with_short_help(command: Command) -> Command {
    let is_rare = |arg: &Arg| arg.get_long().is_some_and(|it| COMMON.split(' ').all(|c| c != it));
    command
        .mut_args(|arg| if is_rare(&arg) { arg.hide_short_help(true) } else { arg })
        .after_help(format!("These are the common options. --help lists all.\n\n{EXAMPLES}"))
        .after_long_help(closing_text())
}

/// Parses the arguments. If they ask for help or hold a mistake, it says so and gives the exit code.
pub(super) fn parse(command: Command, arguments: &[OsString]) -> Result<ArgMatches, Exit> {
    let mut command = with_short_help(command).mut_subcommand("solve", with_short_help);
    let first = arguments.get(1).and_then(|word| word.to_str()).unwrap_or_default();
    if let Some(name) = misspelt_command(&command, first) {
        output::error(format_args!("{first} is no file and no command; did you mean `{name}`?"));
        return Err(Exit::Failure);
    }
    let mut error = match command.try_get_matches_from_mut(arguments) {
        Ok(matches) => return Ok(matches),
        Err(help) if !help.use_stderr() => {
            // A reader that leaves early is no failure.
            let _ = help.print();
            return Err(Exit::Success);
        }
        Err(error) => error,
    };
    // Whoever writes `--timeout` or `--max-time` wants a limit, and `--time` is none.
    let used = command.find_subcommand(first).unwrap_or(&command);
    let unknown = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if error.kind() == clap::error::ErrorKind::UnknownArgument
        && unknown.contains("time")
        && used.get_arguments().any(|arg| arg.get_short() == Some('T'))
    {
        error.insert(ContextKind::SuggestedArg, ContextValue::String("-T".to_owned()));
        error.remove(ContextKind::Suggested);
        error.remove(ContextKind::Usage);
    }
    output::note(error.to_string().trim_end());
    Err(Exit::Failure)
}

/// The command that a word is a slip for, if the word names no file and no command itself.
fn misspelt_command<'a>(command: &'a Command, word: &str) -> Option<&'a str> {
    let is_word = word.chars().all(char::is_alphabetic) && !Path::new(word).exists();
    let names = command.get_subcommands().map(Command::get_name).chain(["help"]);
    let (slips, name) = names.map(|name| (strsim::damerau_levenshtein(word, name), name)).min()?;
    (is_word && (1..=word.len() / 3).contains(&slips)).then_some(name)
}
