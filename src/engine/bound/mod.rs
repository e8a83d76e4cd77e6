//! Lower bounds on what is left to do.

mod areas;
mod assignment;
mod clusters;
mod duals;
mod penalties;
mod prices;
mod pushes;
mod return_trips;

pub(crate) use areas::{AreaBound, AreaSeries, AreaSum, Baseline, ConcreteGame};
pub(crate) use assignment::Assignment;
pub(crate) use clusters::Clusters;
pub(crate) use duals::Duals;
pub(crate) use penalties::{PenaltySearch, PenaltyTable};
pub(crate) use prices::even_prices;
pub(crate) use pushes::PushBound;
pub(crate) use return_trips::ReturnTrips;
