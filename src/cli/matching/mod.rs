//! Recognises a level in any of its guises, and takes its saved games from one to another.
//!
//! Two levels are the same if a symmetry of the grid lays the player's area of one on that of the
//! other, with the same boxes, goals and labels, and as many pushers in each region between boxes.

mod donors;
mod fingerprint;
mod games;
mod transfer;

pub(crate) use donors::Donors;
pub(crate) use fingerprint::{ExactBoard, Fingerprint};
pub(crate) use games::{carry, playable, saved_game, without_empty_jump};
pub(crate) use transfer::{Transfer, turned};
