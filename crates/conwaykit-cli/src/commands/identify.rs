//! `conwaykit identify`.

use std::path::PathBuf;

use conwaykit::Identity;
use conwaykit::format::Document;
use serde_json::{Value, json};

use crate::input::PatternArgs;
use crate::numbers;
use crate::output::{self, Status, integer, plain};
use crate::work::EngineArgs;

const EXAMPLES: &str = "\
Examples:
  conwaykit identify r-pentomino
  conwaykit identify gosper-gun --json
  conwaykit identify glider --size 8x12";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random
    pattern: PathBuf,
    /// The most generations to run [default: 1e7 on a grid, else 1e5]
    #[arg(long, value_name = "N", value_parser = numbers::count::<u64>)]
    limit: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: EngineArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let work = args.resources.start()?;
    let document = args.input.load(&args.pattern, &work)?;
    let limit = args.limit.unwrap_or_else(|| document.universe.default_limit());
    let identity = work.watch(|options| document.universe.identify(Some(limit), options))?;
    if args.json {
        output::print(as_json(&identity, &document, limit))?;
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

fn as_json(identity: &Identity, document: &Document, limit: u64) -> Value {
    let figures = identity.statistics.as_ref();
    let seen = identity.seen.as_ref().map(|seen| {
        json!({
            "generations": seen.generations,
            "population": seen.population.as_ref().map(integer),
            "has_exploded": seen.has_exploded,
            "grows_steadily": seen.grows_steadily,
            "counts": seen.counts,
            "unsettled": seen.unsettled,
        })
    });
    json!({
        "result": if identity.kind.is_some() { "found" } else { "unknown" },
        "kind": identity.kind.map(|kind| kind.to_string()),
        "lifespan": identity.lifespan,
        "period": identity.period,
        "displacement": identity.displacement.as_deref().map(by_axis),
        "every": identity.every,
        "speed": identity.speed(),
        "apgcode": identity.apgcode,
        "name": identity.name,
        "counts": identity.counts,
        "emits": identity.emits,
        "heat": figures.map(|figures| figures.heat),
        "volatility": figures.map(|figures| figures.volatility),
        "least_population": figures.map(|figures| figures.least_population),
        "most_population": figures.map(|figures| figures.most_population),
        "seen": seen,
        "about": {"name": document.name, "author": document.author, "comments": document.comments},
        "rule": identity.rule.to_string(),
        "limit": limit,
        "seed": document.seed,
    })
}

/// The steps under the keys `x`, `y`, `z`, and then `axis4` and so on.
fn by_axis(steps: &[i64]) -> Value {
    let key = |axis: usize| ["x", "y", "z"].get(axis).map_or_else(|| format!("axis{}", axis + 1), ToString::to_string);
    steps.iter().enumerate().map(|(axis, &step)| (key(axis), step)).collect()
}
