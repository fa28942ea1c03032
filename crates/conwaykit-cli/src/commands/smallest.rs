//! `conwaykit smallest`.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::riddle::{Answer, Smallest};

use crate::commands::widths::GridArgs;
use crate::files::picture::PictureArgs;
use crate::files::sheet::{Panel, Sheet};
use crate::text::numbers;
use crate::text::output::{self, Status};
use crate::work::Work;

const EXAMPLES: &str = "\
Examples:
  conwaykit smallest --rows 3
  conwaykit smallest --rows 3 --period 7 -o seven.gif
  conwaykit smallest --rows 4 --topology box --rule HighLife";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true, next_display_order = 1)]
pub struct Args {
    /// Accept only oscillators of exactly this period
    #[arg(long, value_name = "P", value_parser = numbers::count::<u64>)]
    period: Option<u64>,
    /// The widest grid to try
    #[arg(long, value_name = "N", default_value = "30", value_parser = numbers::positive::<usize>)]
    max_columns: usize,
    /// Stop after about this long
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds)]
    timeout: Option<Duration>,
    /// Animate the oscillators in a .gif, or draw them in a .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let request = args.grid.request("smallest", args.timeout)?;
    let question = Smallest { request, period: args.period, max_columns: args.max_columns };
    let (sheet, work) =
        (args.output.as_deref().map(Sheet::new).transpose()?, Work::start(args.grid.resources.options())?);
    let answer = work.watch(|options| question.run(options))?;

    output::print(if args.grid.json { serde_json::to_string(&answer)? } else { text(&answer) })?;
    if let Some(sheet) = sheet.filter(|_| answer.columns.is_some()) {
        sheet.draw(
            answer.oscillators.iter().map(|found| Panel::of_cycle(found.period, &found.grid)),
            &args.picture,
            &work,
        )?;
    }
    Ok(answer.result.into())
}

fn text(answer: &Answer) -> String {
    let Answer { rows, topology, rule, ruled_out, .. } = answer;
    let sought = answer.period.map_or("oscillator".to_owned(), |period| format!("oscillator of period {period}"));
    let widths: Vec<_> = (1..=*ruled_out).map(|columns| columns.to_string()).collect();
    let mut text = format!("A {topology} of {rows} rows, rule {rule}\n");
    if answer.none_at_any_width {
        text += &format!("No {sought}: there is none at any width\n");
    } else if !widths.is_empty() {
        text += &format!("No {sought} with these numbers of columns: {}\n", widths.join(", "));
    }
    if let Some(columns) = answer.beyond {
        text += &format!("The smallest has {columns} columns; --max-columns {columns} shows it\n");
    }
    if let Some(why) = &answer.stopped {
        text += &format!("Unknown from {} columns: {why}", ruled_out + 1);
    }
    if let Some(columns) = answer.columns {
        let (count, more) =
            (answer.oscillators.len(), if answer.complete { "" } else { " (the list is not complete)" });
        let cycles = if count == 1 { "cycle" } else { "cycles" };
        text += &format!("Smallest: {columns} columns, with {count} {cycles}{more}\n");
        let titled = answer.oscillators.iter().map(|found| (format!("Period {}", found.period), &found.grid));
        text += &output::side_by_side(titled);
    }
    text.trim_end().to_owned()
}
