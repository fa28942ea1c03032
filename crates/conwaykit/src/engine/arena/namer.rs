//! What the arena asks of the analysis, which lies above the engines.

/// Some objects, as they lay in cells that the [`Namer`] was shown. It means something only to that namer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Group(pub(crate) usize);

/// A copy of a group in a soup's ash.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub(crate) group: Group,
    /// What must be added to the cells that the namer was shown, to give those of this generation.
    pub(crate) offset: [i64; 2],
    pub(crate) generation: i64,
}

/// Tells what objects some cells are. The arena remembers its answers, so it is seldom asked.
pub(crate) trait Namer {
    /// The objects of some cells that stand alone in an even generation, if they come back within `period`.
    fn group_of(&mut self, cells: &[(i64, i64)], period: u64) -> Option<Group>;
}
