//! The rules under which a pattern runs just as it does: those that agree with its own on every block that it meets.

use super::cycle;
use super::objects::cells::{self, Cell};
use super::objects::orbit::{self, Orbit};
use super::objects::split::MAX_CYCLE_CELLS;
use super::objects::stepper::scan;
use crate::model::rule::{RuleRange, Transitions};
use crate::model::{Pattern, Topology, Universe};
use crate::runtime::{Argument, Error, Options, Result};

/// As [`Pattern::rule_range`].
pub(crate) fn rule_range(pattern: &Pattern, generations: Option<u64>, options: &Options) -> Result<RuleRange> {
    let universe = Universe::from(pattern.clone());
    let rule = transitions_of(&universe)?;
    let generations = match generations {
        Some(generations) => generations,
        None => {
            let limit = universe.default_limit();
            let fate = cycle::fate(&universe, limit, options)?.ok_or_else(|| {
                let cause = format!("the pattern does not repeat within {limit} generations, so say how many matter");
                Error::invalid(cause).settled_by(Argument::Named("generations"))
            })?;
            fate.transient + fate.period
        }
    };
    options.progress().begin("listing its transitions");
    over(cells::of_pattern(pattern, options)?, rule, generations, options)
}

/// The range of the objects that a universe ends as, which together have this period, if there is one and it is quick to find.
pub(super) fn of_objects(
    universe: &Universe,
    objects: &[Orbit],
    period: u64,
    options: &Options,
) -> Result<Option<RuleRange>> {
    let cells = orbit::cells_at(objects, 0);
    match transitions_of(universe) {
        Ok(rule) if (1..=MAX_CYCLE_CELLS as u64).contains(&period.saturating_mul(cells.len() as u64)) => {
            over(cells, rule, period, &options.silent()).map(Some)
        }
        _ => Ok(None),
    }
}

fn transitions_of(universe: &Universe) -> Result<Transitions> {
    if universe.topology() != Topology::Plane {
        return Err(Error::unsupported("a range of rules is found only on the plane: move the cells there"));
    }
    let rule = universe.rule();
    if rule.has_b0() {
        return Err(Error::unsupported(format!("a range holds only rules without B0, but the pattern's is {rule}")));
    }
    Transitions::needed_for(rule, "a range of rules")
}

fn over(mut cells: Vec<Cell>, rule: Transitions, generations: u64, options: &Options) -> Result<RuleRange> {
    let numbers = Transitions::numbers();
    let lives = numbers.map(|number| rule.has(number.into()));
    let (mut is_met, mut next) = ([false; 512], Vec::new());
    for generation in 0..generations {
        if cells.is_empty() {
            break;
        }
        options.progress().check()?;
        options.progress().set_fraction(generation as f64 / generations as f64);
        options.check_memory(4 * size_of_val(&cells[..]) as u128, "listing the transitions of so many cells")?;
        next.clear();
        scan(&cells, |block| {
            is_met[block.bits] = true;
            if lives[block.bits] {
                next.push(block.middle);
            }
        });
        std::mem::swap(&mut cells, &mut next);
    }
    let met = (0..512).filter(|&block| is_met[block]).fold(0, |met, block| met | 1 << numbers[block]);
    Ok(RuleRange::agreeing(rule, Transitions(met)))
}
