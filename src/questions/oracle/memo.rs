//! What searches have found and proven, filed by the layout of the boxes.
//!
//! A fact about one cell of the player says something about its whole region. The player can walk
//! there, so a solution from there is one from here, and a bound there, less the walk, is one here.
//! In the same way each position along a solution inherits the rest of it, and the bound less what
//! has been played. The memo forgets everything when it is full.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::board::{Cell, CellGraph, Walker};
use crate::engine::budget::{Charge, MemoryLimit};
use crate::engine::search::Rank;
use crate::engine::solver::{Solver, Status};
use crate::game::level::{Cost, Direction, Level, Metric, Moves, Step};
use crate::game::referee::trail;

/// A layout's place in the map, and what the allocator adds to its two lists.
const BYTES_PER_LAYOUT: usize = 320;

enum Fact {
    Dead,
    /// No solution ranks below this, with moves first or with pushes first.
    Bound {
        moves_first: bool,
        rank: Rank,
    },
    /// These moves solve it, from this step on, at this cost.
    Solution {
        moves: Arc<Moves>,
        from: usize,
        cost: Cost,
    },
}

impl Fact {
    fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dead, _) => true,
            (Self::Bound { moves_first, rank }, Self::Bound { moves_first: same, rank: lower }) => {
                moves_first == same && rank >= lower
            }
            (Self::Solution { cost, .. }, Self::Solution { cost: higher, .. }) => {
                cost.moves <= higher.moves && cost.pushes <= higher.pushes
            }
            _ => false,
        }
    }
}

/// All that is known of one position, in one metric.
#[derive(Default)]
pub(super) struct KnownFacts {
    pub is_dead: bool,
    pub bound: Rank,
    pub solution: Option<Moves>,
}

pub(super) struct Memo {
    /// Boxes are in rising order. Each fact comes with the player's cell.
    facts: FxHashMap<Vec<Cell>, Vec<(Cell, Fact)>>,
    charge: Charge,
    most_bytes: usize,
}

impl Memo {
    pub fn new(memory: &MemoryLimit, most_bytes: usize) -> Self {
        Self { facts: FxHashMap::default(), charge: Charge::new(memory), most_bytes }
    }

    pub fn recall(&self, graph: &CellGraph, position: &Level, metric: Metric) -> KnownFacts {
        let (boxes, player) = cells(graph, position);
        let mut recalled = KnownFacts::default();
        let Some(facts) = self.facts.get(&boxes) else { return recalled };
        let mut walker = Walker::new(graph, &boxes);
        walker.measure(graph, &[player], &[]);
        let mut best = None::<(Rank, Cell, &Moves, usize)>;
        for (cell, fact) in facts {
            let Some(walk) = walker.distance(*cell).map(u32::from) else { continue };
            match fact {
                Fact::Dead => recalled.is_dead = true,
                &Fact::Bound { moves_first, rank } if moves_first == metric.moves_first() => {
                    let here = less(rank, metric.rank(Cost { moves: walk, pushes: 0 }));
                    recalled.bound = recalled.bound.max(here);
                }
                Fact::Bound { .. } => {}
                Fact::Solution { moves, from, cost } => {
                    let rank = metric.rank(Cost { moves: cost.moves + walk, ..*cost });
                    if best.is_none_or(|(best, ..)| rank < best) {
                        best = Some((rank, *cell, moves, *from));
                    }
                }
            }
        }
        recalled.solution = best.and_then(|(_, cell, moves, from)| {
            let mut walk = Vec::new();
            walker.steps_back(graph, cell, Direction::Left, &mut walk)?;
            Some(walk.into_iter().rev().map(Step::Walk).chain(moves.steps().skip(from)).collect())
        });
        recalled
    }

    /// Notes the bound that a run has proven for a position. If the run found a solution, notes that
    /// and the bound for each position along it.
    pub fn learn(&mut self, graph: &CellGraph, position: &Level, solver: &Solver) {
        let (mut boxes, mut player) = cells(graph, position);
        let (metric, bound, outcome) = (solver.options().metric, solver.bound(), solver.outcome());
        if outcome.status() == Status::Unsolvable {
            return self.add(&boxes, player, Fact::Dead);
        }
        let bound_after = |played| Fact::Bound {
            moves_first: metric.moves_first(),
            rank: less(bound, metric.rank(played)),
        };
        self.add(&boxes, player, bound_after(Cost::default()));
        let Some(solution) = outcome.solution().filter(|it| self.make_room(it.as_str().len()))
        else {
            return;
        };
        let (moves, total) = (Arc::new(solution.clone()), solution.cost());
        let mut played = Cost::default();
        // The start of a very long solution must not be forgotten for the sake of its end.
        let most_pushes = self.most_bytes / 16 / Self::bytes_of(&boxes);
        for (from, (at, push)) in trail(position, solution).enumerate() {
            let (stand, before) = (player, played);
            player = graph.cell(at);
            played.moves += 1;
            let Some(push) = push else { continue };
            let cost =
                Cost { moves: total.moves - before.moves, pushes: total.pushes - before.pushes };
            self.add(&boxes, stand, Fact::Solution { moves: moves.clone(), from, cost });
            let pushed = boxes.binary_search(&player).expect("the player takes the box's cell");
            boxes[pushed] = graph.cell(push.to);
            boxes.sort();
            played.pushes += 1;
            self.add(&boxes, player, bound_after(played));
            if played.pushes as usize > most_pushes {
                return;
            }
        }
    }

    fn bytes_of(boxes: &[Cell]) -> usize {
        BYTES_PER_LAYOUT + size_of_val(boxes)
    }

    fn add(&mut self, boxes: &[Cell], player: Cell, fact: Fact) {
        let is_known = |(cell, known): &(Cell, Fact)| *cell == player && known.implies(&fact);
        let bytes = match self.facts.get(boxes) {
            Some(facts) if facts.iter().any(is_known) => return,
            Some(_) => 2 * size_of::<(Cell, Fact)>(),
            None => Self::bytes_of(boxes),
        };
        if self.make_room(bytes) {
            let facts = self.facts.entry(boxes.to_vec()).or_default();
            facts.retain(|(cell, known)| *cell != player || !fact.implies(known));
            facts.push((player, fact));
        }
    }

    fn make_room(&mut self, bytes: usize) -> bool {
        if self.charge.bytes() + bytes > self.most_bytes {
            self.facts = FxHashMap::default();
            self.charge.release(self.charge.bytes());
        }
        bytes <= self.most_bytes && self.charge.add(bytes).is_ok()
    }
}

/// The boxes, in rising order, and the player.
pub(super) fn cells(graph: &CellGraph, position: &Level) -> (Vec<Cell>, Cell) {
    (graph.cells_at(position.boxes()), graph.cell(position.players()[0]))
}

/// What a bound becomes after moves of this rank.
fn less(bound: Rank, played: Rank) -> Rank {
    bound.0.checked_sub(played.0).map_or((0, 0), |first| (first, bound.1.saturating_sub(played.1)))
}
