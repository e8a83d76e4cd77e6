//! Writes the moves that lead through a path of keys, with the selections between pushers.

use super::placement::Placement;
use super::problem::VariantProblem;
use super::regions::Regions;
use super::walks::Approach;
use crate::engine::board::{Cell, CellMap, Push, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::expand::Path;
use crate::game::level::{Direction, Moves};
use crate::game::referee::Game;

/// Walks to make, each from a cell that is given up to one that is empty, and their length.
type Walks = (u32, Vec<(Cell, Cell)>);

/// `is_exact` says that the keys hold the pushers' cells, and not just their regions.
pub(super) fn moves_along(
    problem: &VariantProblem,
    path: &Path,
    is_exact: bool,
    meter: &mut Meter,
) -> Result<Option<Moves>, Halt> {
    let Ok(game) = Game::with_rules(&problem.level, problem.rules) else { return Ok(None) };
    let (now, next) = (Placement::new(problem), Placement::new(problem));
    let mut writer = VariantPath { problem, game, now, next };
    for (key, &end) in path.keys.chunks_exact(writer.now.key_words()).zip(&path.players).skip(1) {
        meter.spend((10 * (problem.pushers.len() + 2) * problem.floor.size()) as u64);
        meter.poll()?;
        writer.next.decode(key);
        if writer.advance((!is_exact).then_some(end)).is_none() {
            return Ok(None);
        }
    }
    Ok(Some(writer.game.moves()))
}

struct VariantPath<'a> {
    problem: &'a VariantProblem,
    game: Game,
    now: Placement,
    next: Placement,
}

impl VariantPath<'_> {
    /// Plays on to `next`. If that has only the pushers' regions, `end` is where the push leaves one.
    fn advance(&mut self, end: Option<Cell>) -> Option<()> {
        let Self { problem, now, next, .. } = &*self;
        let Some(slot) = now.boxes.iter().position(|&cell| next.is_free(cell)) else {
            let from = now.pushers.iter().find(|cell| !next.pushers.contains(cell))?;
            let to = next.pushers.iter().find(|cell| !now.pushers.contains(cell))?;
            return self.relay(*from, *to);
        };
        let walks: Vec<_> = now.pushers.iter().map(|&cell| self.walks(cell)).collect();
        // Between triangles, two pushes take a box to the same cell.
        let plan = |push: Push| {
            let legs = match end {
                _ if !now.is_free(push.to) || next.is_free(push.to) => None,
                Some(end) if end != push.end => None,
                Some(_) => self.walks_to_regions(push, &walks),
                None => self.walks_to_cells(push, &walks),
            };
            Some((legs?, push))
        };
        let plans = problem.pushes(slot, now.boxes[slot]).filter_map(plan);
        let ((_, legs), push) = plans.min_by_key(|&((moves, _), _)| moves)?;
        for (from, to) in legs.into_iter().filter(|(from, to)| from != to) {
            self.relay(from, to)?;
        }
        self.step(push.stand, push.direction, self.problem.way == Way::Pull)?;
        self.now.shift(slot, push.to);
        Some(())
    }

    fn walks(&self, from: Cell) -> CellMap<u16> {
        self.problem.floor.walks(&[from], &self.now.boxes)
    }

    /// The shortest walks after which the push leaves the pushers on the cells that `next` has.
    fn walks_to_cells(&self, push: Push, walks: &[CellMap<u16>]) -> Option<Walks> {
        let (floor, pushers) = (&self.problem.floor, &self.now.pushers[..]);
        let after = |&cell: &Cell| if cell == push.stand { push.end } else { cell };
        let mut best: Option<Walks> = None;
        if !self.now.is_free(push.end) && push.end != push.from {
            return None;
        }
        Approach { floor, pushers, walks, push }.each(&mut |spots, moves| {
            if spots.iter().map(after).all(|cell| self.next.pushers.contains(&cell))
                && best.as_ref().is_none_or(|&(least, _)| moves < least)
            {
                best = Some((moves, pushers.iter().copied().zip(spots.iter().copied()).collect()));
            }
        });
        best
    }

    /// Short walks after which the push leaves as many pushers in each region as `next` has.
    fn walks_to_regions(&self, push: Push, walks: &[CellMap<u16>]) -> Option<Walks> {
        let (floor, pushers) = (&self.problem.floor, &self.now.pushers);
        let mut regions = Regions::new(floor);
        regions.find(floor, &self.next);
        let mut wanted = vec![0; regions.count()];
        self.next.pushers.iter().for_each(|&cell| wanted[regions.of(cell)] += 1);
        wanted[regions.of(push.end)] -= 1;

        let mover = (0..pushers.len()).min_by_key(|&pusher| walks[pusher][push.stand])?;
        let mut moves = Some(walks[mover][push.stand]).filter(|&steps| steps != u16::MAX)?.into();
        let mut legs = vec![(pushers[mover], push.stand)];
        // Those who cannot reach the box's new cell have no choice of region, so they come first.
        let mut others: Vec<_> = (0..pushers.len()).filter(|&pusher| pusher != mover).collect();
        others.sort_by_key(|&pusher| walks[pusher][push.to] != u16::MAX);
        let mut taken = vec![push.stand, push.to, push.end];
        let mut claim = |cell: Cell| {
            let is_wanted = !taken.contains(&cell) && wanted[regions.of(cell)] > 0;
            if is_wanted {
                wanted[regions.of(cell)] -= 1;
                taken.push(cell);
            }
            is_wanted
        };
        others.retain(|&pusher| !claim(pushers[pusher]));
        for pusher in others {
            let walks = &walks[pusher];
            let mut cells = floor.cells.clone();
            cells.retain(|&cell| walks[cell] != u16::MAX);
            cells.sort_by_key(|&cell| walks[cell]);
            let to = cells.into_iter().find(|&cell| claim(cell))?;
            moves += u32::from(walks[to]);
            legs.push((pushers[pusher], to));
        }
        Some((moves, legs))
    }

    /// Empties one cell and fills another, in as many moves as lie between them. Each pusher that
    /// stands on the way takes over the walk.
    fn relay(&mut self, from: Cell, to: Cell) -> Option<()> {
        let (floor, steps) = (&self.problem.floor, self.walks(to));
        let mut stages: Vec<Vec<_>> = Vec::new();
        let mut cell = from;
        while cell != to {
            let is_nearer = |&&way: &&Direction| steps[floor.next(cell, way)] < steps[cell];
            let &direction = floor.directions.iter().find(is_nearer)?;
            if self.now.pushers.contains(&cell) {
                stages.push(Vec::new());
            }
            stages.last_mut()?.push((cell, direction));
            cell = floor.next(cell, direction);
        }
        let mut steps = stages.into_iter().rev().flatten();
        steps.try_for_each(|(cell, direction)| self.step(cell, direction, false))
    }

    /// Moves the pusher on a cell, after selecting it if need be.
    fn step(&mut self, from: Cell, direction: Direction, pulls: bool) -> Option<()> {
        let (floor, game) = (&self.problem.floor, &mut self.game);
        game.activate(floor.position(from))?;
        self.now.pushers[game.active_player()] = floor.next(from, direction);
        if pulls { game.pull(direction) } else { game.step(direction) }.ok()
    }
}
