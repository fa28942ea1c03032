//! `conwaykit run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Instant;

use conwaykit::render::{Trace, TraceFormat};
use conwaykit::{BigUint, Engine, Options, Universe, write_whole};
use serde_json::json;

use crate::input::PatternArgs;
use crate::output::{self, Status};
use crate::save::{FormatArgs, Target};
use crate::work::EngineArgs;
use crate::{describe, numbers};

const EXAMPLES: &str = "\
Examples:
  conwaykit run glider -g 4 --size 8x8
  conwaykit run random --size 16384x16384 --seed 1 -g 1000
  conwaykit run random --size 64x64x64 --rule B5-7/S6-12 -g 100 -o cube.npy
  conwaykit run gosper-gun -g 2^40 --json
  conwaykit run acorn -g 5206 -o acorn.png --trace acorn.svg --step 10
  conwaykit run gun.rle -g 1e6 -o - --format mc | conwaykit run - -g 30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or random
    pattern: PathBuf,
    /// How many generations to advance: 1000, 1_000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::big_count)]
    generations: BigUint,
    /// Write the result to a pattern file or a picture, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Record the generation, population and bounding box as CSV, or plot the population if FILE ends in .svg
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Generations between the records of --trace [default: 1]
    #[arg(long, value_name = "N", requires = "trace", value_parser = numbers::positive::<BigUint>)]
    step: Option<BigUint>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    resources: EngineArgs,
}

impl Args {
    fn advance(&self, universe: &mut Universe, options: &Options) -> conwaykit::Result<Engine> {
        let Some(path) = &self.trace else { return universe.advance(self.generations.clone(), options) };
        let trace = Trace::new(self.generations.clone(), self.step.clone().unwrap_or_else(|| 1u8.into()))?;
        write_whole(path, |out| trace.write(universe, TraceFormat::from_path(path), out, options))
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (target, work) = (args.format.optional_target(args.output.as_deref(), args.json)?, args.resources.start()?);
    anyhow::ensure!(args.trace.is_none() || args.trace != args.output, "--trace and -o need different files");
    let mut document = args.input.load(&args.pattern, &work)?;
    target.iter().try_for_each(|target| target.check(&document.universe))?;

    let clock = Instant::now();
    let outcome = work.watch(|options| args.advance(&mut document.universe, options));
    let seconds = clock.elapsed().as_secs_f64();
    if let (Some(target), Err(error)) = (&target, &outcome)
        && error.kind() == conwaykit::ErrorKind::Interrupted
    {
        target.rescue(&document, &work)?;
    }
    let (engine, asked) = (outcome?, args.resources.options().engine());
    if asked != Engine::Auto && asked != engine {
        output::notes([format!("the {asked} engine has no {}, so {engine} ran", document.universe.topology())]);
    }
    target.iter().try_for_each(|target| target.save(&document, &work))?;

    if args.json {
        output::print(describe::json(&document, json!({"engine": engine.to_string(), "seconds": seconds})))?;
    } else if !target.as_ref().is_some_and(Target::is_stdout) {
        let squares = describe::squares(&document.universe).filter(|_| target.is_none());
        squares.iter().try_for_each(output::print)?;
        // Through a pipe the squares stand alone, so that they can be read back.
        if squares.is_none() || io::stdout().is_terminal() {
            output::print(format_args!("{} ({engine}, {seconds:.3} s)", describe::summary(&document.universe)))?;
        }
    }
    Ok(Status::Done)
}
