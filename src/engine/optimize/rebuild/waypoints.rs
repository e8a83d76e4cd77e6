//! A solution as the positions between its macro moves, so that a tree can keep parts of it.

use crate::engine::board::{Cell, Push, State, Way, pushes_of};
use crate::engine::budget::{Halt, Meter};
use crate::engine::problem::Problem;
use crate::game::level::{Level, Moves};

/// The waypoints in the order in which a search meets them.
pub(super) struct Waypoints {
    keys: Vec<u64>,
    words: usize,
    /// The pushes from each waypoint to the next.
    pub pushes: Vec<u8>,
}

impl Waypoints {
    /// The moves must solve the level, whose forward problem this is.
    pub fn new<const W: usize>(
        problem: &Problem<W>,
        level: &Level,
        solution: &Moves,
        way: Way,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (maze, words) = (&*problem.maze, problem.codec.words());
        let (mut state, mut keys, mut pushes) = (problem.roots()[0], Vec::new(), Vec::<u8>::new());
        let mut add = |state: State<W>| {
            let player = maze.region(&state).lowest();
            problem.codec.encode(&State { player, ..state }, &mut keys);
        };
        // Where the box of the last macro move came from, and where it is.
        let mut moved = [Cell::WALL; 2];
        for (walk, Push { from, to, .. }) in pushes_of(maze, Way::Push, (level, solution)) {
            match pushes.last_mut() {
                Some(count) if *count < u8::MAX && from == moved[1] && to != moved[0] => {
                    *count += 1
                }
                _ => {
                    add(state);
                    pushes.push(1);
                    moved[0] = from;
                    meter.spend(3 * maze.flood_ticks());
                }
            }
            state = State { boxes: state.boxes.without(from).with(to), player: from };
            moved[1] = to;
            meter.spend(10 * u64::from(walk + 1));
            meter.poll()?;
        }
        add(state);
        if way == Way::Pull {
            keys = keys.rchunks_exact(words).flatten().copied().collect();
            pushes.reverse();
        }
        Ok(Self { keys, words, pushes })
    }

    /// The keys from the first waypoint to this one.
    pub fn up_to(&self, last: usize) -> &[u64] {
        &self.keys[..(last + 1) * self.words]
    }

    /// The keys from this waypoint to the last.
    pub fn from(&self, first: usize) -> &[u64] {
        &self.keys[first * self.words..]
    }
}
