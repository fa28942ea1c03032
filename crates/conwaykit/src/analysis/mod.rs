//! What a pattern turns into.
