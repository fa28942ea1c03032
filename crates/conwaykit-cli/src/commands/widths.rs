//! `conwaykit widths`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use conwaykit::format::save_with;
use conwaykit::render::ImageFormat;
use conwaykit::riddle::{Family, WidthSet, WidthTable, Widths};
use conwaykit::{Options, Rule, Topology};

use crate::files::input::{SetupArgs, rule_and_topology};
use crate::files::picture::writable_format;
use crate::text::numbers;
use crate::text::output::{self, Status};
use crate::work::WorkArgs;

const EXAMPLES: &str = "\
Examples:
  conwaykit widths --rows 3 --period 7
  conwaykit widths --rows 3 -o widths.png
  conwaykit widths --rows 4 --period 3 --topology box --rule HighLife";

const MOST_WITNESSES_SHOWN: usize = 6;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The number of rows
    #[arg(long, value_name = "N", default_value = "3", value_parser = numbers::positive::<usize>)]
    rows: usize,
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    resources: WorkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let overrides = args.setup.overrides(None)?;
    anyhow::ensure!(overrides.size.is_none(), "the size is what widths looks for, so the rule takes no grid suffix");
    let (rule, topology) = rule_and_topology(&overrides, Topology::Torus);
    let mut question = Widths::new(args.rows).with_rule(rule).with_topology(topology);
    if let Some(timeout) = args.timeout {
        question = question.with_timeout(timeout);
    }
    let (format, work) = (args.output.as_deref().map(writable_format).transpose()?, args.resources.start()?);
    let save_chart = |draw: &dyn Fn(ImageFormat, &mut dyn Write, &Options) -> conwaykit::Result<()>| {
        let Some((path, format)) = args.output.as_deref().zip(format) else { return Ok(()) };
        work.watch(|options| save_with(path, |out| draw(format, out, options)))
    };

    let Some(period) = args.period else {
        let table = work.watch(|options| question.table(options))?;
        output::print(if args.json { serde_json::to_string(&table)? } else { table_text(&table) })?;
        if table.periods.is_empty() {
            return Ok(Status::Unknown);
        }
        save_chart(&|format, out, options| table.draw(args.chart_columns, format, out, options))?;
        return Ok(Status::Done);
    };
    let widths = work.watch(|options| question.of_period(period, options))?;
    output::print(if args.json { serde_json::to_string(&widths)? } else { period_text(&widths) })?;
    if widths.stopped.is_none() {
        save_chart(&|format, out, options| widths.draw(args.chart_columns, format, out, options))?;
    }
    Ok(widths.result.into())
}

fn heading(topology: Topology, rows: usize, rule: &Rule) -> String {
    format!("A {topology} of {rows} {}, rule {rule}\n", if rows == 1 { "row" } else { "rows" })
}

fn table_text(table: &WidthTable) -> String {
    let mut text = heading(table.topology, table.rows, &table.rule);
    text.extend(table.periods.iter().map(|widths| format!("period {}: {widths}\n", widths.period)));
    if let Some(why) = &table.stopped {
        let next = table.periods.last().map_or(2, |widths| widths.period + 1);
        text += &format!("period {next}: unknown, as {why}");
    }
    text.trim_end().to_owned()
}

fn period_text(widths: &WidthSet) -> String {
    let mut text = heading(widths.topology, widths.rows, &widths.rule);
    text += &format!("period {}: {widths}", widths.period);
    if let Some(why) = &widths.stopped {
        return format!("{text}, as {why}");
    }
    let fits = |family: &&Family| output::fits_screen(widths.rows, family.first);
    let shown: Vec<&Family> = widths.families.iter().filter(fits).take(MOST_WITNESSES_SHOWN).collect();
    let title = |columns| format!("{columns} {}", if columns == 1 { "column" } else { "columns" });
    text += "\n";
    text += &output::side_by_side(shown.iter().map(|family| (title(family.first), &family.witness)));
    if shown.len() < widths.families.len() {
        text += &format!("\n--json has every family of widths with its witness: {} in all", widths.families.len());
    }
    text.trim_end().to_owned()
}
