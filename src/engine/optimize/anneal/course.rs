//! A solution as annealing holds it. It can be turned round, so that every change need only be
//! written for one direction of time.

use super::ground::{ANYWHERE, Ground, Stride};
use crate::engine::board::{Cell, SQUARE_DIRECTIONS, Way};
use crate::engine::optimize::push_list::{ListedPush, PushList};
use crate::game::level::Cost;

#[derive(Clone)]
pub(super) struct Course {
    pub way: Way,
    /// The boxes at the start and at the end.
    pub layouts: [Vec<Cell>; 2],
    pub player: Cell,
    /// The pushes, and then one with no box, which has the last walk.
    pub strides: Vec<Stride>,
    pub cost: Cost,
}

impl Course {
    /// The plan must end anywhere.
    pub fn new(ground: &Ground, plan: &PushList, last_layout: Vec<Cell>) -> Self {
        let stride = |push: &ListedPush| Stride {
            walk: push.walk as u16,
            ..ground.stride(plan.way, push.from, push.direction as usize)
        };
        let last = Stride { stand: ANYWHERE, ..Stride::default() };
        let strides = Vec::from_iter(plan.pushes.iter().map(stride).chain([last]));
        Self::of(plan.way, [plan.boxes.clone(), last_layout], plan.player, strides)
    }

    /// The last of the strides must be the one with no box.
    pub fn of(way: Way, layouts: [Vec<Cell>; 2], player: Cell, strides: Vec<Stride>) -> Self {
        let Cost { moves, pushes } = cost_of(&strides);
        Self { way, layouts, player, strides, cost: Cost { moves: moves - 1, pushes: pushes - 1 } }
    }

    pub fn pushes(&self) -> usize {
        self.strides.len() - 1
    }

    pub fn player_before(&self, at: usize) -> Cell {
        at.checked_sub(1).map_or(self.player, |last| self.strides[last].end)
    }

    /// Where the run of pushes on one box ends, given one of them.
    #[inline]
    pub fn run_end(&self, at: usize) -> usize {
        let pairs = self.strides[at..].windows(2);
        at + 1 + pairs.take_while(|pair| pair[0].to == pair[1].from).count()
    }

    /// Makes it the same solution, played from its end by the opposite way.
    pub fn reverse(&mut self) {
        let Some(last) = self.strides.pop() else { return };
        let mut walk = last.walk;
        self.strides.reverse();
        for it in &mut self.strides {
            let (direction, walk) = (it.direction ^ 1, std::mem::replace(&mut walk, it.walk));
            *it =
                Stride { from: it.to, to: it.from, stand: it.end, end: it.stand, direction, walk };
        }
        let stand = std::mem::replace(&mut self.player, last.stand);
        self.strides.push(Stride { stand, walk, ..last });
        self.layouts.reverse();
        self.way = self.way.opposite();
    }

    /// The plan, in the way of the level's own play.
    pub fn into_plan(mut self) -> PushList {
        if self.player == ANYWHERE {
            self.reverse();
        }
        let listed = |it: &Stride| {
            let direction = SQUARE_DIRECTIONS[usize::from(it.direction)];
            ListedPush { from: it.from, direction, walk: it.walk.into() }
        };
        let pushes = self.strides[..self.pushes()].iter().map(listed).collect();
        let [boxes, _] = self.layouts;
        PushList { way: self.way, boxes, player: self.player, pushes, finish: None }
    }
}

pub(super) fn cost_of(strides: &[Stride]) -> Cost {
    let moves = strides.iter().map(|it| u32::from(it.walk) + 1).sum();
    Cost { moves, pushes: strides.len() as u32 }
}
