//! Hints that lead to the solution when they are followed.
//!
//! The first push of each new solution would not: two searches may disagree, and each undo the
//! other's push for ever. So every hint makes progress of one of three kinds.
//!
//! - It begins a solution whose first count is proven optimal, so the true distance falls.
//! - The oracle knew a solution, and gives one that is no worse, so the known cost falls.
//! - Otherwise it goes on until a push reaches a position that the game has not been in. A level has
//!   only so many positions. This needs neither memory nor a search that can be repeated.
//!
//! The last kind may still wander for long. So where any solution will do, an oracle that has given
//! no hint yet first finds the solution that earlier hints came from: see [`Oracle::retrace`].

use rustc_hash::FxHashSet;

use super::Oracle;
use crate::engine::budget::Charge;
use crate::engine::solver::{Allowance, Options, Outcome, Proven};
use crate::game::level::{Level, Moves, Position, Rules, Step};
use crate::game::referee::{Game, trail, verify};

/// The most work, about a second's, that goes into solving one earlier position.
const RETRACING_WORK: u64 = 1 << 30;
/// Retracing holds two more copies of a game, which must stay small beside any limit on memory.
const MOST_RETRACED_MOVES: u32 = 1 << 19;

/// The last solution that an oracle gave. Unlike the memo, this is kept on every kind of level.
pub(super) struct LastSolution {
    start: Level,
    moves: Moves,
    _charge: Charge,
}

impl LastSolution {
    pub fn new(start: &Level, moves: &Moves, options: &Options) -> Self {
        /// A level's board and its list of cells.
        const BYTES_PER_CELL: usize = 4;
        let bytes = moves.as_str().len() + BYTES_PER_CELL * start.board().tiles().count();
        let _charge = Charge::forced(&options.memory, bytes);
        Self { start: start.clone(), moves: moves.clone(), _charge }
    }

    /// What is left of the solution at a position, if one of its pushes leads there.
    pub fn rest_at(&self, position: &Level) -> Option<Moves> {
        let boxes = layout_hash(position);
        let mut pushes = after_pushes(&self.start, &self.moves);
        let here =
            pushes.find(|it| it.layout == boxes && position.players().contains(&it.pusher))?;
        let mut game = Game::new(position);
        game.activate(here.pusher)?;
        let mut rest = game.moves();
        rest.extend(self.moves.steps().skip(here.steps));
        // The labels, or the other pushers, may differ.
        verify(position, &rest, Rules::Push).solves().then_some(rest)
    }
}

/// The position just after a push.
struct AfterPush {
    /// The steps played, this push included.
    steps: usize,
    /// The [`layout_hash`].
    layout: u64,
    pusher: Position,
}

fn cell_hash(at: Position) -> u64 {
    fastrand::Rng::with_seed(u64::from(at.x()) << 16 | u64::from(at.y())).u64(..)
}

/// A Zobrist hash of the boxes' cells. A collision can only make a hint longer.
fn layout_hash(level: &Level) -> u64 {
    level.boxes().iter().fold(0, |hash, &at| hash ^ cell_hash(at))
}

fn after_pushes(level: &Level, moves: &Moves) -> impl Iterator<Item = AfterPush> {
    let mut layout = layout_hash(level);
    trail(level, moves).zip(1..).filter_map(move |((pusher, push), steps)| {
        layout ^= cell_hash(push?.from) ^ cell_hash(push?.to);
        Some(AfterPush { steps, layout, pusher })
    })
}

/// The steps of a solution up to and including its first push.
pub(super) fn up_to_first_push(solution: &Moves) -> Moves {
    let walk = solution.steps().take_while(|step| !matches!(step, Step::Push(_))).count();
    solution.steps().take(walk + 1).collect()
}

/// The steps of a solution up to and including the first push that is new to a forward game.
fn up_to_new_position(game: &Game, solution: &Moves) -> Moves {
    let start = game.restarted();
    let mut ahead = start.moves();
    let selections = ahead.steps().count();
    ahead.extend(solution.steps());
    let pushes = || after_pushes(start.level(), &ahead);
    let mut unseen = FxHashSet::from_iter(pushes().map(|it| (it.layout, it.pusher)));
    unseen.remove(&(layout_hash(game.level()), game.level().players()[0]));
    for earlier in after_pushes(game.level(), &game.moves()) {
        unseen.remove(&(earlier.layout, earlier.pusher));
    }
    let first_new = pushes().find(|it| unseen.contains(&(it.layout, it.pusher)));
    solution.steps().take(first_new.map_or(usize::MAX, |it| it.steps - selections)).collect()
}

impl Oracle {
    /// Solves from a forward game's position, and gives the hint. Such hints lead to the solution
    /// even if each comes from a new oracle, provided that the game holds all the moves so far.
    pub(crate) fn solve_for_hint(&mut self, game: &Game) -> (Outcome, Option<Moves>) {
        let (position, allowance) = self.begin(game);
        let knows_solution = self.known_solution(&position).is_some();
        let mut options = self.options.clone();
        if options.stops_at_first_solution() && self.last_solution.is_none() {
            // For that long a search stays on one thread, so that a later run can repeat it.
            options.solo_ticks = RETRACING_WORK;
            let is_open = !self.is_won(game, &position)
                && self.settle_without_search(&position, &allowance) != Some(false);
            if is_open && game.cost().moves() <= MOST_RETRACED_MOVES {
                self.retrace(game, &options, &allowance);
            }
        }
        let nodes = allowance.nodes_spent();
        let mut outcome = self.solve_within(game, &options, &allowance);
        outcome.progress.nodes += nodes;
        let hint = outcome.solution().map(|solution| match outcome.proven() {
            Proven::None if !knows_solution => up_to_new_position(game, solution),
            _ => up_to_first_push(solution),
        });
        (outcome, hint)
    }

    /// Solves a few earlier positions of a game as their hints did, the earliest first. A position
    /// that lies on an earlier one's solution costs nothing.
    ///
    /// The numbers of pushes before these positions are the leading binary digits of the game's: 0,
    /// 8 and 12 for 13. As in Brent's detection of cycles, a solution that is followed is thus found
    /// again until the count carries, and the next one for at least twice as long. So a game that
    /// follows hints soon keeps to one solution, and from the start it does so at once.
    fn retrace(&mut self, game: &Game, options: &Options, allowance: &Allowance) {
        let (pushes, moves) = (game.cost().pushes(), game.moves());
        let (mut replay, mut steps) = (Game::new(game.level()), moves.steps());
        let mut counts =
            Vec::from_iter((0..=32).rev().map(|bits| u64::from(pushes) >> bits << bits));
        counts.dedup();
        counts.pop();
        // The search from the position itself keeps three quarters of each limit.
        let share = allowance.part_of_time(4).at_most(options.node_limit.map(|it| it / 4), None);
        for count in counts {
            while u64::from(replay.cost().pushes()) < count {
                let step = steps.next().expect("the game has that many pushes");
                replay.apply(&step).expect("these moves have been played");
            }
            let mut part = share.at_most(None, None);
            part.cap_work(RETRACING_WORK);
            let progress = self.solve_within(&replay, options, &part).progress;
            share.spend(progress.nodes, progress.work);
        }
        allowance.spend(share.nodes_spent(), share.work_spent());
    }
}
