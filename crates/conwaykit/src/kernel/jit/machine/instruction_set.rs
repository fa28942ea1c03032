//! The instruction sets for which code can be written.

use crate::kernel::jit::synthesis::Gates;
use crate::runtime::simd::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount)]
pub(crate) enum InstructionSet {
    Avx2,
    Avx512,
    Neon,
}

impl InstructionSet {
    /// The one that a word belongs to, and so proves the machine to have. Other systems are left out
    /// since they may end a process that runs code of its own making, where these just refuse.
    #[inline(always)]
    pub(crate) fn of<W: Word>() -> Option<Self> {
        let is_x86 = cfg!(all(target_arch = "x86_64", any(target_os = "linux", target_os = "windows")));
        let is_arm = cfg!(all(target_arch = "aarch64", target_os = "linux"));
        match W::LANES {
            2 if is_arm => Some(Self::Neon),
            4 if is_x86 => Some(Self::Avx2),
            8 if is_x86 => Some(Self::Avx512),
            _ => None,
        }
    }

    pub(crate) fn gates(self) -> Gates {
        if self == Self::Avx512 { Gates::Ternary } else { Gates::Binary }
    }

    /// The size of a vector.
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Avx2 => 32,
            Self::Avx512 => 64,
            Self::Neon => 16,
        }
    }

    /// How many vector registers a routine may overwrite.
    pub(super) fn registers(self) -> usize {
        match self {
            Self::Avx2 => 16,
            Self::Avx512 => 32,
            Self::Neon => 24,
        }
    }

    pub(super) fn computes_from_memory(self) -> bool {
        self != Self::Neon
    }
}
