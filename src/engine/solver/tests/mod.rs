mod alone;
mod faults;
mod independence;
mod neighbourhoods;
mod node_counts;
mod runs;
