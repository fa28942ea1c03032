//! How work is carried out. No option changes an answer.

use std::fmt;
use std::sync::{Arc, OnceLock};

use strum::{Display, EnumString, VariantNames};

use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Progress;
use crate::runtime::simd::Level;
use crate::runtime::{memory, threads};

/// A way of advancing cells. Every engine gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = Engine::unknown)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the work.
    #[default]
    Auto,
    /// Every cell of a finite grid, every generation.
    Dense,
    /// Tiles of the plane that sleep while nothing happens in them; best for chaos.
    Tiles,
    /// A quadtree that remembers its futures; best for repetition.
    HashLife,
    /// HashLife with opposite streams of gliders kept apart; best for ships that build themselves.
    Stream,
}

impl Engine {
    fn unknown(text: &str) -> Error {
        Error::invalid(format!("unknown engine '{text}': use one of {}", Self::VARIANTS.join(", ")))
    }
}

/// The engine, threads, memory and [`Progress`] handle that work may use.
#[derive(Clone, Debug, Default)]
pub struct Options {
    engine: Engine,
    threads: Option<usize>,
    memory: Option<u64>,
    /// The default budget. It is fixed when first asked for, so that work does not shrink it by using it.
    measured_memory: Arc<OnceLock<u64>>,
    progress: Progress,
    /// Tests set it, to run each level in turn.
    level: Option<Level>,
}

impl Options {
    /// The defaults: the automatic engine, all cores, and half the memory available.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this engine.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses at most this many threads; 0 means all cores.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: (threads > 0).then_some(threads), ..self }
    }

    /// Uses at most this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports to, and is stopped through, this handle.
    #[must_use]
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    #[cfg(test)]
    pub(crate) fn with_level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// The engine asked for.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The most threads that work may use.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(threads::cores).min(threads::most())
    }

    /// The most bytes that work may use. The default is half of what the process could still take
    /// when this was first asked, within the limits of its container and of `ulimit`.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| *self.measured_memory.get_or_init(|| memory::available() / 2))
    }

    /// The handle that work reports to.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The name of the instruction set that work uses: `portable`, `sse2`, `avx2`, `skylake`, `avx512` or `neon`.
    ///
    /// It is the best that the machine has, unless the environment variable `CONWAYKIT_CPU` names another
    /// that it has. `skylake` is AVX-512 without the extensions that came with Ice Lake.
    ///
    /// ```
    /// println!("running on {}", conwaykit::Options::new().cpu_level());
    /// ```
    pub fn cpu_level(&self) -> &'static str {
        self.level().name()
    }

    pub(crate) fn level(&self) -> Level {
        self.level.unwrap_or_else(Level::best)
    }

    /// The same options for one part of the work, which reports no progress of its own.
    pub(crate) fn silent(&self) -> Self {
        self.clone().with_progress(self.progress.silent())
    }

    /// Refuses work that needs more than the memory budget. `what` reads as "a 9x9 grid".
    pub(crate) fn check_memory(&self, bytes: u128, what: impl fmt::Display) -> Result<()> {
        if self.memory.is_none() && bytes <= memory::ALWAYS_AVAILABLE {
            return Ok(());
        }
        memory::check(bytes, self.memory(), what)
    }
}
