//! NumPy's `.npy` arrays: bool, integer or float, in C or Fortran order.

use std::io::{self, Read, Write};

use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::document::Document;
use super::draft::Draft;
use super::sequel;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::grid::{Grid, cell_count, check_size, place_of};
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

    let text = String::from_utf8_lossy(&text);
    check_is_plain(&text)?;
    let text = with_full_type(&text);
    let length = (text.len() as u32).to_le_bytes();
    NpyHeader::from_reader(start.chain(&length[..length_bytes]).chain(text.as_bytes()))
        .map_err(|_| Error::invalid("the .npy file has a damaged header"))
}

/// Keeps from `npyz` the nesting on which its parser is slow, and the shapes whose product overflows in it.
fn check_is_plain(header: &str) -> Result<()> {
    if header.matches(['(', '[', '{']).count() > 2 {
        return Err(not_numbers());
    }
    let shape = header.split(['(', ')']).nth(1).unwrap_or_default();
    let extents = shape.split(',').map(str::trim).filter(|extent| !extent.is_empty());
    let size: Result<Vec<_>, _> = extents.map(str::parse).collect();
    cell_count(&size.map_err(|_| Error::invalid("the .npy file has a bad shape"))?)?;
    Ok(())
}

/// The header with its type spelt as NumPy writes it, such as `<u1`. NumPy also reads `u1`, `=u1` and `uint8`,
/// so programs in other languages write those, but `npyz` does not know them.
fn with_full_type(header: &str) -> String {
    let mut pieces: Vec<_> = header.split(['\'', '"']).map(str::to_owned).collect();
    let key = pieces.iter().position(|piece| piece == "descr");
    if let Some(name) = key.and_then(|key| pieces.get_mut(key + 2)) {
        let native = if cfg!(target_endian = "big") { '>' } else { '<' };
        let order = name.chars().next().filter(|order| "<>".contains(*order)).unwrap_or(native);
        let code = match name.trim_start_matches(['<', '>', '=', '|']) {
            "?" | "bool" => "b1",
            "B" | "uint8" => "u1",
            "b" | "int8" => "i1",
            "h" | "int16" => "i2",
            "H" | "uint16" => "u2",
            "i" | "int32" => "i4",
            "I" | "uint32" => "u4",
            "q" | "int64" => "i8",
            "Q" | "uint64" => "u8",
            "e" | "float16" => "f2",
            "f" | "float32" => "f4",
            "d" | "float64" => "f8",
            code => code,
        };
        *name = format!("{order}{code}");
    }
    pieces.join("'")
}

/// Turns an array's items into bytes: 0 for dead, 1 for live, and 2 for anything else.
struct Decoder {
    bytes: usize,
    is_bool: bool,
    /// How 1, 255 and a negative 0 are stored, lowest byte first.
    one: u64,
    white: u64,
    minus_zero: u64,
    /// The item that stands for a live cell: the first 1 or 255 that the array has.
    live: Option<u64>,
}

impl Decoder {
    fn new(dtype: &DType) -> Result<Self> {
        let DType::Plain(kind) = dtype else { return Err(not_numbers()) };
        let bytes = kind.size_field() as usize;
        let values = match (kind.type_char(), bytes) {
            (TypeChar::Int, 1) => [1, 1, 0],
            (TypeChar::Bool | TypeChar::Int | TypeChar::Uint, 1 | 2 | 4 | 8) => [1, 255, 0],
            (TypeChar::Float, 2) => [0x3c00, 0x5bf8, 1 << 15],
            (TypeChar::Float, 4) => [1f32, 255.0, -0.0].map(|value| value.to_bits().into()),
            (TypeChar::Float, 8) => [1f64, 255.0, -0.0].map(f64::to_bits),
            _ => return Err(not_numbers()),
        };
        let [one, white, minus_zero] = match kind.endianness() {
            Endianness::Big => values.map(|value| value.swap_bytes() >> (64 - 8 * bytes)),
            _ => values,
        };
        Ok(Self { bytes, is_bool: kind.type_char() == TypeChar::Bool, one, white, minus_zero, live: None })
    }

    /// Leaves one byte for each item at the start of `chunk`.
    fn decode(&mut self, chunk: &mut [u8]) {
        if self.is_bool {
            chunk.iter_mut().for_each(|item| *item = u8::from(*item != 0));
            return;
        }
        if self.bytes == 1 && self.live == Some(1) {
            return;
        }
        for index in 0..chunk.len() / self.bytes {
            let item = &chunk[index * self.bytes..][..self.bytes];
            let value = item.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            if self.live.is_none() && (value == self.one || value == self.white) {
                self.live = Some(value);
            }
            let is_dead = value == 0 || value == self.minus_zero;
            chunk[index] = if is_dead { 0 } else { 2 - u8::from(Some(value) == self.live) };
        }
    }

    fn live_number(&self) -> u8 {
        if self.live.is_none_or(|live| live == self.one) { 1 } else { 255 }
    }
}

pub(super) fn read(input: &mut impl Read, draft: &mut Draft<'_>) -> Result<()> {
    let (header, options) = (header(input)?, draft.options);
    let mut decoder = Decoder::new(&header.dtype())?;
    let size: Vec<_> = header.shape().iter().map(|&extent| extent as usize).collect();
    let (cells, is_fortran) = (check_size(&size, options)?, header.order() == Order::Fortran);
    let stored_size: Vec<_> = if is_fortran { size.iter().rev().copied().collect() } else { size.clone() };
    let (mut grid, mut chunk, mut words) = (Grid::new(&size)?, Vec::new(), vec![0; CHUNK / 64]);
    for start in (0..cells).step_by(CHUNK) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells as f64);
        let count = CHUNK.min(cells - start);
        chunk.resize(count * decoder.bytes, 0);
        input.read_exact(&mut chunk).map_err(cut_off)?;
        decoder.decode(&mut chunk);
        if !packing::pack(options.level(), &chunk[..count], &mut words) {
            let mut place = place_of(&stored_size, start + chunk.iter().take_while(|&&cell| cell <= 1).count());
            if is_fortran {
                place.reverse();
            }
            return Err(Error::invalid(format!("the cell at {place:?} is neither 0 nor {}", decoder.live_number())));
        }
        if is_fortran {
            for index in (0..count).filter(|&index| chunk[index] == 1) {
                grid.bits_mut().set(row_major(start + index, &size), true);
            }
        } else {
            let used = count.div_ceil(64);
            grid.bits_mut().words_mut()[start / 64..][..used].copy_from_slice(&words[..used]);
        }
    }
    draft.document.universe = sequel::read(input, grid, draft)?.into();
    Ok(())
}

/// The index in C order of the cell that has this index in Fortran order.
fn row_major(mut fortran_index: usize, size: &[usize]) -> usize {
    let mut index = 0;
    for extent in size {
        index = index * extent + fortran_index % extent;
        fortran_index /= extent;
    }
    index
}

/// Writes one byte for each cell.
pub(super) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let grid = document.as_grid(options)?;
    let shape: Vec<_> = grid.size().iter().map(|&extent| extent as u64).collect();
    let out =
        WriteOptions::new_header_only().dtype(u8::default_dtype()).shape(&shape).writer(out).write_header_only()?;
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
