//! Patterns to order.
