//! The options of pictures.
