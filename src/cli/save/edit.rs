//! A level file that is changed in place.

use std::io::Read;

use anyhow::{Context, Result};

use crate::ReadOptions;
use crate::cli::output;
use crate::files::output::LockedFile;
use crate::format::Editor;

impl LockedFile {
    /// The levels that the file holds now, to edit. `None` if it holds none.
    pub fn edit(&self, options: &ReadOptions) -> Result<Option<Editor>> {
        let Some(mut old) = self.old()? else { return Ok(None) };
        let mut read = || {
            let mut bytes = Vec::new();
            old.read_to_end(&mut bytes)?;
            Editor::new(bytes, &self.file.name().to_string_lossy(), options)
        };
        match read() {
            Err(error) if error.is_no_level() => Ok(None),
            read => read.map(Some).with_context(|| super::kept(self.file.name())),
        }
    }

    /// Writes the changes, if there are any.
    pub fn commit(self, editor: &Editor) -> Result<()> {
        if !editor.is_changed() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        match editor.write(&mut bytes) {
            Ok(losses) => {
                self.replace(&bytes[..])?;
                super::target::warn_of(&losses);
            }
            Err(error) => {
                output::warn(format_args!("{} is written anew: {error}", self.file.shown()));
                let options = super::target::options_for(self.file.name());
                let losses = editor.collection().write(&mut bytes, &options)?;
                self.replace(&bytes[..])?;
                super::target::warn_of(&losses);
            }
        }
        Ok(())
    }
}
