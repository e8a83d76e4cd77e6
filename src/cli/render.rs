//! `render`: a level or a whole collection as SVG or PNG, or a solution as an animated GIF.

use std::ffi::OsStr;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;

use super::args::SearchArgs;
use super::exit::Exit;
use super::input::{InputArgs, Item, game_for, sanitize};
use super::print::text::place;
use super::save;
use super::{interrupt, output};
use crate::api::{self, Question, Start};
use crate::files::output::OutputFile;
use crate::files::wording::shown_path;
use crate::render::{Panel, Picture, Scene, Sheet, caption};
use crate::{Algorithm, Level, Moves, Status};

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    /// The picture to write: FILE.svg, FILE.png, or FILE.gif for an animation. Several levels
    /// make one sheet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The moves to film; a still picture shows where they end [default for a GIF: the best
    /// stored solution, or else solve]
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    solution: Option<String>,

    /// The heading; an empty one leaves it out [default: the level's title, or a sheet's file name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The width of a cell in pixels [default: 40, less on a large board or a sheet]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(4..=256))]
    cell_size: Option<u16>,

    /// Levels in each row of a sheet [default: about as many as there are rows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    columns: Option<u16>,

    /// Moves a second, in a GIF
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=50))]
    speed: u8,

    /// Print a JSON object that says what was written
    #[arg(long)]
    json: bool,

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

/// What `--json` prints.
#[derive(Serialize)]
struct Written<'a> {
    output: &'a str,
    levels: usize,
    bytes: u64,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    let path = shown_path(&args.output);
    let kind = match extension.to_str() {
        Some("svg") => Kind::Svg,
        Some("png") => Kind::Png,
        Some("gif") => Kind::Gif,
        _ => bail!("{path}: the name of a picture must end in .svg, .png or .gif"),
    };
    interrupt::exit_on_signal();
    // A file that cannot be written is reported before the search and the drawing.
    let file = &save::output_file(&args.output)?;
    let given = args.input.moves_of("--solution", &args.solution)?;
    let input = args.input.within(&args.search.options());
    if given.is_some() || kind == Kind::Gif {
        let item = input.open_one(if given.is_some() { "--solution" } else { "a GIF" })?;
        return draw_level(args, kind, file, &item, given);
    }
    let mut items = input.open().peekable();
    let first = items.next().context("no level found")?;
    match items.peek() {
        None => draw_level(args, kind, file, &first?, None),
        Some(_) => draw_sheet(args, kind, file, std::iter::once(first).chain(items)),
    }
}

/// Writes the file, which shows so many levels, from its parts.
fn write(
    args: &Args,
    file: &OutputFile,
    levels: usize,
    mut parts: impl Iterator<Item = Vec<u8>>,
) -> Result<()> {
    let mut draft = BufWriter::new(file.workspace()?);
    let mut fill = || -> io::Result<u64> {
        parts.try_for_each(|part| draft.write_all(&part))?;
        let bytes = draft.stream_position()?;
        draft.rewind().map(|()| bytes)
    };
    let bytes = fill().with_context(|| file.cannot_write())?;
    file.replace(draft.get_ref())?;
    if args.json {
        let output = &args.output.to_string_lossy();
        output::print(&output::json_line(Written { output, levels, bytes }))?;
    }
    Ok(())
}

/// Faults are reported, and the other levels are drawn.
fn draw_sheet(
    args: &Args,
    kind: Kind,
    file: &OutputFile,
    items: impl Iterator<Item = Result<Item>>,
) -> Result<Exit> {
    let (memory, mut bytes) = (args.search.options().memory.bytes(), 0);
    let (mut panels, mut files, mut exit) = (Vec::new(), Vec::new(), Exit::Success);
    let mut report = |fault: String| {
        output::error(fault);
        exit = Exit::Failure;
    };
    for item in items {
        let Ok(item) = item.inspect_err(|error| report(format!("{error:#}"))) else { continue };
        if let Err(cause) = &item.level {
            let (place, cause) = (place(&item.file, item.number), sanitize(&cause.message));
            report(format!("{place} is invalid: {cause}"));
        }
        let caption = sheet_caption(item.number, item.title.as_deref());
        let panel = Panel::new(item.level.as_ref().ok(), caption);
        bytes += panel.bytes();
        ensure!(
            bytes <= memory,
            "a sheet of more than {} of these levels does not fit in --memory; choose levels with -l",
            panels.len()
        );
        panels.push(panel);
        if files.last() != Some(&item.file) {
            files.push(item.file);
        }
    }
    let heading = match (&args.title, &files[..]) {
        (_, []) => return Ok(exit),
        (Some(title), _) => title,
        (None, [file]) if !matches!(&**file, "-" | "clipboard:") => {
            Path::new(&**file).file_name().and_then(OsStr::to_str).unwrap_or_default()
        }
        _ => "",
    };
    let sheet = Sheet::new(&panels, &sanitize(heading), args.cell_size, args.columns);
    if kind == Kind::Svg {
        write(args, file, panels.len(), sheet.svg().map(String::into_bytes))?;
    } else {
        let advise = |error| anyhow!("{error}; choose levels with -l, or write SVG");
        let png = sheet.png().map_err(advise).with_context(|| file.cannot_write())?;
        write(args, file, panels.len(), [png].into_iter())?;
    }
    Ok(exit)
}

/// A title that starts with a digit is quoted, or the two numbers would read as one.
fn sheet_caption(number: usize, title: Option<&str>) -> String {
    match title.map(sanitize).filter(|title| *title != number.to_string()) {
        Some(title) if title.starts_with(char::is_numeric) => format!("{number}. “{title}”"),
        Some(title) => format!("{number}. {title}"),
        None => number.to_string(),
    }
}

fn draw_level(
    args: &Args,
    kind: Kind,
    file: &OutputFile,
    item: &Item,
    given: Option<Moves>,
) -> Result<Exit> {
    let level = item
        .level
        .as_ref()
        .map_err(|cause| anyhow!("invalid level: {}", sanitize(&cause.message)))?;
    let moves = match given {
        None if kind == Kind::Gif => match solve(args, item, level) {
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

    let start = game_for(level, &moves)?;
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
        Kind::Gif => picture.gif(start, &moves, args.speed),
    };
    write(args, file, 1, [bytes.with_context(|| file.cannot_write())?].into_iter())?;
    Ok(Exit::Success)
}

/// A stored solution serves, unless the command line asks for a particular search.
fn solve(args: &Args, item: &Item, level: &Level) -> Result<Moves, Status> {
    let options = args.search.options();
    let is_default =
        options.algorithm == Algorithm::Automatic && args.search.metric.chosen().is_none();
    if is_default && let Some(moves) = Start::best_stored(level, &item.saved_games, &options) {
        return Ok(moves);
    }
    let record =
        api::solve(&Question { requires_push: true, ..Question::about(level, &options) }).record;
    record.solution.ok_or(record.status)
}
