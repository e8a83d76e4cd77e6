//! What each key does, and the page that says so.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::{Direction, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum KeyAction {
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

pub(super) fn action(key: KeyEvent) -> Option<KeyAction> {
    use KeyCode::{Char, Down, Left, Right, Up};
    if key.kind == KeyEventKind::Release {
        return None;
    }
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return match key.code {
            Char('c') => Some(KeyAction::Interrupt),
            Char('r') => Some(KeyAction::Reload),
            Char('v') => Some(KeyAction::Clipboard),
            _ => None,
        };
    }
    // Some layouts need Shift for the digits.
    let contrary = key.modifiers.contains(KeyModifiers::SHIFT) && !matches!(key.code, Char(_));
    let go = |direction| KeyAction::Move { direction, contrary };
    Some(match key.code {
        Left | Char('4') => go(Direction::Left),
        Right | Char('6') => go(Direction::Right),
        Up | Char('8') => go(Direction::Up),
        Down | Char('2') => go(Direction::Down),
        Char('7') => go(Direction::NorthWest),
        Char('9') => go(Direction::NorthEast),
        Char('1') => go(Direction::SouthWest),
        Char('3') => go(Direction::SouthEast),
        KeyCode::Tab => KeyAction::NextPlayer,
        Char('j') => KeyAction::Cursor,
        KeyCode::Enter => KeyAction::Enter,
        Char('g') => KeyAction::Grip,
        KeyCode::Backspace | Char('u' | ',') => KeyAction::Back,
        Char('y' | '.') => KeyAction::Forward,
        KeyCode::Home => KeyAction::Start,
        KeyCode::End => KeyAction::End,
        Char(' ') => KeyAction::Play,
        Char('b') => KeyAction::PlayBackwards,
        Char('+' | '=') => KeyAction::Faster,
        Char('-') => KeyAction::Slower,
        KeyCode::PageDown | Char('n') => KeyAction::NextLevel,
        KeyCode::PageUp | Char('p') => KeyAction::PreviousLevel,
        Char('r') => KeyAction::Reverse,
        Char('o') => KeyAction::SavedGame,
        KeyCode::F(5) => KeyAction::Reload,
        Char('v') => KeyAction::Clipboard,
        Char('x') => KeyAction::DeadSquares,
        Char('h') => KeyAction::Hint,
        Char('s') => KeyAction::Solve,
        Char('a') => KeyAction::Algorithm,
        Char('m') => KeyAction::Metric,
        Char('c') => KeyAction::ShowCreated,
        Char('d') => KeyAction::ShowDeadlock,
        KeyCode::Esc => KeyAction::Cancel,
        KeyCode::F(1) | Char('?') => KeyAction::Help,
        Char('q') => KeyAction::Quit,
        _ => return None,
    })
}
