//! Trains the ranker's networks, by gradient descent on the surprisal of the right moves.

mod examples;
mod script;
mod shorten;

use examples::{Example, examples};
use fastrand::Rng;

use super::inputs::ROWS;
use super::network::{HIDDEN, SCALE};
use super::weights::{Weights, header};
use crate::engine::board::Vectors;
use crate::game::level::{Level, Moves, Tiling};

const EPOCHS: usize = 2;
/// The learning rate falls evenly from this to nothing.
const LEARNING_RATE: f32 = 0.4;
/// Each step also pulls the rows that it touches towards zero, by this share of them.
const WEIGHT_DECAY: f32 = 0.004;
/// A high start keeps rare inputs from taking large steps, and so from fitting single levels.
const FIRST_SQUARES: f32 = 100.0;
/// Levels are held out in runs, since neighbours in a collection are often alike.
const RUN_OF_LEVELS: usize = 32;
const RUNS_FOR_EACH_HELD_OUT: usize = 16;

type Row = [f32; HIDDEN];

/// A level to learn from.
#[doc(hidden)]
pub struct SolvedLevel {
    /// The level's place in its collection, which decides whether it is held out. So other
    /// solutions to the same level must come with the same number.
    pub number: usize,
    pub level: Level,
    /// The moves of a verdict that they solve the level.
    pub solution: Moves,
}

/// Trains the four networks, and reports on each. Only classic levels on squares are used.
#[doc(hidden)]
pub fn train_ranker(levels: &[SolvedLevel], report: &mut dyn FnMut(String)) -> Weights {
    let is_classic = |SolvedLevel { level, .. }: &&SolvedLevel| {
        level.tiling() == Tiling::Square && !level.has_labels() && level.players().len() == 1
    };
    let levels = Vec::from_iter(levels.iter().filter(is_classic).zip(0..));
    let mut sets: [[Vec<Example>; 2]; 4] = Default::default();
    let parts = in_parallel(levels.chunks(levels.len().div_ceil(8).max(1)), |levels| {
        Vec::from_iter(levels.iter().map(|&(it, seed)| {
            (it.number, examples(&it.level, &it.solution, &mut Rng::with_seed(seed)))
        }))
    });
    for (number, examples) in parts.into_iter().flatten() {
        let is_held_out = (number / RUN_OF_LEVELS).is_multiple_of(RUNS_FOR_EACH_HELD_OUT);
        for (sets, examples) in sets.iter_mut().zip(examples.into_iter().flatten()) {
            sets[usize::from(!is_held_out)].extend(examples);
        }
    }
    let networks = sets.into_iter().zip(ROWS.repeat(2));
    let trained = in_parallel(networks, |([held_out, training], rows)| {
        let count = training.len();
        let mut model = Model::trained(rows, training, &mut Rng::with_seed(0));
        let total: f32 = held_out.iter().map(|example| model.see(example, None)).sum();
        let (others, bits) = (held_out.len(), total / held_out.len() as f32);
        (model, format!("trained on {count} positions; {bits:.2} bits on {others} others"))
    });
    let mut bytes = header();
    let names = ["boxes to push", "pushes", "boxes to pull", "pulls"];
    for ((model, summary), name) in trained.into_iter().zip(names) {
        report(format!("{name}: {summary}"));
        let weights = model.rows.iter().flatten();
        bytes.extend(weights.map(|weight| (weight * SCALE as f32).round() as i8 as u8));
    }
    Weights::from_bytes(bytes).expect("the networks have the rows of the inputs")
}

/// Gives each item a thread of its own.
fn in_parallel<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads = Vec::from_iter(items.map(|item| scope.spawn(move || work(item))));
        threads.into_iter().map(|thread| thread.join().expect("training failed")).collect()
    })
}

/// The network in floating point, with each row's sum of squared gradients (AdaGrad).
struct Model {
    rows: Vec<Row>,
    squares: Vec<f32>,
    /// Scratch: each move's hidden sums and its odds, and the gradient of each row that is touched.
    moves: Vec<(Row, f32)>,
    gradients: Vec<Option<Row>>,
    touched: Vec<usize>,
}

impl Model {
    fn trained(rows: usize, mut examples: Vec<Example>, random: &mut Rng) -> Self {
        let (squares, gradients) = (vec![FIRST_SQUARES; rows + 1], vec![None; rows + 1]);
        let row = |_| std::array::from_fn(|_| 0.1 * (random.f32() - 0.5));
        let mut rows: Vec<Row> = (0..rows).map(row).collect();
        rows.push(std::array::from_fn(|at| if at % 2 == 0 { 0.35 } else { -0.35 }));
        let mut model = Self { rows, squares, moves: Vec::new(), gradients, touched: Vec::new() };
        let (steps, vectors) = (EPOCHS * examples.len(), Vectors::detect());
        for epoch in 0..EPOCHS {
            random.shuffle(&mut examples);
            for (step, example) in (epoch * examples.len()..).zip(&examples) {
                let rate = LEARNING_RATE * (1.0 - step as f32 / steps as f32);
                vectors.run(
                    #[inline(always)]
                    || model.see(example, Some(rate)),
                );
            }
        }
        model
    }

    /// The surprisal of the right moves together. With a rate, it also learns from them.
    #[inline(always)]
    fn see(&mut self, example: &Example, rate: Option<f32>) -> f32 {
        let each_move = || example.inputs.chunks_exact(example.inputs.len() / example.moves);
        let last = self.rows.len() - 1;
        let (output, mut moves) = (self.rows[last], std::mem::take(&mut self.moves));
        moves.clear();
        for (at, inputs) in each_move().enumerate() {
            let mut hidden = [0.0; HIDDEN];
            for &input in inputs {
                add(&mut hidden, &self.rows[usize::from(input)], 1.0);
            }
            hidden.iter_mut().for_each(|sum| *sum = sum.max(0.0));
            let score = dot(&hidden, &output);
            let count = if at < example.right { 1.0 } else { example.wrong_weight };
            moves.push((hidden, count * score.clamp(-60.0, 60.0).exp2()));
        }
        let odds = |moves: &[(Row, f32)]| moves.iter().map(|(_, odds)| odds).sum::<f32>();
        let (right, all) = (odds(&moves[..example.right]), odds(&moves));
        if let Some(rate) = rate {
            for (at, (inputs, (hidden, odds))) in each_move().zip(&moves).enumerate() {
                let slope = odds / all - if at < example.right { odds / right } else { 0.0 };
                if slope.abs() < 0.001 {
                    continue;
                }
                let inner =
                    std::array::from_fn(|at| if hidden[at] > 0.0 { output[at] } else { 0.0 });
                for &input in inputs {
                    self.accumulate(input.into(), &inner, slope);
                }
                self.accumulate(last, hidden, slope);
            }
            self.descend(rate);
        }
        self.moves = moves;
        (all / right).log2()
    }

    #[inline(always)]
    fn accumulate(&mut self, row: usize, gradient: &Row, slope: f32) {
        let sum = self.gradients[row].get_or_insert_with(|| {
            self.touched.push(row);
            [0.0; HIDDEN]
        });
        add(sum, gradient, slope);
    }

    #[inline(always)]
    fn descend(&mut self, rate: f32) {
        const MOST: f32 = i8::MAX as f32 / SCALE as f32;
        for row in self.touched.drain(..) {
            let gradient = self.gradients[row].take().unwrap_or([0.0; HIDDEN]);
            self.squares[row] += dot(&gradient, &gradient) / HIDDEN as f32;
            let step = rate / self.squares[row].sqrt();
            for (weight, slope) in self.rows[row].iter_mut().zip(gradient) {
                *weight = (*weight - (slope + *weight * WEIGHT_DECAY) * step).clamp(-MOST, MOST);
            }
        }
    }
}

/// Eight sums are kept apart, so that vector instructions can add them.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|at| sums[at] += a[at] * b[at]);
    }
    sums.iter().sum()
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row, times: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, term)| *sum += term * times);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::board::Way;
    use crate::engine::policy::network::log_sum;
    use crate::testing::Random;
    use crate::{Options, Solver};

    /// The examples for pushes, from solutions of random levels.
    fn pushes(seed: u64, levels: usize) -> Vec<Example> {
        let (mut random, options) =
            (Random::new(seed), Options::new().first_solution(true).node_limit(300));
        let solved = std::iter::repeat_with(|| random.level(Tiling::Square, (6, 6), 3)).filter_map(
            |level| {
                let outcome = Solver::new(&level, &options).run();
                let [[_, moves], _] =
                    examples(&level, outcome.solution()?, &mut Rng::with_seed(seed));
                Some(moves)
            },
        );
        solved.take(levels).flatten().collect()
    }

    fn surprisal_of_guessing(examples: &[Example]) -> f32 {
        let odds = |it: &Example| it.wrong_weight * (it.moves - it.right) as f32 / it.right as f32;
        examples.iter().map(|it| (1.0 + odds(it)).log2()).sum()
    }

    #[test]
    fn a_trained_network_and_the_built_in_one_beat_guessing_on_new_levels() {
        let mut model = Model::trained(ROWS[1], pushes(1, 120), &mut Rng::with_seed(0));
        let (unseen, weights) = (pushes(2, 30), Weights::default());
        let [_, network] = weights.networks(Way::Push);
        let trained: f32 = unseen.iter().map(|example| model.see(example, None)).sum();
        let built_in = |example: &Example| {
            let moves = example.inputs.chunks_exact(example.inputs.len() / example.moves);
            let scores: Vec<_> =
                moves.map(|it| network.score(&network.add([0; HIDDEN], it))).collect();
            (log_sum(&scores) - log_sum(&scores[..example.right])) as f32 / 8.0
        };
        let (built_in, guessing) =
            (unseen.iter().map(built_in).sum::<f32>(), surprisal_of_guessing(&unseen));
        assert!(trained.max(built_in) < 0.6 * guessing, "{trained} {built_in} {guessing}");
    }
}
