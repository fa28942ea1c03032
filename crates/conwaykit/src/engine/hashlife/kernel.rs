//! The leaves that suit a rule.

use super::bits::{self, Bits};
use super::finder::Finder;
use super::leaves::Leaves;
use super::root::Root;
use super::states::{self, StateLeaves};
use super::store::Stop;
use crate::kernel::Circuit;
use crate::model::pattern::background::tables;
use crate::model::pattern::tree::Tree;
use crate::model::{Pattern, Rule};
use crate::runtime::Result;
use crate::runtime::simd::Level;

pub(super) enum Kernel {
    /// For steps that start at an even generation and at an odd one, and whether the two differ.
    Bits([Bits; 2], bool),
    States(Box<dyn StateLeaves>),
}

impl Kernel {
    pub(super) fn new(rule: &Rule, level: Level) -> Result<Self> {
        if let Some(leaves) = states::leaves_for(rule, level) {
            return Ok(Self::States(leaves));
        }
        let [even, odd] = tables(rule.binary("HashLife")?);
        let bits = |tables: [_; 2]| Bits { level, circuits: tables.map(Circuit::new) };
        Ok(Self::Bits([bits([&even, &odd]), bits([&odd, &even])], even != odd))
    }

    pub(super) fn alternates(&self) -> bool {
        matches!(self, Self::Bits(_, true))
    }

    pub(super) fn leaf_words(&self) -> usize {
        match self {
            Self::Bits(..) => bits::WORDS,
            Self::States(leaves) => leaves.words(),
        }
    }

    pub(super) fn leaves(&self, is_odd: bool) -> &dyn Leaves {
        match self {
            Self::Bits(kernels, _) => &kernels[usize::from(is_odd)],
            Self::States(leaves) => leaves.as_ref(),
        }
    }

    /// The leaves for even generations, if they are of the kind in which streams can be found.
    pub(super) fn bits(&self) -> Option<&Bits> {
        match self {
            Self::Bits([even, _], _) => Some(even),
            Self::States(_) => None,
        }
    }

    /// A pattern's planes, as [`Kernel::load`] takes them.
    pub(super) fn planes_of(&self, pattern: &Pattern) -> Vec<Tree> {
        match self {
            Self::Bits(..) => vec![Tree::clone(&pattern.tree)],
            Self::States(_) => states::aligned(pattern.trees().map(|tree| &**tree)),
        }
    }

    /// The planes must all cover the same square.
    pub(super) fn load(&self, finder: &mut Finder, planes: &[Tree]) -> Result<Root, Stop> {
        match self {
            Self::Bits(..) => Root::load(finder, &planes[0]),
            Self::States(leaves) => Root::load_planes(finder, leaves.as_ref(), planes),
        }
    }
}
