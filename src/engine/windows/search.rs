//! The loop of window search: try windows while any gains, then ruin one place and repair it.
//!
//! A repair that leaves the gap much wider than it was is undone. A run of repairs that has stopped
//! narrowing the gap is given up, and the paths begin again.

use std::sync::Arc;

use fastrand::Rng;

use super::crop::SmallLevel;
use super::ends::{EndGap, Ends};
use super::floor::{FloorPlan, WAYS};
use super::local::{LocalSearch, LocalSetup, WindowOutcome};
use super::places::PlaceMemory;
use super::whole::{BoxMove, WholeBoard, whole_board};
use super::window::{Window, WindowSize};
use crate::engine::board::{Cell, Way};
use crate::engine::budget::{Charge, Halt, Meter};
use crate::engine::expand::Settings;
use crate::engine::parameters;
use crate::engine::search::{Flow, Incumbent, Task};
use crate::engine::strategies::SearchContext;

/// For the tables of cells: three pairs of ends with their peelings, a window and a peeling at work.
const BYTES_PER_CELL: usize = 1600;
/// A ruin that takes nothing out grows by a step, so many times.
const RUIN_TRIES: u32 = 6;

/// The work on one seed.
#[derive(Clone, Copy)]
struct Attempt {
    seed: Cell,
    way: Way,
    extent: WindowSize,
    ticks_per_box: u64,
    widenings: u64,
    /// Whether the seed is a difference that led to the last ruin, and is seen to before all else.
    is_urgent: bool,
}

/// The work since the paths last began.
#[derive(Default)]
struct Run {
    number: u64,
    ticks: u64,
    /// The narrowest gap at the end of a repair, and the ticks that it took.
    record: Option<(u32, u64)>,
}

pub(crate) struct WindowSearch {
    floor: FloorPlan,
    board: Box<dyn WholeBoard>,
    setup: LocalSetup,
    random: Rng,
    places: PlaceMemory,
    ends: Ends,
    /// The ends before the ruin that is being repaired, and the centre of that ruin.
    before_ruin: Option<(Ends, Cell)>,
    urgent: Vec<(Cell, Way)>,
    current: Option<(Attempt, Window, LocalSearch)>,
    unobserved: Option<Incumbent>,
    run: Run,
    charge: Charge,
}

impl WindowSearch {
    /// `None` if the start can never meet the goals, or if the run must stop. A level that starts solved
    /// has no gap to close, and gets `None` too.
    pub fn new<const W: usize>(
        context: &SearchContext<W>,
        seed: u64,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Halt> {
        let setup = LocalSetup {
            settings: Settings { observer: None, ..context.settings.clone() },
            weights: context.weights.clone(),
            memory: context.problems[0].memory.clone(),
        };
        Self::on_board(whole_board(context), setup, seed, meter)
    }

    fn on_board(
        board: Box<dyn WholeBoard>,
        setup: LocalSetup,
        seed: u64,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Halt> {
        let (floor, mut charge) = (board.floor(), Charge::new(&setup.memory));
        charge.add(BYTES_PER_CELL * floor.graph.size())?;
        let ends = Ends::new(&floor, &*board, None, meter);
        let Some(ends) = ends.filter(|ends| !ends.gap.cells.is_empty()) else { return Ok(None) };
        let (places, random) = (PlaceMemory::new(&floor), Rng::with_seed(seed));
        let (before_ruin, urgent, current, unobserved, run) = Default::default();
        Ok(Some(Self {
            floor,
            board,
            setup,
            random,
            places,
            ends,
            before_ruin,
            urgent,
            current,
            unobserved,
            run,
            charge,
        }))
    }

    /// Does the next piece of work.
    fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        if let Some((attempt, window, mut search)) = self.current.take() {
            let Incumbent { level, rules, metric, .. } = incumbent;
            let unobserved = self
                .unobserved
                .get_or_insert_with(|| Incumbent::new(level.clone(), *rules, *metric));
            match search.advance(unobserved, meter)? {
                None => self.current = Some((attempt, window, search)),
                Some(outcome) => {
                    self.conclude(attempt, &window, outcome, &search.moves(), meter)?
                }
            }
        } else if let Some((seed, way)) = self.urgent.pop() {
            if self.ends.differ_on(seed) {
                self.begin(seed, way, true, meter)?;
            }
        } else if let Some((seed, way)) = self.places.untried(&self.ends, &mut self.random) {
            self.begin(seed, way, false, meter)?;
        } else {
            self.judge_repair(meter, incumbent);
        }
        Ok(())
    }

    /// Chooses a window. Most windows of an easy level need no search: their boxes go straight home.
    fn begin(
        &mut self,
        seed: Cell,
        way: Way,
        is_urgent: bool,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (mut extent, ticks_per_box) = self.places.effort(seed, &mut self.random);
        if is_urgent {
            extent.reach = self.random.u32(..2);
        }
        let attempt = Attempt { seed, way, extent, ticks_per_box, widenings: 0, is_urgent };
        let window = Window::new(&self.floor, &self.ends, way, seed, extent, meter);
        let position = self.ends.ends[way as usize].box_list(&self.floor);
        let moves =
            self.board.play(way, &position, &window.trips, usize::MAX, meter).unwrap_or_default();
        let is_most = 100 * moves.len() as u64
            >= parameters::direct_trips_percent() * window.trips.len() as u64;
        let serves_seed = !is_urgent || moves.iter().any(|it| it.from == seed || it.to == seed);
        if is_most && serves_seed && self.offer(way, &moves, 16, meter) {
            self.note_gain(attempt, &window);
            return Ok(());
        }
        self.search(attempt, window, meter)
    }

    fn search(&mut self, attempt: Attempt, window: Window, meter: &mut Meter) -> Result<(), Halt> {
        let Attempt { way, extent, ticks_per_box, .. } = attempt;
        let Some(level) = SmallLevel::new(&self.floor, &self.ends, way, &window, meter) else {
            return self.conclude(attempt, &window, WindowOutcome::Dead, &[], meter);
        };
        let patience =
            ticks_per_box * (level.boxes.len() as u64).max(parameters::least_patience_boxes());
        match self.setup.search(level, &self.places.blame, patience, &mut self.random, meter)? {
            Some(search) => self.current = Some((attempt, window, search)),
            // The small level is too large for the ranker, so its boxes go only part of their way.
            None if extent.longest_route == usize::MAX => {
                let longest_route = parameters::longest_window_route() as usize;
                let extent = WindowSize { longest_route, ..extent };
                let window = Window::new(&self.floor, &self.ends, way, attempt.seed, extent, meter);
                self.search(Attempt { extent, ..attempt }, window, meter)?;
            }
            None => self.conclude(attempt, &window, WindowOutcome::Unfinished, &[], meter)?,
        }
        Ok(())
    }

    /// Keeps the moves of a window's search if they gain, and widens a window that was dead.
    fn conclude(
        &mut self,
        attempt: Attempt,
        window: &Window,
        outcome: WindowOutcome,
        moves: &[BoxMove],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Attempt { seed, way, extent, widenings, .. } = attempt;
        // Progress in a dead window would lead into a dead end.
        let is_dead = outcome == WindowOutcome::Dead;
        if is_dead && widenings < parameters::most_widenings() {
            let boxes = extent.boxes.max(2 * window.boxes.len());
            let extent = WindowSize { boxes, margin: 2 * extent.margin, ..extent };
            let wider = Window::new(&self.floor, &self.ends, way, seed, extent, meter);
            if widenings == 0 || wider.boxes.len() > window.boxes.len() {
                return self.search(
                    Attempt { extent, widenings: widenings + 1, ..attempt },
                    wider,
                    meter,
                );
            }
        }
        if !is_dead && self.offer(way, moves, 0, meter) {
            self.note_gain(attempt, window);
        } else if !attempt.is_urgent {
            self.places.note_failure(&self.floor, seed, way, extent, window);
        }
        Ok(())
    }

    fn note_gain(&mut self, attempt: Attempt, window: &Window) {
        self.places.note_gain(window);
        self.urgent.extend(attempt.is_urgent.then_some((attempt.seed, attempt.way)));
    }

    /// Adds the moves to a path, or else their first half or quarter, if that brings the ends closer
    /// and narrows the gap by `least_gain` for each move.
    fn offer(&mut self, way: Way, moves: &[BoxMove], least_gain: u32, meter: &mut Meter) -> bool {
        let (floor, blame) = (&self.floor, |cell| self.places.blame[cell]);
        let (size, mut end) = (self.ends.gap.size(blame), self.ends.ends[way as usize].clone());
        let first = end.path.len();
        end.extend(moves);
        let mut lengths = vec![moves.len(), moves.len() / 2, moves.len() / 4];
        lengths.retain(|&length| length > 0);
        for length in lengths {
            end.truncate(first + length);
            let mut ends = self.ends.ends.each_ref();
            ends[way as usize] = &end;
            let Some(gap) = EndGap::new(floor, ends, meter) else { continue };
            let moved = Vec::from_iter(moves[..length].iter().map(|step| step.to));
            if gap.size(blame) + least_gain * length as u32 > size
                || self.board.is_dead(way, &end.box_list(floor), &moved, meter)
            {
                continue;
            }
            let transport = self.ends.transport.updated(floor, ends.map(|end| &end.boxes), meter);
            if let Some(transport) = transport
                .filter(|it| gap.size(blame) < size || it.pushes < self.ends.transport.pushes)
            {
                (self.ends.ends[way as usize], self.ends.gap, self.ends.transport) =
                    (end, Arc::new(gap), transport);
                return true;
            }
        }
        false
    }

    /// No window gains any more. Keeps or undoes the last repair, and then ruins another place or begins again.
    fn judge_repair(&mut self, meter: &mut Meter, incumbent: &Incumbent) {
        meter.spend(30 * self.floor.graph.size() as u64);
        if let Some((before, centre)) = self.before_ruin.take() {
            let [old, new] =
                [&before, &self.ends].map(|it| it.gap.size(|cell| self.places.blame[cell]));
            if new > old + self.random.u32(..=parameters::repair_tolerance() as u32) {
                self.ends = before;
            }
            self.places.note_repair(&self.floor, &self.ends, centre, new < old);
        }
        let (size, Run { number, ticks, record }) = (self.ends.gap.size(|_| 0), &mut self.run);
        let (least, ticks_to_record) =
            *record.insert(record.filter(|it| it.0 <= size).unwrap_or((size, *ticks)));
        let grace = (*number + 1) * parameters::window_run_ticks();
        if *ticks <= (ticks_to_record + grace).saturating_mul(parameters::window_run_patience()) {
            return self.ruin(meter);
        }
        incumbent.announce(|| {
            format!("window search begins again, after a gap of {} boxes", least.div_ceil(16))
        });
        self.run = Run { number: *number + 1, ..Run::default() };
        self.places.note_restart(&self.floor);
        if let Some(ends) = Ends::new(&self.floor, &*self.board, Some(&mut self.random), meter) {
            self.ends = ends;
        }
    }

    /// Ruins the paths around a random place of the gap, which is mostly on the frontier.
    fn ruin(&mut self, meter: &mut Meter) {
        let Self { floor, board, random, places, ends, .. } = self;
        let mut centres = Vec::from_iter(ends.frontier().map(|(cell, _)| cell));
        if centres.is_empty() || random.u64(..100) >= parameters::frontier_ruin_percent() {
            centres = ends.gap.cells.iter().copied().chain(ends.gap.blockers()).collect();
        }
        let centre = centres[random.u32(..centres.len() as u32) as usize];
        let radius = places.ruin_radius(centre, random);
        let ruined = (radius..radius + RUIN_TRIES)
            .find_map(|radius| ends.ruined(floor, &**board, centre, radius, random, meter));
        let ruined = ruined.unwrap_or_else(|| ends.clone());
        let before = std::mem::replace(ends, ruined);
        places.note_ruin(floor, [&before, ends], centre);
        // The easy work would come back as it was, and be in the way again. So it comes second.
        let stubborn = floor.ball(&[centre], radius).filter(|&(cell, _)| before.differ_on(cell));
        for (cell, _) in stubborn.take(parameters::urgent_cells() as usize) {
            let way = WAYS[usize::from(random.bool())];
            self.urgent.extend([(cell, way), (cell, way.opposite())]);
        }
        self.urgent.reverse();
        self.before_ruin = Some((before, centre));
    }
}

impl Task for WindowSearch {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        while meter.is_running() {
            if incumbent.best_cost().is_some() {
                return Ok(Flow::Done);
            }
            let (ends, ticks) = (self.ends.ends.each_ref(), meter.ticks);
            // The paths are held three times: now, before the ruin, and while moves are judged.
            let moves = ends[0].path.len() + ends[1].path.len();
            self.charge.resize(
                BYTES_PER_CELL * self.floor.graph.size() + 6 * size_of::<BoxMove>() * moves,
            )?;
            if self.ends.have_met() {
                let (players, paths) =
                    (ends.map(|end| end.first_player), ends.map(|end| &end.path[..]));
                incumbent.offer(self.board.solution(players, paths, meter)?);
                return Ok(Flow::Done);
            }
            meter.spend(200 + 10 * self.ends.gap.cells.len() as u64);
            self.advance(meter, incumbent)?;
            self.run.ticks += meter.ticks - ticks;
            meter.poll()?;
        }
        Ok(Flow::Running)
    }
}
