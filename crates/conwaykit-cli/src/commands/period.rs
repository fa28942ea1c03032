//! `conwaykit period`.

use conwaykit::{Fate, Kind};
use serde_json::json;

use crate::files::input::RunArgs;
use crate::text::numbers;
use crate::text::output::{self, Status, grouped};

const EXAMPLES: &str = "\
Examples:
  conwaykit period pulsar
  conwaykit period glider --json
  conwaykit period random --size 30x30 --seed 42";

const HINT: &str = "What grows or sends out ships never repeats as a whole: try conwaykit identify";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The most generations in the transient and the period together [default: 1e7 on a grid, else 1e5]
    #[arg(long, value_name = "N", value_parser = numbers::count::<u64>)]
    limit: Option<u64>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (document, work) = args.run.start()?;
    let limit = args.limit.unwrap_or_else(|| document.universe.default_limit());
    let fate = work.watch(|options| document.universe.fate(Some(limit), options))?;
    let fate = fate.as_ref();
    if args.run.json {
        let mut answer = json!({
            "result": if fate.is_some() { "found" } else { "unknown" },
            "transient": null, "period": null, "displacement": null, "kind": null, "apgcode": null,
        });
        for (key, value) in json!(fate).as_object().into_iter().flatten() {
            answer[key] = value.clone();
        }
        output::print_json(answer, json!({"limit": limit, "seed": document.seed, "notes": work.notes()}))?;
    } else {
        let rule = document.universe.rule();
        let hint = if rule.states() == 2 && rule.range() == 1 { format!("\n{HINT}") } else { String::new() };
        let unknown =
            || format!("Unknown: no cycle within {} generations (--limit looks further){hint}", grouped(limit));
        output::print(fate.map_or_else(unknown, sentence))?;
    }
    Ok(if fate.is_some() { Status::Done } else { Status::Unknown })
}

fn sentence(fate: &Fate) -> String {
    let (kind, (x, y)) = (fate.kind, fate.displacement);
    let moving = if kind == Kind::Spaceship { format!(", displacement ({x}, {y})") } else { String::new() };
    let code = fate.apgcode.as_ref().map(|code| format!(", apgcode {code}")).unwrap_or_default();
    format!("{kind}: period {}, transient {}{moving}{code}", grouped(fate.period), grouped(fate.transient))
}
