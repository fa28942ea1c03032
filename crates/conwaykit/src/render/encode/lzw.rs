//! GIF's compression, LZW.
//!
//! The pixels are cut into strings, each the longest that a dictionary has, and each string with the pixel after it
//! becomes a new entry. The dictionary is a tree, and the usual encoder walks it a pixel at a time, waiting for memory
//! at each. Pictures of cells allow two better ways:
//!
//! - Large cells and empty space make long runs of one colour. The entries along such a run are kept as a list, so
//!   the walk takes one step for a run and one for each code that it writes, however many pixels those are.
//! - A large, busy picture has no long runs. It is cut into strips, each with a dictionary of its own, and these are
//!   walked side by side with no branches, so that their waits overlap.
//!
//! With n colours, the codes below n are single pixels, n clears the dictionary, n + 1 is the end, and entries follow.
//! Here n also stands for the empty string.

use std::array;
use std::hint::select_unpredictable;

use super::patch::Patch;
use crate::model::grid::bits::set_bits;

const MOST_CODES: usize = 1 << 12;
const STRIPS: usize = 3;
/// Each strip starts with an empty dictionary, which would make a smaller picture's file much larger.
const FEWEST_PIXELS_FOR_STRIPS: usize = 1 << 16;
/// A step along a run costs as much as this many pixels of a strip.
const PIXELS_WORTH_A_RUN: usize = 8;

/// The bits of a pixel, and then the codes: a GIF's image data before it is cut into blocks.
pub(super) fn compress(patch: &Patch) -> Vec<u8> {
    let colours = (usize::from(patch.highest_index()) + 1).next_power_of_two().max(4);
    let mut codes = if patch.width * patch.height >= FEWEST_PIXELS_FOR_STRIPS && is_busy(patch) {
        by_strips(&patch.pixels(), colours)
    } else {
        by_runs(patch, colours)
    };
    codes.push(colours as u16 + 1);
    pack(&codes, colours)
}

fn is_busy(patch: &Patch) -> bool {
    /// An odd stride does not keep meeting the lines between cells.
    const STRIDE: usize = 31;
    let (mut runs, mut count) = (Vec::new(), 0);
    for row in patch.rows().step_by(STRIDE) {
        find_runs(row, &mut runs);
        count += runs.len();
    }
    count * STRIDE * PIXELS_WORTH_A_RUN > patch.width * patch.height
}

/// Gives each code as many bits as the reader's dictionary needs by then.
fn pack(codes: &[u16], colours: usize) -> Vec<u8> {
    let mut bytes = vec![0; 2 * codes.len() + 9];
    bytes[0] = colours.ilog2() as u8;
    let (mut highest, mut full_bytes, mut waiting, mut waiting_bits) = (colours + 1, 1, 0, 0);
    for &code in codes {
        waiting |= u64::from(code) << waiting_bits;
        waiting_bits += highest.min(MOST_CODES - 1).ilog2() as usize + 1;
        highest = if usize::from(code) == colours { colours + 1 } else { highest + 1 };
        bytes[full_bytes..][..8].copy_from_slice(&waiting.to_le_bytes());
        full_bytes += waiting_bits / 8;
        waiting >>= waiting_bits / 8 * 8;
        waiting_bits %= 8;
    }
    bytes.truncate(full_bytes + waiting_bits.div_ceil(8));
    bytes
}

#[derive(Clone, Copy)]
struct Run {
    colour: u8,
    length: u32,
}

fn find_runs(row: &[u8], runs: &mut Vec<Run>) {
    /// Gathers the lowest bit of each byte in the highest byte of a product.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    runs.clear();
    let mut start = 0;
    let mut ending_at = |last: usize| {
        let run = Run { colour: row[last], length: (last + 1 - start) as u32 };
        start = last + 1;
        run
    };
    let (blocks, next_pixels) = (row[..row.len() - 1].as_chunks::<64>().0, row[1..].as_chunks::<64>().0);
    for (index, (block, next)) in blocks.iter().zip(next_pixels).enumerate() {
        let differ: [[u8; 8]; 8] = bytemuck::cast::<[u8; 64], _>(array::from_fn(|at| u8::from(block[at] != next[at])));
        let ends = u64::from_le_bytes(differ.map(|eight| (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8));
        runs.extend(set_bits(ends).map(|at| ending_at(64 * index + at)));
    }
    runs.extend((64 * blocks.len()..row.len()).filter(|&last| row.get(last + 1) != Some(&row[last])).map(ending_at));
}

/// The entries that add one, two, three… pixels of one colour to a string which ends in another.
#[derive(Clone, Copy, Default)]
struct Chain {
    /// Where their codes are listed.
    start: u16,
    length: u16,
}

/// An encoder that takes a run at a time.
struct RunEncoder {
    colours: usize,
    /// For each code, a chain of each colour.
    chains: Vec<Chain>,
    lists: Vec<u16>,
    next_entry: usize,
    /// The code of the pixels that have not been written.
    string: usize,
    written: Vec<u16>,
}

impl RunEncoder {
    /// A chain starts with room for so many codes, and moves to twice the room whenever it is full.
    const FIRST_ROOM: usize = 4;

    fn clear(&mut self) {
        self.written.push(self.colours as u16);
        self.chains.fill(Chain::default());
        self.lists.clear();
        (self.next_entry, self.string) = (self.colours + 2, self.colours);
        for colour in 0..self.colours {
            self.lengthen(self.string * self.colours + colour, colour);
        }
    }

    #[inline(always)]
    fn lengthen(&mut self, chain: usize, code: usize) {
        let chain = &mut self.chains[chain];
        let (start, length) = (usize::from(chain.start), usize::from(chain.length));
        if length == 0 {
            chain.start = self.lists.len() as u16;
            self.lists.extend([0; Self::FIRST_ROOM]);
        } else if length >= Self::FIRST_ROOM && length.is_power_of_two() {
            chain.start = self.lists.len() as u16;
            self.lists.extend_from_within(start..start + length);
            self.lists.resize(self.lists.len() + length, 0);
        }
        self.lists[usize::from(chain.start) + length] = code as u16;
        chain.length += 1;
    }

    /// Takes in a run, whose colour differs from that of the last.
    #[inline(always)]
    fn add(&mut self, run: Run) {
        let mut left = run.length as usize;
        loop {
            let chain = self.string * self.colours + usize::from(run.colour);
            let Chain { start, length } = self.chains[chain];
            let matched = left.min(length.into());
            if matched > 0 {
                self.string = self.lists[usize::from(start) + matched - 1].into();
            }
            left -= matched;
            if left == 0 {
                return;
            }
            self.written.push(self.string as u16);
            if self.next_entry == MOST_CODES {
                self.clear();
            } else {
                self.lengthen(chain, self.next_entry);
                (self.next_entry, self.string) = (self.next_entry + 1, self.colours);
            }
        }
    }
}

fn by_runs(patch: &Patch, colours: usize) -> Vec<u16> {
    let chains = vec![Chain::default(); MOST_CODES.min(colours + 2 + patch.width * patch.height) * colours];
    let mut encoder = RunEncoder { colours, chains, lists: Vec::new(), next_entry: 0, string: 0, written: Vec::new() };
    encoder.clear();
    // The last run of a row may go on in the next.
    let (mut runs, mut open) = (Vec::new(), Run { colour: 0, length: 0 });
    for (row, copies) in patch.distinct_rows() {
        find_runs(row, &mut runs);
        for _ in 0..copies {
            let mut rest = &runs[..];
            if rest[0].colour == open.colour {
                open.length += rest[0].length;
                rest = &rest[1..];
            }
            for &run in rest {
                encoder.add(open);
                open = run;
            }
        }
    }
    encoder.add(open);
    encoder.written.push(encoder.string as u16);
    encoder.written
}

/// An encoder that takes a pixel at a time.
struct PixelEncoder {
    colours: usize,
    /// For each colour and then each code, the code of that string with one more pixel.
    children: Vec<u16>,
    /// Where each entry is among the children, which also tells the string that ended as it was made.
    places: [u32; MOST_CODES],
    next_entry: usize,
    string: usize,
    written: Vec<u16>,
}

impl PixelEncoder {
    const NO_CHILD: u16 = u16::MAX;

    fn new(colours: usize) -> Self {
        let mut children = vec![Self::NO_CHILD; colours * MOST_CODES];
        for colour in 0..colours {
            children[colour * MOST_CODES + colours] = colour as u16;
        }
        let (places, written) = ([0; MOST_CODES], Vec::new());
        Self { colours, children, places, next_entry: colours + 2, string: colours, written }
    }

    /// Writes the codes of all the pixels so far, and starts a new dictionary.
    fn flush(&mut self) {
        let places = &self.places[self.colours + 2..self.next_entry];
        self.written.push(self.colours as u16);
        self.written.extend(places.iter().map(|&place| (place as usize % MOST_CODES) as u16));
        self.written.push(self.string as u16);
        places.iter().for_each(|&place| self.children[place as usize] = Self::NO_CHILD);
        (self.next_entry, self.string) = (self.colours + 2, self.colours);
    }
}

/// Gives each encoder its strip. They are all as long.
fn walk<const N: usize>(encoders: &mut [PixelEncoder; N], mut strips: [&[u8]; N]) {
    /// A dictionary with less room counts as full, or the stretches would get too short.
    const LEAST_ROOM: usize = 32;
    while !strips[0].is_empty() {
        encoders.iter_mut().filter(|one| MOST_CODES - one.next_entry < LEAST_ROOM).for_each(PixelEncoder::flush);
        // A pixel makes at most one entry, so no dictionary overflows within this stretch.
        let stretch = encoders.iter().map(|one| MOST_CODES - one.next_entry).fold(strips[0].len(), usize::min);
        let pixels = strips.map(|strip| &strip[..stretch]);
        let mut states =
            encoders.each_mut().map(|one| (one.string, one.next_entry, &mut one.children[..], &mut one.places));
        for at in 0..stretch {
            for ((string, next_entry, children, places), pixels) in states.iter_mut().zip(pixels) {
                let colour = usize::from(pixels[at]);
                let place = colour * MOST_CODES + *string;
                let (child, is_new) = (children[place], children[place] == PixelEncoder::NO_CHILD);
                places[*next_entry % MOST_CODES] = place as u32;
                children[place] = select_unpredictable(is_new, *next_entry as u16, child);
                *string = select_unpredictable(is_new, colour, child.into());
                *next_entry += usize::from(is_new);
            }
        }
        let states = states.map(|(string, next_entry, ..)| (string, next_entry));
        encoders.iter_mut().zip(states).for_each(|(one, state)| (one.string, one.next_entry) = state);
        strips = strips.map(|strip| &strip[stretch..]);
    }
}

fn by_strips(pixels: &[u8], colours: usize) -> Vec<u16> {
    let length = pixels.len() / STRIPS;
    let mut encoders: [_; STRIPS] = array::from_fn(|_| PixelEncoder::new(colours));
    walk(&mut encoders, array::from_fn(|strip| &pixels[strip * length..][..length]));
    walk(array::from_mut(&mut encoders[STRIPS - 1]), [&pixels[STRIPS * length..]]);
    encoders.iter_mut().for_each(PixelEncoder::flush);
    encoders.map(|one| one.written).concat()
}
