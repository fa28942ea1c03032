//! The memory that solvers and solutions share.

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

    /// A lease that can be added to.
    pub(super) fn nothing(self: &Arc<Self>) -> Lease {
        Lease { budget: Arc::clone(self), bytes: 0 }
    }
}

impl Lease {
    /// Another lease on the same budget.
    pub(super) fn sibling(&self) -> Self {
        self.budget.nothing()
    }

    /// Takes `bytes` more, if the budget has them.
    pub(super) fn add(&mut self, bytes: u64) -> bool {
        self.add_within(bytes, self.budget.total)
    }

    /// Takes `bytes` more for something that only saves time, if that leaves room for what is needed.
    pub(super) fn add_if_spare(&mut self, bytes: u64) -> bool {
        self.add_within(bytes, self.budget.total / 4 * 3)
    }

    fn add_within(&mut self, bytes: u64, limit: u64) -> bool {
        let add = |used: u64| used.checked_add(bytes).filter(|&used| used <= limit);
        let is_granted = self.budget.used.fetch_update(Relaxed, Relaxed, add).is_ok();
        if is_granted {
            self.bytes += bytes;
        }
        is_granted
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
