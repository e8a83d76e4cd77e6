//! Proofs that a level needs so many pushes, or is unsolvable, which can be checked without
//! trusting the solver. `docs/certificates.md` has their format.
//!
//! [`certify`] finds one by searches that use only the rules which the checker knows: prices,
//! subsets of the boxes, PI-corrals, pulling from the goals, and adding the bounds from both ends.
//! [`check`] shares no code with any search.
//!
//! ```
//! use sokosolve::certificate::{Claim, certify, check};
//!
//! let level = "#######\n#@ $ .#\n#######".parse()?;
//! let certificate = certify(&level, Claim::Pushes(2), &sokosolve::Options::new())?;
//! assert_eq!(check(&level, certificate.as_bytes())?, Claim::Pushes(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod crowded;
mod search;
#[cfg(test)]
mod tests;
mod write;

use std::io::{BufRead, BufReader};

use flate2::bufread::MultiGzDecoder;

use crate::engine::board::{CellGraph, with_width};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::{Relaxed, RelaxedGame};
use crate::engine::parameters;
use crate::engine::problem::Problem;
use crate::engine::search::relaxed::{DEAD, PatternSettings};
use crate::engine::solver::{Algorithm, Allowance, Options};
use crate::engine::store::Arena;
use crate::game::level::{Level, Rules};
pub use crate::game::referee::certificate::{Claim, MAX_BYTES};
use crate::game::referee::certificate::{FormatVersion, check_body, header, is_classic, read_body};
pub use answers::{Certificate, CertifyError, Rejection, Shortfall};
use search::{ProofSearch, Prover};
use write::ProofDraft;

/// The checker's index of the lemmas, at the moment when it doubles.
const CHECKER_BYTES_PER_LINE: usize = 90;

/// The search from the start is alone for so many nodes, so that what it proves easily is written in
/// version 1, which every release reads.
const HEAD_START_NODES: u64 = 20_000;

/// Checks the text of a certificate, which may be packed with gzip, and returns what it proves.
///
/// # Errors
/// If the text is no certificate for this level, or its claim does not follow.
pub fn check(level: &Level, mut text: impl BufRead) -> Result<Claim, Rejection> {
    let body = if text.fill_buf().is_ok_and(|start| start.starts_with(b"\x1f\x8b")) {
        read_body(level, BufReader::new(MultiGzDecoder::new(text)))
    } else {
        read_body(level, text)
    };
    body.and_then(|body| check_body(level, &body, &|| false)).map_err(Rejection)
}

/// Certifies as much of a claim as is true, and as the options' limits allow.
///
/// # Errors
/// If the level or the rules are not classic, or the limits allow no certificate at all.
pub fn certify(
    level: &Level,
    wanted: Claim,
    options: &Options,
) -> Result<Certificate, CertifyError> {
    certify_with(level, wanted, options, (HEAD_START_NODES, PatternSettings::default()))
}

fn certify_with(
    level: &Level,
    wanted: Claim,
    options: &Options,
    (head_start, patterns): (u64, PatternSettings),
) -> Result<Certificate, CertifyError> {
    if !is_classic(level) || options.rules != Rules::Push {
        return Err(CertifyError::NotClassic);
    }
    // The limits on nodes and on work are for the search alone.
    let time = Allowance::new(&Options { node_limit: None, work_limit: None, ..options.clone() });
    let (memory, job) =
        (&options.memory, CertificateWriter { level, memory: &options.memory, time });
    let game = job.time.metered(u64::MAX, |meter| new_game(level, memory, meter))?;
    let wanted = match wanted {
        Claim::Pushes(pushes) => pushes,
        Claim::Unsolvable => DEAD,
    };
    if wanted == DEAD
        && let Some(goals) = crowded::crowded_goals(level, game.graph(), game.distances())
    {
        let body = write::crowded_body(game.graph(), level.goals().len(), &goals);
        return job.checked(job.text(FormatVersion::One, |text| text.extend(body.as_bytes()))?);
    }

    // The prices alone give a certificate, which is there to fall back on.
    let begin = |meter: &mut _| Prover::new(game, None, wanted, patterns, memory, meter);
    let mut forward = job.time.metered(u64::MAX, begin)?;
    let least = forward.draft.bound;
    let plain = job.checked(job.write(&mut forward.draft, least, 1)?)?;
    if least == wanted {
        return Ok(plain);
    }

    let has_limit = options.time_limit.is_some() || options.node_limit.is_some();
    let is_open_ended = has_limit || options.algorithm != Algorithm::Automatic;
    let ticks = options.work_limit.unwrap_or(if is_open_ended {
        u64::MAX
    } else {
        parameters::certificate_ticks()
    });
    // Writing and checking can take twice as long as the search.
    let allowance = job.time.part_of_time(3).at_most(options.node_limit, None);
    let mut search = ProofSearch::new(forward);
    let proven = allowance.metered(ticks, |meter| search.run(head_start, meter));
    job.strongest(search.into_best(), proven.err().map(Shortfall::of), plain)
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

/// Makes the text of certificates for a level, and has them checked.
struct CertificateWriter<'a> {
    level: &'a Level,
    memory: &'a MemoryLimit,
    time: Allowance,
}

impl CertificateWriter<'_> {
    fn header(&self, version: FormatVersion) -> String {
        header(self.level, version).unwrap_or_default()
    }

    fn text(
        &self,
        version: FormatVersion,
        body: impl FnOnce(&mut Arena<u8>) -> Result<(), Halt>,
    ) -> Result<Arena<u8>, Halt> {
        let mut text = Arena::new(self.memory);
        text.extend(self.header(version).as_bytes())?;
        body(&mut text).map(|()| text)
    }

    /// The certificate of the highest bound, up to that of the draft, for which there is
    /// time and room. It falls back on the `plain` one.
    fn strongest(
        &self,
        mut draft: ProofDraft,
        mut limit: Option<Shortfall>,
        plain: Certificate,
    ) -> Result<Certificate, CertifyError> {
        let Claim::Pushes(least) = plain.claim else { return Ok(plain) };
        let mut bound = draft.bound;
        while bound > least && !self.time.is_stopped() {
            // Checking takes about four times as long as writing.
            match self.write(&mut draft, bound, if bound == DEAD { 1 } else { 6 }) {
                Ok(text) => {
                    drop(draft);
                    return match self.checked(text) {
                        Err(CertifyError::Limit(limit)) => {
                            Ok(Certificate { limit: Some(limit), ..plain })
                        }
                        checked => Ok(Certificate { limit, ..checked? }),
                    };
                }
                Err(halt) if bound == DEAD => (bound, limit) = (least, Some(Shortfall::of(halt))),
                // A lower bound needs far fewer lemmas.
                Err(halt) => {
                    (bound, limit) =
                        (bound - (bound - least).div_ceil(4), Some(Shortfall::of(halt)))
                }
            }
        }
        Ok(Certificate { limit: limit.or((bound > least).then_some(Shortfall::Effort)), ..plain })
    }

    /// The text for a bound, if that takes no more than one in so many parts of the time left.
    fn write(&self, draft: &mut ProofDraft, bound: u32, parts: u32) -> Result<Arena<u8>, Halt> {
        let text = self.time.part_of_time(parts).metered(u64::MAX, |meter| {
            self.text(draft.version(), |text| draft.write_body(bound, text, self.memory, meter))
        })?;
        // The checker runs once the table is gone, and knows nothing of the ledger.
        let index = CHECKER_BYTES_PER_LINE * text.split(|&byte| byte == b'\n').count();
        if text.bytes() + index > self.memory.bytes() { Err(Halt::Memory) } else { Ok(text) }
    }

    fn checked(&self, text: Arena<u8>) -> Result<Certificate, CertifyError> {
        // The headers of all versions have one length.
        let body = String::from_utf8_lossy(&text[self.header(FormatVersion::One).len()..]);
        match check_body(self.level, &body, &|| self.time.is_stopped()) {
            Ok(claim) => Ok(Certificate { claim, text, limit: None }),
            Err(_) if self.time.is_stopped() => Err(Halt::Stopped.into()),
            Err(cause) => Err(CertifyError::Rejected(Rejection(cause))),
        }
    }
}
