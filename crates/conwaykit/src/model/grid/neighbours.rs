//! What a cell sees around it.

use super::{Grid, size_text};
use crate::model::rule::{Family, Generations, Neighbourhood, Weights};
use crate::model::topology::Topology;
use crate::runtime::{Result, memory};

impl Grid {
    /// The cells with a border of those seen just beyond each edge, in row-major order. Each axis is
    /// two longer than the grid's.
    pub fn padded_cells(&self) -> Result<Vec<u8>> {
        self.check_padded_memory(1, 2)?;
        Ok(self.padded(self.cells(), 1))
    }

    /// What the rule counts round each cell, in row-major order: the cells of its neighbourhood that are in
    /// state 1, each times its weight. Under History and Super every odd state counts, and under a table any but 0.
    ///
    /// ```
    /// let grid = conwaykit::Grid::from_rows(&["OO..", "OO..", "OO.."])?;
    /// assert_eq!(grid.neighbour_counts()?[..4], [5, 5, 3, 3]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn neighbour_counts(&self) -> Result<Vec<i32>> {
        let weights = self.rule.weights();
        self.check_padded_memory(weights.range, 20)?;
        let mut padded = self.padded(self.states(), weights.range);
        for cell in &mut padded {
            *cell = weights.states[usize::from(*cell)];
        }
        Ok(match self.rule.family() {
            Family::Binary(base) | Family::Generations(Generations { base, .. }) if self.size.len() != 2 => {
                let counts = base.totalistic().expect("only a rule that counts runs on other than two axes");
                block_counts(&padded, &self.size, counts.neighbourhood)
            }
            _ => weighted_counts(&padded, self.size[1], &weights),
        })
    }

    /// A value for each cell, within a border `depth` cells deep of what is seen beyond the edges.
    fn padded(&self, mut values: Vec<u8>, depth: usize) -> Vec<u8> {
        let mut inner = 1;
        for &extent in self.size.iter().rev() {
            let mut padded = Vec::with_capacity(values.len() / extent * (extent + 2 * depth));
            for run in values.chunks_exact(extent * inner) {
                let start = padded.len() + depth * inner;
                padded.resize(start, 0);
                padded.extend_from_slice(run);
                padded.resize(padded.len() + depth * inner, 0);
                if self.topology == Topology::Torus {
                    repeat_outwards(&mut padded[start - depth * inner..], depth * inner);
                }
            }
            (values, inner) = (padded, inner * (extent + 2 * depth));
        }
        if let [rows, columns] = self.size[..] {
            fill_rim(&mut values, [rows, columns], depth, self.topology);
        }
        values
    }

    fn check_padded_memory(&self, depth: usize, bytes_a_cell: u128) -> Result<()> {
        let bytes = self.size.iter().map(|&extent| (extent + 2 * depth) as u128).product::<u128>() * bytes_a_cell;
        memory::check_available(bytes, format_args!("padding a {} grid", size_text(&self.size)))
    }
}

/// Fills the rim, so many cells deep, of a window round a 2-D grid. That of a box must be dead already.
pub(crate) fn fill_rim(window: &mut [u8], size @ [rows, columns]: [usize; 2], depth: usize, topology: Topology) {
    let width = columns + 2 * depth;
    match topology {
        Topology::Box => {}
        Topology::Torus => {
            window.chunks_mut(width).skip(depth).take(rows).for_each(|row| repeat_outwards(row, depth));
            repeat_outwards(window, depth * width);
        }
        _ => {
            for y in 0..rows + 2 * depth {
                let inside = if (depth..depth + rows).contains(&y) { columns } else { 0 };
                for x in (0..depth).chain(depth + inside..width) {
                    let seen = topology.seen_at(size, y as i64 - depth as i64, x as i64 - depth as i64);
                    window[y * width + x] = seen.map_or(0, |[y, x]| window[(y + depth) * width + x + depth]);
                }
            }
        }
    }
}

/// Fills so many cells at either end with copies of those between, which may be fewer.
fn repeat_outwards(cells: &mut [u8], rim: usize) {
    let period = cells.len() - 2 * rim;
    for done in (0..rim).step_by(period) {
        let count = period.min(rim - done);
        let (before, after) = (rim - done - count, rim + period + done);
        cells.copy_within(before + period..before + period + count, before);
        cells.copy_within(after - period..after - period + count, after);
    }
}

/// The counts of a padded 2-D grid. Each run of equal weights in a row of the kernel is the difference of two
/// running sums, so a count costs in proportion to the range and not to its square.
fn weighted_counts(padded: &[u8], columns: usize, weights: &Weights) -> Vec<i32> {
    let (side, width) = (2 * weights.range + 1, columns + 2 * weights.range);
    let mut sums = Vec::with_capacity(padded.len() / width * (width + 1));
    for row in padded.chunks_exact(width) {
        let mut sum = 0i32;
        sums.push(sum);
        for &value in row {
            sum = sum.wrapping_add(value.into());
            sums.push(sum);
        }
    }
    let mut counts = vec![0; (padded.len() / width + 1 - side) * columns];
    for (down, kernel_row) in weights.places.chunks_exact(side).enumerate() {
        let mut left = 0;
        for run in kernel_row.chunk_by(i32::eq) {
            let right = left + run.len();
            for (counts, sums) in counts.chunks_exact_mut(columns).zip(sums.chunks_exact(width + 1).skip(down)) {
                for ((count, before), after) in counts.iter_mut().zip(&sums[left..]).zip(&sums[right..]) {
                    *count += run[0] * after.wrapping_sub(*before);
                }
            }
            left = right;
        }
    }
    counts
}

/// The counts of a padded grid with any number of axes, which are added one at a time.
fn block_counts(padded: &[u8], size: &[usize], neighbourhood: Neighbourhood) -> Vec<i32> {
    let last = if let Neighbourhood::Shell(shell) = neighbourhood { shell } else { 1 };
    // Entry n counts the cells that differ along n of the axes added so far; Moore's last, along any more.
    let mut counts = vec![vec![0; padded.len()]; last];
    counts.insert(0, padded.iter().copied().map(i32::from).collect());
    let mut inner = 1;
    for &extent in size.iter().rev() {
        for moved in (0..=last).rev() {
            let shifted = |moved: usize, by: usize| {
                counts[moved].chunks_exact((extent + 2) * inner).map(move |run| &run[by * inner..][..extent * inner])
            };
            let mut sums = shifted(moved, 1).collect::<Vec<_>>().concat();
            let same = (neighbourhood == Neighbourhood::Moore && moved == last).then_some(last);
            for from in moved.checked_sub(1).into_iter().chain(same) {
                for ((sums, before), after) in
                    sums.chunks_exact_mut(extent * inner).zip(shifted(from, 0)).zip(shifted(from, 2))
                {
                    sums.iter_mut().zip(before.iter().zip(after)).for_each(|(sum, (a, b))| *sum += a + b);
                }
            }
            counts[moved] = sums;
        }
        inner *= extent;
    }
    counts.swap_remove(last)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::grid::place_of;
    use crate::testing::Dice;

    fn places(size: &[usize]) -> impl Iterator<Item = Vec<usize>> {
        (0..size.iter().product()).map(|index| place_of(size, index))
    }

    #[test]
    fn counts_and_padding_agree_with_what_each_cell_sees() {
        let mut dice = Dice::new(1);
        let cases: [(&[usize], &str, Topology); 8] = [
            (&[7], "B1/S", Topology::Torus),
            (&[1, 2], "B3/S23", Topology::Torus),
            (&[5, 6], "B2-a/S12", Topology::Cross),
            (&[4, 4], "B1/S2V", Topology::Sphere),
            (&[3, 4, 5], "B3/S23", Topology::Box),
            (&[3, 4, 5], "3D2/3E", Topology::Torus),
            (&[3, 4, 2], "3D2/3C", Topology::Box),
            (&[2, 3, 1, 4], "B3/S23", Topology::Torus),
        ];
        for (size, rule, topology) in cases {
            let grid = dice.soup(size).with_rule(rule.parse().unwrap()).unwrap().with_topology(topology).unwrap();
            let neighbourhood =
                grid.rule.two_state().totalistic().map_or(Neighbourhood::Moore, |rule| rule.neighbourhood);
            let padded_size: Vec<_> = size.iter().map(|extent| extent + 2).collect();
            let padded = Grid::from_cells(&padded_size, &grid.padded_cells().unwrap()).unwrap();
            for (place, count) in grid.places().zip(grid.neighbour_counts().unwrap()) {
                let mut expected = 0;
                for step in places(&vec![3; size.len()]) {
                    let offset: Vec<_> = step.iter().map(|&step| step as i8 - 1).collect();
                    let within: Vec<_> = place.iter().zip(step).map(|(at, step)| at + step).collect();
                    assert_eq!(padded.get(&within), Some(grid.seen_from(&place, &offset)), "{grid:?}");
                    expected += i32::from(neighbourhood.contains(&offset) && grid.seen_from(&place, &offset));
                }
                assert_eq!(count, expected, "{place:?} of {grid:?}");
            }
        }
    }

    #[test]
    fn each_family_counts_its_own_neighbours_and_states() {
        let cases: [(&str, u8, i32); 9] = [
            ("B2/S34H", 1, 6),
            ("B2o/S2m34H", 1, 6),
            ("34/2/3H", 1, 6),
            ("345/2/4", 2, 0),
            ("Langtons-Ant", 1, 4),
            ("R2,C0,M0,S2..3,B3..3,NN", 1, 12),
            ("R2,C0,M1,S2..3,B3..3,NC", 1, 21),
            ("R5,C3,M1,S2..3,B3..3,NM", 1, 121),
            ("R5,C3,M1,S2..3,B3..3,NM", 2, 0),
        ];
        for (rule, state, expected) in cases {
            let full = Grid::from_states(&[2, 3], &[state; 6], rule.parse().unwrap()).unwrap();
            assert_eq!(full.neighbour_counts().unwrap(), [expected; 6], "{rule}");
        }
    }
}
