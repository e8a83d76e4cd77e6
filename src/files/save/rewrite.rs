//! Writes every level of a run's input, selected or not, to another file, with the solutions.
//!
//! Solutions wait in a temporary file, and so does a copy of the input as it was read. So memory
//! does not grow with the collection, and no input is read twice.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow};

use super::found::FoundLevel;
use super::target::Target;
use super::unsaved;
use crate::files::games::settle_games;
use crate::files::input::{Copies, FileLevel, Host};
use crate::files::temporary::SpooledValues;

/// For each file, the numbers of its solved levels and the offsets of their solutions.
type Offsets = HashMap<String, Vec<(usize, u64)>>;

pub(super) struct Rewrite {
    target: Target,
    copies: Copies,
    host: &'static dyn Host,
    solved: SpooledValues<FoundLevel>,
    offsets: Offsets,
}

impl Rewrite {
    pub fn new(target: Target, copies: Copies, host: &'static dyn Host) -> Result<Self> {
        Ok(Self { target, copies, host, solved: SpooledValues::new()?, offsets: HashMap::new() })
    }

    pub fn add(&mut self, file: &str, solved: &FoundLevel) -> Result<()> {
        let place = (solved.number, self.solved.push(solved)?);
        self.offsets.entry(file.to_owned()).or_default().push(place);
        Ok(())
    }

    /// Returns whether every solution is stored, or else kept apart.
    pub fn finish(self) -> Result<bool> {
        let Self { mut target, copies, host, solved, mut offsets } = self;
        // With nothing to store, an interrupted run ends at once.
        if solved.is_empty() && host.is_interrupted() {
            return Ok(true);
        }
        offsets.values_mut().for_each(|offsets| offsets.sort_unstable());
        let options = target.output.clone();
        let write = || {
            let mut stored = HashSet::new();
            for FileLevel { file, number, mut puzzle, header, .. } in copies.levels() {
                settle_games(&mut puzzle, false);
                target.inherit(&mut puzzle)?;
                let offsets = offsets.get(&*file).map_or(&[][..], Vec::as_slice);
                let first = offsets.partition_point(|place| place.0 < number);
                for &(_, offset) in offsets[first..].iter().take_while(|place| place.0 == number) {
                    if solved.at(offset)?.placement(&puzzle).apply(&mut puzzle) {
                        stored.insert(offset);
                    }
                }
                target.write(puzzle, &file, &header)?;
            }
            target.commit()?;
            let mut unfit = SpooledValues::new()?;
            for (_, offset) in offsets.values().flatten().filter(|it| !stored.contains(&it.1)) {
                unfit.push(&solved.at(*offset)?)?;
            }
            anyhow::Ok(unfit)
        };
        match write() {
            Ok(unfit) => Ok(unfit.is_empty() || unsaved::keep_unfit(&unfit, &options)),
            Err(error) if solved.is_empty() => Err(error),
            Err(error) => Err(anyhow!("{error:#}; {}", unsaved::keep_after_failure(&solved))),
        }
    }
}
