//! What the targets for the three kinds of level file check.

use sokosolve::{Collection, Format, Puzzle, ReadOptions, WriteOptions};

/// Reads a file. Whatever is read must survive each format that reports no loss: the same number
/// of levels, and the same valid ones.
pub fn read_and_rewrite(bytes: &[u8], options: &ReadOptions) {
    let Ok(collection) = Collection::read(bytes, options) else { return };
    let levels = |collection: &Collection| -> Vec<_> {
        let level = |puzzle: &Puzzle| puzzle.unlabelled_level().ok();
        collection.puzzles().iter().map(level).collect()
    };
    let expected = levels(&collection);
    for level in expected.iter().flatten() {
        let _ = level.without_decoration().rotated(1);
    }
    // Moves that expand to megabytes would only slow the run down.
    if bytes.windows(4).any(|digits| digits.iter().all(u8::is_ascii_digit)) {
        return;
    }
    let format = [Format::Sok, Format::Xsb, Format::Slc, Format::Json][bytes.len() % 4];
    let options = WriteOptions::new(format).run_length(bytes.len() % 8 < 4);
    let mut written = Vec::new();
    if collection.write(&mut written, &options).unwrap().is_empty() {
        let shown = || String::from_utf8_lossy(&written);
        let read = Collection::read(&written[..], &ReadOptions::new());
        let read = read.unwrap_or_else(|error| panic!("{error}\n{}", shown()));
        for (before, after) in expected.iter().zip(levels(&read)) {
            assert!(before.is_none() || *before == after, "a level changed:\n{}", shown());
        }
        assert_eq!(read.puzzles().len(), expected.len(), "\n{}", shown());
    }
}
