//! Turns a solution of the [relaxed game](super::RelaxedGame) into a real one with as many pushes.
//!
//! The relaxed solution's pushes are made in their order. A box that has left the relaxed board is
//! *released*, and goes to a target by goal macros, which waste no push. A short depth-first search
//! chooses when it goes, and where. The search may fail even if the level has such a solution.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::goal_macros::GoalMacros;
use crate::engine::board::{Cell, Cells, PushSet, State};
use crate::engine::bound::{Assignment, Duals};
use crate::engine::budget::{Charge, Halt, Meter};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::game::level::Moves;

/// A [`Realiser`] of any width.
pub(crate) trait Realisation: Send {
    /// Tries one position. The search ends with a solution's moves, or with `None` if it has failed.
    fn step(&mut self, meter: &mut Meter) -> Result<ControlFlow<Option<Moves>>, Halt>;
}

/// A real position, and the place in the relaxed solution that it has got to.
#[derive(Clone, Copy)]
struct Node<const W: usize> {
    state: State<W>,
    place: usize,
    /// How many positions lie before it on its path.
    depth: usize,
    /// The first goal macro mostly serves, so the others are found only once that one has failed.
    is_retry: bool,
}

pub(super) struct Realiser<const W: usize> {
    problem: Arc<Problem<W>>,
    duals: Arc<Duals<W>>,
    macros: GoalMacros<W>,
    assignment: Assignment,
    /// The boxes along the relaxed solution, down to none.
    layouts: Vec<Cells<W>>,
    open: Vec<Node<W>>,
    path: Vec<State<W>>,
    seen: FxHashSet<(Cells<W>, Cell, usize)>,
    charge: Charge,
}

impl<const W: usize> Realiser<W> {
    /// `relaxed` begins with a root. Each of its other states is the core of the one before, or
    /// follows from that by a push. `None` if the targets cannot be filled without waste.
    pub fn new(
        (problem, duals): (&Arc<Problem<W>>, &Arc<Duals<W>>),
        relaxed: &[State<W>],
        meter: &mut Meter,
    ) -> Option<Self> {
        Some(Self {
            macros: GoalMacros::new(problem, duals, meter)?,
            assignment: Assignment::new(problem.distances.clone()),
            layouts: relaxed.iter().map(|state| state.boxes).chain([Cells::NONE]).collect(),
            open: vec![Node { state: *relaxed.first()?, place: 0, depth: 0, is_retry: false }],
            path: Vec::new(),
            seen: FxHashSet::default(),
            charge: Charge::new(&problem.memory),
            problem: problem.clone(),
            duals: duals.clone(),
        })
    }

    /// The position after the relaxed solution's next push, if the real boxes allow that push.
    fn imitate(&self, boxes: Cells<W>, region: Cells<W>, place: usize) -> Option<State<W>> {
        let [before, after] = *self.layouts[place..].first_chunk()?;
        let (problem, mut pushes) = (&*self.problem, PushSet::NONE);
        problem.pushes(boxes, region, &mut pushes);
        let mut own = pushes.of_box(&problem.maze, problem.way, (before - after).first()?);
        let push = own.find(|push| (after - before).contains(push.to))?;
        Some(State { boxes: boxes.without(push.from).with(push.to), player: push.end })
    }

    /// Opens a node's successors, the most promising one last.
    fn expand(&mut self, node: Node<W>, region: Cells<W>, meter: &mut Meter) -> Result<(), Halt> {
        let Node { state: state @ State { boxes, player }, place, depth, is_retry } = node;
        let Some(bound) = self.assignment.solve(boxes, player, meter) else { return Ok(()) };
        let macros = self.macros.find(
            (&self.problem, &self.duals),
            (&state, region, boxes - self.layouts[place]),
            (&mut self.assignment, bound),
            if is_retry { usize::MAX } else { 1 },
            meter,
        )?;
        let child = |state, place| Node { state, place, depth: depth + 1, is_retry: false };
        if is_retry || macros.is_empty() {
            self.open.extend(self.imitate(boxes, region, place).map(|it| child(it, place + 1)));
        } else {
            self.open.push(Node { is_retry: true, ..node });
        }
        self.open.extend(macros.iter().rev().map(|found| {
            let boxes = boxes.without(found.from).with(found.to);
            child(State { boxes, player: found.player }, place)
        }));
        let nodes = self.layouts.len() + self.open.capacity() + self.path.capacity();
        self.charge.resize((nodes + self.seen.capacity()) * size_of::<Node<W>>())
    }
}

impl<const W: usize> Realisation for Realiser<W> {
    fn step(&mut self, meter: &mut Meter) -> Result<ControlFlow<Option<Moves>>, Halt> {
        let steps = self.layouts.len() + self.problem.origin.len();
        let has_nodes = self.seen.len() < parameters::realising_nodes() as usize * steps;
        let Some(mut node) = self.open.pop().filter(|_| has_nodes) else {
            return Ok(ControlFlow::Break(None));
        };
        // A step to a core only releases boxes.
        while matches!(self.layouts[node.place..], [before, after, ..] if after.is_within(before)) {
            node.place += 1;
        }
        let (problem, boxes) = (&*self.problem, node.state.boxes);
        let region = problem.maze.region(&node.state);
        meter.spend(10 * problem.maze.flood_ticks());
        if self.seen.insert((boxes, region.lowest(), node.place)) || node.is_retry {
            self.path.truncate(node.depth);
            self.path.push(node.state);
            if problem.is_finished(boxes, region) {
                return problem.moves_along(&self.path, meter).map(ControlFlow::Break);
            }
            self.expand(node, region, meter)?;
        }
        meter.poll().map(ControlFlow::Continue)
    }
}
