//! The free text that goes with a collection, a level or a saved game, and the keys within it.

use std::fmt;
use std::ops::Range;

/// Lines of free text, some of which are `Key: value` pairs.
///
/// Keys ignore case, may be followed by `=` in place of `:`, and keep their place among the other
/// lines. Nothing between `Comment:` and `Comment-End:` is a key.
///
/// ```
/// let mut notes = sokosolve::Notes::from("A warm-up.\nAUTHOR : Anon");
/// assert_eq!(notes.get("Author"), Some("Anon"));
/// notes.set("Difficulty", "1");
/// assert_eq!(notes.as_str(), "A warm-up.\nAUTHOR : Anon\nDifficulty: 1");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Lines parted by line feeds, with no blank line at either end.
    text: String,
}

impl Notes {
    /// All the lines, parted by line feeds.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The first value of a key that is not empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.find(key).map(|(_, value)| value)
    }

    /// Every key with its value, in order.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keyed_lines().map(|(_, key, value)| (key, value))
    }

    /// Gives a key a value: in the line that [`Notes::get`] reads, or else in a new last line.
    /// Line breaks become spaces.
    pub fn set(&mut self, key: &str, value: &str) {
        let line = key_line(key, value);
        match self.find(key) {
            Some((range, _)) => self.text.replace_range(range, &line),
            None => self.append(&line),
        }
    }

    /// Takes out the line that [`Notes::get`] reads, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<String> {
        let (range, value) = self.find(key).map(|(range, value)| (range, value.to_owned()))?;
        self.text.replace_range(range.start..self.text.len().min(range.end + 1), "");
        *self = Self::from(self.text.as_str());
        Some(value)
    }

    /// Adds lines at the end.
    pub(crate) fn append(&mut self, text: &str) {
        if !text.is_empty() {
            *self = Self::from(format!("{}\n{text}", self.text).as_str());
        }
    }

    /// Adds a key at the start, where it overrides any other line of that key.
    pub(super) fn prepend(&mut self, key: &str, value: &str) {
        if !value.trim().is_empty() {
            *self = Self::from(format!("{}\n{}", key_line(key, value), self.text).as_str());
        }
    }

    fn find(&self, wanted: &str) -> Option<(Range<usize>, &str)> {
        self.keyed_lines()
            .find(|(_, key, value)| key.eq_ignore_ascii_case(wanted) && !value.is_empty())
            .map(|(range, _, value)| (range, value))
    }

    fn keyed_lines(&self) -> impl Iterator<Item = (Range<usize>, &str, &str)> {
        let mut start = 0;
        mark_comment_blocks(&self.text).filter_map(move |(line, in_block)| {
            let range = start..start + line.len();
            start = range.end + 1;
            split_key(line).filter(|_| !in_block).map(|(key, value)| (range, key, value))
        })
    }
}

impl From<&str> for Notes {
    /// Drops blank lines at both ends, and white space at the end of each line.
    fn from(text: &str) -> Self {
        let mut tidy = String::new();
        for line in text.lines().flat_map(|line| line.split('\r')) {
            if !tidy.is_empty() {
                tidy.push('\n');
            }
            tidy.push_str(line.trim_ascii_end());
        }
        tidy.truncate(tidy.trim_ascii_end().len());
        Self { text: tidy }
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn key_line(key: &str, value: &str) -> String {
    format!("{key}: {}", value.trim()).trim_end().replace(['\r', '\n'], " ")
}

/// Splits `Key: value`, `Key = value` or `; Key: value`.
pub(super) fn split_key(line: &str) -> Option<(&str, &str)> {
    let end = line.bytes().position(|byte| byte == b':' || byte == b'=')?;
    let (key, value) = (&line[..end], &line[end + 1..]);
    let key = key.trim_start_matches([';', ' ', '\t']).trim_end();
    let is_key = key.starts_with(char::is_alphabetic)
        && key.len() <= 40
        && key.chars().all(|c| c.is_alphanumeric() || " -_".contains(c))
        && !value.starts_with("//");
    is_key.then(|| (key, value.trim()))
}

/// The part that a line can play in a comment block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CommentMark {
    /// `Comment:` alone, or JSoko's `Solution comment:`. It opens a block only if the next mark closes one.
    Open,
    /// `Comment: text`.
    OneLine,
    /// `Comment-End:`.
    Close,
}

impl CommentMark {
    pub(super) fn of(line: &str) -> Option<Self> {
        fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
            text.split_at_checked(word.len())
                .filter(|it| it.0.eq_ignore_ascii_case(word))
                .map(|it| it.1)
        }
        let line = line.trim_ascii_start();
        let line = after("solution ", line).unwrap_or(line);
        let (rest, value) = after("comment", line)?.split_once([':', '='])?;
        match (rest.trim_end(), value.trim()) {
            ("", "") => Some(Self::Open),
            ("", _) => Some(Self::OneLine),
            (rest, _) => {
                let is_end = rest.trim_start_matches([' ', '-', '_']).eq_ignore_ascii_case("end");
                is_end.then_some(Self::Close)
            }
        }
    }
}

/// Each line, and whether it is part of a closed comment block, the block's two marks included.
pub(super) fn mark_comment_blocks(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut lines = text.split_terminator('\n');
    let mut inside = false;
    std::iter::from_fn(move || {
        let line = lines.next()?;
        let mark = CommentMark::of(line);
        if mark == Some(CommentMark::Open) {
            inside = lines.clone().find_map(CommentMark::of) == Some(CommentMark::Close);
        }
        let in_block = inside;
        inside &= mark != Some(CommentMark::Close);
        Some((line, in_block))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_comment_block_hides_keys() {
        let notes = Notes::from("Comment:\nAuthor: no\nComment-End:\nAuthor = yes");
        assert_eq!(notes.get("author"), Some("yes"));
        assert_eq!(Notes::from("Comment:\nAuthor: open").get("author"), Some("open"));
    }

    #[test]
    fn editing_a_key_leaves_the_other_lines() {
        let mut notes = Notes::from("\nA: 1\r\ntext  \nB: 2\n\n");
        notes.set("a", "two\nlines");
        assert_eq!(notes.remove("b").as_deref(), Some("2"));
        assert_eq!(notes.as_str(), "a: two lines\ntext");
    }
}
