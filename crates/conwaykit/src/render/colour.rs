//! Colours.

use std::fmt;
use std::str::FromStr;

use crate::runtime::{Error, Result};

/// A colour, as red, green and blue. It parses from `#1a2b3c`, `#fa0` or any other opaque
/// CSS colour, such as `steelblue` or `rgb(70 130 180)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u8, pub u8, pub u8);

pub(super) const BLACK: Colour = Colour(0, 0, 0);
pub(super) const WHITE: Colour = Colour(255, 255, 255);

impl Colour {
    pub(super) fn distance(self, other: Self) -> u32 {
        [self.0.abs_diff(other.0), self.1.abs_diff(other.1), self.2.abs_diff(other.2)].map(u32::from).iter().sum()
    }

    /// Black or white, whichever stands out against it.
    pub(super) fn opposite(self) -> Self {
        if self.distance(BLACK) < self.distance(WHITE) { WHITE } else { BLACK }
    }

    /// The colour that is `amount` of the way from this one to `other`.
    pub(super) fn towards(self, other: Self, amount: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * amount).round() as u8;
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Ok(colour) = csscolorparser::parse(text) else {
            return Err(Error::invalid(format!("'{text}' is not a colour like #1a2b3c, #fa0 or navy")));
        };
        match colour.to_rgba8() {
            [red, green, blue, u8::MAX] => Ok(Self(red, green, blue)),
            _ => Err(Error::invalid(format!("'{text}' is not opaque, as the colours of a picture must be"))),
        }
    }
}
