//! The endless plane, and the tubes and strips that are endless one way.
//!
//! A [`Pattern`] is a value whose cells lie in an immutable quadtree. An engine copies them into a
//! form of its own, and hands back a new pattern when asked.

pub(crate) mod background;
pub(crate) mod band;
mod canvas;
mod convert;
mod geometry;
mod hashlife;
mod patches;
mod pattern;
mod planes;
mod soup;
#[cfg(test)]
mod testing;
mod tiles;
mod tree;

pub(crate) use canvas::Canvas;
pub(crate) use geometry::shade;
pub use geometry::{Mirror, Rect, View};
pub(crate) use hashlife::{HashLife, Limits, Samples};
pub(crate) use patches::Patches;
pub use pattern::Pattern;
pub(crate) use planes::{StateCanvas, state_runs};
pub use soup::SoupSymmetry;
pub(crate) use soup::{SOUP_PREFIX, SoupRows};
pub(crate) use tiles::Tiles;
pub(crate) use tree::{MAX_LEVEL, Run, Square};
