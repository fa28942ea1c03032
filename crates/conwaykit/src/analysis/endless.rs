//! The cycle of a pattern on the plane, a tube or a strip, where it may come back somewhere else.
//!
//! Looking at a pattern costs far more than advancing it, so few generations are looked at. To try
//! every period up to n, √n generations in a row are remembered by a hash, and every √n-th one
//! after them is compared with those. A match is then confirmed cell for cell. The run goes on in
//! stretches that grow fourfold. Each is compared with its own first generations, and with those of the
//! whole run, so that a pattern which is on its cycle from the start is run for little more than a period.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Fate;
use super::apgcode::{MAX_FORM_LENGTH, Namer};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::progress::Progress;
use crate::plane::Pattern;
use crate::plane::band::Band;
use crate::topology::Topology;
use crate::universe::Simulation;

/// A cycle has an apgcode only if its bounding box and its cells over all phases are no more than these.
const MAX_NAMED_SIDE: u32 = 1 << 20;
const MAX_NAMED_CELLS: u64 = 1 << 24;
/// The most generations in a row that are remembered.
const MAX_REMEMBERED: u64 = 1 << 20;

/// The (x, y) by which a pattern is moved to compare it. Nothing moves across a tube or a strip.
fn anchor(pattern: &Pattern) -> [BigInt; 2] {
    let mut corner = pattern.bounding_box().unwrap_or_default().start();
    if let Some(band) = Band::of(pattern.topology()) {
        corner[band.axis] = BigInt::ZERO;
    }
    corner
}

/// How far `later` lies from `earlier`, if it is the same but for that.
fn displacement(earlier: &Pattern, later: &Pattern) -> Option<(i64, i64)> {
    let ([x, y], [later_x, later_y]) = (anchor(earlier), anchor(later));
    let (x, y) = ((later_x - x).to_i64()?, (later_y - y).to_i64()?);
    (earlier.shift(x, y) == *later).then_some((x, y))
}

fn evolved(pattern: &Pattern, generations: u64, options: &Options) -> Result<Pattern> {
    let mut later = pattern.clone();
    later.advance(generations, options).map(|_| later)
}

/// Generations in a row, remembered by their hashes.
struct Row {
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

impl Row {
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
struct Repeat {
    cells: Pattern,
    /// The two generations of the run at which it is.
    seen: [u64; 2],
    /// A generation shortly before the second, and the cells then.
    landmark: (u64, Pattern),
}

/// It finds one if the transient and the period together are at most `limit`, and may if they are more.
fn find_repeat(start: &Pattern, limit: u64, progress: &Progress, options: &Options) -> Result<Option<Repeat>> {
    let (mut simulation, mut from_start) =
        (Simulation::new(start.clone(), options)?, Row::new(start.clone(), 0, options)?);
    let (mut elapsed, mut now) = (0u64, start.clone());
    loop {
        let is_last = elapsed >= limit;
        let length = if is_last { limit } else { elapsed.saturating_mul(3).max(16).min(limit - elapsed) };
        // The engines that skip ahead do so best by a power of two.
        let (end, stride) = (elapsed.saturating_add(length), length.isqrt().next_power_of_two().min(MAX_REMEMBERED));
        let mut recent = Row::new(now.clone(), elapsed, options)?;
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

/// The period of cells that come back after `multiple` generations. If it is less, it divides one of the
/// numbers that are `multiple` over a prime.
fn least_period(cells: &Pattern, multiple: u64, options: &Options) -> Result<u64> {
    let (mut primes, mut rest, mut factor) = (Vec::new(), multiple, 2);
    while rest > 1 {
        let prime = if factor > rest / factor { rest } else { factor };
        if rest.is_multiple_of(prime) {
            primes.push(prime);
            rest /= prime;
        } else {
            factor += 1;
        }
    }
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

impl Pattern {
    /// The cycle that the pattern falls into, in place or on the move, or nothing if the transient
    /// and the period together are more than `limit`. A pattern that keeps growing has no cycle.
    ///
    /// ```
    /// use conwaykit::{Options, Pattern};
    ///
    /// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    /// let fate = glider.fate(100, &Options::new())?.unwrap();
    /// assert_eq!((fate.period, fate.displacement, fate.apgcode.unwrap().as_str()), (4, (1, 1), "xq4_153"));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn fate(&self, limit: u64, options: &Options) -> Result<Option<Fate>> {
        let (progress, options) = (options.progress(), &options.silent());
        progress.begin("looking for a cycle");
        let Some(Repeat { cells, seen: [earlier, later], landmark }) = find_repeat(self, limit, progress, options)?
        else {
            return Ok(None);
        };
        let period = least_period(&cells, later - earlier, options)?;
        progress.begin("measuring the transient");
        let a_period_on = match landmark {
            (elapsed, cells) if elapsed <= period => evolved(&cells, period - elapsed, options)?,
            _ => evolved(self, period, options)?,
        };
        let (transient, [first, again]) = self.entry_to_cycle(a_period_on, earlier, options)?;
        let Some(moved) = displacement(&first, &again).filter(|_| transient.saturating_add(period) <= limit) else {
            return Ok(None);
        };
        let fate = Fate::new(transient, period, moved, first.is_empty());
        Ok(Some(Fate { apgcode: first.apgcode(&fate, options)?, ..fate }))
    }

    /// By bisection, the first generation, at most `latest`, that comes back a period on; with
    /// the cells then and a period later.
    fn entry_to_cycle(&self, a_period_on: Self, latest: u64, options: &Options) -> Result<(u64, [Self; 2])> {
        let both = |[a, b]: &[Self; 2], by| {
            Ok::<_, crate::base::error::Error>([evolved(a, by, options)?, evolved(b, by, options)?])
        };
        let repeats = |[a, b]: &[Self; 2]| displacement(a, b).is_some();
        let mut pair = [self.clone(), a_period_on];
        if repeats(&pair) {
            return Ok((0, pair));
        }
        let (mut before, mut within) = (0, latest);
        while within - before > 1 {
            let half = (within - before) / 2;
            match both(&pair, half)? {
                later if repeats(&later) => within = before + half,
                later => (before, pair) = (before + half, later),
            }
        }
        Ok((within, both(&pair, 1)?))
    }

    /// The name of the cycle that the pattern is on: its shortest form over every phase and every
    /// orientation that the rule allows.
    fn apgcode(&self, fate: &Fate, options: &Options) -> Result<Option<String>> {
        let is_small = |bounds: crate::plane::Rect| bounds.width.max(bounds.height) <= MAX_NAMED_SIDE.into();
        let has_few_cells = self.population() * fate.period <= MAX_NAMED_CELLS.into();
        if self.topology() != Topology::Plane || !self.bounding_box().is_some_and(is_small) || !has_few_cells {
            return Ok(None);
        }
        let (mut simulation, namer) = (Simulation::new(self.clone(), options)?, Namer::new(self.rule()));
        let (at_first, mut best) = (self.clone().with_generation(0u8).background(), None);
        simulation.foresee(fate.period);
        for _ in 0..fate.period {
            let phase = simulation.pattern()?;
            // A code is read as generation 0, so it must have that generation's background.
            if phase.background() == at_first && phase.population() <= (5 * MAX_FORM_LENGTH).into() {
                let [x, y] = anchor(&phase);
                let cells: Vec<_> = phase.shift(-x, -y).coordinates()?.collect();
                namer.shorten(&mut best, &cells);
            }
            simulation.advance(1u8)?;
        }
        let population = self.population().to_usize().unwrap_or(usize::MAX);
        Ok(best.map(|form| Namer::code(fate.kind, fate.period, population, Some(&form))))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::analysis::{Kind, wechsler};
    use crate::patterns;
    use crate::rule::Rule;
    use crate::testing::{Dice, reference};
    use crate::topology::Edges;
    use crate::universe::Universe;

    fn built_in(name: &str) -> Pattern {
        let Universe::Pattern(pattern) = patterns::get(name).unwrap().universe else { panic!("{name} is a grid") };
        pattern
    }

    #[test]
    fn the_classics_have_their_published_codes() {
        let codes = [
            ("block", "xs4_33"),
            ("beehive", "xs6_696"),
            ("loaf", "xs7_2596"),
            ("boat", "xs5_253"),
            ("tub", "xs4_252"),
            ("eater", "xs7_178c"),
            ("blinker", "xp2_7"),
            ("toad", "xp2_7e"),
            ("beacon", "xp2_318c"),
            ("clock", "xp2_2a54"),
            ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
            ("figure-eight", "xp8_gk2gb3z11"),
            ("pentadecathlon", "xp15_4r4z4r4"),
            ("glider", "xq4_153"),
            ("lwss", "xq4_6frc"),
            ("mwss", "xq4_27dee6"),
            ("hwss", "xq4_27deee6"),
        ];
        for (name, code) in codes {
            let fate = built_in(name).fate(100, &Options::new()).unwrap().unwrap();
            assert_eq!((fate.transient, fate.apgcode.as_deref()), (0, Some(code)), "{name}");
        }
    }

    #[test]
    fn long_gaps_survive_the_wechsler_form() {
        for gap in [1, 2, 3, 4, 39, 40, 42, 43, 78, 200] {
            let cells = [(0, 0), (gap + 1, 0), (gap, gap + 5)];
            let form = wechsler::encode_within(&cells, Default::default(), usize::MAX).unwrap();
            assert_eq!(
                wechsler::decode(&form, &Options::new()).unwrap(),
                Pattern::from_cells(cells).unwrap(),
                "{form}"
            );
        }
    }

    #[test]
    fn a_cycle_whose_code_would_be_vast_has_a_period_and_no_code() {
        for (apart, has_code) in [(10, true), (5000, false)] {
            let blinkers = (0..200).flat_map(|index| (0..3).map(move |x| (index * apart + x, index * apart)));
            let fate = Pattern::from_cells(blinkers).unwrap().fate(10, &Options::new()).unwrap().unwrap();
            assert_eq!((fate.period, fate.apgcode.is_some()), (2, has_code));
        }
    }

    #[test]
    fn the_fate_is_the_reference_s_exactly_when_the_limit_allows() {
        let (mut dice, mut settled) = (Dice::new(1), 0);
        for _ in 0..60 {
            let start = Pattern::from_grid(&dice.soup(&[4, 4])).unwrap();
            let (mut cells, mut seen): (BTreeSet<_>, _) = (start.coordinates().unwrap().collect(), HashMap::new());
            let cycle = (0..100u64).find_map(|generation| {
                let (x, y) = cells.first().copied().unwrap_or_default();
                let shape: Vec<_> = cells.iter().map(|cell| (cell.0 - x, cell.1 - y)).collect();
                cells = reference::step_plane(&cells, false, &Rule::life()).0;
                let (first, old_x, old_y) = seen.insert(shape, (generation, x, y))?;
                Some((first, generation - first, (x - old_x, y - old_y)))
            });
            settled += usize::from(cycle.is_some());
            let states = cycle.map_or(99, |(transient, period, _)| transient + period);
            let fate =
                |limit| start.fate(limit, &Options::new()).unwrap().map(|f| (f.transient, f.period, f.displacement));
            assert_eq!((fate(states - 1), fate(states)), (None, cycle), "{start:?}");
        }
        assert!(settled > 30);
    }

    #[test]
    fn the_period_is_the_least_wherever_the_transient_ends() {
        for (name, period) in [("pulsar", 3), ("figure-eight", 8), ("pentadecathlon", 15)] {
            for transient in (14..=22).chain(63..=74) {
                let dying = built_in("diehard").evolve(130 - transient).unwrap().shift(100, 100);
                let fate = built_in(name).union(&dying).unwrap().fate(1000, &Options::new()).unwrap().unwrap();
                assert_eq!((fate.transient, fate.period), (transient, period), "{name}");
            }
        }
    }

    #[test]
    fn growth_has_no_cycle_and_a_tube_has_no_shift_across_it() {
        assert_eq!(built_in("gosper-gun").fate(5000, &Options::new()).unwrap(), None);
        let diehard = built_in("diehard").fate(1000, &Options::new()).unwrap().unwrap();
        assert_eq!((diehard.transient, diehard.kind, diehard.apgcode), (130, Kind::Empty, None));
        let on_tube = built_in("glider").with_topology(Topology::Tube { edges: Edges::TopBottom, across: 50 }).unwrap();
        let fate = on_tube.fate(1000, &Options::new()).unwrap().unwrap();
        assert_eq!((fate.transient, fate.period, fate.displacement, fate.apgcode), (0, 200, (50, 0), None));
    }
}
