//! What each key does, and the page that says so.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::{Direction, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// A step by compass direction. With `contrary`, it pulls if steps do not, and the other way round.
    Move {
        direction: Direction,
        contrary: bool,
    },
    NextPlayer,
    Cursor,
    Enter,
    Click(Position),
    Grip,
    Back,
    Forward,
    Start,
    End,
    Play,
    PlayBackwards,
    Faster,
    Slower,
    NextLevel,
    PreviousLevel,
    Reverse,
    SavedGame,
    Reload,
    Clipboard,
    Paste(String),
    DeadSquares,
    Hint,
    Solve,
    Algorithm,
    Metric,
    ShowCreated,
    ShowDeadlock,
    Cancel,
    Help,
    Quit,
    Interrupt,
}

pub(super) const HELP: &str = "\
Play    arrows         move; 7 9 1 3 go diagonally, as on a keypad
        click          walk there; or pick a box, and then its destination
        j, Enter       the same with a cursor: show it, click
        Tab            next pusher
Watch   u or ,         undo: one step back     y or .   redo: one step on
        Home, End      first and last step     + -      faster, slower
        Space          play or pause           b        play backwards
Levels  n, p           next, previous          o        next saved game
        v              load a level or moves from the clipboard, or just paste
        x              show dead squares       F5       read the file again
Reverse r              switch between pushing and pulling
        g              hold on to boxes or let go; Shift+arrow does the other
        click          before the first pull, jump there
Search  h              hint: the next push     s        solve from here
        a              next algorithm          m        next metric
        c              newest position         d        newest deadlock
        Esc            stop, and keep the best solution so far
Leave   q or Ctrl-C";

pub(super) const REMINDER: &str =
    "arrows move  u undo  Space play  h hint  s solve  n/p level  ? help  q quit";

pub(super) fn action(key: KeyEvent) -> Option<Action> {
    use KeyCode::{Char, Down, Left, Right, Up};
    if key.kind == KeyEventKind::Release {
        return None;
    }
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return match key.code {
            Char('c') => Some(Action::Interrupt),
            Char('r') => Some(Action::Reload),
            Char('v') => Some(Action::Clipboard),
            _ => None,
        };
    }
    // Some layouts need Shift for the digits.
    let contrary = key.modifiers.contains(KeyModifiers::SHIFT) && !matches!(key.code, Char(_));
    let go = |direction| Action::Move { direction, contrary };
    Some(match key.code {
        Left | Char('4') => go(Direction::Left),
        Right | Char('6') => go(Direction::Right),
        Up | Char('8') => go(Direction::Up),
        Down | Char('2') => go(Direction::Down),
        Char('7') => go(Direction::NorthWest),
        Char('9') => go(Direction::NorthEast),
        Char('1') => go(Direction::SouthWest),
        Char('3') => go(Direction::SouthEast),
        KeyCode::Tab => Action::NextPlayer,
        Char('j') => Action::Cursor,
        KeyCode::Enter => Action::Enter,
        Char('g') => Action::Grip,
        KeyCode::Backspace | Char('u' | ',') => Action::Back,
        Char('y' | '.') => Action::Forward,
        KeyCode::Home => Action::Start,
        KeyCode::End => Action::End,
        Char(' ') => Action::Play,
        Char('b') => Action::PlayBackwards,
        Char('+' | '=') => Action::Faster,
        Char('-') => Action::Slower,
        KeyCode::PageDown | Char('n') => Action::NextLevel,
        KeyCode::PageUp | Char('p') => Action::PreviousLevel,
        Char('r') => Action::Reverse,
        Char('o') => Action::SavedGame,
        KeyCode::F(5) => Action::Reload,
        Char('v') => Action::Clipboard,
        Char('x') => Action::DeadSquares,
        Char('h') => Action::Hint,
        Char('s') => Action::Solve,
        Char('a') => Action::Algorithm,
        Char('m') => Action::Metric,
        Char('c') => Action::ShowCreated,
        Char('d') => Action::ShowDeadlock,
        KeyCode::Esc => Action::Cancel,
        KeyCode::F(1) | Char('?') => Action::Help,
        Char('q') => Action::Quit,
        _ => return None,
    })
}
