//! Every public item of the released library, with its type. This file only has to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Read, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use sokosolve::{
    Algorithm, Board, Cancel, Collection, ConversionError, Cost, Direction, Distance, Format, Game,
    IllegalStep, Legend, LegendError, Level, LevelError, Loss, Measures, MemoryLimit, Metric,
    MoveError, Moves, MovesError, Notes, Options, Oracle, Outcome, Position, Progress,
    ProgressEvent, Proven, Puzzle, PuzzleError, ReadError, ReadOptions, Reader, Reason, RouteError,
    Rules, Ruling, SavedGame, SolutionError, Solver, Status, Step, StepDistances, StopReason, Tile,
    Tiling, Verdict, Viability, WriteOptions, Writer, reachable, route, to_forward, to_reverse,
    verify,
};

/// The traits that the compiler gives to plain data.
trait Ordinary: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Ordinary for T {}

macro_rules! implements {
    ($($type:ty: [$($bounds:tt)+];)+) => {$(
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$type>()
        };
    )+};
}

macro_rules! signatures {
    ($($($name:ident)::+: $type:ty;)+) => {$(const _: $type = $($name)::+;)+};
}

implements! {
    Cancel: [Ordinary + Clone + Debug + Default];
    MemoryLimit: [Ordinary + Clone + Debug];
    Collection: [Ordinary + Clone + Debug + Default + Eq + FromStr<Err = ReadError>];
    Format: [Ordinary + Copy + Debug + Default + Eq + Hash];
    Legend: [Ordinary + Clone + Debug + Eq + FromStr<Err = LegendError>];
    LegendError: [Ordinary + Clone + Eq + Error];
    MovesError: [Ordinary + Clone + Eq + Error];
    Notes: [Ordinary + Clone + Debug + Default + Eq + for<'a> From<&'a str> + Display];
    Puzzle: [Ordinary + Clone + Debug + Eq];
    PuzzleError: [Ordinary + Clone + Eq + Error];
    ReadError: [Send + Sync + Unpin + From<io::Error> + Error];
    ReadOptions: [Ordinary + Clone + Debug + Default];
    Reader<'static>: [Send + Unpin + Iterator<Item = Result<Puzzle, ReadError>> + Debug];
    SavedGame: [Ordinary + Clone + Debug + Default + Eq];
    WriteOptions: [Ordinary + Clone + Debug + Default];
    Writer<Vec<u8>>: [Ordinary + Debug];
    Board: [Ordinary + Clone + Debug + Default + Eq + Hash + FromStr<Err = LevelError> + Display];
    Cost: [Ordinary + Copy + Debug + Default + Eq + Hash + Display];
    Direction: [Ordinary + Copy + Debug + Hash + Ord];
    Level: [Ordinary + Clone + Debug + Eq + FromStr<Err = LevelError>];
    LevelError: [Ordinary + Clone + Eq + Error];
    Metric: [Ordinary + Copy + Debug + Default + Eq + Hash];
    Moves: [Ordinary + FromStr<Err = MovesError> + Clone + Debug + Default + Eq + Hash + Extend<Step> + FromIterator<Step> + Display];
    Position: [Ordinary + Copy + Debug + Hash + Ord + Display];
    Rules: [Ordinary + Copy + Debug + Default + Eq + Hash];
    Step: [Ordinary + Clone + Debug + Eq + Hash];
    Tile: [Ordinary + Copy + Debug + Default + Hash + Ord];
    Tiling: [Ordinary + Copy + Debug + Default + Eq + Hash];
    ConversionError: [Ordinary + Clone + Eq + Hash + Error];
    Game: [Ordinary + Clone + Debug];
    IllegalStep: [Ordinary + Clone + Eq + Hash + Error];
    Measures: [Ordinary + Copy + Debug + Default + Eq + Hash + Display];
    MoveError: [Ordinary + Copy + Eq + Hash + Error];
    Ruling: [Ordinary + Clone + Debug + Eq + Hash];
    Verdict: [Ordinary + Clone + Debug + Eq];
    RouteError: [Ordinary + Copy + Eq + Hash + Error];
    Algorithm: [Ordinary + Copy + Debug + Default + Eq + Hash];
    Options: [Send + Sync + Unpin + Clone + Debug + Default];
    Outcome: [Ordinary + Clone + Debug];
    Progress: [Ordinary + Clone + Debug + Default];
    Proven: [Ordinary + Copy + Debug + Hash + Ord];
    SolutionError: [Ordinary + Clone + Eq + Hash + Error];
    Solver: [Send + Sync + Unpin + Debug];
    Status: [Ordinary + Copy + Debug + Eq + Hash];
    StopReason: [Ordinary + Copy + Debug + Eq + Hash];
    ProgressEvent: [Ordinary + Copy + Debug + Eq + Hash];
    Oracle: [Send + Unpin + Debug];
    Viability: [Ordinary + Copy + Debug + Eq + Hash];
    Distance: [Ordinary + Copy + Debug + Eq + Hash];
    StepDistances: [Ordinary + Clone + Debug + Eq];
    Reason: [Ordinary + Clone + Debug + Eq + Display];
    Loss: [Ordinary + Copy + Debug + Eq + Hash + Display];
}

#[cfg(feature = "serde")]
implements! {
    Collection: [serde::Serialize + serde::de::DeserializeOwned];
    Puzzle: [serde::Serialize + serde::de::DeserializeOwned];
    SavedGame: [serde::Serialize + serde::de::DeserializeOwned];
    Board: [serde::Serialize + serde::de::DeserializeOwned];
    Level: [serde::Serialize + serde::de::DeserializeOwned];
}

signatures! {
    Cancel::new: fn() -> Cancel;
    Cancel::cancel: fn(&Cancel);
    Cancel::is_cancelled: fn(&Cancel) -> bool;

    MemoryLimit::new: fn(usize) -> MemoryLimit;
    MemoryLimit::bytes: fn(&MemoryLimit) -> usize;
    MemoryLimit::used: fn(&MemoryLimit) -> usize;

    Collection::new: fn() -> Collection;
    Collection::title: fn(&Collection) -> Option<&str>;
    Collection::notes: fn(&Collection) -> &Notes;
    Collection::notes_mut: fn(&mut Collection) -> &mut Notes;
    Collection::puzzles: fn(&Collection) -> &[Puzzle];
    Collection::puzzles_mut: fn(&mut Collection) -> &mut Vec<Puzzle>;

    Notes::as_str: fn(&Notes) -> &str;
    Notes::is_empty: fn(&Notes) -> bool;
    Notes::get: for<'a> fn(&'a Notes, &str) -> Option<&'a str>;
    Notes::set: fn(&mut Notes, &str, &str);
    Notes::remove: fn(&mut Notes, &str) -> Option<String>;

    Puzzle::new: fn(&Board) -> Puzzle;
    Puzzle::title: fn(&Puzzle) -> Option<&str>;
    Puzzle::set_title: fn(&mut Puzzle, Option<&str>);
    Puzzle::notes: fn(&Puzzle) -> &Notes;
    Puzzle::notes_mut: fn(&mut Puzzle) -> &mut Notes;
    Puzzle::saved_games: fn(&Puzzle) -> &[SavedGame];
    Puzzle::saved_games_mut: fn(&mut Puzzle) -> &mut Vec<SavedGame>;
    Puzzle::tiling: fn(&Puzzle) -> Tiling;
    Puzzle::rows: fn(&Puzzle) -> &str;
    Puzzle::line: fn(&Puzzle) -> Option<usize>;
    Puzzle::board: fn(&Puzzle) -> Result<Board, PuzzleError>;
    Puzzle::set_board: fn(&mut Puzzle, &Board);
    Puzzle::level: fn(&Puzzle) -> Result<Level, PuzzleError>;
    Puzzle::unlabelled_level: fn(&Puzzle) -> Result<Level, PuzzleError>;

    PuzzleError::line: fn(&PuzzleError) -> Option<usize>;
    PuzzleError::position: fn(&PuzzleError) -> Option<Position>;
    PuzzleError::level_error: fn(&PuzzleError) -> Option<&LevelError>;

    ReadError::is_no_level: fn(&ReadError) -> bool;

    ReadOptions::new: fn() -> ReadOptions;
    ReadOptions::tiling: fn(ReadOptions, Tiling) -> ReadOptions;
    ReadOptions::legend: fn(ReadOptions, Legend) -> ReadOptions;

    Reader::notes: for<'a> fn(&'a Reader<'static>) -> &'a Notes;
    Reader::take_warnings: fn(&mut Reader<'static>) -> Vec<String>;

    SavedGame::new: fn(&Moves) -> SavedGame;
    SavedGame::title: fn(&SavedGame) -> Option<&str>;
    SavedGame::set_title: fn(&mut SavedGame, Option<&str>);
    SavedGame::notes: fn(&SavedGame) -> &Notes;
    SavedGame::notes_mut: fn(&mut SavedGame) -> &mut Notes;
    SavedGame::moves: fn(&SavedGame) -> Result<Moves, MovesError>;
    SavedGame::position: fn(&SavedGame) -> Option<usize>;
    SavedGame::set_moves: fn(&mut SavedGame, &Moves, Option<usize>);
    SavedGame::rules: fn(&SavedGame) -> Rules;

    WriteOptions::new: fn(Format) -> WriteOptions;
    WriteOptions::run_length: fn(WriteOptions, bool) -> WriteOptions;

    Writer::new: fn(Vec<u8>, &Collection, &WriteOptions) -> io::Result<Writer<Vec<u8>>>;
    Writer::write: fn(&mut Writer<Vec<u8>>, &Puzzle) -> io::Result<()>;
    Writer::finish: fn(Writer<Vec<u8>>) -> io::Result<Vec<String>>;

    Board::new: fn(Tiling, usize, usize) -> Result<Board, LevelError>;
    Board::tiling: fn(&Board) -> Tiling;
    Board::width: fn(&Board) -> usize;
    Board::height: fn(&Board) -> usize;
    Board::get: fn(&Board, Position) -> Option<Tile>;
    Board::set: fn(&mut Board, Position, Tile) -> Option<Tile>;
    Board::box_labels: fn(&Board) -> &[u16];
    Board::goal_labels: fn(&Board) -> &[u16];
    Board::set_labels: fn(&mut Board, Vec<u16>, Vec<u16>);
    Board::resized: fn(&Board, usize, usize) -> Result<Board, LevelError>;
    Board::trimmed: fn(&Board) -> Board;
    Board::rotated: fn(&Board, u32) -> Result<Board, LevelError>;
    Board::mirrored: fn(&Board) -> Result<Board, LevelError>;

    Cost::moves: fn(Cost) -> u32;
    Cost::pushes: fn(Cost) -> u32;

    Direction::opposite: fn(Direction) -> Direction;
    Direction::letter: fn(Direction) -> char;
    Direction::from_letter: fn(char) -> Option<Direction>;

    Level::without_decoration: fn(&Level) -> Board;
    Level::new: fn(Board) -> Result<Level, LevelError>;
    Level::board: fn(&Level) -> &Board;
    Level::tiling: fn(&Level) -> Tiling;
    Level::players: fn(&Level) -> &[Position];
    Level::boxes: fn(&Level) -> &[Position];
    Level::goals: fn(&Level) -> &[Position];
    Level::is_inside: fn(&Level, Position) -> bool;
    Level::is_circular: fn(&Level) -> bool;

    LevelError::StrayCharacter: fn(char, Position) -> LevelError;
    LevelError::Open: fn(Position) -> LevelError;
    LevelError::BoxOutside: fn(Position) -> LevelError;
    LevelError::TooFewGoals: fn(usize) -> LevelError;
    LevelError::BetweenHexagons: fn(Position) -> LevelError;
    LevelError::UnmatchedLabel: fn(u16) -> LevelError;
    LevelError::position: fn(&LevelError) -> Option<Position>;

    Moves::new: fn() -> Moves;
    Moves::push: fn(&mut Moves, Step);
    Moves::cost: fn(&Moves) -> Cost;
    Moves::is_empty: fn(&Moves) -> bool;
    Moves::as_str: fn(&Moves) -> &str;

    Position::new: fn(u16, u16) -> Position;
    Position::x: fn(Position) -> u16;
    Position::y: fn(Position) -> u16;

    Step::Walk: fn(Direction) -> Step;
    Step::Push: fn(Direction) -> Step;
    Step::Jump: fn(Vec<Direction>) -> Step;
    Step::Select: fn(Vec<Direction>) -> Step;

    Tile::from_char: fn(char) -> Option<Tile>;
    Tile::to_char: fn(Tile) -> char;
    Tile::has_goal: fn(Tile) -> bool;
    Tile::has_box: fn(Tile) -> bool;
    Tile::has_player: fn(Tile) -> bool;

    Tiling::directions: fn(Tiling) -> &'static [Direction];
    Tiling::neighbour: fn(Tiling, Position, Direction) -> Option<Position>;
    Tiling::turns: fn(Tiling) -> u32;

    ConversionError::Illegal: fn(IllegalStep) -> ConversionError;
    ConversionError::NoWalk: fn(Position) -> ConversionError;

    Game::new: fn(&Level) -> Game;
    Game::with_rules: fn(&Level, Rules) -> Result<Game, MoveError>;
    Game::allow_late_jumps: fn(&mut Game, bool);
    Game::level: fn(&Game) -> &Level;
    Game::rules: fn(&Game) -> Rules;
    Game::players: fn(&Game) -> &[Position];
    Game::active_player: fn(&Game) -> usize;
    Game::player: fn(&Game) -> Position;
    Game::boxes: fn(&Game) -> &[Position];
    Game::goals: fn(&Game) -> &[Position];
    Game::box_labels: fn(&Game) -> &[u16];
    Game::goal_labels: fn(&Game) -> &[u16];
    Game::box_at: fn(&Game, Position) -> Option<usize>;
    Game::goal_at: fn(&Game, Position) -> Option<usize>;
    Game::player_at: fn(&Game, Position) -> Option<usize>;
    Game::is_placed: fn(&Game, Position) -> bool;
    Game::is_solved: fn(&Game) -> bool;
    Game::cost: fn(&Game) -> Cost;
    Game::step: fn(&mut Game, Direction) -> Result<(), MoveError>;
    Game::pull: fn(&mut Game, Direction) -> Result<(), MoveError>;
    Game::jump: fn(&mut Game, Position) -> Result<(), MoveError>;
    Game::select: fn(&mut Game, usize) -> Result<(), MoveError>;
    Game::apply: fn(&mut Game, &Step) -> Result<(), MoveError>;
    Game::play: fn(&mut Game, &Moves) -> Result<(), IllegalStep>;
    Game::undo: fn(&mut Game) -> bool;
    Game::redo: fn(&mut Game) -> bool;
    Game::last_action: fn(&Game) -> Moves;
    Game::moves: fn(&Game) -> Moves;
    Game::to_level: fn(&Game) -> Level;

    IllegalStep::number: fn(&IllegalStep) -> usize;
    IllegalStep::error: fn(&IllegalStep) -> MoveError;

    Measures::cost: fn(Measures) -> Cost;
    Measures::box_lines: fn(Measures) -> u32;
    Measures::box_changes: fn(Measures) -> u32;
    Measures::pushing_sessions: fn(Measures) -> u32;
    Measures::player_lines: fn(Measures) -> u32;

    MoveError::NoSuchDirection: fn(Direction) -> MoveError;
    MoveError::Wall: fn(Position) -> MoveError;
    MoveError::BoxBlocked: fn(Position) -> MoveError;
    MoveError::PlayerInTheWay: fn(Position) -> MoveError;
    MoveError::CannotPush: fn(Position) -> MoveError;
    MoveError::UnderBox: fn(Position) -> MoveError;

    Ruling::Illegal: fn(IllegalStep) -> Ruling;

    Verdict::ruling: fn(&Verdict) -> &Ruling;
    Verdict::solves: fn(&Verdict) -> bool;
    Verdict::moves: fn(&Verdict) -> &Moves;
    Verdict::cost: fn(&Verdict) -> Cost;
    Verdict::measures: fn(&Verdict) -> Measures;
    Verdict::solved_after: fn(&Verdict) -> Option<usize>;

    to_forward: fn(&Level, &Moves) -> Result<Moves, ConversionError>;

    to_reverse: fn(&Level, &Moves) -> Result<Moves, ConversionError>;

    verify: fn(&Level, &Moves, Rules) -> Verdict;

    RouteError::NoBox: fn(Position) -> RouteError;
    RouteError::Outside: fn(Position) -> RouteError;

    reachable: fn(&Game, Option<Position>) -> Result<Vec<Position>, RouteError>;

    route: fn(&Game, Option<Position>, Position, Metric) -> Result<Option<Moves>, RouteError>;

    Options::new: fn() -> Options;
    Options::algorithm: fn(Options, Algorithm) -> Options;
    Options::metric: fn(Options, Metric) -> Options;
    Options::rules: fn(Options, Rules) -> Options;
    Options::first_solution: fn(Options, bool) -> Options;
    Options::time_limit: fn(Options, Duration) -> Options;
    Options::node_limit: fn(Options, u64) -> Options;
    Options::work_limit: fn(Options, u64) -> Options;
    Options::memory: fn(Options, MemoryLimit) -> Options;
    Options::threads: fn(Options, usize) -> Options;
    Options::depth_step: fn(Options, u32) -> Options;
    Options::cancel: fn(Options, Cancel) -> Options;

    Outcome::status: fn(&Outcome) -> Status;
    Outcome::stop_reason: fn(&Outcome) -> Option<StopReason>;
    Outcome::solution: fn(&Outcome) -> Option<&Moves>;
    Outcome::proven: fn(&Outcome) -> Proven;
    Outcome::lower_bound: fn(&Outcome) -> Option<u32>;
    Outcome::nodes: fn(&Outcome) -> u64;
    Outcome::elapsed: fn(&Outcome) -> Duration;

    Progress::nodes: fn(&Progress) -> u64;
    Progress::work: fn(&Progress) -> u64;
    Progress::elapsed: fn(&Progress) -> Duration;
    Progress::lower_bound: fn(&Progress) -> Option<u32>;
    Progress::best: fn(&Progress) -> Option<Cost>;

    SolutionError::Illegal: fn(IllegalStep) -> SolutionError;

    Solver::improving: fn(&Level, &Moves, &Options) -> Result<Solver, SolutionError>;
    Solver::new: fn(&Level, &Options) -> Solver;
    Solver::run: fn(&mut Solver) -> Outcome;
    Solver::run_for: fn(&mut Solver, Duration) -> Option<Outcome>;
    Solver::run_for_work: fn(&mut Solver, u64) -> Option<Outcome>;
    Solver::set_threads: fn(&mut Solver, usize);
    Solver::progress: fn(&Solver) -> Progress;
    Solver::outcome: fn(&Solver) -> Outcome;

    ProgressEvent::Solution: fn(Cost) -> ProgressEvent;
    ProgressEvent::LowerBound: fn(u32) -> ProgressEvent;

    Oracle::new: fn(&Level, &Options) -> Oracle;
    Oracle::set_options: fn(&mut Oracle, &Options);
    Oracle::dead_squares: fn(&Oracle) -> Vec<Position>;
    Oracle::frozen_boxes: fn(&Oracle, &Game) -> Vec<Position>;
    Oracle::is_plainly_dead: fn(&mut Oracle, &Game) -> bool;
    Oracle::viability: fn(&mut Oracle, &Game) -> Viability;
    Oracle::reason: fn(&mut Oracle, &Game) -> Option<Reason>;
    Oracle::losing_move: fn(&mut Oracle, &Game) -> Option<Loss>;
    Oracle::solve: fn(&mut Oracle, &Game) -> Outcome;
    Oracle::hint: fn(&mut Oracle, &Game) -> Option<Moves>;
    Oracle::distance: fn(&mut Oracle, &Game) -> Distance;
    Oracle::distances: fn(&mut Oracle, &Game) -> StepDistances;

    Distance::Exact: fn(u32) -> Distance;
    StepDistances::here: fn(&StepDistances) -> Distance;
    StepDistances::after: fn(&StepDistances, Direction) -> Option<Distance>;
    Reason::culprits: fn(&Reason) -> &[Position];
}

// The variants without fields. Every enum is `#[non_exhaustive]`, and so may gain more.
const _: &[Format] = &[Format::Xsb, Format::Sok, Format::Slc, Format::Json];
const _: &[Direction] = &[
    Direction::Left,
    Direction::Right,
    Direction::Up,
    Direction::Down,
    Direction::NorthEast,
    Direction::SouthWest,
    Direction::NorthWest,
    Direction::SouthEast,
];
const _: &[LevelError] =
    &[LevelError::TooLarge, LevelError::TooManyBoxes, LevelError::NoPlayer, LevelError::NoBox];
const _: &[Metric] = &[Metric::PushesMoves, Metric::MovesPushes, Metric::Pushes, Metric::Moves];
const _: &[Rules] = &[Rules::Push, Rules::Pull, Rules::PullWithoutJump];
const _: &[Tile] = &[
    Tile::Floor,
    Tile::Wall,
    Tile::Goal,
    Tile::Box,
    Tile::BoxOnGoal,
    Tile::Player,
    Tile::PlayerOnGoal,
];
const _: &[Tiling] = &[Tiling::Square, Tiling::Hex, Tiling::Tri, Tiling::Octo];
const _: &[ConversionError] = &[ConversionError::SpareGoals, ConversionError::Incomplete];
const _: &[MoveError] = &[
    MoveError::NothingToPull,
    MoveError::CannotPull,
    MoveError::CannotJump,
    MoveError::LateJump,
    MoveError::BadLanding,
    MoveError::NoSuchPlayer,
    MoveError::SpareGoals,
];
const _: &[Ruling] = &[Ruling::Solves, Ruling::Incomplete];
const _: &[Algorithm] = &[
    Algorithm::Automatic,
    Algorithm::AStar,
    Algorithm::BreadthFirst,
    Algorithm::UniformCost,
    Algorithm::Greedy,
    Algorithm::Deepening,
];
const _: &[Proven] = &[Proven::None, Proven::Primary, Proven::Both];
const _: &[SolutionError] = &[SolutionError::Incomplete];
const _: &[Status] =
    &[Status::Solved, Status::Unsolvable, Status::Timeout, Status::Memory, Status::Interrupted];
const _: &[StopReason] = &[
    StopReason::Finished,
    StopReason::TimeLimit,
    StopReason::NodeLimit,
    StopReason::WorkLimit,
    StopReason::MemoryLimit,
    StopReason::Exhausted,
    StopReason::Interrupted,
];
const _: &[Viability] = &[Viability::Alive, Viability::Dead, Viability::Unknown];
const _: &[Distance] = &[Distance::Dead, Distance::Unknown];

// What can be called in a constant.
const _: char = Direction::Left.opposite().letter();
const _: (u16, u16) = (Position::new(1, 2).x(), Position::new(1, 2).y());

// A generic function has no one type, so each is called with no more than it asked for.
fn _open(path: impl AsRef<Path> + Copy, options: &ReadOptions) {
    let _: Result<Collection, ReadError> = Collection::open(path, options);
    let _: Result<Reader<'static>, ReadError> = Reader::open(path, options);
    let _: Option<Format> = Format::from_path(path);
}

fn _read<'a, R: Read + Send + 'a>([one, other]: [R; 2], options: &ReadOptions) {
    let _: Result<Collection, ReadError> = Collection::read(one, options);
    let _: Result<Reader<'a>, ReadError> = Reader::new(other, options);
}

fn _write<W: Write>([one, other]: [W; 2], collection: &Collection, options: &WriteOptions) {
    let _: io::Result<Vec<String>> = collection.write(one, options);
    let _: io::Result<Writer<W>> = Writer::new(other, collection, options);
}

fn _from_rows(rows: &[impl AsRef<str>]) -> Result<Board, LevelError> {
    Board::from_rows(Tiling::Square, rows)
}

fn _pairs(notes: &Notes) -> impl Iterator<Item = (&str, &str)> + Send + Sync {
    notes.pairs()
}

fn _tiles(board: &Board) -> impl Iterator<Item = (Position, Tile)> + Send + Sync {
    board.tiles()
}

fn _steps(moves: &Moves) -> impl Iterator<Item = Step> + Send + Sync {
    moves.steps()
}

fn _listen(listener: impl Fn(ProgressEvent) + Send + Sync + 'static) -> Options {
    Options::new().on_progress(listener)
}

fn _optimal(distances: &StepDistances) -> impl Iterator<Item = Direction> + Send + Sync {
    distances.optimal()
}

fn _losing_move(loss: Loss) -> Option<(u32, char, bool)> {
    match loss {
        Loss::FromTheStart => None,
        Loss::Move { number, letter, exact, .. } => Some((number, letter, exact)),
        _ => None,
    }
}
