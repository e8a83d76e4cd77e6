//! Runs level sets through sokosolve or a peer, one process a level, and compares runs.
//!
//! `docs/internals/benchmarks.md` has the method.

mod process;
mod program;
mod table;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use sokosolve::{Collection, Level, ReadOptions};

use program::{Kind, Program};
use table::{Row, Table};

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench levels --")]
struct Args {
    /// Level files
    #[arg(required_unless_present = "load")]
    sets: Vec<PathBuf>,

    /// The program to measure [default: the sokosolve that cargo has built]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,

    /// Which program --binary is
    #[arg(long, value_enum, default_value_t = Kind::Sokosolve)]
    kind: Kind,

    /// More options for it, parted by spaces: "-A -m"
    #[arg(long, allow_hyphen_values = true, default_value = "")]
    args: String,

    /// Seconds for each level
    #[arg(short = 'T', long, default_value = "10", value_parser = parse_seconds)]
    time: Duration,

    /// Memory for each level, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    memory: u64,

    /// Take levels N, 2N, 3N and so on of each file
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,

    /// Save each level's figures in this file
    #[arg(long, value_name = "TSV")]
    save: Option<PathBuf>,

    /// Take the figures from this file instead of running a program
    #[arg(long, value_name = "TSV", conflicts_with_all = ["sets", "peer"])]
    load: Option<PathBuf>,

    /// Show wins and losses against these saved figures
    #[arg(long, value_name = "TSV", conflicts_with = "peer")]
    against: Option<PathBuf>,

    /// Also run this program on each level, and show wins and losses against it
    #[arg(long, num_args = 2, value_names = ["KIND", "PATH"], requires = "sets")]
    peer: Vec<String>,

    /// More options for the peer
    #[arg(long, allow_hyphen_values = true, default_value = "")]
    peer_args: String,

    /// Save the peer's figures in this file
    #[arg(long, value_name = "TSV", requires = "peer")]
    save_peer: Option<PathBuf>,

    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// The chosen levels of a file, with their numbers.
fn levels(set: &Path, every: usize) -> Result<Vec<(usize, Level)>> {
    let collection = Collection::open(set, &ReadOptions::default())?;
    let chosen = (1..).zip(collection.puzzles()).skip(every - 1).step_by(every);
    chosen
        .map(|(number, puzzle)| {
            Ok((number, puzzle.level().with_context(|| format!("level {number}"))?))
        })
        .collect()
}

fn main() -> Result<()> {
    let args = Args::parse();
    let binary = args.binary.clone().unwrap_or_else(|| env!("CARGO_BIN_EXE_sokosolve").into());
    let program =
        |kind, path: &Path, options| Program::new(kind, path, options, args.time, args.memory);
    let ours = program(args.kind, &binary, &args.args)?;
    let peer = match &args.peer[..] {
        [kind, path] => {
            let kind = clap::ValueEnum::from_str(kind, true).map_err(anyhow::Error::msg)?;
            Some(program(kind, Path::new(path), &args.peer_args)?)
        }
        _ => None,
    };
    let start = |load: &Option<PathBuf>, save: &Option<PathBuf>| match load {
        Some(path) => Table::load(path),
        None => Table::create(save.as_deref()),
    };
    // The earlier run is read first, as --save may name the same file.
    let mut other = start(&args.against, &args.save_peer)?;
    let mut this = start(&args.load, &args.save)?;

    for set in &args.sets {
        let name = set.file_stem().unwrap_or_default().to_string_lossy();
        let levels = levels(set, args.every.into()).with_context(|| set.display().to_string())?;
        for (number, level) in levels {
            let measure = |program: &Program, table: &mut Table| {
                let row = program.measure(&level, Row::new(&name, number))?;
                eprintln!("{name} {number}: {} {row}", program.name());
                table.add(row)
            };
            measure(&ours, &mut this)?;
            peer.iter().try_for_each(|peer| measure(peer, &mut other))?;
        }
    }

    this.print_summary("This run");
    if args.against.is_some() || peer.is_some() {
        other.print_summary("The other");
        this.print_comparison(&other);
    }
    ensure!(!this.has_faults(), "some answer was wrong, or the program crashed");
    Ok(())
}
