//! What ordinary patterns look like under a rule.
//!
//! Most parents of a pattern are so contrived that they have no parent themselves. One that looks like a soup some
//! generations on is likely to have a past, as that soup has. So soups are run, and their blocks are counted.

use crate::model::pattern::background::backgrounds;
use crate::model::{Binary, Grid};
use crate::runtime::{Options, Result};

const DENSITIES: [f64; 6] = [0.18, 0.25, 0.32, 0.4, 0.48, 0.56];
/// The side of a soup, whose rows are then words.
const SIDE: usize = 64;
const FIRST_GENERATION: u8 = 8;
const SAMPLES: usize = 8;
const GENERATIONS_APART: u8 = 2;
/// This share of the blocks are random, so that none is ruled out, even if every soup dies.
const RANDOM_SHARE: f64 = 2e-3;

/// The cells that two blocks side by side share, and those that four do.
const SHARED_BY_TWO: [usize; 4] = [0o077, 0o333, 0o770, 0o666];
const SHARED_BY_FOUR: [usize; 4] = [0o033, 0o066, 0o330, 0o660];

/// A cost for each block, such that their sum over a pattern is about minus the logarithm of its chance.
pub(super) fn costs(rule: &Binary, options: &Options) -> Result<Vec<f64>> {
    let counts = count_blocks(rule, &options.silent().with_threads(1))?;
    let symmetries = rule.symmetries();
    let total = f64::from(counts.iter().sum::<u32>()) * symmetries.len() as f64;
    let chance = |block: usize| {
        let count: u32 = symmetries.iter().map(|symmetry| counts[symmetry.apply_to_block(block)]).sum();
        let live = block.count_ones() as i32;
        f64::from(count) / total + RANDOM_SHARE * 0.3f64.powi(live) * 0.7f64.powi(9 - live)
    };
    let chances: Vec<f64> = (0..512).map(chance).collect();
    let mut costs: Vec<f64> = chances.iter().map(|chance| -chance.ln()).collect();
    // Blocks overlap, so what they share is taken off, and what is then taken off twice is put back.
    for (parts, share) in [(SHARED_BY_TWO, 0.5), (SHARED_BY_FOUR, -0.25)] {
        for part in parts {
            let mut sums = [0.0; 512];
            for (block, chance) in chances.iter().enumerate() {
                sums[block & part] += chance;
            }
            for (block, cost) in costs.iter_mut().enumerate() {
                *cost += share * sums[block & part].ln();
            }
        }
    }
    // A solid area is so rare under most rules that the counts say little, and may make it seem the cheapest of all.
    costs[511] = costs[511].max(costs[0] + (chances[0] / chances[511]).ln() / 9.0);
    Ok(costs.iter().map(|cost| cost - costs[0]).collect())
}

fn count_blocks(rule: &Binary, options: &Options) -> Result<[u32; 512]> {
    // If empty space flashes, the odd generations look quite unlike the even ones.
    let [even, odd] = backgrounds(rule);
    let (mut counts, apart) = ([0; 512], GENERATIONS_APART + u8::from(even != odd));
    for (seed, density) in (0..).zip(DENSITIES) {
        let mut soup = Grid::random_with(&[SIDE, SIDE], seed, density, options)?.with_rule(rule.clone().into())?;
        for sample in 0..SAMPLES {
            soup.advance(if sample == 0 { FIRST_GENERATION } else { apart }, options)?;
            for rows in soup.bits().words()[..SIDE].windows(3) {
                // A block's number has its west cells in the higher bits.
                let [above, middle, below] = [0, 1, 2].map(|row| rows[row].reverse_bits());
                for x in 0..SIDE - 2 {
                    counts[((above >> x & 7) << 6 | (middle >> x & 7) << 3 | below >> x & 7) as usize] += 1;
                }
            }
        }
    }
    Ok(counts)
}
