//! Goal macros: finds a box that can go straight to a goal, and leave the others fillable.

use rustc_hash::FxHashMap;

use crate::board::{Cells, Course, MacroMove, MacroSearch, Pushes};
use crate::bound::Duals;

const MAX_CACHE_WORDS: usize = 1 << 16;

pub(super) struct GoalMacros<const W: usize> {
    /// The tight pushes, played backwards.
    reversed: Pushes<W>,
    /// Whether the other goals can be filled with no excess, once these are.
    fillable: FxHashMap<Cells<W>, bool>,
    macros: MacroSearch<W>,
}

impl<const W: usize> GoalMacros<W> {
    /// `None` if even an empty goal area cannot be filled with no excess.
    pub fn new(course: &Course<W>, prices: &Duals<W>) -> Option<Self> {
        let maze = &*course.maze;
        let mut reversed = [Cells::NONE; 8];
        for &direction in maze.directions {
            let back = direction.opposite();
            reversed[back as usize] =
                maze.beside(maze.floor, back, prices.tight[direction as usize]);
        }
        let mut packer =
            Self { reversed, fillable: FxHashMap::default(), macros: MacroSearch::default() };
        packer.can_fill_around(course, course.origin & course.targets).then_some(packer)
    }

    /// Empties the goals backwards. Each box taken out only helps the others, so any order will do.
    fn can_fill_around(&mut self, course: &Course<W>, kept: Cells<W>) -> bool {
        if let Some(&known) = self.fillable.get(&kept) {
            return known;
        }
        let (maze, way) = (&*course.maze, course.way.opposite());
        let (mut filled, sources) = (course.targets, course.origin - course.targets);
        let mut region = maze.flood(sources, maze.floor - filled);
        loop {
            let before = filled;
            for goal in (filled - kept) & maze.spread(region) {
                let mut first = [Cells::NONE; 8];
                for &direction in maze.directions {
                    let live_pushes = self.reversed[direction as usize];
                    first[direction as usize] = maze.steppable(
                        way,
                        Cells::of(goal) & live_pushes,
                        direction,
                        region,
                        maze.floor - filled,
                    );
                }
                let area =
                    maze.region_after_lifting(goal, region, (maze.floor - filled).with(goal));
                self.macros.floods += 2;
                if self.macros.can_reach(maze, way, goal, area, &first, &self.reversed, sources) {
                    filled.remove(goal);
                    region = area;
                }
            }
            if filled == before {
                break;
            }
        }
        if self.fillable.len() * W > MAX_CACHE_WORDS {
            self.fillable.clear();
        }
        self.fillable.insert(kept, filled == kept);
        filled == kept
    }

    /// The longest haul with no excess, of the first box that has one, to a goal where it can stay.
    pub fn shortcut(
        &mut self,
        course: &Course<W>,
        prices: &Duals<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        macros: &mut MacroSearch<W>,
        mut is_welcome: impl FnMut(&MacroMove) -> bool,
    ) -> Option<MacroMove> {
        let maze = &*course.maze;
        let (mut first, packed) = ([Cells::NONE; 8], boxes & course.targets);
        let mut found = None;
        for from in prices.tight_pushes(course, boxes, region, &mut first) {
            let area = maze.region_after_lifting(from, region, (maze.floor - boxes).with(from));
            if !area.meets(course.targets)
                || packed.contains(from) && self.can_fill_around(course, packed)
            {
                continue;
            }
            macros.explore(maze, course.way, from, area, &first, &prices.tight);
            macros.floods += 2 + macros.found.len() as u64 / 2;
            // The player must not be left shut in among the goals.
            let waiting = boxes.without(from) - course.targets;
            let is_free =
                |region: Cells<W>| waiting.is_empty() || maze.spread(region).meets(waiting);
            let mut arrivals = macros
                .found
                .iter()
                .rev()
                .filter(|(haul, region)| course.targets.contains(haul.to) && is_free(*region));
            found = arrivals
                .find(|(haul, _)| {
                    self.can_fill_around(course, packed.without(from).with(haul.to))
                        && is_welcome(haul)
                })
                .map(|(haul, _)| *haul);
            if found.is_some() {
                break;
            }
        }
        macros.floods += std::mem::take(&mut self.macros.floods);
        found
    }
}
