//! Colouring cells by their past.

use super::canvas::Canvas;
use super::palette::{self, DEAD, LINE};
use crate::model::Area;
use crate::render::style::ColourBy;
use crate::runtime::{Options, Result};

/// After this many generations a tint has stopped changing.
pub(crate) const LONGEST_MEMORY: u32 = 256;

/// The past of each square of a canvas.
pub(crate) struct Tints {
    pub(crate) by: ColourBy,
    /// The generations recorded so far.
    now: u32,
    /// For ages, when each live square was born; for trails, when each square last lived. 0 is never.
    moments: Vec<u32>,
    /// Every square that has been recorded.
    visited: Area,
    /// The index for each number of generations since a moment.
    indices: Vec<u8>,
    pub(crate) canvas: Canvas,
}

impl Tints {
    pub(crate) fn new(by: ColourBy, blank: &Canvas, options: &Options) -> Result<Self> {
        const BYTES_A_SQUARE: u128 = 5;
        options.check_memory(blank.indices.len() as u128 * BYTES_A_SQUARE, format_args!("colouring by {by}"))?;
        // Young cells differ most from one another, so the scale is logarithmic.
        let index = |since: u32| palette::tint_index((since as f32 + 1.0).ln() / (LONGEST_MEMORY as f32 + 1.0).ln());
        let indices = (0..=LONGEST_MEMORY).map(index).collect();
        let moments = vec![0; blank.indices.len()];
        Ok(Self { by, now: 0, moments, visited: Area::default(), indices, canvas: blank.clone() })
    }

    /// Takes in one more generation, whose live squares and those of the last all lie in `area`.
    pub(crate) fn record(&mut self, plain: &Canvas, area: Area) {
        self.now = self.now.saturating_add(1);
        self.visited = self.visited.union(area);
        let now = self.now;
        for span in plain.area().rows_of(area) {
            let squares = self.moments[span.clone()].iter_mut().zip(&plain.indices[span]);
            match self.by {
                ColourBy::Age => squares.for_each(|(born, &index)| *born = birth(*born, is_live(index), now)),
                ColourBy::Trail => squares.for_each(|(last, &index)| *last = if is_live(index) { now } else { *last }),
            }
        }
    }

    /// Brings its canvas up to date with the last generation recorded, and says where that may have changed.
    pub(crate) fn paint(&mut self, plain: &Canvas) -> Area {
        for index in plain.area().rows_of(self.visited).flatten() {
            let moment = self.moments[index];
            let since = match self.by {
                _ if moment == 0 => None,
                ColourBy::Age => Some(self.now - moment),
                ColourBy::Trail => (self.now - moment).checked_sub(1),
            };
            self.canvas.indices[index] = match since {
                Some(since) => self.indices[since.min(LONGEST_MEMORY) as usize],
                None => plain.indices[index],
            };
        }
        self.visited
    }
}

fn is_live(index: u8) -> bool {
    index != DEAD && index != LINE
}

fn birth(earlier: u32, is_live: bool, now: u32) -> u32 {
    match (is_live, earlier) {
        (false, _) => 0,
        (true, 0) => now,
        (true, _) => earlier,
    }
}
