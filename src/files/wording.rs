//! The pieces that warnings and errors are made of.

use std::borrow::Cow;
use std::path::Path;

/// `3 pushes`, `1 push`.
pub(crate) fn counted(count: impl Into<u64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{count} {}", if count == 1 { one } else { many })
}

/// `levels.xsb, level 3`.
pub(crate) fn place(file: &str, level: usize) -> String {
    format!("{}, level {level}", sanitize(if file == "-" { "standard input" } else { file }))
}

/// A path that is safe to show.
pub(crate) fn shown_path(path: &Path) -> String {
    sanitize(&path.to_string_lossy()).into_owned()
}

/// Whether a character is a control code, or a mark that reorders text.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text from a file safe for one line of a terminal: control codes, and the marks that
/// reorder text, become spaces or U+FFFD.
pub(crate) fn sanitize(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| match (is_unsafe(c), c.is_whitespace()) {
        (false, _) => c,
        (true, true) => ' ',
        (true, false) => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}
