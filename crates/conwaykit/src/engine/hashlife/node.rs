//! A square of four quarters, and what is known of it.
//!
//! Its quarters never change once other threads can find it. Anything else that is stored is a pure
//! function of them, so threads that race to store it store the same.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::model::pattern::tree::{EMPTY, Id, Quad};
use crate::runtime::sync::AtomicU64;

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

/// Half a line of the cache: two words of quarters, and one for each kind of future.
pub(super) const NODE_WORDS: usize = 4;
/// Each of these words has a future in its low half. Above it is the stamp, or the traffic.
const PARTIAL: usize = 2;
const FULL: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub(super) &'a [AtomicU64; NODE_WORDS]);

#[inline(always)]
fn packed(high: u32, future: Id) -> u64 {
    u64::from(high) << 32 | u64::from(future)
}

#[inline(always)]
fn unpacked(word: u64) -> (u32, Id) {
    ((word >> 32) as u32, word as Id)
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn halves(self) -> [u64; 2] {
        [self.0[0].load(Relaxed), self.0[1].load(Relaxed)]
    }

    #[inline(always)]
    pub(super) fn quad(self) -> Quad {
        bytemuck::cast(self.halves())
    }

    /// Makes it a square of which nothing is known.
    #[inline(always)]
    pub(super) fn reset(self, quad: Quad) {
        let [north, south] = bytemuck::cast(quad);
        for (word, value) in self.0.iter().zip([north, south, 0, packed(EMPTY, UNKNOWN)]) {
            word.store(value, Relaxed);
        }
    }

    /// The middle after a span, or [`UNKNOWN`] or [`CLAIMED`].
    #[inline(always)]
    pub(super) fn future(self, span: Span) -> Id {
        match span {
            Span::Full => self.0[FULL].load(Acquire) as Id,
            Span::Partial(wanted) => {
                let (stamp, future) = self.partial();
                if stamp == wanted { future } else { UNKNOWN }
            }
        }
    }

    /// Whether any future of it is known.
    pub(super) fn has_future(self) -> bool {
        let (stamp, partial) = self.partial();
        self.future(Span::Full) < CLAIMED || (stamp != 0 && partial < CLAIMED)
    }

    /// The stamp and the future of whichever partial span it knows.
    #[inline(always)]
    pub(super) fn partial(self) -> (u32, Id) {
        unpacked(self.0[PARTIAL].load(Acquire))
    }

    /// Traffic that another thread sets at the same moment may be lost, and is then worked out again.
    #[inline(always)]
    pub(super) fn remember(self, span: Span, future: Id) {
        match span {
            Span::Full => self.0[FULL].store(packed(self.traffic(), future), Release),
            Span::Partial(stamp) => self.0[PARTIAL].store(packed(stamp, future), Release),
        }
    }

    /// Takes on an unknown future, and says whether this thread was the first to.
    #[inline(always)]
    pub(super) fn claim(self, span: Span) -> bool {
        let claimed = |word| match (span, unpacked(word)) {
            (Span::Full, (traffic, future)) => (future == UNKNOWN).then_some(packed(traffic, CLAIMED)),
            (Span::Partial(wanted), (stamp, future)) => {
                (stamp != wanted || future == UNKNOWN).then_some(packed(wanted, CLAIMED))
            }
        };
        self.0[if span == Span::Full { FULL } else { PARTIAL }].fetch_update(Relaxed, Relaxed, claimed).is_ok()
    }

    /// What [`streams`](super::streams) has found out about it, or [`EMPTY`] for nothing yet.
    #[inline(always)]
    pub(super) fn traffic(self) -> Id {
        unpacked(self.0[FULL].load(Acquire)).0
    }

    #[inline(always)]
    pub(super) fn set_traffic(self, traffic: Id) {
        let _ = self.0[FULL].fetch_update(Release, Relaxed, |word| Some(packed(traffic, word as Id)));
    }
}
