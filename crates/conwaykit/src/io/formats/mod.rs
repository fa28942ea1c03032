//! The formats that have a definition.

pub(super) mod apgcode;
pub(super) mod attached;
pub(super) mod dblife;
pub(super) mod life;
pub(super) mod macrocell;
pub(super) mod mcell;
pub(crate) mod npy;
pub(super) mod pixels;
pub(super) mod plaintext;
pub(super) mod rle;
pub(super) mod rle3;
pub(super) mod rle_lines;
pub(super) mod rows;
mod run_writer;
pub(super) mod runs;
pub(super) mod script;
mod sinks;
pub(super) mod symbols;
mod trailer;
pub(crate) mod wechsler;
