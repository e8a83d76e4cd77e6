//! The loop of window search: try windows while any gains, then ruin one place and repair it.
//!
//! A repair that leaves the gap much wider than it was is undone. A run of repairs that has stopped
//! narrowing the gap is given up, and the paths begin again: empty, with one of them loosened, or
//! with the opening of one of the last run's. The solutions of islands mostly stay.

use std::sync::Arc;

use fastrand::Rng;

use super::crop::SmallLevel;
use super::ends::{EndGap, Ends};
use super::floor::{BoxMove, FloorPlan, WAYS};
use super::islands::Islands;
use super::local::{LocalSearch, LocalSetup, Terms, WindowAim, WindowOutcome, WindowRefusal};
use super::loosening::Loosening;
use super::places::PlaceMemory;
use super::whole::{WholeBoard, whole_board};
use super::window::{Window, WindowSize};
use crate::engine::board::{Cell, Way};
use crate::engine::budget::{Charge, Halt, Meter};
use crate::engine::parameters;
use crate::engine::search::{Flow, Incumbent, Task};
use crate::engine::strategies::SearchContext;

/// For the tables of cells: six pairs of ends with their peelings, a window and a peeling at work.
const BYTES_PER_CELL: usize = 2800;
/// A ruin that takes nothing out grows by a step, so many times.
const RUIN_TRIES: u32 = 6;

/// The work on one seed.
#[derive(Clone, Copy)]
struct Attempt {
    seed: Cell,
    way: Way,
    size: WindowSize,
    ticks_per_box: u64,
    /// Whether the seed is a difference that led to the last ruin, and is seen to before all else.
    is_urgent: bool,
}

/// The work since the paths last began.
#[derive(Default)]
struct Run {
    number: u64,
    ticks: u64,
    /// The size of the gap between the empty paths.
    first_size: u32,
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
    /// The loosening with which a run begins, until that is over.
    loosening: Option<Loosening>,
    /// The solving of islands with which the search begins, until that is over.
    islands: Option<Islands>,
    /// The ends after that, if any island was solved.
    without_islands: Option<Ends>,
    /// The end that stays as it is for as long as windows of the other end gain.
    resting: Option<Way>,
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
        Self::on_board(whole_board(context), LocalSetup::new(context), seed, meter)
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
        let (before_ruin, urgent, current, loosening, resting) = Default::default();
        let run = Run { first_size: ends.gap.size(|_| 0), ..Run::default() };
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
            loosening,
            resting,
            islands: Some(Islands::new()),
            without_islands: None,
            run,
            charge,
        }))
    }

    /// Does the next piece of work.
    fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<(), Halt> {
        let Self { floor, board, ends, random, .. } = self;
        if let Some(mut islands) = self.islands.take() {
            if islands.advance((floor, &mut **board, &self.setup), ends, random, meter)? {
                self.islands = Some(islands);
            } else if !ends.ends[0].path.is_empty() {
                self.without_islands = Some(ends.clone());
            }
        } else if let Some(mut loosening) = self.loosening.take() {
            if !loosening.is_over() {
                loosening.attempt(floor, &mut **board, ends, random, meter);
                self.loosening = Some(loosening);
            } else if let Some((loosened, way)) = loosening.into_best() {
                (self.ends, self.resting) = (loosened, Some(way));
            }
        } else if let Some((attempt, window, mut search)) = self.current.take() {
            match search.advance(meter)? {
                None => self.current = Some((attempt, window, search)),
                Some(WindowOutcome::Dead) => self.conclude(attempt, &window, &[], meter),
                Some(WindowOutcome::Solved(moves) | WindowOutcome::Stalled(moves)) => {
                    self.conclude(attempt, &window, &moves, meter);
                }
            }
        } else if let Some((seed, way)) = self.urgent.pop() {
            if ends.differ_on(seed) && Some(way) != self.resting {
                self.begin(seed, way, true, meter)?;
            }
        } else if let Some((seed, way)) = self.places.untried(ends, self.resting, random) {
            self.begin(seed, way, false, meter)?;
        } else if self.resting.take().is_none() {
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
        let (mut size, ticks_per_box) = self.places.effort(seed, &mut self.random);
        if is_urgent {
            size.reach = self.random.u32(..2);
        }
        let attempt = Attempt { seed, way, size, ticks_per_box, is_urgent };
        let window = Window::new(&self.floor, &self.ends, way, seed, size, meter);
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
        let Attempt { way, size, ticks_per_box, .. } = attempt;
        let Some(level) = SmallLevel::new(&self.floor, &self.ends, way, &window, meter) else {
            self.conclude(attempt, &window, &[], meter);
            return Ok(());
        };
        let patience =
            ticks_per_box * parameters::least_patience_boxes().max(level.boxes.len() as u64);
        let terms = Terms { aim: WindowAim::Progress, blame: &self.places.blame, patience };
        match self.setup.search(level, terms, &mut self.random, meter)? {
            Ok(search) => self.current = Some((attempt, window, search)),
            // The boxes then go only part of their way.
            Err(WindowRefusal::TooLargeForTheRanker) if size.longest_route == usize::MAX => {
                let longest_route = parameters::longest_window_route() as usize;
                let size = WindowSize { longest_route, ..size };
                let window = Window::new(&self.floor, &self.ends, way, attempt.seed, size, meter);
                self.search(Attempt { size, ..attempt }, window, meter)?;
            }
            Err(_) => self.conclude(attempt, &window, &[], meter),
        }
        Ok(())
    }

    /// Keeps the moves of a window's search if they gain, and otherwise notes the failure.
    fn conclude(
        &mut self,
        attempt: Attempt,
        window: &Window,
        moves: &[BoxMove],
        meter: &mut Meter,
    ) {
        if self.offer(attempt.way, moves, 0, meter) {
            self.note_gain(attempt, window);
        } else if !attempt.is_urgent {
            self.places.note_failure(&self.floor, attempt.seed, attempt.way, window);
        }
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
            let cells = EndGap::cells(floor, ends, meter);
            // Finding the blockers costs far more, and those could only add to the size.
            if EndGap::size_of(&cells, blame) + least_gain * length as u32 > size {
                continue;
            }
            let Some(gap) = EndGap::of_cells(floor, ends, cells, meter) else { continue };
            let moved = Vec::from_iter(moves[..length].iter().map(|step| step.to));
            let new_size = gap.size(blame);
            if new_size + least_gain * length as u32 > size
                || self.board.is_dead(way, &end.box_list(floor), &moved, meter)
            {
                continue;
            }
            let transport = self.ends.transport.updated(floor, ends.map(|end| &end.boxes), meter);
            if let Some(transport) =
                transport.filter(|it| new_size < size || it.pushes < self.ends.transport.pushes)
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
        let (size, Run { number, ticks, first_size, record }) =
            (self.ends.gap.size(|_| 0), &mut self.run);
        let (least, ticks_to_record) =
            *record.insert(record.filter(|it| it.0 <= size).unwrap_or((size, *ticks)));
        let grace = (*number + 1) * parameters::window_run_ticks();
        // The first run loosens nothing, which suits rooms. A dense level shows at once that it needs more.
        let is_dense = *number == 0 && 2 * least > *first_size;
        if *ticks <= ticks_to_record * parameters::window_run_percent() / 100 + grace && !is_dense {
            return self.ruin(meter);
        }
        incumbent.announce(|| {
            format!("window search begins again, after a gap of {} boxes", least.div_ceil(16))
        });
        self.run = Run { number: *number + 1, first_size: *first_size, ..Run::default() };
        self.places.note_restart(&self.floor);
        self.restart(meter);
    }

    fn restart(&mut self, meter: &mut Meter) {
        let Self { floor, board, random, ends, .. } = self;
        let opening = self
            .without_islands
            .as_ref()
            .filter(|_| random.u64(..100) < parameters::kept_islands_percent())
            .cloned();
        let Some(empty) = opening.or_else(|| Ends::new(floor, &**board, Some(random), meter))
        else {
            return;
        };
        let (last, way) = (std::mem::replace(ends, empty), WAYS[usize::from(random.bool())]);
        let draw = if self.run.number == 1 { 0 } else { random.u64(..100) };
        if draw < parameters::loosened_run_percent() {
            self.loosening = Some(Loosening::new(floor, ends));
        } else if draw < parameters::loosened_run_percent() + parameters::continued_run_percent()
            && let Some(continued) = ends.with_opening_of(floor, &last, way, random, meter)
        {
            (self.ends, self.resting) = (continued, Some(way));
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
        let mut ruined = ruined.unwrap_or_else(|| ends.clone());
        if random.u64(..100) < parameters::loosened_repair_percent() {
            let way = WAYS[usize::from(random.bool())];
            let zone = Vec::from_iter(floor.ball(&[centre], radius + 3).map(|(cell, _)| cell));
            let length = |it: &Ends| it.ends[way as usize].path.len();
            let loosened = ruined.loosened(floor, &mut **board, way, &zone, random, meter);
            if let Some(loosened) = loosened.filter(|it| length(it) > length(&ruined)) {
                (ruined, self.resting) = (loosened, Some(way));
            }
        }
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
