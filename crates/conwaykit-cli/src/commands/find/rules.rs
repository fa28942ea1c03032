//! `conwaykit find rule`.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::Kind;
use conwaykit::search::{FoundRule, RuleSearch};
use serde_json::json;

use crate::files::input::PatternArgs;
use crate::text::numbers;
use crate::text::output::{self, Status};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit find rule r-pentomino --kind spaceship --near B3/S23 --changes 2
  conwaykit find rule blinker --kind oscillator --size 5x5

Exit status: 0 found, 1 proved that there is none, 3 unknown at the timeout.";
const SIZE_HELP: &str = "The most rows and columns of any generation [default: 40 more of each than the pattern has]";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("size", |size| size.help(SIZE_HELP)), mut_arg("rule", |rule| rule.requires("near").hide(true)))]
pub struct Args {
    /// A file, - for standard input, a built-in name or an apgcode
    pattern: PathBuf,
    /// still-life, oscillator or spaceship [default: any]
    #[arg(long, value_parser = RuleSearch::kind_named)]
    kind: Option<Kind>,
    /// The rule to stay near [default: every isotropic rule without B0 is tried]
    #[arg(long, value_name = "RULE")]
    near: Option<conwaykit::Rule>,
    /// The most transitions in which a rule may differ from that [default: 2]
    #[arg(long, value_name = "N", value_parser = numbers::count::<u32>)]
    changes: Option<u32>,
    /// The longest period
    #[arg(long, value_name = "G", default_value = "100", value_parser = numbers::positive::<u64>)]
    limit: u64,
    /// The most live cells in any generation
    #[arg(long, value_name = "N", value_parser = numbers::count::<u64>)]
    max_population: Option<u64>,
    /// Stop after about this long
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds)]
    timeout: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: WorkArgs,
}

pub fn run(mut args: Args) -> anyhow::Result<Status> {
    let (work, size) = (Work::start(args.resources.options())?, args.input.size.take());
    let mut search = RuleSearch::new(args.input.load(&args.pattern, &work)?.universe.to_pattern()?);
    (search.kind, search.near, search.changes, search.limit) = (args.kind, args.near, args.changes, args.limit);
    (search.size, search.max_population, search.timeout) = (size.map(|size| size.0), args.max_population, args.timeout);
    let outcome = work.watch(|options| search.run(options))?;
    if args.json {
        output::print_json(&outcome, json!({"notes": work.notes()}))?;
    } else {
        let lines: String = outcome.rules.iter().map(line).collect();
        output::print(format_args!("{}{lines}", outcome.message))?;
    }
    Ok(outcome.result.into())
}

fn line(found: &FoundRule) -> String {
    let (x, y) = found.displacement;
    let moving = if found.kind == Kind::Spaceship { format!(", displacement ({x}, {y})") } else { String::new() };
    format!("\n{:24} {}: period {}{moving}", found.notation(), found.kind, found.period)
}
