//! The solutions of a run, stored with their levels.

use anyhow::Result;
use parking_lot::Mutex;

use super::found::FoundLevel;
use super::in_place::InPlace;
use super::rewrite::Rewrite;
use super::target::{Target, options_for};
use crate::Metric;
use crate::files::input::{Inputs, Item, Items};
use crate::files::journal::Entry;
use crate::files::output::{OutputFile, OutputOptions};

/// Collects solutions, from any thread, and writes them.
pub struct Save {
    destination: Destination,
    metric: Metric,
}

enum Destination {
    InPlace(Box<InPlace>),
    /// Taken when the file is written.
    Rewrite(Mutex<Option<Box<Rewrite>>>),
}

impl Save {
    /// Opens the inputs, whose solutions go to a file, or with `None` each to its level's own file.
    /// `is_eager` is as for [`Inputs::open_with`].
    pub fn open(
        inputs: &Inputs,
        is_eager: bool,
        file: Option<OutputFile>,
        options: OutputOptions,
        metric: Metric,
    ) -> Result<(Items, Self)> {
        let (items, destination) = match file {
            Some(file) if inputs.inputs.len() > 1 || !inputs.names(file.name()) => {
                let (items, copies) = inputs.without(file.name()).open_copied(is_eager)?;
                let target = Target::file(&file, options_for(&file), inputs)?;
                let rewrite = Rewrite::new(target, copies, inputs.host)?;
                (items, Destination::Rewrite(Mutex::new(Some(rewrite.into()))))
            }
            only => {
                let files = InPlace::new(only, inputs, options)?;
                let items = Inputs { snapshots: true, ..inputs.clone() }.open_with(is_eager);
                (items, Destination::InPlace(files.into()))
            }
        };
        Ok((items, Self { destination, metric }))
    }

    /// Call it with each level and its index in the run, in order, before work on the level starts.
    pub fn begin(&self, index: u64, item: &Item) {
        if let Destination::InPlace(files) = &self.destination {
            files.begin(index, item);
        }
    }

    /// Takes a level's result, solved or not.
    pub fn add(&self, entry: &Entry) -> Result<()> {
        let solved =
            entry.result.solution.as_ref().and_then(|_| FoundLevel::of_entry(entry, self.metric));
        let (file, solved) = (&entry.result.file, solved.filter(FoundLevel::has_solution));
        match &self.destination {
            Destination::InPlace(files) => files.add(entry.index, file, solved.as_ref()),
            Destination::Rewrite(rewrite) => {
                let mut rewrite = rewrite.lock();
                rewrite.as_mut().zip(solved).map_or(Ok(()), |(it, solved)| it.add(file, &solved))
            }
        }
    }

    /// Writes what need not wait for the end of the run.
    pub fn write_due(&self) {
        if let Destination::InPlace(files) = &self.destination {
            files.write_due();
        }
    }

    /// Writes the rest. Call it after an interruption too. `false` follows an error that has gone
    /// out as a notice.
    pub fn finish(&self) -> Result<bool> {
        match &self.destination {
            Destination::InPlace(files) => Ok(files.finish()),
            Destination::Rewrite(rewrite) => {
                let rewrite = rewrite.lock().take();
                rewrite.map_or(Ok(true), |rewrite| rewrite.finish())
            }
        }
    }
}
