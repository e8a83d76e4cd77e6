mod alone;
mod faults;
mod greedy;
mod independence;
mod neighbourhoods;
mod node_counts;
pub(crate) mod runs;
