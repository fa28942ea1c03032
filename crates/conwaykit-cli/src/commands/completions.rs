//! `conwaykit completions`.

use std::io::{self, Write};

use crate::text::output::Status;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(conwaykit completions bash)
  conwaykit completions fish > ~/.config/fish/completions/conwaykit.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    // The generator panics if it cannot write, so it is not given the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Command::described(), "conwaykit", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
