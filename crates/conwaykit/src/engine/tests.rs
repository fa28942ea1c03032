//! Every engine against the reference, under random rules of many states or long range.

use crate::model::{Edges, Orientation};
use crate::runtime::ErrorKind;
use crate::runtime::simd::Level;
use crate::testing::{Dice, states};
use crate::{Engine, Grid, Options, Pattern, Rect, Rule, Simulation, Topology, Universe, View};

fn stepped(grid: &Grid, generations: usize) -> Grid {
    (0..generations).fold(grid.clone(), |grid, _| states::step(&grid))
}

/// Runs a grid in two steps at every level.
fn check_grid(start: &Grid, generations: usize) {
    let expected = Universe::from(stepped(start, generations));
    for level in Level::supported() {
        let mut simulation = Simulation::new(start.clone(), &Options::new().with_level(level)).unwrap();
        [1, generations - 1].into_iter().for_each(|step| simulation.advance(step).unwrap());
        assert_eq!(simulation.population().unwrap(), expected.population(), "{level:?}: {start:?}");
        assert_eq!(simulation.universe().unwrap(), expected, "{level:?}: {start:?}");
    }
}

#[test]
fn grids_of_many_states_run_as_the_reference_does() {
    let klein = Topology::Klein { edges: Edges::TopBottom, shifted: true };
    let shifted = Topology::ShiftedTorus { edges: Edges::LeftRight, shift: 2 };
    let mut dice = Dice::new(1);
    for turn in 0..90 {
        let size = dice.pick(&[[1, 1], [1, 9], [5, 2], [8, 8], [13, 13], [37, 70], [67, 19], [3, 150]]);
        let square = if size[0] == size[1] { Topology::Sphere } else { Topology::Torus };
        let topology = dice.pick(&[Topology::Torus, Topology::Box, klein, shifted, Topology::Cross, square]);
        let rule = dice.adjacent_rule(turn);
        check_grid(&dice.state_soup(&size, &rule).with_topology(topology).unwrap(), 5);
    }
}

#[test]
fn bytes_run_in_many_bands_and_on_many_threads() {
    let mut dice = Dice::new(31);
    for turn in 0..16 {
        let rule = [dice.table_rule(), dice.table_rule(), dice.history_rule(), dice.weighted_rule(2)][turn % 4].clone();
        let (size, topology) =
            (dice.pick(&[[130, 70], [1200, 7]]), dice.pick(&[Topology::Torus, Topology::Box, Topology::Cross]));
        // Few states, and a dead stretch, take ways of their own.
        let mut states = dice.state_soup(&size, &rule).states();
        states[..3000].iter_mut().for_each(|state| *state %= 6);
        states[1000..2000].fill(0);
        let start = Grid::from_states(&size, &states, rule).unwrap().with_topology(topology).unwrap();
        let expected = stepped(&start, 2);
        for (threads, level) in (1..).zip(Level::supported()) {
            let mut grid = start.clone();
            grid.advance(2u8, &Options::new().with_level(level).with_threads(threads)).unwrap();
            assert!(grid == expected, "{level:?}, {topology:?}: {}", start.rule());
        }
    }
}

#[test]
fn generations_runs_on_any_number_of_axes() {
    let mut dice = Dice::new(2);
    for size in [&[70][..], &[5, 6, 7], &[9, 2, 33], &[3, 4, 3, 5]] {
        for topology in [Topology::Torus, Topology::Box] {
            let base = dice.totalistic_rule(3usize.pow(size.len() as u32) - 1);
            let rule = format!("{base}/C{}", dice.pick(&[3, 6, 11])).parse().unwrap();
            check_grid(&dice.state_soup(size, &rule).with_topology(topology).unwrap(), 4);
        }
    }
}

#[test]
fn kernels_of_weights_run_as_the_reference_does() {
    let klein = Topology::Klein { edges: Edges::TopBottom, shifted: true };
    let shifted = Topology::ShiftedTorus { edges: Edges::LeftRight, shift: 2 };
    let mut dice = Dice::new(3);
    let short = [1, 1, 2, 3, 4, 5, 7, 8, 10, 13].repeat(8);
    for range in short.into_iter().chain([22, 40, 63, 63, 63, 64, 64, 64, 130].repeat(3)) {
        let sizes: &[[usize; 2]] =
            if range < 15 { &[[20, 64], [11, 71], [4, 3], [9, 130], [12, 12]] } else { &[[7, 7], [2, 30]] };
        let (size, rule) = (dice.pick(sizes), dice.weighted_rule(range));
        let square = if size[0] == size[1] { Topology::Sphere } else { Topology::Torus };
        let topology = dice.pick(&[Topology::Torus, Topology::Box, klein, shifted, Topology::Cross, square]);
        check_grid(&dice.state_soup(&size, &rule).with_topology(topology).unwrap(), 2);
    }
}

#[test]
fn twisted_edges_mean_the_same_at_any_range() {
    // Under each a cell copies the one that is a step, or five steps, up and to the left.
    let shift = |range: usize| {
        let rule = format!("R{range},C2,S1,B1,NW1{}", "0".repeat((2 * range + 1).pow(2) - 1));
        rule.parse::<Rule>().unwrap()
    };
    let mut dice = Dice::new(6);
    let soup = dice.soup(&[4, 4]).with_topology(Topology::ShiftedTorus { edges: Edges::TopBottom, shift: 1 }).unwrap();
    let [near, far] = [1, 5].map(|range| soup.clone().with_rule(shift(range)).unwrap());
    assert_eq!(near.evolve(5).cells(), far.evolve(1).cells());
    // Under a rule that is the same in every orientation, a cell sees each cell that sees it.
    let klein = Topology::Klein { edges: Edges::LeftRight, shifted: true };
    for topology in [klein, Topology::Cross, Topology::Sphere] {
        let reached = |cell: usize| {
            let cells: Vec<u8> = (0..64).map(|index| u8::from(index == cell)).collect();
            let grid = Grid::from_states(&[8, 8], &cells, "R3,C2,S,B1-48".parse().unwrap()).unwrap();
            grid.with_topology(topology).unwrap().evolve(1).cells()
        };
        let reach: Vec<_> = (0..64).map(reached).collect();
        assert!((0..64 * 64).all(|pair| reach[pair / 64][pair % 64] == reach[pair % 64][pair / 64]), "{topology}");
    }
}

#[test]
fn birth_on_0_at_a_longer_range_runs_against_a_background() {
    let rules = [
        "R2,C2,S1-3,B0-4,NN",
        "R2,C2,S3-9,24,B0,5-9",
        "R2,C0,M1,S9..24,B0..7,NM",
        "R2,C0,M1,S9..25,B0..7,NM",
        "R1,C2,S1-3,B0,2,NW19203a121",
        "R1,C2,S9-13,B8,11,NW111101111,12",
    ];
    let mut dice = Dice::new(7);
    for rule in rules.map(|rule| rule.parse::<Rule>().unwrap()) {
        let (start, soup) = soup_on(Topology::Plane, &rule, 5, &mut dice);
        let literal = |cells: Vec<u8>, pattern: &Pattern| -> Vec<u8> {
            cells.iter().map(|cell| cell ^ u8::from(pattern.background())).collect()
        };
        let torus = Grid::from_states(soup.size(), &literal(soup.cells(), &start), rule.clone()).unwrap();
        let (area, mut pattern) = (Rect::of_grid([soup.size()[0]; 2]), start.clone());
        for generations in 1..=5 {
            pattern.advance(1u8, &Options::new()).unwrap();
            let cells = pattern.to_grid(&area, &Options::new()).unwrap().cells();
            assert_eq!(literal(cells, &pattern), stepped(&torus, generations).cells(), "{rule}");
        }
        assert!(pattern.background() && pattern == start.evolve(5u8).unwrap(), "{rule}");
    }
}

#[test]
fn a_full_neighbourhood_does_not_overflow_its_count() {
    for (range, shape) in [63, 64, 200].into_iter().flat_map(|range| ['M', 'N'].map(|shape| (range, shape))) {
        let size = if shape == 'M' { (2 * range + 1) * (2 * range + 1) } else { 2 * range * (range + 1) + 1 };
        let rule = format!("R{range},C0,M1,S{size}..{size},B1..1,N{shape}").parse().unwrap();
        let full = Grid::from_states(&[5, 5], &[1; 25], rule).unwrap();
        assert_eq!(full.evolve(1), full);
    }
}

/// A soup, and a grid that is too large for it to notice the edges that the pattern lacks.
fn soup_on(topology: Topology, rule: &Rule, generations: usize, dice: &mut Dice) -> (Pattern, Grid) {
    let soup = Universe::from(dice.state_soup(&[9, 11], rule));
    let wide = 14 + 2 * generations * rule.range();
    let (finite, size) = match topology {
        Topology::Tube { across, .. } => (Topology::Torus, [across, wide]),
        Topology::Strip { across, .. } => (Topology::Box, [wide, across]),
        _ => (Topology::Box, [wide, wide]),
    };
    let Universe::Grid(grid) = soup.placed(finite, Some(&size)).unwrap() else { unreachable!() };
    (Pattern::from_grid(&grid).unwrap().with_topology(topology).unwrap(), grid)
}

#[test]
fn every_engine_of_the_plane_agrees_with_the_reference() {
    let tube = Topology::Tube { edges: Edges::TopBottom, across: 10 };
    let strip = Topology::Strip { edges: Edges::LeftRight, across: 13 };
    let mut dice = Dice::new(4);
    for turn in 0..48 {
        let (rule, topology) = match turn % 4 {
            0 => (dice.weighted_rule(1 + turn / 12), Topology::Plane),
            _ => (dice.adjacent_rule(turn), dice.pick(&[Topology::Plane, Topology::Plane, tube, strip])),
        };
        let generations = if rule.range() > 1 { 3 } else { 1 + dice.below(20) };
        let (start, grid) = soup_on(topology, &rule, generations, &mut dice);
        let expected = Pattern::from_grid(&stepped(&grid, generations)).unwrap().with_topology(topology).unwrap();
        for (level, engine) in Level::supported()
            .into_iter()
            .flat_map(|level| [Engine::Tiles, Engine::HashLife].map(|engine| (level, engine)))
        {
            let mut pattern = start.clone();
            pattern.advance(generations, &Options::new().with_level(level).with_engine(engine)).unwrap();
            assert_eq!(pattern, expected, "{engine} at {level:?}: {start:?}");
        }
    }
}

#[test]
fn long_runs_agree_on_many_threads_and_in_little_memory() {
    let mut dice = Dice::new(5);
    for turn in 0..8 {
        let rule = if turn < 6 { dice.adjacent_rule(turn) } else { dice.weighted_rule(4) };
        let generations = 150 / rule.range();
        let (start, grid) = soup_on(Topology::Plane, &rule, generations, &mut dice);
        let expected = Pattern::from_grid(&grid.evolve(generations as u64)).unwrap().shift(1i128 << 70, -5);
        let hashlife = Options::new().with_engine(Engine::HashLife);
        let tiles = Options::new().with_engine(Engine::Tiles);
        for options in [Options::new(), tiles, hashlife.clone().with_threads(5), hashlife.with_memory(6 << 20)] {
            let mut pattern = start.shift(1i128 << 70, -5);
            pattern.advance(generations, &options).unwrap();
            assert!(pattern == expected, "{options:?}: {start:?}");
        }
    }
}

#[test]
fn a_spot_of_changes_is_followed_wherever_it_goes() {
    let ant: Rule = "Langtons-Ant".parse().unwrap();
    let moore = |name, next: fn(&[[u8; 3]; 3]) -> u8| Rule::from_function(name, 3, 8, next).unwrap();
    let draws = moore("Draws", |block| if block[2][0] == 1 { 1 } else { 2 * block[1][1].min(1) });
    let spreads = moore("Spreads", |block| block[1][1].max(block[0][2]).max(block[1][0]));
    let blinks = moore("Blinks", |block| [0, 2, 1][usize::from(block[1][1])]);
    let cases: [(&[u8], Rule, u64); 8] = [
        (&[1, 2, 0, 1], blinks, (1 << 50) + 1),
        (&[2], ant.clone(), 19_000),
        (&[2, 0, 0, 7], ant.clone(), 3000),
        (&[[2].as_slice(), &[0; 400], &[4]].concat(), ant, 300),
        (&[1], draws, 300),
        (&[1], spreads, 50),
        (&[1, 3, 3, 3, 3, 3, 3], "WireWorld".parse().unwrap(), 1 << 40),
        (&[1, 1, 1, 1, 1], "LifeHistory".parse().unwrap(), 99),
    ];
    for (states, rule, generations) in cases {
        let start = Pattern::from_grid(&Grid::from_states(&[1, states.len()], states, rule).unwrap()).unwrap();
        let [followed, expected] = [Engine::Tiles, Engine::HashLife].map(|engine| {
            let mut simulation = Simulation::new(start.clone(), &Options::new().with_engine(engine)).unwrap();
            [3, 1, generations].into_iter().for_each(|step| simulation.advance(step).unwrap());
            simulation.universe().unwrap()
        });
        assert!(followed == expected, "{start:?}");
    }
}

#[test]
fn random_turmites_jump_as_hashlife_steps_them() {
    let mut dice = Dice::new(21);
    for case in 0..12 {
        // A state is a colour, plus 3 for an ant and 3 more for each right angle by which it is turned from north.
        let moves: [[usize; 2]; 3] = std::array::from_fn(|_| [dice.pick(&[0, 1, 1, 2, 3, 3]), dice.below(3)]);
        let mut table = "@RULE Ants\n@TABLE\nn_states:15\nneighborhood:vonNeumann\nsymmetries:none\n".to_owned();
        table.extend(["a", "b", "c", "d"].map(|name| format!("var {name}={{0,1,2,3,4,5,6,7,8,9,10,11,12,13,14}}\n")));
        for state in 0..15 {
            let colour = if state < 3 { state } else { moves[state % 3][1] };
            for ant in 3..15 {
                let (way, mut around) = ((ant / 3 - 1 + moves[ant % 3][0]) % 4, ["a", "b", "c", "d"].map(String::from));
                around[(way + 2) % 4] = ant.to_string();
                table += &format!("{state},{},{}\n", around.join(","), colour + 3 + 3 * way);
            }
            table += &format!("{state},a,b,c,d,{colour}\n");
        }
        let rule: Rule = table.parse().unwrap();
        let mut states: Vec<u8> = (0..36).map(|_| dice.below(3) as u8).collect();
        (0..=case % 3).for_each(|_| states[dice.below(36)] = 3 + dice.below(12) as u8);
        let start = Pattern::from_grid(&Grid::from_states(&[6, 6], &states, rule).unwrap()).unwrap();
        let steps = [70, 1, dice.below(3000) as u64];
        let [followed, expected] = [Engine::Tiles, Engine::HashLife].map(|engine| {
            let mut simulation = Simulation::new(start.clone(), &Options::new().with_engine(engine)).unwrap();
            steps.into_iter().for_each(|step| simulation.advance(step).unwrap());
            simulation.universe().unwrap()
        });
        assert!(followed == expected, "{moves:?}: {start:?}");
    }
}

#[test]
fn states_go_with_their_cells() {
    let mut dice = Dice::new(6);
    let rule: Rule = "/2/200".parse().unwrap();
    let [first, second] = [0, 1].map(|_| Pattern::from_grid(&dice.state_soup(&[40, 40], &rule)).unwrap());
    let second = second.shift(7, 3);
    let (union, odd) = (first.union(&second).unwrap(), first.symmetric_difference(&second).unwrap());
    let (both, only, turned) = (first.intersection(&second), first.difference(&second), first.rotate(1));
    let (mirrored, cropped) = (first.orient(Orientation::FlipLeftRight), first.crop(&Rect::new(0, -50, 99u8, 99u8)));
    let view = View { x: (-25).into(), y: (-25).into(), scale: 0, width: 55, height: 55 };
    for (index, shown) in Universe::from(first.clone()).states_in(&view).into_iter().enumerate() {
        let (x, y) = (index as i64 % 55 - 25, index as i64 / 55 - 25);
        let (ours, theirs) = (first.state(x, y), second.state(x, y));
        let (kept, lost) = if theirs == 0 { (0, ours) } else { (ours, 0) };
        assert_eq!([shown, turned.state(-y, x), mirrored.state(-x, y)], [ours; 3]);
        assert_eq!([both.state(x, y), only.state(x, y)], [kept, lost]);
        assert_eq!(union.state(x, y), if theirs == 0 { ours } else { theirs });
        assert_eq!(odd.state(x, y), if ours == 0 { theirs } else { lost });
        assert_eq!(cropped.state(x, y), if x < 0 { 0 } else { ours });
    }
}

#[test]
fn a_rule_must_have_the_state_of_every_cell() {
    for highest in [1u8, 2, 3, 4, 7, 8, 77, 255] {
        let grid = Grid::from_states(&[1, 3], &[highest / 2, highest, 1], Rule::with_room_for(256)).unwrap();
        for cells in [Universe::from(Pattern::from_grid(&grid).unwrap()), grid.into()] {
            let enough = cells.clone().with_rule(Rule::with_room_for(u32::from(highest) + 1)).unwrap();
            assert_eq!(enough.with_rule(Rule::with_room_for(256)).unwrap(), cells);
            let fewer = cells.with_rule(Rule::with_room_for(highest.into()));
            assert!(highest == 1 || fewer.unwrap_err().to_string().contains(&format!("state {highest},")));
        }
    }
}

#[test]
fn a_period_tells_states_apart() {
    let clock = crate::api::patterns::get("wireworld").unwrap().universe;
    for cells in [clock.clone().placed(Topology::Box, Some(&[5, 20])).unwrap(), clock] {
        let fate = cells.fate(None, &Options::new()).unwrap().unwrap();
        assert_eq!((fate.period, fate.apgcode), (10, None));
    }
}

#[test]
fn what_cannot_be_run_is_refused() {
    let glider = crate::api::patterns::get("glider").unwrap().universe;
    let tube = Topology::Tube { edges: Edges::TopBottom, across: 30 };
    let cases = [
        ("/03/3", Topology::Plane, "finite grid"),
        ("R2,C3,S1,B0", Topology::Plane, "finite grid"),
        ("Bosco", tube, "finite grid or on the plane"),
    ];
    for (rule, topology, cause) in cases {
        let mut cells = glider.clone().with_rule(rule.parse().unwrap()).unwrap().placed(topology, None).unwrap();
        let error = cells.advance(1u8, &Options::new()).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(cause), "{error}");
    }
}
