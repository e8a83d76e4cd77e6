//! Every rule about which members a run has, and how much work each gets.
//!
//! | File | Decides |
//! |---|---|
//! | `members` | The table: who takes part, from when, and with which share |
//! | `slowdown` | By how much a share is divided for the time being, given how its member is faring |
//! | `outlook` | Whether a proof is in sight, which limits those slowdowns |
//! | `stall` | Whether the optimizer has stalled, which lets large neighbourhood search in |
//!
//! The searches only report their [standing](crate::engine::search::Standing), and the schedule only
//! applies what is decided here. None of this affects what is proven.

mod members;
mod outlook;
mod slowdown;
mod stall;

#[cfg(test)]
pub(super) use members::MEMBERS;
pub(super) use members::{Member, Phase, choose};
pub(super) use outlook::Outlook;
pub(super) use slowdown::Pace;
pub(super) use stall::Stall;
