//! Naming a pattern, a rule and a grid on the command line.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use conwaykit::format::{self, Document, Format, Overrides};
use conwaykit::{Argument, Note, Pattern, Rule, Topology, Universe};

use crate::files::kernel::KernelArgs;
use crate::files::picture::CellSize;
use crate::text::numbers::{self, Size};
use crate::text::output;
use crate::work::{EngineArgs, Work};

/// A rule and a topology.
#[derive(clap::Args)]
#[command(next_help_heading = "Grid and rule")]
pub struct SetupArgs {
    /// torus, box, plane, klein, cross or sphere; or for each axis wrap, dead, live, reflect or grow, as in wrap,dead
    /// [default: the file's; torus with a size; else plane]
    #[arg(long)]
    topology: Option<Topology>,
    /// The rule, as B3/S23, B5/S4,5, B2-a/S12, 345/2/4, a name or a .rule file; Golly's suffix (:T30+5,20) gives the
    /// grid too
    #[arg(long)]
    rule: Option<String>,
}

impl SetupArgs {
    /// The size, the topology and the rule, where no file has a say.
    pub fn resolve(
        &self,
        size: Option<&Size>,
        default: Topology,
    ) -> anyhow::Result<(Option<Vec<usize>>, Topology, Rule)> {
        let Overrides { size, topology, rule, .. } = self.added_to(Overrides::default(), size)?;
        Ok((size, topology.unwrap_or(default), rule.unwrap_or_default()))
    }

    fn added_to(&self, mut overrides: Overrides, size: Option<&Size>) -> anyhow::Result<Overrides> {
        (overrides.size, overrides.topology) = (size.map(|size| size.0.clone()), self.topology);
        match &self.rule {
            Some(rule) => Ok(overrides.with_rule_text(rule)?),
            None => Ok(overrides),
        }
    }
}

/// The options of a command that runs a pattern and reports on it.
#[derive(clap::Args)]
pub struct RunArgs {
    /// A file, - for standard input, a built-in name, an apgcode, or random
    #[arg(help_heading = None)]
    pattern: PathBuf,
    /// Print one JSON object
    #[arg(long, help_heading = None)]
    pub json: bool,
    #[command(flatten)]
    input: PatternArgs,
    #[command(flatten)]
    pub resources: EngineArgs,
}

impl RunArgs {
    pub fn start(&self) -> anyhow::Result<(Document, Work)> {
        self.start_with_seed(false)
    }

    /// The same, where the caller may have a use for the seed whatever the pattern is.
    pub fn start_with_seed(&self, uses_seed: bool) -> anyhow::Result<(Document, Work)> {
        let work = Work::start(self.resources.options())?;
        Ok((self.input.read(&self.pattern, uses_seed, &work)?, work))
    }

    pub fn seed(&self) -> Option<u32> {
        self.input.seed
    }

    pub fn finding_rules(&self) -> Overrides {
        self.input.finding_rules()
    }
}

/// What to do with the pattern that a command names.
#[derive(clap::Args)]
#[command(next_help_heading = "Grid and rule")]
pub struct PatternArgs {
    /// Extents, rows first: 30x50, 200 or 64x64x64. The pattern is centred in them
    #[arg(long, value_parser = numbers::size)]
    pub size: Option<Size>,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    kernel: KernelArgs,
    /// A folder of .rule files; it may be given more than once [default: those in CONWAYKIT_RULES, and Golly's]
    #[arg(long, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    /// Count and draw all the states of a History or Super rule, and not only the live cells
    #[arg(long)]
    states: bool,
    /// The seed of random, which gives NumPy's cells, and of any --noise or --update [default: one is chosen and reported]
    #[arg(long, value_name = "N", value_parser = numbers::count::<u32>)]
    seed: Option<u32>,
    /// For random: the chance that a cell is alive [default: 0.5]
    #[arg(long)]
    density: Option<f64>,
    /// The format of a file that has two readings, such as table, coordinates or cells [default: told by its content]
    #[arg(long, value_name = "NAME")]
    input_format: Option<Format>,
    /// Read the file as rows with these symbols for the states, as .L#
    #[arg(long, allow_hyphen_values = true)]
    symbols: Option<String>,
    /// Which of a file's several patterns to read, by its name or its number; FILE#MEMBER says the same
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// Read what there is of a file that is cut off
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    cell_size: CellSize,
}

impl PatternArgs {
    pub fn overrides(&self) -> anyhow::Result<Overrides> {
        let mut overrides = self.finding_rules();
        (overrides.format, overrides.cell_size) = (self.input_format, self.cell_size.0);
        overrides.member.clone_from(&self.member);
        overrides.symbols.clone_from(&self.symbols);
        overrides.rule = self.kernel.rule()?;
        self.setup.added_to(overrides, self.size.as_ref())
    }

    /// What a second pattern needs too.
    pub fn finding_rules(&self) -> Overrides {
        let mut overrides = Overrides::default();
        (overrides.rule_folders, overrides.all_states) = (self.rules.clone(), self.states);
        overrides.salvage = self.salvage;
        overrides
    }

    /// As [`PatternArgs::load`], or else no cells, on the grid and under the rule that the options give.
    pub fn load_or_empty(&self, pattern: Option<&Path>, work: &Work) -> anyhow::Result<Document> {
        let empty = || work.watch_reading(|options| Ok(Document::empty(&self.overrides()?, options)?));
        pattern.map_or_else(empty, |pattern| self.load(pattern, work))
    }

    /// Reads the pattern, and passes on any notes about it.
    pub fn load(&self, pattern: &Path, work: &Work) -> anyhow::Result<Document> {
        self.read(pattern, false, work)
    }

    /// As [`PatternArgs::load`], for all the patterns that a file holds. `-` stands for `stdin`.
    pub fn load_boards(&self, pattern: &Path, stdin: impl Read, work: &Work) -> anyhow::Result<Vec<Document>> {
        if pattern == "random" && !pattern.is_file() {
            return Ok(vec![self.load(pattern, work)?]);
        }
        let overrides = self.overrides()?;
        let mut boards = Vec::new();
        let mut keep = |board| {
            boards.push(board);
            Ok(())
        };
        work.watch_reading(|options| match pattern.to_str() {
            Some("-") => format::read_each(stdin, &overrides, options, &mut keep).context("standard input"),
            _ => Ok(format::load_each(pattern, &overrides, options, &mut keep)?),
        })?;
        let mut notes: Vec<_> = boards.iter().flat_map(|board| &board.notes).collect();
        notes.dedup();
        self.pass_on(notes, None, false, work);
        Ok(boards)
    }

    fn read(&self, pattern: &Path, uses_seed: bool, work: &Work) -> anyhow::Result<Document> {
        let overrides = self.overrides()?;
        let is_random = pattern == "random" && !pattern.is_file();
        anyhow::ensure!(
            !is_random || self.symbols.is_none(),
            "--symbols reads a file: to write rows, use --output-symbols"
        );
        let document = work.watch_reading(|options| match pattern.to_str() {
            _ if is_random => Ok(Document::random(&overrides, self.seed, self.density.unwrap_or(0.5), options)?),
            Some("-") => format::read(io::stdin().lock(), &overrides, options).context("standard input"),
            _ => Ok(format::load(pattern, &overrides, options)?),
        })?;
        self.pass_on(&document.notes, document.seed, uses_seed, work);
        Ok(document)
    }

    /// Tells the user the notes on reading, and what became of the seed.
    fn pass_on<'a>(&self, notes: impl IntoIterator<Item = &'a Note>, seed: Option<u32>, uses_seed: bool, work: &Work) {
        notes.into_iter().for_each(|note| work.note(note));
        match seed {
            Some(seed) if self.seed.is_none() => work.advise(format_args!("the seed is {seed}")),
            None if (self.seed.is_some() && !uses_seed) || self.density.is_some() => {
                work.advise("--seed and --density are only for the pattern random");
            }
            _ => {}
        }
    }
}

/// The cells of a second pattern, where its file puts them.
pub fn load_on_plane(pattern: &Path, overrides: &Overrides, work: &Work) -> anyhow::Result<Pattern> {
    Ok(load_second(pattern, overrides, work)?.to_pattern()?)
}

/// A pattern that an option names.
pub fn load_second(pattern: &Path, overrides: &Overrides, work: &Work) -> anyhow::Result<Universe> {
    let document = work
        .watch_reading(|options| format::load(pattern, overrides, options))
        .map_err(|error| anyhow!(Argument::advise(&error, error.arguments(), for_second_pattern)))?;
    document.notes.iter().for_each(|note| work.note(&note.spelt(for_second_pattern)));
    Ok(document.universe)
}

/// How to give an argument for a second pattern, since most flags are for the first alone.
fn for_second_pattern(argument: &Argument) -> String {
    match argument {
        Argument::Named("member") => "FILE#MEMBER".to_owned(),
        Argument::Switch("salvage") => output::flag(argument),
        _ => format!("first convert it to RLE, with {}", output::flag(argument)),
    }
}
