//! Seeded randomness for the unit tests.

use crate::model::rule::Table;
use crate::model::{Boundary, Grid, Orientation, Rule, Topology};

pub(crate) struct Dice(rand_mt::Mt64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(rand_mt::Mt64::new(seed))
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.word() % limit as u64) as usize
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Any totalistic rule for cells with this many neighbours, B0 included.
    pub(crate) fn totalistic_rule(&mut self, neighbours: usize) -> Rule {
        let mut table = || (0..=neighbours).map(|_| self.below(2) == 1).collect::<Vec<_>>();
        Rule::from_tables(&table(), &table()).unwrap()
    }

    /// Any table over the 3×3 block.
    pub(crate) fn any_rule(&mut self) -> Rule {
        let next: Vec<bool> = (0..512).map(|_| self.below(2) == 1).collect();
        Rule::from_table(Table::from_fn(|block| next[block]))
    }

    /// Any table that rotations and reflections leave unchanged.
    pub(crate) fn isotropic_rule(&mut self) -> Rule {
        let table = *self.any_rule().table();
        let least_image = |block| Orientation::all().into_iter().map(|symmetry| symmetry.apply_to_block(block)).min();
        Rule::from_table(Table::from_fn(|block| table.get(least_image(block).unwrap())))
    }

    /// Any boundary for each of so many axes, but none that grows.
    pub(crate) fn boundaries(&mut self, axes: usize) -> Topology {
        let kinds = [Boundary::Wrap, Boundary::Dead, Boundary::Live, Boundary::Reflect];
        Topology::per_axis(&(0..axes).map(|_| self.pick(&kinds)).collect::<Vec<_>>()).unwrap()
    }

    /// A half-full torus under Life.
    pub(crate) fn soup(&mut self, size: &[usize]) -> Grid {
        Grid::random(size, self.word() as u32).unwrap()
    }
}
