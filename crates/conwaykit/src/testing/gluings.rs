//! The reference stepper and the engines share their idea of how edges are joined, so Golly judges them both.

use super::reference;
use crate::format;
use crate::io::Overrides;
use crate::model::{Grid, Rect, Topology, Universe};
use crate::runtime::Options;
use crate::runtime::simd::Level;

const FIXTURES: &str = include_str!("../../tests/data/gluings.txt");

fn read(rule: &str, rows: &[&str], area: &Rect) -> Universe {
    let Rect { x, y, width, height } = area;
    let data = rows.join("$").replace('.', "b").replace('O', "o");
    let rle = format!("#CXRLE Pos={x},{y}\nx = {width}, y = {height}, rule = {rule}\n{data}!");
    format::read(rle.as_bytes(), &Overrides::default(), &Options::new()).unwrap().universe
}

/// A tube or a strip becomes a grid whose ends the cells do not reach across.
fn as_grid(universe: &Universe, area: &Rect) -> Grid {
    match universe {
        Universe::Grid(grid) => grid.clone(),
        Universe::Pattern(pattern) => {
            let ends =
                if matches!(pattern.topology(), Topology::Tube { .. }) { Topology::Torus } else { Topology::Box };
            pattern.to_grid(area, &Options::new()).unwrap().with_topology(ends).unwrap()
        }
    }
}

#[test]
fn every_gluing_gives_golly_s_cells() {
    let fixtures: Vec<_> = FIXTURES.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(fixtures.len() > 100);
    for line in fixtures {
        let [rule, generations, start, end] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let generations: u32 = generations.parse().unwrap();
        let (start, end): (Vec<_>, Vec<_>) = (start.split('/').collect(), end.split('/').collect());
        let area = Rect::of_grid([start.len(), start[0].len()]);
        let start = read(rule, &start, &area);

        let mut grid = as_grid(&start, &area);
        for _ in 0..generations {
            grid = reference::step(&grid);
        }
        assert_eq!(grid.rows(), end, "the reference on {rule}");

        for level in Level::supported() {
            let mut later = start.clone();
            later.advance(generations, &Options::new().with_level(level)).unwrap();
            assert_eq!(as_grid(&later, &area).rows(), end, "{level:?} on {rule}");
            assert_eq!(later.population(), grid.population().into(), "{level:?} on {rule}");
        }
    }
}
