//! Patterns to order, or a proof that there are none.
//!
//! A [`Search`] is turned into a variable for each cell at each generation. Backtracking and a SAT
//! solver race on that, since either can be a hundred times faster than the other, while probes try
//! the smaller and the symmetric parts of the box. Where there is a [`Target`], a third solver joins them,
//! which only guesses. Whatever they find is run on the engine before it is believed.
//! On a very small grid, [`Search::run`] turns to a census if that is sooner.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::search::{Search, Verdict};
//!
//! let glider = Search::spaceship(&[4, 4], 4, (1, 1)).run(&Options::new())?;
//! assert_eq!(glider.solutions[0].cells.population(), 5);
//! assert_eq!(Search::oscillator(&[4, 4], 3).run(&Options::new())?.result, Verdict::None);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod background;
mod backtrack;
mod breaking;
mod budget;
mod cells;
mod checking;
mod model;
mod outcome;
mod problem;
mod request;
mod reverse;
mod rules;
#[cfg(feature = "sat")]
mod sat;
pub(crate) mod scheduler;
pub(crate) mod ships;
mod solutions;
mod solver;
mod stator;
mod sweep;
mod target;
mod template;
#[cfg(test)]
mod tests;
pub(crate) mod widths;

pub use outcome::{Outcome, Solution, Verdict};
pub use request::{Goal, Method, Search};
pub use rules::{FoundRule, RuleOutcome, RuleSearch};
pub use target::Target;
pub use template::Template;
