//! The kinds of object that one thread has met, each under a small number.

use hashbrown::HashMap;

use crate::analysis::objects::split::Splitter;
use crate::engine::arena::{Namer, Species};
use crate::model::Binary;

pub(super) struct Catalogue {
    pub(super) splitter: Splitter,
    pub(super) apgcodes: Vec<String>,
    numbers: HashMap<String, Species>,
}

impl Catalogue {
    pub(super) fn new(rule: &Binary) -> Self {
        Self { splitter: Splitter::new(rule), apgcodes: Vec::new(), numbers: HashMap::new() }
    }

    pub(super) fn species(&mut self, apgcode: &str) -> Species {
        if let Some(&known) = self.numbers.get(apgcode) {
            return known;
        }
        let species = Species(self.apgcodes.len());
        self.apgcodes.push(apgcode.to_owned());
        self.numbers.insert(apgcode.to_owned(), species);
        species
    }
}

impl Namer for Catalogue {
    fn objects_of(&mut self, cells: &[(i64, i64)], period: u64) -> Option<Vec<Species>> {
        let objects = self.splitter.split(cells, 0, period)?;
        Some(objects.iter().map(|object| self.species(self.splitter.apgcode(object))).collect())
    }
}
