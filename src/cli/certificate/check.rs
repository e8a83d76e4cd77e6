//! `verify --certificate`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::statement;
use crate::Level;
use crate::certificate::{Claim, MAX_BYTES, check};
use crate::cli::exit::Exit;
use crate::cli::input::{InputArgs, sanitize};
use crate::cli::output;
use crate::cli::print::text;

#[derive(Serialize)]
struct Finding<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    status: &'static str,
    lower_bound: Option<u32>,
    unsolvable: bool,
    error: Option<&'a str>,
}

pub(crate) struct Check<'a> {
    pub path: &'a Path,
    pub allow_solved: bool,
    pub is_json: bool,
    pub is_quiet: bool,
}

impl Check<'_> {
    /// Checks the certificate against the only level of the input.
    pub fn run(self, input: &InputArgs) -> Result<Exit> {
        let Self { path, allow_solved, is_json, is_quiet } = self;
        let item = input.open_one("--certificate")?;
        let invalid =
            |cause| anyhow!("{} is invalid: {cause}", text::place(&item.file, item.number));
        let level = item.level.as_ref().map_err(invalid)?;
        let verdict = check_file(level, path)
            .with_context(|| format!("cannot read {}", sanitize(&path.to_string_lossy())))?;
        // A certificate is about solutions that have a push.
        let verdict = verdict
            .map(|it| if allow_solved && level.is_circular() { Claim::Pushes(0) } else { it });
        let printed = if is_json {
            let finding = Finding {
                file: &item.file,
                level: item.number,
                title: item.title.as_deref(),
                status: if verdict.is_ok() { "certified" } else { "rejected" },
                lower_bound: if let Ok(Claim::Pushes(pushes)) = verdict {
                    Some(pushes)
                } else {
                    None
                },
                unsolvable: verdict == Ok(Claim::Unsolvable),
                error: verdict.as_ref().err().map(String::as_str),
            };
            serde_json::to_string(&finding)?
        } else {
            text::heading(&item.file, item.number, item.title.as_deref())
                + if is_quiet { "" } else { &item.board }
                + &match &verdict {
                    Ok(claim) => format!("The certificate proves that {}.", statement(*claim)),
                    Err(cause) => format!("The certificate is rejected: {cause}."),
                }
        };
        output::print(&(printed + "\n"))?;
        Ok(if verdict.is_ok() { Exit::Success } else { Exit::Unsolvable })
    }
}

/// The checker's verdict on a file, which may be packed with gzip.
fn check_file(level: &Level, path: &Path) -> Result<Result<Claim, String>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES as u64 {
        return Ok(Err(format!("it is over {} MiB", MAX_BYTES >> 20)));
    }
    Ok(check(level, BufReader::new(file)).map_err(|cause| cause.to_string()))
}
