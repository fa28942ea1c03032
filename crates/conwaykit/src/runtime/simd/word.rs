//! The word type, in which each bit is a separate cell, and the adders.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A `u64`, or a vector of them called lanes.
///
/// # Safety
///
/// Machine code that is written at run time relies on these:
///
/// - A word is its [`LANES`](Word::LANES) `u64`s in order and nothing else, and any bits are a valid word.
/// - A word of more than one lane exists only on a CPU that has vectors of its width: on x86-64, AVX2
///   for four lanes and AVX-512 for eight; on Arm, Neon for two.
#[allow(unsafe_code)]
pub(crate) unsafe trait Word:
    Copy + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LANES: usize;
    /// Whether [`Word::ternary`] is one instruction.
    const HAS_TERNARY: bool = false;

    /// A word of this type with `lane` in every lane.
    fn filled(self, lane: u64) -> Self;
    /// A word of this type from the start of `lanes`.
    fn loaded(self, lanes: &[u64]) -> Self;
    /// Writes the lanes to the start of `lanes`.
    fn store(self, lanes: &mut [u64]);
    /// Shifts each lane towards its high bit, by under 64.
    fn shl(self, bits: u32) -> Self;
    /// Shifts each lane towards its low bit, by under 64.
    fn shr(self, bits: u32) -> Self;
    /// Moves every lane up one place; the first is filled with the last of `before`.
    fn lanes_up(self, before: Self) -> Self;
    /// Moves every lane down one place; the last is filled with the first of `after`.
    fn lanes_down(self, after: Self) -> Self;
    /// A bit for each lane in which any is set.
    fn live_lanes(self) -> u8;
    /// A bit for each byte in which any is set, eight for each lane.
    fn live_bytes(self) -> u64;
    /// Whether any bit is set.
    fn any(self) -> bool;

    /// A word in which each lane has its own eight of the [`Word::live_bytes`].
    #[inline(always)]
    fn live_bytes_in_lanes(self) -> Self {
        self.loaded(&self.live_bytes().to_le_bytes().map(u64::from))
    }

    /// Writes the lanes that have a bit in `kept` to the start of `lanes`, and may overwrite a whole word there.
    #[inline(always)]
    fn store_lanes(self, kept: u8, lanes: &mut [u64]) {
        let (mut all, lanes, mut length) = ([0; 8], &mut lanes[..Self::LANES], 0);
        self.store(&mut all);
        for (lane, &value) in all[..Self::LANES].iter().enumerate() {
            lanes[length % Self::LANES] = value;
            length += usize::from(kept >> lane & 1);
        }
    }

    /// A word with the lanes that `picks` names, counting through this word's and then those of `other`.
    #[inline(always)]
    fn picked(self, other: Self, picks: Self) -> Self {
        let (mut both, mut lanes) = ([0; 16], [0; 8]);
        self.store(&mut both);
        other.store(&mut both[Self::LANES..]);
        picks.store(&mut lanes);
        self.loaded(&lanes.map(|pick| both[pick as usize]))
    }

    /// In each lane, swaps byte `j` of word `i` with byte `i` of word `j`.
    #[inline(always)]
    fn transpose_bytes(words: &mut [Self; 8]) {
        transpose_fields(words, 8);
    }

    /// Any function of three words: each bit of the result is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        ternary_by_gates::<Self, TABLE>(a, b, c)
    }
}

/// The pairs of words that exchange fields in each stage of a transposition: their distance, and the first of each.
pub(crate) const EXCHANGES: [(usize, [usize; 4]); 3] = [(4, [0, 1, 2, 3]), (2, [0, 1, 4, 5]), (1, [0, 2, 4, 6])];

/// Transposes each square of 8×8 fields of so many bits, of which each word holds a row.
#[inline(always)]
pub(crate) fn transpose_fields<W: Word>(words: &mut [W; 8], bits: u32) {
    for (span, firsts) in EXCHANGES {
        for first in firsts {
            (words[first], words[first + span]) = exchange(words[first], words[first + span], bits * span as u32);
        }
    }
}

/// Swaps each odd field of `a` with the even field below it in `b`.
#[inline(always)]
fn exchange<W: Word>(a: W, b: W, bits: u32) -> (W, W) {
    let even = a.filled(u64::MAX / ((1 << bits) + 1));
    if W::HAS_TERNARY {
        return (select(even, a, b.shl(bits)), select(even, a.shr(bits), b));
    }
    let difference = (a.shr(bits) ^ b) & even;
    (a ^ difference.shl(bits), b ^ difference)
}

#[inline(always)]
fn ternary_by_gates<W: Word, const TABLE: i32>(a: W, b: W, c: W) -> W {
    let mut result = a.filled(0);
    for case in 0..8 {
        if TABLE >> case & 1 == 1 {
            let a = if case & 4 == 0 { !a } else { a };
            let b = if case & 2 == 0 { !b } else { b };
            let c = if case & 1 == 0 { !c } else { c };
            result = result | (a & b & c);
        }
    }
    result
}

// SAFETY: it is its one lane.
#[allow(unsafe_code)]
unsafe impl Word for u64 {
    const LANES: usize = 1;

    #[inline(always)]
    fn filled(self, lane: u64) -> Self {
        lane
    }

    #[inline(always)]
    fn loaded(self, lanes: &[u64]) -> Self {
        lanes[0]
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        lanes[0] = self;
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        before
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        after
    }

    #[inline(always)]
    fn live_lanes(self) -> u8 {
        u8::from(self != 0)
    }

    #[inline(always)]
    fn live_bytes(self) -> u64 {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        // The top bit of each byte says whether the byte has any, and the product gathers those bits.
        let flags = (((self & LOW_BITS) + LOW_BITS) | self) & !LOW_BITS;
        flags.wrapping_mul(0x0002_0408_1020_4081) >> 56
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != 0
    }
}

/// The sum and the carry of three bits.
#[inline(always)]
pub(crate) fn add3<W: Word>(a: W, b: W, c: W) -> (W, W) {
    if W::HAS_TERNARY {
        return (W::ternary::<0x96>(a, b, c), W::ternary::<0xe8>(a, b, c));
    }
    let half = a ^ b;
    (half ^ c, (a & b) | (half & c))
}

/// `set` where `choice` is set, and `clear` elsewhere.
#[inline(always)]
pub(crate) fn select<W: Word>(choice: W, set: W, clear: W) -> W {
    if W::HAS_TERNARY { W::ternary::<0xca>(choice, set, clear) } else { clear ^ (choice & (set ^ clear)) }
}

/// [`Word::ternary`] of two triples, with a table that is known only at run time. It is a jump to one
/// of 256 instructions, which costs next to nothing where the table stays the same.
///
/// A debug build takes minutes to compile a copy of the 256 in every kernel, so it has just one.
#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn ternary_of_two<W: Word>(table: u8, [a, b, c]: [W; 3], [x, y, z]: [W; 3]) -> [W; 2] {
    seq_macro::seq!(TABLE in 0..=255 {
        match table {
            #(TABLE => [W::ternary::<TABLE>(a, b, c), W::ternary::<TABLE>(x, y, z)],)*
        }
    })
}

/// `a ^ (b & c)`.
#[inline(always)]
pub(crate) fn add_product<W: Word>(a: W, b: W, c: W) -> W {
    if W::HAS_TERNARY { W::ternary::<0x78>(a, b, c) } else { a ^ (b & c) }
}
