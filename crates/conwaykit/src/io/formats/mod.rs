//! The formats that have a definition.

pub(super) mod apgcode;
pub(super) mod attached;
pub(super) mod coordinates;
pub(super) mod life105;
pub(super) mod macrocell;
pub(super) mod mcell;
pub(crate) mod npy;
pub(super) mod picture;
pub(super) mod rle;
pub(super) mod rle3;
pub(super) mod runs;
pub(super) mod sequel;
pub(super) mod suffix;
pub(crate) mod wechsler;
pub(super) mod xlife;
