//! The built-in patterns.
//!
//! ```
//! let gun = conwaykit::patterns::get("gosper-gun").unwrap();
//! assert_eq!(gun.universe.population(), 36u8.into());
//! ```

use crate::io::{Document, Overrides, built_in};
use crate::runtime::Options;

pub use built_in::BuiltIn;

/// Every built-in pattern.
pub fn all() -> &'static [BuiltIn] {
    built_in::ALL
}

/// The common objects, whose names [`get`] takes too. The description of each is its apgcode.
pub fn objects() -> Vec<BuiltIn> {
    built_in::objects().collect()
}

/// The pattern with this name, whatever its case and hyphens.
pub fn get(name: &str) -> Option<Document> {
    built_in::find(name)?.read(&Overrides::default(), &Options::new()).ok()
}
