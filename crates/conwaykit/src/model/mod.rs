//! Values: rules, edges, geometry and cells, with no engine.

pub(crate) mod boundary;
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

// The names that most files above need.
pub(crate) use boundary::Boundary;
pub(crate) use geometry::{Area, Orientation, Point, Rect, Symmetry, View};
pub(crate) use grid::Grid;
pub(crate) use pattern::Pattern;
pub(crate) use rule::{Binary, Family, Rule};
pub(crate) use topology::{Edges, Topology};
pub(crate) use universe::Universe;
