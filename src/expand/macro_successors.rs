//! A position's successors by macro moves, with what each does to the player's freedom.

use super::{Pruner, Track};
use crate::board::{Cell, Cells, MacroMove, MacroSearch, Maze, Pushes, Rooms, State, Way};

/// A successor by one haul.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Child {
    pub haul: MacroMove,
    /// The number of regions, and of broken links between rooms.
    pub regions: u8,
    pub links: u8,
    /// Whether the player gets into a corral, and can move another box from there.
    pub opens: bool,
    pub is_solved: bool,
    /// The pushes that it adds to the bound on the whole solution, if that is kept to.
    pub waste: u8,
    /// How good it is, lowest first, and what taking it costs. A search's guide sets these.
    pub rank: u64,
    pub weight: u8,
}

/// How many pushes may be wasted from a position, which the pruner has just bounded.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub bound: u32,
    pub waste: u32,
}

/// A position and its children. Those of one box lie together.
pub(crate) struct MacroSuccessors<const W: usize> {
    pub state: State<W>,
    pub region: Cells<W>,
    pub regions: u8,
    pub links: u8,
    pub children: Vec<Child>,
    /// What the children must keep to, if anything.
    pub allowance: Option<Allowance>,
    /// The ticks spent, for the owner to collect.
    pub ticks: u64,
    parts: Vec<Cells<W>>,
    pushes: Pushes<W>,
    macros: MacroSearch<W>,
    /// The links that a box might break: each with the cells from which it might.
    fragile: Vec<(usize, Cells<W>)>,
    broken: Vec<bool>,
}

impl<const W: usize> MacroSuccessors<W> {
    pub fn new() -> Self {
        let (state, region, children, parts, macros, fragile, broken) = Default::default();
        Self {
            state,
            region,
            regions: 0,
            links: 0,
            children,
            allowance: None,
            ticks: 0,
            parts,
            pushes: [Cells::NONE; 8],
            macros,
            fragile,
            broken,
        }
    }

    /// Makes a state the parent.
    pub fn enter(&mut self, maze: &Maze<W>, state: State<W>) {
        (self.state, self.region) = (state, maze.region(&state));
        self.children.clear();
    }

    /// The children of each box in turn.
    pub fn broods(children: &mut [Child]) -> impl Iterator<Item = (Cell, &mut [Child])> {
        children
            .chunk_by_mut(|a, b| a.haul.from == b.haul.from)
            .map(|brood| (brood[0].haul.from, brood))
    }

    /// Finds every child that passes the cheap tests. Links are counted only if `rooms` are given.
    pub fn generate(&mut self, track: &Track<W>, pruner: &mut Pruner<W>, rooms: Option<&Rooms<W>>) {
        let course = &track.course;
        let (maze, boxes, region) = (&*course.maze, self.state.boxes, self.region);
        let (free, links) = (maze.floor - boxes, rooms.map_or(&[][..], |rooms| &rooms.links));
        let corrals = free - region;
        self.parts.clear();
        self.parts.extend(maze.regions(corrals));
        self.broken.clear();
        self.broken.extend(links.iter().map(|link| link.is_broken(maze, free)));
        self.regions = count(1 + self.parts.len());
        self.links = count(self.broken.iter().filter(|&&broken| broken).count());
        let mut floods = 4 + self.parts.len() + links.len();

        let movable = pruner.pushes(course, boxes, region, &mut self.pushes);
        for from in movable {
            let (others, free) = (boxes.without(from), free.with(from));
            let (mut area, mut apart) = (region.with(from), 0);
            for part in &self.parts {
                if maze.around(from).iter().any(|&next| part.contains(next)) {
                    area |= *part;
                } else {
                    apart += 1;
                }
            }
            self.fragile.clear();
            let mut broken = 0;
            for (at, link) in links.iter().enumerate() {
                let is_affected = self.broken[at] && link.area.contains(from);
                floods += 1 + usize::from(is_affected);
                if if is_affected { link.is_broken(maze, free) } else { self.broken[at] } {
                    broken += 1;
                } else {
                    self.fragile.push((at, maze.possible_cuts(link.area & free) & link.area));
                }
            }
            let fragile = self.fragile.iter().fold(Cells::NONE, |all, (_, cells)| all | *cells);
            let may_open = area.meets(corrals);

            self.macros.explore(maze, course.way, from, area, &self.pushes, &course.live_pushes);
            if self.allowance.is_some() {
                pruner.bound.lift(course, &self.state, from);
            }
            for &(haul, after) in self.macros.found.iter().filter(|(haul, _)| haul.to != from) {
                let mut waste = 0;
                if let Some(allowance) = self.allowance {
                    let Some(left) = pruner.bound.after_haul(course, &haul) else { continue };
                    waste = (left + u32::from(haul.pushes)).saturating_sub(allowance.bound);
                    if waste > allowance.waste {
                        continue;
                    }
                }
                let state = State { boxes: others.with(haul.to), player: haul.player };
                if pruner.is_fatal(track, &state, haul.to) {
                    continue;
                }
                let (free, mut broken) = (free.without(haul.to), broken);
                if fragile.contains(haul.to) {
                    for &(at, _) in self.fragile.iter().filter(|(_, cells)| cells.contains(haul.to))
                    {
                        broken += usize::from(links[at].is_broken(maze, free));
                        floods += 1;
                    }
                }
                let opens = may_open && after.meets(corrals) && {
                    floods += 1;
                    match course.way {
                        Way::Push => !course.any_movable(others, after & corrals, free).is_empty(),
                        Way::Pull => !course.any_movable(others - movable, after, free).is_empty(),
                    }
                };
                let (regions, links) = (count(apart + usize::from(haul.parts)), count(broken));
                let is_solved = course.is_finished(state.boxes, after);
                self.children.push(Child {
                    haul,
                    regions,
                    links,
                    opens,
                    is_solved,
                    waste: count(waste as usize),
                    rank: 0,
                    weight: 1,
                });
            }
            floods += 2;
            self.ticks += (40 + 2 * W as u64) * self.macros.found.len() as u64;
        }
        self.ticks +=
            (floods as u64 + std::mem::take(&mut self.macros.floods)) * maze.flood_ticks();
    }
}

fn count(number: usize) -> u8 {
    number.min(u8::MAX.into()) as u8
}
