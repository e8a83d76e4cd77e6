//! Fits the moves of one level to another that is the same.

use super::fingerprint::{PlayArea, symmetries};
use crate::game::level::{Point, Symmetry};
use crate::{
    Game, Level, Metric, Moves, Position, Rules, Step, Tiling, route, to_forward, to_reverse,
    verify,
};

/// Reverse moves without the `[]` that marks them as such in a file.
pub(crate) fn without_empty_jump(moves: &Moves) -> Moves {
    moves.steps().skip_while(|step| *step == Step::Jump(Vec::new())).collect()
}

/// The steps as they read on a board that has been turned.
fn turned(moves: &Moves, tiling: Tiling, symmetry: Symmetry) -> impl Iterator<Item = Step> {
    let turn = move |direction| symmetry.direction(tiling, direction);
    moves.steps().map(move |step| match step {
        Step::Walk(direction) => Step::Walk(turn(direction)),
        Step::Push(direction) => Step::Push(turn(direction)),
        Step::Jump(path) => Step::Jump(path.into_iter().map(turn).collect()),
        Step::Select(path) => Step::Select(path.into_iter().map(turn).collect()),
    })
}

/// One way to lay a level on another. A symmetric level has several.
pub(crate) struct Transfer<'a> {
    from: &'a Level,
    pub to: &'a Level,
    symmetry: Symmetry,
    /// The point of the turned level that falls on the top left of the other's board.
    origin: Point,
}

impl<'a> Transfer<'a> {
    /// The way by which `to` is the image of `from`, with the origin that the symmetry gave.
    pub fn new(from: &'a Level, to: &'a Level, symmetry: Symmetry, origin: Point) -> Self {
        Self { from, to, symmetry, origin }
    }

    /// Every way, and so none if the levels differ. Those that keep the start come first.
    pub fn all(from: &'a Level, to: &'a Level) -> Vec<Self> {
        let identity = Symmetry { mirrored: false, turns: 0 };
        let (source, (wanted, corner)) = (PlayArea::of(from), PlayArea::of(to).describe(identity));
        let fitting = |symmetry| {
            let (description, origin) = source.describe(symmetry);
            let origin = Point { x: origin.x - corner.x, y: origin.y - corner.y };
            let fits = description == wanted && from.tiling() == to.tiling();
            fits.then_some(Self::new(from, to, symmetry, origin))
        };
        let mut all: Vec<_> = symmetries(from.tiling()).filter_map(fitting).collect();
        all.sort_by_key(|transfer| !transfer.keeps_start());
        all
    }

    fn image(&self, at: Position) -> Position {
        self.symmetry.point(self.from.tiling(), at.into()).on_board(self.origin)
    }

    /// Whether every pusher starts in the same place, so that all counts stay as they are.
    pub fn keeps_start(&self) -> bool {
        self.from.players().iter().all(|&at| self.to.players().contains(&self.image(at)))
    }

    /// The moves on the other level. `None` if their opening walk must be redone, and cannot be.
    pub fn moves(&self, moves: &Moves, rules: Rules) -> Option<Moves> {
        let turn = |moves| turned(moves, self.from.tiling(), self.symmetry);
        if self.keeps_start() {
            // The first pusher in reading order starts, and that may now be another one.
            let mut opening = Game::new(self.to);
            opening.activate(self.image(self.from.players()[0]))?;
            // A reverse game still opens with its jump if that is empty.
            let mut steps = turn(moves).peekable();
            let mark = steps.next_if_eq(&Step::Jump(Vec::new()));
            return Some(mark.into_iter().chain(opening.moves().steps()).chain(steps).collect());
        }
        if rules == Rules::Pull {
            let forward = self.moves(&to_forward(self.from, moves).ok()?, Rules::Push)?;
            return to_reverse(self.to, &forward).ok();
        }
        // The referee tells the pushes, whatever the case of the letters.
        let verdict = verify(self.from, moves, rules);
        if matches!(verdict.ruling(), crate::Ruling::Illegal(_)) {
            return None;
        }
        let is_walk = |step: &Step| !matches!(step, Step::Push(_));
        let mut before = Game::with_rules(self.from, rules).ok()?;
        before.play(&verdict.moves().steps().take_while(is_walk).collect()).ok()?;
        let mut game = self.walk_to(&before)?;
        game.play(&turn(verdict.moves()).skip_while(is_walk).collect()).ok()?;
        Some(without_empty_jump(&game.moves()))
    }

    /// The other level, played until its pushers stand as they do in this game.
    fn walk_to(&self, before: &Game) -> Option<Game> {
        let mut game = Game::with_rules(self.to, before.rules()).ok()?;
        let places: Vec<_> = before.players().iter().map(|&at| self.image(at)).collect();
        // Pushers may stand in each other's way, so any free place that can be reached is next.
        loop {
            let free = places.iter().filter(|&&at| game.player_at(at).is_none());
            let idle = game.players().iter().filter(|at| !places.contains(at));
            let mut pairs = free.flat_map(|&to| idle.clone().map(move |&from| (from, to)));
            let walk = |(from, to)| {
                let mut game = game.clone();
                game.activate(from)?;
                game.play(&route(&game, None, to, Metric::Moves).ok()??).ok()?;
                Some(game)
            };
            let Some(next) = pairs.find_map(walk) else { break };
            drop(pairs);
            game = next;
        }
        game.activate(self.image(before.player()))?;
        places.iter().all(|&at| game.player_at(at).is_some()).then_some(game)
    }
}
