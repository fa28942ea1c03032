//! What threads share values through. The model tests in `tests/loom` put loom's own in place of this module.

pub(crate) use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence};
pub(crate) use std::sync::{Condvar, Mutex};
use std::sync::{MutexGuard, PoisonError};

/// Locks a mutex even if a thread has panicked with it: that panic is reported where the thread is joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
