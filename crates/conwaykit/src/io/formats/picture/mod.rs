//! Pictures as grids: a dark pixel, or a dark square of pixels, is a live cell.

mod netpbm;
mod pixels;

use num_integer::Integer;

use crate::io::draft::Draft;
use crate::io::guess::rows::Cells;
use crate::model::grid::check_size;
use crate::runtime::error::{Error, Result};
use crate::runtime::note::NoteKind;
use pixels::Pixels;

pub(crate) use netpbm::Header as NetpbmHeader;

/// Levels of grey that differ by less than this are one colour.
const FAINTEST_CONTRAST: u8 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Png,
    Gif,
    Netpbm,
}

pub(crate) fn read(content: &[u8], encoding: Encoding, draft: &mut Draft<'_>) -> Result<()> {
    let pixels = match encoding {
        Encoding::Png => pixels::from_png(content, draft.options)?,
        Encoding::Gif => pixels::from_gif(content, draft.options)?,
        Encoding::Netpbm => netpbm::decode(content, draft.options)?,
    };
    let side = cell_size(&pixels, draft)?;
    let size = [pixels.height / side, pixels.width / side];
    check_size(&size, draft.options)?;
    // The middle of a square is clear of any lines between the cells.
    let middles = || {
        let rows = (0..size[0]).map(|row| pixels.row(row * side + side / 2));
        rows.flat_map(|row| row[side / 2..].iter().step_by(side).take(size[1]).copied())
    };
    let (darkest, lightest) = middles().fold((u8::MAX, 0), |(low, high), grey| (low.min(grey), high.max(grey)));
    let is_blank = lightest - darkest < FAINTEST_CONTRAST;
    let threshold = if is_blank { u8::MAX / 2 } else { darkest.midpoint(lightest) };
    let (mut cells, mut has_shades) = (Cells::default(), false);
    for grey in middles() {
        cells.push(grey <= threshold);
        has_shades |= (grey - darkest).min(lightest - grey) >= FAINTEST_CONTRAST;
    }
    if has_shades {
        draft.note(
            NoteKind::Guessed,
            "the picture has shades between dark and light, and each was taken for the nearer",
        );
    }
    draft.document.universe = cells.into_grid(&size)?.into();
    Ok(())
}

/// The side of a cell in pixels: the user's, or else the one that the picture shows, or else 1.
fn cell_size(pixels: &Pixels, draft: &mut Draft<'_>) -> Result<usize> {
    let Pixels { width, height, .. } = *pixels;
    let square = largest_square(pixels);
    // A picture that was scaled may still state its old size.
    let stated = pixels.cell_size.filter(|&side| side > 0 && square.is_multiple_of(side));
    let shown = spacing_of_lines(pixels).or(stated);
    match (draft.cell_size(), shown) {
        (Some(0), _) => Err(Error::invalid("the cell size must be at least 1 pixel")),
        // One pixel more may be a closing line.
        (Some(side), _) if side > width.min(height) || width % side > 1 || height % side > 1 => {
            let cause = format!("a picture {width} pixels wide and {height} high does not divide into cells of {side}");
            Err(Error::invalid(cause))
        }
        (Some(side), Some(shown)) if side != shown => {
            draft.note(
                NoteKind::Guessed,
                format!("read cells of {side} pixels, though the picture was drawn with a cell size of {shown}"),
            );
            Ok(side)
        }
        (Some(side), _) | (None, Some(side)) => Ok(side),
        (None, None) => {
            // Blocks alone make squares of two pixels.
            if square > 2 && pixels.greys.iter().any(|&grey| grey != pixels.greys[0]) {
                draft.note(
                    NoteKind::Guessed,
                    format!("took each pixel for a cell, though the cell size looks like {square}"),
                );
            }
            Ok(1)
        }
    }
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
    let line = pixels.greys[0];
    // Black lines and white ones may be cells.
    if pixels.height < NARROWEST || line == 0 || line == pixels::WHITE {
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
