mod alone;
mod faults;
mod greedy;
mod independence;
mod neighbourhoods;
mod node_counts;
mod packing;
pub(crate) mod runs;
