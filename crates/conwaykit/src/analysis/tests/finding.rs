use std::collections::BTreeSet;

use super::{pattern, together};
use crate::model::{Grid, Orientation, Pattern, Universe};
use crate::runtime::Options;
use crate::testing::Dice;
use crate::{Matching, Objects};

fn objects(cells: impl Into<Universe>) -> Objects {
    cells.into().objects(&Options::new()).unwrap()
}

fn names(found: &Objects) -> Vec<&str> {
    found.objects.iter().map(|object| object.name().unwrap_or(object.apgcode())).collect()
}

fn places(cells: impl Into<Universe>, part: &Pattern, matching: Matching) -> Vec<(i64, i64, &'static str, u64)> {
    let found = cells.into().matches(part, &matching, &Options::new()).unwrap();
    found.iter().map(|at| (at.x, at.y, at.orientation, at.phase)).collect()
}

#[test]
fn cells_that_have_not_settled_are_in_no_object() {
    let parts = [("pentadecathlon", 0, 0), ("r-pentomino", 90, 5), ("lwss", -40, 9), ("block", 1 << 50, 20)];
    let found = objects(together(&parts));
    assert_eq!((names(&found), found.unsettled), (vec!["pentadecathlon", "lightweight spaceship", "block"], 5));
    assert_eq!(found.objects[1].pattern().unwrap(), pattern("lwss").shift(-40, 9));
    assert_eq!(found.objects[2].bounding_box().to_string(), format!("2 wide and 2 high at ({}, 20)", 1u64 << 50));
}

#[test]
fn a_ship_and_what_it_will_hit_are_objects_until_then() {
    assert_eq!(names(&objects(together(&[("glider", 0, 0), ("block", 10, 10)]))), ["glider", "block"]);
}

#[test]
fn what_lies_across_the_seam_of_a_torus_is_found_once() {
    let mut torus = Grid::new(&[10, 12]).unwrap();
    for place in [[0, 0], [0, 11], [9, 0], [9, 11], [4, 11], [4, 0], [4, 1]] {
        torus.set(&place, true).unwrap();
    }
    let found = objects(torus.clone());
    assert_eq!((names(&found), found.unsettled), (vec!["blinker", "block"], 0));
    assert_eq!(places(torus, &pattern("block"), Matching::default()), [(5, 4, "identity", 0)]);
}

#[test]
fn a_match_names_its_orientation_and_phase() {
    let (part, any) = (pattern("r-pentomino"), Matching { orientations: true, ..Matching::default() });
    let images = [
        ("rotate-90", part.rotate(1)),
        ("rotate-180", part.rotate(2)),
        ("rotate-270", part.rotate(3)),
        ("flip-left-right", part.orient(Orientation::FlipLeftRight)),
        ("flip-top-bottom", part.orient(Orientation::FlipTopBottom)),
        ("flip-diagonal", part.orient(Orientation::FlipDiagonal)),
        ("flip-antidiagonal", part.orient(Orientation::FlipDiagonal).rotate(2)),
    ];
    for (name, image) in images {
        assert_eq!(places(image.clone(), &part, Matching::default()), []);
        assert_eq!(places(image, &part, any)[0].2, name);
    }
    let glider = pattern("glider");
    assert_eq!(places(glider.evolve(7u8).unwrap(), &glider, Matching { phases: true, ..any }), [(2, 2, "identity", 3)]);
    assert!(Universe::from(glider).matches(&part, &Matching { phases: true, ..any }, &Options::new()).is_err());
}

#[test]
fn matches_are_those_of_a_plain_look_at_every_place() {
    let (mut dice, mut total) = (Dice::new(1), 0);
    for round in 0..60 {
        let cells: BTreeSet<_> = (0..60).map(|_| (dice.below(20) as i64, dice.below(20) as i64)).collect();
        let (part, halo) = (dice.pick(&[vec![(0, 0)], vec![(1, 0), (0, 1)], vec![(0, 0), (4, 1)]]), round % 3);
        let stands_at = |&(x, y): &(i64, i64)| {
            let own: Vec<_> = part.iter().map(|cell| (x + cell.0, y + cell.1)).collect();
            let is_near = |a: &(i64, i64)| own.iter().any(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= halo);
            own.iter().all(|cell| cells.contains(cell)) && cells.iter().all(|cell| own.contains(cell) || !is_near(cell))
        };
        let expected: Vec<_> = (0..400).map(|place| (place % 20, place / 20)).filter(stands_at).collect();
        let (whole, part) = (Pattern::from_cells(cells.clone()).unwrap(), Pattern::from_cells(part.clone()).unwrap());
        let found = places(whole, &part, Matching { halo: halo as u32, ..Matching::default() });
        assert_eq!(found.iter().map(|at| (at.0, at.1)).collect::<Vec<_>>(), expected);
        total += expected.len();
    }
    assert!(total > 200);
}

#[test]
fn on_a_small_torus_a_part_is_no_neighbour_of_itself() {
    let (mut dice, mut total) = (Dice::new(2), 0);
    for _ in 0..600 {
        let (rows, columns, halo) =
            (1 + dice.below(6) as i64, 1 + dice.below(6) as i64, dice.pick(&[0, 1, 2, 7, 1000]));
        let part = dice.pick(&[vec![(0, 0)], vec![(0, 0), (1, 0)], vec![(2, 0), (0, 1)]]);
        let cells: BTreeSet<_> = (0..part.len() + dice.below(2))
            .map(|_| (dice.below(6) as i64 % columns, dice.below(6) as i64 % rows))
            .collect();
        let apart = |a: i64, b: i64, side: i64| (a - b).rem_euclid(side).min((b - a).rem_euclid(side));
        let stands_at = |&(x, y): &(i64, i64)| {
            let own: BTreeSet<_> = part.iter().map(|cell| ((x + cell.0) % columns, (y + cell.1) % rows)).collect();
            let is_near =
                |a: &(i64, i64)| own.iter().any(|b| apart(a.0, b.0, columns).max(apart(a.1, b.1, rows)) <= halo);
            let fits = part.iter().all(|cell| cell.0 < columns && cell.1 < rows);
            fits && own.is_subset(&cells) && !cells.difference(&own).any(is_near)
        };
        let everywhere = (0..rows * columns).map(|place| (place % columns, place / columns));
        let expected: Vec<_> = everywhere.filter(stands_at).collect();
        let mut torus = Grid::new(&[rows as usize, columns as usize]).unwrap();
        for &(x, y) in &cells {
            torus.set(&[y as usize, x as usize], true).unwrap();
        }
        let found = places(
            torus,
            &Pattern::from_cells(part.clone()).unwrap(),
            Matching { halo: halo as u32, ..Matching::default() },
        );
        let found: Vec<_> = found.iter().map(|at| (at.0 + columns / 2, at.1 + rows / 2)).collect();
        assert_eq!(found, expected, "{part:?} in {cells:?} on {rows}x{columns}, halo {halo}");
        total += expected.len();
    }
    assert!(total > 200);
}
