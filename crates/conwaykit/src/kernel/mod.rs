//! Boolean algebra on many cells at once: the only code that knows about SIMD.
//!
//! A kernel is written once, generic over a [`Cpu`] and a [`Logic`]. Every function and closure in
//! it is `#[inline(always)]`, so that `dispatch!` compiles it whole for each instruction set:
//!
//! ```text
//! with_logic!(&circuit, logic => dispatch!(level, cpu => my_kernel(cpu, logic, &mut words)))
//! ```
//!
//! A rule other than Life that is run for long enough also gets machine code of its own. A kernel
//! needs to know nothing of that, but one that steps many words in a row gains by asking for
//! [`Circuit::code`].

#[cfg(target_arch = "x86_64")]
mod avx512;
mod blocks;
mod bytes;
mod compiler;
mod counts;
mod cpu;
mod fading;
#[cfg(target_arch = "x86_64")]
mod ice_lake;
mod level;
mod logic;
#[cfg(target_arch = "x86_64")]
mod lookup;
mod machine;
pub(crate) mod packing;
mod prefetch;
mod synthesis;
#[cfg(test)]
mod tests;
pub(crate) mod window;
mod word;

pub(crate) use bytes::{Adjacent, ByteKernel};
pub(crate) use cpu::{Cpu, MAX_LANES, Portable};
pub(crate) use fading::{MAX_DIGITS, digits_for, fade};
pub(crate) use level::{Level, dispatch};
pub(crate) use logic::{Circuit, Life, Logic, Row, with_logic};
pub(crate) use machine::Code;
pub(crate) use prefetch::prefetch;
pub(crate) use word::{Word, add3, select, transpose_fields};
use word::{add_product, ternary_of_two};
