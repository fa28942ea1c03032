//! Grids as rows of one length: gathering their cells, and writing them as a table, as emoji or as JSON.

use std::io::Write;

use crate::io::Document;
use crate::io::container::fields::highest;
use crate::model::rule::MAX_STATES;
use crate::model::{Grid, Rule};
use crate::runtime::simd::{Cpu, Level, dispatch};
use crate::runtime::{Options, Result};

/// Cells that are gathered in row order. They take a bit each until one has a state past 1.
#[derive(Default)]
pub(crate) struct Cells {
    words: Vec<u64>,
    /// Those that follow the words.
    states: Vec<u8>,
    has_higher: bool,
}

impl Cells {
    pub(crate) fn extend(&mut self, states: &[u8]) {
        const PACKED_AT_ONCE: usize = 1 << 12;
        self.states.extend_from_slice(states);
        self.has_higher |= highest(states) > 1;
        if !self.has_higher && self.states.len() >= PACKED_AT_ONCE {
            let (whole, _) = self.states.as_chunks();
            dispatch!(Level::best(), cpu => for states in whole {
                self.words.push(cpu.pack(states));
            });
            self.states.drain(..64 * whole.len());
        }
    }

    /// The memory that they and their grid take.
    pub(crate) fn bytes(&self) -> u128 {
        (64 * self.words.len() + self.states.len()) as u128 * if self.has_higher { 12 } else { 1 } / 4
    }

    /// A torus of the size that the cells fill.
    pub(crate) fn into_grid(self, size: &[usize]) -> Result<Grid> {
        let mut grid = Grid::new(size)?.with_rule(Rule::with_room_for(if self.has_higher { MAX_STATES } else { 2 }))?;
        grid.bits_mut().words_mut()[..self.words.len()].copy_from_slice(&self.words);
        grid.put_states(64 * self.words.len(), &self.states);
        Ok(grid)
    }
}

/// Calls `write_row` with the index and the text of each row. A cell is one of two symbols, dead first.
fn for_each_row(
    grid: &Grid,
    symbols: [&str; 2],
    between: &str,
    options: &Options,
    mut write_row: impl FnMut(usize, &str) -> std::io::Result<()>,
) -> Result<()> {
    let (cells, columns) = (grid.bits(), grid.size()[grid.size().len() - 1]);
    let (symbols, mut line) = (symbols.map(|symbol| format!("{symbol}{between}")), String::new());
    for start in (0..cells.len()).step_by(columns) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells.len() as f64);
        line.clear();
        line.extend((start..start + columns).map(|index| symbols[usize::from(cells.get(index))].as_str()));
        write_row(start / columns, &line[..line.len() - between.len()])?;
    }
    Ok(())
}

/// Writes each row on a line.
pub(crate) fn write(
    document: &Document,
    symbols: [&str; 2],
    between: &str,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    for_each_row(&*document.as_grid(options)?, symbols, between, options, |_, row| writeln!(out, "{row}"))
}

/// Writes nested lists of 0 and 1 as JSON, with a row on each line.
pub(crate) fn write_json(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let grid = document.as_grid(options)?;
    let axes = grid.size().len();
    // How many lists start at a row, its own included.
    let starting_at = |mut row: usize| {
        let mut lists = 1;
        for &extent in grid.size()[..axes - 1].iter().rev() {
            if !row.is_multiple_of(extent) {
                break;
            }
            (lists, row) = (lists + 1, row / extent);
        }
        lists
    };
    for_each_row(&grid, ["0", "1"], ", ", options, |index, row| {
        let (opened, closed) = (starting_at(index), starting_at(index + 1));
        let comma = if closed == axes { "" } else { "," };
        writeln!(out, "{}{}{row}{}{comma}", " ".repeat(axes - opened), "[".repeat(opened), "]".repeat(closed))
    })
}
