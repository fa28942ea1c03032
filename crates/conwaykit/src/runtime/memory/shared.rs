//! Zeroed address space that threads share, as atomics.
//!
//! Atomics in a `Vec` would be safe, but would take all their memory at once, with no huge pages.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::MmapRaw;

use crate::runtime::error::Result;

/// An atomic integer.
///
/// # Safety
///
/// Any bytes are a value of the type, which is aligned to at most a page and changes only atomically.
pub(crate) unsafe trait Atomic: Sync {}

unsafe impl Atomic for AtomicU32 {}
unsafe impl Atomic for AtomicU64 {}

/// A slice that takes memory only as it is touched. It has one type for life, since atomics of two
/// sizes must not race on the same bytes.
pub(crate) struct Shared<T>(MmapRaw, PhantomData<T>);

impl<T: Atomic> Shared<T> {
    /// One that is soon touched all over.
    pub(crate) fn new(length: usize) -> Result<Self> {
        Self::with_ends(length, 0)
    }

    /// One that is filled from both ends. Light work touches only those, and a huge page would take longer to clear.
    pub(crate) fn filled_from_ends(length: usize) -> Result<Self> {
        Self::with_ends(length, 1 << 18)
    }

    fn with_ends(length: usize, ends: usize) -> Result<Self> {
        super::reserve(length.saturating_mul(size_of::<T>()), ends).map(|map| Self(map.into(), PhantomData))
    }
}

impl<T: Atomic> Deref for Shared<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map starts on a page, lives as long as `self`, and is reached only through this slice.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<T>()) }
    }
}
