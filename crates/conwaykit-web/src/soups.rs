//! A soup search, whose rare finds are shown as they come.

use conwaykit::ledger::{Ledger, Part, Shard};
use conwaykit::soups::{Report, Soups};
use conwaykit::{Options, Rule, Symmetry};
use serde::{Deserialize, Serialize};

use crate::background::Background;
use crate::objects::ObjectCount;
use crate::refusal::Result;

/// How many are shown of the rarest objects, and of the soups that grow or did not settle.
const MOST_FINDS: usize = 24;
const MOST_LISTED: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    count: u64,
    seed: String,
    symmetry: String,
    size: [usize; 2],
    density: f64,
}

/// What the soups so far have left.
#[derive(Clone, Serialize)]
pub(crate) struct SoupResults {
    request: Request,
    /// Without its finds, which may be millions, and with only the first soups of each list.
    #[serde(flatten)]
    report: Report,
    objects: u64,
    kinds: usize,
    /// The rarest first.
    finds: Vec<Find>,
}

#[derive(Clone, Serialize)]
struct Find {
    #[serde(flatten)]
    counted: ObjectCount,
    speed: Option<String>,
    /// The first soup that left one.
    soup: Option<String>,
}

impl Request {
    pub(crate) fn start(self, rule: Rule, background: &Background<SoupResults>, options: &Options) -> Result<()> {
        let soups = Soups::new(self.count, &self.seed).with_symmetry(Symmetry::for_soups(&self.symmetry)?);
        let soups = soups.with_size(self.size).with_density(self.density).with_rule(rule);
        let mut ledger = Ledger::open(soups.clone(), Shard::WHOLE, None)?;
        let nothing_yet = SoupResults::new(self.clone(), ledger.part().report()?);
        background.start(nothing_yet, options, move |results, options| {
            soups.check_rule(options)?;
            let show = |part: &Part<Soups>| {
                *results.lock() = SoupResults::new(self.clone(), part.report()?);
                Ok(())
            };
            ledger.run_watched(options, show).map(drop)
        })
    }
}

impl SoupResults {
    fn new(request: Request, mut report: Report) -> Self {
        let all = std::mem::take(&mut report.finds);
        let (objects, kinds) = (all.iter().map(|find| find.count).sum(), all.len());
        let mut finds = Vec::new();
        for find in all.into_iter().rev().take(MOST_FINDS) {
            let counted = ObjectCount::new(find.apgcode, find.name, find.count, &report.rule);
            finds.push(Find { counted, speed: find.speed, soup: find.samples.into_iter().next() });
        }
        report.growing.truncate(MOST_LISTED);
        report.unsettled.truncate(MOST_LISTED);
        Self { request, report, objects, kinds, finds }
    }
}
