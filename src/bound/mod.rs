//! Lower bounds on what is left to do.

mod assignment;
mod conflicts;
mod prices;
mod pushes;
mod trips;

pub(crate) use assignment::Assignment;
pub(crate) use conflicts::Conflicts;
pub(crate) use prices::Prices;
pub(crate) use pushes::PushBound;
pub(crate) use trips::Trips;
