//! `--certificate`: writing one after solving, and checking one in `verify`.

mod check;
mod write;

pub(crate) use check::Check;
pub(crate) use write::Certifier;

use crate::game::referee::certificate::Claim;

/// A claim, as the end of a sentence that begins "It proves that".
fn statement(claim: Claim) -> String {
    match claim {
        Claim::Pushes(1) => "every solution has at least 1 push".to_owned(),
        Claim::Pushes(pushes) => format!("every solution has at least {pushes} pushes"),
        Claim::Unsolvable => "the level is unsolvable".to_owned(),
    }
}
