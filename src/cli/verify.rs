//! `verify`: replay a given solution, or every stored one.

use anyhow::{Context, Result, bail};

use super::answer::AnswerArgs;
use super::args::{AllowSolvedArgs, RulesArgs};
use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::print::text;
use super::{interrupt, output};
use crate::api::{Answer, Finding, FindingStatus, Remark};
use crate::format::matching::playable;
use crate::game::matching::without_empty_jump;
use crate::{Game, Level, Moves, Rules, SavedGame, Verdict, to_forward, verify};

#[derive(clap::Args, Debug)]
#[command(mut_arg("reverse", |it| it.conflicts_with_all(["actions", "environment"])))]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// LURD text or words, a file, `-` or `clipboard:` [default: every solution stored with the levels]
    #[arg(long, value_name = "MOVES", help_heading = "Solution")]
    solution: Option<String>,

    /// Check this certificate of a bound on pushes, or of an unsolvable level, instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["solution", "reverse"], help_heading = "Proofs")]
    certificate: Option<std::path::PathBuf>,

    #[command(flatten)]
    answers: AnswerArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    solved: AllowSolvedArgs,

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

impl Args {
    /// Replays moves that are `own` to some rules, unless the options name others.
    fn replay(&self, level: &Level, moves: &Moves, own: Rules) -> Verdict {
        match self.rules.rules() {
            Rules::Push => verify(level, moves, own),
            Rules::Pull => verify(level, moves, Rules::Pull),
            rules => verify(level, &without_empty_jump(moves), rules),
        }
    }

    /// Under `--actions` or `--environment`, text that cannot be read is a wrong answer, not an error.
    fn read_solution(&self, argument: &str) -> Result<Answer> {
        if self.answers.actions.is_some() || self.answers.environment {
            self.input.read_answer(argument, self.answers)
        } else {
            self.input.read_moves(argument).map(Answer::from)
        }
    }

    fn given(&self, item: &Item, level: &Level, answer: &Answer) -> Finding {
        let environment = self.answers.environment;
        match answer.lurd().filter(|_| !environment) {
            Some(moves) => {
                Finding::new(item, level, &self.replay(level, moves, SavedGame::new(moves).rules()))
            }
            None => Finding::of_answer(item, Game::new(level), answer, environment),
        }
    }

    fn stored(&self, item: &Item, level: &Level, game: &SavedGame) -> Finding {
        let start = Game::new(level);
        let (moves, rules) = match playable(game) {
            Ok(playable) => playable,
            Err(error) => {
                return Finding::of_answer(item, start, &Answer::default(), false).refused(error);
            }
        };
        if self.answers.environment && rules == Rules::Push {
            return Finding::of_answer(item, start, &Answer::from(moves), true);
        }
        let verdict = self.replay(level, &moves, rules);
        // Other programs end a reverse game once the boxes are home, and some jump between pulls.
        if rules == Rules::Pull
            && !verdict.solves()
            && let Ok(forward) = to_forward(level, &moves)
        {
            let mut finding = Finding::new(item, level, &verify(level, &forward, Rules::Push));
            finding.remark = Some(Remark::PlayedForwards);
            return finding;
        }
        Finding::new(item, level, &verdict)
    }

    fn is_json(&self) -> bool {
        self.json || self.format.as_deref() == Some("json")
    }

    /// What stands above a level's findings.
    fn heading(&self, item: &Item, is_first: bool) -> String {
        let board = if self.quiet { "" } else { &item.board };
        format!("{}{}{board}", if is_first { "" } else { "\n" }, item.heading())
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    // The exit code is the verdict on every game, whether or not anyone reads on.
    output::outlive_reader();
    if let Some(path) = &args.certificate {
        let is_json = args.is_json();
        let (allow_solved, is_quiet) = (args.solved.allow_solved, args.quiet);
        return super::certificate::Check { path, allow_solved, is_json, is_quiet }
            .run(&args.input);
    }
    let given = args.solution.as_ref().map(|argument| args.read_solution(argument));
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
        let stored = |(game, number): (_, usize)| {
            let mut finding = args.stored(&item, &level, game);
            (finding.saved_game, finding.saved_game_title) =
                (Some(number), SavedGame::title(game).map(str::to_owned));
            finding
        };
        // A finding holds its game's steps, so each is printed before the next is made.
        let games = item.saved_games.iter().zip(1..).filter(|_| given.is_none());
        let findings =
            given.iter().map(|it| args.given(&item, &level, it)).chain(games.map(stored));
        for (index, mut finding) in findings.enumerate() {
            if args.solved.allow_solved {
                finding = finding.allowing_solved();
            }
            output::print(&match (args.is_json(), index) {
                (true, _) => output::json_line(&finding),
                (_, 0) => {
                    args.heading(&item, checked == 0)
                        + &super::print::finding(&finding, args.verbose)
                }
                _ => super::print::finding(&finding, args.verbose),
            })?;
            checked += 1;
            solving += usize::from(finding.status == FindingStatus::Solves);
        }
    }
    if checked == 0 && exit == Exit::Success {
        bail!("nothing to verify: no solution is stored with the levels; give one with --solution");
    }
    if checked > 1 {
        output::note(format_args!("{solving} of {checked} saved games solve their levels"));
    }
    Ok(exit.max(if solving < checked { Exit::Unsolvable } else { Exit::Success }))
}
