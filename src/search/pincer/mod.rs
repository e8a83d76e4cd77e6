//! Bidirectional A* for small boards: pushes from the start and pulls from the end, until they meet.
//!
//! An *arrival* is a box layout with the player's cell just after a push or pull. Its *layer* is
//! twice its first count plus the [`Slope`] going forwards, and less the slope going backwards. No
//! step leads to a lower layer, so each side is Dijkstra's search (as in Sadhukhan's BAE*).
//!
//! Closing an arrival also tries the walks to the other side's arrivals at that layout. Take an
//! optimal solution, its first forward arrival that is not closed and its last such backward one. If
//! the backward one came earlier, the later of two closings would have found the solution. Otherwise
//! the solution runs from the one to the other, and costs at least half the sum of their layers. So
//! **every solution not yet matched costs at least half the sum of the two lowest open layers.**
//! By the same token, a new arrival need not be kept if its layer and the other side's lowest open
//! one already rule out a better solution.
//!
//! That needs both sides to keep the same optimal solution. They do under the rule for blind alleys,
//! but not under PI-corrals, which prune nothing here. It holds on every tiling, for a level that
//! has no spare goals and is not circular.

mod front;
mod side;
mod slope;
mod table;

use std::sync::Arc;

use front::Waiting;
use side::Side;
use slope::Slope;
use table::{Place, Price, Table, Tag, hash};

use super::{Census, Findings, Flow, Rank, Task, later};
use crate::budget::{Meter, OutOfMemory};
use crate::kernel::{Settings, Track};
use crate::level::{Metric, Moves};
use crate::maze::{Cell, CellMap, Cells, Course, Maze, State, Way};
use crate::trace::Event;

/// How many binary digits the number of box layouts has, if the search can take the level on.
pub(crate) fn magnitude<const W: usize>(course: &Course<W>) -> Option<u32> {
    let (cells, boxes) = (course.live.len() as u128, course.origin.len() as u128);
    let is_plain = course.way == Way::Push && !course.required.is_empty();
    let is_possible = course.origin != course.targets && course.origin.is_within(course.live);
    (W <= 4 && cells <= 128 && is_plain && is_possible).then(|| {
        let layouts = (0..boxes.min(cells - boxes))
            .fold(1, |count: u128, taken| count.saturating_mul(cells - taken) / (taken + 1));
        layouts.ilog2() + 1
    })
}

/// The search of a level that has a [`magnitude`]. It ends at once if there is no [`Slope`].
pub(crate) fn task<const W: usize>(
    tracks: [&Arc<Track<W>>; 2],
    metric: Metric,
    settings: Settings,
) -> Box<dyn Task> {
    let tracks = tracks.map(Arc::clone);
    if const { W > 4 } {
        unreachable!("a board this wide has no magnitude")
    } else if const { W == 1 } || tracks[0].course.live.len() <= 64 {
        later(move || Pincer::<W, 1>::new(&tracks, metric, &settings))
    } else {
        later(move || Pincer::<W, 2>::new(&tracks, metric, &settings))
    }
}

/// The two arrivals through which the best solution runs.
#[derive(Clone, Copy)]
struct Meeting<const K: usize> {
    layout: Cells<K>,
    halves: [(Tag, Price); 2],
}

/// A layout takes `K` words.
struct Pincer<const W: usize, const K: usize> {
    maze: Arc<Maze<W>>,
    metric: Metric,
    sides: [Side<W, K>; 2],
    /// The side whose layer is being worked through.
    turn: usize,
    table: Table<K>,
    /// The cell of each bit of a layout.
    cells: Vec<Cell>,
    /// The rank of the best solution known, and the meeting that gave it if it is yet to be offered.
    incumbent: Rank,
    meeting: Option<Meeting<K>>,
    // Scratch for one expansion.
    walks: CellMap<u16>,
    siblings: Vec<(Place, Tag, Price)>,
    children: Vec<Child<K>>,
}

struct Child<const K: usize> {
    layout: Cells<K>,
    hash: u64,
    price: Price,
    layer: i32,
    tag: Tag,
}

const NO_SOLUTION: Rank = (u32::MAX, 0);
/// Neither count of an arrival may go beyond this, so that the sum of two prices cannot carry.
const MAX_COUNT: u32 = 30_000;
/// With more arrivals than this, the slower deadlock tests pay.
const THOROUGH_FROM: u64 = 100_000;

impl<const W: usize, const K: usize> Pincer<W, K> {
    fn new(
        tracks: &[Arc<Track<W>>; 2],
        metric: Metric,
        settings: &Settings,
    ) -> Result<Option<Self>, OutOfMemory> {
        let Some(slope) = Slope::new(tracks.each_ref().map(|track| &track.course), metric) else {
            return Ok(None);
        };
        let maze = tracks[0].course.maze.clone();
        let cells: Vec<_> = tracks[0].course.live.into_iter().collect();
        let mut bits = maze.map(Cell::WALL);
        cells.iter().zip(0..).for_each(|(&cell, bit)| bits[cell] = Cell(bit));
        let mut table = Table::new(&settings.memory)?;
        let mut side = |track| Side::new(track, &slope, &bits, settings, &mut table);
        Ok(Some(Self {
            sides: [side(&tracks[0])?, side(&tracks[1])?],
            turn: 0,
            table,
            cells,
            metric,
            incumbent: NO_SOLUTION,
            meeting: None,
            walks: maze.map(0),
            siblings: Vec::new(),
            children: Vec::new(),
            maze,
        }))
    }

    #[inline]
    fn boxes(&self, layout: Cells<K>) -> Cells<W> {
        layout.into_iter().map(|bit| self.cells[bit.index()]).collect()
    }

    /// What a step and a push add to a price. By pushes alone, walks are free.
    #[inline]
    fn fares(&self) -> (Price, Price) {
        match self.metric {
            Metric::Pushes => (0, 1 << 16),
            Metric::PushesMoves => (1, 1 << 16 | 1),
            _ => (1 << 16, 1 << 16 | 1),
        }
    }

    /// Finds the player's region, and the walks to every cell on which an arrival can be.
    #[inline]
    fn survey(&mut self, state: &State<W>) -> Cells<W> {
        let maze = &*self.maze;
        if self.metric == Metric::Pushes {
            return maze.region(state);
        }
        maze.measure_walks(state, maze.spread(state.boxes).with(maze.start.player), &mut self.walks)
    }

    /// No solution that is better than the incumbent ranks below this.
    fn bound(&self) -> Rank {
        match self.sides.each_ref().map(|side| &side.front) {
            [forward, backward] if forward.len > 0 && backward.len > 0 => {
                (((forward.layer + backward.layer).max(0) as u32).div_ceil(2), 0)
            }
            _ => NO_SOLUTION,
        }
    }

    /// Closes an arrival, and expands it unless that has been done or is not needed.
    #[inline]
    fn take_up(
        &mut self,
        waiting: Waiting<K>,
        meter: &mut Meter,
        findings: &Findings,
    ) -> Result<(), OutOfMemory> {
        let Waiting { layout, tag, .. } = waiting;
        let (mut own, siblings) = (None, &mut self.siblings);
        siblings.clear();
        self.table.each_arrival(layout, |place, other, price| {
            if !other.is_twin_of(tag) {
                siblings.push((place, other, price));
            } else if !other.is_closed() {
                own = Some((place, other, price));
            }
        });
        meter.spend(20);
        let Some((place, tag, price)) = own else { return Ok(()) };
        if price >> 16 > MAX_COUNT || price & 0xffff > MAX_COUNT {
            return Err(OutOfMemory);
        }
        let state = State { boxes: self.boxes(layout), player: tag.player() };
        let (region, (step, _)) = (self.survey(&state), self.fares());
        meter.spend(3 * self.maze.flood_ticks());

        let (mut is_known, mut is_outdone, mut is_dead) = (false, false, false);
        for &(place, other, other_price) in &self.siblings {
            if !region.contains(other.player()) {
                continue;
            }
            let walk = step * u32::from(self.walks[other.player()]);
            if other.way() != tag.way() {
                let total = price + walk + other_price;
                let rank =
                    (total >> 16, if self.metric.has_tie_break() { total & 0xffff } else { 0 });
                if rank < self.incumbent {
                    self.incumbent = rank;
                    self.meeting =
                        Some(Meeting { layout, halves: [(tag, price), (other, other_price)] });
                }
            } else if other.is_closed() {
                is_known = true;
                is_dead |= other.is_dead();
                is_outdone |= other_price + walk <= price;
            } else if price + walk < other_price {
                // Whatever that arrival could do, this one does for less.
                self.table.close(place, false);
            }
        }
        let side = &mut self.sides[self.turn];
        if !is_known {
            is_dead = side.is_dead(&state, region, self.table.arrivals > THOROUGH_FROM);
            meter.spend(side.inspector.take_ticks());
        }
        self.table.close(place, is_dead);
        if is_dead || is_outdone {
            return Ok(());
        }
        findings.show(|| Event::Expanded {
            position: self.maze.snapshot(&state),
            cost: price >> 16,
            estimate: self.bound().0.saturating_sub(price >> 16),
        });
        self.expand(waiting, &state, region, price)?;
        meter.nodes += 1;
        meter.spend(30 + 25 * self.children.len() as u64);
        Ok(())
    }

    #[inline]
    fn expand(
        &mut self,
        Waiting { layout, pushes, .. }: Waiting<K>,
        state: &State<W>,
        region: Cells<W>,
        price: Price,
    ) -> Result<(), OutOfMemory> {
        let (maze, (step, push)) = (&*self.maze, self.fares());
        // The first layer from which no solution can beat the incumbent.
        let first_count = i64::from(self.incumbent.0) + i64::from(self.incumbent.1 > 0);
        let hopeless = 2 * first_count - 1 - i64::from(self.sides[1 - self.turn].front.layer);
        let side = &mut self.sides[self.turn];
        let (way, free) = (side.track.course.way, maze.floor - state.boxes);
        let base = side.front.layer - i32::from(side.heights[state.player]);
        let movers = side.inspector.alleys.loose(state.boxes).unwrap_or(state.boxes);
        self.children.clear();
        maze.each_direction(
            #[inline(always)]
            |direction| {
                let boxes = movers & side.lanes[direction as usize];
                for from in maze.steppable(way, boxes, direction, region, free) {
                    let shove = *side.shove(from, direction);
                    let fare = step * u32::from(self.walks[shove.stand]) + push;
                    let layer = base + 2 * (fare >> 16) as i32 + i32::from(shove.climb);
                    let next = State {
                        boxes: state.boxes.without(from).with(shove.to),
                        player: shove.end,
                    };
                    if i64::from(layer) >= hopeless
                        || side.inspector.is_fatal(&side.track, &next, shove.to)
                    {
                        continue;
                    }
                    let layout = layout ^ shove.flips;
                    let hash = hash(layout);
                    self.children.push(Child {
                        layout,
                        hash,
                        price: price + fare,
                        layer,
                        tag: Tag::new(way, shove.end, Some(direction)),
                    });
                }
            },
        );
        self.children.iter().for_each(|child| self.table.prefetch(child.hash));
        for &Child { layout, hash, price, layer, tag } in &self.children {
            if self.table.arrive(layout, hash, tag, price)? {
                side.front.push(layer, Waiting { layout, tag, pushes: pushes + 1 })?;
            }
        }
        Ok(())
    }

    /// The pushes that led to an arrival, last first, each as the forward state after it.
    fn retrace(
        &mut self,
        mut layout: Cells<K>,
        (mut tag, mut price): (Tag, Price),
    ) -> Option<Vec<State<W>>> {
        let (maze, way, (step, push)) = (self.maze.clone(), tag.way(), self.fares());
        let mut line = Vec::new();
        while let Some(direction) = tag.step(maze.directions) {
            let back = |cell| maze.next(cell, direction.opposite());
            let from = if way == Way::Push { tag.player() } else { back(back(tag.player())) };
            let shove = *self.sides[way as usize].shove(from, direction);
            let after = State { boxes: self.boxes(layout), player: shove.end };
            layout ^= shove.flips;
            let before = State { boxes: self.boxes(layout), player: shove.stand };
            line.push(if way == Way::Push { after } else { before });
            let (region, mut parent) = (self.survey(&before), None);
            self.table.each_arrival(layout, |_, other, other_price| {
                let walk = step * u32::from(self.walks[other.player()]);
                if other.way() == way
                    && region.contains(other.player())
                    && other_price + walk + push <= price
                {
                    parent = Some((other, other_price));
                }
            });
            (tag, price) = parent?;
        }
        Some(line)
    }

    fn spell(&mut self, Meeting { layout, mut halves }: Meeting<K>) -> Option<Moves> {
        halves.sort_by_key(|(tag, _)| tag.way() as u8);
        let mut line = self.retrace(layout, halves[0])?;
        line.push(self.maze.start);
        line.reverse();
        line.extend(self.retrace(layout, halves[1])?);
        self.sides[0].track.course.spell(line)
    }

    /// Searches until the meter is spent. `true` if nothing can beat the incumbent.
    fn advance(&mut self, meter: &mut Meter, findings: &Findings) -> Result<bool, OutOfMemory> {
        while meter.is_running() {
            let front = &mut self.sides[self.turn].front;
            if let Some(waiting) = front.pop(|soon| self.table.prefetch(hash(soon.layout))) {
                self.take_up(waiting, meter, findings)?;
                if self.meeting.is_none() {
                    continue;
                }
            } else {
                front.rise()?;
                // The side with less waiting goes on. Pulls run fewer tests, so they count for less.
                let [forward, backward] = self.sides.each_ref().map(|side| side.front.len);
                self.turn = usize::from(2 * backward < 3 * forward);
            }
            if self.bound() >= self.incumbent {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<const W: usize, const K: usize> Task for Pincer<W, K> {
    fn step(&mut self, meter: &mut Meter, findings: &Findings) -> Result<Flow, OutOfMemory> {
        if let Some(best) = findings.best_cost() {
            self.incumbent = self.incumbent.min(self.metric.aim(best));
        }
        let result = self.advance(meter, findings);
        if let Some(meeting) = self.meeting.take() {
            findings.offer(self.spell(meeting));
        }
        // An expansion that memory cut short has lost arrivals, so nothing new is proven.
        result?;
        match self.bound().min(self.incumbent) {
            NO_SOLUTION => findings.prove_unsolvable(),
            bound => findings.prove(self.metric, bound),
        }
        if self.bound().0 < findings.bound().0 {
            meter.fall_behind();
        }
        Ok(if self.bound() >= self.incumbent { Flow::DONE } else { Flow::Running })
    }

    fn census(&self) -> Census {
        let [forward, backward] = &self.sides;
        let bytes = self.table.bytes() + forward.front.bytes() + backward.front.bytes();
        let tally =
            |at: usize| forward.inspector.cuts.tally[at] + backward.inspector.cuts.tally[at];
        Census {
            stored: self.table.arrivals,
            bytes: bytes as u64,
            tally: std::array::from_fn(tally),
        }
    }
}
