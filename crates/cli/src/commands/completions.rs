use std::io::{self, Write};

use crate::Status;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  vkreel completions bash > ~/.local/share/bash-completion/completions/vkreel
  vkreel completions fish > ~/.config/fish/completions/vkreel.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

/// `command` is the whole command line's definition.
pub fn run(args: Args, mut command: clap::Command) -> anyhow::Result<Status> {
    // The generator panics if it cannot write, so it does not get the pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "vkreel", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
