//! NumPy's `.npy` arrays: bool, integer or float, in C or Fortran order.

use std::io::{self, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::trailer;
use crate::io::{Document, Draft};
use crate::model::grid::{cell_count, check_size, place_of};
use crate::model::rule::MAX_STATES;
use crate::model::{Grid, Rule};
use crate::render::encode::npy::{write_header, write_states};
use crate::runtime::{Error, Options, Result};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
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

/// Turns an array's items into the numbers of states.
struct Decoder {
    kind: TypeChar,
    bytes: usize,
    is_big_endian: bool,
}

impl Decoder {
    fn new(dtype: &DType) -> Result<Self> {
        let DType::Plain(plain) = dtype else { return Err(not_numbers()) };
        let (kind, bytes) = (plain.type_char(), plain.size_field() as usize);
        match (kind, bytes) {
            (TypeChar::Bool | TypeChar::Int | TypeChar::Uint, 1 | 2 | 4 | 8) | (TypeChar::Float, 2 | 4 | 8) => {
                Ok(Self { kind, bytes, is_big_endian: plain.endianness() == Endianness::Big })
            }
            _ => Err(not_numbers()),
        }
    }

    fn state_of(&self, item: &[u8]) -> Option<u8> {
        let stored = item.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        let value = if self.is_big_endian { stored.swap_bytes() >> (64 - 8 * self.bytes) } else { stored };
        let number = match (self.kind, self.bytes) {
            (TypeChar::Bool, _) => return Some((value != 0).into()),
            (TypeChar::Int, 1) => return u8::try_from(value as i8).ok(),
            // A half's sign, exponent and fraction fit a double's, whose exponent is biased by 1,008 more.
            (TypeChar::Float, 2) => f64::from_bits(value >> 15 << 63 | (value & 0x7fff) << 42) * 2f64.powi(1008),
            (TypeChar::Float, 4) => f32::from_bits(value as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(value),
            _ => return u8::try_from(value).ok(),
        };
        Some(number as u8).filter(|&state| f64::from(state) == number)
    }

    /// Leaves one byte for each item at the start of `chunk`, or else gives the index of one that is no state.
    fn decode(&self, chunk: &mut [u8]) -> Result<(), usize> {
        match (self.kind, self.bytes) {
            (TypeChar::Uint, 1) => {}
            (TypeChar::Bool, 1) => chunk.iter_mut().for_each(|item| *item = u8::from(*item != 0)),
            _ => {
                for index in 0..chunk.len() / self.bytes {
                    chunk[index] = self.state_of(&chunk[index * self.bytes..][..self.bytes]).ok_or(index)?;
                }
            }
        }
        Ok(())
    }
}

/// An array's cells so far. They are one bit each until a third number turns up, since the rule that says
/// whether it may do so comes only after the array.
struct Cells {
    grid: Grid,
    is_fortran: bool,
    /// The number that stands for a live cell: the first 1 or 255 that the array has.
    live: Option<u8>,
    /// The first cell that is neither that nor 0, by its index in the file.
    stray: Option<usize>,
}

impl Cells {
    fn add(&mut self, start: usize, states: &mut [u8]) -> Result<()> {
        if self.stray.is_none() {
            let highest = states.iter().copied().fold(0, u8::max);
            if self.live.is_none() && highest > 0 {
                self.live = states.iter().copied().find(|&state| state == 1 || state == u8::MAX);
            }
            let live = self.live.unwrap_or(1);
            if highest > 1 || live > 1 {
                self.stray = states.iter().position(|&state| state != 0 && state != live).map(|index| start + index);
                match self.stray {
                    Some(_) => self.make_room_for_states()?,
                    None => states.iter_mut().for_each(|state| *state &= 1),
                }
            }
        }
        if self.is_fortran {
            let size = self.grid.size().to_vec();
            for (index, &state) in (start..).zip(&*states).filter(|(_, state)| **state != 0) {
                self.grid.set_state_at(row_major(index, &size), state);
            }
        } else {
            self.grid.put_states(start, states);
        }
        Ok(())
    }

    fn make_room_for_states(&mut self) -> Result<()> {
        self.grid = std::mem::replace(&mut self.grid, Grid::new(&[1])?).with_rule(Rule::with_room_for(MAX_STATES))?;
        if self.live == Some(u8::MAX) {
            // State 255 is odd, and has every other digit.
            let live = self.grid.bits().try_clone()?;
            self.grid.planes_mut().skip(2).for_each(|marks| marks.words_mut().copy_from_slice(live.words()));
        }
        Ok(())
    }

    /// The refusal of the cell with this index in the file.
    fn refusal(&self, index: usize, is_two_state: bool) -> Error {
        let index = if self.is_fortran { row_major(index, self.grid.size()) } else { index };
        let place = place_of(self.grid.size(), index);
        Error::invalid(if is_two_state {
            format!("the cell at {place:?} is neither 0 nor {}", self.live.unwrap_or(1))
        } else {
            format!("the cell at {place:?} is no whole number from 0 to 255")
        })
    }
}

pub(in crate::io) fn read(input: &mut impl Read, draft: &mut Draft<'_>) -> Result<()> {
    let (header, options) = (header(input)?, draft.options);
    let decoder = Decoder::new(&header.dtype())?;
    let size: Vec<_> = header.shape().iter().map(|&extent| extent as usize).collect();
    let (length, is_fortran) = (check_size(&size, options)?, header.order() == Order::Fortran);
    let (mut cells, mut chunk) = (Cells { grid: Grid::new(&size)?, is_fortran, live: None, stray: None }, Vec::new());
    for start in (0..length).step_by(CHUNK) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / length as f64);
        let count = CHUNK.min(length - start);
        chunk.resize(count * decoder.bytes, 0);
        input.read_exact(&mut chunk).map_err(cut_off)?;
        decoder.decode(&mut chunk).map_err(|index| cells.refusal(start + index, draft.rule.is_two_state()))?;
        cells.add(start, &mut chunk[..count])?;
    }
    let trailer = trailer::read(input, size.len(), draft)?;
    match cells.stray {
        Some(index) if draft.rule.is_two_state() => return Err(cells.refusal(index, true)),
        // Beside a trailer, 255 is a state like any other.
        None if cells.live == Some(u8::MAX) && (trailer.is_some() || draft.rule.has_every_state()) => {
            cells.make_room_for_states()?
        }
        _ => {}
    }
    draft.document.universe = match trailer {
        Some(topology) => trailer::place(&topology, cells.grid, draft)?,
        None => cells.grid.into(),
    };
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

/// Writes the state of each cell as one byte.
pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let grid = document.as_grid(options)?;
    let shape: Vec<_> = grid.size().iter().map(|&extent| extent as u64).collect();
    write_header(&shape, out)?;
    write_states(&grid, out, options)?;
    trailer::write(document, out)
}
