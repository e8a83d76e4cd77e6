//! The text between two boards: notes and saved games of the first, and the title of the second.
//!
//! The .sok rule is that a line is the title of the board or the moves below it if it is alone in
//! its stretch or follows a blank line, and that all other text is notes of the item above. The
//! additions here are for plain collections, which follow habits and no rule.

use std::ops::Range;

use super::line::{is_fence, unquote};
use crate::format::keys::{self, HEADING, TITLE};
use crate::format::notes::{mark_comment_blocks, split_key};
use crate::format::saved_game::one_line;
use crate::format::{Notes, SavedGame, lurd};
use crate::level::{Direction, Tiling};

/// What stands above a board and belongs to it.
#[derive(Clone, Debug, Default)]
pub(super) struct Lead {
    pub(super) heading: Option<String>,
    pub(super) notes: Notes,
}

/// What is known of the items on both sides of a stretch.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// The lead of the board above, or `None` at the top of the file.
    pub(super) above: Option<&'a Lead>,
    /// The number of the first line of the stretch.
    pub(super) first_line: usize,
    pub(super) has_board_below: bool,
    pub(super) is_quoted: bool,
    /// The grid whose letters make move lines, or `None` where there can be no moves.
    pub(super) letters: Option<Tiling>,
}

/// A stretch, shared out.
#[derive(Debug, Default)]
pub(super) struct Stretch {
    /// A title that was written under the board above.
    pub(super) caption: Option<String>,
    pub(super) notes: Notes,
    pub(super) games: Vec<SavedGame>,
    pub(super) lead: Lead,
    /// The last line that belongs to the board above, if any does.
    pub(super) last_line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Blank,
    /// A `::` line, which is kept but otherwise counts as blank.
    Remark,
    /// Part of a closed comment block.
    Comment,
    Moves,
    /// `Solution: rRR`.
    KeyedMoves,
    Text,
}

struct TextLine<'a> {
    text: &'a str,
    role: Role,
    number: usize,
}

impl TextLine<'_> {
    fn is_blank(&self) -> bool {
        matches!(self.role, Role::Blank | Role::Remark)
    }

    fn is_moves(&self) -> bool {
        matches!(self.role, Role::Moves | Role::KeyedMoves)
    }

    fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with(';')
    }

    fn can_be_title(&self) -> bool {
        self.role == Role::Text && !keys::is_known_key(self.text) && !is_ruler(self.text)
    }

    fn is_title_key(&self) -> bool {
        self.role == Role::Text && keys::is_key(self.text, TITLE)
    }
}

pub(super) fn split(text: &str, context: Context<'_>) -> Stretch {
    let unquoted: String;
    let mut text = text;
    if context.is_quoted {
        let lines = text.lines().map(unquote).map(|line| line.strip_prefix(' ').unwrap_or(line));
        unquoted = lines.flat_map(|line| [line, "\n"]).collect();
        text = &unquoted;
    }
    let mut lines = assign_roles(text, context);
    let mut stretch = Stretch::default();

    let is_untitled =
        context.above.is_some_and(|above| above.heading.is_none() && above.notes.is_empty());
    if is_untitled
        && lines.first().is_some_and(|first| first.is_comment() && first.can_be_title())
        && lines.get(1).map_or(!context.has_board_below, TextLine::is_blank)
        && !lines.iter().any(TextLine::is_title_key)
    {
        stretch.caption = board_title(lines[0].text);
        stretch.last_line = Some(lines[0].number);
        (lines[0].text, lines[0].role) = ("", Role::Blank);
    }
    let mut lead_line = usize::MAX;
    if context.has_board_below {
        reclaim_word(&mut lines, context.above);
        let start = lines.iter().rposition(TextLine::is_moves).map_or(0, |last| last + 1);
        let taken;
        (taken, stretch.lead) = find_lead(&lines[start..], context.above);
        let first = lines.drain(start + taken.start..start + taken.end).next();
        lead_line = first.map_or(lead_line, |line| line.number);
    }
    // Remarks under the title of the next board are kept with this one, but are not its place.
    let last_of = |lines: &[TextLine]| {
        let is_own = |line: &&TextLine| line.role != Role::Blank && line.number < lead_line;
        lines.iter().rfind(is_own).map(|line| line.number)
    };
    stretch.last_line = last_of(&lines).or(stretch.last_line);

    let mut rest = &lines[..];
    loop {
        let start = rest.iter().position(TextLine::is_moves).unwrap_or(rest.len());
        let (text, moves) = rest.split_at(start);
        let has_title = moves.first().is_some_and(|line| line.role == Role::Moves);
        let title = has_title.then(|| find_title(text, true, is_game_heading)).flatten();
        let notes = text.iter().enumerate().filter(|&(index, _)| Some(index) != title);
        *stretch.games.last_mut().map_or(&mut stretch.notes, |game| &mut game.notes) =
            join(notes.map(|(_, line)| line));
        if let Some(game) = stretch.games.last_mut() {
            let own = &text[..title.unwrap_or(text.len())];
            game.lines.0.end = last_of(own).map_or(game.lines.0.end, |last| last + 1);
            game.title = game.notes.remove(HEADING).or(game.title.take());
        }

        let Some(first) = moves.first() else { return stretch };
        let first_line = title.map_or(first.number, |index| text[index].number);
        let (title, opening) = match keyed_moves(first.text).filter(|_| !has_title) {
            Some((key, opening)) => (Some(key), opening),
            None => (title.map(|index| text[index].text), first.text),
        };
        let count = 1 + moves[1..].iter().take_while(|line| line.role == Role::Moves).count();
        let pieces = std::iter::once(opening).chain(moves[1..count].iter().map(|line| line.text));
        let mut game = SavedGame::from_text(&pieces.collect::<String>());
        game.title = title.and_then(game_title);
        game.lines.0 = first_line..moves[count - 1].number + 1;
        stretch.games.push(game);
        rest = &moves[count..];
    }
}

/// Whether a board that follows these notes after a blank line would take its title from them.
pub(super) fn ends_in_title(notes: &str, is_top: bool) -> bool {
    let lead = Lead { heading: Some(String::new()), ..Lead::default() };
    let above = (!is_top).then_some(&lead);
    let context =
        Context { above, first_line: 1, has_board_below: true, is_quoted: false, letters: None };
    split(&format!("{notes}\n\n"), context).lead.heading.is_some()
}

fn join<'a>(lines: impl Iterator<Item = &'a TextLine<'a>>) -> Notes {
    let lines = lines.skip_while(|line| line.role == Role::Blank);
    Notes::from(lines.flat_map(|line| [line.text, "\n"]).collect::<String>().as_str())
}

fn assign_roles<'a>(text: &'a str, context: Context<'_>) -> Vec<TextLine<'a>> {
    let mut lines: Vec<TextLine> = Vec::new();
    for ((text, in_block), number) in mark_comment_blocks(text).zip(context.first_line..) {
        let previous = lines.last();
        let role = match context.letters {
            _ if in_block => Role::Comment,
            _ if text.trim().is_empty() || is_fence(text) => Role::Blank,
            _ if text.trim_start().starts_with("::") => Role::Remark,
            Some(tiling) if is_move_line(text, tiling) => Role::Moves,
            Some(_) if previous.is_some_and(|above| continues_moves(above, text)) => Role::Moves,
            Some(tiling) if keyed_moves(text).is_some_and(|k| is_move_line(k.1, tiling)) => {
                Role::KeyedMoves
            }
            _ => Role::Text,
        };
        lines.push(TextLine { text: if role == Role::Blank { "" } else { text }, role, number });
    }
    // Alone, `L1` and `3D(2` are titles. Among other move lines, they are wrapped text.
    for index in 0..lines.len() {
        let is_moves = |index: usize| lines.get(index).is_some_and(TextLine::is_moves);
        let is_alone = !is_moves(index.wrapping_sub(1)) && !is_moves(index + 1);
        let text = lines[index].text.trim();
        let is_announced = index > 0 && is_game_heading(lines[index - 1].text);
        if is_alone
            && !is_announced
            && text.len() <= 8
            && text.ends_with(|c: char| c.is_ascii_digit())
        {
            lines[index].role = lines[index].role_without_moves();
        }
    }
    lines
}

impl TextLine<'_> {
    fn role_without_moves(&self) -> Role {
        if self.role == Role::Moves { Role::Text } else { self.role }
    }
}

/// Whether a line has a step of this grid or an empty jump, and nothing foreign to move text.
pub(super) fn is_move_line(line: &str, tiling: Tiling) -> bool {
    let fits = |c| match Direction::from_letter(c) {
        Some(direction) => tiling.directions().contains(&direction),
        None => lurd::is_move_character(c),
    };
    line.chars().all(fits)
        && (line.contains(char::is_alphabetic) || line.contains("[]"))
        && !line.trim_start().starts_with('>')
}

/// Whether a line is the tail of wrapped moves, or moves with a typing error under their title.
/// Either way it must not pass for a note.
fn continues_moves(above: &TextLine, line: &str) -> bool {
    let line = line.trim();
    let foreign = line.chars().filter(|&c| !lurd::is_move_character(c)).count();
    let steps = line.chars().filter(|&c| "lurdLURD".contains(c)).count();
    match (above.is_moves(), above.role == Role::Text && is_game_heading(above.text)) {
        (true, _) if !line.contains(char::is_alphanumeric) => line.contains([')', ']', '}']),
        (true, _) => foreign <= 1 && steps >= 12,
        (_, true) => {
            foreign <= 1 && steps >= 2 && line.len() <= steps * 3 / 2 && !line.contains(' ')
        }
        _ => false,
    }
}

/// The two halves of `Solution: rRR` or `Solution 3/2: rRR`.
pub(super) fn keyed_moves(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_word = |word: &str| {
        let words = ["", "solution", "best", "moves", "pushes", "lurd"];
        words.iter().any(|known| known.eq_ignore_ascii_case(word))
    };
    let is_solution = is_game_heading(key) || key.trim().eq_ignore_ascii_case("lurd");
    (is_solution && key.split(|c: char| !c.is_alphabetic()).all(is_word)).then_some((key, value))
}

/// Whether a line opens as the titles of saved games do, and has no value as a key would.
fn is_game_heading(line: &str) -> bool {
    let line = line.trim_start_matches([';', ' ', '\t']);
    let opens = |word: &&str| line.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    ["solution", "best solution", "snapshot", "savegame"].iter().any(opens)
        && split_key(line).is_none_or(|(_, value)| value.is_empty())
}

pub(super) fn is_ruler(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.chars().all(|c| "-=_*#~/;+. ".contains(c))
}

/// Whether move text could as well be a word, as `dull` and `Rudd` are.
fn is_word(text: &str) -> bool {
    let text = text.trim();
    (3..=8).contains(&text.len())
        && text.contains(['u', 'U', 'e', 'E'])
        && text.starts_with(char::is_alphabetic)
        && text.chars().skip(1).all(|c| c.is_ascii_lowercase())
}

/// Makes a title of a word that passed for moves, where a title is due.
fn reclaim_word(lines: &mut [TextLine], above: Option<&Lead>) {
    let Some(last) = lines.iter().rposition(|line| !line.is_blank()) else { return };
    let before = lines[..last].iter().rfind(|line| !line.is_blank());
    let is_due = last + 1 == lines.len() || above.is_some_and(|above| above.heading.is_some());
    let is_detached = last > 0 && lines[last - 1].is_blank();
    let is_announced = before.is_some_and(|line| is_game_heading(line.text));
    if is_due && is_detached && !is_announced && is_word(lines[last].text) {
        lines[last].role = lines[last].role_without_moves();
    }
}

/// The line that is the title of what follows `lines`. One that `is_sure` always is.
fn find_title(lines: &[TextLine], follows_item: bool, is_sure: fn(&str) -> bool) -> Option<usize> {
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
fn find_lead(lines: &[TextLine], above: Option<&Lead>) -> (Range<usize>, Lead) {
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
            return (start..end, Lead { heading, notes: Notes::default() });
        }
        let are_keys = rest.iter().all(|line| keys::is_known_key(line.text));
        if (touches || first.is_comment())
            && (is_number(first.text) || (are_keys && above.is_some()))
        {
            return (
                start..end,
                Lead { heading: board_title(first.text), notes: join(rest.iter()) },
            );
        }
    }
    if let Some(title) = find_title(lines, above.is_some(), is_number) {
        let lead = Lead { heading: board_title(lines[title].text), notes: Notes::default() };
        return (title..title + 1, lead);
    }
    // Keys that sit on top of the board, with a `Title` among them.
    let is_habit = above.is_some_and(|above| above.notes.get(TITLE).is_some());
    match paragraph.iter().rposition(TextLine::is_title_key) {
        Some(key) if touches && (is_detached || is_habit) => {
            let start = if start > 0 && above.is_some() { start } else { start + key };
            (start..end, Lead { heading: None, notes: join(lines[start..end].iter()) })
        }
        _ => (end..end, Lead::default()),
    }
}

/// `12`, `; 12` or `Level 12`.
fn is_number(line: &str) -> bool {
    let text = line.trim_start_matches([';', '#', ' ', '\t']);
    let is_worded = text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("level"));
    let number = text[if is_worded { 5 } else { 0 }..].trim();
    !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// A title line without its comment mark.
fn game_title(line: &str) -> Option<String> {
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
