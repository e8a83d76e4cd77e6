//! Groups of options that mean the same in every command that takes them.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::api::parse_time;
use crate::files::machine;
use crate::{Algorithm, MemoryLimit, Metric, Options, Rules};

pub(crate) const METRICS: [Metric; 4] =
    [Metric::PushesMoves, Metric::MovesPushes, Metric::Pushes, Metric::Moves];

// `-m` and `--metric`.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "What to minimise")]
pub(crate) struct MetricArgs {
    /// Fewest moves, and among those fewest pushes
    #[arg(short = 'm', long, overrides_with = "metric")]
    by_moves: bool,

    /// The first count and its tie-break; one count alone is cheaper to prove [default: pushes-moves]
    #[arg(long, value_parser = PossibleValuesParser::new(METRICS.map(Metric::name))
        .try_map(|name| METRICS.into_iter().find(|&m| m.name() == name).ok_or("no metric")))]
    metric: Option<Metric>,
}

impl MetricArgs {
    /// The metric, if the command line names one.
    pub fn chosen(&self) -> Option<Metric> {
        if self.by_moves { Some(Metric::MovesPushes) } else { self.metric }
    }

    pub fn metric(&self) -> Metric {
        self.chosen().unwrap_or_default()
    }
}

// `-r` and `--no-jump`.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RulesArgs {
    /// Pull the boxes from the goals: open with a jump, and end on the player's starting square
    #[arg(short, long)]
    reverse: bool,

    /// With -r: pull from where the player stands, and end as soon as the boxes are home
    #[arg(long, requires = "reverse")]
    no_jump: bool,
}

impl RulesArgs {
    pub fn rules(&self) -> Rules {
        match (self.reverse, self.no_jump) {
            (false, _) => Rules::Push,
            (true, false) => Rules::Pull,
            (true, true) => Rules::PullWithoutJump,
        }
    }
}

// `--allow-solved`.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct AllowSolvedArgs {
    /// A level that starts solved has the empty solution, and needs no push
    #[arg(long, help_heading = "Rules")]
    pub allow_solved: bool,
}

// `-T`, `--memory`, `--max-nodes` and `-j`.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitArgs {
    /// Time for each level: 600, 0.5, 10m
    ///
    /// Preparation is included
    #[arg(short = 'T', long, value_name = "TIME", value_parser = parse_time)]
    pub limit_time: Option<Duration>,

    /// Memory for the whole process: 512M, 4G
    ///
    /// The default is half of the machine, and less in a small cgroup
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Positions to expand for each level; with -j 1 and a given --memory, the result is the same on every machine
    #[arg(long, value_name = "N")]
    pub max_nodes: Option<u64>,

    /// Threads in all [default: every core]
    ///
    /// With 1, the search is deterministic
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

impl LimitArgs {
    /// The bytes that the whole process may use.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(machine::default_memory)
    }

    pub fn threads(&self) -> usize {
        self.jobs.map_or_else(machine::default_threads, usize::from)
    }

    /// Keeps what the allocator holds back within the memory limit. Call it before the searches.
    pub fn tune_allocator(&self) {
        machine::tune_allocator(self.memory(), self.threads());
    }

    /// Default options under these limits. Add [`super::interrupt::cancel`] to let Ctrl-C in.
    pub fn options(&self) -> Options {
        Options {
            time_limit: self.limit_time,
            node_limit: self.max_nodes,
            memory: MemoryLimit::new(machine::search_memory(self.memory(), self.threads())),
            threads: self.threads(),
            ..Options::new()
        }
    }
}

// The algorithm, the metric and the limits.
#[derive(clap::Args, Clone, Debug)]
#[command(
    next_help_heading = "Algorithm (the default finds a solution, improves it, then proves it)"
)]
#[command(group = clap::ArgGroup::new("algorithm"))]
pub(crate) struct SearchArgs {
    /// A*, until the answer is proven optimal
    #[arg(short = 'A', long, group = "algorithm")]
    astar: bool,

    /// Breadth-first search, until the answer is proven optimal
    #[arg(short = 'B', long, group = "algorithm")]
    bfs: bool,

    /// Uniform-cost search, until the answer is proven optimal
    #[arg(short = 'U', long, group = "algorithm")]
    ucs: bool,

    /// Greedy best-first search, until the first solution
    #[arg(short = 'G', long, alias = "greed", group = "algorithm")]
    greedy: bool,

    /// Iterative deepening, until the first solution
    #[arg(short = 'D', long, group = "algorithm")]
    dfs: bool,

    /// With -D: the pushes by which each round goes deeper [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth_step: Option<u32>,

    /// Stop at the first solution
    #[arg(short = '1', long)]
    return_first: bool,

    #[command(flatten)]
    pub metric: MetricArgs,

    #[command(flatten)]
    pub limits: LimitArgs,
}

impl SearchArgs {
    /// The options named. Add [`super::interrupt::cancel`] to let Ctrl-C in.
    pub fn options(&self) -> Options {
        let flags = [
            (self.astar, Algorithm::AStar),
            (self.bfs, Algorithm::BreadthFirst),
            (self.ucs, Algorithm::UniformCost),
            (self.greedy, Algorithm::Greedy),
            (self.dfs, Algorithm::Deepening),
        ];
        let algorithm = flags.into_iter().find_map(|(given, algorithm)| given.then_some(algorithm));
        let limits = self.limits.options();
        Options {
            algorithm: algorithm.unwrap_or_default(),
            metric: self.metric.metric(),
            first_solution: self.return_first,
            depth_step: self.depth_step.unwrap_or(limits.depth_step),
            ..limits
        }
    }
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= 1 << 20 => Ok(bytes),
        _ => Err("expected a size of at least 1M, such as 512M or 4G"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_bare_seconds_and_units() {
        assert_eq!(parse_time("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_time("10m"), Ok(Duration::from_secs(600)));
        for bad in ["0", "-1", "nan", "inf", "1e99", "soon", ""] {
            assert!(parse_time(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_binary() {
        assert_eq!(parse_size("512M"), Ok(512 << 20));
        assert_eq!(parse_size("1.5g"), Ok(3 << 29));
        assert!(parse_size("512").is_err());
    }
}
