//! Finishability: whether the last boxes can still be brought in, past those that are frozen.
//!
//! Fill all the targets and play backwards, erasing each box that can take a step. A box that is
//! left over could never have arrived, so it must be in place already. If that fails from every
//! region in which the player might end, the position is dead. It needs a course with no spare
//! targets, holds on every tiling, for pushing and pulling, and preserves every optimum.

use rustc_hash::FxHashMap;

use crate::board::{Cells, Course};

const MAX_CACHE_WORDS: usize = 1 << 14;

/// For each set of open cells, the leftovers of each ending.
#[derive(Default)]
pub(crate) struct Endings<const W: usize>(FxHashMap<Cells<W>, Vec<Cells<W>>>);

impl<const W: usize> Endings<W> {
    /// Whether no ending is left to boxes that are confined to `open`.
    pub fn are_ruled_out(&mut self, course: &Course<W>, boxes: Cells<W>, open: Cells<W>) -> bool {
        if course.required.is_empty() || course.is_finished(boxes, open) {
            return false;
        }
        if self.0.len() * W > MAX_CACHE_WORDS {
            self.0.clear();
        }
        let endings = self.0.entry(open).or_insert_with(|| leftovers(course, open));
        !endings.iter().any(|leftover| leftover.is_within(boxes))
    }
}

fn leftovers<const W: usize>(course: &Course<W>, open: Cells<W>) -> Vec<Cells<W>> {
    let maze = &*course.maze;
    let mut endings = Vec::new();
    for mut region in maze.regions(open - course.targets) {
        if course.finish.is_some_and(|finish| !region.contains(finish)) {
            continue;
        }
        let mut boxes = course.targets & open;
        loop {
            let movable = maze.directions.iter().fold(Cells::NONE, |any, &direction| {
                any | maze.steppable(course.way.opposite(), boxes, direction, region, open - boxes)
            });
            if movable.is_empty() {
                break;
            }
            boxes -= movable;
            region = maze.flood(region | movable, open - boxes);
        }
        if boxes.is_empty() {
            return vec![boxes];
        }
        endings.push(boxes);
    }
    endings
}
