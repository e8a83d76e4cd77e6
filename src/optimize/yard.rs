//! One layout of boxes, and the player's shortest walks in it.

use crate::board::{Cell, CellGraph, CellMap};
use crate::level::{Direction, Step};

/// Marks lie above every distance. A box and a free cell differ in the lowest bit.
const FREE: u16 = u16::MAX;
const BOX: u16 = FREE ^ 1;
const WALL: u16 = BOX - 1;

pub(super) struct Walker {
    marks: Vec<u16>,
    /// The marks, with its distance in each cell that the last survey reached.
    distances: Vec<u16>,
    queue: Vec<Cell>,
}

impl Walker {
    pub fn new(floor: &CellGraph, boxes: &[Cell]) -> Self {
        let mut marks = vec![WALL; floor.size()];
        floor.cells.iter().for_each(|cell| marks[cell.index()] = FREE);
        boxes.iter().for_each(|cell| marks[cell.index()] = BOX);
        Self { distances: marks.clone(), marks, queue: vec![Cell::WALL; floor.size() + 1] }
    }

    /// Puts a box on a cell, or takes it off.
    #[inline]
    pub fn toggle(&mut self, cell: Cell) {
        self.marks[cell.index()] ^= 1;
    }

    pub fn shift(&mut self, from: Cell, to: Cell) {
        self.toggle(from);
        self.toggle(to);
    }

    #[inline]
    pub fn has_box(&self, cell: Cell) -> bool {
        self.marks[cell.index()] == BOX
    }

    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.marks[cell.index()] == FREE
    }

    pub fn boxes(&self, floor: &CellGraph) -> Vec<Cell> {
        floor.cells.iter().copied().filter(|&cell| self.has_box(cell)).collect()
    }

    /// Measures the walks from a cell, as far as `until` if that is given. Returns the ticks spent.
    #[inline]
    pub fn survey(&mut self, floor: &CellGraph, from: Cell, until: Option<Cell>) -> u64 {
        self.distances.copy_from_slice(&self.marks);
        let reached = match (floor.directions.len(), until) {
            (4, None) => self.spread(from, |cell| &floor.around(cell)[..4], |_| false),
            _ => self.spread(from, |cell| floor.around(cell), |cell| Some(cell) == until),
        };
        (reached * floor.directions.len() * 2 + self.marks.len() / 24) as u64
    }

    /// Breadth first, with no branch on what a neighbour holds, as none could be predicted.
    #[inline(always)]
    fn spread<'a>(
        &mut self,
        from: Cell,
        around: impl Fn(Cell) -> &'a [Cell],
        is_end: impl Fn(Cell) -> bool,
    ) -> usize {
        let (distances, queue) = (&mut self.distances[..], &mut self.queue[..]);
        (distances[from.index()], queue[0]) = (0, from);
        let (mut done, mut found) = (0, 1);
        while done < found && !is_end(queue[done]) {
            let cell = queue[done];
            let further = distances[cell.index()] + 1;
            done += 1;
            for &next in around(cell) {
                let known = distances[next.index()];
                let is_new = known == FREE;
                distances[next.index()] = std::hint::select_unpredictable(is_new, further, known);
                queue[found] = next;
                found += usize::from(is_new);
            }
        }
        done
    }

    /// How far the last survey found a cell to be.
    #[inline]
    pub fn distance(&self, cell: Cell) -> Option<u16> {
        Some(self.distances[cell.index()]).filter(|&distance| distance < WALL)
    }

    /// The steps from the last survey's origin to a cell. Where there is a choice, they go straight.
    pub fn walk(&self, floor: &CellGraph, mut cell: Cell, then: Direction) -> Option<Vec<Step>> {
        let (mut steps, mut heading) = (Vec::new(), then);
        for distance in (0..self.distance(cell)?).rev() {
            let leads_here =
                |d: &Direction| self.distance(floor.next(cell, d.opposite())) == Some(distance);
            heading = [heading].iter().chain(floor.directions).copied().find(leads_here)?;
            cell = floor.next(cell, heading.opposite());
            steps.push(Step::Walk(heading));
        }
        steps.reverse();
        Some(steps)
    }

    /// Whether the box on a cell can never move again, and that leaves some box off the targets.
    /// `needs` gives, for each live step of a box, the two cells that must be clear.
    #[inline]
    pub fn is_deadlocked<I: Iterator<Item = [Cell; 2]>>(
        &mut self,
        cell: Cell,
        is_target: &CellMap<bool>,
        needs: &impl Fn(Cell) -> I,
    ) -> bool {
        let can_move = needs(cell).any(|cells| cells.iter().all(|&cell| self.is_free(cell)));
        !can_move && self.freeze(cell, is_target, needs, &mut 24) == Some(true)
    }

    /// `None` if the box may move, or else whether it or one that holds it is off the targets.
    fn freeze<I: Iterator<Item = [Cell; 2]>>(
        &mut self,
        cell: Cell,
        is_target: &CellMap<bool>,
        needs: &impl Fn(Cell) -> I,
        budget: &mut u32,
    ) -> Option<bool> {
        *budget = budget.checked_sub(1)?;
        self.marks[cell.index()] = WALL;
        let verdict = needs(cell).try_fold(!is_target[cell], |is_off_target, cells| {
            let blocker = cells.into_iter().find_map(|other| match self.marks[other.index()] {
                FREE => None,
                BOX => self.freeze(other, is_target, needs, budget),
                _ => Some(false),
            });
            Some(is_off_target | blocker?)
        });
        self.marks[cell.index()] = BOX;
        verdict
    }
}
