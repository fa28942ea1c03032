//! Finding that a pattern comes back, in place or somewhere else.
//!
//! Looking at a pattern costs far more than advancing it, so few generations are looked at. To try
//! every period up to n, √n generations in a row are remembered by a hash, and every √n-th one
//! after them is compared with those. A match is then confirmed cell for cell. The run goes on in
//! stretches that grow fourfold. Each is compared with its own first generations, and with those of the
//! whole run, so that a pattern which is on its cycle from the start is run for little more than a period.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::engine::simulation::Simulation;
use crate::model::Pattern;
use crate::model::pattern::band::Band;
use crate::runtime::{Options, Progress, Result};

/// The most generations in a row that are remembered.
const MAX_REMEMBERED: u64 = 1 << 20;

/// The (x, y) by which a pattern is moved to compare it. Nothing moves across a tube or a strip.
pub(super) fn anchor(pattern: &Pattern) -> [BigInt; 2] {
    let mut corner = pattern.bounding_box().unwrap_or_default().start();
    if let Some(band) = Band::of(pattern.topology()) {
        corner[band.axis] = BigInt::ZERO;
    }
    corner
}

/// How far `later` lies from `earlier`, if it is the same but for that.
pub(crate) fn displacement(earlier: &Pattern, later: &Pattern) -> Option<(i64, i64)> {
    let ([x, y], [later_x, later_y]) = (anchor(earlier), anchor(later));
    let (x, y) = ((later_x - x).to_i64()?, (later_y - y).to_i64()?);
    // An odd step turns each triangle over.
    let is_alike = (x ^ y) % 2 == 0 || !earlier.rule().is_triangular();
    (is_alike && earlier.shift(x, y) == *later).then_some((x, y))
}

pub(crate) fn evolved(pattern: &Pattern, generations: u64, options: &Options) -> Result<Pattern> {
    let mut later = pattern.clone();
    later.advance(generations, options).map(|_| later)
}

/// Generations in a row, remembered by their hashes.
struct HashedRun {
    /// The first of them, and how far into the run that is.
    start: Pattern,
    first: u64,
    length: u64,
    simulation: Simulation,
    remembered: HashMap<(u64, bool), Vec<u64>>,
}

fn key_of(pattern: &Pattern) -> (u64, bool) {
    (pattern.fingerprint(), pattern.background())
}

impl HashedRun {
    fn new(start: Pattern, first: u64, options: &Options) -> Result<Self> {
        let simulation = Simulation::new(start.clone(), options)?;
        Ok(Self { start, first, length: 0, simulation, remembered: HashMap::new() })
    }

    fn lengthen(&mut self, length: u64) -> Result<()> {
        self.simulation.foresee(length.saturating_sub(self.length));
        while self.length < length {
            self.remembered.entry(key_of(&self.simulation.pattern()?)).or_default().push(self.length);
            self.simulation.advance(1u8)?;
            self.length += 1;
        }
        Ok(())
    }

    /// The last of them before generation `elapsed` of the run that is `now`, but for its place.
    fn find(&self, now: &Pattern, key: (u64, bool), elapsed: u64, options: &Options) -> Result<Option<u64>> {
        let candidates = self.remembered.get(&key).into_iter().flatten().rev();
        for &generations in candidates.filter(|&&generations| self.first + generations < elapsed) {
            if displacement(&evolved(&self.start, generations, options)?, now).is_some() {
                return Ok(Some(self.first + generations));
            }
        }
        Ok(None)
    }
}

/// A state that is seen twice, but for its place.
pub(crate) struct Repeat {
    pub(crate) cells: Pattern,
    /// The two generations of the run at which it is.
    pub(crate) seen: [u64; 2],
    /// A generation shortly before the second, and the cells then.
    pub(super) landmark: (u64, Pattern),
}

/// It finds one if the transient and the period together are at most `limit`, and may if they are more.
pub(super) fn find_repeat(
    start: &Pattern,
    limit: u64,
    progress: &Progress,
    options: &Options,
) -> Result<Option<Repeat>> {
    let (mut simulation, mut from_start) =
        (Simulation::new(start.clone(), options)?, HashedRun::new(start.clone(), 0, options)?);
    let (mut elapsed, mut now) = (0u64, start.clone());
    loop {
        let is_last = elapsed >= limit;
        let length = if is_last { limit } else { elapsed.saturating_mul(3).max(16).min(limit - elapsed) };
        // The engines that skip ahead do so best by a power of two.
        let (end, stride) = (elapsed.saturating_add(length), length.isqrt().next_power_of_two().min(MAX_REMEMBERED));
        let mut recent = HashedRun::new(now.clone(), elapsed, options)?;
        if is_last {
            recent.lengthen(stride)?;
        } else {
            // A short row still catches most periods, and the last stretch catches the rest.
            recent.lengthen(if elapsed == 0 { 0 } else { (stride / 8).max(16) })?;
            from_start.lengthen(stride)?;
        }
        simulation.foresee(length);
        while elapsed < end {
            simulation.advance(stride)?;
            let landmark = (elapsed, std::mem::replace(&mut now, simulation.pattern()?));
            elapsed = elapsed.saturating_add(stride);
            progress.set_fraction(elapsed as f64 / limit as f64 / 2.0);
            let key = key_of(&now);
            for row in [&recent, &from_start] {
                if let Some(earlier) = row.find(&now, key, elapsed, options)? {
                    return Ok(Some(Repeat { cells: now, seen: [earlier, elapsed], landmark }));
                }
            }
        }
        if is_last {
            return Ok(None);
        }
    }
}

/// In rising order, each as often as it divides the number.
pub(crate) fn prime_factors(mut rest: u64) -> Vec<u64> {
    let mut primes = Vec::new();
    while rest > 1 {
        let mut factors = primes.last().copied().unwrap_or(2)..=rest.isqrt();
        let prime = factors.find(|&factor| rest.is_multiple_of(factor)).unwrap_or(rest);
        primes.push(prime);
        rest /= prime;
    }
    primes
}

/// The period of cells that come back after `multiple` generations. If it is less, it divides one of the
/// numbers that are `multiple` over a prime.
pub(crate) fn least_period(cells: &Pattern, multiple: u64, options: &Options) -> Result<u64> {
    let mut primes = prime_factors(multiple);
    primes.dedup();
    let (mut simulation, mut elapsed) = (Simulation::new(cells.clone(), options)?, 0);
    for shorter in primes.into_iter().rev().map(|prime| multiple / prime) {
        simulation.advance(shorter - std::mem::replace(&mut elapsed, shorter))?;
        if displacement(cells, &simulation.pattern()?).is_some() {
            return least_period(cells, shorter, options);
        }
    }
    Ok(multiple)
}

/// By bisection, the first generation, at most `latest`, at which a `pair` of runs a period apart `repeats`, and the pair then.
pub(super) fn entry_to_cycle<T>(
    mut pair: [T; 2],
    latest: u64,
    repeats: impl Fn(&[T; 2]) -> Result<bool>,
    evolved: impl Fn(&T, u64) -> Result<T>,
) -> Result<(u64, [T; 2])> {
    if repeats(&pair)? {
        return Ok((0, pair));
    }
    let (mut before, mut within) = (0, latest);
    while within - before > 1 {
        let half = (within - before) / 2;
        let later = [evolved(&pair[0], half)?, evolved(&pair[1], half)?];
        if repeats(&later)? {
            within = before + half;
        } else {
            (before, pair) = (before + half, later);
        }
    }
    Ok((within, [evolved(&pair[0], 1)?, evolved(&pair[1], 1)?]))
}
