//! The speed and the symmetry of a spaceship.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::model::Point;
use crate::model::rule::Table;
use crate::runtime::{Argument, Error, Result, expected};

/// A search has twice so many rows in hand. Few periods above 20 can be settled at any useful width.
const MAX_PERIOD: u64 = 256;

/// An exact period, and an orthogonal or diagonal move in that time.
///
/// It parses from `c/4` or `2c/5`, which travel up, and from `c/4d`, `c/4 diagonal` or `(1,1)c/4`, which travel up and
/// to the left. `2c/4` is not `c/2`: its period is 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Speed {
    period: u32,
    #[serde(rename = "shift")]
    displacement: (i32, i32),
}

impl Speed {
    /// The speed of a ship that moves so far right and down in a period.
    pub fn new(period: u64, (x, y): (i64, i64)) -> Result<Self> {
        if period == 0 || (x, y) == (0, 0) {
            return Err(Error::invalid("a spaceship has a period of at least 1, and moves by at least 1 cell"));
        }
        if x != 0 && y != 0 && x.unsigned_abs() != y.unsigned_abs() {
            let cause = "an oblique ship can be sought only in a box";
            return Err(Error::unsupported(cause).settled_by(Argument::Named("size")));
        }
        if period > MAX_PERIOD {
            return Err(Error::too_large(format!("a ship of any length can have a period of at most {MAX_PERIOD}")));
        }
        if x.unsigned_abs().max(y.unsigned_abs()) > period {
            return Err(Error::invalid("nothing moves by more than one cell a generation, which is c"));
        }
        Ok(Self { period: period as u32, displacement: (x as i32, y as i32) })
    }

    /// The generations after which the ship first has the same shape again.
    pub fn period(self) -> u32 {
        self.period
    }

    /// How far right and down it has moved by then.
    pub fn displacement(self) -> (i64, i64) {
        (self.displacement.0.into(), self.displacement.1.into())
    }

    pub(super) fn shift(self) -> u32 {
        self.displacement.0.unsigned_abs().max(self.displacement.1.unsigned_abs())
    }

    pub(super) fn is_diagonal(self) -> bool {
        self.displacement.0 != 0 && self.displacement.1 != 0
    }

    /// Whether half a period can take a ship to its mirror image.
    pub(super) fn allows_glide(self) -> bool {
        self.period.is_multiple_of(2) && (self.is_diagonal() || self.shift().is_multiple_of(2))
    }

    /// Whether the rule lets a straight front, at any of three slopes, keep up with such a ship.
    pub(super) fn is_within_reach(self, rule: &Table) -> bool {
        let (shift, period) = (i64::from(self.shift()), i64::from(self.period));
        [(1, 0), (1, 1), (2, 1)].into_iter().all(|(along, across)| {
            // How far the cell of a block is ahead of all that are alive in it.
            let lead = |block: usize| {
                let live = (0..9).filter(|bit| block >> bit & 1 == 1);
                live.map(|bit| along * (1 - bit / 3) + across * (1 - bit % 3)).min()
            };
            let fastest = (0..512).filter(|&block| rule.get(block)).filter_map(lead).max().unwrap_or(0);
            (along + across * i64::from(self.is_diagonal())) * shift <= fastest * period
        })
    }

    /// A cell of a ship that travels up, or up and to the left, for a ship that travels this way.
    pub(super) fn turned(self, (x, y): Point) -> Point {
        match (self.displacement().0.signum(), self.displacement().1.signum()) {
            (0, down) => (x, -down * y),
            (right, 0) => (-right * y, x),
            (right, down) => (-right * x, -down * y),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shift = if self.shift() == 1 { String::new() } else { self.shift().to_string() };
        write!(f, "{shift}c/{}{}", self.period, if self.is_diagonal() { " diagonal" } else { "" })
    }
}

impl FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bare: String = text.split_whitespace().flat_map(str::chars).flat_map(char::to_lowercase).collect();
        let (period, [across, up]) = parts(&bare).ok_or_else(|| expected("a speed such as c/4, 2c/5 or c/4d", text))?;
        Self::new(period, (-i64::from(across), -i64::from(up)))
    }
}

/// The period, and the lesser and the greater move.
fn parts(text: &str) -> Option<(u64, [u32; 2])> {
    let (moves, rest) = text.split_once('c')?;
    let digits = rest.trim_end_matches(char::is_alphabetic);
    let period = if digits.is_empty() { 1 } else { digits.strip_prefix('/')?.parse().ok()? };
    let direction = &rest[digits.len()..];
    if let Some(pair) = moves.strip_prefix('(') {
        let (x, y) = pair.strip_suffix(')')?.split_once(',')?;
        let (x, y): (u32, u32) = (x.parse().ok()?, y.parse().ok()?);
        return direction.is_empty().then_some((period, [x.min(y), x.max(y)]));
    }
    let shift = if moves.is_empty() { 1 } else { moves.parse().ok()? };
    match direction {
        "" | "o" | "orthogonal" => Some((period, [0, shift])),
        "d" | "diagonal" => Some((period, [shift, shift])),
        _ => None,
    }
}

/// A symmetry about the line along which a ship travels. It prints as, and parses from, `C1`, `mirror`, `gutter` or `glide`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_symmetry)]
#[serde(rename_all = "lowercase")]
pub enum Symmetry {
    /// A mirror symmetry whose middle column is always dead.
    Gutter,
    /// Each phase is its own mirror image. An odd width has a middle column, and an even one has none.
    Mirror,
    /// The ship is its own mirror image after half a period, as the glider is.
    Glide,
    /// None is asked for, so any is allowed.
    #[strum(serialize = "C1")]
    #[serde(rename = "C1")]
    C1,
}

fn unknown_symmetry(text: &str) -> Error {
    expected("C1, mirror, gutter or glide as the symmetry of a ship of any length", text)
}
