//! How a given solution was shortened as time went on.
//!
//! Time is cut into periods, each about as long as all those before it. Of the gains in a period
//! only the last is kept, so a night's history has some twenty points, and is exact at the end of
//! each period.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::engine::clock::Instant;
use crate::game::referee::{Count, Ranking};
use crate::{Cost, Metric, Options, ProgressEvent};

/// The seconds at which the periods end: round times up to an hour, and from there doublings up
/// to a century.
fn period_ends() -> impl Iterator<Item = f64> {
    let seconds = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0];
    let minutes = [1.0, 2.0, 4.0, 8.0, 15.0, 30.0].map(|minutes| minutes * 60.0);
    let hours = (0..=20).map(|power| f64::from(1 << power) * 3600.0);
    seconds.into_iter().chain(minutes).chain(hours)
}

/// The number of the period in which a time lies.
fn period(seconds: f64) -> usize {
    period_ends().take_while(|&end| end < seconds).count()
}

/// Seconds as JSON has them, to the microsecond.
pub(super) fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// The best solution at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Milestone {
    /// The time spent on the level until then.
    pub seconds: f64,
    /// The solution's moves.
    pub moves: u32,
    /// The solution's pushes.
    pub pushes: u32,
}

impl Milestone {
    fn new(seconds: f64, Cost { moves, pushes }: Cost) -> Self {
        Self { seconds: rounded(seconds), moves, pushes }
    }

    /// The moves and the pushes.
    pub fn cost(&self) -> Cost {
        Cost { moves: self.moves, pushes: self.pushes }
    }
}

/// The given solution at no time, the first gain, the last gain of each period, and the best
/// solution when the work ended. It is empty if no search started from a given solution.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GainHistory(Vec<Milestone>);

impl GainHistory {
    fn starting_at(given: Cost) -> Self {
        Self(vec![Milestone::new(0.0, given); 2])
    }

    /// All the points, in the order of time.
    pub fn milestones(&self) -> &[Milestone] {
        &self.0
    }

    /// The points between the start and the end.
    pub fn gains(&self) -> &[Milestone] {
        self.0.get(1..self.0.len().saturating_sub(1)).unwrap_or_default()
    }

    /// The time spent, in all the runs that the history covers.
    pub fn seconds(&self) -> f64 {
        self.0.last().map_or(0.0, |end| end.seconds)
    }

    /// The time of each gain, and the moves and the pushes that the gain saved.
    pub fn savings(&self) -> impl Iterator<Item = (f64, [i64; 2])> {
        let pairs = self.0.iter().zip(self.gains());
        pairs.map(|(before, gain)| (gain.seconds, before.cost().saved_by(gain.cost())))
    }

    pub(super) fn given(&self) -> Option<Cost> {
        self.0.first().map(Milestone::cost)
    }

    pub(super) fn best(&self) -> Option<Cost> {
        self.0.last().map(Milestone::cost)
    }

    fn add_gain(&mut self, seconds: f64, cost: Cost) {
        let gain = Milestone::new(seconds.max(self.seconds()), cost);
        let is_superseded =
            matches!(self.gains(), [_, .., last] if period(last.seconds) == period(gain.seconds));
        self.0.truncate(self.0.len() - 1 - usize::from(is_superseded));
        self.0.extend([gain; 2]);
    }

    /// Takes in a best solution that came from elsewhere, as a gain at the end.
    pub(super) fn end_with(&mut self, best: Cost) {
        if self.0.len() > 1 && self.best() != Some(best) {
            self.add_gain(self.seconds(), best);
        }
    }
}

impl Cost {
    /// The moves and the pushes that another solution saves. One may be negative.
    pub(crate) fn saved_by(self, other: Self) -> [i64; 2] {
        [Self::moves, Self::pushes].map(|count| i64::from(count(self)) - i64::from(count(other)))
    }
}

/// Adds the gains of a run to a history, as the run's threads report them.
#[derive(Debug)]
pub(super) struct GainLog {
    history: GainHistory,
    metric: Metric,
    ranking: Option<Ranking>,
    /// The seconds of earlier runs.
    earlier: f64,
    /// When the latest slice began, and how long the run had lasted by then.
    slice: Option<(Instant, Duration)>,
}

impl GainLog {
    /// A log that goes on from a history of the given solution, and the options that feed the log.
    /// The listener that the options had is still called.
    pub fn new(
        given: Cost,
        earlier: &GainHistory,
        options: &Options,
    ) -> (Arc<Mutex<Self>>, Options) {
        let is_continued = earlier.0.len() > 1 && earlier.given() == Some(given);
        let history = if is_continued { earlier.clone() } else { GainHistory::starting_at(given) };
        let (Options { metric, ranking, .. }, earlier) = (options, history.seconds());
        let log = Self { history, metric: *metric, ranking: *ranking, earlier, slice: None };
        let log = Arc::new(Mutex::new(log));
        let (fed, listener) = (Arc::clone(&log), options.listener.clone());
        let options = options.clone().on_progress(move |event| {
            if let ProgressEvent::Solution(cost) = event {
                fed.lock().offer(cost);
            }
            listener.iter().for_each(|listener| (listener.0)(event));
        });
        (log, options)
    }

    /// A slice begins, of a run that has lasted so long. The time between slices does not count.
    pub fn resume(&mut self, elapsed: Duration) {
        self.slice = Some((Instant::now(), elapsed));
    }

    /// Threads may report out of order, and a search may start behind the history's best.
    fn offer(&mut self, cost: Cost) {
        let (best, metric) = (self.history.best().unwrap_or(cost), self.metric);
        let is_gain = match self.ranking {
            None => metric.rank(cost) < metric.rank(best),
            // Before its first slice, a run reports the solution that it starts from.
            Some(_) if self.slice.is_none() && cost == best => false,
            Some(order) => {
                order.starts_with(Count::BoxLines) || metric.aim(cost) <= metric.aim(best)
            }
        };
        if is_gain {
            let elapsed = self.slice.map_or(Duration::ZERO, |(at, before)| before + at.elapsed());
            self.history.add_gain(self.earlier + elapsed.as_secs_f64(), cost);
        }
    }

    /// The history, once the run has lasted so many seconds.
    pub fn history(&self, seconds: f64) -> GainHistory {
        let mut history = self.history.clone();
        if let Some(end) = history.0.last_mut() {
            end.seconds = end.seconds.max(rounded(self.earlier + seconds));
        }
        history
    }
}

/// What many levels had gained within some time for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TotalGain {
    /// The time for each level.
    pub seconds: f64,
    /// The moves and the pushes saved in all.
    pub saved: [i64; 2],
    /// How many levels have gained since the total before.
    pub levels: u64,
}

/// The sum of many histories.
#[derive(Clone, Debug, Default)]
pub struct GainTotals {
    /// For each period: the moves and the pushes saved in it, and the levels that gained in it.
    periods: Vec<([i64; 2], u64)>,
    longest: f64,
}

impl GainTotals {
    /// A run overshoots its time limit a little. So a history that ends less than this factor past
    /// the end of a period ends in that period.
    const OVERSHOOT: f64 = 1.05;

    /// Counts a level's history in.
    pub fn add(&mut self, history: &GainHistory) {
        self.longest = self.longest.max(history.seconds());
        let (last, mut previous) = (period(history.seconds() / Self::OVERSHOOT), None);
        self.periods.resize(self.periods.len().max(last + 1), Default::default());
        for (seconds, [moves, pushes]) in history.savings() {
            let at = period(seconds).min(last);
            let (saved, levels) = &mut self.periods[at];
            *saved = [saved[0] + moves, saved[1] + pushes];
            *levels += u64::from(previous.replace(at) != Some(at));
        }
    }

    /// The totals at the end of each period, from the first gain to the end of the longest history.
    pub fn totals(&self) -> Vec<TotalGain> {
        let (mut totals, mut saved) = (Vec::new(), [0, 0]);
        let ends = period_ends().chain([f64::INFINITY]);
        for (&([moves, pushes], levels), end) in self.periods.iter().zip(ends) {
            saved = [saved[0] + moves, saved[1] + pushes];
            if levels > 0 || !totals.is_empty() {
                totals.push(TotalGain { seconds: end.min(self.longest), saved, levels });
            }
        }
        totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(moves: u32) -> Cost {
        Cost { moves, pushes: 10 }
    }

    /// A history from 100 moves, with gains at these times and to these moves.
    fn history(gains: &[(f64, u32)], end: f64) -> GainHistory {
        let mut history = GainHistory::starting_at(cost(100));
        gains.iter().for_each(|&(seconds, moves)| history.add_gain(seconds, cost(moves)));
        history.0.last_mut().unwrap().seconds = end;
        history
    }

    #[test]
    fn a_night_of_gains_stays_short_and_is_exact_at_the_end_of_each_period() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut times = Vec::from_iter((0..9_000).map(|_| rounded(random.f64().powi(6) * 3e4)));
        times.sort_by(f64::total_cmp);
        let all = Vec::from_iter(times.into_iter().zip((0..10_000).rev()));
        let kept = history(&all, 3e4);
        let kept = Vec::from_iter(kept.gains().iter().map(|it| (it.seconds, it.moves)));
        assert!(kept.len() <= 21, "{kept:?}");
        assert_eq!((kept.first(), kept.last()), (all.first(), all.last()));
        for end in period_ends() {
            let best = |gains: &[(f64, u32)]| gains.iter().rfind(|it| it.0 <= end).copied();
            assert_eq!(best(&kept), best(&all), "{end}");
        }
    }

    #[test]
    fn a_log_goes_on_from_a_history_and_takes_only_gains() {
        let earlier = history(&[(3.0, 90)], 60.0);
        let (log, options) = GainLog::new(cost(100), &earlier, &Options::new());
        let report =
            |moves| options.listener.as_ref().unwrap().0(ProgressEvent::Solution(cost(moves)));
        [90, 95, 80, 85].into_iter().for_each(report);
        assert_eq!(log.lock().history(5.0), history(&[(3.0, 90), (60.0, 80)], 65.0));

        let (other, _) = GainLog::new(cost(99), &earlier, &Options::new());
        assert_eq!(other.lock().history(5.0).seconds(), 5.0);
    }

    #[test]
    fn totals_run_from_the_first_gain_to_the_end_of_the_longest_history() {
        let mut sum = GainTotals::default();
        sum.add(&GainHistory::default());
        assert_eq!(sum.totals(), []);
        sum.add(&history(&[(0.6, 98), (0.9, 97), (3.0, 90)], 3.5));
        sum.add(&history(&[(1.0, 99), (15.1, 79)], 15.2));
        let rows = sum.totals().into_iter().map(|it| (it.seconds, it.saved[0], it.levels));
        let expected = [(1.0, 4, 2), (2.0, 4, 0), (4.0, 11, 1), (8.0, 11, 0), (15.0, 31, 1)];
        assert_eq!(Vec::from_iter(rows), expected);
    }
}
