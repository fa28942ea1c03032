//! `conwaykit run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use conwaykit::format::Format;
use conwaykit::render::{History, Trace, Window};
use conwaykit::{BigUint, Engine, ErrorKind, Options, Universe};
use serde_json::json;

use crate::files::conditions::{self, ConditionArgs};
use crate::files::input::RunArgs;
use crate::files::save::FormatArgs;
use crate::files::sink::Sink;
use crate::text::output::{self, Status};
use crate::text::{describe, numbers};

const EXAMPLES: &str = "\
Examples:
  conwaykit run glider -g 4 --size 8x8
  conwaykit run random --size 16384x16384 --seed 1 -g 1000
  conwaykit run random --size 64x64x64 --rule B5-7/S6-12 -g 100 -o cube.npy
  conwaykit run random --size 200x200 --topology wrap,dead --noise 1e-4 --seed 1 -g 1000
  conwaykit run gosper-gun -g 2^40 --json
  conwaykit run random --size 200x200 --rule BriansBrain -g 100 -o brain.png
  conwaykit run random --size 400 --rule W110 -g 300 -o rows.png
  conwaykit run acorn -g 5206 -o acorn.png --trace acorn.svg --step 10
  conwaykit run acorn -g 5206 --window ash --colour-by trail -o ash.png
  conwaykit run random --size 64x64 --seed 1 -g 100 --history soup.npy
  conwaykit run gun.rle -g 1e6 -o - --format mc | conwaykit run - -g 30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(group(clap::ArgGroup::new("record").multiple(true)))]
pub struct Args {
    /// How many generations to advance: 1000, 1_000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::big_count)]
    generations: BigUint,
    /// Write the result to a pattern file or a picture, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Record the generation, population and bounding box as CSV, or plot the population if FILE ends in .svg;
    /// - is standard output
    #[arg(long, value_name = "FILE", group = "record")]
    trace: Option<PathBuf>,
    /// Record every generation as one NumPy array, with time as its first axis
    #[arg(long, value_name = "FILE.npy", group = "record")]
    history: Option<PathBuf>,
    /// Generations between the records of --trace and --history [default: 1]
    #[arg(long, value_name = "N", requires = "record", value_parser = numbers::positive::<BigUint>)]
    step: Option<BigUint>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
}

impl Args {
    /// Where the trace goes, and in what format.
    fn trace_target(&self) -> anyhow::Result<Option<(Sink, Format)>> {
        let Some(path) = &self.trace else { return Ok(None) };
        anyhow::ensure!(self.trace != self.output, "--trace and -o need different files");
        let (format, sink) = (Trace::format_of(path)?, Sink::new(path)?);
        anyhow::ensure!(!(self.run.json && sink.is_stdout()), "--json and --trace - cannot share standard output");
        Ok(Some((sink, format)))
    }

    /// Where the history goes.
    fn history_sink(&self) -> anyhow::Result<Option<Sink>> {
        let Some(path) = &self.history else { return Ok(None) };
        let is_npy = Format::from_path(path).is_ok_and(|format| format == Format::Npy);
        anyhow::ensure!(is_npy, "{}: a history is a NumPy array, so its extension must be .npy", path.display());
        anyhow::ensure!(self.history != self.output, "--history and -o need different files");
        Ok(Some(Sink::new(path)?))
    }

    /// Advances, and says which engine did. It says nothing if the run was given up because nobody is left to read it.
    fn advance(
        &self,
        universe: &mut Universe,
        trace_target: Option<&(Sink, Format)>,
        history_sink: Option<&Sink>,
        writes_marks: bool,
        options: &Options,
    ) -> conwaykit::Result<Option<Engine>> {
        let goal = universe.generation() + &self.generations;
        let trace = Trace::new(self.generations.clone(), self.step.clone().unwrap_or(1u8.into()))?;
        if let Some(sink) = history_sink {
            let window = if let Some(Window::Cells(cells)) = &self.format.picture.window { Some(cells) } else { None };
            let history = History { run: trace.clone(), window: window.cloned() };
            if trace_target.is_some() {
                // The trace needs the start too.
                sink.write(|out| history.write(&mut universe.clone(), out, options))?;
            } else if let Some(engine) = sink.write(|out| history.write(universe, out, options))? {
                return Ok(Some(engine));
            }
        }
        if let Some((sink, format)) = trace_target {
            let engine = sink.write(|out| trace.write(universe, *format, out, options))?;
            // If the trace's reader has left, the rest of the run is wanted only for the output.
            if engine.is_some() || self.output.is_none() {
                return Ok(engine);
            }
        }
        let rest = goal - universe.generation();
        if writes_marks { universe.advance_with_marks(rest, options) } else { universe.advance(rest, options) }
            .map(Some)
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut target = args.format.optional_target(args.output.as_deref(), args.run.json)?;
    let trace_target = args.trace_target()?;
    let history_sink = args.history_sink()?;
    let (mut document, work) = args.conditions.start(&args.run)?;
    target.iter().try_for_each(|target| target.check(&document))?;
    if args.format.picture.colour_by.is_some() {
        target.as_mut().context("--colour-by needs a picture to write with -o")?.keep_start(&document.universe)?;
    } else if let (Some([_]), Some(target)) = (document.universe.size(), &mut target)
        && matches!(target.format, Format::Png | Format::Svg | Format::Gif)
    {
        // The picture of one axis has a row for each generation.
        target.keep_start(&document.universe)?;
    }

    let writes_marks = target.as_ref().is_some_and(|target| target.format.holds_states());
    let (start, clock) = (document.universe.generation().clone(), Instant::now());
    let outcome = work.guard(|| {
        let outcome = work.watch(|options| {
            args.advance(&mut document.universe, trace_target.as_ref(), history_sink.as_ref(), writes_marks, options)
        });
        conditions::lift(&mut document.universe);
        if let (Some(target), Err(error)) = (&target, &outcome)
            && (error.kind() == ErrorKind::Interrupted || *document.universe.generation() != start)
        {
            target.rescue(&document, &work);
        }
        outcome
    });
    let seconds = clock.elapsed().as_secs_f64();
    let Some(engine) = outcome? else { return Ok(Status::Done) };
    let asked = args.run.resources.options().engine();
    if asked != Engine::Auto && asked != engine {
        let (topology, rule) = (document.universe.topology(), document.universe.rule());
        let under = if rule.states() > 2 || rule.range() > 1 { format!(" under {rule}") } else { String::new() };
        work.advise(format_args!("the {asked} engine has no {topology}{under}, so {engine} ran"));
    }
    match &target {
        Some(target) if args.generations == BigUint::ZERO => target.save_copy(&document, &work)?,
        Some(target) => target.save(&document, &work)?,
        None => {}
    }

    let is_stdout_taken = target.as_ref().is_some_and(|target| target.sink.is_stdout())
        || trace_target.is_some_and(|(sink, _)| sink.is_stdout());
    if args.run.json {
        output::print_json(
            describe::json(&document),
            json!({"engine": engine.to_string(), "seconds": seconds, "notes": work.notes()}),
        )?;
    } else if !is_stdout_taken {
        // Coloured squares are only for the eye, since they could not be read back.
        let is_shown = target.is_none() && (document.universe.rule().states() == 2 || io::stdout().is_terminal());
        let squares = describe::squares(&document.universe).filter(|_| is_shown);
        squares.iter().try_for_each(output::print)?;
        // Through a pipe the squares stand alone, so that they can be read back.
        if squares.is_none() || io::stdout().is_terminal() {
            output::print(format_args!("{} ({engine}, {seconds:.3} s)", describe::summary(&document.universe)))?;
        }
    }
    Ok(Status::Done)
}
