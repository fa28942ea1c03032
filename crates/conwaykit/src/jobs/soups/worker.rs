//! One thread of a search.
//!
//! A small soup runs in the arena, and any other, or one that the arena hands back, on the general engine. The arena gives
//! only a bound on a lifespan, so the few soups whose bound could put them among the longest-lived are run again.

use std::borrow::Cow;

use super::given::LONGEST_NAME;
use super::memory::SharedMemory;
use super::request::Soups;
use super::tally::{Finds, Life, MOST_LISTED, SAMPLES, Tally};
use crate::analysis::ending::quick::{Catalogue, Settler};
use crate::analysis::ending::{Counts, Ending, Evidence, follow};
use crate::engine::arena::{FARTHEST, LARGEST_START};
use crate::io::soup_name;
use crate::jobs::ledger::Worker;
use crate::model::{Area, Grid, Pattern, Topology, Universe};
use crate::runtime::{Argument, ErrorKind, Result};

/// A soup that has neither settled nor been seen to grow after so many generations is listed as unsettled.
pub(super) const LIMIT: u64 = 100_000;
/// The arena leaves the last part of that to the general engine, which can prove more.
const ARENA_LIMIT: u64 = 40_000;
/// A soup that has so many cells when it leaves the arena is unlikely to settle.
const MOST_HANDED_ON: usize = 1 << 13;

pub(super) enum Outcome {
    /// With its lifespan, unless that is too short to matter.
    Settles(Option<u64>),
    Grows(Evidence),
    Unsettled,
}

pub(super) struct SoupWorker<'a> {
    search: &'a Soups,
    memory: &'a SharedMemory,
    /// Only a two-state rule has one.
    settler: Option<Settler>,
    catalogue: Catalogue,
    /// Those of the last soup's objects.
    kinds: Vec<usize>,
    /// By kind, and all else, since the counts were last taken.
    finds: Vec<Finds>,
    tally: Tally,
    /// The longest lives that are known, from all threads.
    records: Tally,
}

impl<'a> SoupWorker<'a> {
    pub(super) fn new(search: &'a Soups, memory: &'a SharedMemory) -> Self {
        Self {
            search,
            memory,
            settler: search.rule.as_binary().map(|rule| Settler::new(rule, &memory.options)),
            catalogue: Catalogue::new(search.splitter().expect("a ledger has checked the rule")),
            kinds: Vec::new(),
            finds: Vec::new(),
            tally: Tally::default(),
            records: Tally::default(),
        }
    }

    /// Runs a soup, and lists the kinds of its objects.
    pub(super) fn run(&mut self, soup: u64) -> Result<Outcome> {
        self.kinds.clear();
        self.outcome_of(&*self.search.start(soup)?).map_err(|error| {
            if error.kind() != ErrorKind::TooLarge {
                return error;
            }
            let name = if self.search.given.is_some() { format!("start {soup}") } else { self.search.name_of(soup) };
            let cause = format!("cannot settle {name}: {error}");
            error.because(cause).settled_by(Argument::Named("memory"))
        })
    }

    fn outcome_of(&mut self, start: &Universe) -> Result<Outcome> {
        let (options, to_match) = (&self.memory.options, self.records.lifespan_to_match());
        let Some(grid) = self.small_grid(start)? else {
            let pattern = start.to_pattern()?.with_topology(Topology::Plane)?.with_generation(0u8);
            let ending = self.follow(pattern, Area::default())?;
            return Ok(self.note(ending, 0));
        };
        let [rows, columns] = [0, 1].map(|axis| grid.size()[axis] as i64);
        let field =
            Area { left: -FARTHEST, top: -FARTHEST, width: columns + 2 * FARTHEST, height: rows + 2 * FARTHEST };

        if let Some(settler) = &mut self.settler {
            if let Some(bound) = settler.settle(&grid, ARENA_LIMIT, usize::MAX, &mut self.catalogue) {
                self.kinds.extend(settler.kinds(&self.catalogue));
                let lifespan =
                    (bound >= to_match).then(|| settler.lifespan(&grid, bound, &mut self.catalogue, options));
                return Ok(Outcome::Settles(lifespan.transpose()?));
            }
            // When the arena hands a soup back depends on which ships it has learnt. Only these endings cannot.
            let (reached, cells) = (settler.arena.generation(), settler.arena.cells());
            if cells.len() <= MOST_HANDED_ON {
                let ending = self.follow(Pattern::from_cells(cells)?.with_generation(reached), field)?;
                match &ending {
                    Ending::Ash(ash) if ash.lifespan > 0 || reached < to_match => return Ok(self.note(ending, reached)),
                    Ending::Growth { evidence: Evidence::Replicator, .. } => return Ok(self.note(ending, reached)),
                    _ => {}
                }
            }
        }
        let ending =
            self.follow(Pattern::from_grid(&grid)?.shift(columns / 2, rows / 2).with_generation(0u8), field)?;
        Ok(self.note(ending, 0))
    }

    /// The start as a grid that fits the arena, if it can be one.
    fn small_grid<'b>(&self, start: &'b Universe) -> Result<Option<Cow<'b, Grid>>> {
        if let Universe::Grid(grid) = start
            && grid.size().iter().all(|&extent| extent <= LARGEST_START)
        {
            return Ok(Some(Cow::Borrowed(grid)));
        }
        let (pattern, largest) = (start.to_pattern()?, LARGEST_START.into());
        let bounds = pattern.bounding_box().filter(|bounds| bounds.width <= largest && bounds.height <= largest);
        bounds.map(|bounds| pattern.to_grid(&bounds, &self.memory.options).map(Cow::Owned)).transpose()
    }

    fn follow(&mut self, pattern: Pattern, field: Area) -> Result<Ending> {
        let pattern = pattern.with_rule(self.search.rule.clone())?;
        self.memory.lend(|options| follow(&pattern, LIMIT, field, &mut self.catalogue.splitter, options))
    }

    /// Lists the kinds of object in the ending of a soup that was followed from generation `first`.
    fn note(&mut self, ending: Ending, first: u64) -> Outcome {
        let (counts, outcome) = match ending {
            Ending::Ash(ash) => (ash.counts, Outcome::Settles(Some(first + ash.lifespan))),
            Ending::Growth { name, mut counts, evidence } => {
                counts.insert(name, 1);
                (counts, Outcome::Grows(evidence))
            }
            Ending::Unknown => (Counts::new(), Outcome::Unsettled),
        };
        for (apgcode, count) in counts {
            self.kinds.extend(std::iter::repeat_n(self.catalogue.kind(&apgcode), count as usize));
        }
        outcome
    }
}

impl Worker<Soups> for SoupWorker<'_> {
    fn work(&mut self, soup: u64) -> Result<()> {
        match self.run(soup)? {
            Outcome::Settles(Some(lifespan)) if lifespan >= self.records.lifespan_to_match() => {
                self.records.note_life(Life { soup, lifespan });
                self.tally.note_life(Life { soup, lifespan });
            }
            Outcome::Settles(_) => {}
            Outcome::Grows(_) => self.tally.growing.note(soup, MOST_LISTED),
            Outcome::Unsettled => self.tally.unsettled.note(soup, MOST_LISTED),
        }
        self.finds.resize(self.catalogue.apgcodes.len(), Finds::default());
        for &kind in &self.kinds {
            self.finds[kind].note(soup, SAMPLES);
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.catalogue.len() > self.memory.most_kinds
    }

    fn take_tally(&mut self) -> Result<Tally> {
        let mut tally = std::mem::take(&mut self.tally);
        for (kind, finds) in self.finds.iter_mut().enumerate().filter(|(_, finds)| finds.count > 0) {
            tally.objects.insert(self.catalogue.apgcodes[kind].clone(), std::mem::take(finds));
        }
        if let Some(given) = &self.search.given {
            let spelt = |soup| Some((soup, soup_name::spell(given.start(soup).ok()?, LONGEST_NAME)?));
            tally.starts = tally.listed().into_iter().filter_map(spelt).collect();
        }
        if self.is_full() {
            *self = Self::new(self.search, self.memory);
        }
        Ok(tally)
    }

    fn learn(&mut self, so_far: &Tally) {
        self.records.longest_lived.clone_from(&so_far.longest_lived);
    }
}
