//! Dead ends, remembered by their frontiers.
//!
//! When the sweep finishes a line, what lies ahead depends only on the *frontier*: the decided variables that
//! share a constraint with an undecided one. If nothing came of one frontier, nothing will come of it when other
//! cells lead there. So a long thin box costs time in proportion to its length, and the many still lifes that an
//! oscillator might stand beside count as few.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::DefaultHashBuilder;

use crate::search::budget::{Budget, Lease};
use crate::search::model::{CONSTANTS, Model, Var};

/// A wider frontier is all but never seen twice.
const WIDEST_FRONTIER: usize = 256;
const FIRST_ENTRIES: usize = 1 << 10;
/// A larger table misses the cache too often to gain.
const MOST_BYTES: usize = 256 << 20;

/// The frontier at the start of each line; it is empty where it is too wide to remember.
pub(super) fn frontiers(model: &Model) -> Vec<Vec<Var>> {
    let line = |var: Var| model.lines[var as usize];
    let mut needed_until = model.lines.clone();
    let mut need = |var: Var, until: u32| needed_until[var as usize] = needed_until[var as usize].max(until);
    for step in &model.steps {
        let last = step.iter().map(|&var| line(var)).max().unwrap_or(0);
        for &var in step {
            need(var, last);
        }
    }
    for pairs in model.differences.iter().chain(&model.orderings) {
        // A list is read in order, so a pair waits for all those before it.
        let mut last = 0;
        for &(a, b) in pairs {
            last = last.max(line(a)).max(line(b));
            need(a, last);
            need(b, last);
        }
    }
    let (mut frontiers, mut open) = (Vec::new(), Vec::new());
    for var in CONSTANTS as Var..model.variables() as Var {
        if line(var) as usize == frontiers.len() {
            open.retain(|&earlier: &Var| needed_until[earlier as usize] >= line(var));
            frontiers.push(if open.len() <= WIDEST_FRONTIER { open.clone() } else { Vec::new() });
        }
        open.push(var);
    }
    frontiers
}

/// A table that keeps whole keys, so that it never mistakes one for another, and forgets old ones when it is full.
pub(super) struct Memo {
    /// Each entry is the least population that led nowhere, then a key, whose first word is never 0.
    words: Vec<u64>,
    stride: usize,
    written: usize,
    hasher: DefaultHashBuilder,
    budget: Arc<Budget>,
    /// For the table, once it has outgrown its first size.
    lease: Option<Lease>,
}

impl Memo {
    pub(super) fn new(key_words: usize, budget: &Arc<Budget>) -> Self {
        let stride = key_words + 1;
        let hasher = DefaultHashBuilder::default();
        Self {
            words: vec![0; FIRST_ENTRIES * stride],
            stride,
            written: 0,
            hasher,
            budget: Arc::clone(budget),
            lease: None,
        }
    }

    fn slot(&self, key: &[u64]) -> usize {
        let entries = self.words.len() / self.stride;
        (self.hasher.hash_one(key) as usize & (entries - 1)) * self.stride
    }

    /// Whether `key` led nowhere with no more than `live` cells spent.
    pub(super) fn rules_out(&self, key: &[u64], live: u64) -> bool {
        let entry = &self.words[self.slot(key)..][..self.stride];
        entry[1..].iter().eq(key) && entry[0] <= live
    }

    pub(super) fn insert(&mut self, key: &[u64], live: u64) {
        self.written += 1;
        if self.written * self.stride * 2 > self.words.len() {
            self.grow();
        }
        self.write(key, live);
    }

    fn write(&mut self, key: &[u64], live: u64) {
        let slot = self.slot(key);
        self.words[slot] = live;
        self.words[slot + 1..slot + self.stride].copy_from_slice(key);
    }

    fn grow(&mut self) {
        let words = 4 * self.words.len();
        let lease = if 8 * words > MOST_BYTES { None } else { self.budget.lease_if_spare(8 * words as u64) };
        if lease.is_none() {
            self.written = 0;
            return;
        }
        self.lease = lease;
        let old = std::mem::replace(&mut self.words, vec![0; words]);
        for entry in old.chunks(self.stride).filter(|entry| entry[1] != 0) {
            self.write(&entry[1..], entry[0]);
        }
    }
}
