//! A fixed workload whose node count changes when the search does, and not when it only speeds up.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const LEVELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/levels/starter.xsb");
const LIMITS: &str = "-j 1 --memory 1G --max-nodes 20000 --json";
const SEARCHES: [&str; 10] =
    ["-1", "--metric pushes", "-m", "-A", "-A -m", "-A -r", "-B", "-U -m", "-G", "-D"];

/// A change to the search records its new sum here. A pure speed-up leaves it alone.
const SIGNATURE: u64 = 0;

pub fn print(binary: &Path) -> Result<()> {
    let mut signature = 0;
    println!("{:16} {:>6} {:>10} {:>9}", "search", "solved", "nodes", "seconds");
    for search in SEARCHES {
        let options = LIMITS.split(' ').chain(search.split(' '));
        let output = Command::new(binary).arg(LEVELS).args(options).output();
        let output = output.with_context(|| binary.display().to_string())?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | 3)), "{search}: {complaint}");
        let (mut solved, mut nodes, mut seconds) = (0, 0, 0.0);
        for result in serde_json::Deserializer::from_slice(&output.stdout).into_iter() {
            let result: serde_json::Value = result?;
            solved += u32::from(result["status"] == "solved");
            nodes += result["nodes"].as_u64().context("no node count")?;
            seconds += result["seconds"].as_f64().context("no time")?;
        }
        println!("{search:16} {solved:6} {nodes:10} {seconds:9.3}");
        signature += nodes;
    }
    println!("Signature: {signature}");
    ensure!(signature == SIGNATURE, "the search has changed: its signature was {SIGNATURE}");
    Ok(())
}
