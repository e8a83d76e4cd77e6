//! Rooms, and the links between them that boxes can block.
//!
//! A room is a connected group of at least two 2x2 blocks of floor. Two rooms are linked if the
//! player can walk between them without entering a third. *Room connectivity* is the number of links
//! that boxes break. It sees a plugged doorway that counting regions misses because a long way round
//! exists. The idea is from Shoham and Schaeffer (2020). Only squares have rooms.

use super::cells::{Cell, Cells};
use super::maze::Maze;
use crate::game::level::Direction::{Down, Left, Right, Up};
use crate::game::level::Tiling;

/// Each link is tested for many successors, so there are none if they would take more words than this.
const MAX_LINK_WORDS: usize = 4096;

pub(crate) struct RoomLink<const W: usize> {
    /// The two rooms.
    pub ends: Cells<W>,
    /// The rooms and the corridors that join them.
    pub area: Cells<W>,
}

pub(crate) struct Rooms<const W: usize> {
    pub rooms: Vec<Cells<W>>,
    pub links: Vec<RoomLink<W>>,
}

impl<const W: usize> Rooms<W> {
    pub fn new(maze: &Maze<W>) -> Self {
        if maze.tiling != Tiling::Square {
            return Self { rooms: Vec::new(), links: Vec::new() };
        }
        // A block is named by its top left cell.
        let pairs = maze.beside(maze.floor, Right, maze.floor);
        let blocks = maze.beside(pairs, Down, pairs);
        let cover = |blocks: Cells<W>| {
            let wide = blocks | maze.beside(maze.floor, Left, blocks);
            wide | maze.beside(maze.floor, Up, wide)
        };
        let mut rooms: Vec<_> =
            maze.regions(blocks).filter(|group| group.len() > 1).map(cover).collect();
        let (mut covered, mut shared) = (Cells::NONE, Cells::NONE);
        for &room in &rooms {
            shared |= covered & room;
            covered |= room;
        }
        rooms.iter_mut().for_each(|room| *room -= shared);
        let corridors = maze.floor - (covered - shared);

        if rooms.len() * W > MAX_LINK_WORDS {
            return Self { rooms, links: Vec::new() };
        }
        let approaches: Vec<_> =
            rooms.iter().map(|&room| maze.flood(room, room | corridors)).collect();
        let mut links = Vec::new();
        for (a, &approach) in approaches.iter().enumerate() {
            let border = maze.spread(approach);
            for b in (a + 1..rooms.len()).filter(|&b| border.meets(rooms[b])) {
                let ends = rooms[a] | rooms[b];
                links.push(RoomLink { ends, area: ends | (approach & approaches[b]) });
            }
            if links.len() * W > MAX_LINK_WORDS {
                return Self { rooms, links: Vec::new() };
            }
        }
        Self { rooms, links }
    }

    /// Whether two cells lie in one room.
    pub fn share_room(&self, a: Cell, b: Cell) -> bool {
        self.rooms.iter().any(|room| room.contains(a) && room.contains(b))
    }
}

impl<const W: usize> RoomLink<W> {
    /// Whether some free cell of the two rooms is cut off from the others.
    #[inline]
    pub fn is_broken(&self, maze: &Maze<W>, free: Cells<W>) -> bool {
        let ends = self.ends & free;
        ends.first().is_some_and(|cell| {
            !ends.is_within(maze.flood_until(Cells::of(cell), self.area & free, ends))
        })
    }
}
