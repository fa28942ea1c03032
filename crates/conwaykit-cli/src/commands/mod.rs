//! One module for each command. Each parses, calls the library and presents.

mod animate;
mod census;
mod completions;
mod convert;
mod explore;
mod find;
mod identify;
mod ledger;
mod matching;
mod objects;
mod patterns;
mod period;
mod play;
mod run;
mod smallest;
mod soups;
mod widths;

use std::sync::LazyLock;

use crate::text::output::Status;

const AFTER_HELP: &str = "\
Examples:
  conwaykit smallest --rows 3
  conwaykit run gosper-gun -g 1e9
  conwaykit run random --size 2048x2048 --seed 1 -g 1000 -o soup.png
  conwaykit explore

Exit status: 0 done or found, 1 proved that there is none, 2 error,
3 stopped at a limit with no answer, 130 interrupted.";

static LONG_VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{}\nCPU level: {}", env!("CARGO_PKG_VERSION"), conwaykit::Options::new().cpu_level()));

/// Run, analyse, search and explore Conway's Game of Life.
#[derive(clap::Parser)]
#[command(name = "conwaykit", bin_name = "conwaykit", version, long_version = LONG_VERSION.as_str(), after_help = AFTER_HELP)]
// Building every command's options would take longer than a small job does.
#[command(defer = true)]
pub enum Command {
    /// Advance a pattern
    Run(run::Args),
    /// Write a pattern in another format
    Convert(convert::Args),
    /// Say what a pattern is and what becomes of it
    Identify(identify::Args),
    /// Split a pattern into its objects
    Objects(objects::Args),
    /// Find each place where a part stands in a pattern
    Match(matching::Args),
    /// Find the cycle that a pattern falls into
    Period(period::Args),
    /// Follow every state of a small grid
    Census(census::Args),
    /// Find the fewest columns that hold an oscillator
    Smallest(smallest::Args),
    /// Find every number of columns that holds a period
    Widths(widths::Args),
    /// Run many random starts, and count the objects that they leave
    Soups(soups::Args),
    /// Make a GIF, a video or a web page of a pattern's generations
    Animate(animate::Args),
    /// Run a pattern live in the terminal
    Play(play::Args),
    /// Find a pattern to order, or prove that there is none
    Find(find::Args),
    /// Draw and run patterns in a browser
    Explore(explore::Args),
    /// List the built-in patterns
    Patterns(patterns::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

impl Command {
    /// Every command with all its options, for help and completions.
    pub fn described() -> clap::Command {
        let mut whole = <Self as clap::CommandFactory>::command();
        let abouts: Vec<_> = whole.get_subcommands().map(|command| command.get_about().cloned()).collect();
        // The comment on a group of options would take the place of its command's.
        whole.build();
        for (command, about) in whole.get_subcommands_mut().zip(abouts) {
            *command = std::mem::take(command).about(about.unwrap_or_default());
        }
        whole
    }

    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Run(args) => run::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Identify(args) => identify::run(args),
            Self::Objects(args) => objects::run(args),
            Self::Match(args) => matching::run(args),
            Self::Period(args) => period::run(args),
            Self::Census(args) => census::run(args),
            Self::Smallest(args) => smallest::run(args),
            Self::Widths(args) => widths::run(args),
            Self::Soups(args) => soups::run(args),
            Self::Animate(args) => animate::run(args),
            Self::Play(args) => play::run(args),
            Self::Find(args) => find::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Patterns(args) => patterns::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
