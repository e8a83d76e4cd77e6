//! Finds the lines that belong to the board or the moves below them.
//!
//! The .sok rule is that a line is the title of what is below it if it is alone in its stretch or
//! follows a blank line. The additions here are for plain collections, which follow habits and no
//! rule.

use std::ops::Range;

use super::role::{Role, TextLine, is_game_heading, is_ruler, join};
use crate::format::notes::split_key;
use crate::format::saved_game::one_line;
use crate::format::{Notes, SavedGame, keys};

/// What stands above a board and belongs to it.
#[derive(Clone, Debug, Default)]
pub(super) struct Lead {
    pub(super) heading: Option<String>,
    pub(super) notes: Notes,
    pub(super) games: Vec<SavedGame>,
    /// Whether the titles so far could as well be those of the boards above them.
    pub(super) is_doubtful: bool,
}

impl Lead {
    fn under(title: &TextLine, notes: &[TextLine]) -> Self {
        Self { heading: board_title(title.text), notes: join(notes.iter()), ..Self::default() }
    }
}

/// Whether move text could as well be a word, as `dull` and `Rudd` are.
fn is_word(text: &str) -> bool {
    let text = text.trim();
    (3..=8).contains(&text.len())
        && text.contains(['u', 'U', 'e', 'E'])
        && text.starts_with(char::is_alphabetic)
        && text.chars().skip(1).all(|c| c.is_ascii_lowercase())
}

/// Whether move text is too long for a title, or mixes the cases as no word does.
fn is_unlike_title(text: &str) -> bool {
    let text = text.trim();
    text.len() > 8
        || (text.contains(char::is_lowercase) && text.chars().skip(1).any(char::is_uppercase))
}

/// Makes a title of a word that passed for moves, where a title is due.
pub(super) fn reclaim_word(lines: &mut [TextLine], above: Option<&Lead>) {
    let Some(last) = lines.iter().rposition(|line| !line.is_blank()) else { return };
    let before = lines[..last].iter().rfind(|line| !line.is_blank());
    let is_due = last + 1 == lines.len() || above.is_some_and(|above| above.heading.is_some());
    let is_detached = last > 0 && lines[last - 1].is_blank();
    let is_announced = before.is_some_and(|line| is_game_heading(line.text));
    if is_due && is_detached && !is_announced && is_word(lines[last].text) {
        lines[last].make_text_if_moves();
    }
}

/// The line that is the title of what follows `lines`. A last line that passes `is_sure` always is.
pub(super) fn find_title(
    lines: &[TextLine],
    follows_item: bool,
    is_sure: fn(&str) -> bool,
) -> Option<usize> {
    let last = lines.iter().rposition(|line| !line.is_blank())?;
    let (line, touches) = (&lines[last], last + 1 == lines.len());
    if line.role == Role::Text && is_sure(line.text) {
        return Some(last);
    }
    let is_title = match last.checked_sub(1).map(|above| &lines[above]) {
        // An unknown key directly under an item is that item's.
        None => {
            let is_key = split_key(line.text).is_some_and(|k| !k.0.contains(char::is_numeric));
            touches || !follows_item || !is_key
        }
        Some(above) if above.is_blank() => true,
        Some(above) => touches && (line.is_comment() || !above.can_be_title()),
    };
    (is_title && line.can_be_title()).then_some(last)
}

/// The lines at the end of a stretch that belong to the board below, and what they say.
/// `titles_are_below` if the file is known to put its title keys under the boards.
pub(super) fn find_lead(
    lines: &[TextLine],
    above: Option<&Lead>,
    titles_are_below: bool,
) -> (Range<usize>, Lead) {
    let end = lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
    let start = lines[..end].iter().rposition(TextLine::is_blank).map_or(0, |blank| blank + 1);
    let (paragraph, touches) = (&lines[start..end], end == lines.len());
    let is_detached = start > 0 || above.is_none();

    // A title, and under it a name in quotes or some keys.
    if let [first, rest @ ..] = paragraph
        && is_detached
        && !rest.is_empty()
        && first.can_be_title()
    {
        if let [name] = rest
            && is_number(first.text)
            && name.text.trim_start_matches([';', ' ']).starts_with(['\'', '"'])
        {
            let (number, name) = (game_title(first.text), game_title(name.text));
            let heading = number.zip(name).map(|(number, name)| format!("{number} {name}"));
            return (start..end, Lead { heading, ..Lead::default() });
        }
        let are_keys = rest.iter().all(|line| keys::is_known_key(line.text));
        if (touches || first.is_comment())
            && (is_number(first.text) || (are_keys && above.is_some()))
        {
            return (start..end, Lead::under(first, rest));
        }
    }
    // A block of comments is the next board's, from its title down. One above a ruler is a banner.
    let block = paragraph
        .iter()
        .rposition(|line| !line.is_comment() || is_ruler(line.text))
        .map_or(0, |last| last + 1);
    let is_whole = block == 0 && start > 0;
    if above.is_some_and(|above| touches || is_whole || above.heading.is_some())
        && end - start - block > 1
    {
        let mut titles = (start + block..end).filter(|&index| lines[index].can_be_title());
        let is_plain = |&index: &usize| {
            !keys::opens_with_key(lines[index].text.trim_start_matches([';', ' ']))
        };
        let number = titles.clone().find(|&index| is_number(lines[index].text));
        let other = if is_whole { titles.next() } else { titles.rfind(is_plain) };
        if let Some(title) = number.or(other) {
            return (title..end, Lead::under(&lines[title], &lines[title + 1..end]));
        }
    }
    if let Some(title) = find_title(lines, above.is_some(), is_number) {
        let lead = Lead { heading: board_title(lines[title].text), ..Lead::default() };
        return (title..title + 1, lead);
    }
    // Keys that sit on top of the board, with a `Title` among them.
    let is_habit = !titles_are_below
        && above.is_some_and(|above| keys::declared_title(&above.notes).is_some());
    match paragraph.iter().rposition(TextLine::is_title_key) {
        Some(key) if touches && (is_detached || is_habit) => {
            let start = if start > 0 && above.is_some() { start } else { start + key };
            let notes = join(lines[start..end].iter());
            (start..end, Lead { notes, is_doubtful: !is_detached, ..Lead::default() })
        }
        _ => (end..end, Lead::default()),
    }
}

/// Where the saved games start that stand above the next board, with its title and its keys.
///
/// Some programs write a level in that order. A game is taken for such a one if no board is above
/// it (`is_top`), if the file's first level had that order (`is_habit`), or if the game stands
/// between a title key and the board with no blank line.
pub(super) fn find_games_above(lines: &[TextLine], is_top: bool, is_habit: bool) -> Option<usize> {
    let paragraph = |end: usize| {
        let end = lines[..end].iter().rposition(|line| !line.is_blank())? + 1;
        Some(lines[..end].iter().rposition(TextLine::is_blank).map_or(0, |blank| blank + 1)..end)
    };
    let game = |range: &Range<usize>| {
        range.clone().find(|&index| match lines[index].role {
            Role::Moves => {
                let is_counted =
                    lines.get(index + 1).is_some_and(|next| keys::is_key(next.text, "Moves"));
                (index > 0 && is_game_heading(lines[index - 1].text))
                    || ((is_top || is_habit) && (is_counted || is_unlike_title(lines[index].text)))
            }
            role => role == Role::KeyedMoves,
        })
    };
    let title_key = |range: Range<usize>| range.rev().find(|&index| lines[index].is_title_key());

    let mut taken = paragraph(lines.len())?;
    let (mut key, touches) = (title_key(taken.start..game(&taken)?), taken.end == lines.len());
    let is_detached = |range: &Range<usize>| is_top || range.start > 0;
    let is_above = match (is_detached(&taken), touches) {
        (true, true) => is_top || is_habit || key.is_some(),
        (false, false) => false,
        _ => is_top || is_habit,
    };
    while key.is_none()
        && let Some(before) = paragraph(taken.start).filter(is_detached)
    {
        key = title_key(before.start..game(&before).unwrap_or(before.end));
        let is_title = before.len() == 1 && lines[before.start].can_be_title();
        let has_game = game(&before).is_some();
        if key.is_some() || has_game || is_title {
            taken = before;
        }
        if !has_game {
            break;
        }
    }
    is_above.then(|| key.filter(|_| is_top || taken.start == 0).unwrap_or(taken.start))
}

/// `12`, `; 12` or `Level 12`.
fn is_number(line: &str) -> bool {
    let text = line.trim_start_matches([';', '#', ' ', '\t']);
    let is_worded = text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("level"));
    let number = text[if is_worded { 5 } else { 0 }..].trim();
    !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// A title line without its comment mark.
pub(super) fn game_title(line: &str) -> Option<String> {
    let line = line.trim();
    one_line(line.strip_prefix(';').unwrap_or(line))
}

/// A title line without its comment mark, its Markdown hashes or the quotes around it.
pub(super) fn board_title(line: &str) -> Option<String> {
    let line = line.trim();
    let unhashed = line.trim_start_matches('#');
    let text = line.strip_prefix(';').or_else(|| line.strip_prefix("//"));
    let text = text.unwrap_or(if unhashed.starts_with(' ') { unhashed } else { line }).trim();
    let inside =
        |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|t| !t.contains(quote));
    one_line(inside('"').or_else(|| inside('\'')).unwrap_or(text))
}
