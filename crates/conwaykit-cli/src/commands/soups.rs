//! `conwaykit soups`.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use conwaykit::format::{self, Document, Overrides};
use conwaykit::ledger::Ledger;
use conwaykit::soups::{Find, Report, Soups};
use conwaykit::{Options, Rule, Symmetry, Universe};
use serde_json::json;

use crate::commands::ledger::LedgerArgs;
use crate::text::numbers::{self, Size};
use crate::text::output::{self, Status, grouped};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit soups -n 10000 --seed k_test
  conwaykit soups -n 2000 --seed k_test --symmetry D8_1 --rule B36/S23
  conwaykit soups -n 2000 --size 8x32 --density 0.3
  conwaykit soups -n 20000 --seed k_test --shard 1/2 --checkpoint first.json
  conwaykit soups -n 20000 --seed k_test --shard 2/2 --checkpoint second.json
  conwaykit soups --merge first.json second.json";

/// The table shows this many of the commonest objects and of the rarest, and of the other lists.
const COMMONEST: usize = 15;
const RAREST: usize = 15;
const LISTED: usize = 10;
/// A given start whose name is longer is shown by its number.
const LONGEST_NAME: usize = 100;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("merge", |merge| merge.conflicts_with_all(["soups", "from", "seed", "symmetry", "size", "density", "rule"])))]
pub struct Args {
    /// How many soups to run, as 100000 or 1e6 [default: 10000, or all that --from has]
    #[arg(short = 'n', long, value_name = "N", value_parser = numbers::positive::<u64>)]
    soups: Option<u64>,
    /// Run the patterns of this file, or of - for standard input: RLEs, apgcodes or soups' names one after another, a .npy
    /// stack or a zip archive
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "symmetry", "size", "density"])]
    from: Option<PathBuf>,
    /// The text that the soups are made from: soup 7 of k_test opens as soup:k_test7
    #[arg(long, value_name = "TEXT", default_value = Soups::DEFAULT_SEED)]
    seed: String,
    /// C1 (none), C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = Symmetry::for_soups)]
    symmetry: Symmetry,
    /// The random rows and columns of a soup, as 8x32, or 20 for a square
    #[arg(long, value_name = "RxC", default_value = "16x16", value_parser = rows_and_columns)]
    size: [usize; 2],
    /// The chance that a cell is alive
    #[arg(long, value_name = "P", default_value = "0.5")]
    density: f64,
    /// A rule of the plane, such as B36/S23, B3/S2-i34q or 345/2/4 [default: B3/S23, or that of the patterns]
    #[arg(long)]
    rule: Option<Rule>,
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

fn rows_and_columns(text: &str) -> Result<[usize; 2], String> {
    let Size(extents) = numbers::size(text)?;
    match extents[..] {
        [side] => Ok([side, side]),
        [rows, columns] => Ok([rows, columns]),
        _ => Err("a soup has rows and columns, as in 8x32".to_owned()),
    }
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
    if let Some(path) = &args.from {
        let mut ledger = None;
        let read = |options: &Options| {
            (queue_starts(&args, path, &mut ledger, &work, options), options.progress().is_cancelled())
        };
        // A read from the keyboard would outlast Ctrl-C.
        let is_typed = path == Path::new("-") && io::stdin().is_terminal();
        let (outcome, is_cancelled) = if is_typed { work.watch_reading(read) } else { work.watch(read) };
        if (outcome.is_err() || is_cancelled)
            && let Some(ledger) = ledger.take_if(|ledger| ledger.fraction() > 0.0)
        {
            show(ledger.part().report()?)?;
        }
        // Ctrl-C also stops whatever writes to the pipe, so a pattern may have been cut off.
        if is_cancelled {
            output::tell("interrupted");
            return Ok(Status::Interrupted);
        }
        outcome?;
        return args.ledger.run(ledger.context("there is no pattern to run")?, &work, show);
    }
    let search = Soups::new(args.soups.unwrap_or(10_000), &args.seed).with_rule(args.rule.clone().unwrap_or_default());
    let search = search.with_symmetry(args.symmetry).with_size(args.size).with_density(args.density);
    if !args.keep_going
        && let Some(note) = work.watch(|options| search.check_rule(options))?
    {
        work.note(&note);
    }
    args.ledger.run(args.ledger.open(search)?, &work, show)
}

/// Opens a ledger of the starts. Unless it has to know them all, most are run while the rest are being read.
fn queue_starts(
    args: &Args,
    path: &Path,
    ledger: &mut Option<Ledger<Soups>>,
    work: &Work,
    options: &Options,
) -> anyhow::Result<()> {
    let (mut all, mut left, mut noted) = (Vec::<Universe>::new(), args.soups.unwrap_or(u64::MAX), Vec::new());
    let mut take = |Document { universe, notes, .. }| {
        for note in notes {
            if !noted.contains(&note.kind) {
                noted.push(note.kind);
                work.note(&note);
            }
        }
        match ledger {
            Some(ledger) => {
                if ledger.queue(universe)? {
                    ledger.run(options)?;
                }
            }
            None if args.ledger.is_shared() => all.push(universe),
            None => *ledger = Some(args.ledger.open(Soups::of_starts([universe])?)?),
        }
        left -= 1;
        if left == 0 { Err(io::Error::other("enough have been read").into()) } else { Ok(()) }
    };
    let mut overrides = Overrides::default();
    overrides.rule.clone_from(&args.rule);
    let outcome = match path.to_str() {
        Some("-") => format::read_each(io::stdin().lock(), &overrides, options, &mut take).context("standard input"),
        _ => format::load_each(path, &overrides, options, &mut take).map_err(Into::into),
    };
    if left > 0 {
        outcome?;
    }
    if !all.is_empty() {
        *ledger = Some(args.ledger.open(Soups::of_starts(all)?)?);
    }
    Ok(())
}

fn describe(report: &Report, lists_all: bool, seconds: f64) -> Result<String, fmt::Error> {
    let Report { seed, symmetry, rule, finds, .. } = report;
    let shard = report.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let (soups, objects) =
        (grouped(report.soups), grouped(finds.iter().map(|find| u128::from(find.count)).sum::<u128>()));
    let which = match report.size.zip(report.density) {
        Some(([16, 16], 0.5)) => format!("Soups of seed {seed}{shard}, symmetry {symmetry}"),
        Some(([rows, columns], density)) => {
            format!("Soups of seed {seed}{shard}, symmetry {symmetry}, size {rows}x{columns}, density {density}")
        }
        None => format!("Given starts{shard}"),
    };
    let mut text = format!("{which}, rule {rule}: {soups} ({seconds:.2} s)\n");
    writeln!(text, "Objects: {objects}, of {} kinds", grouped(finds.len()))?;

    if lists_all || finds.len() <= COMMONEST + RAREST {
        table(&mut text, "Object", finds)?;
    } else {
        table(&mut text, "Commonest", &finds[..COMMONEST])?;
        table(&mut text, "Rarest", &finds[finds.len() - RAREST..])?;
        let rest = &finds[COMMONEST..finds.len() - RAREST];
        // Among hundreds of still lifes, these are what a search is for.
        let moving: Vec<_> = rest.iter().filter(|find| !find.apgcode.starts_with("xs")).cloned().collect();
        table(&mut text, "Other oscillators, ships and growth", &moving[moving.len().saturating_sub(RAREST)..])?;
        writeln!(text, "\n--all lists every kind.")?;
    }

    if !report.longest_lived.is_empty() {
        writeln!(text, "\n{:>13}  Longest-lived soups", "Generations")?;
    }
    for methuselah in &report.longest_lived {
        writeln!(text, "{:>13}  {}", grouped(methuselah.lifespan), shortened(&methuselah.soup))?;
    }
    let lists = [
        ("grow", report.growing_count, &report.growing),
        ("did not settle", report.unsettled_count, &report.unsettled),
    ];
    for (what, count, names) in lists.into_iter().filter(|list| list.1 > 0) {
        let shown: Vec<_> =
            names.iter().take(if lists_all { usize::MAX } else { LISTED }).map(|name| shortened(name)).collect();
        let more = if count > shown.len() as u64 { ", …" } else { "" };
        writeln!(text, "\nSoups that {what}: {} ({}{more})", grouped(count), shown.join(", "))?;
    }
    if *rule != Rule::life() {
        writeln!(text, "\nOpen these soups with --rule {rule}.")?;
    }
    Ok(text)
}

fn shortened(name: &str) -> String {
    let number = name.strip_prefix("soup:").and_then(|name| name.split_once('/')?.0.parse::<u64>().ok());
    number.filter(|_| name.len() > LONGEST_NAME).map_or_else(|| name.to_owned(), |number| format!("start {number}"))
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
    let speed_width = finds.iter().flat_map(|find| &find.speed).map(|speed| speed.len() + 2).max().unwrap_or(0);
    let speed_title = if speed_width > 0 { "Speed" } else { "" };
    let widths = finds.iter().map(|find| label(find).len()).filter(|&width| width <= WIDEST);
    let width = widths.fold(title.len(), usize::max);
    writeln!(text, "\n{:>13}  {title:width$}  {speed_title:speed_width$}First soup", "Count")?;
    for find in finds {
        let (count, speed, first) =
            (grouped(find.count), find.speed.as_deref().unwrap_or(""), shortened(&find.samples[0]));
        writeln!(text, "{count:>13}  {:width$}  {speed:speed_width$}{first}", label(find))?;
    }
    Ok(())
}
