//! Lays the screen out: a heading, the board, and the lines of status.

use super::keys::{HELP, REMINDER};
use super::search::BackgroundSearch;
use super::session::{ALGORITHMS, Page, Session};
use super::tape::Tape;
use crate::cli::input::sanitize;
use crate::cli::print::text::counted;
use crate::render::{Mark, Scene, Style};
use crate::{Position, Rules, Tiling};

/// The rows above and below the board, and the columns to its left.
const HEAD: usize = 2;
const FOOT: usize = 5;
const INDENT: usize = 2;

const BOLD: &str = "1";
const FAINT: &str = "2";
const GOOD: &str = "1;32";
const BAD: &str = "1;31";

/// One picture of the whole screen.
pub(super) struct Frame {
    pub lines: Vec<String>,
    pub cursor: Option<(u16, u16)>,
    window: Option<Window>,
}

/// The part of the board that is on the screen.
#[derive(Clone, Copy)]
struct Window {
    corner: Position,
    /// Screen columns to a column of the board.
    zoom: usize,
    /// On hexagons, a cell of the board. A column between two cells counts to the left one.
    hexagon: Option<Position>,
}

impl Frame {
    /// The cell of the board under the mouse.
    pub fn cell_at(&self, column: u16, row: u16) -> Option<Position> {
        let Window { corner, zoom, hexagon } = self.window?;
        let x = (column.checked_sub(INDENT as u16)? / zoom as u16).checked_add(corner.x())?;
        let y = row.checked_sub(HEAD as u16)?.checked_add(corner.y())?;
        let is_gap = hexagon.is_some_and(|cell| cell.is_even() != Position::new(x, y).is_even());
        Some(Position::new(x.checked_sub(is_gap.into())?, y))
    }
}

pub(super) fn draw(session: &Session, style: Style, (columns, rows): (usize, usize)) -> Frame {
    let line = |text: &str, ink: &str| {
        let text: String = sanitize(text).chars().take(columns.saturating_sub(2)).collect();
        if style == Style::Plain {
            format!(" {text}")
        } else {
            format!(" \x1b[{ink}m{text}\x1b[0m")
        }
    };
    let mut frame = Frame {
        lines: vec![line(&heading(session), BOLD), String::new()],
        cursor: None,
        window: None,
    };
    let mut foot = Vec::new();
    match (&session.tape, session.page) {
        (_, Page::Help) => {
            frame.lines.extend(HELP.lines().map(|text| line(text, "0")));
            foot.push(line("Any key goes back.", FAINT));
        }
        (None, _) => {
            let item = session.item();
            frame.lines.extend(item.board.lines().map(|row| line(row, "0")));
            let cause = item.level.as_ref().err().map_or("", |error| &error.message);
            foot.push(line(&format!("Invalid level: {cause}"), BAD));
            foot.extend([line(&session.message, "0"), line(REMINDER, FAINT)]);
        }
        (Some(tape), _) => {
            let room = (columns.saturating_sub(INDENT + 1), rows.saturating_sub(HEAD + FOOT));
            draw_board(&mut frame, session, tape, style, room);
            let (verdict, ink) = verdict(session, tape);
            let doing = session.search.as_ref().map(|search| searching(search, session.page));
            foot = vec![
                line(&verdict, ink),
                line(doing.as_ref().unwrap_or(&session.message), "0"),
                line(&counts(session, tape), BOLD),
                line(&settings(session), FAINT),
                line(REMINDER, FAINT),
            ];
        }
    }
    frame.lines.resize(rows.saturating_sub(foot.len()), String::new());
    frame.lines.extend(foot);
    frame.lines.truncate(rows);
    frame
}

fn heading(session: &Session) -> String {
    let item = session.item();
    let title = item.title.as_deref().map(|title| format!(": {title}")).unwrap_or_default();
    let (place, all) = (session.current + 1, session.levels.len());
    format!("Level {}{title}  ({place} of {all}, {})", item.number, item.file)
}

/// Draws in blocks if the board fits that way, and scrolls a board that does not fit at all.
fn draw_board(
    frame: &mut Frame,
    session: &Session,
    tape: &Tape,
    style: Style,
    room: (usize, usize),
) {
    let game = tape.game();
    let scene = scene(session, tape);
    let (board, tiling) = (game.level().board(), game.level().tiling());
    let wide = if tiling == Tiling::Hex { 1 } else { 2 };
    let blocks = style == Style::Colour && board.width() * wide < room.0;
    let (style, zoom) = if blocks { (Style::Blocks, wide) } else { (style, 1) };
    let size = (room.0 / zoom, room.1);
    let focus = session.cursor.unwrap_or(game.player());
    let start = |focus: u16, shown: usize, all: usize| {
        usize::from(focus).saturating_sub(shown / 2).min(all.saturating_sub(shown)) as u16
    };
    let (x, y) =
        (start(focus.x(), size.0, board.width()), start(focus.y(), size.1, board.height()));
    let text = scene.text_within(
        style,
        x.into()..usize::from(x) + size.0,
        y.into()..usize::from(y) + size.1,
    );
    frame.lines.extend(text.lines().map(|row| format!("{:INDENT$}{row}", "")));
    let hexagon = (tiling == Tiling::Hex).then_some(game.player());
    frame.window = Some(Window { corner: Position::new(x, y), zoom, hexagon });
    frame.cursor = session
        .cursor
        .map(|at| (INDENT as u16 + (at.x() - x) * zoom as u16, HEAD as u16 + at.y() - y));
}

fn scene(session: &Session, tape: &Tape) -> Scene {
    if let Some(search) = &session.search {
        let live = search.live();
        let snapshot = match session.page {
            Page::Created => live.created.as_ref(),
            Page::Deadlock => live.deadlock.as_ref().map(|(position, _)| position),
            _ => None,
        };
        if let Some(snapshot) = snapshot {
            return Scene::of_position(&search.level, &snapshot.boxes, &snapshot.players);
        }
    }
    let proof = session.watch.as_ref().and_then(|watch| watch.proof.as_ref());
    Scene::of_game(tape.game())
        .marked(session.dead_squares.iter().flatten().copied(), Mark::Dead)
        .marked(session.picked.iter().flat_map(|(_, reach)| reach).copied(), Mark::Reach)
        .marked(proof.iter().flat_map(|proof| proof.culprits()).copied(), Mark::Fault)
}

fn verdict(session: &Session, tape: &Tape) -> (String, &'static str) {
    let game = tape.game();
    let proof = session.watch.as_ref().and_then(|watch| watch.proof.as_ref());
    let is_covered = game.players().iter().any(|&at| game.box_at(at).is_some());
    match proof {
        _ if game.is_solved() => ("Solved!".to_owned(), GOOD),
        Some(proof) => (format!("Dead position: {proof}."), BAD),
        None if is_covered => {
            ("A pusher is under a box. Click a free cell to jump.".to_owned(), BOLD)
        }
        None => (String::new(), "0"),
    }
}

fn searching(search: &BackgroundSearch, page: Page) -> String {
    let live = search.live();
    let progress = &live.progress;
    let bound = progress.lower_bound().map(|bound| format!(", bound {bound}")).unwrap_or_default();
    let best = progress.best().map(|best| format!(", best {best}")).unwrap_or_default();
    let showing = match (page, &live.created, &live.deadlock) {
        (Page::Created, Some(_), _) => "Newest position.".to_owned(),
        (Page::Deadlock, _, Some((_, rule))) => format!("Newest deadlock: {rule}."),
        (Page::Created | Page::Deadlock, ..) => "None yet.".to_owned(),
        _ => "c, d look; Esc stops.".to_owned(),
    };
    let (seconds, nodes) = (progress.elapsed().as_secs(), progress.nodes());
    format!("Searching {seconds} s, {nodes} nodes{bound}{best}. {showing}")
}

fn counts(session: &Session, tape: &Tape) -> String {
    let cost = tape.game().cost();
    let shifts = match tape.game().rules() {
        Rules::Push => counted(cost.pushes(), "push", "pushes"),
        _ => {
            let grip = if session.grip { "holding on" } else { "letting go" };
            format!("{}  reverse, {grip}", counted(cost.pushes(), "pull", "pulls"))
        }
    };
    let motion = match session.motion {
        Some(motion) if motion.forwards => "  playing",
        Some(_) => "  playing backwards",
        None => "",
    };
    let moves = counted(cost.moves(), "move", "moves");
    format!("{moves}, {shifts}  step {} of {}{motion}", tape.position(), tape.length())
}

fn settings(session: &Session) -> String {
    let algorithm =
        ALGORITHMS.iter().find(|(algorithm, _)| *algorithm == session.options.algorithm);
    let (algorithm, metric) = (algorithm.map_or("", |a| a.1), session.options.metric.name());
    format!("a algorithm: {algorithm}  m metric: {metric}  +/- speed: {}/s", session.speed)
}
