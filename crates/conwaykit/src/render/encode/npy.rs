//! States as a NumPy array of bytes.

use std::io::Write;

use crate::model::Grid;
use crate::runtime::{Options, Result};

/// The cells that are converted at a time.
const CHUNK: usize = 1 << 15;

/// Starts an array of bytes.
pub(crate) fn write_header(shape: &[u64], out: &mut dyn Write) -> Result<()> {
    const START: &[u8] = b"\x93NUMPY\x01\x00";
    let extents: String = shape.iter().map(|extent| format!("{extent}, ")).collect();
    let text = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({extents}), }}");
    let mut header = [START, &[0; 2], text.as_bytes()].concat();
    // The cells start on a line of the cache.
    header.resize((header.len() + 1).next_multiple_of(64) - 1, b' ');
    header.push(b'\n');
    let length = (header.len() - START.len() - 2) as u16;
    header[START.len()..][..2].copy_from_slice(&length.to_le_bytes());
    Ok(out.write_all(&header)?)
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
