//! Words of many bits, and the choice of an instruction set for them at run time.
//!
//! Nothing here knows of rules or grids, so that values can be packed and counted as fast as the kernels step them.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod bytes;
mod cpu;
#[cfg(target_arch = "x86_64")]
pub(crate) mod ice_lake;
mod level;
mod popcount;
mod prefetch;
mod square;
mod word;

pub(crate) use bytes::{ByteCpu, ByteWork, MAX_TABLE};
pub(crate) use cpu::{Cpu, MAX_LANES, Portable};
pub(crate) use level::{Level, dispatch};
pub(crate) use popcount::count_ones;
pub(crate) use prefetch::prefetch;
pub(crate) use square::transpose;
pub(crate) use word::{Word, add_product, add3, select, ternary_of_two, transpose_fields};
