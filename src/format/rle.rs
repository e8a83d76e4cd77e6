//! The run-length scheme that boards and moves share: `3#`, `2(rU)`.

use std::fmt::Write;

/// The deepest nesting of groups.
const MAX_DEPTH: usize = 100;

/// Why text is not valid run-length encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum RleError {
    #[error("a run length is zero")]
    ZeroCount,
    #[error("a run length has nothing after it to repeat")]
    DanglingCount,
    #[error("the parentheses are unbalanced")]
    Unbalanced,
    #[error("the parentheses are past the limit of {MAX_DEPTH} deep")]
    TooDeep,
    #[error("a run length is past the size limit")]
    TooLong,
}

/// Expands counts and groups, and stops before the result would pass `limit` bytes.
pub(super) fn decode(text: impl Iterator<Item = char>, limit: usize) -> Result<String, RleError> {
    let mut plain = String::new();
    // Where each open group starts in `plain`, and how often it is to appear.
    let mut groups = Vec::new();
    let mut count = None::<usize>;
    for character in text {
        if let Some(digit) = character.to_digit(10) {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
            continue;
        }
        let (start, times) = match (character, count.take()) {
            (_, Some(0)) => return Err(RleError::ZeroCount),
            ('(', _) if groups.len() == MAX_DEPTH => return Err(RleError::TooDeep),
            ('(', times) => {
                groups.push((plain.len(), times.unwrap_or(1)));
                continue;
            }
            (')', Some(_)) => return Err(RleError::DanglingCount),
            (')', None) => groups.pop().ok_or(RleError::Unbalanced)?,
            (_, times) => {
                plain.push(character);
                (plain.len() - character.len_utf8(), times.unwrap_or(1))
            }
        };
        let end = (plain.len() - start).saturating_mul(times).saturating_add(start);
        if end > limit {
            return Err(RleError::TooLong);
        }
        while plain.len() < end {
            plain.extend_from_within(start..plain.len().min(start + end - plain.len()));
        }
    }
    match count {
        Some(_) => Err(RleError::DanglingCount),
        None if groups.is_empty() => Ok(plain),
        None => Err(RleError::Unbalanced),
    }
}

/// How long valid text would be once it is expanded.
pub(super) fn decoded_length(text: &str) -> usize {
    // For each open group, how often a character in it appears.
    let (mut groups, mut count, mut length) = (Vec::new(), 0_usize, 0_usize);
    for byte in text.bytes() {
        if byte.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add(usize::from(byte - b'0'));
            continue;
        }
        let times = std::mem::take(&mut count).max(1).saturating_mul(*groups.last().unwrap_or(&1));
        match byte {
            b'(' if groups.len() < MAX_DEPTH => groups.push(times),
            b')' => drop(groups.pop()),
            _ => length = length.saturating_add(times),
        }
    }
    length
}

/// Replaces each run of three or more equal characters with a count. The text must be ASCII.
pub(super) fn encode(plain: &str) -> String {
    let mut text = String::new();
    for run in plain.as_bytes().chunk_by(|a, b| a == b) {
        if run.len() > 2 {
            let _ = write!(text, "{}{}", run.len(), run[0] as char);
        } else {
            text.extend(run.iter().map(|&byte| byte as char));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str) -> Result<String, RleError> {
        decode(text.chars(), 100)
    }

    #[test]
    fn groups_nest() {
        assert_eq!(expand("2(#2-)#").unwrap(), "#--#--#");
        assert_eq!(expand("3(2rU)12l").unwrap(), "rrUrrUrrUllllllllllll");
        assert_eq!(expand("2(u2(lé))").unwrap(), "uléléulélé");
        assert_eq!(expand("999999999999999999999999()").unwrap(), "");
    }

    #[test]
    fn the_length_is_known_without_expanding() {
        for text in ["", "rU", "12l", "3(2rU)12l", "2(u2(l3(r))d)R"] {
            assert_eq!(decoded_length(text), expand(text).unwrap().len(), "{text}");
        }
    }

    #[test]
    fn faults_are_told_apart() {
        assert_eq!(expand("0r"), Err(RleError::ZeroCount));
        assert_eq!(expand("r3"), Err(RleError::DanglingCount));
        assert_eq!(expand("(r3)"), Err(RleError::DanglingCount));
        assert_eq!(expand("2(r"), Err(RleError::Unbalanced));
        assert_eq!(expand("r)"), Err(RleError::Unbalanced));
        assert_eq!(expand("1000000000r"), Err(RleError::TooLong));
        assert_eq!(expand(&"(".repeat(1000)), Err(RleError::TooDeep));
    }

    #[test]
    fn short_runs_stay_plain() {
        assert_eq!(encode("rrUUUlddddddddddd"), "rr3Ul11d");
    }
}
