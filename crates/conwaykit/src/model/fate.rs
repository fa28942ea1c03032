//! The answer to "what does this settle into?".

use std::fmt;

/// The cycle that a grid or a pattern falls into.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fate {
    /// The generations before the cycle is entered.
    pub transient: u64,
    /// The generations in the cycle.
    pub period: u64,
    /// How far right and down the pattern moves in a period. It is zero on a finite grid.
    pub displacement: (i64, i64),
    /// The sort of thing that the cycle is.
    pub kind: Kind,
    /// Catagolue's name for the cycle, such as `xq4_153`. Only two-state patterns on the plane have one.
    pub apgcode: Option<String>,
}

/// The sort of thing that a pattern ends as. It prints as `empty`, `still-life`, `oscillator`,
/// `spaceship`, `ash`, `gun`, `puffer` or `rake`. A [`Fate`] has only the first four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No cell is alive, now or later.
    Empty,
    /// Nothing changes.
    StillLife,
    /// The cells return to where they were.
    Oscillator,
    /// The cells return somewhere else.
    Spaceship,
    /// Several objects that never affect one another again, escaping ships included.
    Ash,
    /// A source of ships that stays where it is.
    Gun,
    /// A source that moves, and leaves objects that stay, with or without ships.
    Puffer,
    /// A source that moves, and makes only ships.
    Rake,
}

impl Fate {
    /// A fate with no apgcode. `is_empty` is whether some generation of the cycle has no live cell.
    pub(crate) fn new(transient: u64, period: u64, displacement: (i64, i64), is_empty: bool) -> Self {
        let kind = match period {
            _ if displacement != (0, 0) => Kind::Spaceship,
            1 if is_empty => Kind::Empty,
            1 => Kind::StillLife,
            _ => Kind::Oscillator,
        };
        Self { transient, period, displacement, kind, apgcode: None }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "empty",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Ash => "ash",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
        })
    }
}
