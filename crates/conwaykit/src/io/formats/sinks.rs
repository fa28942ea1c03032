//! Where run-length data is drawn: on the plane, or straight onto a grid.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::runs::{self, End, Sink};
use crate::io::{Draft, Text};
use crate::model::grid::{bits, check_size, size_text};
use crate::model::pattern::{Canvas, StateCanvas};
use crate::model::{Grid, Pattern};
use crate::runtime::{Error, Options, Result};

impl Sink for Canvas {
    #[inline]
    fn add_bits(&mut self, [x, y, _]: [u64; 3], bits: u64) -> Result<()> {
        self.add_bits(x as i64, y as i64, bits)
    }

    fn add_run(&mut self, [x, y, _]: [u64; 3], length: u64) -> Result<()> {
        self.add_run(x as i64, y as i64, length)
    }
}

impl Sink for StateCanvas {
    #[inline]
    fn add_bits(&mut self, place: [u64; 3], bits: u64) -> Result<()> {
        Sink::add_bits(self.live(), place, bits)
    }

    fn add_run(&mut self, place: [u64; 3], length: u64) -> Result<()> {
        Sink::add_run(self.live(), place, length)
    }

    fn add_states(&mut self, [x, y, _]: [u64; 3], length: u64, state: u8) -> Result<()> {
        self.add_run(x as i64, y as i64, length, state)
    }
}

/// Reads data onto the plane, from the origin.
pub(crate) fn read_on_plane(text: &mut Text<'_>, draft: &Draft<'_>) -> Result<(Pattern, End)> {
    if draft.rule.is_two_state() {
        let mut canvas = Canvas::new(draft.options);
        let end = runs::read(text, draft, &mut canvas)?;
        return Ok((canvas.finish()?, end));
    }
    let mut canvas = StateCanvas::new(draft.options);
    let end = runs::read(text, draft, &mut canvas)?;
    Ok((canvas.finish()?, end))
}

/// A grid that data is drawn on directly, from `corner`. Only a cube has layers.
pub(crate) struct GridSink<const HAS_LAYERS: bool> {
    pub(crate) grid: Grid,
    /// The columns, rows and layers.
    extents: [i128; 3],
    corner: [i128; 3],
}

impl<const HAS_LAYERS: bool> GridSink<HAS_LAYERS> {
    pub(crate) fn new(size: &[usize], corner: [BigInt; 3], options: &Options) -> Result<Self> {
        check_size(size, options)?;
        let extents = [0, 1, 2].map(|back| size.iter().rev().nth(back).map_or(1, |&extent| extent as i128));
        let corner = corner.map(|at| at.to_i64().map_or(i128::MAX / 2, i128::from));
        Ok(Self { grid: Grid::new(size)?, extents, corner })
    }

    /// The grid's index for the first of some cells in a row.
    #[inline(always)]
    fn index(&self, place: [u64; 3], length: u64) -> Result<usize> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.corner[axis] + i128::from(place[axis]));
        let [columns, rows, layers] = self.extents;
        if x < 0 || x + i128::from(length) > columns || !(0..rows).contains(&y) || !(0..layers).contains(&z) {
            let size = size_text(self.grid.size());
            return Err(Error::invalid(format!(
                "there are live cells outside the file's own grid of {size} (rows first)"
            )));
        }
        Ok(((z * rows + y) * columns + x) as usize)
    }
}

impl<const HAS_LAYERS: bool> Sink for GridSink<HAS_LAYERS> {
    const HAS_LAYERS: bool = HAS_LAYERS;

    #[inline]
    fn add_bits(&mut self, [x, y, z]: [u64; 3], cells: u64) -> Result<()> {
        let (skipped, length) = (cells.trailing_zeros(), cells.ilog2() + 1 - cells.trailing_zeros());
        let index = self.index([x + u64::from(skipped), y, z], length.into())?;
        bits::write(self.grid.bits_mut().words_mut(), index, length as usize, cells >> skipped);
        Ok(())
    }

    fn add_run(&mut self, place: [u64; 3], length: u64) -> Result<()> {
        let index = self.index(place, length)?;
        bits::fill(self.grid.bits_mut().words_mut(), index..index + length as usize, true);
        Ok(())
    }
}
