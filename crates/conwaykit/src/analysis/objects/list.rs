//! A pattern's objects as they stand now.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::cells::{self, Cell};
use super::orbit::Orbit;
use super::parts::{FIRST_SPAN, Parts};
use super::split::Splitter;
use super::stepper::{Time, time_of};
use super::unrolled::{Border, unroll};
use crate::analysis::naming::names::name_of;
use crate::analysis::walls;
use crate::model::fate::Kind;
use crate::model::{Pattern, Rect, Rule, Universe};
use crate::runtime::json::ByAxis;
use crate::runtime::{Limit, Options, Result};

/// The longest period that is looked for.
const LONGEST_PERIOD: Time = 1 << 12;
/// The work on periods over 4: the first amount, and the second for each live cell.
const WORK: (u64, u64) = (1 << 23, 48);
/// How far an object may reach over the seam of a torus, and the longest period that is looked for there.
const SEAM: i64 = 64;

/// The objects of a pattern, and what is left over. It serialises as the command's JSON.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Objects {
    /// The objects, in the row order of their first cells.
    pub objects: Vec<Object>,
    /// How many of them have each apgcode.
    pub counts: BTreeMap<String, u64>,
    /// The number of live cells that are in no object.
    pub unsettled: u64,
    /// Whether it is proved that none of the objects can be split further.
    pub split: bool,
}

impl Objects {
    /// The objects that have each apgcode, the commonest first.
    pub fn groups(&self) -> Vec<Vec<&Object>> {
        let mut by_apgcode = BTreeMap::<&str, Vec<&Object>>::new();
        for object in &self.objects {
            by_apgcode.entry(object.apgcode()).or_default().push(object);
        }
        let mut groups: Vec<_> = by_apgcode.into_values().collect();
        groups.sort_by_key(|group| Reverse(group.len()));
        groups
    }
}

/// A still life, an oscillator or a spaceship, at its place in a pattern.
#[derive(Clone)]
pub struct Object {
    orbit: Orbit,
    species: Arc<Species>,
}

/// What the objects of one apgcode have in common.
struct Species {
    apgcode: String,
    name: Option<&'static str>,
    rule: Rule,
    generation: BigUint,
}

impl Object {
    /// Catagolue's name for it, such as `xq4_153`.
    pub fn apgcode(&self) -> &str {
        &self.species.apgcode
    }

    /// Its name, such as `glider`, if it is a common object.
    pub fn name(&self) -> Option<&'static str> {
        self.species.name
    }

    /// Whether it is a still life, an oscillator or a spaceship.
    pub fn kind(&self) -> Kind {
        self.orbit.kind()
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
        cells::bounds(&self.cells()).into()
    }

    /// Its cells, alone on the plane where they stand.
    pub fn pattern(&self) -> Result<Pattern> {
        Ok(cells::to_pattern(&self.cells(), &self.species.rule)?.with_generation(self.species.generation.clone()))
    }

    fn cells(&self) -> Vec<Cell> {
        self.orbit.cells_at(time_of(&self.species.generation))
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (bounds, (right, down)) = (cells::bounds(&self.cells()), self.displacement());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("apgcode", self.apgcode())?;
        map.serialize_entry("name", &self.name())?;
        map.serialize_entry("kind", &self.kind())?;
        map.serialize_entry("x", &bounds.left)?;
        map.serialize_entry("y", &bounds.top)?;
        map.serialize_entry("width", &bounds.width)?;
        map.serialize_entry("height", &bounds.height)?;
        map.serialize_entry("period", &self.period())?;
        map.serialize_entry("displacement", &ByAxis(&[right, down]))?;
        map.end()
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({}, {})", self.apgcode(), self.bounding_box())
    }
}

/// As [`Universe::objects`].
pub(crate) fn objects(universe: &Universe, options: &Options) -> Result<Objects> {
    universe.refuse_conditions("finding objects")?;
    let live = universe.without_marks(options)?;
    let (rule, generation) = (live.rule(), live.generation());
    let (time, mut splitter) = (time_of(generation), Splitter::for_rule(rule, "finding objects")?);
    options.progress().begin("looking for objects");
    let (cells, border) = unroll(&live, SEAM, options)?;
    let mut limit = Limit::new(options).with_work(WORK.0 + WORK.1 * cells.len() as u64);
    let longest = if matches!(border, Border::Seam(_)) { SEAM } else { LONGEST_PERIOD };
    let parts = Parts::find(&mut splitter, &cells, time, longest, &mut limit)?;
    let mut orbits = splitter.objects(&parts.orbits, options)?;
    orbits.retain(|orbit| belongs(orbit, time, &border));
    if let Some(walls) = universe.wall_cells()? {
        let (beside_walls, _) = unroll(&walls::beside(walls, universe, options)?, SEAM, options)?;
        orbits.retain(|orbit| stays_clear(orbit, time, &beside_walls));
    }
    orbits.sort_by_cached_key(|orbit| {
        let (phase, offset) = orbit.phase_at(time);
        phase[0] + offset
    });
    let settled: usize = orbits.iter().map(|orbit| orbit.phase_at(time).0.len()).sum();
    let unsettled = live.population().to_u64().unwrap_or(u64::MAX).saturating_sub(settled as u64);
    let (counts, split) = (splitter.count(&orbits), orbits.iter().all(Orbit::is_one_object));

    let mut species = BTreeMap::new();
    for code in counts.keys() {
        let (apgcode, name) = (code.clone(), name_of(code, rule));
        species
            .insert(&code[..], Arc::new(Species { apgcode, name, rule: rule.clone(), generation: generation.clone() }));
    }
    let named = |orbit: Orbit| Object { species: Arc::clone(&species[splitter.apgcode(&orbit)]), orbit };
    Ok(Objects { objects: orbits.into_iter().map(named).collect(), counts, unsettled, split })
}

/// Whether an object is in none of these places for as long as it must be undisturbed.
fn stays_clear(orbit: &Orbit, time: Time, places: &[Cell]) -> bool {
    let mut span = time..=time + orbit.cycle.period().max(FIRST_SPAN);
    span.all(|time| !orbit.cells_at(time).into_iter().any(|cell| cells::contains(places, cell)))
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
