//! Applies the deadlock tests and the bound on pushes, cheapest first.

use super::Track;
use crate::board::{Cell, Cells, Course, Pushes, State};
use crate::bound::PushBound;
use crate::budget::MemoryLimit;
use crate::deadlock::{
    Alleys, CorralJudge, Endings, PruningLog, Rule, confinement, freezes_off_target,
    restrict_to_corral,
};
use crate::trace::Observer;

#[derive(Clone)]
pub(crate) struct Settings {
    /// Whether walks cost moves. If so, no rule is used that preserves pushes only.
    pub count_walks: bool,
    pub freeze: bool,
    pub corrals: bool,
    pub memory: MemoryLimit,
    pub observer: Option<Observer>,
}

pub(crate) struct Pruner<const W: usize> {
    freeze: bool,
    corrals: bool,
    pi_corrals: bool,
    pub bound: PushBound<W>,
    pub log: PruningLog,
    /// None where PI-corrals do the same work.
    pub alleys: Alleys<W>,
    judge: CorralJudge<W>,
    endings: Endings<W>,
    flood_ticks: u64,
}

impl<const W: usize> Pruner<W> {
    pub fn new(course: &Course<W>, settings: &Settings) -> Self {
        Self {
            freeze: settings.freeze,
            corrals: settings.corrals,
            pi_corrals: settings.corrals && !settings.count_walks,
            bound: PushBound::new(course, &settings.memory),
            log: PruningLog::new(settings.observer.as_ref()),
            alleys: if settings.corrals && settings.count_walks {
                Alleys::new(course)
            } else {
                Alleys::default()
            },
            judge: CorralJudge::new(&settings.memory),
            endings: Endings::default(),
            flood_ticks: course.maze.flood_ticks(),
        }
    }

    /// Lets the tests that are optional spend this much more work, each.
    #[inline]
    pub fn grant(&mut self, floods: u64) {
        self.bound.credit += (floods * self.flood_ticks) as i64;
        self.judge.credit += floods as i64;
    }

    /// The cheap tests, for a state in which a box has just arrived on `moved`.
    #[inline]
    pub fn is_fatal(&mut self, track: &Track<W>, state: &State<W>, moved: Cell) -> bool {
        let rule = if self.freeze && freezes_off_target(&track.course, state.boxes, moved) {
            Rule::Freeze
        } else if track.lore.groups.is_dead(state.boxes, moved, state.player) {
            Rule::DeadGroup
        } else {
            return false;
        };
        self.log.note(rule, &track.course.maze, state);
        true
    }

    /// The costly tests. Returns a bound on the pushes left, or `None` if the state is dead.
    /// Only the corrals around the `moved` boxes are searched.
    pub fn inspect(
        &mut self,
        track: &Track<W>,
        state: &State<W>,
        region: Cells<W>,
        moved: Cells<W>,
    ) -> Option<u32> {
        let verdict = self.diagnose(track, state, region, moved);
        verdict.map_err(|rule| self.log.note(rule, &track.course.maze, state)).ok()
    }

    /// The cheapest of the costly tests, alone.
    #[inline]
    pub fn is_shut_out(&mut self, course: &Course<W>, state: &State<W>, region: Cells<W>) -> bool {
        let has_corral = region != course.maze.floor - state.boxes;
        let is_dead =
            self.freeze && has_corral && confinement(course, state.boxes, region).is_none();
        if is_dead {
            self.log.note(Rule::CorralFreeze, &course.maze, state);
        }
        is_dead
    }

    /// As [`Pruner::inspect`], without the assignment.
    pub fn is_dead(
        &mut self,
        track: &Track<W>,
        state: &State<W>,
        region: Cells<W>,
        moved: Cells<W>,
    ) -> bool {
        let verdict = self
            .open_cells(&track.course, state, region)
            .and_then(|_| self.search_corrals(track, state, region, moved));
        verdict.map_err(|rule| self.log.note(rule, &track.course.maze, state)).is_err()
    }

    #[inline]
    fn diagnose(
        &mut self,
        track: &Track<W>,
        state: &State<W>,
        region: Cells<W>,
        moved: Cells<W>,
    ) -> Result<u32, Rule> {
        let open = self.open_cells(&track.course, state, region)?;
        let bound = self.bound.solve(&track.course, state, open).ok_or(Rule::Matching)?;
        self.search_corrals(track, state, region, moved).map(|()| bound)
    }

    /// The cells on which anything can still happen.
    #[inline]
    fn open_cells(
        &mut self,
        course: &Course<W>,
        state: &State<W>,
        region: Cells<W>,
    ) -> Result<Cells<W>, Rule> {
        self.judge.floods += 4;
        if !self.freeze {
            return Ok(course.maze.floor);
        }
        let open = confinement(course, state.boxes, region).ok_or(Rule::CorralFreeze)?;
        if open != course.maze.floor && self.endings.are_ruled_out(course, state.boxes, open) {
            return Err(Rule::Unfinishable);
        }
        Ok(open)
    }

    #[inline]
    fn search_corrals(
        &mut self,
        track: &Track<W>,
        state: &State<W>,
        region: Cells<W>,
        moved: Cells<W>,
    ) -> Result<(), Rule> {
        let Track { course, lore } = track;
        let is_dead = self.corrals
            && !moved.is_empty()
            && self.judge.is_dead(course, lore, state.boxes, region, course.maze.surround(moved));
        if is_dead { Err(Rule::CorralSearch) } else { Ok(()) }
    }

    /// Writes down the pushes that need trying, and returns the boxes concerned.
    #[inline]
    pub fn pushes(
        &mut self,
        course: &Course<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        pushes: &mut Pushes<W>,
    ) -> Cells<W> {
        let movable = course.pushes(boxes, region, pushes);
        if !self.pi_corrals {
            return self.alleys.loose(boxes).map_or(movable, |loose| movable & loose);
        }
        self.judge.floods += 3;
        let Some(fence) = restrict_to_corral(course, boxes, region, course.required, pushes) else {
            return movable;
        };
        self.log.pruned[Rule::PiCorral as usize] += (movable - fence).len() as u64;
        fence
    }

    /// The ticks spent since the last call.
    #[inline]
    pub fn take_ticks(&mut self) -> u64 {
        self.bound.take_work() + std::mem::take(&mut self.judge.floods) * self.flood_ticks
    }
}
