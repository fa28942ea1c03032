//! How much memory there is, and large blocks of it.

mod room;
mod shared;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::SystemTime;

use memmap2::{MmapMut, MmapOptions};

use crate::runtime::error::{Error, Result};
pub(crate) use room::address_space;
pub(crate) use shared::Shared;

/// So little that it is not worth asking the operating system what is free.
pub(crate) const ALWAYS_AVAILABLE: u128 = 1 << 24;

/// The bytes that this process may still take. Asking the system costs more than a small job does,
/// so an answer serves for up to a second.
pub(crate) fn available() -> u64 {
    // A lock could be held across a `fork`, and would then never open.
    static BYTES: AtomicU64 = AtomicU64::new(0);
    static MEASURED_AT: AtomicU64 = AtomicU64::new(u64::MAX);
    let second = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    if MEASURED_AT.load(SeqCst) != second {
        BYTES.store(room::measure(), SeqCst);
        MEASURED_AT.store(second, SeqCst);
    }
    BYTES.load(SeqCst)
}

/// Refuses `bytes` if they exceed `budget`. `what` reads as "a 9x9 grid".
pub(crate) fn check(bytes: u128, budget: u64, what: impl fmt::Display) -> Result<()> {
    if bytes <= u128::from(budget) {
        return Ok(());
    }
    let (needed, budget) = (readable(bytes), readable(budget.into()));
    Err(Error::too_large(format!("{what} needs {needed} of memory, but only {budget} may be used")))
}

/// Refuses `bytes` if this process could not take them now.
pub(crate) fn check_available(bytes: u128, what: impl fmt::Display) -> Result<()> {
    if bytes <= ALWAYS_AVAILABLE { Ok(()) } else { check(bytes, room::measure(), what) }
}

/// The error for memory that the system would not give.
fn refused(bytes: u128) -> Error {
    Error::too_large(format!("cannot get {} of memory", readable(bytes)))
}

/// As `vec![0; count]`, which would abort the process if the system had no memory to give.
pub(crate) fn zeroed_vec<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let items = bytemuck::try_zeroed_vec(count).map_err(|()| refused(count as u128 * size_of::<T>() as u128))?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&items);
    Ok(items)
}

/// Faults on small pages take half the time of one step of a large grid. It is only a hint, so it may fail.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(items: &[T]) {
    let (range, page) = (items.as_ptr_range(), 8 * HUGE_PAGE_WORDS);
    let (start, end) = (range.start.addr().next_multiple_of(page), range.end.addr() / page * page);
    if start < end {
        let first = range.start.with_addr(start).cast_mut().cast();
        // SAFETY: the pages lie within the slice, and this advice changes none of their bytes.
        let _ = unsafe { rustix::mm::madvise(first, end - start, rustix::mm::Advice::LinuxHugepage) };
    }
}

/// A number of bytes, as `1.5 GiB`.
pub(crate) fn readable(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1) {
        0 => format!("{bytes} bytes"),
        unit => format!("{:.1} {}", bytes as f64 / (1u64 << (10 * unit)) as f64, UNITS[unit]),
    }
}

/// Zeroed words that start on a cache line. A large block takes memory only as it is touched, and
/// asks for huge pages, which spare the engines most of their page faults and TLB misses.
pub(crate) struct Block(Storage);

enum Storage {
    Heap(Vec<CacheLine>, usize),
    Mapped(MmapMut),
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

pub(crate) const HUGE_PAGE_WORDS: usize = (2 << 20) / 8;

impl Block {
    pub(crate) fn zeroed(words: usize) -> Result<Self> {
        if words < HUGE_PAGE_WORDS {
            return Ok(Self(Storage::Heap(zeroed_vec(words.div_ceil(8))?, words)));
        }
        let map = MmapMut::map_anon(words.saturating_mul(8)).map_err(|_| refused(words as u128 * 8))?;
        // Only a hint: without huge pages the block is merely slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(Storage::Mapped(map)))
    }
}

impl Deref for Block {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match &self.0 {
            Storage::Heap(lines, words) => &bytemuck::cast_slice(lines)[..*words],
            Storage::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for Block {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match &mut self.0 {
            Storage::Heap(lines, words) => &mut bytemuck::cast_slice_mut(lines)[..*words],
            Storage::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Zeroed address space, which takes memory only as it is touched. So many bytes at each end are kept in small pages.
fn reserve(bytes: usize, ends: usize) -> Result<MmapMut> {
    let map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon();
    let map = map.map_err(|_| refused(bytes as u128))?;
    #[cfg(target_os = "linux")]
    if let Some(middle) = bytes.checked_sub(2 * ends).filter(|&middle| middle >= 8 * HUGE_PAGE_WORDS) {
        let _ = map.advise_range(memmap2::Advice::HugePage, ends, middle);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = ends;
    Ok(map)
}
