//! Macro moves: one box pushed any number of times, with free walking in between.

use super::cells::{Cell, Cells};
use super::graph::{Push, Way};
use super::maze::Maze;
use super::pushes::PushSet;
use crate::engine::budget::Meter;
use crate::game::level::Direction;

/// Where a box can be brought, and what that does to the free cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MacroMove {
    pub from: Cell,
    pub to: Cell,
    /// The normalised player cell afterwards.
    pub player: Cell,
    /// The fewest pushes that do it.
    pub pushes: u16,
    /// Into how many regions the box, where it ends, cuts the cells around it.
    pub parts: u8,
}

const NONE: u32 = u32::MAX;

/// How a macro move was found.
#[derive(Clone, Copy)]
struct Derivation {
    /// The macro move that it extends, and the direction of the last push.
    parent: u32,
    direction: Direction,
    /// Its place in `splits`, if the box cuts the player's area.
    split: u32,
}

/// The breadth-first search over the positions of one box. It reuses its buffers.
#[derive(Default)]
pub(crate) struct MacroSearch<const W: usize> {
    /// The macro moves of the last search, shortest first.
    pub found: Vec<MacroMove>,
    /// A search ends once the box is on this cell without cutting the area, since no other arrival there
    /// could leave the player more. By default it is a wall.
    pub destination: Cell,
    derivations: Vec<Derivation>,
    /// Each cell on which the box cuts the area, with the player's part of it.
    splits: Vec<(Cell, Cells<W>)>,
    area: Cells<W>,
}

impl<const W: usize> MacroSearch<W> {
    /// Finds the macro moves of the box on `from`. It stops, and returns `true`, as soon as the box
    /// can reach one of `ends`.
    ///
    /// `area` is the player's region with that box lifted. The first push is one of `first`, and
    /// the others are among `later`. If the run must stop, only some of the moves are found.
    pub fn explore(
        &mut self,
        (maze, way): (&Maze<W>, Way),
        (from, area): (Cell, Cells<W>),
        [first, later]: [&PushSet<W>; 2],
        ends: &Cells<W>,
        meter: &mut Meter,
    ) -> bool {
        self.found.clear();
        self.derivations.clear();
        self.splits.clear();
        self.area = area;
        let possible_cuts = maze.possible_cuts(area);
        let lowest = [area.lowest(), area.without(area.lowest()).lowest()];
        // A cell that cuts nothing is visited once. Any other, once for each side of it.
        let (mut done, mut cuts) = (Cells::of(from) - possible_cuts, Cells::<W>::NONE);
        let (mut cell, mut pushes, mut parent, mut split) = (from, 0, NONE, NONE);
        let is_corridor =
            |&cell: &Cell| maze.around(cell).iter().filter(|&&it| area.contains(it)).count() == 2;
        loop {
            for push in if parent == NONE { first } else { later }.of_box(maze, way, cell) {
                let Push { to, stand, end, direction, .. } = push;
                let region = self.splits.get(split as usize).map_or(&area, |(_, region)| region);
                if done.contains(to)
                    | !(area.contains(to) & region.contains(stand) & area.contains(end))
                {
                    continue;
                }
                if ends.contains(to) {
                    return true;
                }
                let player = lowest[usize::from(to == lowest[0])];
                let mut found = MacroMove { from, to, player, pushes: pushes + 1, parts: 1 };
                let mut derivation = Derivation { parent, direction, split: NONE };
                // A corridor lies on a cycle as a whole, or not at all.
                let follows_cycle =
                    || pushes > 0 && split == NONE && [cell, to].iter().all(is_corridor);
                if possible_cuts.contains(to) && !follows_cycle() {
                    let is_known = |(at, part): &(Cell, Cells<W>)| *at == to && part.contains(end);
                    if cuts.contains(to) && self.splits.iter().rev().any(is_known) {
                        continue;
                    }
                    // What lay on the far side of the box from `to` is joined through `cell`.
                    let behind = if region.contains(to) { area - *region } else { *region };
                    let (part, parts) = cut(maze, push, behind.with(cell), area.without(to), meter);
                    if meter.poll().is_err() {
                        return false;
                    }
                    if parts > 1 {
                        (found.player, found.parts) = (part.lowest(), parts);
                        derivation.split = self.splits.len() as u32;
                        self.splits.push((to, part));
                    }
                }
                if found.parts > 1 { &mut cuts } else { &mut done }.insert(to);
                self.found.push(found);
                self.derivations.push(derivation);
                if to == self.destination && found.parts == 1 {
                    return false;
                }
            }
            parent = parent.wrapping_add(1);
            let Some(next) = self.found.get(parent as usize) else { return false };
            (cell, pushes, split) = (next.to, next.pushes, self.derivations[parent as usize].split);
        }
    }

    /// The player's region after the macro move with this place in `found`.
    #[inline]
    pub fn region_after(&self, at: usize) -> Cells<W> {
        self.part_after(at).without(self.found[at].to)
    }

    /// The same without a copy, but it may hold the cell of the box.
    #[inline]
    pub fn part_after(&self, at: usize) -> &Cells<W> {
        let split = self.splits.get(self.derivations[at].split as usize);
        split.map_or(&self.area, |(_, region)| region)
    }

    /// The macro move that this one extends, if any, and the push that it adds.
    #[inline]
    pub fn last_push(&self, maze: &Maze<W>, way: Way, at: usize) -> (Option<usize>, Push) {
        let Derivation { parent, direction, .. } = self.derivations[at];
        let before = self.found.get(parent as usize);
        let from = before.map_or(self.found[at].from, |before| before.to);
        (before.map(|_| parent as usize), maze.push(way, from, direction))
    }

    /// Appends the pushes of the macro move with this place in `found`.
    pub fn append_pushes(&self, maze: &Maze<W>, way: Way, at: usize, pushes: &mut Vec<Push>) {
        let (start, mut next) = (pushes.len(), Some(at));
        while let Some((before, push)) = next.map(|at| self.last_push(maze, way, at)) {
            pushes.push(push);
            next = before;
        }
        pushes[start..].reverse();
    }

    /// The bytes that its buffers hold.
    pub fn bytes(&self) -> usize {
        self.found.capacity() * size_of::<(MacroMove, Derivation)>()
            + self.splits.capacity() * size_of::<(Cell, Cells<W>)>()
    }
}

/// The player's part of `free` after a push, and the number of parts, all of which touch the box.
/// `seeds` are known to lie in one part.
fn cut<const W: usize>(
    maze: &Maze<W>,
    push: Push,
    mut seeds: Cells<W>,
    mut free: Cells<W>,
    meter: &mut Meter,
) -> (Cells<W>, u8) {
    let mut sides = maze.neighbours_among(push.to, &free);
    let (mut region, mut parts) = (None, 1);
    loop {
        let part = maze.flood_until(seeds, free, sides);
        meter.spend(maze.flood_ticks());
        sides -= part;
        let Some(side) = sides.first() else { return (region.unwrap_or(free), parts) };
        region = region.or(part.contains(push.end).then_some(part));
        (free, seeds, parts) = (free - part, Cells::of(side), parts + 1);
        if sides == seeds {
            return (region.unwrap_or(free), parts);
        }
    }
}
