//! How threads find work.
//!
//! Each thread has a post on which it may offer some squares that it will need. An offer is only a
//! hint: whoever starts on a square claims it first, so its owner simply does what is left. A thread
//! that needs a square which another has claimed takes up offers while it waits. It takes only those of
//! that level or below, so waits cannot go round in a circle.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::node::Span;
use crate::model::pattern::tree::Id;
use crate::runtime::sync::lock;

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

pub(super) struct Team {
    posts: Vec<Post>,
    is_dismissed: AtomicBool,
}

/// One thread's place in a team. However it leaves, the others stop too.
pub(super) struct Member<'a> {
    team: &'a Team,
    number: usize,
    /// The post at which it looks next.
    looking_at: usize,
}

impl Team {
    pub(super) fn new(threads: usize) -> Self {
        Self { posts: (0..threads).map(|_| Post::default()).collect(), is_dismissed: false.into() }
    }

    pub(super) fn member(&self, number: usize) -> Member<'_> {
        Member { team: self, number, looking_at: number }
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        self.team.is_dismissed.store(true, Relaxed);
    }
}

impl Member<'_> {
    pub(super) fn is_dismissed(&self) -> bool {
        self.team.is_dismissed.load(Relaxed)
    }

    /// Offers squares, unless it has an offer out already, and says whether it did.
    pub(super) fn offer(&self, task: Task, ids: &[Id]) -> bool {
        let post = &self.team.posts[self.number];
        if post.level.load(Relaxed) != 0 {
            return false;
        }
        let (offered, list) = &mut *lock(&post.offer);
        *offered = Some(task);
        list.clear();
        list.extend(ids);
        post.level.store(task.level, Relaxed);
        true
    }

    pub(super) fn withdraw(&self) {
        self.team.posts[self.number].level.store(0, Relaxed);
    }

    /// Looks at the next post, and moves its squares into `ids` if they are of at most this level.
    pub(super) fn take(&mut self, highest: u32, ids: &mut Vec<Id>) -> Option<Task> {
        let posts = &self.team.posts;
        self.looking_at = (self.looking_at + 1) % posts.len();
        let post = &posts[self.looking_at];
        if !(1..=highest).contains(&post.level.load(Relaxed)) {
            return None;
        }
        let (offered, list) = &mut *post.offer.try_lock().ok()?;
        let task = offered.take_if(|task| task.level <= highest)?;
        std::mem::swap(list, ids);
        post.level.store(0, Relaxed);
        Some(task)
    }
}
