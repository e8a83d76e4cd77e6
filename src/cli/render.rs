//! `render`: a level as SVG or PNG, or a solution as an animated GIF.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::args::SearchArgs;
use super::exit::Exit;
use super::input::{InputArgs, Item, sanitize};
use super::print::text::counted;
use super::record::{Record, Status};
use super::{interrupt, output, save, stored};
use crate::render::{Picture, Scene};
use crate::{Algorithm, Game, Level, Moves, Rules, Solver};

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    /// The picture to write: FILE.svg, FILE.png, or FILE.gif for an animation
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The moves to film; a still picture shows where they end [default for a GIF: the best
    /// stored solution, or else solve]
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    solution: Option<String>,

    /// The heading; an empty one leaves it out [default: the level's title]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The width of a cell in pixels [default: 40, less on a large board]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(4..=256))]
    cell_size: Option<u16>,

    /// Moves a second, in a GIF
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=50))]
    speed: u8,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Svg,
    Png,
    Gif,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    let path = sanitize(&args.output.to_string_lossy()).into_owned();
    let kind = match extension.to_str() {
        Some("svg") => Kind::Svg,
        Some("png") => Kind::Png,
        Some("gif") => Kind::Gif,
        _ => bail!("{path}: the name of a picture must end in .svg, .png or .gif"),
    };
    let given = args.solution.as_deref().map(|moves| args.input.read_moves(moves)).transpose()?;
    let item = args.input.open_one("render")?;
    let level =
        item.level.as_ref().map_err(|cause| anyhow!("invalid level: {}", sanitize(cause)))?;
    let moves = match given {
        None if kind == Kind::Gif => match solve(args, &item, level) {
            Ok(moves) => moves,
            Err(status) => {
                let why = match status {
                    Status::Unsolvable => "the level is proven unsolvable".to_owned(),
                    _ => format!("the search ended without an answer ({})", status.name()),
                };
                output::error(format_args!("{why}, so there is no solution to film"));
                return Ok(status.exit());
            }
        },
        given => given.unwrap_or_default(),
    };

    let start = stored::game_for(level, &moves)?;
    let mut end = start.clone();
    end.play(&moves).context("the moves are illegal")?;
    if kind == Kind::Gif && !end.is_solved() {
        output::warn("the moves do not solve the level");
    }
    let scene = Scene::of_game(if kind == Kind::Gif { &start } else { &end });
    let title = args.title.clone().or(item.title.clone());
    let title = title.unwrap_or_else(|| format!("Level {}", item.number));
    let picture = Picture::new(&scene, &sanitize(&title), &caption(&end), args.cell_size);
    let bytes = match kind {
        Kind::Svg => Ok(picture.svg().into_bytes()),
        Kind::Png => picture.png(),
        Kind::Gif => picture.gif(start, &moves, args.speed.into()),
    };
    let written = bytes.and_then(|bytes| save::replace(&args.output, Cursor::new(bytes)));
    written.with_context(|| format!("cannot write {path}"))?;
    Ok(Exit::Success)
}

/// A stored solution serves, unless the command line asks for a particular search.
fn solve(args: &Args, item: &Item, level: &Level) -> Result<Moves, Status> {
    let options = args.search.options();
    let is_default =
        options.algorithm == Algorithm::Automatic && args.search.metric.chosen().is_none();
    if is_default && let Some(moves) = stored::best_solution(item, options.metric) {
        return Ok(moves);
    }
    let record = Record::new(&item.file, item.number, None, options.metric);
    let record =
        record.with_outcome(&Solver::new(level, &options.cancel(interrupt::cancel())).run());
    record.solution.ok_or(record.status)
}

fn caption(end: &Game) -> String {
    let cost = end.cost();
    let shifts = match end.rules() {
        _ if cost.moves() == 0 => return String::new(),
        Rules::Push => counted(cost.pushes(), "push", "pushes"),
        _ => counted(cost.pushes(), "pull", "pulls"),
    };
    format!("{}, {shifts}", counted(cost.moves(), "move", "moves"))
}
