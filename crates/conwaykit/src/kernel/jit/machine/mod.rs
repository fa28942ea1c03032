//! Machine code for one rule's circuit, written at run time.
//!
//! A rule that is known only at run time must otherwise be interpreted. As machine code it is two to
//! six times as fast, which is the reason for the `unsafe` here. The routines are as simple as code
//! can be: each is a straight line of vector instructions, with no branch, call or stack, and reads
//! and writes at fixed offsets from its arguments. Their memory is never writable and executable at once.
#![allow(unsafe_code)]

mod arm;
mod instruction_set;
mod program;
mod registers;
mod x86;

use std::mem::MaybeUninit;
use std::{ptr, slice};

use memmap2::{Mmap, MmapMut};

use super::synthesis::Network;
use crate::runtime::simd::Word;
pub(super) use instruction_set::InstructionSet;
use program::Shape;

/// Room on the caller's stack for values that do not fit the registers.
#[repr(C, align(64))]
struct Spare([u8; 3584]);

#[cfg(target_arch = "x86_64")]
type Routine = unsafe extern "sysv64" fn(*mut u64, *const u64, *const u64, *mut u64, *mut Spare);
#[cfg(not(target_arch = "x86_64"))]
type Routine = unsafe extern "C" fn(*mut u64, *const u64, *const u64, *mut u64, *mut Spare);

/// The heights of column that have a routine, the tallest first. The routines for a window of 8 lines and of 4 come after them.
const HEIGHTS: [usize; 3] = [8, 2, 1];
/// A routine whose height times its circuit's cost is more overflows the cache of decoded instructions.
const MOST_COLUMN_COST: usize = 1500;

/// The routines for one rule and one instruction set.
#[derive(Debug)]
pub(crate) struct Code {
    memory: Mmap,
    starts: [usize; HEIGHTS.len() + 2],
    set: InstructionSet,
    /// The instructions for two words, as [`Network::cost`] counts them.
    pub(crate) cost: usize,
}

impl Code {
    /// Nothing, if the system does not allow it.
    pub(super) fn new(network: &Network, set: InstructionSet) -> Option<Self> {
        let mut bytes = Vec::new();
        let mut starts = [0; HEIGHTS.len() + 2];
        let shapes = HEIGHTS.map(Shape::Column).into_iter().chain([8, 4].map(Shape::Window));
        for (start, shape) in starts.iter_mut().zip(shapes) {
            let program = program::unroll(network, shape, set.bytes());
            let instructions = registers::allocate(&program, set, size_of::<Spare>())?;
            bytes.resize(bytes.len().next_multiple_of(64), 0);
            *start = bytes.len();
            bytes.extend(match set {
                InstructionSet::Avx2 => x86::encode(&instructions, false),
                InstructionSet::Avx512 => x86::encode(&instructions, true),
                InstructionSet::Neon => arm::encode(&instructions),
            });
        }
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        // Linux brings Arm's instruction cache up to date when a page first becomes executable.
        Some(Self { memory: memory.make_exec().ok()?, starts, set, cost: network.cost() })
    }

    /// A word is proof that the machine can run the routine.
    #[inline(always)]
    fn routine<W: Word>(&self, index: usize, _proof: W) -> Routine {
        const { assert!(size_of::<W>() == 8 * W::LANES, "a word is its lanes and nothing else") };
        assert!(InstructionSet::of::<W>() == Some(self.set));
        // SAFETY: a whole routine of this type starts there.
        unsafe { std::mem::transmute::<*const u8, Routine>(self.memory[self.starts[index]..].as_ptr()) }
    }

    /// Takes three columns of words like `proof`. All but the first and the last of `west` are
    /// overwritten with the next states of those of `centre`.
    #[inline(always)]
    pub(crate) fn step_column<W: Word>(&self, proof: W, west: &mut [u64], centre: &[u64], east: &[u64]) {
        let mut first_west = proof.loaded(west);
        let (mut spare, mut start) = (MaybeUninit::uninit(), 0);
        for (index, height) in HEIGHTS.into_iter().enumerate() {
            if height * self.cost > MOST_COLUMN_COST {
                continue;
            }
            let length = (height + 2) * W::LANES;
            while start + length <= west.len() {
                let rows = start..start + length;
                let (west, centre, east) = (&mut west[rows.clone()], &centre[rows.clone()], &east[rows]);
                let (routine, first_west) = (self.routine(index, proof), ptr::from_mut(&mut first_west).cast());
                // SAFETY: the routine keeps to `height + 2` words of each column, `first_west` and `spare`.
                unsafe { routine(west.as_mut_ptr(), centre.as_ptr(), east.as_ptr(), first_west, spare.as_mut_ptr()) };
                start += height * W::LANES;
            }
        }
    }

    /// [`Code::step_column`] for columns that are held as words.
    #[inline(always)]
    pub(crate) fn step_words<W: Word>(&self, west: &mut [W], centre: &[W], east: &[W]) {
        const { assert!(size_of::<W>() == 8 * W::LANES, "a word is its lanes and nothing else") };
        let proof = west[0];
        // SAFETY: by the contract of `Word`, it is so many `u64`s, of which any setting is valid, and is aligned at least as well.
        let lanes = |words: &[W]| unsafe { slice::from_raw_parts(words.as_ptr().cast(), words.len() * W::LANES) };
        let west = unsafe { slice::from_raw_parts_mut(west.as_mut_ptr().cast(), west.len() * W::LANES) };
        self.step_column(proof, west, lanes(centre), lanes(east));
    }

    /// Steps one word of each of a window's lines, 8 or else 4, of which `lines` starts at the first.
    #[inline(always)]
    pub(crate) fn step_window<W: Word>(&self, lines: &mut [u64], height: usize, above: &W, below: &W) {
        let routine = self.routine(HEIGHTS.len() + usize::from(height != 8), *above);
        let lines = &mut lines[..7 * 8 + W::LANES];
        let (above, below) = (ptr::from_ref(above).cast(), ptr::from_ref(below).cast());
        let mut spare = MaybeUninit::uninit();
        // SAFETY: the routine keeps to at most those eight words, the two others and `spare`.
        unsafe { routine(lines.as_mut_ptr(), above, below, ptr::null_mut(), spare.as_mut_ptr()) };
    }
}
