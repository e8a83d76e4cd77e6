//! A level file that is changed in place.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::target::{left_as_it_was, options_for, warn_of};
use crate::files::output::LockedFile;
use crate::format::Editor;
use crate::{Format, ReadOptions};

impl LockedFile {
    /// Reads what the file holds now. `None` if that is no level.
    ///
    /// No option changes the file's puzzles: a grid is ignored, and a legend is used only for a
    /// file that does not read as valid levels without one.
    pub fn editor(&self, options: &ReadOptions) -> Result<Option<Editor>> {
        let Some(mut old) = self.old()? else { return Ok(None) };
        let mut read = || {
            let (name, mut bytes) = (self.file.name().to_string_lossy(), Vec::new());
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
            read => read.map(Some).with_context(|| left_as_it_was(&self.file)),
        }
    }

    /// Writes an editor's changes, if there are any.
    pub fn commit(self, editor: &Editor) -> Result<()> {
        if !editor.is_changed() {
            return Ok(());
        }
        let (file, mut bytes) = (self.file.clone(), Vec::new());
        let omissions = editor.write(&mut bytes).or_else(|error| {
            // A new SLC file would have no place for the solutions.
            let is_slc = Format::from_path(file.name()) == Some(Format::Slc);
            ensure!(!is_slc, "{}: {error}", file.cannot_write());
            file.options.warn(format!("{} is written anew: {error}", file.shown()));
            Ok(editor.collection().write(&mut bytes, &options_for(&file))?)
        })?;
        self.replace(&bytes[..]).map(|()| warn_of(&omissions, &file.options))
    }
}
