//! Tests that cross the modules of the analysis.

mod agreement;
mod finding;
mod generations;
mod identifying;
mod marks;
mod settling;
mod splitting;

use crate::format;
use crate::io::Overrides;
use crate::model::{Pattern, Universe};
use crate::runtime::Options;

const TWIN_BEES: &str = "xp46_330279cx1aad3y833zx4e93x855bc";

/// A pattern from its RLE, its apgcode or its built-in name.
fn pattern(text: &str) -> Pattern {
    let (overrides, options) = (Overrides::default(), Options::new());
    let document = match text.ends_with('!') {
        true => format::read(text.as_bytes(), &overrides, &options),
        false => format::load(text, &overrides, &options),
    };
    let Universe::Pattern(pattern) = document.unwrap().universe else { panic!("{text} is a grid") };
    pattern
}

/// The union of some patterns, each moved right and down.
fn together(parts: &[(&str, i64, i64)]) -> Pattern {
    parts.iter().fold(Pattern::new(), |all, &(text, x, y)| all.union(&pattern(text).shift(x, y)).unwrap())
}
