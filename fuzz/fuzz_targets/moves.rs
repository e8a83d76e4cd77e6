//! Move text: whatever parses must print as text that parses to the same moves.

#![no_main]

use sokosolve::{Moves, SavedGame};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(moves) = text.parse::<Moves>() else { return };
    // Millions of repeated steps would only slow the run down.
    if moves.as_str().len() < 10_000 {
        assert_eq!(moves.steps().collect::<Moves>(), moves);
        let mut game = SavedGame::new(&moves);
        game.set_moves(&moves, Some(text.len() / 2));
        assert_eq!(game.moves(), Ok(moves));
    }
});
