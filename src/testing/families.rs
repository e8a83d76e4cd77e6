//! Families of small levels with the structures that pruning rules react to. Random levels seldom
//! have them.

use super::TILINGS;
use super::levels::Random;
use crate::game::level::{Level, Tile, Tiling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Any grid. Some have spare goals, some are circular, and many have boxes that start on goals.
    Scattered,
    /// A dead end with two goals, on any grid.
    BlindAlley,
    /// Symmetric walls with an alley on each side, a symmetric start, and goals that are not.
    SymmetricStart,
    /// The same walls and symmetric goals, and a start that is not.
    SymmetricGoals,
    /// A room whose walls, start and goals all have the same symmetries, with alleys at times.
    Symmetric,
    /// A box on its goal bars a short cut, and must be put back by whoever takes it.
    Gate,
    /// Short corridors join small rooms in a ring. Boxes, goals and the player may be in a corridor.
    Corridors,
    /// The boxes are tangled in one room, and hard to pack in another.
    TwoRooms,
    /// Four or five boxes on a small floor, which are in each other's way in pairs.
    Tangles,
    /// Labels, several pushers or both.
    Variant,
}

type Grid = Vec<Vec<u8>>;

impl Family {
    pub const ALL: [Self; 10] = [
        Self::Scattered,
        Self::BlindAlley,
        Self::SymmetricStart,
        Self::SymmetricGoals,
        Self::Symmetric,
        Self::Gate,
        Self::Corridors,
        Self::TwoRooms,
        Self::Tangles,
        Self::Variant,
    ];

    pub fn draw(self, random: &mut Random) -> Level {
        loop {
            let tiling = TILINGS[random.below(7).saturating_sub(3)];
            let boxes = 2 + usize::from(tiling == Tiling::Square && random.below(2) == 0);
            let level = match self {
                Self::Scattered => {
                    let size = (4 + random.below(3), 4);
                    Some(random.level(tiling, size, boxes))
                }
                Self::BlindAlley => Some(random.level_with_alley(tiling, (7, 3), boxes, 3)),
                Self::SymmetricStart | Self::SymmetricGoals => {
                    oriented(mirrored(random, self == Self::SymmetricStart), random)
                }
                Self::Symmetric => oriented(symmetric(random), random),
                Self::Gate => oriented(gate(random), random),
                Self::Corridors => oriented(corridors(random), random),
                Self::TwoRooms => oriented(two_rooms(random), random),
                Self::Tangles => oriented(tangles(random), random),
                Self::Variant => {
                    let (plain, pushers) = (random.level(tiling, (4, 3), 2), 1 + random.below(2));
                    let labels = 1 + random.below(3);
                    random.variant(&plain, pushers, labels)
                }
            };
            if let Some(level) = level {
                return level;
            }
        }
    }
}

/// The level of a grid, in any of its eight orientations.
fn oriented(grid: Grid, random: &mut Random) -> Option<Level> {
    let level: Level = String::from_utf8(grid.join(&b'\n')).ok()?.parse().ok()?;
    let board = level.board().rotated(random.below(4) as u32).ok()?;
    Level::new(if random.below(2) == 0 { board } else { board.mirrored().ok()? }).ok()
}

/// Adds a piece to a cell, if the cell can take it.
fn put(grid: &mut Grid, (x, y): (usize, usize), piece: u8) -> bool {
    let tile = match (grid[y][x], piece) {
        (b' ', _) => piece,
        (b'.', b'$') | (b'$', b'.') => Tile::BoxOnGoal.to_char() as u8,
        (b'.', b'@') | (b'@', b'.') => Tile::PlayerOnGoal.to_char() as u8,
        _ => return false,
    };
    grid[y][x] = tile;
    true
}

/// A room of five by three or four cells, with an alley to either side.
fn mirrored(random: &mut Random, is_start_symmetric: bool) -> Grid {
    let alley = 2 + usize::from(is_start_symmetric) + random.below(2);
    let height = 3 + usize::from(random.below(4) == 0);
    let (width, middle) = (2 * alley + 7, alley + 3);
    let mut grid = vec![vec![b'#'; width]; height + 2];
    (1..=height).for_each(|y| grid[y][middle - 2..=middle + 2].fill(b' '));
    grid[2][1..width - 1].fill(b' ');
    let mirror = |(x, y): (usize, usize)| (width - 1 - x, y);
    let inner = |random: &mut Random| (middle - 2 + random.below(5), 2 + random.below(height - 2));
    let in_alley = |random: &mut Random| {
        let cell = (1 + random.below(alley), 2);
        if random.below(2) == 0 { cell } else { mirror(cell) }
    };
    let (symmetric, other) = if is_start_symmetric { (b'$', b'.') } else { (b'.', b'$') };

    let pair = match is_start_symmetric {
        // Three boxes side by side cannot be parted if the room has only three rows.
        true => (middle - 2 + random.below(height - 2), inner(random).1),
        false => (1 + random.below(middle - 1), 2),
    };
    let cells = [pair, mirror(pair), (middle, inner(random).1)];
    let count = cells.into_iter().filter(|&cell| put(&mut grid, cell, symmetric)).count();
    if is_start_symmetric {
        // A box rests at each end. So neither alley is walled up, and three more boxes are enough
        // to leave a gap in one alley where the other has an inner goal.
        (grid[2][1], grid[2][width - 2]) = (b'*', b'*');
    }
    let cell = |random: &mut _| if is_start_symmetric { in_alley(random) } else { inner(random) };
    for _ in 0..count {
        while !put(&mut grid, cell(random), other) {}
    }
    let column = |random: &mut Random| if is_start_symmetric { middle } else { inner(random).0 };
    while !put(&mut grid, (column(random), 1 + random.below(height)), b'@') {}
    grid
}

/// A square room of up to four boxes, and at times with alleys.
fn symmetric(random: &mut Random) -> Grid {
    type Map = fn((usize, usize), usize) -> (usize, usize);
    let [mirror, transpose, quarter_turn, half_turn]: [Map; 4] = [
        |(x, y), last| (last - x, y),
        |(x, y), _| (y, x),
        |(x, y), last| (last - y, x),
        |(x, y), last| (last - x, last - y),
    ];
    let groups = [&[mirror][..], &[transpose], &[half_turn], &[quarter_turn], &[mirror, transpose]];
    let (maps, room) = (groups[random.below(groups.len())], 4 + random.below(2));
    let last = room + 5;
    let orbit = |cell| {
        let mut cells = vec![cell];
        while let Some(image) = (cells.iter())
            .flat_map(|&cell| maps.iter().map(move |map| map(cell, last)))
            .find(|image| !cells.contains(image))
        {
            cells.push(image);
        }
        cells
    };
    let within = |random: &mut Random, margin: usize| {
        [(); 2].map(|()| 3 + margin + random.below(room - 2 * margin)).into()
    };
    loop {
        let mut grid = vec![vec![b'#'; last + 1]; last + 1];
        (3..3 + room).for_each(|y| grid[y][3..3 + room].fill(b' '));
        let (row, mut goals) = (3 + random.below(room), Vec::new());
        if random.below(3) == 0 {
            goals = [(1, row), (2, row)].into_iter().flat_map(orbit).collect();
        }
        goals.iter().for_each(|&(x, y)| grid[y][x] = b' ');
        for _ in 0..random.below(3) {
            orbit(within(random, 0)).into_iter().for_each(|(x, y)| grid[y][x] = b'#');
        }
        let mut boxes = Vec::new();
        for _ in 0..1 + random.below(2) {
            boxes.extend(orbit(within(random, 1)));
        }
        while goals.len() < boxes.len() {
            goals.extend(orbit(within(random, 0)));
        }
        if goals.len() == boxes.len()
            && boxes.len() <= 4
            && boxes.into_iter().all(|cell| put(&mut grid, cell, b'$'))
            && goals.into_iter().all(|cell| put(&mut grid, cell, b'.'))
            && put(&mut grid, within(random, 0), b'@')
        {
            return grid;
        }
    }
}

/// The player starts beside the gate. Past it, or a long way round, lies a room with a box or two.
fn gate(random: &mut Random) -> Grid {
    let rows = [
        "###########",
        "######   ##",
        "#    @*  ##",
        "# ##### ###",
        "#       ###",
        "####### ###",
        "#####     #",
        "#####     #",
        "#####     #",
        "###########",
    ];
    let mut grid: Grid = rows.map(|row| row.as_bytes().to_vec()).into();
    let shortening = random.below(4);
    for row in &mut grid[2..5] {
        row[1..=shortening].fill(b'#');
        row[shortening + 1] = b' ';
    }
    for _ in 0..1 + random.below(2) {
        while !put(&mut grid, (6 + random.below(3), 7), b'$') {}
        while !put(&mut grid, (5 + random.below(5), 6 + random.below(3)), b'.') {}
    }
    grid
}

/// The boxes start near the middle row, and in one level of five on their goals.
fn corridors(random: &mut Random) -> Grid {
    let floors = [
        ["#        #", "#  ####  #", "#        #", "#  ####  #"],
        ["#       ##", "#  # #   #", "#        #", "#  ###   #"],
        ["#        #", "# ### #  #", "#        #", "#   ## # #"],
    ];
    let mut grid = swapped(&floors[random.below(3)], random.below(3), random);
    let cell = |random: &mut Random| (1 + random.below(8), [3, 3, 3, 2, 1][random.below(5)]);
    let is_circular = random.below(5) == 0;
    for _ in 0..1 + random.below(2) {
        if is_circular {
            let (x, y) = (2 + random.below(6), 3);
            grid[y][x] = Tile::BoxOnGoal.to_char() as u8;
            continue;
        }
        for piece in [b'$', b'.'] {
            while !put(&mut grid, cell(random), piece) {}
        }
    }
    while !put(&mut grid, cell(random), b'@') {}
    grid
}

/// One of a few levels that waste pushes at both ends, a little changed.
fn two_rooms(random: &mut Random) -> Grid {
    let levels = [
        ["#    # .# #", "#@ $$     #", "#    #.   #", "#    #  # #"],
        ["#    ##   #", "#   $# .  #", "#  $@     #", "#  # # .  #"],
        ["# @  ##.  #", "#  $$  .  #", "# $  # .  #", "#    ##  ##"],
    ];
    swapped(&levels[random.below(5) / 2], random.below(4), random)
}

/// One of a few levels with two tangles, a little changed.
fn tangles(random: &mut Random) -> Grid {
    let levels = [
        ["# # .@ #", "#  $   #", "#  $$$.#", "# #.# .#"],
        ["# . #.##", "# .$$$##", "#    $@#", "##    .#"],
        ["#  @. # #", "##$ .$$.#", "# $$  # #", "#..     #"],
        ["#  .##  #", "# #$.$$.#", "#  $ $  #", "##. @  .#"],
    ];
    swapped(&levels[random.below(6) % 4], random.below(2), random)
}

/// Some rows between two walls, with so many pairs of their inner cells swapped.
fn swapped(rows: &[&str], swaps: usize, random: &mut Random) -> Grid {
    let (width, wall) = (rows[0].len(), "#".repeat(rows[0].len()));
    let all = [&[&*wall], rows, &[&*wall]].concat();
    let mut grid: Grid = all.iter().map(|row| row.as_bytes().to_vec()).collect();
    for _ in 0..swaps {
        let cell = |()| (1 + random.below(width - 2), 1 + random.below(rows.len()));
        let [(x, y), (u, v)] = [(); 2].map(cell);
        (grid[y][x], grid[v][u]) = (grid[v][u], grid[y][x]);
    }
    grid
}
