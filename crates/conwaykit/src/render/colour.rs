//! Colours, and the palette that a canvas indexes.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result};

/// A colour, as red, green and blue. It parses from `#1a2b3c`, `#fa0` or a common name such as `navy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u8, pub u8, pub u8);

/// CSS's sixteen basic colours, with a few more that suit cells.
const NAMES: [(&str, u32); 24] = [
    ("aqua", 0x00ffff),
    ("black", 0x000000),
    ("blue", 0x0000ff),
    ("brown", 0xa52a2a),
    ("cyan", 0x00ffff),
    ("fuchsia", 0xff00ff),
    ("gold", 0xffd700),
    ("gray", 0x808080),
    ("green", 0x008000),
    ("grey", 0x808080),
    ("ivory", 0xfffff0),
    ("lime", 0x00ff00),
    ("magenta", 0xff00ff),
    ("maroon", 0x800000),
    ("navy", 0x000080),
    ("olive", 0x808000),
    ("orange", 0xffa500),
    ("pink", 0xffc0cb),
    ("purple", 0x800080),
    ("red", 0xff0000),
    ("silver", 0xc0c0c0),
    ("teal", 0x008080),
    ("white", 0xffffff),
    ("yellow", 0xffff00),
];

impl Colour {
    /// The colour that is `amount` of the way from this one to `other`.
    fn towards(self, other: Self, amount: f32) -> Self {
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
        let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, value)| value);
        let digits: Option<Vec<u32>> = text.strip_prefix('#').unwrap_or(text).chars().map(|c| c.to_digit(16)).collect();
        let value = named.or(match digits {
            Some(digits) if digits.len() == 3 => Some(digits.iter().fold(0, |value, digit| value << 8 | (digit * 17))),
            Some(digits) if digits.len() == 6 => Some(digits.iter().fold(0, |value, digit| value << 4 | digit)),
            _ => None,
        });
        let unknown = || Error::invalid(format!("'{text}' is not a colour like #1a2b3c, #fa0 or navy"));
        let [_, red, green, blue] = value.ok_or_else(unknown)?.to_be_bytes();
        Ok(Self(red, green, blue))
    }
}

// The inks that every picture needs come first, so that an unshaded GIF takes two bits a pixel.
pub(super) const DEAD: u8 = 0;
pub(super) const LIVE: u8 = 1;
/// Grid lines, and the gaps between the panels of a sheet.
pub(super) const LINE: u8 = 2;
/// In a GIF, a pixel that the frame before it already has right.
pub(super) const UNCHANGED: u8 = 3;
const FIRST_SHADE: u8 = 4;
/// The inks for blocks that are partly full. Each takes this many of the 256 shades.
const SHADES_IN_AN_INK: u8 = 8;

/// The ink for a shade from 0 (empty) to 255 (full).
#[inline]
pub(super) fn ink(shade: u8) -> u8 {
    match shade {
        0 => DEAD,
        255 => LIVE,
        _ => FIRST_SHADE + shade / SHADES_IN_AN_INK,
    }
}

/// The colour of each ink.
pub(super) struct Palette(Vec<Colour>);

impl Palette {
    /// The palette for squares that stand for 2^`scale` cells a side.
    pub(super) fn new(dead: Colour, live: Colour, scale: u32) -> Self {
        let mut colours = vec![dead, live, dead.towards(live, 0.13), dead];
        if scale > 0 {
            // The larger the blocks, the emptier they are, so a lone glider needs more help to show.
            let faintest = 0.1 * scale.min(6) as f32;
            let inks = u8::MAX / SHADES_IN_AN_INK + 1;
            let amount = |ink: u8| faintest + (1.0 - faintest) * f32::from(ink) / f32::from(inks);
            colours.extend((0..inks).map(|ink| dead.towards(live, amount(ink))));
        }
        Self(colours)
    }

    pub(super) fn colours(&self) -> &[Colour] {
        &self.0
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|&Colour(red, green, blue)| [red, green, blue]).collect()
    }
}
