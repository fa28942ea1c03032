//! Zeroed address space that threads share, as atomics.
//!
//! Atomics in a `Vec` would be safe, but would take all their memory at once, with no huge pages.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::MmapRaw;

use crate::runtime::error::Result;

/// A type that holds only atomic integers, and so may be any bytes that anybody changes.
///
/// # Safety
///
/// It has no other field, and is aligned to at most a page.
pub(crate) unsafe trait Atomics: Sync {}

unsafe impl Atomics for AtomicU32 {}
unsafe impl Atomics for AtomicU64 {}
unsafe impl Atomics for Record {}

/// Half a line of the cache, as three words and two halves of one.
#[repr(C, align(32))]
pub(crate) struct Record {
    pub(crate) words: [AtomicU64; 3],
    pub(crate) halves: [AtomicU32; 2],
}

/// It takes memory only as it is touched.
pub(crate) struct Shared(MmapRaw);

impl Shared {
    pub(crate) fn new(bytes: usize) -> Result<Self> {
        super::reserve(bytes).map(|map| Self(map.into()))
    }

    /// All of it as one type. Threads must not use the same bytes as two types at once.
    #[inline(always)]
    pub(crate) fn view<T: Atomics>(&self) -> &[T] {
        // SAFETY: the map starts on a page, lives as long as `self`, and is only ever reached through atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<T>()) }
    }
}
