//! All that an oracle keeps about a level with one pusher and no labels.

use super::Distance;
use super::memo::{KnownFacts, Memo, cells};
use super::table::DistanceTable;
use crate::engine::board::{Cell, CellGraph};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::parameters;
use crate::engine::solver::{Allowance, SharedAnalysis, Solver};
use crate::game::level::{Level, Metric};

/// The graph, and the oracle's copy of the level.
const BYTES_PER_CELL: usize = 32;

pub(super) struct Knowledge {
    pub analysis: SharedAnalysis,
    graph: CellGraph,
    goals: Vec<Cell>,
    memo: Memo,
    /// For pushes, and for moves.
    tables: [Option<DistanceTable>; 2],
    /// The work that a table gets for each unit that a search gets.
    pub table_share: u64,
    memory: MemoryLimit,
    _charge: Charge,
}

impl Knowledge {
    pub fn new(level: &Level, memory: &MemoryLimit, meter: &mut Meter) -> Result<Self, Halt> {
        let (graph, mut charge) = (CellGraph::whole(level), Charge::new(memory));
        charge.add(BYTES_PER_CELL * graph.size())?;
        let analysis = SharedAnalysis::new(level, graph.clone(), memory, meter)?;
        Ok(Self {
            table_share: table_share(level, &graph, analysis.live_cells()),
            goals: graph.cells_at(level.goals()),
            memo: Memo::new(memory, (memory.bytes() / 16).min(parameters::memo_bytes() as usize)),
            tables: [None, None],
            memory: memory.clone(),
            _charge: charge,
            analysis,
            graph,
        })
    }

    pub fn recall(&self, position: &Level, metric: Metric) -> KnownFacts {
        self.memo.recall(&self.graph, position, metric)
    }

    fn look_up(&self, position: &Level, counts_walks: bool) -> Option<Distance> {
        let table = self.tables[usize::from(counts_walks)].as_ref()?;
        let (boxes, player) = cells(&self.graph, position);
        table.get(&self.graph, &boxes, player)
    }

    /// The distance, if it takes no more search.
    pub fn distance(&self, position: &Level, metric: Metric) -> Option<Distance> {
        self.look_up(position, metric.moves_first()).or_else(|| {
            let KnownFacts { is_dead, bound, solution } = self.recall(position, metric);
            let is_met = solution.is_some_and(|it| metric.rank(it.cost()).0 == bound.0);
            is_met.then_some(Distance::Exact(bound.0)).or(is_dead.then_some(Distance::Dead))
        })
    }

    /// Whether the position can be solved, if that takes no more search.
    pub fn is_solvable(&self, position: &Level) -> Option<bool> {
        let distance = self.look_up(position, false).or_else(|| self.look_up(position, true));
        distance.map(|distance| distance != Distance::Dead).or_else(|| {
            let KnownFacts { is_dead, solution, .. } = self.recall(position, Metric::Pushes);
            (is_dead || solution.is_some()).then_some(!is_dead)
        })
    }

    /// Gives a metric's table its share beside so many ticks of search, and looks a position up.
    pub fn grow_table(
        &mut self,
        position: &Level,
        metric: Metric,
        ticks: u64,
        allowance: &Allowance,
    ) -> Option<Distance> {
        let (graph, counts_walks) = (&self.graph, metric.moves_first());
        let table = &mut self.tables[usize::from(counts_walks)];
        if table.is_none() && self.table_share > 0 {
            let bytes = (self.memory.bytes() / 8).min(parameters::table_bytes() as usize);
            *table = DistanceTable::new(graph, &self.goals, counts_walks, &self.memory, bytes).ok();
        }
        let table = table.as_mut()?;
        allowance.metered(ticks * self.table_share, |meter| table.advance(graph, meter));
        self.look_up(position, counts_walks)
    }

    /// Notes what a run from a position has found and proven.
    pub fn learn(&mut self, position: &Level, solver: &Solver) {
        self.memo.learn(&self.graph, position, solver);
    }
}

/// A table is the cheaper way only where it can soon hold most of the positions.
fn table_share(level: &Level, graph: &CellGraph, live_cells: u64) -> u64 {
    let layouts = (0..level.boxes().len() as u64)
        .map(|placed| live_cells.saturating_sub(placed) as f64 / (placed + 1) as f64);
    let positions = (layouts.product::<f64>() * graph.cells.len() as f64) as u64;
    match positions {
        _ if level.goals().len() > level.boxes().len() => 0,
        _ if positions <= parameters::small_table_positions() => parameters::small_table_share(),
        _ => u64::from(positions <= parameters::max_table_positions()),
    }
}
