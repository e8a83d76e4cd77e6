//! `hint`: the next push of a solution, or the move with which the game was lost.

use anyhow::{Context, Result};
use serde_json::json;

use super::args::{AllowSolvedArgs, SearchArgs};
use super::ending::Ending;
use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::print::{Extras, FormatArgs, OutputFormat, Prose, text};
use super::record::{LevelStatus, Record};
use super::why::Why;
use super::{answer, interrupt, memory, output};
use crate::questions::oracle::up_to_first_push;
use crate::render::{Mark, Scene, Style};
use crate::{Direction, Game, Level, Moves, Options, Oracle, Rules, Step, Tiling, verify};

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

/// What there is to say about a position.
pub(crate) struct Hint {
    pub record: Record,
    ending: Ending,
    why: Option<Why>,
}

impl Hint {
    /// `game` is the item's level after any moves that were `played`.
    pub fn find(oracle: &mut Oracle, item: &Item, game: (&Game, bool), options: &Options) -> Self {
        let outcome = oracle.solve(game.0);
        let record = Record::of(item, options.metric).with_outcome(&outcome);
        let why = (record.status == LevelStatus::Unsolvable)
            .then(|| Why::after_search(oracle, game, &record, options));
        Self { record, ending: Ending::of(&outcome), why }
    }

    fn steps(&self) -> Option<Moves> {
        self.record.solution.as_ref().map(up_to_first_push)
    }

    /// What its JSON has beyond that of solving.
    pub fn fields(&self) -> Extras {
        let mut fields = Why::fields(self.why.as_ref());
        fields.insert("hint", json!(self.steps().as_ref().map(Moves::as_str)));
        fields
    }
}

/// The last unfinished game under a level's board, as far as it had been played.
pub(crate) fn pasted_game(item: &Item, level: &Level) -> Result<Option<Game>> {
    for saved in item.saved_games.iter().rev().filter(|game| game.rules() == Rules::Push) {
        if saved.title().is_some_and(|title| title.to_lowercase().contains("solution")) {
            continue;
        }
        let mut all = saved.clone();
        if let Some(played) = saved.position() {
            all.set_moves(&first_letters(&saved.moves()?, played), None);
        }
        let moves = all.moves().context("the moves under the board")?;
        if !verify(level, &moves, Rules::Push).solves() {
            let mut game = Game::new(level);
            game.play(&moves).context("the moves under the board")?;
            return Ok(Some(game));
        }
    }
    Ok(None)
}

/// The steps that the first so many letters of some moves spell.
fn first_letters(moves: &Moves, mut letters: usize) -> Moves {
    let fits = |step: &Step| {
        let length = if let Step::Select(path) = step { path.len() } else { 1 };
        letters.checked_sub(length).map(|left| letters = left).is_some()
    };
    moves.steps().take_while(fits).collect()
}

/// The board with the push drawn on its box, and the hint in words.
fn shown(game: &Game, steps: &Moves, style: Option<Style>) -> (String, String) {
    let mut scene = Scene::of_game(game);
    let mut words = "The level is solved already.".to_owned();
    if let Some(Step::Push(direction)) = steps.steps().last() {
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
    }
    (style.map(|style| scene.text(style)).unwrap_or_default(), words)
}

impl Args {
    fn print(&self, game: &Game, hint: &Hint, options: &Options) -> Result<()> {
        let Hint { record, ending, why } = hint;
        let is_terminal = std::io::IsTerminal::is_terminal(&std::io::stdout());
        let style = (!self.format.quiet).then(|| Style::for_stream(is_terminal));
        match (self.format.format(), hint.steps()) {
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
            _ => {
                let lines = |why: &Why| why.lines(&game.to_level(), style);
                let prose = Prose {
                    board: style.map(|style| Scene::of_game(game).text(style)).unwrap_or_default(),
                    advice: ending.advice(false, false, options),
                    details: why.as_ref().map(lines).unwrap_or_default(),
                    extras: hint.fields(),
                };
                self.format.print_one(record, &prose)
            }
        }
    }

    fn invalid(&self, item: &Item, cause: &str) -> Result<Exit> {
        let record =
            Record::of(item, self.search.metric.metric()).failed(LevelStatus::Invalid, cause);
        let hint = Hint { record, ending: Ending::Failed, why: None };
        let prose = Prose { board: item.board.clone(), extras: hint.fields(), ..Prose::default() };
        self.format.print_one(&hint.record, &prose).map(|()| Exit::Failure)
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let after = args.after.as_ref().map(|argument| args.input.read_moves(argument));
    let after = after.transpose().context("--after")?;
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
        None => pasted_game(&item, level)?.inspect(|game| {
            let moves = text::counted(game.cost().moves(), "move", "moves");
            output::note(format_args!("note: going on from the {moves} under the board"));
        }),
    };
    let (is_played, game) = (played.is_some(), played.unwrap_or_else(|| Game::new(level)));
    let requires_push = !args.solved.allow_solved;
    if requires_push && answer::is_solved_without_push(&game) {
        text::note_required_push(&item.file, item.number);
    }

    let limits = &args.search.limits;
    memory::tune_allocator(limits.memory(), limits.threads());
    let options = options.cancel(interrupt::cancel());
    let mut oracle = Oracle::new(level, &options).requiring_push(requires_push);
    let hint = Hint::find(&mut oracle, &item, (&game, is_played), &options);
    args.print(&game, &hint, &options).map(|()| hint.record.status.exit())
}
