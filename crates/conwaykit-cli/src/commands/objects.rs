//! `conwaykit objects`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use conwaykit::{BigUint, Object, Objects, Rect};
use serde_json::{Value, json};

use super::listing;
use crate::input::PatternArgs;
use crate::numbers;
use crate::output::{self, Status, grouped, integer};
use crate::picture::PictureArgs;
use crate::sheet::{Panel, Sheet};
use crate::work::EngineArgs;

const EXAMPLES: &str = "\
Examples:
  conwaykit objects r-pentomino -g 1103
  conwaykit objects acorn -g 5206 -o ash.png
  conwaykit objects gosper-gun -g 100 --json";

/// Without --json, the places of more objects than this are not listed.
const MOST_PLACES: usize = 50;
/// The longest apgcode that labels a picture whole.
const LONGEST_LABEL: usize = 24;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random
    pattern: PathBuf,
    /// How many generations to advance it first
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = numbers::big_count)]
    generations: BigUint,
    /// Draw one of each sort of object, with its name and count: a .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    resources: EngineArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let sheet = args.output.as_deref().map(Sheet::new).transpose()?;
    let work = args.resources.start()?;
    let mut document = args.input.load(&args.pattern, &work)?;
    work.watch(|options| document.universe.advance(args.generations, options))?;
    let found = work.watch(|options| document.universe.objects(options))?;
    let sorts = sorts(&found);
    if args.json {
        let totals = json!({
            "counts": found.counts,
            "unsettled": found.unsettled,
            "generation": integer(document.universe.generation()),
            "seed": document.seed,
        });
        output::print(listing::with_list("objects", found.objects.iter().map(as_json), &totals))?;
    } else {
        output::print(as_text(&found, &sorts))?;
    }
    if let Some(sheet) = sheet {
        let panels: Result<Vec<_>, _> = sorts.iter().take(Sheet::MOST).map(panel).collect();
        sheet.draw_panels(panels?, &args.picture, &work)?;
    }
    Ok(Status::Done)
}

/// The first object of each sort and how many there are, the commonest first.
fn sorts(found: &Objects) -> Vec<(&Object, u64)> {
    let mut seen = HashSet::new();
    let firsts = found.objects.iter().filter(|object| seen.insert(object.apgcode()));
    let mut sorts: Vec<_> = firsts.map(|object| (object, found.counts[object.apgcode()])).collect();
    sorts.sort_by_key(|&(object, count)| (Reverse(count), object.apgcode()));
    sorts
}

fn panel(&(object, count): &(&Object, u64)) -> conwaykit::Result<Panel> {
    let code = object.apgcode();
    let name = object.name().unwrap_or(&code[..code.len().min(LONGEST_LABEL)]);
    let label = format!("{} x {name}", grouped(count));
    Ok(Panel { label, period: object.period(), cells: object.pattern()?.into() })
}

fn as_json(object: &Object) -> Value {
    let (Rect { x, y, width, height }, (right, down)) = (object.bounding_box(), object.displacement());
    json!({
        "apgcode": object.apgcode(),
        "name": object.name(),
        "kind": object.kind().to_string(),
        "x": integer(x),
        "y": integer(y),
        "width": integer(width),
        "height": integer(height),
        "period": object.period(),
        "displacement": {"x": right, "y": down},
    })
}

fn as_text(found: &Objects, sorts: &[(&Object, u64)]) -> String {
    let mut lines = vec![format!("Objects: {}", grouped(found.objects.len()))];
    let names = sorts.iter().filter_map(|(object, _)| object.name());
    let width = names.map(str::len).max().unwrap_or(0);
    for (object, count) in sorts {
        lines.push(format!("{:>9}  {:width$}  {}", grouped(count), object.name().unwrap_or(""), object.apgcode()));
    }
    if found.unsettled > 0 {
        lines.push(format!("Live cells that have not settled: {}", grouped(found.unsettled)));
    }
    if found.objects.len() > MOST_PLACES {
        lines.push("--json gives the place of each.".to_owned());
    } else if !found.objects.is_empty() {
        lines.push(String::new());
        for object in &found.objects {
            lines.push(format!("{}, {}", object.name().unwrap_or(object.apgcode()), object.bounding_box()));
        }
    }
    lines.join("\n")
}
