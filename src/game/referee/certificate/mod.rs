//! Checks a certificate: a proof that a level needs so many pushes, or cannot be solved.
//!
//! `docs/certificates.md` has the format, and the argument that these rules are sound. The checker
//! trusts nothing but the level, and shares no code with the searches. `floor` has the game and the
//! values of boxes, `text` reads the file, and this file has the rules.

mod floor;
#[cfg(test)]
mod tests;
mod text;

use std::collections::HashMap;

use floor::{CellIndex, Floor, FloorPush, INFINITE, Layout, Values};
use text::{Citations, Lemma, LineParser, StartClaim};
pub use text::{Claim, MAX_BYTES};
pub(crate) use text::{header, is_classic, read_body};

use crate::game::level::Level;

/// A result, or why the certificate is rejected.
type Checked<T> = Result<T, String>;

/// Checks what follows a certificate's header, and returns the claim if it is proven.
/// It gives up once `must_stop` says so.
pub(crate) fn check_body(
    level: &Level,
    body: &str,
    must_stop: &dyn Fn() -> bool,
) -> Checked<Claim> {
    let floor = Floor::new(level, must_stop);
    let parser = LineParser(&floor);
    let document = parser.document(body, header(level)?.lines().count())?;
    let values = Values::new(&floor, &document.prices)?;
    let checker = Checker { floor: &floor, values, parser, lemmas: &document.lemmas };

    match &document.start {
        StartClaim::Crowded(goals) => checker.crowded(goals),
        StartClaim::Cited(citations) => checker.start(document.claim, citations),
    }
    .map_err(|cause| format!("the claim does not follow: {cause}"))?;
    for (number, line) in document.lemma_lines {
        let checked = parser.lemma(line).and_then(|lemma| checker.lemma(&lemma));
        checked.map_err(|cause| format!("line {number}: {cause}"))?;
    }
    Ok(document.claim)
}

struct Checker<'a> {
    floor: &'a Floor<'a>,
    values: Values<'a>,
    parser: LineParser<'a>,
    /// The line of each lemma, by its number.
    lemmas: &'a HashMap<u64, &'a str>,
}

impl Checker<'_> {
    /// More boxes are confined to some goals than there are such goals.
    fn crowded(&self, goals: &[CellIndex]) -> Checked<()> {
        let price = |goal| if goals.contains(goal) { INFINITE } else { 0 };
        let values = Values::new(self.floor, &Vec::from_iter(self.floor.goals.iter().map(price)))?;
        let Layout { boxes, player } = &self.floor.start;
        let mut confined = 0;
        for &cell in boxes {
            confined += usize::from(values.of_box(cell, *player)? == INFINITE);
        }
        require(confined > goals.len(), || "the goals are enough for their boxes".into())
    }

    /// The values, less the most that can be paid in prices, plus the excess, come to the claim.
    fn start(&self, claim: Claim, citations: &Citations) -> Checked<()> {
        let start = &self.floor.start;
        let value = self.values.of_layout(start)?;
        let needed = match claim {
            _ if value == INFINITE => return Ok(()),
            Claim::Unsolvable => INFINITE,
            Claim::Pushes(pushes) => {
                let paid = self.values.highest_prices();
                (u64::from(pushes) + paid).saturating_sub(value)
            }
        };
        // A level that starts solved needs a push too.
        if self.floor.is_solved(&start.boxes) {
            return self.covers(start, &self.costing_less(start, needed)?, needed, citations);
        }
        let excess = self.cited(start, citations.get(&None))?;
        require(excess >= needed, || shortfall("the start", excess, needed))
    }

    /// Every play that solves the lemma's layout has its excess, if the cited lemmas hold for
    /// shorter plays.
    fn lemma(&self, Lemma { excess, layout, fence, citations }: &Lemma) -> Checked<()> {
        if self.floor.is_solved(&layout.boxes) {
            let at_once = self.values.charge(&layout.boxes) - self.values.of_layout(layout)?;
            require(at_once >= *excess, || shortfall("stopping at once", at_once, *excess))?;
        }
        let pushes = match fence {
            Some(fence) => self.first_pushes(layout, fence, *excess)?,
            None => self.costing_less(layout, *excess)?,
        };
        self.covers(layout, &pushes, *excess, citations)
    }

    /// The legal pushes whose own excess is below `needed`. The others need no proof.
    fn costing_less(&self, layout: &Layout, needed: u64) -> Checked<Vec<FloorPush>> {
        let pushes = self.floor.pushes(layout)?.into_iter();
        Ok(pushes.filter(|&push| self.values.excess(push) < needed).collect())
    }

    /// The pushes that could be the first to move a box of the fence. One must be made, each can be
    /// made now, and none ends where the player or another box could have been before it.
    fn first_pushes(
        &self,
        layout: &Layout,
        fence: &[CellIndex],
        needed: u64,
    ) -> Checked<Vec<FloorPush>> {
        let is_part = fence.iter().all(|&cell| layout.has_box(cell));
        require(is_part, || "the fence has a cell without a box".into())?;
        require(!self.floor.is_solved(fence), || "the fence has no box off the goals".into())?;
        let alone = Layout { boxes: fence.to_vec(), player: layout.player };
        let (outside, legal) = (self.floor.region(&alone)?, self.floor.pushes(layout)?);
        let pushes = self.costing_less(&alone, needed)?;
        for push in &pushes {
            let name = || self.floor.name(*push);
            require(legal.contains(push), || format!("the push {} cannot be made yet", name()))?;
            require(!outside[push.to], || format!("the push {} leaves the corral", name()))?;
        }
        Ok(pushes)
    }

    /// Each of the pushes, with the lemmas cited for the layout after it, has the needed excess.
    fn covers(
        &self,
        layout: &Layout,
        pushes: &[FloorPush],
        needed: u64,
        citations: &Citations,
    ) -> Checked<()> {
        for &push in pushes {
            let later = self.cited(&layout.after(push), citations.get(&Some(push)))?;
            let excess = self.values.excess(push).saturating_add(later);
            let name = || format!("the push {}", self.floor.name(push));
            require(excess >= needed, || shortfall(&name(), excess, needed))?;
        }
        Ok(())
    }

    /// The sum of the excesses of some lemmas. Each must be about boxes of the layout that no other
    /// is about, and about a player who can walk to the layout's if the other boxes are gone.
    fn cited(&self, layout: &Layout, numbers: Option<&Vec<u64>>) -> Checked<u64> {
        let (mut unused, mut sum) = (layout.boxes.clone(), 0_u64);
        for number in numbers.into_iter().flatten() {
            let line =
                self.lemmas.get(number).ok_or_else(|| format!("lemma {number} is missing"))?;
            let (excess, part) = self.parser.statement(line)?;
            let before = unused.len();
            unused.retain(|&cell| !part.has_box(cell));
            let applies = before - unused.len() == part.boxes.len()
                && self.floor.region(&part)?[layout.player];
            require(applies, || format!("lemma {number} does not apply where it is cited"))?;
            sum = sum.saturating_add(excess);
        }
        Ok(sum)
    }
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Checked<()> {
    if holds { Ok(()) } else { Err(cause()) }
}

fn shortfall(what: &str, shown: u64, needed: u64) -> String {
    match needed {
        INFINITE => format!("{what} is not shown to be dead"),
        _ => format!("{what} is shown to have an excess of {shown}, and {needed} is needed"),
    }
}
