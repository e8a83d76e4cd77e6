//! Checks in the background whether the position is dead.

use super::job::Job;
use crate::explain::{Explanation, quick_proof};
use crate::{Game, Options, Position, Rules};

/// The check of one arrangement of the boxes. Walking never changes its answer.
pub(super) struct Watch {
    boxes: Vec<Position>,
    pushes: u32,
    job: Job<Option<Explanation>>,
    /// Why the position is dead, if that is proven.
    pub proof: Option<Explanation>,
}

impl Watch {
    pub fn start(game: &Game, options: &Options) -> Self {
        let (level, options) = (game.to_level(), options.clone());
        // With every box home there is nothing to prove, unless the level demands a first push.
        let is_over = level.is_circular() && game.cost().pushes() > 0;
        let pushing = game.rules() == Rules::Push;
        let job = Job::start(move |cancel| {
            let proof = (!is_over).then(|| quick_proof(&level, &options.cancel(cancel))).flatten();
            // The reasons speak of pushing, and would point at the wrong cells in reverse play.
            proof.map(|proof| if pushing { proof } else { Explanation::Unknown })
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
