//! Rules of two states that see only the adjacent cells, which are those that every engine and search takes.
//!
//! Such a rule is either a pair of lists of neighbour counts, which has a meaning on any number of axes,
//! or a table over the 3×3 block, which has one only on two. Each notation is reduced to one of
//! these as it is parsed, and counts are preferred, so that rules compare by what they do: Life
//! written as a `MAP` equals `B3/S23`.

use std::sync::{Arc, LazyLock};

use super::{hensel, map};
use crate::model::geometry::Orientation;
use crate::runtime::{Error, Result};

/// The neighbours of a cell on the most axes that a grid may have.
pub(super) const MAX_NEIGHBOURS: u32 = 3u32.pow(12) - 1;

/// Which cells of the 3×…×3 block a totalistic rule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    /// All of them.
    Moore,
    /// Those that differ along exactly this many axes: 1 is von Neumann's, and in 3-D 1, 2 and 3
    /// are the faces, edges and corners.
    Shell(usize),
}

impl Neighbourhood {
    /// Whether the cell at `offset`, whose entries are -1, 0 or 1, is counted.
    pub(crate) fn contains(self, offset: &[i8]) -> bool {
        let moved = offset.iter().filter(|&&step| step != 0).count();
        match self {
            Self::Moore => moved > 0,
            Self::Shell(axes) => moved == axes,
        }
    }

    /// How many cells are counted on a grid with this many axes.
    pub(crate) fn size(self, axes: usize) -> u32 {
        match self {
            Self::Moore => 3u32.saturating_pow(axes as u32) - 1,
            Self::Shell(moved) => (0..moved).fold(1, |ways, n| ways * 2 * axes.saturating_sub(n) / (n + 1)) as u32,
        }
    }

    /// The counted cells of the 3×3 block, as bits of a [`Table`]'s index.
    fn mask(self) -> usize {
        (0..9).filter(|bit| self.contains(&[bit / 3 - 1, bit % 3 - 1])).map(|bit| 1 << bit).sum()
    }
}

/// A rule that looks only at a cell and its number of live neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Totalistic {
    pub(crate) neighbourhood: Neighbourhood,
    /// The counts at which a dead cell is born, ascending.
    pub(crate) birth: Vec<u32>,
    /// The counts at which a live cell survives, ascending.
    pub(crate) survival: Vec<u32>,
}

impl Totalistic {
    pub(super) fn highest(&self) -> u32 {
        self.birth.last().max(self.survival.last()).copied().unwrap_or(0)
    }
}

/// The next state for each 3×3 block. The index is the cells NW N NE W C E SW S SE, NW worth 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The bit of an index that is the cell itself.
    pub(crate) const CENTRE: usize = 16;
    /// The bits of an index that are the eight neighbours, and von Neumann's four.
    pub(super) const SQUARE: usize = 0b111_101_111;
    pub(super) const CROSS: usize = 0b010_101_010;
    /// The bits of an index that are the six hexagonal neighbours: all but NE and SW.
    pub(super) const HEXAGON: usize = 0b110_101_011;

    pub(crate) fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(next(word * 64 + bit)) << bit).sum()))
    }

    pub(crate) fn get(&self, block: usize) -> bool {
        self.0[block / 64] >> (block % 64) & 1 == 1
    }

    /// A bit for each block, lowest first.
    pub(crate) fn words(&self) -> [u64; 8] {
        self.0
    }

    /// The table that counts the live cells among `mask`.
    pub(super) fn counting(mask: usize, birth: &[u32], survival: &[u32]) -> Self {
        // For a dead centre and a live one, the places in a word that have each count in their own six bits.
        let mut places = [[0; 7]; 2];
        for place in 0..64 {
            places[usize::from(place & Self::CENTRE != 0)][(place & mask).count_ones() as usize] |= 1 << place;
        }
        Self(std::array::from_fn(|word| {
            let high = (word << 6 & mask).count_ones();
            let among = |counts: &[u32], places: [u64; 7]| -> u64 {
                counts
                    .iter()
                    .filter_map(|count| places.get(count.checked_sub(high)? as usize))
                    .fold(0, |any, some| any | some)
            };
            among(birth, places[0]) | among(survival, places[1])
        }))
    }

    /// The counts for birth and for survival, if the table does nothing but count among `mask`.
    fn counts_among(&self, mask: usize) -> Option<[Vec<u32>; 2]> {
        let block_with = |count: u32| (0..512usize).find(|block| block & !mask == 0 && block.count_ones() == count);
        let [birth, survival] = [0, Self::CENTRE].map(|centre| -> Vec<u32> {
            (0..=8).filter(|&count| block_with(count).is_some_and(|block| self.get(block | centre))).collect()
        });
        (Self::counting(mask, &birth, &survival) == *self).then_some([birth, survival])
    }
}

/// Work that needs two states takes this type, which only [`Rule::binary`](super::Rule::binary) and its like give.
#[derive(Clone, PartialEq, Eq, Hash, derive_more::Debug)]
#[debug("Rule({})", self)]
pub(crate) struct Binary(Arc<Definition>);

#[derive(PartialEq, Eq, Hash)]
struct Definition {
    counts: Option<Totalistic>,
    table: Table,
}

impl Binary {
    pub(crate) fn life() -> Self {
        static LIFE: LazyLock<Binary> =
            LazyLock::new(|| Binary::from_counts(Neighbourhood::Moore, vec![3], vec![2, 3]));
        LIFE.clone()
    }

    /// The cells of the 3×3 block that are its neighbours, as bits of a [`Table`]'s index.
    pub(crate) fn neighbours(&self) -> usize {
        if let Some(counts) = self.totalistic() {
            return counts.neighbourhood.mask();
        }
        let table = self.table();
        let suffices = |mask: &usize| Table::from_fn(|block| table.get(block & (mask | Table::CENTRE))) == *table;
        [Table::CROSS, Table::HEXAGON].into_iter().find(suffices).unwrap_or(Table::SQUARE)
    }

    /// The counts must ascend.
    pub(super) fn from_counts(neighbourhood: Neighbourhood, birth: Vec<u32>, survival: Vec<u32>) -> Self {
        let table = Table::counting(neighbourhood.mask(), &birth, &survival);
        Self(Arc::new(Definition { counts: Some(Totalistic { neighbourhood, birth, survival }), table }))
    }

    /// The 2-D rule with this table.
    pub(crate) fn from_table(table: Table) -> Self {
        for neighbourhood in [Neighbourhood::Moore, Neighbourhood::Shell(1)] {
            if let Some([birth, survival]) = table.counts_among(neighbourhood.mask()) {
                return Self::from_counts(neighbourhood, birth, survival);
            }
        }
        Self(Arc::new(Definition { counts: None, table }))
    }

    /// One of Wolfram's even rules. Even that of 0 has no counts, which would mean something else on one axis.
    pub(super) fn wolfram(number: u8) -> Self {
        Self(Arc::new(Definition { counts: None, table: map::wolfram(number) }))
    }

    /// The symmetries that the rule has on two axes, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Orientation> {
        let table = self.table();
        let keeps =
            |symmetry: &Orientation| Table::from_fn(|block| table.get(symmetry.apply_to_block(block))) == *table;
        Orientation::all().into_iter().filter(|symmetry| self.totalistic().is_some() || keeps(symmetry)).collect()
    }

    /// Whether the rule sees the six neighbours of a hexagon, alike in all its orientations.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.heeds_just(Table::HEXAGON) && hensel::HEXAGON.spell(self.table()).is_some()
    }

    /// Whether each of these neighbours matters to it, and no other.
    pub(super) fn heeds_just(&self, neighbours: usize) -> bool {
        let matters = |cell: usize| (0..512).any(|block| self.table().get(block) != self.table().get(block ^ cell));
        let mut cells = (0..9).map(|bit| 1 << bit).filter(|&cell| cell != Table::CENTRE);
        self.totalistic().is_none() && cells.all(|cell| matters(cell) == (neighbours & cell != 0))
    }

    /// The counts, if the rule has nothing else. Every rule for other than two axes has them, but for Wolfram's.
    pub(crate) fn totalistic(&self) -> Option<&Totalistic> {
        self.0.counts.as_ref()
    }

    /// The rule on two axes.
    pub(crate) fn table(&self) -> &Table {
        &self.0.table
    }

    /// Refuses a rule that has no meaning on a grid with this many axes. Life, the default, is
    /// allowed on one axis although no cell there has three neighbours.
    pub(crate) fn check_axes(&self, axes: usize) -> Result<()> {
        let needs = |needed| Err(Error::invalid(format!("rule {self} is for grids with {needed} axes, not {axes}")));
        match self.totalistic() {
            None if axes != 2 => needs(2),
            Some(Totalistic { neighbourhood: Neighbourhood::Shell(2..), .. }) if axes != 3 => needs(3),
            Some(counts) if counts.highest() > counts.neighbourhood.size(axes) && *self != Self::life() => {
                let (count, most) = (counts.highest(), counts.neighbourhood.size(axes));
                Err(Error::invalid(format!(
                    "rule {self} counts {count} neighbours, but a {axes}-D cell has only {most}"
                )))
            }
            _ => Ok(()),
        }
    }
}
