//! What a cell sees around it.

use std::iter::zip;
use std::ops::RangeInclusive;

use super::adjacent::{Adjacent, weigh};
use super::growth::for_each_run;
use super::rim::fill_rim;
use super::values::{Count, Value};
use super::{Grid, place_of, size_text, slice_size};
use crate::model::rule::{Binary, Family, Generations, Neighbourhood, Rule, Weights};
use crate::runtime::Result;
use crate::runtime::memory::{self, Block};
use crate::runtime::simd::{Level, dispatch};

/// About how many counts are added up at a time, so that they stay in the first cache.
const BAND_CELLS: usize = 1 << 12;

impl Rule {
    /// Bounds on what it counts round a cell of a grid with so many axes.
    pub fn count_range(&self, axes: usize) -> RangeInclusive<i64> {
        if axes != 2 && self.shape().is_none() {
            let most = match (self.neighbourhood_in_space(), axes.min(super::MAX_AXES)) {
                (Neighbourhood::Moore, axes) => 3i64.pow(axes as u32) - 1,
                (Neighbourhood::Shell(shell), axes) => num_integer::binomial(axes as i64, shell as i64) << shell,
            };
            return 0..=most;
        }
        let (least, most) = self.weights().possible_counts().into_inner();
        least.into()..=most.into()
    }

    /// The rule of two states that it is, or by which its cells are born and survive before they fade.
    pub(crate) fn base(&self) -> Option<&Binary> {
        match self.family() {
            Family::Binary(base) | Family::Generations(Generations { base, .. }) => Some(base),
            _ => None,
        }
    }

    /// What it counts on other than two axes.
    fn neighbourhood_in_space(&self) -> Neighbourhood {
        self.base().and_then(|base| base.totalistic()).map_or(Neighbourhood::Moore, |counts| counts.neighbourhood)
    }
}

impl Grid {
    /// The cells with a border of those seen just beyond each edge, in row-major order. Each axis is
    /// two longer than the grid's.
    pub fn padded_cells(&self) -> Result<Vec<u8>> {
        let length = self.size.iter().map(|&extent| extent as u128 + 2).product();
        memory::check_available(length, format_args!("padding a {} grid", size_text(&self.size)))?;
        let mut padded = memory::zeroed_vec(length as usize)?;
        self.copy_padded_cells_to(&mut padded);
        Ok(padded)
    }

    /// Writes [`Grid::padded_cells`] into a buffer.
    ///
    /// # Panics
    /// If the buffer has another length than those.
    pub fn copy_padded_cells_to(&self, padded: &mut [u8]) {
        let length: usize = self.size.iter().map(|extent| extent + 2).product();
        assert_eq!(padded.len(), length, "the buffer must have one byte for each cell, and for each of the border");
        self.pad(0, &self.size, padded);
        fill_rim(padded, &self.size, &[1; super::MAX_AXES][..self.size.len()], self.topology, 1);
        self.drop_marks_from(padded);
    }

    /// Writes a block of the last axes, which starts at a cell, within its border.
    fn pad(&self, start: usize, size: &[usize], padded: &mut [u8]) {
        let (rim, cells) = (padded.len() / (size[0] + 2), size[1..].iter().product::<usize>());
        let inside = &mut padded[rim..][..size[0] * rim];
        if size.len() == 1 {
            self.take_states(start, inside);
        } else if self.size.len() == 2 {
            self.take_rows(start, &mut inside[1..], [cells, rim], |_| {});
        } else {
            zip(0.., inside.chunks_mut(rim)).for_each(|(at, block)| self.pad(start + at * cells, &size[1..], block));
        }
    }

    /// Writes rows of so many `columns` from cell `start` on, each `width` from the last, once `change` has seen them.
    fn take_rows<T: Value>(&self, start: usize, to: &mut [T], [columns, width]: [usize; 2], change: impl Fn(&mut [T])) {
        let rows = (4 * BAND_CELLS).div_ceil(columns * size_of::<T>()).min(to.len().div_ceil(width));
        let mut band = vec![T::from(0); rows * columns];
        for (index, to) in to.chunks_mut(rows * width).enumerate() {
            let band = &mut band[..to.len().div_ceil(width) * columns];
            self.take_states(start + index * rows * columns, band);
            change(band);
            zip(to.chunks_mut(width), band.chunks(columns)).for_each(|(to, row)| to[..columns].copy_from_slice(row));
        }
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
        let mut counts: Vec<u32> = memory::zeroed_vec(self.bits.len())?;
        self.write_neighbour_counts(&mut counts)?;
        Ok(counts.into_iter().map(u32::cast_signed).collect())
    }

    /// As [`Grid::neighbour_counts`], into a buffer. The smallest type that holds [`Rule::count_range`] is the fastest.
    ///
    /// # Panics
    /// If the buffer's length is not the number of cells.
    pub fn write_neighbour_counts<C: Count>(&self, counts: &mut [C]) -> Result<()> {
        self.count_neighbours_of(self, counts)
    }

    /// The same for grids like this one, which lie end to end in `cells`.
    pub(crate) fn count_neighbours_of<C: Count>(&self, cells: &Self, counts: &mut [C]) -> Result<()> {
        assert_eq!(counts.len(), cells.bits.len(), "the buffer must have one number a cell");
        let weights = self.rule.weights();
        self.count_with(&weights, cells, counts)?;
        if self.rule.is_triangular() {
            let (mut odd, [rows, columns]) = (memory::zeroed_vec(counts.len())?, slice_size(&self.size));
            self.count_with(&weights.flipped(), cells, &mut odd)?;
            for (y, (row, odd)) in zip(counts.chunks_mut(columns), odd.chunks(columns)).enumerate() {
                zip(row, odd).skip(1 - y % rows % 2).step_by(2).for_each(|(count, odd)| *count = *odd);
            }
        }
        Ok(())
    }

    fn count_with<C: Count>(&self, weights: &Weights, cells: &Self, counts: &mut [C]) -> Result<()> {
        let weigh = |values: &mut [C]| weigh(values, &weights.states);
        let neighbourhood = match self.size.len() {
            2 => (weights.places == [1, 1, 1, 1, 0, 1, 1, 1, 1]).then_some(Neighbourhood::Moore),
            _ => self.rule.shape().is_none().then(|| self.rule.neighbourhood_in_space()),
        };
        if let Some(neighbourhood) =
            neighbourhood.filter(|_| self.topology.boundary(0).is_some() && weights.heaviest_state() == 1)
        {
            return Adjacent { like: self, neighbourhood, weights: &weights.states }.count(cells, counts);
        }
        let &[rows, columns] = &self.size[..] else {
            cells.take_states(0, counts);
            weigh(counts);
            return self.correlate(weights, counts);
        };
        let (range, width) = (weights.range, columns + 2 * weights.range);
        let (length, terms) = ((rows + 2 * range + 1) * width, terms_of(weights, width));
        let band_rows = BAND_CELLS.div_ceil(width).min(rows);
        let (mut room, mut band) = (self.room_for::<C>(length)?, vec![C::from(0); band_rows * width]);
        let sums: &mut [C] = &mut bytemuck::cast_slice_mut(&mut room)[..length];
        for (index, counts) in counts.chunks_mut(rows * columns).enumerate() {
            let inside = &mut sums[(range + 1) * width + range..][..rows * width];
            cells.take_rows(index * rows * columns, inside, [columns, width], weigh);
            fill_rim(&mut sums[width..], &self.size, &[range; 2], self.topology, weights.states[1].into());
            dispatch!(Level::best(), _cpu => add_terms(sums, &terms, [width, columns], &mut band, counts));
        }
        Ok(())
    }

    /// Replaces the values of grids like this one with their sums under a kernel of any number of axes.
    fn correlate<C: Count>(&self, weights: &Weights, values: &mut [C]) -> Result<()> {
        let depth = self.rule.reach(self.size.len());
        let size: Vec<_> = zip(&self.size, &depth).map(|(extent, depth)| extent + 2 * depth).collect();
        let offset = |place: Vec<usize>| zip(place, &size).fold(0, |offset, (at, extent)| offset * extent + at);
        let terms = weights.places.iter().enumerate().filter(|(_, weight)| **weight != 0);
        let terms: Vec<_> =
            terms.map(|(index, &weight)| (offset(place_of(&weights.shape, index)), C::wrapping_from(weight))).collect();
        let around: Vec<_> =
            zip(&size, &depth).map(|(&all, &depth)| -(depth as isize)..(all - depth) as isize).collect();
        // Each sum is written where its block starts.
        let from_start: Vec<_> = size.iter().map(|&extent| 0..extent as isize).collect();
        let (length, mut band) = (super::cell_count(&size)?, [C::from(0); BAND_CELLS]);
        let (mut room, end) = (self.room_for::<C>(length)?, length - 2 * offset(depth.clone()));
        let padded: &mut [C] = &mut bytemuck::cast_slice_mut(&mut room)[..length];
        for values in values.chunks_mut(self.bits.len()) {
            for_each_run(&self.size, &around, 1, |from, to, count| {
                padded[to..][..count].copy_from_slice(&values[from..][..count]);
            });
            fill_rim(padded, &self.size, &depth, self.topology, weights.states[1].into());
            for start in (0..end).step_by(BAND_CELLS) {
                let band = &mut band[..BAND_CELLS.min(end - start)];
                band.fill(C::from(0));
                dispatch!(Level::best(), _cpu => for (offset, weight) in &terms {
                    for (sum, value) in zip(&mut *band, &padded[start + offset..]) {
                        *sum = sum.wrapping_add(&value.wrapping_mul(weight));
                    }
                });
                padded[start..][..band.len()].copy_from_slice(band);
            }
            for_each_run(&self.size, &from_start, 1, |to, from, count| {
                values[to..][..count].copy_from_slice(&padded[from..][..count]);
            });
        }
        Ok(())
    }

    pub(super) fn room_for<C>(&self, counts: usize) -> Result<Block> {
        let bytes = counts * size_of::<C>();
        memory::check_available(bytes as u128, format_args!("counting in a {} grid", size_text(&self.size)))?;
        Block::zeroed(bytes.div_ceil(8))
    }
}

/// Each run of equal weights down a column of a kernel, with the places above its first row and at its last in a window
/// of this width. It is the difference of two running sums, so a count costs in proportion to the range, not its square.
fn terms_of<C: Count>(weights: &Weights, width: usize) -> Vec<(C, usize, usize)> {
    let (side, mut terms) = (2 * weights.range + 1, Vec::new());
    for x in 0..side {
        let column: Vec<_> = weights.places[x..].iter().step_by(side).copied().collect();
        let mut top = x;
        for run in column.chunk_by(i32::eq) {
            if run[0] != 0 {
                terms.push((C::wrapping_from(run[0]), top, top + run.len() * width));
            }
            top += run.len() * width;
        }
    }
    terms
}

/// The counts of a padded 2-D grid that has a row of zeros on top. Its values become sums down each column.
#[inline(always)]
fn add_terms<C: Count>(
    sums: &mut [C],
    terms: &[(C, usize, usize)],
    [width, columns]: [usize; 2],
    band: &mut [C],
    counts: &mut [C],
) {
    let (band_rows, mut summed) = (band.len() / width, width);
    for (index, counts) in counts.chunks_mut(band_rows * columns).enumerate() {
        let (start, length) = (index * band.len(), (counts.len() / columns - 1) * width + columns);
        while summed < start + length + (width - columns + 1) * width {
            let (above, row) = sums[summed - width..summed + width].split_at_mut(width);
            for (sum, above) in zip(row, above) {
                *sum = sum.wrapping_add(above);
            }
            summed += width;
        }
        band.fill(C::from(0));
        for (weight, top, bottom) in terms {
            for (count, (top, bottom)) in zip(&mut band[..length], zip(&sums[start + top..], &sums[start + bottom..])) {
                *count = count.wrapping_add(&bottom.wrapping_sub(top).wrapping_mul(weight));
            }
        }
        for (counts, row) in zip(counts.chunks_mut(columns), band.chunks(width)) {
            counts.copy_from_slice(&row[..columns]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Topology;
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
    fn counts_agree_with_what_each_cell_sees_across_bands_and_grids() {
        let mut dice = Dice::new(2);
        let cases: [(usize, &[usize], &str); 6] = [
            (2, &[131, 127], "B3/S23"),
            (300, &[7, 9], "/2/3"),
            (1, &[17_000], "B1/S"),
            (1, &[3, 70, 81], "3D2/3E"),
            (2, &[3, 1, 4], "3D2/3F"),
            (2, &[2, 1, 2, 1, 2, 2], "B3/S23"),
        ];
        for (count, size, rule) in cases.repeat(3) {
            let (rule, each): (Rule, usize) = (rule.parse().unwrap(), size.iter().product());
            let states: Vec<_> = (0..count * each).map(|_| dice.below(rule.states() as usize) as u8).collect();
            let cells = Grid::from_states(&[count * each], &states, Rule::with_room_for(rule.states())).unwrap();
            let (topology, last) = (dice.boundaries(size.len()), (count - 1) * each);
            let grid = Grid::from_states(size, &states[last..], rule).unwrap().with_topology(topology).unwrap();
            let mut counts = vec![0u32; count * each];
            grid.count_neighbours_of(&cells, &mut counts).unwrap();
            let steps = places(&vec![3; size.len()])
                .map(|step| Vec::from_iter(step.iter().map(|&step| step as i8 - 1)))
                .collect::<Vec<_>>();
            let steps = steps.iter().filter(|step| grid.rule.neighbourhood_in_space().contains(step));
            let offsets: Vec<Vec<i64>> = steps.map(|step| step.iter().map(|&step| step.into()).collect()).collect();
            for (place, &count) in grid.places().zip(&counts[last..]) {
                let expected = offsets.iter().filter(|offset| grid.state_seen(&place, offset) == 1).count();
                assert_eq!(count as usize, expected, "{place:?} of {grid:?}");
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
