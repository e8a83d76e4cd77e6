//! Finds a certificate for what a run has proven, by a second search that uses only the rules which
//! the checker knows: prices, subsets of the boxes, and PI-corrals. See `docs/certificates.md`.

mod game;
mod prices;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod write;

use std::time::Instant;

use game::{Game, PricedGame};
use search::{Search, Tier};
use table::{DEAD, Table};

use crate::board::{CellGraph, with_width};
use crate::budget::{Halt, MemoryLimit, Meter, Stop};
use crate::level::{Level, Rules};
use crate::parameters;
use crate::problem::Problem;
use crate::referee::certificate::{Claim, check, header};
use crate::solver::{Algorithm, Options};
use crate::store::Arena;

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
    let (began, memory) = (Instant::now(), &options.memory);
    let stop_after = |parts| Stop {
        cancel: options.cancel.clone(),
        deadline: options.time_limit.map(|time| began + time / parts),
    };
    let scribe = Scribe { level, memory, stop: stop_after(1) };
    let game = new_game(level, memory, &mut scribe.meter())?;
    let wanted = match wanted {
        Claim::Pushes(pushes) => pushes,
        Claim::Unsolvable => DEAD,
    };
    if wanted == DEAD
        && let Some(goals) = prices::crowded_goals(level, game.graph(), game.distances())
    {
        let body = write::crowded_body(game.graph(), level.goals().len(), &goals);
        return scribe.checked(scribe.text(|text| text.extend(body.as_bytes()))?);
    }

    // The prices alone give a certificate, which is there to fall back on.
    let mut table = Table::new(game, memory)?;
    let mut steps = game::Steps::default();
    table.game.openings(&mut steps);
    let least = steps.steps.iter().map(|step| step.excess).min().unwrap_or(DEAD).min(wanted);
    let plain = scribe.checked(scribe.write(&mut table, least)?)?;
    if least == wanted {
        return Ok(plain);
    }

    let has_limit = options.time_limit.is_some() || options.node_limit.is_some();
    let is_open_ended = has_limit || options.algorithm != Algorithm::Automatic;
    let ticks = if is_open_ended { u64::MAX } else { parameters::certificate_ticks() };
    // Writing and checking can take twice as long as the search.
    let mut meter = Meter::new(ticks, options.node_limit.unwrap_or(u64::MAX), stop_after(3));
    let mut bound = least;
    let mut limit = prove(&mut table, wanted, &mut bound, (memory, &mut meter)).err();
    while bound > least {
        match scribe.write(&mut table, bound) {
            Ok(text) => {
                drop(table);
                return match scribe.checked(text) {
                    Err(Failure::Limit(halt)) => Ok(Certificate { limit: Some(halt), ..plain }),
                    checked => Ok(Certificate { limit, ..checked? }),
                };
            }
            // A lower bound needs far fewer lemmas.
            Err(halt @ (Halt::Memory | Halt::Overflow)) if bound != DEAD => {
                (bound, limit) = (bound - (bound - least).div_ceil(4), Some(halt));
            }
            Err(halt) => (bound, limit) = (least, Some(halt)),
        }
    }
    Ok(Certificate { limit, ..plain })
}

fn new_game(level: &Level, memory: &MemoryLimit, meter: &mut Meter) -> Result<Box<dyn Game>, Halt> {
    let graph = CellGraph::new(level, Rules::Push);
    with_width!(graph, W => {
        let problem = Problem::<W>::of_level((level, graph), (Rules::Push, true), memory, meter)?;
        let prices = prices::prices(level, &problem.maze, &problem.distances, meter);
        Ok(Box::new(PricedGame::new(problem, prices)))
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
        let mut search = Search::new(tier, memory);
        search.open_level(table, wanted)?;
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
    fn meter(&self) -> Meter {
        Meter::new(u64::MAX, u64::MAX, self.stop.clone())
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

    fn write(&self, table: &mut Table, bound: u32) -> Result<Arena<u8>, Halt> {
        let limits = (self.memory, &mut self.meter());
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
