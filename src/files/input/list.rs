//! A choice of levels by their numbers, such as `1,5-9`.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// Numbers of levels, from 1.
#[derive(Clone, Debug)]
pub struct LevelList(Vec<RangeInclusive<usize>>);

impl LevelList {
    /// As they were written. One that is open ends at the highest number there is.
    pub fn ranges(&self) -> &[RangeInclusive<usize>] {
        &self.0
    }

    /// Whether it holds this number.
    pub fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }

    /// Whether it holds a number above this one.
    pub fn goes_past(&self, number: usize) -> bool {
        self.0.iter().any(|range| *range.end() > number)
    }

    /// The lowest number that is asked for by name and that a file of this many levels lacks.
    pub fn first_missing(&self, levels: usize) -> Option<usize> {
        self.0.iter().map(|range| *range.start()).filter(|&start| start > levels).min()
    }
}

impl FromStr for LevelList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let last =
                if last.trim().is_empty() { usize::MAX } else { last.trim().parse().ok()? };
            Some(first.trim().parse().ok().filter(|first| (1..=last).contains(first))?..=last)
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges.map(Self).ok_or("expected numbers from 1 and rising ranges, such as 3, 1,5-9 or 40-")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_hold_numbers_and_ranges() {
        let list: LevelList = "7-, 1,3-4".parse().unwrap();
        assert_eq!((0..9).filter(|&n| list.contains(n)).collect::<Vec<_>>(), [1, 3, 4, 7, 8]);
        for bad in ["", "0", "5-3", "1,,2", "-3", "x"] {
            assert!(bad.parse::<LevelList>().is_err(), "{bad}");
        }
    }
}
