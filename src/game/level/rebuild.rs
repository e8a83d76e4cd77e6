//! Rebuilds the smallest level that a solution solves.
//!
//! Every cell that the player or a box enters is floor, and the rest is wall. A push into a cell
//! that nothing has entered yet shows a box that was there from the start. Goals are where the
//! boxes end.

use rustc_hash::FxHashMap;

use super::{Board, LevelError, MAX_SIDE, Moves, Position, Step, Tile, Tiling};

/// Far enough from 0 that no board within the size limit reaches it, and of even parity.
const START: Position = Position::new(4 * MAX_SIDE as u16, 4 * MAX_SIDE as u16);

#[derive(Clone, Copy, Default)]
struct Visit {
    starts_with_box: bool,
    has_box: bool,
}

/// The error says why no level has this solution.
pub(crate) fn rebuild(moves: &Moves, tiling: Tiling) -> Result<Board, String> {
    let mut cells = FxHashMap::from_iter([(START, Visit::default())]);
    let mut player = START;
    for (step, number) in moves.steps().zip(1..) {
        let fault = |cause| format!("step {number} {cause}");
        let (Step::Walk(direction) | Step::Push(direction)) = step else {
            return Err(fault("is a jump or a change of pusher"));
        };
        let next =
            |from| tiling.neighbour(from, direction).ok_or_else(|| fault("is not on this grid"));
        player = next(player)?;
        let reach = |of: fn(Position) -> u16| usize::from(of(player).abs_diff(of(START)));
        if reach(Position::x) > 2 * MAX_SIDE || reach(Position::y) > MAX_SIDE {
            return Err(LevelError::TooLarge.to_string());
        }
        let pushes = matches!(step, Step::Push(_));
        let cell =
            cells.entry(player).or_insert(Visit { starts_with_box: pushes, has_box: pushes });
        match (std::mem::take(&mut cell.has_box), pushes) {
            (false, false) => {}
            (true, false) => return Err(fault("walks into a box")),
            (false, true) => return Err(fault("pushes where no box can be")),
            (true, true) => {
                if std::mem::replace(&mut cells.entry(next(player)?).or_default().has_box, true) {
                    return Err(fault("pushes a box into another"));
                }
            }
        }
    }
    if moves.cost().pushes() == 0 {
        return Err("there are no capitals, which mark the pushes".to_owned());
    }

    let mut tiles = FxHashMap::default();
    for (&at, cell) in &cells {
        for around in tiling.surroundings(at) {
            tiles.entry(around).or_insert(Tile::Wall);
        }
        tiles.insert(at, Tile::with_pieces(cell.has_box, cell.starts_with_box, at == START));
    }
    let pieces = tiles.into_iter().map(|(at, tile)| (at.into(), tile.into()));
    Board::assemble(tiling, pieces.collect()).map(|(board, _)| board).map_err(|e| e.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(moves: &str) -> Result<String, String> {
        rebuild(&Moves::from_letters(moves.into()).unwrap(), Tiling::Square)
            .map(|board| board.to_string())
    }

    #[test]
    fn the_level_holds_only_what_the_moves_touch() {
        assert_eq!(rows("rRR").unwrap(), "#######\n#@ $ .#\n#######\n");
        assert_eq!(rows("RdrU").unwrap(), "  ###\n###.#\n#@$ #\n##  #\n ####\n");
    }

    #[test]
    fn impossible_moves_name_the_step() {
        assert_eq!(rows("Rr").unwrap_err(), "step 2 walks into a box");
        assert_eq!(rows("rL").unwrap_err(), "step 2 pushes where no box can be");
    }
}
