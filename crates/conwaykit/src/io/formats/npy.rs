//! NumPy's `.npy` arrays: bool, integer or float, in C or Fortran order.

use std::io::{self, Read, Write};

use bytemuck::{cast_slice, cast_slice_mut};

use super::trailer;
use crate::io::{Document, Draft};
use crate::model::grid::{check_size, place_of};
use crate::model::rule::{Kernel, MAX_STATES};
use crate::model::{Grid, Rule};
use crate::render::encode::npy::{write_header, write_states};
use crate::runtime::{Error, Options, Result};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// Far more than the header of any plain array needs.
const MAX_HEADER: u32 = 1 << 12;
/// The bytes that are converted at a time, which stay in the first cache.
const CHUNK: usize = 1 << 15;
const QUOTES: [char; 2] = ['\'', '"'];
const IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

fn cut_off(error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { Error::invalid("the .npy file is cut off") } else { error.into() }
}

fn not_numbers() -> Error {
    Error::unsupported("the array must hold bools, integers, or floats of up to 64 bits")
}

/// What the header says of an array.
struct Header {
    decoder: Decoder,
    size: Vec<usize>,
    is_fortran: bool,
}

fn header(input: &mut impl Read) -> Result<Header> {
    let (mut start, mut length) = ([0; MAGIC.len() + 2], [0; 4]);
    input.read_exact(&mut start).map_err(cut_off)?;
    input.read_exact(&mut length[..if start[MAGIC.len()] == 1 { 2 } else { 4 }]).map_err(cut_off)?;
    if u32::from_le_bytes(length) > MAX_HEADER {
        return Err(not_numbers());
    }
    let mut text = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut text).map_err(cut_off)?;

    let text = String::from_utf8_lossy(&text);
    let damaged = || Error::invalid("the .npy file has a damaged header");
    let value =
        |key| text.split_once(key).and_then(|(_, rest)| Some(rest.split_once(':')?.1.trim_start())).ok_or_else(damaged);
    let name = value("descr")?.strip_prefix(QUOTES).and_then(|name| name.split(QUOTES).next());
    let decoder = name.and_then(Decoder::named).ok_or_else(not_numbers)?;
    let (shape, _) =
        value("shape")?.strip_prefix(['(', '[']).and_then(|shape| shape.split_once([')', ']'])).ok_or_else(damaged)?;
    let extents = shape.split(',').map(str::trim).filter(|extent| !extent.is_empty());
    let size = extents
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| Error::invalid("the .npy file has a bad shape"))?;
    let order = value("fortran_order")?;
    if !(1..=3).contains(&start[MAGIC.len()]) || !(order.starts_with("True") || order.starts_with("False")) {
        return Err(damaged());
    }
    Ok(Header { decoder, size, is_fortran: order.starts_with("True") })
}

#[derive(Clone, Copy)]
enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

/// Turns an array's items into the numbers of states.
struct Decoder {
    kind: Kind,
    bytes: usize,
    is_big_endian: bool,
}

impl Decoder {
    /// NumPy writes a type as `<u1`, but also reads `u1`, `B` and `uint8`, so programs in other languages write those.
    fn named(name: &str) -> Option<Self> {
        let (kind, bytes) = match name.trim_start_matches(['<', '>', '=', '|']) {
            "b1" | "?" | "bool" => (Kind::Bool, 1),
            "u1" | "B" | "uint8" => (Kind::Uint, 1),
            "i1" | "b" | "int8" => (Kind::Int, 1),
            "u2" | "H" | "uint16" => (Kind::Uint, 2),
            "i2" | "h" | "int16" => (Kind::Int, 2),
            "u4" | "I" | "uint32" => (Kind::Uint, 4),
            "i4" | "i" | "int32" => (Kind::Int, 4),
            "u8" | "Q" | "uint64" => (Kind::Uint, 8),
            "i8" | "q" | "int64" => (Kind::Int, 8),
            "f2" | "e" | "float16" => (Kind::Float, 2),
            "f4" | "f" | "float32" => (Kind::Float, 4),
            "f8" | "d" | "float64" => (Kind::Float, 8),
            _ => return None,
        };
        Some(Self { kind, bytes, is_big_endian: name.starts_with('>') || (!name.starts_with('<') && IS_BIG_ENDIAN) })
    }

    /// Packs items straight into a grid of two states, and says whether they were all 0 or 1.
    fn put(&self, grid: &mut Grid, start: usize, items: &[u8]) -> bool {
        match (self.kind, self.bytes) {
            (_, 1) => grid.put_states(start, items),
            _ if self.is_big_endian != IS_BIG_ENDIAN => false,
            (Kind::Float, 2) => false,
            (Kind::Float, 4) => grid.put_states::<f32>(start, cast_slice(items)),
            (Kind::Float, _) => grid.put_states::<f64>(start, cast_slice(items)),
            (_, 2) => grid.put_states::<u16>(start, cast_slice(items)),
            (_, 4) => grid.put_states::<u32>(start, cast_slice(items)),
            _ => grid.put_states::<u64>(start, cast_slice(items)),
        }
    }

    fn number_of(&self, item: &[u8]) -> f64 {
        let stored = item.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        let spare = 64 - 8 * self.bytes;
        let value = if self.is_big_endian { stored.swap_bytes() >> spare } else { stored };
        match (self.kind, self.bytes) {
            (Kind::Bool, _) => (value != 0).into(),
            (Kind::Uint, _) => value as f64,
            (Kind::Int, _) => ((value << spare).cast_signed() >> spare) as f64,
            // A half's sign, exponent and fraction fit a double's, whose exponent is biased by 1,008 more.
            (Kind::Float, 2) => f64::from_bits(value >> 15 << 63 | (value & 0x7fff) << 42) * 2f64.powi(1008),
            (Kind::Float, 4) => f32::from_bits(value as u32).into(),
            (Kind::Float, _) => f64::from_bits(value),
        }
    }

    fn state_of(&self, item: &[u8]) -> Option<u8> {
        let number = self.number_of(item);
        Some(number as u8).filter(|&state| f64::from(state) == number)
    }

    /// Leaves one byte for each item at the start of `chunk`, or else gives the index of one that is no state.
    fn decode(&self, chunk: &mut [u8]) -> Result<(), usize> {
        match (self.kind, self.bytes) {
            (Kind::Uint, 1) => {}
            (Kind::Bool, 1) => chunk.iter_mut().for_each(|item| *item = u8::from(*item != 0)),
            _ => {
                for index in 0..chunk.len() / self.bytes {
                    chunk[index] = self.state_of(&chunk[index * self.bytes..][..self.bytes]).ok_or(index)?;
                }
            }
        }
        Ok(())
    }
}

/// An array's cells so far, in the order of the file. They are one bit each until a third number turns up, since the rule that says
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
    /// Adds the items from cell `start` on if they are all 0 or 1, as in most arrays, and says whether they were.
    fn add_plain(&mut self, start: usize, items: &[u8], decoder: &Decoder) -> bool {
        let is_plain = self.stray.is_none() && self.live != Some(u8::MAX) && decoder.put(&mut self.grid, start, items);
        if is_plain && self.live.is_none() {
            self.live = self.grid.bits().find(start..start + items.len() / decoder.bytes, true).map(|_| 1);
        }
        is_plain
    }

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
        self.grid.put_states(start, states);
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
    let (Header { decoder, size, is_fortran }, options) = (header(input)?, draft.options);
    let (length, at_once) = (check_size(&size, options)?, CHUNK / decoder.bytes);
    let mut cells = Cells { grid: Grid::new(&size)?, is_fortran, live: None, stray: None };
    let mut room = vec![0u64; (length.min(at_once) * decoder.bytes).div_ceil(8)];
    for start in (0..length).step_by(at_once) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / length as f64);
        let count = at_once.min(length - start);
        let chunk = &mut cast_slice_mut(&mut room)[..count * decoder.bytes];
        input.read_exact(chunk).map_err(cut_off)?;
        if !cells.add_plain(start, chunk, &decoder) {
            decoder.decode(chunk).map_err(|index| cells.refusal(start + index, draft.rule.is_two_state()))?;
            cells.add(start, &mut chunk[..count])?;
        }
    }
    if is_fortran {
        let shape = Vec::from_iter(size.iter().rev().copied());
        cells.grid.transpose_cells(&shape, &Vec::from_iter((0..size.len()).rev()))?;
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

pub(in crate::io) fn read_kernel(input: &mut impl Read) -> Result<Kernel> {
    let Header { decoder, size, is_fortran } = header(input)?;
    let mut weights = vec![0.0; Kernel::places_in(&size)?];
    let mut items = vec![0; weights.len() * decoder.bytes];
    input.read_exact(&mut items).map_err(cut_off)?;
    for (index, item) in items.chunks(decoder.bytes).enumerate() {
        weights[if is_fortran { row_major(index, &size) } else { index }] = decoder.number_of(item);
    }
    Kernel::new(&size, weights)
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
