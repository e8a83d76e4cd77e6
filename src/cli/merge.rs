//! `merge`: add to a collection the best solutions from other files or journals.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::input::InputArgs;
use super::{interrupt, output, save};
use crate::files::merge::{MergeReport, Taken, merge};
use crate::files::wording::{counted, place};

#[derive(clap::Args, Debug)]
#[command(mut_arg("inputs", |arg| arg.value_name("FROM").required(true)
    .help("Level files, directories, archives or journals; -l selects among their levels")))]
pub(crate) struct Args {
    /// The collection that takes the solutions
    #[arg(value_name = "INTO")]
    into: PathBuf,

    #[command(flatten)]
    from: InputArgs,

    /// Print one JSON object for each solution that is taken
    #[arg(long, help_heading = "Output")]
    json: bool,
}

fn line(taken: &Taken) -> String {
    let Taken { file, level, from_file, from_level, moves, pushes, best_in, .. } = taken;
    let (to, from) = (place(file, *level), place(from_file, *from_level));
    format!("{to}: took {moves}/{pushes} from {from} (best in {})\n", best_in.join(" and "))
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    interrupt::exit_on_signal();
    let into = save::output_file(&args.into)?;
    let MergeReport { taken, lacking, is_complete } = merge(&into, &args.from)?;
    output::outlive_reader();
    for taken in &taken {
        output::print(&if args.json { output::json_line(taken) } else { line(taken) })?;
    }
    let (shown, solutions) = (into.shown(), counted(taken.len() as u64, "solution", "solutions"));
    let levels =
        counted(taken.chunk_by(|a, b| a.level == b.level).count() as u64, "level", "levels");
    output::note(format_args!("{shown} took {solutions}, for {levels}"));
    if let Some((file, number)) = lacking.first() {
        let (count, first) =
            (counted(lacking.len() as u64, "level", "levels"), place(file, *number));
        output::note(format_args!("{shown} lacks {count} with saved games, such as {first}"));
    }
    Ok(if is_complete { Exit::Success } else { Exit::Failure })
}
