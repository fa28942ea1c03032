//! Sorting starts by the class of the cycle in which they end.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::memo::Memo;
use super::space::Space;
use super::symmetry::Symmetries;
use super::tally::{Basin, MAX_BASINS};
use crate::runtime::{Error, Progress, Result};

pub(super) struct Basins<'a> {
    space: &'a Space,
    symmetries: &'a Symmetries,
    progress: &'a Progress,
    /// The place in `basins` of each end that has been met, and of the least image of each phase of its cycle.
    places: HashMap<u64, u32>,
    most_places: usize,
    /// Each class by its least state, with the starts since the last [`Basins::take`].
    basins: Vec<(u64, Basin)>,
    /// The place of each class by its least state. Unlike `places`, it is kept until the counts are taken.
    classes: HashMap<u64, u32>,
}

impl<'a> Basins<'a> {
    pub(super) fn new(space: &'a Space, symmetries: &'a Symmetries, bytes: u64, progress: &'a Progress) -> Self {
        let (places, classes, most_places) = (HashMap::new(), HashMap::new(), Memo::capacity(bytes / 2) as usize);
        Self { space, symmetries, progress, places, most_places, basins: Vec::new(), classes }
    }

    /// Counts so many starts for the cycle through `end`.
    #[inline]
    pub(super) fn add(&mut self, end: u64, period: u64, starts: u64) -> Result<()> {
        if starts > 0 {
            let place = match self.places.get(&end) {
                Some(&place) => place,
                None => self.find(end, period)?,
            };
            self.basins[place as usize].1.states += u128::from(starts);
        }
        Ok(())
    }

    /// Whether the list of classes has outgrown its share of the memory.
    pub(super) fn is_full(&self) -> bool {
        self.basins.len() > self.most_places
    }

    pub(super) fn take(&mut self) -> BTreeMap<u64, Basin> {
        let reached = self.basins.iter_mut().filter(|(_, basin)| basin.states > 0);
        let taken = reached.map(|(least, basin)| (*least, std::mem::replace(basin, Basin { states: 0, ..*basin })));
        let taken = taken.collect();
        if self.is_full() {
            self.places.clear();
            self.basins.clear();
            self.classes.clear();
        }
        taken
    }

    fn find(&mut self, end: u64, period: u64) -> Result<u32> {
        let first = self.symmetries.least(end);
        let place = match self.places.get(&first) {
            Some(&place) => place,
            None => self.classify(first, period)?,
        };
        if self.places.len() >= self.most_places {
            self.places.clear();
        }
        self.places.extend([(first, place), (end, place)]);
        Ok(place)
    }

    /// `first` is on a cycle, and is the least of its images.
    fn classify(&mut self, first: u64, period: u64) -> Result<u32> {
        let Self { space, symmetries, .. } = *self;
        let mut distinct_phases = vec![first];
        let mut phase = symmetries.least(space.step(first));
        while phase != first {
            self.progress.check()?;
            distinct_phases.push(phase);
            phase = symmetries.least(space.step(phase));
        }
        let least = distinct_phases.iter().copied().fold(first, u64::min);
        let place = *self.classes.entry(least).or_insert(self.basins.len() as u32);
        if place as usize == self.basins.len() {
            check_count(self.basins.len() + 1)?;
            let images = symmetries.len() / symmetries.images(first).filter(|&image| image == first).count();
            let cycles = (images * distinct_phases.len()) as u64 / period;
            self.basins.push((least, Basin { period, cycles, states: 0 }));
        }
        self.places.extend(distinct_phases.into_iter().take(self.most_places).map(|phase| (phase, place)));
        Ok(place)
    }
}

/// Refuses more classes than are ever listed.
pub(super) fn check_count(classes: usize) -> Result<()> {
    if classes > MAX_BASINS {
        return Err(Error::too_large(format!(
            "this census has over {MAX_BASINS} classes of cycle, which is too many to list: take it without the list"
        )));
    }
    Ok(())
}
