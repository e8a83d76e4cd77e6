//! What one line of plain text looks like: a row of a board, or something else.

use super::keys;
use super::rle::{self, RleError};
use crate::game::level::{LevelError, MAX_SIDE};

/// The widest row of any grid, in characters.
pub(super) const MAX_ROW: usize = 2 * MAX_SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineShape {
    Row,
    /// One or more rows, run-length encoded.
    Encoded,
    /// Run-length text that is past a limit.
    Oversize,
    /// A row but for a few stray characters.
    Damaged,
    /// Board characters but no wall, such as `---`: a row only between other rows.
    Filler,
    /// Words among walls, such as `# Level 1 #`: a row only inside a board that is still open.
    Framed,
    Text,
}

/// The kinds of character that a line holds, one bit each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowContents(u16);

impl RowContents {
    pub(super) const WALL: u16 = 1;
    pub(super) const PLAYER: u16 = 1 << 1;
    pub(super) const BOX: u16 = 1 << 2;
    pub(super) const GOAL: u16 = 1 << 3;
    const HASH: u16 = 1 << 4;
    const STAR: u16 = 1 << 5;
    const DASH: u16 = 1 << 6;
    const LETTER: u16 = 1 << 7;
    const COUNT: u16 = 1 << 8;
    const BAR: u16 = 1 << 9;
    const OTHER: u16 = 1 << 10;

    const fn of_byte(byte: u8) -> u16 {
        match byte {
            b' ' | b'\t' => 0,
            b'-' | b'_' => Self::DASH,
            b'#' => Self::WALL | Self::HASH,
            b'.' => Self::GOAL,
            b'$' => Self::BOX,
            b'*' => Self::BOX | Self::GOAL | Self::STAR,
            b'@' => Self::PLAYER,
            b'+' => Self::PLAYER | Self::GOAL,
            b'W' => Self::LETTER | Self::WALL,
            b'o' => Self::LETTER | Self::GOAL,
            b'b' | b'B' => Self::LETTER | Self::BOX,
            b'p' | b'm' | b'P' | b'M' => Self::LETTER | Self::PLAYER,
            b'0'..=b'9' | b'(' | b')' => Self::COUNT,
            b'|' => Self::BAR,
            _ => Self::OTHER,
        }
    }

    pub(super) fn of(line: &str) -> Self {
        const TABLE: [u16; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < 256 {
                table[byte] = RowContents::of_byte(byte as u8);
                byte += 1;
            }
            table
        };
        Self(line.bytes().fold(0, |bits, byte| bits | TABLE[usize::from(byte)]))
    }

    /// Whether any of these kinds is there.
    pub(super) fn has(self, kinds: u16) -> bool {
        self.0 & kinds != 0
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Judges a line that has lost its mail quoting and the white space at its end.
pub(super) fn shape(line: &str) -> (LineShape, RowContents) {
    use RowContents as C;
    let contents = RowContents::of(line);
    let has = |kinds| contents.has(kinds);
    let text = line.trim_ascii_start();
    let shape = if has(C::HASH) && has(C::LETTER | C::COUNT | C::OTHER) && is_heading(text) {
        LineShape::Text
    } else if has(C::OTHER) || text.starts_with('|') {
        damage(text)
    } else if has(C::COUNT | C::BAR) {
        let is_spaced = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1] == b' ';
        match expand(text) {
            Ok(_) if text.as_bytes().windows(2).any(is_spaced) => damage(text),
            Ok(_) if has(C::WALL | C::BAR) => LineShape::Encoded,
            Ok(_) if text.ends_with(['-', '_']) && !has(C::LETTER) => LineShape::Filler,
            Err(RleError::TooLong | RleError::TooDeep) if has(C::WALL) && !text.contains(' ') => {
                LineShape::Oversize
            }
            _ => damage(text),
        }
    } else if has(C::HASH) {
        LineShape::Row
    } else if has(C::LETTER) {
        let (cells, edges) = (text.trim_matches([' ', '-', '_']), ['W', 'B', '*']);
        let is_row = has(C::WALL | C::STAR) && cells.starts_with(edges) && cells.ends_with(edges);
        if is_row { LineShape::Row } else { LineShape::Text }
    } else if has(C::BOX) || text.contains('@') || (has(C::GOAL) && line.starts_with(' ')) {
        // Decoration, unless it is a ruler such as `+---+`.
        if text.starts_with('+') { LineShape::Filler } else { LineShape::Row }
    } else if text.is_empty() {
        LineShape::Text
    } else {
        LineShape::Filler
    };
    (shape, contents)
}

/// `#12`, `# 12` or `## Bomb`: hashes at the start and nowhere else, then a number or a word.
fn is_heading(text: &str) -> bool {
    let rest = text.trim_start_matches('#');
    let opens = match text.len() - rest.len() {
        1 => rest.trim_ascii_start(),
        2..=6 if rest.starts_with(' ') => rest.trim_ascii_start(),
        _ => return false,
    };
    opens.starts_with(char::is_alphanumeric)
        && !rest.contains(['#', '|', '$', '@'])
        && !rest.ends_with('*')
}

/// Tells a row with stray characters from text that happens to hold a `#`.
fn damage(text: &str) -> LineShape {
    let hashes = text.bytes().filter(|&byte| byte == b'#').count();
    if hashes == 0 || keys::is_known_key(text) {
        return LineShape::Text;
    }
    let is_word = |word: &str| {
        word.len() >= 3
            && word.chars().any(|c| c.is_lowercase() && !"pbom".contains(c))
            && word.chars().any(|c| !word.starts_with(c))
    };
    let is_wordy = text.starts_with(';')
        || text.starts_with("//")
        || text.starts_with("::")
        || text.split(|c: char| !c.is_alphabetic()).any(is_word);
    let tiles = text.chars().filter(|&c| "#$*@+.-_|".contains(c)).count();
    let strays = text.chars().filter(|c| !c.is_whitespace()).count() - tiles;
    let is_walled = hashes >= 2 && text.starts_with('#') && text.ends_with('#');
    if !is_wordy && (is_walled || tiles > strays) {
        LineShape::Damaged
    } else if hashes >= 2 {
        LineShape::Framed
    } else {
        LineShape::Text
    }
}

/// Decodes a line of run-length rows. They are parted by `|`, and none is left at the end.
pub(super) fn expand(line: &str) -> Result<String, RleError> {
    let mut rows = rle::decode(line.chars(), MAX_SIDE * (MAX_ROW + 1))?;
    if rows.ends_with('|') {
        rows.pop();
    }
    let is_too_wide = |row: &str| row.trim_end_matches([' ', '-', '_']).len() > MAX_ROW;
    let is_too_large = rows.split('|').count() > MAX_SIDE || rows.split('|').any(is_too_wide);
    if is_too_large { Err(RleError::TooLong) } else { Ok(rows) }
}

/// Why a row that has nothing but run-length text in it was not decoded.
pub(super) fn run_length_fault(row: &str) -> Option<String> {
    let contents = RowContents::of(row);
    if !contents.has(RowContents::COUNT) || contents.has(RowContents::OTHER) {
        return None;
    }
    match expand(row).err()? {
        RleError::TooLong => {
            let cause = run_length_reading(row).map(|reading| format!(", because {reading}"));
            Some(format!("{}{}", LevelError::TooLarge, cause.unwrap_or_default()))
        }
        error if contents.has(RowContents::BAR) || error == RleError::TooDeep => {
            Some(error.to_string())
        }
        _ => None,
    }
}

/// Says how the longest number in a row was read.
pub(super) fn run_length_reading(row: &str) -> Option<String> {
    let digits = row.split(|c: char| !c.is_ascii_digit()).max_by_key(|digits| digits.len())?;
    (!digits.is_empty()).then(|| format!("the digits {digits:.20} were read as a run length"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_told_apart() {
        let cases: [(LineShape, &[&str]); 7] = [
            (LineShape::Row, &["#@ $.#", "--#p-bo#", " * *", "WpboW", "\t####", "  ."]),
            (LineShape::Encoded, &["7#|#@-$-.#|7#", "2(#2-)#", "3-|", "#5-#"]),
            (LineShape::Oversize, &["1000000000#"]),
            (LineShape::Damaged, &["#@ x$.#", "|#####", "#####0", "#&BX#", "5#|#@?$.#|5#"]),
            (LineShape::Filler, &["-----", "...", "+---+", "3-"]),
            (LineShape::Framed, &["# Level 1 #", ";#####"]),
            (
                LineShape::Text,
                &["", "1", "1.", "#50 (3)", "Bob", "pop", "## Bomb", "Title: A #1", "C#"],
            ),
        ];
        for (expected, lines) in cases {
            for line in lines {
                assert_eq!(shape(line).0, expected, "{line}");
            }
        }
    }
}
