//! `conwaykit identify`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use conwaykit::format::Document;
use conwaykit::{Argument, ErrorKind, Identity};
use serde_json::json;

use crate::files::input::PatternArgs;
use crate::text::numbers;
use crate::text::output::{self, Status, plain};
use crate::work::{EngineArgs, Work};

const EXAMPLES: &str = "\
Examples:
  conwaykit identify r-pentomino
  conwaykit identify gosper-gun --json
  conwaykit identify glider --size 8x12
  conwaykit identify *.rle --timeout 2";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random; several give a line each
    #[arg(value_name = "PATTERN", required = true)]
    patterns: Vec<PathBuf>,
    /// The most generations to run [default: 1e7 on a grid, else 1e5]
    #[arg(long, value_name = "N", value_parser = numbers::count::<u64>)]
    limit: Option<u64>,
    /// Stop work on a pattern after about this long, and say what was seen
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds)]
    timeout: Option<Duration>,
    /// Print one JSON object for each pattern
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: EngineArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let work = Work::start(args.resources.options())?;
    let (mut status, mut failures) = (Status::Done, 0);
    for pattern in &args.patterns {
        match identify(pattern, &args, &work) {
            Ok(true) => {}
            Ok(false) => status = Status::Unknown,
            Err(error) => {
                let from_library = error.downcast_ref::<conwaykit::Error>();
                if args.patterns.len() == 1 || from_library.is_some_and(|error| error.kind() == ErrorKind::Interrupted)
                {
                    return Err(error);
                }
                // One bad file must not hide the verdicts on the rest.
                let arguments = from_library.map_or(&[][..], conwaykit::Error::arguments);
                let (name, message) =
                    (pattern.to_string_lossy(), Argument::advise(format_args!("{error:#}"), arguments, output::flag));
                if args.json {
                    output::print(json!({"result": "error", "message": message, "pattern": name}))?;
                } else {
                    output::print(plain(format_args!("{name}: error: {message}")))?;
                }
                failures += 1;
            }
        }
    }
    anyhow::ensure!(failures == 0, "{failures} of the {} patterns gave an error", args.patterns.len());
    Ok(status)
}

/// Prints what one pattern is, and says whether there was a verdict.
fn identify(pattern: &Path, args: &Args, work: &Work) -> anyhow::Result<bool> {
    let earlier_notes = work.notes().len();
    let document = args.input.load(pattern, work)?;
    let identity = work.watch(|options| document.universe.identify_within(args.limit, args.timeout, options))?;
    let name = pattern.to_string_lossy();
    if args.json {
        let about = json!({"name": document.name, "author": document.author, "comments": document.comments});
        let notes = &work.notes()[earlier_notes..];
        output::print_json(&identity, json!({"pattern": name, "about": about, "seed": document.seed, "notes": notes}))?;
    } else if args.patterns.len() > 1 {
        output::print(plain(format_args!("{name}: {}", identity.to_string().replace('\n', " "))))?;
    } else {
        output::print(as_text(&identity, &document))?;
    }
    Ok(identity.kind.is_some())
}

fn as_text(identity: &Identity, document: &Document) -> String {
    let mut lines = Vec::new();
    match (&document.name, &document.author) {
        (Some(name), Some(author)) => lines.push(plain(format_args!("{name}, by {author}"))),
        (Some(name), None) => lines.push(plain(name)),
        (None, Some(author)) => lines.push(plain(format_args!("By {author}"))),
        (None, None) => {}
    }
    lines.extend(document.comments.iter().map(|comment| format!("  {}", plain(comment))));
    lines.push(identity.to_string());
    if identity.seen.as_ref().is_some_and(|seen| !seen.has_exploded && !seen.timed_out) {
        lines.push("--limit looks further.".to_owned());
    }
    lines.join("\n")
}
