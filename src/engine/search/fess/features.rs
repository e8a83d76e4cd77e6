//! The features of a position, and how a list of them is packed into one number to compare.

/// Less is better, unless a feature says otherwise. The first six are the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// The steps of the packing plan that are still to be made.
    Packing,
    /// The number of regions.
    Connectivity,
    /// The links between rooms that boxes break.
    RoomConnectivity,
    /// The boxes that the coming steps of the plan will cut off from the rest of it.
    OutOfPlan,
    /// The boxes that keep another from some goal.
    Hotspots,
    /// The boxes that have no live push: the opposite of mobility.
    Immobile,
    /// The pushes that a move adds to the lower bound.
    Waste,
    /// The boxes that the sink has not yet taken.
    BoxesLeft,
    /// The boxes that stand where the search began with one.
    Unmoved,
    /// The boxes that are not on the target position.
    Misplaced,
    /// How deep the misplaced boxes lie behind others.
    Buried,
    /// 1 if the boxes cannot be matched to the target position.
    Unmatched,
    /// The pushes that the boxes need.
    Distance,
    /// As `Distance`, but more is better.
    Spread,
    /// The sum of every box's distances to all the goals. More is better.
    Remoteness,
}

impl Feature {
    const COUNT: usize = Self::Remoteness as usize + 1;

    /// The feature's name, and its width in bits. Larger values are clipped.
    const fn declaration(self) -> (&'static str, u32) {
        match self {
            Self::Packing => ("packing", 12),
            Self::Connectivity => ("connectivity", 7),
            Self::RoomConnectivity => ("room_connectivity", 6),
            Self::OutOfPlan => ("out_of_plan", 7),
            Self::Hotspots => ("hotspots", 7),
            Self::Immobile => ("immobile", 11),
            Self::Waste => ("waste", 6),
            Self::BoxesLeft => ("boxes_left", 11),
            Self::Unmoved => ("unmoved", 11),
            Self::Misplaced => ("misplaced", 11),
            Self::Buried => ("buried", 12),
            Self::Unmatched => ("unmatched", 1),
            Self::Distance => ("distance", 18),
            Self::Spread => ("spread", 18),
            Self::Remoteness => ("remoteness", 24),
        }
    }

    const fn most(self) -> u64 {
        (1 << self.declaration().1) - 1
    }

    /// Turns a value into one of which less is better, and back.
    #[inline]
    fn oriented(self, value: u64) -> u64 {
        if matches!(self, Self::Spread | Self::Remoteness) { self.most() - value } else { value }
    }
}

/// An order of features. A position's *rank* has them all in one number, and lower is better.
pub(crate) struct FeatureOrder {
    order: Vec<Feature>,
    /// Each feature's lowest bit in a rank.
    shifts: [u8; Feature::COUNT],
    /// The bits of a rank that are its coordinates in the feature space.
    pub cell_mask: u64,
}

impl FeatureOrder {
    /// `order` has the most important feature first. `axes` are those that span the feature space.
    pub fn new(order: &[Feature], axes: &[Feature]) -> Self {
        let (mut shifts, mut bits) = ([0; Feature::COUNT], 0);
        for &feature in order.iter().rev() {
            shifts[feature as usize] = bits as u8;
            bits += feature.declaration().1;
        }
        assert!(bits <= 64, "a rank has too many bits");
        let mut ranking = Self { order: order.to_vec(), shifts, cell_mask: 0 };
        ranking.cell_mask = axes.iter().fold(0, |mask, &axis| mask | ranking.mask(axis));
        ranking
    }

    #[inline]
    pub fn mask(&self, feature: Feature) -> u64 {
        feature.most() << self.shifts[feature as usize]
    }

    /// A feature's part of a rank. It must be one of the order's.
    #[inline]
    pub fn put(&self, feature: Feature, value: impl TryInto<u64>) -> u64 {
        feature.oriented(value.try_into().unwrap_or(0).min(feature.most()))
            << self.shifts[feature as usize]
    }

    #[inline]
    pub fn get(&self, feature: Feature, rank: u64) -> u64 {
        feature.oriented(rank >> self.shifts[feature as usize] & feature.most())
    }

    /// The name and value of each feature of a rank.
    pub fn describe(&self, rank: u64) -> Vec<(&'static str, u64)> {
        self.order
            .iter()
            .map(|&feature| (feature.declaration().0, self.get(feature, rank)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Feature::*;
    use super::*;

    #[test]
    fn ranks_compare_feature_by_feature_and_can_be_read_back() {
        let ranking = FeatureOrder::new(&[Connectivity, Spread], &[Connectivity]);
        let rank = |regions: u32, spread: u32| {
            ranking.put(Connectivity, regions) | ranking.put(Spread, spread)
        };
        assert!(rank(1, 9) < rank(1, 8) && rank(1, 0) < rank(2, 1 << 20));
        assert_eq!(ranking.describe(rank(500, 7)), [("connectivity", 127), ("spread", 7)]);
        assert_eq!(rank(3, 1) & ranking.cell_mask, rank(3, 2) & ranking.cell_mask);
    }
}
