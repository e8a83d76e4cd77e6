//! The first task of every run: study the level, and choose the searches.

use std::sync::{Arc, OnceLock};

use super::{Algorithm, Options, classical, portfolio, proofs};
use crate::board::{CellGraph, Course, Maze, State, Way, with_width};
use crate::budget::{MemoryLimit, Meter, OutOfMemory};
use crate::deadlock::GroupBuilder;
use crate::expand::{Settings, Track};
use crate::level::Rules;
use crate::search::{Flow, Incumbent, Member, Phase, Task, later};

/// About how many floods it takes to judge one pair or triple.
const FLOODS_PER_GROUP: u64 = 4;

pub(super) fn member(options: &Options) -> Member {
    Member::new("preparation", Phase::Prove, Box::new(Setup(options.clone())))
}

struct Setup(Options);

impl Task for Setup {
    fn step(&mut self, _meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory> {
        if incumbent.level.has_labels() || incumbent.level.players().len() > 1 {
            return super::variants::members(&self.0, incumbent).map(Flow::Done);
        }
        let floor = CellGraph::new(&incumbent.level, incumbent.rules);
        with_width!(floor, W => members::<W>(floor, &self.0, incumbent)).map(Flow::Done)
    }
}

fn members<const W: usize>(
    floor: CellGraph,
    options: &Options,
    incumbent: &Incumbent,
) -> Result<Vec<Member>, OutOfMemory> {
    let maze = Arc::new(Maze::<W>::new(&incumbent.level, floor));
    let course = if incumbent.rules == Rules::PullWithoutJump {
        let (start, home) = (State { boxes: maze.goals, ..maze.start }, maze.start.boxes);
        if start.boxes.contains(start.player) {
            incumbent.prove_unsolvable();
            return Ok(Vec::new());
        }
        Course::between(maze, Way::Pull, start, home, options.prepare)
    } else {
        Course::forward(maze, options.prepare)
    };
    let tracks = Arc::new(Tracks::new(course));
    let mut members = match options.algorithm {
        Algorithm::Automatic if options.prepare && options.first_solution => {
            vec![portfolio::member(&tracks, options)]
        }
        Algorithm::Automatic if options.prepare => proofs::members(&tracks, options)
            .into_iter()
            .chain([portfolio::member(&tracks, options)])
            .chain((!options.metric.moves_first()).then(|| portfolio::thrifty(&tracks, options)))
            .collect(),
        Algorithm::AStar if options.prepare => proofs::members(&tracks, options),
        _ => classical::members(&tracks.forward, options),
    };
    members.extend(classical::zero_space(&tracks.forward, options, incumbent));
    members.extend(table_builders(&tracks.forward, &options.memory));
    Ok(members)
}

/// The two directions in which a level can be searched.
pub(super) struct Tracks<const W: usize> {
    pub forward: Arc<Track<W>>,
    backward: OnceLock<Arc<Track<W>>>,
}

impl<const W: usize> Tracks<W> {
    pub fn new(course: Course<W>) -> Self {
        Self { forward: Track::new(course), backward: OnceLock::new() }
    }

    /// The backward track, and for the first caller the members that build its tables. There is
    /// none with spare goals, nor for reverse play without a jump.
    pub fn backward(&self, options: &Options) -> (Option<&Arc<Track<W>>>, Vec<Member>) {
        let (course, mut builders) = (&self.forward.course, Vec::new());
        let build = || {
            let track = Track::new(course.reversed());
            builders = table_builders(&track, &options.memory);
            track
        };
        let exists = course.way == Way::Push && !course.required.is_empty();
        (exists.then(|| self.backward.get_or_init(build)), builders)
    }
}

pub(super) fn settings(options: &Options, count_walks: bool) -> Settings {
    let (memory, observer) = (options.memory.clone(), options.observer.clone());
    Settings { count_walks, freeze: options.freeze, corrals: options.corrals, memory, observer }
}

/// The members that build a track's dead pairs and triples. Each waits until the searches have
/// done about as much work as it will take, so an easy level never pays for them.
fn table_builders<const W: usize>(track: &Arc<Track<W>>, memory: &MemoryLimit) -> Vec<Member> {
    let mut members = Vec::new();
    for (name, size) in [("the table of dead pairs", 2), ("the table of dead triples", 3)] {
        let count = GroupBuilder::count(&track.course, size);
        let is_useful = track.course.distances.is_some() && track.course.origin.len() > size;
        if is_useful && count * W * 8 <= (memory.bytes() / 16).min(64 << 20) {
            let delay = count as u64 * track.course.maze.flood_ticks() * FLOODS_PER_GROUP;
            let (track, memory) = (track.clone(), memory.clone());
            let build = move || {
                Ok(Tables {
                    builder: Some(GroupBuilder::new(&track.course, size, &memory)?),
                    track,
                })
            };
            members.push(Member::new(name, Phase::Support, later(build)).after(delay).share(30));
        }
    }
    members
}

struct Tables<const W: usize> {
    track: Arc<Track<W>>,
    builder: Option<GroupBuilder<W>>,
}

impl<const W: usize> Task for Tables<W> {
    fn step(&mut self, meter: &mut Meter, _findings: &Incumbent) -> Result<Flow, OutOfMemory> {
        let (course, groups) = (&self.track.course, &self.track.lore.groups);
        let Some(mut builder) = self.builder.take() else { return Ok(Flow::DONE) };
        if builder.advance(course, groups, meter)? {
            builder.publish(groups);
            return Ok(Flow::DONE);
        }
        self.builder = Some(builder);
        Ok(Flow::Running)
    }
}
