//! The page on which the cells run, and the reader may draw.
//!
//! Its coordinates start at the top left of the *frame*: a grid's walls, or the box round a pattern's cells, widened
//! to the whole width of a tube or a strip.

use std::io::Write;
use std::slice;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde_json::json;

use super::{Numbers, Page, dark_style, facts, table};
use crate::model::grid::rim::fill_rim;
use crate::model::pattern::band::Band;
use crate::model::pattern::state_runs;
use crate::model::{Area, Grid, Rect, Topology, Universe};
use crate::render::colour::Colour;
use crate::render::raster::layout::check_settings;
use crate::render::raster::subject::Subject;
use crate::render::states::state_colours;
use crate::render::style::{Style, Window};
use crate::runtime::{Error, Options, Result};

/// A browser takes about a tenth of a second for a generation of so many cells.
const MOST_CELLS: usize = 1 << 22;
/// A pattern may cover as much, in the 32×32 tiles of its tree and of the page.
const MOST_TILES: u64 = 1 << 12;
const LONGEST_SIDE: u64 = 1 << 24;

const WAY_OUT: &str = "animate it to an html file instead, which records its frames";

fn frame_of(universe: &Universe) -> Rect {
    universe.room_for(&universe.frame())
}

/// Refuses cells that the page could not run just as the engines do.
pub(crate) fn check(universe: &Universe) -> Result<()> {
    let rule = universe.rule();
    let refuse = |what: String| Err(Error::unsupported(format!("a page cannot run {what}: {WAY_OUT}")));
    if let Some(axes) = universe.size().map(<[usize]>::len).filter(|&axes| axes != 2) {
        return refuse(format!("a grid unless it has 2 axes, and this has {axes}"));
    }
    if let Some(conditions) = universe.conditions() {
        return refuse(format!("a grid with {}", conditions.names()));
    }
    if universe.topology().grows() {
        return refuse("a grid that grows".to_owned());
    }
    if let Some(obstacle) = table::obstacle(rule) {
        return refuse(format!("the rule {rule}, which {obstacle}"));
    }
    let frame = frame_of(universe);
    let is_vast = match universe {
        Universe::Grid(grid) => grid.bits().len() > MOST_CELLS,
        Universe::Pattern(_) if rule.has_b0() && rule.states() > 2 => {
            return refuse(format!("the rule {rule} in endless space, which it fills"));
        }
        Universe::Pattern(cells) => {
            cells.block_count() > MOST_TILES || frame.width.max(frame.height) > LONGEST_SIDE.into()
        }
    };
    if is_vast {
        let limit = "a page runs up to 2^22 cells of space, within 2^24 of each other";
        return Err(Error::too_large(format!("{limit}, and these take more: {WAY_OUT}")));
    }
    Ok(())
}

pub(crate) fn write(universes: &[Universe], style: &Style, out: &mut dyn Write, options: &Options) -> Result<()> {
    let ([universe], None, false, []) = (universes, style.colour_by, style.cubes, &style.labels[..]) else {
        return Err(Error::unsupported(format!("a page cannot run a sheet, labels, cubes, ages or trails: {WAY_OUT}")));
    };
    check(universe)?;
    let subject = Subject::still(universe, style, options)?;
    check_settings(slice::from_ref(&subject), style)?;
    let frame = frame_of(universe);
    let [width, height] = [&frame.width, &frame.height].map(|length| length.to_u64().unwrap_or_default().max(1));
    let Rect { x, y, width: across, height: down } = subject.window;
    let window = [x - &frame.x, y - &frame.y, across.into(), down.into()];
    let window =
        window.map(|number: BigInt| number.to_i64().filter(|number| number.unsigned_abs() <= 2 * LONGEST_SIDE));
    if window.contains(&None) {
        return Err(Error::too_large("a page's window must lie within 2^24 of its cells"));
    }

    let mut numbers = Numbers::new();
    let tables = table::tables(universe, options)?;
    numbers.put(tables.len() as u64);
    tables.iter().for_each(|table| table.put(&mut numbers));
    let band = Band::of(universe.topology());
    let mut ends = [0, 1].map(|axis| band.is_some_and(|band| band.axis == axis));
    match universe {
        Universe::Grid(grid) => {
            ends = [true; 2];
            numbers.put_sparse((0..).zip(grid.states()).filter(|&(_, state)| state != 0));
            numbers.put_list(&rim(grid));
        }
        Universe::Pattern(pattern) => {
            // On the plane the cells may be moved anywhere.
            let cells = pattern.clone().with_topology(Topology::Plane)?.shift(-frame.x, -frame.y);
            let runs = state_runs(cells.trees().map(|tree| tree.runs()).collect::<Result<_>>()?);
            numbers.put_sparse(runs.flat_map(|(run, state)| {
                let start = run.y as u64 * width + run.x as u64;
                (start..start + run.length).map(move |place| (place, state))
            }));
        }
    }
    let settings = json!({
        "world": {
            "size": [width, height],
            "ends": ends,
            "wraps": band.is_some_and(|band| band.wraps),
            "generation": universe.generation().to_string(),
        },
        "window": window,
        "isWindowChosen": !matches!(style.window, Window::All),
        "lines": style.lines,
    });
    let own = state_colours(universe.rule());
    let palettes = [style, &dark_style(style, !own.is_empty())].map(|style| palette(own.clone(), style));
    Page { style, facts: facts(universes), palettes, settings, numbers }.write(out)
}

/// The colour of each state.
fn palette(mut own: Vec<Colour>, style: &Style) -> Vec<Colour> {
    if own.is_empty() || !style.has_default_colours() {
        own.splice(..own.len().min(2), [style.dead, style.live]);
    }
    own
}

/// What is seen at each place just outside a grid, in reading order: a wall in state 0 or 1, or else 2 more than the
/// index of a cell.
fn rim(grid: &Grid) -> Vec<u32> {
    let inside = Area::of_size([grid.size()[0], grid.size()[1]]);
    let whole = inside.grown(1);
    let mut seen = Vec::from_iter(whole.points().map(|point| inside.index(point).map_or(0, |index| index as u32 + 2)));
    fill_rim(&mut seen, grid.size(), &[1, 1], grid.topology(), 1);
    whole.points().zip(seen).filter(|&(point, _)| !inside.has(point)).map(|(_, seen)| seen).collect()
}
