//! Every state of a small grid.
