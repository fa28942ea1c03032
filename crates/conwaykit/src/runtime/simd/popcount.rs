//! Counting set bits.

use super::level::{Level, dispatch};

/// The number of set bits.
pub(crate) fn count_ones(level: Level, words: &[u64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx512(cpu) = level
        && let Some(ice_lake) = super::cpu::Cpu::ice_lake(cpu)
    {
        return ice_lake.run(
            #[inline(always)]
            || sum_of_ones(words),
        );
    }
    dispatch!(level, _cpu => sum_of_ones(words))
}

#[inline(always)]
fn sum_of_ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn ones_are_counted_at_every_level() {
        let mut dice = Dice::new(1);
        for level in Level::supported() {
            let widths: Vec<_> = (0..100).map(|_| dice.below(64) as u64).collect();
            let words: Vec<_> = widths.iter().map(|width| (1 << width) - 1).collect();
            assert_eq!(count_ones(level, &words), widths.iter().sum::<u64>(), "{level:?}");
        }
    }
}
