//! Orders of solutions that go beyond a metric's two counts.

use serde::{Deserialize, Serialize};

use super::Measures;
use crate::game::level::{Cost, Metric};

/// One of a solution's measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Count {
    /// Every step.
    Moves,
    /// The steps that shift a box.
    Pushes,
    /// The runs of pushes in one direction.
    BoxLines,
    /// The pushes of another box than the one pushed before.
    BoxChanges,
    /// The runs of pushes.
    PushingSessions,
}

/// A value for each [`Count`], in the order in which they are declared.
pub(crate) type Counts = [u32; 5];

/// The counts that are compared, in order. Moves and pushes are always among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Ranking([Option<Count>; 5]);

impl Ranking {
    /// A metric's counts between some others. If it has only one, its other comes last.
    pub fn new(before: &[Count], metric: Metric, after: &[Count]) -> Self {
        let mut own = [Count::Pushes, Count::Moves];
        own.rotate_left(usize::from(metric.moves_first()));
        let (first, last) = own.split_at(1 + usize::from(metric.has_tie_break()));
        let mut order = [None; 5];
        for count in [before, first, after, last].concat() {
            let place = order.iter_mut().find(|place| place.is_none_or(|other| other == count));
            *place.expect("there is a place for each count") = Some(count);
        }
        Self(order)
    }

    pub fn order(self) -> impl Iterator<Item = Count> + Clone {
        self.0.into_iter().flatten()
    }

    /// Whether only moves and pushes are compared.
    pub fn is_plain(self) -> bool {
        self.0[2].is_none()
    }

    pub fn starts_with(self, count: Count) -> bool {
        self.0[0] == Some(count)
    }

    /// The values that are compared, and then zeros. The lower list is the better solution.
    pub fn rank(self, counts: Counts) -> [u32; 5] {
        self.0.map(|count| count.map_or(0, |count| counts[count as usize]))
    }
}

impl From<Metric> for Ranking {
    fn from(metric: Metric) -> Self {
        Self::new(&[], metric, &[])
    }
}

impl From<Measures> for Counts {
    fn from(measures: Measures) -> Self {
        let Cost { moves, pushes } = measures.cost();
        [moves, pushes, measures.box_lines(), measures.box_changes(), measures.pushing_sessions()]
    }
}
