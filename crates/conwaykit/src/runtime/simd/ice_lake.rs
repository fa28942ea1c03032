//! The two extensions of AVX-512 that the kernels use, of the many that came with Ice Lake.
//!
//! Only these are asked for, since virtual machines hide some of the others. Every `unsafe` here rests on
//! one fact: an [`IceLake`] is made only after they have been detected.
#![allow(unsafe_code)]

/// Proof of byte look-ups and counts of bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IceLake(());

/// Makes the detection and the compiling agree on the features.
macro_rules! features {
    ($has_features:ident, $with_features:ident: $($feature:tt),*) => {
        fn $has_features() -> bool {
            $(is_x86_feature_detected!($feature))&&*
        }

        #[inline]
        $(#[target_feature(enable = $feature)])*
        fn $with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
    };
}
pub(crate) use features;

features!(has_ice_lake, with_ice_lake: "avx512f", "avx512bw", "avx512vl", "avx512vbmi", "avx512vpopcntdq", "popcnt");

impl IceLake {
    pub(crate) fn detect() -> Option<Self> {
        has_ice_lake().then_some(Self(()))
    }

    /// Runs an `#[inline(always)]` closure with them enabled.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        unsafe { with_ice_lake(work) }
    }
}
