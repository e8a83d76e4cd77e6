//! Makes the move ranker's weights from collections of solved levels. See docs/ranker.md.

use anyhow::{Context, Result, bail};
use sokosolve::{Collection, ReadOptions, train_ranker};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let Some((weights, solved @ [_, ..])) = arguments.split_last() else {
        bail!("usage: train_ranker SOLVED_COLLECTION... WEIGHTS_FILE");
    };
    let open =
        |path: &String| Collection::open(path, &ReadOptions::default()).context(path.clone());
    let collections = solved.iter().map(open).collect::<Result<Vec<_>>>()?;
    let bytes = train_ranker(&collections, &mut |line| eprintln!("{line}"));
    std::fs::write(weights, bytes).context(weights.clone())
}
