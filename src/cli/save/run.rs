//! `-o FILE` and `--in-place`: the solutions of a run, stored with their levels.
//!
//! Solutions wait in a temporary file, and so does a copy of the input as it was read. So memory
//! does not grow with the collection, and no input is read twice.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use super::in_place::InPlace;
use super::solution::LevelResult;
use super::target::{self, Target};
use crate::cli::batch::lock;
use crate::cli::exit::Exit;
use crate::cli::input::{Copies, FileLevel, InputArgs, Items};
use crate::cli::{interrupt, journal, output};
use crate::files::temporary::SpooledValues;
use crate::{Format, Metric};

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub(crate) struct SaveArgs {
    /// Also write the collection with its solutions, in the format that the extension names
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Write each input file back with its own solutions
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
}

impl SaveArgs {
    /// Opens the input, and what will store its solutions. It fails at once if that cannot be done.
    pub fn open(
        &self,
        input: &InputArgs,
        is_eager: bool,
        metric: Metric,
        journal: Option<&Path>,
    ) -> Result<(Items, Option<Save>)> {
        let in_place = |only| {
            let save = Save(Plan::InPlace(InPlace::new(only, input.read_options(), metric)));
            Ok((input.open_with(is_eager), Some(save)))
        };
        if self.in_place {
            ensure!(
                input.is_on_disk(),
                "--in-place needs files or directories; use -o for a stream"
            );
            return in_place(None);
        }
        let Some(path) = &self.output else { return Ok((input.open_with(is_eager), None)) };
        let file = super::level_file(path, Some(input))?;
        ensure!(
            !journal.is_some_and(|it| file.is(it)),
            "{}: it is the journal",
            file.cannot_write()
        );
        if input.inputs.len() <= 1 && input.names(path) {
            return in_place(Some(file));
        }
        if Format::from_path(path) == Some(Format::Slc) {
            output::warn("SLC cannot hold solutions; to keep them, name a .sok or .json file");
        }
        let (items, copies) = input.without(file.name()).open_copied(is_eager)?;
        let rewrite = Rewrite {
            target: Target::new(Some(file), target::options_for(path), input)?,
            copies,
            metric,
            results: SpooledValues::new()?,
            offsets: HashMap::new(),
        };
        Ok((items, Some(Save(Plan::Rewrite(Mutex::new(Some(Box::new(rewrite))))))))
    }
}

/// Collects solutions, from any thread, and writes them.
pub(crate) struct Save(Plan);

enum Plan {
    InPlace(InPlace),
    /// Taken when the file is written.
    Rewrite(Mutex<Option<Box<Rewrite>>>),
}

impl Save {
    /// Call it with each level's file, in input order, before work on the level starts.
    pub fn begin(&self, file: &Arc<str>) {
        if let Plan::InPlace(files) = &self.0 {
            files.begin(file);
        }
    }

    /// Takes a level's result, solved or not.
    pub fn add(&self, entry: &journal::Entry) -> Result<()> {
        match &self.0 {
            Plan::InPlace(files) => files.add(entry),
            Plan::Rewrite(rewrite) => lock(rewrite).as_mut().map_or(Ok(()), |it| it.add(entry)),
        }
    }

    /// Writes what need not wait for the end of the run.
    pub fn write_due(&self) {
        if let Plan::InPlace(files) = &self.0 {
            files.write_due();
        }
    }

    /// Call it after an interruption too.
    pub fn finish(&self) -> Result<Exit> {
        match &self.0 {
            Plan::InPlace(files) => Ok(if files.finish() { Exit::Success } else { Exit::Failure }),
            Plan::Rewrite(rewrite) => {
                let rewrite = lock(rewrite).take();
                rewrite.map(|it| it.finish()).transpose().map(|_| Exit::Success)
            }
        }
    }
}

/// Writes every level of the input, selected or not, to another file.
struct Rewrite {
    target: Target,
    copies: Copies,
    metric: Metric,
    results: SpooledValues<LevelResult>,
    /// For each file, the numbers of its solved levels and where their results are.
    offsets: HashMap<String, Vec<(usize, u64)>>,
}

impl Rewrite {
    fn add(&mut self, entry: &journal::Entry) -> Result<()> {
        if entry.result.solution.is_some() {
            let place = (entry.result.level, self.results.push(&LevelResult::of(entry))?);
            self.offsets.entry(entry.result.file.clone()).or_default().push(place);
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        let Self { mut target, copies, metric, results, mut offsets } = self;
        // With nothing to store, an interrupted run ends at once.
        if results.is_empty() && interrupt::is_raised() {
            return Ok(());
        }
        offsets.values_mut().for_each(|offsets| offsets.sort_unstable());
        for level in copies.levels() {
            let FileLevel { file, number, mut puzzle, header, .. } = level;
            target.inherit(&mut puzzle)?;
            let offsets = offsets.get(&*file).map_or(&[][..], Vec::as_slice);
            let first = offsets.partition_point(|place| place.0 < number);
            for &(_, offset) in offsets[first..].iter().take_while(|place| place.0 == number) {
                let result = results.starting_at(offset).next().transpose()?;
                result.inspect(|result| result.store_in(&mut puzzle, metric));
            }
            target.write(puzzle, &file, &header)?;
        }
        target.commit()
    }
}
