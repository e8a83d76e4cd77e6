//! All that is said about a valid level.

use crate::game::symmetry::Automorphism;
use crate::questions::explain::{Explanation, at_a_glance};
use crate::questions::survey::Survey;
use crate::{Level, Position};

pub(super) struct Facts {
    pub survey: Survey,
    pub tunnels: Vec<Vec<Position>>,
    pub symmetry: Symmetries,
    /// Why the level is unsolvable, if that shows without a search.
    pub unsolvable: Option<String>,
}

pub(super) struct Symmetries {
    pub area: Vec<&'static str>,
    pub level: Vec<&'static str>,
}

impl Facts {
    pub fn of(level: &Level) -> Self {
        let survey = Survey::new(level);
        let area = Vec::from_iter(level.area());
        let narrow = Vec::from_iter(area.iter().copied().filter(|&at| is_narrow(level, at)));
        let all = Vec::from_iter(Automorphism::all(level.tiling(), &area));
        let crowded = || "the boxes cannot each reach a goal of their own".to_owned();
        Self {
            tunnels: level.groups(&narrow),
            symmetry: Symmetries {
                area: all.iter().map(|it| it.name).collect(),
                level: all.iter().filter(|it| it.keeps_pieces(level)).map(|it| it.name).collect(),
            },
            unsolvable: at_a_glance(level, &survey)
                .as_ref()
                .map(Explanation::to_string)
                .or_else(|| survey.lower_bound.is_none().then(crowded)),
            survey,
        }
    }

    /// A bound on pushes, or none if the level is unsolvable.
    pub fn lower_bound(&self) -> Option<u32> {
        // Even a circular level takes a push.
        self.survey.lower_bound.filter(|_| self.unsolvable.is_none()).map(|bound| bound.max(1))
    }
}

/// Whether a cell has just two neighbours, and a box can pass from one to the other.
fn is_narrow(level: &Level, at: Position) -> bool {
    let ways = level.tiling().directions();
    let ends = |pair: &[_]| Some([level.neighbour(at, pair[0])?, level.neighbour(at, pair[1])?]);
    let mut sides = ways.iter().filter_map(|&direction| level.neighbour(at, direction));
    ways.chunks(2).find_map(ends).is_some_and(|ends| sides.all(|side| ends.contains(&side)))
}
