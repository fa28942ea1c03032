//! The rule, topology and size that the user asks for.

use std::fmt::Display;

use conwaykit::format::Document;
use conwaykit::{BigUint, Grid, Options, Pattern, Rule, Topology, Universe};
use serde::Deserialize;

use crate::refusal::{Refusal, Result};

/// Each edit and each frame goes over the whole grid, so a larger one would stall the controls.
const MOST_CELLS: usize = 1 << 30;
/// A row costs as much as some hundreds of cells, however short it is.
const MOST_ROWS: usize = 1 << 21;

#[derive(Deserialize)]
pub(crate) struct World {
    rule: String,
    topology: String,
    /// An endless topology needs it only for a soup.
    size: Vec<usize>,
}

impl World {
    /// These cells in this world. The name of the present topology stands for all of it, with any
    /// shift, twist or width that a file gave it, and that of the present rule for its table and its states.
    pub(crate) fn holding(&self, cells: Universe, (topology, rule): (Topology, Rule)) -> Result<Universe> {
        let rule =
            if self.rule == rule.with_marks().to_string() { rule } else { self.rule.parse().map_err(bad_rule)? };
        let topology = if self.topology == topology.to_string() { topology } else { self.topology.parse()? };
        let size = topology.is_finite().then(|| self.checked_size()).transpose()?;
        // The old rule may have no meaning for the new number of axes, where Life with as many states has one.
        let between = format!("B3/S23/C{}", cells.rule().states()).parse()?;
        // No cell is lost in leaving an empty grid, whatever its axes.
        let is_empty_grid = cells.size().is_some() && cells.population() == BigUint::ZERO;
        let cells =
            if is_empty_grid { Pattern::new().with_generation(cells.generation().clone()).into() } else { cells };
        let usual_spelling = rule.to_string();
        let as_typed = |error: conwaykit::Error| error.to_string().replace(&usual_spelling, &self.rule);
        rule.check_axes(size.map_or(2, <[usize]>::len)).map_err(|error| bad_rule(as_typed(error)))?;
        let way_out =
            if rule.states() < cells.rule().states() { ": erase the cells in such states, or press Clear" } else { "" };
        let placed = cells.with_rule(between)?.placed(topology, size)?;
        placed.with_rule(rule).map_err(|error| Refusal::new(as_typed(error) + way_out))
    }

    fn checked_size(&self) -> Result<&[usize]> {
        if self.size.iter().fold(1usize, |cells, &extent| cells.saturating_mul(extent)) > MOST_CELLS {
            return Err(Refusal::new("the explorer makes grids of up to 2^30 cells, such as 32768x32768"));
        }
        check_rows(&self.size)?;
        Ok(&self.size)
    }
}

/// Refuses a grid with so many rows that each command would hold up the page.
pub(crate) fn check_rows(size: &[usize]) -> Result<()> {
    if size.iter().rev().skip(1).product::<usize>() > MOST_ROWS {
        return Err(Refusal::new("the explorer takes grids of up to 2^21 rows: put the longest side last"));
    }
    Ok(())
}

fn bad_rule(reason: impl Display) -> Refusal {
    Refusal::new(format_args!("{reason}. Life is written B3/S23: born with 3 neighbours, surviving with 2 or 3."))
}

#[derive(Deserialize)]
pub(crate) struct Soup {
    world: World,
    density: f64,
    seed: u32,
}

impl Soup {
    pub(crate) fn fill(&self, present: (Topology, Rule), options: &Options) -> Result<Document> {
        let grid = Grid::random_with(self.world.checked_size()?, self.seed, self.density, options)?;
        let mut document = Document::from(self.world.holding(grid.into(), present)?);
        document.name = Some(format!("Soup of seed {}", self.seed));
        document.seed = Some(self.seed);
        Ok(document)
    }
}
