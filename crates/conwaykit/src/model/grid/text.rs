//! Grids as rows of characters.

use std::fmt;

use super::Grid;
use super::slices::slice_size;
use crate::model::rule::Rule;
use crate::runtime::{Error, Result};

/// A size as `30x50`, which is how messages and JSON give it.
pub fn size_text(size: &[usize]) -> String {
    size.iter().map(usize::to_string).collect::<Vec<_>>().join("x")
}

/// The character of each of a rule's states in [`Grid::rows`].
fn symbols_for(rule: &Rule) -> Vec<char> {
    let symbols = ['.', 'O'].into_iter().chain('2'..='9').chain('a'..='z').chain('Ā'..);
    symbols.take(rule.states() as usize).collect()
}

impl Grid {
    /// A 2-D torus under Life, from rows in which `O` is alive and `.` is dead.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self> {
        Self::from_state_rows(rows, Rule::life())
    }

    /// A 2-D torus under a rule, from rows as [`Grid::rows`] gives them.
    pub fn from_state_rows(rows: &[impl AsRef<str>], rule: Rule) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let symbols = symbols_for(&rule);
        let mut grid = Self::new(&[rows.len(), width])?.with_rule(rule)?;
        let mut states = Vec::with_capacity(grid.bits.len());
        for (y, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            let length = row.chars().count();
            if length != width {
                return Err(Error::invalid(format!("row {} has {length} cells, but the first has {width}", y + 1)));
            }
            for cell in row.chars() {
                // Nearly every cell is one of the first two, in no order that a branch could foresee.
                let common = matches!(cell, '.' | 'O').then_some(usize::from(cell == 'O'));
                let Some(state) = common.or_else(|| symbols.iter().position(|&symbol| symbol == cell)) else {
                    let known = String::from_iter(&symbols);
                    return Err(Error::invalid(format!("row {} has '{cell}', which is none of '{known}'", y + 1)));
                };
                states.push(state as u8);
            }
        }
        grid.put_states(0, &states);
        Ok(grid)
    }

    /// Each run of cells along the last axis, with a character for each cell: `.` for state 0 and `O` for state 1,
    /// then the digits `2` to `9`, the letters `a` to `z`, and accented letters.
    pub fn rows(&self) -> Vec<String> {
        self.drawn_rows(&symbols_for(&self.rule)).collect()
    }

    /// Rows of a symbol for each state, or of numbers if there are too few symbols.
    fn drawn_rows(&self, symbols: &[char]) -> impl Iterator<Item = String> {
        let (width, states) = (self.size[self.size.len() - 1], self.rule.states());
        let cells = self.states();
        let row = move |start| {
            let cells = cells[start..start + width].iter();
            if states as usize <= symbols.len() {
                return cells.map(|&state| symbols[usize::from(state)]).collect();
            }
            let digits = (states - 1).ilog10() as usize + 1;
            cells.map(|state| format!("{state:digits$}")).collect::<Vec<_>>().join(" ")
        };
        (0..self.bits.len()).step_by(width).map(row)
    }

    fn write_rows(&self, f: &mut fmt::Formatter<'_>, symbols: &[char]) -> fmt::Result {
        let [rows_in_slice, _] = slice_size(&self.size);
        self.drawn_rows(symbols).enumerate().try_for_each(|(y, row)| match y {
            0 => f.write_str(&row),
            _ if y % rows_in_slice == 0 => write!(f, "\n\n{row}"),
            _ => write!(f, "\n{row}"),
        })
    }
}

/// Rows of ⬜ (dead) and ⬛ (alive), with an empty line between 2-D slices. States 2 to 8 are coloured squares,
/// and under a rule of more states every cell is a number.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_rows(f, &['⬜', '⬛', '🟥', '🟧', '🟨', '🟩', '🟦', '🟪', '🟫'])
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { topology, rule, generation, .. } = self;
        let (size, population) = (size_text(&self.size), self.population());
        write!(f, "Grid({size} {topology}, {rule}, generation {generation}, population {population})")?;
        if self.bits.len() <= 1 << 12 {
            writeln!(f)?;
            self.write_rows(f, &symbols_for(rule))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_tell_every_state_apart() {
        let wire = Grid::from_states(&[1, 4], &[0, 1, 2, 3], "WireWorld".parse().unwrap()).unwrap();
        assert_eq!(wire.rows(), [".O23"]);
        let states: Vec<u8> = (0..=u8::MAX).collect();
        let grid = Grid::from_states(&[16, 16], &states, "/2/256".parse().unwrap()).unwrap();
        assert_eq!(Grid::from_state_rows(&grid.rows(), grid.rule().clone()).unwrap(), grid);
        assert!(Grid::from_rows(&wire.rows()).is_err());
    }
}
