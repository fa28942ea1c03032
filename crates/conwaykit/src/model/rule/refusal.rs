//! Why a text is not a rule in any notation.

use crate::runtime::Error;

pub(super) enum Refusal {
    Malformed(String),
    /// A rule of another family, which reads as "a rule for the hexahedral neighbourhood".
    Family(&'static str),
    /// It is a word, so it can only be the name of a table.
    Name,
}

impl From<&str> for Refusal {
    fn from(cause: &str) -> Self {
        Self::Malformed(cause.into())
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Malformed(cause)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

impl Refusal {
    pub(super) const INVESTIGATOR: Self = Self::Family("one of Golly's Investigator rules");
    pub(super) const TRIANGULAR: Self = Self::Family("a rule of births and survivals for triangular cells");

    pub(super) fn of(self, text: &str) -> Error {
        let shown: String = text.chars().take(100).collect();
        match self {
            Self::Malformed(cause) => Error::invalid(format!("bad rule '{shown}': {cause}")),
            Self::Family(family) => Error::unsupported(format!("'{shown}' is {family}, which is not supported")),
            Self::Name => Error::unsupported(format!("'{shown}' is no known rule, and no name for a rule table")),
        }
    }
}
