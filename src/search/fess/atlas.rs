//! What the searches of the automatic engine share about a level.

use std::sync::{Arc, OnceLock};

use crate::board::{Cell, CellMap, Cells, Course, MacroSearch, Maze, Rooms, Way};
use crate::budget::OutOfMemory;
use crate::expand::{Settings, Track};
use crate::search::{Perimeter, PerimeterHandle};

/// Finding the hotspots takes time cubic in the level's size. Beyond this they are left out.
const MAX_HOTSPOT_CELLS: usize = 450;

pub(crate) struct Atlas<const W: usize> {
    pub forward: Arc<Track<W>>,
    /// There is no backward course with spare goals, nor for reverse play.
    pub backward: Option<(Arc<Track<W>>, Arc<Perimeter>)>,
    pub settings: Settings,
    pub(super) rooms: Rooms<W>,
    /// For each way, where a lone box can go from each cell.
    ranges: [Vec<OnceLock<Cells<W>>>; 2],
    hotspots: OnceLock<Hotspots<W>>,
}

/// A cell obstructs another if a box on it keeps a box on the other from some goal.
pub(super) struct Hotspots<const W: usize> {
    pub obstructs: CellMap<Cells<W>>,
    pub obstructed_by: CellMap<Cells<W>>,
}

impl<const W: usize> Atlas<W> {
    pub fn new(
        forward: Arc<Track<W>>,
        backward: Option<Arc<Track<W>>>,
        settings: Settings,
    ) -> Result<Arc<Self>, OutOfMemory> {
        let (course, speller) = (&forward.course, forward.clone());
        let moves_along =
            Box::new(move |keys: &[u64]| speller.course.moves_along(speller.course.unpack(keys)));
        let backward = match backward {
            Some(track) => {
                Some((track, Perimeter::new(course.codec.words(), &settings.memory, moves_along)?))
            }
            None => None,
        };
        let ranges =
            [(); 2].map(|()| vec![OnceLock::new(); if W <= 16 { course.maze.size() } else { 0 }]);
        Ok(Arc::new(Self {
            rooms: Rooms::new(&course.maze),
            ranges,
            hotspots: OnceLock::new(),
            backward,
            forward,
            settings,
        }))
    }

    pub(super) fn maze(&self) -> &Maze<W> {
        &self.forward.course.maze
    }

    pub fn track(&self, way: Way) -> &Arc<Track<W>> {
        match &self.backward {
            Some((backward, _)) if way == Way::Pull => backward,
            _ => &self.forward,
        }
    }

    pub fn perimeter_handle(&self, way: Way) -> Option<PerimeterHandle> {
        self.backward.as_ref().map(|(_, perimeter)| PerimeterHandle::new(perimeter, way))
    }

    /// Where a lone box can go on the empty board. On the largest boards, any live cell will do.
    pub(super) fn range(&self, way: Way, from: Cell) -> Cells<W> {
        let course = &self.track(way).course;
        let Some(known) = self.ranges[way as usize].get(from.index()) else { return course.live };
        *known.get_or_init(|| range(course, from, course.maze.floor, &mut MacroSearch::default()))
    }

    pub(super) fn hotspots(&self) -> &Hotspots<W> {
        self.hotspots.get_or_init(|| Hotspots::new(&self.forward.course))
    }
}

/// Where a box on `from` can go within `area`, if the player may begin on any side of it.
pub(super) fn range<const W: usize>(
    course: &Course<W>,
    from: Cell,
    area: Cells<W>,
    macros: &mut MacroSearch<W>,
) -> Cells<W> {
    macros.explore(&course.maze, course.way, from, area, &course.live_pushes, &course.live_pushes);
    macros.found.iter().map(|(haul, _)| haul.to).collect::<Cells<W>>().with(from)
}

impl<const W: usize> Hotspots<W> {
    fn new(course: &Course<W>) -> Self {
        let maze = &*course.maze;
        let size = if W <= 16 { maze.size() } else { 0 };
        let mut hotspots = Self {
            obstructs: CellMap::new(size, Cells::NONE),
            obstructed_by: CellMap::new(size, Cells::NONE),
        };
        let cells = course.live - course.targets;
        if cells.len() > MAX_HOTSPOT_CELLS || size == 0 {
            return hotspots;
        }
        let reachable =
            |open| course.measure_to(course.targets, open, course.targets.lowest()).reachable(maze);
        let unobstructed = reachable(maze.floor);
        for wall in cells {
            let left = reachable(maze.floor.without(wall));
            hotspots.obstructs[wall] =
                cells.without(wall).filter(|cell| left[cell] != unobstructed[cell]);
            for cell in hotspots.obstructs[wall] {
                hotspots.obstructed_by[cell].insert(wall);
            }
        }
        hotspots
    }

    /// The boxes that obstruct another.
    pub fn among(&self, boxes: Cells<W>) -> Cells<W> {
        if W > 16 { Cells::NONE } else { boxes.filter(|cell| self.obstructs[cell].meets(boxes)) }
    }

    /// How many there are once a box on `cell` joins `others`, of which `hot` obstruct each other.
    #[inline]
    pub fn count_with(&self, others: Cells<W>, hot: Cells<W>, cell: Cell) -> usize {
        if W > 16 {
            0
        } else {
            (hot | self.obstructed_by[cell] & others).len()
                + usize::from(self.obstructs[cell].meets(others))
        }
    }
}
