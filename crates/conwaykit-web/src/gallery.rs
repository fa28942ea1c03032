//! The built-in patterns.

use conwaykit::format::Document;
use conwaykit::{Options, Universe, patterns};
use serde::Serialize;

use crate::refusal::{Refusal, Result};

#[derive(Serialize)]
pub(crate) struct Entry {
    name: &'static str,
    description: &'static str,
    cells: Vec<String>,
}

pub(crate) fn entries(options: &Options) -> Result<Vec<Entry>> {
    let entry = |pattern: &patterns::BuiltIn| {
        let cells = match document(pattern.name)?.universe {
            Universe::Grid(grid) => grid.rows(),
            Universe::Pattern(cells) => cells.to_grid(&cells.bounding_box().unwrap_or_default(), options)?.rows(),
        };
        Ok(Entry { name: pattern.name, description: pattern.description, cells })
    };
    patterns::all().iter().map(entry).collect()
}

pub(crate) fn document(name: &str) -> Result<Document> {
    patterns::get(name).ok_or_else(|| Refusal::new("there is no such built-in pattern"))
}
