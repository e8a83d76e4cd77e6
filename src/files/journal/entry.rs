//! The lines of a journal. This is a stored format: whatever version 1 wrote must stay readable.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::api::Record;
use crate::game::referee::Ranking;
use crate::{
    Algorithm, Board, Game, Level, Metric, Moves, Options, Proven, Rules, Status, StopReason,
    Tiling,
};

pub(super) const VERSION: u32 = 1;
/// The revision of the proofs, which an entry records. Raise it when a false proof is mended.
/// Entries of release 0.1.0 have none, and read as 0.
pub(crate) const PROOF_REVISION: u32 = 1;
/// How every line starts, whatever its version.
pub(super) const OPENING: &[u8] = b"{\"journal\":";

/// One line: its version, and one of the two other fields.
#[derive(Serialize, Deserialize)]
pub(super) struct JournalLine<E> {
    pub journal: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<E>,
    /// A run of this shard came to the end of its input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<BatchShard>,
}

impl JournalLine<Entry> {
    /// Reads a line. Of an entry from a program whose proofs could be false, only the solution is
    /// left, as if its run had been interrupted. Nothing else needs to know of such entries.
    pub fn parse(line: &[u8]) -> serde_json::Result<Self> {
        let mut line: Self = serde_json::from_slice(line)?;
        if let Some(Entry { result, ending, proofs, has_lost_claims, .. }) = &mut line.entry
            && *proofs < PROOF_REVISION
            && (result.status == Status::Unsolvable
                || result.proven != Proven::None
                || result.lower_bound.is_some())
        {
            (result.proven, result.lower_bound) = (Proven::None, None);
            (*ending, *has_lost_claims) = (StopReason::Interrupted, true);
            if result.status == Status::Unsolvable {
                result.status = Status::Interrupted;
            }
        }
        Ok(line)
    }
}

/// A hash that holds for this process only.
pub(super) fn hash(key: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

/// A level's result, with all that is needed to judge whether it still stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// What was found and proven.
    #[serde(serialize_with = "Record::stored")]
    pub result: Record,
    /// What was to be solved.
    pub puzzle: Instance,
    pub(crate) search: SearchOptions,
    pub(crate) limits: Limits,
    pub(crate) ending: StopReason,
    pub(crate) shard: BatchShard,
    /// The level's place in the whole input, from 0.
    pub(crate) index: u64,
    /// The [`PROOF_REVISION`] of the program that wrote the entry.
    #[serde(default)]
    pub(crate) proofs: u32,
    /// Whether a proof or a bound that could be false was dropped when the entry was read.
    #[serde(skip)]
    pub has_lost_claims: bool,
}

impl Entry {
    /// Whether the solution, if one is claimed, replays.
    pub fn is_sound(&self) -> bool {
        match &self.result.solution {
            Some(moves) => self.result.status == Status::Solved && self.puzzle.is_solved_by(moves),
            None => self.result.status != Status::Solved && self.result.proven == Proven::None,
        }
    }
}

/// What was to be solved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Instance {
    /// The rows, as XSB.
    pub board: String,
    /// The grid.
    pub tiling: Tiling,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) box_labels: Vec<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) goal_labels: Vec<u16>,
    /// Whether boxes were pushed or pulled.
    #[serde(with = "RulesName")]
    pub rules: Rules,
    /// The moves that were played before the search began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Moves>,
    /// Whether the level starts solved, and the empty solution was allowed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_no_push: bool,
}

impl Instance {
    pub(crate) fn new(board: &Board, rules: Rules, after: Option<&Moves>) -> Self {
        Self {
            board: board.to_string(),
            tiling: board.tiling(),
            box_labels: board.box_labels().to_vec(),
            goal_labels: board.goal_labels().to_vec(),
            rules,
            after: after.cloned(),
            needs_no_push: false,
        }
    }

    /// A board that is no level, as it was written.
    pub(crate) fn invalid(text: &str, rules: Rules) -> Self {
        Self { board: text.to_owned(), ..Self::new(&Board::default(), rules, None) }
    }

    /// The board with its labels, unless the rows are no board.
    pub fn board(&self) -> Option<Board> {
        let rows: Vec<_> = self.board.lines().collect();
        let mut board = Board::from_rows(self.tiling, &rows).ok()?;
        board.set_labels(self.box_labels.clone(), self.goal_labels.clone());
        Some(board)
    }

    /// The level, unless it is invalid.
    pub fn level(&self) -> Option<Level> {
        Level::new(self.board()?).ok()
    }

    fn is_solved_by(&self, answer: &Moves) -> bool {
        let game = self.level().and_then(|level| Game::with_rules(&level, self.rules).ok());
        let whole = whole(self.after.as_ref(), answer);
        game.is_some_and(|mut game| {
            game.play(&whole).is_ok()
                && (game.is_solved() || self.needs_no_push && game.is_solved_without_push())
                && game.cost() == whole.cost()
        })
    }
}

/// An answer from the level's very start, with the moves that were played before it in front.
pub(crate) fn whole(after: Option<&Moves>, answer: &Moves) -> Moves {
    after.into_iter().chain([answer]).flat_map(Moves::steps).collect()
}

/// The options that decide the answer, given room and time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SearchOptions {
    #[serde(with = "AlgorithmName")]
    algorithm: Algorithm,
    metric: Metric,
    first: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth_step: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    disabled: Vec<String>,
    /// Whether the run starts from a solution that it is given.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    improving: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Ranking>,
}

impl SearchOptions {
    pub fn new(options: &Options, improving: bool) -> Self {
        let rules = [
            ("prepare", options.prepare),
            ("freeze", options.freeze),
            ("corrals", options.corrals),
        ];
        Self {
            algorithm: options.algorithm,
            metric: options.metric,
            first: options.first_solution,
            improving,
            ranking: options.ranking,
            depth_step: (options.algorithm == Algorithm::Deepening).then_some(options.depth_step),
            disabled: rules.iter().filter(|(_, on)| !on).map(|&(name, _)| name.into()).collect(),
        }
    }
}

/// The `part`th of `parts` slices of the input, which take the levels in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct BatchShard {
    pub(crate) parts: u32,
    pub(crate) part: u32,
}

impl BatchShard {
    /// The whole input.
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// How many levels the shard holds, of an input that has so many.
    pub fn share_of(self, levels: u64) -> u64 {
        (levels + u64::from(self.parts - self.part)) / u64::from(self.parts)
    }

    /// Whether the shard holds the level at this place in the input, from 0.
    pub fn holds(self, index: u64) -> bool {
        index % u64::from(self.parts) + 1 == u64::from(self.part)
    }
}

impl FromStr for BatchShard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        numbers
            .map(|(part, parts)| Self { part, parts })
            .filter(|shard| (1..=shard.parts).contains(&shard.part))
            .ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

impl TryFrom<String> for BatchShard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<BatchShard> for String {
    fn from(shard: BatchShard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for BatchShard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules", rename_all = "kebab-case")]
enum RulesName {
    Push,
    Pull,
    PullWithoutJump,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Algorithm", rename_all = "kebab-case")]
enum AlgorithmName {
    Automatic,
    AStar,
    BreadthFirst,
    UniformCost,
    Greedy,
    Deepening,
}
