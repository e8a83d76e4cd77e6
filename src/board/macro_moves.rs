//! Macro moves: one box taken any number of steps, with free walking in between.

use super::{Cell, Cells, Maze, Pushes, Way};

/// Where a box can be brought, and what that does to the free cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MacroMove {
    pub from: Cell,
    pub to: Cell,
    /// The name of the player's region afterwards.
    pub player: Cell,
    /// The fewest pushes that do it.
    pub pushes: u16,
    /// Into how many regions the box, where it ends, log the cells around it.
    pub parts: u8,
}

/// Finds hauls, reusing its buffers.
#[derive(Default)]
pub(crate) struct MacroSearch<const W: usize> {
    /// Each haul found, with the player's region after it.
    pub found: Vec<(MacroMove, Cells<W>)>,
    /// The floods that were needed, as a measure of work.
    pub floods: u64,
}

impl<const W: usize> MacroSearch<W> {
    /// Finds every haul of the box on `from`, shortest first.
    ///
    /// `area` is the player's region with that box lifted. The box keeps to `live_pushes`, and takes its
    /// first step as `first` allows.
    pub fn explore(
        &mut self,
        maze: &Maze<W>,
        way: Way,
        from: Cell,
        area: Cells<W>,
        first: &Pushes<W>,
        live_pushes: &Pushes<W>,
    ) {
        self.search(maze, way, from, area, [first, live_pushes], None);
    }

    /// Whether some haul, as [`MacroSearch::explore`] finds them, ends on one of the `ends`.
    #[expect(clippy::too_many_arguments)]
    pub fn can_reach(
        &mut self,
        maze: &Maze<W>,
        way: Way,
        from: Cell,
        area: Cells<W>,
        first: &Pushes<W>,
        live_pushes: &Pushes<W>,
        ends: Cells<W>,
    ) -> bool {
        self.search(maze, way, from, area, [first, live_pushes], Some(&ends))
    }

    fn search(
        &mut self,
        maze: &Maze<W>,
        way: Way,
        from: Cell,
        area: Cells<W>,
        [first, live_pushes]: [&Pushes<W>; 2],
        ends: Option<&Cells<W>>,
    ) -> bool {
        self.found.clear();
        let possible_cuts = maze.possible_cuts(area);
        // A cell that log nothing is visited once. Any other, once for each side of it.
        let mut visited = Cells::of(from) - possible_cuts;
        let (mut cell, mut region, mut pushes) = (from, area, 0);
        let mut lanes_now = first;
        for next in 0.. {
            for &direction in maze.directions {
                let to = maze.next(cell, direction);
                if !lanes_now[direction as usize].contains(cell) || !area.contains(to) {
                    continue;
                }
                let (stand, end) = way.player_cells(maze, cell, direction);
                if !region.contains(stand) || !area.contains(end) {
                    continue;
                }
                if ends.is_some_and(|ends| ends.contains(to)) {
                    return true;
                }
                let mut haul =
                    MacroMove { from, to, player: Cell::WALL, pushes: pushes + 1, parts: 1 };
                let mut after = area.without(to);
                if !possible_cuts.contains(to) {
                    if visited.contains(to) {
                        continue;
                    }
                } else {
                    let known = |(haul, region): &(MacroMove, Cells<W>)| {
                        haul.to == to && region.contains(end)
                    };
                    if visited.contains(to) && self.found.iter().rev().any(known) {
                        continue;
                    }
                    // What lay on the far side of the box from `to` is joined through `cell`.
                    let behind = if region.contains(to) { area - region } else { region };
                    (after, haul.parts) = self.split(maze, to, end, behind.with(cell), after);
                }
                visited.insert(to);
                haul.player = after.lowest();
                self.found.push((haul, after));
            }
            let Some(&(haul, after)) = self.found.get(next) else { break };
            (cell, region, pushes, lanes_now) = (haul.to, after, haul.pushes, live_pushes);
        }
        false
    }

    /// The player's part of `free`, and the number of parts, all of which touch `cell`.
    /// `seeds` are known to lie in one part.
    fn split(
        &mut self,
        maze: &Maze<W>,
        cell: Cell,
        player: Cell,
        mut seeds: Cells<W>,
        mut free: Cells<W>,
    ) -> (Cells<W>, u8) {
        let mut sides = maze.spread(Cells::of(cell)) & free;
        let (mut region, mut parts) = (None, 1);
        loop {
            let part = maze.flood_until(seeds, free, sides);
            self.floods += 1;
            sides -= part;
            let Some(side) = sides.first() else { return (region.unwrap_or(free), parts) };
            region = region.or(part.contains(player).then_some(part));
            (free, seeds, parts) = (free - part, Cells::of(side), parts + 1);
            if sides == seeds {
                return (region.unwrap_or(free), parts);
            }
        }
    }
}
