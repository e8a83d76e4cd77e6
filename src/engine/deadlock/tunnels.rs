//! Tunnel pushes: no optimal solution stops after one, if walks count.
//!
//! A *tunnel push* takes a box from a cell with just two neighbours to a cell that is no goal. The
//! next live push of that box must have the player stand on the first cell, or put the box back there.
//! So the first cell is a dead end while the box waits, and a second box on it would freeze both.
//!
//! Suppose that the player makes such a push and steps back. Leave those two moves out, so that the
//! box waits on the first cell. If its next push was onward, the step before that is now the tunnel
//! push. If its next push was back, that push is now a step. The result has fewer moves and no more
//! pushes. So in **every** optimal solution, the same box is pushed again straight after a tunnel push.
//!
//! This holds on every tiling and preserves every optimum that counts walks. It needs a level that
//! does not start solved, since the shorter solution may have no push at all.

use crate::engine::analysis::Analysis;
use crate::engine::board::{Cell, Cells, Push, PushSet, State, Way};

/// The tunnel pushes of a level that is played by pushing.
pub(crate) struct Tunnels<const W: usize>(PushSet<W>);

impl<const W: usize> Tunnels<W> {
    /// There are none if the `boxes` start on targets, or if the level is played by pulling.
    pub fn new(analysis: &Analysis<W>, boxes: Cells<W>) -> Self {
        let maze = &*analysis.maze;
        if analysis.way == Way::Pull || boxes.is_within(analysis.targets) {
            return Self(PushSet::NONE);
        }
        let is_tunnel_push = |Push { from, to, .. }| {
            let mut next_pushes = analysis.live_pushes.of_box(maze, Way::Push, to);
            maze.around(from).iter().filter(|&&cell| cell != Cell::WALL).count() == 2
                && !analysis.targets.contains(to)
                && next_pushes.all(|next| next.stand == from || next.to == from)
        };
        Self(PushSet::filtered(maze, Way::Push, analysis.live, &is_tunnel_push))
    }

    pub fn contains(&self, push: Push) -> bool {
        self.0[push.direction].contains(push.from)
    }

    /// Whether the push that has just led to a state was a tunnel push.
    #[inline]
    pub fn has_led_to(&self, analysis: &Analysis<W>, state: &State<W>) -> bool {
        let mut pushes = self.0.of_box(&analysis.maze, Way::Push, state.player);
        self.0.boxes.contains(state.player) && pushes.any(|push| state.boxes.contains(push.to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::problem;

    /// The columns from which a push to the right is a tunnel push, in a row between two others.
    fn columns([above, row, below]: [&str; 3]) -> Vec<u16> {
        let wall = "#".repeat(row.len());
        let problem = problem::<2>(&[&wall, above, row, below, &wall].join("\n").parse().unwrap());
        let Tunnels(pushes) = Tunnels::new(&problem, problem.origin);
        let cells = pushes[crate::game::level::Direction::Right].into_iter();
        let positions = cells.map(|cell| problem.maze.position(cell));
        positions.filter(|at| at.y() == 2).map(|at| at.x()).collect()
    }

    #[test]
    fn a_box_may_wait_on_a_goal_or_where_it_can_turn_and_in_a_level_that_starts_solved() {
        assert_eq!(columns(["#  ####.  #", "#@$       #", "#  ####   #"]), [3, 4, 5]);
        assert_eq!(columns(["#  ####   #", "#@$  .  $.#", "#  ####   #"]), [3, 5, 6]);
        assert_eq!(columns(["#  ####   #", "#@      * #", "#  ####   #"]), [0; 0]);
    }
}
