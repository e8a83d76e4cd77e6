//! Finds the closed rooms in drawn rows, to tell where one board ends and the next begins when
//! nothing stands between them.

use std::ops::Range;

use crate::format::row::MAX_ROW;
use crate::game::level::{Position, Tiling};

pub(super) const PLAYERS: &[u8] = b"@+pmPM";

fn is_floor(byte: u8) -> bool {
    matches!(byte, b' ' | b'-' | b'_' | b'\t')
}

/// Whether all that is drawn has the same parity of `x + y`, as on hexagons.
pub(super) fn has_one_parity<'a>(rows: impl Iterator<Item = &'a str>) -> bool {
    let mut parities = rows.enumerate().flat_map(|(y, row)| {
        row.bytes().enumerate().filter(|&(_, byte)| !is_floor(byte)).map(move |(x, _)| (x + y) % 2)
    });
    parities.next().is_some_and(|first| parities.all(|parity| parity == first))
}

fn likely_tiling(rows: &[&str]) -> Tiling {
    let is_spaced = |row: &&str| has_one_parity(std::iter::once(*row));
    if rows.iter().all(is_spaced) { Tiling::Hex } else { Tiling::Square }
}

/// The columns of the floor that has something drawn on both sides of it in its row.
fn inner_floor(row: &str) -> impl Iterator<Item = usize> {
    let row = row.trim_end_matches([' ', '-', '_', '\t']).bytes().enumerate();
    row.skip_while(|&(_, byte)| is_floor(byte)).filter(|&(_, byte)| is_floor(byte)).map(|(x, _)| x)
}

/// The rows of each room in which walls enclose a player, those walls included, from the top.
/// Rooms that share a row count as one.
pub(super) fn enclosed(rows: &[&str], tiling: Option<Tiling>) -> Vec<Range<usize>> {
    let rows = &rows[..rows.len().min(usize::from(u16::MAX))];
    let tiling = tiling.unwrap_or_else(|| likely_tiling(rows));
    // A cell becomes a wall once it is visited. Leaks are remembered, as other players may join them.
    const LEAK: u8 = 0;
    let mut cells: Vec<Vec<u8>> =
        rows.iter().map(|r| r.bytes().take(2 * MAX_ROW).collect()).collect();
    let mut rooms: Vec<Range<usize>> = Vec::new();
    for y in 0..cells.len() {
        while let Some(x) = cells[y].iter().position(|byte| PLAYERS.contains(byte)) {
            let mut area = vec![Position::new(x as u16, y as u16)];
            cells[y][x] = b'#';
            let (mut next, mut leaks) = (0, false);
            while let Some(&from) = area.get(next).filter(|_| !leaks) {
                next += 1;
                let sides = tiling.directions().iter();
                for &way in sides.filter(|&&way| tiling.offset(from.is_even(), way).is_some()) {
                    let to = tiling.neighbour(from, way);
                    let cell = to.and_then(|to| {
                        cells.get_mut(usize::from(to.y()))?.get_mut(usize::from(to.x()))
                    });
                    match cell {
                        Some(b'#' | b'W') => {}
                        None | Some(&mut LEAK) => leaks = true,
                        Some(cell) => {
                            *cell = b'#';
                            area.extend(to);
                        }
                    }
                }
            }
            let ys = area.iter().map(|at| usize::from(at.y()));
            if leaks {
                area.iter().for_each(|at| cells[usize::from(at.y())][usize::from(at.x())] = LEAK);
            } else {
                let top = ys.clone().min().unwrap_or(y).saturating_sub(1);
                let mut room = top..(ys.max().unwrap_or(y) + 2).min(rows.len());
                while let Some(above) = rooms.pop_if(|above| above.end > room.start) {
                    room = above.start.min(room.start)..above.end.max(room.end);
                }
                rooms.push(room);
            }
        }
    }
    rooms
}

/// The rows of each board in a stack. What lies between two closed rooms is an open board of its
/// own if it has a player, unless floor runs on from one into the other. Otherwise it is decoration
/// of the board that it is nearer to in shape.
pub(super) fn stacked_boards(rows: &[&str], tiling: Option<Tiling>) -> Vec<Range<usize>> {
    let is_bare = |y: usize| rows[y].bytes().all(is_floor);
    let is_board = |gap: &Range<usize>| {
        gap.len() >= 3 && rows[gap.clone()].iter().any(|r| r.bytes().any(|b| PLAYERS.contains(&b)))
    };
    // How badly a cut above row `y` tears the drawing: not at all where the two rows do not touch.
    let tear = |y: usize| {
        let pairs = rows[y - 1].bytes().zip(rows[y].bytes());
        pairs.filter(|&(above, below)| !is_floor(above) && !is_floor(below)).count().min(1)
    };
    let is_hex = tiling.unwrap_or_else(|| likely_tiling(rows)) == Tiling::Hex;
    let can_cut = |&y: &usize| {
        let above = Vec::from_iter(inner_floor(rows[y.saturating_sub(1)]));
        is_hex || inner_floor(rows[y]).all(|x| above.binary_search(&x).is_err())
    };
    let mut starts = vec![0];
    let mut end = 0;
    for room in enclosed(rows, tiling) {
        let gap = end..room.start;
        if is_board(&gap) {
            starts.extend([gap.start, gap.end].into_iter().filter(can_cut));
        } else if end > 0 {
            starts.extend((gap.start..=gap.end).min_by_key(|&y| tear(y)));
        }
        end = room.end;
    }
    if is_board(&(end..rows.len())) && can_cut(&end) {
        starts.push(end);
    }
    starts.push(rows.len());
    let trimmed = |pair: &[usize]| Some((pair[0]..pair[1]).find(|&y| !is_bare(y))?..pair[1]);
    starts.windows(2).filter_map(trimmed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn boards(rows: &str) -> Vec<Range<usize>> {
        stacked_boards(&rows.split('|').collect::<Vec<_>>(), None)
    }

    #[test]
    fn touching_boards_come_apart_even_if_one_is_open() {
        assert_eq!(boards("#####|#@$.#|#####|#####|#.$@#|#####"), [0..3, 3..6]);
        assert_eq!(boards("#####|#@$.#|#####|#####|#.$@|#####|####|#@*#|####"), [0..3, 3..6, 6..9]);
        assert_eq!(boards("#####|#@$.#|#####|---|#####|#.$@#|#####"), [0..3, 4..7]);
    }

    #[test]
    fn rooms_that_share_a_wall_are_one_board() {
        assert_eq!(boards("#####|#@$.#|#####|#.$@#|#####").len(), 1);
    }
}
