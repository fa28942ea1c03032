//! Frozen cells and chance, which cross the border as tuples.

use conwaykit::{Conditions, Span};
use pyo3::prelude::*;

use crate::universe::Universe;

/// The mask, the noise, the update and the seed.
pub type ConditionsParts = (Option<Universe>, f64, f64, u64);

/// Those parts as an argument, followed by the number of each grid and the span of each axis.
pub struct ConditionsArg(pub Conditions);

impl FromPyObject<'_, '_> for ConditionsArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (mask, noise, update, seed, numbers, spans): (Option<PyRef<'_, Universe>>, _, _, _, _, Vec<_>) =
            object.extract()?;
        let spans = spans.into_iter().map(|(start, whole)| Span { start, whole }).collect();
        let conditions =
            Conditions::new().with_noise(noise).with_update(update).with_seed(seed).as_part(numbers, spans);
        Ok(Self(match mask {
            Some(mask) => conditions.with_frozen(mask.grid()?.clone()),
            None => conditions,
        }))
    }
}

pub fn conditions_parts(conditions: &Conditions) -> ConditionsParts {
    (conditions.frozen().cloned().map(Universe::of), conditions.noise(), conditions.update(), conditions.seed())
}
