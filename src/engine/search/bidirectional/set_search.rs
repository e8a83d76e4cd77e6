//! Finds dead sets of ever more boxes, beside the search that uses them.
//!
//! Take all but k boxes off the board, and a solution becomes a line of play from k of the start
//! squares to k of the goals. So k boxes are dead, with the player in some region, unless pushes from the
//! start and pulls from the goals both reach them there. Each direction is searched exhaustively, pruned
//! by the smaller sets, and what it alone reaches is dead. This holds on every tiling and preserves every optimum.

use super::dead_sets::DeadSet;
use super::layouts::Layouts;
use super::side::Side;
use crate::engine::board::{Cell, Cells, State};
use crate::engine::budget::{Halt, Meter};
use crate::engine::deadlock::Rule;
use crate::engine::parameters;
use crate::engine::store::{Arena, KeyId, KeyStore, hash_key};

/// About how many ticks the sets of one box take for each live cell.
const TICKS_PER_CELL: u64 = 300;
/// The search for one size is given up once it takes one part in so many of the memory limit.
const MEMORY_PARTS: usize = 8;

/// Decides when the sets of the next size are searched for.
pub(super) struct SetSchedule<const W: usize, const K: usize> {
    search: Option<SetSearch<W, K>>,
    /// The ticks of other work that are to pass first. `None` once the sets are as large as they get.
    delay: Option<u64>,
    /// A size waits for so many times the work that it should take.
    patience: u64,
}

impl<const W: usize, const K: usize> SetSchedule<W, K> {
    /// An eager schedule goes through all the sizes at once.
    pub fn new(forward: &Side<W, K>, is_eager: bool) -> Self {
        let patience = if is_eager { 0 } else { parameters::dead_set_delay() };
        let delay = patience * TICKS_PER_CELL * forward.pruner.problem.live.len() as u64;
        let delay = forward.pruner.rules.has(Rule::DeadSet).then_some(delay);
        Self { search: None, delay, patience }
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.delay == Some(0)
    }

    /// Counts ticks of other work.
    #[inline]
    pub fn wait(&mut self, ticks: u64) {
        self.delay = self.delay.map(|delay| delay.saturating_sub(ticks));
    }

    /// Works until the meter is spent, or the sides have the sets of the next size. Sets that do not
    /// fit in the memory are given up.
    #[inline(always)]
    pub fn advance(
        &mut self,
        sides: &mut [Side<W, K>; 2],
        layouts: &Layouts<K>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        match self.search_on(sides, layouts, meter) {
            Err(Halt::Memory) => self.delay = None,
            result => result?,
        }
        Ok(())
    }

    #[inline(always)]
    fn search_on(
        &mut self,
        sides: &mut [Side<W, K>; 2],
        layouts: &Layouts<K>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let mut search = self.search.take().map_or_else(|| SetSearch::new(sides, layouts), Ok)?;
        if !search.advance(sides, layouts, meter)? {
            if search.bytes() > sides[0].pruner.problem.memory.bytes() / MEMORY_PARTS {
                return Err(Halt::Memory);
            }
            self.search = Some(search);
            return Ok(());
        }
        search.publish(sides, meter)?;

        let (problem, size) = (&*sides[0].pruner.problem, usize::from(sides[0].dead_sets.size()));
        let count: usize = sides.iter().map(|side| side.dead_sets.count()).sum();
        let goes_on =
            size + 1 < problem.origin.len() && count as u64 <= parameters::most_dead_sets();
        // The work grows as the number of ways to place the boxes does.
        let ticks = search.ticks * (problem.live.len() - size) as u64 / (size as u64 + 1);
        self.delay = goes_on.then_some(self.patience * ticks);
        Ok(())
    }
}

/// Finds the dead sets of one size, a slice at a time.
struct SetSearch<const W: usize, const K: usize> {
    layouts: KeyStore,
    /// For each layout, the player's cells that each direction has reached.
    reached: Arena<[Cells<W>; 2]>,
    /// The direction that is being searched, and its positions that are yet to be expanded.
    turn: usize,
    pending: Arena<(KeyId, Cells<W>)>,
    /// The choices of that direction's first boxes that are yet to be made: those taken, and those left.
    unseeded: Vec<(Cells<K>, Cells<K>)>,
    children: Vec<(Cells<K>, u64, State<W>)>,
    ticks: u64,
}

impl<const W: usize, const K: usize> SetSearch<W, K> {
    fn new(sides: &[Side<W, K>; 2], layouts: &Layouts<K>) -> Result<Self, Halt> {
        let problem = &*sides[0].pruner.problem;
        Ok(Self {
            layouts: KeyStore::new(&problem.memory, K)?,
            reached: Arena::new(&problem.memory),
            turn: 0,
            pending: Arena::new(&problem.memory),
            unseeded: vec![(Cells::NONE, layouts.of(problem.origin))],
            children: Vec::new(),
            ticks: 0,
        })
    }

    fn bytes(&self) -> usize {
        self.layouts.bytes() + self.reached.bytes() + self.pending.bytes()
    }

    /// Works until the meter is spent. `true` if both directions are exhausted.
    #[inline(always)]
    fn advance(
        &mut self,
        sides: &[Side<W, K>; 2],
        layouts: &Layouts<K>,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        while meter.is_running() {
            let (side, before) = (&sides[self.turn], meter.ticks);
            if let Some(&(id, region)) = self.pending.last() {
                self.pending.truncate(self.pending.len() - 1);
                self.expand(side, layouts, (id, region), meter)?;
            } else if let Some((taken, left)) = self.unseeded.pop() {
                if taken.len() > side.dead_sets.size().into() {
                    self.seed(side, layouts, taken, meter)?;
                } else if let Some(bit) = left.first() {
                    let left = left.without(bit);
                    self.unseeded.extend([(taken, left), (taken.with(bit), left)]);
                }
            } else if self.turn == 0 {
                self.turn = 1;
                self.unseeded.push((Cells::NONE, layouts.of(sides[1].pruner.problem.origin)));
            } else {
                return Ok(true);
            }
            self.ticks += meter.ticks - before;
        }
        Ok(false)
    }

    fn seed(
        &mut self,
        side: &Side<W, K>,
        layouts: &Layouts<K>,
        layout: Cells<K>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (problem, boxes) = (&*side.pruner.problem, layouts.boxes(layout));
        for region in problem.maze.regions(problem.maze.floor - boxes) {
            meter.spend(problem.maze.flood_ticks());
            if problem.player.is_none_or(|player| region.contains(player))
                && !side.dead_sets.occur_in((layout, region), 0, meter)
            {
                let state = State { boxes, player: region.lowest() };
                self.visit(side, (layout, hash_key(&layout.0), state), meter)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(
        &mut self,
        side: &Side<W, K>,
        layouts: &Layouts<K>,
        (id, region): (KeyId, Cells<W>),
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (layout, maze) = (self.layout(id), &*side.pruner.problem.maze);
        let boxes = layouts.boxes(layout);
        self.children.clear();
        maze.each_direction(
            #[inline(always)]
            |direction| {
                for from in side.steppable(boxes, boxes, direction, region) {
                    let push = side.number(from, direction);
                    if !side.dead_sets.is_forbidden(push, layout) {
                        let effect = &side.effects[push];
                        let child = layout ^ effect.flips;
                        let (hash, boxes) =
                            (hash_key(&child.0), boxes.without(from).with(effect.to));
                        self.layouts.prefetch(hash);
                        self.children.push((child, hash, State { boxes, player: effect.end }));
                    }
                }
            },
        );
        meter.spend(40 + 25 * self.children.len() as u64);
        for at in 0..self.children.len() {
            self.visit(side, self.children[at], meter)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        side: &Side<W, K>,
        (layout, hash, state): (Cells<K>, u64, State<W>),
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (id, is_new) = self.layouts.insert(&layout.0, hash)?;
        if is_new {
            self.reached.push([Cells::NONE; 2])?;
        }
        let reached = &mut self.reached[id as usize][self.turn];
        if !reached.contains(state.player) {
            let maze = &*side.pruner.problem.maze;
            let region = maze.region(&state);
            *reached |= region;
            self.pending.push((id, region))?;
            meter.spend(maze.flood_ticks());
        }
        Ok(())
    }

    #[inline(always)]
    fn layout(&self, id: KeyId) -> Cells<K> {
        let key = self.layouts.key(id);
        Cells(std::array::from_fn(|at| key[at]))
    }

    /// Gives each side its sets, once both directions are exhausted.
    fn publish(&self, sides: &mut [Side<W, K>; 2], meter: &mut Meter) -> Result<(), Halt> {
        for (own, side) in sides.iter_mut().enumerate() {
            let mut sets = Arena::new(&side.pruner.problem.memory);
            for (reached, id) in self.reached.iter().zip(0..) {
                let players = reached[own] - reached[1 - own];
                if !players.is_empty() {
                    let set = DeadSet { layout: self.layout(id), players };
                    self.forbid_pushes_to(set, side)?;
                    sets.push(set)?;
                    meter.spend(side.effects.len() as u64);
                }
                meter.spend(2);
                meter.poll()?;
            }
            side.dead_sets.add_size(sets);
        }
        Ok(())
    }

    fn forbid_pushes_to(&self, set: DeadSet<W, K>, side: &mut Side<W, K>) -> Result<(), Halt> {
        for (push, effect) in side.effects.iter().enumerate() {
            let before = set.layout ^ effect.flips;
            let arrives =
                set.players.contains(effect.end) && set.layout & effect.flips == effect.arrival;
            if arrives && self.is_live(before, effect.stand) {
                side.dead_sets.forbid(push, before)?;
            }
        }
        Ok(())
    }

    fn is_live(&self, layout: Cells<K>, player: Cell) -> bool {
        let id = self.layouts.find(&layout.0, hash_key(&layout.0));
        id.is_some_and(|id| self.reached[id as usize].iter().all(|cells| cells.contains(player)))
    }
}
