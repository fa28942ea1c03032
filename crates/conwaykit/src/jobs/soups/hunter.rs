//! One thread of a search.
//!
//! A soup runs in the arena, and one that the arena hands back is finished on the general engine.
//! The arena gives only a bound on a lifespan, so the few soups whose bound could put them among the
//! longest-lived are run again.

use std::cmp::Reverse;

use super::catalogue::Catalogue;
use super::subject::Subject;
use super::tally::{Finds, Life, MOST_UNSETTLED, SAMPLES, Tally};
use crate::analysis::proof::ash::{Ash, settle};
use crate::engine::arena::Species;
use crate::engine::arena::{Arena, End};
use crate::jobs::ledger::Worker;
use crate::model::pattern::Pattern;
use crate::model::pattern::background::tables;
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::options::Options;

/// A soup that has not settled after so many generations is listed as unsettled.
pub(super) const LIMIT: u64 = 100_000;
/// The arena leaves the last part of that to the general engine, which can prove more.
const ARENA_LIMIT: u64 = 40_000;
/// A lifespan is first sought within this many generations of its bound.
const USUAL_SLACK: u64 = 96;

/// What is known of a soup that has settled.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    soup: u64,
    /// Its lifespan is no more than this.
    bound: u64,
    /// That of the arena's field, if the soup settled there.
    period: Option<usize>,
}

pub(super) struct Hunter<'a> {
    subject: &'a Subject,
    options: &'a Options,
    arena: Arena,
    catalogue: Catalogue,
    /// Those of the last soup.
    objects: Vec<Species>,
    /// By species, since the counts were last handed in.
    finds: Vec<Finds>,
    unsettled: Finds,
    /// Soups that may be among the longest-lived.
    hopefuls: Vec<Outcome>,
    /// The longest lives that are known, from all threads.
    records: Tally,
}

impl<'a> Hunter<'a> {
    pub(super) fn new(subject: &'a Subject, options: &'a Options) -> Self {
        Self {
            subject,
            options,
            arena: Arena::new(&tables(&subject.rule), options.level()),
            catalogue: Catalogue::new(&subject.rule),
            objects: Vec::new(),
            finds: Vec::new(),
            unsettled: Finds::default(),
            hopefuls: Vec::new(),
            records: Tally::default(),
        }
    }

    /// Lists a soup's objects, unless it does not settle.
    pub(super) fn run(&mut self, soup: u64) -> Result<Option<Outcome>> {
        if let End::Settled { by, period } = self.run_in_arena(soup, ARENA_LIMIT) {
            return Ok(Some(Outcome { soup, bound: by, period: Some(period) }));
        }
        let Some(ash) = self.finish()? else { return Ok(None) };
        self.objects.clear();
        for (apgcode, &count) in &ash.counts {
            self.objects.extend(std::iter::repeat_n(self.catalogue.species(apgcode), count as usize));
        }
        Ok(Some(Outcome { soup, bound: self.arena.generation() + ash.lifespan, period: None }))
    }

    fn run_in_arena(&mut self, soup: u64, limit: u64) -> End {
        self.arena.run(&self.subject.rows_of(soup), limit, &mut self.catalogue, &mut self.objects)
    }

    /// Settles the arena's cells on the general engine. The lifespan counts from where the arena stopped.
    fn finish(&mut self) -> Result<Option<Ash>> {
        let pattern = Pattern::from_cells(self.arena.cells())?.with_rule(self.subject.rule.clone().into())?;
        match settle(&pattern, LIMIT - self.arena.generation(), &mut self.catalogue.splitter, self.options) {
            // One soup that fills the budget must not end the search.
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            outcome => outcome,
        }
    }

    /// Whether the arena can show that a soup settles too soon to be among the longest-lived.
    fn falls_short(&mut self, Outcome { soup, period, .. }: Outcome) -> bool {
        let (Some(period), Some(by)) = (period, self.records.lifespan_to_match().checked_sub(1)) else { return false };
        self.arena.has_settled_by(&self.subject.rows_of(soup), by, period, &mut self.catalogue)
    }

    /// The exact lifespan, from a generation before it that the arena has run to.
    fn lifespan(&mut self, Outcome { soup, bound, .. }: Outcome) -> Result<Option<u64>> {
        let (mut start, mut slack) = (bound, USUAL_SLACK);
        loop {
            self.run_in_arena(soup, start.saturating_sub(slack).min(ARENA_LIMIT));
            start = self.arena.generation();
            let Some(ash) = self.finish()? else { return Ok(None) };
            if ash.lifespan > 0 || start == 0 {
                return Ok(Some(start + ash.lifespan));
            }
            slack *= 4;
        }
    }
}

impl Worker<Subject> for Hunter<'_> {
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
            self.hopefuls.push(outcome);
        }
        Ok(())
    }

    fn hand_in(&mut self) -> Result<Tally> {
        let mut tally = Tally { unsettled: std::mem::take(&mut self.unsettled), ..Tally::default() };
        for (species, finds) in self.finds.iter_mut().enumerate().filter(|(_, finds)| finds.count > 0) {
            tally.objects.insert(self.catalogue.apgcode(Species(species)).to_owned(), std::mem::take(finds));
        }
        let mut hopefuls = std::mem::take(&mut self.hopefuls);
        hopefuls.sort_unstable_by_key(|hopeful| Reverse(hopeful.bound));
        for hopeful in hopefuls {
            if hopeful.bound < self.records.lifespan_to_match() {
                break;
            }
            self.options.progress().check()?;
            if !self.falls_short(hopeful)
                && let Some(lifespan) = self.lifespan(hopeful)?
            {
                let life = Life { soup: hopeful.soup, lifespan };
                self.records.note_life(life);
                tally.note_life(life);
            }
        }
        Ok(tally)
    }

    fn learn(&mut self, so_far: &Tally) {
        self.records.longest_lived.clone_from(&so_far.longest_lived);
    }
}
