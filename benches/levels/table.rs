//! The figures of a run: saved as TSV, summed up, and compared.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A difference in time counts from this ratio, and this many seconds.
const NOTABLE: (f64, f64) = (2.0, 0.1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Solved,
    Unsolvable,
    Timeout,
    Memory,
    /// A peer ended without a solution.
    #[default]
    Unsolved,
    /// The solution does not replay.
    Wrong,
    /// sokosolve gave no result, or an error.
    Crashed,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Row {
    pub set: String,
    pub level: usize,
    pub status: Status,
    /// Optimal in every count that was asked for.
    pub proven: bool,
    pub moves: Option<u32>,
    pub pushes: Option<u32>,
    pub lower_bound: Option<u64>,
    pub nodes: Option<u64>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_mib: f64,
}

impl Row {
    pub fn new(set: &str, level: usize) -> Self {
        Self { set: set.to_owned(), level, ..Self::default() }
    }

    fn is_solved(&self) -> bool {
        self.status == Status::Solved
    }

    /// How this is plainly better than another run on the same level, if it is.
    fn advantage(&self, other: &Self) -> Option<&'static str> {
        let (ratio, seconds) = NOTABLE;
        let faster = other.cpu_seconds > (self.cpu_seconds * ratio).max(self.cpu_seconds + seconds);
        match (self.is_solved(), other.is_solved()) {
            (true, false) => Some("solved"),
            (true, true) if self.proven != other.proven => self.proven.then_some("proven"),
            (true, true) if faster => Some("faster"),
            _ => None,
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.moves.zip(self.pushes) {
            Some((moves, pushes)) => write!(f, "{moves}/{pushes}")?,
            None => write!(f, "{}", format!("{:?}", self.status).to_lowercase())?,
        }
        let proven = if self.proven { " proven" } else { "" };
        write!(f, "{proven}, {:.3} s, {:.0} MiB", self.cpu_seconds, self.peak_mib)
    }
}

pub struct Table {
    rows: Vec<Row>,
    file: Option<csv::Writer<File>>,
}

impl Table {
    /// An empty table. Rows are saved as they come, so that a stopped run keeps them.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let create = |path: &Path| {
            csv::WriterBuilder::new()
                .delimiter(b'\t')
                .from_path(path)
                .context(path.display().to_string())
        };
        Ok(Self { rows: Vec::new(), file: path.map(create).transpose()? })
    }

    pub fn load(path: &Path) -> Result<Self> {
        let reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(path);
        let rows = reader.and_then(|reader| reader.into_deserialize().collect());
        Ok(Self { rows: rows.with_context(|| path.display().to_string())?, file: None })
    }

    pub fn add(&mut self, row: Row) -> Result<()> {
        if let Some(file) = &mut self.file {
            file.serialize(&row)?;
            file.flush()?;
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn has_faults(&self) -> bool {
        self.rows.iter().any(|row| matches!(row.status, Status::Wrong | Status::Crashed))
    }

    pub fn print_summary(&self, title: &str) {
        println!(
            "\n{title:32} levels solved proven unsolvable faults     CPU s  solved s  median s  median MiB  peak MiB"
        );
        let sets = self.rows.chunk_by(|a, b| a.set == b.set).map(|rows| (&*rows[0].set, rows));
        let all = (sets.clone().count() > 1).then_some(("all", &self.rows[..]));
        for (name, rows) in sets.chain(all) {
            let count = |keep: fn(&Row) -> bool| rows.iter().filter(|row| keep(row)).count();
            let seconds = sorted(rows.iter().map(|row| row.cpu_seconds));
            let memory = sorted(rows.iter().map(|row| row.peak_mib));
            println!(
                "{name:32} {:6} {:6} {:6} {:10} {:6} {:9.3} {:9.3} {:9.4} {:11.1} {:9.1}",
                rows.len(),
                count(Row::is_solved),
                count(|row| row.proven),
                count(|row| row.status == Status::Unsolvable),
                count(|row| matches!(row.status, Status::Wrong | Status::Crashed)),
                seconds.iter().sum::<f64>(),
                rows.iter()
                    .filter(|row| row.is_solved())
                    .fold(0.0, |sum, row| sum + row.cpu_seconds),
                seconds[rows.len() / 2],
                memory[rows.len() / 2],
                memory[rows.len() - 1],
            );
        }
    }

    pub fn print_comparison(&self, other: &Self) {
        let others: HashMap<_, _> =
            other.rows.iter().map(|row| ((&row.set, row.level), row)).collect();
        let pair = |row| Some((row, *others.get(&(&(row as &Row).set, (row as &Row).level))?));
        let pairs: Vec<(&Row, &Row)> = self.rows.iter().filter_map(pair).collect();
        let (mut wins, mut losses) = (0, 0);
        println!();
        for (this, other) in &pairs {
            let (word, how, count) = match (this.advantage(other), other.advantage(this)) {
                (Some(how), _) => ("win ", how, &mut wins),
                (_, Some(how)) => ("loss", how, &mut losses),
                _ => continue,
            };
            *count += 1;
            println!("{word} ({how})  {} {}: {this}; against {other}", this.set, this.level);
        }
        println!("{wins} wins and {losses} losses on {} levels in common", pairs.len());
        print_totals("solved", pairs.iter().filter(|(a, b)| a.is_solved() && b.is_solved()));
        print_totals("proved", pairs.iter().filter(|(a, b)| a.proven && b.proven));
    }
}

fn sorted(figures: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut figures: Vec<_> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures
}

fn print_totals<'a>(verb: &str, pairs: impl Iterator<Item = &'a (&'a Row, &'a Row)> + Clone) {
    let count = pairs.clone().count();
    if count == 0 {
        return;
    }
    println!("On the {count} levels that both {verb}:");
    let print = |name: &str, decimals: usize, figure: fn(&Row) -> f64| {
        let sums = |(a, b), (this, other): &(&Row, &Row)| (a + figure(this), b + figure(other));
        let (this, other): (f64, f64) = pairs.clone().fold((0.0, 0.0), sums);
        println!(
            "  {name:7} {this:.decimals$} against {other:.decimals$}, ratio {:.3}",
            this / other
        );
    };
    print("CPU s", 3, |row| row.cpu_seconds);
    print("moves", 0, |row| row.moves.unwrap_or(0).into());
    print("pushes", 0, |row| row.pushes.unwrap_or(0).into());
}
