//! Writes levels in another format, and edits, sorts and thins them on the way.

mod best;
mod duplicates;
mod edit;
mod order;

use anyhow::{Result, bail, ensure};

use super::games::settle_games;
use super::input::{FileLevel, Inputs, LevelList};
use super::notice::Notice;
use super::save::{Target, left_as_it_was};
use super::wording::place;
use crate::Metric;
use best::BestSolutions;
pub use edit::{Edits, PlayDirection};
pub use order::SortKey;

/// What is done to the levels, in the order of the fields.
pub struct Conversion<'a> {
    /// The only levels to take, in the order in which to take them.
    pub order: Option<&'a LevelList>,
    /// Whether a level is dropped if it is the same as an earlier one.
    pub drops_duplicates: bool,
    /// The key by which the levels are put in rising order.
    pub sort: Option<SortKey<'a>>,
    /// The edits of each level.
    pub edits: Edits,
    /// If there are any, only the solutions that are the best in one of these metrics are kept.
    pub best_in: &'a [Metric],
}

impl Conversion<'_> {
    /// Returns whether every level was read and edited. Faults that do not end the work go out as
    /// notices.
    pub fn run(&self, inputs: &Inputs, mut target: Target) -> Result<bool> {
        let notify = target.output.notify.clone();
        let holds_all = self.order.is_some() || self.drops_duplicates || self.sort.is_some();
        let (mut held, mut is_complete) = (duplicates::HeldLevels::default(), true);
        let mut best = (!self.best_in.is_empty()).then(|| BestSolutions::new(self.best_in));
        for mut entry in inputs.entries() {
            if let Ok(level) = &mut entry {
                settle_games(&mut level.puzzle, inputs.ignore_labels);
            }
            match (entry, target.replaced_input()) {
                (Ok(level), _) if self.drops_duplicates && self.order.is_none() => {
                    held.add_unique(level, &notify)
                }
                (Ok(level), _) if holds_all => held.levels.push(level),
                (Ok(level), _) => {
                    is_complete &= self.write(level, inputs, &mut target, &mut best)?
                }
                (Err(error), Some(file)) => bail!(error.context(left_as_it_was(file))),
                (Err(error), None) => {
                    notify(Notice::Error(format!("{error:#}")));
                    is_complete = false;
                }
            }
        }
        if let Some(list) = self.order {
            // Without a file's levels, the numbers of those after it would be wrong.
            ensure!(is_complete, "levels are taken by number only if all of the input can be read");
            for level in order::take(std::mem::take(&mut held.levels), list)? {
                if self.drops_duplicates {
                    held.add_unique(level, &notify)
                } else {
                    held.levels.push(level)
                }
            }
        }
        let levels = match &self.sort {
            Some(key) => order::sort(held.levels, key, &notify),
            None => held.levels,
        };
        for level in levels {
            is_complete &= self.write(level, inputs, &mut target, &mut best)?;
        }
        target.commit()?;
        best.inspect(|best| notify(Notice::Note(best.summary())));
        Ok(is_complete)
    }

    /// Edits a level and writes it. Returns whether it could be edited.
    fn write(
        &self,
        level: FileLevel,
        inputs: &Inputs,
        target: &mut Target,
        best: &mut Option<BestSolutions>,
    ) -> Result<bool> {
        let FileLevel { file, number, mut puzzle, header, .. } = level;
        let (place, notify) = (place(&file, number), target.output.notify.clone());
        let edited = match inputs.level(&puzzle) {
            Ok(_) => (self.edits.apply(&mut puzzle))
                .map_err(|error| format!("is not transformed: {error}")),
            Err(error) => Err(format!("is invalid, and is written as it was read: {error}")),
        };
        for warning in edited.iter().flatten() {
            notify(Notice::Warning(format!("{place}: {warning}")));
        }
        if let Err(fault) = &edited {
            notify(Notice::Error(format!("{place} {fault}")));
        }
        // The games that the file holds may run the other way.
        if self.edits.solutions.is_none() {
            target.inherit(&mut puzzle)?;
        }
        if let (Some(best), Ok(_)) = (best, &edited) {
            best.thin(&mut puzzle, &place, &notify);
        }
        target.write(puzzle, &file, &header).map(|()| edited.is_ok())
    }
}
