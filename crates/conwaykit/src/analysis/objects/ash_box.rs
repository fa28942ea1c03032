//! The part of a pattern that is not flying away.

use super::cells;
use super::orbit;
use super::parts::Parts;
use super::split::Splitter;
use super::stepper::{Time, time_of};
use crate::model::{Pattern, Rect, Universe};
use crate::runtime::{Error, Limit, Options, Result};

/// Spaceships with longer periods than this hardly ever come out of a soup.
const LONGEST_PERIOD: Time = 32;
const MOST_CELLS: u32 = 1 << 22;
const WORK: u64 = 1 << 24;

/// The box round the cells that are in no spaceship, or nothing if there are none.
pub(crate) fn ash_box(pattern: &Pattern, options: &Options) -> Result<Option<Rect>> {
    let pattern = Universe::from(pattern.clone()).without_marks(options)?.to_pattern()?;
    let (mut splitter, population) = (Splitter::for_rule(pattern.rule(), "a window on the ash")?, pattern.population());
    if population > MOST_CELLS.into() {
        let advice = "give the window as a rectangle";
        return Err(Error::too_large(format!(
            "ash is told from spaceships in up to {MOST_CELLS} cells, not {population}: {advice}"
        )));
    }
    options.progress().begin("looking for spaceships");
    let time = time_of(pattern.generation());
    let mut limit = Limit::new(options).with_work(WORK);
    let parts = Parts::find(&mut splitter, &cells::of_pattern(&pattern, options)?, time, LONGEST_PERIOD, &mut limit)?;
    let mut ash = orbit::cells_at(parts.orbits.iter().filter(|orbit| orbit.displacement() == (0, 0)), time);
    ash.extend(parts.unsettled);
    ash.sort_unstable();
    Ok((!ash.is_empty()).then(|| cells::bounds(&ash).into()))
}
