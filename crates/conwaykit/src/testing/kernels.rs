//! Random kernels, blocks and rows, at every level against the reference.

use super::{Dice, states};
use crate::runtime::simd::Level;
use crate::{Grid, Kernel, Options, Pattern, Rule, Simulation, Stack, Topology, Universe};

impl Dice {
    /// Weights of some size and sign, with tables that are random, or else are a few intervals round the usual counts.
    pub(crate) fn kernel_rule(&mut self, shape: &[usize]) -> Rule {
        let (heaviest, sparsity) = (self.pick(&[1, 3, 9, 31, 32, 127, 1000, 40_000]), self.pick(&[1, 1, 2, 9]));
        let (least, unit) = (self.pick(&[0, -heaviest]), self.pick(&[1, 1, 1, 8]));
        let mut weight = |_| {
            let weight = least + self.below((heaviest - least + 1) as usize) as i32;
            if self.below(sparsity) == 0 { unit * weight } else { 0 }
        };
        let weights: Vec<i32> = (0..shape.iter().product()).map(&mut weight).collect();
        let usual = weights.iter().sum::<i32>() / 3;
        let spread = 2 * weights.iter().map(|&weight| f64::from(weight).powi(2)).sum::<f64>().sqrt() as i32 + 2;
        let step = 1 + 2 * spread / self.pick(&[3, 12, 2000]);
        let mut table = || {
            let firsts = (usual - spread..usual + spread).step_by(step as usize);
            firsts.filter(|_| self.below(2) == 0).map(|first| first..=first + step - 1).collect::<Vec<_>>()
        };
        let (born, survive) = (table(), table());
        Rule::from_kernel(&Kernel::new(shape, weights).unwrap(), born, survive, self.pick(&[2, 2, 3, 256])).unwrap()
    }

    fn block_rule(&mut self, shape: &[usize], states: u32) -> Rule {
        let settings = (states as usize).pow(shape.iter().product::<usize>() as u32);
        let table: Vec<u8> = (0..settings).map(|_| self.below(states as usize) as u8).collect();
        let setting = |block: &[u8]| block.iter().rfold(0, |setting, &cell| setting * states as usize + cell as usize);
        let rule = Rule::from_blocks(shape, states, |block| table[setting(block)]).unwrap();
        // On a torus as large as the block, the middle cell sees the whole grid.
        let grid = self.state_soup(shape, &rule);
        assert_eq!(states::step(&grid).states()[grid.states().len() / 2], table[setting(&grid.states())]);
        rule
    }

    fn with_any_edges(&mut self, grid: Grid) -> Grid {
        let mixed = self.boundaries(grid.size().len());
        grid.with_topology(self.pick(&[Topology::Torus, Topology::Box, mixed])).unwrap()
    }
}

/// Runs a grid in these steps at every level.
fn check(start: &Grid, steps: &[usize]) {
    let expected = Universe::from((0..steps.iter().sum()).fold(start.clone(), |grid, _| states::step(&grid)));
    let what = format!("{:.200} on a {:?} {}", start.rule(), start.size(), start.topology());
    for level in Level::supported() {
        let mut simulation = Simulation::new(start.clone(), &Options::new().with_level(level).with_threads(3)).unwrap();
        steps.iter().for_each(|&step| simulation.advance(step).unwrap());
        assert!(simulation.universe().unwrap() == expected, "{level:?}: {what}");
        assert_eq!(simulation.population().unwrap(), expected.population(), "{level:?}: {what}");
    }
    assert_eq!(&start.rule().to_string().parse::<Rule>().unwrap(), start.rule());
}

const CASES: [(&[usize], &[usize]); 16] = [
    (&[1], &[9]),
    (&[3], &[70]),
    (&[9], &[1100]),
    (&[41], &[5]),
    (&[5], &[10_000]),
    (&[1, 1], &[3, 4]),
    (&[3, 3], &[9, 70]),
    (&[5, 5], &[45, 33]),
    (&[5, 5], &[2, 510]),
    (&[3, 9], &[11, 1]),
    (&[7, 1], &[30, 17]),
    (&[21, 21], &[7, 12]),
    (&[3, 3, 3], &[34, 5, 6]),
    (&[5, 5, 5], &[2, 7, 11]),
    (&[1, 5, 1], &[4, 3, 50]),
    (&[3, 1, 3, 3], &[3, 2, 4, 9]),
];

#[test]
fn random_kernels_run_and_count_as_the_reference_does() {
    let mut dice = Dice::new(1);
    for (shape, size) in CASES.repeat(8) {
        let rule = dice.kernel_rule(shape);
        let soup = dice.state_soup(size, &rule);
        let start = dice.with_any_edges(soup);
        check(&start, &[1, 1]);
        assert!(
            start.neighbour_counts().unwrap() == states::counts(rule.as_weighted().unwrap(), &start),
            "{rule} on {size:?}"
        );
    }
}

#[test]
fn the_heaviest_kernels_do_not_overflow_on_a_full_grid() {
    for (shape, weight) in
        [([1, 1, 255], 1), ([3, 3, 29], 1), ([5, 21, 21], 31), ([1, 21, 21], -149), ([1, 1, 3], 1 << 27)]
    {
        let places: usize = shape.iter().product();
        let (kernel, total) = (Kernel::new(&shape, vec![weight; places]).unwrap(), weight * places as i32);
        let rule = Rule::from_kernel(&kernel, [], [total..=total], 2).unwrap();
        let full = Grid::from_states(&[2, 2, 5], &[1; 20], rule).unwrap();
        assert_eq!(full.evolve(1), full);
        check(&full, &[1]);
    }
}

#[test]
fn tables_over_any_block_run_as_the_reference_does() {
    let mut dice = Dice::new(2);
    let cases: [(&[usize], u32, &[usize]); 8] = [
        (&[5], 2, &[700]),
        (&[13], 2, &[90]),
        (&[3], 3, &[1030]),
        (&[3], 17, &[2]),
        (&[3, 5], 2, &[20, 31]),
        (&[5, 1], 3, &[40, 19]),
        (&[3, 1, 3], 2, &[4, 5, 6]),
        (&[1, 3, 1], 4, &[6, 5, 30]),
    ];
    for (shape, states, size) in cases.repeat(2) {
        let rule = dice.block_rule(shape, states);
        let soup = dice.state_soup(size, &rule);
        check(&dice.with_any_edges(soup), &[1, 2]);
    }
}

#[test]
fn all_of_wolfram_s_rules_run_on_a_row() {
    let mut dice = Dice::new(3);
    for number in 0..=255u8 {
        let rule: Rule = format!("W{number}").parse().unwrap();
        assert_eq!((rule.to_string(), rule.elementary()), (format!("W{number}"), Some(number)));
        let length = dice.pick(&[1, 2, 63, 64, 65, 512, 1024, 1025, 1100]);
        let soup = dice.state_soup(&[length], &rule);
        let start = dice.with_any_edges(soup);
        check(&start, &[1, 6]);
        // Single steps are now known to be right, and are far quicker than the reference.
        let length = dice.pick(&[1024, 3072, 3073, 7000]);
        let soup = dice.state_soup(&[length], &rule);
        let (start, generations) = (dice.with_any_edges(soup), dice.pick(&[5, 63, 64, 65, 133]));
        let expected = (0..generations).fold(start.clone(), |row, _| row.evolve(1));
        for level in Level::supported() {
            let mut row = start.clone();
            row.advance(generations as u32, &Options::new().with_level(level)).unwrap();
            assert!(row == expected, "{level:?}: {rule}, {generations} generations of {length} cells");
        }
    }
}

#[test]
fn grids_in_a_stack_run_as_they_do_alone() {
    let mut dice = Dice::new(4);
    let named = |text: &str| text.parse::<Rule>().unwrap();
    let cases: [(Rule, &[usize]); 7] = [
        (named("W30"), &[41]),
        (named("W101"), &[7]),
        (dice.kernel_rule(&[1, 1, 3]), &[2, 2, 5]),
        (dice.block_rule(&[3], 3), &[20]),
        (dice.kernel_rule(&[5, 5]), &[6, 9]),
        (dice.kernel_rule(&[3, 5, 3]), &[3, 4, 5]),
        (named("R1,C2,S3-5,B4-6,NL"), &[6, 7]),
    ];
    for ((rule, size), is_torus) in cases.into_iter().flat_map(|case| [(case.clone(), true), (case, false)]) {
        let topology = if is_torus { Topology::Torus } else { dice.boundaries(size.len()) };
        let grids: Vec<_> = (0..70).map(|_| dice.state_soup(size, &rule).with_topology(topology).unwrap()).collect();
        let cells: Vec<u8> = grids.iter().flat_map(Grid::states).collect();
        let stack = Stack::from_states(&[&[70], size].concat(), &cells, rule.clone()).unwrap();
        let expected: Vec<u8> = grids.iter().flat_map(|grid| states::step(&states::step(grid)).states()).collect();
        assert!(stack.with_topology(topology).unwrap().evolve(2u8, &Options::new()).unwrap() == expected, "{rule}");
    }
}

#[test]
fn kernels_and_blocks_run_on_the_plane() {
    let mut dice = Dice::new(5);
    for turn in 0..24 {
        let rule = if turn < 8 { dice.block_rule(&[5, 1], 2 + turn % 2) } else { dice.kernel_rule(&[3, 5]) };
        let soup = Universe::from(dice.state_soup(&[9, 11], &rule));
        let Universe::Grid(mut grid) = soup.placed(Topology::Torus, Some(&[24, 24])).unwrap() else { unreachable!() };
        let mut pattern = Pattern::from_grid(&grid).unwrap();
        if pattern.advance(3u8, &Options::new()).is_err() {
            assert!(rule.has_b0() && rule.states() > 2, "{rule}");
            continue;
        }
        let literal =
            |cells: Vec<u8>, is_alive: bool| cells.iter().map(|cell| cell ^ u8::from(is_alive)).collect::<Vec<_>>();
        grid = Grid::from_states(&[24, 24], &literal(grid.states(), rule.backgrounds()[0]), rule.clone()).unwrap();
        let later = pattern.to_grid(&crate::Rect::of_grid([24, 24]), &Options::new()).unwrap();
        assert!(literal(later.states(), pattern.background()) == grid.evolve(3).states(), "{rule}");
    }
}

#[test]
fn triangles_keep_their_parity_wherever_they_lie() {
    let mut dice = Dice::new(6);
    let rule: Rule = "R1,C2,S1-4,B1,3,NW120301011L".parse().unwrap();
    check(&dice.state_soup(&[101, 45], &rule), &[2]);
    for (x, y) in [(0, 0), (1, 0), (-3, 130), (129, 127)] {
        let start = Pattern::from_grid(&dice.state_soup(&[6, 5], &rule)).unwrap().shift(x, y);
        let area = crate::Rect::new(x / 2 * 2 - 20, y / 2 * 2 - 20, 40u8, 40u8);
        let [before, after] =
            [&start, &start.evolve(5u8).unwrap()].map(|cells| cells.to_grid(&area, &Options::new()).unwrap());
        assert!((0..5).fold(before, |grid, _| states::step(&grid)).cells() == after.cells(), "at {x}, {y}");
    }
    for topology in ["grow", "grow,wrap", "dead,grow"].map(|words| words.parse::<Topology>().unwrap()) {
        let soup = Universe::from(dice.state_soup(&[3, 4], &rule)).placed(Topology::Torus, Some(&[9, 10])).unwrap();
        let Universe::Grid(soup) = soup else { unreachable!() };
        let start = soup.with_topology(topology).unwrap();
        let roomy = start.with_room_for(&12u8.into(), &Options::new()).unwrap();
        assert!(start.evolve(12).cells() == (0..12).fold(roomy, |grid, _| states::step(&grid)).cells(), "{topology}");
    }
    // Each cell copies its left neighbour, so the cells are back after one generation, but on the other triangles.
    let dot = Pattern::from_cells([(0, 0)]).unwrap().with_rule("R1,C2,S1,B1,N@10L".parse().unwrap()).unwrap();
    let fate = dot.fate(10, &Options::new()).unwrap().unwrap();
    assert_eq!((fate.period, fate.displacement), (2, (2, 0)));
}
