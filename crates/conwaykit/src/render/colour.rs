//! Colours, and the palette that a canvas indexes.

use std::fmt;
use std::str::FromStr;

use crate::runtime::error::{Error, Result};

/// A colour, as red, green and blue. It parses from `#1a2b3c`, `#fa0` or any other opaque
/// CSS colour, such as `steelblue` or `rgb(70 130 180)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    fn distance(self, other: Self) -> u32 {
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
const SHADE_INKS: u8 = u8::MAX / SHADES_IN_AN_INK + 1;
/// The inks of text, which smooth its edges into the gap on which it stands.
const FIRST_TEXT: u8 = FIRST_SHADE + SHADE_INKS;
const TEXT_INKS: u8 = 16;
/// The inks of ages or trails, from the newest to the oldest.
const FIRST_TINT: u8 = FIRST_TEXT + TEXT_INKS;
const TINT_INKS: u8 = 32;
/// The inks of each surface of a cube, from the nearest to the farthest, and then those of the walls.
const FIRST_CUBE: u8 = FIRST_TINT + TINT_INKS;
const DEPTH_INKS: u8 = 16;
const FIRST_WALL: u8 = FIRST_CUBE + 4 * DEPTH_INKS;
const WALL_INKS: u8 = 3;

const BLACK: Colour = Colour(0, 0, 0);
const WHITE: Colour = Colour(255, 255, 255);
/// What is new stands out in orange, or in blue where orange would not stand out.
const ORANGE: Colour = Colour(245, 115, 20);
const BLUE: Colour = Colour(30, 130, 240);

/// A part of a cube, each of which catches the light differently.
#[derive(Clone, Copy)]
pub(super) enum Surface {
    Top,
    Front,
    Side,
    Outline,
}

/// The ink for a shade from 0 (empty) to 255 (full).
#[inline]
pub(super) fn ink(shade: u8) -> u8 {
    match shade {
        0 => DEAD,
        255 => LIVE,
        _ => FIRST_SHADE + shade / SHADES_IN_AN_INK,
    }
}

/// The ink for a pixel that a letter covers from 0 (not at all) to 255 (wholly).
pub(super) fn text_ink(cover: u8) -> u8 {
    FIRST_TEXT + cover / (u8::MAX / TEXT_INKS + 1)
}

/// The ink for an age, or for the time since a cell died, from 0 (none) to 1 (the most that is told apart).
pub(super) fn tint_ink(time: f32) -> u8 {
    FIRST_TINT + (time * f32::from(TINT_INKS - 1)).round() as u8
}

/// The ink for a surface at a depth from 0 (the front) up to 1.
pub(super) fn cube_ink(surface: Surface, depth: f32) -> u8 {
    FIRST_CUBE + surface as u8 * DEPTH_INKS + ((depth * f32::from(DEPTH_INKS)) as u8).min(DEPTH_INKS - 1)
}

/// The ink for one of the three walls behind cubes.
pub(super) fn wall_ink(wall: usize) -> u8 {
    FIRST_WALL + wall as u8
}

/// The colour of each ink.
#[derive(Clone)]
pub(super) struct Palette(Vec<Colour>);

impl Palette {
    /// The palette for squares that stand for 2^`scale` cells a side.
    pub(super) fn new(dead: Colour, live: Colour, scale: u32) -> Self {
        let mut colours = vec![dead, live, dead.towards(live, 0.13), dead];
        if scale > 0 {
            // The larger the blocks, the emptier they are, so a lone glider needs more help to show.
            let faintest = 0.1 * scale.min(6) as f32;
            let amount = |ink: u8| faintest + (1.0 - faintest) * f32::from(ink) / f32::from(SHADE_INKS);
            colours.extend((0..SHADE_INKS).map(|ink| dead.towards(live, amount(ink))));
        }
        Self(colours)
    }

    /// Adds the inks of text, which has the colour of live cells.
    pub(super) fn add_text(&mut self) {
        let (gap, live) = (self.0[usize::from(LINE)], self.0[usize::from(LIVE)]);
        self.set_ramp(FIRST_TEXT, TEXT_INKS, |amount| gap.towards(live, amount));
    }

    /// Adds the inks of ages, which go from the accent to the live colour.
    pub(super) fn add_ages(&mut self) {
        let (accent, live) = (self.accent(), self.0[usize::from(LIVE)]);
        self.set_ramp(FIRST_TINT, TINT_INKS, |age| accent.towards(live, age));
    }

    /// Adds the inks of trails, which fade from the accent but stop short of the dead colour.
    pub(super) fn add_trails(&mut self) {
        let (accent, dead) = (self.accent(), self.0[usize::from(DEAD)]);
        self.set_ramp(FIRST_TINT, TINT_INKS, |time| accent.towards(dead, 0.15 + 0.6 * time));
    }

    fn accent(&self) -> Colour {
        let is_orange = |ink: u8| self.0[usize::from(ink)].distance(ORANGE) < 150;
        if is_orange(LIVE) || is_orange(DEAD) { BLUE } else { ORANGE }
    }

    /// Adds the inks of cubes, which are lit from above and fade into the distance.
    pub(super) fn add_cubes(&mut self) {
        let dead = self.0[usize::from(DEAD)];
        // Pure black could not be shaded, nor pure white lit.
        let front = self.0[usize::from(LIVE)].towards(Colour(128, 128, 128), 0.35);
        let surfaces = [
            (Surface::Top, front.towards(WHITE, 0.45)),
            (Surface::Front, front.towards(WHITE, 0.12)),
            (Surface::Side, front.towards(BLACK, 0.3)),
            (Surface::Outline, front.towards(BLACK, 0.6)),
        ];
        for (surface, colour) in surfaces {
            self.set_ramp(cube_ink(surface, 0.0), DEPTH_INKS, |depth| colour.towards(dead, 0.45 * depth));
        }
        self.set_ramp(FIRST_WALL, WALL_INKS, |wall| dead.towards(front, 0.05 + 0.08 * wall));
    }

    /// The ink for a state of this colour. Such inks take the place of tints and cubes. Once they run out,
    /// the nearest colour has to do.
    pub(super) fn add_state(&mut self, colour: Colour) -> u8 {
        self.0.resize(self.0.len().max(FIRST_TINT.into()), self.0[usize::from(DEAD)]);
        let inks = self.0.iter().enumerate().skip(FIRST_TINT.into());
        match inks.map(|(ink, other)| (other.distance(colour), ink)).min() {
            Some((distance, ink)) if distance == 0 || self.0.len() > u8::MAX.into() => ink as u8,
            _ => {
                self.0.push(colour);
                (self.0.len() - 1) as u8
            }
        }
    }

    /// Gives `count` inks from `first` on the colours for amounts from 0 to 1.
    fn set_ramp(&mut self, first: u8, count: u8, colour: impl Fn(f32) -> Colour) {
        let end = usize::from(first + count);
        if self.0.len() < end {
            self.0.resize(end, self.0[usize::from(DEAD)]);
        }
        for step in 0..count {
            self.0[usize::from(first + step)] = colour(f32::from(step) / f32::from(count - 1));
        }
    }

    pub(super) fn colours(&self) -> &[Colour] {
        &self.0
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|&Colour(red, green, blue)| [red, green, blue]).collect()
    }
}
