//! Soups: random starts that anyone can make again from a piece of text.
//!
//! By default they are Catagolue's: the 256 bits of the text's SHA-256 fill a square of 16×16 cells. A symmetric soup
//! adds images of that square to its left and above it. They share a column or a row with it where the symmetry's axis
//! runs through cells, and not between them.
//!
//! Other sizes and densities take further hashes. Stored names rely on how, so it must never change.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::model::geometry::{Group, Symmetry};
use crate::model::grid::bits::set_bits;
use crate::model::grid::{Grid, size_text};
use crate::runtime::{Error, Result};

/// What the name of a soup starts with, where a pattern is asked for.
pub(crate) const SOUP_PREFIX: &str = "soup:";

/// The symmetries that Catagolue has soups of.
const NAMES: &str =
    "C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4";
const MOST_CELLS: usize = 1 << 20;
/// The binary digits of a density that count.
const DIGITS: u32 = 32;

/// How soups are drawn. It prints as in a soup's name: `C1`, `D8_1`, `C1,8x32` or `C2_4,8x8,0.3`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(crate) symmetry: Symmetry,
    /// The rows and columns of the random part, before any images are added.
    pub(crate) size: [usize; 2],
    pub(crate) density: f64,
}

/// A density that is no number is refused before it is compared.
impl Eq for Recipe {}

impl Default for Recipe {
    fn default() -> Self {
        Self { symmetry: Symmetry::default(), size: [16, 16], density: 0.5 }
    }
}

impl Symmetry {
    /// Every symmetry that a soup can have, from `C1`, which is none at all.
    pub fn of_soups() -> impl Iterator<Item = Self> {
        NAMES.split(", ").flat_map(str::parse)
    }

    /// Reads the name of one of Catagolue's symmetries of soups. A refusal lists those, and not a search's.
    pub fn for_soups(name: &str) -> Result<Self> {
        let known = name.parse().ok().filter(|&named| Self::of_soups().any(|symmetry| symmetry == named));
        known.ok_or_else(|| Error::invalid(format!("there are no soups of the symmetry '{name}': use one of {NAMES}")))
    }
}

impl Recipe {
    pub(crate) fn checked(self) -> Result<Self> {
        let (Self { symmetry, size: [rows, columns], density }, size) = (self, size_text(&self.size));
        let group = Symmetry::for_soups(&symmetry.to_string())?.groups()[0];
        if !(1..=MOST_CELLS).contains(&rows.saturating_mul(columns)) {
            return Err(Error::invalid(format!("a soup has from 1 to 2^20 random cells, so it cannot be {size}")));
        }
        if rows != columns && group.orientations().any(|orientation| orientation.transposes()) {
            return Err(Error::invalid(format!("a soup of the symmetry {symmetry} is square, so it cannot be {size}")));
        }
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("a density is from 0 to 1, not {density}")));
        }
        Ok(self)
    }

    /// The name by which the soup of `text` opens as a pattern.
    pub(crate) fn name_of(self, text: &str) -> String {
        if self == Self::default() && !text.contains('/') {
            format!("{SOUP_PREFIX}{text}")
        } else {
            format!("{SOUP_PREFIX}{self}/{text}")
        }
    }

    pub(crate) fn soup_of(self, text: &str) -> Result<Grid> {
        let mut part = Grid::new(&self.size)?;
        let cells = part.bits().len();
        let words = part.bits_mut().words_mut();
        for (index, words) in words.chunks_mut(4).enumerate() {
            words.copy_from_slice(&self.draw(text, index)[..words.len()]);
        }
        words[words.len() - 1] &= u64::MAX >> (cells.next_multiple_of(64) - cells);
        if self.symmetry == Symmetry::default() { Ok(part) } else { self.with_images(&part, text) }
    }

    /// The cells from number 256 × `index` on. Each is alive if a random fraction is below the density, and every hash
    /// gives one binary digit of all 256 fractions, inverted.
    fn draw(self, text: &str, index: usize) -> [u64; 4] {
        let density = (self.density * f64::from(DIGITS).exp2()).round() as u64;
        if density >> DIGITS == 1 {
            return [u64::MAX; 4];
        }
        let (mut alive, mut undecided) = ([0; 4], [u64::MAX; 4]);
        for digit in 0..DIGITS.saturating_sub(density.trailing_zeros()) {
            let mut hash = Sha256::new_with_prefix(text);
            if (index, digit) != (0, 0) {
                // No text has a control character.
                hash.update([0, digit as u8]);
                hash.update((index as u32).to_le_bytes());
            }
            let has_one = density >> (DIGITS - 1 - digit) & 1 == 1;
            for (word, bytes) in hash.finalize().as_chunks().0.iter().enumerate() {
                let has_zero = u64::from_be_bytes(*bytes).reverse_bits();
                alive[word] |= if has_one { undecided[word] & has_zero } else { 0 };
                undecided[word] &= if has_one { !has_zero } else { has_zero };
            }
            if undecided == [0; 4] {
                break;
            }
        }
        alive
    }

    fn with_images(self, part: &Grid, text: &str) -> Result<Grid> {
        let (group, middle_cells, [rows, columns]) =
            (self.symmetry.groups()[0], self.symmetry.middle_cells(), self.size);
        let has_one_mirror = group == Group::LEFT_RIGHT;
        let is_turned = matches!(group, Group::QUARTER_TURN | Group::BOTH_DIAGONALS);
        let has_four_images = is_turned || group.includes(Group::BOTH_AXES);
        let is_folded = group.includes(Group::FALLING_DIAGONAL);
        // Catagolue turns this one, except for the seeds that one version of apgsearch made.
        let is_transposed =
            group == Group::HALF_TURN && middle_cells == Some(2) && !text.starts_with("l_") && rows == columns;
        // How far to the left, and how far up, the images lie.
        let [left, up] = match middle_cells {
            None => [0, 0],
            Some(cells) if has_one_mirror => [0, rows + cells as usize - 2],
            Some(1) => [columns - 1, rows - 1],
            Some(2) => [columns, rows - 1],
            Some(_) => [columns, rows],
        };

        let mut soup = Grid::new(&[up + rows, left + columns])?;
        let words = soup.bits_mut().words_mut();
        let mut set = |x: usize, y: usize| {
            let cell = y * (left + columns) + x;
            words[cell / 64] |= 1 << (cell % 64);
        };
        // A folded square has the cells on and above the diagonal, and their mirror image below it.
        let folded = |(x, y): (usize, usize)| {
            let count = if is_folded { 2 * usize::from(x >= y) } else { 1 };
            [(x, y), (y, x)].into_iter().take(count)
        };
        for (index, &word) in part.bits().words().iter().enumerate() {
            for cell in set_bits(word).map(|bit| 64 * index + bit) {
                let (x, y) = (cell % columns, cell / columns);
                for (x, y) in folded(if is_transposed { (y, x) } else { (x, y) }) {
                    set(left + x, up + y);
                    if group.includes(Group::HALF_TURN) {
                        set(columns - 1 - x, rows - 1 - y);
                    }
                }
                for (x, y) in folded(if is_turned { (y, x) } else { (x, y) }) {
                    if has_one_mirror || has_four_images {
                        set(left + x, rows - 1 - y);
                    }
                    if has_four_images {
                        set(columns - 1 - x, up + y);
                    }
                }
            }
        }
        Ok(soup)
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { symmetry, size, density }, usual) = (self, Self::default());
        write!(f, "{symmetry}")?;
        if *size != usual.size || *density != usual.density {
            write!(f, ",{}", size_text(size))?;
        }
        if *density == usual.density { Ok(()) } else { write!(f, ",{density}") }
    }
}

impl FromStr for Recipe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::invalid(format!("a soup's name starts as C1,8x32,0.3 does, and not with '{text}'"));
        let mut fields = text.splitn(3, ',');
        let mut recipe = Self { symmetry: Symmetry::for_soups(fields.next().unwrap_or_default())?, ..Self::default() };
        if let Some(size) = fields.next() {
            let (rows, columns) = size.split_once('x').ok_or_else(malformed)?;
            recipe.size = [rows.parse().map_err(|_| malformed())?, columns.parse().map_err(|_| malformed())?];
        }
        if let Some(density) = fields.next() {
            recipe.density = density.parse().map_err(|_| malformed())?;
        }
        recipe.checked()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Pattern;

    /// Each line is a name and its rows, as `hashsoup` of python-lifelib 2.5.6 gives them, mirrored left to right.
    const FROM_LIFELIB: &str = include_str!("../../../tests/data/soup-symmetries.txt");

    fn at_origin(pattern: &Pattern) -> Pattern {
        let [x, y] = pattern.bounding_box().unwrap().start();
        pattern.shift(-x, -y)
    }

    #[test]
    fn every_symmetry_gives_catagolue_s_soup() {
        for line in FROM_LIFELIB.lines() {
            let (name, rows) = line.split_once(' ').unwrap();
            let rows = rows.split(' ').map(|row| u64::from_str_radix(row, 16).unwrap());
            let cells = (0..).zip(rows).flat_map(|(y, row)| set_bits(row).map(move |x| (x as i64, y)));
            assert_eq!(at_origin(&Pattern::soup(name).unwrap()), Pattern::from_cells(cells).unwrap(), "{name}");
        }
        assert!(Symmetry::of_soups().all(|symmetry| FROM_LIFELIB.contains(&format!("{symmetry}/"))));
    }

    #[test]
    fn every_name_opens_as_its_own_soup_which_has_its_symmetry() {
        for symmetry in Symmetry::of_soups() {
            for (size, density) in [([16, 16], 0.5), ([16, 16], 0.1), ([9, 9], 0.7), ([5, 70], 0.5)] {
                let Ok(recipe) = Recipe { symmetry, size, density }.checked() else { continue };
                for text in ["k_test7", "a/b", "D8_1/c", "soup:d"] {
                    let soup = at_origin(&Pattern::soup(&recipe.name_of(text)).unwrap());
                    assert_eq!(soup, at_origin(&Pattern::from_grid(&recipe.soup_of(text).unwrap()).unwrap()));
                    let has = |group: &Group| group.orientations().all(|turn| at_origin(&soup.orient(turn)) == soup);
                    assert!(symmetry.groups().iter().any(has), "{recipe}");
                }
            }
        }
        assert!(Pattern::soup("soup:D8_2/k_test0").unwrap_err().to_string().contains("D8_1, D8_4"));
        for name in ["soup:", "C1,0x4/a", "C4_1,4x5/a", "C1,4x4,1.5/a", "C1,4x4,NaN/a", "C1,4/a", "C1,9999x9999/a"] {
            assert!(Pattern::soup(name).is_err(), "{name}");
        }
    }

    #[test]
    fn a_denser_soup_holds_a_thinner_one_and_each_has_its_density() {
        let soup = |density| Recipe { size: [300, 301], density, ..Recipe::default() }.soup_of("a").unwrap();
        let mut thinner = Pattern::new();
        for density in [0.0, 0.01, 0.3, 0.5, 0.75, 0.999, 1.0] {
            let grid = soup(density);
            assert!((grid.population() as f64 / 90_300.0 - density).abs() <= 0.01 * (density * (1.0 - density)).sqrt());
            let denser = Pattern::from_grid(&grid).unwrap();
            assert!(thinner.difference(&denser).is_empty());
            thinner = denser;
        }
    }
}
