//! Frozen cells and chance on the command line.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use conwaykit::format::Document;
use conwaykit::{Conditions, Grid, Topology, Universe};

use crate::files::input::{RunArgs, load_second};
use crate::work::Work;

/// What acts on a grid besides its rule.
#[derive(clap::Args)]
#[command(next_help_heading = "Frozen cells and chance")]
pub struct ConditionArgs {
    /// Where this pattern has a live cell, the grid never changes. It is centred in the grid
    #[arg(long, value_name = "PATTERN")]
    frozen: Option<PathBuf>,
    /// The chance that a cell flips in each generation; --seed repeats a run [default: 0]
    #[arg(long, value_name = "P")]
    noise: Option<f64>,
    /// The chance that a cell takes its next state in each generation [default: 1]
    #[arg(long, value_name = "P")]
    update: Option<f64>,
}

impl ConditionArgs {
    /// As [`RunArgs::start`], with the cells under these conditions. The document has the seed of any chance.
    pub fn start(&self, run: &RunArgs) -> anyhow::Result<(Document, Work)> {
        let is_random = self.noise.is_some() || self.update.is_some();
        let (mut document, work) = run.start_with_seed(is_random)?;
        let grid = match document.universe {
            _ if !is_random && self.frozen.is_none() => return Ok((document, work)),
            Universe::Grid(grid) => grid,
            Universe::Pattern(_) => bail!("--frozen, --noise and --update need a finite grid: add --size"),
        };
        let mut conditions =
            Conditions::new().with_noise(self.noise.unwrap_or(0.0)).with_update(self.update.unwrap_or(1.0));
        if let Some(path) = &self.frozen {
            conditions = conditions.with_frozen(mask(path, grid.size(), run, &work).context("--frozen")?);
        }
        let (known, chosen) = (document.seed.or(run.seed()), RandomState::new().hash_one(()) as u32);
        document.universe = grid.with_conditions(conditions.with_seed(known.unwrap_or(chosen).into()))?.into();
        if is_random {
            document.seed = known.or(Some(chosen));
            if known.is_none() {
                work.advise(format_args!("the seed is {chosen}"));
            }
        }
        Ok((document, work))
    }
}

/// A second pattern, placed as the first would be on a grid of this size.
fn mask(path: &Path, size: &[usize], run: &RunArgs, work: &Work) -> anyhow::Result<Grid> {
    let mut overrides = run.finding_rules();
    (overrides.size, overrides.topology) = (Some(size.to_vec()), Some(Topology::Torus));
    let Universe::Grid(mask) = load_second(path, &overrides, work)? else { unreachable!("a torus is a grid") };
    Ok(mask)
}

/// Takes the conditions off cells that are bound for a file, since they were for the run alone.
pub fn lift(universe: &mut Universe) {
    if let Universe::Grid(grid) = universe {
        grid.clear_conditions();
    }
}
