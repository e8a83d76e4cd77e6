//! `route`: the best way for one box, or for the player, while the other boxes stay put.

use anyhow::{Context, Result, bail};

use super::args::MetricArgs;
use super::exit::Exit;
use super::input::InputArgs;
use super::output;
use super::print::text::counted;
use super::print::{FormatArgs, OutputFormat, Prose, extras};
use crate::api::{self, Question, Record, RouteRequest};
use crate::render::{Mark, Scene};
use crate::{Options, Position, Status};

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
    let after = args.input.moves_of("--after", &args.after)?;
    let item = args.input.open_one("route")?;
    let (metric, style) = (args.metric.metric(), output::style());
    let blank = Record::of(&item, metric);
    let print = |record: Record, prose| {
        args.format.print_one(&record, &prose).map(|()| record.status.exit())
    };
    let level = match &item.level {
        Ok(level) => level,
        Err(cause) => return print(blank.with_error(cause.clone()), Prose::of_board(&item.board)),
    };
    let mut question = Question::about(level, &Options::new().metric(metric));
    question.origin = (&item).into();
    question.game.play(&after.unwrap_or_default()).context("--after is illegal")?;
    let scene = Scene::of_game(&question.game);
    let mut prose = Prose::of_board(&scene.text(style));
    let [cargo, to] = [args.cargo, args.to].map(|it| it.map(|at| [at.x(), at.y()]));
    let routing = match api::route(&question, &RouteRequest { cargo, to }) {
        Ok(routing) => routing,
        Err(error) => {
            return print(Record { status: Status::Error, ..blank.with_error(error) }, prose);
        }
    };

    let subject = args.cargo.map_or("the player".to_owned(), |at| format!("the box at {at}"));
    if let Some(to) = args.to.filter(|_| routing.record.solution.is_none()) {
        prose.advice = format!("No route brings {subject} to {to} while the rest stays put.");
    }
    match (routing.reachable, args.format.format()) {
        (None, _) => print(routing.record, prose),
        (Some(cells), OutputFormat::Json) => {
            prose.extras = extras(serde_json::json!({ "reachable": cells }));
            print(routing.record, prose)
        }
        (Some(cells), OutputFormat::Text) => {
            let mut text = item.heading();
            if !args.format.quiet {
                text += &scene.marked(cells.iter().copied(), Mark::Reach).text(style);
            }
            let list = Vec::from_iter(cells.iter().map(Position::to_string)).join(" ");
            let (symbol, count) =
                (Mark::Reach.symbol(), counted(cells.len() as u64, "cell", "cells"));
            text += &format!("Within reach ({symbol}) of {subject}, {count}: {list}\n");
            output::print(&text).map(|()| Exit::Success)
        }
        _ => bail!("without --to, route prints only text or JSON"),
    }
}
