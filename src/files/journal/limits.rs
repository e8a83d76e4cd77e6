//! The limits of a run, and whether wider ones could give a better answer.

use serde::{Deserialize, Serialize};

use crate::StopReason;

/// The limits of a run, as its user gave them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub seconds: Option<f64>,
    pub nodes: Option<u64>,
    /// For the whole process, in bytes.
    pub memory: u64,
}

impl StopReason {
    /// Whether a run that ended so, after `seconds` under the limits `then`, would get no further `now`.
    pub(super) fn is_final(self, seconds: f64, then: Limits, now: Limits) -> bool {
        fn grown<T: PartialOrd>(then: Option<T>, now: Option<T>) -> bool {
            then.is_some_and(|then| now.is_none_or(|now| now > then))
        }
        match self {
            Self::Finished | Self::Exhausted => true,
            Self::TimeLimit => !grown(then.seconds, now.seconds),
            Self::NodeLimit => !grown(then.nodes, now.nodes),
            Self::MemoryLimit => now.memory <= then.memory,
            Self::WorkLimit => now.seconds.map_or(now.nodes.is_none(), |limit| limit <= seconds),
            Self::Interrupted | Self::Failed => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_limit_that_was_hit_reopens_a_level() {
        let then = Limits { seconds: Some(5.0), nodes: Some(100), memory: 1 << 30 };
        let wider = [
            (StopReason::TimeLimit, Limits { seconds: Some(6.0), ..then }),
            (StopReason::TimeLimit, Limits { seconds: None, ..then }),
            (StopReason::NodeLimit, Limits { nodes: Some(101), ..then }),
            (StopReason::MemoryLimit, Limits { memory: 2 << 30, ..then }),
        ];
        for ending in [
            StopReason::Finished,
            StopReason::TimeLimit,
            StopReason::NodeLimit,
            StopReason::MemoryLimit,
        ] {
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
            StopReason::WorkLimit.is_final(11.0, open, open)
                && StopReason::WorkLimit.is_final(11.0, open, then)
        );
        assert!(!StopReason::WorkLimit.is_final(4.0, open, then));
        assert!(!StopReason::Interrupted.is_final(1.0, then, then));
    }
}
