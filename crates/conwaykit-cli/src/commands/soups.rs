//! `conwaykit soups`.

use std::fmt::{self, Write};
use std::time::Instant;

use conwaykit::soups::{Find, Report, Soups};
use conwaykit::{Rule, Symmetry};
use serde_json::json;

use crate::commands::ledger::LedgerArgs;
use crate::text::numbers;
use crate::text::output::{self, Status, grouped};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit soups -n 10000 --seed k_test
  conwaykit soups -n 2000 --seed k_test --symmetry D8_1 --rule B36/S23
  conwaykit soups -n 20000 --seed k_test --shard 1/2 --checkpoint first.json
  conwaykit soups -n 20000 --seed k_test --shard 2/2 --checkpoint second.json
  conwaykit soups --merge first.json second.json";

/// The table shows this many of the commonest objects and of the rarest, and of the other lists.
const COMMONEST: usize = 15;
const RAREST: usize = 15;
const LISTED: usize = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("merge", |merge| merge.conflicts_with_all(["soups", "seed", "symmetry", "rule"])))]
pub struct Args {
    /// How many soups to run, as 100000 or 1e6
    #[arg(short = 'n', long, value_name = "N", default_value = "10000", value_parser = numbers::positive::<u64>)]
    soups: u64,
    /// The text that the soups are made from: soup 7 of k_test opens as soup:k_test7
    #[arg(long, value_name = "TEXT", default_value = Soups::DEFAULT_SEED)]
    seed: String,
    /// C1 (none), C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = Symmetry::for_soups)]
    symmetry: Symmetry,
    /// A rule of the plane, such as B36/S23 or B3/S2-i34q
    #[arg(long, default_value = "B3/S23")]
    rule: Rule,
    /// Search even if most soups explode under the rule
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    ledger: LedgerArgs,
    /// List every kind of object, and not only the commonest and the rarest
    #[arg(long)]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: WorkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (work, clock) = (Work::start(args.resources.options())?, Instant::now());
    let show = |report: Report| {
        let seconds = clock.elapsed().as_secs_f64();
        if args.json {
            output::print_json(&report, json!({"seconds": seconds}))?;
        } else {
            output::print(describe(&report, args.all, seconds)?.trim_end())?;
        }
        Ok(Status::Done)
    };
    if let Some(report) = args.ledger.merged::<Soups>()? {
        return show(report);
    }
    let search = Soups::new(args.soups, &args.seed).with_symmetry(args.symmetry).with_rule(args.rule.clone());
    if !args.keep_going
        && let Some(note) = work.watch(|options| search.check_rule(options))?
    {
        work.note(&note);
    }
    args.ledger.run(args.ledger.open(search)?, &work, show)
}

fn describe(report: &Report, lists_all: bool, seconds: f64) -> Result<String, fmt::Error> {
    let Report { seed, symmetry, rule, finds, .. } = report;
    let shard = report.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let (soups, objects) =
        (grouped(report.soups), grouped(finds.iter().map(|find| u128::from(find.count)).sum::<u128>()));
    let mut text = format!("Soups of seed {seed}{shard}, symmetry {symmetry}, rule {rule}: {soups} ({seconds:.2} s)\n");
    writeln!(text, "Objects: {objects}, of {} kinds", grouped(finds.len()))?;

    if lists_all || finds.len() <= COMMONEST + RAREST {
        table(&mut text, "Object", finds)?;
    } else {
        table(&mut text, "Commonest", &finds[..COMMONEST])?;
        table(&mut text, "Rarest", &finds[finds.len() - RAREST..])?;
        let rest = &finds[COMMONEST..finds.len() - RAREST];
        // Among hundreds of still lifes, these are what a search is for.
        let moving: Vec<_> = rest.iter().filter(|find| !find.apgcode.starts_with("xs")).cloned().collect();
        table(&mut text, "Other oscillators and ships", &moving[moving.len().saturating_sub(RAREST)..])?;
        writeln!(text, "\n--all lists every kind.")?;
    }

    if !report.longest_lived.is_empty() {
        writeln!(text, "\n{:>13}  Longest-lived soups", "Generations")?;
    }
    for methuselah in &report.longest_lived {
        writeln!(text, "{:>13}  {}", grouped(methuselah.lifespan), methuselah.soup)?;
    }
    if report.unsettled_count > 0 {
        let shown = if lists_all { report.unsettled.len() } else { report.unsettled.len().min(LISTED) };
        let more = if report.unsettled_count > shown as u64 { ", …" } else { "" };
        let (count, names) = (grouped(report.unsettled_count), report.unsettled[..shown].join(", "));
        writeln!(text, "\nSoups that grow for ever or did not settle: {count} ({names}{more})")?;
    }
    if *rule != Rule::life() {
        writeln!(text, "\nOpen these soups with --rule {rule}.")?;
    }
    Ok(text)
}

fn table(text: &mut String, title: &str, finds: &[Find]) -> fmt::Result {
    /// A longer apgcode sticks out, so that one large object does not widen every row.
    const WIDEST: usize = 44;
    if finds.is_empty() {
        return Ok(());
    }
    let label = |find: &Find| match find.name {
        Some(name) => format!("{} ({name})", find.apgcode),
        None => find.apgcode.clone(),
    };
    let widths = finds.iter().map(|find| label(find).len()).filter(|&width| width <= WIDEST);
    let width = widths.fold(title.len(), usize::max);
    writeln!(text, "\n{:>13}  {title:width$}  First soup", "Count")?;
    for find in finds {
        writeln!(text, "{:>13}  {:width$}  {}", grouped(find.count), label(find), find.samples[0])?;
    }
    Ok(())
}
