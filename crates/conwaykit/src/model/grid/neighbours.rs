//! What a cell sees around it.

use super::{Grid, size_text};
use crate::model::rule::Neighbourhood;
use crate::model::topology::Topology;
use crate::runtime::error::Result;
use crate::runtime::memory;

impl Grid {
    /// The cells with a border of those seen just beyond each edge, in row-major order. Each axis is
    /// two longer than the grid's.
    pub fn padded_cells(&self) -> Result<Vec<u8>> {
        self.check_padded_memory(2)?;
        let (mut cells, mut inner) = (self.cells(), 1);
        for &extent in self.size.iter().rev() {
            let (mut padded, dead) = (Vec::with_capacity(cells.len() / extent * (extent + 2)), vec![0; inner]);
            for run in cells.chunks_exact(extent * inner) {
                let wraps = self.topology == Topology::Torus;
                padded.extend_from_slice(if wraps { &run[run.len() - inner..] } else { &dead });
                padded.extend_from_slice(run);
                padded.extend_from_slice(if wraps { &run[..inner] } else { &dead });
            }
            (cells, inner) = (padded, inner * (extent + 2));
        }
        if let [rows, columns] = self.size[..] {
            for [y, x] in border([rows, columns]) {
                let seen = self.topology.seen_at([rows, columns], y, x);
                cells[(y + 1) as usize * (columns + 2) + (x + 1) as usize] =
                    seen.is_some_and(|[y, x]| self.bits.get(y * columns + x)).into();
            }
        }
        Ok(cells)
    }

    /// How many live neighbours each cell has, in row-major order. A von Neumann or other partial
    /// totalistic rule counts its own neighbours; any other, the whole 3×…×3 block.
    ///
    /// ```
    /// let grid = conwaykit::Grid::from_rows(&["OO..", "OO..", "OO.."])?;
    /// assert_eq!(grid.neighbour_counts()?[..4], [5, 5, 3, 3]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn neighbour_counts(&self) -> Result<Vec<u32>> {
        let neighbourhood = self
            .rule
            .binary("counting neighbours")?
            .totalistic()
            .map_or(Neighbourhood::Moore, |rule| rule.neighbourhood);
        let last = if let Neighbourhood::Shell(shell) = neighbourhood { shell } else { 1 };
        self.check_padded_memory(4 * (last as u128 + 2))?;
        // Entry n counts the cells that differ along n of the axes added so far; Moore's last, along any more.
        let cells: Vec<u32> = self.padded_cells()?.into_iter().map(u32::from).collect();
        let mut counts = vec![vec![0; cells.len()]; last];
        counts.insert(0, cells);
        let mut inner = 1;
        for &extent in self.size.iter().rev() {
            for moved in (0..=last).rev() {
                let shifted = |moved: usize, by: usize| {
                    counts[moved]
                        .chunks_exact((extent + 2) * inner)
                        .map(move |run| &run[by * inner..][..extent * inner])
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
        Ok(counts.swap_remove(last))
    }

    fn check_padded_memory(&self, bytes_a_cell: u128) -> Result<()> {
        let bytes = self.size.iter().map(|&extent| extent as u128 + 2).product::<u128>() * bytes_a_cell;
        memory::check_available(bytes, format_args!("padding a {} grid", size_text(&self.size)))
    }
}

/// The row and column of each place just outside a 2-D grid.
pub(crate) fn border(size: [usize; 2]) -> impl Iterator<Item = [i64; 2]> {
    let [rows, columns] = size.map(|extent| extent as i64);
    let above_and_below = (-1..=columns).flat_map(move |x| [[-1, x], [rows, x]]);
    above_and_below.chain((0..rows).flat_map(move |y| [[y, -1], [y, columns]]))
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
                    expected += u32::from(neighbourhood.contains(&offset) && grid.seen_from(&place, &offset));
                }
                assert_eq!(count, expected, "{place:?} of {grid:?}");
            }
        }
    }
}
