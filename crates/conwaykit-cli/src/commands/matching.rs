//! `conwaykit match`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use conwaykit::Matching;
use serde_json::json;

use crate::files::input::{self, PatternArgs};
use crate::text::numbers;
use crate::text::output::{self, Status, grouped};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit match gosper-gun block
  conwaykit match ash.rle glider --orientations --phases";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// Where to look: a file, - for standard input, a built-in name, an apgcode, or random
    pattern: PathBuf,
    /// What to look for: a file, a built-in name or an apgcode
    part: PathBuf,
    /// Find the part turned or mirrored too
    #[arg(long)]
    orientations: bool,
    /// Find the part in its other phases too
    #[arg(long)]
    phases: bool,
    /// No other live cell may be within this many cells of the part's
    #[arg(long, value_name = "N", default_value = "1", value_parser = numbers::count::<u32>)]
    halo: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: WorkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let work = Work::start(args.resources.options())?;
    let document = args.input.load(&args.pattern, &work)?;
    let mut overrides = args.input.finding_rules();
    // The layers of an apgcode mean nothing without a rule.
    overrides.default_rule = Some(document.universe.rule().clone()).filter(|rule| rule.states() > 2);
    let part = input::load_on_plane(&args.part, &overrides, &work)?;
    let matching = Matching { orientations: args.orientations, phases: args.phases, halo: args.halo };
    let matches = work.watch(|options| document.universe.matches(&part, &matching, options))?;
    if args.json {
        let answer = BTreeMap::from([("matches", &matches)]);
        output::print_json(answer, json!({"seed": document.seed, "notes": work.notes()}))?;
    } else {
        let mut lines = vec![format!("Matches: {}", grouped(matches.len()))];
        lines.extend(matches.iter().map(|at| format!("({}, {}) {}, phase {}", at.x, at.y, at.orientation, at.phase)));
        output::print(lines.join("\n"))?;
    }
    Ok(if matches.is_empty() { Status::None } else { Status::Done })
}
