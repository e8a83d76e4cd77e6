//! A whole file of levels, held in memory.

use super::fields::UnknownFields;
use super::keys::COLLECTION_KEYS;
use super::{Notes, Puzzle};

/// A file of levels, with its notes. For files too large to hold, see
/// [`Reader`](crate::Reader) and [`Writer`](crate::Writer).
///
/// ```
/// use sokosolve::{Collection, Format, WriteOptions};
///
/// let text = "Collection: Scraps\n\nShort hall\n\n#######\n#@ $ .#\n#######\n\nSolution\nrRR\n";
/// let collection: Collection = text.parse()?;
/// assert_eq!(collection.title(), Some("Scraps"));
/// let puzzle = &collection.puzzles()[0];
/// assert_eq!(puzzle.title(), Some("Short hall"));
/// assert_eq!(puzzle.saved_games()[0].moves()?.as_str(), "rRR");
///
/// let losses = collection.write(std::io::sink(), &WriteOptions::new(Format::Slc))?;
/// assert_eq!(losses, ["SLC cannot hold solutions or other saved games (level 1)"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    pub(super) notes: Notes,
    pub(super) unknown_fields: UnknownFields,
    pub(super) puzzles: Vec<Puzzle>,
}

impl Collection {
    /// No levels and no notes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name, from the key `Collection`, `Set`, `Title` or `Name`.
    pub fn title(&self) -> Option<&str> {
        COLLECTION_KEYS.iter().find_map(|key| self.notes.get(key))
    }

    /// The notes at the top of the file, with keys such as `Author`.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The notes, to edit.
    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.notes
    }

    /// The levels, invalid ones included.
    pub fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    /// The levels, to edit.
    pub fn puzzles_mut(&mut self) -> &mut Vec<Puzzle> {
        &mut self.puzzles
    }
}
