//! A kernel of any weights on any number of axes, by looking up partial sums.
//!
//! A few cells in a row, as bits, make an index. What that stretch adds to a count is the entry of a small table, and
//! one instruction looks up a vector of those. So each instruction multiplies and adds up to seven weights, whatever they
//! are, and the indices are made once for all the stretches of the kernel.
//!
//! Entries must fit a byte. So heavy weights are cut into digits, and each table has its least entry taken off. Entries
//! are added as bytes for as long as they fit, then in 16 bits, and beyond that in 32. What a count of 16 bits does to
//! its cell is looked up too.

use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;

use super::Frame;
use super::chunks::{self, Chunks, MAX_CHUNK};
use super::outcomes::{Outcomes, places_among};
use crate::model::grid::place_of;
use crate::model::rule::{Tables, Weighted, Weights};
use crate::runtime::simd::{ByteCpu, ByteWork, Level, MAX_TABLE, Word, select};

/// The words of a chunk, which share each table while it is in registers.
const WORDS: usize = 8;
/// The most bits in a digit of a weight, so that seven digits fit a byte.
const DIGIT_BITS: u32 = 5;
/// Among more pages than this, it pays to find those that a chunk needs.
const FEW_PAGES: usize = 8;
/// Past so many look-ups, a chunk does better to take its counts one at a time.
const MANY_PAGES: usize = 64;
/// The bytes at even places.
const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
const SINGLE_BITS: [u8; MAX_TABLE] = {
    let (mut table, mut bit) = ([0; MAX_TABLE], 0);
    while bit < 8 {
        (table[bit], bit) = (1 << bit, bit + 1);
    }
    table
};

#[derive(Clone)]
#[repr(align(64))]
struct Table([u8; MAX_TABLE]);

/// Stretches of the same digit whose entries add up within a byte.
struct Batch {
    stretches: Range<usize>,
    /// How many bits the sum before it is raised by, since its digit is a lower one.
    shift: u32,
}

/// Batches that add up within 16 bits.
#[derive(Default)]
struct Group {
    batches: Vec<Batch>,
    /// The bits below its last digit.
    shift: u32,
}

#[derive(Default)]
struct Plan {
    /// The cells in a stretch.
    length: usize,
    /// For each stretch, its table, and the place in the kernel at which it starts.
    tables: Vec<Table>,
    places: Vec<Vec<usize>>,
    groups: Vec<Group>,
}

/// How many digits the weights are cut into, and of how many bits.
fn digits_of(weights: &Weights) -> (u32, u32) {
    let bits = weights.places.iter().fold(1, |bits, weight| bits | weight.unsigned_abs()).ilog2() + 1;
    let digits = bits.div_ceil(DIGIT_BITS);
    (digits, bits.div_ceil(digits))
}

impl Plan {
    fn new(weights: &Weights, index_bits: usize) -> Self {
        let (width, (digits, bits)) = (weights.shape[weights.shape.len() - 1], digits_of(weights));
        let mut plan = Self { length: width.div_ceil(width.div_ceil(index_bits)), ..Self::default() };
        // The most that the last batch and the last group come to.
        let mut most = [0, 0];
        for shift in (0..digits).rev().map(|digit| digit * bits) {
            let digit = |weight: &i32| weight.signum() * (weight.abs() >> shift & ((1 << bits) - 1));
            let digits: Vec<i32> = weights.places.iter().map(digit).collect();
            let mut next = 0;
            while let Some(found) = digits[next..].iter().position(|&digit| digit != 0) {
                // A stretch keeps within its row, so the last may start among weights that are taken.
                let start = next + found - ((next + found) % width + plan.length).saturating_sub(width);
                let mut stretch = digits[start..][..plan.length].to_vec();
                stretch[..next.saturating_sub(start)].fill(0);
                plan.add(&stretch, place_of(&weights.shape, start), shift, &mut most);
                next = start + plan.length;
            }
        }
        plan
    }

    fn add(&mut self, digits: &[i32], place: Vec<usize>, shift: u32, [in_batch, in_group]: &mut [u64; 2]) {
        let mut table = [0; MAX_TABLE];
        table[0] = digits.iter().map(|&digit| -digit.min(0)).sum::<i32>() as u8;
        for (cell, &digit) in digits.iter().enumerate() {
            let (without, with) = table.split_at_mut(1 << cell);
            zip(with, without).for_each(|(with, without)| *with = without.wrapping_add(digit as u8));
        }
        let (most, index) = (digits.iter().map(|digit| u64::from(digit.unsigned_abs())).sum(), self.tables.len());
        self.tables.push(Table(table));
        self.places.push(place);
        if self.groups.last().is_none_or(|group| (*in_group << (group.shift - shift)) + most > u16::MAX.into()) {
            self.groups.push(Group { batches: Vec::new(), shift });
            *in_group = 0;
        }
        let group = self.groups.last_mut().expect("there is a group");
        let raised = std::mem::replace(&mut group.shift, shift) - shift;
        *in_group = (*in_group << raised) + most;
        match group.batches.last_mut() {
            Some(batch) if raised == 0 && *in_batch + most <= u8::MAX.into() => {
                batch.stretches.end += 1;
                *in_batch += most;
            }
            _ => {
                group.batches.push(Batch { stretches: index..index + 1, shift: raised });
                *in_batch = most;
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct LookedUp {
    rule: Arc<Weighted>,
    level: Level,
    plan: Arc<Plan>,
    /// For each sum, a pair of bits that say whether a cell is born and whether it survives. The lowest bits of the sum
    /// pick an entry, the next two a pair, and the rest a page. There are none unless the sums fit 16 bits.
    pages: Vec<Table>,
    outcomes: Outcomes<u32>,
    /// Where each stretch lies in a window of this shape.
    offsets: Vec<usize>,
    frame: Option<Frame>,
    stream: Vec<u8>,
}

impl LookedUp {
    /// About how many cycles 64 cells would take.
    pub(super) fn cycles_for(weights: &Weights, level: Level) -> usize {
        let (index_bits, cost) = level.look_ups();
        let rows = weights.places.chunks(weights.shape[weights.shape.len() - 1]);
        let stretches = rows.flat_map(|row| row.chunks(index_bits)).filter(|row| row.iter().any(|&weight| weight != 0));
        24 * cost.min(4) + 3 * cost * stretches.count() * digits_of(weights).0 as usize / 2
    }

    pub(super) fn cycles(&self) -> usize {
        self.level.look_ups().1 * (16 + self.plan.tables.len())
    }

    /// Only state 1 may count.
    pub(super) fn new(rule: &Arc<Weighted>, level: Level) -> Self {
        let plan = Arc::new(Plan::new(&rule.weights, level.look_ups().0));
        let mut kernel = Self {
            rule: Arc::clone(rule),
            level,
            plan,
            pages: Vec::new(),
            outcomes: Outcomes::default(),
            offsets: Vec::new(),
            frame: None,
            stream: Vec::new(),
        };
        kernel.set_tables(&rule.tables);
        kernel
    }

    pub(super) fn set_tables(&mut self, tables: &Tables) {
        let (counts, (bits, _)) = (&self.rule.counts, self.level.look_ups());
        self.outcomes = Outcomes::new(&self.rule, tables, [-counts.start(); 2]);
        self.pages.clear();
        // The number of a page is a byte.
        if matches!(self.plan.groups[..], [Group { shift: 0, .. }]) && counts.end() - counts.start() < 1024 << bits {
            self.pages.resize(counts.clone().count().div_ceil(4 << bits), Table([0; MAX_TABLE]));
            for (state, intervals) in tables.iter().enumerate() {
                for sum in intervals.iter().flat_map(|some| places_among(some, counts)) {
                    self.pages[sum >> (bits + 2)].0[sum % (1 << bits)] |= 1 << (2 * (sum >> bits & 3) + state);
                }
            }
        }
    }

    #[inline(never)]
    pub(super) fn step(&mut self, window: &mut [u8], frame: &Frame) {
        if self.frame.as_ref() != Some(frame) {
            let offset = |place: &Vec<usize>| frame.offset_within(&self.rule.weights.shape, place);
            self.offsets = self.plan.places.iter().map(offset).collect();
            self.frame = Some(frame.clone());
        }
        let mut stream = std::mem::take(&mut self.stream);
        self.level.on_bytes(Step { kernel: self, window, frame, stream: &mut stream });
        self.stream = stream;
    }
}

struct Step<'a> {
    kernel: &'a LookedUp,
    window: &'a mut [u8],
    frame: &'a Frame,
    stream: &'a mut Vec<u8>,
}

impl ByteWork for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: ByteCpu>(self, cpu: C) {
        chunks::step(&On(cpu, self.kernel), self.frame, self.window, self.stream);
    }
}

/// The kernel on one instruction set.
struct On<'a, C>(C, &'a LookedUp);

/// A byte for each cell, or else 16 bits for each at an even place and then for each at an odd one.
type Sums<W, const BYTES: usize> = [[W; WORDS]; BYTES];

impl<C: ByteCpu> Chunks for On<'_, C> {
    const CELLS: usize = WORDS * C::BYTES;

    #[inline(always)]
    fn stream(&self, cells: &[u8], stream: &mut [u8]) {
        let (cpu, mut indices) = (self.0, [self.0.splat(0); WORDS]);
        for cell in (0..self.1.plan.length).rev() {
            let cells = &cells[cell..][..Self::CELLS];
            let mut live = self.load(cells);
            if self.1.outcomes.last_state > 1 {
                for word in &mut live {
                    *word = cpu.equal(*word, 1) & cpu.repeat(1);
                }
            }
            for word in 0..WORDS {
                indices[word] = cpu.add(cpu.add(indices[word], live[word]), indices[word]);
            }
        }
        self.store(indices, stream);
    }

    #[inline(always)]
    fn step(&self, stream: &[u8], cells: &mut [u8]) {
        let (kernel, mut totals) = (self.1, None);
        if let [Group { batches, shift: 0 }] = &kernel.plan.groups[..]
            && let [only] = &batches[..]
        {
            self.look_up_outcomes([self.add_batch(only, stream)], cells);
            return;
        }
        for group in &kernel.plan.groups {
            let sums = self.add_group(group, stream);
            if !kernel.pages.is_empty() && self.look_up_outcomes(sums, cells) {
                return;
            }
            let (totals, [mut low, mut high]) = (totals.get_or_insert([0u32; MAX_CHUNK]), [[0; MAX_CHUNK]; 2]);
            self.store(self.field(sums, 0, 0xff), &mut low);
            self.store(self.field(sums, 8, 0xff), &mut high);
            for cell in 0..Self::CELLS {
                totals[cell] += (u32::from(high[cell]) << 8 | u32::from(low[cell])) << group.shift;
            }
        }
        kernel.outcomes.decide(cells, totals.as_ref().unwrap_or(&[0; MAX_CHUNK]));
    }
}

impl<C: ByteCpu> On<'_, C> {
    #[inline(always)]
    fn load(&self, bytes: &[u8]) -> [C::Word; WORDS] {
        let mut words = [self.0.splat(0); WORDS];
        for word in 0..WORDS {
            words[word] = self.0.load(&bytes[word * C::BYTES..]);
        }
        words
    }

    #[inline(always)]
    fn store(&self, words: [C::Word; WORDS], bytes: &mut [u8]) {
        for word in 0..WORDS {
            self.0.store(words[word], &mut bytes[word * C::BYTES..]);
        }
    }

    #[inline(always)]
    fn add_batch(&self, Batch { stretches, .. }: &Batch, stream: &[u8]) -> [C::Word; WORDS] {
        let (Self(cpu, kernel), mut sums) = (self, [self.0.splat(0); WORDS]);
        for (Table(table), &offset) in zip(&kernel.plan.tables[stretches.clone()], &kernel.offsets[stretches.clone()]) {
            let indices = &stream[offset..][..Self::CELLS];
            for word in 0..WORDS {
                sums[word] = cpu.add(sums[word], cpu.look_up(table, cpu.load(&indices[word * C::BYTES..])));
            }
        }
        sums
    }

    #[inline(always)]
    fn add_group(&self, group: &Group, stream: &[u8]) -> Sums<C::Word, 2> {
        let cpu = self.0;
        // The first has the odd places too, which are taken off at the end.
        let [mut all, mut odd] = [[cpu.splat(0); WORDS]; 2];
        for batch in &group.batches {
            let bytes = self.add_batch(batch, stream);
            if batch.shift > 0 {
                for word in 0..WORDS {
                    (all[word], odd[word]) = (all[word].shl(batch.shift), odd[word].shl(batch.shift));
                }
            }
            for word in 0..WORDS {
                all[word] = cpu.add(all[word], bytes[word]);
                odd[word] = cpu.add(odd[word], bytes[word].shr(8) & cpu.splat(EVEN));
            }
        }
        for word in 0..WORDS {
            all[word] = !cpu.add(!all[word], odd[word].shl(8));
        }
        [all, odd]
    }

    /// Some bits of each cell's sum, as a byte.
    #[inline(always)]
    fn field<const BYTES: usize>(&self, sums: Sums<C::Word, BYTES>, first: u32, mask: u8) -> [C::Word; WORDS] {
        let (mut field, odd) = (sums[0], sums[BYTES - 1]);
        let mask = self.0.repeat(mask & (((1u32 << (8 * BYTES)) - 1) >> first) as u8);
        for word in 0..WORDS {
            let even = field[word].shr(first);
            let odd = if first < 8 { odd[word].shl(8 - first) } else { odd[word].shr(first - 8) };
            field[word] = mask & if BYTES == 1 { even } else { select(self.0.splat(EVEN), even, odd) };
        }
        field
    }

    /// Steps the cells, and says so, unless their sums lie too far apart.
    #[inline(always)]
    fn look_up_outcomes<const BYTES: usize>(&self, sums: Sums<C::Word, BYTES>, cells: &mut [u8]) -> bool {
        let (Self(cpu, kernel), cells) = (self, &mut cells[..Self::CELLS]);
        let (pages, mut needed) = (self.field(sums, C::BITS as u32 + 2, 0xff), 0..kernel.pages.len());
        if BYTES > 1 && needed.len() > FEW_PAGES {
            let mut numbers = [0; MAX_CHUNK];
            self.store(pages, &mut numbers);
            let numbers = numbers[..Self::CELLS].iter().copied();
            needed = numbers.clone().fold(u8::MAX, u8::min).into()..usize::from(numbers.fold(0, u8::max)) + 1;
            if needed.len() * C::COST > MANY_PAGES {
                return false;
            }
        }
        let (indices, mut found) = (self.field(sums, 0, (1 << C::BITS) - 1), [cpu.splat(0); WORDS]);
        for word in 0..WORDS {
            found[word] = cpu.look_up(&kernel.pages[needed.start].0, indices[word]);
        }
        for page in needed.start + 1..needed.end {
            let Table(table) = &kernel.pages[page];
            for word in 0..WORDS {
                found[word] =
                    select(cpu.equal(pages[word], page as u8), cpu.look_up(table, indices[word]), found[word]);
            }
        }
        let (pairs, one) = (self.field(sums, C::BITS as u32 - 1, 0b110), cpu.repeat(1));
        let (mut next, states) = (found, self.load(cells));
        for word in 0..WORDS {
            let bit = cpu.look_up(&SINGLE_BITS, pairs[word] | (states[word] & one));
            next[word] = !cpu.equal(found[word] & bit, 0) & one;
        }
        if kernel.outcomes.last_state > 1 {
            for word in 0..WORDS {
                let lives = cpu.equal(next[word] | (states[word] & !one), 1);
                let ages = !(cpu.equal(states[word], 0) | cpu.equal(states[word], kernel.outcomes.last_state));
                next[word] = select(lives, one, cpu.add(states[word] & ages, one & ages));
            }
        }
        self.store(next, cells);
        true
    }
}
