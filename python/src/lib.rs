//! The extension module behind the `conwaykit` Python package.
//!
//! This layer only converts. Names, defaults, argument checks and documentation are in the Python
//! modules beside it, and `_native.pyi` gives the types.

mod analysis;
mod arrays;
mod buffer;
mod error;
mod explorer;
mod files;
mod grid;
mod half;
mod integer;
mod json;
mod ledger;
mod pattern;
mod pictures;
mod rule;
mod search;
mod topology;
mod universe;
mod widths;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    use crate::error::OrRaise;
    #[pymodule_export]
    use crate::{
        analysis::{find_rules, identify, matches, objects, rule_range, transitions},
        arrays::{Stack, memory_budget},
        explorer::Bridge,
        files::{builtin, builtins, load, read, save, write},
        grid::Grid,
        ledger::{Ledger, merge_census, merge_ships, merge_soups, motion, run_part},
        pattern::Pattern,
        pictures::{Style, animation, animation_format, colour, picture, save_trace, trace},
        rule::Rule,
        search::{Search, Target},
        universe::Universe,
        widths::{smallest, widths},
        work::{Meter, Total, Work},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn cpu_level() -> PyResult<&'static str> {
        conwaykit::check_environment().or_raise()?;
        Ok(conwaykit::Options::new().cpu_level())
    }

    /// Runs the command line and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| conwaykit_cli::main(args))
    }
}
