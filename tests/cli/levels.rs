//! Small levels with known answers, and one that no blind search finishes.

/// Solved by `rRR`.
pub const HALL: &str = "#######\n#@ $ .#\n#######\n";

/// Solved by `DD`.
pub const SHAFT: &str = "###\n#@#\n#$#\n# #\n#.#\n###\n";

/// For each number, a level that is solved by so many `R`.
pub fn halls(pushes: std::ops::Range<usize>) -> String {
    let hall = |n: usize| format!("{0}\n#@${1}.#\n{0}\n\n", "#".repeat(n + 4), " ".repeat(n - 1));
    pushes.map(hall).collect()
}

/// A box in a corner.
pub const STUCK: &str = "#####\n#$ .#\n# @ #\n#####\n";

/// Invalid.
pub const NO_PLAYER: &str = "#####\n# $.#\n#####\n";

/// Far beyond `-B`.
pub const VAST: &str = "\
################
#@             #
#  $ $ $ $ $   #
#              #
#   $ $ $ $ $  #
#              #
#  $ $ $ $     #
#              #
#       .......#
#       .......#
################
";

pub fn collection(boards: &[&str]) -> String {
    boards.join("\n")
}

/// Seeded rooms with two boxes, solvable or not.
pub fn rooms(count: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut room = || {
        let mut cells = *b"@$$..           ";
        random.shuffle(&mut cells);
        let rows = cells.chunks(4).map(|row| format!("# {}#\n", String::from_utf8_lossy(row)));
        format!("#######\n#     #\n{}#######\n\n", rows.collect::<String>())
    };
    (0..count).map(|_| room()).collect()
}

/// Under `-D`, the solutions from two of its positions each begin by undoing the other's first push.
pub const PILLARS: &str =
    " #######\n##     #\n#  #.# ##\n# $...  #\n##$#$#$ #\n #  @  ##\n #######\n";
