//! Rectangles, views, and the ways to turn them. As in Golly, x grows to the right and y downwards.

mod area;
mod orientation;
mod rect;
mod symmetry;
mod view;

pub(crate) use area::Area;
pub use orientation::Orientation;
pub use rect::Rect;
pub(crate) use symmetry::Group;
pub use symmetry::Symmetry;
pub use view::View;
pub(crate) use view::shade;

/// A cell's (x, y).
pub(crate) type Point = (i64, i64);

/// The offsets of the 3×3 block, in reading order.
pub(crate) fn block() -> [Point; 9] {
    std::array::from_fn(|slot| (slot as i64 % 3 - 1, slot as i64 / 3 - 1))
}

/// A size as `30x50`, which is how messages and JSON give it.
pub fn size_text(size: &[usize]) -> String {
    size.iter().map(usize::to_string).collect::<Vec<_>>().join("x")
}
