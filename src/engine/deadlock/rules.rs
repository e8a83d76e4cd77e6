//! Every rule that keeps a search from a position: what it preserves, alone and with the others.
//!
//! A search may claim only what its set of rules preserves. Each rule's own argument stands at the
//! head of its file. This is the argument for using them together.
//!
//! **Deadlock tests and lower bounds** drop only positions from which there is no solution, or none
//! better than one in hand. That is a fact about the position, however it was reached and whatever
//! else is pruned, so they combine with everything.
//!
//! **Three rules drop live positions.** Each keeps, from every position that it lets a search
//! reach, one successor that is on an optimal solution from there. That successor is strictly
//! nearer the end, so by induction an optimal solution survives.
//!
//! | Pair | Forwards | Backwards |
//! |---|---|---|
//! | PI-corrals, symmetry | Sound for pushes. An image has the same optimum, and the corral is chosen afresh in the image | PI-corrals prune no pulls |
//! | Blind alleys, symmetry | Sound. A symmetry keeps the goals, so it takes alleys to alleys and loose boxes to loose boxes | **Unsound.** A symmetry keeps the start and not the goals, so an image may have a loose box that its original never had |
//! | PI-corrals, blind alleys | **Not argued**, as each may insist on another box | PI-corrals prune no pulls |
//!
//! Bidirectional A* merges images only under the symmetries that keep the goals as well as the start. Those are
//! sound with blind alleys both ways, as `search::bidirectional::layouts` argues.
//!
//! **The rule for tunnels** drops only paths that are not optimal, whatever follows them. Whichever optimal
//! solution the other rules keep therefore obeys it, and so does one that goes through a cheaper duplicate.
//! That argument needs a search that reaches each node of such a solution at its least cost, and that counts walks. Forward
//! and bidirectional A* use the rule. Backward A* does not, since its symmetries do not keep the goals.
//!
//! **Duplicate detection** drops a node if another with the same boxes and region is as cheap,
//! counting the walk between their player cells where walks count. The three rules of the table read only the
//! boxes and the region, so the node that is kept has every successor of the one that is dropped.
//!
//! **Dead ends** that are empty at the start are walled up. No solution needs one, so every rule
//! just sees a smaller level with the same optima.
//!
//! **The end of a search.** Forwards, and in reverse play without a jump, the game is over as soon
//! as the boxes are home, so no solution passes through a solved position. A backward search ends
//! with a walk to the player's start. If walks are free, it can stop at the first position from
//! which that walk exists. If they count, moving a box aside and back again can be shorter than the
//! walk, so it goes on from there. A level that starts solved needs a push, so no root is a solution.

use crate::engine::board::Way;
use crate::game::level::Metric;

/// What survives pruning. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Preserves {
    #[default]
    Nothing,
    /// Solvability and the fewest pushes.
    FewestPushes,
    EveryOptimum,
}

impl Preserves {
    /// What a search must preserve to prove an optimum in a metric.
    pub fn needed_for(metric: Metric) -> Self {
        if metric == Metric::Pushes { Self::FewestPushes } else { Self::EveryOptimum }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Freeze,
    Matching,
    DeadGroup,
    DeadSet,
    CorralFreeze,
    Finishability,
    CorralSearch,
    PiCorral,
    BlindAlley,
    Tunnel,
    Symmetry,
    FrozenWalls,
    Penalties,
    ReturnTrips,
    AreaTables,
    ZeroSpace,
}

impl Rule {
    /// Where two rules cannot be combined, the earlier one is used.
    pub const ALL: [Self; 16] = {
        use Rule::*;
        [
            Freeze,
            Matching,
            DeadGroup,
            DeadSet,
            CorralFreeze,
            Finishability,
            CorralSearch,
            PiCorral,
            BlindAlley,
            Tunnel,
            Symmetry,
            FrozenWalls,
            Penalties,
            ReturnTrips,
            AreaTables,
            ZeroSpace,
        ]
    };
    /// The rules whose effect is counted, for debug output.
    pub const COUNTED: [Self; 8] = *Self::ALL.first_chunk().unwrap();

    const fn declaration(self) -> (&'static str, Preserves) {
        use Preserves::{EveryOptimum, FewestPushes, Nothing};
        match self {
            Self::Freeze => ("freeze", EveryOptimum),
            Self::Matching => ("matching", EveryOptimum),
            Self::DeadGroup => ("dead pair or triple", EveryOptimum),
            Self::DeadSet => ("dead set", EveryOptimum),
            Self::CorralFreeze => ("corral freeze", EveryOptimum),
            Self::Finishability => ("finishability", EveryOptimum),
            Self::CorralSearch => ("corral search", EveryOptimum),
            Self::PiCorral => ("PI-corral", FewestPushes),
            Self::BlindAlley => ("blind alley", EveryOptimum),
            Self::Tunnel => ("tunnel", EveryOptimum),
            Self::Symmetry => ("symmetry", EveryOptimum),
            Self::FrozenWalls => ("frozen boxes as walls", EveryOptimum),
            Self::Penalties => ("penalties", EveryOptimum),
            Self::ReturnTrips => ("return trips", EveryOptimum),
            Self::AreaTables => ("area tables", EveryOptimum),
            Self::ZeroSpace => ("Zero-Space moves", Nothing),
        }
    }

    pub fn name(self) -> &'static str {
        self.declaration().0
    }

    fn preserves(self) -> Preserves {
        self.declaration().1
    }

    /// The rules that drop live positions, and that this one has been argued to be sound with.
    /// `None` if it drops none itself.
    fn partners(self, way: Way) -> Option<RuleSet> {
        use Rule::{BlindAlley, PiCorral, Symmetry, ZeroSpace};
        Some(RuleSet::of(match (self, way) {
            (PiCorral, _) | (BlindAlley, Way::Push) => &[Symmetry],
            (Symmetry, Way::Push) => &[PiCorral, BlindAlley],
            (Symmetry, Way::Pull) => &[PiCorral],
            (BlindAlley, Way::Pull) | (ZeroSpace, _) => &[],
            _ => return None,
        }))
    }

    fn combines_with(self, other: Self, way: Way) -> bool {
        let drops_live = other.partners(way).is_some();
        self == other || !drops_live || self.partners(way).is_none_or(|set| set.has(other))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RuleSet(u16);

impl RuleSet {
    pub const ALL: Self = Self::of(&Rule::ALL);
    /// What `-d nofd` switches off.
    pub const FREEZES: Self =
        Self::of(&[Rule::Freeze, Rule::CorralFreeze, Rule::Finishability, Rule::FrozenWalls]);
    /// What `-d nocd` switches off.
    pub const CORRALS: Self = Self::of(&[Rule::CorralSearch, Rule::PiCorral, Rule::BlindAlley]);
    /// What `--disable-prepare` switches off, besides the dead squares.
    pub const NEED_DISTANCES: Self =
        Self::of(&[Rule::FrozenWalls, Rule::Penalties, Rule::ReturnTrips, Rule::AreaTables]);

    pub const fn of(mut rules: &[Rule]) -> Self {
        let mut bits = 0;
        while let [rule, rest @ ..] = rules {
            (bits, rules) = (bits | 1 << *rule as u16, rest);
        }
        Self(bits)
    }

    #[inline]
    pub fn has(self, rule: Rule) -> bool {
        self.0 >> rule as u16 & 1 != 0
    }

    #[must_use]
    pub fn with(self, rule: Rule) -> Self {
        Self(self.0 | 1 << rule as u16)
    }

    #[must_use]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[must_use]
    pub fn filter(self, mut keep: impl FnMut(Rule) -> bool) -> Self {
        self.iter().filter(|&rule| keep(rule)).fold(Self::default(), Self::with)
    }

    fn iter(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.into_iter().filter(move |&rule| self.has(rule))
    }

    /// What a search that uses all these rules may claim.
    pub fn preserves(self, way: Way) -> Preserves {
        let combine = self.iter().all(|a| self.iter().all(|b| a.combines_with(b, way)));
        let least = self.iter().map(Rule::preserves).min().unwrap_or(Preserves::EveryOptimum);
        if combine { least } else { Preserves::Nothing }
    }

    /// As many of these rules as can be used together while preserving what is needed.
    #[must_use]
    pub fn preserving(self, needed: Preserves, way: Way) -> Self {
        self.iter().fold(Self::default(), |set, rule| {
            let fits =
                rule.preserves() >= needed && set.iter().all(|it| it.combines_with(rule, way));
            if fits { set.with(rule) } else { set }
        })
    }
}

impl std::fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::Rule::*;
    use super::*;

    #[test]
    fn a_set_preserves_no_more_than_its_weakest_rule_and_nothing_if_two_clash() {
        for (rules, way, expected) in [
            (&[Freeze, Symmetry, BlindAlley][..], Way::Push, Preserves::EveryOptimum),
            (&[Freeze, Symmetry, BlindAlley], Way::Pull, Preserves::Nothing),
            (&[Symmetry, PiCorral], Way::Push, Preserves::FewestPushes),
            (&[PiCorral, BlindAlley], Way::Push, Preserves::Nothing),
            (&[Matching, ZeroSpace], Way::Push, Preserves::Nothing),
        ] {
            assert_eq!(RuleSet::of(rules).preserves(way), expected, "{rules:?} {way:?}");
        }
    }

    #[test]
    fn every_selection_preserves_what_was_needed() {
        for bits in (0..=RuleSet::ALL.0).step_by(7) {
            for way in [Way::Push, Way::Pull] {
                for needed in [Preserves::FewestPushes, Preserves::EveryOptimum] {
                    assert!(RuleSet(bits).preserving(needed, way).preserves(way) >= needed);
                }
            }
        }
    }
}
