//! Checks in the background whether the position is dead.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::job::BackgroundJob;
use crate::engine::solver::Allowance;
use crate::questions::explain::Explanation;
use crate::{Game, Options, Oracle, Position, Reason, Rules};

/// What a check may take, unless the options allow less. The search gets half of the nodes.
const NODES: u64 = 100_000;
const TIME: Duration = Duration::from_secs(1);

/// The check of one arrangement of the boxes. Walking never changes its answer.
pub(super) struct Watch {
    boxes: Vec<Position>,
    pushes: u32,
    job: BackgroundJob<Option<Reason>>,
    /// Why the position is dead, if that is proven.
    pub proof: Option<Reason>,
}

impl Watch {
    pub fn start(game: &Game, oracle: &Arc<Mutex<Oracle>>, options: &Options) -> Self {
        let (rest, oracle) = (Game::new(&game.to_level()), oracle.clone());
        // With every box home there is nothing to prove, unless the level demands a first push.
        let is_over = rest.level().is_circular() && game.cost().pushes() > 0;
        let (pushing, options) = (game.rules() == Rules::Push, options.clone().threads(1));
        let job = BackgroundJob::start(move |cancel| {
            let (mut oracle, options) = (oracle.lock(), options.cancel(cancel));
            oracle.set_options(&options);
            let allowance = Allowance::new(&options).at_most(Some(NODES), Some(TIME));
            if is_over || allowance.trial(NODES / 2, |part| oracle.is_solvable(&rest, part))? {
                return None;
            }
            // The reasons speak of pushing, and would point at the wrong cells in reverse play.
            Some(if pushing {
                oracle.blame(&rest, &allowance)
            } else {
                Reason(Explanation::Unknown)
            })
        });
        Self { boxes: game.boxes().to_vec(), pushes: game.cost().pushes(), job, proof: None }
    }

    pub fn is_about(&self, game: &Game) -> bool {
        self.pushes == game.cost().pushes() && self.boxes == game.boxes()
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn poll(&mut self) {
        if let Some(Ok(proof)) = self.job.poll() {
            self.proof = proof;
        }
    }
}
