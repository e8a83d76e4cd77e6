//! What a file holds before it is written, and what of that a write would drop.

use std::collections::{HashMap, VecDeque};
use std::fs::File;

use crate::format::matching::ExactBoard;
use crate::game::matching::Fingerprint;
use crate::{Puzzle, ReadOptions, Reader};

/// The levels of an old file. Each is handed to the first new level that matches it.
#[derive(Default)]
pub(super) struct OldLevels {
    levels: Vec<Option<Puzzle>>,
    by_board: HashMap<ExactBoard, VecDeque<usize>>,
    /// Made when a level first has no exact copy.
    by_fingerprint: Option<HashMap<Fingerprint, VecDeque<usize>>>,
}

impl OldLevels {
    pub fn read(source: File, options: &ReadOptions) -> Self {
        let Ok(reader) = Reader::new(source, options) else {
            return Self::default();
        };
        let mut contents = Self::default();
        for read in reader {
            let Ok(puzzle) = read else {
                continue;
            };
            let copies = contents.by_board.entry(ExactBoard::of(&puzzle)).or_default();
            copies.push_back(contents.levels.len());
            contents.levels.push(Some(puzzle));
        }
        contents
    }

    pub fn has_levels(&self) -> bool {
        !self.levels.is_empty()
    }

    /// The old level that a new one stands for: a copy of it, or else another guise.
    pub fn take(&mut self, new: &Puzzle) -> Option<Puzzle> {
        fn next(levels: &mut [Option<Puzzle>], queue: &mut VecDeque<usize>) -> Option<Puzzle> {
            std::iter::from_fn(|| queue.pop_front()).find_map(|index| levels[index].take())
        }
        if !self.has_levels() {
            return None;
        }
        let Self { levels, by_board, by_fingerprint, .. } = self;
        if let Some(copy) = by_board.get_mut(&ExactBoard::of(new)).and_then(|it| next(levels, it)) {
            return Some(copy);
        }
        let by_fingerprint = by_fingerprint.get_or_insert_with(|| {
            let mut map = HashMap::<_, VecDeque<_>>::new();
            for (index, puzzle) in levels.iter().enumerate() {
                if let Some(key) = puzzle.as_ref().and_then(Fingerprint::of_puzzle) {
                    map.entry(key).or_default().push_back(index);
                }
            }
            map
        });
        next(levels, by_fingerprint.get_mut(&Fingerprint::of_puzzle(new)?)?)
    }
}
