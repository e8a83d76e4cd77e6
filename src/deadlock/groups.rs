//! Tables of dead pairs and dead triples.
//!
//! Put two or three boxes on targets in every way, and play them backwards exhaustively. Any
//! arrangement and region that is never reached is dead in every position that contains it. This
//! holds on every tiling, for pushing and pulling, with spare goals too, and preserves every optimum.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::board::{Cell, CellMap, Cells, Course};
use crate::budget::{Charge, MemoryLimit, Meter, OutOfMemory};
use crate::store::Arena;

/// Cells in rising order. A pair has [`Cell::WALL`] for its first.
type Group = [Cell; 3];

fn sorted([a, b, c]: Group) -> Group {
    let (low, high) = (a.min(b), a.max(b));
    [low.min(c), c.clamp(low, high), high.max(c)]
}

/// The dead groups of one size that contain no smaller dead group.
pub(crate) struct DeadGroups<const W: usize> {
    /// Numbers the live cells from 1, leaving 0 to the wall.
    numbers: CellMap<u16>,
    stride: usize,
    /// The cells that share some dead group with a cell.
    partners: CellMap<Cells<W>>,
    /// For triples, the cells that complete a dead group with two cells.
    thirds: Arena<Cells<W>>,
    /// Where the player must be for a group to be dead.
    regions: FxHashMap<Group, Cells<W>>,
    charge: Charge,
}

impl<const W: usize> DeadGroups<W> {
    fn third_index(&self, a: Cell, b: Cell) -> usize {
        usize::from(self.numbers[a]) * self.stride + usize::from(self.numbers[b])
    }

    #[inline]
    fn dooms(&self, group: Group, player: Cell) -> bool {
        self.regions.get(&sorted(group)).is_some_and(|region| region.contains(player))
    }
}

/// The tables of a course, each of which appears when it has been built.
#[derive(Default)]
pub(crate) struct GroupTables<const W: usize> {
    pairs: OnceLock<DeadGroups<W>>,
    triples: OnceLock<DeadGroups<W>>,
}

impl<const W: usize> GroupTables<W> {
    /// Whether the box on `moved` is part of a dead group.
    #[inline]
    pub fn is_dead(&self, boxes: Cells<W>, moved: Cell, player: Cell) -> bool {
        let Some(pairs) = self.pairs.get() else { return false };
        for other in pairs.partners[moved] & boxes {
            if pairs.dooms([Cell::WALL, moved, other], player) {
                return true;
            }
        }
        let Some(triples) = self.triples.get() else { return false };
        let mut partners = triples.partners[moved] & boxes;
        for second in partners {
            partners.remove(second);
            for third in triples.thirds[triples.third_index(moved, second)] & partners {
                if triples.dooms([moved, second, third], player) {
                    return true;
                }
            }
        }
        false
    }
}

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
    /// How many groups of two or three boxes there are.
    pub fn count(course: &Course<W>, size: usize) -> usize {
        let n = course.live.len();
        if size == 2 { n * (n + 1) / 2 } else { n * (n + 1) * (n + 2) / 6 }
    }

    pub fn new(course: &Course<W>, size: usize, memory: &MemoryLimit) -> Result<Self, OutOfMemory> {
        let live: Vec<_> = course.live.into_iter().collect();
        let mut numbers = course.maze.map(0);
        live.iter().zip(1..).for_each(|(&cell, number)| numbers[cell] = number);
        let stride = live.len() + 1;
        let table = DeadGroups {
            numbers,
            stride,
            partners: course.maze.map(Cells::NONE),
            thirds: Arena::with_len(memory, if size == 3 { stride * stride } else { 0 })?,
            regions: FxHashMap::default(),
            charge: Charge::new(memory),
        };
        Ok(Self {
            size,
            table,
            solvable: Arena::with_len(memory, Self::count(course, size) + stride * stride)?,
            pending: Arena::new(memory),
            unseeded: (course.targets & course.live).into_iter().collect(),
            unrecorded: live.clone(),
            live,
        })
    }

    fn rank(&self, group: Group) -> usize {
        let [a, b, c] = group.map(|cell| usize::from(self.table.numbers[cell]));
        if self.size == 2 {
            c * (c - 1) / 2 + b
        } else {
            c * (c - 1) * (c - 2) / 6 + b * (b - 1) / 2 + a
        }
    }

    /// The groups whose highest cell is `top`, and whose others are among `cells`.
    fn groups_under(&self, top: Cell, cells: &[Cell]) -> Vec<Group> {
        let below = &cells[..cells.partition_point(|&cell| cell < top)];
        let firsts = |at: usize| if self.size == 2 { &[Cell::WALL][..] } else { &below[..at] };
        let with = |(at, &second): (usize, &Cell)| {
            firsts(at).iter().map(move |&first| [first, second, top])
        };
        below.iter().enumerate().flat_map(with).collect()
    }

    fn free_around(course: &Course<W>, group: Group) -> Cells<W> {
        course.maze.floor.without(group[0]).without(group[1]).without(group[2])
    }

    /// Works until the meter is spent. `true` if the table is complete.
    pub fn advance(
        &mut self,
        course: &Course<W>,
        tables: &GroupTables<W>,
        meter: &mut Meter,
    ) -> Result<bool, OutOfMemory> {
        while meter.is_running() {
            if let Some(&group) = self.pending.last() {
                self.pending.truncate(self.pending.len() - 1);
                self.step_back(course, group)?;
                meter.spend(3 * course.maze.flood_ticks());
            } else if let Some(top) = self.unseeded.pop() {
                for group in self.groups_under(top, &self.unseeded) {
                    let free = Self::free_around(course, group);
                    for region in course.maze.regions(free) {
                        if course.finish.is_none_or(|finish| region.contains(finish)) {
                            self.mark(course, group, region.lowest())?;
                        }
                    }
                    meter.spend(2 * course.maze.flood_ticks());
                }
            } else if let Some(top) = self.unrecorded.pop() {
                for group in self.groups_under(top, &self.live) {
                    self.record(course, tables, group)?;
                    meter.spend(10);
                }
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes the complete table available.
    pub fn publish(self, tables: &GroupTables<W>) {
        let slot = if self.size == 2 { &tables.pairs } else { &tables.triples };
        slot.get_or_init(|| self.table);
    }

    fn mark(&mut self, course: &Course<W>, group: Group, player: Cell) -> Result<(), OutOfMemory> {
        let rank = self.rank(group);
        if !self.solvable[rank].contains(player) {
            self.solvable[rank] |= course.maze.reach(player, Self::free_around(course, group));
            self.pending.push(group)?;
        }
        Ok(())
    }

    /// Marks everything that is one push before a solvable group. Its other solvable regions come
    /// along, which spares a flood.
    fn step_back(&mut self, course: &Course<W>, group: Group) -> Result<(), OutOfMemory> {
        let maze = &*course.maze;
        let (region, free) = (self.solvable[self.rank(group)], Self::free_around(course, group));
        for at in 3 - self.size..3 {
            for &direction in maze.directions {
                let to = maze.next(group[at], direction);
                let (stand, end) = course.way.opposite().player_cells(maze, group[at], direction);
                let has_room = free.contains(to) && (end == group[at] || free.contains(end));
                if has_room && course.live.contains(to) && region.contains(stand) {
                    let mut before = group;
                    before[at] = to;
                    self.mark(course, sorted(before), end)?;
                }
            }
        }
        Ok(())
    }

    fn record(
        &mut self,
        course: &Course<W>,
        tables: &GroupTables<W>,
        group: Group,
    ) -> Result<(), OutOfMemory> {
        let mut dead = Self::free_around(course, group) - self.solvable[self.rank(group)];
        if dead.is_empty() {
            return Ok(());
        }
        let [a, b, c] = group;
        if let Some(pairs) = tables.pairs.get().filter(|_| self.size == 3) {
            for pair in [[Cell::WALL, a, b], [Cell::WALL, a, c], [Cell::WALL, b, c]] {
                dead -= pairs.regions.get(&pair).copied().unwrap_or_default();
            }
        }
        // What a lone box explains is already cut off by the live_pushes.
        if let Some(distances) = &course.distances {
            let is_alive = |cell, player| {
                distances.nearest(distances.stance(cell, player)) < crate::board::UNREACHABLE
            };
            for region in course.maze.regions(dead) {
                if !group[3 - self.size..].iter().all(|&cell| is_alive(cell, region.lowest())) {
                    dead -= region;
                }
            }
        }
        if dead.is_empty() {
            return Ok(());
        }
        let table = &mut self.table;
        table.charge.add(2 * size_of::<(Group, Cells<W>)>())?;
        table.regions.insert(group, dead);
        for [x, y, z] in [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
            if y != Cell::WALL {
                table.partners[x].insert(y);
            }
            if self.size == 3 {
                let index = table.third_index(x, y);
                table.thirds[index].insert(z);
            }
        }
        Ok(())
    }
}
