//! Other character sets for boards.

use std::str::FromStr;

use crate::game::level::Tile;

/// The usual characters, in the order in which a legend lists its own.
const ORDER: &str = "# .$*@+";

const NAMED: [(&str, &str); 3] =
    [("ssx", ".=-,~=-,O=.,X=$,$=*,P=@,*=+"), ("web", "B=$,X=*,&=@"), ("reasoning-gym", "+-X@$*%")];

/// What a board's characters stand for, where they are not the usual ones.
///
/// It parses from a name (`ssx`, `web`, `reasoning-gym`); from seven characters, for wall, floor,
/// goal, box, box on goal, player and player on goal; or from pairs such as `X=$,O=.`. A character
/// that it leaves out keeps its usual meaning.
///
/// ```
/// use sokosolve::{Collection, ReadOptions};
///
/// let options = ReadOptions::new().legend("1=#,0=-,K=@,C=$,G=.".parse()?);
/// let collection = Collection::read("111111\n1K0CG1\n111111".as_bytes(), &options)?;
/// assert_eq!(collection.puzzles()[0].rows(), "######\n#@ $.#\n######\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    pairs: Vec<(char, Tile)>,
}

/// Why text is not a [`Legend`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", match repeated {
    Some(character) => format!("the legend gives {character:?} two meanings"),
    None => "expected ssx, web or reasoning-gym; pairs such as 'X=$,O=.'; or seven characters, \
        for wall, floor, goal, box, box on goal, player and player on goal".to_owned(),
})]
pub struct LegendError {
    repeated: Option<char>,
}

impl FromStr for Legend {
    type Err = LegendError;

    fn from_str(text: &str) -> Result<Self, LegendError> {
        let text = NAMED.iter().find(|named| named.0 == text).map_or(text, |named| named.1);
        let characters: Vec<char> = text.chars().collect();
        let pair = |chunk: &[char]| match *chunk {
            [own, '=', usual] | [own, '=', usual, ','] => Some((own, Tile::from_char(usual)?)),
            _ => None,
        };
        let pairs: Vec<_> = match characters.chunks(4).map(pair).collect() {
            Some(pairs) if !characters.is_empty() => pairs,
            _ if characters.len() == ORDER.len() => {
                characters.into_iter().zip(ORDER.chars().filter_map(Tile::from_char)).collect()
            }
            _ => return Err(LegendError { repeated: None }),
        };
        let clashes =
            |&&(own, tile): &&(char, Tile)| pairs.iter().any(|p| p.0 == own && p.1 != tile);
        match pairs.iter().find(clashes) {
            Some(&(own, _)) => Err(LegendError { repeated: Some(own) }),
            None => Ok(Self { pairs }),
        }
    }
}

impl Legend {
    /// Text in the usual characters.
    pub(super) fn translate(&self, text: &str) -> String {
        let usual = |character| match self.pairs.iter().find(|pair| pair.0 == character) {
            Some(&(own, Tile::Floor)) if own != ' ' => '-',
            Some(&(_, tile)) => tile.to_char(),
            None => character,
        };
        let cells = text.trim_start();
        text[..text.len() - cells.len()].chars().chain(cells.chars().map(usual)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_legends_translate() {
        let row = |legend: &str, row| legend.parse::<Legend>().unwrap().translate(row);
        assert_eq!(row("ssx", "~#P.XO$*#"), "-#@-$.*+#");
        assert_eq!(row("web", "#& B.X#"), "#@ $.*#");
        assert_eq!(row("reasoning-gym", "+*-@X$%+"), "#@-$.*+#");
    }

    #[test]
    fn a_character_has_one_meaning() {
        assert_eq!("X=$,X=.".parse::<Legend>(), Err(LegendError { repeated: Some('X') }));
        assert_eq!("X=?".parse::<Legend>(), Err(LegendError { repeated: None }));
    }
}
