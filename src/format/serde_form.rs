//! `Serialize` and `Deserialize` for the public types, as the objects of the JSON form.
//!
//! A [`Board`] is a board object, which has no labels. A [`Level`] is a puzzle object, which has.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fields::UnknownFields;
use super::json::{BoardForm, CollectionForm, GameForm, PuzzleForm};
use super::{Collection, Puzzle, ReadOptions, SavedGame};
use crate::game::level::{Board, Level};

/// Implements both traits for a type by way of its form.
macro_rules! through {
    ($type:ty, $form:ty, $to_form:expr, $from_form:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let to_form: fn(&Self) -> $form = $to_form;
                to_form(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let from_form: fn($form, &ReadOptions) -> Result<Self, D::Error> = $from_form;
                from_form(<$form>::deserialize(deserializer)?, &ReadOptions::new())
            }
        }
    };
}

/// A form that is being read, with the fields that it leaves over.
#[derive(Serialize, Deserialize)]
struct Extended<F> {
    #[serde(flatten)]
    form: F,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl<F> From<F> for Extended<F> {
    fn from(form: F) -> Self {
        Self { form, unknown: UnknownFields::default() }
    }
}

through!(
    Collection,
    Extended<CollectionForm<Puzzle>>,
    |collection| {
        let mut form = CollectionForm::new(&collection.notes, &collection.unknown_fields);
        form.puzzles.clone_from(&collection.puzzles);
        form.into()
    },
    |Extended { form, unknown }, _| {
        Ok(Collection { notes: form.notes(), unknown_fields: unknown, puzzles: form.puzzles })
    }
);
through!(
    Puzzle,
    Extended<PuzzleForm>,
    |puzzle| PuzzleForm::new(puzzle, false).into(),
    |read, options| {
        Ok(Puzzle { unknown_fields: read.unknown, ..read.form.into_puzzle(options) })
    }
);
through!(SavedGame, GameForm, |game| GameForm::new(game, game.tiling.0, false), |form, _| {
    Ok(form.into())
});
through!(Board, BoardForm, |board| BoardForm::new(&Puzzle::new(board)), |form, options| {
    form.into_puzzle(options).board().map_err(Error::custom)
});
through!(
    Level,
    PuzzleForm,
    |level| PuzzleForm::new(&Puzzle::new(level.board()), false),
    |form, options| form.into_puzzle(options).level().map_err(Error::custom)
);

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn the_types_have_the_form_of_a_json_file() {
        let text = "Set: S\n\nHall\n\n#####\n#@$.#\n#####\nboxorder: 7\ngoalorder: 7\n\nR";
        let collection: Collection = text.parse().unwrap();
        let value = to_value(&collection).unwrap();
        let read: Collection = value.to_string().parse().unwrap();
        assert_eq!(from_value::<Collection>(value.clone()).unwrap(), read);
        assert_eq!(read.puzzles(), collection.puzzles());

        let mut extended = value.clone();
        (extended["rank"], extended["puzzles"][0]["tags"]) = (json!(1), json!(["easy"]));
        assert_eq!(
            to_value(from_value::<Collection>(extended.clone()).unwrap()).unwrap(),
            extended
        );

        let (puzzle, object) = (&collection.puzzles()[0], &value["puzzles"][0]);
        assert_eq!(to_value(puzzle).unwrap(), *object);
        assert_eq!(to_value(&puzzle.saved_games()[0]).unwrap(), object["saved_games"][0]);
        assert_eq!(from_value::<Level>(object.clone()).unwrap(), puzzle.level().unwrap());
        let board = json!({"tessellation": "Sokoban", "board": "#####\n#@$.#\n#####"});
        assert_eq!(to_value(puzzle.board().unwrap()).unwrap(), board);
        assert!(from_value::<Board>(json!({"tessellation": "Sokoban", "board": "#?#"})).is_err());
    }
}
