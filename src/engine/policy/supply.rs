//! The supply check: can the other boxes reach the empty targets, if those on targets stay put?
//!
//! It lets each box move alone, with the player on any side, so it is a guess and never prunes.
//! The same goes for how deep the misplaced boxes are buried. Both ideas are from soksolv.

use crate::engine::board::{Cells, Maze, Way};
use crate::engine::budget::Meter;
use crate::engine::parameters;
use crate::game::level::Direction;

#[derive(Clone, Copy, Default)]
pub(super) struct Supply<const W: usize> {
    /// The empty targets that no box can reach, or that cannot be filled in any order.
    pub starved: Cells<W>,
    /// The misplaced boxes that can reach no empty target.
    pub stranded: Cells<W>,
    /// The empty targets that can be filled last, those that can be filled first, and those that
    /// lie next to one which must be filled sooner.
    pub outermost: Cells<W>,
    pub innermost: Cells<W>,
    pub premature: Cells<W>,
    /// The cells that the only way into some empty target needs.
    pub entrances: Cells<W>,
}

impl<const W: usize> Supply<W> {
    #[inline(never)]
    pub fn new(
        (maze, way): (&Maze<W>, Way),
        [boxes, region, targets]: [Cells<W>; 3],
        meter: &mut Meter,
    ) -> Self {
        let (misplaced, empty) = (boxes - targets, targets - boxes);
        let area = maze.flood(region, maze.floor - (boxes & targets));
        let mut steps = [Cells::NONE; 8];
        for &direction in maze.directions {
            steps[direction as usize] = maze.steppable(way, area, direction, area, area);
        }
        let reached = close(maze, [misplaced & area, empty], meter, |cells, direction| {
            maze.beside(area, direction.opposite(), cells & steps[direction as usize])
        });
        let reaching = close(maze, [empty & area, misplaced], meter, |cells, direction| {
            maze.beside(steps[direction as usize], direction, cells)
        });
        let mut supply = Self { stranded: misplaced - reaching, ..Self::default() };
        // Spare targets need no box.
        if targets.len() == boxes.len() {
            supply.starved = (empty - reached) | supply.peel((maze, way), empty, area, meter);
            supply.entrances = entrances((maze, way), empty, area);
        }
        supply
    }

    /// Fills the empty targets, and takes off in rounds the boxes that could have arrived last.
    /// Returns those that are left.
    fn peel(
        &mut self,
        (maze, way): (&Maze<W>, Way),
        mut filled: Cells<W>,
        area: Cells<W>,
        meter: &mut Meter,
    ) -> Cells<W> {
        while !filled.is_empty() {
            let (free, mut round) = (area - filled, Cells::NONE);
            for &direction in maze.directions {
                round |= maze.steppable(way.opposite(), filled, direction, free, free);
            }
            meter.spend(maze.flood_ticks());
            if round.is_empty() || meter.poll().is_err() {
                break;
            }
            filled -= round;
            self.premature |= round & maze.surround(filled);
            self.innermost = round;
            if self.outermost.is_empty() {
                self.outermost = round;
            }
        }
        filled
    }
}

/// Takes off, in rounds, the boxes that the player can move. Each misplaced box counts the rounds
/// that it outlasts, after the first few.
#[inline(never)]
pub(super) fn burial<const W: usize>(
    (maze, way): (&Maze<W>, Way),
    [mut boxes, mut region, targets]: [Cells<W>; 3],
    meter: &mut Meter,
) -> usize {
    let mut depth = 0;
    for round in 1.. {
        let (free, mut movable) = (maze.floor - boxes, Cells::NONE);
        for &direction in maze.directions {
            movable |= maze.steppable(way, boxes, direction, region, free);
        }
        boxes -= movable;
        meter.spend(2 * maze.flood_ticks());
        if movable.is_empty() || boxes.is_within(targets) || meter.poll().is_err() {
            break;
        }
        if round > parameters::shallow_rounds() {
            depth += (boxes - targets).len();
        }
        region = maze.flood(region | movable, free | movable);
    }
    depth
}

/// Grows `cells` by steps in every direction, until it stops growing or has all that are `wanted`.
#[inline]
fn close<const W: usize>(
    maze: &Maze<W>,
    [mut cells, wanted]: [Cells<W>; 2],
    meter: &mut Meter,
    step: impl Fn(Cells<W>, Direction) -> Cells<W>,
) -> Cells<W> {
    loop {
        let before = cells;
        maze.each_direction(
            #[inline(always)]
            |direction| cells |= step(cells, direction),
        );
        meter.spend(8 * W as u64);
        if cells == before || wanted.is_within(cells) || meter.poll().is_err() {
            return cells;
        }
    }
}

fn entrances<const W: usize>(
    (maze, way): (&Maze<W>, Way),
    empty: Cells<W>,
    area: Cells<W>,
) -> Cells<W> {
    // A pull along either direction of a line needs the same two cells.
    let is_distinct = |direction: Direction| {
        way == Way::Push || (direction as usize) < direction.opposite() as usize
    };
    let directions = || maze.directions.iter().copied().filter(|&it| is_distinct(it));
    let (mut entries, mut once, mut twice) = ([Cells::NONE; 8], Cells::NONE, Cells::NONE);
    for direction in directions() {
        let entered = maze.steppable(way.opposite(), empty, direction, area, area);
        entries[direction as usize] = entered;
        twice |= once & entered;
        once |= entered;
    }
    let mut cells = Cells::NONE;
    for direction in directions() {
        let only = entries[direction as usize] - twice;
        let first = maze.beside(area, direction.opposite(), only);
        cells |= first
            | match way {
                Way::Push => maze.beside(area, direction.opposite(), first),
                Way::Pull => maze.beside(area, direction, only),
            };
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::level::Position;
    use crate::testing::problem;

    /// The starved targets and the stranded boxes of a level, and how deep its boxes are buried.
    fn check(rows: &[&str]) -> ([Vec<(u16, u16)>; 2], usize) {
        let (problem, meter) =
            (problem::<2>(&rows.join("\n").parse().unwrap()), &mut Meter::unlimited());
        let region =
            problem.maze.reach(problem.player.unwrap(), problem.maze.floor - problem.origin);
        let (game, sets) = ((&*problem.maze, Way::Push), [problem.origin, region, problem.targets]);
        let supply = Supply::new(game, sets, meter);
        let pair = |at: Position| (at.x(), at.y());
        let list =
            |cells: Cells<2>| cells.into_iter().map(|it| pair(problem.maze.position(it))).collect();
        ([supply.starved, supply.stranded].map(list), burial(game, sets, meter))
    }

    #[test]
    fn a_box_that_is_placed_too_soon_starves_the_target_behind_it() {
        let early = check(&["#########", "#    ####", "#@$   *.#", "#    ####", "#########"]);
        assert_eq!(early, ([vec![(7, 2)], vec![(2, 2)]], 0));
        let in_order = check(&["#########", "#    ####", "#@$   .*#", "#    ####", "#########"]);
        assert_eq!(in_order, ([vec![], vec![]], 0));
    }

    #[test]
    fn a_box_behind_a_row_of_others_is_buried() {
        let wall = "################";
        assert_eq!(check(&[wall, "#@* * * * * $ .#", wall]).1, 3);
        assert_eq!(check(&[wall, "#@$ * * * * * .#", wall]).1, 0);
    }
}
