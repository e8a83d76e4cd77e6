//! Makes one level: tries rooms until one passes every test of the order, or the limits end.

use super::backward::{BackwardSearch, MOST_BOXES, MOST_FLOOR};
use super::evolve::Evolution;
use super::obstacle::Obstacle;
use super::order::{Order, Plot, placings};
use super::random::Random;
use super::range::Range;
use super::room::Draft;
use super::scramble::scramble;
use super::tighten::tighten;
use super::workshop::{Aim, Criteria, MOST_NODES, Optimum, OutOfMemory, Workshop};
use crate::engine::budget::Charge;
use crate::engine::solver::Allowance;
use crate::questions::review::difficulties;
use crate::{Level, Moves, Options, ProgressEvent, Rules, verify};

/// The nodes for a level if the options set no limit: about ten seconds.
const DEFAULT_NODES: u64 = 200_000_000;
/// The nodes that a level for people evolves for, unless it stops getting better before.
const POLISH_NODES: u64 = 15_000_000;
/// The nodes that any other level evolves for. One search of a middling room takes more.
const LEAST_NODES: u64 = 6000;
/// The nodes of a level's first backward searches. Later ones get more.
const FIRST_BUDGET: u64 = 25_000;
/// What a rating counts as. It is fixed, so that changes to the solver change no level.
const RATING_NODES: u64 = 500_000;
/// The backward search gets far enough in a room whose boxes can be placed in at most so many ways.
const FEW_PLACINGS: u64 = 200_000;
/// There are taken to be no new levels once so many in a row were made before.
const MOST_REPEATS: u32 = 3000;

/// A level that has been made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The level.
    pub level: Level,
    /// Proven optimal in the metric, and replayed by the referee.
    pub solution: Moves,
    /// As a review rates it, in tenths, if the order speaks of difficulty.
    pub difficulty_tenths: Option<u32>,
    /// The nodes that were spent on making it.
    pub nodes: u64,
}

/// One level's share of an order.
#[derive(Clone, Copy)]
pub(super) struct LevelJob<'a> {
    pub order: &'a Order,
    pub options: &'a Options,
    pub plot: &'a Plot,
    /// These two decide every random choice.
    pub seed: u64,
    pub number: u64,
    /// The difficulty to meet, in tenths. Without one the level is not rated.
    pub band: Option<Range>,
    pub aim: Aim,
}

/// The interest that levels of a difficulty have at the median, from a fit to generated levels.
pub(super) fn usual_interest(difficulty_tenths: u32) -> u32 {
    let above = difficulty_tenths.min(1000).saturating_sub(120);
    25 + above / 4 + above.saturating_sub(200).pow(2) / 300
}

struct Maker<'a> {
    job: LevelJob<'a>,
    shop: Workshop<'a>,
    is_new: &'a dyn Fn(&Level) -> bool,
    /// The best level that passed every test. Only the search for the hardest goes on after one.
    made: Option<Generated>,
    /// What stopped the level that came furthest, and by how much that level missed.
    nearest: (Obstacle, u64),
    repeats: u32,
    /// The rooms that have been given up.
    failures: u32,
    /// The pushes of the next scramble.
    pushes: u32,
}

impl LevelJob<'_> {
    pub fn make(self, is_new: &dyn Fn(&Level) -> bool) -> Result<Generated, Obstacle> {
        let Self { order, options, plot, .. } = self;
        let has_limit = options.time_limit.is_some() || options.node_limit.is_some();
        let limits =
            if has_limit { options.clone() } else { options.clone().node_limit(DEFAULT_NODES) };
        let has_clear_goals = !self.is_polished() && plot.usual_boxes.most * 4 <= plot.site.area();
        let counts_moves = !order.hardest || options.metric.moves_first() || order.moves.is_some();
        let criteria = Criteria {
            moves: order.moves(),
            pushes: order.pushes(),
            has_clear_goals,
            counts_moves,
            aim: self.aim,
        };
        let shop = Workshop {
            plot,
            options,
            criteria,
            random: Random::new(&[self.seed, self.number]),
            allowance: Allowance::new(&limits),
            nodes: 0,
            search: BackwardSearch::default(),
            charge: Charge::new(&options.memory),
        };
        let nearest = (Obstacle::Boxes, u64::MAX);
        let mut maker = Maker {
            job: self,
            shop,
            is_new,
            made: None,
            nearest,
            repeats: 0,
            failures: 0,
            pushes: 0,
        };
        let obstacle = maker.run().map_or(Obstacle::Memory, |()| maker.nearest.0);
        maker.made.map(|made| Generated { nodes: maker.shop.nodes, ..made }).ok_or(obstacle)
    }

    /// Whether the level is for people, so that its room goes on evolving once it meets the ranges.
    fn is_polished(&self) -> bool {
        self.order.tight || self.order.hardest || self.order.ramp || self.plot.site.is_fixed
    }
}

impl Maker<'_> {
    fn is_over(&self) -> bool {
        self.made.is_some() && !self.job.order.hardest
            || self.repeats >= MOST_REPEATS
            || self.shop.allowance.is_spent()
    }

    /// Whether the best levels of a small site are used up, so that any new level will do.
    fn takes_any(&self) -> bool {
        self.repeats > 8
    }

    fn run(&mut self) -> Result<(), OutOfMemory> {
        let (Plot { site, usual_boxes, .. }, is_polished) = (self.job.plot, self.job.is_polished());
        while !self.is_over() {
            let boxes = self.shop.random.between(usual_boxes.least, usual_boxes.most);
            let carved = (site.area() * self.shop.random.between(48, 62) / 100).min(1000);
            let least = (site.area() * 3 / 4).min(18);
            let floor =
                if site.is_fixed { site.area() } else { carved.max(least).max(3 * boxes + 4) };
            let is_roomy = floor > MOST_FLOOR || placings(floor, boxes) > FEW_PLACINGS;
            // The backward search seldom gets more than a few boxes off their goals all at once.
            let most_boxes = if self.shop.criteria.has_clear_goals { 7 } else { MOST_BOXES };
            let can_evolve = boxes <= most_boxes && (!site.is_fixed || floor <= MOST_FLOOR);
            // Where both methods may work, they take turns, the likelier first.
            let is_odd = self.failures % 2 == 1 && self.made.is_none();
            if !can_evolve || is_roomy && is_polished == is_odd {
                self.scramble(floor, boxes)?;
            } else if is_roomy || is_polished {
                self.evolve(floor.min(12 + 5 * boxes).min(MOST_FLOOR - 4), boxes)?;
            } else {
                self.evolve(floor, boxes)?;
            }
            self.failures += 1;
        }
        Ok(())
    }

    /// Evolves one room, until it gives a level or stops getting better.
    fn evolve(&mut self, floor: u32, boxes: u32) -> Result<(), OutOfMemory> {
        let (LevelJob { order, plot, band, .. }, is_polished) = (self.job, self.job.is_polished());
        let room = plot.site.room(floor, boxes, &mut self.shop.random);
        if order.hardest {
            return self.lengthen(Evolution::new(room, plot.boxes));
        }
        // The higher difficulties are seldom reached without more boxes.
        let leeway = band.map_or(self.failures / 2, |band| self.failures + 1 + band.least / 400);
        let least = boxes.saturating_sub(leeway).max(plot.boxes.least);
        let boxes = Range { least, most: (boxes + leeway).min(plot.boxes.most) };
        let (mut evolution, start, mut offers) = (Evolution::new(room, boxes), self.shop.nodes, 0);
        // The rooms to try after the best one. A hard order needs longer lines of descent.
        let patience =
            if is_polished { 400 + 100 * self.failures } else { 10 + 10 * self.failures };
        while offers < if self.takes_any() { 1 } else { 12 } {
            let budget = (FIRST_BUDGET + self.shop.nodes / 2000).min(MOST_NODES / 2);
            evolution.step(&mut self.shop, budget, !order.tight)?;
            let is_last = self.is_over() || evolution.stale > patience;
            let is_ripe = evolution.value().is_some_and(|value| match self.shop.criteria.aim {
                Aim::Interest(aim) => -value <= i64::from(aim / 16) || self.takes_any(),
                _ => self.shop.nodes - start > if is_polished { POLISH_NODES } else { LEAST_NODES },
            });
            if (is_ripe || is_last)
                && let Some(draft) = evolution.take_best()
            {
                self.offer(draft, Some(2 * budget))?;
                offers += 1;
            }
            if is_last || self.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// Evolves one room towards the longest solution, and offers each new record.
    fn lengthen(&mut self, mut evolution: Evolution) -> Result<(), OutOfMemory> {
        let (start, metric) = (self.shop.nodes, self.job.options.metric);
        // A search that counts moves takes up to so many times the nodes of one that does not.
        let factor = if self.shop.criteria.counts_moves { 1 } else { 8 };
        let length = |solution: &Moves| metric.rank(solution.cost()).0;
        let mut offered = None;
        loop {
            // A small budget favours rooms whose search gets deep, so each room starts with one.
            let budget = (self.shop.nodes - start) / 1000 + self.shop.nodes / 50_000;
            let budget = (FIRST_BUDGET + factor * budget).min(MOST_NODES / 2);
            for _ in 0..64 {
                if !self.is_over() {
                    evolution.step(&mut self.shop, budget / factor, false)?;
                }
            }
            let Some(draft) = evolution.best() else { return Ok(()) };
            let record = self.made.as_ref().map_or(0, |made| length(&made.solution));
            let patience = if 10 * length(&draft.solution) >= 9 * record { 8000 } else { 1500 };
            if evolution.value() > offered || evolution.value().is_none() {
                offered = evolution.value();
                self.offer(draft.clone(), Some(2 * budget))?;
            }
            if self.is_over() || evolution.stale > patience {
                return Ok(());
            }
        }
    }

    /// Scrambles some rooms, more or less thoroughly according to how the last one missed.
    fn scramble(&mut self, mut floor: u32, boxes: u32) -> Result<(), OutOfMemory> {
        let Criteria { moves, pushes, .. } = self.shop.criteria;
        for _ in 0..24 {
            let room = self.job.plot.site.room(floor, boxes, &mut self.shop.random);
            if self.pushes == 0 {
                self.pushes = (6 * boxes).max(pushes.least).max(moves.least / 3);
                self.pushes = self.pushes.min(pushes.most).min(moves.most / 2).min(20 * floor);
            }
            self.shop.spend(floor.into());
            let (aim, mut is_short) = (self.shop.criteria.aim, true);
            if let Some(draft) = scramble(&mut self.shop, room, self.pushes) {
                if let Optimum::Found(solution) =
                    self.shop.solve(&draft, u64::from(1 + self.failures) * 50_000_000)?
                {
                    let cost = solution.cost();
                    self.offer(Draft { solution, ..draft }, None)?;
                    is_short = cost.moves <= moves.most && cost.pushes <= pushes.most;
                    if let (Aim::Interest(old), Aim::Interest(new)) = (aim, self.shop.criteria.aim)
                    {
                        is_short &= new >= old;
                    }
                } else {
                    self.note(Obstacle::Proof, 0);
                    // The optimum is easier to prove where the player has fewer ways to go.
                    (is_short, floor) = (false, (floor * 3 / 4).max(floor.min(5 * boxes)));
                }
            }
            let next =
                if is_short { self.pushes + self.pushes / 4 + 1 } else { self.pushes * 3 / 4 };
            self.pushes =
                next.clamp(boxes.max(pushes.least.min(20 * floor)), 20 * floor.max(boxes));
            if self.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// Notes what stopped a level, and by how much the level missed.
    fn note(&mut self, obstacle: Obstacle, miss: u64) {
        let stage = |obstacle| match obstacle {
            Obstacle::Moves(_) | Obstacle::Pushes(_) => Obstacle::Moves(0),
            Obstacle::Difficulty(_) => Obstacle::Difficulty(0),
            other => other,
        };
        if (stage(obstacle), self.nearest.1) > (stage(self.nearest.0), miss) {
            self.nearest = (obstacle, miss);
        }
    }

    /// Whether a draft's boxes all move, and its counts are within the ranges.
    fn is_within_ranges(&mut self, draft: &Draft) -> bool {
        let (criteria, cost, used) =
            (self.shop.criteria, draft.solution.cost(), draft.cells_used_after(0));
        let is_misplaced =
            |at| !used.contains(at) || criteria.has_clear_goals && draft.room.goals.contains(at);
        if !self.job.plot.boxes.contains(draft.boxes.len() as u32)
            || draft.boxes.iter().any(is_misplaced)
        {
            return false;
        } else if !criteria.pushes.contains(cost.pushes) {
            self.note(Obstacle::Pushes(cost.pushes), criteria.miss(cost));
        } else if !criteria.moves.contains(cost.moves) {
            self.note(Obstacle::Moves(cost.moves), criteria.miss(cost));
        }
        criteria.miss(cost) == 0
    }

    /// Finishes a draft, and keeps it if it passes every test. `budget` is enough for a backward
    /// search of its room, if one made it.
    fn offer(&mut self, mut draft: Draft, budget: Option<u64>) -> Result<(), OutOfMemory> {
        let LevelJob { order, options, plot, band, .. } = self.job;
        let rank = |solution: &Moves| options.metric.rank(solution.cost());
        let is_no_better =
            self.made.as_ref().is_some_and(|it| rank(&it.solution) >= rank(&draft.solution));
        if is_no_better || !self.is_within_ranges(&draft) {
            return Ok(());
        }
        if let Some(budget) = budget.filter(|_| !self.shop.criteria.counts_moves) {
            let Optimum::Found(solution) = self.shop.match_optimum(&draft, budget)? else {
                return Ok(());
            };
            draft.solution = solution;
        }
        if order.tight {
            if let Some(budget) = budget.filter(|_| !order.hardest) {
                draft = self.shop.without_approach(draft, budget)?;
            }
            match tighten(&mut self.shop, draft, budget.unwrap_or(MOST_NODES / 8))? {
                Some(tight) if self.is_within_ranges(&tight) => draft = tight,
                _ => return Ok(()),
            }
        }
        let level = plot.site.level(&draft);
        if !(self.is_new)(&level) {
            self.repeats += 1;
            if self.takes_any() && !order.hardest && band.is_none() {
                self.shop.criteria.aim = Aim::Interest(self.shop.random.between(0, 100));
            }
            self.note(Obstacle::Repeats, 0);
            return Ok(());
        }
        let difficulty_tenths = band.and_then(|band| self.rate(&level, band));
        if difficulty_tenths.is_some() == band.is_some() {
            let verdict = verify(&level, &draft.solution, Rules::Push);
            assert!(verdict.solves(), "the referee rejects a generated solution");
            options
                .listener
                .iter()
                .for_each(|it| (it.0)(ProgressEvent::Solution(draft.solution.cost())));
            self.made =
                Some(Generated { level, solution: draft.solution, difficulty_tenths, nodes: 0 });
        }
        Ok(())
    }

    /// A level's difficulty in tenths, if that is in the band. If not, the aim moves towards it.
    fn rate(&mut self, level: &Level, band: Range) -> Option<u32> {
        let limits = self.shop.allowance.limit(self.job.options).threads(1);
        let rating = difficulties(
            std::slice::from_ref(level),
            &Options { node_limit: None, listener: None, ..limits },
            |_| {},
        );
        self.shop.spend(RATING_NODES);
        // Only the rounded score decides, so the last bits of a machine's logarithms do not.
        let tenths = (rating[0]?.score() * 10.0).round() as u32;
        if band.contains(tenths) {
            return Some(tenths);
        }
        self.note(Obstacle::Difficulty(tenths), band.distance(tenths).into());
        if let Aim::Interest(aim) = &mut self.shop.criteria.aim {
            let step = 1 + *aim * band.distance(tenths).clamp(10, 100) / 500;
            *aim = if tenths < band.least {
                (*aim + step).min(10_000)
            } else {
                aim.saturating_sub(step)
            };
        }
        None
    }
}
