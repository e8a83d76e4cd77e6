//! Looks a position up in a set of area tables, and then each of its successors.

use std::sync::Arc;

use super::abstraction::BoxCounts;
use super::series::AreaSeries;
use super::table::{AreaTable, DEAD};
use crate::engine::board::{Cell, CellMap, Distances, State};
use crate::engine::budget::Meter;

/// The sum of some tables over the images of a position. Each table has a *view* for each image.
pub(crate) struct AreaSum {
    views: Vec<Arc<AreaTable>>,
    distances: Arc<Distances>,
    /// What a box in each stance adds to the counts of each view.
    units: Vec<BoxCounts>,
    /// Each cell's place in each view.
    places: Vec<u8>,

    /// The current position: its player, and its counts and its row in each view.
    player: Cell,
    counts: Vec<BoxCounts>,
    rows: Vec<usize>,
    /// The views whose counts a push changes.
    changed: Vec<usize>,
}

impl AreaSum {
    /// The sum of a series' last tables, over the images under some symmetries of its game.
    pub fn new(series: &AreaSeries, symmetries: &[CellMap<Cell>]) -> Self {
        let (graph, distances) = (&series.game.graph, series.game.baseline.distances.clone());
        let views = series.tables.iter().flat_map(|it| symmetries.iter().map(move |map| (it, map)));
        let width = series.tables.len() * symmetries.len();
        let mut units = vec![0; width * distances.stance_count()];
        let mut places = vec![0; width * graph.size()];
        for (view, (table, image)) in views.clone().enumerate() {
            for &cell in &graph.cells {
                places[width * cell.index() + view] = table.abstraction.place(image[cell]) as u8;
                for &player in graph.around(cell).iter().filter(|&&player| player != Cell::WALL) {
                    units[width * distances.stance(cell, player) as usize + view] =
                        table.abstraction.unit(distances.stance(image[cell], image[player]));
                }
            }
        }
        Self {
            views: views.map(|(table, _)| table.clone()).collect(),
            distances,
            units,
            places,
            player: Cell::WALL,
            counts: vec![0; width],
            rows: vec![0; width],
            changed: vec![0; width],
        }
    }

    /// Makes a position with its boxes on live cells the current one, and gives its sum. `None` if it is dead.
    #[inline(always)]
    pub fn enter<const W: usize>(&mut self, state: &State<W>, meter: &mut Meter) -> Option<i32> {
        let width = self.views.len();
        meter.spend(20 + 15 * width as u64);
        self.player = state.player;
        let counts = &mut self.counts[..width];
        counts.fill(0);
        for cell in state.boxes {
            let stance = self.distances.stance(cell, state.player) as usize;
            let units = &self.units[width * stance..][..width];
            for view in 0..width {
                counts[view] += units[view];
            }
        }
        let (places, mut sum) = (&self.places[width * state.player.index()..][..width], 0);
        for view in 0..width {
            self.rows[view] = self.views[view].row(counts[view])?;
            sum += alive(self.views[view].entries[self.rows[view] + usize::from(places[view])])?;
        }
        Some(sum)
    }

    /// The sum after a box of the current position has moved, leaving the player on `end`.
    /// `None` if that is dead. The current position must be alive.
    #[inline(always)]
    pub fn after(&mut self, [from, to, end]: [Cell; 3], meter: &mut Meter) -> Option<i32> {
        let width = self.views.len();
        let before =
            &self.units[width * self.distances.stance(from, self.player) as usize..][..width];
        let after = &self.units[width * self.distances.stance(to, end) as usize..][..width];
        let (places, rows) = (&self.places[width * end.index()..][..width], &self.rows[..width]);
        // Which views change cannot be predicted, so all are read first. The player can walk to `end` in the others.
        let (mut sum, mut changes) = (0, 0);
        for view in 0..width {
            let entry = self.views[view].entries[rows[view] + usize::from(places[view])];
            let is_same = before[view] == after[view];
            sum += i32::from(is_same) * i32::from(entry);
            self.changed[changes] = view;
            changes += usize::from(!is_same);
        }
        meter.spend(2 * width as u64 + 15 * changes as u64);
        for &view in &self.changed[..changes] {
            let table = &*self.views[view];
            let row = table.row(self.counts[view] - before[view] + after[view])?;
            sum += alive(table.entries[row + usize::from(places[view])])?;
        }
        Some(sum)
    }
}

#[inline(always)]
fn alive(entry: i16) -> Option<i32> {
    (entry != DEAD).then_some(entry.into())
}
