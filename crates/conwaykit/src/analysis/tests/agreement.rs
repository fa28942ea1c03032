//! Each finder of cycles has a method of its own, for speed. They must all give the same [`Fate`].

use std::collections::BTreeMap;

use crate::analysis::objects::cells;
use crate::analysis::objects::split::Splitter;
use crate::engine::arena::{Arena, End, Group, Namer};
use crate::engine::stack::Stack;
use crate::jobs::census::Census;
use crate::jobs::ledger::{Ledger, Shard};
use crate::model::fate::{Fate, Kind};
use crate::model::pattern::background::tables;
use crate::model::{Grid, Pattern, Rule, Topology, Universe};
use crate::runtime::{Limit, Options};
use crate::testing::Dice;

#[test]
fn a_grid_a_stack_a_census_and_a_jump_agree_on_every_state() {
    const FAR: u64 = 10u64.pow(18) + 7;
    let (mut dice, options) = (Dice::new(1), &Options::new());
    for round in 0..12 {
        let (size, topology) = (dice.pick(&[[3, 3], [2, 5], [1, 9]]), dice.pick(&[Topology::Torus, Topology::Box]));
        let rule = if round % 4 == 0 { Rule::life() } else { dice.any_rule() };
        let each = size[0] * size[1];
        let states = (0..1usize << each).flat_map(|state| (0..each).map(move |cell| (state >> cell & 1) as u8));
        let states: Vec<u8> = states.collect();
        let stack = Stack::from_states(&[1 << each, size[0], size[1]], &states, rule.clone()).unwrap();
        let endings = stack.with_topology(topology).unwrap().fates(u64::MAX, options).unwrap();

        let (mut periods, mut transients, mut die_out) = (BTreeMap::new(), BTreeMap::new(), 0);
        for (cells, ending) in states.chunks(each).zip(endings) {
            let grid = Grid::from_states(&size, cells, rule.clone()).unwrap().with_topology(topology).unwrap();
            let fate = grid.fate(u64::MAX, options).unwrap().unwrap();
            assert_eq!(ending.fate.as_ref(), Some(&fate), "{grid:?}");
            assert_eq!(grid.evolve(FAR), grid.evolve(fate.transient + (FAR - fate.transient) % fate.period));
            *periods.entry(fate.period).or_default() += 1;
            *transients.entry(fate.transient as usize).or_default() += 1;
            die_out += u128::from(fate.kind == Kind::Empty);
        }
        let census = Census::new(&size).with_topology(topology).with_rule(rule.clone());
        let report = Ledger::open(census, Shard::WHOLE, None).unwrap().run(options).unwrap();
        assert_eq!(periods, report.periods.iter().map(|row| (row.period, row.states.unwrap())).collect(), "{rule}");
        assert_eq!(transients, report.transients.unwrap().into_iter().enumerate().collect(), "{rule}");
        assert_eq!(die_out, report.die_out, "{rule}");
    }
}

/// The arena's periods do not depend on what its objects are called.
struct Nameless;

impl Namer for Nameless {
    fn group_of(&mut self, _: &[(i64, i64)], _: u64) -> Option<Group> {
        Some(Group(0))
    }
}

#[test]
fn a_pattern_a_box_an_orbit_a_proof_and_the_arena_agree() {
    let (mut dice, options, mut kinds) = (Dice::new(2), &Options::new(), Vec::new());
    for rule in ["B3/S23", "B36/S125", "B2-a/S12", "B2/S34H"] {
        let rule: Rule = rule.parse().unwrap();
        let mut splitter = Splitter::new(rule.two_state());
        let mut arena = Arena::new(&tables(rule.two_state()), options.level());
        for _ in 0..60 {
            let soup = dice.soup(&[4, 4]);
            let start = Pattern::from_grid(&soup).unwrap().with_rule(rule.clone()).unwrap();
            let Some(fate) = start.fate(60, options).unwrap() else { continue };
            let (motion, whole) = ((fate.period, fate.displacement), Universe::from(start.clone()));
            kinds.push(fate.kind);

            let proved = whole.identify(Some(1000), options).unwrap();
            assert_eq!((proved.lifespan, proved.period), (Some(fate.transient), Some(fate.period)), "{start:?}");
            assert_eq!(proved.displacement.unwrap(), [fate.displacement.0, fate.displacement.1]);
            assert!(
                proved.kind == Some(Kind::Ash) || (proved.kind, &proved.apgcode) == (Some(fate.kind), &fate.apgcode)
            );

            if fate.kind != Kind::Empty {
                let settled = cells::of_pattern(&start.evolve(fate.transient).unwrap(), options).unwrap();
                let orbit = splitter.orbit(&settled, 0, 60, &mut Limit::new(options)).unwrap().unwrap();
                assert_eq!(((orbit.period(), orbit.displacement()), orbit.kind()), (motion, fate.kind));
                assert_eq!(Some(splitter.apgcode(&orbit)), fate.apgcode.as_deref());
            }
            if fate.kind != Kind::Spaceship {
                let boxed = whole.placed(Topology::Box, Some(&[130, 130])).unwrap().fate(Some(60), options).unwrap();
                assert_eq!(boxed, Some(Fate { apgcode: None, ..fate.clone() }), "{start:?}");
                arena.start(&soup);
                let end = arena.run(5000, &mut Nameless);
                let End::Settled { by, period } = end else { panic!("the arena missed the cycle of {start:?}") };
                assert!(by >= fate.transient && (period as u64).is_multiple_of(fate.period), "{start:?}");
            }
        }
    }
    assert!([Kind::Empty, Kind::StillLife, Kind::Oscillator, Kind::Spaceship].iter().all(|kind| kinds.contains(kind)));
}
