//! Which grids hold an oscillator.
//!
//! [`Widths`] finds every number of columns, without bound, at which a grid of so many rows has a cycle of some
//! period. [`Smallest`](crate::jobs::census::Smallest) finds the fewest. Each question is put to whichever is soonest of a
//! census, a search, and a graph of the columns that may stand side by side.

mod columns;
mod find;
mod limits;
mod one_width;
mod progression;
mod setting;
pub(crate) mod smallest;
mod widths;
mod witness;

pub use smallest::{Answer, Oscillator, Smallest};
pub use widths::{Family, WidthSet, WidthTable, Widths};
