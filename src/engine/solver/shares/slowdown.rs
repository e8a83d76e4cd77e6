//! By how much a member's share is divided for the time being.

use super::outlook::Outlook;
use crate::engine::parameters;
use crate::engine::search::{Gains, Standing};

/// The rule by which a member is slowed down.
#[derive(Clone, Copy)]
pub(crate) enum Pace {
    /// It keeps its share.
    Even,
    /// A proof gets less once it is overtaken, if it has stored more nodes than these.
    Proof {
        spared_nodes: u64,
    },
    /// A strategy on a board that the greedy searches can exhaust gets less after a trial.
    OnTrial,
    /// `has_proofs` says whether there are other members to leave the work to.
    Optimizer {
        has_proofs: bool,
    },
    Neighbourhoods,
}

/// Doubles whenever as much work has passed without a gain as it took to reach the last one, plus `grace`.
fn back_off(gains: Gains, grace: u64) -> u64 {
    let in_vain = gains.ticks - gains.ticks_at_last_gain;
    1 << (in_vain / (gains.ticks_at_last_gain + grace)).min(63)
}

impl Pace {
    /// The slowdown of a member that has `stored` nodes, in a run that has done `run_ticks`.
    pub fn slowdown(
        self,
        standing: Standing,
        stored: u64,
        run_ticks: u64,
        outlook: &Outlook,
    ) -> u64 {
        let factor = |applies: bool, slowdown: u64| if applies { slowdown } else { 1 };
        // While no proof is in sight, a search for gains is slowed down by no more than `limit`.
        let while_far = |limit: u64| limit.saturating_mul(outlook.nearness());
        match (self, standing) {
            (Self::Proof { spared_nodes }, Standing::Overtaken) => {
                factor(stored > spared_nodes, parameters::overtaken_slowdown())
            }
            (_, Standing::Relaxed { ticks, is_overtaken, is_first_over }) => {
                let is_on_trial = is_overtaken || ticks < parameters::relaxed_trial_ticks();
                // If its first search is over too, the proof from the other end has mostly got there first.
                factor(is_on_trial, parameters::relaxed_trial_slowdown())
                    * factor(is_overtaken && is_first_over, parameters::overtaken_slowdown())
            }
            (Self::OnTrial, _) => factor(
                run_ticks > parameters::exhaustible_trial_ticks(),
                parameters::exhaustible_slowdown(),
            ),
            (Self::Optimizer { has_proofs }, Standing::Improving(gains)) => {
                // The optimizer starts slowly too, so that a level that is quick to prove is not held up.
                let most = parameters::max_optimizer_slowdown();
                let warmed_up =
                    (gains.ticks / parameters::optimizer_warm_up_ticks()).next_power_of_two();
                let slowdown =
                    back_off(gains, parameters::optimizer_grace_ticks()).max(most / warmed_up);
                let limit = match has_proofs {
                    _ if outlook.is_hopeless => 1,
                    true => while_far(parameters::far_optimizer_slowdown()),
                    false => most,
                };
                slowdown.min(most).min(limit)
            }
            (Self::Neighbourhoods, Standing::Improving(gains)) => {
                let slowdown = back_off(gains, parameters::neighbourhood_grace_ticks());
                slowdown.min(parameters::max_neighbourhood_slowdown()).min(while_far(1))
            }
            _ => 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_slowed_down_only_while_it_works_in_vain() {
        let slowdown =
            |ticks, ticks_at_last_gain| back_off(Gains { ticks, ticks_at_last_gain }, 10);
        assert_eq!([slowdown(9, 0), slowdown(10, 0), slowdown(20, 0)], [1, 2, 4]);
        assert_eq!([slowdown(20, 20), slowdown(49, 20), slowdown(50, 20)], [1, 1, 2]);
    }
}
