//! NumPy's `.npy` arrays: bool, integer or float, in C or Fortran order.

use std::io::{self, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::Document;
use super::draft::Draft;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::grid::{Grid, check_size, place_of};
use crate::kernel::packing;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// Far more than the header of any plain array needs.
const MAX_HEADER: u32 = 1 << 12;
/// The cells that are converted at a time.
const CHUNK: usize = 1 << 16;

fn cut_off(error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { Error::invalid("the .npy file is cut off") } else { error.into() }
}

fn not_numbers() -> Error {
    Error::unsupported("the array must hold bools, integers, or floats of up to 64 bits")
}

/// The header's parser is given only what it can take in its stride.
fn header(input: &mut impl Read) -> Result<NpyHeader> {
    let (mut start, mut length) = ([0; MAGIC.len() + 2], [0; 4]);
    input.read_exact(&mut start).map_err(cut_off)?;
    let length_bytes = if start[MAGIC.len()] == 1 { 2 } else { 4 };
    input.read_exact(&mut length[..length_bytes]).map_err(cut_off)?;
    if u32::from_le_bytes(length) > MAX_HEADER {
        return Err(not_numbers());
    }
    let mut text = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut text).map_err(cut_off)?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err(not_numbers());
    }
    let shape = text.split(|&byte| byte == b'(').nth(1).unwrap_or_default().split(|&byte| byte == b')').next();
    let shape = String::from_utf8_lossy(shape.unwrap_or_default());
    let extents = shape.split(',').map(str::trim).filter(|extent| !extent.is_empty()).map(str::parse);
    let size: Vec<_> =
        extents.collect::<Result<_, _>>().map_err(|_| Error::invalid("the .npy file has a bad shape"))?;
    crate::grid::cell_count(&size)?;
    let header = NpyHeader::from_reader(start.chain(&length[..length_bytes]).chain(&text[..]));
    header.map_err(|_| Error::invalid("the .npy file has a damaged header"))
}

/// The bytes in a cell, and the value of those that stand for 1 and for a negative 0, lowest byte first.
fn encoding(dtype: &DType) -> Result<(usize, u64, u64)> {
    let DType::Plain(kind) = dtype else { return Err(not_numbers()) };
    let bytes = kind.size_field() as usize;
    let (one, minus_zero) = match (kind.type_char(), bytes) {
        (TypeChar::Bool | TypeChar::Int | TypeChar::Uint, 1 | 2 | 4 | 8) => (1, 0),
        (TypeChar::Float, 2) => (0x3c00, 1 << 15),
        (TypeChar::Float, 4) => (1f32.to_bits().into(), 1 << 31),
        (TypeChar::Float, 8) => (1f64.to_bits(), 1 << 63),
        _ => return Err(not_numbers()),
    };
    let stored =
        |value: u64| if kind.endianness() == Endianness::Big { value.swap_bytes() >> (64 - 8 * bytes) } else { value };
    Ok((bytes, stored(one), stored(minus_zero)))
}

pub(super) fn read(input: &mut impl Read, draft: &mut Draft<'_>) -> Result<()> {
    let (header, options) = (header(input)?, draft.options);
    let (bytes, one, minus_zero) = encoding(&header.dtype())?;
    let size: Vec<_> = header.shape().iter().map(|&extent| extent as usize).collect();
    let (cells, is_fortran) = (check_size(&size, options)?, header.order() == Order::Fortran);
    let stored_size: Vec<_> = if is_fortran { size.iter().rev().copied().collect() } else { size.clone() };
    let (mut grid, mut chunk, mut words) = (Grid::new(&size)?, Vec::new(), vec![0; CHUNK / 64]);
    for start in (0..cells).step_by(CHUNK) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells as f64);
        let count = CHUNK.min(cells - start);
        chunk.resize(count * bytes, 0);
        input.read_exact(&mut chunk).map_err(cut_off)?;
        for index in (0..count).filter(|_| bytes > 1) {
            let value = chunk[index * bytes..][..bytes].iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            chunk[index] = if value == 0 || value == minus_zero { 0 } else { 2 - u8::from(value == one) };
        }
        if !packing::pack(options.level(), &chunk[..count], &mut words) {
            let mut place = place_of(&stored_size, start + chunk.iter().take_while(|&&cell| cell <= 1).count());
            if is_fortran {
                place.reverse();
            }
            return Err(Error::invalid(format!("the cell at {place:?} is neither 0 nor 1")));
        }
        if is_fortran {
            for index in (0..count).filter(|&index| chunk[index] == 1) {
                let step =
                    |(rest, found): (usize, usize), &extent: &usize| (rest / extent, found * extent + rest % extent);
                grid.bits_mut().set(size.iter().fold((start + index, 0), step).1, true);
            }
        } else {
            grid.bits_mut().words_mut()[start / 64..][..count.div_ceil(64)]
                .copy_from_slice(&words[..count.div_ceil(64)]);
        }
    }
    draft.document.universe = grid.into();
    Ok(())
}

/// Writes bytes, as version 1.0 of the format.
pub(super) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let grid = document.as_grid(options)?;
    let shape: String = grid.size().iter().map(|extent| format!("{extent}, ")).collect();
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape}), }}");
    // The cells start on a multiple of 64 bytes.
    let before = MAGIC.len() + 4;
    let length = (before + header.len() + 1).next_multiple_of(64) - before;
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", length - 1)?;
    let (cells, mut chunk) = (grid.bits(), Vec::new());
    for start in (0..cells.len()).step_by(CHUNK) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells.len() as f64);
        chunk.resize(CHUNK.min(cells.len() - start), 0);
        packing::unpack(options.level(), &cells.words()[start / 64..], &mut chunk);
        out.write_all(&chunk)?;
    }
    Ok(())
}
