//! Catagolue's soups: random starts that anyone can make again from a piece of text.
//!
//! The 256 bits of the text's SHA-256 fill a square of 16×16 cells. A symmetric soup adds images of
//! that square to its left and above it. They share a column or a row with it where the symmetry's
//! axis runs through cells, and not between them.

use sha2::{Digest, Sha256};

use super::value::Pattern;
use crate::model::geometry::{Group, Symmetry};
use crate::runtime::{Error, Result};

/// What the name of a soup starts with, where a pattern is asked for.
pub(crate) const SOUP_PREFIX: &str = "soup:";

/// The rows of a soup, with the leftmost cell in the lowest bit.
pub(crate) type SoupRows = [u32; 32];

type Quadrant = [u16; 16];

/// The symmetries that Catagolue has soups of.
const NAMES: &str =
    "C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4";

fn transposed(square: &Quadrant) -> Quadrant {
    std::array::from_fn(|x| (0..16).map(|y| (square[y] >> x & 1) << y).sum())
}

/// The cells on and above the diagonal, and their mirror image below it.
fn folded(square: &Quadrant) -> Quadrant {
    let below = transposed(square);
    std::array::from_fn(|y| square[y] & u16::MAX << y | below[y] & !(u16::MAX << y))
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

    /// The name by which the soup of `text` opens as a pattern.
    pub(crate) fn name_of(self, text: &str) -> String {
        if self == Self::default() && !text.contains('/') {
            format!("{SOUP_PREFIX}{text}")
        } else {
            format!("{SOUP_PREFIX}{self}/{text}")
        }
    }

    pub(crate) fn soup_of(self, text: &str) -> SoupRows {
        let group = self.groups()[0];
        let has_one_mirror = group == Group::LEFT_RIGHT;
        let is_turned = matches!(group, Group::QUARTER_TURN | Group::BOTH_DIAGONALS);
        let has_four_images = is_turned || group.includes(Group::BOTH_AXES);
        // How far to the left, and how far up, the images lie.
        let [left, up] = match self.middle_cells() {
            None => [0, 0],
            Some(cells) if has_one_mirror => [0, 14 + cells as usize],
            Some(1) => [15, 15],
            Some(2) => [16, 15],
            Some(_) => [16, 16],
        };
        let digest = Sha256::digest(text);
        let mut square: Quadrant =
            std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits());
        // Catagolue turns this one, except for the seeds that one version of apgsearch made.
        if group == Group::HALF_TURN && self.middle_cells() == Some(2) && !text.starts_with("l_") {
            square = transposed(&square);
        }
        let mut beside = if is_turned { transposed(&square) } else { square };
        if group.includes(Group::FALLING_DIAGONAL) {
            (square, beside) = (folded(&square), folded(&beside));
        }

        let mut rows = [0; 32];
        for y in 0..16 {
            rows[up + y] |= u32::from(square[y]) << left;
            if has_one_mirror || has_four_images {
                rows[15 - y] |= u32::from(beside[y]) << left;
            }
            if has_four_images {
                rows[up + y] |= u32::from(beside[y].reverse_bits());
            }
            if group.includes(Group::HALF_TURN) {
                rows[15 - y] |= u32::from(square[y].reverse_bits());
            }
        }
        rows
    }
}

impl Pattern {
    /// One of Catagolue's soups, under Life, with its top left at (0, 0). The name is its text, such as
    /// `k_test0`, or a symmetry and the text, such as `D8_1/k_test0`. It may start with `soup:`.
    ///
    /// ```
    /// let soup = conwaykit::Pattern::soup("k_test0")?;
    /// assert_eq!(soup.evolve(335u32)?.population(), 31u8.into());
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn soup(name: &str) -> Result<Self> {
        let name = name.strip_prefix(SOUP_PREFIX).unwrap_or(name);
        let (symmetry, text) = match name.split_once('/') {
            Some((symmetry, text)) => (Symmetry::for_soups(symmetry)?, text),
            None => (Symmetry::default(), name),
        };
        if text.is_empty() {
            return Err(Error::invalid("a soup needs some text to be made from, as in soup:k_test0"));
        }
        Self::of_soup(&symmetry.soup_of(text))
    }

    pub(crate) fn of_soup(rows: &SoupRows) -> Result<Self> {
        let cells = (0..32).flat_map(|y| (0..32).map(move |x| (x, y)));
        Self::from_cells(cells.filter(|&(x, y)| rows[y as usize] >> x & 1 == 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a name and its rows, as `hashsoup` of python-lifelib 2.5.6 gives them, mirrored left to right.
    const FROM_LIFELIB: &str = include_str!("../../../tests/data/soup-symmetries.txt");

    #[test]
    fn every_symmetry_gives_catagolue_s_soup() {
        for line in FROM_LIFELIB.lines() {
            let (name, rows) = line.split_once(' ').unwrap();
            let mut expected = [0; 32];
            for (row, text) in expected.iter_mut().zip(rows.split(' ')) {
                *row = u32::from_str_radix(text, 16).unwrap();
            }
            let soup = Pattern::soup(name).unwrap();
            let [x, y] = soup.bounding_box().unwrap().start();
            assert_eq!(soup.shift(-x, -y), Pattern::of_soup(&expected).unwrap(), "{name}");
        }
        assert!(Symmetry::of_soups().all(|symmetry| FROM_LIFELIB.contains(&format!("{symmetry}/"))));
    }

    #[test]
    fn every_name_opens_as_its_own_soup() {
        for symmetry in Symmetry::of_soups() {
            for text in ["k_test7", "a/b", "D8_1/c", "soup:d"] {
                let expected = Pattern::of_soup(&symmetry.soup_of(text)).unwrap();
                assert_eq!(Pattern::soup(&symmetry.name_of(text)).unwrap(), expected);
            }
        }
        assert!(Pattern::soup("soup:D8_2/k_test0").unwrap_err().to_string().contains("D8_1, D8_4"));
        assert!(Pattern::soup("soup:").is_err());
    }
}
