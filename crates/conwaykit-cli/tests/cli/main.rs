//! The command line, run as a user runs it.

mod animate;
mod census;
mod convert;
mod find;
mod golly;
mod period;
mod plane;
mod run;
mod smallest;
mod support;
