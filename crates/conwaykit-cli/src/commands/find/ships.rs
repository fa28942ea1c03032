//! `conwaykit find spaceship`, which seeks a ship of any length unless it is given a box.

use std::ops::Bound;

use anyhow::{Context, bail, ensure};
use conwaykit::search::{Method, Verdict};
use conwaykit::ships::{Report, Ship, Ships, Speed};
use conwaykit::{ErrorKind, Topology, Universe};
use serde_json::json;

use super::CycleArgs;
use crate::commands::ledger::LedgerArgs;
use crate::files::save::Target;
use crate::text::numbers;
use crate::text::output::{self, Status};
use crate::work::Work;

const EXAMPLES: &str = "\
Examples:
  conwaykit find spaceship --speed c/4d
  conwaykit find spaceship --speed 2c/5 --width 15 --symmetry gutter -o ship.rle
  conwaykit find spaceship --speed c/3 --width 10..16 --symmetry mirror --all --timeout 5
  conwaykit find spaceship --size 6x16 --period 3 --shift 0,1

With --size or --template the ship must fit that box. Otherwise it may have any length.

Exit status: 0 found, 1 proved that there is none, 3 unknown at the timeout.";

/// The text shows so many ships, and JSON and files have them all.
const SHOWN: usize = 12;

#[derive(clap::Args)]
#[group(id = "ships")]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("symmetry", |symmetry| symmetry.help(
    "C1, mirror, gutter or glide [default: each in turn]; in a box C1, C2, D2+, D2x and so on"
)))]
#[command(mut_arg("all", |all| all.help("Go on to further ships; in a box, list every one")))]
#[command(mut_arg("size", |size| size.conflicts_with_all(["width", "shard", "checkpoint", "merge"])))]
#[command(mut_arg("template", |template| template.conflicts_with_all(["width", "shard", "checkpoint", "merge"])))]
#[command(mut_arg("merge", |merge| {
    merge.conflicts_with_all(["speed", "period", "shift", "width", "symmetry", "rule", "all", "timeout"])
}))]
pub struct Args {
    /// As c/4 or 2c/5, which travel up, or c/4d, which travels up and left. 2c/4 has period 4 exactly
    #[arg(long, conflicts_with_all = ["period", "shift"])]
    speed: Option<Speed>,
    /// The width of the strip that holds every phase: 13, or 9..15 for each in turn [default: ever wider]
    #[arg(long, value_name = "W", value_parser = widths)]
    width: Option<(Bound<usize>, Bound<usize>)>,
    #[command(flatten)]
    pub(super) cycle: CycleArgs,
    #[command(flatten, next_help_heading = "Long searches")]
    ledger: LedgerArgs,
}

fn widths(text: &str) -> Result<(Bound<usize>, Bound<usize>), String> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let bound =
        |text: &str| if text.is_empty() { Ok(Bound::Unbounded) } else { numbers::positive(text).map(Bound::Included) };
    Ok((bound(least)?, bound(most.trim_start_matches('='))?))
}

impl Args {
    pub(super) fn has_box(&self) -> bool {
        self.cycle.size.is_some() || self.cycle.common.template.is_some()
    }

    /// The period, and the move in that time.
    pub(super) fn motion(&self) -> anyhow::Result<(u64, (i64, i64))> {
        let of_speed = self.speed.map(|speed| (speed.period().into(), speed.displacement()));
        of_speed
            .or(self.cycle.period.zip(self.cycle.shift))
            .context("a spaceship needs --speed, or --period and --shift")
    }

    fn request(&self) -> anyhow::Result<Ships> {
        let (period, shift) = self.motion()?;
        let (size, topology, rule) = self.cycle.setup.resolve(None, Topology::Plane)?;
        ensure!(
            size.is_none() && topology == Topology::Plane,
            "a ship of any length is on the plane; a grid needs --size"
        );
        let symmetry = self.cycle.common.symmetry.as_deref().map(str::parse).transpose()?;
        let search = Ships::new(Speed::new(period, shift)?).with_rule(rule).with_symmetry(symmetry);
        Ok(search
            .with_widths(self.width.unwrap_or((Bound::Unbounded, Bound::Unbounded)))
            .with_all(self.cycle.common.all))
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let common = &args.cycle.common;
    if common.population.is_some() || common.minimal || common.method != Method::Auto {
        bail!("--population, --minimal and --method are for a search in a box, which needs --size");
    }
    let target = common.format.optional_target(common.output.as_deref(), common.json)?;
    let work = Work::start(common.resources.options())?;
    let show = |report: &Report| show(report, common.json, target.as_ref(), &work);
    if let Some(report) = args.ledger.merged::<Ships>()? {
        return show(&report);
    }
    let mut ledger = args.ledger.open(args.request()?)?;
    let outcome = work.watch(|options| ledger.run_for(common.timeout, options));
    let report = match &outcome {
        Ok(report) => report,
        Err(_) => &ledger.part().report()?,
    };
    // Whatever has stopped it, what it has found is shown.
    let status = if outcome.is_ok() || report.states > 0 { show(report)? } else { Status::Unknown };
    let is_saved =
        outcome.as_ref().err().is_none_or(|error| matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::TooLarge));
    if let Some(path) = args.ledger.checkpoint.as_ref().filter(|_| is_saved && !report.complete) {
        output::tell(format_args!("saved in {}; the same command carries on", path.display()));
    }
    outcome?;
    Ok(status)
}

fn show(report: &Report, json: bool, target: Option<&Target>, work: &Work) -> anyhow::Result<Status> {
    let ships = &report.solutions;
    // The ships are shown even if they cannot be saved.
    let saved = match target.filter(|_| !ships.is_empty()) {
        Some(target) => {
            let all: Vec<Universe> = ships.iter().map(|ship| ship.pattern.clone().into()).collect();
            let longest = ships.iter().flat_map(|ship| ship.cells.size()).max().unwrap_or(&0);
            // Another phase may be longer than the one that is kept.
            target.save_all(&all, &[longest + 2 * report.period as usize], work)
        }
        None => Ok(()),
    };
    if json {
        output::print_json(report, json!({"notes": work.notes()}))?;
    } else if target.is_some_and(|target| target.sink.is_stdout()) {
        output::tell(&report.message);
    } else {
        output::print(describe(report).trim_end())?;
    }
    saved?;
    Ok(report.result.into())
}

fn describe(report: &Report) -> String {
    let mut text = format!("{}\n", report.message);
    for Ship { population, width, apgcode, cells, .. } in report.solutions.iter().take(SHOWN) {
        let name = apgcode.as_deref().unwrap_or("no apgcode");
        text += &output::side_by_side([(format!("{population} cells, width {width}, {name}"), cells)].into_iter());
    }
    if report.solutions.len() > SHOWN {
        text += &format!("\nThese are the smallest {SHOWN}; -o and --json give them all.\n");
    }
    if let Some(partial) = report.partial.as_ref().filter(|_| report.result == Verdict::Unknown) {
        text += &output::side_by_side([("The longest partial ship".to_owned(), partial)].into_iter());
    }
    text
}
