//! The eight ways to turn or mirror the plane.

use strum::{IntoStaticStr, VariantArray};

use super::Point;
use crate::runtime::{Error, Result};

/// A turn or a reflection, which leaves the cell (0, 0) where it is. Turns are clockwise.
///
/// It prints as `identity`, `rotate-90`, `flip-left-right` and so on.
// The bits of a number say what is done: 4 swaps x and y, and then 1 negates x and 2 negates y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Orientation {
    /// No change.
    #[default]
    Identity = 0,
    /// (x, y) goes to (-x, y).
    FlipLeftRight = 1,
    /// (x, y) goes to (x, -y).
    FlipTopBottom = 2,
    /// (x, y) goes to (-x, -y).
    #[strum(serialize = "rotate-180")]
    Rotate180 = 3,
    /// (x, y) goes to (y, x).
    FlipDiagonal = 4,
    /// (x, y) goes to (-y, x).
    #[strum(serialize = "rotate-90")]
    Rotate90 = 5,
    /// (x, y) goes to (y, -x).
    #[strum(serialize = "rotate-270")]
    Rotate270 = 6,
    /// (x, y) goes to (-y, -x).
    FlipAntidiagonal = 7,
}

impl Orientation {
    /// All eight, the identity first.
    pub(crate) fn all() -> [Self; 8] {
        std::array::from_fn(|number| Self::VARIANTS[number])
    }

    /// The turn by this many right angles.
    pub fn rotation(quarter_turns: i32) -> Self {
        [Self::Identity, Self::Rotate90, Self::Rotate180, Self::Rotate270][quarter_turns.rem_euclid(4) as usize]
    }

    /// The reflection that is called `left-right`, `top-bottom` or `diagonal`.
    pub fn mirror(name: &str) -> Result<Self> {
        match name {
            "left-right" => Ok(Self::FlipLeftRight),
            "top-bottom" => Ok(Self::FlipTopBottom),
            "diagonal" => Ok(Self::FlipDiagonal),
            _ => Err(Error::invalid(format!("unknown mirror '{name}': use left-right, top-bottom or diagonal"))),
        }
    }

    /// Whether rows become columns.
    pub(crate) fn transposes(self) -> bool {
        self as u8 & 4 != 0
    }

    /// Whether x, and whether y, is negated after any transposing.
    pub(crate) fn flips(self) -> [bool; 2] {
        [self as u8 & 1 != 0, self as u8 & 2 != 0]
    }

    /// Where the cell at (x, y) goes.
    pub(crate) fn apply(self, (x, y): Point) -> Point {
        let (x, y) = if self.transposes() { (y, x) } else { (x, y) };
        let [flips_x, flips_y] = self.flips();
        (if flips_x { -x } else { x }, if flips_y { -y } else { y })
    }

    /// The image of a 3×3 block, which has a bit for each cell in reading order.
    pub(crate) fn apply_to_block(self, block: usize) -> usize {
        let moved = |bit: i64| self.apply((bit % 3 - 1, bit / 3 - 1));
        (0..9).filter(|bit| block >> bit & 1 == 1).map(moved).map(|(x, y)| 1 << (3 * y + x + 4)).sum()
    }
}
