//! `hint`: the next push of a solution, or the move with which the game was lost.

use anyhow::{Context, Result};

use super::args::{AllowSolvedArgs, SearchArgs};
use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::print::{self, FormatArgs, OutputFormat, Prose, text};
use super::{interrupt, output};
use crate::api::{self, Error, Question, Record, Resolution, Why};
use crate::render::{Mark, Scene, Style};
use crate::{Direction, Game, Moves, Oracle, Step, Tiling};

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    search: SearchArgs,

    /// The moves played so far: LURD text, a file, `-` or `clipboard:` [default: those under the board]
    #[arg(long, value_name = "MOVES", help_heading = "Rules")]
    after: Option<String>,

    #[command(flatten)]
    solved: AllowSolvedArgs,

    #[command(flatten)]
    format: FormatArgs,
}

/// The board with the push drawn on its box, and the hint in words.
fn shown(game: &Game, steps: &Moves, style: Option<Style>) -> (String, String) {
    let mut scene = Scene::of_game(game);
    let mut words = "The level is solved already.".to_owned();
    let walk = steps.steps().take_while(|step| !matches!(step, Step::Push(_))).count();
    if let Some(Step::Push(direction)) = steps.steps().nth(walk) {
        let rest = Moves::from_iter(steps.steps().skip(walk + 1));
        let steps = &Moves::from_iter(steps.steps().take(walk + 1));
        let mut after = game.clone();
        after.play(steps).expect("the referee has replayed these steps");
        let (arrow, way) = match (game.level().tiling(), direction) {
            (Tiling::Square | Tiling::Octo, Direction::Up) => ('^', "up".to_owned()),
            (Tiling::Square | Tiling::Octo, Direction::Down) => ('v', "down".to_owned()),
            (_, Direction::Left) => ('<', "left".to_owned()),
            (_, Direction::Right) => ('>', "right".to_owned()),
            _ => {
                let letter = direction.letter().to_ascii_uppercase();
                (letter, format!("in direction {letter}"))
            }
        };
        scene = scene.marked([after.player()], Mark::Push(arrow));
        words = format!("Hint: push the box at {} {way}, with {steps}.", after.player());
        if !rest.is_empty() {
            words += &format!(" The game has been there before, so go on with {rest}.");
        }
    }
    (style.map(|style| scene.text(style)).unwrap_or_default(), words)
}

impl Args {
    fn print(&self, question: &Question, answer: &Resolution) -> Result<()> {
        let (Question { game, options, .. }, record) = (question, &answer.record);
        let style = self.format.board_style();
        match (self.format.format(), answer.hint.clone().flatten()) {
            (OutputFormat::Text, Some(steps)) => {
                let (board, words) = shown(game, &steps, style);
                let claim = match record.is_optimal() {
                    _ if steps.is_empty() => "",
                    true => "It begins a solution that is proven optimal.\n",
                    false => "It begins a solution that is not proven optimal.\n",
                };
                let heading = text::heading(&record.file, record.level, record.title.as_deref());
                let ending = self.format.closing_lines(Some(&steps), record);
                output::print(&format!("{heading}{board}{words}\n{claim}{ending}"))
            }
            (OutputFormat::Lurd, solution) => {
                self.format.print_one(&Record { solution, ..record.clone() }, &Prose::default())
            }
            (_, steps) => {
                let why = answer.why.clone().unwrap_or_default();
                let prose = Prose {
                    board: style.map(|style| Scene::of_game(game).text(style)).unwrap_or_default(),
                    advice: text::advice(answer.ending, record, options),
                    details: text::why(&why, &game.to_level(), style),
                    extras: extras(&why, steps.as_ref()),
                };
                self.format.print_one(record, &prose)
            }
        }
    }

    fn invalid(&self, item: &Item, error: &Error) -> Result<Exit> {
        let record = Record::of(item, self.search.metric.metric()).with_error(error.clone());
        let prose = Prose { extras: extras(&Why::default(), None), ..Prose::of_board(&item.board) };
        self.format.print_one(&record, &prose).map(|()| Exit::Failure)
    }
}

/// What a hint's JSON has beyond that of solving.
fn extras(why: &Why, steps: Option<&Moves>) -> print::Extras {
    let mut fields = print::extras(why);
    fields.insert("hint".to_owned(), steps.map(Moves::as_str).into());
    fields
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let after = args.input.moves_of("--after", &args.after)?;
    let options = args.search.options();
    let item = args.input.within(&options).open_one("hint")?;
    let level = match &item.level {
        Ok(level) => level,
        Err(cause) => return args.invalid(&item, cause),
    };
    let played = match after {
        Some(moves) => {
            let mut game = Game::new(level);
            Some(game.play(&moves).map(|()| game).context("--after")?)
        }
        None => api::unfinished_game(level, &item.saved_games)?.inspect(|game| {
            let moves = text::counted(game.cost().moves(), "move", "moves");
            output::note(format_args!("note: going on from the {moves} under the board"));
        }),
    };
    let start = Question::about(level, &options.cancel(interrupt::cancel()));
    let question = Question {
        origin: (&item).into(),
        is_played: played.is_some(),
        game: played.unwrap_or(start.game),
        requires_push: !args.solved.allow_solved,
        ..start
    };
    if question.requires_push && question.game.is_solved_without_push() {
        text::note_required_push(&item.file, item.number);
    }

    args.search.limits.tune_allocator();
    let mut oracle = Oracle::new(level, &question.options).requiring_push(question.requires_push);
    let answer = api::hint(&mut oracle, &question);
    args.print(&question, &answer).map(|()| answer.record.status.exit())
}
