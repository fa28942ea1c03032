//! States as a NumPy array of bytes.

use std::io::Write;

use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

use crate::model::Grid;
use crate::runtime::{Options, Result};

/// The cells that are converted at a time.
const CHUNK: usize = 1 << 16;

/// Starts an array of bytes.
pub(crate) fn write_header(shape: &[u64], out: &mut dyn Write) -> Result<()> {
    WriteOptions::new_header_only().dtype(u8::default_dtype()).shape(shape).writer(out).write_header_only()?;
    Ok(())
}

/// Adds a grid to the array, a chunk at a time.
pub(crate) fn write_states(grid: &Grid, out: &mut dyn Write, options: &Options) -> Result<()> {
    let (cells, mut chunk) = (grid.bits().len(), Vec::new());
    for start in (0..cells).step_by(CHUNK) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells as f64);
        chunk.resize(CHUNK.min(cells - start), 0);
        grid.take_states(start, &mut chunk);
        out.write_all(&chunk)?;
    }
    Ok(())
}
