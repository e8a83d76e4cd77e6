//! `route`: the best way for one box, or for the player, while the other boxes stay put.

use std::io::IsTerminal;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::args::MetricArgs;
use super::exit::Exit;
use super::input::InputArgs;
use super::output;
use super::print::text::{counted, heading};
use super::print::{FormatArgs, OutputFormat, Prose};
use super::record::{LevelStatus, Record};
use crate::render::{Mark, Scene, Style};
use crate::{Game, Moves, Position, Proven, reachable, route};

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    /// The box to move, counted from 0,0 at the top left [default: the player walks]
    #[arg(long = "box", value_name = "X,Y", value_parser = parse_position)]
    cargo: Option<Position>,

    /// Where it is to go [default: show every cell that it can reach]
    #[arg(long, value_name = "X,Y", value_parser = parse_position)]
    to: Option<Position>,

    /// Play these moves first: LURD text, a file, `-` or `clipboard:`
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    metric: MetricArgs,

    #[command(flatten)]
    format: FormatArgs,
}

fn parse_position(text: &str) -> Result<Position, &'static str> {
    let parse =
        |(x, y): (&str, &str)| Some(Position::new(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.split_once(',').and_then(parse).ok_or("expected a column and a row from 0, such as 3,2")
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let after = args.after.as_deref().map(|moves| args.input.read_moves(moves)).transpose()?;
    let item = args.input.open_one("route")?;
    let record = Record::of(&item, args.metric.metric());
    let mut prose = Prose { board: item.board, ..Prose::default() };
    let record = match &item.level {
        Err(cause) => record.failed(LevelStatus::Invalid, cause),
        Ok(level) => {
            let mut game = Game::new(level);
            game.play(&after.unwrap_or_default()).context("--after is illegal")?;
            let scene = Scene::of_game(&game);
            let style = Style::for_stream(std::io::stdout().is_terminal());
            prose.board = scene.text(style);
            let found = match args.to {
                Some(to) => find(args, &game, to, record.clone(), &mut prose),
                None => match reachable(&game, args.cargo) {
                    Ok(cells) => return show_reach(args, record, scene, style, &cells),
                    Err(error) => Err(error.into()),
                },
            };
            found.unwrap_or_else(|error| record.failed(LevelStatus::Error, error))
        }
    };
    args.format.print_one(&record, &prose)?;
    Ok(record.status.exit())
}

fn subject(args: &Args) -> String {
    args.cargo.map_or("the player".to_owned(), |at| format!("the box at {at}"))
}

fn find(
    args: &Args,
    game: &Game,
    to: Position,
    record: Record,
    prose: &mut Prose,
) -> Result<Record> {
    let start = Instant::now();
    let found = route(game, args.cargo, to, record.metric)?;
    let record = Record { seconds: start.elapsed().as_secs_f64(), ..record };
    let Some(moves) = found else {
        let subject = subject(args);
        prose.advice = format!("No route brings {subject} to {to} while the rest stays put.");
        return Ok(Record { status: LevelStatus::Unsolvable, ..record });
    };
    let mut replay = game.clone();
    replay.play(&moves).context("the referee refuses the route")?;
    let id = args.cargo.and_then(|at| game.box_at(at));
    ensure!(id.map_or(replay.player(), |id| replay.boxes()[id]) == to, "the route ends elsewhere");
    Ok(Record {
        status: LevelStatus::Solved,
        proven: Proven::Both,
        lower_bound: Some(record.metric.rank(moves.cost()).0),
        solution: Some(moves),
        ..record
    })
}

/// The JSON of a request without `--to`.
#[derive(Serialize)]
struct Reach {
    #[serde(flatten)]
    result: serde_json::Value,
    reachable: Vec<[u16; 2]>,
}

fn show_reach(
    args: &Args,
    record: Record,
    scene: Scene,
    style: Style,
    cells: &[Position],
) -> Result<Exit> {
    let text = match args.format.format() {
        OutputFormat::Text => {
            let mut text = heading(&record.file, record.level, record.title.as_deref());
            if !args.format.quiet {
                text += &scene.marked(cells.iter().copied(), Mark::Reach).text(style);
            }
            let list: Vec<_> = cells.iter().map(Position::to_string).collect();
            let count = counted(cells.len() as u64, "cell", "cells");
            let (symbol, subject) = (Mark::Reach.symbol(), subject(args));
            text + &format!("Within reach ({symbol}) of {subject}, {count}: {}\n", list.join(" "))
        }
        OutputFormat::Json => {
            // The route to the cell where it already stands, with one field more.
            let solution = Some(Moves::new());
            let record =
                Record { status: LevelStatus::Solved, proven: Proven::Both, solution, ..record };
            let result = serde_json::from_str(&args.format.render(0, &record, &Prose::default()))?;
            let reachable = cells.iter().map(|at| [at.x(), at.y()]).collect();
            serde_json::to_string(&Reach { result, reachable })? + "\n"
        }
        _ => bail!("without --to, route prints only text or JSON"),
    };
    output::print(&text).map(|()| Exit::Success)
}
