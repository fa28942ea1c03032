//! `conwaykit play`.

mod camera;
mod player;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::files::input::PatternArgs;
use crate::text::output::Status;
use crate::work::{EngineArgs, Work};
use player::Player;

const EXAMPLES: &str = "\
Examples:
  conwaykit play gosper-gun
  conwaykit play random --size 200x300 --paused -o soup.rle

Keys: space pauses, n steps, + and - change the speed, the arrows move the cursor, h j k l pan,
i and o zoom in and out, f fits, t toggles the cell under the cursor, s saves, q quits.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random
    pattern: PathBuf,
    /// Where the s key saves [default: a new file, generation-N.rle]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: EngineArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    anyhow::ensure!(
        io::stdout().is_terminal(),
        "play needs a terminal: use 'conwaykit run' to print or save generations"
    );
    if let Some(path) = &args.output {
        conwaykit::format::Format::from_path(path).and_then(|_| conwaykit::check_writable(path))?;
    }
    let work = Work::start(args.resources.options())?;
    let document = args.input.load(&args.pattern, &work)?;
    work.interact(|options| {
        let mut player = Player::new(document, args.output, !args.paused, options)?;
        // After a panic, the hook that `try_init` sets gives the terminal back.
        let outcome = ratatui::try_init().map_err(Into::into).and_then(|mut terminal| player.run(&mut terminal));
        ratatui::restore();
        outcome
    })
}
