//! Writes .sok and .xsb text, so that every line reads back as what it was.

use std::borrow::Cow;

use super::drawing::{Drawing, layout_tiling, row_text};
use super::line::{Shape, is_fence, shape};
use super::parser::hoist_keys;
use super::stretch::{board_title, is_move_line, is_ruler, is_word, keyed_moves};
use crate::format::decode::BINARY_HEAD;
use crate::format::keys::{self, BOX_ORDER, GAME, GOAL_ORDER, PUSHERS, TITLE};
use crate::format::notes::{CommentMark, mark_comment_blocks};
use crate::format::writer::{Loss, Losses};
use crate::format::{
    Collection, Format, Notes, Puzzle, ReadOptions, SavedGame, WriteOptions, json, rle,
};
use crate::level::Tiling;

/// The width at which move text wraps.
const MOVES_WIDTH: usize = 70;

pub(in crate::format) struct TextWriter {
    /// Whether titles are `;` comments on top of the board, as in .xsb.
    is_plain: bool,
    run_length: bool,
    /// The grid that a reader assumes for a level that names none.
    file_tiling: Option<Tiling>,
    /// Whether the last thing written was notes, whose end could pass for a title.
    after_notes: bool,
    is_started: bool,
}

impl TextWriter {
    pub(in crate::format) fn new(
        options: &WriteOptions,
        header: &Notes,
        out: &mut String,
        losses: &mut Losses,
    ) -> Self {
        let mut writer = Self {
            is_plain: options.format == Format::Xsb,
            run_length: options.run_length,
            file_tiling: keys::declared_tiling(header).or(options.named_tiling),
            after_notes: false,
            is_started: !header.is_empty(),
        };
        // The start of a file tells its format.
        if header
            .as_str()
            .trim_start()
            .starts_with(|c: char| !c.is_ascii_graphic() || "{<>`~".contains(c))
        {
            out.push_str("::\n");
        }
        writer.notes(header, None, out);
        if !is_ordinary(out) && !reread(out, None).is_empty() {
            losses.add(Loss::Board);
        }
        writer
    }

    pub(in crate::format) fn write(
        &mut self,
        puzzle: &Puzzle,
        out: &mut String,
        losses: &mut Losses,
    ) {
        let mut notes = json::notes_with_fields(&puzzle.notes, &puzzle.unknown_fields);
        let start = out.len();
        if std::mem::replace(&mut self.is_started, true) {
            out.push('\n');
        }
        let line = puzzle.heading.as_deref().and_then(|heading| {
            let line = title_line(heading, self.is_plain, puzzle.tiling)
                .filter(|line| board_title(line).as_deref() == Some(heading));
            if line.is_none() {
                let key = if notes.get(TITLE).is_none() { TITLE } else { "Heading" };
                notes.prepend(key, heading);
            }
            line
        });
        // A lone `;` stands in for a title, so that the notes above keep their last line.
        if let Some(line) = line.or_else(|| self.after_notes.then(|| ";".into())) {
            out.extend([line.as_str(), if self.is_plain { "\n" } else { "\n\n" }]);
        }

        let board = self.board(puzzle);
        out.push_str(&board);
        // A reader also gives the level some keys that stand under its saved games.
        let mut as_read = Cow::Borrowed(&notes);
        if puzzle.saved_games.iter().any(|game| !game.notes.is_empty()) {
            hoist_keys(&mut puzzle.saved_games.clone(), as_read.to_mut(), false);
            if [BOX_ORDER, GOAL_ORDER].iter().any(|key| as_read.get(key) != notes.get(key)) {
                losses.add(Loss::Board);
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
            && Drawing::new(&board, 1, None).unstack(Some(puzzle.tiling)).is_some()
        {
            notes.set(PUSHERS, &puzzle.rows.matches(['@', '+']).count().to_string());
        }
        // Directly under a board, a comment would pass for its title.
        if notes.as_str().trim_start().starts_with(';') {
            out.push('\n');
        }
        self.notes(&notes, Some(puzzle.tiling), out);
        for game in &puzzle.saved_games {
            self.game(game, puzzle.tiling, out, losses);
        }
        let is_same = |read: &Puzzle| (&read.rows, read.tiling) == (&puzzle.rows, puzzle.tiling);
        if (!is_ordinary(&out[start..]) || puzzle.unlabelled_level().is_err())
            && !matches!(&reread(&out[start..], self.file_tiling)[..], [read] if is_same(read))
        {
            losses.add(Loss::Board);
        }
    }

    fn board(&self, puzzle: &Puzzle) -> String {
        let rows: Vec<_> = puzzle.rows.split_terminator('\n').collect();
        if puzzle.rows.contains(|c| !"# .$*@+\n".contains(c)) {
            return rows
                .iter()
                .flat_map(|row| [if row.is_empty() { "-" } else { row }, "\n"])
                .collect();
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
                if is_edge && shape(&row).0 == Shape::Filler { "|\n" } else { "\n" },
            ]);
        }
        text
    }

    /// Writes notes, putting lines that would pass for a board or for moves in comment blocks.
    fn notes(&mut self, notes: &Notes, letters: Option<Tiling>, out: &mut String) {
        self.after_notes = !notes.is_empty();
        let lines =
            mark_comment_blocks(notes.as_str()).enumerate().map(|(index, (line, in_block))| {
                let is_moves = |tiling| {
                    is_move_line(keyed_moves(line).map_or(line, |(_, moves)| moves), tiling)
                };
                let is_row = match shape(&row_text(line, None)).0 {
                    Shape::Text | Shape::Filler => false,
                    Shape::Framed => index == 0,
                    _ => true,
                };
                (line, !in_block && (is_row || is_fence(line) || letters.is_some_and(is_moves)))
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
    }

    fn game(&mut self, game: &SavedGame, tiling: Tiling, out: &mut String, losses: &mut Losses) {
        let mut text = game.spelled(self.run_length);
        if !is_move_line(&text, tiling) || !text.is_ascii() || game.moves().is_err() {
            // Whatever it is stays in the file, as notes.
            let title = game.title().unwrap_or_default();
            let notes = Notes::from(format!("{title}\n{text}\n{}", game.notes).as_str());
            out.extend(notes.as_str().lines().flat_map(|line| [":: ", line, "\n"]));
            return losses.add(Loss::FaultyGame);
        }
        let mut notes = Cow::Borrowed(&game.notes);
        let mut line = game.title().and_then(|title| title_line(title, false, tiling));
        if let (Some(title), None) = (game.title(), &line) {
            notes.to_mut().prepend("Heading", title);
        }
        if line.is_none() && self.after_notes {
            line = Some(";".into());
        }
        out.push('\n');
        out.extend(line.iter().flat_map(|line| [line, "\n"]));
        // A lone word could be taken for a title, and a group is no word.
        if line.is_none() && is_word(&text) {
            text = format!("({text})").into();
        }
        wrap(&text, out);
        self.notes(&notes, Some(tiling), out);
    }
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

/// The line that spells a title, unless it would pass for a key or a ruler.
fn title_line(title: &str, as_comment: bool, tiling: Tiling) -> Option<String> {
    let is_plain = title.starts_with(|c: char| c.is_alphanumeric() || !c.is_ascii())
        && shape(title).0 == Shape::Text
        && !is_move_line(title, Tiling::Octo);
    let line = if as_comment || !is_plain { format!("; {title}") } else { title.to_owned() };
    let is_key = keys::is_known_key(&line) && !title.eq_ignore_ascii_case("solution:");
    let is_game = keyed_moves(&line).is_some_and(|(_, moves)| is_move_line(moves, tiling));
    (!is_key && !is_game && !is_ruler(&line)).then_some(line)
}

/// Whether text has only the characters whose reading the writer can foresee.
fn is_ordinary(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
}

/// The levels that text holds when it does not open the file.
fn reread(text: &str, tiling: Option<Tiling>) -> Vec<Puzzle> {
    let options = ReadOptions { named_tiling: tiling, needs_board: true, ..ReadOptions::new() };
    let text = format!("{}\n\n{text}", ":".repeat(BINARY_HEAD));
    Collection::read(text.as_bytes(), &options).map_or(Vec::new(), |collection| collection.puzzles)
}
