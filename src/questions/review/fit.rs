//! Fits the weights of the difficulty, and cross-validates the fit:
//!
//! ```text
//! cargo test --lib review::fit -- --ignored --nocapture
//! ```

use super::difficulties;
use super::difficulty::WEIGHTS;
use crate::{Collection, Level, Options, ReadOptions, Rules, Solver, verify};

const FOLDS: usize = 10;
const SHUFFLES: u64 = 20;

/// The weights with the least squared error, by Gauss-Jordan elimination on the normal equations.
fn least_squares(samples: &[&(Vec<f64>, f64)]) -> Vec<f64> {
    let size = samples[0].0.len();
    let entry =
        |i: usize, j: usize| samples.iter().map(|(x, y)| x[i] * x.get(j).unwrap_or(y)).sum();
    let mut rows: Vec<Vec<f64>> =
        (0..size).map(|i| (0..=size).map(|j| entry(i, j)).collect()).collect();
    for i in 0..size {
        let pivot = Vec::from_iter(rows[i].iter().map(|entry| entry / rows[i][i]));
        for row in &mut rows {
            let factor = row[i];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[i] = pivot;
    }
    rows.iter().map(|row| row[size]).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn spearman(a: &[f64], b: &[f64]) -> f64 {
    // Ranks about their mean, of which equal values share the middle one.
    let ranks = |values: &[f64]| {
        let rank =
            |own: &f64| values.iter().map(|other| f64::from(own.total_cmp(other) as i8)).sum();
        Vec::from_iter(values.iter().map(rank))
    };
    let (a, b) = (ranks(a), ranks(b));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// How well each level's value is predicted by weights that were fitted without its fold.
fn cross_validate(samples: &[(Vec<f64>, f64)]) -> f64 {
    let shuffled = |seed| {
        let mut folds = Vec::from_iter((0..samples.len()).map(|at| at % FOLDS));
        fastrand::Rng::with_seed(seed).shuffle(&mut folds);
        let folded = || samples.iter().zip(&folds);
        let without = |fold| Vec::from_iter(folded().filter(|it| *it.1 != fold).map(|it| it.0));
        let weights = Vec::from_iter((0..FOLDS).map(|fold| least_squares(&without(fold))));
        let (predicted, actual): (Vec<_>, Vec<_>) =
            folded().map(|((x, y), &fold)| (dot(x, &weights[fold]), *y)).unzip();
        spearman(&predicted, &actual)
    };
    (0..SHUFFLES).map(shuffled).sum::<f64>() / SHUFFLES as f64
}

/// The levels, and the log-odds that a game of each was given up.
fn played() -> (Vec<Level>, Vec<f64>) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/levels/practice/played.sok");
    let collection = Collection::open(path, &ReadOptions::default()).unwrap();
    let sample = |puzzle: &crate::Puzzle| {
        let [played, solved] = ["Played", "Solved"]
            .map(|key| puzzle.notes().get(key).unwrap().parse::<f64>().unwrap());
        (puzzle.level().unwrap(), ((played - solved) / solved).ln())
    };
    collection.puzzles().iter().map(sample).unzip()
}

#[test]
#[ignore = "needs ../shared"]
fn the_weights_fit_how_often_people_fail() {
    let (levels, odds) = played();
    let ratings =
        Vec::from_iter(difficulties(&levels, &Options::new(), drop).into_iter().flatten());
    assert_eq!((levels.len(), ratings.len()), (221, 221));
    let features = Vec::from_iter(levels.iter().zip(&ratings).map(|(level, rating)| {
        let outcome = Solver::new(level, &Options::new()).run();
        let measures = verify(level, outcome.solution().unwrap(), Rules::Push).measures();
        let counts = [measures.cost().moves(), measures.box_changes()];
        [&rating.terms()[..], &counts.map(|count| f64::from(count).ln_1p())].concat()
    }));
    let samples = |columns: &[usize]| {
        let chosen = features.iter().map(|all| Vec::from_iter(columns.iter().map(|&at| all[at])));
        Vec::from_iter(chosen.zip(odds.iter().copied()))
    };
    for (name, columns) in [
        ("moves", &[0, 3][..]),
        ("moves, box changes and extra pushes", &[0, 2, 3, 4]),
        ("random play", &[0, 1]),
        ("all four", &[0, 1, 2, 3, 4]),
    ] {
        println!("{:.3}  {name}", cross_validate(&samples(columns)));
    }
    let samples = samples(&[0, 1, 2]);
    let (figure, weights) = (cross_validate(&samples), least_squares(&Vec::from_iter(&samples)));
    println!("{figure:.3}  random play and extra pushes, with the weights {weights:.3?}");
    let mut scores = Vec::from_iter(ratings.iter().map(|rating| rating.score()));
    scores.sort_by(f64::total_cmp);
    println!("The scores run from {:.1} to {:.1}.", scores[0], scores[220]);
    assert!(figure >= 0.62);
    assert!(weights.iter().zip(WEIGHTS).all(|(fitted, used)| (fitted - used).abs() < 0.01));
}

#[test]
fn the_statistics_are_right() {
    let line = [(vec![1.0, 0.0], 3.0), (vec![1.0, 1.0], 1.0), (vec![1.0, 3.0], -3.0)];
    assert_eq!(format!("{:.6?}", least_squares(&Vec::from_iter(&line))), "[3.000000, -2.000000]");
    let figure = spearman(&[1.0, 2.0, 3.0, 4.0, 5.0], &[5.0, 6.0, 7.0, 8.0, 7.0]);
    assert_eq!(format!("{figure:.4}"), "0.8208");
}
