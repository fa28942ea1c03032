//! Pictures of one generation.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::page;
use super::raster::cubes;
use super::raster::layout::Layout;
use super::raster::scene::{self, Scene};
use super::raster::subject::Subject;
use super::style::{ColourBy, Style, Window};
use crate::model::grid::states::marks_for;
use crate::model::{Grid, Rule, Universe};
use crate::render::encode::write_canvas;
use crate::runtime::{Error, Format, Options, Result};

/// Draws one universe, or several side by side on a sheet.
///
/// A finite grid is drawn whole, and one with three or more axes as a sheet of its 2-D slices. On
/// the plane the picture holds the live cells and a margin. A picture that is too large for its
/// format is refused before anything is written. As [`Format::Html`], one universe is a page on which it runs.
pub fn picture(
    universes: &[Universe],
    format: Format,
    style: &Style,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    if format == Format::Html {
        return page::write(universes, style, out, options);
    }
    if let Some(by) = style.colour_by {
        return Err(Error::invalid(format!(
            "colouring by {by} needs a run: animate the cells, or draw a later generation"
        )));
    }
    let subjects = universes.iter().map(|one| Subject::still(one, style, options)).collect::<Result<Vec<_>>>()?;
    let layout = Layout::new(&subjects, style, "", format, options)?;
    if style.cubes && format == Format::Svg {
        cubes::check_svg_size(universes)?;
    }
    options.progress().begin("drawing");
    let mut canvas = layout.blank_canvas();
    for (index, universe) in universes.iter().enumerate() {
        options.progress().check()?;
        layout.draw(&mut canvas, index, universe);
    }
    write_canvas(&canvas, &layout.palette, &layout.legend(universes, style), format, out, options)
}

/// As [`picture`], of the universes so many generations on. A style may colour them by those generations.
/// Otherwise a grid with one axis is drawn with a row for each generation, from the first at the top.
///
/// ```
/// use conwaykit::render::{self, ColourBy, ImageFormat, Style};
/// use conwaykit::{Options, patterns};
///
/// let glider = patterns::get("glider").unwrap().universe;
/// let (style, mut png) = (Style { colour_by: Some(ColourBy::Trail), ..Style::new() }, Vec::new());
/// render::picture_after(&[glider], 40u8, ImageFormat::Png, &style, &mut png, &Options::new())?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub fn picture_after(
    universes: &[Universe],
    generations: impl Into<BigUint>,
    format: Format,
    style: &Style,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    let generations = generations.into();
    if style.colour_by.is_none() {
        let shown = |one: &Universe| match one.size() {
            Some([_]) if !generations.is_zero() => space_time(one, &generations, options),
            _ => advanced(one, &generations, options),
        };
        let later = universes.iter().map(shown).collect::<Result<Vec<_>>>()?;
        return picture(&later, format, style, out, options);
    }
    if format == Format::Html {
        return page::write(universes, style, out, options);
    }
    scene::check_length(&generations, style)?;
    let universes = &scene::with_room(universes, &generations, options)?;
    let subject = |universe| subject_of_run(universe, &generations, style, options);
    let subjects = universes.iter().map(subject).collect::<Result<Vec<_>>>()?;
    let layout = Layout::new(&subjects, style, "", format, options)?;
    let mut scene = Scene::new(&layout, universes, &generations, style, options)?;
    options.progress().begin("drawing");
    scene.advance(&generations, |fraction| options.progress().set_fraction(fraction))?;
    write_canvas(scene.picture()?.0, &layout.palette, &layout.legend(universes, style), format, out, options)
}

fn advanced(universe: &Universe, generations: &BigUint, options: &Options) -> Result<Universe> {
    let mut later = universe.clone();
    if !generations.is_zero() {
        later.advance(generations.clone(), options)?;
    }
    Ok(later)
}

/// Every generation of a grid with one axis, as the rows of one with two.
fn space_time(row: &Universe, generations: &BigUint, options: &Options) -> Result<Universe> {
    let start = row.with_room_for(generations, options)?;
    let (rows, columns) =
        ((generations + 1u8).to_usize().unwrap_or(usize::MAX), start.size().map_or(0, |size| size[0]));
    let rule = Rule::with_room_for(row.rule().states());
    let bytes = rows as u128 * columns as u128 / 8 * (1 + marks_for(&rule) as u128);
    options.check_memory(bytes, format_args!("a picture with a row for each of {generations} generations"))?;
    let mut all = Grid::new(&[rows, columns])?.with_rule(rule)?;
    let mut simulation = scene::start(&start, generations, &options.silent())?;
    options.progress().begin("drawing");
    for y in 0..rows {
        options.progress().check()?;
        options.progress().set_fraction(y as f64 / rows as f64);
        simulation.advance(u8::from(y > 0))?;
        if let Universe::Grid(cells) = simulation.universe()? {
            all.copy_from(y * columns, &cells, 0, columns);
        }
    }
    Ok(all.into())
}

/// The window holds the last generation, or the whole of a trail.
fn subject_of_run(universe: &Universe, generations: &BigUint, style: &Style, options: &Options) -> Result<Subject> {
    if !Subject::depends_on_run(universe, style) {
        return Ok(Subject::new(universe, None, style));
    }
    if let (Some(ColourBy::Trail), Window::All, Some(steps)) = (style.colour_by, &style.window, generations.to_u64()) {
        let (reach, _) = scene::reach(universe, steps, &1u8.into(), options)?;
        return Ok(Subject::new(universe, reach, style));
    }
    Subject::still(&advanced(universe, generations, options)?, style, options)
}
