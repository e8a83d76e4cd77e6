//! Feature-space search, or FESS (Shoham and Schaeffer, 2020).
//!
//! | The paper's term | Here |
//! |---|---|
//! | Domain space, macro moves | `domain` |
//! | Feature space, its cells, the search tree, move weights | `tree` |
//! | Features: packing, connectivity, room connectivity, out-of-plan, hotspots, mobility | `features` |
//! | Advisors | `guide`, and each guide: `follow`, `unpack`, `loosen`, `target` |
//! | Packing order, parking | `plan` |
//! | The backward search with a sink room | `unpack` |
//!
//! These searches find solutions and prove nothing.

mod domain;
mod features;
mod follow;
mod guide;
mod loosen;
mod plan;
mod restarts;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod unpack;

pub(crate) use restarts::{Restarts, Strategy};
