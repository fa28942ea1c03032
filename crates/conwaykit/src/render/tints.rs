//! Colouring cells by their past.

use std::fmt;
use std::str::FromStr;

use super::canvas::Canvas;
use super::colour::{self, DEAD, LINE};
use crate::model::geometry::Area;
use crate::runtime::error::{Error, Result};

/// After this many generations a tint has stopped changing.
pub(super) const LONGEST_MEMORY: u32 = 256;

/// What the colours of a run's pictures tell. It prints as, and parses from, `age` or `trail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColourBy {
    /// How long each cell has lived: it is born orange, and takes 256 generations to reach the live colour.
    Age,
    /// Where cells have been: a cell that dies leaves an orange mark, which fades but never vanishes.
    Trail,
}

impl fmt::Display for ColourBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Age => "age",
            Self::Trail => "trail",
        })
    }
}

impl FromStr for ColourBy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [Self::Age, Self::Trail].into_iter().find(|way| way.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Error::invalid(format!("cells are coloured by age or by trail, not by '{text}'")))
    }
}

/// The past of each square of a canvas.
pub(super) struct Tints {
    by: ColourBy,
    /// The generations recorded so far.
    now: u32,
    /// For ages, when each live square was born; for trails, when each square last lived. 0 is never.
    moments: Vec<u32>,
    /// Every square that has been recorded.
    visited: Area,
    /// The ink for each number of generations since a moment.
    inks: Vec<u8>,
    pub(super) canvas: Canvas,
}

impl Tints {
    /// The bytes that it takes for each square.
    pub(super) const BYTES_A_SQUARE: u128 = 5;

    pub(super) fn new(by: ColourBy, blank: &Canvas) -> Self {
        // Young cells differ most from one another, so the scale is logarithmic.
        let ink = |since: u32| colour::tint_ink((since as f32 + 1.0).ln() / (LONGEST_MEMORY as f32 + 1.0).ln());
        let inks = (0..=LONGEST_MEMORY).map(ink).collect();
        Self { by, now: 0, moments: vec![0; blank.inks.len()], visited: Area::default(), inks, canvas: blank.clone() }
    }

    /// Whether only the last [`LONGEST_MEMORY`] generations matter.
    pub(super) fn forgets(&self) -> bool {
        self.by == ColourBy::Age
    }

    /// Takes in one more generation, whose live squares and those of the last all lie in `area`.
    pub(super) fn record(&mut self, plain: &Canvas, area: Area) {
        self.now = self.now.saturating_add(1);
        self.visited = self.visited.union(area);
        let now = self.now;
        for span in plain.area().rows_of(area) {
            let squares = self.moments[span.clone()].iter_mut().zip(&plain.inks[span]);
            match self.by {
                ColourBy::Age => squares.for_each(|(born, &ink)| *born = birth(*born, is_live(ink), now)),
                ColourBy::Trail => squares.for_each(|(last, &ink)| *last = if is_live(ink) { now } else { *last }),
            }
        }
    }

    /// Brings its canvas up to date with the last generation recorded, and says where that may have changed.
    pub(super) fn paint(&mut self, plain: &Canvas) -> Area {
        for index in plain.area().rows_of(self.visited).flatten() {
            let moment = self.moments[index];
            let since = match self.by {
                _ if moment == 0 => None,
                ColourBy::Age => Some(self.now - moment),
                ColourBy::Trail => (self.now - moment).checked_sub(1),
            };
            self.canvas.inks[index] = match since {
                Some(since) => self.inks[since.min(LONGEST_MEMORY) as usize],
                None => plain.inks[index],
            };
        }
        self.visited
    }
}

fn is_live(ink: u8) -> bool {
    ink != DEAD && ink != LINE
}

fn birth(earlier: u32, is_live: bool, now: u32) -> u32 {
    match (is_live, earlier) {
        (false, _) => 0,
        (true, 0) => now,
        (true, _) => earlier,
    }
}
