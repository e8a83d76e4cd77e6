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

use crate::board::{Cell, Cells, Course, Maze, Way};

/// A goal of an alley, other than the outermost.
struct Berth<const W: usize> {
    goal: Cell,
    /// The cells of the alley that lead to it.
    approach: Cells<W>,
}

/// The berths of each alley, deepest first.
#[derive(Default)]
pub(crate) struct Alleys<const W: usize>(Vec<Vec<Berth<W>>>);

impl<const W: usize> Alleys<W> {
    /// There are none unless the course is the level as it is played, or that played backwards.
    pub fn new(course: &Course<W>) -> Self {
        let (maze, mut alleys) = (&*course.maze, Self::default());
        let ends = match (course.way, course.player, course.finish) {
            (Way::Push, Some(player), None) => (course.origin, player, course.required),
            (Way::Pull, None, Some(player)) => (course.required, player, course.origin),
            _ => return alleys,
        };
        if ends != (maze.start.boxes, maze.start.player, maze.goals) {
            return alleys;
        }
        for cells in maze.cells.iter().map(|&cell| alley_from(maze, cell)) {
            let berth = |(at, &goal): (usize, &Cell)| {
                let approach = || cells[at + 1..].iter().copied().collect::<Cells<W>>();
                maze.goals.contains(goal).then(|| Berth { goal, approach: approach() })
            };
            let mut berths: Vec<_> = cells.iter().enumerate().filter_map(berth).collect();
            berths.pop();
            if berths.is_empty() {
                continue;
            }
            if cells.contains(&maze.start.player) {
                return Self::default();
            }
            alleys.0.push(berths);
        }
        if alleys.loose(maze.start.boxes).is_some() { Self::default() } else { alleys }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The boxes that must move before any other.
    #[inline]
    pub fn loose(&self, boxes: Cells<W>) -> Option<Cells<W>> {
        self.0.iter().find_map(|berths| {
            let next = berths.iter().find(|berth| !boxes.contains(berth.goal))?;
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
