//! Splits a set of cells into the groups that touch.

use super::{Level, Position};

impl Level {
    /// The connected groups of these cells. Each is in reading order, and so are their first cells.
    pub(crate) fn groups(&self, cells: &[Position]) -> Vec<Vec<Position>> {
        let mut cells = cells.to_vec();
        cells.sort_unstable();
        let mut taken = vec![false; cells.len()];
        let mut groups = Vec::new();
        for first in 0..cells.len() {
            if std::mem::replace(&mut taken[first], true) {
                continue;
            }
            let mut group = vec![cells[first]];
            let mut next = 0;
            while let Some(&at) = group.get(next) {
                next += 1;
                let sides =
                    self.tiling().directions().iter().filter_map(|&d| self.neighbour(at, d));
                group.extend(sides.filter(|side| {
                    cells.binary_search(side).is_ok_and(|i| !std::mem::replace(&mut taken[i], true))
                }));
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups
    }
}
