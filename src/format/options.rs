//! How to read a file, and how to write one.

use super::limits::MemoryShare;
use super::{Legend, keys};
use crate::game::level::Tiling;

/// How to read a file, where the file itself does not say.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) tiling: Option<Tiling>,
    pub(super) legend: Option<Legend>,
    /// The grid that the file's extension stands for.
    pub(super) named_tiling: Option<Tiling>,
    pub(crate) is_eager: bool,
    pub(crate) needs_board: bool,
    pub(super) memory: MemoryShare,
}

impl ReadOptions {
    /// The usual characters, and the grid that the file names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every level on this grid.
    #[must_use]
    pub fn tiling(self, tiling: Tiling) -> Self {
        Self { tiling: Some(tiling), ..self }
    }

    /// Reads boards in other characters.
    #[must_use]
    pub fn legend(self, legend: Legend) -> Self {
        Self { legend: Some(legend), ..self }
    }

    /// Whether moves alone are no level.
    #[must_use]
    pub fn needs_board(self, needs_board: bool) -> Self {
        Self { needs_board, ..self }
    }

    /// Whether a level may be handed on without all its notes: when the source is
    /// [interrupted](std::io::ErrorKind::Interrupted) after it, or the notes are past the limit.
    #[must_use]
    pub fn eager(self, is_eager: bool) -> Self {
        Self { is_eager, ..self }
    }

    /// Lowers the limits to fit in so many bytes, while so many levels are held at once.
    #[must_use]
    pub fn memory(self, bytes: usize, levels: usize) -> Self {
        Self { memory: MemoryShare::of(bytes, levels), ..self }
    }

    /// The legend without any other option, if there is one.
    #[cfg(feature = "files")]
    pub(crate) fn legend_alone(&self) -> Option<Self> {
        self.legend.clone().map(|legend| Self::new().legend(legend))
    }

    /// Whether a grid or a legend is given.
    pub fn overrides_file(&self) -> bool {
        self.tiling.is_some() || self.legend.is_some()
    }

    /// These options for a file of this name, whose extension may stand for a grid.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        Self { named_tiling: keys::extension_tiling(name), ..self.clone() }
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Plain text with each title as a `;` comment. It holds all that [`Format::Sok`] does.
    Xsb,
    /// Plain text with titles, notes and saved games.
    #[default]
    Sok,
    /// XML. It holds square boards, titles and authors, and nothing else about a level.
    Slc,
    /// The JSON form, which holds everything.
    Json,
}

/// How to write a file.
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    pub(super) format: Format,
    pub(super) run_length: bool,
    /// The grid that the file's extension stands for.
    pub(super) named_tiling: Option<Tiling>,
}

impl WriteOptions {
    /// This format, without run lengths.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Whether to use run lengths: for moves, and in plain text for boards too.
    #[must_use]
    pub fn run_length(self, run_length: bool) -> Self {
        Self { run_length, ..self }
    }

    /// These options for a file of this name, whose extension may stand for a grid.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { named_tiling: keys::extension_tiling(name), ..self }
    }
}
