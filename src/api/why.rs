//! Why a position is unsolvable, and when its game was lost.

use std::time::Duration;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::question::Question;
use super::record::Record;
use crate::engine::solver::Allowance;
use crate::questions::explain::explain;
use crate::{Game, Loss, Options, Oracle, Reason, Rules, Status};

/// Why a position is unsolvable. It is empty unless the position is proven to be.
///
/// In JSON it is the fields `reason`, `culprits`, `lost_with` and `lost_by`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Why {
    /// The simplest reason found.
    pub reason: Option<Reason>,
    /// The move that lost, if moves were played.
    pub loss: Option<Loss>,
}

impl Why {
    /// For a game whose position is proven dead.
    pub(super) fn new(
        oracle: &mut Oracle,
        game: &Game,
        is_played: bool,
        allowance: &Allowance,
    ) -> Self {
        let reason = Some(oracle.blame(game, allowance));
        Self { reason, loss: is_played.then(|| oracle.find_loss(game, allowance)) }
    }

    /// Explains the record of a search from a question's position, within what that search has left
    /// of the limits.
    pub fn of(question: &Question, record: &Record) -> Self {
        let Question { game, is_played, options, requires_push, .. } = question;
        let options = options.clone().threads(1);
        let mut oracle = Oracle::new(game.level(), &options).requiring_push(*requires_push);
        Self::after_search(&mut oracle, game, *is_played, record, &options)
    }

    /// As [`Why::of`], with an oracle. The move that lost is looked for if the game `is_played`.
    pub(super) fn after_search(
        oracle: &mut Oracle,
        game: &Game,
        is_played: bool,
        record: &Record,
        options: &Options,
    ) -> Self {
        if record.status != Status::Unsolvable {
            return Self::default();
        }
        let spent = Duration::from_secs_f64(record.seconds);
        let rest = Options {
            time_limit: options.time_limit.map(|limit| limit.saturating_sub(spent)),
            node_limit: options.node_limit.map(|limit| limit.saturating_sub(record.nodes)),
            ..options.clone()
        };
        // This is another puzzle than the one that an oracle knows.
        if options.rules == Rules::PullWithoutJump {
            return Self { reason: Some(Reason(explain(game.level(), &rest))), loss: None };
        }
        Self::new(oracle, game, is_played, &Allowance::new(&rest))
    }
}

impl Serialize for Why {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (lost_by, is_exact) = match self.loss {
            Some(Loss::Move { number, exact, .. }) => (Some(number), exact),
            _ => (None, false),
        };
        let mut fields = to.serialize_struct("Why", 4)?;
        fields.serialize_field("culprits", &self.reason.as_ref().map(Reason::culprits))?;
        fields.serialize_field("lost_by", &lost_by)?;
        fields.serialize_field("lost_with", &lost_by.filter(|_| is_exact))?;
        fields.serialize_field("reason", &self.reason.as_ref().map(Reason::to_string))?;
        fields.end()
    }
}
