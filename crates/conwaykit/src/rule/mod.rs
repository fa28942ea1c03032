//! What a rule is.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result};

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
    pub(crate) fn next(&self, alive: bool, neighbours: u32) -> bool {
        if alive { &self.survival } else { &self.birth }.binary_search(&neighbours).is_ok()
    }
}

/// The next state for each 3×3 block. The index is the cells NW N NE W C E SW S SE, NW worth 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The bit of an index that is the cell itself.
    pub(crate) const CENTRE: usize = 16;

    pub(crate) fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(next(word * 64 + bit)) << bit).sum()))
    }

    pub(crate) fn get(&self, block: usize) -> bool {
        self.0[block / 64] >> (block % 64) & 1 == 1
    }
}

/// How a cell's next state follows from the cells around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(Arc<(Totalistic, Table)>);

impl Rule {
    /// Conway's rule, B3/S23.
    pub fn life() -> Self {
        Self::from_counts(vec![3], vec![2, 3])
    }

    fn from_counts(birth: Vec<u32>, survival: Vec<u32>) -> Self {
        let counts = Totalistic { neighbourhood: Neighbourhood::Moore, birth, survival };
        let table =
            Table::from_fn(|block| counts.next(block & Table::CENTRE != 0, (block & !Table::CENTRE).count_ones()));
        Self(Arc::new((counts, table)))
    }

    /// The rule in which a live cell with n neighbours becomes `alive[n]`, and a dead one `dead[n]`.
    pub fn from_tables(alive: &[bool], dead: &[bool]) -> Result<Self> {
        let counts = |table: &[bool]| (0..).zip(table).filter(|(_, lives)| **lives).map(|(count, _)| count).collect();
        Ok(Self::from_counts(counts(dead), counts(alive)))
    }

    /// The counts, if the rule has nothing else. Every rule for other than two axes has them.
    pub(crate) fn totalistic(&self) -> Option<&Totalistic> {
        Some(&self.0.0)
    }

    /// The rule on two axes.
    pub(crate) fn table(&self) -> &Table {
        &self.0.1
    }

    /// Refuses a rule that has no meaning on a grid with this many axes. Life, the default, is
    /// allowed on one axis although no cell there has three neighbours.
    pub(crate) fn check_axes(&self, axes: usize) -> Result<()> {
        let most = 3u32.pow(axes as u32) - 1;
        match self.0.0.birth.iter().chain(&self.0.0.survival).max() {
            Some(&count) if count > most && *self != Self::life() => Err(Error::invalid(format!(
                "rule {self} counts {count} neighbours, but a {axes}-D cell has only {most}"
            ))),
            _ => Ok(()),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = |half: &str| -> Option<Vec<u32>> {
            half.chars()
                .all(|c| c.is_ascii_digit())
                .then(|| (0..10).filter(|n| half.contains(&n.to_string())).collect())
        };
        let halves = text.strip_prefix('B').and_then(|rest| rest.split_once("/S"));
        halves
            .and_then(|(birth, survival)| Some(Self::from_counts(digits(birth)?, digits(survival)?)))
            .ok_or_else(|| Error::invalid(format!("'{text}' is not a rule like B3/S23")))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |counts: &[u32]| counts.iter().map(u32::to_string).collect::<String>();
        write!(f, "B{}/S{}", digits(&self.0.0.birth), digits(&self.0.0.survival))
    }
}
