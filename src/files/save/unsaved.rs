//! Solutions that a run has found and could not store. They are kept in a file of their own.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use super::found::FoundLevel;
use crate::files::notice::Notice;
use crate::files::output::OutputOptions;
use crate::files::temporary::SpooledValues;
use crate::files::wording::{counted, shown_path};
use crate::{Collection, Format, WriteOptions, Writer};

/// Keeps the solutions that a file failed to take, in the working directory if that is possible.
/// Returns the words that say where.
pub(super) fn keep_after_failure(levels: &SpooledValues<FoundLevel>) -> String {
    let kept = write(levels, Path::new(".")).or_else(|_| write(levels, &std::env::temp_dir()));
    describe(kept)
}

/// Keeps the solutions that fit no level of their file, and warns. Returns whether they are kept.
///
/// They go to the temporary directory, so that a level which a person has deleted does not come
/// back in a folder of levels.
pub(super) fn keep_unfit(levels: &SpooledValues<FoundLevel>, options: &OutputOptions) -> bool {
    let kept = write(levels, &std::env::temp_dir());
    let is_kept = kept.is_ok();
    let message = format!(
        "some levels were changed or removed during the run, or were solved on another grid or \
         without their labels; {}",
        describe(kept)
    );
    (options.notify)(if is_kept { Notice::Warning(message) } else { Notice::Error(message) });
    is_kept
}

fn describe(kept: io::Result<(PathBuf, u64)>) -> String {
    match kept {
        Ok((path, count)) => format!(
            "{} kept in {}",
            counted(count, "solution that was not stored is", "solutions that were not stored are"),
            shown_path(&path)
        ),
        Err(error) => format!("the solutions that were not stored cannot be kept either: {error}"),
    }
}

/// Writes the levels to a new file that only its owner can read, and counts them.
fn write(levels: &SpooledValues<FoundLevel>, folder: &Path) -> io::Result<(PathBuf, u64)> {
    let file = tempfile::Builder::new().prefix("unsaved-").suffix(".sok").tempfile_in(folder)?;
    let (options, mut count) = (WriteOptions::new(Format::Sok), 0);
    let mut writer = Writer::new(BufWriter::new(file.as_file()), &Collection::new(), &options)?;
    for level in levels.starting_at(0) {
        writer.write(&level?.puzzle)?;
        count += 1;
    }
    writer.finish()?;
    file.as_file().sync_all()?;
    Ok((file.keep()?.1, count))
}
