//! The methods that reach from a value to the engines and the questions above it.

mod analysis;
mod pattern;
pub mod patterns;
