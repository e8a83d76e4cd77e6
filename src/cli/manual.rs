//! Shell completions and manual pages, generated from the arguments.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;

use super::exit::Exit;
use super::{output, usage};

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

pub(crate) fn completions(args: &CompletionArgs, mut command: Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "sokosolve", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Exit::Success)
}

pub(crate) fn page(args: &PageArgs, command: Command) -> Result<Exit> {
    let command = command.after_help(usage::closing_text());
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
