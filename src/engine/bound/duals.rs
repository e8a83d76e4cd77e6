//! Prices on the targets, the dual variables of the assignment, which make the bound on pushes a plain sum over the boxes.
//!
//! Put any surcharge on each target, and let a box's *value* be the least sum of its distance to a
//! target and that target's surcharge. A solution fills each target once, so it has at least as
//! many pushes as the values add up to, less all the surcharges. With the prices of the start's
//! assignment, that is the assignment bound there. What the sum gains over the assignment is that
//! groups of boxes can be studied alone, and their *excess* over their values added up.
//! It needs a level with no spare targets.

use std::sync::Arc;

use super::assignment::Assignment;
use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, CellMap, Cells, Distances, MacroSearch, Push, PushSet, State};
use crate::engine::budget::Meter;
use crate::game::level::Tiling;

pub(crate) struct Duals<const W: usize> {
    distances: Arc<Distances>,
    /// The value of each stance.
    pub(super) values: Vec<i32>,
    /// The sum of the surcharges.
    pub surplus: u32,
    /// The pushes that lower a box's value, and so add no excess.
    pub tight: PushSet<W>,
    /// On squares, each push changes the colour of a box's cell, so all solutions have one parity.
    pub parity: Option<u32>,
    /// What each push costs, by the box's cell and the direction, unless all cost 1.
    costs: Option<CellMap<[u32; 8]>>,
}

impl<const W: usize> Duals<W> {
    /// The prices of the root with the lowest bound. `None` if no root has an assignment.
    pub fn new(analysis: &Analysis<W>, roots: &[State<W>], meter: &mut Meter) -> Option<Self> {
        let (maze, distances) = (&*analysis.maze, analysis.distances.clone());
        if distances.columns() != roots.first()?.boxes.len() {
            return None;
        }
        let mut assignment = Assignment::new(distances.clone());
        let mut solve = |root: &State<W>| assignment.solve(root.boxes, root.player, meter);
        let bounds = roots.iter().filter_map(|root| Some((solve(root)?, root)));
        let (bound, root) = bounds.min_by_key(|(bound, _)| *bound)?;
        solve(root);
        let prices = assignment.prices();
        let highest = *prices.iter().max()?;
        let surcharges = Vec::from_iter(prices.iter().map(|price| (highest - price) as u32));
        let parity = (maze.tiling == Tiling::Square).then_some(bound % 2);
        Some(Self { parity, ..Self::with_surcharges(analysis, &surcharges) })
    }

    /// The values under any surcharges, one for each target in reading order.
    pub fn with_surcharges(analysis: &Analysis<W>, surcharges: &[u32]) -> Self {
        let values = analysis.distances.priced(|column| surcharges[column] as i32);
        Self { surplus: surcharges.iter().sum(), ..Self::with_values(analysis, values, None) }
    }

    /// The values with no surcharges, where pushes have costs of their own.
    pub fn with_costs(analysis: &Analysis<W>, costs: CellMap<[u32; 8]>) -> Self {
        let pushes = Vec::from_iter(analysis.live_pushes.iter(&analysis.maze, analysis.way));
        let cost = |push: Push| costs[push.from][push.direction as usize];
        Self::with_values(analysis, analysis.distances.weighted(&pushes, &cost), Some(costs))
    }

    fn with_values(
        analysis: &Analysis<W>,
        values: Vec<i32>,
        costs: Option<CellMap<[u32; 8]>>,
    ) -> Self {
        let (maze, distances) = (&*analysis.maze, analysis.distances.clone());
        let mut duals =
            Self { distances, values, surplus: 0, tight: PushSet::NONE, parity: None, costs };
        let is_tight = |push: Push| {
            analysis.live_pushes[push.direction].contains(push.from) && duals.excess(push) == 0
        };
        duals.tight = PushSet::filtered(maze, analysis.way, analysis.live, &is_tight);
        duals
    }

    #[inline]
    pub fn value(&self, cell: Cell, player: Cell) -> u32 {
        self.values[self.distances.stance(cell, player) as usize] as u32
    }

    /// What a live push costs beyond the value that it takes off.
    #[inline]
    pub fn excess(&self, push: Push) -> u32 {
        let cost = self.costs.as_ref().map_or(1, |it| it[push.from][push.direction as usize]);
        cost + self.value(push.to, push.end) - self.value(push.from, push.stand)
    }

    /// The sum of the values of a state's boxes.
    pub fn sum(&self, state: &State<W>) -> u32 {
        state
            .boxes
            .into_iter()
            .fold(0, |sum, cell| sum.saturating_add(self.value(cell, state.player)))
    }

    /// Writes down the tight pushes that the player can make.
    pub fn tight_pushes(
        &self,
        analysis: &Analysis<W>,
        boxes: Cells<W>,
        region: Cells<W>,
        pushes: &mut PushSet<W>,
    ) {
        analysis.pushes(boxes, region, pushes);
        pushes.boxes = Cells::NONE;
        for &direction in analysis.maze.directions {
            pushes.set(direction, pushes[direction] & self.tight[direction]);
        }
    }

    /// Takes off the board each box that is on a target or can be brought to one with no excess,
    /// until there is none. Returns the boxes left and the player's region among them.
    ///
    /// Taking any box off at its value can only lower the excess, so the choice needs no proof.
    pub fn clear(
        &self,
        analysis: &Analysis<W>,
        (mut boxes, mut region): (Cells<W>, Cells<W>),
        search: &mut MacroSearch<W>,
        meter: &mut Meter,
    ) -> (Cells<W>, Cells<W>) {
        let (maze, targets) = (&*analysis.maze, &analysis.targets);
        if boxes.meets(*targets) {
            boxes -= *targets;
            region = maze.flood(region, maze.floor - boxes);
        }
        let mut first = PushSet::NONE;
        loop {
            let before = boxes;
            self.tight_pushes(analysis, boxes, region, &mut first);
            for from in first.boxes {
                let area = maze.region_after_lifting(from, region, (maze.floor - boxes).with(from));
                let pushes = [&first, &self.tight];
                if area.meets(*targets)
                    && meter.poll().is_ok()
                    && search.explore((maze, analysis.way), (from, area), pushes, targets, meter)
                {
                    boxes.remove(from);
                    region = area;
                }
                meter.spend(maze.flood_ticks() + 4 * search.found.len() as u64);
            }
            if boxes == before || boxes.is_empty() {
                return (boxes, region);
            }
        }
    }
}
