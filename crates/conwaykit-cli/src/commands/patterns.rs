//! `conwaykit patterns`.

use conwaykit::patterns::{self, BuiltIn};
use serde_json::json;

use crate::text::output::{self, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  conwaykit patterns\n  conwaykit run pulsar -g 0")]
pub struct Args {
    /// List the common objects instead, whose names are patterns too, with their apgcodes
    #[arg(long)]
    objects: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (listed, width) = if args.objects { (patterns::objects(), 26) } else { (patterns::all().to_vec(), 16) };
    if args.json {
        let entry = |pattern: &BuiltIn| json!({"name": pattern.name, "description": pattern.description});
        output::print(json!({"patterns": listed.iter().map(entry).collect::<Vec<_>>()}))?;
    } else {
        let line = |pattern: &BuiltIn| format!("{:width$}{}", pattern.name, pattern.description);
        output::print(listed.iter().map(line).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(Status::Done)
}
