//! The searches for a certificate, which take turns: from the start, from the goals, and for each of
//! these a second one from the other end, which adds what the first has not counted.
//!
//! They are the searches of [the relaxed proof](crate::engine::search::relaxed). But a first search
//! is charged only for the excess on which its written lemmas rely, and not for every push that it made.

use super::write::{FirstPart, ProofDraft};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::RelaxedGame;
use crate::engine::search::relaxed::{ExcessSearch, GuidedSearch, PatternSettings, Table, less};

/// A first search in the relaxed game gets this many times the work of its second.
const SECOND_SLOWDOWN: u64 = 2;
/// The real game seldom raises the bound of a large level, so once a first search has gone on to that
/// game, its second gets this many times its work.
const EXACT_SLOWDOWN: u64 = 4;

/// The search of the relaxed game, or that of the real one which follows it.
enum Search {
    Relaxed(Box<GuidedSearch>),
    Exact(Box<ExcessSearch>),
}

impl Search {
    fn of_all_boxes(&self) -> &ExcessSearch {
        match self {
            Self::Relaxed(search) => &search.whole,
            Self::Exact(search) => search,
        }
    }
}

/// One search, and what it has proven.
pub(super) struct Prover {
    pub draft: ProofDraft,
    search: Search,
    wanted: u32,
    patterns: PatternSettings,
    is_over: bool,
    memory: MemoryLimit,
}

impl Prover {
    /// A search for a bound on pushes, of which a first part may give a share.
    pub fn new(
        game: Box<dyn RelaxedGame>,
        first: Option<FirstPart>,
        wanted: u32,
        patterns: PatternSettings,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let mut draft = ProofDraft { first, table: Table::new(game, memory)?, bound: 0 };
        let share = draft.share();
        let search =
            GuidedSearch::new(&mut draft.table, less(wanted, share), patterns, memory, meter)?;
        draft.bound = share.saturating_add(search.whole.bound()).min(wanted);
        let search = Search::Relaxed(Box::new(search));
        Ok(Self { draft, search, wanted, patterns, is_over: false, memory: memory.clone() })
    }

    fn is_exact(&self) -> bool {
        matches!(self.search, Search::Exact(_))
    }

    /// Takes one position: in the relaxed game until that is solved, and then in the real one. In a
    /// second part most pushes cost nothing, so it keeps to the relaxed game.
    ///
    /// The draft holds even after an error.
    pub fn step(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let (is_exact, table) = (self.is_exact(), &mut self.draft.table);
        let has_taken = match &mut self.search {
            Search::Relaxed(search) => search.step(table, meter)?,
            Search::Exact(search) => search.step(table, meter)?,
        };
        if has_taken {
            table.game.prepare(meter)?;
        } else if !is_exact && self.draft.first.is_none() {
            self.search =
                Search::Exact(Box::new(ExcessSearch::exact(table, self.wanted, &self.memory)?));
        } else {
            self.is_over = true;
        }
        let search = self.search.of_all_boxes();
        let bound = self.draft.share().saturating_add(search.bound()).min(self.wanted);
        if bound > self.draft.bound {
            search.record(&mut self.draft.table, meter);
            self.draft.bound = bound;
        }
        Ok(())
    }

    /// Takes steps until none is left, or the meter has counted so many nodes.
    pub fn run(&mut self, nodes: u64, meter: &mut Meter) -> Result<(), Halt> {
        while !self.is_over() && meter.nodes < nodes {
            check_running(meter)?;
            self.step(meter)?;
        }
        Ok(())
    }

    /// Whether no step is left to take.
    pub fn is_over(&self) -> bool {
        self.is_over || self.draft.bound == self.wanted
    }

    /// The search from the other end that adds to this one's present bound, if there can be one.
    pub fn second(&mut self, meter: &mut Meter) -> Result<Option<Self>, Halt> {
        let ProofDraft { table, bound, .. } = &mut self.draft;
        let first = match FirstPart::new(table, *bound, &self.memory, meter) {
            Err(Halt::Overflow) => return Ok(None),
            first => first?,
        };
        let game = table.game.remainder(&|push| first.counted(push), meter);
        game.map(|game| {
            Self::new(game, Some(first), self.wanted, self.patterns, &self.memory, meter)
        })
        .transpose()
    }
}

/// The search from one end, and the second search that adds to it.
struct EndSearches {
    first: Prover,
    second: Option<Prover>,
    /// The first's bound and clock when the second last began.
    bound_at_restart: u32,
    clock_at_restart: u64,
    /// The ticks of each, multiplied by its slowdown at the time. The one furthest behind runs next.
    first_clock: u64,
    second_clock: u64,
}

impl EndSearches {
    fn new(first: Prover) -> Self {
        Self {
            bound_at_restart: first.draft.bound,
            first,
            second: None,
            clock_at_restart: 0,
            first_clock: 0,
            second_clock: 0,
        }
    }

    fn clock(&self) -> u64 {
        self.first_clock.min(self.second_clock)
    }

    /// Does a little work, and returns the draft of a second search that gives way to a new one.
    fn advance(&mut self, meter: &mut Meter) -> Result<Option<ProofDraft>, Halt> {
        let (ticks, is_exact) = (meter.ticks, self.first.is_exact());
        if self.first_clock <= self.second_clock {
            self.first.step(meter)?;
            self.first_clock += (meter.ticks - ticks) * if is_exact { EXACT_SLOWDOWN } else { 1 };
            return Ok(None);
        }
        // A rise of the first's bound restarts the second, but not before the first's work has doubled.
        let running = self.second.as_mut().filter(|second| !second.is_over());
        let is_due = running.is_none() || self.first_clock >= 2 * self.clock_at_restart;
        let mut replaced = None;
        if is_due && self.first.draft.bound > self.bound_at_restart {
            (self.bound_at_restart, self.clock_at_restart) =
                (self.first.draft.bound, self.first_clock);
            replaced = std::mem::replace(&mut self.second, self.first.second(meter)?);
        } else if let Some(second) = running {
            second.step(meter)?;
        } else {
            self.second_clock = self.first_clock;
        }
        self.second_clock += (meter.ticks - ticks) * if is_exact { 1 } else { SECOND_SLOWDOWN };
        Ok(replaced.map(|second| second.draft))
    }
}

/// All the searches for one level.
pub(super) struct ProofSearch {
    forward: EndSearches,
    backward: Option<EndSearches>,
    /// The best of the second searches that have given way.
    replaced: Option<ProofDraft>,
}

impl ProofSearch {
    pub fn new(forward: Prover) -> Self {
        Self { forward: EndSearches::new(forward), backward: None, replaced: None }
    }

    /// Searches until the bound is the wanted one or the optimum. The search from the start is alone
    /// for the nodes of its `head_start`, and for good if the level cannot be played backwards.
    pub fn run(&mut self, head_start: u64, meter: &mut Meter) -> Result<(), Halt> {
        let forward = &mut self.forward.first;
        forward.run(head_start, meter)?;
        if forward.is_over() {
            return Ok(());
        }
        let Some(game) = forward.draft.table.game.reversed(meter) else {
            return forward.run(u64::MAX, meter);
        };
        let wanted = forward.wanted;
        let backward = EndSearches::new(Prover::new(
            game,
            None,
            wanted,
            forward.patterns,
            &forward.memory,
            meter,
        )?);
        let (forward, backward) = (&mut self.forward, self.backward.insert(backward));
        let is_done = |end: &EndSearches| {
            end.first.is_over() || end.second.as_ref().is_some_and(|it| it.draft.bound == wanted)
        };
        while !is_done(forward) && !is_done(backward) {
            check_running(meter)?;
            let end =
                if forward.clock() <= backward.clock() { &mut *forward } else { &mut *backward };
            if let Some(draft) = end.advance(meter)?
                && self.replaced.as_ref().is_none_or(|best| draft.bound > best.bound)
            {
                self.replaced = Some(draft);
            }
        }
        Ok(())
    }

    /// The draft with the highest bound. Among equals, one part comes before two, and pushing before pulling.
    pub fn into_best(self) -> ProofDraft {
        let Self { forward, backward, replaced } = self;
        let (first, second) = backward.map(|end| (end.first, end.second)).unzip();
        let others = [first, forward.second, second.flatten()].into_iter().flatten();
        let drafts = others.map(|prover| prover.draft).chain(replaced);
        drafts.fold(forward.first.draft, |best, it| if it.bound > best.bound { it } else { best })
    }
}

fn check_running(meter: &Meter) -> Result<(), Halt> {
    if meter.is_running() { Ok(()) } else { Err(Halt::Stopped) }
}
