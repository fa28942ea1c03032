//! `conwaykit patterns`.

use conwaykit::patterns::{self, BuiltIn};
use serde_json::json;

use crate::output::{self, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  conwaykit patterns\n  conwaykit run pulsar -g 0")]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let all = patterns::all().iter();
    if args.json {
        let entry = |pattern: &BuiltIn| json!({"name": pattern.name, "description": pattern.description});
        output::print(json!({"patterns": all.map(entry).collect::<Vec<_>>()}))?;
    } else {
        let line = |pattern: &BuiltIn| format!("{:16}{}", pattern.name, pattern.description);
        output::print(all.map(line).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(Status::Done)
}
