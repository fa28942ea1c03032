//! `conwaykit identify`.

use conwaykit::Identity;
use conwaykit::format::Document;
use serde_json::json;

use crate::files::input::RunArgs;
use crate::text::numbers;
use crate::text::output::{self, Status, plain};

const EXAMPLES: &str = "\
Examples:
  conwaykit identify r-pentomino
  conwaykit identify gosper-gun --json
  conwaykit identify glider --size 8x12";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The most generations to run [default: 1e7 on a grid, else 1e5]
    #[arg(long, value_name = "N", value_parser = numbers::count::<u64>)]
    limit: Option<u64>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (document, work) = args.run.start()?;
    let identity = work.watch(|options| document.universe.identify(args.limit, options))?;
    if args.run.json {
        let about = json!({"name": document.name, "author": document.author, "comments": document.comments});
        output::print_json(&identity, json!({"about": about, "seed": document.seed, "notes": work.notes()}))?;
    } else {
        output::print(as_text(&identity, &document))?;
    }
    Ok(if identity.kind.is_some() { Status::Done } else { Status::Unknown })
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
    if identity.seen.as_ref().is_some_and(|seen| !seen.has_exploded) {
        lines.push("--limit looks further.".to_owned());
    }
    lines.join("\n")
}
