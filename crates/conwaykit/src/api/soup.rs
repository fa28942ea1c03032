//! Opening a soup by its name.

use crate::io::soup_name;
use crate::model::{Pattern, Rule};
use crate::runtime::{Options, Result};

impl Pattern {
    /// A soup, under Life, with its top left at (0, 0). The name is any that a [search](crate::soups) gives, with or
    /// without its `soup:`. For Catagolue's soups it is their text, such as `k_test0`, or a symmetry and the text, such
    /// as `D8_1/k_test0`.
    ///
    /// ```
    /// let soup = conwaykit::Pattern::soup("k_test0")?;
    /// assert_eq!(soup.evolve(335u32)?.population(), 31u8.into());
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn soup(name: &str) -> Result<Self> {
        Self::soup_under(name, Rule::life())
    }

    /// The same under another rule.
    pub fn soup_under(name: &str, rule: Rule) -> Result<Self> {
        soup_name::open(name, &rule, &Options::new())?.with_rule(rule)
    }
}
