//! What each line between two boards is: blank, moves, or other text.

use crate::format::keys::{self, TITLE_KEYS};
use crate::format::notes::{mark_comment_blocks, split_key};
use crate::format::paste::is_fence;
use crate::format::{Notes, lurd};
use crate::game::level::{Direction, Tiling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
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

pub(super) struct TextLine<'a> {
    pub(super) text: &'a str,
    pub(super) role: Role,
    pub(super) number: usize,
}

impl TextLine<'_> {
    pub(super) fn is_blank(&self) -> bool {
        matches!(self.role, Role::Blank | Role::Remark)
    }

    pub(super) fn is_moves(&self) -> bool {
        matches!(self.role, Role::Moves | Role::KeyedMoves)
    }

    pub(super) fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with(';')
    }

    pub(super) fn can_be_title(&self) -> bool {
        self.role == Role::Text && !keys::is_known_key(self.text) && !is_ruler(self.text)
    }

    pub(super) fn is_title_key(&self) -> bool {
        self.role == Role::Text && TITLE_KEYS.iter().any(|key| keys::is_key(self.text, key))
    }

    pub(super) fn make_text_if_moves(&mut self) {
        if self.role == Role::Moves {
            self.role = Role::Text;
        }
    }
}

pub(super) fn join<'a>(lines: impl Iterator<Item = &'a TextLine<'a>>) -> Notes {
    let lines = lines.skip_while(|line| line.role == Role::Blank);
    Notes::from(lines.flat_map(|line| [line.text, "\n"]).collect::<String>().as_str())
}

/// The lines of some text. `letters` is the grid whose letters make moves, if there can be any.
pub(super) fn assign_roles(
    text: &str,
    first_line: usize,
    letters: Option<Tiling>,
) -> Vec<TextLine<'_>> {
    let mut lines: Vec<TextLine> = Vec::new();
    for ((text, in_block), number) in mark_comment_blocks(text).zip(first_line..) {
        let previous = lines.last();
        let role = match letters {
            _ if in_block => Role::Comment,
            _ if text.trim().is_empty() || is_fence(text) => Role::Blank,
            _ if text.trim_start().starts_with("::") => Role::Remark,
            Some(tiling) if is_move_line(text, tiling) => Role::Moves,
            Some(tiling)
                if lurd::names_cell(text) && text.contains(',') && is_move_list(text, tiling) =>
            {
                Role::Moves
            }
            Some(tiling) if previous.is_some_and(|above| continues_moves(above, text, tiling)) => {
                Role::Moves
            }
            Some(tiling) if keyed_moves(text).is_some_and(|k| is_move_list(k.1, tiling)) => {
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
            && !text.contains(',')
            && text.ends_with(|c: char| c.is_ascii_digit())
        {
            lines[index].make_text_if_moves();
        }
    }
    lines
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

/// As [`is_move_line`], but with the commas and the named cells that may stand where moves are
/// expected.
pub(super) fn is_move_list(line: &str, tiling: Tiling) -> bool {
    // Without a comma, `L1-2` is a title.
    let has_cells = lurd::names_cell(line)
        && (line.contains(',') || !line.trim_start().starts_with(char::is_alphabetic));
    is_move_line(&line.replace(|c| c == ',' || (c == '-' && has_cells), ""), tiling)
}

/// Whether a line is the tail of wrapped moves, or moves with a typing error under their title.
/// Either way it must not pass for a note.
fn continues_moves(above: &TextLine, line: &str, tiling: Tiling) -> bool {
    let line = line.trim();
    let foreign = line.chars().filter(|&c| !lurd::is_move_character(c)).count();
    let steps = line.chars().filter(|&c| "lurdLURD".contains(c)).count();
    match (above.is_moves(), above.role == Role::Text && is_game_heading(above.text)) {
        (true, _) | (_, true) if is_move_list(line, tiling) => true,
        (true, _) if !line.contains(char::is_alphanumeric) => line.contains([')', ']', '}']),
        (true, _) => foreign <= 1 && steps >= 12,
        (_, true) => {
            foreign <= 1 && steps >= 2 && line.len() <= steps * 3 / 2 && !line.contains(' ')
        }
        _ => false,
    }
}

/// The two halves of `Solution: rRR` or `Solution 3/2: rRR`. Anything may stand in parentheses, as
/// in `Solution (moves: 3): rRR`.
pub(super) fn keyed_moves(line: &str) -> Option<(&str, &str)> {
    let (mut outside, mut depth) = (String::new(), 0usize);
    if !line.contains(':') {
        return None;
    }
    for (at, character) in line.char_indices() {
        match (character, depth) {
            ('(', _) => depth += 1,
            (')', 1..) => depth -= 1,
            (':', 0) => {
                let is_word = |word: &str| {
                    let words = ["", "solution", "best", "moves", "pushes", "lurd"];
                    words.iter().any(|known| known.eq_ignore_ascii_case(word))
                };
                let is_solution =
                    is_game_heading(&outside) || outside.trim().eq_ignore_ascii_case("lurd");
                let is_key =
                    is_solution && outside.split(|c: char| !c.is_alphabetic()).all(is_word);
                return is_key.then(|| (&line[..at], &line[at + 1..]));
            }
            (_, 0) => outside.push(character),
            _ => {}
        }
    }
    None
}

/// Whether a line opens as the titles of saved games do, and has no value as a key would.
pub(super) fn is_game_heading(line: &str) -> bool {
    let line = line.trim_start_matches([';', ' ', '\t']);
    let opens = |word: &&str| line.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    ["solution", "best solution", "snapshot", "savegame"].iter().any(opens)
        && split_key(line).is_none_or(|(_, value)| value.is_empty())
}

pub(super) fn is_ruler(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.chars().all(|c| "-=_*#~/;+. ".contains(c))
}
