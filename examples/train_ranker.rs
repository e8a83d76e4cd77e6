//! Makes the move ranker's weights from a collection of solved levels. See docs/ranker.md.

use anyhow::{Context, Result, bail};
use sokosolve::{Collection, ReadOptions, train_ranker};

fn main() -> Result<()> {
    let [_, solved, weights] = &Vec::from_iter(std::env::args())[..] else {
        bail!("usage: train_ranker SOLVED_COLLECTION WEIGHTS_FILE");
    };
    let collection = Collection::open(solved, &ReadOptions::default()).context(solved.clone())?;
    let bytes = train_ranker(&collection, &mut |line| eprintln!("{line}"));
    std::fs::write(weights, bytes).context(weights.clone())
}
