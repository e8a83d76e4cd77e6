//! What the searches are held against: seeded random levels, brute force, and published solutions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::level::{Board, Cost, Level, Metric, Moves, Position, Rules, Tile, Tiling};

/// SplitMix64.
pub(crate) struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    /// A level of about `width` by `height` cells. Its boxes are scattered by random pulls, so most
    /// can be solved; some have a box misplaced, some are circular, and some have spare goals.
    pub fn level(
        &mut self,
        tiling: Tiling,
        (width, height): (usize, usize),
        boxes: usize,
    ) -> Level {
        self.level_with_alley(tiling, (width, height), boxes, 0)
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
            let tile = match (goals.contains(&at), boxes.contains(&at), at == player) {
                (true, true, _) => Tile::BoxOnGoal,
                (true, _, true) => Tile::PlayerOnGoal,
                (true, ..) => Tile::Goal,
                (_, true, _) => Tile::Box,
                (.., true) => Tile::Player,
                _ => Tile::Floor,
            };
            board.set(at, tile);
        }
        Level::new(board).ok().filter(|level| level.boxes().len() == boxes.len())
    }
}

/// The best cost under a metric's full ranking, by Dijkstra's search over single steps with no
/// pruning at all. For one player and plain boxes, by pushing or by pulling without a jump.
pub(crate) fn brute_force(level: &Level, rules: Rules, metric: Metric) -> Option<Cost> {
    let pulls = rules == Rules::PullWithoutJump;
    let (boxes, targets) =
        if pulls { (level.goals(), level.boxes()) } else { (level.boxes(), level.goals()) };
    let player = Some(level.players()[0]).filter(|at| !boxes.contains(at))?;
    let mut queue = BinaryHeap::from([Reverse(((0, 0), 0, 0, player, boxes.to_vec()))]);
    let mut seen = FxHashSet::default();
    while let Some(Reverse((_, moves, pushes, player, boxes))) = queue.pop() {
        if pushes > 0 && boxes.iter().all(|at| targets.contains(at)) {
            return Some(Cost { moves, pushes });
        }
        if !seen.insert((player, boxes.clone())) {
            continue;
        }
        for &direction in level.tiling().directions() {
            let Some(next) = level.neighbour(player, direction) else { continue };
            let mut go = |shift: Option<(Position, Position)>| {
                let moved = |&at| shift.filter(|&(from, _)| from == at).map_or(at, |(_, to)| to);
                let mut boxes: Vec<_> = boxes.iter().map(moved).collect();
                boxes.sort();
                let cost = Cost { moves: moves + 1, pushes: pushes + u32::from(shift.is_some()) };
                queue.push(Reverse((metric.rank(cost), cost.moves, cost.pushes, next, boxes)));
            };
            if !boxes.contains(&next) {
                go(None);
                let behind = level.neighbour(player, direction.opposite());
                if let Some(behind) = behind.filter(|at| pulls && boxes.contains(at)) {
                    go(Some((behind, player)));
                }
            } else if let Some(to) =
                level.neighbour(next, direction).filter(|at| !pulls && !boxes.contains(at))
            {
                go(Some((next, to)));
            }
        }
    }
    None
}

pub(crate) const TILINGS: [Tiling; 4] = [Tiling::Square, Tiling::Hex, Tiling::Tri, Tiling::Octo];

/// The solutions in `../shared`, each with its level and a name.
pub(crate) fn stored_solutions() -> Vec<(Level, Moves, String)> {
    let read = |path: &str| {
        let bytes =
            std::fs::read(format!("{}/../shared/{path}", env!("CARGO_MANIFEST_DIR"))).expect(path);
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let is_row = |line: &&str| {
        line.contains('#') && line.trim_end().chars().all(|c| " #$.*@+-_".contains(c))
    };
    let table = read("expected/solutions.tsv");
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 900);
    let mut solutions = Vec::new();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let text = read(&format!("levels/suite/{}", rows[0][0]));
        let lines: Vec<_> = text.lines().collect();
        let boards: Vec<_> =
            lines.chunk_by(|a, b| is_row(a) && is_row(b)).filter(|rows| rows.len() > 2).collect();
        for row in rows {
            let level: Level =
                boards[row[1].parse::<usize>().unwrap() - 1].join("\n").parse().unwrap();
            let verdict = crate::verify(&level, &row[4].parse().unwrap(), Rules::Push);
            assert!(verdict.solves());
            solutions.push((
                level,
                verdict.moves().clone(),
                format!("{} level {}", row[0], row[1]),
            ));
        }
    }
    solutions
}
