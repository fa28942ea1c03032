//! Recognising widths that are the sums of a few numbers.
//!
//! Blocks of 34 and of 58 columns that join end to end give hundreds of scattered widths before they give every even
//! one. That takes a long list of families, but only two numbers.

use num_integer::gcd;

use crate::search::widths::progression::{Progression, sieve};

/// With more numbers than this, a list of the widths is plainer.
const MOST_TERMS: usize = 5;

/// Some numbers, and for each small width whether it is a sum of them, with repeats.
#[derive(Clone)]
struct Group {
    terms: Vec<usize>,
    is_sum: Vec<bool>,
}

impl Group {
    fn empty(limit: usize) -> Self {
        Self { terms: Vec::new(), is_sum: (0..limit).map(|width| width == 0).collect() }
    }

    fn with(mut self, term: usize) -> Self {
        self.terms.push(term);
        for width in term..self.is_sum.len() {
            self.is_sum[width] |= self.is_sum[width - term];
        }
        self
    }

    /// Whether every sum is in the set: the small ones by `held`, and the rest by being in a tail.
    fn stays_within(&self, held: &[bool], tails: &[Progression]) -> bool {
        let step = self.terms.iter().copied().fold(0, gcd);
        tails.iter().any(|tail| tail.absorbs(Progression { first: step, step }))
            && (1..held.len()).all(|width| held[width] || !self.is_sum[width])
    }

    /// Whether all the tail's widths that are past the small ones are sums. If its last few small ones are, adding
    /// the least term to them gives the rest.
    fn carries_on(&self, tail: Progression) -> bool {
        let (least, limit) = (self.terms[0], self.is_sum.len());
        least.is_multiple_of(tail.step)
            && tail.first + least <= limit
            && tail.below(limit).all(|width| width + least < limit || self.is_sum[width])
    }
}

/// A few groups of numbers, if there are any such, so that a width is in the families exactly when it is a sum of
/// numbers from one group. The `tails` are the families that no other absorbs.
pub(super) fn as_sums(families: &[Progression], tails: &[Progression]) -> Option<Vec<Vec<usize>>> {
    let limit = 3 * families.iter().map(|family| family.first).max()?;
    let held = sieve(families.iter().copied(), limit);
    let (mut groups, mut terms) = (Vec::<Group>::new(), 0);
    for width in (1..limit).filter(|&width| held[width]) {
        if groups.iter().any(|group| group.is_sum[width]) {
            continue;
        }
        terms += 1;
        if terms > MOST_TERMS {
            return None;
        }
        groups.push(Group::empty(limit));
        let mut grown = groups.iter().map(|group| group.clone().with(width)).enumerate();
        let (index, group) = grown.find(|(_, group)| group.stays_within(&held, tails))?;
        groups[index] = group;
        groups.retain(|group| !group.terms.is_empty());
    }
    let is_whole = tails.iter().all(|&tail| groups.iter().any(|group| group.carries_on(tail)));
    is_whole.then(|| groups.into_iter().map(|group| group.terms).collect())
}
