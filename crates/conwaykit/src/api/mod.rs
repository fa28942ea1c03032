//! The methods that reach from a value to the engines and the questions above it.

mod advance;
mod analysis;
pub mod patterns;
mod search;
mod soup;
