//! Why a text is not a rule in any notation.

use crate::runtime::Error;

pub(super) enum Refusal {
    Malformed(String),
    /// A rule of another family, which reads as "a rule for the hexahedral neighbourhood".
    Family(&'static str),
    /// It is a word, so it can only be the name of a table.
    Name,
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self::Malformed(cause.into())
    }
}

impl Refusal {
    pub(super) const INVESTIGATOR: Self = Self::Family("one of Golly's Investigator rules");
    pub(super) const TRIANGULAR: Self = Self::Family("a rule for triangular cells");

    pub(super) fn of(self, text: &str) -> Error {
        let shown: String = text.chars().take(100).collect();
        match self {
            Self::Malformed(cause) => Error::invalid(format!("bad rule '{shown}': {cause}")),
            Self::Family(family) => Error::unsupported(format!("'{shown}' is {family}, which is not supported")),
            Self::Name => Error::unsupported(format!("'{shown}' is no known rule, and no name for a rule table")),
        }
    }
}
