//! HashLife's lock-free store under loom, which tries the orders in which two threads can run, and the
//! stale values that they can read.
//!
//! The library's own source files are compiled here, with [`runtime`] and [`model`] in place of what they import.
#![allow(dead_code)]

#[path = "../../crates/conwaykit/src/engine/hashlife/index.rs"]
mod index;
#[path = "../../crates/conwaykit/src/engine/hashlife/node.rs"]
mod node;
#[path = "../../crates/conwaykit/src/engine/hashlife/offers.rs"]
mod offers;
#[path = "../../crates/conwaykit/src/runtime/wakeup.rs"]
mod wakeup;

mod runtime {
    pub(crate) use crate::wakeup;

    pub mod progress {
        pub const TICK: std::time::Duration = std::time::Duration::MAX;
        pub fn look_if_due() {}
    }

    pub mod sync {
        pub use loom::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence};
        pub use loom::sync::{Condvar, Mutex};

        pub fn lock<T>(mutex: &Mutex<T>) -> loom::sync::MutexGuard<'_, T> {
            mutex.lock().unwrap()
        }
    }

    pub mod threads {
        /// Every wait goes straight to sleep, where a lost wake-up shows as a deadlock.
        pub fn poll_briefly<T>(_spins: u32, _ready: impl FnMut() -> Option<T>) -> Option<T> {
            None
        }
    }

    pub mod memory {
        pub struct Shared<T>(Vec<T>);

        impl<T: Default> Shared<T> {
            pub fn new(length: usize) -> super::Result<Self> {
                Ok(Self((0..length).map(|_| T::default()).collect()))
            }
        }

        impl<T> std::ops::Deref for Shared<T> {
            type Target = [T];

            fn deref(&self) -> &[T] {
                &self.0
            }
        }
    }

    pub type Result<T> = std::result::Result<T, std::convert::Infallible>;

    pub mod simd {
        pub fn prefetch<T>(_: &T) {}
    }
}

mod model {
    pub mod pattern {
        pub mod tree {
            pub type Id = u32;
            pub type Quad = [Id; 4];
            pub const EMPTY: Id = 0;
        }
    }
}

use std::sync::Arc;

use index::Slots;
use model::pattern::tree::{EMPTY, Id, Quad};
use node::{CLAIMED, NODE_WORDS, Node, Span, UNKNOWN};
use offers::{Offers, Task};
use runtime::sync::{AtomicU32, AtomicU64};

/// Every square has this hash, so that all compete for the same slots.
const HASH: u64 = 1;
const SPANS: [Span; 2] = [Span::Full, Span::Partial(7)];
const LEVEL: u32 = 9;
/// A square that is there before the threads start.
const OLD: Id = 3;
const QUAD: Quad = [5, 6, 7, 8];

struct Store {
    slots: [AtomicU32; 4],
    nodes: [[AtomicU64; NODE_WORDS]; 4],
    offers: Offers,
}

impl Store {
    fn node(&self, id: Id) -> Node<'_> {
        Node(&self.nodes[id as usize])
    }

    fn slots(&self) -> Slots<'_> {
        Slots::new(&self.slots, true)
    }

    /// As `Finder::find`, for a thread that has reserved the number `new`.
    fn find(&self, quad: Quad, new: Id) -> Id {
        self.slots().find_or_add(HASH, |id| self.node(id).quad() == quad, new, || self.node(new).reset(quad))
    }
}

/// Runs `work` on threads 1 and 2, and checks the store and their results, in every possible way.
fn race<T: Send + 'static>(
    work: impl Fn(&Store, Id) -> T + Copy + Send + Sync + 'static,
    check: impl Fn(&Store, [T; 2]) + Send + Sync + 'static,
) {
    loom::model(move || {
        let store = Arc::new(Store { slots: Default::default(), nodes: Default::default(), offers: Offers::new(2) });
        store.node(OLD).reset([1; 4]);
        let theirs = Arc::clone(&store);
        let other = loom::thread::spawn(move || work(&theirs, 2));
        check(&store, [work(&store, 1), other.join().unwrap()]);
    });
}

#[test]
fn a_square_that_two_threads_add_gets_one_number() {
    race(|store, thread| store.find(QUAD, thread), |_, [first, second]| assert_eq!(first, second));
}

#[test]
fn squares_with_one_hash_are_both_kept() {
    race(
        |store, thread| store.find([thread; 4], thread),
        |store, ids| assert_eq!([ids, [1, 2].map(|thread| store.find([thread; 4], OLD))], [[1, 2]; 2]),
    );
}

#[test]
fn a_guess_never_names_a_square_that_is_half_written() {
    let work = |store: &Store, thread| {
        let id = if thread == 1 { store.find(QUAD, thread) } else { store.slots().guess(HASH) };
        assert!(id == EMPTY || (store.node(id).quad(), store.node(id).future(Span::Full)) == (QUAD, UNKNOWN));
    };
    race(work, |_, _| {});
}

#[test]
fn one_thread_claims_a_future_and_the_other_wakes_to_find_it_whole() {
    for span in SPANS {
        let work = move |store: &Store, thread: Id| {
            let (worker, node) = (store.offers.worker(thread as usize - 1), store.node(OLD));
            let has_claimed = node.claim(span);
            if has_claimed {
                node.remember(span, store.find(QUAD, thread));
                worker.finish(LEVEL);
            }
            while node.future(span) >= CLAIMED {
                worker.wait(LEVEL, || node.future(span) < CLAIMED);
            }
            assert_eq!(store.node(node.future(span)).quad(), QUAD);
            // Leaving would wake the other thread, and so hide a lost wake-up.
            std::mem::forget(worker);
            has_claimed
        };
        race(work, |_, [first, second]| assert_ne!(first, second));
    }
}

#[test]
fn traffic_is_found_whole_and_never_undoes_a_claim() {
    let work = |store: &Store, thread| {
        let node = store.node(OLD);
        if thread == 1 {
            return node.set_traffic(store.find(QUAD, thread));
        }
        assert!(node.claim(Span::Full) && node.future(Span::Full) == CLAIMED);
        node.remember(Span::Full, OLD);
        let traffic = node.traffic();
        assert!(traffic == EMPTY || store.node(traffic).quad() == QUAD);
    };
    // Loom leaves a store unordered with a racing compare-and-swap, so it cannot show which of the two stays.
    race(work, |store, _| assert_ne!(store.node(OLD).future(Span::Full), UNKNOWN));
}

#[test]
fn an_offer_wakes_an_idle_thread_which_finds_its_squares_whole() {
    let work = |store: &Store, thread: Id| {
        let (mut worker, mut ids) = (store.offers.worker(thread as usize - 1), Vec::new());
        if thread == 1 {
            let task = Task { level: LEVEL, span: Span::Full, is_layered: false };
            assert!(worker.offer(task, &[store.find(QUAD, thread)]));
        } else {
            while worker.take(u32::MAX, &mut ids).is_none() {
                worker.wait(u32::MAX, || false);
                loom::thread::yield_now();
            }
            assert_eq!(store.node(ids[0]).quad(), QUAD);
        }
        std::mem::forget(worker);
    };
    race(work, |_, _| {});
}

#[test]
fn a_thread_that_leaves_wakes_the_rest() {
    let work = |store: &Store, thread: Id| {
        let worker = store.offers.worker(thread as usize - 1);
        while thread == 2 && !worker.is_dismissed() {
            worker.wait(LEVEL, || false);
        }
    };
    race(work, |_, _| {});
}
