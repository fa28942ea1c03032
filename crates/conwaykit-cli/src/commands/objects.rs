//! `conwaykit objects`.

use std::path::PathBuf;

use conwaykit::{BigUint, Object, Objects};
use serde_json::json;

use crate::files::input::RunArgs;
use crate::files::picture::PictureArgs;
use crate::files::sheet::{Panel, Sheet};
use crate::text::numbers;
use crate::text::output::{self, Status, grouped, integer};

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
    /// How many generations to advance it first
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = numbers::big_count)]
    generations: BigUint,
    /// Draw one of each sort of object, with its name and count: a .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let sheet = args.output.as_deref().map(Sheet::new).transpose()?;
    let (mut document, work) = args.run.start()?;
    work.watch(|options| document.universe.advance(args.generations, options))?;
    let found = work.watch(|options| document.universe.objects(options))?;
    if args.run.json {
        let generation = integer(document.universe.generation());
        output::print_json(&found, json!({"generation": generation, "seed": document.seed, "notes": work.notes()}))?;
    } else {
        output::print(as_text(&found))?;
    }
    if let Some(sheet) = sheet {
        let panels: Result<Vec<_>, _> = found.groups().iter().take(Sheet::MOST).map(|group| panel(group)).collect();
        sheet.draw(panels?, &args.picture, &work)?;
    }
    Ok(Status::Done)
}

fn panel(group: &[&Object]) -> conwaykit::Result<Panel> {
    let (object, code) = (group[0], group[0].apgcode());
    let name = object.name().unwrap_or(&code[..code.len().min(LONGEST_LABEL)]);
    let label = format!("{} x {name}", grouped(group.len()));
    Ok(Panel { label, period: object.period(), cells: object.pattern()?.into() })
}

fn as_text(found: &Objects) -> String {
    let mut lines = vec![format!("Objects: {}", grouped(found.objects.len()))];
    let groups = found.groups();
    let width = groups.iter().filter_map(|group| group[0].name()).map(str::len).max().unwrap_or(0);
    for group in groups {
        let (object, count) = (group[0], group.len());
        lines.push(format!("{:>9}  {:width$}  {}", grouped(count), object.name().unwrap_or(""), object.apgcode()));
    }
    if found.unsettled > 0 {
        lines.push(format!("Live cells that have not settled: {}", grouped(found.unsettled)));
    }
    if !found.split {
        lines.push("One of these has not been split into objects, and may be several.".to_owned());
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
