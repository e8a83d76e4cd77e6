//! How each solver is called, and how its answer is read and checked.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use sokosolve::{Level, Moves, Rules, verify};

use crate::process;
use crate::table::{Row, Status};

const LEVEL: &str = "level.xsb";
const PRINTED: &str = "printed.txt";
/// Under a shorter limit, Festival's time slices round to zero and it aborts.
const LEAST_FESTIVAL_SECONDS: u64 = 24;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sokosolve,
    Festival,
    Yass,
    /// martin-t/sokoban-solver
    MartinT,
}

pub struct Program {
    kind: Kind,
    path: PathBuf,
    options: Vec<String>,
    time: Duration,
    mebibytes: u64,
}

impl Program {
    pub fn new(
        kind: Kind,
        path: &Path,
        options: &str,
        time: Duration,
        mebibytes: u64,
    ) -> Result<Self> {
        let path = path.canonicalize().with_context(|| path.display().to_string())?;
        let options = options.split_whitespace().map(str::to_owned).collect();
        Ok(Self { kind, path, options, time, mebibytes })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// One thread, unless the options, which come last, say otherwise.
    fn command(&self) -> Command {
        let Self { time, mebibytes, .. } = self;
        let whole_seconds = time.as_secs_f64().ceil() as u64;
        let mut command = Command::new(&self.path);
        let standard = match self.kind {
            Kind::Sokosolve => {
                format!("--json -j 1 -T {} --memory {mebibytes}M", time.as_secs_f64())
            }
            Kind::Festival => {
                format!(
                    "-cores 1 -time {} -out_file answer.sok",
                    whole_seconds.max(LEAST_FESTIVAL_SECONDS)
                )
            }
            Kind::Yass => format!("-prompt no -maxtime {whole_seconds}"),
            Kind::MartinT => {
                process::cap_memory(&mut command, mebibytes << 20);
                String::new()
            }
        };
        command.arg(LEVEL).args(standard.split_whitespace()).args(&self.options);
        command
    }

    pub fn measure(&self, level: &Level, row: Row) -> Result<Row> {
        let scratch = tempfile::tempdir()?;
        let mut text = level.board().to_string();
        if self.kind == Kind::Sokosolve {
            text += &format!("Game: {}\n", game_name(level));
        }
        fs::write(scratch.path().join(LEVEL), text)?;
        let mut command = self.command();
        command.current_dir(&scratch).stdin(Stdio::null()).stderr(Stdio::null());
        command.stdout(File::create(scratch.path().join(PRINTED))?);
        // Only sokosolve has an answer to give at its limit: its best so far.
        let grace = Duration::from_secs(if self.kind == Kind::Sokosolve { 5 } else { 0 });
        let usage = process::run(&mut command, self.time + grace).with_context(|| self.name())?;

        let mut row = Row {
            cpu_seconds: usage.cpu.as_secs_f64(),
            wall_seconds: usage.wall.as_secs_f64(),
            peak_mib: usage.peak_bytes as f64 / f64::from(1 << 20),
            status: if usage.killed { Status::Timeout } else { Status::Unsolved },
            ..row
        };
        let solution = match self.kind {
            Kind::Sokosolve => read_json(&scratch.path().join(PRINTED), &mut row)?,
            _ if usage.killed || usage.code.is_none() => None,
            _ => find_solution(scratch.path(), self.kind)?,
        };
        if let Some(solution) = solution {
            let verdict =
                solution.parse::<Moves>().map(|moves| verify(level, &moves, self.rules()));
            let cost =
                verdict.ok().filter(|verdict| verdict.solves()).map(|verdict| verdict.cost());
            (row.moves, row.pushes) = cost.map(|cost| (cost.moves(), cost.pushes())).unzip();
            row.status = if cost.is_some() { Status::Solved } else { Status::Wrong };
            // Every search of martin-t's is an optimal one.
            row.proven = cost.is_some() && (row.proven || self.kind == Kind::MartinT);
        }
        Ok(row)
    }

    fn rules(&self) -> Rules {
        let has = |flag: &str| self.options.iter().any(|option| option == flag);
        match (has("-r") || has("--reverse"), has("--no-jump")) {
            (false, _) => Rules::Push,
            (true, false) => Rules::Pull,
            (true, true) => Rules::PullWithoutJump,
        }
    }
}

fn game_name(level: &Level) -> &'static str {
    match level.tiling() {
        sokosolve::Tiling::Hex => "Hexoban",
        sokosolve::Tiling::Tri => "Trioban",
        sokosolve::Tiling::Octo => "Octoban",
        _ => "Sokoban",
    }
}

fn read_json(printed: &Path, row: &mut Row) -> Result<Option<String>> {
    let result: serde_json::Value = serde_json::from_slice(&fs::read(printed)?).unwrap_or_default();
    row.status = match result["status"].as_str() {
        Some("solved") => Status::Solved,
        Some("unsolvable") => Status::Unsolvable,
        Some("timeout") => Status::Timeout,
        Some("memory") => Status::Memory,
        _ => Status::Crashed,
    };
    let has_tie_break = result["metric"].as_str().is_some_and(|metric| metric.contains('-'));
    row.proven = result["proven"] == "both" || (result["proven"] == "primary" && !has_tie_break);
    row.nodes = result["nodes"].as_u64();
    row.lower_bound = result["lower_bound"].as_u64();
    Ok(result["solution"].as_str().map(str::to_owned))
}

/// The last run of LURD lines that a peer printed, or wrote to its `.sok` file.
fn find_solution(directory: &Path, kind: Kind) -> Result<Option<String>> {
    let mut files = fs::read_dir(directory)?.flatten().map(|entry| entry.path());
    let extension = if kind == Kind::MartinT { "txt" } else { "sok" };
    let Some(file) = files.find(|file| file.extension().is_some_and(|it| it == extension)) else {
        return Ok(None);
    };
    let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let is_moves = |line: &str| !line.is_empty() && line.chars().all(|c| "lurdLURD".contains(c));
    let mut runs = lines.chunk_by(|a, b| is_moves(a) && is_moves(b));
    Ok(runs.rfind(|run| is_moves(run[0])).map(|run| run.concat()))
}
