//! Checks a certificate: a proof that a level needs so many pushes, or cannot be solved.
//!
//! `docs/certificates.md` has the format, and the argument that these rules are sound. The checker
//! trusts nothing but the level, and shares no code with the searches. `floor` has the game, `values`
//! has the costs and the values of boxes, `text` reads the file, and this file has the rules.

mod floor;
#[cfg(test)]
mod tests;
mod text;
mod values;

use std::collections::HashMap;

use floor::{CellIndex, Floor, FloorPush, Layout};
use text::{CertificatePart, Citations, Lemma, LineParser, Occasion, StartClaim};
pub use text::{Claim, MAX_BYTES};
pub(crate) use text::{FormatVersion, MAX_LINE_BYTES, header, is_classic, read_body};
use values::{INFINITE, PartCosts, Values};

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
    let (claim, mut lines) = text::claim_and_rest(level, body)?;
    let claimed = match claim {
        Claim::Pushes(pushes) => u64::from(pushes),
        Claim::Unsolvable => INFINITE,
    };
    let version = FormatVersion::of(body);
    let is_pulling = version == FormatVersion::Two && text::is_pulling(lines.next())?;
    let floor = Floor::new(level, is_pulling, must_stop)?;
    let share = match version {
        FormatVersion::One => None,
        FormatVersion::Two => LineParser(&floor).share(&mut lines)?,
    };
    let Some((share, counted)) = share else {
        return check_part(&floor, lines, PartCosts::Whole, claimed).map(|_| claim);
    };

    // Each part bounds what it counts of a solution's pushes, and nothing is counted by both.
    let length = lines.clone().take_while(|(_, line)| !line.starts_with("part ")).count();
    let mut rest = lines.clone().skip(length);
    let is_turned = text::is_pulling(rest.next())? != is_pulling;
    require(is_turned, || "one of two parts must push, and the other pull".into())?;
    let first = check_part(&floor, lines.take(length), PartCosts::First(&counted), share)?;
    let left = if claimed == INFINITE { INFINITE } else { claimed.saturating_sub(share) };
    check_part(&Floor::new(level, !is_pulling, must_stop)?, rest, PartCosts::Second(&first), left)?;
    Ok(claim)
}

/// Checks the lines of a part, from its prices on, for a bound on what the part counts of a solution.
fn check_part<'a, 'b>(
    floor: &'a Floor<'a>,
    mut lines: impl Iterator<Item = (usize, &'b str)> + Clone,
    costs: PartCosts<'a>,
    bound: u64,
) -> Checked<Values<'a>> {
    let parser = LineParser(floor);
    let CertificatePart { prices, start, lemmas } = parser.part(&mut lines)?;
    let values = Values::new(floor, &prices, costs)?;
    let checker = Checker { floor, values: &values, parser, lemmas: &lemmas };
    match &start {
        StartClaim::Crowded(goals) => checker.crowded(goals),
        StartClaim::Cited(citations) => checker.starts(bound, citations),
    }
    .map_err(|cause| format!("the claim does not follow: {cause}"))?;
    for (number, line) in lines {
        let checked = parser.lemma(line).and_then(|lemma| checker.lemma(&lemma));
        checked.map_err(|cause| format!("line {number}: {cause}"))?;
    }
    Ok(values)
}

struct Checker<'a> {
    floor: &'a Floor<'a>,
    values: &'a Values<'a>,
    parser: LineParser<'a>,
    /// The line of each of the part's lemmas, by its number.
    lemmas: &'a HashMap<u64, &'a str>,
}

impl Checker<'_> {
    /// More boxes are confined to some goals than there are such goals.
    fn crowded(&self, goals: &[CellIndex]) -> Checked<()> {
        let Floor { is_pulling, origin, targets, player, .. } = self.floor;
        require(!is_pulling, || "only pushing has crowded goals".into())?;
        let price = |goal| if goals.contains(goal) { INFINITE } else { 0 };
        let prices = Vec::from_iter(targets.iter().map(price));
        let values = Values::new(self.floor, &prices, PartCosts::Whole)?;
        let mut confined = 0;
        for &cell in origin {
            confined += usize::from(values.of_box(cell, *player)? == INFINITE);
        }
        require(confined > goals.len(), || "the goals are enough for their boxes".into())
    }

    /// Pushing starts with the level's player. Pulling may start in any region among the goals.
    fn starts(&self, bound: u64, citations: &Citations) -> Checked<()> {
        let start = |player| Layout { boxes: self.floor.origin.clone(), player };
        if !self.floor.is_pulling {
            return self.start(&start(self.floor.player), bound, citations);
        }
        let mut is_left = self.floor.is_floor.clone();
        self.floor.origin.iter().for_each(|&cell| is_left[cell] = false);
        while let Some(first) = is_left.iter().position(|&is_left| is_left) {
            let region = self.floor.region(&start(first))?;
            let cells = (first..region.len()).filter(|&cell| region[cell]);
            cells.clone().for_each(|cell| is_left[cell] = false);
            let is_cited = |&cell: &CellIndex| citations.contains_key(&Occasion::Start(cell));
            let player = cells.clone().find(is_cited).unwrap_or(first);
            self.start(&start(player), bound, citations).map_err(|cause| {
                format!("with the player on {}, {cause}", self.floor.cell_name(player))
            })?;
        }
        Ok(())
    }

    /// The values, less the most that can be paid in prices, plus the excess, come to the bound.
    fn start(&self, start: &Layout, bound: u64, citations: &Citations) -> Checked<()> {
        let needed = match (self.values.of_layout(start)?, bound) {
            (INFINITE, _) => return Ok(()),
            (_, INFINITE) => INFINITE,
            (value, _) => (bound + self.values.highest_prices()).saturating_sub(value),
        };
        // A level that starts solved needs a push too.
        if self.floor.are_on_targets(&start.boxes) {
            return self.covers(start, &self.costing_less(start, needed)?, needed, citations);
        }
        let excess = self.cited(start, citations.get(&Occasion::Start(start.player)))?;
        require(excess >= needed, || shortfall("the start", excess, needed))
    }

    /// Every play that solves the lemma's layout has its excess, if the cited lemmas hold for
    /// shorter plays.
    fn lemma(&self, Lemma { excess, layout, fence, citations }: &Lemma) -> Checked<()> {
        if self.floor.is_solved(layout)? {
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
        require(!self.floor.is_pulling, || "only pushing has fences".into())?;
        let is_part = fence.iter().all(|&cell| layout.has_box(cell));
        require(is_part, || "the fence has a cell without a box".into())?;
        require(!self.floor.are_on_targets(fence), || "the fence has no box off the goals".into())?;
        let alone = Layout { boxes: fence.to_vec(), player: layout.player };
        let (outside, legal) = (self.floor.region(&alone)?, self.floor.pushes(layout)?);
        let pushes = self.costing_less(&alone, needed)?;
        for push in &pushes {
            let name = || self.floor.name(*push);
            require(legal.contains(push), || format!("{} cannot be made yet", name()))?;
            require(!outside[push.to], || format!("{} leaves the corral", name()))?;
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
            let numbers = citations.get(&Occasion::After(push));
            let later = self.cited(&self.floor.after(layout, push), numbers)?;
            let excess = self.values.excess(push).saturating_add(later);
            require(excess >= needed, || shortfall(&self.floor.name(push), excess, needed))?;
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
