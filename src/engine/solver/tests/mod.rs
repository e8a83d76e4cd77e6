mod alone;
mod faults;
mod independence;
mod neighbourhoods;
mod runs;
mod signature;
