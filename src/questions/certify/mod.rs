//! Finds a certificate for what a run has proven, by a second search that uses only the rules which
//! the checker knows: prices, subsets of the boxes, and PI-corrals. See `docs/certificates.md`.

mod crowded;
#[cfg(test)]
mod tests;
mod write;

use std::time::Instant;

use crate::engine::board::{CellGraph, with_width};
use crate::engine::budget::{Halt, MemoryLimit, Meter, Stop};
use crate::engine::expand::{Relaxed, RelaxedGame};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::relaxed::{DEAD, ExcessSearch, Table, Tier};
use crate::engine::solver::{Algorithm, Options};
use crate::engine::store::Arena;
use crate::game::level::{Level, Rules};
use crate::game::referee::certificate::{Claim, check, header};

/// The checker's index of the lemmas, at the moment when it doubles.
const CHECKER_BYTES_PER_LINE: usize = 90;

/// A certificate that the checker has accepted.
pub(crate) struct Certificate {
    pub claim: Claim,
    pub text: Arena<u8>,
    /// What kept it from claiming more, unless it is all that was wanted or all that is true.
    pub limit: Option<Halt>,
}

#[derive(Debug)]
pub(crate) enum Failure {
    Limit(Halt),
    /// The checker's reason.
    Rejected(String),
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Limit(halt)
    }
}

/// Certifies as much of a claim about a classic level as is true, and as the limits allow.
pub(crate) fn certify(
    level: &Level,
    wanted: Claim,
    options: &Options,
) -> Result<Certificate, Failure> {
    let (memory, deadline) =
        (&options.memory, options.time_limit.map(|time| Instant::now() + time));
    let scribe = Scribe { level, memory, stop: Stop { cancel: options.cancel.clone(), deadline } };
    let game = new_game(level, memory, &mut scribe.meter(1))?;
    let wanted = match wanted {
        Claim::Pushes(pushes) => pushes,
        Claim::Unsolvable => DEAD,
    };
    if wanted == DEAD
        && let Some(goals) = crowded::crowded_goals(level, game.graph(), game.distances())
    {
        let body = write::crowded_body(game.graph(), level.goals().len(), &goals);
        return scribe.checked(scribe.text(|text| text.extend(body.as_bytes()))?);
    }

    // The prices alone give a certificate, which is there to fall back on.
    let mut table = Table::new(game, memory)?;
    let least =
        ExcessSearch::of_level(Tier::Relaxed, &mut table, wanted, memory)?.bound().min(wanted);
    let plain = scribe.checked(scribe.write(&mut table, least, 1)?)?;
    if least == wanted {
        return Ok(plain);
    }

    let has_limit = options.time_limit.is_some() || options.node_limit.is_some();
    let is_open_ended = has_limit || options.algorithm != Algorithm::Automatic;
    let ticks = if is_open_ended { u64::MAX } else { parameters::certificate_ticks() };
    // Writing and checking can take twice as long as the search.
    let mut meter = Meter::new(ticks, options.node_limit.unwrap_or(u64::MAX), scribe.stop(3));
    let mut bound = least;
    let limit = prove(&mut table, wanted, &mut bound, (memory, &mut meter)).err();
    scribe.strongest(table, (bound, limit), (least, plain))
}

fn new_game(
    level: &Level,
    memory: &MemoryLimit,
    meter: &mut Meter,
) -> Result<Box<dyn RelaxedGame>, Halt> {
    let graph = CellGraph::new(level, Rules::Push);
    with_width!(graph, W => {
        let problem = Problem::<W>::of_level((level, graph), (Rules::Push, true), memory, meter)?;
        Ok(Box::new(Relaxed::new([&problem; 2], meter)))
    })
}

/// Raises `bound` towards `wanted`, in the relaxed game until that is solved, and then in the real
/// one. The table bears the bound out, even after an error.
fn prove(
    table: &mut Table,
    wanted: u32,
    bound: &mut u32,
    (memory, meter): (&MemoryLimit, &mut Meter),
) -> Result<(), Halt> {
    for tier in [Tier::Relaxed, Tier::Exact] {
        let mut search = ExcessSearch::of_level(tier, table, wanted, memory)?;
        while *bound < wanted {
            if search.bound() > *bound {
                search.record(table, meter);
                *bound = search.bound().min(wanted);
            } else if !meter.is_running() {
                return Err(Halt::Stopped);
            } else if search.step(table, meter)? {
                table.game.prepare(meter)?;
            } else {
                break;
            }
        }
    }
    Ok(())
}

/// Makes the text of certificates for a level, and has them checked.
struct Scribe<'a> {
    level: &'a Level,
    memory: &'a MemoryLimit,
    stop: Stop,
}

impl Scribe<'_> {
    /// Ends after one in so many parts of the time left.
    fn stop(&self, parts: u32) -> Stop {
        let now = Instant::now();
        let deadline =
            self.stop.deadline.map(|end| now + end.saturating_duration_since(now) / parts);
        Stop { deadline, cancel: self.stop.cancel.clone() }
    }

    fn meter(&self, parts: u32) -> Meter {
        Meter::new(u64::MAX, u64::MAX, self.stop(parts))
    }

    fn header(&self) -> String {
        header(self.level).unwrap_or_default()
    }

    fn text(
        &self,
        body: impl FnOnce(&mut Arena<u8>) -> Result<(), Halt>,
    ) -> Result<Arena<u8>, Halt> {
        let mut text = Arena::new(self.memory);
        text.extend(self.header().as_bytes())?;
        body(&mut text).map(|()| text)
    }

    /// The certificate of the highest bound, up to one that the table bears out, for which there is
    /// time and room. It falls back on the `plain` one.
    fn strongest(
        &self,
        mut table: Table,
        (mut bound, mut limit): (u32, Option<Halt>),
        (least, plain): (u32, Certificate),
    ) -> Result<Certificate, Failure> {
        while bound > least && !self.stop.is_due() {
            // Checking takes about four times as long as writing.
            match self.write(&mut table, bound, if bound == DEAD { 1 } else { 6 }) {
                Ok(text) => {
                    drop(table);
                    return match self.checked(text) {
                        Err(Failure::Limit(halt)) => Ok(Certificate { limit: Some(halt), ..plain }),
                        checked => Ok(Certificate { limit, ..checked? }),
                    };
                }
                Err(halt) if bound == DEAD => (bound, limit) = (least, Some(halt)),
                // A lower bound needs far fewer lemmas.
                Err(halt) => (bound, limit) = (bound - (bound - least).div_ceil(4), Some(halt)),
            }
        }
        Ok(Certificate { limit: limit.or((bound > least).then_some(Halt::Stopped)), ..plain })
    }

    /// The text for a bound, if that takes no more than one in so many parts of the time left.
    fn write(&self, table: &mut Table, bound: u32, parts: u32) -> Result<Arena<u8>, Halt> {
        let limits = (self.memory, &mut self.meter(parts));
        let text = self.text(|text| write::write_body(table, bound, text, limits))?;
        // The checker runs once the table is gone, and knows nothing of the ledger.
        let index = CHECKER_BYTES_PER_LINE * text.split(|&byte| byte == b'\n').count();
        if text.bytes() + index > self.memory.bytes() { Err(Halt::Memory) } else { Ok(text) }
    }

    fn checked(&self, text: Arena<u8>) -> Result<Certificate, Failure> {
        let body = String::from_utf8_lossy(&text[self.header().len()..]);
        match check(self.level, &body, &|| self.stop.is_due()) {
            Ok(claim) => Ok(Certificate { claim, text, limit: None }),
            Err(_) if self.stop.is_due() => Err(Halt::Stopped.into()),
            Err(cause) => Err(Failure::Rejected(cause)),
        }
    }
}
