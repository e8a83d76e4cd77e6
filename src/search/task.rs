//! The protocol between a search and the scheduler.

use super::Incumbent;
use crate::budget::{Meter, OutOfMemory};
use crate::deadlock::PruningCounts;

/// What becomes of a task after a slice.
pub(crate) enum Flow {
    Running,
    /// It is over, and these take its place.
    Done(Vec<Member>),
}

impl Flow {
    pub const DONE: Self = Self::Done(Vec::new());
}

/// What a task holds, and what it has cut off.
#[derive(Clone, Copy, Default)]
pub(crate) struct Statistics {
    pub stored: u64,
    pub bytes: u64,
    pub pruned: PruningCounts,
}

pub(crate) trait Task: Send {
    /// Works until the meter is spent, and tells `incumbent` what it finds and proves.
    /// After running out of memory, a task is not called again.
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory>;

    fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}

/// When a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Until there is a solution.
    Seek,
    /// Once there is a solution.
    Refine,
    /// Once the first count of the metric is proven.
    TieBreak,
    /// Throughout.
    Prove,
    /// As long as some task of another phase does.
    Support,
}

/// A task and its claim on the threads.
pub(crate) struct Member {
    pub name: &'static str,
    pub phase: Phase,
    /// How much work it gets, relative to the others. The usual share is 10.
    pub share: u64,
    /// How many ticks a member with the usual share gets before this one begins.
    pub delay: u64,
    pub task: Box<dyn Task>,
}

impl Member {
    pub const USUAL_SHARE: u64 = 10;

    pub fn new(name: &'static str, phase: Phase, task: Box<dyn Task>) -> Self {
        Self { name, phase, share: Self::USUAL_SHARE, delay: 0, task }
    }

    #[must_use]
    pub fn share(self, share: u64) -> Self {
        Self { share, ..self }
    }

    #[must_use]
    pub fn after(self, delay: u64) -> Self {
        Self { delay, ..self }
    }
}

/// A search that could not be set up has nothing to do.
impl<T: Task> Task for Option<T> {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory> {
        self.as_mut().map_or(Ok(Flow::DONE), |task| task.step(meter, incumbent))
    }

    fn statistics(&self) -> Statistics {
        self.as_ref().map(T::statistics).unwrap_or_default()
    }
}

/// A task that is built when it first runs, so that a level solved before then never pays for it.
pub(crate) fn later<T: Task + 'static>(
    build: impl FnOnce() -> Result<T, OutOfMemory> + Send + 'static,
) -> Box<dyn Task> {
    let build = move || Ok(Box::new(build()?) as Box<dyn Task>);
    Box::new(Later { build: Some(Box::new(build)), task: None })
}

type Build = Box<dyn FnOnce() -> Result<Box<dyn Task>, OutOfMemory> + Send>;

struct Later {
    build: Option<Build>,
    task: Option<Box<dyn Task>>,
}

impl Task for Later {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, OutOfMemory> {
        if let Some(build) = self.build.take() {
            self.task = Some(build()?);
        }
        self.task.as_mut().map_or(Ok(Flow::DONE), |task| task.step(meter, incumbent))
    }

    fn statistics(&self) -> Statistics {
        self.task.as_ref().map(|task| task.statistics()).unwrap_or_default()
    }
}

/// A task that does nothing but call in more members, when its turn comes.
pub(crate) fn spawn(
    call: impl FnOnce() -> Result<Vec<Member>, OutOfMemory> + Send + 'static,
) -> Box<dyn Task> {
    Box::new(Spawn(Some(call)))
}

struct Spawn<F>(Option<F>);

impl<F: FnOnce() -> Result<Vec<Member>, OutOfMemory> + Send> Task for Spawn<F> {
    fn step(&mut self, _meter: &mut Meter, _findings: &Incumbent) -> Result<Flow, OutOfMemory> {
        self.0.take().map_or(Ok(Vec::new()), |call| call()).map(Flow::Done)
    }
}
