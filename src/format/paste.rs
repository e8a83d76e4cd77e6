//! Undoes what mail, Markdown and browsers do to text that is pasted.

use std::borrow::Cow;

/// A line without the `>` marks of mail quoting. A space after the last of them stays.
pub(super) fn unquote(mut line: &str) -> &str {
    while let Some(rest) = line.trim_ascii_start().strip_prefix('>') {
        line = rest;
    }
    line
}

/// Whether a line opens or closes a Markdown code block.
pub(super) fn is_fence(line: &str) -> bool {
    let line = line.trim_ascii();
    let language = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"));
    language.is_some_and(|word| word.trim_matches(['`', ' ']).chars().all(char::is_alphanumeric))
}

/// Replaces the spaces that editors and browsers put in, and drops invisible marks. A space stays
/// in text beyond ASCII, where it is meant, or is half of a character in another encoding.
pub(super) fn plain_spaces(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_mark = |c| matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}');
    let is_space = |c| matches!(c, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}');
    if text.is_ascii() || !text.contains(|c| is_mark(c) || is_space(c)) {
        return text;
    }
    let plain = |previous: &mut char, character| {
        let may_be_row = previous.is_ascii() || *previous == '…';
        *previous = if is_space(character) && may_be_row { ' ' } else { character };
        Some(*previous)
    };
    text.chars().filter(|&c| !is_mark(c)).scan(' ', plain).collect()
}
