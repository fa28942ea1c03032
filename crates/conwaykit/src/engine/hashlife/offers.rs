//! How threads find work.
//!
//! Each thread has a post on which it may offer some squares that it will need. An offer is only a
//! hint: whoever starts on a square claims it first, so its owner simply does what is left. A thread
//! that needs a square which another has claimed takes up offers while it waits. It takes only those of
//! that level or below, so waits cannot go round in a circle. If there are none for long, it sleeps.

use std::sync::atomic::Ordering::Relaxed;

use super::node::Span;
use crate::model::pattern::tree::Id;
use crate::runtime::sync::{AtomicBool, AtomicU32, Mutex, lock};
use crate::runtime::threads::poll_briefly;
use crate::runtime::wakeup::{ANY_TOPIC, Topics, Wakeup};

/// A thread with nothing to do keeps its core for so many spins.
const SPINS: u32 = 1 << 15;
/// The news that there is an offer. The other topics are levels at which claims have been finished.
const OFFERED: Topics = 1 << 63;

fn finished_at(level: u32) -> Topics {
    1 << (level % 63)
}

/// What is wanted of some squares.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub(super) level: u32,
    pub(super) span: Span,
    /// Whether they are [pairs of layers](super::layers).
    pub(super) is_layered: bool,
}

/// On cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Post {
    /// The level of the offer, or 0 if there is none.
    level: AtomicU32,
    offer: Mutex<(Option<Task>, Vec<Id>)>,
}

impl Post {
    fn has_offer(&self, highest: u32) -> bool {
        (1..=highest).contains(&self.level.load(Relaxed))
    }
}

/// The offers of all the threads.
pub(super) struct Offers {
    posts: Vec<Post>,
    is_dismissed: AtomicBool,
    wakeup: Wakeup,
}

/// One thread's place among them. However it leaves, the others stop too.
pub(super) struct Worker<'a> {
    offers: &'a Offers,
    number: usize,
    /// The post at which it looks next.
    next_post: usize,
}

impl Offers {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            posts: (0..threads).map(|_| Post::default()).collect(),
            is_dismissed: AtomicBool::new(false),
            wakeup: Wakeup::default(),
        }
    }

    pub(super) fn worker(&self, number: usize) -> Worker<'_> {
        Worker { offers: self, number, next_post: number }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.offers.is_dismissed.store(true, Relaxed);
        self.offers.wakeup.send(ANY_TOPIC);
    }
}

impl Worker<'_> {
    pub(super) fn is_dismissed(&self) -> bool {
        self.offers.is_dismissed.load(Relaxed)
    }

    /// Offers squares, unless it has an offer out already, and says whether it did.
    pub(super) fn offer(&self, task: Task, ids: &[Id]) -> bool {
        let post = &self.offers.posts[self.number];
        if post.level.load(Relaxed) != 0 {
            return false;
        }
        let mut offer = lock(&post.offer);
        let (offered, list) = &mut *offer;
        *offered = Some(task);
        list.clear();
        list.extend(ids);
        post.level.store(task.level, Relaxed);
        drop(offer);
        self.offers.wakeup.send(OFFERED);
        true
    }

    pub(super) fn withdraw(&self) {
        self.offers.posts[self.number].level.store(0, Relaxed);
    }

    /// Says that it has stored the futures of squares that it claimed at this level.
    pub(super) fn finish(&self, level: u32) {
        self.offers.wakeup.send(finished_at(level));
    }

    /// Waits until a square of this level `is_done`, there is an offer that it may take, or the work is over.
    /// It may return sooner. It takes down the offers that are too high for it, so that their owners make lower ones.
    pub(super) fn wait(&self, level: u32, is_done: impl Fn() -> bool) {
        let has_work = |(number, post): (usize, &Post)| {
            if number != self.number && post.level.load(Relaxed) > level {
                post.level.store(0, Relaxed);
            }
            post.has_offer(level)
        };
        let is_ready = || is_done() || self.is_dismissed() || self.offers.posts.iter().enumerate().any(has_work);
        if poll_briefly(SPINS, || is_ready().then_some(())).is_none() {
            self.offers.wakeup.sleep_unless(OFFERED | finished_at(level), is_ready);
        }
    }

    /// Looks at the next post, and moves its squares into `ids` if they are of at most this level.
    pub(super) fn take(&mut self, highest: u32, ids: &mut Vec<Id>) -> Option<Task> {
        let posts = &self.offers.posts;
        self.next_post = (self.next_post + 1) % posts.len();
        let post = &posts[self.next_post];
        if !post.has_offer(highest) {
            return None;
        }
        let (offered, list) = &mut *post.offer.try_lock().ok()?;
        let task = offered.take_if(|task| task.level <= highest)?;
        std::mem::swap(list, ids);
        post.level.store(0, Relaxed);
        Some(task)
    }
}
