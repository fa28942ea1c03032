//! A rule as clauses.
//!
//! The cells of a block are put in groups within which only the number alive matters. A *cube* gives each group a
//! range of such numbers; if all the blocks in a cube have the same next state, that is a clause. The cubes that
//! cannot be widened give clauses from which unit propagation draws all that follows from the groups' counts.

use crate::model::rule::Table;

/// Blocks whose counts lie in `ranges` make their centre `next`.
pub(super) struct Cube {
    pub(super) ranges: Vec<(usize, usize)>,
    pub(super) next: bool,
}

const DIES: u8 = 1;
const LIVES: u8 = 2;

/// The widest cubes, or nothing if the counts of `groups`, which list slots in reading order, do not settle the rule.
pub(super) fn cubes(rule: &Table, groups: &[&[usize]]) -> Option<Vec<Cube>> {
    // Each group's ranges, narrowest first, so that a cube's number is greater than those of its parts.
    let ranges_of =
        |cells: usize| (0..=cells).flat_map(move |span| (0..=cells - span).map(move |low| (low, low + span)));
    let ranges: Vec<Vec<_>> = groups.iter().map(|group| ranges_of(group.len()).collect()).collect();
    let strides: Vec<usize> = (0..=groups.len()).map(|group| ranges[..group].iter().map(Vec::len).product()).collect();
    let range = |cube: usize, group: usize| ranges[group][cube / strides[group] % ranges[group].len()];
    let with_range = |cube: usize, group: usize, new: (usize, usize)| {
        let digit = ranges[group].iter().position(|&range| range == new)?;
        Some(cube - cube / strides[group] % ranges[group].len() * strides[group] + digit * strides[group])
    };

    let mut fates = vec![0; strides[groups.len()]];
    for block in 0..512 {
        let count = |group: &[usize]| group.iter().filter(|&slot| block >> (8 - slot) & 1 == 1).count();
        let cube: usize = groups.iter().zip(&strides).map(|(group, stride)| count(group) * stride).sum();
        fates[cube] |= if rule.get(block) { LIVES } else { DIES };
    }
    if fates.contains(&(DIES | LIVES)) {
        return None;
    }
    for cube in 0..fates.len() {
        if let Some((group, (low, high))) =
            (0..groups.len()).map(|group| (group, range(cube, group))).find(|(_, (low, high))| low < high)
        {
            fates[cube] =
                fates[with_range(cube, group, (low, low))?] | fates[with_range(cube, group, (low + 1, high))?];
        }
    }
    let can_widen = |cube: usize, group: usize| {
        let (low, high) = range(cube, group);
        let wider = [(low.wrapping_sub(1), high), (low, high + 1)];
        wider.into_iter().filter_map(|wider| with_range(cube, group, wider)).any(|wider| fates[wider] == fates[cube])
    };
    let widest = (0..fates.len())
        .filter(|&cube| matches!(fates[cube], DIES | LIVES) && !(0..groups.len()).any(|group| can_widen(cube, group)));
    let cube =
        |cube| Cube { ranges: (0..groups.len()).map(|group| range(cube, group)).collect(), next: fates[cube] == LIVES };
    Some(widest.map(cube).collect())
}
