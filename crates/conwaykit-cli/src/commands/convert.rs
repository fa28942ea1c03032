//! `conwaykit convert`.

use std::path::PathBuf;

use serde_json::json;

use crate::files::input::PatternArgs;
use crate::files::save::FormatArgs;
use crate::files::transform::TransformArgs;
use crate::text::describe;
use crate::text::output::{self, Status};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit convert gosper-gun gun.rle
  conwaykit convert gun.rle gun.mc.gz
  conwaykit convert random soup.npy --size 64x64x64 --seed 1
  conwaykit convert glider pair.rle --rotate 2 --shift 20,19 --union glider
  conwaykit convert xq4_6frc - --format cells";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random
    pattern: PathBuf,
    /// The file to write, or - for standard output; .gz at its end packs it
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    transform: TransformArgs,
    #[command(flatten)]
    resources: WorkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let target = args.format.optional_target(Some(&args.file), args.json)?;
    let work = Work::start(args.resources.options())?;
    let mut document = args.input.load(&args.pattern, &work)?;
    target.iter().try_for_each(|target| target.check(&document))?;
    document.universe = args.transform.apply(document.universe, &args.input.finding_rules(), &work)?;
    target.iter().try_for_each(|target| target.save_copy(&document, &work))?;
    if args.json {
        let more = json!({"file": args.file.to_string_lossy(), "notes": work.notes()});
        output::print_json(describe::json(&document), more)?;
    }
    Ok(Status::Done)
}
