//! The colours of a picture, each under the index that a canvas stores.

use crate::render::colour::{BLACK, Colour, WHITE};
use crate::render::style::ColourBy;

// The indices that every picture needs come first, so that an unshaded GIF takes two bits a pixel.
pub(crate) const DEAD: u8 = 0;
pub(crate) const LIVE: u8 = 1;
/// Grid lines, and the gaps between the panels of a sheet.
pub(crate) const LINE: u8 = 2;
/// In a GIF, a pixel that the frame before it already has right.
pub(crate) const UNCHANGED: u8 = 3;
const FIRST_SHADE: u8 = 4;
/// The indices for blocks that are partly full. Each takes this many of the 256 shades.
const SHADES_IN_A_COLOUR: u8 = 8;
const SHADE_COLOURS: u8 = u8::MAX / SHADES_IN_A_COLOUR + 1;
/// The indices of text, which smooth its edges into the gap on which it stands.
const FIRST_TEXT: u8 = FIRST_SHADE + SHADE_COLOURS;
const TEXT_COLOURS: u8 = 16;
/// The indices of ages or trails, from the newest to the oldest.
const FIRST_TINT: u8 = FIRST_TEXT + TEXT_COLOURS;
const TINT_COLOURS: u8 = 32;
/// The indices of each surface of a cube, from the nearest to the farthest, and then those of the walls.
const FIRST_CUBE: u8 = FIRST_TINT + TINT_COLOURS;
const DEPTH_COLOURS: u8 = 16;
const FIRST_WALL: u8 = FIRST_CUBE + 4 * DEPTH_COLOURS;
const WALL_COLOURS: u8 = 3;

/// What is new stands out in orange, or in blue where orange would not stand out.
const ORANGE: Colour = Colour(245, 115, 20);
const BLUE: Colour = Colour(30, 130, 240);

/// A part of a cube, each of which catches the light differently.
#[derive(Clone, Copy)]
pub(crate) enum Surface {
    Top,
    Front,
    Side,
    Outline,
}

/// The index for a shade from 0 (empty) to 255 (full).
#[inline]
pub(crate) fn index(shade: u8) -> u8 {
    match shade {
        0 => DEAD,
        255 => LIVE,
        _ => FIRST_SHADE + shade / SHADES_IN_A_COLOUR,
    }
}

/// The index for a pixel that a letter covers from 0 (not at all) to 255 (wholly).
pub(crate) fn text_index(cover: u8) -> u8 {
    FIRST_TEXT + cover / (u8::MAX / TEXT_COLOURS + 1)
}

/// The index for an age, or for the time since a cell died, from 0 (none) to 1 (the most that is told apart).
pub(crate) fn tint_index(time: f32) -> u8 {
    FIRST_TINT + (time * f32::from(TINT_COLOURS - 1)).round() as u8
}

/// The index for a surface at a depth from 0 (the front) up to 1.
pub(crate) fn cube_index(surface: Surface, depth: f32) -> u8 {
    FIRST_CUBE + surface as u8 * DEPTH_COLOURS + ((depth * f32::from(DEPTH_COLOURS)) as u8).min(DEPTH_COLOURS - 1)
}

/// The index for one of the three walls behind cubes.
pub(crate) fn wall_index(wall: usize) -> u8 {
    FIRST_WALL + wall as u8
}

/// The colour of each index.
#[derive(Default)]
pub(crate) struct Palette(pub(crate) Vec<Colour>);

impl Palette {
    /// The palette for squares that stand for 2^`scale` cells a side.
    pub(crate) fn new(dead: Colour, live: Colour, scale: u32) -> Self {
        let mut colours = vec![dead, live, dead.towards(live, 0.13), dead];
        if scale > 0 {
            // The larger the blocks, the emptier they are, so a lone glider needs more help to show.
            let faintest = 0.1 * scale.min(6) as f32;
            let amount = |index: u8| faintest + (1.0 - faintest) * f32::from(index) / f32::from(SHADE_COLOURS);
            colours.extend((0..SHADE_COLOURS).map(|index| dead.towards(live, amount(index))));
        }
        Self(colours)
    }

    /// Adds the indices of text, which has the colour of live cells.
    pub(crate) fn add_text(&mut self) {
        let (gap, live) = (self.0[usize::from(LINE)], self.0[usize::from(LIVE)]);
        self.set_ramp(FIRST_TEXT, TEXT_COLOURS, |amount| gap.towards(live, amount));
    }

    /// Adds the indices of ages, which go from an accent to the live colour, or of trails, which fade from
    /// the accent but stop short of the dead colour.
    pub(crate) fn add_tints(&mut self, by: ColourBy) {
        let (live, dead) = (self.0[usize::from(LIVE)], self.0[usize::from(DEAD)]);
        let accent = if live.distance(ORANGE).min(dead.distance(ORANGE)) < 150 { BLUE } else { ORANGE };
        self.set_ramp(FIRST_TINT, TINT_COLOURS, |time| match by {
            ColourBy::Age => accent.towards(live, time),
            ColourBy::Trail => accent.towards(dead, 0.15 + 0.6 * time),
        });
    }

    /// Adds the indices of cubes, which are lit from above and fade into the distance.
    pub(crate) fn add_cubes(&mut self) {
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
            self.set_ramp(cube_index(surface, 0.0), DEPTH_COLOURS, |depth| colour.towards(dead, 0.45 * depth));
        }
        self.set_ramp(FIRST_WALL, WALL_COLOURS, |wall| dead.towards(front, 0.05 + 0.08 * wall));
    }

    /// The index for a state of this colour. Such indices take the place of tints and cubes. Once they run out,
    /// the nearest colour has to do.
    pub(crate) fn add_state(&mut self, colour: Colour) -> u8 {
        self.0.resize(self.0.len().max(FIRST_TINT.into()), self.0[usize::from(DEAD)]);
        let indices = self.0.iter().enumerate().skip(FIRST_TINT.into());
        match indices.map(|(index, other)| (other.distance(colour), index)).min() {
            Some((distance, index)) if distance == 0 || self.0.len() > u8::MAX.into() => index as u8,
            _ => {
                self.0.push(colour);
                (self.0.len() - 1) as u8
            }
        }
    }

    /// Gives `count` indices from `first` on the colours for amounts from 0 to 1.
    fn set_ramp(&mut self, first: u8, count: u8, colour: impl Fn(f32) -> Colour) {
        let end = usize::from(first + count);
        if self.0.len() < end {
            self.0.resize(end, self.0[usize::from(DEAD)]);
        }
        for step in 0..count {
            self.0[usize::from(first + step)] = colour(f32::from(step) / f32::from(count - 1));
        }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|&Colour(red, green, blue)| [red, green, blue]).collect()
    }
}
