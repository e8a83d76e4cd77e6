//! When two levels are the same, and how moves pass from one to the other.
//!
//! Two levels are the same if a symmetry of the grid lays the player's area of one on that of the
//! other, with the same boxes, goals and labels, and as many pushers in each region between boxes.

mod fingerprint;
mod transfer;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use transfer::{Transfer, without_empty_jump};
