//! The names by which the common objects of Life are known.

use crate::io::named_objects::NAMES;
use crate::model::Rule;

/// The name of the object with this apgcode, if it is a common one. A shape that does the same under
/// another rule keeps its name there, unless the background is alive or the cells are hexagons.
pub(crate) fn name_of(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let (name, _) = NAMES.iter().find(|(_, code)| *code == apgcode)?;
    let looks_like_life = !rule.has_b0() && rule.base()?.symmetries().len() == 8;
    looks_like_life.then_some(name)
}
