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
use crate::questions::certify::{CertifyError, Shortfall, certify};
use crate::{Level, Options, Rules, Status};

const INTERRUPTED: &str = "the run was interrupted";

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
        let (wanted, is_proven) = match record.status {
            Status::Unsolvable => (Claim::Unsolvable, true),
            _ if record.metric.moves_first() => {
                (Claim::Pushes(record.cost().map_or(0, |cost| cost.pushes())), false)
            }
            _ => (Claim::Pushes(record.lower_bound.unwrap_or(0)), true),
        };
        let (file, level) = (item.file.clone(), item.level.clone().ok());
        self.subject.get_or_init(|| Subject { file, level, wanted, is_proven, began });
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
        // The last tenth is for the disk.
        let left = |time: Duration| time.saturating_sub(subject.began.elapsed()).mul_f64(0.9);
        let options = Options { time_limit: self.time_limit.map(left), ..options.clone() };
        let certificate = match guarded(|| certify(level, subject.wanted, &options))? {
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
