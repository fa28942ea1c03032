//! An oscillator, taken apart into the cells that change and those that do not.
//!
//! The first are its *rotor*, and the live ones among the rest its *stator*. Another stator may hold the same rotor.

use num_bigint::BigInt;

use super::background;
use super::cells::{Cells, Place, box_size, history};
use super::template::Given;
use crate::model::fate::Kind;
use crate::model::{Area, Rect, Universe};
use crate::runtime::{Error, Options, Result};

/// No longer period could fit a search, but in the very smallest box.
const LONGEST_PERIOD: u64 = 20_000;

pub(super) struct Oscillator {
    /// The whole grid, or on the plane all that any phase covers and a margin.
    pub(super) area: Area,
    pub(super) corner: [BigInt; 2],
    pub(super) phases: Vec<Cells>,
}

impl Oscillator {
    pub(super) fn new(cells: &Universe, margin: usize, options: &Options) -> Result<Self> {
        background::binary(cells.rule())?;
        cells.refuse_conditions("a search")?;
        let period = period_of(cells, options)?;
        let (mut frame, mut phase) = (cells.frame(), cells.clone());
        if let Some(size) = cells.size() {
            box_size(size, period)?;
        } else {
            for _ in 1..period {
                phase.advance(1u8, options)?;
                frame = frame.union(&phase.frame());
            }
            let Rect { x, y, width, height } = frame;
            frame = Rect::new(x - margin, y - margin, width + margin + margin, height + margin + margin);
        }
        let size = [&frame.height, &frame.width].map(|extent| extent.try_into().unwrap_or(usize::MAX));
        let area = Area::of_size(box_size(&size, period)?);
        let phases = history(cells.clone(), &frame, area, period as usize - 1, options)?;
        // A flashing background gives a period even to cells that stand still.
        if phases.iter().all(|phase| *phase == phases[0]) {
            return Err(no_oscillator("never changes"));
        }
        Ok(Self { area, corner: frame.start(), phases })
    }

    /// The rotor as it is, and a variable for each other cell.
    pub(super) fn givens(&self) -> Vec<(Place, Given)> {
        let mut givens = Vec::new();
        for (variable, point) in (0..).zip(self.area.points()) {
            let states: Vec<bool> = self.phases.iter().map(|phase| phase.binary_search(&point).is_ok()).collect();
            let is_rotor = states.contains(&!states[0]);
            let given = |alive| if is_rotor { Given::Is(alive) } else { Given::Named { variable, opposite: false } };
            givens.extend((0..).zip(&states).map(|(generation, &alive)| (Place { point, generation }, given(alive))));
        }
        givens
    }
}

fn period_of(cells: &Universe, options: &Options) -> Result<u64> {
    let fault = match cells.fate(Some(LONGEST_PERIOD), options)? {
        None => format!("does not repeat within {LONGEST_PERIOD} generations"),
        Some(fate) if fate.transient > 0 => {
            format!("only starts to repeat at generation {}: run it first", fate.transient)
        }
        Some(fate) if fate.kind == Kind::Oscillator => return Ok(fate.period),
        Some(fate) if fate.kind == Kind::Spaceship => "is a spaceship".to_owned(),
        Some(_) => "never changes".to_owned(),
    };
    Err(no_oscillator(&fault))
}

fn no_oscillator(fault: &str) -> Error {
    Error::invalid(format!("a stator is sought for an oscillator, but this pattern {fault}"))
}
