//! From cells to a canvas of coloured squares.

pub(super) mod canvas;
pub(super) mod cubes;
pub(super) mod face;
mod hexagons;
pub(super) mod layout;
pub(super) mod palette;
pub(super) mod scene;
mod sheet;
pub(super) mod subject;
pub(super) mod text;
pub(super) mod tints;
