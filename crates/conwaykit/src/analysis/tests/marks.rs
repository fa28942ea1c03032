use super::{pattern, together};
use crate::analysis::identity::Identity;
use crate::analysis::objects::matching::Matching;
use crate::model::fate::Kind;
use crate::model::rule::WALL;
use crate::model::{Pattern, Rule, Topology, Universe};
use crate::runtime::Options;
use crate::testing::Dice;

/// The cells under a History or Super rule with all its states, and a wall at each of some places.
fn walled(cells: &Pattern, rule: &str, walls: &[(i64, i64)]) -> Universe {
    let rule = Rule::find(rule, &[], true).unwrap();
    let walls = Pattern::from_cells(walls.iter().copied()).unwrap().in_state(WALL, &rule);
    walls.union(cells).unwrap().into()
}

fn verdict(cells: &Universe) -> Identity {
    Identity { rule: Rule::life(), ..cells.identify(Some(3000), &Options::new()).unwrap() }
}

#[test]
fn marks_and_walls_that_are_never_met_change_no_answer() {
    let (options, block) = (&Options::new(), pattern("block"));
    for name in ["glider", "pulsar", "diehard", "r-pentomino", "gosper-gun"] {
        for (rule, walls) in [("LifeHistory", &[][..]), ("LifeSuper", &[]), ("LifeHistory", &[(900, 0)])] {
            let (mut plain, mut marked) = (Universe::from(pattern(name)), walled(&pattern(name), rule, walls));
            plain.advance(20u8, options).unwrap();
            marked.advance(20u8, options).unwrap();
            assert_eq!(verdict(&marked), verdict(&plain), "{name}");
            assert_eq!(marked.fate(Some(200), options).unwrap(), plain.fate(Some(200), options).unwrap());
            let [ours, theirs] = [&marked, &plain].map(|cells| cells.objects(options).unwrap());
            assert_eq!((ours.counts, ours.unsettled), (theirs.counts, theirs.unsettled));
            let [ours, theirs] =
                [&marked, &plain].map(|cells| cells.matches(&block, &Matching::default(), options).unwrap());
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
fn a_wall_in_the_way_is_heeded_however_far_off() {
    let wall = |at: i64| (-6..=6).map(|step| (at + step, at - step)).collect::<Vec<_>>();
    let far = walled(&pattern("glider"), "LifeHistory", &wall(1 << 40));
    assert_eq!((verdict(&far).kind, far.fate(Some(1000), &Options::new()).unwrap()), (None, None));
    let behind = walled(&pattern("glider"), "LifeHistory", &wall(-20));
    assert_eq!(verdict(&behind).name, Some("glider"));

    let blocks = walled(&together(&[("block", 0, 0), ("block", 9, 0)]), "LifeHistory", &[(2, 2)]);
    let found = blocks.objects(&Options::new()).unwrap();
    assert_eq!((found.objects.len(), found.unsettled), (1, 4));
    let dot = verdict(&walled(&pattern("block"), "LifeHistory", &[(-1, 0), (2, 0)]));
    assert_eq!((dot.kind, dot.lifespan), (Some(Kind::Empty), Some(1)));
}

#[test]
fn the_fate_among_walls_is_that_of_the_live_cells_step_by_step() {
    let (mut dice, options) = (Dice::new(1), &Options::new());
    for round in 0..60 {
        let soup = Pattern::from_grid(&dice.soup(&[4, 4])).unwrap();
        let walls: Vec<_> = (0..round % 3).map(|_| (dice.below(8) as i64 - 4, 3 + dice.below(2) as i64)).collect();
        let topology = dice.pick(&[Topology::Torus, Topology::Box]);
        let start = walled(&soup, "LifeHistory", &walls).placed(topology, Some(&[9, 10])).unwrap();
        let Universe::Grid(start) = start else { unreachable!() };
        let (mut grid, mut seen) = (start.clone(), Vec::new());
        let transient = loop {
            let live: Vec<u8> = grid.states().iter().map(|state| state % 2).collect();
            if let Some(first) = seen.iter().position(|earlier| *earlier == live) {
                break first;
            }
            seen.push(live);
            grid = grid.evolve(1);
        };
        let fate = start.fate(10_000, options).unwrap().unwrap();
        assert_eq!((fate.transient as usize, fate.period as usize), (transient, seen.len() - transient), "{start:?}");
        assert_eq!(fate.kind == Kind::Empty, !seen[transient].contains(&1));
        assert_eq!(start.period(1000, options).unwrap(), (transient == 0).then_some(fate.period));
    }
}
