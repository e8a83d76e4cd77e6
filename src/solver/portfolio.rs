//! The members of the automatic engine that look for a first solution, or for a thriftier one.
//!
//! No one search wins on every kind of level, so several take turns, and meet on one perimeter.

use std::sync::Arc;

use super::Options;
use super::setup::{Tracks, settings};
use crate::board::Way;
use crate::budget::OutOfMemory;
use crate::expand::SinglePushes;
use crate::level::Metric;
use crate::search::fess::{Atlas, Restarts, Strategy};
use crate::search::{BestFirst, Member, Order, Phase, later, spawn};

/// How long a plain search runs alone, in ticks. Most small levels need no more.
const HEAD_START: u64 = 1_000_000;
const GREEDY_SHARE: u64 = 4;
const THRIFT_SHARE: u64 = 200;

pub(super) fn member<const W: usize>(tracks: &Arc<Tracks<W>>, options: &Options) -> Member {
    let delay = if options.first_solution { 0 } else { 3 * HEAD_START };
    let (tracks, options) = (tracks.clone(), options.clone());
    Member::new(
        "the call for the portfolio",
        Phase::Seek,
        spawn(move || members(&tracks, &options)),
    )
    .after(delay)
}

fn members<const W: usize>(
    tracks: &Tracks<W>,
    options: &Options,
) -> Result<Vec<Member>, OutOfMemory> {
    let (backward, mut members) = tracks.backward(options);
    let atlas = Atlas::new(tracks.forward.clone(), backward.cloned(), settings(options, false))?;
    // The greedy searches are complete, so they also prove a level unsolvable.
    let greedy = |name, way| {
        let atlas = atlas.clone();
        let build = move || {
            let pusher =
                Box::new(SinglePushes::new(atlas.track(way).clone(), atlas.settings.clone()));
            let search =
                BestFirst::new(pusher, Order::Greedy, Metric::Pushes, &atlas.settings.memory)?;
            Ok(search.meeting(atlas.perimeter_handle(way)))
        };
        Member::new(name, Phase::Seek, later(build))
    };
    members.push(greedy("greedy search", Way::Push).share(GREEDY_SHARE));
    let mut campaigns = vec![("direct search", Strategy::Direct, 20)];
    if backward.is_some() {
        members.push(
            greedy("backward greedy search", Way::Pull).share(GREEDY_SHARE).after(HEAD_START / 2),
        );
        campaigns = vec![
            ("packing", Strategy::Pack, 16),
            ("backward halfway search", Strategy::Halfway(Way::Pull), 10),
            ("rally", Strategy::Rally, 10),
            ("halfway search", Strategy::Halfway(Way::Push), 10),
        ];
    }
    // With many threads, each strategy is played several times over, with other luck.
    let count = campaigns.len().max(options.threads);
    for (seed, &(name, strategy, share)) in campaigns.iter().cycle().take(count).enumerate() {
        let campaign = Box::new(Restarts::new(atlas.clone(), strategy, seed as u64));
        members.push(Member::new(name, Phase::Seek, campaign).share(share).after(HEAD_START));
    }

    Ok(members)
}

/// The search for a solution with fewer pushes, which need not resemble the best one.
pub(super) fn thrifty<const W: usize>(tracks: &Arc<Tracks<W>>, options: &Options) -> Member {
    let (tracks, options) = (tracks.clone(), options.clone());
    let call = move || {
        let (backward, mut members) = tracks.backward(&options);
        let atlas =
            Atlas::new(tracks.forward.clone(), backward.cloned(), settings(&options, false))?;
        if backward.is_some() {
            let campaign = Box::new(Restarts::new(atlas, Strategy::Thrift, 0));
            members
                .push(Member::new("thrifty packing", Phase::Refine, campaign).share(THRIFT_SHARE));
        }
        Ok(members)
    };
    Member::new("the call for thrift", Phase::Refine, spawn(call)).after(5 * HEAD_START)
}
