//! The cheapest way to give each box a target of its own: a lower bound on pushes.
//!
//! This is the shortest augmenting path form of the Hungarian method (Jonker and Volgenant). The
//! prices of the targets are kept from one position to the next, so only the boxes that differ are
//! assigned again, at quadratic cost each. Spare targets go to dummy boxes at no cost. If there is
//! no assignment at all, the position is dead. It preserves every optimum.

use crate::board::{Distances, Stance, UNREACHABLE};

const FREE: Stance = Stance::MAX;
const DUMMY: Stance = Stance::MAX - 1;
/// Duals only fall. Start afresh long before they could be mistaken for [`UNREACHABLE`].
const LOWEST_PRICE: i32 = -(1 << 24);
const DONE: i32 = i32::MAX;

pub(crate) struct Assignment {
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
    /// Table entries read, as a measure of work.
    pub work: u64,
}

impl Assignment {
    pub fn new(distances: &Distances) -> Self {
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
            work: 0,
        }
    }

    /// The bound for boxes in these stances, or `None` if they are dead.
    pub fn solve(&mut self, distances: &Distances, stances: &[Stance]) -> Option<u32> {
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
                self.assign(distances, stance)?;
            }
        }
        for _ in 0..dummies {
            self.assign(distances, DUMMY)?;
        }
        self.total =
            stances.iter().map(|&s| distances.row(s)[usize::from(self.held[s as usize])]).sum();
        self.work += 4 * stances.len() as u64;
        Some(self.total as u32)
    }

    /// The bound if one box of the solved position changed its stance. Nothing is kept.
    #[inline]
    pub fn probe(&mut self, distances: &Distances, before: Stance, after: Stance) -> Option<u32> {
        let nearest = distances.nearest(after);
        if nearest >= UNREACHABLE {
            return None;
        }
        if self.holders.is_empty() {
            return Some((self.total - distances.nearest(before) + nearest) as u32);
        }
        let column = usize::from(self.held[before as usize]);
        let old = distances.row(before)[column];
        self.holders[column] = FREE;
        let path = self.find_path::<false>(distances, after, column);
        self.holders[column] = before;
        Some((self.total - old + self.prices[column] + path?.1) as u32)
    }

    /// As [`Assignment::probe`], for a change by one push, which can save no more than 1.
    #[inline]
    pub fn probe_push(
        &mut self,
        distances: &Distances,
        before: Stance,
        after: Stance,
    ) -> Option<u32> {
        if !self.holders.is_empty() {
            let column = usize::from(self.held[before as usize]);
            if distances.row(after)[column] < distances.row(before)[column] {
                return Some(self.total as u32 - 1);
            }
        }
        self.probe(distances, before, after)
    }

    /// Lifts one box of the solved position, so that [`Assignment::replaced`] can tell the bound
    /// for each new stance of it in linear time. `detours` is for that call.
    pub fn lift(&mut self, distances: &Distances, stance: Stance, detours: &mut Vec<i32>) {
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
            self.work += 2 * self.settled.len() as u64;
            length = nearest.0;
            if length != DONE {
                column = self.settled.swap_remove(nearest.1).0.into();
            }
        }
    }

    /// The bound with the lifted box in a new stance.
    #[inline]
    pub fn replaced(distances: &Distances, stance: Stance, detours: &[i32]) -> Option<u32> {
        let totals = distances.row(stance).iter().zip(detours).map(|(cost, detour)| cost + detour);
        let least = totals.min().unwrap_or(detours[0] + distances.nearest(stance));
        (least < UNREACHABLE / 2).then_some(least as u32)
    }

    /// The price of each target. Every box of the solved position holds the target for which its
    /// distance less the price is least.
    pub fn prices(&self) -> &[i32] {
        &self.prices
    }

    #[inline]
    fn column_of(&self, stance: Stance) -> Option<usize> {
        let column = usize::from(self.held[stance as usize]);
        (self.holders[column] == stance).then_some(column)
    }

    fn assign(&mut self, distances: &Distances, stance: Stance) -> Option<()> {
        let free = self.holders.iter().position(|&holder| holder == FREE)?;
        let (mut column, length) = self.find_path::<true>(distances, stance, free)?;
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
        distances: &Distances,
        stance: Stance,
        favourite: usize,
    ) -> Option<(usize, i32)> {
        let row = |stance| if stance == DUMMY { &self.zeros[..] } else { distances.row(stance) };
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
            self.work += open.len() as u64;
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
