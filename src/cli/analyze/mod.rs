//! `analyze`: describes levels without solving them.

mod text;

use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Result, bail};

use super::exit::Exit;
use super::input::{InputArgs, Item};
use super::output;
use super::print::{FormatArgs, OutputFormat};
use crate::api::{AnalyzeRequest, Description};
use crate::files::machine::default_threads;

/// The most levels that are read ahead, and the most that are described between two writes.
const ROUND: usize = 2048;
/// The fewest levels that are worth a thread.
const SHARE: usize = 16;

#[derive(clap::Args, Debug)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    view: View,

    /// Threads in all [default: every core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

// What is printed about each level.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Output")]
struct View {
    /// How descriptions are printed
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,

    /// The same as --format json
    #[arg(long, overrides_with = "format")]
    json: bool,

    /// Only sizes, counts and validity, which is the fastest way to list a collection
    #[arg(long)]
    brief: bool,

    /// Hide the board
    #[arg(short, long)]
    quiet: bool,

    /// In JSON, list the cells of each feature
    #[arg(short, long)]
    verbose: bool,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    describe_all(&args.input, &args.view, args.jobs.map_or_else(default_threads, usize::from))
}

/// What `-N` does in place of solving.
pub(crate) fn instead(input: &InputArgs, args: &FormatArgs, threads: usize) -> Result<Exit> {
    let json = match args.format() {
        OutputFormat::Text => false,
        OutputFormat::Json => true,
        _ => bail!("-N prints only text or JSON"),
    };
    let view = View {
        format: String::new(),
        json,
        brief: false,
        quiet: args.quiet,
        verbose: args.verbose,
    };
    describe_all(input, &view, threads)
}

/// Describes whatever has been read by now, so a slow pipe gets its answers at once.
fn describe_all(input: &InputArgs, view: &View, threads: usize) -> Result<Exit> {
    let (sender, receiver) = sync_channel(ROUND);
    let mut items = input.open_with(true);
    let reader = thread::spawn(move || _ = items.try_for_each(|item| sender.send(item).ok()));
    let (mut exit, mut is_first) = (Exit::Success, true);
    while let Ok(first) = receiver.recv() {
        let mut round = Vec::new();
        for item in [first].into_iter().chain(receiver.try_iter().take(ROUND)) {
            if !item.as_ref().is_ok_and(|item| item.level.is_ok()) {
                exit = Exit::Failure;
            }
            round.extend(item.inspect_err(|error| output::error(format_args!("{error:#}"))));
        }
        let describe = |items: &[Item]| String::from_iter(items.iter().map(|i| view.describe(i)));
        let text: String = thread::scope(|scope| {
            let mut shares = round.chunks(round.len().div_ceil(threads).max(SHARE));
            let own = shares.next().unwrap_or_default();
            let others = Vec::from_iter(shares.map(|share| scope.spawn(move || describe(share))));
            let others = others.into_iter().map(|other| other.join().expect("a worker panicked"));
            [describe(own)].into_iter().chain(others).collect()
        });
        output::print(if is_first { text.trim_start_matches('\n') } else { &text })?;
        is_first &= text.is_empty();
    }
    Ok(if reader.join().is_ok() { exit } else { Exit::Failure })
}

impl View {
    /// A line of JSON, or a blank line and a block of text.
    fn describe(&self, item: &Item) -> String {
        let is_json = self.json || self.format == "json";
        let request = AnalyzeRequest { brief: self.brief, cells: self.verbose || !is_json };
        let description = match &item.level {
            Ok(level) => Description::of(item.into(), level, &request),
            Err(cause) => Description::invalid(item.into(), cause.clone()),
        };
        if is_json {
            output::json_line(description)
        } else {
            "\n".to_owned() + &text::block(item, &description, (!self.quiet).then(output::style))
        }
    }
}
