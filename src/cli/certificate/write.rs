//! `--certificate` in solving.

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::statement;
use crate::api::{Record, guarded};
use crate::cli::input::{InputArgs, Item};
use crate::cli::output;
use crate::cli::save;
use crate::engine::budget::Stop;
use crate::files::output::OutputFile;
use crate::game::referee::certificate::{Claim, is_classic};
use crate::questions::certify::{Certificate, CertifyError, Shortfall, certify};
use crate::{Level, Options, Rules, Status};

const INTERRUPTED: &str = "the run was interrupted";

/// A certificate that claims more than its run has proven is not asked for, so it must not be huge.
const MOST_BYTES_BEYOND_THE_RUN: usize = 64 << 20;

/// Writes the certificate of a run's only level, once its result is out.
pub(crate) struct Certifier {
    file: OutputFile,
    /// The time for the search and the certificate together.
    time_limit: Option<Duration>,
    subject: OnceLock<Subject>,
}

/// The level, and what the run found.
struct Subject {
    file: Arc<str>,
    level: Option<Level>,
    wanted: Claim,
    /// Whether `wanted` is proven, or may be more than is true.
    is_proven: bool,
    /// The pushes of the run's solution.
    pushes: Option<u32>,
    began: Instant,
}

impl Certifier {
    /// Fails at once if the file cannot be written, or is an input or one of the run's `other`
    /// files. It leaves the search half of its time.
    pub fn new(
        path: &Path,
        input: &InputArgs,
        others: &[Option<&Path>],
        options: &mut Options,
    ) -> Result<Self> {
        ensure!(path != "-", "--certificate needs a file: the result is on standard output");
        let file = save::output_file(path)?;
        ensure!(!input.names(path), "{}: it is an input", file.cannot_write());
        let is_taken = others.iter().flatten().any(|other| file.is(other));
        ensure!(!is_taken, "{}: another option names it too", file.cannot_write());
        let time_limit = options.time_limit;
        options.time_limit = time_limit.map(|time| time / 2);
        Ok(Self { file, time_limit, subject: OnceLock::new() })
    }

    /// Takes the result. Where moves count first it has no bound on pushes, so the certificate's
    /// own search goes on to the fewest pushes, which are at most those of the solution.
    pub fn note(&self, item: &Item, record: &Record, began: Instant) {
        let pushes = record.cost().map(|cost| cost.pushes());
        let (wanted, is_proven) = match record.status {
            Status::Unsolvable => (Claim::Unsolvable, true),
            _ if record.metric.moves_first() => (Claim::Pushes(pushes.unwrap_or(0)), false),
            _ => (Claim::Pushes(record.lower_bound.unwrap_or(0)), true),
        };
        let (file, level) = (item.file.clone(), item.level.clone().ok());
        self.subject.get_or_init(|| Subject { file, level, wanted, is_proven, pushes, began });
    }

    /// Writes the best certificate that the limits allow, and warns if it says less than the result.
    pub fn write(&self, options: &Options) -> Result<()> {
        let name = self.file.shown();
        match self.attempt(options)? {
            Ok((_, None)) => {}
            Ok((claim, Some(halt))) => {
                output::warn(format_args!(
                    "{name} proves only that {}: {}",
                    statement(claim),
                    cause(halt)
                ));
            }
            Err(cause) => {
                output::warn(format_args!("no certificate is written to {name}: {cause}"))
            }
        }
        Ok(())
    }

    /// What is written and the limit that kept it from more, or else why nothing is written.
    fn attempt(
        &self,
        options: &Options,
    ) -> Result<Result<(Claim, Option<Shortfall>), &'static str>> {
        let (file, stop) = (&self.file, Stop { cancel: options.cancel.clone(), deadline: None });
        let Some(subject) = self.subject.get() else { return Ok(Err("no level was searched")) };
        // The level may have been found in a directory.
        ensure!(!file.is(Path::new(&*subject.file)), "{}: it is an input", file.cannot_write());
        let Some(level) = &subject.level else { return Ok(Err("the level is invalid")) };
        if !is_classic(level) || options.rules != Rules::Push {
            return Ok(Err("certificates need squares, one player, no labels and no -r"));
        }
        let certificate = match guarded(|| subject.strongest(level, self.time_limit, options))? {
            _ if stop.is_due() => return Ok(Err(INTERRUPTED)),
            Ok(certificate) => certificate,
            Err(CertifyError::Limit(halt)) => return Ok(Err(cause(halt))),
            Err(error) => bail!("internal error: {error}"),
        };
        let (claim, limit) = (certificate.claim(), certificate.shortfall());
        let is_refuted = subject.is_proven && claim < subject.wanted && limit.is_none();
        ensure!(!is_refuted, "internal error: it is only true that {}", statement(claim));
        match file.replace(Stoppable(certificate.as_bytes(), &stop)) {
            Err(_) if stop.is_due() => Ok(Err(INTERRUPTED)),
            written => written.map(|()| Ok((claim, limit))),
        }
    }
}

impl Subject {
    /// The certificate of what the run has proven. If a limit has left the run's solution unproven,
    /// it is that of the solution's pushes, should one more search within the limits find it.
    fn strongest(
        &self,
        level: &Level,
        time_limit: Option<Duration>,
        options: &Options,
    ) -> Result<Certificate, CertifyError> {
        let certify = |wanted| {
            // The last tenth is for the disk.
            let left = |time: Duration| time.saturating_sub(self.began.elapsed()).mul_f64(0.9);
            certify(level, wanted, &Options { time_limit: time_limit.map(left), ..options.clone() })
        };
        let certificate = certify(self.wanted)?;
        let has_limit = time_limit.is_some() || options.node_limit.is_some();
        let may_go_on =
            has_limit && !options.stops_at_first_solution() && certificate.claim() == self.wanted;
        let optimum = self.pushes.map(Claim::Pushes);
        let Some(optimum) = optimum.filter(|&optimum| may_go_on && optimum > self.wanted) else {
            return Ok(certificate);
        };
        let serves = |it: &Certificate| {
            it.claim() == optimum && it.as_bytes().len() <= MOST_BYTES_BEYOND_THE_RUN
        };
        match certify(optimum) {
            Ok(stronger) if serves(&stronger) => Ok(stronger),
            Ok(_) | Err(CertifyError::Limit(_)) => Ok(certificate),
            Err(error) => Err(error),
        }
    }
}

fn cause(halt: Shortfall) -> &'static str {
    match halt {
        Shortfall::Memory => "the memory ran out; raise --memory",
        Shortfall::Size => "a longer proof does not fit in a certificate",
        Shortfall::Effort => "the search for it reached its limit; raise -T or --max-nodes",
    }
}

/// Bytes whose reading fails once the run must stop.
struct Stoppable<'a>(&'a [u8], &'a Stop);

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_due() { Err(io::Error::other(INTERRUPTED)) } else { self.0.read(buffer) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_limited_run_goes_on_from_its_bound_and_only_to_its_own_solution() {
        // The optimum is 6 pushes, and the run has proven 4.
        let level: Level = "#######\n#     #\n#@ $# #\n#.  $.#\n#######".parse().unwrap();
        let (limited, hour) = (Options::new().node_limit(1000), Some(Duration::from_secs(3600)));
        for (pushes, time_limit, options, claimed) in [
            (Some(6), None, limited.clone(), 6),
            (Some(6), hour, Options::new(), 6),
            (Some(8), None, limited.clone(), 4),
            (None, None, limited.clone(), 4),
            (Some(6), None, Options::new(), 4),
            (Some(6), None, limited.first_solution(true), 4),
            (Some(6), None, Options::new().node_limit(0), 4),
        ] {
            let (wanted, began) = (Claim::Pushes(4), Instant::now());
            let subject =
                Subject { file: "".into(), level: None, wanted, is_proven: true, pushes, began };
            let certificate = subject.strongest(&level, time_limit, &options).unwrap();
            let found = (certificate.claim(), certificate.shortfall());
            assert_eq!(found, (Claim::Pushes(claimed), None), "{pushes:?} {options:?}");
        }
    }
}
