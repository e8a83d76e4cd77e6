//! Builds the tables of dead pairs and dead triples.
//!
//! Put two or three boxes on targets in every way, and play them backwards exhaustively. Any
//! arrangement and region that is never reached is dead in every position that contains it. This
//! holds on every tiling, for pushing and pulling, with spare goals too, and preserves every optimum.

use crate::engine::analysis::{Analysis, DeadGroups, Group};
use crate::engine::board::{Cell, Cells, UNREACHABLE};
use crate::engine::budget::{Halt, Meter};
use crate::engine::store::Arena;

/// Builds one table, a slice at a time.
pub(crate) struct GroupBuilder<const W: usize> {
    size: usize,
    table: DeadGroups<W>,
    live: Vec<Cell>,
    /// For each group, the player's cells from which it can be solved.
    solvable: Arena<Cells<W>>,
    pending: Arena<Group>,
    /// The highest cells of the groups that are still to be put on targets, and to be recorded.
    unseeded: Vec<Cell>,
    unrecorded: Vec<Cell>,
}

impl<const W: usize> GroupBuilder<W> {
    /// A builder for groups of two or three boxes. `None` if its table would be too large.
    pub fn new(analysis: &Analysis<W>, size: usize) -> Result<Option<Self>, Halt> {
        let (live, memory) = (Vec::from_iter(analysis.live), &analysis.memory);
        let count = group_count(live.len(), size) + (live.len() as u64 + 1).pow(size as u32 - 1);
        if count * size_of::<Cells<W>>() as u64 > (memory.bytes() / 16).min(64 << 20) as u64 {
            return Ok(None);
        }
        Ok(Some(Self {
            size,
            table: DeadGroups::new(&analysis.maze, &live, size, memory)?,
            solvable: Arena::with_len(memory, count as usize)?,
            pending: Arena::new(memory),
            unseeded: (analysis.targets & analysis.live).into_iter().collect(),
            unrecorded: live.clone(),
            live,
        }))
    }

    fn index(&self, group: Group) -> usize {
        let [a, b, c] = group.0.map(|cell| usize::from(self.table.numbers[cell]));
        if self.size == 2 {
            c * (c - 1) / 2 + b
        } else {
            c * (c - 1) * (c - 2) / 6 + b * (b - 1) / 2 + a
        }
    }

    /// Works until the meter is spent. `true` if the table is complete.
    pub fn advance(&mut self, analysis: &Analysis<W>, meter: &mut Meter) -> Result<bool, Halt> {
        let maze = &*analysis.maze;
        while meter.is_running() {
            if let Some(&group) = self.pending.last() {
                self.pending.truncate(self.pending.len() - 1);
                self.step_back(analysis, group)?;
                meter.spend(3 * maze.flood_ticks());
            } else if let Some(top) = self.unseeded.pop() {
                for group in groups_under(top, &self.unseeded, self.size) {
                    for region in maze.regions(free_around(analysis, group)) {
                        if analysis.finish.is_none_or(|finish| region.contains(finish)) {
                            self.mark(analysis, group, region.lowest())?;
                        }
                    }
                    meter.spend(2 * maze.flood_ticks());
                    meter.poll()?;
                }
            } else if let Some(top) = self.unrecorded.pop() {
                for group in groups_under(top, &self.live, self.size) {
                    self.record(analysis, group)?;
                    meter.spend(10 + W as u64);
                    meter.poll()?;
                }
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes the complete table available.
    pub fn publish(self, analysis: &Analysis<W>) {
        let tables = &analysis.dead_groups;
        if self.size == 2 { &tables.pairs } else { &tables.triples }.get_or_init(|| self.table);
    }

    #[inline(never)]
    fn mark(&mut self, analysis: &Analysis<W>, group: Group, player: Cell) -> Result<(), Halt> {
        let index = self.index(group);
        if !self.solvable[index].contains(player) {
            self.solvable[index] |= analysis.maze.reach(player, free_around(analysis, group));
            self.pending.push(group)?;
        }
        Ok(())
    }

    /// Marks everything that is one push before a solvable group. Its other solvable regions come
    /// along, which spares a flood.
    fn step_back(&mut self, analysis: &Analysis<W>, group: Group) -> Result<(), Halt> {
        let region = self.solvable[self.index(group)];
        for at in 3 - self.size..3 {
            for undo in analysis.maze.pushes_from(analysis.way.opposite(), group.0[at]) {
                let has_room = !group.0.contains(&undo.to) && !group.0.contains(&undo.other_cell());
                if has_room && analysis.live.contains(undo.to) && region.contains(undo.stand) {
                    let mut before = group.0;
                    before[at] = undo.to;
                    self.mark(analysis, Group::sorted(before), undo.end)?;
                }
            }
        }
        Ok(())
    }

    fn record(&mut self, analysis: &Analysis<W>, group: Group) -> Result<(), Halt> {
        let mut dead = free_around(analysis, group) - self.solvable[self.index(group)];
        if dead.is_empty() {
            return Ok(());
        }
        let [a, b, c] = group.0;
        if let Some(pairs) = analysis.dead_groups.pairs.get().filter(|_| self.size == 3) {
            for [x, y] in [[a, b], [a, c], [b, c]] {
                dead -= *pairs.region([Cell::WALL, x, y]);
            }
        }
        // What a lone box explains is already cut off, as no live push leads there.
        let distances = &*analysis.distances;
        for region in analysis.maze.regions(dead) {
            let is_dead =
                |&cell| distances.nearest(distances.stance(cell, region.lowest())) >= UNREACHABLE;
            if group.0[3 - self.size..].iter().any(is_dead) {
                dead -= region;
            }
        }
        if dead.is_empty() { Ok(()) } else { self.table.insert(group, dead) }
    }
}

/// About how many groups of two or three boxes fit on so many cells.
pub(crate) fn group_count(cells: usize, size: usize) -> u64 {
    let cells = cells as u64;
    let pairs = cells * (cells + 1) / 2;
    if size == 2 { pairs } else { pairs * (cells + 2) / 3 }
}

/// The groups whose highest cell is `top`, and whose others are among `cells`.
fn groups_under(top: Cell, cells: &[Cell], size: usize) -> Vec<Group> {
    let below = &cells[..cells.partition_point(|&cell| cell < top)];
    let firsts = |at: usize| if size == 2 { &[Cell::WALL][..] } else { &below[..at] };
    let with = |(at, &second): (usize, &Cell)| {
        firsts(at).iter().map(move |&first| Group([first, second, top]))
    };
    below.iter().enumerate().flat_map(with).collect()
}

fn free_around<const W: usize>(analysis: &Analysis<W>, Group([a, b, c]): Group) -> Cells<W> {
    analysis.maze.floor.without(a).without(b).without(c)
}
