//! The state of the full-screen view, and what each action does to it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;

use super::keys::KeyAction;
use super::search::{BackgroundSearch, HINT};
use super::solutions::Solution;
use super::tape::Tape;
use super::watch::Watch;
use crate::api::Start;
use crate::cli::input::{self, InputArgs, Item};
use crate::cli::print::text::counted;
use crate::{
    Algorithm, Direction, Metric, MoveError, Moves, Options, Oracle, Position, Rules, SavedGame,
    Tiling, reachable, route,
};

pub(super) const ALGORITHMS: [(Algorithm, &str); 6] = [
    (Algorithm::Automatic, "automatic"),
    (Algorithm::AStar, "A*"),
    (Algorithm::BreadthFirst, "breadth-first"),
    (Algorithm::UniformCost, "uniform-cost"),
    (Algorithm::Greedy, "greedy"),
    (Algorithm::Deepening, "deepening"),
];

/// What fills the middle of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Page {
    Game,
    Created,
    Deadlock,
    Help,
}

/// Playback that runs by itself.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub forwards: bool,
    since: Instant,
    /// The tape's position when the playback began.
    from: usize,
}

pub(super) struct Session {
    /// The levels of the input, and then those that were pasted.
    pub levels: Vec<Item>,
    pasted: usize,
    /// The input, if it can be read again.
    input: Option<InputArgs>,
    /// Every solution found so far.
    pub solutions: Vec<Solution>,
    pub current: usize,
    /// The game and the moves ahead of it. An invalid level has none.
    pub tape: Option<Tape>,
    pub options: Options,
    /// What the checks and hints have learned about the level. An invalid one has none.
    oracle: Option<Arc<Mutex<Oracle>>>,
    pub search: Option<BackgroundSearch>,
    pub watch: Option<Watch>,
    pub page: Page,
    pub motion: Option<Motion>,
    /// Steps a second.
    pub speed: f64,
    /// Whether a step in reverse play pulls the box behind.
    pub grip: bool,
    pub cursor: Option<Position>,
    /// A box that waits for its destination, and the cells that it can reach.
    pub picked: Option<(Position, Vec<Position>)>,
    pub dead_squares: Option<Vec<Position>>,
    next_saved_game: usize,
    pub message: String,
}

/// The collection that comes with the program.
pub(super) fn starter_levels() -> Result<Vec<Item>> {
    input::from_text("starter levels", include_str!("../../../levels/starter.xsb"))
}

impl Session {
    /// Opens the first of the levels, of which there must be one.
    pub fn new(levels: Vec<Item>, input: &InputArgs, options: Options, speed: f64) -> Self {
        let mut session = Self {
            levels,
            pasted: 0,
            input: (!input.reads_stdin()).then(|| input.clone()),
            solutions: Vec::new(),
            current: 0,
            tape: None,
            options,
            oracle: None,
            search: None,
            watch: None,
            page: Page::Game,
            motion: None,
            speed,
            grip: true,
            cursor: None,
            picked: None,
            dead_squares: None,
            next_saved_game: 0,
            message: String::new(),
        };
        session.open(0);
        session
    }

    pub fn item(&self) -> &Item {
        &self.levels[self.current]
    }

    fn tape(&mut self) -> Result<&mut Tape> {
        self.tape.as_mut().context("this level cannot be played")
    }

    /// The tape, for a change that ends whatever was going on in the old position.
    fn take_over(&mut self) -> Result<&mut Tape> {
        (self.search, self.motion, self.picked) = (None, None, None);
        self.tape()
    }

    fn insert(&mut self, tape: Option<Tape>) {
        (self.search, self.motion, self.picked, self.watch) = (None, None, None, None);
        (self.tape, self.cursor, self.dead_squares) = (tape, None, None);
    }

    /// Starts a level, with the solutions found for its board among its saved games.
    fn open(&mut self, index: usize) {
        let item = &mut self.levels[index];
        for solution in &self.solutions {
            if solution.item.level == item.level {
                add_game(item, &solution.moves);
            }
        }
        self.start(index);
    }

    /// Starts a level with its best solution ahead, or else with its first saved game.
    fn start(&mut self, index: usize) {
        (self.current, self.next_saved_game) = (index, 0);
        let oracle = |level| Oracle::new(level, &self.options).requiring_push(true);
        self.oracle = self.item().level.as_ref().ok().map(oracle).map(Mutex::new).map(Arc::new);
        let level = self.item().level.as_ref().ok();
        self.insert(level.and_then(|level| Tape::blank(level, Rules::Push).ok()));
        let is_forward = |game: &SavedGame| game.rules() == Rules::Push;
        let first = self.item().saved_games.iter().position(is_forward);
        let best = |level| Start::best_stored(level, &self.item().saved_games, &self.options);
        if let Some(moves) = self.item().level.as_ref().ok().and_then(best) {
            self.load(&moves).expect("the referee has replayed these moves");
        } else if let Some(first) = first.filter(|_| self.tape.is_some()) {
            self.next_saved_game = first;
            if let Err(error) = self.load_next_saved_game() {
                self.message = sentence(&error.context("the moves under the board are not loaded"));
            }
        }
    }

    fn load_next_saved_game(&mut self) -> Result<()> {
        let games = &self.levels[self.current].saved_games;
        ensure!(!games.is_empty(), "the level has no saved game");
        let moves = games[self.next_saved_game % games.len()].moves();
        self.next_saved_game += 1;
        self.load(&moves?)
    }

    /// Reads the input again. The game goes on if its level has not changed.
    fn reload(&mut self) -> Result<()> {
        let input = self.input.as_ref().context("these levels did not come from a file")?;
        let (levels, faults): (Vec<_>, Vec<_>) = input.open().partition(Result::is_ok);
        let fault = faults.into_iter().find_map(Result::err);
        let levels = Vec::from_iter(levels.into_iter().flatten());
        if levels.is_empty() {
            return Err(fault.context("no level found")?.context("nothing is reloaded"));
        }
        let (old, count) = (self.item().clone(), levels.len());
        let from_input = self.levels.len() - self.pasted;
        self.levels.splice(..from_input, levels);
        let index = if self.current >= from_input {
            self.current - from_input + count
        } else {
            // The same board, wherever it has moved; or else what stands in its place.
            let nearness = |&index: &usize| {
                let item = &self.levels[index];
                (item.level != old.level, item.file != old.file, item.number.abs_diff(old.number))
            };
            (0..count).min_by_key(nearness).unwrap_or(0)
        };
        if self.levels[index].level == old.level {
            self.current = index;
        } else {
            self.open(index);
        }
        self.message = format!("Reloaded {}.", counted(count as u64, "level", "levels"));
        fault.map_or(Ok(()), Err)
    }

    /// The game on the screen, if it solves the level in a way that no earlier call has given.
    pub fn take_solution(&mut self) -> Option<Solution> {
        let moves = self.tape.as_mut()?.take_solution()?;
        let item = &mut self.levels[self.current];
        let is_kept = |it: &Solution| it.moves == moves && it.item.level == item.level;
        if self.solutions.iter().any(is_kept) {
            return None;
        }
        add_game(item, &moves);
        let solution = Solution { item: Item { saved_games: Vec::new(), ..item.clone() }, moves };
        self.solutions.push(solution.clone());
        Some(solution)
    }

    /// Starts the level again, with these moves ahead.
    pub fn load(&mut self, moves: &Moves) -> Result<()> {
        let tape = Tape::with_moves(self.tape()?.game().level(), moves)?;
        let what = if tape.solves() { "a solution" } else { "moves" };
        self.message = format!("Loaded {what}, {}. Space plays.", moves.cost());
        self.insert(Some(tape));
        Ok(())
    }

    /// Whether the screen changes without a key being pressed.
    pub fn is_busy(&self) -> bool {
        let is_watching = self.watch.as_ref().is_some_and(Watch::is_running);
        self.motion.is_some() || self.search.is_some() || is_watching
    }

    /// Catches up with the clock and the background jobs.
    pub fn tick(&mut self) {
        let (Some(tape), Some(oracle)) = (&mut self.tape, &self.oracle) else { return };
        if let Some(Motion { forwards, since, from }) = self.motion {
            let steps = (since.elapsed().as_secs_f64() * self.speed) as usize + 1;
            tape.wind_to(if forwards { from + steps } else { from.saturating_sub(steps) });
            self.motion.take_if(|_| tape.position() == if forwards { tape.length() } else { 0 });
        }
        if let Some(result) = self.search.as_mut().and_then(|search| search.poll(tape)) {
            self.search = None;
            self.message = result.unwrap_or_else(|error| sentence(&error));
        }
        if self.search.is_none() && self.page != Page::Help {
            self.page = Page::Game;
        }
        // No position on the way to a solution is dead.
        self.watch.take_if(|watch| tape.solves() || !watch.is_about(tape.game()));
        if !tape.solves() && self.motion.is_none() {
            self.watch
                .get_or_insert_with(|| Watch::start(tape.game(), oracle, &self.options))
                .poll();
        }
    }

    pub fn act(&mut self, action: KeyAction) {
        if self.page == Page::Help {
            self.page = Page::Game;
            return;
        }
        self.message.clear();
        if let Err(error) = self.try_to(action) {
            self.message = sentence(&error);
        }
    }

    fn try_to(&mut self, action: KeyAction) -> Result<()> {
        match action {
            KeyAction::Move { direction, contrary } => self.go(direction, contrary)?,
            KeyAction::NextPlayer => {
                ensure!(self.tape()?.game().players().len() > 1, "there is only one pusher");
                self.take_over()?.record(|game| {
                    game.select((game.active_player() + 1) % game.players().len())
                })?;
            }
            KeyAction::Cursor => {
                let player = self.tape()?.game().player();
                self.cursor = self.cursor.xor(Some(player));
            }
            KeyAction::Enter => self.cursor.map_or(Ok(()), |at| self.click(at))?,
            KeyAction::Click(at) => self.click(at)?,
            KeyAction::Grip => self.grip = !self.grip,
            KeyAction::Back => self.wind(|position| position.saturating_sub(1))?,
            KeyAction::Forward => self.wind(|position| position + 1)?,
            KeyAction::Start => self.wind(|_| 0)?,
            KeyAction::End => self.wind(|_| usize::MAX)?,
            KeyAction::Play if self.motion.is_some() => self.motion = None,
            KeyAction::Play => self.set_in_motion(true)?,
            KeyAction::PlayBackwards => self.set_in_motion(false)?,
            KeyAction::Faster | KeyAction::Slower => {
                let factor = if action == KeyAction::Faster { 2.0 } else { 0.5 };
                self.speed = (self.speed * factor).clamp(0.25, 65_536.0);
                self.motion.map_or(Ok(()), |motion| self.set_in_motion(motion.forwards))?;
            }
            KeyAction::NextLevel => self.open((self.current + 1) % self.levels.len()),
            KeyAction::PreviousLevel => {
                self.open(self.current.checked_sub(1).unwrap_or(self.levels.len() - 1));
            }
            KeyAction::Reverse => {
                let tape = self.tape()?.reversed()?;
                self.insert(Some(tape));
            }
            KeyAction::SavedGame => self.load_next_saved_game()?,
            KeyAction::Reload => self.reload()?,
            KeyAction::Clipboard => self.paste(&input::clipboard_text()?)?,
            KeyAction::Paste(text) => self.paste(&text)?,
            KeyAction::DeadSquares if self.dead_squares.is_some() => self.dead_squares = None,
            KeyAction::DeadSquares => {
                let game = self.tape()?.game();
                ensure!(game.rules() == Rules::Push, "dead squares are shown in forward play");
                // The level's own oracle may be busy.
                self.dead_squares = Some(Oracle::new(game.level(), &Options::new()).dead_squares());
            }
            KeyAction::Hint | KeyAction::Solve => self.ask(action == KeyAction::Hint)?,
            KeyAction::Algorithm => {
                let algorithms = ALGORITHMS.map(|(algorithm, _)| algorithm);
                self.options.algorithm = next_of(&algorithms, self.options.algorithm);
            }
            KeyAction::Metric => {
                self.options.metric = next_of(&crate::cli::args::METRICS, self.options.metric)
            }
            KeyAction::ShowCreated => self.look_at(Page::Created)?,
            KeyAction::ShowDeadlock => self.look_at(Page::Deadlock)?,
            KeyAction::Cancel => {
                self.search.iter().for_each(BackgroundSearch::stop);
                (self.motion, self.picked, self.cursor) = (None, None, None);
            }
            KeyAction::Help => self.page = Page::Help,
            KeyAction::Quit | KeyAction::Interrupt => {}
        }
        Ok(())
    }

    fn go(&mut self, direction: Direction, contrary: bool) -> Result<()> {
        let level = self.tape.as_ref().context("this level cannot be played")?.game().level();
        let direction = match (level.tiling(), direction) {
            (Tiling::Hex | Tiling::Tri, Direction::NorthWest) => Direction::Up,
            (Tiling::Hex | Tiling::Tri, Direction::SouthEast) => Direction::Down,
            _ => direction,
        };
        if let Some(cursor) = &mut self.cursor {
            let next = level.tiling().neighbour(*cursor, direction);
            *cursor = next.filter(|&at| level.board().get(at).is_some()).unwrap_or(*cursor);
            return Ok(());
        }
        let pulls = self.grip != contrary;
        Ok(self.take_over()?.record(|game| match pulls.then(|| game.pull(direction)) {
            None | Some(Err(MoveError::CannotPull | MoveError::NothingToPull)) => {
                game.step(direction)
            }
            Some(result) => result,
        })?)
    }

    fn click(&mut self, at: Position) -> Result<()> {
        let (cargo, metric) = (self.picked.take().map(|(cargo, _)| cargo), self.options.metric);
        let tape = self.take_over()?;
        let game = tape.game();
        if cargo == Some(at) {
            return Ok(());
        }
        if game.box_at(at).is_some() {
            self.picked = Some((at, reachable(game, Some(at))?));
        } else if let Some(id) = game.player_at(at).filter(|_| cargo.is_none()) {
            if id != game.active_player() {
                tape.record(|game| game.select(id))?;
            }
        } else if cargo.is_none() && game.rules() == Rules::Pull && game.cost().pushes() == 0 {
            tape.record(|game| game.jump(at))?;
        } else {
            tape.queue(&route(game, cargo, at, metric)?.context("no route leads there")?)?;
            tape.wind_to(usize::MAX);
        }
        Ok(())
    }

    fn wind(&mut self, to: fn(usize) -> usize) -> Result<()> {
        let tape = self.take_over()?;
        tape.wind_to(to(tape.position()));
        Ok(())
    }

    fn set_in_motion(&mut self, forwards: bool) -> Result<()> {
        let tape = self.tape()?;
        let from = tape.position();
        ensure!(!forwards || from < tape.length(), "no steps lie ahead: s solves, Home rewinds");
        self.take_over()?;
        self.motion = Some(Motion { forwards, since: Instant::now(), from });
        Ok(())
    }

    /// Text is taken for moves if it reads as moves, and otherwise for levels.
    fn paste(&mut self, text: &str) -> Result<()> {
        if let Some(moves) = text.parse::<Moves>().ok().filter(|moves| !moves.is_empty()) {
            return self.load(&moves);
        }
        let first = self.levels.len();
        self.levels.extend(input::from_text("clipboard:", text)?);
        self.pasted += self.levels.len() - first;
        self.start(first);
        Ok(())
    }

    fn ask(&mut self, is_hint: bool) -> Result<()> {
        let (options, oracle) = (self.options.clone(), self.oracle.clone().filter(|_| is_hint));
        let tape = self.take_over()?;
        let game = tape.game();
        if game.is_solved() {
            bail!("the level is solved already");
        } else if is_hint && tape.solves() {
            // A new search might undo the last hint.
            tape.wind_past_push();
            self.message = HINT.to_owned();
        } else if game.cost().pushes() > 0 && game.to_level().is_circular() {
            let walk = route(game, None, game.level().players()[0], Metric::Moves)?;
            tape.queue(&walk.context("the boxes are home, but the way to the start is blocked")?)?;
            self.message = "Only the walk to the start is left. Space plays it.".to_owned();
        } else {
            self.search = Some(BackgroundSearch::start(game, &options, oracle));
        }
        Ok(())
    }

    fn look_at(&mut self, page: Page) -> Result<()> {
        ensure!(self.search.is_some(), "no search is running: s starts one");
        self.page = if self.page == page { Page::Game } else { page };
        Ok(())
    }
}

/// Adds moves to a level's saved games, unless they are there.
fn add_game(item: &mut Item, moves: &Moves) {
    if !item.saved_games.iter().any(|game| game.moves().as_ref() == Ok(moves)) {
        item.saved_games.push(SavedGame::new(moves));
    }
}

fn next_of<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    all.iter().copied().skip_while(|&one| one != current).nth(1).unwrap_or(all[0])
}

fn sentence(error: &anyhow::Error) -> String {
    let text = format!("{error:#}.");
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
