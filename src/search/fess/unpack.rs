//! The backward guide that finds a packing plan.
//!
//! Only the box that was placed last can be pulled out first, so pulling shows the order in which
//! goals can be filled. A true backward solution is as hard as the level, because the pulled boxes
//! clog the maze. So each start square *swallows* one box, provided that it lies where boxes
//! circulate freely. The pulls that swallow nothing are the plan's parking moves.

use std::sync::Arc;

use super::atlas::range;
use super::{Atlas, Field, Guide, Lineage, advise};
use crate::board::{Cell, CellMap, Cells, Course, MacroMove, MacroSearch, UNREACHABLE, Way};
use crate::expand::{Child, MacroSuccessors};

const LEFT: Field = Field(52, 12);
const REGIONS: Field = Field(44, 8);
const ON_GOALS: Field = Field(32, 12);
const LINKS: Field = Field(24, 8);
const DISTANCE: Field = Field(0, 24);

/// A box must come this many pushes to be swallowed within its own room.
const NEAR: u16 = 6;

/// Which start squares swallow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sink {
    /// The largest group between which a box can go both ways, and only boxes that come from afar.
    Strict,
    /// Any that is not a goal, and only boxes that come from afar.
    Distant,
    /// Any.
    Lenient,
}

pub(super) struct Unpack<const W: usize> {
    atlas: Arc<Atlas<W>>,
    sink: Sink,
    /// How far each cell is from the goals that a box on it can reach.
    remoteness: CellMap<u32>,
    /// For each node, its boxes, its unused start squares, and what would swallow each box.
    nodes: Vec<Option<Standing<W>>>,
    macros: MacroSearch<W>,
    /// The last answer of `circulation`, and the question.
    known: Option<[Cells<W>; 3]>,
}

struct Standing<const W: usize> {
    boxes: Cells<W>,
    unused: Cells<W>,
    swallows: Vec<(Cell, Cell)>,
}

impl<const W: usize> Unpack<W> {
    pub fn new(atlas: &Arc<Atlas<W>>, sink: Sink) -> Self {
        let (atlas, macros) = (atlas.clone(), MacroSearch::default());
        Self {
            remoteness: remoteness(&atlas.forward.course),
            atlas,
            sink,
            nodes: Vec::new(),
            macros,
            known: None,
        }
    }

    fn unused(&self, lineage: Lineage, boxes: Cells<W>) -> Cells<W> {
        let Some(Some(parent)) = lineage.parent.and_then(|parent| self.nodes.get(parent as usize))
        else {
            return self.atlas.forward.course.origin;
        };
        let gone = (parent.boxes - boxes).lowest();
        let swallow = parent.swallows.iter().find(|(from, _)| *from == gone);
        swallow.map_or(parent.unused, |&(_, start)| parent.unused.without(start))
    }

    /// The largest groups of unused start squares between which a box can go both ways.
    fn circulation(&mut self, unused: Cells<W>, free: Cells<W>, ticks: &mut u64) -> Cells<W> {
        if let Some([_, _, group]) = self.known.filter(|known| known[..2] == [unused, free]) {
            return group;
        }
        let maze = self.atlas.maze();
        let (mut left, mut largest, mut size) = (unused & free, Cells::NONE, 1);
        while left.len() >= size {
            let start = left.lowest();
            let (mut group, area) = (left, maze.reach(start, free));
            for way in [Way::Pull, Way::Push] {
                if group.len() > 1 {
                    group &= range(&self.atlas.track(way).course, start, area, &mut self.macros);
                    *ticks += 20 * self.macros.found.len() as u64
                        + (2 + std::mem::take(&mut self.macros.floods)) * maze.flood_ticks();
                }
            }
            left -= group;
            if group.len() > size {
                (largest, size) = (group, group.len());
            } else if group.len() == size {
                largest |= group;
            }
        }
        self.known = Some([unused, free, largest]);
        largest
    }

    /// Whether each box can have a start square of its own (Kuhn's method).
    fn can_match(&self, boxes: Cells<W>, starts: Cells<W>) -> bool {
        let mut holders = self.atlas.maze().map(Cell::WALL);
        let mut vacant = starts;
        boxes.into_iter().all(|cell| self.seat(cell, &mut vacant, &mut { starts }, &mut holders))
    }

    fn seat(
        &self,
        cell: Cell,
        vacant: &mut Cells<W>,
        untried: &mut Cells<W>,
        holders: &mut CellMap<Cell>,
    ) -> bool {
        let range = self.atlas.range(Way::Pull, cell);
        if let Some(start) = (range & *vacant).first() {
            vacant.remove(start);
            holders[start] = cell;
            return true;
        }
        while let Some(start) = (range & *untried).first() {
            untried.remove(start);
            if self.seat(holders[start], vacant, untried, holders) {
                holders[start] = cell;
                return true;
            }
        }
        false
    }

    /// For each box that can be swallowed, the longest pull that does it.
    fn swallows(
        &self,
        family: &mut MacroSuccessors<W>,
        sink: Cells<W>,
        unused: Cells<W>,
    ) -> Vec<MacroMove> {
        let boxes = family.state.boxes;
        let may_swallow = |haul: &MacroMove| {
            sink.contains(haul.to)
                && (self.sink == Sink::Lenient
                    || haul.pushes >= NEAR
                    || !self.atlas.rooms.share_room(haul.from, haul.to))
        };
        let mut swallows = Vec::new();
        for (from, brood) in MacroSuccessors::<W>::broods(&mut family.children) {
            let hauls = brood.iter().rev().map(|child| child.haul).filter(may_swallow);
            swallows.extend(hauls.take(4).find(|haul| {
                family.ticks += 20 * boxes.len() as u64;
                self.can_match(boxes.without(from), unused.without(haul.to))
            }));
        }
        swallows
    }
}

/// For each cell, the sum of its distances to the goals that a box on it can reach.
fn remoteness<const W: usize>(course: &Course<W>) -> CellMap<u32> {
    let mut remoteness = course.maze.map(0);
    let Some(distances) = &course.distances else { return remoteness };
    for cell in course.live {
        let each = (0..distances.columns()).map(|column| distances.between(cell, column));
        remoteness[cell] = each
            .filter(|&pushes| pushes < UNREACHABLE)
            .sum::<i32>()
            .max(distances.nearest_from(cell)) as u32;
    }
    remoteness
}

fn rank(left: usize, regions: u8, on_goals: usize, links: u8, distance: u32) -> u64 {
    LEFT.put(left)
        | REGIONS.put(regions)
        | ON_GOALS.put(on_goals)
        | LINKS.put(links)
        | DISTANCE.put_reversed(distance)
}

impl<const W: usize> Guide<W> for Unpack<W> {
    fn cell_mask(&self) -> u64 {
        !DISTANCE.mask()
    }

    fn removes_boxes(&self) -> bool {
        true
    }

    fn assess(&mut self, family: &mut MacroSuccessors<W>, lineage: Lineage) -> u64 {
        let atlas = self.atlas.clone();
        let (maze, boxes) = (atlas.maze(), family.state.boxes);
        let (goals, free) = (maze.goals, maze.floor - boxes);
        let unused = self.unused(lineage, boxes);
        let sink = match self.sink {
            Sink::Strict => self.circulation(unused, free, &mut family.ticks),
            Sink::Distant => unused - goals,
            Sink::Lenient => unused,
        };
        let swallows = self.swallows(family, sink, unused);
        let (left, on_goals) = (boxes.len(), (boxes & goals).len());
        let distance: u32 = boxes.into_iter().map(|cell| self.remoteness[cell]).sum();
        let (regions, links) = (family.regions, family.links);
        let on_goals_without = |from| on_goals - usize::from(goals.contains(from));

        if swallows.is_empty() {
            for child in &mut family.children {
                let MacroMove { from, to, .. } = child.haul;
                let on_goals = on_goals_without(from) + usize::from(goals.contains(to));
                child.rank = rank(
                    left,
                    child.regions,
                    on_goals,
                    child.links,
                    distance - self.remoteness[from] + self.remoteness[to],
                );
            }
            let children = &mut family.children;
            advise(children, |child| {
                let MacroMove { from, to, .. } = child.haul;
                let is_outward =
                    goals.contains(from) && self.remoteness[to] > self.remoteness[from];
                let leads_on = || atlas.range(Way::Pull, to).meets(sink);
                (is_outward && child.regions <= regions && child.links <= links)
                    .then(|| (!leads_on(), child.rank))
            });
            advise(children, |child| (child.regions < regions).then_some(child.rank));
            advise(children, |child| (child.links < links).then_some(child.rank));
            advise(children, |child| child.opens.then_some(child.rank));
        } else {
            family.children.clear();
            for &haul in &swallows {
                let free = free.with(haul.from);
                let region = maze.region_after_lifting(haul.from, family.region, free);
                let regions = 1 + maze.regions(free - region).count().min(254) as u8;
                let rank = rank(
                    left - 1,
                    regions,
                    on_goals_without(haul.from),
                    links,
                    distance - self.remoteness[haul.from],
                );
                let haul = MacroMove { to: Cell::WALL, player: region.lowest(), ..haul };
                family.children.push(Child {
                    haul,
                    regions,
                    links,
                    rank,
                    weight: 1,
                    ..Child::default()
                });
                family.ticks += u64::from(regions) * maze.flood_ticks();
            }
            let is_dead_end =
                |cell| maze.around(cell).iter().filter(|&&next| next != Cell::WALL).count() == 1;
            advise(&mut family.children, |child| {
                let MacroMove { from, pushes, .. } = child.haul;
                Some((
                    goals.contains(from),
                    is_dead_end(from),
                    child.regions,
                    std::cmp::Reverse(pushes),
                ))
            });
        }
        let at = lineage.node as usize;
        if self.nodes.len() <= at {
            self.nodes.resize_with(at + 1, || None);
        }
        let swallows = swallows.iter().map(|haul| (haul.from, haul.to)).collect();
        self.nodes[at] = Some(Standing { boxes, unused, swallows });
        rank(left, regions, on_goals, links, distance)
    }
}
