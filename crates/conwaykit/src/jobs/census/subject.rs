//! What a census is about, and how its work is numbered.

use std::fmt;

use crate::model::grid::{Grid, cell_count, size_text};
use crate::model::rule::{Binary, Rule};
use crate::model::topology::Topology;
use crate::runtime::error::{Error, Result};

/// A state is a `u64` whose bit `row * columns + column` is that cell.
pub(super) const MAX_CELLS: usize = 64;
/// Counting Gardens of Eden takes a bit for each state.
const MAX_GARDEN_CELLS: usize = 32;

/// The cells that vary within a block: the 512 states that are sifted at once.
pub(super) const BLOCK_BITS: usize = 9;
/// Large enough to make a task's overhead vanish, and small enough to take only milliseconds.
const MAX_TASK_BITS: usize = 20;
/// Where the grid is large enough there are at least 2^18 tasks, so that shards come out even.
const MIN_PREFIX_BITS: usize = 18;

/// A grid without its cells.
#[derive(Clone, Debug, Eq)]
pub(super) struct Subject {
    pub(super) size: [usize; 2],
    pub(super) topology: Topology,
    pub(super) rule: Binary,
    /// Whether the starts are sorted by the class of the cycle in which they end.
    pub(super) lists_cycles: bool,
}

/// Work with a list of cycles and work without one add up, to a result that has none.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.topology, &self.rule) == (other.size, other.topology, &other.rule)
    }
}

impl Subject {
    pub(super) fn new(size: &[usize], topology: Topology, rule: Rule) -> Result<Self> {
        let &[rows, columns] = size else {
            return Err(Error::invalid(format!("a census needs a 2-D size such as 4x5, not {}", size_text(size))));
        };
        if rows.saturating_mul(columns) > MAX_CELLS {
            return Err(Error::too_large(format!(
                "a census takes at most {MAX_CELLS} cells, and {rows}x{columns} has {}",
                rows as u128 * columns as u128
            )));
        }
        cell_count(size)?;
        let rule = rule.binary("a census")?.clone();
        rule.check_axes(2)?;
        Ok(Self { size: [rows, columns], topology: topology.fitted_to(size)?, rule, lists_cycles: false })
    }

    pub(super) fn cells(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub(super) fn states(&self) -> u128 {
        1 << self.cells()
    }

    pub(super) fn grid(&self, state: u64) -> Result<Grid> {
        let cells: Vec<u8> = (0..self.cells()).map(|cell| (state >> cell & 1) as u8).collect();
        Grid::from_cells(&self.size, &cells)?.with_topology(self.topology)?.with_rule(self.rule.clone().into())
    }

    /// The low cells, which vary within a task. The others are its prefix.
    pub(super) fn task_bits(&self) -> usize {
        self.cells().saturating_sub(MIN_PREFIX_BITS).clamp(BLOCK_BITS, MAX_TASK_BITS).min(self.cells())
    }

    /// The first tasks follow the states of one prefix each.
    pub(super) fn prefixes(&self) -> u64 {
        1 << (self.cells() - self.task_bits())
    }

    /// On a grid small enough, one last task counts the Gardens of Eden.
    pub(super) fn task_count(&self) -> u64 {
        self.prefixes() + u64::from(self.cells() <= MAX_GARDEN_CELLS)
    }

    /// The least state of a task. Low prefixes hold nearly all the work, so they are shuffled:
    /// any range of tasks is then a fair sample of the whole. Checkpoints depend on this order.
    pub(super) fn first_state(&self, task: u64) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let (mask, half) = (self.prefixes() - 1, self.prefixes().ilog2() / 2 + 1);
        let stir = |prefix: u64| {
            let product = prefix.wrapping_add(1).wrapping_mul(ODD) & mask;
            product ^ product >> half
        };
        stir(stir(stir(task))) << self.task_bits()
    }
}

/// Reads as `5x5 torus under B3/S23`.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} under {}", size_text(&self.size), self.topology, self.rule)
    }
}
