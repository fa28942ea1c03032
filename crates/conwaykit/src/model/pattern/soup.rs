//! Catagolue's soups: random starts that anyone can make again from a piece of text.
//!
//! The 256 bits of the text's SHA-256 fill a square of 16×16 cells. A symmetric soup adds images of
//! that square to its left and above it. They share a column or a row with it where the symmetry's
//! axis runs through cells, and not between them.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::Pattern;
use crate::runtime::error::{Error, Result};

/// What the name of a soup starts with, where a pattern is asked for.
pub(crate) const SOUP_PREFIX: &str = "soup:";

/// The rows of a soup, with the leftmost cell in the lowest bit.
pub(crate) type SoupRows = [u32; 32];

type Square = [u16; 16];

/// One of Catagolue's symmetries for a soup. It prints as, and parses from, a name such as `C1` or `D8_1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SoupSymmetry(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Images {
    None,
    Mirror,
    HalfTurn,
    QuarterTurns,
    TwoMirrors,
}

/// The name, the images, whether the square mirrors itself in its diagonal, and how far left and up the images lie.
const SYMMETRIES: [(&str, Images, bool, [usize; 2]); 16] = [
    ("C1", Images::None, false, [0, 0]),
    ("C2_1", Images::HalfTurn, false, [15, 15]),
    ("C2_2", Images::HalfTurn, false, [16, 15]),
    ("C2_4", Images::HalfTurn, false, [16, 16]),
    ("C4_1", Images::QuarterTurns, false, [15, 15]),
    ("C4_4", Images::QuarterTurns, false, [16, 16]),
    ("D2_+1", Images::Mirror, false, [0, 15]),
    ("D2_+2", Images::Mirror, false, [0, 16]),
    ("D2_x", Images::None, true, [0, 0]),
    ("D4_+1", Images::TwoMirrors, false, [15, 15]),
    ("D4_+2", Images::TwoMirrors, false, [16, 15]),
    ("D4_+4", Images::TwoMirrors, false, [16, 16]),
    ("D4_x1", Images::QuarterTurns, true, [15, 15]),
    ("D4_x4", Images::QuarterTurns, true, [16, 16]),
    ("D8_1", Images::TwoMirrors, true, [15, 15]),
    ("D8_4", Images::TwoMirrors, true, [16, 16]),
];

fn transposed(square: &Square) -> Square {
    std::array::from_fn(|x| (0..16).map(|y| (square[y] >> x & 1) << y).sum())
}

/// The cells on and above the diagonal, and their mirror image below it.
fn folded(square: &Square) -> Square {
    let below = transposed(square);
    std::array::from_fn(|y| square[y] & u16::MAX << y | below[y] & !(u16::MAX << y))
}

impl SoupSymmetry {
    /// Every symmetry, from `C1`, which is none at all.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SYMMETRIES.len()).map(Self)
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
        let (name, images, is_diagonal, [left, up]) = SYMMETRIES[self.0];
        let digest = Sha256::digest(text);
        let mut square: Square =
            std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits());
        // Catagolue turns this one, except for the seeds that one version of apgsearch made.
        if name == "C2_2" && !text.starts_with("l_") {
            square = transposed(&square);
        }
        let mut beside = if images == Images::QuarterTurns { transposed(&square) } else { square };
        if is_diagonal {
            (square, beside) = (folded(&square), folded(&beside));
        }

        let mut rows = [0; 32];
        for y in 0..16 {
            rows[up + y] |= u32::from(square[y]) << left;
            if matches!(images, Images::Mirror | Images::QuarterTurns | Images::TwoMirrors) {
                rows[15 - y] |= u32::from(beside[y]) << left;
            }
            if matches!(images, Images::QuarterTurns | Images::TwoMirrors) {
                rows[up + y] |= u32::from(beside[y].reverse_bits());
            }
            if matches!(images, Images::HalfTurn | Images::QuarterTurns | Images::TwoMirrors) {
                rows[15 - y] |= u32::from(square[y].reverse_bits());
            }
        }
        rows
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SYMMETRIES[self.0].0)
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = SYMMETRIES.map(|symmetry| symmetry.0);
        match names.iter().position(|name| name.eq_ignore_ascii_case(text)) {
            Some(index) => Ok(Self(index)),
            None => Err(Error::invalid(format!("unknown soup symmetry '{text}': use one of {}", names.join(", ")))),
        }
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
            Some((symmetry, text)) => (symmetry.parse()?, text),
            None => (SoupSymmetry::default(), name),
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
        assert!(SoupSymmetry::all().all(|symmetry| FROM_LIFELIB.contains(&format!("{symmetry}/"))));
    }

    #[test]
    fn every_name_opens_as_its_own_soup() {
        for symmetry in SoupSymmetry::all() {
            for text in ["k_test7", "a/b", "D8_1/c", "soup:d"] {
                let expected = Pattern::of_soup(&symmetry.soup_of(text)).unwrap();
                assert_eq!(Pattern::soup(&symmetry.name_of(text)).unwrap(), expected);
            }
        }
        assert!(Pattern::soup("soup:D8_2/k_test0").unwrap_err().to_string().contains("D8_1, D8_4"));
        assert!(Pattern::soup("soup:").is_err());
    }
}
