//! The game as one area sees it: its own cells exactly, and only counts of the boxes elsewhere.
//!
//! Each cell maps to a *place*. A cell of the area is a place of its own. Each connected part of the
//! remaining floor is one place, in which the player and the boxes never block each other. Its boxes
//! are counted in two classes: those that must still pass through the area, if only to be turned
//! around, and the others. Every real move maps to a move of this game.

use super::game::{ConcreteEnd, ConcreteGame};
use crate::engine::board::{Cell, CellMap, Cells, Push, Stance, UNREACHABLE};
use crate::engine::budget::Meter;

/// A set of places, with a bit for each.
pub(super) type Places = u64;
pub(super) const MOST_PLACES: usize = Places::BITS as usize;

/// How many boxes of each class are on each place, as one field of bits for each. The live cells of
/// the area come first, so that each has the same bit as in [`Places`].
pub(super) type BoxCounts = u64;
/// The bits for the counts. The others keep any sum from overflowing.
const MOST_BITS: u32 = 56;

#[inline(always)]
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

/// A step or a push.
#[derive(Clone, Copy)]
pub(super) struct AbstractMove {
    /// The player's places before and after it.
    pub origin: u8,
    pub end: u8,
    pub cost: u8,
    /// The fields of the box that it moves. A step has the default twice.
    from: Field,
    to: Field,
}

#[derive(Clone, Copy)]
pub(super) struct AbstractStep {
    pub origin: u8,
    pub cost: u8,
}

/// The moves that leave the player on one place.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// The last group is filled up with steps from the place itself, so that most places take the same time.
    pub steps: Vec<[AbstractStep; 4]>,
    pushes: Vec<AbstractMove>,
    /// The bits of the counts of which one must be set after any of those pushes.
    arrivals: BoxCounts,
}

/// A state at one end of the game, and the charge for ending there.
pub(super) type AbstractEnd = (BoxCounts, usize, u8);

pub(super) struct Abstraction {
    pub area: Vec<Cell>,
    /// How many states there would be if all could be reached.
    pub most_states: u64,
    pub places: Vec<Place>,
    moves: Vec<AbstractMove>,
    place_of: CellMap<u8>,
    /// The places that a box keeps the player out of.
    live_cells: Places,
    /// The field of a box in each stance.
    fields: Vec<Field>,
}

/// In how many ways so many boxes can be shared out among classes, of which each has room for so many.
fn distributions(boxes: usize, rooms: &[usize]) -> u64 {
    let mut ways = vec![0_u64; boxes + 1];
    ways[0] = 1;
    for &room in rooms.iter().filter(|&&room| room > 0) {
        for taken in (1..=boxes).rev() {
            let sources = &ways[taken.saturating_sub(room)..=taken];
            ways[taken] = sources.iter().fold(0, |sum, &ways| ways.saturating_add(sum));
        }
    }
    ways[boxes]
}

impl Abstraction {
    /// It has no moves yet. `None` if the places or the counts do not fit in a word.
    pub fn new(game: &ConcreteGame, area: &[Cell], meter: &mut Meter) -> Option<Self> {
        meter.spend(200 * game.graph.cells.len() as u64);
        let (live, dead): (Vec<_>, Vec<_>) = area.iter().partition(|&&cell| game.is_live[cell]);
        let (mut place_of, mut places) = (game.graph.map(u8::MAX), 0);
        for (at, &first) in live.iter().chain(&dead).chain(&game.graph.cells).enumerate() {
            if place_of[first] != u8::MAX {
                continue;
            } else if places == MOST_PLACES {
                return None;
            }
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                if cell != Cell::WALL && place_of[cell] == u8::MAX {
                    place_of[cell] = places as u8;
                    pending.extend(game.graph.around(cell).iter().filter(|_| at >= area.len()));
                }
            }
            places += 1;
        }

        let is_outside = |cell| usize::from(place_of[cell]) >= area.len();
        let pushes = game.pushes.iter().map(|it| it.0);
        let outside = Vec::from_iter(pushes.filter(|it| is_outside(it.from) && is_outside(it.to)));
        let distances = &*game.baseline.distances;
        let reach = distances.weighted(&outside, &|_| 0);
        let class = |cell, stance: Stance| {
            let must_pass = is_outside(cell) && reach[stance as usize] >= UNREACHABLE;
            2 * usize::from(place_of[cell]) + usize::from(must_pass)
        };
        let mut rooms = vec![0; 2 * places];
        for &cell in game.graph.cells.iter().filter(|&&cell| game.is_live[cell]) {
            let first = 2 * usize::from(place_of[cell]);
            for own in [first, first + 1] {
                let is_used = |stance| {
                    class(cell, stance) == own
                        && (!is_outside(cell)
                            || game.baseline.values[stance as usize] != UNREACHABLE)
                };
                rooms[own] += usize::from(distances.stances(cell).any(is_used));
            }
        }

        let (boxes, mut bits) = (game.goal.boxes.len(), 0);
        let field = |&room: &usize| {
            let (room, start) = (room.min(boxes) as BoxCounts, bits);
            bits += BoxCounts::BITS - room.leading_zeros();
            let unit = (bits <= MOST_BITS).then(|| 1 << start)?;
            Some(Field { unit, full: room * unit, mask: (1 << bits) - unit })
        };
        let classes: Vec<_> = rooms.iter().map(field).collect::<Option<_>>()?;
        let mut fields = vec![Field::default(); reach.len()];
        for &cell in &game.graph.cells {
            for stance in distances.stances(cell) {
                fields[stance as usize] = classes[class(cell, stance)];
            }
        }
        Some(Self {
            area: area.to_vec(),
            most_states: distributions(boxes, &rooms).saturating_mul(places as u64),
            places: vec![Place::default(); places],
            moves: Vec::new(),
            place_of,
            live_cells: (1 << live.len()) - 1,
            fields,
        })
    }

    /// Whether a cell lies in the area.
    pub fn holds(&self, cell: Cell) -> bool {
        self.place(cell) < self.area.len()
    }

    fn charge(&self, player: Cell, excess: u8) -> u8 {
        if self.holds(player) { excess } else { 0 }
    }

    /// Charges only for the moves that leave the player in the area.
    pub fn list_moves(&mut self, game: &ConcreteGame) {
        for &cell in &game.graph.cells {
            for &next in game.graph.around(cell).iter().filter(|&&next| next != Cell::WALL) {
                self.add_move(
                    [cell, next],
                    Default::default(),
                    game.baseline.step_excess(cell, next),
                );
            }
        }
        let distances = &*game.baseline.distances;
        for &(Push { from, to, stand, end, .. }, excess) in &game.pushes {
            let field = |cell, player| self.fields[distances.stance(cell, player) as usize];
            self.add_move([stand, end], [field(from, stand), field(to, end)], excess);
        }
        self.file_moves();
    }

    /// Keeps the cheapest of the moves that have one effect. A push that leaves the counts as they are has that of a step.
    fn add_move(&mut self, players: [Cell; 2], [from, to]: [Field; 2], excess: u8) {
        let ([origin, end], cost) =
            (players.map(|it| self.place_of[it]), self.charge(players[1], excess));
        let [from, to] = if from == to { Default::default() } else { [from, to] };
        let is_twin =
            |it: &&mut AbstractMove| (it.origin, it.end, it.from, it.to) == (origin, end, from, to);
        match self.moves.iter_mut().find(is_twin) {
            Some(twin) => twin.cost = cost.min(twin.cost),
            None if origin == end && from == to => {}
            None => self.moves.push(AbstractMove { origin, end, cost, from, to }),
        }
    }

    fn file_moves(&mut self) {
        for (end, place) in (0..).zip(&mut self.places) {
            let (steps, pushes): (Vec<AbstractMove>, _) =
                self.moves.iter().filter(|it| it.end == end).partition(|it| it.from == it.to);
            let step = |it: &AbstractMove| AbstractStep { origin: it.origin, cost: it.cost };
            let group = |steps: &[AbstractMove]| {
                std::array::from_fn(|at| {
                    steps.get(at).map_or(AbstractStep { origin: end, cost: 0 }, step)
                })
            };
            let arrivals = pushes.iter().fold(0, |bits, push| bits | push.to.mask);
            *place = Place { steps: steps.chunks(4).map(group).collect(), pushes, arrivals };
        }
    }

    /// Turns each move around, at the same cost.
    pub fn reverse(&mut self) {
        for AbstractMove { origin, end, from, to, .. } in &mut self.moves {
            std::mem::swap(origin, end);
            std::mem::swap(from, to);
        }
        self.file_moves();
    }

    /// The states at one end of the game.
    pub fn ends(
        &self,
        game: &ConcreteGame,
        ConcreteEnd { boxes, players, .. }: &ConcreteEnd,
    ) -> Vec<AbstractEnd> {
        let distances = &*game.baseline.distances;
        let state = |&(player, excess): &(Cell, u8)| {
            let units = boxes.iter().map(|&cell| self.unit(distances.stance(cell, player)));
            (units.sum(), self.place(player), self.charge(player, excess))
        };
        players.iter().map(state).collect()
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
    #[inline(always)]
    pub fn free(&self, counts: BoxCounts) -> Places {
        Places::MAX >> (MOST_PLACES - self.places.len()) & !(counts & self.live_cells)
    }

    /// The pushes that may have led to some counts, with the player on one of the `ends`.
    #[inline(always)]
    pub fn pushes_to(
        &self,
        counts: BoxCounts,
        ends: Places,
    ) -> impl Iterator<Item = &AbstractMove> {
        let mut beside_boxes = 0;
        for (at, place) in self.places.iter().enumerate() {
            beside_boxes |= Places::from(counts & place.arrivals != 0) << at;
        }
        members(ends & beside_boxes).flat_map(|end| &self.places[end].pushes)
    }

    /// The counts before a push, if it can have led to these.
    #[inline(always)]
    pub fn undo(&self, push: &AbstractMove, counts: BoxCounts) -> Option<BoxCounts> {
        let AbstractMove { from, to, origin, .. } = push;
        let before = counts.wrapping_sub(to.unit).wrapping_add(from.unit);
        let fits = (counts & to.mask != 0) & (counts & from.mask < from.full);
        (fits & (self.free(before) >> origin & 1 == 1)).then_some(before)
    }
}
