//! The `conwaykit` command.
