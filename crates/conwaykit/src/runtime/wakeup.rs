//! Where threads sleep until another has news for them.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::runtime::progress::{TICK, look_if_due};
use crate::runtime::sync::{AtomicU64, Condvar, Mutex, fence, lock};

/// Kinds of news, one to a bit.
pub(crate) type Topics = u64;
pub(crate) const ANY_TOPIC: Topics = Topics::MAX;

/// News that nobody sleeps for costs one fence and one load, so it may be sent from a busy loop.
#[derive(Default)]
pub(crate) struct Wakeup {
    awaited: AtomicU64,
    mutex: Mutex<()>,
    sleepers: Condvar,
}

impl Wakeup {
    /// Sleeps until there is news of these topics, unless it has come already. It may also wake for no reason.
    pub(crate) fn sleep_unless(&self, topics: Topics, is_ready: impl FnOnce() -> bool) {
        let guard = lock(&self.mutex);
        self.awaited.fetch_or(topics, Relaxed);
        // With the other fence: either this thread sees the news, or the sender sees that it is awaited.
        fence(SeqCst);
        if !is_ready() {
            drop(self.sleepers.wait_timeout(guard, TICK));
            look_if_due();
        }
    }

    /// Wakes the sleepers if any awaits these topics. The news itself must have been stored first.
    #[inline]
    pub(crate) fn send(&self, topics: Topics) {
        fence(SeqCst);
        if self.awaited.load(Relaxed) & topics != 0 {
            let _guard = lock(&self.mutex);
            self.awaited.store(0, Relaxed);
            self.sleepers.notify_all();
        }
    }
}
