//! Putting frozen cells back as each slab is stepped.

use std::iter::zip;

use crate::engine::dense::ring::Ring;
use crate::runtime::simd::{Cpu, Word, select};

/// The frozen cells of one slab after another.
pub(in crate::engine::dense) struct Frozen<'a> {
    pub(in crate::engine::dense) masks: &'a Ring,
    pub(in crate::engine::dense) slot: isize,
}

impl Frozen<'_> {
    #[inline(always)]
    pub(in crate::engine::dense) fn take(&mut self) -> &[u64] {
        self.slot += 1;
        self.masks.slab(self.slot - 1)
    }
}

/// Gives any frozen cells of the next slab the state that they had.
#[inline(always)]
pub(in crate::engine::dense) fn keep_frozen<C: Cpu>(
    cpu: C,
    frozen: &mut Option<Frozen<'_>>,
    old: &[u64],
    new: &mut [u64],
) {
    let Some(frozen) = frozen else { return };
    let kept = zip(frozen.take().chunks_exact(C::LANES), old.chunks_exact(C::LANES));
    for (new, (mask, old)) in zip(new.chunks_exact_mut(C::LANES), kept) {
        select(cpu.load(mask), cpu.load(old), cpu.load(new)).store(new);
    }
}
