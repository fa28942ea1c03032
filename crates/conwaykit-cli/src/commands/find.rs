//! `conwaykit find`.

mod boards;
mod rules;
mod ships;
mod targets;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use conwaykit::Topology;
use conwaykit::search::{Goal, Method, Search, Template};
use serde_json::json;

use crate::files::input::SetupArgs;
use crate::files::save::FormatArgs;
use crate::text::numbers::{self, Size};
use crate::text::output::{self, Status};
use crate::work::{Work, WorkArgs};
use targets::{ParentArgs, StatorArgs, StillLifeArgs, load_template};

const EXAMPLES: &str = "\
Examples:
  conwaykit find oscillator --size 8x8 --period 3
  conwaykit find spaceship --speed 2c/5
  conwaykit find spaceship --size 6x16 --period 3 --shift 0,1 -o ship.rle
  conwaykit find oscillator --size 6x12 --period 5 --topology torus --timeout 60
  conwaykit find still-life --size 4x4 --all
  conwaykit find parent glider --generations 4
  conwaykit find stator pulsar

Exit status: 0 found, 1 proved that there is none, 3 unknown at the timeout.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    wanted: Wanted,
}

#[derive(clap::Subcommand)]
enum Wanted {
    #[command(flatten)]
    Pattern(Box<Sought>),
    /// The isotropic rules under which PATTERN is a still life, an oscillator or a spaceship
    Rule(Box<rules::Args>),
}

#[derive(clap::Subcommand)]
enum Sought {
    /// A pattern that comes back after exactly --period generations
    Oscillator(CycleArgs),
    /// A pattern that comes back moved, of any length or in a box
    Spaceship(ships::Args),
    /// A pattern that never changes, and may look like a picture
    StillLife(StillLifeArgs),
    /// A pattern that becomes PATTERN in --generations, exactly or as nearly as can be found
    Parent(ParentArgs),
    /// The oscillator PATTERN with the fewest cells round those that change
    Stator(StatorArgs),
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
struct CycleArgs {
    /// The rows and columns of the box in which every generation lies [default: the template's]
    #[arg(long, value_name = "RxC", value_parser = numbers::size)]
    size: Option<Size>,
    /// The true period [default for an oscillator: 2]
    #[arg(long, value_name = "P", value_parser = numbers::positive::<u64>)]
    period: Option<u64>,
    /// How far right and down a spaceship moves in a period
    #[arg(long, value_name = "X,Y", value_parser = shift, allow_hyphen_values = true)]
    shift: Option<(i64, i64)>,
    #[command(flatten)]
    common: CommonArgs,
    #[command(flatten)]
    setup: SetupArgs,
}

#[derive(clap::Args)]
struct CommonArgs {
    /// The live cells of generation 0: 5..12, ..12, 5.. or 7
    #[arg(long, value_name = "MIN..MAX", value_parser = population)]
    population: Option<RangeInclusive<u64>>,
    /// A symmetry about the middle of the box: C2, C4, D2+, D2x, D4+, D4x or D8 [default: C1]
    #[arg(long)]
    symmetry: Option<String>,
    /// Rows of O, . and ? (free) or of 1, 0, * and variables, centred in the box; an empty line starts a generation
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// List every solution once, up to phase, translation and symmetry
    #[arg(long)]
    all: bool,
    /// Find the least population
    #[arg(long, conflicts_with = "all")]
    minimal: bool,
    /// auto, backtrack or sat; every method gives the same verdict
    #[arg(long, default_value = "auto")]
    method: Method,
    /// Stop after about this long
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds)]
    timeout: Option<Duration>,
    /// Write the solutions to a pattern file or a picture, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    resources: WorkArgs,
}

impl CommonArgs {
    fn constrain(&self, search: &mut Search, template: Option<&Template>) -> anyhow::Result<()> {
        search.goal = match (self.all, self.minimal) {
            (true, _) => Goal::All,
            (_, true) => Goal::Minimal,
            _ => search.goal,
        };
        search.population = self.population.clone().unwrap_or(0..=u64::MAX);
        (search.symmetry, search.template) = (self.symmetry.as_deref().unwrap_or("C1").parse()?, template.cloned());
        (search.method, search.timeout) = (self.method, self.timeout);
        Ok(())
    }
}

fn shift(text: &str) -> Result<(i64, i64), String> {
    let (x, y) = numbers::point(text)?;
    i64::try_from(x).ok().zip(i64::try_from(y).ok()).ok_or_else(|| "it must be under 2^63".to_owned())
}

fn population(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (fewest, most) = text.split_once("..").unwrap_or((text, text));
    let bound = |text: &str, open| if text.is_empty() { Ok(open) } else { numbers::count(text) };
    Ok(bound(fewest, 0)?..=bound(most.trim_start_matches('='), u64::MAX)?)
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let sought = match args.wanted {
        Wanted::Pattern(sought) => *sought,
        Wanted::Rule(args) => return rules::run(*args),
    };
    if let Sought::Spaceship(args) = &sought
        && !args.has_box()
    {
        return ships::run(args);
    }
    let (Sought::Oscillator(CycleArgs { common, .. })
    | Sought::Spaceship(ships::Args { cycle: CycleArgs { common, .. }, .. })
    | Sought::StillLife(StillLifeArgs { common, .. })
    | Sought::Stator(StatorArgs { common, .. })
    | Sought::Parent(ParentArgs { common, .. })) = &sought;
    let target = common.format.optional_target(common.output.as_deref(), common.json)?;
    let work = Work::start(common.resources.options())?;
    let template = common.template.as_ref().map(|path| load_template(path, &work)).transpose()?;
    let (boards, mut searches) = match &sought {
        Sought::Oscillator(args) | Sought::Spaceship(ships::Args { cycle: args, .. }) => {
            (Vec::new(), vec![request(&sought, args, template.as_ref())?])
        }
        Sought::StillLife(args) => (Vec::new(), vec![args.request(template.as_ref(), &work)?]),
        Sought::Stator(args) => (Vec::new(), vec![args.request(&work)?]),
        Sought::Parent(args) => args.requests(&work)?,
    };
    for search in &mut searches {
        common.constrain(search, template.as_ref())?;
    }
    let [search] = &searches[..] else { return boards::run(&boards, &searches, target.as_ref(), common, &work) };
    let outcome = work.watch(|options| search.run(options))?;

    let (first, message) = (outcome.solutions.first(), &outcome.message);
    // The solutions are shown even if they cannot be saved.
    let saved = match (&target, first) {
        (Some(target), Some(first)) => {
            let all: Vec<_> = outcome.solutions.iter().map(|found| found.universe.clone()).collect();
            target.save_all(&all, first.cells.size(), &work)
        }
        _ => Ok(()),
    };
    if common.json {
        output::print_json(&outcome, json!({"notes": work.notes()}))?;
    } else if target.as_ref().is_some_and(|target| target.sink.is_stdout()) {
        output::tell(message);
    } else if target.is_some() && saved.is_ok() && first.is_some_and(|first| is_large(first.cells.size())) {
        output::print(message)?;
    } else {
        let titled = outcome.solutions.iter().map(|found| (format!("{} cells", found.population), &found.cells));
        output::print(format!("{message}\n{}", output::side_by_side(titled)).trim_end())?;
    }
    saved?;
    Ok(outcome.result.into())
}

fn is_large(size: &[usize]) -> bool {
    !output::fits_screen(size[0], size[1])
}

fn box_size(size: Option<Vec<usize>>, template: Option<&Template>) -> anyhow::Result<Vec<usize>> {
    size.or(template.map(|template| template.size().into())).context("a search needs --size, such as 6x12")
}

fn request(sought: &Sought, args: &CycleArgs, template: Option<&Template>) -> anyhow::Result<Search> {
    let (size, topology, rule) = args.setup.resolve(args.size.as_ref(), Topology::Plane)?;
    let size = box_size(size, template)?;
    let search = if let Sought::Spaceship(ship) = sought {
        let (period, shift) = ship.motion()?;
        Search::spaceship(&size, period, shift)
    } else {
        ensure!(args.shift.is_none_or(|shift| shift == (0, 0)), "only a spaceship takes a --shift");
        Search::oscillator(&size, args.period.unwrap_or(2))
    };
    Ok(search.with_rule(rule).with_topology(topology))
}
