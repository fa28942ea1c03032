//! `conwaykit census`.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use conwaykit::census::{Census, Class, Report};
use conwaykit::{Topology, duration_text, size_text};

use crate::commands::ledger::LedgerArgs;
use crate::files::input::SetupArgs;
use crate::files::picture::PictureArgs;
use crate::files::sheet::{Panel, Sheet};
use crate::text::numbers::{self, Size};
use crate::text::output::{self, Status, grouped};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit census --size 4x4
  conwaykit census --size 4x4 --cycles
  conwaykit census --size 5x5 --topology box --rule B36/S23 -o sheet.png
  conwaykit census --size 6x6 --shard 1/2 --checkpoint a.json
  conwaykit census --size 6x6 --shard 2/2 --checkpoint b.json
  conwaykit census --merge a.json b.json";

/// Work that will take longer than this is announced.
const LONG: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("merge", |merge| merge.conflicts_with_all(["size", "rule", "topology"])))]
pub struct Args {
    /// Rows and columns, of at most 64 cells in all
    #[arg(long, value_name = "RxC", value_parser = numbers::size)]
    size: Option<Size>,
    #[command(flatten)]
    ledger: LedgerArgs,
    /// Also list every class of cycle, with the number of states that end in it
    #[arg(long)]
    cycles: bool,
    /// Draw the oscillators on a sheet: .png, .svg, or .gif to animate them
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    resources: WorkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let sheet = args.output.as_deref().map(Sheet::new).transpose()?;
    let work = Work::start(args.resources.options())?;
    let show = |report| show(report, sheet.as_ref(), &args, &work);
    if let Some(report) = args.ledger.merged::<Census>()? {
        return show(report);
    }
    let ledger = args.ledger.open(request(&args)?)?;
    let estimate = work.watch(|options| ledger.estimate(options))?;
    if estimate > LONG {
        let advice = if args.ledger.checkpoint.is_none() { "; --checkpoint FILE would keep its progress" } else { "" };
        let time = duration_text(estimate.as_secs_f64());
        work.advise(format_args!("this census will take about {time}{advice}"));
    }
    args.ledger.run(ledger, &work, show)
}

fn request(args: &Args) -> anyhow::Result<Census> {
    let (size, topology, rule) = args.setup.resolve(args.size.as_ref(), Topology::Torus)?;
    let size = size.context("a census needs --size, such as 4x4, or --merge")?;
    let census = Census::new(&size).with_rule(rule).with_topology(topology);
    Ok(if args.cycles { census.with_cycles() } else { census })
}

fn show(mut report: Report, sheet: Option<&Sheet>, args: &Args, work: &Work) -> anyhow::Result<Status> {
    if !args.cycles {
        report.cycles = None;
    }
    if report.transients.is_none() {
        work.advise("a checkpoint of version 1 did not count where the states end; a new census would");
    } else if args.cycles && report.cycles.is_none() {
        work.advise("a checkpoint that was begun without --cycles has no list of them; a new census would");
    }
    output::print(if args.json { serde_json::to_string(&report)? } else { table(&report)? })?;
    if let Some(sheet) = sheet {
        let has_oscillators = report.examples.iter().any(|found| found.period > 1);
        let shown = report.periods.iter().filter(|found| found.period > 1 || !has_oscillators);
        let each = (Sheet::MOST / shown.clone().count().max(1)).max(1);
        let cycles =
            shown.flat_map(|found| found.examples.iter().take(each).map(|grid| Panel::of_cycle(found.period, grid)));
        sheet.draw(cycles, &args.picture, work)?;
    }
    Ok(Status::Done)
}

fn table(report: &Report) -> anyhow::Result<String> {
    let shard = report.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let (size, states) = (size_text(&report.size), grouped(report.states));
    let mut text = format!("{size} {}, rule {}: {states} states{shard}\n\n", report.topology, report.rule);
    writeln!(text, "{:>8} {:>14} {:>12} {:>22} {:>10}", "Period", "Cycles", "Classes", "States ending so", "Share")?;
    for row in &report.periods {
        write!(text, "{:>8} {:>14} {:>12}", grouped(row.period), grouped(row.cycles), grouped(row.classes))?;
        match row.states {
            Some(states) => writeln!(text, " {:>22} {:>10}", grouped(states), share(states, report))?,
            None => writeln!(text, " {:>22}", "not counted")?,
        }
    }
    let oscillators = report.examples.iter().filter(|found| found.period > 1);
    let drawn = oscillators.map(|found| (format!("Period {}", found.period), &found.grid));
    write!(text, "{}", output::side_by_side(drawn))?;

    let starts = &report.record_starts;
    let records = [
        ("Longest transient", report.longest_transient, &starts.longest_transient),
        ("Longest run", report.longest_run, &starts.longest_run),
        ("Longest run to a still life", report.longest_run_to_still, &starts.longest_run_to_still),
    ];
    let starts =
        records.iter().filter_map(|(name, length, start)| Some((format!("{name}: {length}"), start.as_ref()?)));
    write!(text, "{}\nStates that die out: {}", output::side_by_side(starts), grouped(report.die_out))?;
    if let Some(gardens) = report.gardens_of_eden {
        write!(text, "\nGardens of Eden: {}", grouped(gardens))?;
    }
    if let Some(transients) = &report.transients {
        write!(text, "{}", histogram(transients, report)?)?;
    }
    if let Some(classes) = &report.cycles {
        let title = |class: &Class| {
            let (cycles, states) = (grouped(class.count), grouped(class.states));
            format!("Period {}, x{cycles}: {states} states", class.period)
        };
        let drawn = output::side_by_side(classes.iter().map(|class| (title(class), &class.grid)));
        write!(text, "\n\nEach class, with its number of cycles and the states that end in it:\n{}", drawn.trim_end())?;
    }
    Ok(text)
}

/// The transients in at most a dozen ranges.
fn histogram(transients: &[u128], report: &Report) -> anyhow::Result<String> {
    let (mut text, range) = (String::new(), transients.len().div_ceil(12).max(1));
    write!(text, "\n\n{:>12} {:>22} {:>10}", "Transient", "States", "Share")?;
    for (first, counts) in (0..).step_by(range).zip(transients.chunks(range)) {
        let steps = if counts.len() == 1 { first.to_string() } else { format!("{first}-{}", first + counts.len() - 1) };
        let states = counts.iter().sum();
        write!(text, "\n{steps:>12} {:>22} {:>10}", grouped(states), share(states, report))?;
    }
    Ok(text)
}

/// A percentage that shows a small share as small, and not as none.
fn share(states: u128, report: &Report) -> String {
    let percent = 100.0 * states as f64 / report.states.max(1) as f64;
    if states == 0 || percent >= 0.001 { format!("{percent:.3}%") } else { format!("{percent:.1e}%") }
}
