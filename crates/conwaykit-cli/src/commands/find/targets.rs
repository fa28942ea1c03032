//! The searches of `conwaykit find` that start from a pattern: `parent`, `still-life --like` and `stator`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use conwaykit::format::{Document, Format, Overrides};
use conwaykit::search::{Goal, Search, Target, Template};
use conwaykit::{Note, Topology, Universe};

use super::CommonArgs;
use crate::files::input::{PatternArgs, load_second};
use crate::text::{numbers, output};
use crate::work::Work;

/// More bytes than any template has.
const LONGEST_TEMPLATE: u64 = 1 << 25;

const PARENT_EXAMPLES: &str = "\
Examples:
  conwaykit find parent glider --minimal
  conwaykit find parent pulsar --generations 3 -o start.rle
  conwaykit find parent picture.png --generations 4 --closest --timeout 30 -o start.rle
  conwaykit find parent boards.npy --generations 3 --closest --timeout 1 -o starts.npy

In rows of O and . a cell that does not matter is ?.
Several boards are searched side by side, each with the whole timeout, and give a line or a JSON object each.

Exit status: 0 found, 1 proved that there is none, 3 unknown at the timeout.";

const STILL_LIFE_EXAMPLES: &str = "\
Examples:
  conwaykit find still-life --size 4x4 --all
  conwaykit find still-life --like picture.png -o still.rle

Exit status: 0 found, 1 proved that there is none, 3 unknown at the timeout.";

#[derive(clap::Args)]
#[command(after_help = PARENT_EXAMPLES, allow_negative_numbers = true)]
pub struct ParentArgs {
    /// A file, - for standard input, a built-in name, an apgcode, or random; a file may hold many, as a stack does
    #[arg(value_name = "PATTERN", required = true)]
    patterns: Vec<PathBuf>,
    /// How far back to go
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::positive::<u64>)]
    generations: u64,
    /// Give the start that gets the fewest cells wrong by the timeout, which is then 10 seconds by default
    #[arg(long, conflicts_with_all = ["all", "minimal", "population"])]
    closest: bool,
    /// On the plane, how far the start may reach beyond the pattern's bounding box [default: the generations]
    #[arg(long, value_name = "CELLS", value_parser = numbers::count::<usize>)]
    margin: Option<usize>,
    #[command(flatten)]
    pub(super) common: CommonArgs,
    #[command(flatten)]
    input: PatternArgs,
}

impl ParentArgs {
    /// Each board, and the search for its ancestor.
    pub(super) fn requests(&self, work: &Work) -> anyhow::Result<(Vec<Board>, Vec<Search>)> {
        let (mut requests, goal) = (Vec::new(), if self.closest { Goal::Closest } else { Goal::First });
        for pattern in &self.patterns {
            for (board, target) in load_targets(pattern, &self.input, &self.common, work)? {
                let search = Search::ancestor(target, self.generations).with_goal(goal);
                requests.push((board, with_margin(search, self.margin)));
            }
        }
        Ok(requests.into_iter().unzip())
    }
}

#[derive(clap::Args)]
#[command(after_help = STILL_LIFE_EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("size", |size| size.value_name("RxC").help("The rows and columns of the box [default: the template's]")))]
#[command(group = clap::ArgGroup::new("reading").multiple(true).requires("like").args(
    ["margin", "rules", "states", "seed", "density", "input_format", "member", "salvage", "cell_size"]
))]
pub struct StillLifeArgs {
    /// Find the one that is nearest to a picture or a pattern by the timeout, which is then 10 seconds by default
    #[arg(long, value_name = "PATTERN", conflicts_with_all = ["all", "minimal", "population", "template"])]
    like: Option<PathBuf>,
    /// On the plane, how far it may reach beyond that pattern's bounding box [default: 1]
    #[arg(long, value_name = "CELLS", conflicts_with = "size", value_parser = numbers::count::<usize>)]
    margin: Option<usize>,
    #[arg(long, hide = true, value_parser = numbers::positive::<u64>)]
    period: Option<u64>,
    #[arg(long, hide = true, value_parser = super::shift, allow_hyphen_values = true)]
    shift: Option<(i64, i64)>,
    #[command(flatten)]
    pub(super) common: CommonArgs,
    #[command(flatten)]
    input: PatternArgs,
}

impl StillLifeArgs {
    pub(super) fn request(&self, template: Option<&Template>, work: &Work) -> anyhow::Result<Search> {
        ensure!(self.shift.is_none_or(|shift| shift == (0, 0)), "only a spaceship takes a --shift");
        ensure!(self.period.is_none_or(|period| period == 1), "a still life has period 1");
        let Overrides { size, topology, rule, .. } = self.input.overrides()?;
        let topology = topology.unwrap_or(Topology::Plane);
        let Some(like) = &self.like else {
            let size = super::box_size(size, template)?;
            return Ok(Search::still_life(&size).with_rule(rule.unwrap_or_default()).with_topology(topology));
        };
        let Ok([(_, target)]) = <[_; 1]>::try_from(load_targets(like, &self.input, &self.common, work)?) else {
            bail!("{} holds several patterns: name one, as in FILE#1", like.display());
        };
        let search = Search::still_life_like(target);
        // As for any still life, a size is that of a box on the plane unless a topology is named.
        Ok(if size.is_some() {
            with_margin(search, Some(0)).with_topology(topology)
        } else {
            with_margin(search, self.margin)
        })
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(mut_arg("timeout", |timeout| timeout.help("Give the best so far after about this long [default: 10]")))]
pub struct StatorArgs {
    /// An oscillator: a file, - for standard input, a built-in name or an apgcode
    pattern: PathBuf,
    /// On the plane, how far the stator may reach beyond the oscillator [default: 2]
    #[arg(long, value_name = "CELLS", value_parser = numbers::count::<usize>)]
    margin: Option<usize>,
    #[command(flatten)]
    pub(super) common: CommonArgs,
    #[command(flatten)]
    input: PatternArgs,
}

impl StatorArgs {
    pub(super) fn request(&self, work: &Work) -> anyhow::Result<Search> {
        let document = self.input.load(&self.pattern, work)?;
        self.common.output.iter().try_for_each(|output| document.check_can_replace(output))?;
        Ok(with_margin(Search::stator(document.universe), self.margin))
    }
}

fn with_margin(mut search: Search, margin: Option<usize>) -> Search {
    search.margin = margin.unwrap_or(search.margin);
    search
}

/// What there is to say of a target, beside its cells.
pub(super) struct Board {
    /// Its file, and if that holds several, its number there from 1.
    pub(super) pattern: String,
    pub(super) number: Option<usize>,
    /// That of its grid, if it has one.
    pub(super) size: Option<Vec<usize>>,
    pub(super) notes: Vec<Note>,
}

impl Board {
    pub(super) fn name(&self) -> String {
        self.number.map_or_else(|| self.pattern.clone(), |number| format!("{}, board {number}", self.pattern))
    }
}

/// Rows that leave some cells free, or else all the patterns that a file holds.
fn load_targets(
    pattern: &Path,
    input: &PatternArgs,
    common: &CommonArgs,
    work: &Work,
) -> anyhow::Result<Vec<(Board, Target)>> {
    let (overrides, name, mut start) = (input.overrides()?, pattern.display().to_string(), Vec::new());
    let template = if overrides.symbols.is_some() || overrides.member.is_some() {
        None
    } else if pattern == "-" {
        work.watch_reading(|_| io::stdin().take(LONGEST_TEMPLATE).read_to_end(&mut start)).context("standard input")?;
        Template::read_if_partial(&start).context("standard input")?
    } else if pattern.is_file() || !pattern.exists() {
        Template::load_if_partial(pattern)?
    } else {
        // A pipe can be read only once.
        None
    };
    if let Some(template) = template {
        let Overrides { size, topology, rule, .. } = overrides;
        let topology = topology.unwrap_or(if size.is_some() { Topology::Torus } else { Topology::Plane });
        let target = Target::drawn(&template, rule, topology, size.as_deref())?;
        let size = topology.is_finite().then(|| size.unwrap_or(template.size().into()));
        return Ok(vec![(Board { pattern: name, number: None, size, notes: Vec::new() }, target)]);
    }
    let documents = input.load_boards(pattern, start.chain(io::stdin()), work)?;
    let is_alone = documents.len() == 1;
    let board = |(number, document): (usize, Document)| {
        common.output.iter().try_for_each(|output| document.check_can_replace(output))?;
        let (pattern, number) = (name.clone(), (!is_alone).then_some(number));
        let notes = document.notes.iter().map(|note| note.spelt(output::flag)).collect();
        Ok((Board { pattern, number, size: document.universe.size().map(Vec::from), notes }, document.universe.into()))
    };
    (1..).zip(documents).map(board).collect()
}

/// The rows of a template, or all the cells of a pattern in a format that cannot leave any free.
pub(super) fn load_template(path: &Path, work: &Work) -> anyhow::Result<Template> {
    let is_drawn = matches!(Format::from_path(path), Err(_) | Ok(Format::Cells | Format::Csv | Format::Table));
    match Template::load(path) {
        Err(_) if !is_drawn => {}
        template => return Ok(template?),
    }
    Ok(match load_second(path, &Overrides::default(), work)? {
        Universe::Grid(grid) => Template::from_grid(&grid)?,
        Universe::Pattern(pattern) => {
            let bounds = pattern.bounding_box().context("the template has no cells")?;
            Template::from_grid(&work.watch(|options| pattern.to_grid(&bounds, options))?)?
        }
    })
}
