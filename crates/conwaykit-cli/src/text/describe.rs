//! Cells as text and as JSON.

use conwaykit::format::Document;
use conwaykit::{Options, Rect, Universe, size_text};
use serde_json::{Value, json};

use crate::text::output::{self, grouped, integer};

/// What is known of the cells.
pub fn json(document: &Document) -> Value {
    let universe = &document.universe;
    let bounds = universe.bounding_box().map(|Rect { x, y, width, height }| {
        json!({"x": integer(x), "y": integer(y), "width": integer(width), "height": integer(height)})
    });
    json!({
        "generation": integer(universe.generation()),
        "population": integer(universe.population()),
        "rule": universe.rule().to_string(),
        "states": universe.rule().states(),
        "topology": universe.topology().to_string(),
        "size": universe.size(),
        "bounding_box": bounds,
        "seed": document.seed,
    })
}

/// One line on the cells.
pub fn summary(universe: &Universe) -> String {
    let place = match (universe.size(), universe.bounding_box()) {
        (Some(size), _) => format!("{} {}", size_text(size), universe.topology()),
        (None, Some(bounds)) => format!("{}, {bounds}", universe.topology()),
        (None, None) => universe.topology().to_string(),
    };
    let (generation, population) = (grouped(universe.generation()), grouped(universe.population()));
    format!("Generation {generation}: population {population}, rule {}, {place}", universe.rule())
}

/// Rows of ⬜ and ⬛, if there are any and they fit a screen.
pub fn squares(universe: &Universe) -> Option<String> {
    match universe {
        Universe::Grid(grid) => {
            let (columns, outer) = grid.size().split_last()?;
            output::fits_screen(outer.iter().product(), *columns).then(|| grid.to_string())
        }
        Universe::Pattern(pattern) => {
            let bounds = pattern.bounding_box()?;
            let fits = output::fits_screen((&bounds.height).try_into().ok()?, (&bounds.width).try_into().ok()?);
            Some(fits.then(|| pattern.to_grid(&bounds, &Options::new()))?.ok()?.to_string())
        }
    }
}
