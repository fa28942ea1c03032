//! The memory of a search's threads.

use std::sync::{PoisonError, RwLock};

use crate::analysis::ending::quick::LEAST_BYTES;
use crate::runtime::{ErrorKind, Options, Result};

/// What a thread remembers of each further kind of object: its cells, its phases and its name.
const BYTES_A_KIND: u64 = 1 << 12;
/// To remember more kinds than this saves no time, as the rest are hardly met twice.
const MOST_KINDS: u64 = 1 << 15;

/// How the threads share the memory budget. A quarter is for what they remember, and half is for the general engine.
pub(super) struct SharedMemory {
    pub(super) threads: u64,
    pub(super) options: Options,
    pub(super) most_kinds: usize,
    /// A thread reads this while it uses its own share of the general engine's memory, and writes it to use all.
    engines: RwLock<()>,
}

impl SharedMemory {
    /// For as many threads as are wanted and can be afforded.
    pub(super) fn new(wanted: u64, options: &Options) -> Self {
        let remembering = (options.memory() / 4).max(LEAST_BYTES);
        let threads = wanted.min(remembering / LEAST_BYTES).clamp(1, options.threads() as u64);
        let most_kinds = (remembering / threads / BYTES_A_KIND).min(MOST_KINDS) as usize;
        Self { threads, options: options.silent().with_threads(1), most_kinds, engines: RwLock::default() }
    }

    /// Runs `work` in one thread's share. If that is too little, it waits for the others to leave the general engine,
    /// and has the whole budget. So what fits does not depend on the threads.
    pub(super) fn lend<T>(&self, mut work: impl FnMut(&Options) -> Result<T>) -> Result<T> {
        let share = self.options.clone().with_memory(self.options.memory() / 2 / self.threads);
        let among_others = self.engines.read().unwrap_or_else(PoisonError::into_inner);
        match work(&share) {
            Err(error) if error.kind() == ErrorKind::TooLarge => drop(among_others),
            outcome => return outcome,
        }
        let _alone = self.engines.write().unwrap_or_else(PoisonError::into_inner);
        work(&self.options)
    }
}
