//! The choice of an instruction set at run time.

use std::env;
use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use super::avx512::Avx512;
use super::cpu::Cpu;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::cpu::Vectors;
#[cfg(target_arch = "x86_64")]
use super::ice_lake::IceLake;
use crate::runtime::error::{Error, Result};

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Sse2(Vectors<fearless_simd::Sse2>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Vectors<fearless_simd::Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Vectors<fearless_simd::Neon>),
}

impl Level {
    /// Every level of this machine, slowest first.
    pub(crate) fn supported() -> Vec<Self> {
        let mut levels = vec![Self::Portable];
        #[cfg(target_arch = "x86_64")]
        {
            let detected = fearless_simd::Level::new();
            levels.extend(detected.as_sse2().map(|simd| Self::Sse2(Vectors(simd))));
            levels.extend(detected.as_avx2().map(|simd| Self::Avx2(Vectors(simd))));
            levels.extend(Avx512::detect(None).map(Self::Avx512));
            if let Some(ice_lake) = IceLake::detect() {
                levels.extend(Avx512::detect(Some(ice_lake)).map(Self::Avx512));
            }
        }
        #[cfg(target_arch = "aarch64")]
        levels.extend(fearless_simd::Level::new().as_neon().map(|simd| Self::Neon(Vectors(simd))));
        levels
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) if cpu.ice_lake().is_none() => "skylake",
            _ => self.into(),
        }
    }

    /// The level of this name, or the fastest if the name is empty.
    fn named(name: &str) -> Result<Self> {
        let levels = Self::supported();
        if let Some(&level) = levels.iter().rfind(|level| name.is_empty() || level.name().eq_ignore_ascii_case(name)) {
            return Ok(level);
        }
        let names = levels.into_iter().map(Self::name).collect::<Vec<_>>().join(", ");
        Err(Error::invalid(format!(
            "CONWAYKIT_CPU is '{name}', which this CPU does not have: use one of {names}, or unset it"
        )))
    }

    /// The level that `CONWAYKIT_CPU` names, or the fastest if it is not set.
    pub(crate) fn requested() -> &'static Result<Self> {
        static REQUESTED: LazyLock<Result<Level>> =
            LazyLock::new(|| Level::named(env::var_os("CONWAYKIT_CPU").unwrap_or_default().to_string_lossy().trim()));
        &REQUESTED
    }

    /// The same, for work that cannot fail. A request that makes no sense is refused before any long work starts.
    pub(crate) fn best() -> Self {
        *Self::requested().as_ref().unwrap_or(&Self::Portable)
    }

    /// This level, or the fastest one whose words have no more than so many lanes.
    pub(crate) fn at_most(self, lanes: usize) -> Self {
        if self.lanes() <= lanes {
            return self;
        }
        Self::supported().into_iter().rfind(|level| level.lanes() <= lanes).unwrap_or(Self::Portable)
    }

    /// The same for vectors of small numbers, which `fearless_simd` has at 512 bits only from Ice Lake on.
    pub(crate) fn for_numbers(self) -> fearless_simd::Level {
        use fearless_simd::Simd;
        match self {
            Self::Portable => fearless_simd::Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(vectors) => vectors.0.level(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(vectors) => vectors.0.level(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => fearless_simd::Level::new(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(vectors) => vectors.0.level(),
        }
    }

    /// The `u64`s in a word.
    pub(crate) fn lanes(self) -> usize {
        fn lanes_of<C: Cpu>(_: C) -> usize {
            C::LANES
        }
        dispatch!(self, cpu => lanes_of(cpu))
    }
}

/// Evaluates `$work` with `$cpu` bound to the [`Cpu`] of a [`Level`], compiled once for each.
macro_rules! dispatch {
    (@inlined $cpu:ident, $work:expr) => {
        $crate::runtime::simd::Cpu::run($cpu, #[inline(always)] || $work)
    };
    ($level:expr, $cpu:ident => $work:expr) => {
        match $level {
            $crate::runtime::simd::Level::Portable => {
                let $cpu = $crate::runtime::simd::Portable;
                $crate::runtime::simd::Cpu::run($cpu, || $work)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::runtime::simd::Level::Sse2($cpu) => $crate::runtime::simd::dispatch!(@inlined $cpu, $work),
            #[cfg(target_arch = "x86_64")]
            $crate::runtime::simd::Level::Avx2($cpu) => $crate::runtime::simd::dispatch!(@inlined $cpu, $work),
            #[cfg(target_arch = "x86_64")]
            $crate::runtime::simd::Level::Avx512($cpu) => $crate::runtime::simd::dispatch!(@inlined $cpu, $work),
            #[cfg(target_arch = "aarch64")]
            $crate::runtime::simd::Level::Neon($cpu) => $crate::runtime::simd::dispatch!(@inlined $cpu, $work),
        }
    };
}
pub(crate) use dispatch;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_is_found_by_a_name_of_its_own() {
        let mut names: Vec<_> = Level::supported().into_iter().map(Level::name).collect();
        for name in &names {
            assert_eq!(Level::named(&name.to_uppercase()).unwrap().name(), *name);
        }
        assert_eq!(Some(&Level::named("").unwrap().name()), names.last());
        names.dedup();
        assert_eq!(names.len(), Level::supported().len());
    }
}
