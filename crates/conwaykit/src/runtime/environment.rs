//! The environment variables that the library reads, each of them once.

use std::env;
use std::sync::LazyLock;

use crate::runtime::error::{Error, Result};
use crate::runtime::simd::Level;

static ALLOWS_JIT: LazyLock<Result<bool>> =
    LazyLock::new(|| match env::var_os("CONWAYKIT_JIT").unwrap_or_default().to_string_lossy().trim() {
        "" | "1" => Ok(true),
        "0" => Ok(false),
        other => {
            Err(Error::invalid(format!("CONWAYKIT_JIT is '{other}': use 0 to forbid machine code, or 1 to allow it")))
        }
    });

/// Refuses a `CONWAYKIT_CPU` that names no level of this CPU, and a `CONWAYKIT_JIT` that is neither 0 nor 1.
/// Making a grid, and starting an engine or a job, do so too.
pub fn check_environment() -> Result<()> {
    Level::requested().clone()?;
    ALLOWS_JIT.clone()?;
    Ok(())
}

/// Whether rules may be given machine code at run time.
pub(crate) fn allows_jit() -> bool {
    matches!(*ALLOWS_JIT, Ok(true))
}
