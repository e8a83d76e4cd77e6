mod alone;
mod runs;
mod signature;
