//! A square of four quarters, and what is known of it.
//!
//! Its quarters never change once other threads can find it. Anything else that is stored is a pure
//! function of them, so threads that race to store it store the same.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::model::pattern::tree::{EMPTY, Id, Quad};
use crate::runtime::memory::Record;

/// Stands for a future that has not been worked out.
pub(super) const UNKNOWN: Id = Id::MAX;
/// Stands for one that some thread is working out.
pub(super) const CLAIMED: Id = Id::MAX - 1;

/// How far on a future lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Span {
    /// As many generations as the square can tell.
    Full,
    /// The fewer generations that this stamp stands for. No step has the stamp 0.
    Partial(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub(super) &'a Record);

#[inline(always)]
fn stamped(stamp: u32, future: Id) -> u64 {
    u64::from(stamp) << 32 | u64::from(future)
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn halves(self) -> [u64; 2] {
        [self.0.words[0].load(Relaxed), self.0.words[1].load(Relaxed)]
    }

    #[inline(always)]
    pub(super) fn quad(self) -> Quad {
        bytemuck::cast(self.halves())
    }

    /// Makes it a square of which nothing is known.
    #[inline(always)]
    pub(super) fn reset(self, quad: Quad) {
        let [north, south] = bytemuck::cast(quad);
        for (word, value) in self.0.words.iter().zip([north, south, 0]) {
            word.store(value, Relaxed);
        }
        self.0.halves[0].store(UNKNOWN, Relaxed);
        self.0.halves[1].store(EMPTY, Relaxed);
    }

    /// The middle after a span, or [`UNKNOWN`] or [`CLAIMED`].
    #[inline(always)]
    pub(super) fn future(self, span: Span) -> Id {
        match span {
            Span::Full => self.0.halves[0].load(Acquire),
            Span::Partial(wanted) => {
                let (stamp, future) = self.partial();
                if stamp == wanted { future } else { UNKNOWN }
            }
        }
    }

    /// The stamp and the future of whichever partial span it knows.
    #[inline(always)]
    pub(super) fn partial(self) -> (u32, Id) {
        let word = self.0.words[2].load(Acquire);
        ((word >> 32) as u32, word as Id)
    }

    #[inline(always)]
    pub(super) fn remember(self, span: Span, future: Id) {
        match span {
            Span::Full => self.0.halves[0].store(future, Release),
            Span::Partial(stamp) => self.0.words[2].store(stamped(stamp, future), Release),
        }
    }

    /// Takes on an unknown future, and says whether this thread was the first to.
    #[inline(always)]
    pub(super) fn claim(self, span: Span) -> bool {
        match span {
            Span::Full => self.0.halves[0].compare_exchange(UNKNOWN, CLAIMED, Relaxed, Relaxed).is_ok(),
            Span::Partial(wanted) => {
                let (stamp, future) = self.partial();
                let (old, new) = (stamped(stamp, future), stamped(wanted, CLAIMED));
                (stamp != wanted || future == UNKNOWN)
                    && self.0.words[2].compare_exchange(old, new, Relaxed, Relaxed).is_ok()
            }
        }
    }

    /// What [`streams`](super::streams) has found out about it, or [`EMPTY`] for nothing yet.
    #[inline(always)]
    pub(super) fn traffic(self) -> Id {
        self.0.halves[1].load(Acquire)
    }

    #[inline(always)]
    pub(super) fn set_traffic(self, traffic: Id) {
        self.0.halves[1].store(traffic, Release);
    }
}
