//! The options that say how answers are read and played.

use clap::builder::PossibleValue;

use crate::api::Numbering;

// `--actions` and `--environment`, where answers are read.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Solution")]
pub(crate) struct AnswerArgs {
    /// Moves are action digits, in this numbering
    #[arg(long, value_enum, value_name = "NUMBERING")]
    pub actions: Option<Numbering>,

    /// Play as learning environments do: a bump is a wasted step, and play stops at the win
    #[arg(long)]
    pub environment: bool,
}

impl clap::ValueEnum for Numbering {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Boxoban, Self::Jumanji, Self::Gym, Self::GymWalk, Self::Envpool]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Boxoban => {
                ("boxoban", "0 up, 1 right, 2 down, 3 left, as in Boxoban's solutions")
            }
            Self::Jumanji => ("jumanji", "The same, as in Jumanji and in the envpool package"),
            Self::Gym => ("gym", "1 up, 2 down, 3 left, 4 right, as in gym-sokoban"),
            Self::GymWalk => ("gym-walk", "As gym, but 5 to 8 for steps that push nothing"),
            Self::Envpool => {
                ("envpool", "0 up, 1 down, 2 left, 3 right, as in AlignmentResearch's fork")
            }
        };
        Some(PossibleValue::new(name).help(help))
    }
}
