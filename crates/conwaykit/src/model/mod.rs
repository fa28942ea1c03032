//! Values: rules, edges, geometry and cells, with no engine.

pub(crate) mod fate;
pub(crate) mod geometry;
pub(crate) mod grid;
pub(crate) mod lazy_marks;
mod marks;
pub(crate) mod pattern;
pub(crate) mod recipe;
pub(crate) mod rule;
pub(crate) mod topology;
pub(crate) mod universe;
