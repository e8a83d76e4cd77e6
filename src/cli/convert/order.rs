//! `--order` and `--sort`: the levels in another order.

use std::cmp::Ordering;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::Level;
use crate::cli::args::LimitArgs;
use crate::cli::batch::lock;
use crate::cli::input::{FileLevel, InputArgs, LevelList};
use crate::cli::print::text::place;
use crate::cli::{memory, output};
use crate::questions::review::{Difficulty, difficulties};

/// The time between updates of the progress.
const PERIOD: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Key {
    /// As `review` rates it
    Difficulty,
    /// The number of boxes
    Boxes,
    /// The cells of the player's area
    Size,
    /// Ignoring case, and with numbers by their value
    Title,
}

/// The levels that a list names, in its order, each at its first mention.
pub(super) fn take(levels: Vec<FileLevel>, list: &LevelList) -> Result<Vec<FileLevel>> {
    let count = levels.len();
    let ends = list.ranges().iter().flat_map(|range| [*range.start(), *range.end()]);
    if let Some(number) = ends.filter(|&number| count < number && number < usize::MAX).min() {
        bail!("--order: no level {number}; the last is {count}");
    }
    let mut levels = Vec::from_iter(levels.into_iter().map(Some));
    let numbers = list.ranges().iter().flat_map(|range| *range.start()..=count.min(*range.end()));
    Ok(numbers.filter_map(|number| levels[number - 1].take()).collect())
}

/// The levels from the least key up. Equal ones keep their order, and those with no key come last.
pub(super) fn sort(
    levels: Vec<FileLevel>,
    key: Key,
    input: &InputArgs,
    limits: &LimitArgs,
) -> Vec<FileLevel> {
    let valid = levels.iter().map(|level| input.level(&level.puzzle).ok());
    match key {
        Key::Boxes => by(valid.map(|it| Some(it?.boxes().len())).collect(), levels, usize::cmp),
        Key::Size => by(valid.map(|it| Some(it?.area().count())).collect(), levels, usize::cmp),
        Key::Title => {
            let titles = levels.iter().map(|level| level.puzzle.title().map(str::to_lowercase));
            by(titles.collect(), levels, |a, b| alphanumeric_sort::compare_str(a, b))
        }
        Key::Difficulty => by(scores(&levels, valid.collect(), limits), levels, f64::total_cmp),
    }
}

fn by<K>(
    keys: Vec<Option<K>>,
    levels: Vec<FileLevel>,
    compare: impl Fn(&K, &K) -> Ordering,
) -> Vec<FileLevel> {
    let mut keyed = Vec::from_iter(keys.into_iter().zip(levels));
    keyed.sort_by(|(a, _), (b, _)| match (a, b) {
        (Some(a), Some(b)) => compare(a, b),
        _ => a.is_none().cmp(&b.is_none()),
    });
    keyed.into_iter().map(|(_, level)| level).collect()
}

fn scores(files: &[FileLevel], levels: Vec<Option<Level>>, limits: &LimitArgs) -> Vec<Option<f64>> {
    memory::tune_allocator(limits.memory(), limits.threads());
    let (places, levels): (Vec<usize>, Vec<_>) =
        levels.into_iter().enumerate().filter_map(|(at, level)| Some((at, level?))).unzip();
    let is_shown = std::io::stderr().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    let shown = Mutex::new(Instant::now());
    let watch = |done| {
        let mut shown = lock(&shown);
        if is_shown && shown.elapsed() >= PERIOD {
            output::show_progress(&[format!("{done} of {} rated", levels.len())]);
            *shown = Instant::now();
        }
    };
    let ratings = difficulties(&levels, &limits.options(), watch);
    output::show_progress(&[]);
    let mut scores = vec![None; files.len()];
    for (at, rating) in places.into_iter().zip(ratings) {
        scores[at] = rating.map(Difficulty::score);
        if rating.is_none() {
            let level = place(&files[at].file, files[at].number);
            output::warn(format_args!(
                "{level} is unsolvable or was not solved within the limits, so it goes last"
            ));
        }
    }
    scores
}
