//! The pruning step: applies a search's rules and the bound on pushes, cheapest first.

use std::sync::Arc;

use crate::engine::board::{Cell, Cells, PushSet, State, Way};
use crate::engine::bound::{PenaltySearch, PenaltyTable, PushBound};
use crate::engine::budget::Meter;
use crate::engine::deadlock::{
    CorralSearch, Finishability, Preserves, PruningLog, Rule, RuleSet, freezes_off_target,
    open_cells, pi_corral,
};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::trace::Observer;

#[derive(Clone)]
pub(crate) struct Settings {
    /// Whether walks cost moves. If so, no rule is used that preserves pushes only.
    pub count_walks: bool,
    /// The rules that may be used. Those that cannot be combined are left out.
    pub rules: RuleSet,
    /// Whether to do at once what normally waits until a level has proved hard.
    pub is_eager: bool,
    pub observer: Option<Observer>,
}

/// Every rule, where only pushes count.
impl Default for Settings {
    fn default() -> Self {
        Self { count_walks: false, rules: RuleSet::ALL, is_eager: false, observer: None }
    }
}

impl Settings {
    /// The rules to use, of those that apply to a level.
    pub fn select(&self, way: Way, applies: impl Fn(Rule) -> bool) -> RuleSet {
        let needed =
            if self.count_walks { Preserves::EveryOptimum } else { Preserves::FewestPushes };
        let applies = |rule| applies(rule) && (rule != Rule::PiCorral || way == Way::Push);
        self.rules.filter(applies).preserving(needed, way)
    }
}

pub(crate) struct Pruner<const W: usize> {
    pub problem: Arc<Problem<W>>,
    /// The rules in use, which decide what the search may claim.
    pub rules: RuleSet,
    pub bound: PushBound<W>,
    pub log: PruningLog,
    pub penalties: Option<(Arc<PenaltyTable<W>>, PenaltySearch<W>)>,
    corrals: CorralSearch<W>,
    finishability: Finishability<W>,
}

impl<const W: usize> Pruner<W> {
    pub fn new(problem: &Arc<Problem<W>>, settings: &Settings) -> Self {
        // Alleys save walks. Where those are free, PI-corrals do the same work.
        let has_alleys = settings.count_walks && !problem.alleys().is_empty();
        let applies = |rule| match rule {
            Rule::BlindAlley => has_alleys,
            Rule::Tunnel => settings.count_walks,
            _ => true,
        };
        Self {
            rules: settings.select(problem.way, applies),
            bound: PushBound::new(problem),
            log: PruningLog::new(settings.observer.as_ref()),
            penalties: None,
            corrals: CorralSearch::new(problem),
            finishability: Finishability::new(problem),
            problem: problem.clone(),
        }
    }

    /// Sets up [`Pruner::penalize`], if the rules and the level allow it.
    pub fn use_penalties(&mut self, meter: &mut Meter) {
        let table =
            self.rules.has(Rule::Penalties).then(|| self.problem.penalties(meter)).flatten();
        self.penalties = table.map(|table| (table.clone(), PenaltySearch::new(&self.problem)));
    }

    pub fn preserves(&self) -> Preserves {
        self.rules.preserves(self.problem.way)
    }

    /// Lets each of the optional tests spend the work of so many more floods.
    #[inline]
    pub fn grant(&mut self, floods: u64) {
        let ticks = (floods * self.problem.maze.flood_ticks()) as i64;
        self.bound.credit += ticks;
        self.corrals.credit += ticks;
    }

    #[inline]
    pub fn note(&mut self, rule: Rule, state: &State<W>) {
        self.log.note(rule, &|| self.problem.maze.snapshot(state));
    }

    /// The cheap tests, for a state in which a box has just arrived on `moved`.
    #[inline]
    pub fn is_fatal(&mut self, state: &State<W>, moved: Cell) -> bool {
        let (analysis, boxes) = (&*self.problem.analysis, state.boxes);
        let rule = if self.rules.has(Rule::Freeze) && freezes_off_target(analysis, boxes, moved) {
            Rule::Freeze
        } else if self.rules.has(Rule::DeadGroup)
            && analysis.dead_groups.is_dead(boxes, moved, state.player)
        {
            Rule::DeadGroup
        } else {
            return false;
        };
        self.note(rule, state);
        true
    }

    /// The costly tests. Returns a bound on the pushes left, or `None` if the state is dead.
    /// Only the corrals around the `moved` boxes are searched.
    pub fn inspect(
        &mut self,
        state: &State<W>,
        [region, moved]: [Cells<W>; 2],
        meter: &mut Meter,
    ) -> Option<u32> {
        let verdict = self.confine(state, region, meter).and_then(|open| {
            let open =
                if self.rules.has(Rule::FrozenWalls) { open } else { self.problem.maze.floor };
            let bound =
                self.bound.solve(&self.problem, state, open, meter).ok_or(Rule::Matching)?;
            self.search_corrals(state, [region, moved], meter).map(|()| bound)
        });
        verdict.map_err(|rule| self.note(rule, state)).ok()
    }

    /// Adds the penalties to the bound that [`Pruner::inspect`] has just given. `None` if the state is dead.
    #[inline]
    pub fn penalize(
        &mut self,
        (state, region): (&State<W>, Cells<W>),
        assigned: u32,
        meter: &mut Meter,
    ) -> Option<u32> {
        let Some((table, search)) = &mut self.penalties else { return Some(assigned) };
        let (sum, surplus) = (table.duals.sum(state), table.duals.surplus);
        if u64::from(sum) + parameters::penalty_reach() < u64::from(assigned + surplus) {
            return Some(assigned);
        }
        search.credit += (parameters::penalty_floods() * self.problem.maze.flood_ticks()) as i64;
        let excess = search.excess((&self.problem, table), (state.boxes, region), meter)?;
        Some(self.higher(assigned, (sum + excess).saturating_sub(surplus)))
    }

    /// The higher of the assignment's bound and another, which is rounded up to its parity if it has one.
    #[inline]
    pub fn higher(&self, assigned: u32, other: u32) -> u32 {
        // A true assignment has the parity of every solution. A sum of nearest distances has not.
        let has_parity = self.penalties.as_ref().is_some_and(|it| it.0.duals.parity.is_some())
            && self.bound.assignment.distances.columns() > 0;
        assigned + other.saturating_sub(assigned).next_multiple_of(1 + u32::from(has_parity))
    }

    /// As [`Pruner::inspect`], for a search that has an assignment of its own. This one is needed
    /// only where frozen boxes are walls.
    pub fn is_dead_past_frozen_boxes(
        &mut self,
        state: &State<W>,
        [region, moved]: [Cells<W>; 2],
        meter: &mut Meter,
    ) -> bool {
        let verdict = self.confine(state, region, meter).and_then(|open| {
            if open != self.problem.maze.floor && self.rules.has(Rule::FrozenWalls) {
                self.bound.solve(&self.problem, state, open, meter).ok_or(Rule::Matching)?;
            }
            self.search_corrals(state, [region, moved], meter)
        });
        verdict.map_err(|rule| self.note(rule, state)).is_err()
    }

    /// As [`Pruner::inspect`], without the assignment.
    pub fn is_dead(
        &mut self,
        state: &State<W>,
        [region, moved]: [Cells<W>; 2],
        meter: &mut Meter,
    ) -> bool {
        let verdict = self
            .confine(state, region, meter)
            .and_then(|_| self.search_corrals(state, [region, moved], meter));
        verdict.map_err(|rule| self.note(rule, state)).is_err()
    }

    /// The cheapest of the costly tests, alone.
    #[inline]
    pub fn has_frozen_corral(
        &mut self,
        state: &State<W>,
        region: Cells<W>,
        meter: &mut Meter,
    ) -> bool {
        let is_dead = self.rules.has(Rule::CorralFreeze)
            && region != self.problem.maze.floor - state.boxes
            && open_cells(&self.problem, state.boxes, region, meter).is_none();
        if is_dead {
            self.note(Rule::CorralFreeze, state);
        }
        is_dead
    }

    /// The cells on which anything can still happen.
    fn confine(
        &mut self,
        state: &State<W>,
        region: Cells<W>,
        meter: &mut Meter,
    ) -> Result<Cells<W>, Rule> {
        let analysis = &*self.problem.analysis;
        if !self.rules.has(Rule::CorralFreeze) {
            return Ok(analysis.maze.floor);
        }
        meter.spend(2 * analysis.maze.flood_ticks());
        let open = open_cells(analysis, state.boxes, region, meter).ok_or(Rule::CorralFreeze)?;
        let is_dead = self.rules.has(Rule::Finishability)
            && open != analysis.maze.floor
            && self.finishability.is_dead(analysis, state.boxes, open, meter);
        if is_dead { Err(Rule::Finishability) } else { Ok(open) }
    }

    fn search_corrals(
        &mut self,
        state: &State<W>,
        [region, moved]: [Cells<W>; 2],
        meter: &mut Meter,
    ) -> Result<(), Rule> {
        let analysis = &*self.problem.analysis;
        let is_dead = self.rules.has(Rule::CorralSearch)
            && !moved.is_empty()
            && self.corrals.is_dead(
                analysis,
                (state.boxes, region),
                analysis.maze.surround(moved),
                meter,
            );
        if is_dead { Err(Rule::CorralSearch) } else { Ok(()) }
    }

    /// The boxes that the rule for blind alleys allows to move.
    #[inline]
    pub fn allowed_by_alleys(&self, boxes: Cells<W>) -> Cells<W> {
        if self.rules.has(Rule::BlindAlley) {
            self.problem.alleys().loose(boxes).unwrap_or(boxes)
        } else {
            boxes
        }
    }

    /// Writes down the pushes that need trying.
    pub fn pushes(
        &mut self,
        (boxes, region): (Cells<W>, Cells<W>),
        pushes: &mut PushSet<W>,
        meter: &mut Meter,
    ) {
        let analysis = &*self.problem.analysis;
        analysis.pushes(boxes, region, pushes);
        meter.spend(analysis.maze.flood_ticks());
        pushes.boxes &= self.allowed_by_alleys(boxes);
        if self.rules.has(Rule::PiCorral)
            && let Some(fence) =
                pi_corral(analysis, (boxes, region), analysis.required, pushes, meter)
        {
            self.log.count(Rule::PiCorral, (pushes.boxes - fence).len());
            pushes.boxes &= fence;
        }
    }
}
