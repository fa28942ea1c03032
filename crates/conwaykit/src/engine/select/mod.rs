//! The choice of an engine, which is made nowhere else.
//!
//! A grid's rule and size decide how it is stepped. On the plane the rule narrows the choice, the
//! options may settle it, and otherwise [`auto`] makes it by watching the work.

mod auto;
mod brief;
mod plane;
mod stacking;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::bytes::padded::Padded;
use super::dense::{Dense, Fading, Form, LoadedGrid, Rows, Shifted, Sliced, Tiny};
use super::disturbance::{Disturbance, suits_passes};
use super::growing::Growing;
use super::line::Line;
use super::stepper::Stepper;
use crate::model::rule::Generations;
use crate::model::{Family, Grid, Pattern, Rule, Topology};
use crate::runtime::environment::check_environment;
use crate::runtime::{Engine, Error, Limit, Options, Result};
pub(super) use auto::Auto;
pub(crate) use brief::advanced_in_a_box;
pub(crate) use stacking::{group_size, row_of_boards};

/// So many cell updates repay turning a 3×3 kernel into a table, which runs on bits.
const UPDATES_FOR_A_TABLE: f64 = 1e6;

/// The engine that `options` asks for, if that can run the rule.
pub(crate) fn for_pattern(pattern: &Pattern, options: &Options) -> Result<Box<dyn Stepper>> {
    check_environment()?;
    let (rule, is_on_band) = (pattern.rule(), pattern.topology() != Topology::Plane);
    if rule.has_b0() && rule.backgrounds() == [false; 2] {
        return Err(Error::unsupported(format!(
            "under {rule} cells are born in empty space, so it needs a finite grid"
        )));
    }
    let engine = match (rule.family(), options.engine()) {
        (Family::Binary(_), engine) => engine,
        (Family::Weighted(_) | Family::Block(_), _) => Engine::Tiles,
        _ if is_on_band => Engine::HashLife,
        // HashLife's leaves are bits under Generations, so it outruns patches of bytes even in chaos.
        (Family::Generations(_), Engine::Auto | Engine::Dense) => Engine::HashLife,
        (_, engine) => engine,
    };
    match engine {
        Engine::Auto | Engine::Dense => Ok(Box::new(Auto::new(pattern.clone(), options))),
        engine => plane::load(engine, pattern, options),
    }
}

/// The engine for a grid that will be advanced in many steps.
pub(crate) fn for_grid(grid: &Grid, options: &Options) -> Result<Box<dyn Stepper>> {
    if grid.topology.grows() {
        return Ok(Box::new(Growing::new(grid.try_clone()?, loaded)));
    }
    Ok(Box::new(loaded(grid, u64::MAX, options)?))
}

fn loaded(grid: &Grid, generations: u64, options: &Options) -> Result<LoadedGrid> {
    Ok(LoadedGrid::new(grid, dense(grid, generations, 1, options)?))
}

/// For how many of these generations the cells stay in a form. Under most conditions they are taken out after each.
fn stay(like: &Grid, cells: &Grid, generations: u64) -> u64 {
    if suits_passes(like, cells) { generations } else { 1 }
}

/// A grid's cells in the form that suits about so many generations, in as many as `copies` duplicates at once.
pub(crate) fn dense(grid: &Grid, generations: u64, copies: usize, options: &Options) -> Result<Dense> {
    let generations = stay(grid, grid, generations);
    if grid.bits().len() > 64
        && let Some(rule) = Shifted::counts_if_suited(grid, 1, generations, copies, options)
    {
        return Dense::new(Form::Shifted(Shifted::new(grid, rule, grid, options.level())?))
            .disturbed(grid, grid, copies, options);
    }
    let (rule, states) = (grid.rule(), grid.rule().states());
    let is_long = grid.bits().len() as f64 * generations as f64 >= UPDATES_FOR_A_TABLE;
    let table = if is_long { rule.kernel_as_table() } else { None };
    let form = match (Line::rule_of(grid), rule.base().or(table.as_ref())) {
        (Some(number), _) => Form::Line(Line::new(grid, number, copies, options)?),
        (_, Some(base)) if states > 2 => {
            let rule = Generations { base: base.clone(), states };
            Form::Fading(Fading::new(grid, &rule, generations, copies, options)?)
        }
        (_, Some(rule)) => match Tiny::new(grid, rule) {
            Some(tiny) => Form::Tiny(tiny),
            None => Form::Sliced(Sliced::load(grid, rule, generations, copies, options)?),
        },
        _ => Form::Padded(Padded::new(grid, grid, copies, options)?),
    };
    Dense::new(form).disturbed(grid, grid, copies, options)
}

/// The same for a group of grids like `like`, from their cells end to end. They may have `rules` of their own.
pub(crate) fn together(
    like: &Grid,
    cells: &Grid,
    rules: &[Rule],
    generations: u64,
    options: &Options,
) -> Result<Dense> {
    let grids = cells.bits().len() / like.bits().len();
    let shifted = Shifted::counts_if_suited(like, grids, stay(like, cells, generations), 1, options);
    let form = match shifted.filter(|_| rules.is_empty()) {
        Some(rule) => Form::Shifted(Shifted::new(like, rule, cells, options.level())?),
        None if !stacking::stacks_as_bits(like) => Form::Padded(Padded::new(like, cells, 1, options)?),
        None => return Dense::stack(like, cells, rules, options),
    };
    Dense::new(form).disturbed(like, cells, 1, options)
}

/// What steps the `cells` of grids like `like` as they lie, if so few generations are quickest with no loading. Grids
/// that are read after each such step do best with that too.
pub(crate) fn in_place(like: &Grid, cells: &Grid, generations: u64) -> Option<Rows> {
    rows_for(like, cells, generations).filter(|_| cells.conditions.is_none())
}

fn rows_for(like: &Grid, cells: &Grid, generations: u64) -> Option<Rows> {
    Rows::suiting(&like.size, like.topology, &like.rule, cells.bits.len(), generations)
}

/// Advances a grid in one step. A few generations may be quicker on its rows as they lie.
pub(crate) fn advance_grid(grid: &mut Grid, generations: BigUint, options: &Options) -> Result<()> {
    if generations.is_zero() {
        return Ok(());
    }
    if grid.topology.grows() {
        let mut growing = Growing::new(grid.try_clone()?, loaded);
        let outcome = growing.advance_to(&(&grid.generation + generations), &Limit::new(options));
        *grid = growing.grid()?;
        return outcome;
    }
    let within_reach = generations.to_u64().unwrap_or(u64::MAX);
    if let Some(rows) = in_place(grid, grid, within_reach) {
        rows.advance(grid, within_reach, options)?;
        grid.generation += generations;
        return Ok(());
    }
    if let Some(rows) = rows_for(grid, grid, within_reach)
        && let Some(disturbance) = Disturbance::of(grid, grid, options)?
    {
        let mut struck = disturbance.room(grid.bits.words().len())?;
        for done in 0..within_reach {
            let before = grid.try_clone()?;
            rows.advance(grid, 1, options)?;
            disturbance.draw(disturbance.generation.wrapping_add(done), &mut struck);
            disturbance.settle(&before, grid, &struck);
            grid.generation += 1u8;
        }
        return Ok(());
    }
    let mut dense = dense(grid, within_reach, 1, options)?;
    let outcome = dense.advance_by(grid.bits.len(), &generations, &mut grid.generation, options);
    dense.export_to(grid);
    outcome
}
