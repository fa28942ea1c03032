//! The endless plane, and the tubes and strips that are endless one way.
//!
//! A [`Pattern`] is a value whose cells lie in an immutable quadtree. An engine copies them into a
//! form of its own, and hands back a new pattern when asked.

pub(crate) mod background;
pub(crate) mod band;
mod canvas;
mod convert;
pub(crate) mod planes;
mod soup;
pub(crate) mod tree;
mod value;

pub(crate) use canvas::Canvas;
pub(crate) use planes::{StateCanvas, state_runs};
pub(crate) use soup::{Recipe, SOUP_PREFIX};
pub(crate) use tree::{MAX_LEVEL, Run, Square};
pub use value::Pattern;
