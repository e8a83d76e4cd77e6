//! The learned move ranker: how likely each macro move is to be the next of a solution.
//!
//! A move's weight is its surprisal, so a tree tries the likeliest lines first, as in Levin tree
//! search (Orseau and others, 2018). The ranker only orders moves. It knows square grids alone.
//!
//! A second network ranks the boxes before their moves are made, so that most need not be.

use std::sync::Arc;

use super::inputs;
use super::network::{self, HIDDEN, Network, Sums};
use super::routes::Assigned;
use super::tiles::Content;
use super::view::{Set, View, Viewer};
use super::weights::Weights;
use crate::engine::board::{Cell, CellMap, Cells, Vectors};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::{Child, MacroSuccessors};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Tiling;

/// How far a position is from the target.
pub(super) struct Gap {
    pub misplaced: usize,
    /// How many boxes or targets fail the supply check.
    pub shortfall: usize,
    /// The cost of the assignment.
    pub distance: u32,
}

pub(crate) struct Ranker<const W: usize> {
    weights: Weights,
    viewer: Viewer<W>,
    scorer: Scorer,
    /// About how many macro moves the likeliest boxes may have together.
    pub most_moves: usize,
}

impl<const W: usize> Ranker<W> {
    /// On the largest boards the ranker's work for each position would be too much.
    pub const EXISTS: bool = W <= 40;

    /// `None` if there is no ranker for this board.
    pub fn new(
        problem: &Arc<Problem<W>>,
        target: Cells<W>,
        weights: &Weights,
        meter: &mut Meter,
    ) -> Option<Self> {
        if const { !Self::EXISTS } || problem.maze.tiling != Tiling::Square {
            return None;
        }
        let scorer = Scorer {
            boxes: Vec::new(),
            destinations: problem.maze.map(([0; HIDDEN], 0)),
            position: 0,
            vectors: problem.maze.vectors,
            scores: Vec::new(),
        };
        Some(Self {
            weights: weights.clone(),
            viewer: Viewer::new(problem, target, meter),
            scorer,
            most_moves: usize::MAX,
        })
    }

    /// The problem, and the target position.
    pub fn aim(&self) -> (&Problem<W>, Cells<W>) {
        (&self.viewer.problem, self.viewer.target)
    }

    /// Takes in a position that has been examined. Gives the boxes that may move, and with `narrows`
    /// only the likeliest of them. Gives none if the boxes cannot be matched to the target.
    pub fn look_at(
        &mut self,
        position: &mut MacroSuccessors<W>,
        narrows: bool,
        meter: &mut Meter,
    ) -> Cells<W> {
        self.viewer.look_at(position, meter);
        let view = &mut self.viewer.view;
        if view.routes.total.is_none() {
            return Cells::NONE;
        }
        let least = parameters::least_chosen_boxes() as usize;
        if !narrows || view.movable.len() <= least {
            return position.movable();
        }
        // A box has about one macro move for each cell of the player's region.
        let most = least.max(self.most_moves / position.region.len());
        let [network, _] = self.weights.networks(self.viewer.problem.way);
        self.scorer
            .likeliest_boxes(network, view, meter)
            .iter()
            .take(most)
            .map(|&(_, cell)| cell)
            .collect()
    }

    /// Sets the weight of each child of the position last looked at.
    pub(super) fn weigh(
        &mut self,
        position: &mut MacroSuccessors<W>,
        meter: &mut Meter,
    ) -> Result<Gap, Halt> {
        let view = &mut self.viewer.view;
        let [_, network] = self.weights.networks(self.viewer.problem.way);
        self.scorer.weigh(network, view, &mut position.children, meter)?;
        let shortfall = view.starved.max(view.stranded);
        Ok(Gap { misplaced: view.misplaced, shortfall, distance: view.routes.total.unwrap_or(0) })
    }
}

/// A box that has been lifted off the tiles.
pub(super) struct Lifted {
    cell: Cell,
    content: Content,
    column: Option<usize>,
    pub assigned: Assigned,
}

impl View {
    #[inline(always)]
    pub fn lift(&mut self, cell: Cell) -> Lifted {
        let empty = if self.has(Set::Target, cell) { Content::EmptyTarget } else { Content::Live };
        let content = std::mem::replace(&mut self.tiles.contents[cell], empty);
        self.tiles.in_region[cell] = true;
        let stance = self.routes.stance(cell, self.player);
        let column = self.routes.column_of(stance);
        Lifted { cell, content, column, assigned: self.routes.assess(stance, column) }
    }

    /// The inputs of one of the movable boxes, before its moves are known.
    #[inline(always)]
    pub fn inputs_of_unmoved_box(&mut self, at: usize) -> [u16; inputs::BOX_INPUTS] {
        let lifted = self.lift(self.movable[at]);
        let inputs = inputs::of_box(self, lifted.cell, lifted.assigned, 0);
        self.put_back(lifted);
        inputs
    }

    pub fn put_back(&mut self, lifted: Lifted) {
        self.tiles.contents[lifted.cell] = lifted.content;
        self.tiles.in_region[lifted.cell] = false;
    }

    #[inline(always)]
    pub fn assess_move(&mut self, lifted: &Lifted, child: &Child) -> Assigned {
        self.routes.assess(self.routes.stance(child.step.to, child.step.player), lifted.column)
    }
}

struct Scorer {
    /// The score of each movable box.
    boxes: Vec<(i32, Cell)>,
    /// The sums for each destination, and the number of the position for which they were found.
    destinations: CellMap<(Sums, u32)>,
    position: u32,
    scores: Vec<i32>,
    vectors: Vectors,
}

impl Scorer {
    fn likeliest_boxes(
        &mut self,
        network: Network<'_>,
        view: &mut View,
        meter: &mut Meter,
    ) -> &[(i32, Cell)] {
        self.vectors.run(
            #[inline(always)]
            || self.score_boxes(network, view),
        );
        meter.spend(100 * self.boxes.len() as u64);
        self.boxes.sort_unstable_by(|a, b| b.cmp(a));
        let odds = |&(score, _): &(i32, Cell)| network::odds(self.boxes[0].0 - score);
        let total: u64 = self.boxes.iter().map(odds).sum();
        let (mut count, mut sum) = (0, 0);
        while 100 * sum < total * parameters::chosen_boxes_percent() {
            (count, sum) = (count + 1, sum + odds(&self.boxes[count]));
        }
        &self.boxes[..count.max(parameters::least_chosen_boxes() as usize)]
    }

    #[inline(always)]
    fn score_boxes(&mut self, network: Network<'_>, view: &mut View) {
        let shared = network.add([0; HIDDEN], &inputs::of_position(view));
        self.boxes.clear();
        for at in 0..view.movable.len() {
            let sums = network.add(shared, &view.inputs_of_unmoved_box(at));
            self.boxes.push((network.score(&sums), view.movable[at]));
        }
    }

    fn weigh(
        &mut self,
        network: Network<'_>,
        view: &mut View,
        children: &mut [Child],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.vectors.run(
            #[inline(always)]
            || self.score_moves(network, view, children, meter),
        )?;
        let total = network::log_sum(&self.scores);
        for (child, score) in children.iter_mut().zip(&self.scores) {
            child.weight = (total - score).clamp(0, u8::MAX.into()) as u8;
        }
        Ok(())
    }

    #[inline(always)]
    fn score_moves(
        &mut self,
        network: Network<'_>,
        view: &mut View,
        children: &mut [Child],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let shared = network.add([0; HIDDEN], &inputs::of_position(view));
        self.position = self.position.wrapping_add(1);
        self.scores.clear();
        for (from, children) in Child::by_box(children) {
            meter.spend(100 + 60 * children.len() as u64);
            meter.poll()?;
            let lifted = view.lift(from);
            let shared =
                network.add(shared, &inputs::of_box(view, from, lifted.assigned, children.len()));
            for child in children {
                let (to, after) = (child.step.to, view.assess_move(&lifted, child));
                let sums = network::plus(shared, &self.destination(network, view, from, to));
                let sums = network.add(sums, &inputs::of_move(view, child, lifted.assigned, after));
                self.scores.push(network.score(&sums));
            }
            view.put_back(lifted);
        }
        Ok(())
    }

    /// The sums for a destination. They are the same for every box that does not come from near it.
    #[inline(always)]
    fn destination(&mut self, network: Network<'_>, view: &View, from: Cell, to: Cell) -> Sums {
        let is_shared = !view.tiles.are_near(to, from);
        let known = &mut self.destinations[to];
        if is_shared && known.1 == self.position {
            return known.0;
        }
        let sums = network.add([0; HIDDEN], &inputs::of_destination(view, to));
        if is_shared {
            *known = (sums, self.position);
        }
        sums
    }
}
