//! What the arena asks of the analysis, which lies above the engines.

/// A kind of object. It means something only to the [`Namer`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Species(pub(crate) usize);

/// Tells what objects some cells are. The arena remembers its answers, so it is seldom asked.
pub(crate) trait Namer {
    /// The objects of some cells that stand alone in an even generation, if they come back within `period`.
    fn objects_of(&mut self, cells: &[(i64, i64)], period: u64) -> Option<Vec<Species>>;
}
