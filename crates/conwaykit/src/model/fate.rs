//! The answer to "what does this settle into?". Every finder of cycles gives it, or takes its kinds from it.

use serde::Serialize;

use crate::runtime::json;

/// The cycle that a grid or a pattern falls into. It serialises as the command's JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fate {
    /// The generations before the cycle is entered.
    pub transient: u64,
    /// The generations in the cycle.
    pub period: u64,
    /// How far right and down the pattern moves in a period. It is zero on a finite grid.
    #[serde(serialize_with = "json::step")]
    pub displacement: (i64, i64),
    /// The sort of thing that the cycle is.
    pub kind: Kind,
    /// Catagolue's name for the cycle, such as `xq4_153`. Only two-state patterns on the plane have one.
    pub apgcode: Option<String>,
}

/// The sort of thing that a pattern ends as. It prints as `empty`, `still-life`, `oscillator`,
/// `spaceship`, `ash`, `gun`, `puffer` or `rake`. A [`Fate`] has only the first four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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

impl Kind {
    /// The kind of a cycle. `is_empty` is whether some generation of it has no live cell.
    #[inline]
    pub(crate) fn of_cycle(period: u64, displacement: (i64, i64), is_empty: bool) -> Self {
        match period {
            _ if displacement != (0, 0) => Self::Spaceship,
            1 if is_empty => Self::Empty,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }
}

impl Fate {
    /// A fate with no apgcode. `is_empty` is as for [`Kind::of_cycle`].
    #[inline]
    pub(crate) fn new(transient: u64, period: u64, displacement: (i64, i64), is_empty: bool) -> Self {
        Self { transient, period, displacement, kind: Kind::of_cycle(period, displacement, is_empty), apgcode: None }
    }

    /// Whether a search with this limit reports it, which is if the transient and the period together are no more.
    pub(crate) fn is_within(&self, limit: u64) -> bool {
        self.transient.saturating_add(self.period) <= limit
    }
}
