//! The note in which a saved game says what is proven about it.
//!
//! The note has up to two claims, parted by `; `: one where pushes count first, and one for moves.

use crate::format::matching::OPTIMALITY;

/// A claim in sokosolve's own words.
#[derive(Clone, Copy)]
struct ParsedClaim {
    is_about_moves: bool,
    strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    LowerBound(u32),
    FirstCount,
    BothCounts,
}

impl ParsedClaim {
    fn parse(text: &str) -> Option<Self> {
        let (unit, strength) = match Vec::from_iter(text.split(' '))[..] {
            ["proven", "bound", count, unit] => (unit, Strength::LowerBound(count.parse().ok()?)),
            ["proven", "fewest", unit] => (unit, Strength::FirstCount),
            ["proven", "fewest", unit, "then", "fewest", _] => (unit, Strength::BothCounts),
            _ => return None,
        };
        Some(Self { is_about_moves: unit.starts_with("move"), strength })
    }
}

/// Whether a claim says all that another says. Other people's words imply only themselves.
fn implies(strong: &str, weak: &str) -> bool {
    let parsed = ParsedClaim::parse(strong).zip(ParsedClaim::parse(weak));
    parsed.map_or(strong == weak, |(strong, weak)| {
        strong.is_about_moves == weak.is_about_moves && strong.strength >= weak.strength
    })
}

/// A note with a claim added, and without the claims that it implies. `None` if it says nothing new.
pub(super) fn raised(note: Option<&str>, claim: &str) -> Option<String> {
    let old = note.into_iter().flat_map(|note| note.split("; "));
    let is_news = !old.clone().any(|old| implies(old, claim));
    is_news
        .then(|| Vec::from_iter(old.filter(|old| !implies(claim, old)).chain([claim])).join("; "))
}

/// Whether two lines of a file are notes of proof, and the new one says all that the old one says.
pub(super) fn is_raised_line(old: &[u8], new: &[u8]) -> bool {
    // Zeros are the other halves of UTF-16, and in SLC the note may close a comment.
    let note =
        |line: &[u8]| {
            let letters = line.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte));
            let mut letters = letters.skip_while(char::is_ascii_whitespace);
            OPTIMALITY.chars().chain([':']).all(|letter| letters.next() == Some(letter)).then(
                || String::from_iter(letters).trim_ascii().trim_end_matches(" -->").to_owned(),
            )
        };
    let Some((old, new)) = note(old).and_then(|old| Some((old, note(new)?))) else { return false };
    old.split("; ").all(|old| new.split("; ").any(|new| implies(new, old)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_keeps_the_strongest_claim_for_each_count() {
        let mut note = None;
        let mut after = |claim| {
            note = raised(note.as_deref(), claim).or(note.take());
            note.clone().unwrap()
        };
        assert_eq!(after("proven bound 9 pushes"), "proven bound 9 pushes");
        assert_eq!(after("proven bound 1 push"), "proven bound 9 pushes");
        assert_eq!(after("proven fewest pushes"), "proven fewest pushes");
        assert_eq!(after("proven bound 30 moves"), "proven fewest pushes; proven bound 30 moves");
        assert_eq!(
            after("proven fewest pushes, then fewest moves"),
            "proven bound 30 moves; proven fewest pushes, then fewest moves"
        );
    }
}
