//! One thread of a search.
//!
//! A soup runs in the arena, and one that the arena hands back is finished on the general engine.
//! The arena gives only a bound on a lifespan, so the few soups whose bound could put them among the
//! longest-lived are run again.

use std::cmp::Reverse;
use std::sync::{PoisonError, RwLock};

use super::catalogue::Catalogue;
use super::request::Soups;
use super::tally::{Finds, Life, MOST_UNSETTLED, SAMPLES, Tally};
use crate::analysis::proof::ash::{Ash, settle};
use crate::engine::arena::{Arena, End, Species};
use crate::jobs::ledger::Worker;
use crate::model::pattern::background::tables;
use crate::model::{Binary, Pattern};
use crate::runtime::{Argument, ErrorKind, Options, Result};

/// A soup that has not settled after so many generations is listed as unsettled.
pub(super) const LIMIT: u64 = 100_000;
/// The arena leaves the last part of that to the general engine, which can prove more.
const ARENA_LIMIT: u64 = 40_000;
/// A lifespan is first sought within this many generations of its bound.
const USUAL_SLACK: u64 = 96;
/// What a thread needs for its arena and the commonest objects.
const BYTES_A_THREAD: u64 = 1 << 20;
/// What a thread remembers of each further kind of object: its cells, its phases and its name.
const BYTES_A_KIND: u64 = 1 << 12;
/// To remember more kinds than this saves no time, as the rest are hardly met twice.
const MOST_KINDS: u64 = 1 << 15;

/// How the threads share the memory budget. A quarter is for what they remember, and half is for the general engine.
pub(super) struct SharedMemory {
    pub(super) threads: u64,
    options: Options,
    most_kinds: usize,
    /// A thread reads this while it uses its own share of the general engine's memory, and writes it to use all.
    engines: RwLock<()>,
}

impl SharedMemory {
    /// For as many threads as are wanted and can be afforded.
    pub(super) fn new(wanted: u64, options: &Options) -> Self {
        let remembering = (options.memory() / 4).max(BYTES_A_THREAD);
        let threads = wanted.min(remembering / BYTES_A_THREAD).clamp(1, options.threads() as u64);
        let most_kinds = (remembering / threads / BYTES_A_KIND).min(MOST_KINDS) as usize;
        Self { threads, options: options.silent().with_threads(1), most_kinds, engines: RwLock::default() }
    }

    /// Runs `work` in one thread's share. If that is too little, it waits for the others to leave the general engine,
    /// and has the whole budget. So what fits does not depend on the threads.
    pub(super) fn lend<T>(&self, mut work: impl FnMut(&Options) -> Result<T>) -> Result<T> {
        let share = self.options.clone().with_memory(self.options.memory() / 2 / self.threads);
        let among_others = self.engines.read().unwrap_or_else(PoisonError::into_inner);
        match work(&share) {
            Err(error) if error.kind() == ErrorKind::TooLarge => drop(among_others),
            outcome => return outcome,
        }
        let _alone = self.engines.write().unwrap_or_else(PoisonError::into_inner);
        work(&self.options)
    }
}

/// What is known of a soup that has settled.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    soup: u64,
    /// Its lifespan is no more than this.
    bound: u64,
    /// That of the arena's field, if the soup settled there.
    period: Option<usize>,
}

pub(super) struct SoupWorker<'a> {
    search: &'a Soups,
    rule: &'a Binary,
    memory: &'a SharedMemory,
    arena: Arena,
    catalogue: Catalogue,
    /// Those of the last soup.
    objects: Vec<Species>,
    /// By species, since the counts were last taken.
    finds: Vec<Finds>,
    unsettled: Finds,
    /// Soups that may be among the longest-lived.
    candidates: Vec<Outcome>,
    /// The longest lives that are known, from all threads.
    records: Tally,
}

impl<'a> SoupWorker<'a> {
    pub(super) fn new(search: &'a Soups, rule: &'a Binary, memory: &'a SharedMemory) -> Self {
        Self {
            search,
            rule,
            memory,
            arena: Arena::new(&tables(rule), memory.options.level()),
            catalogue: Catalogue::new(rule),
            objects: Vec::new(),
            finds: Vec::new(),
            unsettled: Finds::default(),
            candidates: Vec::new(),
            records: Tally::default(),
        }
    }

    /// Lists a soup's objects, unless it does not settle.
    pub(super) fn run(&mut self, soup: u64) -> Result<Option<Outcome>> {
        if let End::Settled { by, period } = self.run_in_arena(soup, ARENA_LIMIT) {
            return Ok(Some(Outcome { soup, bound: by, period: Some(period) }));
        }
        let Some(ash) = self.finish(soup)? else { return Ok(None) };
        self.objects.clear();
        for (apgcode, &count) in &ash.counts {
            self.objects.extend(std::iter::repeat_n(self.catalogue.species(apgcode), count as usize));
        }
        Ok(Some(Outcome { soup, bound: self.arena.generation() + ash.lifespan, period: None }))
    }

    fn run_in_arena(&mut self, soup: u64, limit: u64) -> End {
        self.arena.run(&self.search.rows_of(soup), limit, &mut self.catalogue, &mut self.objects)
    }

    /// Settles the arena's cells on the general engine. The lifespan counts from where the arena stopped.
    fn finish(&mut self, soup: u64) -> Result<Option<Ash>> {
        let pattern = Pattern::from_cells(self.arena.cells())?.with_rule(self.search.rule.clone())?;
        let limit = LIMIT - self.arena.generation();
        match self.memory.lend(|options| settle(&pattern, limit, &mut self.catalogue.splitter, options)) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                let cause = format!("cannot settle {}: {error}", self.search.name_of(soup));
                Err(error.because(cause).settled_by(Argument::Named("memory")))
            }
            outcome => outcome,
        }
    }

    /// Whether the arena can show that a soup settles too soon to be among the longest-lived.
    fn falls_short(&mut self, Outcome { soup, period, .. }: Outcome) -> bool {
        let (Some(period), Some(by)) = (period, self.records.lifespan_to_match().checked_sub(1)) else { return false };
        self.arena.has_settled_by(&self.search.rows_of(soup), by, period, &mut self.catalogue)
    }

    /// The exact lifespan, from a generation before it that the arena has run to.
    fn lifespan(&mut self, Outcome { soup, bound, .. }: Outcome) -> Result<Option<u64>> {
        let (mut start, mut slack) = (bound, USUAL_SLACK);
        loop {
            self.run_in_arena(soup, start.saturating_sub(slack).min(ARENA_LIMIT));
            start = self.arena.generation();
            let Some(ash) = self.finish(soup)? else { return Ok(None) };
            if ash.lifespan > 0 || start == 0 {
                return Ok(Some(start + ash.lifespan));
            }
            slack *= 4;
        }
    }
}

impl Worker<Soups> for SoupWorker<'_> {
    fn work(&mut self, soup: u64) -> Result<()> {
        let Some(outcome) = self.run(soup)? else {
            self.unsettled.note(soup, MOST_UNSETTLED);
            return Ok(());
        };
        for &Species(species) in &self.objects {
            if species >= self.finds.len() {
                self.finds.resize(species + 1, Finds::default());
            }
            self.finds[species].note(soup, SAMPLES);
        }
        if outcome.bound >= self.records.lifespan_to_match() {
            self.candidates.push(outcome);
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.catalogue.apgcodes.len() > self.memory.most_kinds
    }

    fn take_tally(&mut self) -> Result<Tally> {
        let mut tally = Tally { unsettled: std::mem::take(&mut self.unsettled), ..Tally::default() };
        for (species, finds) in self.finds.iter_mut().enumerate().filter(|(_, finds)| finds.count > 0) {
            tally.objects.insert(self.catalogue.apgcodes[species].clone(), std::mem::take(finds));
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.sort_unstable_by_key(|candidate| Reverse(candidate.bound));
        for candidate in candidates {
            if candidate.bound < self.records.lifespan_to_match() {
                break;
            }
            self.memory.options.progress().check()?;
            if !self.falls_short(candidate)
                && let Some(lifespan) = self.lifespan(candidate)?
            {
                let life = Life { soup: candidate.soup, lifespan };
                self.records.note_life(life);
                tally.note_life(life);
            }
        }
        if self.is_full() {
            *self = Self::new(self.search, self.rule, self.memory);
        }
        Ok(tally)
    }

    fn learn(&mut self, so_far: &Tally) {
        self.records.longest_lived.clone_from(&so_far.longest_lived);
    }
}
