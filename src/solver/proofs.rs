//! The members that prove: A* from both ends, and the searches that close in on its answer.
//!
//! One search begins alone, so that an easy level pays for nothing else: bidirectional A* on a small
//! board, forward A* on a large one. They share only the best solution and the best bound.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Options;
use super::setup::{Tracks, settings};
use crate::bound::Duals;
use crate::expand::{Expander, Penalised, Relaxed, SinglePushes, Symmetric, Track};
use crate::level::Metric;
use crate::search::{BestFirst, Member, Order, Phase, Scope, bidirectional, later, spawn};

/// How long bidirectional A* runs before forward A* joins it, in ticks.
const BIDIRECTIONAL_HEAD_START: u64 = 500_000;
/// How long those two run before the others join them.
const HEAD_START: u64 = 10_000_000;

pub(super) fn members<const W: usize>(tracks: &Arc<Tracks<W>>, options: &Options) -> Vec<Member> {
    let mut members = bidirectional(tracks, options);
    let delay = if members.is_empty() { 0 } else { BIDIRECTIONAL_HEAD_START };
    // Pushes alone are much cheaper to prove, and their answer bounds the search for moves.
    let stages = match options.metric {
        Metric::PushesMoves => {
            vec![(Phase::Prove, Metric::Pushes), (Phase::TieBreak, Metric::PushesMoves)]
        }
        metric => vec![(Phase::Prove, metric)],
    };
    for (phase, metric) in stages {
        members.push(a_star("A*", phase, metric, &tracks.forward, options).after(delay));
        let (tracks, options) = (tracks.clone(), options.clone());
        let reinforce = move || Ok(reinforcements(phase, metric, &tracks, &options));
        members.push(
            Member::new("the call for more proofs", phase, spawn(reinforce)).after(HEAD_START),
        );
    }
    members
}

/// Bidirectional A*, if the level is small enough for it to pay. The bounds on moves are weak, so
/// it pays on larger levels when moves count first.
fn bidirectional<const W: usize>(tracks: &Tracks<W>, options: &Options) -> Vec<Member> {
    let share = match bidirectional::layout_bits(&tracks.forward.course) {
        Some(..=27) => 160,
        Some(..=36) if options.metric.moves_first() => 250,
        Some(..=45) if options.metric.moves_first() => 60,
        _ => return Vec::new(),
    };
    let (backward, mut members) = tracks.backward(options);
    members.extend(backward.map(|backward| {
        let task = bidirectional::task(
            [&tracks.forward, backward],
            options.metric,
            settings(options, true),
        );
        Member::new("bidirectional A*", Phase::Prove, task).share(share)
    }));
    members
}

fn a_star<const W: usize>(
    name: &'static str,
    phase: Phase,
    metric: Metric,
    track: &Arc<Track<W>>,
    options: &Options,
) -> Member {
    let (track, settings) = (track.clone(), settings(options, metric != Metric::Pushes));
    let build = move || {
        let (memory, pusher) =
            (settings.memory.clone(), SinglePushes::new(track.clone(), settings));
        let prices = (!metric.moves_first()).then(|| Duals::new(&track.course)).flatten();
        let expander: Box<dyn Expander> = match prices {
            Some(prices) => Box::new(Penalised::new(pusher, Arc::new(prices))),
            None => Box::new(pusher),
        };
        BestFirst::new(Symmetric::around(expander, track), Order::AStar, metric, &memory)
    };
    Member::new(name, phase, later(build))
}

fn reinforcements<const W: usize>(
    phase: Phase,
    metric: Metric,
    tracks: &Tracks<W>,
    options: &Options,
) -> Vec<Member> {
    let (backward, mut members) = tracks.backward(options);
    members.extend(backward.map(|track| a_star("backward A*", phase, metric, track, options)));
    if metric != Metric::Pushes {
        return members;
    }
    let settings = settings(options, false);
    for (name, track) in
        [("the relaxed proof", Some(&tracks.forward)), ("the backward relaxed proof", backward)]
    {
        let Some((track, prices)) =
            track.and_then(|track| Some((track, Arc::new(Duals::new(&track.course)?))))
        else {
            continue;
        };
        let mut add = |name, expander: Box<dyn Expander>, scope, share| {
            let memory = options.memory.clone();
            let build =
                move || Ok(BestFirst::new(expander, Order::AStar, metric, &memory)?.scope(scope));
            members.push(Member::new(name, phase, later(build)).share(share));
        };
        let scope = Scope::Relaxed { surplus: prices.surplus, parity: prices.parity };
        add(name, Box::new(Relaxed::new(track.clone(), prices.clone(), &settings)), scope, 20);
        if track.course.player.is_some()
            && let Some(packer) =
                Penalised::new(SinglePushes::new(track.clone(), settings.clone()), prices).packing()
        {
            add("A* with goal macros", Box::new(packer), Scope::Partial, 30);
        }
    }
    members
}
