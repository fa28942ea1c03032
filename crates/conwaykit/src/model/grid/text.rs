//! Grids as rows of characters.

use std::fmt;
use std::iter::zip;

use super::Grid;
use super::slices::slice_size;
use super::states::is_in_plane;
use super::values::{CHUNK_CELLS, ChunkWords, copy_row, pack_changed, repeated};
use crate::model::geometry::size_text;
use crate::model::rule::Rule;
use crate::runtime::simd::{Level, dispatch};
use crate::runtime::{Argument, Error, Result};

/// About how many cells are converted at a time, so that they stay in the first cache.
const BAND_CELLS: usize = 1 << 13;

/// The character of each of a rule's states in [`Grid::rows`].
fn symbols_for(rule: &Rule) -> Vec<char> {
    let symbols = ['.', 'O'].into_iter().chain('2'..='9').chain('a'..='z').chain('Ā'..);
    symbols.take(rule.states() as usize).collect()
}

/// The symbols that a user has given, of which there must be at least `fewest`, and no more than states.
fn symbols_in(text: &str, fewest: u32, rule: &Rule) -> Result<Vec<char>> {
    let (symbols, states) = (Vec::from_iter(text.chars()), rule.states());
    if !(fewest as usize..=states as usize).contains(&symbols.len()) {
        let cause = format!("{rule} has {states} states, but '{text}' has symbols for {}", symbols.len());
        return Err(Error::invalid(cause).settled_by(Argument::Named("rule")));
    }
    if let Some(twice) = (1..symbols.len()).find(|&state| symbols[..state].contains(&symbols[state])) {
        return Err(Error::invalid(format!("'{text}' has '{}' twice, but each state needs its own", symbols[twice])));
    }
    if symbols.iter().any(|symbol| symbol.is_control()) {
        return Err(Error::invalid(format!("{text:?} has a control character, which cannot stand in a row")));
    }
    Ok(symbols)
}

/// Each state that has a symbol of one byte, and then that byte.
fn ascii_pairs(symbols: &[char]) -> Vec<[u8; 2]> {
    let pairs = (0..=u8::MAX).zip(symbols).filter(|(_, symbol)| symbol.is_ascii());
    pairs.map(|(state, &symbol)| [state, symbol as u8]).collect()
}

/// Replaces each byte, which is the first of a pair, with the second.
fn translate(bytes: &mut Vec<u8>, pairs: &[[u8; 2]]) {
    let length = bytes.len();
    bytes.resize(length.next_multiple_of(64), 0);
    dispatch!(Level::best(), _cpu => for bytes in bytes.as_chunks_mut::<64>().0 {
        let mut translated = [0; 64];
        for &[from, to] in pairs {
            for cell in 0..64 {
                translated[cell] = if bytes[cell] == from { to } else { translated[cell] };
            }
        }
        *bytes = translated;
    });
    bytes.truncate(length);
}

impl Grid {
    /// A 2-D torus under Life, from rows in which `O` is alive and `.` is dead.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self> {
        Self::from_state_rows(rows, Rule::life())
    }

    /// A 2-D torus under a rule, from rows as [`Grid::rows`] gives them.
    pub fn from_state_rows(rows: &[impl AsRef<str>], rule: Rule) -> Result<Self> {
        Self::drawn_in(rows, &symbols_for(&rule), rule)
    }

    /// A 2-D torus under a rule, from rows in other `symbols`: that of state 0, that of state 1, and so on.
    ///
    /// ```
    /// let grid = conwaykit::Grid::from_symbols(&["#L.", ".L#"], ".L#", "/2/3".parse()?)?;
    /// assert_eq!(grid.states(), [2, 1, 0, 0, 1, 2]);
    /// assert_eq!(grid.rows_with(" *+")?, ["+* ", " *+"]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn from_symbols(rows: &[impl AsRef<str>], symbols: &str, rule: Rule) -> Result<Self> {
        Self::drawn_in(rows, &symbols_in(symbols, 2, &rule)?, rule)
    }

    fn drawn_in(rows: &[impl AsRef<str>], symbols: &[char], rule: Rule) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let mut grid = Self::new(&[rows.len(), width])?.with_rule(rule)?;
        if !symbols[0].is_ascii() || !grid.draw_bytes(rows, width, symbols) {
            for (y, row) in rows.iter().enumerate() {
                grid.put_states(y * width, &states_in(row.as_ref(), y + 1, width, symbols)?);
            }
        }
        Ok(grid)
    }

    /// Draws rows on an empty grid, and says whether each was as wide, and all of symbols that take one byte.
    fn draw_bytes(&mut self, rows: &[impl AsRef<str>], width: usize, symbols: &[char]) -> bool {
        let (mut text, mut length, mut done) = (vec![0; BAND_CELLS.min(self.bits.len()) + width + 64], 0, 0);
        for (left, row) in zip((0..rows.len()).rev(), rows) {
            let row = row.as_ref().as_bytes();
            if row.len() != width {
                return false;
            }
            copy_row(&mut text[length..][..width], row);
            length += width;
            if left == 0 {
                text[length..][..64].fill(symbols[0] as u8);
                length = length.next_multiple_of(64);
            }
            if left == 0 || length >= BAND_CELLS {
                let (whole, _) = text[..length].as_chunks();
                if !self.draw_words(done, whole, symbols) {
                    return false;
                }
                done += whole.len();
                text.copy_within(length - length % 64..length, 0);
                length %= 64;
            }
        }
        true
    }

    /// Draws the cells from a word on, and says whether every byte is a symbol.
    fn draw_words(&mut self, start: usize, text: &[[u8; 64]], symbols: &[char]) -> bool {
        let (mut words, mut known): (ChunkWords, _) = ([0; _], 0);
        let chunks = zip((start..).step_by(CHUNK_CELLS / 64), text.chunks(CHUNK_CELLS / 64));
        dispatch!(Level::best(), cpu => for (at, text) in chunks {
            for (state, &symbol) in zip(0..=u8::MAX, symbols).filter(|(_, symbol)| symbol.is_ascii()) {
                let symbol = repeated(cpu, symbol as u8);
                for (word, bytes) in zip(&mut words, text) {
                    *word = !pack_changed(cpu, bytes, #[inline(always)] |bytes| bytes ^ symbol);
                    known += word.count_ones() as usize;
                }
                for (plane, bits) in self.planes_mut().enumerate() {
                    if is_in_plane(state, plane) {
                        zip(&mut bits.words_mut()[at..][..text.len()], &words).for_each(|(cells, word)| *cells |= word);
                    }
                }
            }
        });
        known == 64 * text.len()
    }

    /// Each run of cells along the last axis, with a character for each cell: `.` for state 0 and `O` for state 1,
    /// then the digits `2` to `9`, the letters `a` to `z`, and accented letters.
    pub fn rows(&self) -> Vec<String> {
        self.drawn_rows(&symbols_for(&self.rule)).collect()
    }

    /// As [`Grid::rows`], in other `symbols`, of which there is one for each state.
    pub fn rows_with(&self, symbols: &str) -> Result<Vec<String>> {
        Ok(self.drawn_rows(&symbols_in(symbols, self.rule.states(), &self.rule)?).collect())
    }

    /// Rows of a symbol for each state, or of numbers if there are too few symbols.
    fn drawn_rows(&self, symbols: &[char]) -> impl Iterator<Item = String> {
        let (width, states) = (self.size[self.size.len() - 1], self.rule.states() as usize);
        let pairs = ascii_pairs(symbols);
        let band_cells = BAND_CELLS.next_multiple_of(width);
        let is_ascii = states <= pairs.len() && pairs.len() == symbols.len();
        let row_of = move |cells: &[u8]| {
            if is_ascii {
                return str::from_utf8(cells).expect("every symbol is ASCII").to_owned();
            }
            if states <= symbols.len() {
                return cells.iter().map(|&state| symbols[usize::from(state)]).collect();
            }
            let digits = (states - 1).ilog10() as usize + 1;
            cells.iter().map(|state| format!("{state:digits$}")).collect::<Vec<_>>().join(" ")
        };
        (0..self.bits.len()).step_by(band_cells).flat_map(move |start| {
            let mut cells = vec![0; band_cells.min(self.bits.len() - start)];
            self.take_states(start, &mut cells);
            if is_ascii {
                translate(&mut cells, &pairs);
            }
            cells.chunks(width).map(row_of).collect::<Vec<_>>()
        })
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

/// The states in the row with this number, from 1.
fn states_in(row: &str, number: usize, width: usize, symbols: &[char]) -> Result<Vec<u8>> {
    let length = row.chars().count();
    if length != width {
        return Err(Error::invalid(format!("row {number} has {length} cells, but the first has {width}")));
    }
    let state_of = |cell| match symbols.iter().position(|&symbol| symbol == cell) {
        Some(state) => Ok(state as u8),
        None => {
            Err(Error::invalid(format!("row {number} has '{cell}', which is none of '{}'", String::from_iter(symbols))))
        }
    };
    row.chars().map(state_of).collect()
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

    #[test]
    fn any_symbols_are_read_as_they_are_written() {
        let mut dice = crate::testing::Dice::new(1);
        for (symbols, size) in [(".L#", [3, 5]), (" x1", [70, 129]), ("·é#", [9, 64]), ("210", [2, BAND_CELLS + 1])] {
            let states: Vec<_> = (0..size[0] * size[1]).map(|_| dice.below(3) as u8).collect();
            let grid = Grid::from_states(&size, &states, "/2/3".parse().unwrap()).unwrap();
            let mut rows = grid.rows_with(symbols).unwrap();
            assert!(rows.concat().chars().eq(states.iter().map(|&state| symbols.chars().nth(state.into()).unwrap())));
            assert_eq!(Grid::from_symbols(&rows, symbols, grid.rule().clone()).unwrap(), grid);
            rows[size[0] - 1] = "?".repeat(size[1]);
            let refusal = Grid::from_symbols(&rows, symbols, grid.rule().clone()).unwrap_err();
            assert!(refusal.reason().starts_with(&format!("row {} has '?'", size[0])), "{refusal}");
            assert!(["..#", ".#", ".L#x", ".\n#"].iter().all(|bad| grid.rows_with(bad).is_err()));
        }
    }
}
