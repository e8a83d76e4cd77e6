//! `verify`: replay a given solution, or every stored one.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::args::RulesArgs;
use super::exit::Exit;
use super::input::{InputArgs, Item, sanitize};
use super::print::text;
use super::{interrupt, matching, output};
use crate::{Level, Moves, Rules, Ruling, SavedGame, Verdict, to_forward, verify};

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// LURD text, a file, `-` or `clipboard:` [default: every solution stored with the levels]
    #[arg(long, value_name = "MOVES", help_heading = "Solution")]
    solution: Option<String>,

    #[command(flatten)]
    rules: RulesArgs,

    /// How to print the results
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"], help_heading = "Output")]
    format: Option<String>,

    /// Print one JSON object for each solution
    #[arg(long, overrides_with = "format", help_heading = "Output")]
    json: bool,

    /// Show no board
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,

    /// Also print the moves as played, with a capital for each push
    #[arg(short, long, help_heading = "Output")]
    verbose: bool,
}

/// The finding on one solution. Its measures cover the steps before any illegal one.
#[derive(Serialize)]
struct Finding<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    /// The place among the level's saved games, from 1, unless it came from `--solution`.
    saved_game: Option<usize>,
    saved_game_title: Option<&'a str>,
    status: &'static str,
    solution: String,
    moves: u32,
    pushes: u32,
    box_lines: u32,
    box_changes: u32,
    pushing_sessions: u32,
    player_lines: u32,
    /// The number of the illegal step.
    step: Option<usize>,
    error: Option<String>,
    #[serde(skip)]
    remark: Option<String>,
}

impl<'a> Finding<'a> {
    fn new(item: &'a Item, verdict: &Verdict) -> Self {
        let (status, illegal) = match verdict.ruling() {
            Ruling::Solves => ("solves", None),
            Ruling::Incomplete => ("incomplete", None),
            Ruling::Illegal(step) => ("illegal", Some(step)),
        };
        let measures = verdict.measures();
        let solved_early = verdict
            .solved_after()
            .filter(|&steps| illegal.is_some() || steps < verdict.moves().steps().count());
        Self {
            file: &item.file,
            level: item.number,
            title: item.title.as_deref(),
            saved_game: None,
            saved_game_title: None,
            status,
            solution: verdict.moves().to_string(),
            moves: measures.cost().moves(),
            pushes: measures.cost().pushes(),
            box_lines: measures.box_lines(),
            box_changes: measures.box_changes(),
            pushing_sessions: measures.pushing_sessions(),
            player_lines: measures.player_lines(),
            step: illegal.map(|step| step.number()),
            error: illegal.map(ToString::to_string),
            remark: match solved_early {
                Some(steps) => Some(format!("The level is solved after step {steps}.")),
                None if status == "incomplete"
                    && item.level.as_ref().is_ok_and(Level::has_labels) =>
                {
                    Some("Its boxes have labels; --ignore-labels plays it without them.".to_owned())
                }
                None => None,
            },
        }
    }

    fn text(&self, verbose: bool) -> String {
        let Self { moves, pushes, box_lines, box_changes, pushing_sessions, player_lines, .. } =
            self;
        let mut text = match (self.saved_game, self.saved_game_title) {
            (Some(number), Some(title)) => format!("Saved game {number} ({})", sanitize(title)),
            (Some(number), None) => format!("Saved game {number}"),
            (None, _) => "The solution".to_owned(),
        };
        text += &match (self.status, &self.error) {
            (_, Some(error)) => format!(" is illegal: {error}."),
            ("solves", _) => format!(" solves the level in {moves}/{pushes}."),
            _ => format!(" is incomplete: after {moves}/{pushes} the level is not solved."),
        };
        text.extend(self.remark.iter().map(|remark| format!(" {remark}")));
        if self.error.is_none() {
            text += &format!(
                "\n  Measures {moves}/{pushes}/{box_lines}/{box_changes}/{pushing_sessions}/\
                 {player_lines}: moves {moves}, pushes {pushes}, box lines {box_lines}, box changes \
                 {box_changes}, pushing sessions {pushing_sessions}, player lines {player_lines}"
            );
        }
        if verbose {
            text += &format!("\n  Played: {}", self.solution);
        }
        text + "\n"
    }
}

impl Args {
    /// Replays moves that are `own` to some rules, unless the options name others.
    fn replay(&self, level: &Level, moves: &Moves, own: Rules) -> Verdict {
        match self.rules.rules() {
            Rules::Push => verify(level, moves, own),
            Rules::Pull => verify(level, moves, Rules::Pull),
            rules => verify(level, &matching::without_empty_jump(moves), rules),
        }
    }

    fn stored<'a>(&self, item: &'a Item, level: &Level, game: &'a SavedGame) -> Finding<'a> {
        let (moves, rules) = match matching::playable(game) {
            Ok(playable) => playable,
            Err(error) => {
                let empty = Finding::new(item, &verify(level, &Moves::new(), Rules::Push));
                return Finding { status: "illegal", error: Some(error.to_string()), ..empty };
            }
        };
        let verdict = self.replay(level, &moves, rules);
        // Other programs end a reverse game once the boxes are home, and some jump between pulls.
        if rules == Rules::Pull
            && !verdict.solves()
            && let Ok(forward) = to_forward(level, &moves)
        {
            let remark = Some("These are its counts when played forwards.".to_owned());
            return Finding { remark, ..Finding::new(item, &verify(level, &forward, Rules::Push)) };
        }
        Finding::new(item, &verdict)
    }

    fn print(&self, item: &Item, findings: &[Finding], is_first: bool) -> Result<()> {
        if self.json || self.format.as_deref() == Some("json") {
            let line = |finding| serde_json::to_string(finding).map(|line| line + "\n");
            return output::print(&findings.iter().map(line).collect::<Result<String, _>>()?);
        }
        let mut text = String::from(if is_first { "" } else { "\n" });
        text += &text::heading(&item.file, item.number, item.title.as_deref());
        text += if self.quiet { "" } else { &item.board };
        text.extend(findings.iter().map(|finding| finding.text(self.verbose)));
        output::print(&text)
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    // The exit code is the verdict on every game, whether or not anyone reads on.
    output::outlive_reader();
    let given = args.solution.as_ref().map(|argument| args.input.read_moves(argument));
    let given = given.transpose().context("--solution")?;
    let items = match given {
        Some(_) => Box::new(std::iter::once(args.input.open_one("--solution"))),
        None => args.input.open(),
    };
    let (mut exit, mut checked, mut solving) = (Exit::Success, 0, 0);
    for item in items {
        let level = item.and_then(|item| match item.level.clone() {
            Ok(level) => Ok((item, level)),
            Err(cause) => bail!("{} is invalid: {cause}", text::place(&item.file, item.number)),
        });
        let Ok((item, level)) = level.inspect_err(|error| output::error(format_args!("{error:#}")))
        else {
            exit = Exit::Failure;
            continue;
        };
        let stored = |(game, number)| Finding {
            saved_game: Some(number),
            saved_game_title: SavedGame::title(game),
            ..args.stored(&item, &level, game)
        };
        let findings: Vec<_> = match &given {
            Some(moves) => {
                vec![Finding::new(
                    &item,
                    &args.replay(&level, moves, SavedGame::new(moves).rules()),
                )]
            }
            None => item.saved_games.iter().zip(1..).map(stored).collect(),
        };
        if !findings.is_empty() {
            args.print(&item, &findings, checked == 0)?;
        }
        checked += findings.len();
        solving += findings.iter().filter(|finding| finding.status == "solves").count();
    }
    if checked == 0 && exit == Exit::Success {
        bail!("nothing to verify: no solution is stored with the levels; give one with --solution");
    }
    if checked > 1 {
        output::note(format_args!("{solving} of {checked} saved games solve their levels"));
    }
    Ok(exit.max(if solving < checked { Exit::Unsolvable } else { Exit::Success }))
}
