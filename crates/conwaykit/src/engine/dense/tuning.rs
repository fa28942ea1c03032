//! The sizes at which the engine changes its ways.

/// Tests lower them, to reach every way on small grids.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The fewest 2-D cells that repay a thread.
    pub(super) cells_a_thread: usize,
    /// The slabs that a segment needs for each generation of a pass, since its ends are computed twice.
    pub(super) slabs_a_generation: usize,
    /// The most cells that a pass may compute, as it cannot be interrupted.
    pub(super) pass_cells: usize,
    /// The fewest cells at which a thin grid is stored compactly rather than for speed.
    pub(super) thin_cells: usize,
    /// How many times as long as the other edges a twisted one must be, to be copied as a line of bits.
    pub(super) long_edge: usize,
}

impl Tuning {
    pub(super) const MEASURED: Self = Self {
        cells_a_thread: 1 << 22,
        slabs_a_generation: 32,
        pass_cells: 1 << 36,
        thin_cells: 1 << 26,
        long_edge: 16,
    };
    pub(super) const MAX_DEPTH: usize = 64;
}
