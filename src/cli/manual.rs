//! Shell completions and manual pages, generated from the arguments.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::exit::Exit;
use super::{Cli, EXAMPLES, EXIT_CODES, output};

#[derive(clap::Args, Debug)]
pub(crate) struct CompletionArgs {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

#[derive(clap::Args, Debug)]
pub(crate) struct PageArgs {
    /// Write a page for each command into this directory instead
    #[arg(long, value_name = "DIRECTORY")]
    into: Option<PathBuf>,
}

pub(crate) fn completions(args: &CompletionArgs) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sokosolve", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Exit::Success)
}

pub(crate) fn page(args: &PageArgs) -> Result<Exit> {
    // A manual page has no place before its name.
    let command =
        Cli::command().before_help(None).after_help(format!("{EXAMPLES}\n\n{EXIT_CODES}"));
    if let Some(directory) = &args.into {
        std::fs::create_dir_all(directory)
            .and_then(|()| clap_mangen::generate_to(command, directory))
            .with_context(|| format!("cannot write into {}", directory.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        output::print(&String::from_utf8(page)?)?;
    }
    Ok(Exit::Success)
}
