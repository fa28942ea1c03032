//! What becomes of a pattern: its cycle, its objects, and their names.
//!
//! `finite` and `endless` find the cycle of a whole universe on the engines. The rest works on lists
//! of cells, from the bottom up:
//!
//! | Modules | Job |
//! |---|---|
//! | `cells`, `stepper`, `influence` | stepping small groups, and tracing which cells affect which |
//! | `orbit`, `contact` | things that repeat, and when they come near one another |
//! | `split`, `parts` | from a group that repeats, or from any pattern, to objects |
//! | `watch`, `ash`, `lifespan` | running a pattern until it is proved to have settled |
//! | `series`, `source` | proving that it is a gun, a puffer or a rake |
//! | `identity`, `statistics`, `motion`, `words` | the whole verdict |
//! | `flat`, `objects`, `matching` | a pattern's objects and parts as it stands |

mod apgcode;
pub(crate) mod ash;
pub(crate) mod cells;
pub(crate) mod contact;
mod endless;
mod fate;
mod finite;
mod flat;
mod identity;
mod influence;
mod lifespan;
mod matching;
mod motion;
pub(crate) mod names;
mod objects;
pub(crate) mod orbit;
mod parts;
mod repeat;
mod series;
mod source;
pub(crate) mod split;
mod statistics;
pub(crate) mod staying;
pub(crate) mod stepper;
#[cfg(test)]
mod tests;
mod watch;
pub(crate) mod wechsler;
mod words;

pub use fate::{Fate, Kind};
pub use identity::{Identity, Seen};
pub use matching::{Match, Matching};
pub use objects::{Object, Objects};
pub use statistics::Statistics;
