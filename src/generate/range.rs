//! The ranges and sizes in a request, as users write them.

use std::fmt;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

/// The whole numbers from one to another, both included. It is written `A-B`, `A-` or `A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub(super) least: u32,
    pub(super) most: u32,
}

impl Range {
    /// Every number.
    pub const ANY: Self = Self { least: 0, most: u32::MAX };

    /// `None` if the range would be empty. Without `most` it has no upper end.
    pub fn new(least: u32, most: Option<u32>) -> Option<Self> {
        Some(Self { least, most: most.unwrap_or(u32::MAX) }).filter(|it| it.least <= it.most)
    }

    /// Whether a number is in the range.
    pub fn contains(self, number: u32) -> bool {
        self.distance(number) == 0
    }

    /// How far a number lies outside the range.
    #[inline]
    pub(super) fn distance(self, number: u32) -> u32 {
        self.least.saturating_sub(number) + number.saturating_sub(self.most)
    }

    pub(super) fn is_open(self) -> bool {
        self.most == u32::MAX
    }
}

impl FromStr for Range {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.trim().parse().map_err(|_| "expected whole numbers, such as 4, 3-5 or 30-")
        };
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        let most = Some(most).filter(|most| !most.trim().is_empty()).map(number).transpose()?;
        Self::new(number(least)?, most).ok_or("the range ends before it starts")
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.most {
            u32::MAX => write!(f, "{}-", self.least),
            most if most == self.least => write!(f, "{most}"),
            most => write!(f, "{}-{most}", self.least),
        }
    }
}

/// The text columns and the rows of a board, with its outer wall. It is written `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The text columns. A hexagon takes two.
    pub width: u16,
    /// The rows.
    pub height: u16,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
            Some(Self { width: width.trim().parse().ok()?, height: height.trim().parse().ok()? })
        });
        size.ok_or("expected columns and rows, such as 10x10")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A range or a size, as JSON has it.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number, a pair of them, or text such as 3-5 or 9x9"
)]
enum Written {
    Number(u32),
    Text(String),
    Pair(u32, Option<u32>),
}

impl Written {
    /// Reads a value as its text would be read. `separator` is what stands between a pair there.
    fn parse<'a, T: FromStr<Err = &'static str>, D: Deserializer<'a>>(
        from: D,
        separator: char,
    ) -> Result<T, D::Error> {
        let text = match Self::deserialize(from)? {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text,
            Self::Pair(first, None) => format!("{first}{separator}"),
            Self::Pair(first, Some(second)) => format!("{first}{separator}{second}"),
        };
        text.parse().map_err(D::Error::custom)
    }
}

/// From its text, from one number, or from `[least, most]`, where `most` may be null.
impl<'a> Deserialize<'a> for Range {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        Written::parse(from, '-')
    }
}

/// From its text, or from `[width, height]`.
impl<'a> Deserialize<'a> for Size {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        Written::parse(from, 'x')
    }
}
