//! Boolean algebra on many cells at once: the only code that knows about SIMD.
//!
//! A kernel is written once, generic over a [`Cpu`] and a [`Logic`]. Every function and closure in
//! it is `#[inline(always)]`, so that `dispatch!` compiles it whole for each instruction set:
//!
//! ```text
//! with_logic!(&circuit, logic => dispatch!(level, cpu => my_kernel(cpu, logic, &mut words)))
//! ```

mod blocks;
mod counts;
mod cpu;
mod logic;
#[cfg(target_arch = "x86_64")]
mod lookup;
pub(crate) mod packing;
pub(crate) mod window;
mod word;

pub(crate) use cpu::{Cpu, Level, MAX_LANES, Portable, dispatch};
pub(crate) use logic::{Circuit, Logic, Row, with_logic};
pub(crate) use word::{Word, add3, select};
use word::{add_product, ternary_of_two};
