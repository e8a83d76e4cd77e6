//! A level's description in words, with its features drawn on the board.

use crate::api::{Description, MarkedCells};
use crate::cli::input::{Item, sanitize};
use crate::cli::print::text::counted;
use crate::render::{Mark, Scene, Style};
use crate::{Level, Position};

/// Boards up to this wide are drawn side by side.
const NARROW: usize = 37;

/// With no style, no board is drawn.
pub(super) fn block(item: &Item, facts: &Description, style: Option<Style>) -> String {
    let mut text = item.heading();
    let level = match &item.level {
        Ok(level) => level,
        Err(cause) => {
            text.extend(style.map(|_| point_at_fault(item, cause.position)));
            return text + &format!("Invalid level: {}\n", sanitize(&cause.message));
        }
    };
    text.extend(style.map(|style| match &facts.cells {
        Some(cells) => boards(level, cells, style),
        None => Scene::of_level(level).text(style),
    }));
    let mut row =
        |name: &str, value: String| text += &format!("{:14}{value}\n", format!("{name}:"));
    let count = |count: usize, one, many| counted(count as u64, one, many);
    let (board, grid) = (level.board(), facts.tiling.unwrap_or_default());
    row("Size", format!("{} by {}, {grid} grid", board.width(), board.height()));
    row("Pieces", {
        let boxes = count(level.boxes().len(), "box", "boxes");
        let goals = count(level.goals().len(), "goal", "goals");
        format!("{boxes}, {goals}, {}", count(level.players().len(), "pusher", "pushers"))
    });
    row("Play area", count(level.area().count(), "cell", "cells"));
    let kinds = [
        (level.is_circular(), "circular"),
        (facts.zero_space == Some(true), "Zero-Space Type-B"),
        (level.players().len() > 1, "Multiban"),
        (level.has_labels(), "Sokoban+"),
    ];
    let kinds = Vec::from_iter(kinds.into_iter().filter_map(|(is, name)| is.then_some(name)));
    if !kinds.is_empty() {
        row("Kind", kinds.join(", "));
    }
    let Some(cells) = &facts.cells else { return text };
    let mut feature = |name, count: usize, symbols: String| {
        row(name, if count == 0 { "none".to_owned() } else { format!("{count} ({symbols})") });
    };
    feature("Dead squares", cells.dead_squares.len(), Mark::Dead.symbol().into());
    feature("Frozen boxes", cells.frozen_boxes.len(), Mark::Frozen.symbol().into());
    feature("Tunnels", cells.tunnels.len(), Mark::Tunnel.symbol().into());
    let letters = (0..cells.rooms.len().min(8)).map(|room| Mark::Room(room).symbol());
    feature(
        "Rooms",
        cells.rooms.len(),
        letters.chain((cells.rooms.len() > 8).then_some('…')).collect(),
    );
    row(
        "Symmetry",
        match [&facts.symmetry, &facts.area_symmetry].map(|it| it.as_deref().unwrap_or_default()) {
            [[], []] => "none".to_owned(),
            [[], area] => format!("of the walls only: {}", area.join(", ")),
            [names, _] => names.join(", "),
        },
    );
    if let Some(bound) = facts.lower_bound {
        row("Lower bound", counted(bound, "push", "pushes"));
    }
    if let Some(reason) = &facts.unsolvable {
        row("Unsolvable", reason.clone());
    }
    text
}

/// One board with what is dead or frozen, and one with the rooms and tunnels.
fn boards(level: &Level, cells: &MarkedCells, style: Style) -> String {
    let scene = Scene::of_level(level);
    let dangers = scene
        .clone()
        .marked(cells.dead_squares.iter().copied(), Mark::Dead)
        .marked(cells.frozen_boxes.iter().copied(), Mark::Frozen);
    if cells.rooms.is_empty() && cells.tunnels.is_empty() {
        return dangers.text(style);
    }
    let rooms = cells.rooms.iter().enumerate();
    let layout = rooms
        .fold(scene, |scene, (room, cells)| scene.marked(cells.iter().copied(), Mark::Room(room)))
        .marked(cells.tunnels.iter().flatten().copied(), Mark::Tunnel);
    let (left, right, width) = (dangers.text(style), layout.text(style), level.board().width());
    if width > NARROW {
        return format!("{left}\n{right}");
    }
    let plain = dangers.text(Style::Plain);
    let gaps = plain.lines().map(|row| width + 4 - row.len());
    let rows = left.lines().zip(gaps).zip(right.lines());
    rows.map(|((left, gap), right)| format!("{left}{:gap$}{right}\n", "")).collect()
}

/// The rows as they were read, with a pointer under the fault.
fn point_at_fault(item: &Item, fault: Option<Position>) -> String {
    let mut text = String::new();
    for (y, row) in item.board.lines().enumerate() {
        text += row;
        text.push('\n');
        if let Some(at) = fault.filter(|at| usize::from(at.y()) == y) {
            text += &format!("{:1$}^ here\n", "", at.x().into());
        }
    }
    text
}
