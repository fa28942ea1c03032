//! Machine code for a rule that is known only at run time.
//!
//! [`compiler`] decides when a rule has earned it, [`synthesis`] searches for a small circuit, and
//! [`machine`] writes that circuit as vector instructions.

mod compiler;
mod machine;
mod synthesis;

pub(super) use compiler::Compiler;
pub(crate) use machine::Code;
