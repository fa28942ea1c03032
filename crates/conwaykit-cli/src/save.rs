//! Writing a result.
