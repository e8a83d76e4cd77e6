//! Blind alleys: a box that enters one goes straight on to its goal.
//!
//! An alley is a dead end, one cell wide, with several goals. Boxes in it can only go deeper and
//! cannot pass each other, so each has its own goal. Call a box *loose* if it is short of that goal
//! and another is still to come. Before the other comes, the player must push the loose one home
//! and walk back out, and can do nothing else in there. Doing so at once costs no more.
//!
//! So in some optimal solution, each position with a loose box is reached and left by pushing that
//! box, and searches in both directions may keep to such solutions. This holds on every tiling and
//! preserves every optimum. It needs a level with no spare goals, whose player starts outside the
//! alleys with no box loose.

use crate::engine::board::{Cell, Cells, Maze, State};

/// A goal of an alley, other than the outermost.
struct InnerGoal<const W: usize> {
    goal: Cell,
    /// The cells of the alley that lead to it.
    approach: Cells<W>,
}

/// The inner goals of each alley, deepest first.
#[derive(Default)]
pub(crate) struct Alleys<const W: usize>(Vec<Vec<InnerGoal<W>>>);

impl<const W: usize> Alleys<W> {
    /// The alleys of a level that is played by pushing from `start`, and must fill all these goals.
    pub fn new(maze: &Maze<W>, start: State<W>, goals: Cells<W>) -> Self {
        let mut alleys = Self::default();
        for cells in maze.cells.iter().map(|&cell| alley_from(maze, cell)) {
            let inner_goal = |(at, &goal): (usize, &Cell)| {
                let approach = || cells[at + 1..].iter().copied().collect::<Cells<W>>();
                goals.contains(goal).then(|| InnerGoal { goal, approach: approach() })
            };
            let mut inner: Vec<_> = cells.iter().enumerate().filter_map(inner_goal).collect();
            inner.pop();
            if inner.is_empty() {
                continue;
            }
            if cells.contains(&start.player) {
                return Self::default();
            }
            alleys.0.push(inner);
        }
        if alleys.loose(start.boxes).is_some() { Self::default() } else { alleys }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The boxes that must move before any other.
    #[inline]
    pub fn loose(&self, boxes: Cells<W>) -> Option<Cells<W>> {
        self.0.iter().find_map(|goals| {
            let next = goals.iter().find(|inner| !boxes.contains(inner.goal))?;
            Some(boxes & next.approach).filter(|loose| !loose.is_empty())
        })
    }
}

/// The cells from a dead end up to the first fork. There are none from any other cell.
fn alley_from<const W: usize>(maze: &Maze<W>, end: Cell) -> Vec<Cell> {
    let (mut cells, mut at, mut behind) = (Vec::new(), end, Cell::WALL);
    loop {
        let mut onward =
            maze.around(at).iter().filter(|&&cell| cell != Cell::WALL && cell != behind);
        let (Some(&next), None) = (onward.next(), onward.next()) else { return cells };
        cells.push(at);
        (behind, at) = (at, next);
    }
}
