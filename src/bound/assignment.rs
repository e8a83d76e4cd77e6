//! The cheapest way to give each box a target of its own: a lower bound on pushes.
//!
//! This is the shortest augmenting path form of the Hungarian method (Jonker and Volgenant). The
//! prices of the targets are kept from one position to the next, so only the boxes that differ are
//! assigned again, at quadratic cost each. Spare targets go to dummy boxes at no cost. If there is
//! no assignment at all, the position is dead. It preserves every optimum.

use std::sync::Arc;

use crate::board::{Cell, Distances, Stance, UNREACHABLE};
use crate::budget::Meter;

const FREE: Stance = Stance::MAX;
const DUMMY: Stance = Stance::MAX - 1;
/// Prices only fall. Start afresh long before they could be mistaken for [`UNREACHABLE`].
const LOWEST_PRICE: i32 = -(1 << 24);
const DONE: i32 = i32::MAX;

pub(crate) struct Assignment {
    pub distances: Arc<Distances>,
    stances: Vec<Stance>,
    /// The stance that each target is given to.
    holders: Vec<Stance>,
    prices: Vec<i32>,
    total: i32,
    /// For each stance, the target that it holds, if `holders` agrees.
    held: Vec<u16>,
    // Scratch for the path search.
    kept: Vec<bool>,
    open: Vec<i32>,
    settled: Vec<(u16, i32)>,
    came_from: Vec<u16>,
    zeros: Vec<i32>,
    /// After [`Assignment::lift`]: the bound, less the lifted box's distance, if it takes each target.
    detours: Vec<i32>,
}

impl Assignment {
    pub fn new(distances: Arc<Distances>) -> Self {
        let columns = distances.columns();
        Self {
            holders: vec![FREE; columns],
            prices: vec![0; columns],
            total: 0,
            held: vec![0; distances.stance_count()],
            kept: vec![false; columns],
            open: vec![0; columns],
            settled: Vec::new(),
            came_from: vec![0; columns],
            zeros: vec![0; columns],
            detours: Vec::new(),
            stances: Vec::new(),
            distances,
        }
    }

    /// The bound for a position, or `None` if it is dead.
    #[inline]
    pub fn solve(
        &mut self,
        boxes: impl IntoIterator<Item = Cell>,
        player: Cell,
        meter: &mut Meter,
    ) -> Option<u32> {
        let mut stances = std::mem::take(&mut self.stances);
        stances.clear();
        stances.extend(boxes.into_iter().map(|cell| self.distances.stance(cell, player)));
        let bound = self.solve_stances(&stances, meter);
        self.stances = stances;
        bound
    }

    fn solve_stances(&mut self, stances: &[Stance], meter: &mut Meter) -> Option<u32> {
        let distances = &*self.distances;
        meter.spend(4 * stances.len() as u64);
        if stances.iter().any(|&stance| distances.nearest(stance) >= UNREACHABLE) {
            return None;
        }
        if self.holders.is_empty() {
            self.total = stances.iter().map(|&stance| distances.nearest(stance)).sum();
            return Some(self.total as u32);
        }
        if self.prices.iter().any(|&price| price < LOWEST_PRICE) {
            self.prices.fill(0);
            self.holders.fill(FREE);
        }
        self.kept.fill(false);
        for &stance in stances {
            if let Some(column) = self.column_of(stance) {
                self.kept[column] = true;
            }
        }
        let mut dummies = self.holders.len().checked_sub(stances.len())?;
        for (holder, &kept) in self.holders.iter_mut().zip(&self.kept) {
            if *holder == DUMMY && dummies > 0 {
                dummies -= 1;
            } else if !kept {
                *holder = FREE;
            }
        }
        for &stance in stances {
            if self.column_of(stance).is_none() {
                self.assign(stance, meter)?;
            }
        }
        for _ in 0..dummies {
            self.assign(DUMMY, meter)?;
        }
        let cost =
            |&stance: &Stance| self.distances.row(stance)[usize::from(self.held[stance as usize])];
        self.total = stances.iter().map(cost).sum();
        Some(self.total as u32)
    }

    /// The bound after one box of the position last solved has been pushed so many times. Each
    /// pair is the box's cell and the player's. Nothing is kept.
    pub fn after_move(
        &mut self,
        before: (Cell, Cell),
        after: (Cell, Cell),
        pushes: u32,
        meter: &mut Meter,
    ) -> Option<u32> {
        let distances = &*self.distances;
        let [before, after] = [before, after].map(|(cell, player)| distances.stance(cell, player));
        let nearest = Some(distances.nearest(after)).filter(|&nearest| nearest < UNREACHABLE)?;
        if self.holders.is_empty() {
            return Some((self.total - distances.nearest(before) + nearest) as u32);
        }
        let column = usize::from(self.held[before as usize]);
        let old = distances.row(before)[column];
        // A push saves no more than 1.
        if distances.row(after)[column] + pushes as i32 == old {
            return Some(self.total as u32 - pushes);
        }
        self.holders[column] = FREE;
        let path = self.find_path::<false>(after, column, meter);
        self.holders[column] = before;
        Some((self.total - old + self.prices[column] + path?.1) as u32)
    }

    /// Lifts one box of the position last solved, so that [`Assignment::replaced`] can tell the
    /// bound for each new place of it in linear time.
    pub fn lift(&mut self, cell: Cell, player: Cell, meter: &mut Meter) {
        let (distances, detours) = (&*self.distances, &mut self.detours);
        let stance = distances.stance(cell, player);
        detours.clear();
        if self.holders.is_empty() {
            return detours.push(self.total - distances.nearest(stance));
        }
        // Dijkstra's search from the freed target finds what it costs to free each other instead.
        let freed = usize::from(self.held[stance as usize]);
        let cost =
            |holder, column: usize| if holder == DUMMY { 0 } else { distances.row(holder)[column] };
        let base = self.total - cost(stance, freed) + self.prices[freed];
        detours.resize(self.holders.len(), UNREACHABLE);
        self.settled.clear();
        for (column, &holder) in
            self.holders.iter().enumerate().filter(|&(column, _)| column != freed)
        {
            self.settled.push((column as u16, cost(holder, column) - self.prices[column]));
            self.open[column] = UNREACHABLE;
        }
        let (mut column, mut length) = (freed, 0);
        while length < UNREACHABLE / 2 {
            detours[column] = base + length - self.prices[column];
            let offset = length - self.prices[column];
            let mut nearest = (DONE, 0);
            for (at, &(other, held_at)) in self.settled.iter().enumerate() {
                let open = &mut self.open[usize::from(other)];
                *open =
                    (*open).min(offset + cost(self.holders[usize::from(other)], column) - held_at);
                nearest = nearest.min((*open, at));
            }
            meter.spend(2 * self.settled.len() as u64);
            length = nearest.0;
            if length != DONE {
                column = self.settled.swap_remove(nearest.1).0.into();
            }
        }
    }

    /// The bound with the lifted box on a new cell.
    pub fn replaced(&self, cell: Cell, player: Cell, meter: &mut Meter) -> Option<u32> {
        let (distances, detours) = (&*self.distances, &self.detours);
        let stance = distances.stance(cell, player);
        meter.spend(10 + detours.len() as u64 / 2);
        let totals = distances.row(stance).iter().zip(detours).map(|(cost, detour)| cost + detour);
        let least = totals.min().unwrap_or(detours[0] + distances.nearest(stance));
        (least < UNREACHABLE / 2).then_some(least as u32)
    }

    /// The price of each target. Every box of the solved position holds the target for which its
    /// distance less the price is least.
    pub fn prices(&self) -> &[i32] {
        &self.prices
    }

    /// The bytes that it holds, and its distances.
    pub fn bytes(&self) -> usize {
        self.distances.bytes() + 2 * self.held.len() + 32 * self.holders.len()
    }

    /// The target that a box of the solved position holds.
    #[inline]
    pub fn column_of(&self, stance: Stance) -> Option<usize> {
        let column = usize::from(self.held[stance as usize]);
        (self.holders[column] == stance).then_some(column)
    }

    fn assign(&mut self, stance: Stance, meter: &mut Meter) -> Option<()> {
        let free = self.holders.iter().position(|&holder| holder == FREE)?;
        let (mut column, length) = self.find_path::<true>(stance, free, meter)?;
        for &(settled, reached) in &self.settled {
            self.prices[usize::from(settled)] += reached - length;
        }
        loop {
            let from = usize::from(self.came_from[column]);
            let holder = if from == column { stance } else { self.holders[from] };
            self.holders[column] = holder;
            if holder != DUMMY {
                self.held[holder as usize] = column as u16;
            }
            if from == column {
                return Some(());
            }
            column = from;
        }
    }

    /// Dijkstra's search from a new box to a free target, which wins ties if it is `favourite`.
    #[inline]
    fn find_path<const RECORD: bool>(
        &mut self,
        stance: Stance,
        favourite: usize,
        meter: &mut Meter,
    ) -> Option<(usize, i32)> {
        let row =
            |stance| if stance == DUMMY { &self.zeros[..] } else { self.distances.row(stance) };
        let (open, prices) = (&mut self.open[..], &self.prices[..]);
        let mut least = DONE;
        for ((open, &cost), &price) in open.iter_mut().zip(row(stance)).zip(prices) {
            *open = cost - price;
            least = least.min(*open);
        }
        if RECORD {
            self.settled.clear();
            self.came_from.iter_mut().zip(0..).for_each(|(from, column)| *from = column);
        }
        loop {
            meter.spend(open.len() as u64);
            if least >= UNREACHABLE / 2 {
                return None;
            }
            if open[favourite] == least {
                return Some((favourite, least));
            }
            let column = open.iter().position(|&length| length == least)?;
            let holder = self.holders[column];
            if holder == FREE {
                return Some((column, least));
            }
            open[column] = DONE;
            let costs = row(holder);
            let base = least - (costs[column] - prices[column]);
            if RECORD {
                self.settled.push((column as u16, least));
            }
            least = DONE;
            let lengths = open.iter_mut().zip(&mut self.came_from).zip(costs.iter().zip(prices));
            for ((open, from), (&cost, &price)) in lengths {
                let length = base + cost - price;
                let shorter = (length < *open) & (*open != DONE);
                *open = if shorter { length } else { *open };
                if RECORD {
                    *from = if shorter { column as u16 } else { *from };
                }
                least = least.min(*open);
            }
        }
    }
}
