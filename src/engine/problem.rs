//! A problem: an [`Analysis`], and the position from which to solve it.
//!
//! A new start on the same level costs almost nothing. What depends on the start, the backward
//! problem included, is built when it is first needed.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::engine::analysis::Analysis;
use crate::engine::board::{
    Cell, CellGraph, Cells, DistanceQuery, Distances, MacroSearch, Maze, PathWriter, Push, PushSet,
    State, Way,
};
use crate::engine::bound::{Duals, PenaltyTable, ReturnTrips};
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::deadlock::{Alleys, Tunnels};
use crate::game::level::{Level, MAX_STEPS, Moves, Rules};

const BYTES_PER_CELL: usize = 320;

pub(crate) struct Problem<const W: usize> {
    pub analysis: Arc<Analysis<W>>,
    /// Where the boxes begin.
    pub origin: Cells<W>,
    /// Where the player begins. A backward problem may begin anywhere, unless the forward one has a finish.
    pub player: Option<Cell>,
    reversed: OnceLock<Arc<Self>>,
    alleys: OnceLock<Alleys<W>>,
    tunnels: OnceLock<Tunnels<W>>,
    penalties: OnceLock<Option<Arc<PenaltyTable<W>>>>,
    return_trips: OnceLock<Option<ReturnTrips>>,
}

impl<const W: usize> Deref for Problem<W> {
    type Target = Analysis<W>;

    #[inline]
    fn deref(&self) -> &Analysis<W> {
        &self.analysis
    }
}

impl<const W: usize> Problem<W> {
    pub fn new(analysis: Arc<Analysis<W>>, origin: Cells<W>, player: Option<Cell>) -> Arc<Self> {
        let (reversed, alleys, tunnels, penalties, return_trips) = Default::default();
        Arc::new(Self {
            analysis,
            origin,
            player,
            reversed,
            alleys,
            tunnels,
            penalties,
            return_trips,
        })
    }

    /// Analyses a level with one pusher and no labels. `rules` are [`Rules::Push`] or
    /// [`Rules::PullWithoutJump`]. Without preparation, it has no distances and no dead squares.
    pub fn of_level(
        (level, graph): (&Level, CellGraph),
        (rules, prepare): (Rules, bool),
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Arc<Self>, Halt> {
        // The graph, and each direction's distances and other tables for every cell.
        let mut charge = Charge::new(memory);
        charge.add(BYTES_PER_CELL * graph.size())?;
        let (way, boxes, targets) = match rules {
            Rules::Push => (Way::Push, level.boxes(), level.goals()),
            _ => (Way::Pull, level.goals(), level.boxes()),
        };
        let (player, cells) = (graph.cell(level.players()[0]), graph.cells_at(targets));
        let distances = if prepare {
            let query = DistanceQuery::new(way, Some(player), &cells);
            Distances::new(&graph, &query).tabulate(cells.len(), memory, meter)
        } else {
            Distances::trivial(&graph, &cells)
        };
        let maze = Arc::new(Maze::new(graph));
        let (origin, goals) = (maze.set_of(boxes), maze.set_of(targets));
        let mut analysis =
            Analysis::new(maze, way, boxes.len(), goals, Arc::new(distances), memory);
        analysis.charge = charge;
        Ok(Self::new(Arc::new(analysis), origin, Some(player)))
    }

    /// The problem of bringing the boxes of a position to some targets, within a zone. The player must
    /// end on the `finish`, if there is one.
    pub fn between(
        (maze, way): (Maze<W>, Way),
        State { boxes, player }: State<W>,
        (targets, finish): (Cells<W>, Option<Cell>),
        zone: Cells<W>,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Arc<Self> {
        let (cells, zone) = (Vec::from_iter(targets), &|cell| zone.contains(cell));
        let query = DistanceQuery { finish, zone, ..DistanceQuery::new(way, Some(player), &cells) };
        let distances =
            Arc::new(Distances::new(&maze, &query).tabulate(cells.len(), memory, meter));
        let mut analysis =
            Analysis::new(Arc::new(maze), way, boxes.len(), targets, distances, memory);
        analysis.finish = finish;
        Self::new(Arc::new(analysis), boxes, Some(player))
    }

    /// The same problem, on a [private copy](Analysis::private_copy) of the analysis.
    pub fn private_copy(&self) -> Arc<Self> {
        Self::new(Arc::new(self.analysis.private_copy()), self.origin, self.player)
    }

    /// The states in which play can begin, one for each region. There are none if a box is on a
    /// dead square, or on the player.
    pub fn roots(&self) -> Vec<State<W>> {
        let root = |player| State { boxes: self.origin, player };
        match self.player {
            _ if !self.origin.is_within(self.live) => Vec::new(),
            Some(player) if self.origin.contains(player) => Vec::new(),
            Some(player) => vec![root(player)],
            None => self
                .maze
                .regions(self.maze.floor - self.origin)
                .map(|it| root(it.lowest()))
                .collect(),
        }
    }

    /// Whether it can be played backwards: by pulling, from all its goals.
    pub fn is_reversible(&self) -> bool {
        self.way == Way::Push && !self.required.is_empty() && self.origin.is_within(self.live)
    }

    /// The problem played backwards, if it [can be](Problem::is_reversible).
    pub fn reversed(&self, meter: &mut Meter) -> Option<&Arc<Self>> {
        let player = self.player.filter(|_| self.is_reversible())?;
        Some(self.reversed.get_or_init(|| {
            let analysis = self.analysis.reversed(self.origin, player, meter);
            Self::new(Arc::new(analysis), self.targets, self.finish)
        }))
    }

    /// Both directions have the same blind alleys. Reverse play without a jump has none.
    pub fn alleys(&self) -> &Alleys<W> {
        self.alleys.get_or_init(|| {
            let (boxes, player, goals) = match (self.way, self.player, self.finish) {
                (Way::Push, Some(player), None) => (self.origin, player, self.required),
                (Way::Pull, None, Some(player)) => (self.targets, player, self.origin),
                _ => return Alleys::default(),
            };
            Alleys::new(&self.maze, State { boxes, player }, goals)
        })
    }

    pub fn tunnels(&self) -> &Tunnels<W> {
        self.tunnels.get_or_init(|| Tunnels::new(self, self.origin))
    }

    pub fn penalties(&self, meter: &mut Meter) -> Option<&Arc<PenaltyTable<W>>> {
        let table = |duals| Arc::new(PenaltyTable::new(self, duals));
        self.penalties.get_or_init(|| Duals::new(self, &self.roots(), meter).map(table)).as_ref()
    }

    pub fn return_trips(&self, meter: &mut Meter) -> Option<&ReturnTrips> {
        self.return_trips.get_or_init(|| ReturnTrips::new(self, &self.roots(), meter)).as_ref()
    }

    /// Path reconstruction: the moves through some states from a root on, of which each differs from
    /// the last by one box. A backward problem gives the moves of the forward one.
    ///
    /// `None` if the states do not follow on from each other.
    pub fn moves_along(
        &self,
        states: &[State<W>],
        meter: &mut Meter,
    ) -> Result<Option<Moves>, Halt> {
        let Some(mut pushes) = self.pushes_along(states, meter)? else { return Ok(None) };
        let (way, boxes, player) = match (self.player, self.finish) {
            (Some(player), _) => (self.way, self.origin, player),
            (None, finish) => {
                pushes = pushes.into_iter().rev().map(Push::reversed).collect();
                (self.way.opposite(), self.targets, finish.unwrap_or_default())
            }
        };
        let mut writer = PathWriter::new(&self.maze, way, &Vec::from_iter(boxes), player);
        for push in pushes {
            meter.poll()?;
            if writer.push(&self.maze, push, meter).is_none() {
                return Ok(None);
            }
            if writer.moves.as_str().len() > MAX_STEPS {
                return Err(Halt::Overflow);
            }
        }
        Ok(Some(writer.moves))
    }

    /// Moves the one box that differs in the fewest pushes. A single push that leaves the player on
    /// the state's very cell is preferred, since that is what a search that counts walks has made.
    pub fn pushes_along(
        &self,
        states: &[State<W>],
        meter: &mut Meter,
    ) -> Result<Option<Vec<Push>>, Halt> {
        let (maze, way) = (&*self.maze, self.way);
        let (mut pushes, mut first, mut search) =
            (Vec::new(), PushSet::NONE, MacroSearch::default());
        for (state, next) in states.iter().zip(states.iter().skip(1)) {
            let (gone, to) = (state.boxes - next.boxes, (next.boxes - state.boxes).lowest());
            let (from, region) = (gone.lowest(), maze.region(state));
            meter.spend(2 * maze.flood_ticks());
            meter.poll()?;
            if gone.is_empty() {
                continue;
            }
            self.pushes(state.boxes, region, &mut first);
            let is_meant = |push: &Push| (push.to, push.end) == (to, next.player);
            if let Some(push) = first.of_box(maze, way, from).find(is_meant) {
                pushes.push(push);
                continue;
            }
            // A path through the perimeter has only the player's regions. Finding all macro moves for
            // each of its single pushes would take far longer than the search did.
            let next_region = maze.region(next);
            let arrives = |push: &Push| push.to == to && next_region.contains(push.end);
            if let Some(push) =
                first.of_box(maze, way, from).find(arrives).filter(|_| gone.len() == 1)
            {
                pushes.push(push);
                continue;
            }
            self.explore_box(from, (state.boxes, region), &first, &mut search, meter);
            meter.spend(20 * search.found.len() as u64);
            meter.poll()?;
            let end = (to, next_region.lowest());
            match search.found.iter().position(|found| (found.to, found.player) == end) {
                Some(at) if gone.len() == 1 => search.append_pushes(maze, way, at, &mut pushes),
                _ => return Ok(None),
            }
        }
        Ok(Some(pushes))
    }
}
