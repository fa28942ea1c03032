//! The reference stepper and the engines share their idea of what a rule's text means, so Golly judges them both.

use super::states;
use crate::format::{self, Overrides};
use crate::runtime::simd::Level;
use crate::{Options, Pattern, Rect, Rule, Universe};

const FIXTURES: &str = include_str!("../../tests/data/states.txt");

fn read(rule: &str, data: &str) -> Universe {
    let rle = format!("x = 12, y = 10, rule = {rule}\n{data}");
    format::read(rle.as_bytes(), &Overrides { all_states: true, ..Overrides::default() }, &Options::new())
        .unwrap()
        .universe
}

/// The size of the bounding box, and the states in it.
fn cropped(universe: Universe) -> (Vec<usize>, Vec<u8>) {
    let pattern = match universe {
        Universe::Grid(grid) => Pattern::from_grid(&grid).unwrap(),
        Universe::Pattern(pattern) => pattern,
    };
    let grid = pattern.to_grid(&pattern.bounding_box().expect("some cells are left"), &Options::new()).unwrap();
    (grid.size().to_vec(), grid.states())
}

#[test]
fn every_neighbourhood_and_every_mark_gives_golly_s_states() {
    let fixtures: Vec<_> = FIXTURES.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(fixtures.len() > 50);
    for line in fixtures {
        let [rule, generations, start, end] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (generations, start) = (generations.parse::<u32>().unwrap(), read(rule, start));
        let expected = cropped(read(rule.split(':').next().unwrap(), end));
        assert_eq!(&Rule::find(&start.rule().to_string(), &[], true).unwrap(), start.rule());
        for level in Level::supported() {
            let mut later = start.clone();
            later.advance(generations, &Options::new().with_level(level)).unwrap();
            assert_eq!(cropped(later), expected, "{level:?} on {rule}");
        }
        if start.rule().has_b0() && start.size().is_none() {
            continue;
        }
        let grid = match start {
            Universe::Grid(grid) => grid,
            Universe::Pattern(cells) => cells.to_grid(&Rect::new(-18, -14, 48u8, 38u8), &Options::new()).unwrap(),
        };
        let later = (0..generations).fold(grid, |grid, _| states::step(&grid));
        assert_eq!(cropped(later.into()), expected, "the reference on {rule}");
    }
}
