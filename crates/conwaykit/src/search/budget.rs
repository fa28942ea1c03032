//! The memory that solvers share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Budget {
    total: u64,
    used: AtomicU64,
}

/// Bytes taken from a [`Budget`], which go back when this is dropped.
pub(super) struct Lease {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Budget {
    pub(super) fn new(total: u64) -> Arc<Self> {
        Arc::new(Self { total, used: AtomicU64::new(0) })
    }

    /// Takes `bytes`, if the budget has them.
    pub(super) fn lease(self: &Arc<Self>, bytes: u64) -> Option<Lease> {
        self.lease_within(bytes, self.total)
    }

    /// Takes `bytes` for something that only saves time, if that leaves some room.
    pub(super) fn lease_if_spare(self: &Arc<Self>, bytes: u64) -> Option<Lease> {
        self.lease_within(bytes, self.total / 4 * 3)
    }

    fn lease_within(self: &Arc<Self>, bytes: u64, most: u64) -> Option<Lease> {
        let add = |used: u64| used.checked_add(bytes).filter(|&used| used <= most);
        self.used.fetch_update(Relaxed, Relaxed, add).ok()?;
        Some(Lease { budget: Arc::clone(self), bytes })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
