//! The cheapest way to give each box a target of its own: a lower bound on pushes.
//!
//! This is the shortest augmenting path form of the Hungarian method (Jonker and Volgenant). The
//! prices of the targets are kept from one position to the next, so only the boxes that differ are
//! assigned again, at quadratic cost each. Spare targets go to dummy boxes at no cost. If there is
//! no assignment at all, the position is dead. It preserves every optimum.

use std::sync::Arc;

use crate::engine::board::{Cell, Distances, LANES, Stance, UNREACHABLE, Vectors};
use crate::engine::budget::Meter;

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
    vectors: Vectors,
    // Scratch for the path search. `prices`, `open`, `came_from` and `zeros` are padded as rows are.
    kept: Vec<bool>,
    free: Vec<u16>,
    open: Vec<i32>,
    settled: Vec<(u16, i32)>,
    came_from: Vec<i32>,
    zeros: Vec<i32>,
    /// After [`Assignment::lift`]: the bound, less the lifted box's distance, if it takes each target.
    detours: Vec<i32>,
}

impl Assignment {
    pub fn new(distances: Arc<Distances>) -> Self {
        let columns = distances.columns();
        let padded = columns.next_multiple_of(LANES);
        Self {
            holders: vec![FREE; columns],
            prices: vec![0; padded],
            vectors: Vectors::detect(),
            free: Vec::new(),
            total: 0,
            held: vec![0; distances.stance_count()],
            kept: vec![false; columns],
            open: vec![0; padded],
            settled: Vec::new(),
            came_from: vec![0; padded],
            zeros: (0..padded).map(|at| if at < columns { 0 } else { UNREACHABLE }).collect(),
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
        self.free.clear();
        for ((holder, &kept), column) in self.holders.iter_mut().zip(&self.kept).zip(0..) {
            if *holder == DUMMY && dummies > 0 {
                dummies -= 1;
            } else if !kept {
                *holder = FREE;
                self.free.push(column);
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
    /// pair is the box's cell and the player's. Nothing is kept. It is the cost of a whole assignment,
    /// and so has the parity of every solution, to which callers round other bounds up.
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
        self.free.clear();
        self.free.push(column as u16);
        let path = self.find_path::<false>(after, meter);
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
        &self.prices[..self.holders.len()]
    }

    /// The least that a box in some stance adds to the bound: its distance less the price, at best.
    #[inline(always)]
    pub fn value(&self, stance: Stance) -> i32 {
        let mut least = [DONE; LANES];
        let (costs, prices) =
            (self.distances.padded_row(stance), self.prices.as_chunks::<LANES>().0);
        for chunk in 0..prices.len() {
            for at in 0..LANES {
                least[at] = least[at].min(costs[chunk][at] - prices[chunk][at]);
            }
        }
        minimum(least)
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
        let (at, length) = self.find_path::<true>(stance, meter)?;
        let mut column = usize::from(self.free.remove(at));
        for &(settled, reached) in &self.settled {
            self.prices[usize::from(settled)] += reached - length;
        }
        loop {
            let from = usize::try_from(self.came_from[column]).unwrap_or(column);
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

    /// Dijkstra's search from a new box to a free target: its place in `free`, and the length.
    /// Ties are common, and a free target wins them.
    #[inline]
    fn find_path<const RECORD: bool>(
        &mut self,
        stance: Stance,
        meter: &mut Meter,
    ) -> Option<(usize, i32)> {
        self.vectors.run(
            #[inline(always)]
            || {
                self.open.fill(UNREACHABLE);
                self.settled.clear();
                let mut least = self.relax::<RECORD>(stance, -1, 0);
                loop {
                    meter.spend(8 + self.open.len() as u64 / 2);
                    if least >= UNREACHABLE / 2 {
                        return None;
                    }
                    let is_nearest = |&column: &u16| self.open[usize::from(column)] == least;
                    if let Some(at) = self.free.iter().position(is_nearest) {
                        return Some((at, least));
                    }
                    let column = position(&self.open, least);
                    let holder = self.holders[column];
                    self.open[column] = DONE;
                    if RECORD {
                        self.settled.push((column as u16, least));
                    }
                    let cost = if holder == DUMMY { 0 } else { self.distances.row(holder)[column] };
                    let base = least - (cost - self.prices[column]);
                    least = self.relax::<RECORD>(holder, column as i32, base);
                }
            },
        )
    }

    /// Shortens the open paths by those through one box, and gives the shortest.
    #[inline(always)]
    fn relax<const RECORD: bool>(&mut self, holder: Stance, column: i32, base: i32) -> i32 {
        let costs = if holder == DUMMY {
            self.zeros.as_chunks().0
        } else {
            self.distances.padded_row(holder)
        };
        let prices = self.prices.as_chunks::<LANES>().0;
        let [open, from] = [self.open.as_chunks_mut::<LANES>().0, self.came_from.as_chunks_mut().0];
        let mut least = [DONE; LANES];
        for chunk in 0..prices.len() {
            let (mut lengths, mut sources) = (open[chunk], from[chunk]);
            let (costs, prices) = (costs[chunk], prices[chunk]);
            for at in 0..LANES {
                let length = base + costs[at] - prices[at];
                let is_shorter = (length < lengths[at]) & (lengths[at] != DONE);
                lengths[at] = if is_shorter { length } else { lengths[at] };
                sources[at] = if is_shorter { column } else { sources[at] };
                least[at] = least[at].min(lengths[at]);
            }
            open[chunk] = lengths;
            if RECORD {
                from[chunk] = sources;
            }
        }
        minimum(least)
    }
}

/// The first place of a value that is there.
#[inline(always)]
fn position(values: &[i32], wanted: i32) -> usize {
    let mut first = [i32::MAX; LANES];
    for (chunk, values) in values.as_chunks::<LANES>().0.iter().enumerate() {
        for at in 0..LANES {
            first[at] = first[at].min(if values[at] == wanted {
                (LANES * chunk + at) as i32
            } else {
                i32::MAX
            });
        }
    }
    minimum(first) as usize
}

#[inline(always)]
fn minimum([a, b, c, d, e, f, g, h]: [i32; LANES]) -> i32 {
    a.min(e).min(c.min(g)).min(b.min(f).min(d.min(h)))
}
