//! Level files: reading every format that people have, and writing them back.

mod lurd;
mod notes;
mod rle;
mod saved_game;

pub use lurd::MovesError;
pub use notes::Notes;
pub use saved_game::SavedGame;
