//! The things that stand in a pattern now. The work is done on lists of cells, from the bottom up:
//!
//! | Modules | Job |
//! |---|---|
//! | `cells`, `stepper`, `influence` | stepping small groups, and tracing which cells affect which |
//! | `orbit`, `contact` | things that repeat, and when they come near one another |
//! | `split`, `parts` | from a group that repeats, or from any pattern, to objects |
//! | `unrolled`, `list`, `matching`, `ash_box` | the questions that users ask |

pub(crate) mod ash_box;
pub(super) mod cells;
pub(super) mod contact;
pub(super) mod influence;
pub(crate) mod list;
pub(crate) mod matching;
pub(super) mod orbit;
pub(super) mod parts;
pub(crate) mod split;
pub(super) mod stepper;
mod unrolled;
