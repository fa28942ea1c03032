//! `conwaykit widths`.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::Topology;
use conwaykit::format::save_with;
use conwaykit::riddle::{Family, WidthSet, WidthTable, Widths};

use crate::files::input::SetupArgs;
use crate::files::picture::writable_format;
use crate::text::numbers;
use crate::text::output::{self, Status};
use crate::work::{Work, WorkArgs};

const EXAMPLES: &str = "\
Examples:
  conwaykit widths --rows 3 --period 7
  conwaykit widths --rows 3 -o widths.png
  conwaykit widths --rows 4 --period 3 --topology box --rule HighLife";

const MOST_WITNESSES_SHOWN: usize = 6;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true, next_display_order = 1)]
pub struct Args {
    /// The exact period [default: a table of the periods from 2 upwards]
    #[arg(long, value_name = "P", value_parser = numbers::positive::<u64>)]
    period: Option<u64>,
    /// Stop after about this long [default: 120 for a period, 5 for a table]
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds)]
    timeout: Option<Duration>,
    /// Draw periods against widths in a .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The widest grid in that chart, up to 1000
    #[arg(long, value_name = "N", default_value = "60", value_parser = numbers::positive::<usize>, requires = "output")]
    chart_columns: usize,
    #[command(flatten)]
    grid: GridArgs,
}

/// The options that `smallest` has too.
#[derive(clap::Args)]
pub struct GridArgs {
    /// The number of rows
    #[arg(long, value_name = "N", default_value = "3", value_parser = numbers::positive::<usize>, display_order = 0)]
    rows: usize,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    pub resources: WorkArgs,
}

impl GridArgs {
    pub fn request(&self, command: &str, timeout: Option<Duration>) -> anyhow::Result<Widths> {
        let (size, topology, rule) = self.setup.resolve(None, Topology::Torus)?;
        anyhow::ensure!(size.is_none(), "the size is what {command} looks for, so the rule takes no grid suffix");
        Ok(Widths { rows: self.rows, topology, rule, timeout })
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let request = args.grid.request("widths", args.timeout)?;
    let (format, work) =
        (args.output.as_deref().map(writable_format).transpose()?, Work::start(args.grid.resources.options())?);
    let (status, periods) = if let Some(period) = args.period {
        let widths = work.watch(|options| request.of_period(period, options))?;
        output::print(if args.grid.json { serde_json::to_string(&widths)? } else { period_text(&widths) })?;
        (widths.result.into(), vec![widths])
    } else {
        let table = work.watch(|options| request.table(options))?;
        output::print(if args.grid.json { serde_json::to_string(&table)? } else { table_text(&table) })?;
        (if table.periods.is_empty() { Status::Unknown } else { Status::Done }, table.periods)
    };
    if let Some((path, format)) = args.output.zip(format).filter(|_| status != Status::Unknown) {
        work.watch(|options| save_with(path, |out| request.draw(&periods, args.chart_columns, format, out, options)))?;
    }
    Ok(status)
}

fn table_text(table: &WidthTable) -> String {
    let mut text = format!("{}\n", table.request);
    text.extend(table.periods.iter().map(|widths| format!("period {}: {}\n", widths.period, widths.summary)));
    if let Some(why) = &table.stopped {
        let next = table.periods.last().map_or(2, |widths| widths.period + 1);
        text += &format!("period {next}: unknown, as {why}");
    }
    text.trim_end().to_owned()
}

fn period_text(widths: &WidthSet) -> String {
    let mut text = format!("{}\nperiod {}: {}", widths.request, widths.period, widths.summary);
    if let Some(why) = &widths.stopped {
        return format!("{text}, as {why}");
    }
    let fits = |family: &&Family| output::fits_screen(widths.request.rows, family.first);
    let shown: Vec<&Family> = widths.families.iter().filter(fits).take(MOST_WITNESSES_SHOWN).collect();
    let title = |columns| format!("{columns} {}", if columns == 1 { "column" } else { "columns" });
    text += "\n";
    text += &output::side_by_side(shown.iter().map(|family| (title(family.first), &family.witness)));
    if shown.len() < widths.families.len() {
        text += &format!("\n--json has every family of widths with its witness: {} in all", widths.families.len());
    }
    text.trim_end().to_owned()
}
