//! Pictures as grids. A dark pixel, or a dark square of pixels, is a live cell, unless the picture has a legend.

use std::borrow::Cow;

use num_integer::Integer;

use crate::io::formats::attached;
use crate::io::formats::pixels::{Pixels, WHITE};
use crate::io::formats::rows::Cells;
use crate::io::{Draft, Text};
use crate::model::grid::check_size;
use crate::runtime::{Argument, Error, NoteKind, Result};

/// Levels of grey that differ by less than this are one colour.
const FAINTEST_CONTRAST: u8 = 32;

pub(crate) fn read(pixels: &Pixels, draft: &mut Draft<'_>) -> Result<()> {
    if let Some(rule) = &pixels.legend.rule {
        draft.rule.may_have_table = true;
        draft.set_rule(rule, 2)?;
        attached::read(&mut Text::new(pixels.legend.table.as_bytes(), draft.options.progress())?, draft)?;
        draft.rule.stop_waiting()?;
    }
    let side = match draft.overrides.cell_size {
        _ if pixels.legend.hexagons.is_some() => 1,
        Some(side) => check_cell_size(side, pixels, draft)?,
        None => find_cell_size(pixels)?,
    };
    let hexagons = pixels.legend.hexagons;
    let size = hexagons.map_or([pixels.height / side, pixels.width / side], |[rows, columns, ..]| [rows, columns]);
    check_size(&size, draft.options)?;
    let middles = match hexagons {
        Some(measures) => middles_of_hexagons(pixels, measures)?.into(),
        None => middles(pixels, side, size),
    };
    let threshold = threshold_for(&levels_in(&middles), pixels, side, draft)?;
    let mut cells = Cells::default();
    for levels in middles.chunks(1 << 12) {
        match threshold {
            Some(threshold) => cells.extend(&Vec::from_iter(levels.iter().map(|&level| u8::from(level <= threshold)))),
            None => cells.extend(levels),
        }
    }
    let edges = pixels.legend.edges.as_deref().map(str::parse).transpose()?;
    draft.document.universe = cells.into_grid(&size)?.with_topology(edges.unwrap_or_default())?.into();
    Ok(())
}

/// The level in the middle of each square, which is clear of any lines between the cells.
fn middles(pixels: &Pixels, side: usize, [rows, columns]: [usize; 2]) -> Cow<'_, [u8]> {
    if side == 1 {
        return Cow::Borrowed(&pixels.levels);
    }
    let rows = (0..rows).map(|row| pixels.row(row * side + side / 2));
    rows.flat_map(|row| row[side / 2..].iter().step_by(side).take(columns).copied()).collect()
}

/// The same for hexagons, of which each row lies half a cell to the left of the one above.
fn middles_of_hexagons(pixels: &Pixels, [rows, columns, width, pitch]: [usize; 4]) -> Result<Vec<u8>> {
    // A line may close the picture, and the points of the last row stick out.
    let across = (rows - 1).saturating_add(columns.saturating_mul(2)).saturating_mul(width) / 2;
    let fits = |all: usize, cells: usize, spare: usize| all.checked_sub(cells).is_some_and(|rest| rest <= spare);
    if width.min(pitch) < 2 || !fits(pixels.width, across, 1) || !fits(pixels.height, rows.saturating_mul(pitch), pitch)
    {
        return Err(Error::invalid("this picture of hexagons has been resized, so its cells cannot be read"));
    }
    let row = |row: usize| &pixels.row(row * pitch + 2 * pitch / 3)[(rows - row) * width / 2..];
    Ok((0..rows).flat_map(|y| row(y).iter().step_by(width).take(columns).copied()).collect())
}

/// The different levels, in order.
fn levels_in(middles: &[u8]) -> Vec<u8> {
    let (darkest, lightest) =
        middles.iter().fold((WHITE, 0), |(least, most), &level| (least.min(level), most.max(level)));
    let mut is_used = [false; 256];
    (is_used[usize::from(darkest)], is_used[usize::from(lightest)]) = (true, true);
    // Most pictures have no others, which is quicker to see than which they are.
    if middles.iter().fold(0, |most, &level| (level - darkest).min(lightest - level).max(most)) > 0 {
        middles.iter().for_each(|&level| is_used[usize::from(level)] = true);
    }
    (0..=WHITE).filter(|&level| is_used[usize::from(level)]).collect()
}

/// The lightest grey that is a live cell, given those that the cells have in order, or nothing if they are states.
fn threshold_for(levels: &[u8], pixels: &Pixels, side: usize, draft: &mut Draft<'_>) -> Result<Option<u8>> {
    let (darkest, lightest, states) = (levels[0], levels[levels.len() - 1], draft.rule.states());
    if pixels.legend.has_states() {
        if usize::from(lightest) >= pixels.legend.colours.len() {
            return Err(Error::invalid("a cell has a colour that the picture gives to no state"));
        }
        return Ok(None);
    }
    // An array that was saved as a picture has its states for greys, and looks black.
    let is_array = (darkest == 0 && lightest < WHITE) || lightest < FAINTEST_CONTRAST;
    if is_array && pixels.legend.cell_size.is_none() && (1..states).contains(&lightest.into()) {
        return Ok(None);
    }
    if levels.len() == 1 {
        return Ok(Some(WHITE / 2));
    }
    if lightest - darkest < FAINTEST_CONTRAST {
        let cause = format!(
            "the cells' greys, from {darkest} to {lightest}, are too close to tell dead from live: \
             draw live cells dark on light, or give a rule that has these states"
        );
        return Err(Error::invalid(cause));
    }
    if levels.len() > 2 && states > 2 {
        return Err(Error::invalid("the picture does not say which colour is which state: use RLE or .npy"));
    }
    if levels.len() > 2 && side > 1 && draft.overrides.cell_size.is_none() {
        return Err(dark_cells_only("the cells have more than two colours", side));
    }
    if levels.iter().any(|level| (level - darkest).min(lightest - level) >= FAINTEST_CONTRAST) {
        draft.note(
            NoteKind::Guessed,
            "the picture has shades between dark and light, and each was taken for the nearer",
        );
    }
    Ok(Some(darkest.midpoint(lightest)))
}

/// Refuses a picture that shows more than dead and live cells, unless the user asks for no more.
fn dark_cells_only(cause: &str, side: usize) -> Error {
    Error::invalid(format!("{cause}: to take its dark squares for live cells all the same, give the cell size"))
        .settled_by(Argument::Number("cell_size", side as u64))
}

fn check_cell_size(side: usize, pixels: &Pixels, draft: &mut Draft<'_>) -> Result<usize> {
    let Pixels { width, height, .. } = *pixels;
    if side == 0 {
        return Err(Error::invalid("the cell size must be at least 1 pixel"));
    }
    // One pixel more may be a closing line.
    if side > width.min(height) || width % side > 1 || height % side > 1 {
        let cause = format!("a picture {width} pixels wide and {height} high does not divide into cells of {side}");
        return Err(Error::invalid(cause));
    }
    if let Some(shown) = shown_cell_size(pixels).filter(|&shown| shown != side) {
        let note = format!("read cells of {side} pixels, though the picture was drawn with a cell size of {shown}");
        draft.note(NoteKind::Guessed, note);
    }
    Ok(side)
}

/// The side of a cell in pixels, as the picture's lines or its legend give it.
fn shown_cell_size(pixels: &Pixels) -> Option<usize> {
    // A picture that was scaled may still state its old size.
    let is_true = |side: &usize| *side > 0 && largest_square(pixels).is_multiple_of(*side);
    spacing_of_lines(pixels).or_else(|| pixels.legend.cell_size.filter(is_true))
}

/// The side of a cell in pixels, if it has only one reading.
fn find_cell_size(pixels: &Pixels) -> Result<usize> {
    if let Some(side) = pixels.legend.cell_size.filter(|_| pixels.legend.is_inexact) {
        return Err(dark_cells_only("this picture does not give each cell a square in the colour of its state", side));
    }
    if let Some(side) = shown_cell_size(pixels) {
        return Ok(side);
    }
    let square = largest_square(pixels);
    if square == 1 || pixels.levels.iter().all(|&level| level == pixels.levels[0]) {
        return Ok(1);
    }
    // Squares that stand apart may each be a block of smaller cells, and patterns too are built of 2×2 blocks.
    match (square, dark_squares_touch(pixels, square)) {
        (2, false) => Ok(1),
        (3.., true) => Ok(square),
        _ => Err(Error::invalid(format!("a cell may be a square of {square} pixels, or a part of one: give its size"))
            .settled_by(Argument::Number("cell_size", square as u64))
            .settled_by(Argument::Number("cell_size", 1))),
    }
}

/// Whether two dark squares of this side have an edge in common.
fn dark_squares_touch(pixels: &Pixels, side: usize) -> bool {
    let lightest = pixels.levels.iter().copied().fold(0, u8::max);
    let is_dark = |x: usize, y: usize| x < pixels.width && y < pixels.height && pixels.row(y)[x] < lightest;
    let mut corners =
        (0..pixels.height).step_by(side).flat_map(|y| (0..pixels.width).step_by(side).map(move |x| (x, y)));
    corners.any(|(x, y)| is_dark(x, y) && (is_dark(x + side, y) || is_dark(x, y + side)))
}

/// The side of the largest squares of one grey that tile the picture.
fn largest_square(pixels: &Pixels) -> usize {
    let mut side = pixels.width.gcd(&pixels.height);
    for y in 0..pixels.height {
        let row = pixels.row(y);
        if side == 1 {
            break;
        }
        if y > 0 && row == pixels.row(y - 1) {
            continue;
        }
        side = side.gcd(&y);
        for run in row.chunk_by(|left, right| left == right) {
            side = side.gcd(&run.len());
        }
    }
    side
}

/// How far apart the lines of a grid are, if thin ones run along the top and left of every cell, as in our pictures.
fn spacing_of_lines(pixels: &Pixels) -> Option<usize> {
    const NARROWEST: usize = 4;
    let line = pixels.levels[0];
    // Black lines and white ones may be cells.
    if pixels.height < NARROWEST || line == 0 || line == WHITE {
        return None;
    }
    let is_line = |row: &[u8]| row.iter().all(|&grey| grey == line);
    let first_across = (2..pixels.height - 1).find(|&y| is_line(pixels.row(y))).unwrap_or(pixels.height);
    let first_down = (2..pixels.width.saturating_sub(1)).find(|&x| pixels.row(1)[x] == line).unwrap_or(pixels.width);
    let side = first_across.min(first_down);
    let fits = side >= NARROWEST && pixels.width % side <= 1 && pixels.height % side <= 1;
    let is_ruled = |y: usize| match y % side {
        0 => is_line(pixels.row(y)),
        _ => pixels.row(y).iter().step_by(side).all(|&grey| grey == line),
    };
    let has_cells = fits && pixels.row(side / 2)[side / 2] != line;
    (has_cells && (0..pixels.height).all(is_ruled)).then_some(side)
}
