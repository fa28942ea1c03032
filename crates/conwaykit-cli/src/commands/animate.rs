//! `conwaykit animate`.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::BigUint;
use conwaykit::render::{Animation, ImageFormat, Movie, Style};
use serde_json::json;

use crate::files::conditions::ConditionArgs;
use crate::files::input::RunArgs;
use crate::files::picture::PictureArgs;
use crate::files::sink::Sink;
use crate::text::numbers;
use crate::text::output::{self, Status};

const EXAMPLES: &str = "\
Examples:
  conwaykit animate conway --frames 30 -o conway.gif
  conwaykit animate random --size 256x256 --seed 1 --frames 1000 --delay 20 -o soup.mp4
  conwaykit animate acorn --frames 200 --step 10 --window -150,-100,300,200 -o acorn.html
  conwaykit animate r-pentomino --frames 120 --step 10 --window ash --colour-by trail --counter -o r.gif
  conwaykit animate frames.npy --replay -o frames.apng";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The file to write, or - for standard output: .gif, .apng, .html, or with ffmpeg .mp4, .webm or .webp
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// gif, apng, html, mp4, webm or webp [default: the extension's, or gif]
    #[arg(long)]
    format: Option<ImageFormat>,
    /// Run nothing, but take the first axis of an array as time, as run --history writes it
    #[arg(long, conflicts_with_all = ["frames", "step", "frozen", "noise", "update"])]
    replay: bool,
    /// How many generations to show, starting with the pattern itself
    #[arg(long, value_name = "N", default_value = "100", value_parser = numbers::positive::<u64>)]
    frames: u64,
    /// Extra copies of the first frame
    #[arg(long, value_name = "N", default_value = "5", value_parser = numbers::count::<u64>)]
    hold: u64,
    /// How long each frame is shown, in milliseconds; at least 20 in a GIF, and 11 otherwise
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
    conditions: ConditionArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let file = args.output.display();
    let sink = Sink::new(&args.output)?;
    anyhow::ensure!(!(args.run.json && sink.is_stdout()), "--json and -o - cannot share standard output");
    let format = Movie::format_for(args.format, sink.0.as_deref())?;
    let (document, work) = args.conditions.start(&args.run)?;
    let style = Style { caption: document.caption(), ..args.picture.style() };
    let (hold, delay, counter) = (args.hold, Duration::from_millis(args.delay), args.counter);

    let (frames, first) = if args.replay {
        let (movie, frames) = (Movie { hold, delay, counter }, Movie::frames_of(&document.universe)?);
        sink.watch(&work, |out, options| movie.write(&frames, format, &style, out, options))?;
        (frames.len() as u64, BigUint::ZERO)
    } else {
        let animation = Animation { frames: args.frames, hold, delay, step: args.step.clone(), counter };
        let universes = [document.universe];
        sink.watch(&work, |out, options| animation.write(&universes, format, &style, out, options))?;
        (args.frames, universes[0].generation().clone())
    };
    let last = &first + &args.step * (frames - 1);

    if delay < Movie::shortest_delay(format) {
        let shortest = Movie::shortest_delay(format).as_millis();
        work.advise(format!("each frame lasts {shortest} ms, the least that browsers honour; --step goes faster"));
    }
    if args.run.json {
        output::print(json!({
            "file": file.to_string(),
            "frames": frames,
            "hold": args.hold,
            "first_generation": output::integer(first),
            "last_generation": output::integer(last),
            "seed": document.seed,
            "notes": work.notes(),
        }))?;
    } else if !sink.is_stdout() {
        let (first, last) = (output::grouped(first), output::grouped(last));
        let unit = if args.replay { "frames" } else { "generations" };
        output::print(output::plain(format_args!("Wrote {unit} {first} to {last} to {file}")))?;
    }
    Ok(Status::Done)
}
