//! Endless sets of widths, as a few arithmetic progressions.

use std::cmp::Reverse;

/// The widths `first`, `first + step`, `first + 2 * step` and so on. A step of 0 leaves only `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Progression {
    pub(super) first: usize,
    pub(super) step: usize,
}

impl Progression {
    pub(super) fn contains(self, width: usize) -> bool {
        width >= self.first && (width - self.first).is_multiple_of(self.step)
    }

    /// Whether it contains all of `other` from some width on.
    pub(super) fn absorbs(self, other: Self) -> bool {
        self.step > 0
            && other.step > 0
            && other.step.is_multiple_of(self.step)
            && self.first.abs_diff(other.first).is_multiple_of(self.step)
    }

    pub(super) fn below(self, limit: usize) -> impl Iterator<Item = usize> {
        (self.first..limit).step_by(if self.step == 0 { usize::MAX } else { self.step })
    }
}

/// For each width below `limit`, whether one of the progressions contains it.
pub(super) fn sieve(progressions: impl IntoIterator<Item = Progression>, limit: usize) -> Vec<bool> {
    let mut held = vec![false; limit];
    for width in progressions.into_iter().flat_map(|progression| progression.below(limit)) {
        held[width] = true;
    }
    held
}

/// Writes a set of widths as few progressions, each starting as early as it can, in ascending order.
///
/// `held` tells the small widths. A larger one is in the set exactly if it is in one of the `tails`, each of which
/// lies in the set and starts no later than the end of `held`.
pub(super) fn simplest(held: &[bool], mut tails: Vec<Progression>) -> Vec<Progression> {
    tails.sort_by_key(|tail| tail.step);
    let mut families: Vec<Progression> = Vec::new();
    for mut tail in tails {
        if families.iter().any(|finer| finer.absorbs(tail)) {
            continue;
        }
        while tail.first > tail.step && held[tail.first - tail.step] {
            tail.first -= tail.step;
        }
        families.push(tail);
    }

    let tails = families.clone();
    let mut covered = sieve(tails.iter().copied(), held.len());
    for first in 1..held.len() {
        if held[first] && !covered[first] {
            let family = fullest_from(first, held, &covered, &tails);
            family.below(held.len()).for_each(|width| covered[width] = true);
            families.push(family);
        }
    }
    families.sort_unstable();
    families
}

/// Of the progressions from `first` that stay in the set, the one with the most widths that are not yet covered.
fn fullest_from(first: usize, held: &[bool], covered: &[bool], tails: &[Progression]) -> Progression {
    // To stay in the set for ever, it must join a tail.
    let in_step = tails.iter().filter(|tail| tail.first.abs_diff(first).is_multiple_of(tail.step));
    let steps = in_step.flat_map(|tail| (tail.step..held.len() + tail.step).step_by(tail.step));
    let candidates = steps.map(|step| Progression { first, step });
    let inside = candidates.filter(|candidate| candidate.below(held.len()).all(|width| held[width]));
    let gain = |candidate: &Progression| candidate.below(held.len()).filter(|&width| !covered[width]).count();
    inside.min_by_key(|candidate| (Reverse(gain(candidate)), candidate.step)).unwrap_or(Progression { first, step: 0 })
}
