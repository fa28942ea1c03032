use num_bigint::BigUint;

use crate::engine::simulation::Simulation;
use crate::engine::stack::Stack;
use crate::model::grid::conditions::Conditions;
use crate::model::{Boundary, Edges, Grid, Rule, Topology, Universe};
use crate::runtime::Options;
use crate::runtime::simd::Level;
use crate::testing::Dice;
use crate::testing::conditions::step;

fn any_rule(dice: &mut Dice, axes: usize, turn: usize) -> Rule {
    match (axes, turn % 7) {
        (2, 0 | 1) => Rule::life(),
        (2, 2) => dice.any_rule(),
        (2, 3) => dice.weighted_rule(2),
        (2, _) => dice.adjacent_rule(turn % 7),
        (_, 0 | 1) => "B2/S12/C4".parse().unwrap(),
        (_, 2) => "B1/S02V".parse().unwrap(),
        _ => dice.totalistic_rule(3usize.pow(axes as u32) - 1),
    }
}

fn any_edges(dice: &mut Dice, axes: usize) -> Topology {
    match dice.below(6) {
        0 => Topology::Torus,
        1 => Topology::Box,
        2 if axes == 2 => Topology::Klein { edges: Edges::TopBottom, shifted: false },
        _ => dice.boundaries(axes),
    }
}

/// Checks one call at every level, and then the same run in two calls and in the steps of a simulation.
#[track_caller]
fn check(start: &Grid, generations: u64) {
    let expected = (0..generations).fold(start.clone(), |grid, _| step(&grid, 0));
    for level in Level::supported() {
        let mut grid = start.clone();
        grid.advance(generations, &Options::new().with_level(level)).unwrap();
        assert!(grid == expected, "{level:?}, {start:?}, {:?}", start.conditions());
    }
    assert!(start.evolve(1).evolve(generations - 1) == expected, "{start:?}");
    let mut simulation = Simulation::new(start.clone(), &Options::new()).unwrap();
    (0..generations).for_each(|_| simulation.advance(1u8).unwrap());
    assert_eq!(simulation.population().unwrap(), expected.population().into());
    assert!(simulation.universe().unwrap() == expected.into(), "{start:?}");
}

#[test]
fn any_rule_edges_and_conditions_match_the_reference() {
    let mut dice = Dice::new(1);
    let sizes: [&[usize]; 9] =
        [&[1, 1], &[6, 7], &[3, 130], &[33, 18], &[70, 2], &[200], &[5, 9, 7], &[24, 32], &[3, 2, 4, 3]];
    for turn in 0..126 {
        let size = sizes[turn % sizes.len()];
        let rule = any_rule(&mut dice, size.len(), turn);
        let grid = dice.state_soup(size, &rule).with_topology(any_edges(&mut dice, size.len())).unwrap();
        // A mask with no dying cell is taken within the passes.
        let cells: Vec<_> = grid.states().iter().map(|&state| u8::from(state < 2 && dice.below(3) == 0)).collect();
        let spares_dying = Conditions::new().with_frozen(Grid::from_cells(size, &cells).unwrap());
        let conditions = if turn % 4 == 0 { spares_dying } else { dice.conditions(size) };
        let grid = grid.with_conditions(conditions).unwrap().with_generation(dice.below(3));
        check(&grid, dice.pick(&[1, 2, 12]));
    }
}

#[test]
fn edges_that_grow_match_the_reference() {
    let mut dice = Dice::new(2);
    for turn in 0..42 {
        let size: &[usize] = [&[4, 5][..], &[7], &[3, 8], &[2, 3, 3], &[6, 1]][turn % 5];
        let kinds = [Boundary::Grow, Boundary::Wrap, Boundary::Dead, Boundary::Reflect];
        let mut edges: Vec<_> = size.iter().map(|_| dice.pick(&kinds)).collect();
        edges[dice.below(size.len())] = Boundary::Grow;
        let rule = any_rule(&mut dice, size.len(), turn);
        let Ok(grid) = dice.state_soup(size, &rule).with_topology(Topology::per_axis(&edges).unwrap()) else {
            assert!(rule.has_b0() || rule.is_triangular());
            continue;
        };
        // The longer runs take more than one stint.
        let is_narrow = edges.iter().filter(|&&edge| edge == Boundary::Grow).count() == 1;
        check(&grid.with_conditions(dice.conditions(size).with_noise(0.0)).unwrap(), if is_narrow { 36 } else { 4 });
    }
}

#[test]
fn a_flat_glider_grows_in_any_dimension() {
    for (axes, population) in [(2, 5), (3, 112), (4, 848), (6, 35_936)] {
        let size = [vec![1; axes - 2], vec![3, 3]].concat();
        let glider = Grid::from_cells(&size, &[0, 1, 0, 0, 0, 1, 1, 1, 1]).unwrap();
        assert_eq!(glider.with_topology("grow".parse().unwrap()).unwrap().evolve(6).population(), population);
    }
}

#[test]
fn each_grid_of_a_stack_has_its_own_mask_and_chances() {
    let mut dice = Dice::new(3);
    for turn in 0..42 {
        let (size, count): (&[usize], _) = ([&[4, 5][..], &[6], &[3, 3], &[2, 3, 2]][turn % 4], dice.pick(&[1, 3, 70]));
        let (rule, each) = (any_rule(&mut dice, size.len(), turn), size.iter().product::<usize>());
        let grows = turn % 5 == 0 && !rule.has_b0() && !rule.is_triangular();
        let edges = if grows { "grow".parse().unwrap() } else { any_edges(&mut dice, size.len()) };
        let mask_size = if dice.below(2) == 0 { size.to_vec() } else { vec![count * each] };
        let conditions = dice.conditions(&mask_size);
        let conditions = if grows { conditions.with_noise(0.0) } else { conditions };

        let (mut states, mut frames) = (Vec::new(), Vec::new());
        for number in 0..count {
            let own = conditions.frozen().map_or(conditions.clone(), |mask| {
                let cells = &mask.cells()[number * each % mask.bits().len()..][..each];
                conditions.clone().with_frozen(Grid::from_cells(size, cells).unwrap())
            });
            let grid = dice.state_soup(size, &rule).with_topology(edges).unwrap().with_conditions(own).unwrap();
            states.extend(grid.states());
            frames.extend(
                std::iter::successors(Some(grid.with_generation(5u8)), |grid| Some(step(grid, number as u64))).take(4),
            );
        }
        let options = Options::new().with_level(dice.pick(&Level::supported()));
        let stack =
            Stack::from_states(&[&[count], size].concat(), &states, rule).unwrap().with_topology(edges).unwrap();
        let stack = stack.with_conditions(conditions).unwrap().with_generation(5u8);

        let lasts: Vec<_> = frames.chunks(4).flat_map(|run| run[3].states()).collect();
        assert_eq!(stack.evolve(3u8, &options).unwrap(), lasts, "{stack:?}");
        let mut cut = stack.clone();
        cut.advance(1u8, &options).unwrap();
        assert_eq!(cut.evolve(2u8, &options).unwrap(), lasts, "{stack:?}");
        assert_eq!(stack.populations(3, 1, &options).unwrap(), frames.iter().map(Grid::population).collect::<Vec<_>>());
        let at_last_size =
            |(at, grid): (usize, &Grid)| grid.with_room_for(&BigUint::from(3 - at % 4), &options).unwrap().states();
        assert_eq!(
            stack.history(3, 1, &options).unwrap(),
            frames.iter().enumerate().flat_map(at_last_size).collect::<Vec<_>>()
        );
        if let Ok(endings) = stack.fates(40, &options) {
            assert!(!grows && frames[0].conditions().is_none_or(|conditions| !conditions.is_random()));
            for (ending, run) in endings.iter().zip(frames.chunks(4)) {
                assert_eq!(ending.fate, run[0].fate(40, &options).unwrap());
            }
        }
    }
}

#[test]
fn only_a_run_with_no_chance_jumps_ahead() {
    let mut dice = Dice::new(4);
    let masked = dice.soup(&[9, 12]).with_conditions(Conditions::new().with_frozen(dice.soup(&[9, 12]))).unwrap();
    let fate = masked.fate(10_000, &Options::new()).unwrap().unwrap();
    assert_eq!(masked.evolve(fate.transient + (fate.period << 50)), masked.evolve(fate.transient));

    // Nothing ever changes but by noise, so the cells seem to repeat.
    let still = Grid::new(&[9, 12]).unwrap().with_rule("B/S012345678".parse().unwrap()).unwrap();
    let noisy = still.with_conditions(Conditions::new().with_noise(1e-5)).unwrap();
    assert_eq!(noisy.evolve(20_000), (0..40).fold(noisy.clone(), |grid, _| grid.evolve(500)));
    assert!(noisy.fate(9, &Options::new()).unwrap_err().reason().contains("noise"));
}

#[test]
fn hidden_marks_follow_the_same_chances() {
    let (mut dice, options) = (Dice::new(5), Options::new());
    for edges in ["live,reflect", "grow,wrap"] {
        let conditions = Conditions::new().with_update(0.7).with_frozen(dice.soup(&[9, 8]));
        let conditions = conditions.with_noise(if edges.contains("grow") { 0.0 } else { 0.05 });
        let grid = dice.soup(&[9, 8]).with_rule("LifeHistory".parse().unwrap()).unwrap().with_generation(3u8);
        let grid = grid.with_topology(edges.parse().unwrap()).unwrap().with_conditions(conditions).unwrap();
        let marked = grid.clone().with_rule(grid.rule().with_marks()).unwrap().evolve(5);
        assert_eq!(Universe::from(grid.evolve(2).evolve(3)).with_marks(&options).unwrap(), marked.into());
    }
}
