//! The numbers that users type, and what they are told.

pub mod describe;
pub mod numbers;
pub mod output;
