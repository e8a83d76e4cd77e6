//! Runs a session on the screen.
//!
//! The session has a thread of its own, since an action may take seconds on a huge board. The thread
//! that owns the terminal only passes messages, so Ctrl-C always acts at once.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use crossterm::event::{Event, MouseButton, MouseEventKind};

use super::keys::{self, KeyAction};
use super::session::Session;
use super::solutions::{Solution, SolutionFile};
use super::terminal::{self, Terminal};
use super::view::{self, Frame};
use crate::api::Error;
use crate::cli::exit::Exit;
use crate::cli::interrupt;
use crate::render::Style;

/// How long the screen may lag behind an animation or a search.
const FRAME: Duration = Duration::from_millis(30);
/// How long Ctrl-C waits for the session to deal with the keys that came before it.
const GRACE: Duration = Duration::from_millis(100);
const BROKEN: &str = "the terminal failed";

/// What the thread that owns the terminal is told.
enum Message {
    Input(std::io::Result<Event>),
    Frame(Frame),
    /// Something else may have written to the screen.
    Repaint,
    Solved(Box<Solution>),
    Ended(Box<Session>, Exit),
}

/// Shows a session until the player leaves, and reports and stores each solution as it is found.
///
/// The session comes back, unless it was interrupted in the middle of an action.
pub(super) fn show(
    session: Session,
    file: Option<Arc<SolutionFile>>,
    mut report: impl FnMut(Solution),
) -> Result<(Option<Box<Session>>, Exit)> {
    let signal = interrupt::cancel();
    let (outbox, inbox) = sync_channel(1);
    let keyboard = outbox.clone();
    let mut terminal = Terminal::enter(move |event| keyboard.send(Message::Input(event)).is_ok())
        .context(BROKEN)?;
    let (actions, queue) = channel();
    let mut worker = Some(thread::spawn(move || drive(session, file.as_deref(), &queue, &outbox)));
    let (mut shown, mut interrupted_at) = (None::<Frame>, None);
    while interrupted_at.is_none_or(|at: Instant| at.elapsed() < GRACE) {
        let mut action = None;
        match inbox.recv_timeout(FRAME) {
            Ok(Message::Input(event)) => match event.context(BROKEN)? {
                Event::Key(key) => action = keys::action(key),
                Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                    let cell = shown.as_ref().and_then(|it| it.cell_at(mouse.column, mouse.row));
                    action = cell.map(KeyAction::Click);
                }
                Event::Paste(text) => action = Some(KeyAction::Paste(text)),
                Event::Resize(..) => terminal.forget_frame(),
                _ => {}
            },
            Ok(Message::Frame(frame)) => terminal.show(shown.insert(frame)).context(BROKEN)?,
            Ok(Message::Repaint) => terminal.forget_frame(),
            Ok(Message::Solved(solution)) => report(*solution),
            Ok(Message::Ended(session, exit)) => return Ok((Some(session), exit)),
            Err(RecvTimeoutError::Timeout) => {
                if let Some(Err(panic)) = worker.take_if(|it| it.is_finished()).map(|it| it.join())
                {
                    bail!(Error::of_panic(&*panic));
                }
            }
            Err(RecvTimeoutError::Disconnected) => bail!(BROKEN),
        }
        if signal.is_cancelled() {
            action = Some(KeyAction::Interrupt);
        }
        if action == Some(KeyAction::Interrupt) {
            interrupted_at.get_or_insert_with(Instant::now);
        }
        // A session that has ended says so in its own message.
        let _ = action.map(|action| actions.send(action));
    }
    Ok((None, Exit::Interrupted))
}

/// Takes actions and sends frames, until it is told to end or nobody listens.
fn drive(
    mut session: Session,
    file: Option<&SolutionFile>,
    actions: &Receiver<KeyAction>,
    outbox: &SyncSender<Message>,
) {
    let style = Style::for_stream(true);
    let send = |message| outbox.send(message).ok();
    let mut run = || loop {
        session.tick();
        if let Some(solution) = session.take_solution() {
            send(Message::Solved(Box::new(solution)))?;
            session.message = match file.map(|file| (file.store(&session.solutions), file.name())) {
                None => "Kept, and printed when you leave. With -o FILE it is stored.".to_owned(),
                Some((Ok(()), name)) => format!("Stored in {name}."),
                Some((Err(error), _)) => format!("Kept, but not stored: {error:#}."),
            };
            send(Message::Repaint)?;
        }
        send(Message::Frame(view::draw(&session, style, terminal::size())))?;
        match actions.recv_timeout(if session.is_busy() { FRAME } else { 5 * FRAME }) {
            Ok(KeyAction::Quit) => return Some(Exit::Success),
            Ok(KeyAction::Interrupt) => return Some(Exit::Interrupted),
            Ok(KeyAction::Reload) => {
                session.act(KeyAction::Reload);
                send(Message::Repaint)?;
            }
            Ok(action) => session.act(action),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
    };
    if let Some(exit) = run() {
        send(Message::Ended(Box::new(session), exit));
    }
}
