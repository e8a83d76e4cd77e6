//! Positions that cannot be solved, and pushes that need not be tried.
//!
//! Nearly every proof here rests on one fact: taking boxes off the board never makes the others
//! harder to place. A test that runs out of budget, or must stop, answers "not dead".

mod alleys;
mod corral;
mod corral_search;
mod finish;
mod freeze;
mod groups;
mod log;
mod rules;
mod sub_search;
mod tunnels;

pub(crate) use alleys::Alleys;
pub(crate) use corral::pi_corral;
pub(crate) use corral_search::CorralSearch;
pub(crate) use finish::Finishability;
pub(crate) use freeze::{freezes_off_target, frozen, open_cells};
pub(crate) use groups::{GroupBuilder, group_count};
pub(crate) use log::{PruningCounts, PruningLog};
pub(crate) use rules::{Preserves, Rule, RuleSet};
pub(crate) use sub_search::{SubSearch, budget_for_retry, is_fatal, pushes_of_subset};
pub(crate) use tunnels::Tunnels;
