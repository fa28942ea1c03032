//! The cycle of a pattern on the plane, a tube or a strip, where it may come back somewhere else.

use num_traits::ToPrimitive;

use super::repeat::{Repeat, anchor, displacement, entry_to_cycle, evolved, find_repeat, least_period};
use crate::analysis::naming::apgcode::{Encoder, MAX_FORM_LENGTH};
use crate::engine::simulation::Simulation;
use crate::model::fate::Fate;
use crate::model::{Pattern, Rect, Topology};
use crate::runtime::{Options, Result};

/// A cycle has an apgcode only if its bounding box and its cells over all phases are no more than these.
const MAX_NAMED_SIDE: u32 = 1 << 20;
const MAX_NAMED_CELLS: u64 = 1 << 24;

/// As [`Pattern::fate`], for all the states of the cells.
pub(super) fn fate(pattern: &Pattern, limit: u64, options: &Options) -> Result<Option<Fate>> {
    let Some((fate, first)) = cycle_of(pattern, limit, options)? else { return Ok(None) };
    Ok(Some(Fate { apgcode: apgcode(&first, &fate, &options.silent())?, ..fate }))
}

/// The fate without its apgcode, which may cost more than the rest, and the first cells that are on the cycle.
pub(crate) fn cycle_of(pattern: &Pattern, limit: u64, options: &Options) -> Result<Option<(Fate, Pattern)>> {
    let (progress, options) = (options.progress(), &options.silent());
    progress.begin("looking for a cycle");
    let Some(Repeat { cells, seen: [earlier, later], landmark }) = find_repeat(pattern, limit, progress, options)?
    else {
        return Ok(None);
    };
    let period = least_period(&cells, later - earlier, options)?;
    progress.begin("measuring the transient");
    let a_period_on = match landmark {
        (elapsed, cells) if elapsed <= period => evolved(&cells, period - elapsed, options)?,
        _ => evolved(pattern, period, options)?,
    };
    let pair = [pattern.clone(), a_period_on];
    let repeats = |[a, b]: &[Pattern; 2]| Ok(displacement(a, b).is_some());
    let (transient, [first, again]) = entry_to_cycle(pair, earlier, repeats, |cells, by| evolved(cells, by, options))?;
    let fate = displacement(&first, &again).map(|moved| Fate::new(transient, period, moved, first.is_empty()));
    Ok(fate.filter(|fate| fate.is_within(limit)).map(|fate| (fate, first)))
}

/// The name of the cycle that the pattern is on: its shortest form over every phase and every
/// orientation that the rule allows.
pub(crate) fn apgcode(pattern: &Pattern, fate: &Fate, options: &Options) -> Result<Option<String>> {
    let Some(rule) = pattern.rule().base() else { return Ok(None) };
    let is_small = |bounds: Rect| bounds.width.max(bounds.height) <= MAX_NAMED_SIDE.into();
    let has_few_cells = pattern.population() * fate.period <= MAX_NAMED_CELLS.into();
    if pattern.topology() != Topology::Plane || !pattern.bounding_box().is_some_and(is_small) || !has_few_cells {
        return Ok(None);
    }
    let mut simulation = Simulation::new(pattern.clone(), options)?;
    let encoder = Encoder::new(rule, pattern.rule().states());
    let (at_first, mut best) = (pattern.clone().with_generation(0u8).background(), None);
    simulation.foresee(fate.period);
    for _ in 0..fate.period {
        let phase = simulation.pattern()?;
        // A code is read as generation 0, so it must have that generation's background.
        if phase.background() == at_first && phase.population() <= (5 * MAX_FORM_LENGTH).into() {
            let [x, y] = anchor(&phase);
            encoder.shorten(&mut best, phase.shift(-x, -y).map_cells(|place, state| (place, state))?);
        }
        simulation.advance(1u8)?;
    }
    let population = pattern.population().to_usize().unwrap_or(usize::MAX);
    Ok(best.map(|form| Encoder::code(fate.kind, fate.period, population, Some(&form))))
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::*;
    use crate::api::patterns;
    use crate::io::formats::wechsler;
    use crate::model::fate::Kind;
    use crate::model::rule::Rule;
    use crate::model::topology::Edges;
    use crate::model::universe::Universe;
    use crate::testing::{Dice, reference};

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
            let form = wechsler::encode_within(&[cells.into()], Default::default(), usize::MAX).unwrap();
            assert_eq!(
                wechsler::decode(&form, &Rule::life(), &Options::new()).unwrap(),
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
