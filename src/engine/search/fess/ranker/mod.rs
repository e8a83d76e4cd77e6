//! The learned move ranker: how likely each macro move is to be the next of a solution.
//!
//! A move's weight is its surprisal, so a tree tries the likeliest lines first, as in Levin tree
//! search (Orseau and others, 2018). The ranker only orders moves. It knows square grids alone.
//!
//! A second network ranks the boxes before their moves are made, so that most need not be.

#[cfg(feature = "tuning")]
mod examples;
mod inputs;
mod network;
mod routes;
#[cfg(feature = "tuning")]
mod script;
#[cfg(feature = "tuning")]
mod shorten;
mod tiles;
#[cfg(feature = "tuning")]
mod train;
mod view;

use std::sync::Arc;

use network::{HIDDEN, Network, Sums};
use routes::Assigned;
use tiles::Content;
#[cfg(feature = "tuning")]
pub use train::train_ranker;
use view::{Set, View, Viewer};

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

pub(super) struct Ranker<const W: usize> {
    viewer: Viewer<W>,
    scorer: Scorer,
    /// About how many macro moves the likeliest boxes may have together.
    pub most_moves: usize,
}

impl<const W: usize> Ranker<W> {
    /// On the largest boards its work for each position would be too much.
    pub const EXISTS: bool = W <= 40;

    /// `None` if there is no ranker for this board.
    pub fn new(problem: &Arc<Problem<W>>, target: Cells<W>, meter: &mut Meter) -> Option<Self> {
        if const { !Self::EXISTS } || problem.maze.tiling != Tiling::Square {
            return None;
        }
        let scorer = Scorer {
            networks: Network::of(problem.way),
            boxes: Vec::new(),
            destinations: problem.maze.map(([0; HIDDEN], 0)),
            position: 0,
            vectors: problem.maze.vectors,
            scores: Vec::new(),
        };
        Some(Self { viewer: Viewer::new(problem, target, meter), scorer, most_moves: usize::MAX })
    }

    /// The problem, and the target position.
    pub fn aim(&self) -> (&Problem<W>, Cells<W>) {
        (&self.viewer.problem, self.viewer.target)
    }

    /// Takes in a position that has been examined. Gives the boxes that may move, or if it `narrows`
    /// them, only the likeliest. It gives none if the boxes cannot be matched to the target.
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
        self.scorer.likeliest_boxes(view, meter).iter().take(most).map(|&(_, cell)| cell).collect()
    }

    /// Sets the weight of each child of the position last looked at.
    pub fn weigh(
        &mut self,
        position: &mut MacroSuccessors<W>,
        meter: &mut Meter,
    ) -> Result<Gap, Halt> {
        let view = &mut self.viewer.view;
        self.scorer.weigh(view, &mut position.children, meter)?;
        let shortfall = view.starved.max(view.stranded);
        Ok(Gap { misplaced: view.misplaced, shortfall, distance: view.routes.total.unwrap_or(0) })
    }
}

/// A box that has been lifted off the tiles.
struct Lifted {
    cell: Cell,
    content: Content,
    column: Option<usize>,
    assigned: Assigned,
}

impl View {
    #[inline(always)]
    fn lift(&mut self, cell: Cell) -> Lifted {
        let empty = if self.has(Set::Target, cell) { Content::EmptyTarget } else { Content::Live };
        let content = std::mem::replace(&mut self.tiles.contents[cell], empty);
        self.tiles.in_region[cell] = true;
        let stance = self.routes.stance(cell, self.player);
        let column = self.routes.column_of(stance);
        Lifted { cell, content, column, assigned: self.routes.assess(stance, column) }
    }

    /// The inputs of one of the movable boxes, before its moves are known.
    #[inline(always)]
    fn inputs_of_unmoved_box(&mut self, at: usize) -> [u16; inputs::BOX_INPUTS] {
        let lifted = self.lift(self.movable[at]);
        let inputs = inputs::of_box(self, lifted.cell, lifted.assigned, 0);
        self.put_back(lifted);
        inputs
    }

    fn put_back(&mut self, lifted: Lifted) {
        self.tiles.contents[lifted.cell] = lifted.content;
        self.tiles.in_region[lifted.cell] = false;
    }

    #[inline(always)]
    fn assess_move(&mut self, lifted: &Lifted, child: &Child) -> Assigned {
        self.routes.assess(self.routes.stance(child.step.to, child.step.player), lifted.column)
    }
}

struct Scorer {
    /// That for the box, and that for the whole move.
    networks: &'static [Network; 2],
    boxes: Vec<(i32, Cell)>,
    /// The sums for each destination, and the number of the position for which they were found.
    destinations: CellMap<(Sums, u32)>,
    position: u32,
    scores: Vec<i32>,
    vectors: Vectors,
}

impl Scorer {
    fn likeliest_boxes(&mut self, view: &mut View, meter: &mut Meter) -> &[(i32, Cell)] {
        self.vectors.run(
            #[inline(always)]
            || self.score_boxes(view),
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
    fn score_boxes(&mut self, view: &mut View) {
        let network = &self.networks[0];
        let shared = network.add([0; HIDDEN], &inputs::of_position(view));
        self.boxes.clear();
        for at in 0..view.movable.len() {
            let sums = network.add(shared, &view.inputs_of_unmoved_box(at));
            self.boxes.push((network.score(&sums), view.movable[at]));
        }
    }

    fn weigh(
        &mut self,
        view: &mut View,
        children: &mut [Child],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.vectors.run(
            #[inline(always)]
            || self.score_moves(view, children, meter),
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
        view: &mut View,
        children: &mut [Child],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let network = &self.networks[1];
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
                let sums = network::plus(shared, &self.destination(view, from, to));
                let sums = network.add(sums, &inputs::of_move(view, child, lifted.assigned, after));
                self.scores.push(network.score(&sums));
            }
            view.put_back(lifted);
        }
        Ok(())
    }

    /// These sums are the same for every box, unless it has left a cell near its destination.
    #[inline(always)]
    fn destination(&mut self, view: &View, from: Cell, to: Cell) -> Sums {
        let is_shared = !view.tiles.are_near(to, from);
        let known = &mut self.destinations[to];
        if is_shared && known.1 == self.position {
            return known.0;
        }
        let sums = self.networks[1].add([0; HIDDEN], &inputs::of_destination(view, to));
        if is_shared {
            *known = (sums, self.position);
        }
        sums
    }
}
