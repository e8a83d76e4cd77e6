//! Successor generation. Every generator here applies the rules through one [`Pruner`].
//!
//! The classical searches see only keys, and are compiled once. Whatever depends on the width of a
//! set, the tiling or the rules lives in an [`Expander`].

mod expander;
mod goal_macros;
mod macro_successors;
mod pruner;
mod realise;
mod relaxed;
mod single_pushes;
mod symmetry;
#[cfg(test)]
mod tests;
mod zero_space;

pub(crate) use expander::{Expander, Path, Successor, Successors};
pub(crate) use macro_successors::{Child, MacroSuccessors, Slack};
pub(crate) use pruner::{Pruner, Settings};
pub(crate) use realise::Realisation;
pub(crate) use relaxed::{Edge, Edges, Relaxed, RelaxedGame};
pub(crate) use single_pushes::SinglePushes;
pub(crate) use zero_space::is_zero_space;
