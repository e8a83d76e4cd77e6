//! Feature-space search, or FESS (Shoham and Schaeffer, 2020).
//!
//! Best-first search needs one number that says how good a position is, and Sokoban has none. FESS
//! projects each position onto a few *features* instead, and shares its turns among the cells of
//! that feature space. So progress in any feature is followed up, whatever the others say.
//!
//! | The paper's term | Here, in reading order |
//! |---|---|
//! | Features: packing, connectivity, room connectivity, out-of-plan, hotspots, mobility | `features` |
//! | Feature space and its cells | `feature_cells` |
//! | The search tree | `tree`, `nodes` |
//! | Move weights | `weighing` |
//! | Domain space, macro moves | `domain` |
//! | Advisors | `guide`, `follow` |
//! | Packing order, parking | `plan` |
//! | The backward search with a sink room | `unpack` |
//!
//! `tests` puts these together as the paper does. The search finds solutions and proves nothing.
//!
//! This folder knows nothing of its users. They extend it by a [`Guide`], a [`Screen`], an
//! [`Objective`] or a [`Weighing`]: see `strategies`, `policy` and `optimize::rebuild`.

mod domain;
mod feature_cells;
mod features;
mod follow;
mod guide;
mod nodes;
mod objective;
mod plan;
#[cfg(test)]
mod tests;
mod tree;
mod unpack;
mod weighing;

pub(crate) use domain::{DeadlockScreen, Evaluation, GuidedSpace, Screen, Screening};
pub(crate) use feature_cells::TurnOrder;
pub(crate) use features::{Feature, FeatureOrder};
pub(crate) use follow::Follow;
pub(crate) use guide::{Arrival, Guide, TreeNodeId, advise, advise_improving, advise_opening};
pub(crate) use objective::{AnyPath, Judgement, NewNode, Objective};
pub(crate) use plan::PackingPlan;
pub(crate) use tree::{Tree, TreeSettings};
pub(crate) use unpack::{SinkRule, Unpack};
pub(crate) use weighing::{NoveltyRule, Weighing};
