//! Shortest walks and loop cutting for levels with several pushers or labelled boxes.
//!
//! These work on the referee's own game, so they hold under every rule that it knows.

use std::collections::VecDeque;

use super::splice::{BYTES_PER_SEGMENT, Segment, cheapest};
use super::tally::Scale;
use crate::engine::budget::{Charge, Halt, MemoryLimit, Meter};
use crate::engine::search::{Flow, Incumbent, Task};
use crate::engine::store::hash_key;
use crate::game::level::{Cost, Moves, Position, Step};
use crate::game::referee::Game;
use crate::game::route::route;

/// Goes over the best solution, together with any others that were given, until that gains nothing.
pub(super) struct Tidy {
    charge: Charge,
    round: Option<Round>,
    /// What the solution cost that was last gone over.
    last_read: Option<Cost>,
}

impl Tidy {
    pub fn new(memory: &MemoryLimit) -> Self {
        Self { charge: Charge::new(memory), round: None, last_read: None }
    }
}

struct Round {
    game: Game,
    /// The solutions to come, and the steps to come in this one.
    solutions: Vec<Moves>,
    ahead: VecDeque<Step>,
    /// The steps played, and the same as segments.
    played: Vec<Step>,
    segments: Vec<Segment>,
    is_at_start: bool,
    scale: Scale,
}

impl Round {
    /// Goes back to the start, for the next solution.
    fn take_up(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        let moves = self.solutions.pop().unwrap_or_default();
        self.ahead.reserve_exact(moves.as_str().len());
        for step in moves.steps() {
            self.ahead.push_back(step);
            meter.spend(15);
            meter.poll()?;
        }
        while self.game.undo() {}
        self.is_at_start = true;
        Ok(())
    }

    /// Plays a walk by a shortest way, or any other step as it is.
    fn advance(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Option<()> {
        let (level, mut end, mut walk) = (&incumbent.level, self.game.player(), Vec::new());
        while let Some(&Step::Walk(direction)) = self.ahead.front() {
            end = level.neighbour(end, direction)?;
            walk.extend(self.ahead.pop_front());
        }
        if walk.is_empty() {
            walk.extend(self.ahead.pop_front());
        } else if walk.len() > 1 {
            let shortest = route(&self.game, None, end, incumbent.metric).ok()??;
            walk = shortest.steps().collect();
            meter.spend(40 * (level.board().width() * level.board().height()) as u64);
        }
        for step in walk {
            let is_first = std::mem::take(&mut self.is_at_start);
            self.game.apply(&step).ok()?;
            let weight = self.scale.weigh(Moves::from_iter([step.clone()]).cost().into());
            let end = (!self.game.is_solved()).then(|| state_hash(&self.game));
            self.segments.push(Segment { is_first, weight, end });
            self.played.push(step);
            meter.spend(100 + 8 * level.boxes().len() as u64);
        }
        meter.nodes += 1;
        Some(())
    }
}

/// Pushers are interchangeable, and so are boxes with the same label.
fn state_hash(game: &Game) -> u64 {
    const PUSHER: u64 = 1 << 16;
    let piece = |at: Position, kind: u64| hash_key(&[at.x().into(), at.y().into(), kind]);
    let boxes = game.boxes().iter().zip(game.box_labels());
    let pushers = game.players().iter().map(|&at| piece(at, PUSHER));
    let pieces = boxes.map(|(&at, &label)| piece(at, label.into())).chain(pushers);
    pieces.fold(piece(game.player(), PUSHER + 1), u64::wrapping_add)
}

impl Task for Tidy {
    fn step(&mut self, meter: &mut Meter, incumbent: &Incumbent) -> Result<Flow, Halt> {
        while meter.is_running() {
            match self.round.take() {
                Some(round) if round.ahead.is_empty() && round.solutions.is_empty() => {
                    let path = cheapest(&round.segments, meter)?;
                    incumbent
                        .try_offer(path.into_iter().map(|at| round.played[at].clone()).collect());
                }
                Some(mut round) if round.ahead.is_empty() => {
                    round.take_up(meter)?;
                    self.round = Some(round);
                }
                Some(mut round) => self.round = round.advance(meter, incumbent).map(|()| round),
                None => {
                    let best = incumbent.best().filter(|best| Some(best.1) != self.last_read);
                    let game = Game::with_rules(&incumbent.level, incumbent.rules);
                    let (Some((moves, cost)), Ok(game)) = (best, game) else {
                        return Ok(Flow::Done);
                    };
                    let each = BYTES_PER_SEGMENT + 3 * size_of::<Step>();
                    let solutions = Vec::from_iter(incumbent.others.iter().cloned().chain([moves]));
                    self.charge
                        .resize(solutions.iter().map(|it| each * it.as_str().len()).sum())?;
                    self.last_read = Some(cost);
                    let (ahead, played, segments, is_at_start) = Default::default();
                    let scale = Scale::new(incumbent.metric.into());
                    self.round = Some(Round {
                        game,
                        solutions,
                        ahead,
                        played,
                        segments,
                        is_at_start,
                        scale,
                    });
                }
            }
        }
        Ok(Flow::Running)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::budget::Stop;
    use crate::game::level::{Metric, Rules};

    #[test]
    fn reading_a_long_solution_stops_with_the_run() {
        let level = "########\n#@ $ .@#\n########".parse().unwrap();
        let incumbent = Incumbent::new(level, Rules::Push, Metric::Moves);
        incumbent.offer("20000(rl)rRR".parse().ok());
        let (mut tidy, stop) = (Tidy::new(&MemoryLimit::new(1 << 30)), Stop::default());
        stop.cancel.cancel();
        let flow = tidy.step(&mut Meter::new(u64::MAX, u64::MAX, stop), &incumbent);
        assert!(flow == Err(Halt::Stopped) && tidy.round.is_none());
    }
}
