//! The area tables' term of the potential: the excess that remains, less that which has been spent.
//!
//! The tables take the [`Potential`] of one image as their baseline, so they charge each move by how far it
//! raises that image's layer. Neither of a table's two distances changes by more than the charge, so half
//! their difference lowers no layer by more than the move has raised it. That holds for the sum over the
//! images too, and after rounding down.
//!
//! A closed node has its least cost under any consistent potential. So larger tables can take over
//! at any time, once the open nodes have been filed again.

use super::Bidirectional;
use super::potential::Potential;
use crate::engine::board::{Cell, State};
use crate::engine::bound::{AreaSeries, AreaSum, Baseline, ConcreteGame};
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;

/// With so much work, even a tiny search sees several sets of tables.
const EAGER_PERCENT: u64 = 2000;

/// The tables of one search.
pub(super) struct Areas {
    /// The ticks of other work that are to pass before the series begins, if it is yet to.
    delay: Option<u64>,
    is_eager: bool,
    series: Option<AreaSeries>,
    pub term: AreaTerm,
}

impl Areas {
    pub fn new(are_used: bool, is_eager: bool) -> Self {
        let delay = if is_eager { 0 } else { parameters::bidirectional_area_delay() };
        Self { delay: are_used.then_some(delay), is_eager, series: None, term: AreaTerm(None) }
    }
}

/// The term is 0 until there are tables, and `None` for a position that is on no solution.
pub(super) struct AreaTerm(Option<AreaSum>);

impl AreaTerm {
    /// As [`AreaSum::enter`].
    #[inline(always)]
    pub fn enter<const W: usize>(&mut self, state: &State<W>, meter: &mut Meter) -> Option<i32> {
        let Some(sum) = &mut self.0 else { return Some(0) };
        Some(sum.enter(state, meter)? >> 1)
    }

    /// As [`AreaSum::after`].
    #[inline(always)]
    pub fn after(&mut self, cells: [Cell; 3], meter: &mut Meter) -> Option<i32> {
        let Some(sum) = &mut self.0 else { return Some(0) };
        Some(sum.after(cells, meter)? >> 1)
    }
}

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    /// Gives the tables their part of so many ticks of search. No children may be waiting.
    #[inline]
    pub(super) fn build_areas(&mut self, ticks: u64, meter: &mut Meter) -> Result<(), Halt> {
        if self.areas.delay.take_if(|delay| *delay <= ticks).is_some() {
            self.areas.series = self.area_series(meter);
        }
        self.areas.delay = self.areas.delay.map(|delay| delay - ticks);
        let Some(series) = &mut self.areas.series else { return Ok(()) };
        let percent = if self.areas.is_eager {
            EAGER_PERCENT
        } else {
            parameters::bidirectional_area_percent()
        };
        if series.grant(ticks * percent / 100, meter) {
            let term = AreaTerm(Some(AreaSum::new(series, &self.layouts.symmetries)));
            self.change_term(term, meter)?;
        }
        Ok(())
    }

    #[cold]
    fn area_series(&self, meter: &mut Meter) -> Option<AreaSeries> {
        let problems = self.sides.each_ref().map(|side| &side.pruner.problem);
        let (forward, symmetries) = (problems[0], &self.layouts.symmetries);
        let potential = Potential::on_moves(problems, &symmetries[..1], meter)?;
        let of_box = |cell, player| potential.of_box(cell, player);
        let baseline = Baseline::new(forward, [2, 2], of_box, |player| potential.of_player(player));
        let players = symmetries.iter().map(|map| map[self.start().player]).collect();
        let game = ConcreteGame::new(forward, baseline).starting(forward.origin, players);
        Some(AreaSeries::new(game, self.areas.is_eager, &forward.memory))
    }

    /// Moves each open node to its layer under a new term.
    #[cold]
    fn change_term(&mut self, mut new: AreaTerm, meter: &mut Meter) -> Result<(), Halt> {
        let (old, layouts) = (&mut self.areas.term, &self.layouts);
        for side in &mut self.sides {
            let sign = side.sign();
            side.open.refile(meter, |node, meter| {
                let state = State::<W> {
                    boxes: layouts.boxes(node.layout),
                    player: Cell(node.player.into()),
                };
                Some(sign * (new.enter(&state, meter)? - old.enter(&state, meter)?))
            })?;
            side.recent_work.clear();
        }
        self.areas.term = new;
        Ok(())
    }
}
