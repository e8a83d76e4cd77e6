//! The restricted moves of Zero-Space Type-B levels.
//!
//! Such a level is a rectangle with a pillar on every cell whose coordinates are both odd. Its
//! boxes stand in the gaps and join the pillars into a spanning tree, and so do its goals. The
//! useful moves take a box two steps, to the next gap, and leave a tree again. The restriction is
//! not proven to keep any solution, so a search that uses it finds solutions and proves nothing.
//! The idea is from Puzzle Dungeon's solver.

use super::expander::{Successor, Successors};
use crate::engine::analysis::Analysis;
use crate::engine::board::State;
use crate::engine::budget::{Halt, Meter};
use crate::game::level::{Level, Position, Tiling};

pub(crate) fn is_zero_space(level: &Level) -> bool {
    let (Some(first), Some(last)) = (level.area().next(), level.area().last()) else {
        return false;
    };
    let (width, height) = (last.x().saturating_sub(first.x()), last.y() - first.y());
    let pillars = usize::from(width / 2) * usize::from(height / 2);
    let cells = usize::from(width + 1) * usize::from(height + 1);
    let offset = |at: Position| (at.x().wrapping_sub(first.x()), at.y() - first.y());
    let is_floor = |(x, y): (u16, u16)| x <= width && (x % 2 == 0 || y % 2 == 0);
    let is_tree = |gaps: &[Position]| {
        let mut groups: Vec<_> = (0..pillars).collect();
        gaps.len() + 1 == pillars
            && gaps.iter().map(|&at| offset(at)).all(|(x, y)| {
                if (x + y) % 2 == 0 || x == 0 || y == 0 || x == width || y == height {
                    return false;
                }
                let pillar = |x: u16, y: u16| usize::from(y / 2 * (width / 2) + x / 2);
                let (a, b) = (groups[pillar(x - 1, y - 1)], groups[pillar(x, y)]);
                groups.iter_mut().filter(|group| **group == a).for_each(|group| *group = b);
                a != b
            })
    };
    level.tiling() == Tiling::Square
        && width % 2 == 0
        && height % 2 == 0
        && level.boxes().len() + 1 == pillars
        && level.area().count() + pillars == cells
        && level.area().all(|at| is_floor(offset(at)))
        && is_tree(level.boxes())
        && is_tree(level.goals())
}

/// Writes the successors of a state, which has this key.
pub(super) fn add_moves<const W: usize>(
    analysis: &Analysis<W>,
    (state, key): (&State<W>, &[u64]),
    successors: &mut Successors,
    meter: &mut Meter,
) -> Result<(), Halt> {
    // Around a tree the floor is all one region, and no box stands on its first cell.
    let (maze, player) = (&*analysis.maze, analysis.maze.floor.lowest());
    for from in state.boxes {
        for push in analysis.live_pushes.of_box(maze, analysis.way, from) {
            let to = maze.next(push.to, push.direction);
            let boxes = state.boxes.without(from).with(to);
            meter.spend(maze.flood_ticks());
            if (analysis.live - state.boxes).contains(to)
                && maze.region(&State { boxes, player }) == maze.floor - boxes
            {
                let is_solved = boxes == analysis.targets;
                successors
                    .steps
                    .push(Successor { is_solved, ..Successor::new([from, to, player], 0, 2) });
                analysis.codec.derive(key, from, to, player, &mut successors.keys);
            }
        }
        successors.check_limits(meter)?;
    }
    Ok(())
}
