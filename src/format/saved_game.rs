//! A solution or an unfinished game, as a file stores it.

use std::borrow::Cow;
use std::ops::Range;

use super::fields::UnknownFields;
use super::{Incidental, MovesError, Notes, lurd, rle};
use crate::game::level::{Moves, Rules, Tiling};

/// A solution or an unfinished game. Files hold wrong ones too: [`verify`](crate::verify) tells.
///
/// ```
/// use sokosolve::SavedGame;
///
/// let mut game = SavedGame::new(&"r2R".parse()?);
/// game.set_title(Some("Solution 3/2"));
/// assert_eq!(game.moves()?.as_str(), "rRR");
/// # Ok::<(), sokosolve::MovesError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedGame {
    pub(super) title: Option<String>,
    /// As written, so run lengths are expanded only on demand. It holds no white space.
    pub(super) text: String,
    pub(super) notes: Notes,
    pub(super) unknown_fields: UnknownFields,
    /// The grid of the level that it was read with.
    pub(super) tiling: Incidental<Tiling>,
    /// The lines of a text file that hold it, from its title to the last of its notes.
    pub(super) lines: Incidental<Range<usize>>,
}

impl SavedGame {
    /// A game with no title and no notes.
    pub fn new(moves: &Moves) -> Self {
        Self::from_text(moves.as_str())
    }

    pub(super) fn from_text(text: &str) -> Self {
        // A comma parts a count from the cell after it.
        let is_dropped = if text.contains('-') { char::is_whitespace } else { lurd::is_separator };
        Self { text: text.split(is_dropped).collect(), ..Self::default() }
    }

    /// The title, which is free text.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Replaces the title.
    pub fn set_title(&mut self, title: Option<&str>) {
        self.title = title.and_then(one_line);
    }

    /// The notes, with keys such as `Solver`.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The notes, to edit.
    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.notes
    }

    /// All the moves, those after the [position](SavedGame::position) too.
    ///
    /// # Errors
    /// If the stored text is not move text, or is past the limit of ten million steps.
    pub fn moves(&self) -> Result<Moves, MovesError> {
        self.text.parse()
    }

    /// The bytes that its move text takes.
    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    /// The most bytes that [`SavedGame::moves`] expands that text to.
    pub fn expanded_length(&self) -> usize {
        lurd::expanded_length(&self.text)
    }

    /// How many move letters had been played when the game was saved, if the file marks that.
    /// The rest had been undone.
    pub fn position(&self) -> Option<usize> {
        self.text.contains('*').then(|| lurd::parse(&self.text).ok()?.1).flatten()
    }

    /// Replaces the moves, and the [position](SavedGame::position) among them.
    pub fn set_moves(&mut self, moves: &Moves, position: Option<usize>) {
        self.text = moves.as_str().to_owned();
        if let Some(played) = position {
            let next = self.text.match_indices(char::is_alphabetic).nth(played);
            let index = next.map_or(self.text.len(), |(index, _)| index);
            self.text.insert(self.text[..index].trim_end_matches(['[', '{']).len(), '*');
        }
    }

    /// The text to write: with run lengths or without. Faulty text stays as it is.
    pub(super) fn spelled(&self, run_length: bool) -> Cow<'_, str> {
        if !run_length && self.text.chars().all(char::is_alphabetic) {
            return Cow::Borrowed(&self.text);
        }
        let Ok((moves, position)) = lurd::parse(&self.text) else {
            return Cow::Borrowed(&self.text);
        };
        let mut plain = Self::default();
        plain.set_moves(&moves, position);
        Cow::Owned(if run_length { rle::encode(&plain.text) } else { plain.text })
    }

    /// What two games share if they make the same steps, however they are spelled.
    pub(super) fn letters(&self) -> String {
        self.moves().map_or_else(|_| self.text.clone(), |moves| moves.as_str().to_ascii_lowercase())
    }

    /// [`Rules::Pull`] for a game played in reverse, which a jump marks.
    pub fn rules(&self) -> Rules {
        if self.text.contains('[') || self.text.contains('<') { Rules::Pull } else { Rules::Push }
    }
}

/// A title as it is stored: on one line, trimmed, and not empty.
pub(super) fn one_line(title: &str) -> Option<String> {
    Some(title.trim().replace(['\r', '\n'], " ")).filter(|title| !title.is_empty())
}
