//! A position's successors by macro moves, with what each does to the player's freedom.

use super::pruner::Pruner;
use crate::engine::board::{
    Cell, Cells, MacroMove, MacroSearch, Maze, PushSet, RoomLink, Rooms, State, Way,
};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};

/// A successor by one macro move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Child {
    pub step: MacroMove,
    /// The connectivity, or number of regions, and the room connectivity, or number of broken links.
    pub regions: u8,
    pub links: u8,
    /// Whether the player gets into a corral, and can move another box from there.
    pub opens: bool,
    /// Whether it needs a cell that the move before opened up.
    pub is_new: bool,
    /// Whether the player can push the box straight back.
    pub can_return: bool,
    /// How many cells the box shuts the player out of.
    pub shut_off: u8,
    /// How many cells of corrals the player gains.
    pub gained: u8,
    /// A bit for each set of [`MacroSuccessors::marks`] that the cells shut off meet, and those gained.
    pub marks_shut_off: u8,
    pub marks_gained: u8,
    /// The direction of its last push, as a number.
    pub direction: u8,
    pub is_solved: bool,
    /// The pushes that it adds to the bound on the whole solution, if there is a [`Slack`].
    pub waste: u8,
    /// How good it is, lowest first, and its move weight. A search's guide sets these.
    pub rank: u64,
    pub weight: u8,
}

/// How many pushes may be wasted from a position, which the pruner has just given this bound.
#[derive(Clone, Copy)]
pub(crate) struct Slack {
    pub bound: u32,
    pub waste: u32,
}

/// A position and its children. Those of one box lie together.
pub(crate) struct MacroSuccessors<const W: usize> {
    pub state: State<W>,
    pub region: Cells<W>,
    /// The boxes and the player's region before the last move, if they are known.
    pub previous: Option<(Cells<W>, Cells<W>)>,
    /// Cells that matter to the guide, which may set them before the children are made.
    pub marks: [Cells<W>; 2],
    pub regions: u8,
    pub links: u8,
    pub children: Vec<Child>,
    pub corrals: Vec<Cells<W>>,
    pushes: PushSet<W>,
    search: MacroSearch<W>,
    /// Whether each link is broken in the position.
    broken: Vec<bool>,
    /// The links that the moving box might break: each with the cells from which it might.
    fragile: Vec<(usize, Cells<W>)>,
    /// For each macro move of the moving box, [`Child::is_new`].
    are_new: Vec<bool>,
    charge: Charge,
}

impl<const W: usize> MacroSuccessors<W> {
    pub fn new(memory: &MemoryLimit) -> Self {
        let (state, region, regions, links, children, corrals, search, broken, fragile) =
            Default::default();
        let (pushes, charge) = (PushSet::NONE, Charge::new(memory));
        Self {
            state,
            region,
            previous: None,
            marks: [Cells::NONE; 2],
            are_new: Vec::new(),
            regions,
            links,
            children,
            corrals,
            pushes,
            search,
            broken,
            fragile,
            charge,
        }
    }

    /// Takes up another position.
    pub fn set(&mut self, maze: &Maze<W>, state: State<W>, previous: Option<State<W>>) {
        (self.state, self.region) = (state, maze.region(&state));
        self.previous = previous.map(|previous| (previous.boxes, maze.region(&previous)));
    }

    /// Counts the regions, and the broken links of the `rooms` if they are given, and finds the boxes
    /// that may move.
    pub fn examine(&mut self, pruner: &mut Pruner<W>, rooms: Option<&Rooms<W>>, meter: &mut Meter) {
        let (maze, boxes, region) = (&*pruner.problem.maze, self.state.boxes, self.region);
        let (free, links) = (maze.floor - boxes, rooms.map_or(&[][..], |rooms| &rooms.links));
        self.corrals.clear();
        self.corrals.extend(maze.regions(free - region));
        self.broken.clear();
        self.broken.extend(links.iter().map(|link| link.is_broken(maze, free)));
        self.regions = count(1 + self.corrals.len());
        self.links = count(self.broken.iter().filter(|&&broken| broken).count());
        meter.spend((4 + self.corrals.len() + links.len()) as u64 * maze.flood_ticks());
        pruner.pushes((boxes, region), &mut self.pushes, meter);
    }

    /// The boxes that may move, once the position has been examined.
    pub fn movable(&self) -> Cells<W> {
        self.pushes.boxes
    }

    /// Finds the children that move one of the `chosen` boxes and pass the cheap tests. The position
    /// must have been examined, with the same `rooms`.
    pub fn generate(
        &mut self,
        (pruner, rooms): (&mut Pruner<W>, Option<&Rooms<W>>),
        chosen: Cells<W>,
        slack: Option<Slack>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let analysis = pruner.problem.analysis.clone();
        let (maze, boxes, region) = (&*analysis.maze, self.state.boxes, self.region);
        let (free, links) = (maze.floor - boxes, rooms.map_or(&[][..], |rooms| &rooms.links));
        let (shut, movable, mut floods) = (free - region, self.pushes.boxes, 0);
        let gained = self.previous.map_or(Cells::NONE, |(_, before)| region - before);
        self.children.clear();
        for from in chosen {
            let (others, free) = (boxes.without(from), free.with(from));
            let (area, apart) = self.area_after_lifting(maze, from);
            let broken = self.find_fragile_links((maze, links), (from, free), &mut floods);
            let fragile = self.fragile.iter().fold(Cells::NONE, |all, (_, cells)| all | *cells);
            let lifted = region.with(from);
            let gain_unless_cut = summarise([&area, &region], from, &self.marks);
            let find_opening = |after: Cells<W>, free: Cells<W>| match analysis.way {
                Way::Push => analysis.first_push(others, after & shut, free),
                Way::Pull => analysis.first_push(others - movable, after, free),
            };
            let are_others_home = others.is_within(analysis.targets);
            // A push that lifting the box opens up. If there is one, it serves for most of the children.
            let mut opening = if gain_unless_cut.0 > 0 { find_opening(area, free) } else { None };
            self.are_new.clear();

            let pushes = [&self.pushes, &analysis.live_pushes];
            self.search.explore((maze, analysis.way), (from, area), pushes, &Cells::NONE, meter);
            if slack.is_some() {
                pruner.bound.assignment.lift(from, self.state.player, meter);
            }
            for (at, &step) in self.search.found.iter().enumerate() {
                let MacroMove { to, player, .. } = step;
                meter.spend(
                    40 + 2 * W as u64 + std::mem::take(&mut floods) as u64 * maze.flood_ticks(),
                );
                meter.poll()?;
                let (before, push) = self.search.last_push(maze, analysis.way, at);
                let is_new = before.is_some_and(|before| self.are_new[before])
                    | gained.contains(push.to)
                    | gained.contains(push.other_cell());
                self.are_new.push(is_new);
                let mut waste = 0;
                if let Some(slack) = slack {
                    let left = pruner.bound.assignment.replaced(to, player, meter);
                    waste = left.map_or(u32::MAX, |left| {
                        (left + u32::from(step.pushes)).saturating_sub(slack.bound)
                    });
                    if waste > slack.waste {
                        continue;
                    }
                }
                let state = State { boxes: others.with(to), player };
                if to == from || pruner.is_fatal(&state, to) {
                    continue;
                }
                let mut broken = broken;
                if fragile.contains(to) {
                    for &(at, _) in self.fragile.iter().filter(|(_, cells)| cells.contains(to)) {
                        broken += usize::from(links[at].is_broken(maze, free.without(to)));
                        floods += 1;
                    }
                }
                let part = self.search.part_after(at);
                let reaches = |cell| part.contains(cell) & (cell != to);
                let is_free = |cell| free.contains(cell) & (cell != to);
                let (shut_off, marks_shut_off) =
                    if step.parts > 1 { summarise([&area, part], to, &self.marks) } else { (0, 0) };
                let (gained, marks_gained) = match gain_unless_cut {
                    (1.., _) if step.parts > 1 || shut.contains(to) => {
                        summarise([part, &lifted], to, &self.marks)
                    }
                    gain => gain,
                };
                floods += usize::from(gained > 0);
                let opens = match opening.as_mut().filter(|_| gained > 0) {
                    None => false,
                    Some(push) if push.is_possible(reaches, is_free) => true,
                    Some(push) => find_opening(part.without(to), free.without(to))
                        .inspect(|&other| *push = other)
                        .is_some(),
                };
                let back = maze.push(analysis.way, to, push.direction.opposite());
                self.children.push(Child {
                    is_new,
                    can_return: reaches(back.stand) & is_free(back.to) & free.contains(back.end),
                    shut_off,
                    gained,
                    marks_shut_off,
                    marks_gained,
                    direction: push.direction as u8,
                    step,
                    regions: count(apart + usize::from(step.parts)),
                    links: count(broken),
                    opens,
                    is_solved: are_others_home
                        && analysis.is_finished(state.boxes, part.without(to)),
                    waste: count(waste as usize),
                    rank: 0,
                    weight: 1,
                });
            }
            floods += 2;
            let sets = self.corrals.capacity() + self.fragile.capacity();
            // The search that ranks the children keeps about as much again for each.
            self.charge.resize(
                2 * size_of::<Child>() * self.children.capacity()
                    + 8 * W * sets
                    + self.search.bytes(),
            )?;
        }
        meter.spend(floods as u64 * maze.flood_ticks());
        meter.poll()
    }

    /// The player's region with the box on `from` lifted, and how many corrals stay apart from it.
    #[inline]
    fn area_after_lifting(&self, maze: &Maze<W>, from: Cell) -> (Cells<W>, usize) {
        let (mut area, mut apart) = (self.region.with(from), 0);
        for corral in &self.corrals {
            if maze.around(from).iter().any(|&next| corral.contains(next)) {
                area |= *corral;
            } else {
                apart += 1;
            }
        }
        (area, apart)
    }

    /// Lists the links that the box on `from` might break, and counts those that stay broken
    /// with it lifted. Its cell is one of `free`.
    #[inline]
    fn find_fragile_links(
        &mut self,
        (maze, links): (&Maze<W>, &[RoomLink<W>]),
        (from, free): (Cell, Cells<W>),
        floods: &mut usize,
    ) -> usize {
        self.fragile.clear();
        for (at, link) in links.iter().enumerate() {
            let is_affected = self.broken[at] && link.area.contains(from);
            *floods += 1 + usize::from(is_affected);
            let is_broken = if is_affected { link.is_broken(maze, free) } else { self.broken[at] };
            if !is_broken {
                self.fragile.push((at, maze.possible_cuts(link.area & free) & link.area));
            }
        }
        links.len() - self.fragile.len()
    }
}

impl Child {
    /// The children of each box in turn.
    pub fn by_box(children: &mut [Self]) -> impl Iterator<Item = (Cell, &mut [Self])> {
        children
            .chunk_by_mut(|a, b| a.step.from == b.step.from)
            .map(|same| (same[0].step.from, same))
    }
}

/// The size of one set without another and without a cell, and a bit for each of the `marks` that it meets.
#[inline(never)]
fn summarise<const W: usize>(
    [cells, without]: [&Cells<W>; 2],
    cell: Cell,
    [first, second]: &[Cells<W>; 2],
) -> (u8, u8) {
    let (mut size, mut met) = (0, [0; 2]);
    for at in 0..W {
        let bit = u64::from(at == cell.index() / 64) << (cell.index() % 64);
        let word = cells.0[at] & !without.0[at] & !bit;
        if word != 0 {
            size += word.count_ones() as usize;
            met = [met[0] | word & first.0[at], met[1] | word & second.0[at]];
        }
    }
    (count(size), u8::from(met[0] != 0) | u8::from(met[1] != 0) << 1)
}

fn count(number: usize) -> u8 {
    number.min(u8::MAX.into()) as u8
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::deadlock::RuleSet;
    use crate::engine::expand::Settings;
    use crate::engine::problem::Problem;
    use crate::testing::{Random, TILINGS, problem};

    /// Walks at random, and works out what each child says of itself from whole positions.
    /// Returns how many children open a corral.
    fn check_children(problem: &Arc<Problem<4>>, random: &mut Random) -> usize {
        let (maze, way, meter) = (&*problem.maze, problem.way, &mut Meter::unlimited());
        let rules = RuleSet::default();
        let settings = Settings { count_walks: false, rules, is_eager: false, observer: None };
        let mut pruner = Pruner::new(problem, &settings);
        let mut position = MacroSuccessors::new(&problem.memory);
        position.marks = [3, 9].map(|odds| maze.floor.filter(|_| random.below(odds) == 0));
        let (mut next, mut openings) = (problem.roots().first().copied(), 0);
        for _ in 0..6 {
            let Some(state) = next.take() else { break };
            position.set(maze, state, None);
            position.examine(&mut pruner, None, meter);
            position.generate((&mut pruner, None), position.movable(), None, meter).unwrap();
            let corrals = maze.floor - state.boxes - position.region;
            let describe = |cells: Cells<4>| {
                let [first, second] = position.marks.map(|marks| u8::from(cells.meets(marks)));
                (count(cells.len()), first | second << 1)
            };
            for (at, child) in position.children.iter().enumerate() {
                let MacroMove { from, to, player, .. } = child.step;
                let others = state.boxes.without(from);
                let moved = State { boxes: others.with(to), player };
                let (after, free) = (maze.region(&moved), maze.floor - moved.boxes);
                let shut_off = maze.reach(from, maze.floor - others).without(to) - after;
                let opened = match way {
                    Way::Push => problem.any_movable(others, after & corrals, free),
                    Way::Pull => problem.any_movable(others - position.movable(), after, free),
                };
                assert_eq!((child.gained, child.marks_gained), describe(after & corrals));
                assert_eq!((child.shut_off, child.marks_shut_off), describe(shut_off));
                assert_eq!(child.opens, child.gained > 0 && !opened.is_empty());
                assert_eq!(child.is_solved, problem.is_finished(moved.boxes, after));
                assert_eq!(usize::from(child.regions), maze.regions(free).count());
                openings += usize::from(child.opens);
                if random.below(at + 1) == 0 {
                    next = Some(moved);
                }
            }
        }
        openings
    }

    #[test]
    fn each_child_describes_the_position_that_it_leads_to() {
        let (mut random, mut openings) = (Random::new(9), [0; 2]);
        for round in 0..120 {
            let forward = problem(&random.level(TILINGS[round % 4], (8, 6), 1 + round / 10));
            let backward = forward.reversed(&mut Meter::unlimited());
            for problem in [Some(&forward), backward].into_iter().flatten() {
                openings[problem.way as usize] += check_children(problem, &mut random);
            }
        }
        assert!(openings.iter().all(|&count| count > 50), "only {openings:?} children opened");
    }
}
