//! The learned policy: networks that say how likely each macro move is to be the next of a solution.
//!
//! | File | Has |
//! |---|---|
//! | `guides` | The guides by which a feature-space search uses the policy |
//! | `ranker` | The scoring of a position's boxes and moves |
//! | `network`, `weights` | The arithmetic, and the trained numbers as a value |
//! | `inputs` | What the networks are told, out of `view`, `tiles`, `routes` and `supply` |
//! | `training` | The making of weights from solutions |
//!
//! The policy only orders moves, so it cannot make a claim false. It knows nothing of strategies.

mod guides;
mod inputs;
mod network;
mod ranker;
mod routes;
mod supply;
mod tiles;
#[cfg(feature = "tuning")]
mod training;
mod view;
mod weights;

pub(crate) use guides::{LEARNED_ORDERS, Learned, Reweighted, learned_weighing};
pub(crate) use ranker::Ranker;
#[cfg(feature = "tuning")]
pub use training::{SolvedLevel, train_ranker};
pub use weights::Weights;
