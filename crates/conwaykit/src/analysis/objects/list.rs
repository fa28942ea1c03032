//! A pattern's objects as they stand now.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::cells;
use super::orbit::Orbit;
use super::parts::Parts;
use super::split::Splitter;
use super::stepper::{Budget, Time};
use super::unrolled::{Border, Unrolled};
use crate::analysis::naming::names::name_of;
use crate::model::fate::Kind;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::model::rule::Binary;
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// The longest period that is looked for.
const LONGEST_PERIOD: Time = 1 << 12;
/// The work on periods over 4: the first amount, and the second for each live cell.
const WORK: (u64, u64) = (1 << 23, 48);
/// How far an object may reach over the seam of a torus, and the longest period that is looked for there.
const SEAM: i64 = 64;

/// The objects of a pattern, and what is left over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objects {
    /// The objects, in the row order of their first cells.
    pub objects: Vec<Object>,
    /// How many of them have each apgcode.
    pub counts: BTreeMap<String, u64>,
    /// The number of live cells that are in no object.
    pub unsettled: u64,
}

/// A still life, an oscillator or a spaceship, at its place in a pattern.
#[derive(Clone)]
pub struct Object {
    orbit: Orbit,
    setting: Arc<(Binary, BigUint)>,
}

impl Object {
    /// Catagolue's name for it, such as `xq4_153`.
    pub fn apgcode(&self) -> &str {
        self.orbit.cycle.apgcode.get().map_or("", String::as_str)
    }

    /// Its name, such as `glider`, if it is a common object.
    pub fn name(&self) -> Option<&'static str> {
        name_of(self.apgcode(), &self.setting.0.clone().into())
    }

    /// Whether it is a still life, an oscillator or a spaceship.
    pub fn kind(&self) -> Kind {
        self.orbit.cycle.kind()
    }

    /// The generations after which it repeats.
    pub fn period(&self) -> u64 {
        self.orbit.period()
    }

    /// How far right and down it moves in a period.
    pub fn displacement(&self) -> (i64, i64) {
        self.orbit.displacement()
    }

    /// The smallest rectangle that holds its cells.
    pub fn bounding_box(&self) -> Rect {
        cells::bounding_box(&self.orbit.cells_at(time_of(&self.setting.1)))
    }

    /// Its cells, alone on the plane where they stand.
    pub fn pattern(&self) -> Result<Pattern> {
        let (rule, generation) = &*self.setting;
        let cells = self.orbit.cells_at(time_of(generation));
        Pattern::from_cells(cells.iter().map(|cell| cell.pair()))?
            .with_generation(generation.clone())
            .with_rule(rule.clone().into())
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({}, {})", self.apgcode(), self.bounding_box())
    }
}

fn time_of(generation: &BigUint) -> Time {
    generation.is_odd().into()
}

/// As [`Universe::objects`].
pub(crate) fn objects(universe: &Universe, options: &Options) -> Result<Objects> {
    let rule = universe.rule().binary("finding objects")?;
    options.progress().begin("looking for objects");
    let Unrolled { cells, border } = Unrolled::new(universe, SEAM, options)?;
    let (time, mut splitter) = (time_of(universe.generation()), Splitter::new(rule));
    let mut budget = Budget::new(WORK.0 + WORK.1 * cells.len() as u64, options.progress());
    let longest = if matches!(border, Border::Seam(_)) { SEAM } else { LONGEST_PERIOD };
    let parts = Parts::find(&mut splitter, &cells, time, longest, &mut budget)?;
    let mut orbits = parts.objects(&mut splitter, &budget)?;
    orbits.retain(|orbit| belongs(orbit, time, &border));
    orbits.sort_by_cached_key(|orbit| {
        let (phase, offset) = orbit.phase_at(time);
        phase[0] + offset
    });
    let settled: usize = orbits.iter().map(|orbit| orbit.phase_at(time).0.len()).sum();
    let unsettled = universe.population().to_u64().unwrap_or(u64::MAX).saturating_sub(settled as u64);
    // Counting gives every object its apgcode.
    let counts = splitter.count(&orbits);
    let setting = Arc::new((rule.clone(), universe.generation().clone()));
    let objects = orbits.into_iter().map(|orbit| Object { orbit, setting: Arc::clone(&setting) }).collect();
    Ok(Objects { objects, counts, unsettled })
}

/// Whether an object of the plane is one of the grid too.
fn belongs(orbit: &Orbit, time: Time, border: &Border) -> bool {
    match border {
        Border::None => true,
        Border::Wall(area) => (time..=time + orbit.cycle.period())
            .all(|time| orbit.cells_at(time).into_iter().all(|cell| area.has(cell.pair()))),
        // Of its copies only one is counted, and nothing that may have been cut off by the margin.
        Border::Seam(area) => {
            let (cells, whole) = (orbit.cells_at(time), area.grown(SEAM - 4));
            area.has(cells[0].pair()) && cells.iter().all(|&cell| whole.has(cell.pair()))
        }
    }
}
