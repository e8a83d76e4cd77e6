//! The text between two boards: notes and saved games of the first, and the title of the second.

use super::role::{Role, TextLine, assign_roles, is_game_heading, join, keyed_moves};
use super::title::{
    Lead, board_title, find_games_above, find_lead, find_title, game_title, reclaim_word,
};
use crate::format::keys::{self, HEADING};
use crate::format::notes::split_key;
use crate::format::paste::unquote;
use crate::format::{Notes, SavedGame};
use crate::game::level::Tiling;

/// What a file has shown of the order in which it writes a level.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    pub(super) games_are_above: bool,
    pub(super) titles_are_below: bool,
}

/// What is known of the items on both sides of a stretch.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    /// The lead of the board above, or `None` at the top of the file.
    pub(super) above: Option<&'a Lead>,
    /// The number of the first line of the stretch.
    pub(super) first_line: usize,
    pub(super) has_board_below: bool,
    pub(super) is_quoted: bool,
    /// The grid whose letters make move lines, or `None` where there can be no moves.
    pub(super) letters: Option<Tiling>,
    pub(super) habits: Habits,
}

/// A stretch, shared out.
#[derive(Debug, Default)]
pub(super) struct Stretch {
    /// A title that was written under the board above.
    pub(super) caption: Option<String>,
    pub(super) notes: Notes,
    pub(super) games: Vec<SavedGame>,
    /// Whether the line directly under the board above could be a title.
    pub(super) opens_with_title: bool,
    pub(super) lead: Lead,
    /// The last line that belongs to the board above, if any does.
    pub(super) last_line: Option<usize>,
    /// Text that stands where moves should and is none, with its line.
    pub(super) not_moves: Vec<(usize, String)>,
}

pub(super) fn split(text: &str, context: Surroundings<'_>) -> Stretch {
    let unquoted: String;
    let mut text = text;
    if context.is_quoted {
        let lines = text.lines().map(unquote).map(|line| line.strip_prefix(' ').unwrap_or(line));
        unquoted = lines.flat_map(|line| [line, "\n"]).collect();
        text = &unquoted;
    }
    let mut lines = assign_roles(text, context.first_line, context.letters);
    let mut stretch = Stretch::default();

    let is_untitled =
        context.above.is_some_and(|above| above.heading.is_none() && above.notes.is_empty());
    stretch.opens_with_title = lines.first().is_some_and(|first| {
        first.can_be_title()
            && !is_game_heading(first.text)
            && (first.is_comment() || split_key(first.text).is_none())
    }) && !lines.iter().any(TextLine::is_title_key);
    let is_set_off = lines.get(1).map_or(!context.has_board_below, TextLine::is_blank);
    if is_untitled
        && stretch.opens_with_title
        && (context.habits.titles_are_below || (is_set_off && lines[0].is_comment()))
    {
        stretch.caption = board_title(lines[0].text);
        stretch.last_line = Some(lines[0].number);
        (lines[0].text, lines[0].role) = ("", Role::Blank);
    }
    let mut lead_line = usize::MAX;
    if context.has_board_below {
        let is_top = context.above.is_none();
        let games = find_games_above(&lines, is_top, context.habits.games_are_above);
        let mut taken = games.unwrap_or(lines.len())..lines.len();
        if is_top {
            // The collection's notes hold no games.
            lines[..taken.start]
                .iter_mut()
                .filter(|line| line.is_moves())
                .for_each(|line| line.role = Role::Text);
        }
        if games.is_some() {
            stretch.lead = lead_with_games(&lines[taken.clone()]);
        } else {
            reclaim_word(&mut lines, context.above);
            let start = lines.iter().rposition(TextLine::is_moves).map_or(0, |last| last + 1);
            (taken, stretch.lead) =
                find_lead(&lines[start..], context.above, context.habits.titles_are_below);
            taken = start + taken.start..start + taken.end;
        }
        stretch.lead.is_doubtful |= stretch.opens_with_title
            && stretch.lead.heading.is_some()
            && context.above.is_some_and(|above| above.is_doubtful && above.notes.is_empty())
            && !lines[..taken.start].iter().any(TextLine::is_blank);
        lead_line = lines.drain(taken).next().map_or(lead_line, |line| line.number);
    }
    stretch.last_line = last_line(&lines, lead_line).or(stretch.last_line);
    stretch.not_moves = not_moves(&lines);
    (stretch.notes, stretch.games) = notes_and_games(&lines, lead_line);
    stretch
}

/// The last line with text before line `end`. Remarks under the title of the next board are kept
/// with the level above, but its games do not go there.
fn last_line(lines: &[TextLine], end: usize) -> Option<usize> {
    lines.iter().rfind(|line| line.role != Role::Blank && line.number < end).map(|line| line.number)
}

fn lead_with_games(lines: &[TextLine]) -> Lead {
    let title = lines.first().filter(|line| line.can_be_title() && !is_game_heading(line.text));
    let (notes, games) = notes_and_games(&lines[usize::from(title.is_some())..], usize::MAX);
    Lead {
        heading: title.and_then(|line| board_title(line.text)),
        notes,
        games,
        is_doubtful: false,
    }
}

/// The notes before the first saved game, and the games, none of which reaches line `end`.
fn notes_and_games(mut rest: &[TextLine], end: usize) -> (Notes, Vec<SavedGame>) {
    let (mut notes, mut games) = (Notes::default(), Vec::<SavedGame>::new());
    loop {
        let start = rest.iter().position(TextLine::is_moves).unwrap_or(rest.len());
        let (text, moves) = rest.split_at(start);
        let has_title = moves.first().is_some_and(|line| line.role == Role::Moves);
        let title = has_title.then(|| find_title(text, true, is_game_heading)).flatten();
        let own = text.iter().enumerate().filter(|&(index, _)| Some(index) != title);
        *games.last_mut().map_or(&mut notes, |game| &mut game.notes) =
            join(own.map(|(_, line)| line));
        if let Some(game) = games.last_mut() {
            let last = last_line(&text[..title.unwrap_or(text.len())], end);
            game.lines.0.end = last.map_or(game.lines.0.end, |last| last + 1);
            game.title = game.notes.remove(HEADING).or(game.title.take());
        }

        let Some(first) = moves.first() else { return (notes, games) };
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
        games.push(game);
        rest = &moves[count..];
    }
}

/// The start of each text that follows the title of a solution and is not moves, with its line.
fn not_moves(lines: &[TextLine]) -> Vec<(usize, String)> {
    let found = |(index, line): (usize, &TextLine)| {
        let value = keyed_moves(line.text).map(|(_, value)| value.trim());
        let is_plural =
            line.text.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("solutions"));
        let (number, text) = match value.filter(|value| !value.is_empty()) {
            Some(value) => (line.number, value),
            None if is_game_heading(line.text) && !is_plural => {
                let next = lines[index + 1..].iter().find(|next| !next.is_blank())?;
                let is_other = keys::is_known_key(next.text) || is_game_heading(next.text);
                (next.role == Role::Text && !is_other).then(|| (next.number, next.text.trim()))?
            }
            None => return None,
        };
        Some((number, format!("{text:.30}")))
    };
    lines.iter().enumerate().filter(|(_, line)| line.role == Role::Text).filter_map(found).collect()
}

/// Whether a board that follows these notes after a blank line would take some of them as its own.
pub(super) fn ends_in_title(notes: &str, is_top: bool) -> bool {
    let lead = Lead { heading: Some(String::new()), ..Lead::default() };
    let (above, letters) = ((!is_top).then_some(&lead), is_top.then_some(Tiling::Octo));
    let context = Surroundings { above, letters, has_board_below: true, ..Surroundings::default() };
    let lead = split(&format!("{notes}\n\n"), context).lead;
    lead.heading.is_some() || !lead.notes.is_empty() || !lead.games.is_empty()
}
