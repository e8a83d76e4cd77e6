//! Takes saved games from one level of a file to another that is the same.

mod donors;
mod games;

pub(crate) use donors::Donors;
pub(crate) use games::{ExactBoard, OPTIMALITY, carry, playable, saved_game};
