//! The calls that take a path. Nothing else in this part knows one.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Collection, Format, ReadError, ReadOptions, Reader, keys};

impl Reader<'static> {
    /// Opens a file. Its extension may name the grid, and a `.sol` file beside it adds solutions.
    ///
    /// # Errors
    /// If it cannot be opened, is not text, or is broken JSON.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let options = options.named(&path.to_string_lossy());
        let mut reader = Self::start(Box::new(file), Some(size), options)?;
        let beside = solution_file(path).filter(|path| path.is_file());
        if let Some(solutions) = beside.and_then(|path| File::open(path).ok()) {
            reader.add_solutions(solutions);
        }
        Ok(reader)
    }
}

/// The name of the solution file that may stand beside a level file.
pub(crate) fn solution_file(path: &Path) -> Option<PathBuf> {
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let path = if is_packed { path.with_extension("") } else { path.to_owned() };
    (keys::extension(&path.to_string_lossy()) != "sol").then(|| path.with_extension("sol"))
}

impl Collection {
    /// Reads a file, as [`Reader::open`] does.
    ///
    /// # Errors
    /// If it cannot be read to its end, or holds no level. An invalid level is no error.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::gather(Reader::open(path, options)?)
    }
}

impl Format {
    /// The format that a file's extension names. A final `.gz` is looked past.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match keys::extension(&path.as_ref().to_string_lossy()).as_str() {
            "xsb" | "txt" | "hsb" | "tsb" => Some(Self::Xsb),
            "sok" | "sol" => Some(Self::Sok),
            "slc" | "xml" => Some(Self::Slc),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}
