//! Cells under a rule, on any topology.
