//! Seeded random levels, and random play.

use fastrand::Rng;

use crate::game::level::{Board, Level, Position, Tile, Tiling};
use crate::game::referee::Game;

pub(crate) struct Random(Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.u32(..bound as u32) as usize
    }

    /// A level with more pushers dropped on it, and with labels below `labels` dealt out.
    pub fn variant(&mut self, plain: &Level, pushers: usize, labels: usize) -> Option<Level> {
        let mut board = plain.board().clone();
        let mut empty: Vec<_> = plain.area().collect();
        empty.retain(|&at| matches!(board.get(at), Some(Tile::Floor | Tile::Goal)));
        for _ in 1..pushers {
            let at = (!empty.is_empty()).then(|| empty.swap_remove(self.below(empty.len())))?;
            board.set(at, Tile::with_pieces(board.get(at)?.has_goal(), false, true));
        }
        let mut goals: Vec<_> = plain.goals().iter().map(|_| self.below(labels) as u16).collect();
        let boxes = goals[..plain.boxes().len()].to_vec();
        goals.rotate_left(self.below(boxes.len()));
        board.set_labels(boxes, goals);
        Level::new(board).ok().filter(|level| level.has_labels() || level.players().len() > 1)
    }

    /// A level of about this width and height. Its boxes are scattered by random pulls, so most
    /// can be solved; some have a box misplaced, some are circular, and some have spare goals.
    pub fn level(&mut self, tiling: Tiling, size: (usize, usize), boxes: usize) -> Level {
        self.level_with_alley(tiling, size, boxes, 0)
    }

    /// As [`Random::level`], but the first `alley` columns hold only a dead end, with two goals.
    pub fn level_with_alley(
        &mut self,
        tiling: Tiling,
        size: (usize, usize),
        boxes: usize,
        alley: usize,
    ) -> Level {
        loop {
            if let Some(level) = self.try_level(tiling, size, boxes, alley) {
                return level;
            }
        }
    }

    fn try_level(
        &mut self,
        tiling: Tiling,
        (width, height): (usize, usize),
        boxes: usize,
        alley: usize,
    ) -> Option<Level> {
        let scale = if tiling == Tiling::Hex { 2 } else { 1 };
        let mut board = Board::new(tiling, scale * (width + 2), height + 2).ok()?;
        let mut floor = Vec::new();
        for (at, _) in board.clone().tiles().filter(|(at, _)| scale == 1 || at.is_even()) {
            let (x, y) = (usize::from(at.x()) / scale, usize::from(at.y()));
            let is_inside = (1..=width).contains(&x) && (1..=height).contains(&y);
            if is_inside && if x <= alley { y == 2 } else { self.below(6) > 0 } {
                floor.push(at);
            } else {
                board.set(at, Tile::Wall);
            }
        }
        for at in (1..floor.len()).rev() {
            floor.swap(at, self.below(at + 1));
        }
        for goal in 0..alley.min(2) {
            let is_in_alley = |at: &Position| usize::from(at.x()) / scale <= alley;
            let at = goal + floor[goal..].iter().position(is_in_alley)?;
            floor.swap(goal, at);
        }
        let spare = usize::from(self.below(6) == 0);
        let (mut player, goals) = (*floor.last()?, floor.get(..boxes + spare + 1)?.split_last()?.1);
        let mut boxes = goals[..boxes].to_vec();
        let is_free = |at: &Position, boxes: &[Position]| floor.contains(at) && !boxes.contains(at);
        for _ in 0..if self.below(10) == 0 { 0 } else { 40 * width * height } {
            let direction = tiling.directions()[self.below(tiling.directions().len())];
            let Some(next) = tiling.neighbour(player, direction).filter(|at| is_free(at, &boxes))
            else {
                continue;
            };
            let behind = tiling.neighbour(player, direction.opposite());
            if let Some(pulled) =
                boxes.iter_mut().find(|at| Some(**at) == behind).filter(|_| self.below(2) == 0)
            {
                *pulled = player;
            }
            player = next;
        }
        let stray = floor[self.below(floor.len())];
        if self.below(3) == 0 && stray != player && is_free(&stray, &boxes) {
            boxes[0] = stray;
        }
        for &at in &floor {
            board
                .set(at, Tile::with_pieces(goals.contains(&at), boxes.contains(&at), at == player));
        }
        Level::new(board).ok().filter(|level| level.boxes().len() == boxes.len())
    }
}

/// A small level, solvable or not, with so many boxes and pushers, and no spare goal.
pub(crate) fn random_level(
    random: &mut Rng,
    tiling: Tiling,
    boxes: usize,
    pushers: usize,
    is_labelled: bool,
) -> Level {
    let (mut levels, labels) = (Random::new(random.u64(..)), if is_labelled { 3 } else { 1 });
    loop {
        let plain = levels.level(tiling, (6, 5), boxes);
        let level = levels.variant(&plain, pushers, labels).unwrap_or(plain);
        let counts = (level.goals().len(), level.players().len());
        if counts == (boxes, pushers) && level.has_labels() == is_labelled {
            return level;
        }
    }
}

/// Tries one action of any kind, and says whether it was legal.
pub(crate) fn random_action(random: &mut Rng, game: &mut Game) -> bool {
    let direction = *random.choice(game.level().tiling().directions()).unwrap();
    match random.u8(..12) {
        0 => game.select(random.usize(..3)),
        1 => game.jump(Position::new(random.u16(..13), random.u16(..7))),
        2..6 => game.pull(direction),
        _ => game.step(direction),
    }
    .is_ok()
}
