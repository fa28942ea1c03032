//! What a pattern is, its objects, and where a part stands in it.

use std::collections::BTreeMap;

use conwaykit::{BigUint, Matching};
use pyo3::prelude::*;

use crate::space::{RectParts, rect_parts};
use crate::universe::Universe;
use crate::work::Work;

type Counts = BTreeMap<String, u64>;
/// The generations, population, whether it exploded, whether it grew steadily, counts and unsettled cells.
type SeenParts = (u64, Option<BigUint>, bool, bool, Counts, Option<u64>);
/// The apgcode, name, kind, bounding box, period and displacement.
type ObjectParts = (String, Option<&'static str>, String, RectParts, u64, (i64, i64));
/// The x, y, orientation and phase.
type MatchParts = (i64, i64, &'static str, u64);

/// It becomes a dictionary.
#[derive(IntoPyObject)]
pub struct IdentityParts {
    kind: Option<String>,
    lifespan: Option<u64>,
    period: Option<u64>,
    displacement: Option<Vec<i64>>,
    every: Option<u64>,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    counts: Counts,
    emits: Counts,
    heat: Option<f64>,
    volatility: Option<f64>,
    least_population: Option<u64>,
    most_population: Option<u64>,
    rotor: Option<Universe>,
    envelope: Option<Universe>,
    seen: Option<SeenParts>,
    words: String,
}

#[pyfunction]
pub fn identify(py: Python<'_>, universe: &Universe, limit: Option<u64>, work: &Work) -> PyResult<IdentityParts> {
    let identity = work.run(py, |options| universe.0.identify(limit, options))?;
    let figures = identity.statistics.as_ref();
    Ok(IdentityParts {
        words: identity.to_string(),
        speed: identity.speed(),
        kind: identity.kind.map(|kind| kind.to_string()),
        lifespan: identity.lifespan,
        period: identity.period,
        displacement: identity.displacement,
        every: identity.every,
        apgcode: identity.apgcode,
        name: identity.name,
        counts: identity.counts,
        emits: identity.emits,
        heat: figures.map(|figures| figures.heat),
        volatility: figures.map(|figures| figures.volatility),
        least_population: figures.map(|figures| figures.least_population),
        most_population: figures.map(|figures| figures.most_population),
        rotor: figures.and_then(|figures| figures.rotor.clone()).map(Universe::of),
        envelope: figures.and_then(|figures| figures.envelope.clone()).map(Universe::of),
        seen: identity.seen.map(|seen| {
            (seen.generations, seen.population, seen.has_exploded, seen.grows_steadily, seen.counts, seen.unsettled)
        }),
    })
}

#[pyfunction]
pub fn objects(py: Python<'_>, universe: &Universe, work: &Work) -> PyResult<(Vec<ObjectParts>, Counts, u64)> {
    work.run(py, |options| {
        let found = universe.0.objects(options)?;
        let parts = |object: &conwaykit::Object| {
            let (apgcode, bounds) = (object.apgcode().to_owned(), rect_parts(object.bounding_box()));
            (apgcode, object.name(), object.kind().to_string(), bounds, object.period(), object.displacement())
        };
        Ok((found.objects.iter().map(parts).collect(), found.counts, found.unsettled))
    })
}

#[pyfunction]
pub fn matches(
    py: Python<'_>,
    universe: &Universe,
    part: &Universe,
    orientations: bool,
    phases: bool,
    halo: u32,
    work: &Work,
) -> PyResult<Vec<MatchParts>> {
    let (part, matching) = (part.pattern()?, Matching::new().with_orientations(orientations).with_phases(phases));
    let found = work.run(py, |options| universe.0.matches(part, &matching.with_halo(halo), options))?;
    Ok(found.iter().map(|at| (at.x, at.y, at.orientation, at.phase)).collect())
}
