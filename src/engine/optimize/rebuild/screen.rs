//! The tests of a tree that has a limit on pushes: the deadlock tests, and the bound against that limit.

use crate::engine::budget::Meter;
use crate::engine::expand::{Child, MacroSuccessors, Pruner, Slack};
use crate::engine::parameters;
use crate::engine::search::fess::{Arrival, Evaluation, Feature, Guide, Screen, Screening};

pub(super) struct LimitScreen {
    /// The bound on the pushes from the guide's target to the end, if the guide measures the
    /// distance to a target that is not the end.
    pub beyond_target: Option<u32>,
}

impl<const W: usize> Screen<W> for LimitScreen {
    fn test(
        &self,
        pruner: &mut Pruner<W>,
        position: &MacroSuccessors<W>,
        arrival: Arrival,
        meter: &mut Meter,
    ) -> Option<Screening> {
        let (state, region, left) = (&position.state, position.region, arrival.pushes_left);
        pruner.grant(parameters::macro_test_floods());
        let bound = pruner.inspect(state, [region, arrival.moved(state.boxes)], meter)?;
        let slack = Some(Slack { bound, waste: left.checked_sub(bound)? });
        let estimate = pruner.penalize((state, region), bound, meter)?;
        (estimate <= left).then_some(Screening { estimate, slack })
    }

    fn narrow(&self, guide: &dyn Guide<W>, children: &mut Vec<Child>, found: &mut Evaluation) {
        if let Some(beyond) = self.beyond_target {
            let distance = guide.ranking().get(Feature::Distance, found.rank) as u32;
            found.estimate = found.estimate.max(beyond + distance);
            // A move away from the goals may be just what the target needs.
            children.iter_mut().for_each(|child| child.waste = 0);
        }
        if let Some(only) = guide.goal_macro(children, found.rank) {
            children.clear();
            children.push(only);
            found.is_partial = false;
        }
    }
}
