//! The `conwaykit` binary.

fn main() {}
