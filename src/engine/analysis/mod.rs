//! Everything that follows from a level's walls and goals, whatever the position.
//!
//! The cheap tables are built at once, and the others when they are first needed. All searches
//! share one analysis, on any thread and from any start, and add what they learn to it. One whose
//! course must not depend on the others takes a [private copy](Analysis::private_copy).

mod dead_groups;
mod hotspots;

use std::sync::{Arc, OnceLock};

pub(crate) use dead_groups::{DeadGroupTables, DeadGroups, Group};
pub(crate) use hotspots::Hotspots;

use crate::engine::board::{
    Cell, CellMap, Cells, DistanceQuery, Distances, KeyCodec, MacroSearch, Maze, Push, PushSet,
    Rooms, UNREACHABLE, Way,
};
use crate::engine::budget::{Charge, MemoryLimit, Meter};
use crate::engine::store::SharedCache;
use crate::game::level::Direction;

/// Beyond this width, a set of cells for each cell takes too much memory.
const MAX_PAIR_TABLE_WORDS: usize = 40;

const CORRAL_CACHE_BYTES: usize = 256 << 20;
const DISTANCE_CACHE_BYTES: usize = 64 << 20;

/// The boxes kept around some corrals, and the normalised player cell among them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CorralKey<const W: usize> {
    pub boxes: Cells<W>,
    pub corral: Cells<W>,
    pub player: Cell,
}

/// What a search of a corral found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CorralVerdict {
    Dead,
    Open,
    /// The search was cut short. `hits` counts how often the answer has been asked for since.
    Undecided {
        hits: u16,
    },
}

/// The analysis for one direction of play. A backward search has one of its own, whose targets are
/// the cells on which the boxes start.
pub(crate) struct Analysis<const W: usize> {
    pub maze: Arc<Maze<W>>,
    pub way: Way,
    /// Where the boxes must end.
    pub targets: Cells<W>,
    /// The targets that must be filled: all of them, or none if some are spare.
    pub required: Cells<W>,
    /// Where the player must be able to walk at the end, if that is fixed.
    pub finish: Option<Cell>,
    pub distances: Arc<Distances>,
    /// The cells that are not dead squares.
    pub live: Cells<W>,
    /// The pushes after which a lone box can still reach a target.
    pub live_pushes: PushSet<W>,
    /// Both directions pack states alike, so that they can meet.
    pub codec: Arc<KeyCodec>,
    pub memory: MemoryLimit,
    /// For the tables that have no charge of their own.
    pub charge: Charge,

    pub dead_groups: DeadGroupTables<W>,
    pub corral_verdicts: SharedCache<CorralKey<W>, CorralVerdict>,
    /// The distances for each set of cells that frozen boxes leave open.
    pub walled_distances: SharedCache<Cells<W>, Arc<Distances>>,
    hotspots: OnceLock<Option<Hotspots<W>>>,
    rooms: Arc<OnceLock<Rooms<W>>>,
    ranges: Arc<OnceLock<Vec<OnceLock<Cells<W>>>>>,
}

impl<const W: usize> Analysis<W> {
    /// The analysis for bringing so many boxes to `targets`, given the distances to them.
    pub fn new(
        maze: Arc<Maze<W>>,
        way: Way,
        boxes: usize,
        targets: Cells<W>,
        distances: Arc<Distances>,
        memory: &MemoryLimit,
    ) -> Self {
        let live = maze.floor.filter(|cell| distances.nearest_from(cell) < UNREACHABLE);
        let codec = Arc::new(KeyCodec::new(maze.size(), live.into_iter().collect()));
        let required = if targets.len() == boxes { targets } else { Cells::NONE };
        Self { required, ..Self::assemble(maze, way, targets, live, distances, codec, memory) }
    }

    /// The analysis for playing the other way, back to these boxes and this player cell.
    pub fn reversed(&self, boxes: Cells<W>, player: Cell, meter: &mut Meter) -> Self {
        let (maze, way, cells) = (self.maze.clone(), self.way.opposite(), Vec::from_iter(boxes));
        let query =
            DistanceQuery { finish: Some(player), ..DistanceQuery::new(way, Some(player), &cells) };
        let distances = Distances::new(&maze, &query).tabulate(cells.len(), &self.memory, meter);
        let live = self.live.filter(|cell| distances.nearest_from(cell) < UNREACHABLE);
        let (distances, codec) = (Arc::new(distances), self.codec.clone());
        let analysis = Self::assemble(maze, way, boxes, live, distances, codec, &self.memory);
        Self { finish: Some(player), ..analysis }
    }

    /// An analysis in which every target is required, and the player may end anywhere.
    fn assemble(
        maze: Arc<Maze<W>>,
        way: Way,
        targets: Cells<W>,
        live: Cells<W>,
        distances: Arc<Distances>,
        codec: Arc<KeyCodec>,
        memory: &MemoryLimit,
    ) -> Self {
        let survives = |push: Push| live.contains(push.to) && distances.survives(push);
        Self {
            live_pushes: PushSet::filtered(&maze, way, live, &survives),
            dead_groups: DeadGroupTables::default(),
            corral_verdicts: SharedCache::new(memory, CORRAL_CACHE_BYTES, |_| 0),
            walled_distances: SharedCache::new(memory, DISTANCE_CACHE_BYTES, |it| it.bytes()),
            hotspots: OnceLock::new(),
            rooms: Arc::default(),
            ranges: Arc::default(),
            memory: memory.clone(),
            charge: Charge::new(memory),
            maze,
            way,
            targets,
            required: targets,
            finish: None,
            distances,
            live,
            codec,
        }
    }

    /// A copy with caches of its own, and without the tables of dead groups, which appear at a time
    /// that depends on the threads. It shares only what costs no ticks to whoever asks first.
    pub fn private_copy(&self) -> Self {
        let memory = &self.memory;
        Self {
            maze: self.maze.clone(),
            distances: self.distances.clone(),
            live_pushes: self.live_pushes.clone(),
            codec: self.codec.clone(),
            memory: memory.clone(),
            charge: Charge::new(memory),
            dead_groups: DeadGroupTables::default(),
            corral_verdicts: SharedCache::private(memory, CORRAL_CACHE_BYTES, |_| 0),
            walled_distances: SharedCache::private(memory, DISTANCE_CACHE_BYTES, |it| it.bytes()),
            hotspots: OnceLock::new(),
            rooms: self.rooms.clone(),
            ranges: self.ranges.clone(),
            ..*self
        }
    }

    /// The distances to each open target, with everything but `open` walled up. With a height, boxes
    /// also keep to the live cells.
    pub fn measure(
        &self,
        open: Cells<W>,
        player: Cell,
        height: Option<&CellMap<i32>>,
        meter: &mut Meter,
    ) -> Distances {
        let (targets, open) = (Vec::from_iter(self.targets & open), &|cell| open.contains(cell));
        let plain = DistanceQuery::new(self.way, Some(player), &targets);
        let zone = &|cell| height.is_none() || self.live.contains(cell);
        let query = DistanceQuery { open, zone, finish: self.finish, height, ..plain };
        Distances::new(&self.maze, &query).tabulate(targets.len(), &self.memory, meter)
    }

    /// The distances to the nearest of any other `targets`, with everything but `open` walled up.
    pub fn measure_to(&self, targets: Cells<W>, open: Cells<W>, player: Cell) -> Distances {
        let targets = Vec::from_iter(targets);
        let plain = DistanceQuery::new(self.way, Some(player), &targets);
        Distances::new(&self.maze, &DistanceQuery { open: &|cell| open.contains(cell), ..plain })
    }

    /// The distances to each cell of a position on the way, or to the targets themselves.
    pub fn distances_to(&self, position: Cells<W>, meter: &mut Meter) -> Arc<Distances> {
        if position == self.targets {
            return self.distances.clone();
        }
        let distances = self.measure_to(position, self.maze.floor, self.maze.floor.lowest());
        Arc::new(distances.tabulate(position.len(), &self.memory, meter))
    }

    pub fn rooms(&self) -> &Rooms<W> {
        self.rooms.get_or_init(|| Rooms::new(&self.maze))
    }

    /// The table of hotspots, which large boards do not have.
    pub fn hotspots(&self, meter: &mut Meter) -> Option<&Hotspots<W>> {
        self.hotspots.get_or_init(|| Hotspots::new(self, meter)).as_ref()
    }

    /// Where a lone box can go on the empty board. On the largest boards, any live cell will do.
    pub fn range(&self, from: Cell) -> Cells<W> {
        if W > MAX_PAIR_TABLE_WORDS {
            return self.live;
        }
        let ranges = self.ranges.get_or_init(|| vec![OnceLock::new(); self.maze.size()]);
        let (floor, meter) = (self.maze.floor, &mut Meter::unlimited());
        let find = || self.range_within(from, floor, &mut MacroSearch::default(), meter);
        *ranges[from.index()].get_or_init(find)
    }

    /// Where a box on `from` can go within `area`, if the player may begin on any side of it.
    pub fn range_within(
        &self,
        from: Cell,
        area: Cells<W>,
        search: &mut MacroSearch<W>,
        meter: &mut Meter,
    ) -> Cells<W> {
        let pushes = [&self.live_pushes; 2];
        search.explore((&self.maze, self.way), (from, area), pushes, &Cells::NONE, meter);
        meter.spend(20 * search.found.len() as u64);
        search.found.iter().map(|found| found.to).collect::<Cells<W>>().with(from)
    }

    /// Finds the macro moves of the box on `from`. The position's pushes are `first`.
    pub fn explore_box(
        &self,
        from: Cell,
        (boxes, region): (Cells<W>, Cells<W>),
        first: &PushSet<W>,
        search: &mut MacroSearch<W>,
        meter: &mut Meter,
    ) {
        let maze = &*self.maze;
        let area = maze.region_after_lifting(from, region, (maze.floor - boxes).with(from));
        let pushes = [first, &self.live_pushes];
        search.explore((maze, self.way), (from, area), pushes, &Cells::NONE, meter);
    }

    /// Whether these boxes, with the player in this region, are a solution.
    #[inline]
    pub fn is_finished(&self, boxes: Cells<W>, region: Cells<W>) -> bool {
        boxes.is_within(self.targets) && self.finish.is_none_or(|finish| region.contains(finish))
    }

    /// The `boxes` that have a live push in a direction, if the player can walk in `region` and
    /// boxes can enter `free`.
    #[inline(always)]
    pub fn movable(
        &self,
        boxes: Cells<W>,
        direction: Direction,
        region: Cells<W>,
        free: Cells<W>,
    ) -> Cells<W> {
        self.maze.steppable(self.way, boxes & self.live_pushes[direction], direction, region, free)
    }

    /// The `boxes` that have a live push in any direction, as [`Analysis::movable`].
    #[inline(never)]
    pub fn any_movable(&self, boxes: Cells<W>, region: Cells<W>, free: Cells<W>) -> Cells<W> {
        let mut any = Cells::NONE;
        self.maze.each_direction(
            #[inline(always)]
            |direction| any |= self.movable(boxes, direction, region, free),
        );
        any
    }

    /// A live push of one of the `boxes`, as for [`Analysis::movable`].
    #[inline(never)]
    pub fn first_push(&self, boxes: Cells<W>, region: Cells<W>, free: Cells<W>) -> Option<Push> {
        let from = self.any_movable(boxes, region, free).first()?;
        let mut pushes = self.live_pushes.of_box(&self.maze, self.way, from);
        pushes.find(|push| push.is_possible(|it| region.contains(it), |it| free.contains(it)))
    }

    /// Writes down every live push that the player can make.
    #[inline(never)]
    pub fn pushes(&self, boxes: Cells<W>, region: Cells<W>, pushes: &mut PushSet<W>) {
        let free = self.maze.floor - boxes;
        pushes.boxes = Cells::NONE;
        self.maze.each_direction(
            #[inline(always)]
            |direction| pushes.set(direction, self.movable(boxes, direction, region, free)),
        );
    }
}
