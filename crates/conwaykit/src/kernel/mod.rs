//! Rules as boolean algebra on many cells at once.
//!
//! A kernel is written once, generic over a [`Cpu`](crate::runtime::simd::Cpu) and a [`Logic`]. Every function and closure in
//! it is `#[inline(always)]`, so that `dispatch!` compiles it whole for each instruction set:
//!
//! ```text
//! with_logic!(&circuit, logic => dispatch!(level, cpu => my_kernel(cpu, logic, &mut words)))
//! ```
//!
//! A rule other than Life that is run for long enough also gets machine code of its own. A kernel
//! needs to know nothing of that, but one that steps many words in a row gains by asking for
//! [`Circuit::code`].

mod blocks;
mod bytes;
mod circuit;
mod counts;
pub(crate) mod elementary;
mod fading;
pub(crate) mod jit;
mod logic;
#[cfg(target_arch = "x86_64")]
mod lookup;
pub(crate) mod messages;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod window;

pub(crate) use bytes::{Adjacent, ByteKernel, Frame, changes};
pub(crate) use circuit::{Circuit, with_logic};
pub(crate) use fading::{MAX_DIGITS, fade};
pub(crate) use logic::{Logic, Row};
pub(crate) use sweep::Sweep;
