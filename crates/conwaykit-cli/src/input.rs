//! Naming a pattern on the command line.
