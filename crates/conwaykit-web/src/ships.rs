//! A search for a spaceship of some speed, which widens until it finds one.

use conwaykit::ledger::{Ledger, Shard};
use conwaykit::ships::{Report, Ships};
use conwaykit::{Options, Rule};
use serde::{Deserialize, Serialize};

use crate::background::Background;
use crate::refusal::Result;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    speed: String,
    width: Option<usize>,
    symmetry: Option<String>,
}

/// What the search has come to, once it has ended or been cancelled.
#[derive(Clone, Serialize)]
pub(crate) struct ShipResults {
    request: Request,
    report: Option<Report>,
}

impl Request {
    pub(crate) fn start(self, rule: Rule, background: &Background<ShipResults>, options: &Options) -> Result<()> {
        let symmetry = self.symmetry.as_deref().map(str::parse).transpose()?;
        let search = Ships::new(self.speed.parse()?).with_rule(rule).with_symmetry(symmetry);
        let search = match self.width {
            Some(width) => search.with_widths(width..=width),
            None => search,
        };
        let mut ledger = Ledger::open(search, Shard::WHOLE, None)?;
        background.start(ShipResults { request: self, report: None }, options, move |results, options| {
            let outcome = ledger.run(options);
            results.lock().report = Some(ledger.part().report()?);
            outcome.map(drop)
        })
    }
}
