//! Window search: solves a large level one neighbourhood at a time.
//!
//! A search over whole positions tries a dead end in one corner again under every arrangement of
//! the others. This search keeps one path from the start and one from the goals, and closes the
//! *gap* between their `ends` a few boxes at a time:
//!
//! 1. The `peeling` of each end says which boxes are in the way, and in which order the targets can
//!    be filled. The `transport` plan says which boxes should go to which targets.
//! 2. A `window` is a few such boxes and targets, with the floor around their routes. The other
//!    boxes are held still.
//! 3. `crop` makes a small level of the window, and `local` searches that with the learned policy.
//!    So a node costs the same on any board.
//! 4. The moves are kept if they bring the ends closer on the `whole` board.
//! 5. When no window gains, the moves around one place are taken out of both paths and made anew.
//!    `places` remembers where that keeps failing, and gives those places more work.
//!
//! Before all that, the `islands` are solved whole, with a `plain` search beside the learned one.
//! Where boxes stand densely, `loosening` first opens the corrals of one end, each by a `probe`. That
//! end then *rests* while the other works its way to it.
//!
//! `search` has the loop. It finds solutions and proves nothing, and knows square grids alone.

mod blocks;
mod crop;
mod ends;
mod floor;
mod islands;
mod local;
mod loosening;
mod peeling;
mod places;
mod plain;
mod probe;
mod search;
#[cfg(test)]
mod tests;
mod transport;
mod whole;
mod window;

pub(crate) use islands::count_islands;
pub(crate) use search::WindowSearch;
