//! Sequences of rows, kept as a tree so that they share their starts.

use serde::{Deserialize, Serialize};

/// The number of the step before it, and a row.
pub(super) type Step = (u32, u32);

/// Step 0 stands for the empty space ahead of a ship, and every other comes after the one that it names.
pub(super) const ROOT: Step = (0, 0);

/// The starts of some ships. They mean the same whatever the look-ahead is, so they may be stored and sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Paths {
    pub(super) steps: Vec<Step>,
    /// The last step of each path. The search goes on from the last of them first.
    pub(super) ends: Vec<u32>,
}

impl Paths {
    /// The one path with no rows, from which every ship goes on.
    pub(super) fn start() -> Self {
        Self { steps: vec![ROOT], ends: vec![0] }
    }

    /// The paths through a larger tree that end with these steps, which need not be in it.
    pub(super) fn ending_with(steps: &[Step], last_steps: &[Step]) -> Self {
        let mut links: Vec<u32> = last_steps.iter().map(|step| step.0).collect();
        let mut steps = needed(steps, &mut links);
        let ends = (steps.len() as u32..).take(links.len()).collect();
        steps.extend(links.into_iter().zip(last_steps.iter().map(|step| step.1)));
        Self { steps, ends }
    }

    /// The same paths in at most so many sets.
    pub(super) fn cut(&self, sets: usize) -> impl Iterator<Item = Self> {
        self.ends.chunks(self.ends.len().div_ceil(sets).max(1)).map(|ends| {
            let mut ends = ends.to_vec();
            Self { steps: needed(&self.steps, &mut ends), ends }
        })
    }

    /// The rows in the path from which the search goes on first.
    pub(super) fn depth(&self) -> usize {
        self.ends.last().map_or(0, |&end| rows(&self.steps, self.steps[end as usize]).len())
    }

    pub(super) fn is_possible(&self, columns: usize) -> bool {
        let fits =
            |(number, &(before, row)): (usize, &Step)| (before as usize) < number && u64::from(row) >> columns == 0;
        self.steps.first() == Some(&ROOT)
            && self.steps.iter().enumerate().skip(1).all(fits)
            && self.ends.iter().all(|&end| (end as usize) < self.steps.len())
    }
}

/// The rows from the root up to and with `last`.
pub(super) fn rows(steps: &[Step], last: Step) -> Vec<u32> {
    let earlier = |&(before, _): &Step| (before != 0).then(|| steps[before as usize]);
    let mut rows: Vec<u32> = std::iter::successors(Some(last), earlier).map(|step| step.1).collect();
    rows.reverse();
    rows
}

/// Those of the steps that lead to any of `links`, which get their new numbers.
pub(super) fn needed(steps: &[Step], links: &mut [u32]) -> Vec<Step> {
    let mut marks = vec![0u64; steps.len().div_ceil(64)];
    marks[0] = 1;
    for mut link in links.iter().map(|&link| link as usize) {
        while marks[link / 64] >> (link % 64) & 1 == 0 {
            marks[link / 64] |= 1 << (link % 64);
            link = steps[link].0 as usize;
        }
    }
    let (mut kept, mut before_word) = (Vec::new(), Vec::with_capacity(marks.len()));
    for (word, mut marked) in marks.iter().copied().enumerate() {
        before_word.push(kept.len() as u32);
        while marked != 0 {
            kept.push(steps[64 * word + marked.trailing_zeros() as usize]);
            marked &= marked - 1;
        }
    }
    for link in kept.iter_mut().map(|step| &mut step.0).chain(links) {
        let word = *link as usize / 64;
        *link = before_word[word] + (marks[word] & ((1 << (*link % 64)) - 1)).count_ones();
    }
    kept
}
