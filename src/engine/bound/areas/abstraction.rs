//! The game as one area sees it: its own cells exactly, and only counts of the boxes elsewhere.
//!
//! Each cell maps to a *place*. A cell of the area is a place of its own. Each connected part of the
//! remaining floor is one place, in which the player and the boxes never block each other. Its boxes
//! are counted in two classes: those that must still pass through the area, if only to be turned
//! around, and the others. Every real move maps to a move of this game.

use std::sync::Arc;

use crate::engine::board::{Cell, CellGraph, CellMap, Cells, Distances, Push, Stance, UNREACHABLE};

/// A set of places, with a bit for each.
pub(super) type Places = u64;
pub(super) const MOST_PLACES: usize = Places::BITS as usize;

/// How many boxes of each class are on each place, as one field of bits for each. The live cells of
/// the area come first, so that each has the same bit as in [`Places`].
pub(super) type BoxCounts = u64;
/// The bits for the counts. The others keep any sum from overflowing.
const MOST_BITS: u32 = 56;

#[inline]
pub(super) fn members(places: Places) -> impl Iterator<Item = usize> {
    Cells([places]).into_iter().map(Cell::index)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Field {
    /// What one box adds to the counts, and what the most that fit add.
    unit: BoxCounts,
    full: BoxCounts,
    mask: BoxCounts,
}

/// A push that changes the counts.
#[derive(PartialEq, Eq)]
pub(super) struct AbstractPush {
    /// The player's place before it.
    pub origin: usize,
    pub cost: u8,
    from: Field,
    to: Field,
}

pub(super) struct Place {
    pub neighbours: Places,
    /// What a step onto it costs.
    pub step_cost: u8,
    /// The pushes that leave the player here.
    pub pushes: Vec<AbstractPush>,
    /// The second is for the boxes that must pass through the area.
    fields: [Field; 2],
}

/// What all the abstractions of a level are made from.
pub(super) struct ConcreteGame {
    pub graph: CellGraph,
    pub distances: Arc<Distances>,
    pub is_live: CellMap<bool>,
    /// The live pushes and what each costs, which is no less than a step does.
    pub pushes: Vec<(Push, u8)>,
    pub step_cost: u8,
    pub targets: Vec<Cell>,
    pub finish: Option<Cell>,
}

pub(super) struct Abstraction {
    pub places: Vec<Place>,
    place_of: CellMap<u8>,
    /// The places that a box keeps the player out of.
    live_cells: Places,
    /// The field of a box in each stance.
    fields: Vec<Field>,
}

impl Abstraction {
    /// Charges only for the moves that leave the player in the area. `None` if the places or the
    /// counts do not fit in a word.
    pub fn new(game: &ConcreteGame, area: &[Cell]) -> Option<Self> {
        let (live, dead): (Vec<_>, Vec<_>) = area.iter().partition(|&&cell| game.is_live[cell]);
        let (mut place_of, mut places, mut bits) = (game.graph.map(u8::MAX), Vec::new(), 0);
        let mut field = |room: usize| {
            let (room, start) = (room.min(game.targets.len()) as BoxCounts, bits);
            bits += BoxCounts::BITS - room.leading_zeros();
            let unit = (bits <= MOST_BITS).then(|| 1 << start)?;
            Some(Field { unit, full: room * unit, mask: (1 << bits) - unit })
        };
        for (at, &first) in live.iter().chain(&dead).chain(&game.graph.cells).enumerate() {
            if place_of[first] != u8::MAX {
                continue;
            } else if places.len() == MOST_PLACES {
                return None;
            }
            let (is_outside, mut pending, mut room) = (at >= area.len(), vec![first], 0);
            while let Some(cell) = pending.pop() {
                if cell != Cell::WALL && place_of[cell] == u8::MAX {
                    place_of[cell] = places.len() as u8;
                    room += usize::from(game.is_live[cell]);
                    pending.extend(game.graph.around(cell).iter().filter(|_| is_outside));
                }
            }
            let (fields, step_cost) = match is_outside {
                true => ([field(room)?, field(room)?], 0),
                false => ([field(room)?; 2], game.step_cost),
            };
            places.push(Place { neighbours: 0, step_cost, pushes: Vec::new(), fields });
        }

        let is_outside = |push: &Push| !area.contains(&push.from) && !area.contains(&push.to);
        let outside = Vec::from_iter(game.pushes.iter().map(|it| it.0).filter(is_outside));
        let reach = game.distances.weighted(&outside, &|_| 0);
        let mut fields = vec![Field::default(); reach.len()];
        for &cell in &game.graph.cells {
            for stance in game.distances.stances(cell).map(|it| it as usize) {
                let must_pass = reach[stance] >= UNREACHABLE;
                fields[stance] = places[usize::from(place_of[cell])].fields[usize::from(must_pass)];
            }
        }
        let mut abstraction = Self { places, place_of, live_cells: (1 << live.len()) - 1, fields };
        abstraction.list_moves(game, area);
        Some(abstraction)
    }

    /// A push that leaves the counts as they are is left out, since a step does the same.
    fn list_moves(&mut self, game: &ConcreteGame, area: &[Cell]) {
        for &cell in &game.graph.cells {
            for &next in game.graph.around(cell).iter().filter(|&&next| next != Cell::WALL) {
                self.places[usize::from(self.place_of[next])].neighbours |=
                    1 << self.place_of[cell];
            }
        }
        for &(Push { from, to, stand, end, .. }, cost) in &game.pushes {
            let field = |cell, player| self.fields[game.distances.stance(cell, player) as usize];
            let (from, to, origin) = (field(from, stand), field(to, end), self.place(stand));
            let push =
                AbstractPush { origin, cost: if area.contains(&end) { cost } else { 0 }, from, to };
            let pushes = &mut self.places[usize::from(self.place_of[end])].pushes;
            if from != to && !pushes.contains(&push) {
                pushes.push(push);
            }
        }
    }

    #[inline]
    pub fn place(&self, cell: Cell) -> usize {
        self.place_of[cell].into()
    }

    /// What a box on a live cell adds to the counts.
    #[inline]
    pub fn unit(&self, stance: Stance) -> BoxCounts {
        self.fields[stance as usize].unit
    }

    /// Where the player can be.
    #[inline]
    pub fn free(&self, counts: BoxCounts) -> Places {
        Places::MAX >> (MOST_PLACES - self.places.len()) & !(counts & self.live_cells)
    }

    /// The counts before a push, if it can have led to these.
    #[inline]
    pub fn undo(&self, push: &AbstractPush, mut counts: BoxCounts) -> Option<BoxCounts> {
        let AbstractPush { from, to, origin, .. } = push;
        counts = (counts & to.mask != 0).then(|| counts - to.unit)?;
        counts = (counts & from.mask < from.full).then(|| counts + from.unit)?;
        (self.free(counts) >> origin & 1 == 1).then_some(counts)
    }
}
