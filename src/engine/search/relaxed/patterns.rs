//! The search for patterns: a few of the start's boxes that have much excess when played alone.
//!
//! Most boxes have no part in a tangle, and only multiply the positions of its search. Taking a box
//! off never raises the excess of the others, so every solution has a pattern's excess among that
//! pattern's boxes. The excesses of patterns that share no box add up.
//!
//! Patterns are found in rounds, much as by Junghanns and Schaeffer (2001). A round adds boxes to a
//! known pattern until the excess rises, and then lifts each box that the rise does not need. Those
//! choices are random, and no bound rests on them.

use std::cmp::Reverse;
use std::sync::Arc;

use fastrand::Rng;

use super::packing::{BoxNumber, KnownPatterns, Packing, Pattern, excess_of};
use super::table::{DEAD, Table, less};
use super::tiers::ExcessSearch;
use crate::engine::board::Cell;
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::Edges;
use crate::engine::parameters;
use crate::engine::store::KeyId;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The boxes are searched for more excess. If they have none, another box is added.
    Growing,
    /// The boxes are searched for the same excess, without one that is lifted.
    Shrinking { lifted: BoxNumber },
}

struct Round {
    /// The boxes that are being searched, and the excess to beat or to keep.
    pattern: Pattern,
    stage: Stage,
    /// The boxes still to add or to lift, the next one last.
    untried: Vec<BoxNumber>,
    /// The most nodes of one search.
    nodes: u64,
}

pub(super) struct PatternSearch {
    /// The positions that every solution begins with one of. They differ only in the player's region.
    pub starts: Vec<KeyId>,
    /// The least sum of the boxes' values in any of them.
    values: u32,
    /// The cells of the boxes that have no free run to a target, by their numbers.
    pub tangled: Vec<Cell>,
    known: KnownPatterns,
    /// The patterns that this search has found, until the other shards are told.
    pub news: Vec<Arc<Pattern>>,
    round: Option<Round>,
    search: ExcessSearch,
    /// The count of nodes when the round's present search began.
    first_node: u64,
    random: Rng,
}

impl PatternSearch {
    /// A level that starts solved has no tangled boxes, as its first push is not known.
    pub fn new(
        table: &mut Table,
        seed: u64,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let mut openings = Edges::new(memory);
        table.game.openings(&mut openings)?;
        let (mut starts, mut values, mut tangled) = (Vec::new(), DEAD, Vec::new());
        let has_pushes = openings.steps.iter().any(|opening| opening.push.is_some());
        for (key, opening) in openings.iter() {
            starts.push(table.insert(key)?);
            values = values.min(opening.excess);
        }
        for &start in starts.iter().filter(|_| !has_pushes) {
            if let Some(core) = table.core(start, meter)? {
                table.game.codec().each_box(table.keys.key(core), |cell| tangled.push(cell));
            }
            meter.poll()?;
        }
        tangled.sort_unstable();
        tangled.dedup();
        let (known, search) = (KnownPatterns::new(tangled.len()), ExcessSearch::relaxed(memory));
        let (news, random) = (Vec::new(), Rng::with_seed(seed));
        Ok(Self {
            starts,
            values,
            tangled,
            known,
            news,
            round: None,
            search,
            first_node: 0,
            random,
        })
    }

    pub fn best(&self) -> &Packing {
        &self.known.best
    }

    /// A good packing, at random.
    pub fn draw(&mut self, meter: &mut Meter) -> Packing {
        self.known.complete(Packing::new(), &mut self.random, meter)
    }

    /// The pushes that every solution needs.
    pub fn bound(&self, table: &Table) -> u32 {
        less(self.values.saturating_add(excess_of(self.best())), table.game.surplus())
    }

    pub fn bytes(&self) -> usize {
        self.search.bytes()
    }

    /// Takes over a pattern that has been proven in the same game.
    pub fn learn(&mut self, pattern: &Arc<Pattern>, meter: &mut Meter) -> bool {
        self.known.add(pattern, &mut self.random, meter)
    }

    /// Takes one position, and begins the next search if that was the last. There must be a tangled
    /// box. After an error the search is of no use.
    pub fn step(&mut self, table: &mut Table, meter: &mut Meter) -> Result<(), Halt> {
        if let Some(round) = &self.round {
            let is_decided = !self.search.step(table, meter)? || self.search.is_over();
            let nodes = self.search.nodes() - self.first_node;
            if !is_decided && nodes < round.nodes {
                return Ok(());
            }
            let excess = self.search.end(table, meter);
            let round = self.round.take().filter(|it| is_decided || it.stage != Stage::Growing);
            self.round = round.and_then(|round| self.go_on(round, (excess, nodes), meter));
        }
        let round = self.round.take().unwrap_or_else(|| self.new_round(table, meter));
        self.begin_search(&round, table, meter)?;
        self.round = Some(round);
        meter.poll()
    }

    /// A round from one pattern of a packing or from a lone box, which mostly leaves the boxes of the
    /// packing's other patterns alone.
    fn new_round(&mut self, table: &Table, meter: &mut Meter) -> Round {
        let Self { known, tangled, random, .. } = self;
        let mut others = known.draw(random, meter);
        let mut pattern = Pattern::default();
        if !others.is_empty() && random.u64(..100) >= parameters::fresh_pattern_percent() {
            let base = others.swap_remove(random.usize(..others.len()));
            pattern = Pattern { parts: vec![base.clone()], ..Pattern::clone(&base) };
        }
        let mut is_free = vec![true; tangled.len()];
        if random.u64(..100) >= parameters::rival_pattern_percent() {
            others.iter().flat_map(|it| &it.boxes).for_each(|&number| is_free[number] = false);
        }
        pattern.boxes.iter().for_each(|&number| is_free[number] = false);
        let mut untried = Vec::from_iter((0..tangled.len()).filter(|&number| is_free[number]));
        if pattern.boxes.is_empty() {
            let seed = random.choice(&untried).copied();
            let seed = seed.unwrap_or_else(|| random.usize(..tangled.len()));
            untried.retain(|&number| number != seed);
            pattern.boxes.push(seed);
        }
        let graph = table.game.graph();
        let walks = graph.walks(&Vec::from_iter(pattern.boxes.iter().map(|&it| tangled[it])), &[]);
        meter.spend(10 * graph.cells.len() as u64);
        untried.sort_by_cached_key(|&number| {
            Reverse((u64::from(walks[tangled[number]]) + 1).pow(2) * random.u64(1..1024))
        });
        let nodes = self.search.nodes() / parameters::pattern_search_parts();
        let nodes = nodes + parameters::least_pattern_nodes();
        pattern.boxes.extend(untried.pop());
        Round { pattern, stage: Stage::Growing, untried, nodes }
    }

    fn begin_search(
        &mut self,
        round: &Round,
        table: &mut Table,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (Pattern { boxes, excess, parts }, guide) = (&round.pattern, &mut self.search.guide);
        guide.roster.reset(parts);
        guide.cells = vec![Cell::WALL; self.tangled.len()];
        boxes.iter().for_each(|&number| guide.cells[number] = self.tangled[number]);
        guide.credit = 0;
        let cells = Vec::from_iter(boxes.iter().map(|&number| self.tangled[number]));
        let starts = self.starts.iter().map(|&start| table.subset(start, &cells, meter));
        let starts: Vec<_> = starts.collect::<Result<_, _>>()?;
        self.first_node = self.search.nodes();
        self.search.begin(
            table,
            &starts,
            excess.saturating_add((round.stage == Stage::Growing).into()),
        )
    }

    /// The round after a search that has proven this excess in so many nodes, unless it is over.
    fn go_on(
        &mut self,
        mut round: Round,
        (excess, nodes): (u32, u64),
        meter: &mut Meter,
    ) -> Option<Round> {
        let pattern = &mut round.pattern;
        match round.stage {
            Stage::Growing if excess <= pattern.excess => {
                pattern.boxes.push(round.untried.pop()?);
                return Some(round);
            }
            Stage::Shrinking { lifted } if excess < pattern.excess => pattern.boxes.push(lifted),
            stage => {
                pattern.excess = excess;
                let proven = Arc::new(pattern.clone());
                let is_new = self.learn(&proven, meter);
                self.news.extend(is_new.then_some(proven));
                if stage == Stage::Growing {
                    if !is_new {
                        return (excess != DEAD).then_some(round);
                    }
                    round.untried.clone_from(&pattern.boxes);
                    self.random.shuffle(&mut round.untried);
                    round.nodes = 2 * nodes + parameters::least_pattern_nodes();
                }
            }
        }
        let lifted = round.untried.pop()?;
        round.pattern.boxes.retain(|&number| number != lifted);
        Some(Round { stage: Stage::Shrinking { lifted }, ..round })
    }
}
