//! A position as the ranker sees it: its tiles, its routes, and some sets of cells.
//!
//! The sets are kept as plain words, so that whatever reads them is compiled once for all widths.

use std::sync::Arc;

use super::routes::Routes;
use super::supply::Supply;
use super::tiles::{Content, Tiles};
use crate::engine::board::{Cell, Cells, Maze};
use crate::engine::budget::Meter;
use crate::engine::expand::MacroSuccessors;
use crate::engine::problem::Problem;

#[derive(Clone, Copy)]
pub(super) enum Set {
    Target,
    Origin,
    /// The boxes that the player could move before the last move.
    WasMovable,
    /// The cells next to a corral, to one that has an empty target or touches a misplaced box, and to
    /// what the last move opened up.
    ByCorral,
    ByUnfinishedCorral,
    ByGained,
    // As in `Supply`.
    Starved,
    Stranded,
    Outermost,
    Innermost,
    Premature,
    Entrances,
}

/// What distances are measured from, by walking over the empty floor.
#[derive(Clone, Copy)]
pub(super) enum WalkOrigin {
    LastFrom,
    LastTo,
    EmptyTargets,
    MisplacedBoxes,
    /// The starved targets and the stranded boxes.
    Shortfall,
    /// The boxes that alone stand in the way of a route.
    Blockers,
}

const SETS: usize = Set::Entrances as usize + 1;
/// Distances are told apart up to these radii.
const RADII: [u8; 6] = [0, 1, 2, 3, 5, 8];
const DISCS: usize = (WalkOrigin::Blockers as usize + 1) * RADII.len();

pub(super) struct View {
    pub tiles: Tiles,
    pub routes: Routes,
    pub boxes: Vec<Cell>,
    pub movable: Vec<Cell>,
    pub player: Cell,
    pub last_move: Option<(Cell, Cell)>,
    /// Whether the target position is the end of the level.
    pub is_final: bool,
    pub regions: u8,
    pub links: u8,
    /// How many cells the last move opened up, and how many there are of each other kind.
    pub gained: usize,
    pub misplaced: usize,
    pub starved: usize,
    pub stranded: usize,
    pub blockers: Vec<Cell>,
    /// The boxes for each 24 live cells, and the player's region in eighths of the free floor.
    pub density: usize,
    pub freedom: usize,
    /// For each word of the board, that word of each set and then of each disc.
    sets: Vec<[u64; SETS + DISCS]>,
}

impl View {
    #[inline]
    pub fn has(&self, set: Set, cell: Cell) -> bool {
        self.bit(set as usize, cell) != 0
    }

    /// How many of the first `N` radii around a source fall short of a cell.
    #[inline]
    pub fn distance<const N: usize>(&self, source: WalkOrigin, cell: Cell) -> usize {
        let first = SETS + source as usize * RADII.len();
        N - (first..first + N).map(|at| self.bit(at, cell)).sum::<usize>()
    }

    #[inline]
    fn bit(&self, set: usize, cell: Cell) -> usize {
        (self.sets[cell.index() / 64][set] >> (cell.index() % 64) & 1) as usize
    }
}

/// Keeps a [`View`] up to date.
pub(super) struct Viewer<const W: usize> {
    pub view: View,
    pub problem: Arc<Problem<W>>,
    pub target: Cells<W>,
    boxes: Cells<W>,
    region: Cells<W>,
}

impl<const W: usize> Viewer<W> {
    pub fn new(problem: &Arc<Problem<W>>, target: Cells<W>, meter: &mut Meter) -> Self {
        let (maze, is_final) = (&*problem.maze, target == problem.targets);
        meter.spend(150 * maze.cells.len() as u64);
        let view = View {
            tiles: Tiles::new(maze),
            routes: Routes::new(maze, problem.distances_to(target, meter)),
            boxes: Vec::new(),
            movable: Vec::new(),
            player: Cell::WALL,
            last_move: None,
            is_final,
            regions: 0,
            links: 0,
            gained: 0,
            misplaced: 0,
            starved: 0,
            stranded: 0,
            blockers: Vec::new(),
            density: 24 * problem.origin.len() / problem.live.len().max(1),
            freedom: 0,
            sets: vec![[0; SETS + DISCS]; W],
        };
        let (problem, boxes, region) = (problem.clone(), Cells::NONE, Cells::NONE);
        let mut viewer = Self { view, problem, target, boxes, region };
        viewer.redraw(maze.floor);
        viewer
    }

    fn redraw(&mut self, cells: Cells<W>) {
        for cell in cells {
            self.view.tiles.contents[cell] =
                match (self.boxes.contains(cell), self.target.contains(cell)) {
                    (true, true) => Content::PlacedBox,
                    (true, false) => Content::MisplacedBox,
                    (false, true) => Content::EmptyTarget,
                    _ if self.problem.live.contains(cell) => Content::Live,
                    _ => Content::Dead,
                };
        }
    }

    #[inline(never)]
    pub fn look_at(&mut self, position: &mut MacroSuccessors<W>, meter: &mut Meter) {
        let (boxes, region, target) = (position.state.boxes, position.region, self.target);
        let changed = std::mem::replace(&mut self.boxes, boxes) ^ boxes;
        self.redraw(changed);
        for cell in std::mem::replace(&mut self.region, region) ^ region {
            self.view.tiles.in_region[cell] ^= true;
        }
        let (problem, view) = (&*self.problem, &mut self.view);
        let (maze, way) = (&*problem.maze, problem.way);
        view.boxes.clear();
        view.boxes.extend(boxes);
        view.movable.clear();
        view.movable.extend(position.movable());
        (view.player, view.regions, view.links) =
            (position.state.player, position.regions, position.links);
        view.routes.update((maze, way), (&view.boxes, view.player), meter);

        let (before, old_region) = position.previous.unwrap_or((boxes, region));
        let (last_from, last_to, gained) = (before - boxes, boxes - before, region - old_region);
        let supply = Supply::new((maze, way), [boxes, region, target], meter);
        view.last_move = last_from.first().zip(last_to.first());
        [view.gained, view.misplaced, view.starved, view.stranded] =
            [gained, boxes - target, supply.starved, supply.stranded].map(|cells| cells.len());
        let is_premature = |cell| supply.premature.contains(cell);
        view.routes.find_delays(&view.tiles, &is_premature, &mut view.blockers, meter);
        let (corrals, by_misplaced) = (maze.floor - boxes - region, maze.spread(boxes - target));
        view.freedom = 8 * region.len() / (maze.cells.len() - view.boxes.len());
        position.marks = [target - boxes, by_misplaced];
        let sets: [_; SETS] = [
            target,
            problem.origin,
            problem.any_movable(before, old_region, maze.floor - before),
            maze.spread(corrals),
            maze.spread(maze.flood((target | by_misplaced) & corrals, corrals)),
            maze.spread(gained),
            supply.starved,
            supply.stranded,
            supply.outermost,
            supply.innermost,
            supply.premature,
            supply.entrances,
        ];
        sets.iter().enumerate().for_each(|(at, set)| write_set(set, at, &mut view.sets));
        let shortfall = supply.starved | supply.stranded;
        let blockers = view.blockers.iter().copied().collect();
        let sources = [last_from, last_to, target - boxes, boxes - target, shortfall, blockers];
        for (at, source) in sources.into_iter().enumerate() {
            // The ranker reads the largest disc only around the ends of the last move.
            let radii = &RADII[..RADII.len() - usize::from(at > WalkOrigin::LastTo as usize)];
            write_discs(maze, (source, radii), SETS + at * RADII.len(), &mut view.sets);
        }
        meter.spend(10 * maze.flood_ticks() + 5 * view.boxes.len() as u64);
    }
}

#[inline]
fn write_set<const W: usize>(set: &Cells<W>, at: usize, sets: &mut [[u64; SETS + DISCS]]) {
    sets.iter_mut().zip(&set.0).for_each(|(words, &word)| words[at] = word);
}

/// Writes the discs of each radius around some cells, as the sets from `first` on.
#[inline(never)]
fn write_discs<const W: usize>(
    maze: &Maze<W>,
    (mut disc, radii): (Cells<W>, &[u8]),
    first: usize,
    sets: &mut [[u64; SETS + DISCS]],
) {
    let (mut reached, is_empty) = (0, disc.is_empty());
    for (at, &radius) in (first..).zip(radii) {
        while reached < radius && !is_empty {
            (disc, reached) = (maze.spread(disc), reached + 1);
        }
        write_set(&disc, at, sets);
    }
}
