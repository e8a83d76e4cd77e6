//! A level file that is changed in place.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::target::{left_as_it_was, options_for, warn_of};
use crate::files::output::LockedFile;
use crate::format::Editor;
use crate::{Format, ReadOptions};

/// The levels of a locked file, as the file has them.
pub(crate) struct EditedFile(pub Editor);

impl EditedFile {
    /// Reads what the file holds now. `None` if that is no level.
    ///
    /// No option changes the file's puzzles: a grid is ignored, and a legend is used only for a
    /// file that does not read as valid levels without one.
    pub fn open(file: &LockedFile, options: &ReadOptions) -> Result<Option<Self>> {
        let Some(mut old) = file.old()? else { return Ok(None) };
        let mut read = || {
            let (name, mut bytes) = (file.file.name().to_string_lossy(), Vec::new());
            old.read_to_end(&mut bytes)?;
            let Some(legend) = options.legend_alone() else {
                return Editor::new(bytes, &name, &ReadOptions::new());
            };
            let is_valid =
                |it: &Editor| it.collection().puzzles().iter().all(|it| it.level().is_ok());
            let plain =
                Editor::new(bytes.clone(), &name, &ReadOptions::new()).ok().filter(is_valid);
            plain.map_or_else(|| Editor::new(bytes, &name, &legend), Ok)
        };
        match read() {
            Err(error) if error.is_no_level() => Ok(None),
            read => read.map(|it| Some(Self(it))).with_context(|| left_as_it_was(&file.file)),
        }
    }

    /// Writes the changes, if there are any.
    pub fn commit(&self, locked: LockedFile) -> Result<()> {
        if !self.0.is_changed() {
            return Ok(());
        }
        let (file, mut bytes) = (locked.file.clone(), Vec::new());
        let omissions = self.0.write(&mut bytes).or_else(|error| {
            // A new SLC file would have no place for the solutions.
            let is_slc = Format::from_path(file.name()) == Some(Format::Slc);
            ensure!(!is_slc, "{}: {error}", file.cannot_write());
            file.options.warn(format!("{} is written anew: {error}", file.shown()));
            Ok(self.0.collection().write(&mut bytes, &options_for(&file))?)
        })?;
        locked.replace(&bytes[..]).map(|()| warn_of(&omissions, &file.options))
    }
}
