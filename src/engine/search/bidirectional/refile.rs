//! Takes up a new potential in the middle of the search.
//!
//! A closed node's cost is final under any consistent potential. So the closed nodes stand, and only
//! the open ones move to other layers. A node that was cut off is on no better solution, and that too
//! holds whatever the potential.

use super::Bidirectional;
use super::table::{PathCost, hash};
use crate::engine::board::{State, Way};
use crate::engine::budget::{Halt, Meter};
use crate::engine::parameters;

impl<const W: usize, const K: usize> Bidirectional<W, K> {
    /// Gives the area tables the work that the search has earned them, and goes on with any refiling.
    /// Either no refiling is left afterwards, or the meter is spent.
    pub(super) fn update_potential(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let searched = std::mem::take(&mut self.searched_ticks);
        let earned = searched * parameters::bidirectional_area_percent() / 100;
        if self.potential.grow_tables(earned, meter) {
            self.sides.iter_mut().for_each(|side| side.open.unfile());
        }
        self.refile(Way::Push, meter)?;
        self.refile(Way::Pull, meter)
    }

    pub(super) fn is_refiling(&self) -> bool {
        self.sides.iter().any(|side| !side.open.unfiled.is_empty())
    }

    /// Moves one side's open nodes to their layers under a new potential, until the meter is spent.
    /// No layer is below 0 then, since no bound is, and the bound on what is done is at most g.
    fn refile(&mut self, way: Way, meter: &mut Meter) -> Result<(), Halt> {
        while meter.is_running() && !self.sides[way as usize].open.unfiled.is_empty() {
            let open = &mut self.sides[way as usize].open;
            let Some(node) = open.pop_unfiled(|soon| self.table.prefetch(hash(soon.layout))) else {
                return open.next_layer();
            };
            let mut cost = None;
            self.table.each_node(node.layout, |_, tag, g| {
                if tag == node.tag {
                    cost = Some(g);
                }
            });
            meter.spend(60);
            let Some(g) = cost.filter(|g| self.pushes_of(*g) == node.pushes) else { continue };
            let state = State { boxes: self.boxes(node.layout), player: node.tag.player() };
            if let Some(potential) = self.potential.enter(way, &state, meter) {
                self.sides[way as usize].open.push(2 * (g >> 16) as i32 + potential, node)?;
            }
        }
        Ok(())
    }

    fn pushes_of(&self, g: PathCost) -> u16 {
        (if self.metric.moves_first() { g } else { g >> 16 }) as u16
    }
}
