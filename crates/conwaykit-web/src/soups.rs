//! A soup search, whose rare finds are shown as they come.

use conwaykit::format::Document;
use conwaykit::ledger::{Ledger, Shard};
use conwaykit::soups::{Methuselah, Report, Soups};
use conwaykit::{Options, Pattern, Rule, Universe};
use serde::{Deserialize, Serialize};

use crate::background::Background;
use crate::objects::Species;
use crate::refusal::Result;

/// How many are shown of the rarest objects, and of the soups that did not settle.
const MOST_FINDS: usize = 24;
const MOST_UNSETTLED: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    count: u64,
    seed: String,
    symmetry: String,
}

/// What the soups so far have left.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Haul {
    request: Request,
    rule: String,
    soups: u64,
    objects: u64,
    kinds: usize,
    /// The rarest first.
    finds: Vec<Find>,
    longest_lived: Vec<Methuselah>,
    unsettled: Vec<String>,
    unsettled_count: u64,
}

#[derive(Clone, Serialize)]
struct Find {
    #[serde(flatten)]
    species: Species,
    /// The first soup that left one.
    soup: Option<String>,
}

impl Request {
    pub(crate) fn start(self, rule: Rule, background: &Background<Haul>, options: &Options) -> Result<()> {
        let soups = Soups::new(self.count, &self.seed).with_symmetry(self.symmetry.parse()?);
        let soups = soups.with_rule(rule.clone());
        let mut ledger = Ledger::open(soups.clone(), Shard::WHOLE, None)?;
        let haul = Haul {
            request: self,
            rule: rule.to_string(),
            soups: 0,
            objects: 0,
            kinds: 0,
            finds: Vec::new(),
            longest_lived: Vec::new(),
            unsettled: Vec::new(),
            unsettled_count: 0,
        };
        background.start(haul, options, move |haul, options| {
            soups.check_rule(options)?;
            ledger.run_watched(options, |part| part.report().map(|report| haul.lock().update(report))).map(drop)
        })
    }
}

impl Haul {
    fn update(&mut self, report: Report) {
        self.soups = report.soups;
        self.objects = report.finds.iter().map(|find| find.count).sum();
        self.kinds = report.finds.len();
        self.finds.clear();
        for find in report.finds.into_iter().rev().take(MOST_FINDS) {
            let species = Species::new(find.apgcode, find.name, find.count);
            self.finds.push(Find { species, soup: find.samples.into_iter().next() });
        }
        self.longest_lived = report.longest_lived;
        self.unsettled = report.unsettled.into_iter().take(MOST_UNSETTLED).collect();
        self.unsettled_count = report.unsettled_count;
    }
}

/// A soup by its name.
pub(crate) fn document(name: String, rule: Rule) -> Result<Document> {
    let mut document = Document::from(Universe::from(Pattern::soup(&name)?.with_rule(rule)?));
    document.name = Some(name);
    Ok(document)
}
