//! What a census is about, and how its work is numbered.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::grid::size_text;
use crate::model::{Grid, Rule, Topology};
use crate::runtime::{Result, json};

/// A state is a `u64` whose bit `row * columns + column` is that cell.
pub(super) const MAX_CELLS: usize = 64;
/// Counting Gardens of Eden takes a bit for each state.
pub(super) const MAX_GARDEN_CELLS: usize = 32;

/// The cells that vary within a block: the 512 states that are sifted at once.
pub(super) const BLOCK_BITS: usize = 9;
/// Large enough to make a task's overhead vanish, and small enough to take only milliseconds.
const MAX_TASK_BITS: usize = 20;
/// Where the grid is large enough there are at least 2^18 tasks, so that shards come out even.
const MIN_PREFIX_BITS: usize = 18;

/// Asks what becomes of every state of a 2-D grid of up to 64 cells. A [`Ledger`](crate::ledger::Ledger)
/// can save its progress and share it out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Census {
    pub(super) size: Vec<usize>,
    #[serde(with = "super::stored")]
    pub(super) topology: Topology,
    #[serde(serialize_with = "json::text", deserialize_with = "json::parsed")]
    pub(super) rule: Rule,
    /// Since version 2 of the checkpoint.
    #[serde(default)]
    pub(super) lists_cycles: bool,
}

impl Census {
    /// Asks about a torus of so many rows and columns under Life.
    pub fn new(size: &[usize]) -> Self {
        Self { size: size.to_vec(), topology: Topology::Torus, rule: Rule::life(), lists_cycles: false }
    }

    /// Joins the edges in any other way that is finite.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Uses any other 2-D rule of two states.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Also lists every class of cycle with its basin, as [`Report::cycles`](super::Report::cycles). That takes longer,
    /// and fails beyond 500,000 classes. A checkpoint that exists already carries on as it began, with or without the list.
    pub fn with_cycles(self) -> Self {
        Self { lists_cycles: true, ..self }
    }

    pub(super) fn cells(&self) -> usize {
        self.size.iter().product()
    }

    pub(super) fn states(&self) -> u128 {
        1 << self.cells()
    }

    pub(super) fn grid(&self, state: u64) -> Result<Grid> {
        let cells: Vec<u8> = (0..self.cells()).map(|cell| (state >> cell & 1) as u8).collect();
        Grid::from_cells(&self.size, &cells)?.with_topology(self.topology)?.with_rule(self.rule.clone())
    }

    /// The low cells, which vary within a task. The others are its prefix.
    pub(super) fn task_bits(&self) -> usize {
        self.cells().saturating_sub(MIN_PREFIX_BITS).clamp(BLOCK_BITS, MAX_TASK_BITS).min(self.cells())
    }

    /// The first tasks follow the states of one prefix each.
    pub(super) fn prefixes(&self) -> u64 {
        1 << (self.cells() - self.task_bits())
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
impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} under {}", size_text(&self.size), self.topology, self.rule)
    }
}
