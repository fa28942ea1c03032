//! `conwaykit explore`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use conwaykit_web::Explorer;

use crate::files::input::PatternArgs;
use crate::text::output::{self, Status};
use crate::work::{EngineArgs, Work};

const EXAMPLES: &str = "\
Examples:
  conwaykit explore
  conwaykit explore gosper-gun
  conwaykit explore random --size 1024x1024 --port 8080 --no-open

The first line of output is the address. It holds a token, so whoever has it controls the explorer.";

/// How long a browser has to read the file that sends it to the explorer.
const BROWSER_START: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random [default: no cells]
    pattern: Option<PathBuf>,
    /// The port to listen on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: EngineArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let work = Work::start(args.resources.options())?;
    let document = args.input.load_or_empty(args.pattern.as_deref(), &work)?;
    let explorer = Explorer::bind(Some(document), args.port.unwrap_or(0), &args.resources.options())?;
    let address = explorer.address();
    output::print(&address)?;
    output::tell("The explorer is at that address. Ctrl-C stops it.");
    if !args.no_open {
        // Some openers return only when the browser closes.
        let advise = || output::notes(["no browser could be started, so open the address yourself"]);
        let opener = thread::Builder::new().spawn(move || open_browser(&address).unwrap_or_else(|_| advise()));
        if opener.is_err() {
            advise();
        }
    }
    explorer.serve()?;
    Ok(Status::Done)
}

/// Other users can read a browser's command line, so the token goes in a file that only this user can.
fn open_browser(address: &str) -> io::Result<()> {
    let mut file = tempfile::Builder::new().prefix("conwaykit-").suffix(".html").tempfile()?;
    writeln!(file, r#"<!doctype html><meta http-equiv="refresh" content="0; url={address}">"#)?;
    open::that(file.path())?;
    thread::sleep(BROWSER_START);
    Ok(())
}
