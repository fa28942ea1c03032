//! What the tests of the plane's engines share.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;

use crate::model::pattern::band::Band;
use crate::model::{Pattern, Rule};
use crate::testing::{Dice, reference};

pub(crate) fn soup(dice: &mut Dice, size: [usize; 2]) -> Pattern {
    Pattern::from_grid(&dice.soup(&size)).unwrap()
}

pub(crate) fn glider() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap()
}

pub(crate) fn any_kind_of_rule(dice: &mut Dice, case: usize) -> Rule {
    match case % 5 {
        0 => Rule::life(),
        1 => dice.totalistic_rule(8),
        2 => dice.isotropic_rule(),
        3 => dice.any_rule(),
        _ => dice.pick(&["B2/S34H", "B13/S012V", "W30", "B03/S23", "B0123478/S01234678"]).parse().unwrap(),
    }
}

pub(crate) fn reference_step(pattern: &Pattern) -> Pattern {
    let mut cells: BTreeSet<_> = pattern.coordinates().unwrap().collect();
    let band = Band::of(pattern.topology());
    if let Some(band) = band.filter(|band| band.wraps) {
        let [dx, dy] = band.crossing(band.across).map(|step| step.to_i64().unwrap());
        cells = cells.iter().flat_map(|&(x, y)| [-1, 0, 1].map(|turns| (x + turns * dx, y + turns * dy))).collect();
    }
    let (cells, _) = reference::step_plane(&cells, pattern.background(), pattern.rule());
    pattern.with_cells_of(&Pattern::from_cells(cells).unwrap()).confined().with_generation(pattern.generation() + 1u32)
}
