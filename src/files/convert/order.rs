//! The levels in another order.

use std::cmp::Ordering;

use anyhow::{Result, bail};

use crate::Level;
use crate::files::input::{FileLevel, LevelList};
use crate::files::notice::{Notice, Notify};
use crate::files::wording::place;

/// Rates each of some levels, unless it is unsolvable or too hard.
type Rater<'a> = &'a dyn Fn(&[Level]) -> Vec<Option<f64>>;

/// What levels are sorted by.
pub enum SortKey<'a> {
    /// The rating that this function gives. Levels without one go last.
    Difficulty(Rater<'a>),
    /// The number of boxes.
    Boxes,
    /// The cells of the player's area.
    Size,
    /// Ignoring case, and with numbers by their value.
    Title,
}

/// The levels that a list names, in its order, each at its first mention.
pub(super) fn take(levels: Vec<FileLevel>, list: &LevelList) -> Result<Vec<FileLevel>> {
    let count = levels.len();
    let ends = list.ranges().iter().flat_map(|range| [*range.start(), *range.end()]);
    if let Some(number) = ends.filter(|&number| count < number && number < usize::MAX).min() {
        bail!("the order cannot be followed: no level {number}; the last is {count}");
    }
    let mut levels = Vec::from_iter(levels.into_iter().map(Some));
    let numbers = list.ranges().iter().flat_map(|range| *range.start()..=count.min(*range.end()));
    Ok(numbers.filter_map(|number| levels[number - 1].take()).collect())
}

/// The levels from the least key up. Equal ones keep their order, and those with no key come last.
pub(super) fn sort(levels: Vec<FileLevel>, key: &SortKey, notify: &Notify) -> Vec<FileLevel> {
    let valid = levels.iter().map(|level| level.puzzle.level().ok());
    match key {
        SortKey::Boxes => by(valid.map(|it| Some(it?.boxes().len())).collect(), levels, usize::cmp),
        SortKey::Size => by(valid.map(|it| Some(it?.area().count())).collect(), levels, usize::cmp),
        SortKey::Title => {
            let titles = levels.iter().map(|level| level.puzzle.title().map(str::to_lowercase));
            by(titles.collect(), levels, |a, b| alphanumeric_sort::compare_str(a, b))
        }
        SortKey::Difficulty(rate) => by(scores(&levels, rate, notify), levels, f64::total_cmp),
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

fn scores(files: &[FileLevel], rate: Rater, notify: &Notify) -> Vec<Option<f64>> {
    let valid = files.iter().enumerate().filter_map(|(at, it)| Some((at, it.puzzle.level().ok()?)));
    let (places, levels): (Vec<usize>, Vec<_>) = valid.unzip();
    let mut scores = vec![None; files.len()];
    for (at, score) in places.into_iter().zip(rate(&levels)) {
        scores[at] = score;
        if score.is_none() {
            let level = place(&files[at].file, files[at].number);
            notify(Notice::Warning(format!(
                "{level} is unsolvable or was not solved within the limits, so it goes last"
            )));
        }
    }
    scores
}
