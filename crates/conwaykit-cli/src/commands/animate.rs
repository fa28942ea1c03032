//! `conwaykit animate`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use conwaykit::BigUint;
use conwaykit::render::{Animation, ImageFormat};
use serde_json::json;

use crate::files::input::RunArgs;
use crate::files::picture::PictureArgs;
use crate::files::sink::Sink;
use crate::text::numbers;
use crate::text::output::{self, Status};

const EXAMPLES: &str = "\
Examples:
  conwaykit animate conway --frames 30 -o conway.gif
  conwaykit animate random --size 256x256 --seed 1 --frames 1000 --delay 20 -o soup.gif
  conwaykit animate acorn --frames 200 --step 10 --window -150,-100,300,200 -o acorn.gif
  conwaykit animate r-pentomino --frames 120 --step 10 --window ash --colour-by trail --counter -o r.gif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The GIF file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many generations to show, starting with the pattern itself
    #[arg(long, value_name = "N", default_value = "100", value_parser = numbers::positive::<u64>)]
    frames: u64,
    /// Extra copies of the first frame
    #[arg(long, value_name = "N", default_value = "5", value_parser = numbers::count::<u64>)]
    hold: u64,
    /// How long each frame is shown, in milliseconds; the least that a GIF can do is 20
    #[arg(long, value_name = "MS", default_value = "100", value_parser = numbers::count::<u64>)]
    delay: u64,
    /// Generations from each frame to the next
    #[arg(long, value_name = "N", default_value = "1", value_parser = numbers::positive::<BigUint>)]
    step: BigUint,
    /// Write the generation in each frame
    #[arg(long)]
    counter: bool,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let file = args.output.display();
    let is_gif = ImageFormat::from_path(&args.output).ok() == Some(ImageFormat::Gif);
    let is_stdout = args.output == Path::new("-");
    anyhow::ensure!(is_gif || is_stdout, "{file}: an animation is a GIF, so its extension must be .gif");
    anyhow::ensure!(!(args.run.json && is_stdout), "--json and -o - cannot share standard output");
    let sink = Sink::new(&args.output)?;
    let (document, work) = args.run.start()?;
    let first = document.universe.generation().clone();
    let last = &first + &args.step * (args.frames - 1);

    let delay = Duration::from_millis(args.delay);
    let animation = Animation { frames: args.frames, hold: args.hold, delay, step: args.step, counter: args.counter };
    let (universes, style) = ([document.universe], args.picture.style());
    sink.watch(&work, |out, options| animation.write_gif(&universes, &style, out, options))?;

    if delay < Animation::SHORTEST_DELAY {
        let shortest = Animation::SHORTEST_DELAY.as_millis();
        work.advise(format!("each frame lasts {shortest} ms, the least that browsers honour; --step goes faster"));
    }
    if args.run.json {
        output::print(json!({
            "file": file.to_string(),
            "frames": args.frames,
            "hold": args.hold,
            "first_generation": output::integer(first),
            "last_generation": output::integer(last),
            "seed": document.seed,
            "notes": work.notes(),
        }))?;
    } else if !is_stdout {
        let (first, last) = (output::grouped(first), output::grouped(last));
        output::print(output::plain(format_args!("Wrote generations {first} to {last} to {file}")))?;
    }
    Ok(Status::Done)
}
