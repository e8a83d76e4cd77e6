//! What never changes in a level with labels or several pushers.
//!
//! Boxes of one label are a *kind*. Each kind has a range of *slots*, and a position lists its
//! boxes by slot, in reading order within each kind, so that equal boxes are never told apart.
//!
//! A box is dead where it can reach no target of its own label, even alone. The player's side of it
//! counts only if there is one pusher. This preserves every optimum.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::board::{Cell, CellGraph, CellMap, DistanceQuery, Distances, Push, Way};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::game::level::{Level, Rules};

/// If kinds times cells are more than this, all kinds share one table of distances.
const MAX_TABLE_CELLS: usize = 200_000;

/// Some boxes, and the targets that are open to them.
#[derive(Clone)]
pub(super) struct LabelGroup {
    pub slots: Range<usize>,
    pub targets: Vec<Cell>,
}

pub(crate) struct VariantProblem {
    pub(super) level: Level,
    pub(super) rules: Rules,
    pub(super) floor: CellGraph,
    pub(super) way: Way,
    /// Where the boxes begin, by slot.
    pub(super) boxes: Vec<Cell>,
    pub(super) pushers: Vec<Cell>,
    /// The label of each slot, in rising order.
    pub(super) labels: Vec<u16>,
    target_labels: CellMap<Option<u16>>,
    /// The targets of the kinds that have none to spare.
    pub(super) required: Vec<Cell>,
    /// The boxes that share a table of distances: each kind, or all of them together.
    pub(super) groups: Vec<LabelGroup>,
    pub(super) group_of: Vec<usize>,
    /// A table for each group, or none without preparation.
    pub(super) distances: Vec<Arc<Distances>>,
    pub(super) memory: MemoryLimit,
    /// For each group and cell, a bit for each direction in which a lone box stays alive.
    live_pushes: Vec<CellMap<u8>>,
    charge: Charge,
}

impl VariantProblem {
    /// `rules` are [`Rules::Push`] or [`Rules::PullWithoutJump`].
    pub fn new(
        level: &Level,
        rules: Rules,
        prepare: bool,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let floor = CellGraph::new(level, rules);
        let pieces = |positions: &[_], labels: &[u16]| {
            let cells = positions.iter().map(|&at| floor.cell(at));
            let mut pieces: Vec<_> = labels.iter().copied().zip(cells).collect();
            pieces.sort_unstable();
            pieces
        };
        let boxes = pieces(level.boxes(), level.box_labels());
        let goals = pieces(level.goals(), level.goal_labels());
        let (way, boxes, targets) = match rules {
            Rules::Push => (Way::Push, boxes, goals),
            _ => (Way::Pull, goals, boxes),
        };
        let mut target_labels = floor.map(None);
        targets.iter().for_each(|&(label, cell)| target_labels[cell] = Some(label));
        let (mut groups, mut required) = (Vec::<LabelGroup>::new(), Vec::new());
        for kind in boxes.chunk_by(|a, b| a.0 == b.0) {
            let own = targets.iter().filter(|target| target.0 == kind[0].0);
            let targets: Vec<_> = own.map(|&(_, cell)| cell).collect();
            if targets.len() == kind.len() {
                required.extend(&targets);
            }
            let first = groups.last().map_or(0, |group| group.slots.end);
            groups.push(LabelGroup { slots: first..first + kind.len(), targets });
        }
        if groups.len() * floor.size() > MAX_TABLE_CELLS {
            let targets = groups.into_iter().flat_map(|group| group.targets).collect();
            groups = vec![LabelGroup { slots: 0..boxes.len(), targets }];
        }
        let group_of =
            |(index, group): (usize, &LabelGroup)| group.slots.clone().map(move |_| index);
        let (labels, boxes) = boxes.into_iter().unzip();
        let mut problem = Self {
            level: level.clone(),
            pushers: level.players().iter().map(|&at| floor.cell(at)).collect(),
            group_of: groups.iter().enumerate().flat_map(group_of).collect(),
            distances: Vec::new(),
            live_pushes: Vec::new(),
            charge: Charge::new(memory),
            memory: memory.clone(),
            rules,
            floor,
            way,
            boxes,
            labels,
            target_labels,
            required,
            groups,
        };
        if prepare {
            problem.distances = problem.measure(&|_| true, problem.pushers[0], meter);
            problem
                .charge
                .add(problem.distances.iter().map(|distances| distances.bytes()).sum())?;
        }
        problem.live_pushes =
            (0..problem.groups.len()).map(|group| problem.find_live_pushes(group)).collect();
        Ok(problem)
    }

    /// Whether a pusher starts under a box, and so can never move.
    pub(super) fn has_no_start(&self) -> bool {
        self.pushers.iter().any(|cell| self.boxes.contains(cell))
    }

    /// Each group's distances to its open targets, with everything but `open` walled up.
    pub(super) fn measure(
        &self,
        open: &dyn Fn(Cell) -> bool,
        pusher: Cell,
        meter: &mut Meter,
    ) -> Vec<Arc<Distances>> {
        let (way, player) = (self.way, (self.pushers.len() == 1).then_some(pusher));
        let measure = |group: &LabelGroup| {
            let targets: Vec<_> = group.targets.iter().copied().filter(|&at| open(at)).collect();
            let query = DistanceQuery { open, ..DistanceQuery::new(way, player, &targets) };
            let distances = Distances::new(&self.floor, &query);
            Arc::new(distances.tabulate(targets.len(), &self.memory, meter))
        };
        self.groups.iter().map(measure).collect()
    }

    fn find_live_pushes(&self, group: usize) -> CellMap<u8> {
        let mut live_pushes = self.floor.map(0);
        for &from in &self.floor.cells {
            for push in self.floor.pushes_from(self.way, from) {
                if self.distances.get(group).is_none_or(|distances| distances.survives(push)) {
                    live_pushes[from] |= 1 << push.direction as u8;
                }
            }
        }
        live_pushes
    }

    /// The pushes that would leave a slot's box alive, if it were alone on `from`.
    #[inline]
    pub(super) fn pushes(&self, slot: usize, from: Cell) -> impl Iterator<Item = Push> + '_ {
        let live_pushes = self.live_pushes[self.group_of[slot]][from];
        let directions =
            self.floor.directions.iter().filter(move |&&d| live_pushes >> d as u8 & 1 != 0);
        directions.map(move |&direction| self.floor.push(self.way, from, direction))
    }

    /// Whether a cell is a target with a slot's label.
    #[inline]
    pub(super) fn is_placed(&self, slot: usize, cell: Cell) -> bool {
        self.target_labels[cell] == Some(self.labels[slot])
    }
}
