//! Tests against the published levels and answers in `../shared`, beside the checkout.
//!
//! Each is `#[ignore = "needs ../shared"]`. Run them with `cargo test --test shared -- --ignored`.

#[path = "../cli/support.rs"]
mod support;

mod answers;
mod certificates;
mod formats;
mod variants;

use std::path::{Path, PathBuf};

/// A file or directory under `../shared`. The test fails if it is missing.
fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}
