//! Counting neighbours on the cells as they lie, in row-major order.
//!
//! Along any axis, every cell's neighbour is the same number of bits away, or else, at the ends of the axis, another
//! fixed number. So the totals of a whole grid are added to shifted copies of themselves, an axis at a time. That takes
//! more instructions for a vector than a [`Layout`] does. But nothing has to be rearranged, and
//! vectors are full however short the axes are, so it suits short runs and grids of many axes.

use std::iter::zip;
use std::sync::Arc;

use num_integer::Integer;

use super::fading::{Digits, write_living};
use super::layout::{Layout, Slabs};
use super::totals::{Thresholds, WIDE};
use crate::model::grid::bits;
use crate::model::rule::{Neighbourhood, Totalistic};
use crate::model::{Boundary, Grid, Topology};
use crate::runtime::memory::{self, Block};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, add3, count_ones, dispatch, select};
use crate::runtime::{Options, Result};

/// Rough times, where a generation of a vector in a layout is 1: a generation of one here, rearranging one, and setting
/// up a layout. The first three are for two axes, on which a layout has circuits of few gates.
const TIMES: [[f64; 3]; 2] = [[25.0, 40.0, 6000.0], [6.0, 6.0, 1500.0]];
/// Totals that fill more bytes, times two for each axis, would wait for memory while a layout's stay in cache.
const MOST_BYTES: u128 = 1 << 20;

/// A number for each cell, as some planes of its binary digits.
#[derive(Clone, Copy)]
struct Total {
    first_plane: usize,
    digits: usize,
    /// What it is if every cell is alive.
    most: u32,
}

/// One axis, and what is added along it: the cell's own total and its two neighbours', which give the third.
struct Axis {
    stride: usize,
    extent: usize,
    boundary: Boundary,
    /// The cells at its start, a stride further than there are cells.
    firsts: Vec<u64>,
    sums: Vec<[Total; 3]>,
}

struct Plan {
    level: Level,
    states: u32,
    /// The cells of one grid and of all, and the words of a plane, which are a whole number of vectors.
    each: usize,
    cells: usize,
    words: usize,
    axes: Vec<Axis>,
    thresholds: Thresholds,
}

pub(crate) struct Shifted {
    plan: Arc<Plan>,
    /// The cells in state 1, and the digits of the states if there are more than two.
    living: Vec<u64>,
    digits: Digits,
    /// Two sets of planes, which take turns. A shifted read may stray into the spare plane at either end.
    totals: [Block; 2],
}

/// The sums along each axis, and the most planes that they fill. A shell has a total for each number of axes along which
/// a cell may differ from the middle one, and a step along one more axis moves a cell to the next of those.
fn sums_for(neighbourhood: Neighbourhood, axes: usize) -> (Vec<Vec<[Total; 3]>>, usize) {
    let (count, moved) = match neighbourhood {
        Neighbourhood::Moore => (1, 0),
        Neighbourhood::Shell(shell) => (shell + 1, 1),
    };
    let totals_of = |most: &[u32]| -> Vec<Total> {
        let next = |planes: &mut usize, &most: &u32| {
            let digits = (u32::BITS - most.leading_zeros()) as usize;
            Some(Total { first_plane: std::mem::replace(planes, *planes + digits), digits, most })
        };
        most.iter().scan(0, next).collect()
    };
    let (mut most, mut planes): (Vec<_>, _) = ((0..count).map(|index| u32::from(index == 0)).collect(), 0);
    let mut along_one_more = || {
        let before = totals_of(&most);
        for index in (moved..count).rev() {
            most[index] += 2 * most[index - moved];
        }
        let after = totals_of(&most);
        planes = after.iter().map(|total| total.digits).sum();
        let beside = |index: usize| {
            index.checked_sub(moved).map_or(Total { first_plane: 0, digits: 0, most: 0 }, |from| before[from])
        };
        (0..count).map(|index| [before[index], beside(index), after[index]]).collect()
    };
    ((0..axes).map(|_| along_one_more()).collect(), planes)
}

fn is_quickest(like: &Grid, grids: usize, generations: u64, level: Level) -> bool {
    let (size, each) = (like.size(), like.bits().len());
    let vectors = (grids * each).div_ceil(64 * level.lanes()) as f64;
    let in_layout = match grids {
        1 => Layout::choose(size, Topology::Torus, Slabs::Compact, level, generations).cost(generations),
        _ => each as f64,
    };
    let [generation, rearranging, setting_up] = TIMES[usize::from(size.len() > 2)];
    let loading = like.planes().count() as f64 * (setting_up + rearranging * vectors);
    generation * vectors < in_layout + loading / generations.max(1) as f64
}

/// So many words, in which each `period` of bits starts with so many `ones`.
fn stripes(ones: usize, period: usize, words: usize) -> Result<Vec<u64>> {
    let (mut stripes, mut filled) = (memory::zeroed_vec(words)?, (period / period.gcd(&64)).min(words));
    for start in (0..64 * filled).step_by(period) {
        bits::fill(&mut stripes, start..(start + ones).min(64 * filled), true);
    }
    while filled < words {
        stripes.copy_within(..filled.min(words - filled), filled);
        filled *= 2;
    }
    Ok(stripes)
}

impl Shifted {
    /// The rule's counts, if this is the quickest form for so many generations of `grids` like `like`, and it fits the budget.
    pub(crate) fn counts_if_suited<'a>(
        like: &'a Grid,
        grids: usize,
        generations: u64,
        copies: usize,
        options: &Options,
    ) -> Option<&'a Totalistic> {
        let rule = like.rule().base()?.totalistic()?;
        let (size, cells, level) = (like.size(), grids * like.bits().len(), options.level());
        let is_plain = like.topology().boundary(0).is_some() && size.len() > 1;
        let planes = || 2 * (sums_for(rule.neighbourhood, size.len()).1 + 2) + size.len() + 2 * like.planes().count();
        let bytes = || (planes() * (cells / 8 + 8 * MAX_LANES)) as u128;
        if !is_plain || !is_quickest(like, grids, generations, level) || bytes() > MOST_BYTES << size.len() {
            return None;
        }
        options.check_memory(copies as u128 * bytes(), "").is_ok().then_some(rule)
    }

    /// One or more grids like `like`, from their cells end to end.
    pub(crate) fn new(like: &Grid, rule: &Totalistic, cells: &Grid, level: Level) -> Result<Self> {
        let (size, words) = (like.size(), cells.bits().words().len().next_multiple_of(MAX_LANES));
        let (mut axes, mut stride) = (Vec::new(), like.bits().len());
        let (sums, planes) = sums_for(rule.neighbourhood, size.len());
        for (&extent, sums) in zip(size, sums) {
            stride /= extent;
            let boundary = like.topology().boundary(axes.len()).expect("it is not twisted");
            axes.push(Axis {
                stride,
                extent,
                boundary,
                firsts: stripes(stride, stride * extent, words + stride / 64 + 1)?,
                sums,
            });
        }
        let plan = Plan {
            level,
            states: like.rule().states(),
            each: like.bits().len(),
            cells: cells.bits().len(),
            words,
            axes,
            thresholds: Thresholds::new(rule, size.len()),
        };
        let totals =
            [Block::zeroed((planes + 2) * words + MAX_LANES)?, Block::zeroed((planes + 2) * words + MAX_LANES)?];
        let mut living = memory::zeroed_vec(words)?;
        write_living(cells, &mut living);
        Ok(Self { plan: Arc::new(plan), living, digits: Digits::new(cells, words)?, totals })
    }

    /// Replaces the cells of the grids.
    pub(super) fn load(&mut self, cells: &Grid) {
        write_living(cells, &mut self.living);
        self.digits.load(cells);
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        let totals = [Block::zeroed(self.totals[0].len())?, Block::zeroed(self.totals[0].len())?];
        Ok(Self { plan: Arc::clone(&self.plan), living: self.living.clone(), digits: self.digits.clone(), totals })
    }

    pub(super) fn bytes_with_a_duplicate(&self) -> u128 {
        8 * (4 * self.totals[0].len() + (self.plan.axes.len() + 3 * (self.digits.0.len() + 1)) * self.plan.words)
            as u128
    }

    pub(super) fn check_interval(&self) -> u64 {
        ((1 << 24) / (self.totals[0].len() * self.plan.axes.len())).max(1) as u64
    }

    pub(super) fn advance(&mut self, generations: u64) {
        let Self { plan, living, digits, totals } = self;
        for _ in 0..generations {
            dispatch!(plan.level, cpu => plan.step(cpu, living, totals));
            bits::fill(living, plan.cells..64 * plan.words, false);
            if !digits.0.is_empty() {
                digits.fade(plan.level, plan.states, living);
            }
        }
    }

    pub(super) fn has_cells_of(&self, other: &Self) -> bool {
        self.living == other.living && self.digits == other.digits
    }

    /// The population of each grid.
    pub(super) fn populations(&self) -> Vec<u64> {
        let (Plan { level, each, cells, .. }, mut live) = (&*self.plan, self.living.clone());
        for digit in &self.digits.0 {
            zip(&mut live, digit).for_each(|(live, digit)| *live |= digit);
        }
        let mut own = vec![0; usize::div_ceil(*each, 64)];
        let count = |start| {
            bits::copy(&live, start, &mut own, 0, *each);
            count_ones(*level, &own)
        };
        (0..*cells).step_by(*each).map(count).collect()
    }

    /// Writes the cells of the grids, end to end.
    pub(super) fn export(&self, cells: &mut Grid) {
        let words = cells.bits.words().len();
        if self.digits.0.is_empty() {
            return cells.bits.words_mut().copy_from_slice(&self.living[..words]);
        }
        self.digits.export(cells);
    }
}

impl Plan {
    #[inline(always)]
    fn step<C: Cpu>(&self, cpu: C, living: &mut [u64], [from, to]: &mut [Block; 2]) {
        let (mut from, mut to, mut total) = (&mut **from, &mut **to, Total { first_plane: 0, digits: 1, most: 1 });
        from[self.words..][..self.words].copy_from_slice(living);
        for axis in &self.axes {
            for &sum in &axis.sums {
                self.add(cpu, axis, sum, from, to);
                total = sum[2];
            }
            (from, to) = (to, from);
        }
        let planes = &from[(1 + total.first_plane) * self.words..][..total.digits * self.words];
        match total.digits {
            ..=5 => self.decide::<C, 5>(cpu, planes, living),
            _ => self.decide::<C, WIDE>(cpu, planes, living),
        }
    }

    #[inline(always)]
    fn add<C: Cpu>(&self, cpu: C, axis: &Axis, [own, beside, sum]: [Total; 3], from: &[u64], to: &mut [u64]) {
        let (words, zero) = (self.words, cpu.splat(0));
        let (near, far) = (axis.stride as isize, (axis.stride * (axis.extent - 1)) as isize);
        for word in (0..words).step_by(C::LANES) {
            let (is_first, is_last) = (cpu.load(&axis.firsts[word..]), shifted(cpu, &axis.firsts, word, near));
            let place = |total: Total, digit: usize| (1 + total.first_plane + digit) * words + word;
            // Two carries come into each digit: from adding the three digits below, and from adding their carries.
            let (mut first, mut second) = (zero, zero);
            for digit in 0..sum.digits {
                let middle = if digit < own.digits { cpu.load(&from[place(own, digit)..]) } else { zero };
                let (mut before, mut after) = (zero, zero);
                if digit < beside.digits {
                    let at = place(beside, digit);
                    let ends = match axis.boundary {
                        Boundary::Wrap => [shifted(cpu, from, at, far), shifted(cpu, from, at, -far)],
                        Boundary::Reflect => [cpu.load(&from[at..]); 2],
                        Boundary::Live => [cpu.splat(u64::from(beside.most >> digit & 1).wrapping_neg()); 2],
                        Boundary::Dead | Boundary::Grow => [zero; 2],
                    };
                    before = select(is_first, ends[0], shifted(cpu, from, at, -near));
                    after = select(is_last, ends[1], shifted(cpu, from, at, near));
                }
                let (three, carry) = add3(before, middle, after);
                let (value, higher) = add3(three, first, second);
                value.store(&mut to[place(sum, digit)..]);
                (first, second) = (carry, higher);
            }
        }
    }

    #[inline(always)]
    fn decide<C: Cpu, const DIGITS: usize>(&self, cpu: C, planes: &[u64], living: &mut [u64]) {
        for (word, cells) in zip((0..).step_by(C::LANES), living.chunks_exact_mut(C::LANES)) {
            let mut total = [cpu.splat(0); DIGITS];
            for (digit, value) in total.iter_mut().enumerate() {
                if digit * self.words < planes.len() {
                    *value = cpu.load(&planes[digit * self.words + word..]);
                }
            }
            self.thresholds.next(cpu.load(cells), total).store(cells);
        }
    }
}

/// The vector that starts so many bits after a word.
#[inline(always)]
pub(super) fn shifted<C: Cpu>(cpu: C, words: &[u64], word: usize, bits: isize) -> C::Word {
    let (start, shift) = (word.wrapping_add_signed(bits >> 6), bits as u32 % 64);
    let words = &words[start..start + C::LANES + 1];
    cpu.load(words).shr(shift) | cpu.load(&words[1..]).shl(1).shl(63 - shift)
}
