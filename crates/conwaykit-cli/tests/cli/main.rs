//! The command line, run as a user runs it.

mod animate;
mod census;
mod convert;
mod edges;
mod find;
mod golly;
mod identify;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod outputs;
mod period;
mod plane;
#[cfg(target_os = "linux")]
mod rescue;
mod rules;
mod run;
mod ships;
mod smallest;
mod soups;
mod states;
mod support;
mod widths;
mod wild;
