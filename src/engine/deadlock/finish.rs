//! Finishability: whether the last boxes can still be brought in, past those that are frozen.
//!
//! Fill all the targets and play backwards, erasing each box that can take a step. A box that is
//! left over could never have arrived, so it must be in place already. If that fails from every
//! region in which the player might end, the position is dead. It needs a level with no spare
//! targets, holds on every tiling, for pushing and pulling, and preserves every optimum.

use crate::engine::analysis::Analysis;
use crate::engine::board::Cells;
use crate::engine::budget::Meter;
use crate::engine::store::Cache;

/// For each set of open cells, the boxes that are left over from each region.
pub(crate) struct Finishability<const W: usize>(Cache<Cells<W>, Vec<Cells<W>>>);

impl<const W: usize> Finishability<W> {
    pub fn new(analysis: &Analysis<W>) -> Self {
        Self(Cache::new(&analysis.memory, 1 << 19, |leftovers| size_of_val(&leftovers[..])))
    }

    /// Whether boxes that are confined to `open` can no longer all be brought in.
    pub fn is_dead(
        &mut self,
        analysis: &Analysis<W>,
        boxes: Cells<W>,
        open: Cells<W>,
        meter: &mut Meter,
    ) -> bool {
        if analysis.required.is_empty() || analysis.is_finished(boxes, open) {
            return false;
        }
        let fail = |leftovers: &[Cells<W>]| !leftovers.iter().any(|left| left.is_within(boxes));
        if let Some(known) = self.0.get(&open) {
            return fail(known);
        }
        let leftovers = leftovers(analysis, open, meter);
        let is_dead = fail(&leftovers);
        self.0.insert(open, leftovers);
        is_dead
    }
}

fn leftovers<const W: usize>(
    analysis: &Analysis<W>,
    open: Cells<W>,
    meter: &mut Meter,
) -> Vec<Cells<W>> {
    let maze = &*analysis.maze;
    let mut endings = Vec::new();
    for mut region in maze.regions(open - analysis.targets) {
        if analysis.finish.is_some_and(|finish| !region.contains(finish)) {
            continue;
        }
        let mut boxes = analysis.targets & open;
        loop {
            meter.spend(maze.flood_ticks());
            if meter.poll().is_err() {
                return vec![Cells::NONE];
            }
            let movable = maze.directions.iter().fold(Cells::NONE, |any, &direction| {
                any | maze.steppable(
                    analysis.way.opposite(),
                    boxes,
                    direction,
                    region,
                    open - boxes,
                )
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
