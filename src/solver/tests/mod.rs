mod alone;
mod faults;
mod runs;
mod signature;
