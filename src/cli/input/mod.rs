//! The arguments that name levels and say how to read them.

mod moves;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::PossibleValue;
use clap::{ArgMatches, Command, FromArgMatches};

pub(crate) use self::moves::game_for;
use super::{interrupt, output};
use crate::files::input::Host;
pub(crate) use crate::files::input::{Inputs as InputArgs, Item, Items, LevelList};
pub(crate) use crate::files::wording::sanitize;
use crate::{Legend, ReadOptions, Remedy, Tiling};

#[derive(clap::Args)]
struct InputFlags {
    /// Level files, directories or archives; `-` for standard input, or `clipboard:`
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Take only these levels of each file, counted from 1: `3`, `1,5-9`, `40-`
    #[arg(short, long, value_name = "LIST", help_heading = "Input")]
    levels: Option<LevelList>,

    /// Read every level on this grid, whatever its file says
    #[arg(long, value_name = "GRID", help_heading = "Input")]
    tiling: Option<Tiling>,

    /// Other board characters: ssx, web, reasoning-gym, pairs such as 'X=$,O=.', or seven in place of '# .$*@+'
    #[arg(long, help_heading = "Input", allow_hyphen_values = true)]
    legend: Option<Legend>,

    /// Play Sokoban+ levels as plain ones
    #[arg(long, help_heading = "Input")]
    ignore_labels: bool,
}

impl clap::ValueEnum for Tiling {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Square, Self::Hex, Self::Tri, Self::Octo]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.short_name()))
    }
}

/// No inputs yet. They are read on this grid, or else on the ones that their files name.
pub(crate) fn on_grid(grid: Option<Tiling>) -> InputArgs {
    let options = grid.into_iter().fold(ReadOptions::new(), ReadOptions::tiling);
    InputArgs { options, host: &CommandLine, ..InputArgs::default() }
}

impl From<InputFlags> for InputArgs {
    fn from(InputFlags { inputs, levels, tiling, legend, ignore_labels }: InputFlags) -> Self {
        let plain = on_grid(tiling);
        let options = legend.into_iter().fold(plain.options, ReadOptions::legend);
        Self { inputs, levels, options, ignore_labels, ..plain }
    }
}

impl FromArgMatches for InputArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        InputFlags::from_arg_matches(matches).map(Self::from)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|inputs| *self = inputs)
    }
}

impl clap::Args for InputArgs {
    fn augment_args(command: Command) -> Command {
        InputFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        InputFlags::augment_args_for_update(command)
    }
}

#[derive(Debug)]
struct CommandLine;

impl Host for CommandLine {
    fn warn(&self, warning: &str) {
        output::warn(warning);
    }

    fn error(&self, error: &anyhow::Error) {
        output::error(format_args!("{error:#}"));
    }

    fn is_interrupted(&self) -> bool {
        interrupt::is_raised()
    }

    fn clipboard(&self) -> Result<String> {
        clipboard_text()
    }

    /// A remedy, by the name of the option that applies it.
    fn advise(&self, remedy: &Remedy) -> String {
        let option = |legend: &str| {
            let quote = if legend.contains('=') { "'" } else { "" };
            format!("--legend {quote}{legend}{quote}")
        };
        match remedy {
            Remedy::Legend(legend) => format!("{} reads it", option(legend)),
            Remedy::EitherLegend { balanced, usual } => format!(
                "{} gives one goal for each box, and {} keeps the usual meaning",
                option(balanced),
                option(usual)
            ),
            Remedy::OwnLegend => "--legend reads other characters".to_owned(),
            Remedy::MoreMemory => "allow more with --memory".to_owned(),
        }
    }
}

impl InputArgs {
    /// The only selected level. `purpose` names what needs exactly one, such as `--solution`.
    pub(crate) fn open_one(&self, purpose: &str) -> Result<Item> {
        only(self.open(), purpose)
    }
}

/// The only level among these.
pub(crate) fn only(mut items: Items, purpose: &str) -> Result<Item> {
    let item = items.next().context("no level found")??;
    if items.next().transpose()?.is_some() {
        bail!("{purpose} needs exactly one level: choose it with -l");
    }
    Ok(item)
}

/// The levels in some text, as if it were a file of this name.
pub(crate) fn from_text(name: &str, text: &str) -> Result<Vec<Item>> {
    on_grid(None).read_text(name, text).with_context(|| name.to_owned())
}

/// The text on the clipboard.
pub(crate) fn clipboard_text() -> Result<String> {
    const ADVICE: &str =
        "pipe the text in instead, as in `xclip -o | sokosolve` or `pbpaste | sokosolve`";
    #[cfg(feature = "clipboard")]
    if let Ok(mut clipboard) = arboard::Clipboard::new() {
        return clipboard.get_text().map_err(|error| match error {
            arboard::Error::ContentNotAvailable => anyhow!("the clipboard holds no text"),
            error => anyhow!("cannot read the clipboard ({error}); {ADVICE}"),
        });
    }
    Err(anyhow!("there is no clipboard here; {ADVICE}"))
}
