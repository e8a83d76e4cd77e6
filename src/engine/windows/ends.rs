//! The two paths, from the start and from the goals, and how far their ends are from meeting.

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;

use super::floor::{BoxMove, FloorPlan, WAYS};
use super::peeling::{EndPosition, FREE, Peeling, WALK};
use super::transport::Transport;
use super::whole::{BoxList, WholeBoard};
use crate::engine::board::{Cell, CellMap, Way};
use crate::engine::budget::Meter;
use crate::engine::parameters;

/// Of the regions in which the player may finish, so many are compared.
const COMPARED_FINISHES: usize = 6;

/// One path, and the position at its end.
#[derive(Clone)]
pub(super) struct End {
    pub boxes: CellMap<bool>,
    /// Where the player begins. Backwards, that is a choice.
    pub first_player: Cell,
    pub path: Vec<BoxMove>,
}

impl End {
    fn new(floor: &FloorPlan, root: BoxList) -> Self {
        let mut boxes = floor.graph.map(false);
        root.boxes.iter().for_each(|&cell| boxes[cell] = true);
        Self { boxes, first_player: root.player, path: Vec::new() }
    }

    pub fn player(&self) -> Cell {
        self.path.last().map_or(self.first_player, |last| last.player)
    }

    pub fn box_list(&self, floor: &FloorPlan) -> BoxList {
        BoxList {
            boxes: floor.cells().filter(|&cell| self.boxes[cell]).collect(),
            player: self.player(),
        }
    }

    pub fn corrals(&self, floor: &FloorPlan) -> usize {
        floor.parts(|cell| !self.boxes[cell]).count - 1
    }

    /// Each region in which a box can be pulled: the number of pulls, and one of its cells.
    pub fn finishes(&self, floor: &FloorPlan) -> Vec<(u32, Cell)> {
        let boxes = &self.boxes;
        let regions = floor.parts(|cell| !boxes[cell]);
        let mut found = vec![(0, Cell::WALL); regions.count + 1];
        for cell in floor.cells().filter(|&cell| boxes[cell]) {
            let pulls = (0..4).filter_map(|direction| floor.push(Way::Pull, cell, direction));
            for pull in pulls.filter(|pull| !boxes[pull.stand] && !boxes[pull.end]) {
                let region = &mut found[usize::from(regions.labels[pull.stand])];
                *region = (region.0 + 1, pull.stand);
            }
        }
        found.retain(|&(pulls, _)| pulls > 0);
        found
    }

    pub fn extend(&mut self, moves: &[BoxMove]) {
        for step in moves {
            (self.boxes[step.from], self.boxes[step.to]) = (false, true);
        }
        self.path.extend(moves);
    }

    pub fn truncate(&mut self, length: usize) {
        for step in self.path.drain(length..).rev() {
            (self.boxes[step.to], self.boxes[step.from]) = (false, true);
        }
    }
}

/// What lies between two ends.
pub(super) struct EndGap {
    /// The cells on which one end has a box and the other has none, in order.
    pub cells: Vec<Cell>,
    /// That of each way's end, towards the other.
    pub peelings: [Peeling; 2],
}

impl EndGap {
    /// `None` if the ends can never meet.
    pub fn new(floor: &FloorPlan, ends: [&End; 2], meter: &mut Meter) -> Option<Self> {
        Self::of_cells(floor, ends, Self::cells(floor, ends, meter), meter)
    }

    /// As [`EndGap::new`], where the differing `cells` are known.
    pub fn of_cells(
        floor: &FloorPlan,
        ends: [&End; 2],
        cells: Vec<Cell>,
        meter: &mut Meter,
    ) -> Option<Self> {
        let [first, last] = ends.map(|end| EndPosition { boxes: &end.boxes, player: end.player() });
        let forward = Peeling::new(floor, Way::Push, [first, last], meter)?;
        let backward = Peeling::new(floor, Way::Pull, [last, first], meter)?;
        Some(Self { cells, peelings: [forward, backward] })
    }

    /// The [`EndGap::cells`] alone.
    pub fn cells(floor: &FloorPlan, [first, last]: [&End; 2], meter: &mut Meter) -> Vec<Cell> {
        meter.spend(floor.graph.cells.len() as u64);
        floor.cells().filter(|&cell| first.boxes[cell] != last.boxes[cell]).collect()
    }

    pub fn blockers(&self) -> impl Iterator<Item = Cell> {
        self.peelings.iter().flat_map(|peeling| peeling.blockers.iter().copied())
    }

    /// The work that is left, in sixteenths of a misplaced box. Such a box makes two cells differ,
    /// and each of those adds its `blame`.
    pub fn size(&self, blame: impl Fn(Cell) -> u32) -> u32 {
        let blockers = self.blockers().count() as u32 * parameters::blocker_weight() as u32;
        blockers + Self::size_of(&self.cells, blame)
    }

    /// What some differing cells add to the size.
    pub fn size_of(cells: &[Cell], blame: impl Fn(Cell) -> u32) -> u32 {
        cells.iter().map(|&cell| 8 + blame(cell)).sum()
    }
}

#[derive(Clone)]
pub(super) struct Ends {
    /// Forwards and backwards.
    pub ends: [End; 2],
    pub gap: Arc<EndGap>,
    pub transport: Transport,
}

impl Ends {
    /// The empty paths. `None` if their ends can never meet, or if the run must stop.
    pub fn new(
        floor: &FloorPlan,
        board: &dyn WholeBoard,
        random: Option<&mut Rng>,
        meter: &mut Meter,
    ) -> Option<Self> {
        let ends = WAYS.map(|way| End::new(floor, board.root(way)));
        Self::of_paths(floor, ends, &Transport::new(floor), random, meter)
    }

    /// An empty backward path begins in the region that has the fewest blockers. `random` varies that choice.
    pub fn of_paths(
        floor: &FloorPlan,
        mut ends: [End; 2],
        transport: &Transport,
        mut random: Option<&mut Rng>,
        meter: &mut Meter,
    ) -> Option<Self> {
        let mut noise = |most: u32| random.as_mut().map_or(0, |random| random.u32(..=most));
        let mut finishes = vec![(0, ends[1].first_player)];
        if ends[1].path.is_empty() {
            finishes = ends[1].finishes(floor);
            finishes.iter_mut().for_each(|(pulls, _)| *pulls *= 1 + noise(8));
            finishes.sort_by_key(|&(pulls, _)| Reverse(pulls));
        }
        let gaps = finishes.into_iter().filter_map(|(_, finish)| {
            ends[1].first_player = finish;
            meter.poll().ok()?;
            Some((finish, EndGap::new(floor, ends.each_ref(), meter)?))
        });
        let merit = |(_, gap): &(Cell, EndGap)| gap.blockers().count() as u32 + noise(2);
        let (finish, gap) = gaps.take(COMPARED_FINISHES).min_by_key(merit)?;
        ends[1].first_player = finish;
        let transport = transport.updated(floor, ends.each_ref().map(|end| &end.boxes), meter)?;
        Some(Self { ends, gap: Arc::new(gap), transport })
    }

    /// These ends, with the first part of one path of the `earlier` in place of their own.
    pub fn with_opening_of(
        &self,
        floor: &FloorPlan,
        earlier: &Self,
        way: Way,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Option<Self> {
        let (mut ends, mut end) = (self.ends.clone(), earlier.ends[way as usize].clone());
        let dropped = random.u64(..=parameters::dropped_path_percent()) as usize;
        end.truncate(end.path.len() * (100 - dropped) / 100);
        ends[way as usize] = end;
        Self::of_paths(floor, ends, &self.transport, Some(random), meter)
    }

    /// The end of a way, and then the other.
    pub fn facing(&self, way: Way) -> [&End; 2] {
        [way, way.opposite()].map(|way| &self.ends[way as usize])
    }

    /// Until the backward path has a move, the choice of the player's last region binds nothing.
    pub fn may_finish_anywhere(&self) -> bool {
        self.ends[1].path.is_empty()
    }

    pub fn have_met(&self) -> bool {
        self.gap.cells.is_empty()
            && (self.may_finish_anywhere() || self.gap.blockers().next().is_none())
    }

    pub fn differ_on(&self, cell: Cell) -> bool {
        self.ends[0].boxes[cell] != self.ends[1].boxes[cell]
    }

    /// Where work can begin in each way: the boxes to be moved that the player can soon get at, and
    /// the empty targets within reach that wait for no other.
    pub fn frontier(&self) -> impl Iterator<Item = (Cell, Way)> {
        WAYS.into_iter().flat_map(move |way| {
            let [own, other] = [way, way.opposite()].map(|way| &self.gap.peelings[way as usize]);
            let is_at_hand = move |&cell: &Cell| match self.ends[way as usize].boxes[cell] {
                true => u64::from(own.depth(cell, FREE)) <= parameters::frontier_depth(),
                false => own.depth(cell, WALK) == 0 && !other.is_in_the_way(cell),
            };
            let cells = self.gap.cells.iter().chain(&own.blockers).copied();
            cells.filter(is_at_hand).map(move |cell| (cell, way))
        })
    }

    /// These ends without some of the moves that begin or end within `radius` steps of the centre.
    /// `None` if there are no such moves, or if the ends could then never meet.
    ///
    /// A move elsewhere is lost if it needs one of those. Where too many would be, the ruin is tried
    /// wider, since half of a room's moves may shut the player in. After that only the later moves
    /// go, since an early move often opens the way for all the others.
    pub fn ruined(
        &self,
        floor: &FloorPlan,
        board: &dyn WholeBoard,
        centre: Cell,
        radius: u32,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Option<Self> {
        let (mut ends, spared) = (self.ends.clone(), random.u32(..6));
        let most_lost = 1 << random.u32(1..=parameters::ruin_loss_bits() as u32);
        let (wider, mut distances) =
            (radius + parameters::ruin_widening() as u32, floor.graph.map(u32::MAX));
        floor.ball(&[centre], wider).for_each(|(cell, steps)| distances[cell] = steps);
        let is_within =
            |step: &BoxMove, radius| distances[step.from].min(distances[step.to]) <= radius;
        for way in WAYS.into_iter().filter(|&way| way as u32 != spared) {
            let whole = &self.ends[way as usize];
            let hits = Vec::from_iter(
                (0..whole.path.len()).filter(|&at| is_within(&whole.path[at], radius)),
            );
            let is_partial = random.u64(..100) < parameters::partial_ruin_percent();
            let kept = if is_partial { random.u32(..hits.len().max(1) as u32) as usize } else { 0 };
            let later = std::iter::successors(Some(kept), |kept| {
                Some(kept + (hits.len() - kept).div_ceil(2))
            });
            let later = later.skip(1).map(|kept| (kept, radius));
            let tries = [(kept, radius), (kept, wider)].into_iter().chain(later);
            let ruined = tries
                .map_while(|(kept, radius)| Some((*hits.get(kept)?, radius)))
                .find_map(|(first, radius)| {
                    let mut end = whole.clone();
                    end.truncate(first);
                    let rest = Vec::from_iter(
                        whole.path[first..].iter().copied().filter(|it| !is_within(it, radius)),
                    );
                    let rest = board.play(way, &end.box_list(floor), &rest, most_lost, meter)?;
                    end.extend(&rest);
                    Some(end)
                });
            if let Some(end) = ruined {
                ends[way as usize] = end;
            }
        }
        let is_shorter = |at: usize| ends[at].path.len() < self.ends[at].path.len();
        if !(is_shorter(0) || is_shorter(1) || ends[1].path.is_empty()) {
            return None;
        }
        Self::of_paths(floor, ends, &self.transport, Some(random), meter)
    }
}
