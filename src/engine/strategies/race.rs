//! The race between packing plans: the one that has been followed furthest gets more rounds.
//!
//! A round often fails by bad luck with a plan that is sound. Each failure counts against its plan
//! as much as one box left over, so that no plan keeps the lead for ever.

/// A plan, as the keys along the backward path from which it is read.
struct Entrant {
    path: Vec<u64>,
    /// The fewest boxes that a round with it has left off the goals.
    boxes_left: usize,
    rounds: usize,
}

/// Each path has cost a tree, and takes far less memory than that, so none is charged.
#[derive(Default)]
pub(super) struct PlanRace(Vec<Entrant>);

impl PlanRace {
    /// Notes a round that failed.
    pub fn record(&mut self, path: &[u64], boxes_left: usize) {
        match self.0.iter_mut().find(|entrant| entrant.path == path) {
            Some(entrant) => {
                entrant.boxes_left = entrant.boxes_left.min(boxes_left);
                entrant.rounds += 1;
            }
            None => self.0.push(Entrant { path: path.to_vec(), boxes_left, rounds: 1 }),
        }
    }

    /// The path of the leading plan, once there are several.
    pub fn leader(&self) -> Option<&[u64]> {
        let best = self.0.iter().min_by_key(|entrant| entrant.boxes_left + entrant.rounds)?;
        (self.0.len() > 1).then_some(&best.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_better_plan_leads_until_it_has_failed_too_often() {
        let mut race = PlanRace::default();
        race.record(&[1], 5);
        assert_eq!(race.leader(), None);
        race.record(&[2], 3);
        race.record(&[2], 9);
        assert_eq!(race.leader(), Some(&[2][..]));
        race.record(&[2], 9);
        race.record(&[2], 9);
        assert_eq!(race.leader(), Some(&[1][..]));
    }
}
