//! The marks of History and Super rules, which are carried while the cells are run with two states.

use super::{cells_of, written};
use crate::format::{self, Format, Overrides};
use crate::testing::Dice;
use crate::{Options, Pattern, Rect, Simulation, Topology, Universe};

const FILE: &str = "x = 9, y = 6, rule = LifeHistory\n.A2B4.D$2.C4.2B$A2E$6.3C2$B7.D!";

fn with_all_states(content: &[u8]) -> Universe {
    let overrides = Overrides { all_states: true, ..Overrides::default() };
    format::read(content, &overrides, &Options::new()).unwrap().universe
}

/// The same change to cells that hide their marks and to cells that show them.
fn change(cells: &mut Universe, turn: usize, number: usize) {
    let options = Options::new();
    match (turn, &*cells) {
        (0, _) => drop(cells.advance(number, &options).unwrap()),
        (1, _) => drop(cells.advance_with_marks(number, &options).unwrap()),
        (2, _) => {
            let mut simulation = Simulation::new(cells.clone(), &options).unwrap();
            (0..number).for_each(|_| simulation.advance(1u8).unwrap());
            *cells = simulation.universe().unwrap();
        }
        (3, _) => cells.paint(&[], &[(20.into(), (20 + number).into())], 1).unwrap(),
        (4, Universe::Pattern(pattern)) => *cells = pattern.shift(number, -3).into(),
        (5, Universe::Pattern(pattern)) => *cells = pattern.rotate(number as i32).into(),
        (6, Universe::Pattern(pattern)) => *cells = pattern.crop(&Rect::new(-9, -9, 15 + number, 30u8)).into(),
        (7, Universe::Pattern(pattern)) if pattern.topology() == Topology::Plane => {
            *cells = pattern.union(&pattern.shift(1000 << number, 0)).unwrap().into();
        }
        (8, Universe::Pattern(pattern)) => {
            let grid = pattern.to_grid(&Rect::new(-30, -31, 61u8, 70u8), &options).unwrap();
            *cells = grid.with_topology(Topology::Torus).unwrap().into();
        }
        (8, _) => *cells = cells.clone().placed(Topology::Plane, None).unwrap(),
        _ => {}
    }
}

#[test]
fn marks_come_through_any_work_as_if_every_state_had_been_run() {
    let mut dice = Dice::new(1);
    for rule in
        ["LifeHistory", "B36/S23Super", "LifeHistory:T0,14", "LifeHistory:P12,0", "LifeHistory:K14*,12"].repeat(8)
    {
        let file = FILE.replace("LifeHistory", rule);
        let (mut hidden, mut shown) = (cells_of(&file), with_all_states(file.as_bytes()));
        for _ in 0..8 {
            let (turn, number) = (dice.below(9), dice.below(6));
            change(&mut hidden, turn, number);
            change(&mut shown, turn, number);
            assert_eq!(hidden, *shown.without_marks(&Options::new()).unwrap());
        }
        let format = dice.pick(&[Format::Rle, Format::Macrocell, Format::Npy]);
        assert_eq!(with_all_states(&written(&hidden.into(), format).0), shown, "{format}");
    }
}

#[test]
fn marks_go_with_the_live_cells_onto_a_grid() {
    let states = |cells: Universe| {
        let pattern = cells.with_marks(&Options::new()).unwrap().to_pattern().unwrap();
        pattern.to_grid(&pattern.bounding_box().unwrap(), &Options::new()).unwrap().states()
    };
    let far = Universe::from(cells_of(FILE).to_pattern().unwrap().shift(500, -90));
    let tight = far.clone().placed(Topology::Box, Some(&[4, 9])).unwrap();
    assert!(tight.with_marks(&Options::new()).unwrap_err().reason().contains("beyond the edges"));
    assert_eq!(states(far.placed(Topology::Box, Some(&[20, 21])).unwrap()), states(cells_of(FILE)));
}

#[test]
fn a_dead_cell_s_mark_kills_no_cell_of_another_pattern() {
    let pattern = |cells: &str| cells_of(format!("x = 3, y = 1, rule = LifeHistory\n{cells}!")).to_pattern().unwrap();
    let states = |pattern: Pattern| {
        let marked = Universe::from(pattern).with_marks(&Options::new()).unwrap().to_pattern().unwrap();
        [0, 1, 2].map(|x| marked.state(x, 0))
    };
    assert_eq!(states(pattern("CDB").union(&pattern("BE")).unwrap()), [3, 5, 2]);
    assert_eq!(states(pattern("CCB").difference(&pattern("BE"))), [3, 0, 2]);
    assert_eq!(states(pattern("CCB").intersection(&pattern("BE"))), [0, 3, 0]);
    assert_eq!(states(Pattern::from_cells([(0, 0)]).unwrap().union(&pattern("BCD")).unwrap()), [1, 3, 4]);
}

#[test]
fn a_long_chain_of_changes_overflows_no_stack() {
    let start = cells_of(FILE).to_pattern().unwrap();
    let chain = || (0..50_000).fold(start.clone(), |pattern, _| pattern.shift(1, 0));
    drop(chain());
    assert_eq!(Universe::from(chain()).with_marks(&Options::new()).unwrap().to_pattern().unwrap().state(50_008, 0), 4);
}
