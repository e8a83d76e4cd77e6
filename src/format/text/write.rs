//! Writes .sok and .xsb text, so that every line reads back as what it was.

use std::borrow::Cow;

use super::drawing::{DrawnRows, layout_tiling, row_text};
use super::parser::{hoist_keys, read};
use super::role::{is_move_line, is_move_list, is_ruler, keyed_moves};
use super::stretch::ends_in_title;
use super::title::board_title;
use crate::format::decode::is_table;
use crate::format::keys::{self, BOX_ORDER, GAME, GOAL_ORDER, HEADING, PUSHERS, TITLE};
use crate::format::lines::SEPARATORS;
use crate::format::notes::{CommentMark, mark_comment_blocks};
use crate::format::omission::{Omission, WrittenText};
use crate::format::paste::is_fence;
use crate::format::row::{LineShape, shape};
use crate::format::{Format, Notes, Puzzle, ReadOptions, SavedGame, WriteOptions, rle};
use crate::game::level::{Level, Rules, Tiling};
use crate::game::referee::verify;

/// The width at which move text wraps.
const MOVES_WIDTH: usize = 70;

pub(in crate::format) struct TextWriter {
    /// Whether titles are `;` comments on top of the board, as in .xsb.
    is_plain: bool,
    run_length: bool,
    /// The grid that a reader assumes for a level that names none.
    file_tiling: Option<Tiling>,
    /// Whether the last thing written was notes whose end would pass for the next board's title.
    ends_in_title: bool,
    /// Whether such an end goes in a comment block, because what follows cannot be given a title.
    is_inserting: bool,
    is_started: bool,
}

impl TextWriter {
    pub(in crate::format) fn new(
        options: &WriteOptions,
        header: &Notes,
        out: &mut WrittenText,
    ) -> Self {
        let mut writer = Self {
            is_plain: options.format == Format::Xsb,
            run_length: options.run_length,
            file_tiling: keys::declared_tiling(header).or(options.named_tiling),
            ends_in_title: false,
            is_inserting: false,
            is_started: !header.is_empty(),
        };
        // The start of a file tells its format.
        let is_odd = |c: char| !c.is_ascii_graphic() || "{[<>`~%".contains(c);
        if header.as_str().trim_start().starts_with(is_odd) || is_table(header.as_str()) {
            out.text.push_str("::\n");
        }
        writer.notes(header, None, &mut out.text);
        if !is_ordinary(&out.text) && !reread(&out.text, None).is_empty() {
            out.omit(Omission::Board);
        }
        writer
    }

    /// A writer that adds to a file with these notes at its top.
    pub(in crate::format) fn within(options: &WriteOptions, header: &Notes) -> Self {
        let writer = Self::new(options, header, &mut WrittenText::default());
        Self { is_started: true, is_inserting: true, ends_in_title: false, ..writer }
    }

    /// Says that the next level is written after this one, which the file holds already.
    pub(in crate::format) fn follow(&mut self, last: &Puzzle) {
        let notes = last.saved_games.last().map_or(&last.notes, |game| &game.notes);
        self.ends_in_title = ends_in_title(notes.as_str(), false);
    }

    pub(in crate::format) fn write(&mut self, puzzle: &Puzzle, out: &mut WrittenText) {
        let mut notes = puzzle.unknown_fields.under(&puzzle.notes);
        let start = out.text.len();
        if std::mem::replace(&mut self.is_started, true) {
            out.text.push('\n');
        }
        let heading = puzzle.heading.as_deref().map(without_separators);
        let line = heading.as_deref().and_then(|heading| {
            let line = title_line(heading, self.is_plain)
                .filter(|line| board_title(line).as_deref() == Some(heading));
            if line.is_none() {
                let key = if keys::declared_title(&notes).is_none() { TITLE } else { HEADING };
                notes.prepend(key, heading);
            }
            line
        });
        // The level's number stands in for a title, so that the notes above keep their last line.
        let number = || title_line(&out.level.to_string(), self.is_plain);
        if let Some(line) = line.or_else(|| self.ends_in_title.then(number).flatten()) {
            out.text.extend([line.as_str(), if self.is_plain { "\n" } else { "\n\n" }]);
        }

        let board = self.board(puzzle);
        out.text.push_str(&board);
        // A reader also gives the level some keys that stand under its saved games.
        let mut as_read = Cow::Borrowed(&notes);
        if puzzle.saved_games.iter().any(|game| !game.notes.is_empty()) {
            hoist_keys(&mut puzzle.saved_games.clone(), as_read.to_mut(), false);
            if [BOX_ORDER, GOAL_ORDER].iter().any(|key| as_read.get(key) != notes.get(key)) {
                out.omit(Omission::Board);
            }
        }
        let assumed = keys::declared_tiling(&as_read).or(self.file_tiling);
        let is_clear =
            puzzle.tiling == Tiling::Square && layout_tiling(&puzzle.rows) == Tiling::Square;
        if assumed.map_or(!is_clear, |assumed| assumed != puzzle.tiling) {
            match notes.get(GAME).and_then(keys::game_tiling) {
                Some(_) => notes.set(GAME, keys::game_name(puzzle.tiling)),
                None => notes.prepend(GAME, keys::game_name(puzzle.tiling)),
            }
        }
        if notes.get(PUSHERS).is_none()
            && DrawnRows::new(&board, 1, None).unstack(Some(puzzle.tiling)).is_some()
        {
            notes.set(PUSHERS, &puzzle.rows.matches(['@', '+']).count().to_string());
        }
        // Directly under a board, a comment would pass for its title.
        if notes.as_str().trim_start().starts_with(';') {
            out.text.push('\n');
        }
        self.notes(&notes, Some(puzzle.tiling), &mut out.text);
        self.games(puzzle, &puzzle.saved_games, out);
        let is_same = |read: &Puzzle| (&read.rows, read.tiling) == (&puzzle.rows, puzzle.tiling);
        if (!is_ordinary(&out.text[start..]) || puzzle.unlabelled_level().is_err())
            && !matches!(&reread(&out.text[start..], self.file_tiling)[..], [read] if is_same(read))
        {
            out.omit(Omission::Board);
        }
    }

    fn board(&self, puzzle: &Puzzle) -> String {
        let rows: Vec<_> = puzzle.rows.split_terminator('\n').collect();
        if puzzle.rows.contains(|c| !"# .$*@+\n".contains(c)) {
            return rows
                .iter()
                .flat_map(|row| [if row.is_empty() { "-" } else { row }, "\n"])
                .collect::<String>()
                .replace(SEPARATORS, "\u{fffd}");
        }
        if self.run_length && puzzle.level().is_ok() {
            let encode = |row: &&str| rle::encode(&format!("{row:1}").replace(' ', "-"));
            return rows.iter().map(encode).collect::<Vec<_>>().join("|") + "\n";
        }
        // An indent that all rows share would be stripped, unless one spells it out.
        let mut is_anchored = rows.iter().any(|row| !row.starts_with(' '));
        let mut text = String::with_capacity(puzzle.rows.len());
        for (y, &row) in rows.iter().enumerate() {
            let mut row = Cow::from(row);
            if row.is_empty() || !std::mem::replace(&mut is_anchored, true) {
                row = format!("{row:1}").replacen(' ', "-", 1).into();
            }
            // At the top or the bottom, only the end-of-row mark shows that filler is a row.
            let is_edge = y == 0 || y + 1 == rows.len();
            text.extend([
                &*row,
                if is_edge && shape(&row).0 == LineShape::Filler { "|\n" } else { "\n" },
            ]);
        }
        text
    }

    /// Writes notes, putting lines that would pass for a board or for moves in comment blocks.
    fn notes(&mut self, notes: &Notes, letters: Option<Tiling>, out: &mut String) {
        let (start, is_top) = (out.len(), letters.is_none());
        let notes = Notes::from(without_separators(notes.as_str()).as_str());
        let is_guarded = self.is_inserting && ends_in_title(notes.as_str(), is_top);
        let lines = mark_comment_blocks(notes.as_str()).enumerate();
        let lines = lines.map(|(index, (line, in_block))| {
            let is_moves =
                |tiling| is_move_list(keyed_moves(line).map_or(line, |(_, moves)| moves), tiling);
            let is_row = match shape(&row_text(line, None)).0 {
                LineShape::Text | LineShape::Filler => false,
                LineShape::Framed => index == 0,
                _ => true,
            };
            let would_mislead = is_row || is_fence(line) || letters.is_some_and(is_moves);
            (line, !in_block && (is_guarded || would_mislead))
        });
        let mut is_open = false;
        for (line, needs_block) in lines.chain([("", false)]) {
            if needs_block != std::mem::replace(&mut is_open, needs_block) {
                out.push_str(if needs_block { "Comment:\n" } else { "Comment-End:\n" });
            }
            out.extend([line, "\n"]);
        }
        out.pop();
        // An open block must not find its end in the notes of a later level.
        let mut marks = notes.as_str().lines().filter_map(CommentMark::of);
        if marks.next_back() == Some(CommentMark::Open) {
            out.push_str("Comment-End:\n");
        }
        self.ends_in_title = !notes.is_empty() && ends_in_title(&out[start..], is_top);
    }

    /// Writes saved games of a level, each after a blank line.
    pub(in crate::format) fn games(
        &mut self,
        puzzle: &Puzzle,
        games: &[SavedGame],
        out: &mut WrittenText,
    ) {
        let level = (!games.is_empty()).then(|| puzzle.unlabelled_level().ok()).flatten();
        for game in games {
            self.game(game, level.as_ref(), puzzle.tiling, out);
        }
    }

    fn game(
        &mut self,
        game: &SavedGame,
        level: Option<&Level>,
        tiling: Tiling,
        out: &mut WrittenText,
    ) {
        let text = game.spelled(self.run_length);
        let mut notes = game.unknown_fields.under(&game.notes);
        if !is_move_line(&text, tiling) || !text.is_ascii() || game.moves().is_err() {
            // Whatever it is stays in the file, as notes.
            let title = game.title().unwrap_or_default();
            let notes = format!("{title}\n{text}\n{notes}");
            let notes = Notes::from(without_separators(&notes).as_str());
            out.text.extend(notes.as_str().lines().flat_map(|line| [":: ", line, "\n"]));
            return out.omit(Omission::FaultyGame);
        }
        let title = game.title().map(without_separators);
        let title = title.as_deref().map(|title| title.trim_end_matches([':', ' ']));
        // JSoko sees a solution only under a title that has the word in it.
        let solves = || {
            let replay = level.zip(game.moves().ok());
            replay.is_some_and(|(level, moves)| verify(level, &moves, Rules::Push).solves())
        };
        let is_seen = |title: &&str| title.to_lowercase().contains("solution") || !solves();
        let line =
            title.filter(is_seen).and_then(|title| title_line(title, false)).unwrap_or_else(|| {
                notes.prepend(HEADING, title.unwrap_or_default());
                let unsolved =
                    if game.position().is_some() && title.is_none() { ";" } else { "Snapshot" };
                if solves() { "Solution" } else { unsolved }.to_owned()
            });
        out.text.extend(["\n", &line, "\n"]);
        wrap(&text, &mut out.text);
        self.notes(&notes, Some(tiling), &mut out.text);
    }
}

/// Text without Unicode's own line ends, which only plain text takes for such.
fn without_separators(text: &str) -> String {
    text.replace(SEPARATORS, " ")
}

/// Writes move text in lines. It breaks after a letter and before a letter or a count, so that
/// each line is a move line to every program.
fn wrap(mut text: &str, out: &mut String) {
    while text.len() > MOVES_WIDTH {
        let bytes = text.as_bytes();
        let is_break =
            |&at: &usize| bytes[at - 1].is_ascii_alphabetic() && bytes[at].is_ascii_alphanumeric();
        let before = (MOVES_WIDTH / 2..=MOVES_WIDTH).rev().find(is_break);
        let Some(at) = before.or_else(|| (MOVES_WIDTH..text.len()).find(is_break)) else { break };
        out.extend([&text[..at], "\n"]);
        text = &text[at..];
    }
    out.extend([text, "\n"]);
}

/// The line that spells a title, unless it would pass for a key or a ruler. To YASC, any line with
/// a colon is a key.
fn title_line(title: &str, as_comment: bool) -> Option<String> {
    let is_plain = title.starts_with(|c: char| c.is_alphanumeric() || !c.is_ascii())
        && shape(title).0 == LineShape::Text
        && !is_move_line(title, Tiling::Octo);
    let line = if as_comment || !is_plain { format!("; {title}") } else { title.to_owned() };
    let is_key = title.is_empty() || title.contains(':') || keys::is_known_key(&line);
    (!is_key && !is_ruler(&line)).then_some(line)
}

/// Whether text has only the characters whose reading the writer can foresee.
fn is_ordinary(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
}

/// The levels that text holds in a file whose grid is `tiling`.
fn reread(text: &str, tiling: Option<Tiling>) -> Vec<Puzzle> {
    read(
        &text.replace('\0', "\u{fffd}"),
        &ReadOptions { named_tiling: tiling, ..ReadOptions::new() },
    )
}
