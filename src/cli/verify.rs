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

    fn print(&self, item: &Item, findings: &[Finding], is_first: bool) -> Result<()> {
        if self.json || self.format.as_deref() == Some("json") {
            let line = |finding| serde_json::to_string(finding).map(|line| line + "\n");
            return output::print(&findings.iter().map(line).collect::<Result<String, _>>()?);
        }
        let mut text = String::from(if is_first { "" } else { "\n" });
        text += &text::heading(&item.file, item.number, item.title.as_deref());
        text += if self.quiet { "" } else { &item.board };
        text.extend(findings.iter().map(|finding| super::print::finding(finding, self.verbose)));
        output::print(&text)
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    // The exit code is the verdict on every game, whether or not anyone reads on.
    output::outlive_reader();
    if let Some(path) = &args.certificate {
        let is_json = args.json || args.format.as_deref() == Some("json");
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
        let mut findings: Vec<_> = match &given {
            Some(answer) => vec![args.given(&item, &level, answer)],
            None => item.saved_games.iter().zip(1..).map(stored).collect(),
        };
        if args.solved.allow_solved {
            findings = findings.into_iter().map(Finding::allowing_solved).collect();
        }
        if !findings.is_empty() {
            args.print(&item, &findings, checked == 0)?;
        }
        checked += findings.len();
        solving +=
            findings.iter().filter(|finding| finding.status == FindingStatus::Solves).count();
    }
    if checked == 0 && exit == Exit::Success {
        bail!("nothing to verify: no solution is stored with the levels; give one with --solution");
    }
    if checked > 1 {
        output::note(format_args!("{solving} of {checked} saved games solve their levels"));
    }
    Ok(exit.max(if solving < checked { Exit::Unsolvable } else { Exit::Success }))
}
