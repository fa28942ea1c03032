//! What a pattern is, its objects, and where a part stands in it.

use conwaykit::Matching;
use pyo3::prelude::*;

use crate::json::json;
use crate::universe::Universe;
use crate::work::Work;

/// The verdict, and the rotor and the envelope.
#[pyfunction]
pub fn identify(
    py: Python<'_>,
    universe: &Universe,
    limit: Option<u64>,
    work: &Work,
) -> PyResult<(String, [Option<Universe>; 2])> {
    let identity = work.run(py, |options| universe.0.identify(limit, options))?;
    let text = json(&identity);
    let cells = identity.statistics.map(|figures| [figures.rotor, figures.envelope]).unwrap_or_default();
    Ok((text, cells.map(|cells| cells.map(Universe::of))))
}

#[pyfunction]
pub fn objects(py: Python<'_>, universe: &Universe, work: &Work) -> PyResult<String> {
    work.run(py, |options| universe.0.objects(options).map(json))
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
) -> PyResult<String> {
    let (part, matching) = (part.pattern()?, Matching { orientations, phases, halo });
    work.run(py, |options| universe.0.matches(part, &matching, options).map(json))
}
