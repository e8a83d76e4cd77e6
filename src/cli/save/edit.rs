//! A level file that is changed in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};

use anyhow::{Context, Result};
use serde::de::IgnoredAny;

use super::file::LockedFile;
use crate::ReadOptions;
use crate::cli::output;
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
                let dropped = self.old()?.and_then(|old| foreign_json(old, &bytes));
                self.replace(&bytes[..], dropped)?;
                super::target::warn_of(&losses);
            }
            Err(error) => {
                output::warn(format_args!("{} is written anew: {error}", self.file.shown()));
                let options = super::target::options_for(self.file.name());
                let losses = editor.collection().write(&mut bytes, &options)?;
                self.replace(&bytes[..], Some("its layout".to_owned()))?;
                super::target::warn_of(&losses);
            }
        }
        Ok(())
    }
}

/// JSON is written again in the project's own form. This names what that drops from any other.
fn foreign_json(old: File, new: &[u8]) -> Option<String> {
    type Fields = BTreeMap<String, IgnoredAny>;
    let new: Fields = serde_json::from_slice(new).ok()?;
    let old: Option<Fields> = serde_json::from_reader(BufReader::new(old)).ok();
    let is_kept = old.is_some_and(|old| old.keys().all(|key| new.contains_key(key)));
    (!is_kept).then(|| "its own form of JSON".to_owned())
}
