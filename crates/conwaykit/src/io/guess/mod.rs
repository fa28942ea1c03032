//! Home-made files, whose layout has to be worked out.

pub(super) mod drawing;
pub(super) mod emoji;
pub(super) mod fields;
pub(super) mod lists;
pub(super) mod prose;
pub(super) mod recognise;
pub(super) mod rows;
pub(super) mod sizes;
pub(super) mod table;
