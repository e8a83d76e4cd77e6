//! What ended a run, and so whether wider limits could give a better answer.

use serde::{Deserialize, Serialize};

use crate::{Algorithm, Options, Outcome, StopReason};

/// The limits of a run, as the command line gave them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub seconds: Option<f64>,
    pub nodes: Option<u64>,
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    /// The run did all that was asked.
    Finished,
    Time,
    Nodes,
    Memory,
    /// The automatic engine spent what it spends on improving when there is no limit.
    Effort,
    /// No search was left, though none lacked memory.
    Exhausted,
    Interrupted,
    /// The level is invalid, or the run broke down.
    Failed,
}

impl Ending {
    pub fn of(outcome: &Outcome) -> Self {
        match outcome.stop_reason() {
            Some(StopReason::Finished) => Self::Finished,
            Some(StopReason::TimeLimit) => Self::Time,
            Some(StopReason::NodeLimit) => Self::Nodes,
            Some(StopReason::WorkLimit) => Self::Effort,
            Some(StopReason::MemoryLimit) => Self::Memory,
            Some(StopReason::Exhausted) => Self::Exhausted,
            Some(StopReason::Interrupted) | None => Self::Interrupted,
        }
    }

    /// Whether a run that ended so, after `seconds` under the limits `then`, would get no further `now`.
    pub fn is_final(self, seconds: f64, then: Limits, now: Limits) -> bool {
        fn grown<T: PartialOrd>(then: Option<T>, now: Option<T>) -> bool {
            then.is_some_and(|then| now.is_none_or(|now| now > then))
        }
        match self {
            Self::Finished | Self::Exhausted => true,
            Self::Time => !grown(then.seconds, now.seconds),
            Self::Nodes => !grown(then.nodes, now.nodes),
            Self::Memory => now.memory <= then.memory,
            Self::Effort => now.seconds.map_or(now.nodes.is_none(), |limit| limit <= seconds),
            Self::Interrupted | Self::Failed => false,
        }
    }

    /// How to get further, in a sentence.
    pub fn advice(self, solved: bool, optimal: bool, options: &Options) -> String {
        let hasty = if options.first_solution { "-1" } else { "-G or -D" };
        let advice = match self {
            Self::Finished if solved && !optimal => {
                format!("Run without {hasty} to look for the best solution.")
            }
            Self::Time => "To go further, allow more time with -T.".to_owned(),
            Self::Nodes => "To go further, raise --max-nodes.".to_owned(),
            Self::Memory => "To go further, allow more memory with --memory.".to_owned(),
            Self::Effort => "To go further, allow more time, such as -T 10m.".to_owned(),
            Self::Exhausted => "No search can go further on this level.".to_owned(),
            _ => return String::new(),
        };
        if !solved && options.algorithm != Algorithm::Automatic {
            return advice + " With no algorithm flag, far harder levels are solved.";
        }
        advice
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_limit_that_was_hit_reopens_a_level() {
        let then = Limits { seconds: Some(5.0), nodes: Some(100), memory: 1 << 30 };
        let wider = [
            (Ending::Time, Limits { seconds: Some(6.0), ..then }),
            (Ending::Time, Limits { seconds: None, ..then }),
            (Ending::Nodes, Limits { nodes: Some(101), ..then }),
            (Ending::Memory, Limits { memory: 2 << 30, ..then }),
        ];
        for ending in [Ending::Finished, Ending::Time, Ending::Nodes, Ending::Memory] {
            assert!(ending.is_final(5.0, then, then));
            for (reopened, now) in wider {
                assert_eq!(
                    ending.is_final(5.0, then, now),
                    ending != reopened,
                    "{ending:?} {now:?}"
                );
            }
        }
        let open = Limits { seconds: None, nodes: None, ..then };
        assert!(
            Ending::Effort.is_final(11.0, open, open) && Ending::Effort.is_final(11.0, open, then)
        );
        assert!(!Ending::Effort.is_final(4.0, open, then));
        assert!(!Ending::Interrupted.is_final(1.0, then, then));
    }
}
