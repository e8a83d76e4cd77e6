//! Lower bounds on what is left to do.

mod assignment;
mod pushes;
mod trips;

pub(crate) use assignment::Assignment;
pub(crate) use pushes::PushBound;
pub(crate) use trips::Trips;
